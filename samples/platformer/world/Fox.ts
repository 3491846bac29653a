import { MathHelper, type Vector2 } from 'cna-run'
import { type Level, TILE_SIZE, Tile } from './Level.ts'

const HALF_WIDTH = 5
const HEIGHT = 15
/** Collision tolerance, so that an edge in contact with a tile does not count as overlapping it. */
const SKIN_WIDTH = 0.01

// Units are world pixels and seconds.
const RUN_SPEED = 125
const GROUND_ACCELERATION = 1100
const AIR_ACCELERATION = 750
const GRAVITY = 900
const MAX_FALL_SPEED = 340
const JUMP_SPEED = 320
const SPRING_SPEED = 490

/** The time after leaving a ledge during which a jump is still accepted. */
const COYOTE_TIME_SECONDS = 0.1
/** The time for which a jump press is buffered before landing. */
const JUMP_BUFFER_SECONDS = 0.12
/** The maximum horizontal offset applied to avoid a ceiling corner, in world pixels. */
const MAX_CORNER_CORRECTION = 4

/** The player input for one tick. */
export interface FoxInput {
  /** From -1 (left) to 1 (right). */
  moveX: number
  jumpPressed: boolean
  jumpHeld: boolean
}

/** The player character's movement and tile collision. (`x`, `y`) is the bottom centre of the hitbox. */
export class Fox {
  x: number
  y: number
  velocityX = 0
  velocityY = 0
  /** 1 for right, -1 for left. */
  facingDirection = 1
  isGrounded = true
  /** The action performed in the last `update()`, if any. Triggers sound and particle effects. */
  lastAction: 'jump' | 'land' | 'spring' | undefined
  secondsSinceGrounded = 0
  secondsSinceJumpPressed = Number.POSITIVE_INFINITY
  /** Whether releasing the jump button shortens the ascent. False after a launch by a spring. */
  canShortenJump = false

  constructor(position: Vector2) {
    this.x = position.x
    this.y = position.y
  }

  update(level: Level, input: FoxInput, elapsedSeconds: number): void {
    this.lastAction = undefined
    this.applyMovement(input.moveX, elapsedSeconds)
    this.applyJumpAndGravity(input, elapsedSeconds)
    this.moveHorizontally(level, this.velocityX * elapsedSeconds)
    if (this.velocityY < 0) this.moveUp(level, -this.velocityY * elapsedSeconds)
    else this.moveDown(level, this.velocityY * elapsedSeconds)

    if (this.velocityY >= 0 && this.overlapsTile(level, Tile.Spring, this.y - 8)) {
      this.launchUpward(SPRING_SPEED, false)
      this.lastAction = 'spring'
    }
  }

  launchUpward(speed = JUMP_SPEED, canShortenJump = true): void {
    this.velocityY = -speed
    this.canShortenJump = canShortenJump
    this.isGrounded = false
    this.secondsSinceGrounded = this.secondsSinceJumpPressed = Number.POSITIVE_INFINITY
  }

  /** Returns whether the hitbox overlaps a square of side `sideLength` whose bottom centre is `position`. */
  overlapsSquare(position: Vector2, sideLength: number): boolean {
    return (
      Math.abs(position.x - this.x) < HALF_WIDTH + sideLength / 2 &&
      this.y > position.y - sideLength &&
      this.y - HEIGHT < position.y
    )
  }

  /** Returns whether the fox is below the level or in the lower half of a spike tile. */
  hasHitHazard(level: Level): boolean {
    const isOnSpikes =
      level.getTileAtPosition(this.x, this.y - SKIN_WIDTH) === Tile.Spikes &&
      (this.y - SKIN_WIDTH) % TILE_SIZE > TILE_SIZE / 2
    return isOnSpikes || this.y > level.height + HEIGHT
  }

  private applyMovement(direction: number, elapsedSeconds: number): void {
    const maxDelta = (this.isGrounded ? GROUND_ACCELERATION : AIR_ACCELERATION) * elapsedSeconds
    this.velocityX += MathHelper.clamp(direction * RUN_SPEED - this.velocityX, -maxDelta, maxDelta)
    if (direction !== 0) this.facingDirection = Math.sign(direction)
  }

  private applyJumpAndGravity({ jumpPressed, jumpHeld }: FoxInput, elapsedSeconds: number): void {
    this.secondsSinceGrounded = this.isGrounded ? 0 : this.secondsSinceGrounded + elapsedSeconds
    this.secondsSinceJumpPressed = jumpPressed ? 0 : this.secondsSinceJumpPressed + elapsedSeconds
    if (this.secondsSinceJumpPressed <= JUMP_BUFFER_SECONDS && this.secondsSinceGrounded <= COYOTE_TIME_SECONDS) {
      this.launchUpward()
      this.lastAction = 'jump'
    }
    const gravityScale = this.velocityY > 0 ? 1.2 : this.canShortenJump && !jumpHeld ? 2.6 : 1
    this.velocityY = Math.min(this.velocityY + GRAVITY * gravityScale * elapsedSeconds, MAX_FALL_SPEED)
  }

  private moveHorizontally(level: Level, distance: number): void {
    this.x += distance
    if (this.canOccupy(level, this.x)) return
    const edgeOffset = Math.sign(distance) * HALF_WIDTH
    this.x = Math.round((this.x + edgeOffset) / TILE_SIZE) * TILE_SIZE - edgeOffset
    this.velocityX = 0
  }

  private moveUp(level: Level, distance: number): void {
    this.y -= distance
    for (let offset = 0; offset <= MAX_CORNER_CORRECTION; offset++) {
      const x = [this.x + offset, this.x - offset].find((x) => this.canOccupy(level, x))
      if (x === undefined) continue
      this.x = x
      return
    }
    this.y = Math.ceil((this.y - HEIGHT) / TILE_SIZE) * TILE_SIZE + HEIGHT
    this.velocityY = 0
  }

  /** Only crossing the top edge of a tile stops a fall, so planks are one-way platforms. */
  private moveDown(level: Level, distance: number): void {
    const floorY = Math.ceil(this.y / TILE_SIZE) * TILE_SIZE
    const isLanding =
      this.y + distance >= floorY &&
      (this.overlapsTile(level, Tile.Ground, floorY) || this.overlapsTile(level, Tile.Plank, floorY))
    if (isLanding && !this.isGrounded) this.lastAction = 'land'
    if (isLanding) this.velocityY = 0
    this.y = isLanding ? floorY : this.y + distance
    this.isGrounded = isLanding
  }

  private canOccupy(level: Level, x: number): boolean {
    return [this.y - SKIN_WIDTH, this.y - HEIGHT + SKIN_WIDTH].every(
      (y) => !this.overlapsTile(level, Tile.Ground, y, x),
    )
  }

  /** Returns whether a horizontal segment of the hitbox's width, centred on (`x`, `y`), overlaps a `tile`. */
  private overlapsTile(level: Level, tile: string, y: number, x = this.x): boolean {
    return (
      level.getTileAtPosition(x - HALF_WIDTH + SKIN_WIDTH, y) === tile ||
      level.getTileAtPosition(x + HALF_WIDTH - SKIN_WIDTH, y) === tile
    )
  }
}
