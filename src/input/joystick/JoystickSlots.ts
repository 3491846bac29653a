import type { IPlatformJoysticks } from '../../platform/IPlatform.ts'
import type { HatPosition, JoystickDescription, PlatformEvent } from '../../platform/PlatformEvent.ts'
import { ButtonLatch } from '../ButtonLatch.ts'
import { ButtonState } from '../enums.ts'
import { JoystickCapabilities } from './JoystickCapabilities.ts'
import { JoystickHat } from './JoystickHat.ts'
import { JoystickState } from './JoystickState.ts'

/** In the order of the parameters of `JoystickHat`. */
const HAT_DIRECTIONS = ['up', 'down', 'left', 'right']

/** Assigns each joystick the lowest free index until it is disconnected. */
export class JoystickSlots {
  readonly #service: IPlatformJoysticks | undefined
  readonly #eventBatch: PlatformEvent[] = []
  readonly #slots: (JoystickTracker | undefined)[] = []
  /** The copy of `#slots` for the current update, with no trailing free slots. */
  #publishedSlots: readonly (JoystickTracker | undefined)[] = []
  #areSlotsStale = false

  /** Polls immediately, so the first `Joystick` query reports the joysticks that are already connected. */
  constructor(service: IPlatformJoysticks | undefined) {
    this.#service = service
    this.pollEvents()
    this.publishState()
  }

  get lastConnectedIndex(): number {
    return this.#publishedSlots.length - 1
  }

  getTracker(index: number): JoystickTracker | undefined {
    return this.#publishedSlots[index]
  }

  pollEvents(): void {
    this.#service?.pollEvents(this.#eventBatch)
    if (this.#eventBatch.length > 0) for (const event of this.#eventBatch.splice(0)) this.#handleEvent(event)
  }

  publishState(): void {
    if (this.#areSlotsStale) this.#publishedSlots = this.#slots.slice(0, this.#slots.findLastIndex(Boolean) + 1)
    this.#areSlotsStale = false
    for (const tracker of this.#publishedSlots) tracker?.publishState()
  }

  #handleEvent(event: PlatformEvent): void {
    if (!('id' in event)) return
    const index = this.#slots.findIndex((tracker) => tracker?.id === event.id)
    const tracker = this.#slots[index]
    if (event.type === 'joystickAdded' && !tracker) {
      const freeIndex = this.#slots.indexOf(undefined)
      this.#slots[freeIndex < 0 ? this.#slots.length : freeIndex] = new JoystickTracker(event.id, event.description)
      this.#areSlotsStale = true
    } else if (event.type === 'joystickRemoved' && tracker) {
      this.#slots[index] = undefined
      this.#areSlotsStale = true
    } else {
      tracker?.handleEvent(event)
    }
  }
}

/** Derives one joystick's state from its events. */
export class JoystickTracker {
  readonly id: number
  readonly capabilities: JoystickCapabilities
  state = new JoystickState()

  readonly #axes: number[]
  /** Keyed by the button index, or for a hat by the hat index and the direction, such as `0up`. */
  readonly #switches = new ButtonLatch<number | string>()
  #isStateStale = true

  constructor(id: number, description: JoystickDescription) {
    this.id = id
    this.capabilities = new JoystickCapabilities(description)
    this.#axes = Array(description.axisCount).fill(0)
  }

  handleEvent(event: PlatformEvent): void {
    if (event.type === 'joystickAxis') this.#setAxis(event.axis, event.value)
    else if (event.type === 'joystickHat') this.#setHat(event.hat, event.position)
    else if (event.type === 'joystickButtonDown' || event.type === 'joystickButtonUp')
      this.#switches.setButton(event.button, event.type === 'joystickButtonDown')
  }

  publishState(): void {
    if (!this.#switches.publishState() && !this.#isStateStale) return
    this.#isStateStale = false
    const { down } = this.#switches
    const readSwitch = (key: number | string) => (down.includes(key) ? ButtonState.Pressed : ButtonState.Released)
    const readHat = (hat: number) => new JoystickHat(...HAT_DIRECTIONS.map((name) => readSwitch(`${hat}${name}`)))
    this.state = new JoystickState(
      this.#axes,
      Array.from({ length: this.capabilities.buttonCount }, (_, button) => readSwitch(button)),
      Array.from({ length: this.capabilities.hatCount }, (_, hat) => readHat(hat)),
    )
  }

  #setAxis(axis: number, value: number): void {
    if (axis >= this.#axes.length || this.#axes[axis] === value) return
    this.#axes[axis] = value
    this.#isStateStale = true
  }

  #setHat(hat: number, position: HatPosition): void {
    for (const name of HAT_DIRECTIONS) this.#switches.setButton(`${hat}${name}`, position.toLowerCase().includes(name))
  }
}
