import { MathHelper, Matrix, Vector2 } from 'cna-run'
import type { Fox } from '../world/Fox.ts'
import type { Level } from '../world/Level.ts'

/** Screen pixels per world pixel. */
export const ZOOM = 2
/** The size of the visible area, in world pixels. */
export const VIEW_SIZE = { width: 400, height: 240 }

/** Rounds a world `position` to the nearest screen pixel, so that pixel art is not blurred. */
export function snapToPixel(position: Vector2): Vector2 {
  return new Vector2(Math.round(position.x * ZOOM) / ZOOM, Math.round(position.y * ZOOM) / ZOOM)
}

/** Follows the fox with smoothing and look-ahead, clamped to the level bounds. */
export class Camera {
  /** The top-left corner of the view, in world pixels. */
  topLeft: Vector2
  /** In world pixels. Decays to 0 in `update()`. */
  shakeAmplitude = 0

  constructor(
    readonly level: Level,
    fox: Fox,
  ) {
    this.topLeft = this.#getTargetPosition(fox)
  }

  get transform(): Matrix {
    const { x, y } = snapToPixel(this.topLeft)
    const shakeOffset = snapToPixel(
      new Vector2(Math.sin(this.shakeAmplitude * 9), Math.cos(this.shakeAmplitude * 13)).multiply(this.shakeAmplitude),
    )
    return Matrix.createTranslation(shakeOffset.x - x, shakeOffset.y - y, 0).multiply(Matrix.createScale(ZOOM, ZOOM, 1))
  }

  update(fox: Fox, elapsedSeconds: number): void {
    this.topLeft = Vector2.lerp(this.topLeft, this.#getTargetPosition(fox), 1 - Math.exp(-5 * elapsedSeconds))
    this.shakeAmplitude = Math.max(0, this.shakeAmplitude - 14 * elapsedSeconds)
  }

  #getTargetPosition(fox: Fox): Vector2 {
    return new Vector2(
      MathHelper.clamp(fox.x + fox.velocityX * 0.45 - VIEW_SIZE.width / 2, 0, this.level.width - VIEW_SIZE.width),
      Math.min(Math.max(fox.y - VIEW_SIZE.height * 0.62, 0), this.level.height - VIEW_SIZE.height),
    )
  }
}
