import { Color, MathHelper, Random, type SpriteBatch, type Texture2D, Vector2 } from 'cna-run'

export const MAX_PARTICLES = 12_000
const COLOR_RAMP_STEPS = 32

/** Preallocated and reused, so that updating and drawing allocate no memory. */
class Particle {
  readonly position = Vector2.Zero
  readonly velocity = Vector2.Zero
  angle = 0
  /** The remaining fraction of `lifetimeSeconds`, from 1 to 0. */
  remainingFraction = 0
  lifetimeSeconds = 1
  colorRamp: readonly Color[] = []
}

export interface BurstOptions {
  count: number
  /** In pixels per second. */
  maxSpeed: number
  maxLifetimeSeconds: number
  /** The direction (`angle`) and width (`spreadAngle`) of the emission cone, in radians. Defaults to a full circle. */
  angle?: number
  spreadAngle?: number
}

/** A fixed-size pool of particles, each drawn stretched along its velocity. */
export class ParticlePool {
  /** The number of active particles, which occupy the first `count` elements of the pool. */
  count = 0
  readonly #pool = Array.from({ length: MAX_PARTICLES }, () => new Particle())
  readonly #colorRampCache = new Map<Color, Color[]>()
  readonly #random = new Random()
  readonly #scale = Vector2.One
  readonly #origin: Vector2

  constructor(readonly texture: Texture2D) {
    this.#origin = new Vector2(texture.width / 2, texture.height / 2)
  }

  /** Emits `count` particles, up to the pool's capacity. Reuse `color` instances: a ramp is cached for each. */
  emit(
    position: Vector2,
    color: Color,
    { count, maxSpeed, maxLifetimeSeconds, angle = 0, spreadAngle = MathHelper.TwoPi }: BurstOptions,
  ): void {
    const random = this.#random
    const colorRamp = this.#getColorRamp(color)
    for (const end = Math.min(MAX_PARTICLES, this.count + count); this.count < end; this.count++) {
      const particle = this.#pool[this.count]
      const speed = maxSpeed * (1 - 0.95 * random.nextDouble() ** 1.5)
      particle.angle = angle + (random.nextDouble() - 0.5) * spreadAngle
      particle.position.x = position.x
      particle.position.y = position.y
      particle.velocity.x = Math.cos(particle.angle) * speed
      particle.velocity.y = Math.sin(particle.angle) * speed
      particle.remainingFraction = 1
      particle.lifetimeSeconds = maxLifetimeSeconds * (0.5 + random.nextDouble() / 2)
      particle.colorRamp = colorRamp
    }
  }

  update(elapsedSeconds: number): void {
    const pool = this.#pool
    const dragFactor = Math.exp(-2.2 * elapsedSeconds)
    for (let index = this.count - 1; index >= 0; index--) {
      const particle = pool[index]
      const { position, velocity } = particle
      velocity.x *= dragFactor
      velocity.y *= dragFactor
      position.x += velocity.x * elapsedSeconds
      position.y += velocity.y * elapsedSeconds
      particle.remainingFraction -= elapsedSeconds / particle.lifetimeSeconds
      if (particle.remainingFraction > 0) continue
      // Additive blending is order-independent, so swap the expired particle with the last active particle.
      pool[index] = pool[--this.count]
      pool[this.count] = particle
    }
  }

  /** Draws the particles. Call `batch.begin()` with `BlendState.Additive` first. */
  draw(batch: SpriteBatch): void {
    const scale = this.#scale
    for (let index = 0; index < this.count; index++) {
      const { position, velocity, angle, remainingFraction, colorRamp } = this.#pool[index]
      scale.x = 0.25 + Math.sqrt(velocity.x * velocity.x + velocity.y * velocity.y) / 300
      scale.y = 0.4 + remainingFraction * 0.4
      batch.draw(
        this.texture,
        position,
        null,
        colorRamp[Math.floor(remainingFraction * COLOR_RAMP_STEPS)],
        angle,
        this.#origin,
        scale,
      )
    }
  }

  /** Returns the cached ramp from black to near white. `Color` is immutable, so fading per particle would allocate. */
  #getColorRamp(color: Color): Color[] {
    let colorRamp = this.#colorRampCache.get(color)
    if (!colorRamp) {
      colorRamp = Array.from({ length: COLOR_RAMP_STEPS + 1 }, (_, index) => {
        const remainingFraction = index / COLOR_RAMP_STEPS
        return Color.lerp(
          Color.Black,
          Color.lerp(color, Color.White, remainingFraction * 2 - 1.7),
          remainingFraction * 0.85,
        )
      })
      this.#colorRampCache.set(color, colorRamp)
    }
    return colorRamp
  }
}
