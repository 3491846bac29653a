import { Vector2 } from 'cna-run'
import { bounceOffWalls, getAngle } from './field.ts'

/** A moving circle in the field. `velocity` is in pixels per second. */
export class Body {
  /** Seconds since the body spawned. */
  ageSeconds = 0
  /** If true, the arena removes the body at the end of the tick. */
  isDestroyed = false

  constructor(
    readonly position: Vector2,
    readonly radius: number,
    public velocity = Vector2.Zero,
  ) {}

  /** Advances `position` by `velocity`. Returns true if the body hit a wall. */
  move(elapsedSeconds: number): boolean {
    this.ageSeconds += elapsedSeconds
    this.position.x += this.velocity.x * elapsedSeconds
    this.position.y += this.velocity.y * elapsedSeconds
    return bounceOffWalls(this.position, this.velocity, this.radius)
  }

  /** Interpolates `velocity` towards `targetVelocity` by `amount` (0 to 1). */
  steerTowards(targetVelocity: Vector2, amount: number): void {
    Vector2.lerp(this.velocity, targetVelocity, amount, this.velocity)
  }

  /** Returns whether the distance between the edges of this body and `other` is less than `margin`. */
  overlaps(other: Body, margin = 0): boolean {
    return Vector2.distanceSquared(this.position, other.position) < (this.radius + other.radius + margin) ** 2
  }

  getAngleTo(other: Body): number {
    return getAngle(other.position.subtract(this.position))
  }
}
