import { checkNumber } from '../../core/checks.ts'
import { ContainmentType, type PlaneIntersectionType } from '../enums.ts'
import { formatSingle } from '../formatSingle.ts'
import type { Matrix } from '../Matrix.ts'
import { Vector3 } from '../Vector3.ts'
import type { BoundingBox } from './BoundingBox.ts'
import type { BoundingFrustum } from './BoundingFrustum.ts'
import { type BoundingVolume, classifyDistanceRange, toNonEmptyPointArray } from './convex.ts'
import { Plane } from './Plane.ts'
import { Ray } from './Ray.ts'

/** A bounding sphere. */
export class BoundingSphere {
  /** The center point. */
  center: Vector3
  /** The distance from `center` to the surface. */
  radius = 0

  /** Copies `center`. Throws if `radius` is negative. */
  constructor(center = Vector3.Zero, radius = 0) {
    if (radius < 0) checkNumber('new BoundingSphere: radius', radius, 0)
    this.center = center.clone()
    this.radius = radius
  }

  /** The sphere through the corners of `box`. */
  static createFromBoundingBox(box: BoundingBox, result = new BoundingSphere()): BoundingSphere {
    result.#setFields(Vector3.lerp(box.min, box.max, 0.5), Vector3.distance(box.min, box.max) / 2)
    return result.#expandToContain(box.getCorners())
  }

  /** A sphere that contains the corners of `frustum`. */
  static createFromFrustum(frustum: BoundingFrustum): BoundingSphere {
    return BoundingSphere.createFromPoints(frustum.getCorners())
  }

  /** A sphere that contains `points`, which must not be empty. Uses Ritter's algorithm, so it may not be minimal. */
  static createFromPoints(points: Iterable<Vector3>): BoundingSphere {
    const pointArray = toNonEmptyPointArray('BoundingSphere.createFromPoints', points)
    let [left, right, bottom, top, far, near]: Vector3[] = Array(6).fill(pointArray[0])
    for (const point of pointArray) {
      if (point.x < left.x) left = point
      if (point.x > right.x) right = point
      if (point.y < bottom.y) bottom = point
      if (point.y > top.y) top = point
      if (point.z < far.z) far = point
      if (point.z > near.z) near = point
    }
    const [low, high] = [
      [left, right],
      [bottom, top],
      [far, near],
    ].reduce((a, b) => (Vector3.distance(a[0], a[1]) > Vector3.distance(b[0], b[1]) ? a : b))
    const sphere = new BoundingSphere(Vector3.lerp(low, high, 0.5), Vector3.distance(low, high) / 2)
    for (const point of pointArray) sphere.#setToUnion(sphere, point, 0)
    return sphere.#expandToContain(pointArray)
  }

  /** The smallest sphere that contains `a` and `b`. */
  static createMerged(a: BoundingSphere, b: BoundingSphere, result = new BoundingSphere()): BoundingSphere {
    // `result` may alias `a` or `b`.
    const inputs = [a.clone(), b.clone()]
    result.#setToUnion(a, b.center, b.radius)
    // Rounding can leave an input slightly outside.
    for (const { center, radius } of inputs) {
      result.radius = Math.max(result.radius, Vector3.distance(result.center, center) + radius)
    }
    return result
  }

  /** Transforms this sphere by `matrix`. The radius is multiplied by the maximum axis scale. */
  transform(matrix: Matrix, result = new BoundingSphere()): BoundingSphere {
    const scale = Math.max(matrix.right.length(), matrix.up.length(), matrix.backward.length())
    return result.#setFields(Vector3.transform(this.center, matrix), this.radius * scale)
  }

  /**
   * Whether this volume contains `shape` fully, partly or not at all. As in XNA, a point on the surface is outside,
   * unless `radius` is 0.
   */
  contains(shape: Vector3 | BoundingVolume): ContainmentType {
    if (shape instanceof Vector3) {
      const isInside = this.#containsDistance(Vector3.distanceSquared(shape, this.center))
      return isInside ? ContainmentType.Contains : ContainmentType.Disjoint
    }
    if (shape instanceof BoundingSphere) {
      const distance = Vector3.distance(this.center, shape.center)
      if (distance + shape.radius <= this.radius) return ContainmentType.Contains
      return distance <= this.radius + shape.radius ? ContainmentType.Intersects : ContainmentType.Disjoint
    }
    if (!shape.intersects(this)) return ContainmentType.Disjoint
    const isInside = shape.getCorners().every((corner) => Vector3.distance(corner, this.center) <= this.radius)
    return isInside ? ContainmentType.Contains : ContainmentType.Intersects
  }

  /** Whether this sphere overlaps `volume`. Tangent spheres do not intersect. */
  intersects(volume: BoundingVolume): boolean
  /** Which side of a normalized plane this sphere lies on. */
  intersects(plane: Plane): PlaneIntersectionType
  /** The distance along a unit `ray` to the first intersection: 0 if `ray` starts inside, `null` if there is none. */
  intersects(ray: Ray): number | null
  intersects(shape: BoundingVolume | Plane | Ray): boolean | number | null {
    const { center, radius } = this
    if (shape instanceof BoundingSphere)
      return Vector3.distanceSquared(center, shape.center) < (radius + shape.radius) ** 2
    if (shape instanceof Plane)
      return classifyDistanceRange(shape.dotCoordinate(center) - radius, shape.dotCoordinate(center) + radius)
    if (!(shape instanceof Ray)) return shape.intersects(this)

    const toCenter = center.subtract(shape.position)
    const pointPower = toCenter.lengthSquared() - radius * radius
    if (pointPower <= 0) return 0
    const closestApproach = Vector3.dot(toCenter, shape.direction)
    const halfChordSquared = closestApproach * closestApproach - pointPower
    return closestApproach >= 0 && halfChordSquared >= 0 ? closestApproach - Math.sqrt(halfChordSquared) : null
  }

  /** Returns a copy. */
  clone(): BoundingSphere {
    return new BoundingSphere().#setFields(this.center, this.radius)
  }

  /** Whether `other` is a sphere with exactly equal fields. */
  equals(other: unknown): boolean {
    return other instanceof BoundingSphere && this.center.equals(other.center) && this.radius === other.radius
  }

  /** `{Center:{X:0 Y:0 Z:0} Radius:1}`. */
  toString(): string {
    return `{Center:${this.center} Radius:${formatSingle(this.radius)}}`
  }

  #containsDistance(distanceSquared: number): boolean {
    return distanceSquared < this.radius * this.radius || distanceSquared === 0
  }

  /** Increases `radius` by a few ULPs until `points`, which may lie on the surface, are strictly inside. */
  #expandToContain(points: readonly Vector3[]): this {
    const distanceSquared = points.reduce((max, point) => Math.max(max, Vector3.distanceSquared(point, this.center)), 0)
    this.radius = Math.max(this.radius, Math.sqrt(distanceSquared))
    for (let step = Number.EPSILON; step < 1 && !this.#containsDistance(distanceSquared); step *= 2) {
      this.radius *= 1 + step
    }
    return this
  }

  /** Sets this sphere to the smallest one that contains `sphere` and the sphere of `radius` around `center`. */
  #setToUnion(sphere: BoundingSphere, center: Vector3, radius: number): this {
    const distance = Vector3.distance(sphere.center, center)
    if (distance + radius <= sphere.radius) return this.#setFields(sphere.center, sphere.radius)
    if (distance + sphere.radius <= radius) return this.#setFields(center, radius)
    const mergedRadius = (sphere.radius + distance + radius) / 2
    return this.#setFields(Vector3.lerp(sphere.center, center, (mergedRadius - sphere.radius) / distance), mergedRadius)
  }

  #setFields(center: Vector3, radius: number): this {
    this.center = center.clone()
    this.radius = radius
    return this
  }
}
