import { areFieldsEqual } from '../areFieldsEqual.ts'
import { ButtonState } from '../enums.ts'

/** A joystick's hat switch. In a diagonal position, two directions are pressed. Immutable. */
export class JoystickHat {
  /** The up direction. */
  readonly up: ButtonState
  /** The down direction. */
  readonly down: ButtonState
  /** The left direction. */
  readonly left: ButtonState
  /** The right direction. */
  readonly right: ButtonState

  /** Every direction defaults to `ButtonState.Released`. */
  constructor(up?: ButtonState, down?: ButtonState, left?: ButtonState, right?: ButtonState) {
    this.up = up ?? ButtonState.Released
    this.down = down ?? ButtonState.Released
    this.left = left ?? ButtonState.Released
    this.right = right ?? ButtonState.Released
    Object.freeze(this)
  }

  /** Whether `other` has the same directions pressed. */
  equals(other: unknown): boolean {
    return areFieldsEqual(this, other)
  }
}
