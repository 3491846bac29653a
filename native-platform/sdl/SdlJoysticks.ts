import type { IPlatformJoysticks } from '../../src/platform/IPlatform.ts'
import {
  type HatPosition,
  MAX_JOYSTICK_CONTROLS,
  moveEvents,
  type PlatformEvent,
} from '../../src/platform/PlatformEvent.ts'
import { type SdlJoystick, type SdlJoystickEvent, tryCall } from './SdlBindings.ts'
import type { SdlSession } from './SdlSession.ts'

/** Each position with its name in the addon's events and its `SDL_HAT_*` value. */
const HAT_ENCODINGS: readonly (readonly [HatPosition, string, number])[] = [
  ['up', 'up', 1],
  ['right', 'right', 2],
  ['down', 'down', 4],
  ['left', 'left', 8],
  ['upRight', 'rightup', 3],
  ['downRight', 'rightdown', 6],
  ['upLeft', 'leftup', 9],
  ['downLeft', 'leftdown', 12],
]

interface OpenJoystick {
  readonly id: number
  readonly handle: unknown
  /** The last values reported. */
  readonly axes: Int16Array
}

/**
 * Opens every joystick when it connects. Requires koffi, because the addon rescales each axis around its initial
 * position, which would report a released pedal as centred.
 */
export class SdlJoysticks implements IPlatformJoysticks {
  readonly #session: SdlSession
  readonly #eventQueue: PlatformEvent[] = []
  readonly #joysticks = new Map<number, OpenJoystick>()
  readonly #unsubscribe: () => void

  constructor(session: SdlSession) {
    this.#session = session
    this.#unsubscribe = session.subscribe((event) => {
      if (event.family === 'joystickDevice') this.#syncDevices()
      else if (event.family === 'joystick' && this.#joysticks.has(event.joystickId)) this.#handleEvent(event)
    })
    this.#syncDevices()
    // SDL first reads a joystick's state in the `pump()` after the joystick is opened.
    session.pump()
  }

  /** Appends the events that `SdlPlatform.pollEvents` has already pumped to `batch`, and the changed axes. */
  pollEvents(batch: PlatformEvent[]): void {
    // Axes are polled, because SDL sends no event for an axis that has not moved from its initial position.
    for (const joystick of this.#joysticks.values()) this.#pollAxes(joystick)
    moveEvents(this.#eventQueue, batch)
  }

  dispose(): void {
    this.#unsubscribe()
    for (const joystick of this.#joysticks.values()) this.#closeJoystick(joystick)
  }

  #syncDevices(): void {
    const devices = tryCall(() => this.#session.sdl.joystick_getDevices())
    if (!devices) return
    const connectedIds = new Set(devices.map(({ id }) => id))
    for (const joystick of this.#joysticks.values()) if (!connectedIds.has(joystick.id)) this.#closeJoystick(joystick)
    for (const device of devices) if (!this.#joysticks.has(device.id)) this.#openJoystick(device)
  }

  #openJoystick({ _index, id, name, guid, isController }: SdlJoystick): void {
    const { library } = this.#session
    const handle = library?.joystickOpen(_index)
    // `SDL_JoystickOpen` sets SDL's error string even on success, and the addon throws a stale error from later calls.
    library?.clearError()
    if (!library || !handle) return
    const clampCount = (count: number) => Math.min(Math.max(count, 0), MAX_JOYSTICK_CONTROLS)
    const description = {
      name: name ?? 'Joystick',
      identifier: guid ?? '',
      isGamepad: isController,
      axisCount: clampCount(library.joystickNumAxes(handle)),
      buttonCount: clampCount(library.joystickNumButtons(handle)),
      hatCount: clampCount(library.joystickNumHats(handle)),
    }
    this.#joysticks.set(id, { id, handle, axes: new Int16Array(description.axisCount) })
    this.#eventQueue.push({ type: 'joystickAdded', id, description })
    // If `SdlGamepads` opened the device earlier, SDL has already sent the events for its current state.
    for (let button = 0; button < description.buttonCount; button++)
      if (library.joystickGetButton(handle, button)) this.#eventQueue.push({ type: 'joystickButtonDown', id, button })
    for (let hat = 0; hat < description.hatCount; hat++) {
      const value = library.joystickGetHat(handle, hat)
      if (value !== 0) this.#eventQueue.push({ type: 'joystickHat', id, hat, position: decodeHatPosition(value) })
    }
  }

  #closeJoystick({ id, handle }: OpenJoystick): void {
    this.#joysticks.delete(id)
    this.#session.library?.joystickClose(handle)
    this.#eventQueue.push({ type: 'joystickRemoved', id })
  }

  #handleEvent(event: SdlJoystickEvent): void {
    const id = event.joystickId
    if (event.type === 'hatMotion') {
      this.#eventQueue.push({ type: 'joystickHat', id, hat: event.hat, position: decodeHatPosition(event.value) })
    } else if (event.type === 'buttonDown' || event.type === 'buttonUp') {
      const type = event.type === 'buttonDown' ? 'joystickButtonDown' : 'joystickButtonUp'
      this.#eventQueue.push({ type, id, button: event.button })
    }
  }

  #pollAxes({ id, handle, axes }: OpenJoystick): void {
    for (let axis = 0; axis < axes.length; axis++) {
      const value = this.#session.library?.joystickGetAxis(handle, axis) ?? 0
      if (value !== axes[axis]) this.#eventQueue.push({ type: 'joystickAxis', id, axis, value })
      axes[axis] = value
    }
  }
}

function decodeHatPosition(encoding: string | number): HatPosition {
  return HAT_ENCODINGS.find(([, name, value]) => encoding === name || encoding === value)?.[0] ?? 'centered'
}
