import { MathHelper, type Vector2 } from 'cna-run'
import type { Arena } from './Arena.ts'
import { Body } from './Body.ts'
import { createPolarVector, getAngle, getFieldCenter } from './field.ts'

/** The duration of the warp-in animation, during which an enemy neither deals nor takes damage. */
export const WARP_SECONDS = 0.9

interface EnemyDefinition {
  radius: number
  health: number
  points: number
  /** In radians per second. If undefined, the enemy faces the direction of its velocity. */
  angularVelocity?: number
  updateBehavior(enemy: Enemy, arena: Arena, elapsedSeconds: number): void
}

export type EnemyKind = 'drifter' | 'seeker' | 'dodger' | 'dart' | 'splitter' | 'shard' | 'ember' | 'core'

const ENEMY_DEFINITIONS: Record<EnemyKind, EnemyDefinition> = {
  drifter: { radius: 17, health: 1, points: 25, angularVelocity: 4, updateBehavior: updateWander },
  seeker: { radius: 15, health: 1, points: 50, updateBehavior: createChaseBehavior(165, 2.5) },
  dodger: { radius: 15, health: 1, points: 100, angularVelocity: -2, updateBehavior: updateDodge },
  dart: { radius: 14, health: 2, points: 125, updateBehavior: updateLunge },
  splitter: { radius: 25, health: 6, points: 150, angularVelocity: 1, updateBehavior: createChaseBehavior(85, 1) },
  shard: { radius: 9, health: 1, points: 25, angularVelocity: 9, updateBehavior: createChaseBehavior(250, 1.2) },
  ember: { radius: 7, health: 1, points: 0, updateBehavior() {} },
  core: { radius: 60, health: 600, points: 10_000, angularVelocity: 0.7, updateBehavior: updateCore },
}

export class Enemy extends Body {
  readonly definition: EnemyDefinition
  health: number
  heading = 0
  /** The timer for the next lunge or volley. Counts down past 0. */
  cooldownSeconds = 0
  secondsSinceHit = Number.POSITIVE_INFINITY

  /** If `velocity` is specified, the enemy skips the warp-in and is solid immediately. */
  constructor(
    readonly kind: EnemyKind,
    position: Vector2,
    velocity?: Vector2,
  ) {
    super(position, ENEMY_DEFINITIONS[kind].radius, velocity)
    this.definition = ENEMY_DEFINITIONS[kind]
    this.health = this.definition.health
    if (velocity) this.ageSeconds = WARP_SECONDS
  }

  get isSolid(): boolean {
    return this.ageSeconds >= WARP_SECONDS && !this.isDestroyed
  }

  update(arena: Arena, elapsedSeconds: number): void {
    const { angularVelocity, updateBehavior } = this.definition
    this.cooldownSeconds -= elapsedSeconds
    this.secondsSinceHit += elapsedSeconds
    if (this.isSolid) updateBehavior(this, arena, elapsedSeconds)
    if (this.move(elapsedSeconds) && this.kind === 'ember') this.isDestroyed = true
    this.heading = angularVelocity ? this.ageSeconds * angularVelocity : getAngle(this.velocity)
  }
}

function updateWander(enemy: Enemy, { random }: Arena, elapsedSeconds: number): void {
  const angle = enemy.velocity.length() > 0 ? getAngle(enemy.velocity) : random.nextDouble() * MathHelper.TwoPi
  enemy.velocity = createPolarVector(angle + (random.nextDouble() - 0.5) * 12 * elapsedSeconds, 105)
}

function createChaseBehavior(speed: number, steeringRate: number): EnemyDefinition['updateBehavior'] {
  return (enemy, { ship }, elapsedSeconds) =>
    enemy.steerTowards(createPolarVector(enemy.getAngleTo(ship), speed), steeringRate * elapsedSeconds)
}

/** Chases the ship, but moves perpendicular to the path of a nearby bullet. */
function updateDodge(enemy: Enemy, { ship, bullets }: Arena, elapsedSeconds: number): void {
  const nearbyBullet = bullets.find((bullet) => bullet.overlaps(enemy, 150))
  if (nearbyBullet) {
    const bulletAngle = getAngle(nearbyBullet.velocity)
    const side = MathHelper.wrapAngle(nearbyBullet.getAngleTo(enemy) - bulletAngle) < 0 ? -1 : 1
    enemy.steerTowards(createPolarVector(bulletAngle + side * MathHelper.PiOver2, 420), 12 * elapsedSeconds)
  } else enemy.steerTowards(createPolarVector(enemy.getAngleTo(ship), 200), 3 * elapsedSeconds)
}

/** Decelerates while turning towards the ship, then charges at the ship. */
function updateLunge(enemy: Enemy, { ship }: Arena, elapsedSeconds: number): void {
  if (enemy.cooldownSeconds < -1.4) {
    enemy.velocity = createPolarVector(enemy.getAngleTo(ship), 560)
    enemy.cooldownSeconds = 0.7
  } else if (enemy.cooldownSeconds < 0)
    enemy.steerTowards(createPolarVector(enemy.getAngleTo(ship), 25), 7 * elapsedSeconds)
}

/** Follows a figure-eight path and spawns rings of embers, at shorter intervals as `health` decreases. */
function updateCore(enemy: Enemy, arena: Arena, elapsedSeconds: number): void {
  const targetPosition = getFieldCenter()
  targetPosition.x += 400 * Math.sin(enemy.ageSeconds * 0.35)
  targetPosition.y += 150 * Math.sin(enemy.ageSeconds * 0.7)
  enemy.steerTowards(targetPosition.subtract(enemy.position), 2 * elapsedSeconds)
  if (enemy.cooldownSeconds > 0) return
  enemy.cooldownSeconds = 0.7 + enemy.health / enemy.definition.health
  arena.spawnRing('ember', enemy, 16, 190)
}
