import { Matrix } from '../../math/Matrix.ts'
import { Rectangle } from '../../math/Rectangle.ts'
import { Vector3 } from '../../math/Vector3.ts'

/** The rectangle of the render target and the depth range that clip space is mapped to. */
export class Viewport {
  /** The left edge, in pixels. */
  x = 0
  /** The top edge, in pixels. */
  y = 0
  /** In pixels. */
  width = 0
  /** In pixels. */
  height = 0
  /** The depth of the near plane, 0 to 1. */
  minDepth = 0
  /** The depth of the far plane, 0 to 1. */
  maxDepth = 1

  /** Creates a viewport that covers `bounds`, or an empty viewport if `bounds` is omitted. */
  constructor(bounds?: Rectangle)
  /** Creates a viewport from a position and size in pixels, and a depth range. */
  constructor(x: number, y: number, width: number, height: number, minDepth?: number, maxDepth?: number)
  constructor(x: Rectangle | number = 0, y = 0, width = 0, height = 0, minDepth = 0, maxDepth = 1) {
    this.bounds = typeof x === 'number' ? new Rectangle(x, y, width, height) : x
    this.minDepth = minDepth
    this.maxDepth = maxDepth
  }

  /** The position and size. */
  get bounds(): Rectangle {
    return new Rectangle(this.x, this.y, this.width, this.height)
  }

  set bounds(value: Rectangle) {
    this.x = value.x
    this.y = value.y
    this.width = value.width
    this.height = value.height
  }

  /** `width` divided by `height`, or 0 if `height` is 0. */
  get aspectRatio(): number {
    return this.height === 0 ? 0 : this.width / this.height
  }

  /** The area that is guaranteed to be visible. On a desktop, this is the whole viewport. */
  get titleSafeArea(): Rectangle {
    return this.bounds
  }

  /** Projects `source` from object space to screen space: pixels in X and Y, and depth in Z. */
  project(source: Vector3, projection: Matrix, view: Matrix, world: Matrix): Vector3 {
    const { x, y, z } = transformPoint(source, world.multiply(view).multiply(projection))
    return new Vector3(
      this.x + ((1 + x) / 2) * this.width,
      this.y + ((1 - y) / 2) * this.height,
      this.minDepth + z * (this.maxDepth - this.minDepth),
    )
  }

  /** Converts `source` from screen space (pixels in X and Y, and depth in Z) to object space. */
  unproject(source: Vector3, projection: Matrix, view: Matrix, world: Matrix): Vector3 {
    const clipPosition = new Vector3(
      ((source.x - this.x) / this.width) * 2 - 1,
      1 - ((source.y - this.y) / this.height) * 2,
      (source.z - this.minDepth) / (this.maxDepth - this.minDepth),
    )
    return transformPoint(clipPosition, Matrix.invert(world.multiply(view).multiply(projection)))
  }

  /** Returns a copy. */
  clone(): Viewport {
    return new Viewport(this.x, this.y, this.width, this.height, this.minDepth, this.maxDepth)
  }

  /** Whether `other` is a viewport with the same rectangle and depth range. */
  equals(other: unknown): boolean {
    if (!(other instanceof Viewport)) return false
    return other.bounds.equals(this.bounds) && other.minDepth === this.minDepth && other.maxDepth === this.maxDepth
  }

  /** Formats the viewport as XNA does. */
  toString(): string {
    const { x, y, width, height, minDepth, maxDepth } = this
    return `{X:${x} Y:${y} Width:${width} Height:${height} MinDepth:${minDepth} MaxDepth:${maxDepth}}`
  }
}

function transformPoint(point: Vector3, m: Matrix): Vector3 {
  return Vector3.transform(point, m).divide(point.x * m.m14 + point.y * m.m24 + point.z * m.m34 + m.m44)
}
