import { Color, type GraphicsDevice, PrimitiveType, Random, Vector3, VertexPositionColor } from 'cna-run'
import type { BattleEvent } from '../rules/Battle.ts'

const LIFETIME_SECONDS = 0.6
const BURST_OPTIONS: Partial<Record<BattleEvent, { color: Color; count: number; speed: number }>> = {
  build: { color: Color.White, count: 18, speed: 2.5 },
  sell: { color: Color.Gold, count: 18, speed: 2.5 },
  wave: { color: Color.Violet, count: 30, speed: 3.5 },
  kill: { color: Color.Gold, count: 10, speed: 2.2 },
  breach: { color: Color.Crimson, count: 40, speed: 4 },
  'ballista-hit': { color: Color.White, count: 3, speed: 1.5 },
  'cannon-hit': { color: Color.DarkOrange, count: 22, speed: 3.2 },
  'frost-hit': { color: Color.LightCyan, count: 9, speed: 1.8 },
}

interface TriangleParticle {
  readonly position: Vector3
  readonly velocity: Vector3
  readonly triangleVertices: VertexPositionColor[]
  remainingSeconds: number
}

/** Triangle particles that rotate, fall under gravity and shrink. */
export class ParticleSystem3D {
  #particles: TriangleParticle[] = []
  readonly #random = new Random()

  emitBurst(event: BattleEvent, position: Vector3): void {
    const burstOptions = BURST_OPTIONS[event]
    if (!burstOptions) return
    const getRandomOffset = () => this.#random.nextDouble() - 0.5
    for (let index = 0; index < burstOptions.count; index++) {
      this.#particles.push({
        position: new Vector3(position.x, 0.4, position.z),
        velocity: new Vector3(getRandomOffset() * 1.4, 0.9 + getRandomOffset(), getRandomOffset() * 1.4).multiply(
          burstOptions.speed,
        ),
        triangleVertices: Array.from({ length: 3 }, () => new VertexPositionColor(Vector3.Zero, burstOptions.color)),
        remainingSeconds: LIFETIME_SECONDS + 0.3 * getRandomOffset(),
      })
    }
  }

  update(elapsedSeconds: number): void {
    for (const particle of this.#particles) {
      const { position, velocity } = particle
      particle.remainingSeconds -= elapsedSeconds
      velocity.y -= 9 * elapsedSeconds
      Vector3.add(position, velocity.multiply(elapsedSeconds), position)
    }
    this.#particles = this.#particles.filter((particle) => particle.remainingSeconds > 0)
  }

  /** Draws all particles in one draw call, with the currently applied effect. */
  draw(device: GraphicsDevice): void {
    const vertices: VertexPositionColor[] = []
    for (const { position, velocity, triangleVertices, remainingSeconds } of this.#particles) {
      const radius = (0.11 * remainingSeconds) / LIFETIME_SECONDS
      let angle = remainingSeconds * 9 + velocity.x * 5
      for (const vertex of triangleVertices) {
        angle += (2 * Math.PI) / 3
        vertex.position.set(
          position.x + radius * Math.cos(angle),
          position.y + radius * Math.sin(angle),
          position.z + radius * Math.sin(angle + velocity.z * 5),
        )
        vertices.push(vertex)
      }
    }
    if (vertices.length > 0) device.drawUserPrimitives(PrimitiveType.TriangleList, vertices, 0, this.#particles.length)
  }
}
