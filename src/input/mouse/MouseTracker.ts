import type { MouseButton } from '../../platform/PlatformEvent.ts'
import { ButtonLatch } from '../ButtonLatch.ts'
import { ButtonState } from '../enums.ts'
import {
  EPSILON,
  IDENTITY_VIEW,
  type InputView,
  type Position,
  toBackBufferPosition,
  toClientPosition,
} from '../InputView.ts'
import { MouseState } from './MouseState.ts'

const WHEEL_DELTA_PER_NOTCH = 120
const ORIGIN: Position = { x: 0, y: 0 }

/** Derives the mouse's state from its events. */
export class MouseTracker {
  readonly buttons = new ButtonLatch<MouseButton>()
  state = new MouseState()

  #view = IDENTITY_VIEW
  /** The cursor position in client coordinates. Undefined until the first move or warp. */
  #clientPosition: Position | undefined
  /** The cursor position in back-buffer pixels. */
  #position = ORIGIN
  /** The unpublished relative movement. */
  #pendingDelta = ORIGIN
  #wheelTotal = ORIGIN
  #isRelative = false
  #isDirty = false

  get isRelative(): boolean {
    return this.#isRelative
  }

  setRelativeMode(isRelative: boolean): void {
    if (isRelative === this.#isRelative) return
    this.#isRelative = isRelative
    this.#pendingDelta = ORIGIN
    this.#rebuildState(
      isRelative ? ORIGIN : this.#position,
      this.state.horizontalScrollWheelValue,
      this.state.scrollWheelValue,
    )
  }

  setView(view: InputView): void {
    this.#view = view
    if (this.#clientPosition) this.#setClientPosition(this.#clientPosition)
  }

  moveCursorTo(clientPosition: Position): void {
    // Ignore the move event that follows a warp: it loses precision if the window is smaller than the back buffer.
    if (clientPosition.x !== this.#clientPosition?.x || clientPosition.y !== this.#clientPosition.y)
      this.#setClientPosition(clientPosition)
  }

  addRelativeMotion({ x, y }: Position): void {
    this.#pendingDelta = { x: this.#pendingDelta.x + x, y: this.#pendingDelta.y + y }
    this.#isDirty = true
  }

  addScroll(notchesRight: number, notchesUp: number): void {
    this.#wheelTotal = {
      x: this.#wheelTotal.x + notchesRight * WHEEL_DELTA_PER_NOTCH,
      y: this.#wheelTotal.y + notchesUp * WHEEL_DELTA_PER_NOTCH,
    }
    this.#isDirty = true
  }

  /** Moves the cursor to the back-buffer pixel `position` immediately. Returns the corresponding client pixel. */
  warpCursor(position: Position): Position {
    const start = toClientPosition(this.#view, position)
    const end = toClientPosition(this.#view, { x: position.x + 1, y: position.y + 1 })
    this.#clientPosition = { x: findClientPixel(start.x, end.x), y: findClientPixel(start.y, end.y) }
    this.#position = position
    this.#rebuildState(position, this.state.horizontalScrollWheelValue, this.state.scrollWheelValue)
    return this.#clientPosition
  }

  publishState(): void {
    if (!this.buttons.publishState() && !this.#isDirty) return
    const position = this.#isRelative ? this.#consumeDelta() : this.#position
    // Relative movement is reported for one update only, so the next update must publish a new state too.
    this.#isDirty = this.#isRelative && (position.x !== 0 || position.y !== 0)
    this.#rebuildState(position, Math.round(this.#wheelTotal.x) + 0, Math.round(this.#wheelTotal.y) + 0)
  }

  #setClientPosition(clientPosition: Position): void {
    const { x, y } = toBackBufferPosition(this.#view, clientPosition)
    this.#clientPosition = clientPosition
    this.#position = { x: Math.floor(x + EPSILON), y: Math.floor(y + EPSILON) }
    this.#isDirty = true
  }

  /** Returns the integer part of `#pendingDelta` and leaves the fractional part there. */
  #consumeDelta(): Position {
    const { x, y } = this.#pendingDelta
    this.#pendingDelta = { x: x % 1, y: y % 1 }
    return { x: Math.trunc(x) + 0, y: Math.trunc(y) + 0 }
  }

  #rebuildState({ x, y }: Position, horizontalWheelValue: number, wheelValue: number): void {
    const getButtonState = (button: MouseButton) =>
      this.buttons.down.includes(button) ? ButtonState.Pressed : ButtonState.Released
    this.state = new MouseState(
      x,
      y,
      wheelValue,
      getButtonState('left'),
      getButtonState('middle'),
      getButtonState('right'),
      getButtonState('x1'),
      getButtonState('x2'),
      horizontalWheelValue,
    )
  }
}

/** The first client pixel that starts in [`start`, `end`), or else the pixel that contains that range. */
function findClientPixel(start: number, end: number): number {
  return Math.min(Math.ceil(start - EPSILON), Math.ceil(end - EPSILON) - 1) + 0
}
