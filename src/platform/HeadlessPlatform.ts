import { checkNumber } from '../core/checks.ts'
import { ArgumentException, InvalidOperationException, ObjectDisposedException } from '../core/errors.ts'
import { TimeSpan } from '../core/TimeSpan.ts'
import { checkEvent } from './checkEvent.ts'
import { HeadlessAudio } from './HeadlessAudio.ts'
import { HeadlessWindow } from './HeadlessWindow.ts'
import type {
  IPlatform,
  IPlatformGamepads,
  IPlatformJoysticks,
  PlatformCapabilities,
  PlatformDisplay,
} from './IPlatform.ts'
import type { WindowDescriptor } from './IPlatformWindow.ts'
import type { JoystickDescription, PlatformEvent } from './PlatformEvent.ts'
import { moveEvents } from './PlatformEvent.ts'

/** Describes the machine that a {@link HeadlessPlatform} simulates. */
export interface HeadlessPlatformOptions {
  /** The user's languages as BCP 47 tags. Defaults to `['en-US']`, regardless of the system locale. */
  readonly locales?: readonly string[]
  /** Whether the game handles the mobile background and foreground events. Defaults to false. */
  readonly mobileLifecycle?: boolean
  /** Whether a touch screen is reported before the first touch. Defaults to false. */
  readonly touchScreen?: boolean
}

/** The speeds of a gamepad's two motors, from 0 to 1. */
export interface Rumble {
  /** The left, low-frequency motor. */
  readonly low: number
  /** The right, high-frequency motor. */
  readonly high: number
}

const NO_RUMBLE: Rumble = Object.freeze({ low: 0, high: 0 })

const DISPLAY: PlatformDisplay = {
  name: 'Headless display',
  width: 1920,
  height: 1080,
  refreshRate: 60,
  modes: [
    { width: 800, height: 600 },
    { width: 1280, height: 720 },
    { width: 1920, height: 1080 },
  ],
}

/** A platform with no display or audio device, and with a virtual clock that `delay` advances without blocking. */
export class HeadlessPlatform implements IPlatform {
  /** Always `headless`. */
  readonly name: string = 'headless'
  /** No display, and a virtual clock. */
  readonly capabilities: PlatformCapabilities
  /** The user's languages, in order of preference. */
  readonly locales: readonly string[]
  /** Audio devices that run on the virtual clock. */
  readonly audio: HeadlessAudio
  /** An in-memory clipboard, initially empty. */
  clipboardText = ''

  readonly #events: PlatformEvent[] = []
  readonly #gamepadEvents: PlatformEvent[] = []
  /** The rumble state of each connected gamepad, by id. `null` for a gamepad with no motors. */
  readonly #rumbleByGamepadId = new Map<number, Rumble | null>()
  readonly #joystickEvents: PlatformEvent[] = []
  readonly #joystickDescriptionsById = new Map<number, JoystickDescription>()
  #joysticks: IPlatformJoysticks | undefined
  #gamepads: IPlatformGamepads | undefined
  #window: HeadlessWindow | undefined
  #clockTicks = 0
  #isDisposed = false

  /** Creates a platform whose clock starts at zero. Each game needs its own instance. */
  constructor({ locales = ['en-US'], mobileLifecycle = false, touchScreen = false }: HeadlessPlatformOptions = {}) {
    this.locales = [...locales]
    this.capabilities = { display: false, virtualClock: true, mobileLifecycle, touchScreen }
    this.audio = new HeadlessAudio(this)
  }

  /** One display of 1920x1080 at 60 Hz, unless the window has switched the display mode. */
  get displays(): readonly PlatformDisplay[] {
    return [{ ...DISPLAY, ...this.#window?.displayMode }]
  }

  /** The game's window, also after it has closed. Throws until a game has been constructed on this platform. */
  get window(): HeadlessWindow {
    if (this.#window) return this.#window
    throw new InvalidOperationException('HeadlessPlatform.window: no window exists until a game uses this platform')
  }

  /** Whether `openGamepads()` has been called. */
  get areGamepadsOpen(): boolean {
    return this.#gamepads !== undefined
  }

  /** Whether `openJoysticks()` has been called. */
  get areJoysticksOpen(): boolean {
    return this.#joysticks !== undefined
  }

  /** Whether `dispose()` has been called. */
  get isDisposed(): boolean {
    return this.#isDisposed
  }

  /** Advances the virtual clock by `milliseconds`, which simulates a slow frame. */
  advance(milliseconds: number): void {
    this.#advanceClock(checkNumber('HeadlessPlatform.advance: milliseconds', milliseconds, 0))
  }

  /** Queues `event` for the next tick. Gamepad and joystick events stay queued until their first query. */
  post(event: PlatformEvent): void {
    this.#checkNotDisposed('post')
    checkEvent('HeadlessPlatform.post', event)
    const eventCopy = structuredClone(event)
    if ('id' in eventCopy && eventCopy.type.startsWith('gamepad')) this.#postGamepadEvent(eventCopy)
    else if ('id' in eventCopy && eventCopy.type.startsWith('joystick')) this.#postJoystickEvent(eventCopy)
    else this.#events.push(eventCopy)
  }

  /** Returns the motor speeds of the gamepad whose events have this `id`. */
  getRumble(id: number): Rumble {
    return this.#rumbleByGamepadId.get(id) ?? NO_RUMBLE
  }

  /** Creates the window, and disposes any previous one. Called by the game. */
  createWindow(descriptor: WindowDescriptor): HeadlessWindow {
    this.#checkNotDisposed('createWindow')
    this.#window?.dispose()
    this.#window = new HeadlessWindow(descriptor, DISPLAY, () => this.#events.push({ type: 'resized' }))
    return this.#window
  }

  /** Replaces the contents of `batch` with the events posted since the previous call. Called by the game. */
  pollEvents(batch: PlatformEvent[]): void {
    if (batch.length > 0) batch.length = 0
    moveEvents(this.#events, batch)
  }

  /** Starts the delivery of gamepad events. Called by the first `GamePad` query. */
  openGamepads(): IPlatformGamepads {
    this.#gamepads ??= {
      pollEvents: (batch) => moveEvents(this.#gamepadEvents, batch),
      rumble: (id, low, high) => {
        if (!this.#rumbleByGamepadId.get(id)) return false
        this.#rumbleByGamepadId.set(id, { low, high })
        return true
      },
    }
    return this.#gamepads
  }

  /** Starts the delivery of joystick events. Called by the first `Joystick` query. */
  openJoysticks(): IPlatformJoysticks {
    this.#joysticks ??= { pollEvents: (batch) => moveEvents(this.#joystickEvents, batch) }
    return this.#joysticks
  }

  /** The virtual time, in TimeSpan ticks of 100 ns. */
  getPerformanceCounter(): number {
    return this.#clockTicks
  }

  /** Returns 10,000,000, the number of TimeSpan ticks per second. */
  getPerformanceFrequency(): number {
    return TimeSpan.TicksPerSecond
  }

  /** Advances the virtual clock by `milliseconds`, rounded to the nearest TimeSpan tick, without blocking. */
  delay(milliseconds: number): void {
    if (milliseconds > 0) this.#advanceClock(milliseconds)
  }

  /** Closes the window and the audio devices, and stops all rumble. Called by the game. */
  dispose(): void {
    if (this.#isDisposed) return
    this.#isDisposed = true
    this.#rumbleByGamepadId.clear()
    this.#window?.dispose()
    this.audio.dispose()
  }

  #advanceClock(milliseconds: number): void {
    this.#clockTicks += Math.round(milliseconds * TimeSpan.TicksPerMillisecond)
  }

  #postGamepadEvent(event: PlatformEvent & { id: number }): void {
    const { id } = event
    checkConnection('gamepad', event, this.#rumbleByGamepadId.has(id))
    if (event.type === 'gamepadAdded')
      this.#rumbleByGamepadId.set(id, event.description?.hasRumble === false ? null : NO_RUMBLE)
    if (event.type === 'gamepadRemoved') this.#rumbleByGamepadId.delete(id)
    this.#gamepadEvents.push(event)
  }

  #postJoystickEvent(event: PlatformEvent & { id: number }): void {
    const description = this.#joystickDescriptionsById.get(event.id)
    checkConnection('joystick', event, description !== undefined)
    const { axisCount = 0, buttonCount = 0, hatCount = 0 } = description ?? {}
    const checkIndex = (control: string, index: number, count: number) => {
      if (index < count) return
      throw new ArgumentException(
        `HeadlessPlatform.post: joystick ${event.id} has no ${control} ${index}: its ${control}Count is ${count}`,
      )
    }
    if (event.type === 'joystickAdded') this.#joystickDescriptionsById.set(event.id, event.description)
    else if (event.type === 'joystickRemoved') this.#joystickDescriptionsById.delete(event.id)
    else if (event.type === 'joystickAxis') checkIndex('axis', event.axis, axisCount)
    else if (event.type === 'joystickHat') checkIndex('hat', event.hat, hatCount)
    else if (event.type === 'joystickButtonDown' || event.type === 'joystickButtonUp')
      checkIndex('button', event.button, buttonCount)
    this.#joystickEvents.push(event)
  }

  #checkNotDisposed(methodName: string): void {
    if (this.#isDisposed)
      throw new ObjectDisposedException(`HeadlessPlatform.${methodName}: the platform has been disposed with its game`)
  }
}

/** Throws unless `event` connects a new device, or belongs to a connected device. */
function checkConnection(
  deviceType: 'gamepad' | 'joystick',
  event: PlatformEvent & { id: number },
  isConnected: boolean,
) {
  if (isConnected !== (event.type === `${deviceType}Added`)) return
  const reason = isConnected ? 'is already connected' : `is not connected: post ${deviceType}Added before ${event.type}`
  throw new ArgumentException(`HeadlessPlatform.post: ${deviceType} ${event.id} ${reason}`)
}
