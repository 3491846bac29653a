import { mat3, quat, vec3 } from 'gl-matrix'
import { formatSingle } from './formatSingle.ts'
import type { Matrix } from './Matrix.ts'
import type { Vector3 } from './Vector3.ts'

// Scratch operands for gl-matrix, which operates on arrays. They carry no state between calls.
const scratchA = new Float64Array(4)
const scratchB = new Float64Array(4)
const scratchBasis = new Float64Array(9)

/** A mutable quaternion. Static methods write to `result`, which may alias an input, and return it. */
export class Quaternion {
  /** The X component of the vector part. */
  declare x: number
  /** The Y component of the vector part. */
  declare y: number
  /** The Z component of the vector part. */
  declare z: number
  /** The scalar part. */
  declare w: number

  /** Creates the zero quaternion, which is not a rotation: see `Identity`. */
  constructor()
  /** Creates a quaternion from its components. */
  constructor(x: number, y: number, z: number, w: number)
  /** Creates a quaternion from its vector and scalar parts. */
  constructor(vectorPart: Vector3, scalarPart: number)
  constructor(x: number | Vector3 = 0, y = 0, z = 0, w = 0) {
    if (typeof x === 'number') this.set(x, y, z, w)
    else this.set(x.x, x.y, x.z, y)
  }

  /** A new identity quaternion. */
  static get Identity(): Quaternion {
    return new Quaternion(0, 0, 0, 1)
  }

  /** A rotation of `angle` radians about a unit `axis`. */
  static createFromAxisAngle(axis: Vector3, angle: number, result = new Quaternion()): Quaternion {
    return storeComponents(result, quat.setAxisAngle(scratchA, vec3.set(scratchA, axis.x, axis.y, axis.z), angle))
  }

  /** The rotation of a matrix that has no scale. */
  static createFromRotationMatrix(matrix: Matrix, result = new Quaternion()): Quaternion {
    return storeComponents(result, quat.fromMat3(scratchA, mat3.fromMat4(scratchBasis, matrix.elements)))
  }

  /** Roll about Z, then pitch about X, then yaw about Y, in radians. */
  static createFromYawPitchRoll(yaw: number, pitch: number, roll: number, result = new Quaternion()): Quaternion {
    quat.rotateY(scratchA, quat.identity(scratchA), yaw)
    return storeComponents(result, quat.rotateZ(scratchA, quat.rotateX(scratchA, scratchA, pitch), roll))
  }

  /** `a + b`, component-wise. */
  static add(a: Quaternion, b: Quaternion, result = new Quaternion()): Quaternion {
    return storeComponents(result, quat.add(scratchA, a.toArray(scratchA), b.toArray(scratchB)))
  }

  /** `a - b`, component-wise. */
  static subtract(a: Quaternion, b: Quaternion, result = new Quaternion()): Quaternion {
    return result.set(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w)
  }

  /** The rotation `b` followed by `a`, or `a` multiplied by a scalar. */
  static multiply(a: Quaternion, b: Quaternion | number, result = new Quaternion()): Quaternion {
    a.toArray(scratchA)
    return storeComponents(
      result,
      typeof b === 'number'
        ? quat.scale(scratchA, scratchA, b)
        : quat.multiply(scratchA, scratchA, b.toArray(scratchB)),
    )
  }

  /** The rotation `a` followed by `b`. */
  static concatenate(a: Quaternion, b: Quaternion, result?: Quaternion): Quaternion {
    return Quaternion.multiply(b, a, result)
  }

  /** `a` times the inverse of `b`. */
  static divide(a: Quaternion, b: Quaternion, result?: Quaternion): Quaternion {
    return Quaternion.multiply(a, Quaternion.inverse(b), result)
  }

  /** `-value`, which represents the same rotation. */
  static negate(value: Quaternion, result = new Quaternion()): Quaternion {
    return result.set(0 - value.x, 0 - value.y, 0 - value.z, 0 - value.w)
  }

  /** `value` with its vector part negated. For a unit quaternion this is the inverse. */
  static conjugate(value: Quaternion, result = new Quaternion()): Quaternion {
    return result.set(0 - value.x, 0 - value.y, 0 - value.z, value.w)
  }

  /** The inverse of `value`, which need not have unit length. */
  static inverse(value: Quaternion, result?: Quaternion): Quaternion {
    return Quaternion.multiply(Quaternion.conjugate(value), 1 / value.lengthSquared(), result)
  }

  /** `value` scaled to unit length. */
  static normalize(value: Quaternion, result?: Quaternion): Quaternion {
    return Quaternion.multiply(value, 1 / value.length(), result)
  }

  /** The dot product. */
  static dot(a: Quaternion, b: Quaternion): number {
    return quat.dot(a.toArray(scratchA), b.toArray(scratchB))
  }

  /** Normalized linear interpolation along the shortest arc. */
  static lerp(a: Quaternion, b: Quaternion, amount: number, result = new Quaternion()): Quaternion {
    const sign = Quaternion.dot(a, b) >= 0 ? 1 : -1
    storeComponents(
      result,
      quat.lerp(scratchA, a.toArray(scratchA), quat.scale(scratchB, b.toArray(scratchB), sign), amount),
    )
    return Quaternion.normalize(result, result)
  }

  /** Spherical linear interpolation along the shortest arc. */
  static slerp(a: Quaternion, b: Quaternion, amount: number, result = new Quaternion()): Quaternion {
    return storeComponents(result, quat.slerp(scratchA, a.toArray(scratchA), b.toArray(scratchB), amount))
  }

  /** Sets every component, and returns this quaternion. */
  set(x: number, y: number, z: number, w: number): this {
    this.x = x
    this.y = y
    this.z = z
    this.w = w
    return this
  }

  /** A new quaternion: this plus `other`. */
  add(other: Quaternion): Quaternion {
    return Quaternion.add(this, other)
  }

  /** A new quaternion: this minus `other`. */
  subtract(other: Quaternion): Quaternion {
    return Quaternion.subtract(this, other)
  }

  /** A new quaternion: the rotation `by` followed by this, or this multiplied by a scalar. */
  multiply(by: Quaternion | number): Quaternion {
    return Quaternion.multiply(this, by)
  }

  /** A new quaternion: this times the inverse of `by`. */
  divide(by: Quaternion): Quaternion {
    return Quaternion.divide(this, by)
  }

  /** A new quaternion with every component negated. */
  negate(): Quaternion {
    return Quaternion.negate(this)
  }

  /** Negates the vector part in place. */
  conjugate(): void {
    Quaternion.conjugate(this, this)
  }

  /** Normalizes this quaternion in place. */
  normalize(): void {
    Quaternion.normalize(this, this)
  }

  /** The length, which is 1 for a rotation. */
  length(): number {
    return Math.sqrt(this.lengthSquared())
  }

  /** The squared length. */
  lengthSquared(): number {
    return Quaternion.dot(this, this)
  }

  /** Returns a copy. */
  clone(): Quaternion {
    return new Quaternion(this.x, this.y, this.z, this.w)
  }

  /** Whether `other` is a quaternion with exactly the same components. */
  equals(other: unknown): boolean {
    return other instanceof Quaternion && quat.exactEquals(this.toArray(scratchA), other.toArray(scratchB))
  }

  /** `{X:0 Y:0 Z:0 W:1}`. */
  toString(): string {
    const [x, y, z, w] = [this.x, this.y, this.z, this.w].map(formatSingle)
    return `{X:${x} Y:${y} Z:${z} W:${w}}`
  }

  /** @internal Writes the components in gl-matrix order. The default `destination` is valid until the next call. */
  toArray(destination = scratchA): Float64Array {
    quat.set(destination, this.x, this.y, this.z, this.w)
    return destination
  }

  /** @internal Returns the rotated point in a scratch array that is valid until the next call. */
  rotatePoint(x: number, y: number, z: number): ArrayLike<number> {
    return vec3.transformQuat(scratchB, vec3.set(scratchB, x, y, z), this.toArray(scratchA))
  }
}

function storeComponents(result: Quaternion, components: ArrayLike<number>): Quaternion {
  return result.set(components[0], components[1], components[2], components[3])
}
