import { formatSingle } from './formatSingle.ts'
import { MathHelper } from './MathHelper.ts'
import type { Matrix } from './Matrix.ts'
import { Quaternion } from './Quaternion.ts'
import { transformArray, type Vector2 } from './Vector2.ts'

const { barycentric, catmullRom, clamp, hermite, lerp, max, min, smoothStep } = MathHelper

/** A mutable 3D vector. Static methods write to `result`, which may alias an input, and return it. */
export class Vector3 {
  /** The X component. */
  declare x: number
  /** The Y component. */
  declare y: number
  /** The Z component. */
  declare z: number

  /** Sets every component to `value`, which defaults to 0. */
  constructor(value?: number)
  /** Creates a vector from its components. */
  constructor(x: number, y: number, z: number)
  /** Extends a 2D vector. */
  constructor(xy: Vector2, z: number)
  constructor(x: number | Vector2 = 0, y?: number, z?: number) {
    if (typeof x === 'number') {
      this.x = x
      this.y = y ?? x
      this.z = z ?? x
    } else {
      this.x = x.x
      this.y = x.y
      this.z = y ?? 0
    }
  }

  /** A new (0, 0, 0). */
  static get Zero(): Vector3 {
    return new Vector3(0, 0, 0)
  }

  /** A new (1, 1, 1). */
  static get One(): Vector3 {
    return new Vector3(1, 1, 1)
  }

  /** A new (1, 0, 0). */
  static get UnitX(): Vector3 {
    return new Vector3(1, 0, 0)
  }

  /** A new (0, 1, 0). */
  static get UnitY(): Vector3 {
    return new Vector3(0, 1, 0)
  }

  /** A new (0, 0, 1). */
  static get UnitZ(): Vector3 {
    return new Vector3(0, 0, 1)
  }

  /** A new (0, 1, 0). */
  static get Up(): Vector3 {
    return new Vector3(0, 1, 0)
  }

  /** A new (0, -1, 0). */
  static get Down(): Vector3 {
    return new Vector3(0, -1, 0)
  }

  /** A new (1, 0, 0). */
  static get Right(): Vector3 {
    return new Vector3(1, 0, 0)
  }

  /** A new (-1, 0, 0). */
  static get Left(): Vector3 {
    return new Vector3(-1, 0, 0)
  }

  /** A new (0, 0, -1). */
  static get Forward(): Vector3 {
    return new Vector3(0, 0, -1)
  }

  /** A new (0, 0, 1). */
  static get Backward(): Vector3 {
    return new Vector3(0, 0, 1)
  }

  /** `a + b`. */
  static add(a: Vector3, b: Vector3, result = new Vector3()): Vector3 {
    return result.set(a.x + b.x, a.y + b.y, a.z + b.z)
  }

  /** `a - b`. */
  static subtract(a: Vector3, b: Vector3, result = new Vector3()): Vector3 {
    return result.set(a.x - b.x, a.y - b.y, a.z - b.z)
  }

  /** `a * b`, by a scalar or component-wise. */
  static multiply(a: Vector3, b: Vector3 | number, result = new Vector3()): Vector3 {
    if (typeof b === 'number') return result.set(a.x * b, a.y * b, a.z * b)
    return result.set(a.x * b.x, a.y * b.y, a.z * b.z)
  }

  /** `a / b`, by a scalar or component-wise. */
  static divide(a: Vector3, b: Vector3 | number, result = new Vector3()): Vector3 {
    if (typeof b === 'number') return result.set(a.x / b, a.y / b, a.z / b)
    return result.set(a.x / b.x, a.y / b.y, a.z / b.z)
  }

  /** `-value`. */
  static negate(value: Vector3, result = new Vector3()): Vector3 {
    return result.set(0 - value.x, 0 - value.y, 0 - value.z)
  }

  /** The unit vector in the direction of `value`. Returns NaN components for a zero vector, as in XNA. */
  static normalize(value: Vector3, result?: Vector3): Vector3 {
    return Vector3.divide(value, value.length(), result)
  }

  /** The dot product. */
  static dot(a: Vector3, b: Vector3): number {
    return a.x * b.x + a.y * b.y + a.z * b.z
  }

  /** The right-handed cross product. */
  static cross(a: Vector3, b: Vector3, result = new Vector3()): Vector3 {
    return result.set(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
  }

  /** The Euclidean distance between `a` and `b`. */
  static distance(a: Vector3, b: Vector3): number {
    return Math.sqrt(Vector3.distanceSquared(a, b))
  }

  /** The squared distance between `a` and `b`. Avoids the square root of `distance`. */
  static distanceSquared(a: Vector3, b: Vector3): number {
    const x = a.x - b.x
    const y = a.y - b.y
    const z = a.z - b.z
    return x * x + y * y + z * z
  }

  /** The reflection of `vector` off a surface with the unit normal `normal`. */
  static reflect(vector: Vector3, normal: Vector3, result = new Vector3()): Vector3 {
    const doubleDot = 2 * Vector3.dot(vector, normal)
    return result.set(vector.x - doubleDot * normal.x, vector.y - doubleDot * normal.y, vector.z - doubleDot * normal.z)
  }

  /** The component-wise minimum. */
  static min(a: Vector3, b: Vector3, result = new Vector3()): Vector3 {
    return result.set(min(a.x, b.x), min(a.y, b.y), min(a.z, b.z))
  }

  /** The component-wise maximum. */
  static max(a: Vector3, b: Vector3, result = new Vector3()): Vector3 {
    return result.set(max(a.x, b.x), max(a.y, b.y), max(a.z, b.z))
  }

  /** Clamps each component of `value` to the range from `low` to `high`. */
  static clamp(value: Vector3, low: Vector3, high: Vector3, result = new Vector3()): Vector3 {
    return result.set(clamp(value.x, low.x, high.x), clamp(value.y, low.y, high.y), clamp(value.z, low.z, high.z))
  }

  /** Linear interpolation: `a` at 0 and `b` at 1. `amount` is not clamped. */
  static lerp(a: Vector3, b: Vector3, amount: number, result = new Vector3()): Vector3 {
    return result.set(lerp(a.x, b.x, amount), lerp(a.y, b.y, amount), lerp(a.z, b.z, amount))
  }

  /** Cubic (smoothstep) interpolation from `a` to `b`. `amount` is clamped to [0, 1]. */
  static smoothStep(a: Vector3, b: Vector3, amount: number, result?: Vector3): Vector3 {
    return Vector3.lerp(a, b, smoothStep(0, 1, amount), result)
  }

  /** The point of triangle `abc` that has weight `u` on `b` and `v` on `c`. */
  static barycentric(a: Vector3, b: Vector3, c: Vector3, u: number, v: number, result = new Vector3()): Vector3 {
    return result.set(
      barycentric(a.x, b.x, c.x, u, v),
      barycentric(a.y, b.y, c.y, u, v),
      barycentric(a.z, b.z, c.z, u, v),
    )
  }

  /** The Catmull-Rom spline through four points: `b` at 0 and `c` at 1. */
  static catmullRom(a: Vector3, b: Vector3, c: Vector3, d: Vector3, t: number, result = new Vector3()): Vector3 {
    return result.set(
      catmullRom(a.x, b.x, c.x, d.x, t),
      catmullRom(a.y, b.y, c.y, d.y, t),
      catmullRom(a.z, b.z, c.z, d.z, t),
    )
  }

  /** The Hermite spline: `a` at 0 and `b` at 1, with the given tangents. */
  static hermite(
    a: Vector3,
    tangentA: Vector3,
    b: Vector3,
    tangentB: Vector3,
    t: number,
    result = new Vector3(),
  ): Vector3 {
    return result.set(
      hermite(a.x, tangentA.x, b.x, tangentB.x, t),
      hermite(a.y, tangentA.y, b.y, tangentB.y, t),
      hermite(a.z, tangentA.z, b.z, tangentB.z, t),
    )
  }

  /** Transforms the point `value` by a matrix or quaternion. No perspective divide is applied. */
  static transform(value: Vector3, by: Matrix | Quaternion, result?: Vector3): Vector3
  /** Transforms every element of `source`. `destination` must be at least as long, and may be `source`. */
  static transform(source: readonly Vector3[], by: Matrix | Quaternion, destination: Vector3[]): void
  /** Transforms `length` elements of `source`, starting at `sourceIndex`. */
  static transform(
    source: readonly Vector3[],
    sourceIndex: number,
    by: Matrix | Quaternion,
    destination: Vector3[],
    destinationIndex: number,
    length: number,
  ): void
  static transform(
    value: Vector3 | readonly Vector3[],
    by: Matrix | Quaternion | number,
    result?: unknown,
    ...range: unknown[]
  ): unknown {
    if (Array.isArray(value)) return transformArray('Vector3.transform', transformVector, value, [by, result, ...range])
    return transformVector(value as Vector3, by as Matrix | Quaternion, result as Vector3 | undefined)
  }

  /** Transforms the direction `value` by a matrix, ignoring the translation. */
  static transformNormal(value: Vector3, by: Matrix, result?: Vector3): Vector3
  /** Transforms every element of `source`. `destination` must be at least as long, and may be `source`. */
  static transformNormal(source: readonly Vector3[], by: Matrix, destination: Vector3[]): void
  /** Transforms `length` elements of `source`, starting at `sourceIndex`. */
  static transformNormal(
    source: readonly Vector3[],
    sourceIndex: number,
    by: Matrix,
    destination: Vector3[],
    destinationIndex: number,
    length: number,
  ): void
  static transformNormal(
    value: Vector3 | readonly Vector3[],
    by: Matrix | number,
    result?: unknown,
    ...range: unknown[]
  ): unknown {
    if (Array.isArray(value))
      return transformArray('Vector3.transformNormal', transformNormalVector, value, [by, result, ...range])
    return transformNormalVector(value as Vector3, by as Matrix, result as Vector3 | undefined)
  }

  /** Sets every component, and returns this vector. */
  set(x: number, y: number, z: number): this {
    this.x = x
    this.y = y
    this.z = z
    return this
  }

  /** Copies the components of `other`, and returns this vector. */
  copyFrom(other: Vector3): this {
    return this.set(other.x, other.y, other.z)
  }

  /** A new vector: this plus `other`. */
  add(other: Vector3): Vector3 {
    return new Vector3(this.x + other.x, this.y + other.y, this.z + other.z)
  }

  /** A new vector: this minus `other`. */
  subtract(other: Vector3): Vector3 {
    return new Vector3(this.x - other.x, this.y - other.y, this.z - other.z)
  }

  /** A new vector: this multiplied by a scalar, or component-wise. */
  multiply(by: Vector3 | number): Vector3 {
    return Vector3.multiply(this, by)
  }

  /** A new vector: this divided by a scalar, or component-wise. */
  divide(by: Vector3 | number): Vector3 {
    return Vector3.divide(this, by)
  }

  /** A new vector: the negation of this. */
  negate(): Vector3 {
    return Vector3.negate(this)
  }

  /** Normalizes this vector in place. A zero vector becomes NaN, as in XNA. */
  normalize(): void {
    Vector3.normalize(this, this)
  }

  /** The length. */
  length(): number {
    return Math.sqrt(this.lengthSquared())
  }

  /** The squared length. Avoids the square root of `length`. */
  lengthSquared(): number {
    return Vector3.dot(this, this)
  }

  /** Returns a copy. */
  clone(): Vector3 {
    return new Vector3(this.x, this.y, this.z)
  }

  /** Whether `other` is a `Vector3` with exactly the same components. */
  equals(other: unknown): boolean {
    return other instanceof Vector3 && this.x === other.x && this.y === other.y && this.z === other.z
  }

  /** `{X:0 Y:0 Z:0}`. */
  toString(): string {
    return `{X:${formatSingle(this.x)} Y:${formatSingle(this.y)} Z:${formatSingle(this.z)}}`
  }
}

function transformVector(value: Vector3, transform: Matrix | Quaternion, result = new Vector3()): Vector3 {
  const { x, y, z } = value
  if (transform instanceof Quaternion) {
    const rotatedPoint = transform.rotatePoint(x, y, z)
    return result.set(rotatedPoint[0], rotatedPoint[1], rotatedPoint[2])
  }
  const m = transform.elements
  return result.set(
    x * m[0] + y * m[4] + z * m[8] + m[12],
    x * m[1] + y * m[5] + z * m[9] + m[13],
    x * m[2] + y * m[6] + z * m[10] + m[14],
  )
}

function transformNormalVector(value: Vector3, matrix: Matrix, result = new Vector3()): Vector3 {
  const { x, y, z } = value
  const m = matrix.elements
  return result.set(x * m[0] + y * m[4] + z * m[8], x * m[1] + y * m[5] + z * m[9], x * m[2] + y * m[6] + z * m[10])
}
