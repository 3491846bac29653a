import { checkInteger } from '../../core/checks.ts'
import { PlatformScope } from '../../platform/PlatformScope.ts'
import { InputState } from '../InputState.ts'
import { JoystickCapabilities } from './JoystickCapabilities.ts'
import type { JoystickTracker } from './JoystickSlots.ts'
import { JoystickState } from './JoystickState.ts'

const DISCONNECTED_STATE = new JoystickState()
const DISCONNECTED_CAPABILITIES = new JoystickCapabilities()

/**
 * The unmapped axes, buttons and hats of wheels, flight sticks and all other game controllers, as in MonoGame. The
 * devices are opened on the first use of a member other than `isSupported`.
 */
export class Joystick {
  private constructor() {}

  /** Whether the platform has a joystick service. True for both built-in platforms. */
  static get isSupported(): boolean {
    return PlatformScope.requireCurrent('Joystick.isSupported').platform.openJoysticks !== undefined
  }

  /** The highest index of a connected joystick, or -1 if there is none. Lower indices may be disconnected. */
  static get lastConnectedIndex(): number {
    return InputState.getCurrent('Joystick.lastConnectedIndex').joysticks.lastConnectedIndex
  }

  /** The state of the joystick at `index` for the current update. */
  static getState(index: number): JoystickState {
    return findTracker('Joystick.getState', index)?.state ?? DISCONNECTED_STATE
  }

  /** The name and the control counts of the joystick at `index`. */
  static getCapabilities(index: number): JoystickCapabilities {
    return findTracker('Joystick.getCapabilities', index)?.capabilities ?? DISCONNECTED_CAPABILITIES
  }
}

/** An `index` of -1 is valid, because it is the value of `lastConnectedIndex` if no joystick is connected. */
function findTracker(methodName: string, index: number): JoystickTracker | undefined {
  // Hot path: build the error label only if `index` is invalid.
  if (!Number.isInteger(index) || index < -1) checkInteger(`${methodName}: index`, index, -1)
  return InputState.getCurrent(methodName).joysticks.getTracker(index)
}
