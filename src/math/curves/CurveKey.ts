import { CurveContinuity } from '../enums.ts'

/** A control point of a `Curve`. */
export class CurveKey {
  constructor(
    /** The position of the key on the curve, often a time. */
    readonly position: number,
    /** The value of the curve at `position`. */
    public value: number,
    /** The incoming tangent, as a change in value over the entire segment from the previous key. */
    public tangentIn = 0,
    /** The outgoing tangent, as a change in value over the entire segment to the next key. */
    public tangentOut = 0,
    /** The interpolation between this key and the next. */
    public continuity = CurveContinuity.Smooth,
  ) {}

  /** Returns a copy. */
  clone(): CurveKey {
    return new CurveKey(this.position, this.value, this.tangentIn, this.tangentOut, this.continuity)
  }

  /** Returns -1, 0 or 1 if `position` is less than, equal to or greater than `other.position`. */
  compareTo(other: CurveKey): number {
    return Math.sign(this.position - other.position)
  }

  /** Whether `other` is a key with equal fields. */
  equals(other: unknown): boolean {
    const fields = ['position', 'value', 'tangentIn', 'tangentOut', 'continuity'] as const
    return other instanceof CurveKey && fields.every((field) => this[field] === other[field])
  }
}
