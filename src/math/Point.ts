import { Vector2 } from './Vector2.ts'

/** Truncates toward zero, like C#'s `(int)` cast. Adding zero converts -0 to 0. */
export function truncateToInteger(value: number): number {
  return Math.trunc(value) + 0
}

/** A mutable pair of integers. */
export class Point {
  /** The X coordinate. */
  declare x: number
  /** The Y coordinate. */
  declare y: number

  /** Truncates the arguments toward zero, like an `(int)` cast in C#. One argument sets both coordinates. */
  constructor(x = 0, y = x) {
    this.x = truncateToInteger(x)
    this.y = truncateToInteger(y)
  }

  /** A new (0, 0). */
  static get Zero(): Point {
    return new Point()
  }

  /** A new point: this plus `other`. */
  add(other: Point): Point {
    return new Point(this.x + other.x, this.y + other.y)
  }

  /** A new point: this minus `other`. */
  subtract(other: Point): Point {
    return new Point(this.x - other.x, this.y - other.y)
  }

  /** The same coordinates as a vector. */
  toVector2(): Vector2 {
    return new Vector2(this.x, this.y)
  }

  /** Returns a copy. */
  clone(): Point {
    return new Point(this.x, this.y)
  }

  /** Whether `other` is a point with the same coordinates. */
  equals(other: unknown): boolean {
    return other instanceof Point && this.x === other.x && this.y === other.y
  }

  /** `{X:0 Y:0}`. */
  toString(): string {
    return `{X:${this.x} Y:${this.y}}`
  }
}
