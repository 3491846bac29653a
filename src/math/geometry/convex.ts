// Shared by the bounding volumes. A box or frustum is six outward-facing planes and eight corners in XNA's order.
import { ArgumentException } from '../../core/errors.ts'
import { PlaneIntersectionType } from '../enums.ts'
import { MathHelper } from '../MathHelper.ts'
import { Vector3 } from '../Vector3.ts'
import type { BoundingBox } from './BoundingBox.ts'
import type { BoundingFrustum } from './BoundingFrustum.ts'
import type { BoundingSphere } from './BoundingSphere.ts'
import type { Plane } from './Plane.ts'

/**
 * Any bounding volume. To avoid import cycles, the intersection test for a pair of types is implemented by the later
 * type in this union, and the earlier type delegates to it.
 */
export type BoundingVolume = BoundingSphere | BoundingBox | BoundingFrustum

/** The twelve edges, as pairs of corner indices. */
const EDGES = [0, 1, 2, 3].flatMap((i) => [
  [i, (i + 1) % 4],
  [i + 4, ((i + 1) % 4) + 4],
  [i, i + 4],
])

/** Classifies a shape whose signed distance from a plane ranges from `minDistance` to `maxDistance`. */
export function classifyDistanceRange(minDistance: number, maxDistance: number): PlaneIntersectionType {
  if (minDistance > 0) return PlaneIntersectionType.Front
  return maxDistance < 0 ? PlaneIntersectionType.Back : PlaneIntersectionType.Intersecting
}

/** The minimum `t` in [0, `maxT`] for which `start + t * direction` is behind every plane, or `null`. */
export function findRayEntry(
  planes: readonly Plane[],
  start: Vector3,
  direction: Vector3,
  maxT: number,
): number | null {
  let tEnter = 0
  let tExit = maxT
  for (const plane of planes) {
    const signedDistance = plane.dotCoordinate(start)
    const normalDotDirection = plane.dotNormal(direction)
    if (normalDotDirection < 0) tEnter = Math.max(tEnter, -signedDistance / normalDotDirection)
    else if (normalDotDirection > 0) tExit = Math.min(tExit, -signedDistance / normalDotDirection)
    else if (!(signedDistance <= 0)) return null
  }
  return tEnter <= tExit ? tEnter : null
}

/** Whether some edge between `corners` has a point behind every plane. */
export function hasIntersectingEdge(corners: readonly Vector3[], planes: readonly Plane[]): boolean {
  return EDGES.some(([a, b]) => findRayEntry(planes, corners[a], corners[b].subtract(corners[a]), 1) !== null)
}

/** Whether the convex volume intersects the sphere of `radius` around `point`. `planes` must have unit normals. */
export function intersectsSphere(
  planes: readonly Plane[],
  corners: readonly Vector3[],
  point: Vector3,
  radius: number,
): boolean {
  // The closest point is `point` itself, its projection onto the face with the maximum signed distance, or on an edge.
  const face = planes.reduce((a, b) => (a.dotCoordinate(point) >= b.dotCoordinate(point) ? a : b))
  const signedDistance = face.dotCoordinate(point)
  if (signedDistance <= 0) return true
  const projection = point.subtract(face.normal.multiply(signedDistance))
  if (planes.every((plane) => plane === face || plane.dotCoordinate(projection) <= 0)) return signedDistance <= radius
  return EDGES.some(([a, b]) => {
    const edge = corners[b].subtract(corners[a])
    const t = MathHelper.clamp(Vector3.dot(point.subtract(corners[a]), edge) / edge.lengthSquared(), 0, 1)
    return Vector3.distance(point, Vector3.lerp(corners[a], corners[b], t)) <= radius
  })
}

/** Copies `corners` into `destination` and returns `destination`. */
export function copyCorners(corners: Vector3[], destination = corners): Vector3[] {
  for (const [index, corner] of corners.entries()) destination[index] = corner
  return destination
}

/** Converts `points` to an array. Throws an error that names `methodName` if `points` is empty. */
export function toNonEmptyPointArray(methodName: string, points: Iterable<Vector3>): Vector3[] {
  const pointArray = [...points]
  if (pointArray.length === 0) throw new ArgumentException(`${methodName}: points must contain at least one point`)
  return pointArray
}
