import type { HeadlessPlatform } from '../platform/HeadlessPlatform.ts'
import type { HatPosition, JoystickDescription } from '../platform/PlatformEvent.ts'

const DEFAULT_DESCRIPTION: JoystickDescription = {
  name: 'Virtual joystick',
  identifier: 'virtual',
  isGamepad: false,
  axisCount: 4,
  buttonCount: 12,
  hatCount: 1,
}

/** A simulated joystick. The game receives its input in the next tick. Controls are identified by index. */
export class VirtualJoystick {
  readonly #platform: HeadlessPlatform
  readonly #id: number

  /** @internal */
  constructor(platform: HeadlessPlatform, id: number, description: Partial<JoystickDescription>) {
    this.#platform = platform
    this.#id = id
    platform.post({ type: 'joystickAdded', id, description: { ...DEFAULT_DESCRIPTION, ...description } })
  }

  /** Presses and holds `button`. */
  buttonDown(button: number): void {
    this.#platform.post({ type: 'joystickButtonDown', id: this.#id, button })
  }

  /** Releases `button`. */
  buttonUp(button: number): void {
    this.#platform.post({ type: 'joystickButtonUp', id: this.#id, button })
  }

  /** Presses and releases `button`, which is down for one update. */
  press(button: number): void {
    this.buttonDown(button)
    this.buttonUp(button)
  }

  /** Sets `axis` to `value`, an integer from -32768 to 32767. */
  moveAxis(axis: number, value: number): void {
    this.#platform.post({ type: 'joystickAxis', id: this.#id, axis, value })
  }

  /** Sets `hat` to `position`. */
  moveHat(hat: number, position: HatPosition): void {
    this.#platform.post({ type: 'joystickHat', id: this.#id, hat, position })
  }

  /** Disconnects the joystick. */
  disconnect(): void {
    this.#platform.post({ type: 'joystickRemoved', id: this.#id })
  }
}
