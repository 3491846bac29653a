import { Point } from '../../math/Point.ts'
import { areFieldsEqual } from '../areFieldsEqual.ts'
import { ButtonState } from '../enums.ts'

const BUTTON_LABELS = [
  ['leftButton', 'Left'],
  ['rightButton', 'Right'],
  ['middleButton', 'Middle'],
  ['xButton1', 'XButton1'],
  ['xButton2', 'XButton2'],
] as const

/** A snapshot of the mouse. Immutable, so it is safe to store for the next update. */
export class MouseState {
  /** Takes XNA's arguments in XNA's order, then `horizontalScrollWheelValue`. All default to zero or released. */
  constructor(
    /** In back-buffer pixels from the left edge. In relative mode, the movement since the last update. */
    readonly x = 0,
    /** In back-buffer pixels from the top edge. In relative mode, the movement since the last update. */
    readonly y = 0,
    /** The cumulative wheel rotation since the game started: 120 per notch away from the user. */
    readonly scrollWheelValue = 0,
    /** The left button. */
    readonly leftButton = ButtonState.Released,
    /** The middle button. */
    readonly middleButton = ButtonState.Released,
    /** The right button. */
    readonly rightButton = ButtonState.Released,
    /** The first side button, usually "back". */
    readonly xButton1 = ButtonState.Released,
    /** The second side button, usually "forward". */
    readonly xButton2 = ButtonState.Released,
    /** The cumulative horizontal scroll since the game started: 120 per notch to the right. */
    readonly horizontalScrollWheelValue = 0,
  ) {
    Object.freeze(this)
  }

  /** `x` and `y` as a new point. */
  get position(): Point {
    return new Point(this.x, this.y)
  }

  /** Whether `other` has the same position, wheels and buttons. */
  equals(other: unknown): boolean {
    return areFieldsEqual(this, other)
  }

  /** XNA's format: `{X:1 Y:2 Buttons:Left Wheel:0}`. */
  toString(): string {
    const pressedLabels = BUTTON_LABELS.filter(([button]) => this[button] === ButtonState.Pressed).map(
      ([, name]) => name,
    )
    return `{X:${this.x} Y:${this.y} Buttons:${pressedLabels.join(' ') || 'None'} Wheel:${this.scrollWheelValue}}`
  }
}
