import { checkEnum, checkInteger, checkNumber } from '../../core/checks.ts'
import { MathHelper } from '../../math/MathHelper.ts'
import type { Buttons } from '../../platform/Buttons.ts'
import { ButtonLatch } from '../ButtonLatch.ts'
import { GamePadDeadZone, PlayerIndex } from '../enums.ts'
import { InputState } from '../InputState.ts'
import { combineButtons, hasAllButtons } from './GamePadButtons.ts'
import { GamePadCapabilities } from './GamePadCapabilities.ts'
import { GamePadState } from './GamePadState.ts'
import type { GamePadTracker } from './GamePadTracker.ts'

const EMPTY_BUTTON_LATCH = new ButtonLatch<Buttons>()
const DISCONNECTED_STATE = new GamePadState()
const DISCONNECTED_CAPABILITIES = new GamePadCapabilities()

/** The state of the four gamepad slots for the current update. Gamepads are opened on the first method call. */
export class GamePad {
  private constructor() {}

  /** The state of the gamepad in slot `playerIndex`. `deadZone` defaults to `IndependentAxes`. */
  static getState(playerIndex: PlayerIndex, deadZone = GamePadDeadZone.IndependentAxes): GamePadState {
    checkEnum('GamePad.getState: deadZone', deadZone, GamePadDeadZone, 'GamePadDeadZone')
    return findTracker('GamePad.getState', playerIndex)?.getState(deadZone) ?? DISCONNECTED_STATE
  }

  /** The capabilities of the gamepad in slot `playerIndex`. */
  static getCapabilities(playerIndex: PlayerIndex): GamePadCapabilities {
    const tracker = findTracker('GamePad.getCapabilities', playerIndex)
    return tracker?.isConnected ? tracker.capabilities : DISCONNECTED_CAPABILITIES
  }

  /** Sets the motor speeds (0 to 1) until the next call. Returns false if there is no gamepad or no motor. */
  static setVibration(playerIndex: PlayerIndex, leftMotor: number, rightMotor: number): boolean {
    const lowFrequencySpeed = MathHelper.clamp(checkNumber('GamePad.setVibration: leftMotor', leftMotor), 0, 1)
    const highFrequencySpeed = MathHelper.clamp(checkNumber('GamePad.setVibration: rightMotor', rightMotor), 0, 1)
    const tracker = findTracker('GamePad.setVibration', playerIndex)
    return (
      tracker !== undefined &&
      InputState.getCurrent('GamePad.setVibration').gamepads.setRumble(tracker, lowFrequencySpeed, highFrequencySpeed)
    )
  }

  /** Whether all of `buttons` are down, and at least one was pressed since the previous update. */
  static wasPressed(playerIndex: PlayerIndex, buttons: Buttons): boolean {
    const { down, pressed } = findTracker('GamePad.wasPressed', playerIndex)?.buttons ?? EMPTY_BUTTON_LATCH
    return (
      hasAllButtons('GamePad.wasPressed: buttons', combineButtons(down), buttons) &&
      (combineButtons(pressed) & buttons) !== 0
    )
  }

  /** Whether any of `buttons` was down in the previous update and has since been released. */
  static wasReleased(playerIndex: PlayerIndex, buttons: Buttons): boolean {
    const { released } = findTracker('GamePad.wasReleased', playerIndex)?.buttons ?? EMPTY_BUTTON_LATCH
    return (combineButtons(released) & checkInteger('GamePad.wasReleased: buttons', buttons, 0)) !== 0
  }
}

function findTracker(methodName: string, playerIndex: PlayerIndex): GamePadTracker | undefined {
  // Hot path: build the error label only if `playerIndex` is invalid.
  if ((playerIndex & 3) !== playerIndex)
    checkEnum(`${methodName}: playerIndex`, playerIndex, PlayerIndex, 'PlayerIndex')
  return InputState.getCurrent(methodName).gamepads.getTracker(playerIndex)
}
