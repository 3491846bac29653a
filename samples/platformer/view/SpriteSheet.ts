import { Color, Rectangle, type SpriteBatch, SpriteEffects, type Texture2D, Vector2 } from 'cna-run'
import { snapToPixel } from './Camera.ts'

/** The width and height of a cell of `sprites.png`, in pixels. */
export const CELL_SIZE = 32

/** One animation per row of `sprites.png`, top row first. */
export const ANIMATIONS = {
  idle: { frameCount: 6, framesPerSecond: 6 },
  run: { frameCount: 6, framesPerSecond: 14 },
  rise: { frameCount: 1, framesPerSecond: 0 },
  fall: { frameCount: 2, framesPerSecond: 10 },
  beetle: { frameCount: 4, framesPerSecond: 8 },
  bat: { frameCount: 4, framesPerSecond: 10 },
  ember: { frameCount: 6, framesPerSecond: 9 },
  heart: { frameCount: 1, framesPerSecond: 0 },
  spring: { frameCount: 4, framesPerSecond: 5 },
  lantern: { frameCount: 1, framesPerSecond: 0 },
  litLantern: { frameCount: 4, framesPerSecond: 8 },
  den: { frameCount: 1, framesPerSecond: 0 },
  glow: { frameCount: 1, framesPerSecond: 0 },
}
export type Animation = keyof typeof ANIMATIONS

const ROW_NAMES = Object.keys(ANIMATIONS)
/** The bottom centre of a cell, less one pixel so that the sprite's outline overlaps the ground. */
const SPRITE_ORIGIN = new Vector2(CELL_SIZE / 2, CELL_SIZE - 1)

export interface SpriteOptions {
  /** Sprites face right by default; a negative value flips them horizontally. */
  facingDirection?: number
  scale?: number | Vector2
  color?: Color
}

export class SpriteSheet {
  constructor(
    readonly batch: SpriteBatch,
    readonly texture: Texture2D,
  ) {}

  /** Draws the frame of the animation `animationName` at `timeSeconds`. */
  draw(
    animationName: Animation,
    position: Vector2,
    timeSeconds = 0,
    { facingDirection = 1, scale = 1, color = Color.White }: SpriteOptions = {},
  ): void {
    const { frameCount, framesPerSecond } = ANIMATIONS[animationName]
    const sourceRectangle = new Rectangle(
      (Math.floor(timeSeconds * framesPerSecond) % frameCount) * CELL_SIZE,
      ROW_NAMES.indexOf(animationName) * CELL_SIZE,
      CELL_SIZE,
      CELL_SIZE,
    )
    const effects = facingDirection < 0 ? SpriteEffects.FlipHorizontally : SpriteEffects.None
    this.batch.draw(this.texture, snapToPixel(position), sourceRectangle, color, 0, SPRITE_ORIGIN, scale, effects)
  }

  /** Draws a glow `centerOffsetY` pixels above `position`. A premultiplied colour with alpha 0 blends additively. */
  drawGlow(position: Vector2, centerOffsetY: number, radius: number, color: Color): void {
    const bottomCenter = new Vector2(position.x, position.y - centerOffsetY + radius)
    this.draw('glow', bottomCenter, 0, { scale: (2 * radius) / CELL_SIZE, color: new Color(color, 0) })
  }
}
