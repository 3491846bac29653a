import { checkInteger } from '../../core/checks.ts'
import { Buttons } from '../../platform/Buttons.ts'
import { areFieldsEqual } from '../areFieldsEqual.ts'
import { ButtonState } from '../enums.ts'

/** A gamepad's buttons, excluding the D-pad. Immutable. */
export class GamePadButtons {
  /** The lower face button. */
  readonly a: ButtonState
  /** The right face button. */
  readonly b: ButtonState
  /** The left face button. */
  readonly x: ButtonState
  /** The upper face button. */
  readonly y: ButtonState
  /** Back, also called Select, View or Share. */
  readonly back: ButtonState
  /** Start, also called Menu or Options. */
  readonly start: ButtonState
  /** The left bumper. */
  readonly leftShoulder: ButtonState
  /** The right bumper. */
  readonly rightShoulder: ButtonState
  /** The left stick button. */
  readonly leftStick: ButtonState
  /** The right stick button. */
  readonly rightStick: ButtonState
  /** The guide or home button. */
  readonly bigButton: ButtonState
  /** @internal */
  readonly flags: number

  /** Creates a state in which the buttons in the `buttons` bit mask are down. */
  constructor(buttons: Buttons | 0 = 0) {
    let flags = 0
    const readButton = (button: Buttons) => {
      flags |= buttons & button
      return buttons & button ? ButtonState.Pressed : ButtonState.Released
    }
    this.a = readButton(Buttons.A)
    this.b = readButton(Buttons.B)
    this.x = readButton(Buttons.X)
    this.y = readButton(Buttons.Y)
    this.back = readButton(Buttons.Back)
    this.start = readButton(Buttons.Start)
    this.leftShoulder = readButton(Buttons.LeftShoulder)
    this.rightShoulder = readButton(Buttons.RightShoulder)
    this.leftStick = readButton(Buttons.LeftStick)
    this.rightStick = readButton(Buttons.RightStick)
    this.bigButton = readButton(Buttons.BigButton)
    this.flags = flags
    Object.freeze(this)
  }

  /** Whether `other` has the same buttons down. */
  equals(other: unknown): boolean {
    return areFieldsEqual(this, other)
  }
}

/** Combines `buttons` into one bit mask. */
export function combineButtons(buttons: readonly Buttons[]): number {
  let flags = 0
  for (const button of buttons) flags |= button
  return flags
}

/** Whether `flags` contains all of `buttons`. `label` names the argument in the error for an invalid `buttons`. */
export function hasAllButtons(label: string, flags: number, buttons: Buttons): boolean {
  return (flags & checkInteger(label, buttons, 0)) === buttons
}
