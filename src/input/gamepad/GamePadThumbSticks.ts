import { checkInstance } from '../../core/checks.ts'
import { MathHelper } from '../../math/MathHelper.ts'
import { Vector2 } from '../../math/Vector2.ts'
import { areFieldsEqual } from '../areFieldsEqual.ts'

/** A gamepad's two sticks. Each axis ranges from -1 to 1, with Y up. Immutable. */
export class GamePadThumbSticks {
  private readonly leftStick: Vector2
  private readonly rightStick: Vector2

  /** Copies the positions, clamping each axis. Both default to the center. */
  constructor(left = Vector2.Zero, right = Vector2.Zero) {
    this.leftStick = clampStick(checkInstance('new GamePadThumbSticks: left', left, Vector2))
    this.rightStick = clampStick(checkInstance('new GamePadThumbSticks: right', right, Vector2))
    Object.freeze(this)
  }

  /** The left stick, as a new vector. */
  get left(): Vector2 {
    return this.leftStick.clone()
  }

  /** The right stick, as a new vector. */
  get right(): Vector2 {
    return this.rightStick.clone()
  }

  /** Whether `other` has the same stick positions. */
  equals(other: unknown): boolean {
    return areFieldsEqual(this, other)
  }
}

function clampStick({ x, y }: Vector2): Vector2 {
  return new Vector2(MathHelper.clamp(x, -1, 1), MathHelper.clamp(y, -1, 1))
}
