import { Rectangle } from '../../math/Rectangle.ts'
import { SurfaceFormat } from '../enums.ts'

/** A resolution that a monitor supports. */
export class DisplayMode {
  /** In pixels. */
  readonly width: number = 0
  /** In pixels. */
  readonly height: number = 0
  /** Always `Color`. */
  readonly format: SurfaceFormat = SurfaceFormat.Color

  constructor(width: number, height: number) {
    this.width = width
    this.height = height
  }

  /** The width divided by the height. */
  get aspectRatio(): number {
    return this.height === 0 ? 0 : this.width / this.height
  }

  /** The area that is guaranteed to be visible. On a desktop, this is the whole display. */
  get titleSafeArea(): Rectangle {
    return new Rectangle(0, 0, this.width, this.height)
  }

  /** Whether `other` is a mode of the same size. */
  equals(other: unknown): boolean {
    return other instanceof DisplayMode && other.width === this.width && other.height === this.height
  }

  /** Formats the mode as XNA does. */
  toString(): string {
    const { width, height, format, aspectRatio } = this
    return `{Width:${width} Height:${height} Format:${SurfaceFormat[format]} AspectRatio:${aspectRatio}}`
  }
}

/** The display modes of a monitor. */
export class DisplayModeCollection implements Iterable<DisplayMode> {
  readonly #modes: readonly DisplayMode[]

  constructor(modes: readonly DisplayMode[]) {
    this.#modes = modes
  }

  /** Returns the modes that have `format`. */
  get(format: SurfaceFormat): DisplayMode[] {
    return this.#modes.filter((mode) => mode.format === format)
  }

  [Symbol.iterator](): Iterator<DisplayMode> {
    return this.#modes.values()
  }
}
