import { MathHelper, Vector3 } from 'cna-run'
import { CHILL, CREEPS, type CreepKind } from './balance.ts'
import { ROAD } from './island.ts'
import { getYaw, rotateTowards } from './yaw.ts'

/** An enemy that follows the road from the portal to the keep. */
export class Creep {
  readonly position = ROAD[0].clone()
  readonly maxHealth: number
  health: number
  /** The distance along the road, in tiles. */
  distance = 0
  yaw = getYaw(ROAD[0], ROAD[1])
  /** The remaining duration of the frost effect. */
  chillSeconds = 0
  secondsSinceHit = Number.POSITIVE_INFINITY

  constructor(
    readonly kind: CreepKind,
    healthMultiplier = 1,
  ) {
    this.health = this.maxHealth = CREEPS[kind].health * healthMultiplier
  }

  get hasReachedKeep(): boolean {
    return this.distance >= ROAD.length - 1
  }

  update(elapsedSeconds: number): void {
    this.distance += CREEPS[this.kind].speed * (this.chillSeconds > 0 ? CHILL.speedFactor : 1) * elapsedSeconds
    this.chillSeconds -= elapsedSeconds
    this.secondsSinceHit += elapsedSeconds
    const segmentIndex = MathHelper.clamp(Math.floor(this.distance), 0, ROAD.length - 2)
    Vector3.lerp(ROAD[segmentIndex], ROAD[segmentIndex + 1], this.distance - segmentIndex, this.position)
    this.yaw = rotateTowards(this.yaw, getYaw(ROAD[segmentIndex], ROAD[segmentIndex + 1]), 8 * elapsedSeconds)
  }
}
