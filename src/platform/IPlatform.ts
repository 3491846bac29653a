import type { Size } from '../core/imageTypes.ts'
import type { IPlatformAudio } from './IPlatformAudio.ts'
import type { IPlatformWindow, WindowDescriptor } from './IPlatformWindow.ts'
import type { PlatformEvent } from './PlatformEvent.ts'

/** The features of a platform. A game reads them once. */
export interface PlatformCapabilities {
  /** Whether windows are visible on a display. */
  readonly display: boolean
  /** Whether the clock advances only in `delay`, by exactly the requested time and without blocking. */
  readonly virtualClock: boolean
  /** Whether the platform reports the mobile background and foreground events. */
  readonly mobileLifecycle: boolean
  /** Whether a touch screen is connected. */
  readonly touchScreen: boolean
}

/** A monitor. `width` and `height` are its current display mode, in the units of `modes`. */
export interface PlatformDisplay extends Size {
  readonly name: string
  /** In hertz, or 0 when unknown. */
  readonly refreshRate: number
  /** The supported resolutions. */
  readonly modes: readonly Size[]
}

/** The gamepads of a platform. Polled separately from `IPlatform.pollEvents`, so unused gamepads have no overhead. */
export interface IPlatformGamepads {
  /** Appends the new gamepad events to `batch`. The first call reports the gamepads that are already connected. */
  pollEvents(batch: PlatformEvent[]): void
  /** Sets the motor speeds (0 to 1) until the next call. False if the gamepad is disconnected or has no motors. */
  rumble(id: number, low: number, high: number): boolean
}

/** The joysticks of a platform, including its gamepads. Polled separately, like `IPlatformGamepads`. */
export interface IPlatformJoysticks {
  /** Appends the new joystick events to `batch`. The first call reports the joysticks that are already connected. */
  pollEvents(batch: PlatformEvent[]): void
}

/** The operating system services that a game uses, except rendering. The caller validates all arguments. */
export interface IPlatform {
  /** `sdl` or `headless` for the built-in platforms. */
  readonly name: string
  readonly capabilities: PlatformCapabilities
  /** The user's languages as BCP 47 tags, in order of preference. */
  readonly locales: readonly string[]
  /** The monitors, the primary one first. There is at least one. */
  readonly displays: readonly PlatformDisplay[]
  /** Audio output and input, opened on first use. */
  readonly audio: IPlatformAudio
  clipboardText: string

  /** Creates the window. A platform has at most one window at a time. */
  createWindow(descriptor: WindowDescriptor): IPlatformWindow
  /** Replaces the contents of `batch` with the events since the previous call. */
  pollEvents(batch: PlatformEvent[]): void
  /** Initializes the gamepad subsystem on the first call. Every call returns the same object. */
  openGamepads(): IPlatformGamepads
  /** Opens the joysticks on the first call. Every call returns the same object. Absent if joysticks are unsupported. */
  openJoysticks?(): IPlatformJoysticks

  /** Returns a monotonic integer counter. */
  getPerformanceCounter(): number
  /** Returns the number of performance counter increments per second. */
  getPerformanceFrequency(): number
  /** Blocks for at least `milliseconds`, which may be fractional. */
  delay(milliseconds: number): void

  /** Releases all open resources, so that none keeps the process alive. */
  dispose(): void
}
