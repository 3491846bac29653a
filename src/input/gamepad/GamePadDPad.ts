import { Buttons } from '../../platform/Buttons.ts'
import { areFieldsEqual } from '../areFieldsEqual.ts'
import { ButtonState } from '../enums.ts'

/** A gamepad's directional pad. Immutable. */
export class GamePadDPad {
  /** Every direction defaults to `ButtonState.Released`. */
  constructor(
    /** The up button. */
    readonly up = ButtonState.Released,
    /** The down button. */
    readonly down = ButtonState.Released,
    /** The left button. */
    readonly left = ButtonState.Released,
    /** The right button. */
    readonly right = ButtonState.Released,
  ) {
    Object.freeze(this)
  }

  /** @internal */
  static fromFlags(flags: number): GamePadDPad {
    const readButton = (button: Buttons) => (flags & button ? ButtonState.Pressed : ButtonState.Released)
    return new GamePadDPad(
      readButton(Buttons.DPadUp),
      readButton(Buttons.DPadDown),
      readButton(Buttons.DPadLeft),
      readButton(Buttons.DPadRight),
    )
  }

  /** @internal */
  get flags(): number {
    const { up, down, left, right } = this
    return up * Buttons.DPadUp + down * Buttons.DPadDown + left * Buttons.DPadLeft + right * Buttons.DPadRight
  }

  /** Whether `other` has the same buttons down. */
  equals(other: unknown): boolean {
    return areFieldsEqual(this, other)
  }
}
