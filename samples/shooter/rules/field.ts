import { MathHelper, Rectangle, Vector2 } from 'cna-run'

/** The bounds of the back buffer. */
export const SCREEN = new Rectangle(0, 0, 1280, 720)

/** The bounds of the playing field, in screen pixels. */
export const FIELD = new Rectangle(24, 64, 1232, 616)

export function getFieldCenter(): Vector2 {
  return new Vector2(FIELD.center.x, FIELD.center.y)
}

/** Clamps a circle to `FIELD` and points `velocity` away from the wall. Returns true if the circle crossed a wall. */
export function bounceOffWalls(position: Vector2, velocity: Vector2, radius: number): boolean {
  const x = MathHelper.clamp(position.x, FIELD.left + radius, FIELD.right - radius)
  const y = MathHelper.clamp(position.y, FIELD.top + radius, FIELD.bottom - radius)
  if (x === position.x && y === position.y) return false
  if (x !== position.x) velocity.x = Math.abs(velocity.x) * Math.sign(x - position.x)
  if (y !== position.y) velocity.y = Math.abs(velocity.y) * Math.sign(y - position.y)
  position.x = x
  position.y = y
  return true
}

/** Creates a vector from polar coordinates. `angle` is in radians, clockwise from +X. */
export function createPolarVector(angle: number, length = 1): Vector2 {
  return new Vector2(Math.cos(angle) * length, Math.sin(angle) * length)
}

export function getAngle({ x, y }: Vector2): number {
  return Math.atan2(y, x)
}
