import { Point, truncateToInteger } from './Point.ts'
import type { Vector2 } from './Vector2.ts'

/** A mutable rectangle of integers, with Y down. The right and bottom edges are exclusive. */
export class Rectangle {
  /** The left edge. */
  declare x: number
  /** The top edge. */
  declare y: number
  /** The size along X. */
  declare width: number
  /** The size along Y. */
  declare height: number

  /** Truncates the arguments toward zero, like an `(int)` cast in C#. */
  constructor(x = 0, y = 0, width = 0, height = 0) {
    this.set(x, y, width, height)
  }

  /** A new rectangle of all zeros. */
  static get Empty(): Rectangle {
    return new Rectangle()
  }

  /** The intersection of `a` and `b`, or `Empty` if its width or height is not positive. */
  static intersect(a: Rectangle, b: Rectangle, result = new Rectangle()): Rectangle {
    const x = Math.max(a.x, b.x)
    const y = Math.max(a.y, b.y)
    const width = Math.min(a.right, b.right) - x
    const height = Math.min(a.bottom, b.bottom) - y
    return width > 0 && height > 0 ? result.set(x, y, width, height) : result.set(0, 0, 0, 0)
  }

  /** The smallest rectangle that contains `a` and `b`. */
  static union(a: Rectangle, b: Rectangle, result = new Rectangle()): Rectangle {
    const x = Math.min(a.x, b.x)
    const y = Math.min(a.y, b.y)
    return result.set(x, y, Math.max(a.right, b.right) - x, Math.max(a.bottom, b.bottom) - y)
  }

  /** The same as `x`. */
  get left(): number {
    return this.x
  }

  /** `x + width`. */
  get right(): number {
    return this.x + this.width
  }

  /** The same as `y`. */
  get top(): number {
    return this.y
  }

  /** `y + height`. */
  get bottom(): number {
    return this.y + this.height
  }

  /** The top left corner, as a copy. */
  get location(): Point {
    return new Point(this.x, this.y)
  }

  set location(value: Point) {
    this.x = value.x
    this.y = value.y
  }

  /** The center, rounded towards the top left corner. */
  get center(): Point {
    return new Point(this.x + truncateToInteger(this.width / 2), this.y + truncateToInteger(this.height / 2))
  }

  /** Whether `x`, `y`, `width` and `height` are all zero. */
  get isEmpty(): boolean {
    return this.x === 0 && this.y === 0 && this.width === 0 && this.height === 0
  }

  /** Sets all fields, truncated to integers, and returns this rectangle. */
  set(x: number, y: number, width: number, height: number): this {
    this.x = truncateToInteger(x)
    this.y = truncateToInteger(y)
    this.width = truncateToInteger(width)
    this.height = truncateToInteger(height)
    return this
  }

  /** Whether the point is inside. */
  contains(x: number, y: number): boolean
  /** Whether the point, or the entire rectangle, is inside. */
  contains(value: Point | Vector2 | Rectangle): boolean
  contains(value: number | Point | Vector2 | Rectangle, y = 0): boolean {
    if (typeof value === 'number') return value >= this.x && value < this.right && y >= this.y && y < this.bottom
    if (!(value instanceof Rectangle)) return this.contains(value.x, value.y)
    return value.x >= this.x && value.right <= this.right && value.y >= this.y && value.bottom <= this.bottom
  }

  /** Whether this rectangle overlaps `other`. Rectangles that only share an edge do not intersect. */
  intersects(other: Rectangle): boolean {
    return other.x < this.right && this.x < other.right && other.y < this.bottom && this.y < other.bottom
  }

  /** Translates this rectangle in place. */
  offset(amount: Point): void
  /** Translates this rectangle in place. */
  offset(x: number, y: number): void
  offset(x: number | Point, y = 0): void {
    if (typeof x === 'number')
      this.set(this.x + truncateToInteger(x), this.y + truncateToInteger(y), this.width, this.height)
    else this.offset(x.x, x.y)
  }

  /** Expands this rectangle in place by `horizontal` and `vertical` on each side. */
  inflate(horizontal: number, vertical: number): void {
    const x = truncateToInteger(horizontal)
    const y = truncateToInteger(vertical)
    this.set(this.x - x, this.y - y, this.width + 2 * x, this.height + 2 * y)
  }

  /** Returns a copy. */
  clone(): Rectangle {
    return new Rectangle(this.x, this.y, this.width, this.height)
  }

  /** Whether `other` is a rectangle with the same position and size. */
  equals(other: unknown): boolean {
    if (!(other instanceof Rectangle)) return false
    return this.x === other.x && this.y === other.y && this.width === other.width && this.height === other.height
  }

  /** `{X:0 Y:0 Width:0 Height:0}`. */
  toString(): string {
    return `{X:${this.x} Y:${this.y} Width:${this.width} Height:${this.height}}`
  }
}
