import { checkInstance, checkInteger } from '../core/checks.ts'
import { formatSingle } from './formatSingle.ts'
import { MathHelper } from './MathHelper.ts'
import type { Matrix } from './Matrix.ts'
import { Quaternion } from './Quaternion.ts'

const { barycentric, catmullRom, clamp, hermite, lerp, max, min, smoothStep } = MathHelper

/** A mutable 2D vector. Static methods write to `result`, which may alias an input, and return it. */
export class Vector2 {
  /** The X component. */
  declare x: number
  /** The Y component. */
  declare y: number

  /** Sets every component to `value`, which defaults to 0. */
  constructor(value?: number)
  /** Creates a vector from its components. */
  constructor(x: number, y: number)
  constructor(x = 0, y = x) {
    this.x = x
    this.y = y
  }

  /** A new (0, 0). */
  static get Zero(): Vector2 {
    return new Vector2(0, 0)
  }

  /** A new (1, 1). */
  static get One(): Vector2 {
    return new Vector2(1, 1)
  }

  /** A new (1, 0). */
  static get UnitX(): Vector2 {
    return new Vector2(1, 0)
  }

  /** A new (0, 1). */
  static get UnitY(): Vector2 {
    return new Vector2(0, 1)
  }

  /** `a + b`. */
  static add(a: Vector2, b: Vector2, result = new Vector2()): Vector2 {
    return result.set(a.x + b.x, a.y + b.y)
  }

  /** `a - b`. */
  static subtract(a: Vector2, b: Vector2, result = new Vector2()): Vector2 {
    return result.set(a.x - b.x, a.y - b.y)
  }

  /** `a * b`, by a scalar or component-wise. */
  static multiply(a: Vector2, b: Vector2 | number, result = new Vector2()): Vector2 {
    if (typeof b === 'number') return result.set(a.x * b, a.y * b)
    return result.set(a.x * b.x, a.y * b.y)
  }

  /** `a / b`, by a scalar or component-wise. */
  static divide(a: Vector2, b: Vector2 | number, result = new Vector2()): Vector2 {
    if (typeof b === 'number') return result.set(a.x / b, a.y / b)
    return result.set(a.x / b.x, a.y / b.y)
  }

  /** `-value`. */
  static negate(value: Vector2, result = new Vector2()): Vector2 {
    return result.set(0 - value.x, 0 - value.y)
  }

  /** The unit vector in the direction of `value`. Returns NaN components for a zero vector, as in XNA. */
  static normalize(value: Vector2, result?: Vector2): Vector2 {
    return Vector2.divide(value, value.length(), result)
  }

  /** The dot product. */
  static dot(a: Vector2, b: Vector2): number {
    return a.x * b.x + a.y * b.y
  }

  /** The Euclidean distance between `a` and `b`. */
  static distance(a: Vector2, b: Vector2): number {
    return Math.sqrt(Vector2.distanceSquared(a, b))
  }

  /** The squared distance between `a` and `b`. Avoids the square root of `distance`. */
  static distanceSquared(a: Vector2, b: Vector2): number {
    const x = a.x - b.x
    const y = a.y - b.y
    return x * x + y * y
  }

  /** The reflection of `vector` off a surface with the unit normal `normal`. */
  static reflect(vector: Vector2, normal: Vector2, result = new Vector2()): Vector2 {
    const doubleDot = 2 * Vector2.dot(vector, normal)
    return result.set(vector.x - doubleDot * normal.x, vector.y - doubleDot * normal.y)
  }

  /** The component-wise minimum. */
  static min(a: Vector2, b: Vector2, result = new Vector2()): Vector2 {
    return result.set(min(a.x, b.x), min(a.y, b.y))
  }

  /** The component-wise maximum. */
  static max(a: Vector2, b: Vector2, result = new Vector2()): Vector2 {
    return result.set(max(a.x, b.x), max(a.y, b.y))
  }

  /** Clamps each component of `value` to the range from `low` to `high`. */
  static clamp(value: Vector2, low: Vector2, high: Vector2, result = new Vector2()): Vector2 {
    return result.set(clamp(value.x, low.x, high.x), clamp(value.y, low.y, high.y))
  }

  /** Linear interpolation: `a` at 0 and `b` at 1. `amount` is not clamped. */
  static lerp(a: Vector2, b: Vector2, amount: number, result = new Vector2()): Vector2 {
    return result.set(lerp(a.x, b.x, amount), lerp(a.y, b.y, amount))
  }

  /** Cubic (smoothstep) interpolation from `a` to `b`. `amount` is clamped to [0, 1]. */
  static smoothStep(a: Vector2, b: Vector2, amount: number, result?: Vector2): Vector2 {
    return Vector2.lerp(a, b, smoothStep(0, 1, amount), result)
  }

  /** The point of triangle `abc` that has weight `u` on `b` and `v` on `c`. */
  static barycentric(a: Vector2, b: Vector2, c: Vector2, u: number, v: number, result = new Vector2()): Vector2 {
    return result.set(barycentric(a.x, b.x, c.x, u, v), barycentric(a.y, b.y, c.y, u, v))
  }

  /** The Catmull-Rom spline through four points: `b` at 0 and `c` at 1. */
  static catmullRom(a: Vector2, b: Vector2, c: Vector2, d: Vector2, t: number, result = new Vector2()): Vector2 {
    return result.set(catmullRom(a.x, b.x, c.x, d.x, t), catmullRom(a.y, b.y, c.y, d.y, t))
  }

  /** The Hermite spline: `a` at 0 and `b` at 1, with the given tangents. */
  static hermite(
    a: Vector2,
    tangentA: Vector2,
    b: Vector2,
    tangentB: Vector2,
    t: number,
    result = new Vector2(),
  ): Vector2 {
    return result.set(hermite(a.x, tangentA.x, b.x, tangentB.x, t), hermite(a.y, tangentA.y, b.y, tangentB.y, t))
  }

  /** Transforms the point `value` by a matrix or quaternion. No perspective divide is applied. */
  static transform(value: Vector2, by: Matrix | Quaternion, result?: Vector2): Vector2
  /** Transforms every element of `source`. `destination` must be at least as long, and may be `source`. */
  static transform(source: readonly Vector2[], by: Matrix | Quaternion, destination: Vector2[]): void
  /** Transforms `length` elements of `source`, starting at `sourceIndex`. */
  static transform(
    source: readonly Vector2[],
    sourceIndex: number,
    by: Matrix | Quaternion,
    destination: Vector2[],
    destinationIndex: number,
    length: number,
  ): void
  static transform(
    value: Vector2 | readonly Vector2[],
    by: Matrix | Quaternion | number,
    result?: unknown,
    ...range: unknown[]
  ): unknown {
    if (Array.isArray(value)) return transformArray('Vector2.transform', transformVector, value, [by, result, ...range])
    return transformVector(value as Vector2, by as Matrix | Quaternion, result as Vector2 | undefined)
  }

  /** Transforms the direction `value` by a matrix, ignoring the translation. */
  static transformNormal(value: Vector2, by: Matrix, result?: Vector2): Vector2
  /** Transforms every element of `source`. `destination` must be at least as long, and may be `source`. */
  static transformNormal(source: readonly Vector2[], by: Matrix, destination: Vector2[]): void
  /** Transforms `length` elements of `source`, starting at `sourceIndex`. */
  static transformNormal(
    source: readonly Vector2[],
    sourceIndex: number,
    by: Matrix,
    destination: Vector2[],
    destinationIndex: number,
    length: number,
  ): void
  static transformNormal(
    value: Vector2 | readonly Vector2[],
    by: Matrix | number,
    result?: unknown,
    ...range: unknown[]
  ): unknown {
    if (Array.isArray(value))
      return transformArray('Vector2.transformNormal', transformNormalVector, value, [by, result, ...range])
    return transformNormalVector(value as Vector2, by as Matrix, result as Vector2 | undefined)
  }

  /** Sets every component, and returns this vector. */
  set(x: number, y: number): this {
    this.x = x
    this.y = y
    return this
  }

  /** Copies the components of `other`, and returns this vector. */
  copyFrom(other: Vector2): this {
    return this.set(other.x, other.y)
  }

  /** A new vector: this plus `other`. */
  add(other: Vector2): Vector2 {
    return new Vector2(this.x + other.x, this.y + other.y)
  }

  /** A new vector: this minus `other`. */
  subtract(other: Vector2): Vector2 {
    return new Vector2(this.x - other.x, this.y - other.y)
  }

  /** A new vector: this multiplied by a scalar, or component-wise. */
  multiply(by: Vector2 | number): Vector2 {
    return Vector2.multiply(this, by)
  }

  /** A new vector: this divided by a scalar, or component-wise. */
  divide(by: Vector2 | number): Vector2 {
    return Vector2.divide(this, by)
  }

  /** A new vector: the negation of this. */
  negate(): Vector2 {
    return Vector2.negate(this)
  }

  /** Normalizes this vector in place. A zero vector becomes NaN, as in XNA. */
  normalize(): void {
    Vector2.normalize(this, this)
  }

  /** The length. */
  length(): number {
    return Math.sqrt(this.lengthSquared())
  }

  /** The squared length. Avoids the square root of `length`. */
  lengthSquared(): number {
    return Vector2.dot(this, this)
  }

  /** Returns a copy. */
  clone(): Vector2 {
    return new Vector2(this.x, this.y)
  }

  /** Whether `other` is a `Vector2` with exactly the same components. */
  equals(other: unknown): boolean {
    return other instanceof Vector2 && this.x === other.x && this.y === other.y
  }

  /** `{X:0 Y:0}`. */
  toString(): string {
    return `{X:${formatSingle(this.x)} Y:${formatSingle(this.y)}}`
  }
}

function transformVector(value: Vector2, transform: Matrix | Quaternion, result = new Vector2()): Vector2 {
  const { x, y } = value
  if (transform instanceof Quaternion) {
    const rotatedPoint = transform.rotatePoint(x, y, 0)
    return result.set(rotatedPoint[0], rotatedPoint[1])
  }
  const m = transform.elements
  return result.set(x * m[0] + y * m[4] + m[12], x * m[1] + y * m[5] + m[13])
}

function transformNormalVector(value: Vector2, matrix: Matrix, result = new Vector2()): Vector2 {
  const { x, y } = value
  const m = matrix.elements
  return result.set(x * m[0] + y * m[4], x * m[1] + y * m[5])
}

/**
 * Implements the array overloads of `transform` and `transformNormal` for all vector types. `args` is
 * `[transform, destination]` or `[sourceIndex, transform, destination, destinationIndex, length]`.
 */
export function transformArray<V, Transform>(
  methodName: string,
  transformElement: (value: V, transform: Transform) => V,
  source: V[],
  args: unknown[],
): void {
  const rangeArgs = typeof args[0] === 'number' ? args : [0, args[0], args[1], 0, source.length]
  const [sourceIndex, transform, destination, destinationIndex, length] = rangeArgs as [
    number,
    Transform,
    V[],
    number,
    number,
  ]
  checkInstance(`${methodName}: destination`, destination, Array)
  checkInteger(`${methodName}: sourceIndex`, sourceIndex, 0, source.length)
  checkInteger(`${methodName}: length`, length, 0, source.length - sourceIndex)
  checkInteger(`${methodName}: destinationIndex`, destinationIndex, 0)
  checkInteger(`${methodName}: destination.length`, destination.length, destinationIndex + length)
  for (let i = 0; i < length; i++)
    destination[destinationIndex + i] = transformElement(source[sourceIndex + i], transform)
}
