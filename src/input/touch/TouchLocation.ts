import { checkInstance } from '../../core/checks.ts'
import { Vector2 } from '../../math/Vector2.ts'
import { areFieldsEqual } from '../areFieldsEqual.ts'
import { TouchLocationState } from '../enums.ts'

/** A snapshot of one touch. Immutable. */
export class TouchLocation {
  /** Constant for the lifetime of the touch, and never reused. */
  readonly id: number
  /** The phase of the touch. */
  readonly state: TouchLocationState
  private readonly storedPosition: Vector2
  private readonly previousLocation: TouchLocation | null

  /** Creates a touch, optionally with its state and position in the previous update. Copies the positions. */
  constructor(
    id = 0,
    state = TouchLocationState.Invalid,
    position = Vector2.Zero,
    previousState = TouchLocationState.Invalid,
    previousPosition = Vector2.Zero,
  ) {
    this.id = id
    this.state = state
    this.storedPosition = checkInstance('new TouchLocation: position', position, Vector2).clone()
    this.previousLocation =
      previousState === TouchLocationState.Invalid ? null : new TouchLocation(id, previousState, previousPosition)
    Object.freeze(this)
  }

  /** The touch position, as a new vector, in the units of `TouchPanel.displayWidth` and `displayHeight`. */
  get position(): Vector2 {
    return this.storedPosition.clone()
  }

  /** This touch in the previous update, or `null` for a new touch. */
  tryGetPreviousLocation(): TouchLocation | null {
    return this.previousLocation
  }

  /** Whether `other` has equal fields. */
  equals(other: unknown): boolean {
    return areFieldsEqual(this, other)
  }

  /** XNA's format: `{Position:{X:1 Y:2}}`. */
  toString(): string {
    return `{Position:${this.storedPosition}}`
  }
}
