import {
  BlendState,
  Color,
  GamePad,
  Matrix,
  PlayerIndex,
  Rectangle,
  type SpriteBatch,
  type Texture2D,
  Vector2,
} from 'cna-run'
import type { Assets } from '../loadAssets.ts'
import { palette } from '../palette.ts'
import { FIELD, SCREEN } from '../rules/field.ts'
import { ParticlePool } from './ParticlePool.ts'
import { SpringGrid } from './SpringGrid.ts'

const FLASH_SECONDS = 0.35
const WALL_BOUNDS = new Rectangle(FIELD.x - 2, FIELD.y - 2, FIELD.width + 4, FIELD.height + 4)
const WALL_COLOR = Color.lerp(palette.grid, Color.White, 0.35)

/** Renders the background and visual effects of every screen. Does not affect the game state. */
export class SceneryRenderer {
  readonly grid = new SpringGrid()
  readonly cameraShake = new CameraShake()
  readonly particles: ParticlePool
  #flashes: { position: Vector2; color: Color; size: number; remainingFraction: number }[] = []

  constructor(
    readonly batch: SpriteBatch,
    readonly sprites: Assets['sprites'],
  ) {
    this.particles = new ParticlePool(sprites.spark)
  }

  /** Adds particles, a flash and a grid impulse at `position`. `size` is 1 for a small enemy. */
  addExplosion(position: Vector2, color: Color, size: number): void {
    const scale = Math.sqrt(size)
    this.particles.emit(position, color, {
      count: Math.round(190 * size),
      maxSpeed: 640 * scale,
      maxLifetimeSeconds: 1.2 + scale / 2,
    })
    this.grid.applyImpulse(position, 140 * scale, 520 * scale)
    this.#flashes.push({ position: position.clone(), color, size: scale, remainingFraction: 1 })
  }

  update(elapsedSeconds: number): void {
    this.grid.update(elapsedSeconds)
    this.particles.update(elapsedSeconds)
    for (const flash of this.#flashes) flash.remainingFraction -= elapsedSeconds / FLASH_SECONDS
    this.#flashes = this.#flashes.filter((flash) => flash.remainingFraction > 0)
  }

  /**
   * Draws the scenery and leaves `batch` active, with additive blending and the shake transform. The caller draws its
   * sprites and then calls `batch.end()`.
   */
  begin(): void {
    const { batch, sprites } = this
    batch.begin({ blendState: BlendState.Opaque })
    batch.draw(sprites.nebula, SCREEN, Color.White)
    batch.end()

    batch.begin({
      blendState: BlendState.Additive,
      transformMatrix: this.cameraShake.transform,
    })
    this.grid.draw(batch)
    batch.drawRectangle(WALL_BOUNDS, WALL_COLOR, 3)
    this.particles.draw(batch)
    for (const { position, color, size, remainingFraction } of this.#flashes) {
      this.drawSprite(sprites.glow, position, 0, size * 3.5, color.multiply(remainingFraction * 0.8))
      this.drawSprite(
        sprites.ring,
        position,
        0,
        size * 0.8 * (1 - remainingFraction * remainingFraction),
        color.multiply(remainingFraction),
      )
    }
  }

  /** Draws `texture` centred on `position`. */
  drawSprite(texture: Texture2D, position: Vector2, angle = 0, scale = 1, tint = Color.White): void {
    this.batch.draw(texture, position, null, tint, angle, new Vector2(texture.width / 2, texture.height / 2), scale)
  }
}

/** Camera shake and gamepad vibration, both derived from one decaying intensity value. */
class CameraShake {
  #intensity = 0
  #timeSeconds = 0

  /** From 0 to 1. The square of the intensity, so that small impacts are subtle relative to large impacts. */
  get strength(): number {
    return this.#intensity ** 2
  }

  get transform(): Matrix {
    const amplitude = 22 * this.strength
    return Matrix.createTranslation(
      amplitude * Math.sin(this.#timeSeconds * 71),
      amplitude * Math.sin(this.#timeSeconds * 89),
      0,
    )
  }

  /** Sets the intensity to the maximum of its current value and `intensity` (0 to 1). */
  raiseIntensity(intensity: number): void {
    this.#intensity = Math.max(this.#intensity, intensity)
  }

  update(elapsedSeconds: number): void {
    if (this.#intensity === 0) return
    this.#timeSeconds += elapsedSeconds
    this.#intensity = Math.max(0, this.#intensity - 1.3 * elapsedSeconds)
    GamePad.setVibration(PlayerIndex.One, this.strength, this.#intensity / 2)
  }
}
