import { getErrorMessage, ObjectDisposedException, PlatformException } from '../../src/core/errors.ts'
import { runAllSteps } from '../../src/core/runAllSteps.ts'
import { TimeSpan } from '../../src/core/TimeSpan.ts'
import type {
  IPlatform,
  IPlatformGamepads,
  IPlatformJoysticks,
  PlatformCapabilities,
  PlatformDisplay,
} from '../../src/platform/IPlatform.ts'
import type { IPlatformAudio } from '../../src/platform/IPlatformAudio.ts'
import type { IPlatformWindow, WindowDescriptor } from '../../src/platform/IPlatformWindow.ts'
import type { PlatformEvent } from '../../src/platform/PlatformEvent.ts'
import { moveEvents } from '../../src/platform/PlatformEvent.ts'
import { SdlAudio } from './audio/SdlAudio.ts'
import { tryCall } from './SdlBindings.ts'
import { SdlGamepads } from './SdlGamepads.ts'
import { SdlJoysticks } from './SdlJoysticks.ts'
import { SdlSession } from './SdlSession.ts'
import { SdlWindow } from './SdlWindow.ts'

/** The settings of an {@link SdlPlatform}. */
export interface SdlPlatformOptions {
  /** The X11 window class and the Wayland app id. Only the value of the first platform in a process applies. */
  readonly applicationId?: string
}

/** The desktop platform, implemented with SDL. Several instances can coexist, each receiving its window's events. */
export class SdlPlatform implements IPlatform {
  /** Always `sdl`. */
  readonly name: string = 'sdl'
  /** `display` is true and `virtualClock` is false. */
  readonly capabilities: PlatformCapabilities
  /** The user's locales, in order of preference. */
  readonly locales: readonly string[] = getUserLocales()
  /** The audio devices, opened on first use. */
  readonly audio: IPlatformAudio

  readonly #session: SdlSession
  readonly #eventQueue: PlatformEvent[] = []
  /** Never modified, so `Atomics.wait` on it sleeps for the whole timeout, with sub-millisecond resolution. */
  readonly #sleepCell = new Int32Array(new SharedArrayBuffer(4))
  readonly #unsubscribe: () => void
  #window: SdlWindow | undefined
  #gamepads: SdlGamepads | undefined
  #joysticks: SdlJoysticks | undefined
  #isDisposed = false

  /** Throws a `PlatformException` if there is no display, or if the SDL addon does not load. */
  constructor({ applicationId }: SdlPlatformOptions = {}) {
    this.#session = SdlSession.open(applicationId)
    if (this.#session.isDisplayLost)
      throw new PlatformException('A window cannot be opened: the display server has exited.')
    const { sdl } = this.#session
    const touchScreen = tryCall(() => sdl.touch_getDevices())?.some(({ type }) => type === 'direct') ?? false
    this.capabilities = { display: true, virtualClock: false, mobileLifecycle: false, touchScreen }
    this.audio = new SdlAudio(this.#session)
    // Pumps before subscribing, so this platform receives no events from before its construction.
    this.#session.pump()
    this.#unsubscribe = this.#session.subscribe(({ family }) => {
      if (family === 'app') this.#eventQueue.push({ type: 'quit' })
      else if (family === 'display') this.#eventQueue.push({ type: 'displaysChanged' })
    })
  }

  /** The displays, with the primary display first. */
  get displays(): readonly PlatformDisplay[] {
    return this.#session.displays.all
  }

  /** The system clipboard's text. Empty if the clipboard contains no text or its owner does not respond. */
  get clipboardText(): string {
    if (this.#session.isDisplayLost) return ''
    return tryCall(() => this.#session.sdl.clipboard_getText()) ?? ''
  }

  set clipboardText(text: string) {
    if (this.#session.isDisplayLost) return
    try {
      this.#session.sdl.clipboard_setText(text)
    } catch (cause) {
      throw new PlatformException(`The clipboard could not be set: ${getErrorMessage(cause)}`, { cause })
    }
  }

  /** Creates the platform's only window, initially hidden. Called by the game. */
  createWindow(descriptor: WindowDescriptor): IPlatformWindow {
    this.#checkNotDisposed('createWindow')
    this.#window?.dispose()
    this.#window = new SdlWindow(this.#session, descriptor, this.#eventQueue)
    return this.#window
  }

  /** Clears `batch` and fills it with the events since the last call. Called by the game. */
  pollEvents(batch: PlatformEvent[]): void {
    if (batch.length > 0) batch.length = 0
    this.#window?.guardConnectionOnce()
    this.#session.pump()
    this.#window?.pollRelativeMouse()
    moveEvents(this.#eventQueue, batch)
  }

  /** Opens the connected gamepads, and any that connect later. Called by the first `GamePad` query. */
  openGamepads(): IPlatformGamepads {
    this.#checkNotDisposed('openGamepads')
    this.#gamepads ??= new SdlGamepads(this.#session)
    return this.#gamepads
  }

  /** Opens the connected joysticks, and any that connect later. Called by the first `Joystick` query. */
  openJoysticks(): IPlatformJoysticks {
    this.#checkNotDisposed('openJoysticks')
    this.#joysticks ??= new SdlJoysticks(this.#session)
    return this.#joysticks
  }

  /** Returns the time since the process started, in TimeSpan ticks (100 ns). */
  getPerformanceCounter(): number {
    return Math.floor(performance.now() * TimeSpan.TicksPerMillisecond)
  }

  /** Returns the counter's frequency: 10,000,000 Hz. */
  getPerformanceFrequency(): number {
    return TimeSpan.TicksPerSecond
  }

  /** Sleeps for at least `milliseconds`. */
  delay(milliseconds: number): void {
    const endTime = performance.now() + milliseconds
    for (
      let remainingMilliseconds = milliseconds;
      remainingMilliseconds > 0;
      remainingMilliseconds = endTime - performance.now()
    )
      Atomics.wait(this.#sleepCell, 0, 0, remainingMilliseconds)
  }

  /** Closes the audio devices, the gamepads, the joysticks and the window. Called by the game. */
  dispose(): void {
    if (this.#isDisposed) return
    this.#isDisposed = true
    this.#unsubscribe()
    runAllSteps([
      () => this.audio.dispose(),
      () => this.#gamepads?.dispose(),
      () => this.#joysticks?.dispose(),
      () => this.#window?.dispose(),
    ])
  }

  #checkNotDisposed(methodName: string): void {
    if (this.#isDisposed)
      throw new ObjectDisposedException(`SdlPlatform.${methodName}: the platform's game has been disposed`)
  }
}

/** @internal Returns the user's locales as BCP 47 tags, in order of preference. */
export function getUserLocales(env: NodeJS.ProcessEnv = process.env): string[] {
  const names = [...(env.LANGUAGE?.split(':') ?? []), env.LC_ALL || env.LC_MESSAGES || env.LANG || '']
  // A POSIX name is language_TERRITORY.encoding@modifier. `C` and `POSIX` name no language.
  const tags = names.flatMap((name) => /^[a-z]{2,3}(_[A-Z]{2})?(?=$|[.@])/.exec(name)?.[0].replace('_', '-') ?? [])
  if (tags.length > 0) return [...new Set(tags)]
  // Intl queries the system, but initialises slowly, and on Linux reads only the same environment variables.
  return [process.platform === 'linux' ? 'en-US' : new Intl.DateTimeFormat().resolvedOptions().locale]
}
