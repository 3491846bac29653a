import { Vector3 } from '../Vector3.ts'
import type { BoundingVolume } from './convex.ts'
import { Plane } from './Plane.ts'

/** XNA's tolerance for a ray that is parallel to a plane or starts on the plane. */
const EPSILON = 1e-5

/** A half-line. */
export class Ray {
  /** The origin of the ray. */
  position: Vector3
  /** The direction of the ray. Intersection distances are correct only for a unit vector. */
  direction: Vector3

  /** Copies both vectors. */
  constructor(position = Vector3.Zero, direction = Vector3.Zero) {
    this.position = position.clone()
    this.direction = direction.clone()
  }

  /** The distance to the first intersection: 0 if the ray starts inside a volume, `null` if there is none. */
  intersects(shape: Plane | BoundingVolume): number | null {
    if (!(shape instanceof Plane)) return shape.intersects(this)
    const normalDotDirection = shape.dotNormal(this.direction)
    const distance = -shape.dotCoordinate(this.position) / normalDotDirection
    return Math.abs(normalDotDirection) >= EPSILON && distance >= -EPSILON ? Math.max(distance, 0) : null
  }

  /** Returns a copy. */
  clone(): Ray {
    return new Ray(this.position, this.direction)
  }

  /** Whether `other` is a ray with exactly equal fields. */
  equals(other: unknown): boolean {
    return other instanceof Ray && this.position.equals(other.position) && this.direction.equals(other.direction)
  }

  /** `{Position:{X:0 Y:0 Z:0} Direction:{X:0 Y:0 Z:-1}}`. */
  toString(): string {
    return `{Position:${this.position} Direction:${this.direction}}`
  }
}
