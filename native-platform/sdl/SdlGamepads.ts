import { Buttons } from '../../src/platform/Buttons.ts'
import { GamePadType } from '../../src/platform/GamePadType.ts'
import type { IPlatformGamepads } from '../../src/platform/IPlatform.ts'
import { GAMEPAD_AXES, moveEvents, type PlatformEvent } from '../../src/platform/PlatformEvent.ts'
import { type SdlControllerEvent, type SdlJoystick, tryCall } from './SdlBindings.ts'
import type { SdlSession } from './SdlSession.ts'

/** The addon's names, in the order of `SDL_GameControllerAxis` and of `GAMEPAD_AXES`. */
const AXIS_NAMES = ['leftStickX', 'leftStickY', 'rightStickX', 'rightStickY', 'leftTrigger', 'rightTrigger']

/** Each button's name in the addon's events, and in a mapping string. */
const BUTTON_NAMES: readonly (readonly [Buttons, string, string])[] = [
  [Buttons.A, 'a', 'a'],
  [Buttons.B, 'b', 'b'],
  [Buttons.X, 'x', 'x'],
  [Buttons.Y, 'y', 'y'],
  [Buttons.Back, 'back', 'back'],
  [Buttons.Start, 'start', 'start'],
  [Buttons.BigButton, 'guide', 'guide'],
  [Buttons.LeftStick, 'leftStick', 'leftstick'],
  [Buttons.RightStick, 'rightStick', 'rightstick'],
  [Buttons.LeftShoulder, 'leftShoulder', 'leftshoulder'],
  [Buttons.RightShoulder, 'rightShoulder', 'rightshoulder'],
  [Buttons.DPadUp, 'dpadUp', 'dpup'],
  [Buttons.DPadDown, 'dpadDown', 'dpdown'],
  [Buttons.DPadLeft, 'dpadLeft', 'dpleft'],
  [Buttons.DPadRight, 'dpadRight', 'dpright'],
]

/** The `Buttons` flags for each control name in a mapping string. */
const CONTROL_FLAGS = new Map<string, number>([
  ...BUTTON_NAMES.map(([button, , name]) => [name, button] as const),
  ['leftx', Buttons.LeftThumbstickLeft | Buttons.LeftThumbstickRight],
  ['lefty', Buttons.LeftThumbstickUp | Buttons.LeftThumbstickDown],
  ['rightx', Buttons.RightThumbstickLeft | Buttons.RightThumbstickRight],
  ['righty', Buttons.RightThumbstickUp | Buttons.RightThumbstickDown],
  ['lefttrigger', Buttons.LeftTrigger],
  ['righttrigger', Buttons.RightTrigger],
])

const GAMEPAD_TYPES: Readonly<Record<string, GamePadType | undefined>> = {
  wheel: GamePadType.Wheel,
  arcadestick: GamePadType.ArcadeStick,
  flightstick: GamePadType.FlightStick,
  dancepad: GamePadType.DancePad,
  guitar: GamePadType.Guitar,
  drumkit: GamePadType.DrumKit,
  arcadepad: GamePadType.BigButtonPad,
}

interface OpenGamepad {
  readonly hasRumble: boolean
  readonly mapping: string
  /** The last values reported, in the order of `AXIS_NAMES`. */
  readonly axes: number[]
}

/** Opens each joystick that SDL recognises as a game controller when it connects. */
export class SdlGamepads implements IPlatformGamepads {
  readonly #session: SdlSession
  readonly #eventQueue: PlatformEvent[] = []
  readonly #gamepads = new Map<number, OpenGamepad>()
  readonly #unsubscribe: () => void

  constructor(session: SdlSession) {
    this.#session = session
    this.#unsubscribe = session.subscribe((event) => {
      if (event.family === 'joystickDevice') this.#syncDevices()
      else if (event.family === 'controller') this.#handleEvent(event)
    })
    this.#syncDevices()
    // SDL first reads a gamepad's state in the `pump()` after the gamepad is opened.
    session.pump()
  }

  /** Appends the events that `SdlPlatform.pollEvents` has already pumped to `batch`. */
  pollEvents(batch: PlatformEvent[]): void {
    moveEvents(this.#eventQueue, batch)
  }

  rumble(id: number, lowFrequencySpeed: number, highFrequencySpeed: number): boolean {
    if (!this.#gamepads.get(id)?.hasRumble) return false
    try {
      this.#session.sdl.joystick_rumble(id, lowFrequencySpeed, highFrequencySpeed, 0)
      return true
    } catch {
      return false
    }
  }

  dispose(): void {
    this.#unsubscribe()
    for (const id of this.#gamepads.keys()) this.#closeGamepad(id)
  }

  #syncDevices(): void {
    const connectedDevices = tryCall(() => this.#session.sdl.joystick_getDevices())?.filter(
      (device) => device.isController,
    )
    if (!connectedDevices) return
    for (const id of this.#gamepads.keys())
      if (!connectedDevices.some((device) => device.id === id)) this.#closeGamepad(id)
    for (const device of connectedDevices) if (!this.#gamepads.has(device.id)) this.#openGamepad(device)
  }

  #openGamepad({ _index, id, type, controllerName, controllerMapping }: SdlJoystick): void {
    const controller = this.#openControllerSilently(_index)
    if (!controller) return
    const { hasRumble, axes, buttons } = controller
    const mapping = controllerMapping ?? ''
    const gamepad = { hasRumble, mapping, axes: AXIS_NAMES.map(() => 0) }
    this.#gamepads.set(id, gamepad)
    let controls = 0
    for (const [, name] of mapping.matchAll(/,[+-]?(\w+):[^,]/g)) controls |= CONTROL_FLAGS.get(name) ?? 0
    const description = {
      name: controllerName ?? 'Gamepad',
      hasRumble,
      type: GAMEPAD_TYPES[type ?? ''] ?? GamePadType.GamePad,
      controls,
    }
    this.#eventQueue.push({ type: 'gamepadAdded', id, description })
    for (const [button, name] of BUTTON_NAMES)
      if (buttons[name]) this.#eventQueue.push({ type: 'gamepadButtonDown', id, button })
    for (const name of AXIS_NAMES) this.#updateAxis(id, gamepad, name, axes[name])
  }

  /** Opens twice: the first open sets SDL's error string even on success, and the addon would print that string. */
  #openControllerSilently(index: number) {
    const { sdl, library } = this.#session
    const primingHandle = library?.gameControllerOpen(index)
    library?.clearError()
    const controller = tryCall(() => sdl.controller_open(index))
    if (primingHandle) library?.gameControllerClose(primingHandle)
    return controller
  }

  #closeGamepad(id: number): void {
    // SDL does not stop an indefinite rumble on close.
    this.rumble(id, 0, 0)
    this.#gamepads.delete(id)
    tryCall(() => this.#session.sdl.controller_close(id))
    this.#eventQueue.push({ type: 'gamepadRemoved', id })
  }

  #handleEvent(event: SdlControllerEvent): void {
    const id = event.controllerId
    const gamepad = this.#gamepads.get(id)
    if (!gamepad || event.type === 'remap') return
    if (event.type === 'axisMotion') {
      this.#updateAxis(id, gamepad, event.axis, event.value)
      return
    }
    const [button] = BUTTON_NAMES.find(([, name]) => name === event.button) ?? []
    if (button)
      this.#eventQueue.push({ type: event.type === 'buttonDown' ? 'gamepadButtonDown' : 'gamepadButtonUp', id, button })
  }

  #updateAxis(id: number, gamepad: OpenGamepad, name: string, rescaledValue: number): void {
    const index = AXIS_NAMES.indexOf(name)
    const axis = GAMEPAD_AXES[index]
    const position = this.#readAxis(id, index) ?? estimateAxis(gamepad, name, rescaledValue)
    const value = axis.endsWith('Y') ? 0 - position : position
    if (value === gamepad.axes[index]) return
    gamepad.axes[index] = value
    this.#eventQueue.push({ type: 'gamepadAxis', id, axis, value })
  }

  /**
   * Returns the axis value directly from SDL. The addon rescales it around the initial position, which reports a
   * released trigger as 0.5 and permanently offsets a stick that was deflected when the gamepad was opened.
   */
  #readAxis(id: number, index: number): number | undefined {
    const { library } = this.#session
    const value = library?.gameControllerGetAxis(library.gameControllerFromInstanceId(id), index)
    return value === undefined ? undefined : Math.max(value / 32767, -1)
  }
}

/** The fallback without koffi: inverts the addon's rescaling, assuming that the gamepad was neutral when opened. */
function estimateAxis({ mapping }: OpenGamepad, name: string, rescaledValue: number): number {
  const spansWholeAxis = name.endsWith('Trigger') && mapping.includes(`,${name.toLowerCase()}:a`)
  const minValue = name.endsWith('Trigger') ? 0 : -1
  return Math.min(Math.max(spansWholeAxis ? 2 * rescaledValue - 1 : rescaledValue, minValue), 1) || 0
}
