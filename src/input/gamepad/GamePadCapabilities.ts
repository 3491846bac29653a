import { Buttons } from '../../platform/Buttons.ts'
import { GamePadType } from '../../platform/GamePadType.ts'
import type { GamepadDescription } from '../../platform/PlatformEvent.ts'

const ALL_CONTROLS_MASK = ~0

/** The controls and features of a gamepad. Every flag is false for an empty slot. Immutable. */
export class GamePadCapabilities {
  /** Whether a gamepad is connected. */
  readonly isConnected: boolean
  /** The gamepad's name, or `''`. */
  readonly displayName: string
  /** The controller type. */
  readonly gamePadType: GamePadType
  /** Whether the gamepad has an A button. */
  readonly hasAButton: boolean
  /** Whether the gamepad has a B button. */
  readonly hasBButton: boolean
  /** Whether the gamepad has an X button. */
  readonly hasXButton: boolean
  /** Whether the gamepad has a Y button. */
  readonly hasYButton: boolean
  /** Whether the gamepad has a Back button. */
  readonly hasBackButton: boolean
  /** Whether the gamepad has a Start button. */
  readonly hasStartButton: boolean
  /** Whether the gamepad has a guide or home button. */
  readonly hasBigButton: boolean
  /** Whether the gamepad has a D-pad up button. */
  readonly hasDPadUpButton: boolean
  /** Whether the gamepad has a D-pad down button. */
  readonly hasDPadDownButton: boolean
  /** Whether the gamepad has a D-pad left button. */
  readonly hasDPadLeftButton: boolean
  /** Whether the gamepad has a D-pad right button. */
  readonly hasDPadRightButton: boolean
  /** Whether the gamepad has a left bumper. */
  readonly hasLeftShoulderButton: boolean
  /** Whether the gamepad has a right bumper. */
  readonly hasRightShoulderButton: boolean
  /** Whether the gamepad has a left stick button. */
  readonly hasLeftStickButton: boolean
  /** Whether the gamepad has a right stick button. */
  readonly hasRightStickButton: boolean
  /** Whether the gamepad has a left stick with an X axis. */
  readonly hasLeftXThumbStick: boolean
  /** Whether the gamepad has a left stick with a Y axis. */
  readonly hasLeftYThumbStick: boolean
  /** Whether the gamepad has a right stick with an X axis. */
  readonly hasRightXThumbStick: boolean
  /** Whether the gamepad has a right stick with a Y axis. */
  readonly hasRightYThumbStick: boolean
  /** Whether the gamepad has a left trigger. */
  readonly hasLeftTrigger: boolean
  /** Whether the gamepad has a right trigger. */
  readonly hasRightTrigger: boolean
  /** Whether the gamepad has a low-frequency motor. */
  readonly hasLeftVibrationMotor: boolean
  /** Whether the gamepad has a high-frequency motor. */
  readonly hasRightVibrationMotor: boolean
  /** Always false: a gamepad headset is exposed as a regular audio device. */
  readonly hasVoiceSupport: boolean = false

  /** Creates the capabilities of `pad`, or of an empty slot if `pad` is omitted. */
  constructor(pad?: GamepadDescription) {
    const controls = pad ? (pad.controls ?? ALL_CONTROLS_MASK) : 0
    const hasControl = (button: Buttons) => (controls & button) !== 0
    this.isConnected = pad !== undefined
    this.displayName = pad?.name ?? ''
    this.gamePadType = pad ? (pad.type ?? GamePadType.GamePad) : GamePadType.Unknown
    this.hasAButton = hasControl(Buttons.A)
    this.hasBButton = hasControl(Buttons.B)
    this.hasXButton = hasControl(Buttons.X)
    this.hasYButton = hasControl(Buttons.Y)
    this.hasBackButton = hasControl(Buttons.Back)
    this.hasStartButton = hasControl(Buttons.Start)
    this.hasBigButton = hasControl(Buttons.BigButton)
    this.hasDPadUpButton = hasControl(Buttons.DPadUp)
    this.hasDPadDownButton = hasControl(Buttons.DPadDown)
    this.hasDPadLeftButton = hasControl(Buttons.DPadLeft)
    this.hasDPadRightButton = hasControl(Buttons.DPadRight)
    this.hasLeftShoulderButton = hasControl(Buttons.LeftShoulder)
    this.hasRightShoulderButton = hasControl(Buttons.RightShoulder)
    this.hasLeftStickButton = hasControl(Buttons.LeftStick)
    this.hasRightStickButton = hasControl(Buttons.RightStick)
    this.hasLeftXThumbStick = hasControl(Buttons.LeftThumbstickRight)
    this.hasLeftYThumbStick = hasControl(Buttons.LeftThumbstickUp)
    this.hasRightXThumbStick = hasControl(Buttons.RightThumbstickRight)
    this.hasRightYThumbStick = hasControl(Buttons.RightThumbstickUp)
    this.hasLeftTrigger = hasControl(Buttons.LeftTrigger)
    this.hasRightTrigger = hasControl(Buttons.RightTrigger)
    this.hasLeftVibrationMotor = this.hasRightVibrationMotor = pad?.hasRumble ?? false
    Object.freeze(this)
  }
}
