import type { PlaneIntersectionType } from '../enums.ts'
import { formatSingle } from '../formatSingle.ts'
import { Matrix } from '../Matrix.ts'
import { Quaternion } from '../Quaternion.ts'
import { Vector3 } from '../Vector3.ts'
import { Vector4 } from '../Vector4.ts'
import type { BoundingVolume } from './convex.ts'

/** The points `p` where `dot(normal, p) + d` is zero. Its front is the side that the normal points to. */
export class Plane {
  /** The normal vector, which points to the front side. */
  normal = new Vector3()
  /** The signed distance from the plane to the origin, multiplied by the length of `normal`. */
  d = 0

  /** Creates a plane whose `normal` and `d` are zero. */
  constructor()
  /** Creates a plane from `normal` and `d`. */
  constructor(normal: Vector3, d: number)
  /** Creates a plane with the normal (`a`, `b`, `c`). */
  constructor(a: number, b: number, c: number, d: number)
  /** XYZ is the normal and W is `d`. */
  constructor(value: Vector4)
  /** Creates the plane through three points, whose winding is counter-clockwise from the front. */
  constructor(a: Vector3, b: Vector3, c: Vector3)
  constructor(a: number | Vector3 | Vector4 = 0, b: number | Vector3 = 0, c: number | Vector3 = 0, d = 0) {
    if (typeof a === 'number') this.#setCoefficients(a, b as number, c as number, d)
    else if (a instanceof Vector4) this.#setCoefficients(a.x, a.y, a.z, a.w)
    else if (typeof b === 'number') this.#setCoefficients(a.x, a.y, a.z, b)
    else {
      Vector3.cross(b.subtract(a), (c as Vector3).subtract(a), this.normal).normalize()
      this.d = -this.dotNormal(a)
    }
  }

  /** The same plane with a unit normal. */
  static normalize(plane: Plane, result = new Plane()): Plane {
    const { normal, d } = plane
    const length = normal.length()
    return result.#setCoefficients(normal.x / length, normal.y / length, normal.z / length, d / length)
  }

  /** Transforms `plane` by a matrix or quaternion. The result is not normalized. */
  static transform(plane: Plane, by: Matrix | Quaternion, result = new Plane()): Plane {
    const coefficients = new Vector4(plane.normal, plane.d)
    Vector4.transform(coefficients, by instanceof Quaternion ? by : Matrix.transpose(Matrix.invert(by)), coefficients)
    return result.#setCoefficients(coefficients.x, coefficients.y, coefficients.z, coefficients.w)
  }

  /** `dot(normal, value.xyz) + d * value.w`. */
  dot(value: Vector4): number {
    return this.normal.x * value.x + this.normal.y * value.y + this.normal.z * value.z + this.d * value.w
  }

  /** The signed distance from the plane to `point`, multiplied by the length of `normal`. */
  dotCoordinate(point: Vector3): number {
    return Vector3.dot(this.normal, point) + this.d
  }

  /** The dot product of the normal and `value`. */
  dotNormal(value: Vector3): number {
    return Vector3.dot(this.normal, value)
  }

  /** Normalizes this plane in place. */
  normalize(): void {
    Plane.normalize(this, this)
  }

  /** Which side of this plane `volume` lies on. */
  intersects(volume: BoundingVolume): PlaneIntersectionType {
    return volume.intersects(this)
  }

  /** Returns a copy. */
  clone(): Plane {
    return new Plane(this.normal, this.d)
  }

  /** Whether `other` is a plane with exactly equal fields. */
  equals(other: unknown): boolean {
    return other instanceof Plane && this.normal.equals(other.normal) && this.d === other.d
  }

  /** `{Normal:{X:0 Y:1 Z:0} D:0}`. */
  toString(): string {
    return `{Normal:${this.normal} D:${formatSingle(this.d)}}`
  }

  #setCoefficients(x: number, y: number, z: number, d: number): this {
    this.normal = new Vector3(x, y, z)
    this.d = d
    return this
  }
}
