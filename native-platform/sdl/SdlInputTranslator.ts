import type { Size } from '../../src/core/imageTypes.ts'
import { Keys } from '../../src/platform/Keys.ts'
import { MOUSE_BUTTONS, type PlatformEvent } from '../../src/platform/PlatformEvent.ts'
import type { SdlWindowEvent } from './SdlBindings.ts'
import type { SdlKeyboardLayout } from './SdlKeyboardLayout.ts'
import { PHYSICAL_KEYS } from './scancodes.ts'

type EventByFamily<Name> = Extract<SdlWindowEvent, { family: Name }>

const TOUCH_TYPES = { fingerDown: 'touchDown', fingerMove: 'touchMove', fingerUp: 'touchUp' } as const

/** Translates one window's keyboard, mouse, touch and drop events into platform events. */
export class SdlInputTranslator {
  /** While true, no `mouseMove` events are queued. */
  isRelativeMouse = false

  readonly #keyboardLayout: SdlKeyboardLayout
  readonly #eventQueue: PlatformEvent[]
  /** The key of each pressed scancode, so that `keyUp` reports the same key as `keyDown` after a layout change. */
  readonly #pressedKeys = new Map<number, Keys>()
  #cursorPosition: { x: number; y: number } | undefined
  #pendingDrop: { files: string[]; texts: string[] } = { files: [], texts: [] }

  constructor(keyboardLayout: SdlKeyboardLayout, eventQueue: PlatformEvent[]) {
    this.#keyboardLayout = keyboardLayout
    this.#eventQueue = eventQueue
  }

  translateEvent(event: Exclude<SdlWindowEvent, { family: 'window' }>, clientSize: Size): void {
    if (event.family === 'keyboard') this.#translateKey(event)
    else if (event.family === 'text') this.#eventQueue.push({ type: 'textInput', text: event.text })
    else if (event.family === 'textEditing')
      this.#eventQueue.push({ type: 'textEditing', text: event.text, start: event.start, length: event.length })
    else if (event.family === 'mouse') this.#translateMouse(event)
    else if (event.family === 'touch') this.#translateTouch(event, clientSize)
    else this.#translateDrop(event)
  }

  /** Called after a cursor warp, so that the next position is reported even if it equals `#cursorPosition`. */
  invalidateCursorPosition(): void {
    this.#cursorPosition = undefined
  }

  #translateKey({ type, scancode, repeat = false }: EventByFamily<'keyboard'>): void {
    const physicalKey = PHYSICAL_KEYS.get(scancode) ?? Keys.None
    const key = this.#pressedKeys.get(scancode) ?? this.#keyboardLayout.getKey(scancode)
    if (key === Keys.None) return
    if (type === 'keyDown') {
      this.#pressedKeys.set(scancode, key)
      this.#eventQueue.push({ type, key, physicalKey, repeat })
      return
    }
    this.#pressedKeys.delete(scancode)
    // Both Enter scancodes map to `Keys.Enter`, which stays down while either is pressed.
    const isStillPressed = [...this.#pressedKeys.keys()].some(
      (otherScancode) => PHYSICAL_KEYS.get(otherScancode) === physicalKey,
    )
    if (!isStillPressed) this.#eventQueue.push({ type, key, physicalKey })
  }

  #translateMouse(event: EventByFamily<'mouse'>): void {
    if (event.type === 'mouseWheel') {
      // A touchpad's fractional deltas arrive as 0 until they accumulate to one notch.
      if (event.dx !== 0 || event.dy !== 0) this.#eventQueue.push({ type: 'mouseWheel', x: event.dx, y: event.dy })
      return
    }
    const { x, y } = event
    if (!this.isRelativeMouse && (x !== this.#cursorPosition?.x || y !== this.#cursorPosition.y)) {
      this.#cursorPosition = { x, y }
      this.#eventQueue.push({ type: 'mouseMove', x, y })
    }
    if (event.type === 'mouseMove') return
    const button = MOUSE_BUTTONS[event.button - 1]
    if (button) this.#eventQueue.push({ type: event.type === 'mouseButtonDown' ? 'mouseDown' : 'mouseUp', button })
  }

  #translateTouch({ type, mouse, fingerId, x, y }: EventByFamily<'touch'>, { width, height }: Size): void {
    if (!mouse) this.#eventQueue.push({ type: TOUCH_TYPES[type], id: fingerId, x: x * width, y: y * height })
  }

  #translateDrop(event: EventByFamily<'drop'>): void {
    const { files, texts } = this.#pendingDrop
    if (event.type === 'dropFile') files.push(event.file)
    if (event.type === 'dropText') texts.push(event.text)
    if (event.type !== 'dropComplete' || files.length + texts.length === 0) return
    this.#eventQueue.push({ type: 'drop', files, texts })
    this.#pendingDrop = { files: [], texts: [] }
  }
}
