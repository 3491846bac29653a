import { PlatformException } from '../../src/core/errors.ts'
import type { NativeAddon } from '../../src/core/NativeAddon.ts'
import { warnOnce } from '../../src/core/warnOnce.ts'
import { loadAddon } from '../addons/loadAddon.ts'
import { DisplayConnectionGuard } from './DisplayConnectionGuard.ts'
import { hasWaylandSeat } from './hasWaylandSeat.ts'
import { type SdlBindings, type SdlEvent, tryCall } from './SdlBindings.ts'
import { SdlCursor } from './SdlCursor.ts'
import { SdlDisplays } from './SdlDisplays.ts'
import { SdlKeyboardLayout } from './SdlKeyboardLayout.ts'
import { loadSdlLibrary, type SdlLibrary } from './SdlLibrary.ts'
import { SdlTextInput } from './SdlTextInput.ts'

/** Video drivers whose windows are not visible. */
const OFFSCREEN_VIDEO_DRIVERS = ['offscreen', 'dummy', 'evdev']
/** Exceeds the capacity of SDL's event queue, so more failures than this cannot be caused by individual events. */
const MAX_FAILED_POLLS = 65_536

/** SDL hints. An environment variable with the same name takes precedence. */
const DEFAULT_HINTS: Readonly<Record<string, string>> = {
  // As in XNA, gamepads report input even while the window is unfocused.
  SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS: '1',
  // `Buttons.A` is the bottom face button on every gamepad, although Nintendo labels that button B.
  SDL_GAMECONTROLLER_USE_BUTTON_LABELS: '0',
  // Required for rumble over Bluetooth.
  SDL_JOYSTICK_HIDAPI_PS4_RUMBLE: '1',
  SDL_JOYSTICK_HIDAPI_PS5_RUMBLE: '1',
  // Shows the system's candidate list, and reports compositions of more than 31 bytes in full.
  SDL_IME_SHOW_UI: '1',
  SDL_IME_SUPPORT_EXTENDED_TEXT: '1',
}

/**
 * SDL's process-wide state, shared by every `SdlPlatform`: mainly the event queue, which `pump()` dispatches to all
 * listeners. SDL stays initialised, so later windows open faster. This does not prevent the process from exiting.
 */
export class SdlSession {
  static #sharedSession: SdlSession | undefined

  readonly addon: NativeAddon
  readonly sdl: SdlBindings
  /** The SDL functions that the addon does not export. Null, like `textInput`, if koffi does not load. */
  readonly library: SdlLibrary | null
  /** SDL's name for the window system, such as `x11`, `wayland`, `windows` or `cocoa`. */
  readonly videoDriver: string
  readonly keyboardLayout: SdlKeyboardLayout
  readonly cursor: SdlCursor
  readonly displays: SdlDisplays
  readonly textInput: SdlTextInput | null

  readonly #listeners = new Set<(event: SdlEvent) => void>()
  readonly #pendingEvents: SdlEvent[] = []
  // Only buffers events: an exception thrown into the addon would leave dangling pointers there.
  readonly #bufferEvent = (event: SdlEvent) => {
    this.#pendingEvents.push(event)
    if (this.textInput?.isActive) this.textInput.takeEditingEvents(this.#pendingEvents)
  }
  #connectionGuard: DisplayConnectionGuard | null | undefined
  #hasReportedDisplayLoss = false

  private constructor(applicationId: string | undefined) {
    const videoDrivers = selectVideoDrivers()
    this.addon = loadAddon('sdl')
    this.sdl = this.addon.exports as SdlBindings
    this.library = loadSdlLibrary(this.addon.path)
    this.videoDriver = initializeSdl(this, videoDrivers, applicationId)
    this.keyboardLayout = new SdlKeyboardLayout((scancode) => this.sdl.keyboard_getKey(scancode))
    this.cursor = new SdlCursor(this.sdl)
    this.displays = new SdlDisplays(this.sdl, this.library)
    this.textInput = this.library && new SdlTextInput(this.library)
  }

  /** Initialises SDL on first use. */
  static get shared(): SdlSession {
    return SdlSession.open(undefined)
  }

  /** The shared session, or undefined if SDL is not initialised. */
  static get current(): SdlSession | undefined {
    return SdlSession.#sharedSession
  }

  /** Returns the shared session. SDL reads `applicationId` only when it initialises, so the first call sets it. */
  static open(applicationId: string | undefined): SdlSession {
    SdlSession.#sharedSession ??= new SdlSession(applicationId)
    return SdlSession.#sharedSession
  }

  /** Whether the display server has exited. SDL's video functions may then hang or crash, and must not be called. */
  get isDisplayLost(): boolean {
    return this.#connectionGuard?.isConnectionLost ?? false
  }

  /** Turns the loss of the display server into a quit event, for the window `windowId` and its current OpenGL context. */
  guardDisplayConnection(windowId: number): void {
    if (!this.library) return
    if (this.#connectionGuard === undefined)
      this.#connectionGuard = DisplayConnectionGuard.tryCreate(this.library, windowId, this.videoDriver)
    this.#connectionGuard?.guardGlxConnection()
  }

  /** Subscribes `listener` to all events from the next `pump()` on, and returns the function that unsubscribes. */
  subscribe(listener: (event: SdlEvent) => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** Drains SDL's event queue and dispatches each event to the listeners. */
  pump(): void {
    if (!this.isDisplayLost) this.#drainQueue()
    else if (!this.#hasReportedDisplayLoss) {
      this.#hasReportedDisplayLoss = true
      warnOnce('the connection to the display server was lost, so the game exits')
      this.#pendingEvents.push({ family: 'app' })
    }
    if (this.#pendingEvents.length === 0) return
    let isAfterClose = false
    for (const event of this.#pendingEvents.splice(0)) {
      if (event.family === 'keymap') this.keyboardLayout.invalidateCache()
      if (event.family === 'display') this.displays.invalidateCache()
      // After the last window's close event, SDL sends a quit event that the user did not request.
      if (event.family === 'window' && event.type === 'close') isAfterClose = true
      if (event.family === 'app' && isAfterClose) continue
      for (const listener of this.#listeners) listener(event)
    }
  }

  /**
   * The addon throws on an event whose window, gamepad or display no longer exists. That event is consumed, and only
   * a completed `events_poll` clears the addon's pointers, so the poll is retried immediately.
   */
  #drainQueue(): void {
    for (let failureCount = 0; ; failureCount++) {
      try {
        if (this.textInput?.isActive) {
          if (failureCount === 0 && !this.textInput.beginPoll()) return
          this.textInput.takeEditingEvents(this.#pendingEvents)
        }
        this.sdl.events_poll(this.#bufferEvent)
        return
      } catch (error) {
        if (failureCount === MAX_FAILED_POLLS) throw error
      }
    }
  }
}

/**
 * Returns the Linux video drivers to try, in order, or `[undefined]` for SDL's choice on other systems. X11 is
 * preferred, because ANGLE requires it. Throws a `PlatformException` if the environment names no visible display.
 */
function selectVideoDrivers(): (string | undefined)[] {
  const { DISPLAY, WAYLAND_DISPLAY, XDG_RUNTIME_DIR, SDL_VIDEODRIVER = '' } = process.env
  if (OFFSCREEN_VIDEO_DRIVERS.includes(SDL_VIDEODRIVER))
    throw createNoDisplayError(`SDL_VIDEODRIVER is ${SDL_VIDEODRIVER}`)
  if (process.platform !== 'linux') return [undefined]
  const requestedDrivers = SDL_VIDEODRIVER.toLowerCase().split(',')
  const drivers = DISPLAY ? ['x11'] : []
  // Without `XDG_RUNTIME_DIR`, libwayland cannot find its default socket and prints an error.
  if (requestedDrivers[0] === 'wayland' && (WAYLAND_DISPLAY || XDG_RUNTIME_DIR)) drivers.unshift('wayland')
  else if (WAYLAND_DISPLAY && SDL_VIDEODRIVER !== 'x11') drivers.push('wayland')
  if (drivers.length > 0) return drivers
  throw createNoDisplayError(
    `DISPLAY is not set, and ${WAYLAND_DISPLAY ? 'SDL_VIDEODRIVER is x11' : 'neither is WAYLAND_DISPLAY'}`,
  )
}

/** Returns the name of the first of `videoDrivers` that works, or throws a `PlatformException` with SDL uninitialised. */
function initializeSdl(
  { sdl, library }: Pick<SdlSession, 'sdl' | 'library'>,
  videoDrivers: readonly (string | undefined)[],
  applicationId: string | undefined,
): string {
  // Wayland's app id defaults to the X11 window class.
  const hints = { ...DEFAULT_HINTS, ...(applicationId && { SDL_VIDEO_X11_WMCLASS: applicationId }) }
  const unsetHints = Object.entries(hints).filter(([name]) => process.env[name] === undefined)
  const failures: string[] = []
  for (const videoDriver of videoDrivers) {
    if (videoDriver === 'wayland' && library && needsWaylandSeat(library) && tryCall(hasWaylandSeat) === false) {
      failures.push('the Wayland compositor has no seat (no input devices), which SDL before 2.32 requires')
      continue
    }
    // SDL reads some hints only when a device connects, after `runWithEnvironment` has restored the environment.
    for (const [name, value] of unsetHints) library?.setHint(name, value)
    const variables = {
      ...Object.fromEntries(unsetHints),
      ...(videoDriver && { SDL_VIDEODRIVER: videoDriver }),
      SDL_NO_SIGNAL_HANDLERS: '1',
      SDL_WINDOWS_DPI_SCALING: '1',
    }
    const driver = runWithEnvironment(variables, () => sdl.global_initialize()).drivers.video.current
    if (driver && !OFFSCREEN_VIDEO_DRIVERS.includes(driver)) return driver
    sdl.global_cleanup()
    failures.push(describeDriverFailure(videoDriver))
  }
  throw createNoDisplayError(failures.join(', and '))
}

/** On a compositor without a seat, SDL 2.26 crashes the process when it initialises. SDL 2.32 does not. */
function needsWaylandSeat(library: SdlLibrary): boolean {
  const version = new Uint8Array(3)
  library.getVersion(version)
  return version[1] < 32
}

function describeDriverFailure(videoDriver: string | undefined): string {
  const { DISPLAY, WAYLAND_DISPLAY = 'wayland-0' } = process.env
  if (videoDriver === 'x11') return `the X display ${DISPLAY} does not respond`
  return videoDriver ? `SDL cannot connect to the Wayland display ${WAYLAND_DISPLAY}` : 'SDL found no video driver'
}

function createNoDisplayError(reason: string): PlatformException {
  return new PlatformException(
    `A window cannot be opened, because no display is available: ${reason}. Use --headless to run without a window.`,
  )
}

/** The addon reads hints only from the environment, which is restored so that subprocesses do not inherit them. */
function runWithEnvironment<T>(variables: Record<string, string>, action: () => T): T {
  const previousValues = Object.keys(variables).map((name) => [name, process.env[name]] as const)
  Object.assign(process.env, variables)
  try {
    return action()
  } finally {
    for (const [name, value] of previousValues) {
      if (value === undefined) delete process.env[name]
      else process.env[name] = value
    }
  }
}
