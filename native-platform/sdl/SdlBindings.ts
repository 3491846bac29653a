// Types for the raw addon of @kmamal/sdl. The package's JavaScript layer is bypassed because it throws on touch and
// display events and then stops dispatching, polls on a 1 ms timer, and takes 15 ms to load.
import type { Area } from '../../src/core/imageTypes.ts'

/** `SDL_PIXELFORMAT_ABGR8888`: the bytes red, green, blue, alpha. */
export const PIXEL_FORMAT_RGBA = 0x16762004
/** `SDL_PIXELFORMAT_XBGR8888`: the layout of `PIXEL_FORMAT_RGBA`, with the fourth byte ignored. */
export const PIXEL_FORMAT_RGBX = 0x16561804
/** `SDL_WINDOWPOS_CENTERED_MASK`, to be combined with a display's index. */
export const WINDOW_POSITION_CENTERED = 0x2fff0000
/** `SDL_AudioFormat` values. */
export const AUDIO_S16LSB = 0x8010
export const AUDIO_F32LSB = 0x8120

export interface SdlWindowSize {
  readonly width: number
  readonly height: number
  readonly pixelWidth: number
  readonly pixelHeight: number
}

/** A composition event, which `SdlTextInput` decodes. `start` and `length` are in UTF-16 code units. */
export interface SdlTextEditingEvent {
  readonly family: 'textEditing'
  readonly windowId: number
  readonly text: string
  readonly start: number
  readonly length: number
}

/** An event for one window. `windowId` is 0 if the event has no target window. */
export type SdlWindowEvent = { readonly windowId: number } & (
  | { family: 'window'; type: 'move' | 'minimize' | 'maximize' | 'restore' | 'focus' | 'blur' | 'hover' | 'close' }
  | ({ family: 'window'; type: 'resize' } & SdlWindowSize)
  | { family: 'window'; type: 'displayChange'; displayIndex: number }
  | { family: 'keyboard'; type: 'keyDown' | 'keyUp'; scancode: number; repeat?: boolean }
  | { family: 'text'; text: string }
  | SdlTextEditingEvent
  | { family: 'mouse'; type: 'mouseMove'; x: number; y: number }
  | { family: 'mouse'; type: 'mouseButtonDown' | 'mouseButtonUp'; button: number; x: number; y: number }
  | { family: 'mouse'; type: 'mouseWheel'; dx: number; dy: number }
  | {
      family: 'touch'
      type: 'fingerDown' | 'fingerMove' | 'fingerUp'
      mouse: boolean
      fingerId: number
      x: number
      y: number
    }
  | { family: 'drop'; type: 'dropBegin' | 'dropComplete' }
  | { family: 'drop'; type: 'dropFile'; file: string }
  | { family: 'drop'; type: 'dropText'; text: string }
)

export type SdlControllerEvent = { readonly family: 'controller'; readonly controllerId: number } & (
  | { type: 'axisMotion'; axis: string; value: number }
  | { type: 'buttonDown' | 'buttonUp'; button: string }
  | { type: 'remap' }
)

export type SdlJoystickEvent = { readonly family: 'joystick'; readonly joystickId: number } & (
  | { type: 'buttonDown' | 'buttonUp'; button: number }
  | { type: 'hatMotion'; hat: number; value: string }
  | { type: 'axisMotion' | 'ballMotion' | 'powerUpdate' }
)

/** `audioId` is the id of the open device that was removed. It is 0 or absent for other devices. */
export interface SdlAudioDeviceEvent {
  readonly family: 'audioDevice'
  readonly type: 'deviceAdd' | 'deviceRemove'
  readonly audioDeviceType: 'playback' | 'recording'
  readonly audioId?: number
}

/** The events that the platform handles. The addon also sends others, some with no fields. */
export type SdlEvent =
  | SdlWindowEvent
  | SdlControllerEvent
  | SdlJoystickEvent
  | SdlAudioDeviceEvent
  | { readonly family: 'app' | 'display' | 'keymap' | 'joystickDevice' }

export interface SdlJoystick {
  /** The index in the device list, which changes when other joysticks connect or disconnect. */
  readonly _index: number
  readonly id: number
  readonly name: string | null
  readonly guid: string | null
  readonly type: string | null
  readonly isController: boolean
  readonly controllerName: string | null
  readonly controllerMapping: string | null
}

/** Each function throws an `Error` with SDL's message when SDL reports a failure. */
export interface SdlBindings {
  global_initialize(): { drivers: { video: { current: string | null } } }
  global_cleanup(): void
  events_poll(callback: (event: SdlEvent) => void): void
  video_getDisplays(): { name: string | null; frequency: number; geometry: Area }[]

  window_create(
    title: string,
    display: number,
    x: null,
    y: null,
    width: number,
    height: number,
    visible: boolean,
    fullScreen: boolean,
    resizable: boolean,
    borderless: boolean,
    alwaysOnTop: boolean,
    accelerated: boolean,
    vsync: boolean,
    opengl: boolean,
    webgpu: boolean,
    skipTaskbar: boolean,
    popupMenu: boolean,
    tooltip: boolean,
    utility: boolean,
  ): SdlWindowSize & { id: number; displayIndex: number; native: { handle: Uint8Array | null; gl?: Uint8Array } }
  window_setTitle(id: number, title: string): void
  window_setPosition(id: number, x: number, y: number): void
  window_setSize(id: number, width: number, height: number): void
  window_setFullscreen(id: number, fullScreen: boolean): void
  window_setResizable(id: number, resizable: boolean): void
  window_setBorderless(id: number, borderless: boolean): void
  window_setIcon(id: number, width: number, height: number, stride: number, format: number, pixels: Uint8Array): void
  window_show(id: number): void
  window_render(
    id: number,
    width: number,
    height: number,
    stride: number,
    format: number,
    pixels: Uint8Array,
    linear: 0 | 1,
    destination: Area,
  ): void
  window_destroy(id: number): void

  /** Returns SDL's key name for `scancode` in the current layout. Letters are upper case. */
  keyboard_getKey(scancode: number): string
  mouse_setCursor(systemCursor: number): void
  mouse_resetCursor(): void
  mouse_setCursorImage(
    width: number,
    height: number,
    stride: number,
    format: number,
    pixels: Uint8Array,
    x: number,
    y: number,
  ): void
  mouse_showCursor(visible: boolean): void
  touch_getDevices(): { type: string | null }[]

  joystick_getDevices(): SdlJoystick[]
  /** With `milliseconds` 0, the rumble continues indefinitely. */
  joystick_rumble(id: number, low: number, high: number, milliseconds: number): void
  controller_open(index: number): { hasRumble: boolean; axes: Record<string, number>; buttons: Record<string, boolean> }
  controller_close(id: number): void

  clipboard_getText(): string
  clipboard_setText(text: string): void
}

/** The audio functions of the raw addon. The package's JavaScript layer does not load in the mixer's worker thread. */
export interface SdlAudioBindings {
  audio_getDevices(isCapture: boolean): { name: string }[]
  /** Opens a device in the paused state and returns its id, or throws. A null `name` selects the default device. */
  audio_open(
    name: string | null,
    isCapture: boolean,
    sampleRate: number,
    format: number,
    channelCount: number,
    bufferFrameCount: number,
  ): number
  audio_play(deviceId: number, play: boolean): void
  /** Returns the number of queued bytes. */
  audio_getQueueSize(deviceId: number): number
  audio_enqueue(deviceId: number, bytes: Buffer, length: number): void
  audio_dequeue(deviceId: number, bytes: Buffer, length: number): number
  audio_close(deviceId: number): void
}

/** Returns the result of `call`, or undefined if it throws, for example on a gamepad that was just disconnected. */
export function tryCall<T>(call: () => T): T | undefined {
  try {
    return call()
  } catch {
    return undefined
  }
}
