/** The extent to which a bounding volume contains a shape. */
export enum ContainmentType {
  /** The shape is entirely outside the volume. */
  Disjoint = 0,
  /** The shape is entirely inside the volume. */
  Contains = 1,
  /** The shape is partly inside the volume. */
  Intersects = 2,
}

/** The position of a bounding volume relative to a plane. */
export enum PlaneIntersectionType {
  /** Entirely in the positive half-space, which the normal points into. */
  Front = 0,
  /** Entirely in the negative half-space. */
  Back = 1,
  /** The plane intersects the volume. */
  Intersecting = 2,
}

/** The interpolation between a curve key and the next key. */
export enum CurveContinuity {
  /** Hermite spline interpolation. */
  Smooth = 0,
  /** No interpolation: the value is constant until the next key. */
  Step = 1,
}

/** The extrapolation of a curve before its first key or after its last key. */
export enum CurveLoopType {
  /** Evaluates to the value of the nearest end key. */
  Constant = 0,
  /** Repeats the curve. */
  Cycle = 1,
  /** Repeats the curve, offsetting each cycle by the difference between the last and first key values. */
  CycleOffset = 2,
  /** Repeats the curve, reversing every other cycle. */
  Oscillate = 3,
  /** Extrapolates linearly along the tangent of the nearest end key. */
  Linear = 4,
}

/** How `Curve.computeTangents` sets a tangent. */
export enum CurveTangent {
  /** A tangent of zero. */
  Flat = 0,
  /** The value difference between the key and the adjacent key. */
  Linear = 1,
  /** Parallel to the line between the previous and next keys. */
  Smooth = 2,
}
