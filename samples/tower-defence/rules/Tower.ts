import { type Point, Vector3 } from 'cna-run'
import { MAX_TOWER_LEVEL, REFUND_FRACTION, TOWERS, type TowerKind } from './balance.ts'
import type { Creep } from './Creep.ts'
import { getTileCenter } from './island.ts'
import { getYaw, rotateTowards } from './yaw.ts'

const TURN_SPEED = 7

/** A tower rotates towards the leading creep in range, and fires when aligned with that creep. */
export class Tower {
  readonly position: Vector3
  level = 1
  yaw = 0
  /** The build cost plus all upgrade costs. */
  totalCost: number
  secondsSinceShot = Number.POSITIVE_INFINITY
  /** Seconds since the tower was built or last upgraded. */
  ageSeconds = 0

  constructor(
    readonly kind: TowerKind,
    readonly tile: Point,
  ) {
    this.position = getTileCenter(tile)
    this.totalCost = TOWERS[kind].cost
  }

  get range(): number {
    return TOWERS[this.kind].range + 0.3 * (this.level - 1)
  }

  get damage(): number {
    return TOWERS[this.kind].damage * 2 ** (this.level - 1)
  }

  /** `null` at `MAX_TOWER_LEVEL`. */
  get upgradeCost(): number | null {
    return this.level < MAX_TOWER_LEVEL ? TOWERS[this.kind].cost * (2 * this.level - 1) + 10 : null
  }

  get refund(): number {
    return Math.round(this.totalCost * REFUND_FRACTION)
  }

  /** Rotates towards the leading creep in range. Returns that creep if the tower fires in this tick. */
  updateTargeting(creeps: readonly Creep[], elapsedSeconds: number): Creep | undefined {
    this.ageSeconds += elapsedSeconds
    this.secondsSinceShot += elapsedSeconds
    let target: Creep | undefined
    for (const creep of creeps) {
      const isInRange = Vector3.distance(creep.position, this.position) <= this.range
      if (isInRange && (!target || creep.distance > target.distance)) target = creep
    }
    if (!target) return undefined
    const targetYaw = getYaw(this.position, target.position)
    this.yaw = rotateTowards(this.yaw, targetYaw, TURN_SPEED * elapsedSeconds)
    if (this.yaw !== targetYaw || this.secondsSinceShot < TOWERS[this.kind].reloadSeconds) return undefined
    this.secondsSinceShot = 0
    return target
  }
}
