import { ContainmentType, type PlaneIntersectionType } from '../enums.ts'
import { Vector3 } from '../Vector3.ts'
import { BoundingSphere } from './BoundingSphere.ts'
import { type BoundingVolume, classifyDistanceRange, copyCorners, toNonEmptyPointArray } from './convex.ts'
import { Plane } from './Plane.ts'
import { Ray } from './Ray.ts'

const AXES = ['x', 'y', 'z'] as const

/** An axis-aligned bounding box. Points on the surface are inside. */
export class BoundingBox {
  /** The number of corners that `getCorners` returns. */
  static readonly cornerCount = 8
  /** `cornerCount` in XNA's casing. */
  static readonly CornerCount = 8

  /** The corner with the minimum coordinates. */
  min: Vector3
  /** The corner with the maximum coordinates. */
  max: Vector3

  /** Copies both corners. */
  constructor(min = Vector3.Zero, max = Vector3.Zero) {
    this.min = min.clone()
    this.max = max.clone()
  }

  /** The smallest box that contains `points`, which must not be empty. */
  static createFromPoints(points: Iterable<Vector3>): BoundingBox {
    const pointArray = toNonEmptyPointArray('BoundingBox.createFromPoints', points)
    const box = new BoundingBox(pointArray[0], pointArray[0])
    for (const point of pointArray) {
      Vector3.min(box.min, point, box.min)
      Vector3.max(box.max, point, box.max)
    }
    return box
  }

  /** The smallest box that contains `sphere`. */
  static createFromSphere(sphere: BoundingSphere, result = new BoundingBox()): BoundingBox {
    const halfExtents = new Vector3(sphere.radius)
    result.min = sphere.center.subtract(halfExtents)
    result.max = sphere.center.add(halfExtents)
    return result
  }

  /** The smallest box that contains `a` and `b`. */
  static createMerged(a: BoundingBox, b: BoundingBox, result = new BoundingBox()): BoundingBox {
    result.min = Vector3.min(a.min, b.min)
    result.max = Vector3.max(a.max, b.max)
    return result
  }

  /** The corners at `max.z`, then the corners at `min.z`, each clockwise from the top left. */
  getCorners(into?: Vector3[]): Vector3[] {
    const { min, max } = this
    const corners = [max.z, min.z].flatMap((z) => [
      new Vector3(min.x, max.y, z),
      new Vector3(max.x, max.y, z),
      new Vector3(max.x, min.y, z),
      new Vector3(min.x, min.y, z),
    ])
    return copyCorners(corners, into)
  }

  /** Whether this volume contains `shape` fully, partly or not at all. */
  contains(shape: Vector3 | BoundingVolume): ContainmentType {
    if (shape instanceof Vector3)
      return this.#spansRange(shape, shape) ? ContainmentType.Contains : ContainmentType.Disjoint
    if (!this.intersects(shape)) return ContainmentType.Disjoint
    const { min, max } = getBoundingBox(shape)
    return this.#spansRange(min, max) ? ContainmentType.Contains : ContainmentType.Intersects
  }

  /** Whether this box overlaps or touches `volume`. */
  intersects(volume: BoundingVolume): boolean
  /** Which side of `plane` this box lies on. */
  intersects(plane: Plane): PlaneIntersectionType
  /** The distance along `ray` to the first intersection: 0 if `ray` starts inside, `null` if there is none. */
  intersects(ray: Ray): number | null
  intersects(shape: BoundingVolume | Plane | Ray): boolean | number | null {
    if (shape instanceof BoundingBox) return this.#spansRange(shape.max, shape.min)
    if (shape instanceof Plane) return this.#intersectPlane(shape)
    if (shape instanceof Ray) return this.#intersectRay(shape)
    if (!(shape instanceof BoundingSphere)) return shape.intersects(this)
    return Vector3.distanceSquared(shape.center, Vector3.clamp(shape.center, this.min, this.max)) <= shape.radius ** 2
  }

  /** Returns a copy. */
  clone(): BoundingBox {
    return new BoundingBox(this.min, this.max)
  }

  /** Whether `other` is a box with exactly the same corners. */
  equals(other: unknown): boolean {
    return other instanceof BoundingBox && this.min.equals(other.min) && this.max.equals(other.max)
  }

  /** `{Min:{X:0 Y:0 Z:0} Max:{X:1 Y:1 Z:1}}`. */
  toString(): string {
    return `{Min:${this.min} Max:${this.max}}`
  }

  /** @internal The face planes, with outward normals. */
  get planes(): Plane[] {
    return [Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ].flatMap((axis) => [
      new Plane(axis, -Vector3.dot(axis, this.max)),
      new Plane(axis.negate(), Vector3.dot(axis, this.min)),
    ])
  }

  /** Whether `min <= low` and `high <= max` on every axis. */
  #spansRange(low: Vector3, high: Vector3): boolean {
    const { min, max } = this
    return min.x <= low.x && min.y <= low.y && min.z <= low.z && high.x <= max.x && high.y <= max.y && high.z <= max.z
  }

  #intersectPlane({ normal: { x, y, z }, d }: Plane): PlaneIntersectionType {
    const { min, max } = this
    const centerDistance = d + (x * (min.x + max.x) + y * (min.y + max.y) + z * (min.z + max.z)) / 2
    const projectedRadius =
      (Math.abs(x) * (max.x - min.x) + Math.abs(y) * (max.y - min.y) + Math.abs(z) * (max.z - min.z)) / 2
    return classifyDistanceRange(centerDistance - projectedRadius, centerDistance + projectedRadius)
  }

  #intersectRay({ position, direction }: Ray): number | null {
    let tEnter = 0
    let tExit = Number.POSITIVE_INFINITY
    for (const axis of AXES) {
      const toMin = this.min[axis] - position[axis]
      const toMax = this.max[axis] - position[axis]
      const axisDirection = direction[axis]
      if (Math.abs(axisDirection) < 1e-6) {
        if (toMin > 0 || toMax < 0) return null
      } else {
        tEnter = Math.max(tEnter, Math.min(toMin / axisDirection, toMax / axisDirection))
        tExit = Math.min(tExit, Math.max(toMin / axisDirection, toMax / axisDirection))
      }
    }
    return tEnter <= tExit ? tEnter : null
  }
}

function getBoundingBox(volume: BoundingVolume): BoundingBox {
  if (volume instanceof BoundingBox) return volume
  if (volume instanceof BoundingSphere) return BoundingBox.createFromSphere(volume)
  return BoundingBox.createFromPoints(volume.getCorners())
}
