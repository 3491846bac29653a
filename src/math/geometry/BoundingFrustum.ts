import { checkInstance } from '../../core/checks.ts'
import { ArgumentException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import { ContainmentType, PlaneIntersectionType } from '../enums.ts'
import { Matrix } from '../Matrix.ts'
import { Vector3 } from '../Vector3.ts'
import { Vector4 } from '../Vector4.ts'
import { BoundingBox } from './BoundingBox.ts'
import { BoundingSphere } from './BoundingSphere.ts'
import {
  type BoundingVolume,
  classifyDistanceRange,
  copyCorners,
  findRayEntry,
  hasIntersectingEdge,
  intersectsSphere,
} from './convex.ts'
import { Plane } from './Plane.ts'
import { Ray } from './Ray.ts'

/** XNA's tolerance: a point up to this distance outside a plane is inside the frustum. */
const EPSILON = 1e-5

/** The view frustum of a camera. */
export class BoundingFrustum {
  /** The number of corners that `getCorners` returns. */
  static readonly cornerCount = 8
  /** `cornerCount` in XNA's casing. */
  static readonly CornerCount = 8

  readonly #matrix = new Matrix()
  #planes: Plane[] = []
  #corners: Vector3[] = []

  /** `matrix` is the view-projection matrix. */
  constructor(matrix: Matrix) {
    this.matrix = matrix
  }

  /** A copy of the view-projection matrix. Assigning a matrix recomputes the planes and corners. */
  get matrix(): Matrix {
    return this.#matrix.clone()
  }

  set matrix(value: Matrix) {
    const m = this.#matrix.copyFrom(checkInstance('BoundingFrustum.matrix', value, Matrix)).elements
    const [x, y, z, w] = [0, 1, 2, 3].map(
      (column) => new Vector4(m[column], m[column + 4], m[column + 8], m[column + 12]),
    )
    // One plane equation per clip-space bound, positive for points outside that bound.
    const planeEquations = [
      z.negate(),
      z.subtract(w),
      x.add(w).negate(),
      x.subtract(w),
      y.subtract(w),
      y.add(w).negate(),
    ]
    this.#planes = planeEquations.map((equation) => Plane.normalize(new Plane(equation)))
    const [near, far, left, right, top, bottom] = this.#planes
    this.#corners = [near, far].flatMap((depthPlane) => [
      intersectPlanes(depthPlane, left, top),
      intersectPlanes(depthPlane, right, top),
      intersectPlanes(depthPlane, right, bottom),
      intersectPlanes(depthPlane, left, bottom),
    ])
  }

  /** The near plane, as a copy. Its unit normal points outwards. */
  get near(): Plane {
    return this.#planes[0].clone()
  }

  /** The far plane, as a copy. Its unit normal points outwards. */
  get far(): Plane {
    return this.#planes[1].clone()
  }

  /** The left plane, as a copy. Its unit normal points outwards. */
  get left(): Plane {
    return this.#planes[2].clone()
  }

  /** The right plane, as a copy. Its unit normal points outwards. */
  get right(): Plane {
    return this.#planes[3].clone()
  }

  /** The top plane, as a copy. Its unit normal points outwards. */
  get top(): Plane {
    return this.#planes[4].clone()
  }

  /** The bottom plane, as a copy. Its unit normal points outwards. */
  get bottom(): Plane {
    return this.#planes[5].clone()
  }

  /** The near corners, then the far ones, each clockwise from the top left. */
  getCorners(into?: Vector3[]): Vector3[] {
    return copyCorners(
      this.#corners.map((corner) => corner.clone()),
      into,
    )
  }

  /**
   * Whether this volume contains `shape` fully, partly or not at all. As in XNA, a box or sphere is tested against each
   * plane separately, so a shape just outside a corner may return `Intersects`. This is the fast, conservative test for
   * culling; `intersects` is exact.
   */
  contains(shape: Vector3 | BoundingVolume): ContainmentType {
    if (shape instanceof Vector3) {
      const isOutside = this.#planes.some((plane) => plane.dotCoordinate(shape) > EPSILON)
      return isOutside ? ContainmentType.Disjoint : ContainmentType.Contains
    }
    if (shape instanceof BoundingFrustum) {
      if (shape.equals(this) || shape.#corners.every((corner) => this.contains(corner))) return ContainmentType.Contains
      return this.intersects(shape) ? ContainmentType.Intersects : ContainmentType.Disjoint
    }
    let containment = ContainmentType.Contains
    for (const plane of this.#planes) {
      const side = shape.intersects(plane)
      if (side === PlaneIntersectionType.Front) return ContainmentType.Disjoint
      if (side === PlaneIntersectionType.Intersecting) containment = ContainmentType.Intersects
    }
    return containment
  }

  /** Whether this frustum overlaps `volume`. */
  intersects(volume: BoundingVolume): boolean
  /** Which side of `plane` this frustum lies on. */
  intersects(plane: Plane): PlaneIntersectionType
  /** The distance along `ray` to the first intersection: 0 if `ray` starts inside, `null` if there is none. */
  intersects(ray: Ray): number | null
  intersects(shape: BoundingVolume | Plane | Ray): boolean | number | null {
    if (shape instanceof BoundingBox || shape instanceof BoundingSphere) {
      const containment = this.contains(shape)
      if (containment !== ContainmentType.Intersects) return containment === ContainmentType.Contains
      if (shape instanceof BoundingBox) return this.#intersectsConvexVolume(shape.getCorners(), shape.planes)
      return intersectsSphere(this.#planes, this.#corners, shape.center, shape.radius)
    }
    if (shape instanceof BoundingFrustum)
      return shape.equals(this) || this.#intersectsConvexVolume(shape.#corners, shape.#planes)
    if (shape instanceof Plane) {
      const distances = this.#corners.map((corner) => shape.dotCoordinate(corner))
      return classifyDistanceRange(Math.min(...distances), Math.max(...distances))
    }
    if (!(shape instanceof Ray)) {
      throw new ArgumentException(
        `BoundingFrustum.intersects: the argument must be a bounding volume, Plane or Ray, not ${formatValue(shape)}`,
      )
    }
    if (this.contains(shape.position)) return 0
    return findRayEntry(this.#planes, shape.position, shape.direction, Number.POSITIVE_INFINITY)
  }

  /** Returns a copy. */
  clone(): BoundingFrustum {
    return new BoundingFrustum(this.#matrix)
  }

  /** Whether `other` is a frustum with exactly the same matrix. */
  equals(other: unknown): boolean {
    return other instanceof BoundingFrustum && this.#matrix.equals(other.#matrix)
  }

  /** Formats the six planes. */
  toString(): string {
    const [near, far, left, right, top, bottom] = this.#planes
    return `{Near:${near} Far:${far} Left:${left} Right:${right} Top:${top} Bottom:${bottom}}`
  }

  /** Two convex shapes overlap if and only if an edge of one shape intersects the other shape. */
  #intersectsConvexVolume(corners: readonly Vector3[], planes: readonly Plane[]): boolean {
    return hasIntersectingEdge(corners, this.#planes) || hasIntersectingEdge(this.#corners, planes)
  }
}

/** The intersection point of three planes. */
function intersectPlanes(a: Plane, b: Plane, c: Plane): Vector3 {
  const crossProduct = Vector3.cross(b.normal, c.normal)
  return crossProduct
    .multiply(a.d)
    .add(Vector3.cross(c.normal, a.normal).multiply(b.d))
    .add(Vector3.cross(a.normal, b.normal).multiply(c.d))
    .divide(-a.dotNormal(crossProduct))
}
