import { type Color, Random, type SpriteBatch, Vector2 } from 'cna-run'

export interface BurstOptions {
  count: number
  /** In world pixels per second. */
  maxSpeed: number
  color: Color
}

interface Spark {
  position: Vector2
  velocity: Vector2
  remainingSeconds: number
  color: Color
}

/** Dust and spark particles, which move outwards, decelerate and shrink. */
export class SparkEmitter {
  readonly #random = new Random()
  #sparks: Spark[] = []

  emitBurst(position: Vector2, { count, maxSpeed, color }: BurstOptions): void {
    for (let index = 0; index < count; index++) {
      const angle = this.#random.nextDouble() * 2 * Math.PI
      const speed = maxSpeed * (0.4 + 0.6 * this.#random.nextDouble())
      const velocity = new Vector2(Math.cos(angle) * speed, Math.sin(angle) * speed - 20)
      this.#sparks.push({ position, velocity, color, remainingSeconds: 0.3 + 0.4 * this.#random.nextDouble() })
    }
  }

  update(elapsedSeconds: number): void {
    for (const spark of this.#sparks) {
      spark.position = spark.position.add(spark.velocity.multiply(elapsedSeconds))
      spark.velocity = spark.velocity.multiply(Math.exp(-3.5 * elapsedSeconds))
      spark.remainingSeconds -= elapsedSeconds
    }
    this.#sparks = this.#sparks.filter((spark) => spark.remainingSeconds > 0)
  }

  draw(batch: SpriteBatch): void {
    for (const { position, remainingSeconds, color } of this.#sparks)
      batch.fillCircle(position, 0.4 + remainingSeconds * 2.6, color)
  }
}
