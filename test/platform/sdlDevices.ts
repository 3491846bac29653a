// Input that an X server cannot simulate, injected into the real SDL: virtual joysticks and pushed events.
import koffi from 'koffi'
import { loadAddon } from '../../native-platform/addons/loadAddon.ts'
import { openSdlHandle } from '../../native-platform/sdl/SdlLibrary.ts'

let library: koffi.LibraryHandle | undefined

/** Calls the SDL function with the C prototype `declaration`. */
export function callSdl(declaration: string, ...args: unknown[]) {
  library ??= openSdlHandle(loadAddon('sdl').path)
  return library.func(declaration)(...args)
}

function pushEvent(type: number, writeFields: (event: Buffer) => void = () => {}): void {
  const event = Buffer.alloc(56)
  event.writeUInt32LE(type)
  writeFields(event)
  if (callSdl('int SDL_PushEvent(void *)', event) !== 1)
    throw new Error(`SDL_PushEvent rejected the event of type ${type}`)
}

export function pushQuit(): void {
  pushEvent(0x100)
}

export function pushDisplayEvent(changeType: 'added' | 'removed' | 'moved', displayIndex: number): void {
  pushEvent(0x150, (event) => {
    event.writeUInt32LE(displayIndex, 8)
    event[12] = { added: 2, removed: 3, moved: 4 }[changeType]
  })
}

/** `x` and `y` are fractions of the window size. */
export function pushFinger(
  windowId: number,
  phase: 'Down' | 'Up' | 'Move',
  fingerId: number,
  x: number,
  y: number,
): void {
  pushEvent({ Down: 0x700, Up: 0x701, Move: 0x702 }[phase], (event) => {
    event.writeBigInt64LE(1n, 8)
    event.writeBigInt64LE(BigInt(fingerId), 16)
    event.writeFloatLE(x, 24)
    event.writeFloatLE(y, 28)
    event.writeUInt32LE(windowId, 44)
  })
}

export function pushDrop(windowId: number, files: string[], texts: string[]): void {
  const pushDropEvent = (type: number, text?: string) =>
    pushEvent(type, (event) => {
      if (text) event.writeBigUInt64LE(BigInt(callSdl('uintptr_t SDL_strdup(const char *)', text)), 8)
      event.writeUInt32LE(windowId, 16)
    })
  pushDropEvent(0x1002)
  for (const file of files) pushDropEvent(0x1000, file)
  for (const text of texts) pushDropEvent(0x1001, text)
  pushDropEvent(0x1003)
}

/** Pushes a composition as SDL's Linux backends do. `start` and `length` are in code points. */
export function pushComposition(windowId: number, text: string, start: number, length: number): void {
  const allowsLongText = callSdl('int SDL_GetHintBoolean(const char *, int)', 'SDL_IME_SUPPORT_EXTENDED_TEXT', 0)
  const isExtended = allowsLongText && Buffer.byteLength(text) > 31
  pushEvent(isExtended ? 0x305 : 0x302, (event) => {
    event.writeUInt32LE(windowId, 8)
    if (isExtended) event.writeBigUInt64LE(BigInt(callSdl('uintptr_t SDL_strdup(const char *)', text)), 16)
    else event.write(text, 12, 31)
    event.writeInt32LE(start, isExtended ? 24 : 44)
    event.writeInt32LE(length, isExtended ? 28 : 48)
  })
}

export function pushText(windowId: number, text: string): void {
  pushEvent(0x303, (event) => {
    event.writeUInt32LE(windowId, 8)
    event.write(text, 12, 31)
  })
}

/** `SDL_GameControllerButton`. */
export const GAMEPAD_BUTTONS =
  'A B X Y Back BigButton Start LeftStick RightStick LeftShoulder RightShoulder DPadUp DPadDown DPadLeft DPadRight'.split(
    ' ',
  )
/** `SDL_GameControllerAxis`. */
export const GAMEPAD_AXES = ['leftX', 'leftY', 'rightX', 'rightY', 'leftTrigger', 'rightTrigger']

const RUMBLE_CALLBACK_TYPE = koffi.pointer(koffi.proto('int', ['void *', 'uint16_t', 'uint16_t']))

/** A virtual gamepad that exercises SDL's joystick and game controller code. */
export class SdlVirtualJoystick {
  /** The motor speeds that SDL last requested. */
  rumble = { low: 0, high: 0 }
  readonly id: number
  readonly #joystick: unknown
  readonly #onRumble: bigint
  #isConnected = true

  constructor({
    hasRumble = true,
    buttons = GAMEPAD_BUTTONS.length,
    axes = GAMEPAD_AXES.length,
    hats = 0,
    isWheel = false,
  } = {}) {
    this.#onRumble = koffi.register((_: unknown, low: number, high: number) => {
      this.rumble = { low: low / 0xffff, high: high / 0xffff }
      return 0
    }, RUMBLE_CALLBACK_TYPE)
    // An SDL_VirtualJoystickDesc of version 1, for a wheel or a game controller.
    const description = Buffer.alloc(88)
    for (const [index, value] of [1, isWheel ? 2 : 1, axes, buttons, hats].entries())
      description.writeUInt16LE(value, 2 * index)
    if (hasRumble) description.writeBigUInt64LE(this.#onRumble, 56)
    const index = callSdl('int SDL_JoystickAttachVirtualEx(void *)', description)
    this.#joystick = callSdl('void *SDL_JoystickOpen(int)', index)
    this.id = callSdl('int32_t SDL_JoystickInstanceID(void *)', this.#joystick)
  }

  setButton(button: string | number, isDown: boolean): void {
    callSdl(
      'int SDL_JoystickSetVirtualButton(void *, int, uint8_t)',
      this.#joystick,
      typeof button === 'number' ? button : GAMEPAD_BUTTONS.indexOf(button),
      +isDown,
    )
  }

  /** `rawValue` is in hardware units: Y points down, and a trigger ranges from -32768 to 32767. */
  setAxis(axis: string | number, rawValue: number): void {
    callSdl(
      'int SDL_JoystickSetVirtualAxis(void *, int, int16_t)',
      this.#joystick,
      typeof axis === 'number' ? axis : GAMEPAD_AXES.indexOf(axis),
      rawValue,
    )
  }

  /** `flags` combines 1 (up), 2 (right), 4 (down) and 8 (left). */
  setHat(hat: number, flags: number): void {
    callSdl('int SDL_JoystickSetVirtualHat(void *, int, uint8_t)', this.#joystick, hat, flags)
  }

  /** Makes SDL read the gamepad's state now, as SDL would for real hardware between two polls. */
  updateState(): void {
    callSdl('void SDL_JoystickUpdate()')
  }

  disconnect(): void {
    if (!this.#isConnected) return
    this.#isConnected = false
    let index = callSdl('int SDL_NumJoysticks()') - 1
    while (callSdl('int32_t SDL_JoystickGetDeviceInstanceID(int)', index) !== this.id) index--
    callSdl('void SDL_JoystickClose(void *)', this.#joystick)
    callSdl('int SDL_JoystickDetachVirtual(int)', index)
    koffi.unregister(this.#onRumble)
  }

  [Symbol.dispose](): void {
    this.disconnect()
  }
}
