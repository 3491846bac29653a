import type { Buttons } from '../platform/Buttons.ts'
import type { HeadlessPlatform, Rumble } from '../platform/HeadlessPlatform.ts'
import type { GamepadAxis } from '../platform/PlatformEvent.ts'

/** A simulated gamepad. The game receives its input in the next frame. */
export class VirtualGamePad {
  readonly #platform: HeadlessPlatform
  readonly #id: number

  /** @internal */
  constructor(platform: HeadlessPlatform, id: number, name: string) {
    this.#platform = platform
    this.#id = id
    platform.post({ type: 'gamepadAdded', id, description: { name, hasRumble: true } })
  }

  /** The speeds that the game last set for the two vibration motors, 0 to 1. */
  get rumble(): Rumble {
    return this.#platform.getRumble(this.#id)
  }

  /** Presses `button` until `buttonUp` is called. */
  buttonDown(button: Buttons): void {
    this.#platform.post({ type: 'gamepadButtonDown', id: this.#id, button })
  }

  /** Releases `button`. */
  buttonUp(button: Buttons): void {
    this.#platform.post({ type: 'gamepadButtonUp', id: this.#id, button })
  }

  /** Presses and releases `button`. Its state is down for one update. */
  press(button: Buttons): void {
    this.buttonDown(button)
    this.buttonUp(button)
  }

  /** Sets a thumbstick's position. `x` and `y` range from -1 to 1, and positive `y` is up. */
  moveStick(side: 'left' | 'right', x: number, y: number): void {
    this.#setAxis(`${side}X`, x)
    this.#setAxis(`${side}Y`, y)
  }

  /** Sets a trigger's position. `amount` ranges from 0 to 1. */
  pullTrigger(side: 'left' | 'right', amount: number): void {
    this.#setAxis(`${side}Trigger`, amount)
  }

  /** Disconnects the gamepad. */
  disconnect(): void {
    this.#platform.post({ type: 'gamepadRemoved', id: this.#id })
  }

  #setAxis(axis: GamepadAxis, value: number): void {
    this.#platform.post({ type: 'gamepadAxis', id: this.#id, axis, value })
  }
}
