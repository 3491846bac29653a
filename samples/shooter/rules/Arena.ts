import { MathHelper, Random, Vector2 } from 'cna-run'
import { Body } from './Body.ts'
import { Enemy, type EnemyKind } from './Enemy.ts'
import { createPolarVector } from './field.ts'
import { Ship, type ShipInput } from './Ship.ts'
import { formations, WAVES } from './waves.ts'

export const GEM_LIFETIME_SECONDS = 7
export const MAX_BLAST_RADIUS = 1100
export const BREAK_SECONDS = 2
const RESPAWN_SECONDS = 1.5
const BLAST_SPEED = 1100
const BLAST_DAMAGE = 30
const MIN_SPAWN_DISTANCE = 150

/** A gameplay event that triggers visual and sound effects. `onEvent` also receives the affected body. */
export type ArenaEvent = 'wave' | 'warp' | 'shot' | 'ricochet' | 'hit' | 'kill' | 'gem' | 'bomb' | 'death'

/** The game state and rules, independent of input devices and rendering so that they can be unit tested. */
export class Arena {
  readonly score = new Score()
  ship = new Ship()
  enemies: Enemy[] = []
  bullets: Body[] = []
  gems: Body[] = []
  /** The expanding blast of a bomb or a destroyed ship, or `null` if none is active. */
  blast: { center: Vector2; radius: number; damagedEnemies: Set<Enemy> } | null = null
  lives = 3
  bombCount = 3
  /** An index into `WAVES`. */
  waveIndex = 0
  /** Seconds since the start of the current wave. Negative during the break before the wave. */
  waveSeconds = -BREAK_SECONDS
  outcome: 'won' | 'lost' | null = null
  #spawnedGroupCount = 0
  #secondsUntilRespawn = 0

  constructor(
    readonly onEvent: (event: ArenaEvent, body: Body) => void,
    readonly random = new Random(),
  ) {}

  update(input: ShipInput, elapsedSeconds: number): void {
    if (!this.outcome) this.#updateWave(elapsedSeconds)
    if (this.ship.isDestroyed) this.#updateRespawn(elapsedSeconds)
    else this.#updateShip(input, elapsedSeconds)
    for (const enemy of this.enemies) enemy.update(this, elapsedSeconds)
    this.#separateEnemies(elapsedSeconds)
    this.#updateBullets(elapsedSeconds)
    this.#updateBlast(elapsedSeconds)
    this.#updateGems(elapsedSeconds)
    this.#checkShipCollision()
    this.enemies = this.enemies.filter(isActive)
    this.bullets = this.bullets.filter(isActive)
    this.gems = this.gems.filter(isActive)
  }

  /** Spawns `count` enemies in a ring around `source`, moving outwards at `speed`. */
  spawnRing(kind: EnemyKind, source: Enemy, count: number, speed: number): void {
    for (let index = 0; index < count; index++) {
      const outwardDirection = createPolarVector(source.heading + (MathHelper.TwoPi * index) / count)
      this.enemies.push(
        new Enemy(
          kind,
          source.position.add(outwardDirection.multiply(source.radius)),
          outwardDirection.multiply(speed),
        ),
      )
    }
  }

  #updateWave(elapsedSeconds: number): void {
    const { groups } = WAVES[this.waveIndex]
    this.waveSeconds += elapsedSeconds
    if (this.#spawnedGroupCount < groups.length) {
      const [startSeconds, count, kind, formation] = groups[this.#spawnedGroupCount]
      if (this.waveSeconds < startSeconds) return
      this.#spawnedGroupCount++
      for (let index = 0; index < count; index++)
        this.#spawnEnemy(kind, formations[formation](index, count, this.random))
    } else if (this.enemies.length === 0) {
      this.onEvent('wave', this.ship)
      if (this.waveIndex === WAVES.length - 1) this.outcome = 'won'
      else [this.waveIndex, this.waveSeconds, this.#spawnedGroupCount] = [this.waveIndex + 1, -BREAK_SECONDS, 0]
    }
  }

  #spawnEnemy(kind: EnemyKind, position: Vector2): void {
    const enemy = new Enemy(kind, position)
    if (enemy.overlaps(this.ship, MIN_SPAWN_DISTANCE)) this.#spawnEnemy(kind, formations.scattered(0, 1, this.random))
    else {
      this.enemies.push(enemy)
      this.onEvent('warp', enemy)
    }
  }

  #updateShip(input: ShipInput, elapsedSeconds: number): void {
    const { ship } = this
    ship.update(input, elapsedSeconds)
    const volley = input.fireAngle === null ? [] : ship.fireVolley(input.fireAngle, this.score.gunCount)
    this.bullets.push(...volley)
    if (volley.length > 0) this.onEvent('shot', ship)
    if (input.bombPressed && this.bombCount > 0 && !this.blast) {
      this.bombCount--
      this.#startBlast('bomb')
    }
  }

  #updateRespawn(elapsedSeconds: number): void {
    this.#secondsUntilRespawn -= elapsedSeconds
    if (this.#secondsUntilRespawn <= 0 && this.lives > 0) this.ship = new Ship()
  }

  /** Pushes overlapping enemies apart; otherwise enemies that chase the ship converge on one position. */
  #separateEnemies(elapsedSeconds: number): void {
    for (const enemy of this.enemies) {
      if (!enemy.isSolid || enemy.kind === 'core' || enemy.kind === 'ember') continue
      const neighbor = this.enemies.find((other) => other !== enemy && other.overlaps(enemy))
      if (neighbor)
        enemy.velocity = enemy.velocity.add(createPolarVector(neighbor.getAngleTo(enemy), 700 * elapsedSeconds))
    }
  }

  #updateBullets(elapsedSeconds: number): void {
    for (const bullet of this.bullets) {
      const hitWall = bullet.move(elapsedSeconds)
      const target = this.enemies.find((enemy) => enemy.isSolid && enemy.overlaps(bullet))
      bullet.isDestroyed = hitWall || target !== undefined
      if (bullet.isDestroyed) this.onEvent('ricochet', bullet)
      if (target && this.#damageEnemy(target, 1)) this.#awardKill(target)
    }
  }

  /** Expands the blast and damages each enemy in its radius once. These kills award no points. */
  #updateBlast(elapsedSeconds: number): void {
    const { blast } = this
    if (!blast) return
    blast.radius += BLAST_SPEED * elapsedSeconds
    for (const enemy of this.enemies) {
      if (!enemy.isSolid || blast.damagedEnemies.has(enemy)) continue
      if (Vector2.distance(enemy.position, blast.center) > blast.radius) continue
      blast.damagedEnemies.add(enemy)
      this.#damageEnemy(enemy, BLAST_DAMAGE)
    }
    if (blast.radius > MAX_BLAST_RADIUS) this.blast = null
  }

  #updateGems(elapsedSeconds: number): void {
    const { ship } = this
    for (const gem of this.gems) {
      const isAttracted = !ship.isDestroyed && gem.overlaps(ship, 130)
      gem.steerTowards(
        isAttracted ? createPolarVector(gem.getAngleTo(ship), 800) : Vector2.Zero,
        (isAttracted ? 9 : 2) * elapsedSeconds,
      )
      gem.move(elapsedSeconds)
      const isCollected = isAttracted && gem.overlaps(ship, 8)
      gem.isDestroyed = isCollected || gem.ageSeconds > GEM_LIFETIME_SECONDS
      if (!isCollected) continue
      this.score.gemCount++
      this.onEvent('gem', gem)
    }
  }

  #checkShipCollision(): void {
    const { ship } = this
    if (ship.isDestroyed || ship.isShielded || !this.enemies.some((enemy) => enemy.isSolid && enemy.overlaps(ship)))
      return
    ship.isDestroyed = true
    this.score.gemCount = 0
    this.#secondsUntilRespawn = RESPAWN_SECONDS
    if (--this.lives === 0) this.outcome = 'lost'
    this.#startBlast('death')
  }

  #startBlast(cause: 'bomb' | 'death'): void {
    this.blast = { center: this.ship.position.clone(), radius: 0, damagedEnemies: new Set() }
    this.onEvent(cause, this.ship)
  }

  /** Returns true if the damage destroyed `enemy`. */
  #damageEnemy(enemy: Enemy, amount: number): boolean {
    enemy.health -= amount
    enemy.secondsSinceHit = 0
    enemy.isDestroyed = enemy.health <= 0
    this.onEvent(enemy.isDestroyed ? 'kill' : 'hit', enemy)
    return enemy.isDestroyed
  }

  #awardKill(enemy: Enemy): void {
    if (enemy.definition.points === 0) return
    this.score.addPoints(enemy.definition.points)
    this.gems.push(
      new Body(enemy.position.clone(), 6, createPolarVector(this.random.nextDouble() * MathHelper.TwoPi, 90)),
    )
    if (enemy.kind === 'splitter') this.spawnRing('shard', enemy, 3, 260)
  }
}

function isActive(body: Body): boolean {
  return !body.isDestroyed
}

const GEMS_PER_MULTIPLIER = 5
const MAX_MULTIPLIER = 30

/** The points and the score multiplier. Gems raise the multiplier, and losing a life resets it. */
class Score {
  points = 0
  gemCount = 0

  get multiplier(): number {
    return Math.min(MAX_MULTIPLIER, 1 + Math.floor(this.gemCount / GEMS_PER_MULTIPLIER))
  }

  /** Progress towards the next multiplier, from 0 to 1. */
  get progress(): number {
    return this.multiplier === MAX_MULTIPLIER ? 1 : (this.gemCount % GEMS_PER_MULTIPLIER) / GEMS_PER_MULTIPLIER
  }

  /** The number of bullets per volley, which increases with `multiplier`. */
  get gunCount(): number {
    return this.multiplier >= 20 ? 4 : this.multiplier >= 5 ? 3 : 2
  }

  addPoints(points: number): void {
    this.points += points * this.multiplier
  }
}
