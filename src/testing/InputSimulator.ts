import type { HeadlessPlatform } from '../platform/HeadlessPlatform.ts'
import type { Keys } from '../platform/Keys.ts'
import type { JoystickDescription, MouseButton, PlatformEvent } from '../platform/PlatformEvent.ts'
import { VirtualGamePad } from './VirtualGamePad.ts'
import { VirtualJoystick } from './VirtualJoystick.ts'

/** Converts back-buffer pixels to the window's client coordinates. */
type PositionConverter = (x: number, y: number) => { x: number; y: number }

/** Simulates user input, which the game receives in the next frame. Positions are in back-buffer pixels. */
export class InputSimulator {
  /** The platform that the game runs on. `platform.window` exposes the window state that the game has set. */
  readonly platform: HeadlessPlatform
  readonly #toClientPosition: PositionConverter
  #nextGamePadId = 0
  #nextJoystickId = 0

  /** @internal */
  constructor(platform: HeadlessPlatform, toClientPosition: PositionConverter) {
    this.platform = platform
    this.#toClientPosition = toClientPosition
  }

  /** Queues any platform event. */
  post(event: PlatformEvent): void {
    this.platform.post(event)
  }

  /** Presses `key` until `keyUp` is called. */
  keyDown(key: Keys): void {
    this.post({ type: 'keyDown', key })
  }

  /** Releases `key`. */
  keyUp(key: Keys): void {
    this.post({ type: 'keyUp', key })
  }

  /** Presses and releases `key`. Its state is down for one update. */
  pressKey(key: Keys): void {
    this.keyDown(key)
    this.keyUp(key)
  }

  /** Sends `text` to `window.textInput`. Does not change the keyboard state. */
  typeText(text: string): void {
    this.post({ type: 'textInput', text })
  }

  /** Sets an input method's uncommitted `text`, for `window.textEditing`. `typeText` commits, and `''` cancels. */
  composeText(text: string, start = text.length, length = 0): void {
    this.post({ type: 'textEditing', text, start, length })
  }

  /** Moves the cursor to (`x`, `y`). */
  mouseMove(x: number, y: number): void {
    this.post({ type: 'mouseMove', ...this.#toClientPosition(x, y) })
  }

  /** Moves the mouse by the delta (`x`, `y`), for a game in relative mouse mode. */
  mouseMoveBy(x: number, y: number): void {
    this.post({ type: 'mouseDelta', x, y })
  }

  /** Presses `button` until `mouseUp` is called. */
  mouseDown(button: MouseButton = 'left'): void {
    this.post({ type: 'mouseDown', button })
  }

  /** Releases `button`. */
  mouseUp(button: MouseButton = 'left'): void {
    this.post({ type: 'mouseUp', button })
  }

  /** Moves the cursor to (`x`, `y`), then presses and releases `button`. */
  click(x: number, y: number, button: MouseButton = 'left'): void {
    this.mouseMove(x, y)
    this.mouseDown(button)
    this.mouseUp(button)
  }

  /** Scrolls the mouse wheel. Up and right are positive. */
  scroll(notches: number, sidewaysNotches = 0): void {
    this.post({ type: 'mouseWheel', x: sidewaysNotches, y: notches })
  }

  /** Starts the touch `id` at (`x`, `y`). */
  touchDown(id: number, x: number, y: number): void {
    this.post({ type: 'touchDown', id, ...this.#toClientPosition(x, y) })
  }

  /** Moves the touch `id` to (`x`, `y`). */
  touchMove(id: number, x: number, y: number): void {
    this.post({ type: 'touchMove', id, ...this.#toClientPosition(x, y) })
  }

  /** Ends the touch `id` at (`x`, `y`). */
  touchUp(id: number, x: number, y: number): void {
    this.post({ type: 'touchUp', id, ...this.#toClientPosition(x, y) })
  }

  /** Connects a gamepad at the first unused player index. */
  connectGamePad(name = 'Virtual gamepad'): VirtualGamePad {
    return new VirtualGamePad(this.platform, this.#nextGamePadId++, name)
  }

  /** Connects a joystick at the lowest free index. By default it has 4 axes, 12 buttons and 1 hat. */
  connectJoystick(description: Partial<JoystickDescription> = {}): VirtualJoystick {
    return new VirtualJoystick(this.platform, this.#nextJoystickId++, description)
  }

  /** Focuses the window. */
  focus(): void {
    this.post({ type: 'focusGained' })
  }

  /** Removes focus from the window, which releases every key and button. */
  blur(): void {
    this.post({ type: 'focusLost' })
  }

  /** Simulates a user resizing the window to `width` x `height`. */
  resize(width: number, height: number): void {
    this.platform.window.resize(width, height)
  }

  /** Drops files on the window. */
  dropFiles(...files: string[]): void {
    this.post({ type: 'drop', files })
  }

  /** Drops `text` on the window. */
  dropText(text: string): void {
    this.post({ type: 'drop', texts: [text] })
  }

  /** Clicks the window's close button. */
  close(): void {
    this.post({ type: 'closeRequested' })
  }
}
