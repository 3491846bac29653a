import type { Buttons } from '../../platform/Buttons.ts'
import type { GamepadAxis, GamepadDescription } from '../../platform/PlatformEvent.ts'
import { ButtonLatch } from '../ButtonLatch.ts'
import type { GamePadDeadZone } from '../enums.ts'
import { AXIS_BUTTONS, type Axes, applyDeadZone, exceedsThreshold, NEUTRAL_AXES } from './deadZones.ts'
import { combineButtons } from './GamePadButtons.ts'
import { GamePadCapabilities } from './GamePadCapabilities.ts'
import { GamePadState } from './GamePadState.ts'

/** Derives one gamepad's state from its events. */
export class GamePadTracker {
  readonly id: number
  readonly capabilities: GamePadCapabilities
  readonly buttons = new ButtonLatch<Buttons>()

  #isDeviceAttached = true
  #axes = NEUTRAL_AXES
  /** The axes of the current update. Undefined before the first publish and after a disconnect is published. */
  #publishedAxes: Axes | undefined
  #packetNumber = 0
  /** The lazily created states, indexed by `GamePadDeadZone`. */
  #cachedStates: GamePadState[] = []

  constructor(id: number, description: GamepadDescription = { name: 'Gamepad', hasRumble: true }) {
    this.id = id
    this.capabilities = new GamePadCapabilities(description)
  }

  get isDeviceAttached(): boolean {
    return this.#isDeviceAttached
  }

  /** Whether the gamepad is connected in the published state. */
  get isConnected(): boolean {
    return this.#publishedAxes !== undefined
  }

  getState(deadZone: GamePadDeadZone): GamePadState | undefined {
    const axes = this.#publishedAxes
    if (!axes) return undefined
    this.#cachedStates[deadZone] ??= GamePadState.fromAxes(
      this.#packetNumber,
      combineButtons(this.buttons.down),
      applyDeadZone(axes, deadZone),
    )
    return this.#cachedStates[deadZone]
  }

  setButton(button: Buttons, isDown: boolean): void {
    const [, axis, threshold = 0] = AXIS_BUTTONS.find(([axisButton]) => axisButton === button) ?? []
    // A button event for a trigger or stick direction, as tests post, sets the axis to full deflection.
    if (axis) this.setAxis(axis, isDown ? Math.sign(threshold) : 0)
    else this.buttons.setButton(button, isDown)
  }

  setAxis(axis: GamepadAxis, value: number): void {
    if (this.#axes[axis] === value) return
    this.#axes = { ...this.#axes, [axis]: value }
    for (const [button, buttonAxis, threshold] of AXIS_BUTTONS) {
      if (buttonAxis === axis) this.buttons.setButton(button, exceedsThreshold(value, threshold))
    }
  }

  detachDevice(): void {
    this.#isDeviceAttached = false
    this.buttons.releaseAll()
  }

  publishState(): void {
    const axes = this.#isDeviceAttached ? this.#axes : undefined
    if (!this.buttons.publishState() && axes === this.#publishedAxes) return
    this.#publishedAxes = axes
    this.#packetNumber++
    this.#cachedStates = []
  }
}
