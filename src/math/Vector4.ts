import { formatSingle } from './formatSingle.ts'
import { MathHelper } from './MathHelper.ts'
import type { Matrix } from './Matrix.ts'
import { Quaternion } from './Quaternion.ts'
import { transformArray, type Vector2 } from './Vector2.ts'
import type { Vector3 } from './Vector3.ts'

const { barycentric, catmullRom, clamp, hermite, lerp, max, min, smoothStep } = MathHelper

/** A mutable 4D vector. Static methods write to `result`, which may alias an input, and return it. */
export class Vector4 {
  /** The X component. */
  declare x: number
  /** The Y component. */
  declare y: number
  /** The Z component. */
  declare z: number
  /** The W component. */
  declare w: number

  /** Sets every component to `value`, which defaults to 0. */
  constructor(value?: number)
  /** Creates a vector from its components. */
  constructor(x: number, y: number, z: number, w: number)
  /** Extends a 2D vector. */
  constructor(xy: Vector2, z: number, w: number)
  /** Extends a 3D vector. */
  constructor(xyz: Vector3, w: number)
  constructor(x: number | Vector2 | Vector3 = 0, y?: number, z?: number, w?: number) {
    if (typeof x === 'number') this.set(x, y ?? x, z ?? x, w ?? x)
    else if ('z' in x) this.set(x.x, x.y, x.z, y ?? 0)
    else this.set(x.x, x.y, y ?? 0, z ?? 0)
  }

  /** A new (0, 0, 0, 0). */
  static get Zero(): Vector4 {
    return new Vector4(0, 0, 0, 0)
  }

  /** A new (1, 1, 1, 1). */
  static get One(): Vector4 {
    return new Vector4(1, 1, 1, 1)
  }

  /** A new (1, 0, 0, 0). */
  static get UnitX(): Vector4 {
    return new Vector4(1, 0, 0, 0)
  }

  /** A new (0, 1, 0, 0). */
  static get UnitY(): Vector4 {
    return new Vector4(0, 1, 0, 0)
  }

  /** A new (0, 0, 1, 0). */
  static get UnitZ(): Vector4 {
    return new Vector4(0, 0, 1, 0)
  }

  /** A new (0, 0, 0, 1). */
  static get UnitW(): Vector4 {
    return new Vector4(0, 0, 0, 1)
  }

  /** `a + b`. */
  static add(a: Vector4, b: Vector4, result = new Vector4()): Vector4 {
    return result.set(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w)
  }

  /** `a - b`. */
  static subtract(a: Vector4, b: Vector4, result = new Vector4()): Vector4 {
    return result.set(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w)
  }

  /** `a * b`, by a scalar or component-wise. */
  static multiply(a: Vector4, b: Vector4 | number, result = new Vector4()): Vector4 {
    if (typeof b === 'number') return result.set(a.x * b, a.y * b, a.z * b, a.w * b)
    return result.set(a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w)
  }

  /** `a / b`, by a scalar or component-wise. */
  static divide(a: Vector4, b: Vector4 | number, result = new Vector4()): Vector4 {
    if (typeof b === 'number') return result.set(a.x / b, a.y / b, a.z / b, a.w / b)
    return result.set(a.x / b.x, a.y / b.y, a.z / b.z, a.w / b.w)
  }

  /** `-value`. */
  static negate(value: Vector4, result = new Vector4()): Vector4 {
    return result.set(0 - value.x, 0 - value.y, 0 - value.z, 0 - value.w)
  }

  /** The unit vector in the direction of `value`. Returns NaN components for a zero vector, as in XNA. */
  static normalize(value: Vector4, result?: Vector4): Vector4 {
    return Vector4.divide(value, value.length(), result)
  }

  /** The dot product. */
  static dot(a: Vector4, b: Vector4): number {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w
  }

  /** The Euclidean distance between `a` and `b`. */
  static distance(a: Vector4, b: Vector4): number {
    return Math.sqrt(Vector4.distanceSquared(a, b))
  }

  /** The squared distance between `a` and `b`. Avoids the square root of `distance`. */
  static distanceSquared(a: Vector4, b: Vector4): number {
    const x = a.x - b.x
    const y = a.y - b.y
    const z = a.z - b.z
    const w = a.w - b.w
    return x * x + y * y + z * z + w * w
  }

  /** The component-wise minimum. */
  static min(a: Vector4, b: Vector4, result = new Vector4()): Vector4 {
    return result.set(min(a.x, b.x), min(a.y, b.y), min(a.z, b.z), min(a.w, b.w))
  }

  /** The component-wise maximum. */
  static max(a: Vector4, b: Vector4, result = new Vector4()): Vector4 {
    return result.set(max(a.x, b.x), max(a.y, b.y), max(a.z, b.z), max(a.w, b.w))
  }

  /** Clamps each component of `value` to the range from `low` to `high`. */
  static clamp(value: Vector4, low: Vector4, high: Vector4, result = new Vector4()): Vector4 {
    return result.set(
      clamp(value.x, low.x, high.x),
      clamp(value.y, low.y, high.y),
      clamp(value.z, low.z, high.z),
      clamp(value.w, low.w, high.w),
    )
  }

  /** Linear interpolation: `a` at 0 and `b` at 1. `amount` is not clamped. */
  static lerp(a: Vector4, b: Vector4, amount: number, result = new Vector4()): Vector4 {
    return result.set(lerp(a.x, b.x, amount), lerp(a.y, b.y, amount), lerp(a.z, b.z, amount), lerp(a.w, b.w, amount))
  }

  /** Cubic (smoothstep) interpolation from `a` to `b`. `amount` is clamped to [0, 1]. */
  static smoothStep(a: Vector4, b: Vector4, amount: number, result?: Vector4): Vector4 {
    return Vector4.lerp(a, b, smoothStep(0, 1, amount), result)
  }

  /** The point of triangle `abc` that has weight `u` on `b` and `v` on `c`. */
  static barycentric(a: Vector4, b: Vector4, c: Vector4, u: number, v: number, result = new Vector4()): Vector4 {
    return result.set(
      barycentric(a.x, b.x, c.x, u, v),
      barycentric(a.y, b.y, c.y, u, v),
      barycentric(a.z, b.z, c.z, u, v),
      barycentric(a.w, b.w, c.w, u, v),
    )
  }

  /** The Catmull-Rom spline through four points: `b` at 0 and `c` at 1. */
  static catmullRom(a: Vector4, b: Vector4, c: Vector4, d: Vector4, t: number, result = new Vector4()): Vector4 {
    return result.set(
      catmullRom(a.x, b.x, c.x, d.x, t),
      catmullRom(a.y, b.y, c.y, d.y, t),
      catmullRom(a.z, b.z, c.z, d.z, t),
      catmullRom(a.w, b.w, c.w, d.w, t),
    )
  }

  /** The Hermite spline: `a` at 0 and `b` at 1, with the given tangents. */
  static hermite(
    a: Vector4,
    tangentA: Vector4,
    b: Vector4,
    tangentB: Vector4,
    t: number,
    result = new Vector4(),
  ): Vector4 {
    return result.set(
      hermite(a.x, tangentA.x, b.x, tangentB.x, t),
      hermite(a.y, tangentA.y, b.y, tangentB.y, t),
      hermite(a.z, tangentA.z, b.z, tangentB.z, t),
      hermite(a.w, tangentA.w, b.w, tangentB.w, t),
    )
  }

  /** Transforms the point `value` by a matrix or quaternion. A missing Z is 0 and a missing W is 1. */
  static transform(value: Vector2 | Vector3 | Vector4, by: Matrix | Quaternion, result?: Vector4): Vector4
  /** Transforms every element of `source`. `destination` must be at least as long, and may be `source`. */
  static transform(source: readonly Vector4[], by: Matrix | Quaternion, destination: Vector4[]): void
  /** Transforms `length` elements of `source`, starting at `sourceIndex`. */
  static transform(
    source: readonly Vector4[],
    sourceIndex: number,
    by: Matrix | Quaternion,
    destination: Vector4[],
    destinationIndex: number,
    length: number,
  ): void
  static transform(
    value: Vector2 | Vector3 | Vector4 | readonly Vector4[],
    by: Matrix | Quaternion | number,
    result?: unknown,
    ...range: unknown[]
  ): unknown {
    if (Array.isArray(value)) return transformArray('Vector4.transform', transformVector, value, [by, result, ...range])
    return transformVector(value as Vector4, by as Matrix | Quaternion, result as Vector4 | undefined)
  }

  /** Sets every component, and returns this vector. */
  set(x: number, y: number, z: number, w: number): this {
    this.x = x
    this.y = y
    this.z = z
    this.w = w
    return this
  }

  /** Copies the components of `other`, and returns this vector. */
  copyFrom(other: Vector4): this {
    return this.set(other.x, other.y, other.z, other.w)
  }

  /** A new vector: this plus `other`. */
  add(other: Vector4): Vector4 {
    return new Vector4(this.x + other.x, this.y + other.y, this.z + other.z, this.w + other.w)
  }

  /** A new vector: this minus `other`. */
  subtract(other: Vector4): Vector4 {
    return new Vector4(this.x - other.x, this.y - other.y, this.z - other.z, this.w - other.w)
  }

  /** A new vector: this multiplied by a scalar, or component-wise. */
  multiply(by: Vector4 | number): Vector4 {
    return Vector4.multiply(this, by)
  }

  /** A new vector: this divided by a scalar, or component-wise. */
  divide(by: Vector4 | number): Vector4 {
    return Vector4.divide(this, by)
  }

  /** A new vector: the negation of this. */
  negate(): Vector4 {
    return Vector4.negate(this)
  }

  /** Normalizes this vector in place. A zero vector becomes NaN, as in XNA. */
  normalize(): void {
    Vector4.normalize(this, this)
  }

  /** The length. */
  length(): number {
    return Math.sqrt(this.lengthSquared())
  }

  /** The squared length. Avoids the square root of `length`. */
  lengthSquared(): number {
    return Vector4.dot(this, this)
  }

  /** Returns a copy. */
  clone(): Vector4 {
    return new Vector4(this.x, this.y, this.z, this.w)
  }

  /** Whether `other` is a `Vector4` with exactly the same components. */
  equals(other: unknown): boolean {
    return (
      other instanceof Vector4 && this.x === other.x && this.y === other.y && this.z === other.z && this.w === other.w
    )
  }

  /** `{X:0 Y:0 Z:0 W:0}`. */
  toString(): string {
    return `{X:${formatSingle(this.x)} Y:${formatSingle(this.y)} Z:${formatSingle(this.z)} W:${formatSingle(this.w)}}`
  }
}

function transformVector(
  value: Vector2 | Vector3 | Vector4,
  transform: Matrix | Quaternion,
  result = new Vector4(),
): Vector4 {
  const { x, y, z = 0, w = 1 } = value as Vector2 & Partial<Vector4>
  if (transform instanceof Quaternion) {
    const rotatedPoint = transform.rotatePoint(x, y, z)
    return result.set(rotatedPoint[0], rotatedPoint[1], rotatedPoint[2], w)
  }
  const m = transform.elements
  return result.set(
    x * m[0] + y * m[4] + z * m[8] + w * m[12],
    x * m[1] + y * m[5] + z * m[9] + w * m[13],
    x * m[2] + y * m[6] + z * m[10] + w * m[14],
    x * m[3] + y * m[7] + z * m[11] + w * m[15],
  )
}
