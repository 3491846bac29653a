import type { ButtonState } from '../enums.ts'
import type { JoystickHat } from './JoystickHat.ts'

/** The state of a joystick in one update. Immutable. */
export class JoystickState {
  /** Whether the joystick is connected. If false, the arrays are empty. */
  readonly isConnected: boolean
  /** Integers from -32768 to 32767, with no dead zone. Left and up are usually negative. */
  readonly axes: readonly number[]
  /** The buttons, in the device's order. */
  readonly buttons: readonly ButtonState[]
  /** The hat switches, in the device's order. */
  readonly hats: readonly JoystickHat[]

  /** Copies the arrays. With no arguments, creates the state of a disconnected joystick. */
  constructor(axes?: readonly number[], buttons: readonly ButtonState[] = [], hats: readonly JoystickHat[] = []) {
    this.isConnected = axes !== undefined
    this.axes = Object.freeze([...(axes ?? [])])
    this.buttons = Object.freeze([...buttons])
    this.hats = Object.freeze([...hats])
    Object.freeze(this)
  }

  /** Whether `other` has the same connection state, axes, buttons and hats. */
  equals(other: unknown): boolean {
    return other instanceof JoystickState && JSON.stringify(this) === JSON.stringify(other)
  }
}
