import type { Area } from '../../src/core/imageTypes.ts'
import type { PixelFormat, Pixels } from '../../src/gpu/resources.ts'

/** Normalized red, green, blue and alpha. Passed as an array so that calls do not box numbers. */
export type Rgba = Float64Array

/** The pixels of one mip level, cube face or back buffer. A `pixelIndex` is `y * width + x`. */
export class Image {
  readonly width: number = 0
  readonly height: number = 0
  readonly isFloat: boolean
  /** Four elements per pixel. */
  readonly channels: Pixels
  /** A 32-bit view of `channels`. For `rgba8`, each word is one pixel with red in the low byte. */
  readonly words: Int32Array
  readonly #isHalfFloat: boolean

  constructor(width: number, height: number, format: PixelFormat) {
    this.width = width
    this.height = height
    this.isFloat = format !== 'rgba8'
    this.#isHalfFloat = format === 'rgba16f'
    this.channels = new (this.isFloat ? Float32Array : Uint8Array)(4 * width * height)
    this.words = new Int32Array(this.channels.buffer)
  }

  /** Copies the pixel at `pixelIndex` to the first four elements of `color`. */
  getPixel(pixelIndex: number, color: Rgba): void {
    if (this.isFloat) for (let i = 0; i < 4; i++) color[i] = this.channels[4 * pixelIndex + i]
    else unpackColor(this.words[pixelIndex], color)
  }

  /** Stores `color` at `pixelIndex`, rounded to the image's format. */
  setPixel(pixelIndex: number, color: Rgba): void {
    if (!this.isFloat) this.words[pixelIndex] = packColor(color)
    else
      for (let i = 0; i < 4; i++)
        this.channels[4 * pixelIndex + i] = this.#isHalfFloat ? roundToHalf(color[i]) : color[i]
  }

  fill(color: Rgba): void {
    this.setPixel(0, color)
    const { words } = this
    if (this.isFloat)
      for (let filledLength = 4; filledLength < words.length; filledLength *= 2)
        words.copyWithin(filledLength, 0, filledLength)
    else words.fill(words[0])
  }

  writePixels(area: Area, pixels: Pixels): void {
    const roundedPixels = this.#isHalfFloat ? pixels.map(roundToHalf) : pixels
    this.#forEachRun(area, (imageOffset, packedOffset, length) =>
      this.channels.set(roundedPixels.subarray(packedOffset, packedOffset + length), imageOffset),
    )
  }

  readPixels(area: Area, destination: Pixels): void {
    this.#forEachRun(area, (imageOffset, packedOffset, length) =>
      destination.set(this.channels.subarray(imageOffset, imageOffset + length), packedOffset),
    )
  }

  /**
   * Calls `callback` for each contiguous run in the area, with its offsets in `channels` and in a tightly packed copy.
   */
  #forEachRun(
    { x, y, width, height }: Area,
    callback: (imageOffset: number, packedOffset: number, length: number) => void,
  ): void {
    const rowsPerRun = width === this.width ? height : 1
    for (let row = 0; row < height; row += rowsPerRun) {
      callback(4 * ((y + row) * this.width + x), 4 * row * width, 4 * rowsPerRun * width)
    }
  }
}

/** Clamps `value` to the range 0 to 1. NaN becomes 0. */
export const saturate = (value: number): number => (value > 0 ? Math.min(value, 1) : 0)

const toByte = (value: number): number => (saturate(value) * 255 + 0.5) | 0

/** Packs `color` into four bytes, with red in the low byte. */
export const packColor = (color: Rgba): number =>
  toByte(color[0]) | (toByte(color[1]) << 8) | (toByte(color[2]) << 16) | (toByte(color[3]) << 24)

/** The inverse of `packColor`. */
export const unpackColor = (packedColor: number, color: Rgba): void => {
  color[0] = (packedColor & 255) * (1 / 255)
  color[1] = ((packedColor >>> 8) & 255) * (1 / 255)
  color[2] = ((packedColor >>> 16) & 255) * (1 / 255)
  color[3] = (packedColor >>> 24) * (1 / 255)
}

/** Rounds `value` to the nearest half float. */
function roundToHalf(value: number): number {
  const magnitude = Math.abs(value)
  if (magnitude >= 65520) return value * Infinity
  // Adding a number 2^42 times larger rounds a double to 11 significant bits. Subnormal halves are multiples of 2^-24.
  if (magnitude < 1 / 16384) return value + 0x18000000 - 0x18000000
  const scaledValue = value * 0x40000000001
  return scaledValue - (scaledValue - value)
}
