import { GameEvent, Vector2 } from 'cna-run'
import { createEnemies, ENEMY_SIZE, type Enemy } from './enemies.ts'
import { Fox, type FoxInput } from './Fox.ts'
import { type Level, Tile } from './Level.ts'

const MAX_HEARTS = 5
const RESPAWN_SECONDS = 0.9
const INVULNERABILITY_SECONDS = 1.5

/** A gameplay event that triggers sound and particle effects. */
export interface WorldEvent {
  kind: 'jump' | 'land' | 'spring' | 'ember' | 'heart' | 'lantern' | 'stomp' | 'hurt' | 'win'
  position: Vector2
}

/** The state and rules of one attempt at a level, independent of rendering, audio and input devices. */
export class World {
  readonly eventOccurred = new GameEvent<WorldEvent>()
  readonly embers: Set<Vector2>
  readonly heartPickups: Set<Vector2>
  readonly enemies: Set<Enemy>
  readonly lanterns: { position: Vector2; isLit: boolean }[]
  readonly den: Vector2
  readonly totalEmberCount: number
  state: 'playing' | 'hurt' | 'won' | 'lost' = 'playing'
  fox: Fox
  heartCount = 3
  /** Seconds since the start of the level. */
  timeSeconds = 0
  #checkpoint: Vector2
  #lastHurtSeconds = Number.NEGATIVE_INFINITY

  constructor(readonly level: Level) {
    this.embers = new Set(level.findTilePositions(Tile.Ember))
    this.heartPickups = new Set(level.findTilePositions(Tile.Heart))
    this.enemies = new Set(createEnemies(level))
    this.lanterns = level.findTilePositions(Tile.Lantern).map((position) => ({ position, isLit: false }))
    this.den = level.findTilePositions(Tile.Den)[0]
    this.totalEmberCount = this.embers.size
    this.#checkpoint = level.findTilePositions(Tile.Start)[0]
    this.fox = new Fox(this.#checkpoint)
  }

  get collectedEmberCount(): number {
    return this.totalEmberCount - this.embers.size
  }

  /** True until `INVULNERABILITY_SECONDS` after a respawn. Enemies cause no damage during that time. */
  get isInvulnerable(): boolean {
    return this.timeSeconds - this.#lastHurtSeconds < RESPAWN_SECONDS + INVULNERABILITY_SECONDS
  }

  update(input: FoxInput, elapsedSeconds: number): void {
    this.timeSeconds += elapsedSeconds
    if (this.state === 'playing') this.#updateGameplay(input, elapsedSeconds)
    else if (this.state === 'hurt' && this.timeSeconds - this.#lastHurtSeconds >= RESPAWN_SECONDS) {
      this.fox = new Fox(this.#checkpoint)
      this.state = 'playing'
    }
  }

  #updateGameplay(input: FoxInput, elapsedSeconds: number): void {
    const { fox, level } = this
    const previousFoxY = fox.y
    fox.update(level, input, elapsedSeconds)
    if (fox.lastAction) this.#raiseEvent(fox.lastAction)
    this.#collectPickups()
    const isHit = this.#resolveEnemyCollisions(previousFoxY)
    if (fox.overlapsSquare(this.den, 16)) {
      this.state = 'won'
      this.#raiseEvent('win', this.den)
    } else if (isHit || fox.hasHitHazard(level)) {
      this.state = --this.heartCount > 0 ? 'hurt' : 'lost'
      this.#lastHurtSeconds = this.timeSeconds
      this.#raiseEvent('hurt')
    }
  }

  #collectPickups(): void {
    for (const ember of this.embers) {
      if (!this.fox.overlapsSquare(ember, 16)) continue
      this.embers.delete(ember)
      this.#raiseEvent('ember', ember)
    }
    for (const heart of this.heartPickups) {
      if (!this.fox.overlapsSquare(heart, 16)) continue
      this.heartPickups.delete(heart)
      this.heartCount = Math.min(this.heartCount + 1, MAX_HEARTS)
      this.#raiseEvent('heart', heart)
    }
    for (const lantern of this.lanterns) {
      // Only x is compared, so that a jump cannot skip a checkpoint.
      if (lantern.isLit || Math.abs(this.fox.x - lantern.position.x) > 10) continue
      lantern.isLit = true
      this.#checkpoint = lantern.position
      this.#raiseEvent('lantern', lantern.position)
    }
  }

  /** Removes the enemies that the fox lands on. Returns true if any other enemy damages the fox. */
  #resolveEnemyCollisions(previousFoxY: number): boolean {
    let isHit = false
    for (const enemy of this.enemies) {
      const position = enemy.getPosition(this.timeSeconds)
      if (!this.fox.overlapsSquare(position, ENEMY_SIZE)) continue
      if (this.fox.y > previousFoxY && previousFoxY < position.y - 2) {
        this.enemies.delete(enemy)
        this.fox.launchUpward()
        this.#raiseEvent('stomp', position)
      } else isHit = !this.isInvulnerable
    }
    return isHit
  }

  #raiseEvent(kind: WorldEvent['kind'], position = new Vector2(this.fox.x, this.fox.y)): void {
    this.eventOccurred.raise(this, { kind, position })
  }
}
