import type { JoystickDescription } from '../../platform/PlatformEvent.ts'
import { areFieldsEqual } from '../areFieldsEqual.ts'

/** The name and the control counts of a joystick. Immutable. */
export class JoystickCapabilities {
  /** Whether the joystick is connected. If false, the strings are empty and the counts are 0. */
  readonly isConnected: boolean
  /** Identifies the joystick's model across runs, for storing bindings. Identical devices share an identifier. */
  readonly identifier: string
  /** The product name. */
  readonly displayName: string
  /** Whether `GamePad` also reports the device. */
  readonly isGamepad: boolean
  /** The length of `JoystickState.axes`. */
  readonly axisCount: number
  /** The length of `JoystickState.buttons`. */
  readonly buttonCount: number
  /** The length of `JoystickState.hats`. */
  readonly hatCount: number

  /** Without `description`, creates the capabilities of a disconnected joystick. */
  constructor(description?: JoystickDescription) {
    this.isConnected = description !== undefined
    this.identifier = description?.identifier ?? ''
    this.displayName = description?.name ?? ''
    this.isGamepad = description?.isGamepad ?? false
    this.axisCount = description?.axisCount ?? 0
    this.buttonCount = description?.buttonCount ?? 0
    this.hatCount = description?.hatCount ?? 0
    Object.freeze(this)
  }

  /** Whether all fields of `other` are equal to this object's. */
  equals(other: unknown): boolean {
    return areFieldsEqual(this, other)
  }
}
