import { type Point, Vector3 } from 'cna-run'
import {
  BREAK_SECONDS,
  CHILL,
  CREEPS,
  type CreepKind,
  HEALTH_INCREASE_PER_WAVE,
  STARTING_GOLD,
  STARTING_LIVES,
  TOWERS,
  type TowerKind,
  WAVES,
} from './balance.ts'
import { Creep } from './Creep.ts'
import { getTerrain, ROAD } from './island.ts'
import { Tower } from './Tower.ts'

/** A homing projectile, which hits `target` when `progress` reaches 1. */
export interface Projectile {
  readonly tower: Tower
  readonly target: Creep
  progress: number
}

export type BattleEvent = 'build' | 'sell' | 'wave' | 'kill' | 'breach' | `${TowerKind}-shot` | `${TowerKind}-hit`

/** The state and rules of one battle. Deterministic, and independent of rendering and input devices. */
export class Battle {
  gold = STARTING_GOLD
  lives = STARTING_LIVES
  /** The number of waves started. */
  waveNumber = 0
  /** Seconds until the next wave. Decreases only during a break. */
  secondsUntilWave = BREAK_SECONDS
  towers: Tower[] = []
  creeps: Creep[] = []
  projectiles: Projectile[] = []
  #spawnQueue: CreepKind[] = []
  #secondsUntilSpawn = 0

  /** `onEvent` is called for each event that can trigger a sound or particle effect. */
  constructor(readonly onEvent: (event: BattleEvent, position: Vector3) => void = () => {}) {}

  get state(): 'break' | 'wave' | 'won' | 'lost' {
    if (this.lives === 0) return 'lost'
    if (this.remainingCreepCount > 0) return 'wave'
    return this.waveNumber === WAVES.length ? 'won' : 'break'
  }

  /** The number of creeps of the current wave that are alive or have not spawned yet. */
  get remainingCreepCount(): number {
    return this.creeps.length + this.#spawnQueue.length
  }

  getTower(tile: Point): Tower | undefined {
    return this.towers.find((tower) => tower.tile.equals(tile))
  }

  /** Returns the cost of building on `tile` or of upgrading its tower, or `null` if neither is possible. */
  getBuildCost(tile: Point, kind: TowerKind): number | null {
    const tower = this.getTower(tile)
    if (tower) return tower.upgradeCost
    return getTerrain(tile) === '.' ? TOWERS[kind].cost : null
  }

  canBuild(tile: Point, kind: TowerKind): boolean {
    return this.gold >= (this.getBuildCost(tile, kind) ?? Number.POSITIVE_INFINITY)
  }

  /** Builds a tower of `kind` on `tile`, or upgrades the existing tower. Returns true on success. */
  buildTower(tile: Point, kind: TowerKind): boolean {
    const cost = this.getBuildCost(tile, kind)
    if (cost === null || cost > this.gold) return false
    this.gold -= cost
    let tower = this.getTower(tile)
    if (tower) {
      tower.level++
      tower.totalCost += cost
      tower.ageSeconds = 0
    } else {
      tower = new Tower(kind, tile.clone())
      this.towers.push(tower)
    }
    this.onEvent('build', tower.position)
    return true
  }

  sellTower(tile: Point): void {
    const tower = this.getTower(tile)
    if (!tower) return
    this.gold += tower.refund
    this.towers = this.towers.filter((other) => other !== tower)
    this.onEvent('sell', tower.position)
  }

  /** Ends the break and awards one gold per remaining second. */
  startWave(): void {
    if (this.state !== 'break') return
    this.gold += Math.ceil(this.secondsUntilWave)
    this.secondsUntilWave = BREAK_SECONDS
    this.#spawnQueue = Object.entries(WAVES[this.waveNumber++]).flatMap(([kind, count]) => Array(count).fill(kind))
    this.#secondsUntilSpawn = 0
    this.onEvent('wave', ROAD[0])
  }

  update(elapsedSeconds: number): void {
    if (this.state === 'break') this.secondsUntilWave = Math.max(0, this.secondsUntilWave - elapsedSeconds)
    if (this.secondsUntilWave === 0) this.startWave()
    this.#updateSpawning(elapsedSeconds)
    for (const creep of this.creeps) creep.update(elapsedSeconds)
    for (const tower of this.towers) {
      const target = tower.updateTargeting(this.creeps, elapsedSeconds)
      if (!target) continue
      this.projectiles.push({ tower, target, progress: 0 })
      this.onEvent(`${tower.kind}-shot`, tower.position)
    }
    for (const projectile of this.projectiles) {
      projectile.progress += elapsedSeconds / TOWERS[projectile.tower.kind].flightSeconds
      if (projectile.progress >= 1) this.#applyHit(projectile)
    }
    this.projectiles = this.projectiles.filter((projectile) => projectile.progress < 1)
    this.#removeCreeps()
  }

  #updateSpawning(elapsedSeconds: number): void {
    this.#secondsUntilSpawn -= elapsedSeconds
    const kind = this.#secondsUntilSpawn <= 0 && this.#spawnQueue.shift()
    if (!kind) return
    this.creeps.push(new Creep(kind, 1 + HEALTH_INCREASE_PER_WAVE * (this.waveNumber - 1)))
    this.#secondsUntilSpawn = CREEPS[kind].spawnIntervalSeconds
  }

  #applyHit({ tower, target }: Projectile): void {
    for (const creep of this.creeps) {
      if (creep !== target && Vector3.distance(creep.position, target.position) >= TOWERS[tower.kind].splashRadius)
        continue
      creep.health -= tower.damage
      creep.secondsSinceHit = 0
      if (tower.kind === 'frost') creep.chillSeconds = CHILL.durationSeconds
    }
    this.onEvent(`${tower.kind}-hit`, target.position)
  }

  #removeCreeps(): void {
    for (const creep of this.creeps) {
      if (creep.health <= 0) {
        this.gold += CREEPS[creep.kind].bounty
        this.onEvent('kill', creep.position)
      } else if (creep.hasReachedKeep) {
        this.lives = Math.max(0, this.lives - CREEPS[creep.kind].damage)
        this.onEvent('breach', creep.position)
      }
    }
    this.creeps = this.creeps.filter((creep) => creep.health > 0 && !creep.hasReachedKeep)
  }
}
