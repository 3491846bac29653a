import { MathHelper } from '../../math/MathHelper.ts'
import { areFieldsEqual } from '../areFieldsEqual.ts'

/** A gamepad's two triggers. Immutable. */
export class GamePadTriggers {
  /** From 0 (released) to 1 (fully pressed). */
  readonly left: number
  /** From 0 (released) to 1 (fully pressed). */
  readonly right: number

  /** Clamps `left` and `right` to [0, 1]. */
  constructor(left = 0, right = 0) {
    this.left = MathHelper.clamp(left, 0, 1)
    this.right = MathHelper.clamp(right, 0, 1)
    Object.freeze(this)
  }

  /** Whether `other` has the same trigger values. */
  equals(other: unknown): boolean {
    return areFieldsEqual(this, other)
  }
}
