import { Color, SamplerState, Vector2 } from 'cna-run'
import { Tile } from '../world/Level.ts'
import type { World, WorldEvent } from '../world/World.ts'
import { Camera, VIEW_SIZE } from './Camera.ts'
import { drawTiles } from './drawTiles.ts'
import { type BurstOptions, SparkEmitter } from './SparkEmitter.ts'
import type { SpriteSheet } from './SpriteSheet.ts'
import { drawBackground, type Theme } from './Theme.ts'

export const ACCENT_COLOR = new Color(255, 214, 102)
const DUST_COLOR = new Color(255, 244, 224).multiply(0.7)
const GLOW_COLOR = new Color(120, 72, 20)

interface EventEffect extends BurstOptions {
  /** The distance of the burst above the event's position, in world pixels. */
  burstOffsetY?: number
  /** Added to the fox's vertical scale and subtracted from the horizontal scale. */
  stretchAmount?: number
  /** The camera shake amplitude, in world pixels. */
  shakeAmplitude?: number
}

const EVENT_EFFECTS: Record<WorldEvent['kind'], EventEffect> = {
  jump: { count: 4, maxSpeed: 30, color: DUST_COLOR, stretchAmount: 0.25 },
  land: { count: 6, maxSpeed: 40, color: DUST_COLOR, stretchAmount: -0.25 },
  spring: { count: 12, maxSpeed: 80, color: Color.Pink, stretchAmount: 0.45 },
  ember: { count: 9, maxSpeed: 70, color: ACCENT_COLOR, burstOffsetY: 8 },
  heart: { count: 16, maxSpeed: 80, color: Color.HotPink, burstOffsetY: 8 },
  lantern: { count: 24, maxSpeed: 100, color: ACCENT_COLOR, burstOffsetY: 20 },
  stomp: { count: 16, maxSpeed: 100, color: Color.Plum, burstOffsetY: 5, stretchAmount: 0.25, shakeAmplitude: 2 },
  hurt: { count: 36, maxSpeed: 160, color: Color.Coral, burstOffsetY: 8, shakeAmplitude: 5 },
  win: { count: 70, maxSpeed: 220, color: ACCENT_COLOR, burstOffsetY: 12 },
}

/** Renders `world` without modifying it, so the simulation is independent of rendering. */
export class WorldView {
  readonly #camera: Camera
  readonly #sparkEmitter = new SparkEmitter()
  readonly #treePositions: Vector2[]
  readonly #springPositions: Vector2[]
  #stretchAmount = 0

  constructor(
    readonly world: World,
    readonly theme: Theme,
    readonly sprites: SpriteSheet,
  ) {
    this.#camera = new Camera(world.level, world.fox)
    this.#treePositions = world.level.findTilePositions(Tile.Tree)
    this.#springPositions = world.level.findTilePositions(Tile.Spring)
    world.eventOccurred.add((_, { kind, position }) => {
      const {
        burstOffsetY = 0,
        stretchAmount = this.#stretchAmount,
        shakeAmplitude = this.#camera.shakeAmplitude,
        ...burstOptions
      } = EVENT_EFFECTS[kind]
      this.#sparkEmitter.emitBurst(new Vector2(position.x, position.y - burstOffsetY), burstOptions)
      this.#stretchAmount = stretchAmount
      this.#camera.shakeAmplitude = shakeAmplitude
    })
  }

  update(elapsedSeconds: number): void {
    this.#camera.update(this.world.fox, elapsedSeconds)
    this.#sparkEmitter.update(elapsedSeconds)
    this.#stretchAmount *= Math.exp(-10 * elapsedSeconds)
  }

  draw(): void {
    const { level, timeSeconds } = this.world
    const { batch } = this.sprites
    const { topLeft, transform } = this.#camera
    drawBackground(batch, this.theme, topLeft.x, level.height - VIEW_SIZE.height - topLeft.y, timeSeconds)

    batch.begin({ samplerState: SamplerState.PointClamp, transformMatrix: transform })
    const { tree } = this.theme
    const treeOrigin = new Vector2(tree.width / 2, tree.height)
    for (const position of this.#treePositions) batch.draw(tree, position, null, Color.White, 0, treeOrigin)
    drawTiles(batch, this.theme, level, topLeft)
    this.#drawObjects()
    this.#drawEnemies()
    if (this.world.state === 'playing') this.#drawFox()
    this.#sparkEmitter.draw(batch)
    batch.end()
  }

  #drawObjects(): void {
    const { sprites } = this
    const { den, lanterns, embers, heartPickups, timeSeconds } = this.world
    const applyHoverOffset = (position: Vector2) =>
      new Vector2(position.x, position.y + 1.5 * Math.sin(timeSeconds * 3 + position.x / 20))
    sprites.draw('den', den)
    sprites.drawGlow(den, 8, 34 + 2 * Math.sin(timeSeconds * 2), GLOW_COLOR)
    for (const position of this.#springPositions) sprites.draw('spring', position, timeSeconds)
    for (const { position, isLit } of lanterns) {
      sprites.draw(isLit ? 'litLantern' : 'lantern', position, timeSeconds)
      if (isLit) sprites.drawGlow(position, 20, 36 + Math.sin(timeSeconds * 9), GLOW_COLOR)
    }
    for (const position of embers) {
      if (!this.#isInView(position)) continue
      sprites.drawGlow(applyHoverOffset(position), 6, 14, GLOW_COLOR)
      sprites.draw('ember', applyHoverOffset(position), timeSeconds + position.x / 50)
    }
    for (const position of heartPickups) sprites.draw('heart', applyHoverOffset(position))
  }

  #drawEnemies(): void {
    const { enemies, timeSeconds } = this.world
    for (const enemy of enemies) {
      const position = enemy.getPosition(timeSeconds)
      this.sprites.draw(enemy.kind, position, timeSeconds, {
        facingDirection: enemy.getPosition(timeSeconds + 0.01).x - position.x,
      })
    }
  }

  #drawFox(): void {
    const { fox, timeSeconds, isInvulnerable } = this.world
    const groundAnimation = Math.abs(fox.velocityX) > 10 ? 'run' : 'idle'
    const airAnimation = fox.velocityY < 0 ? 'rise' : 'fall'
    this.sprites.draw(fox.isGrounded ? groundAnimation : airAnimation, new Vector2(fox.x, fox.y), timeSeconds, {
      facingDirection: fox.facingDirection,
      scale: Math.abs(this.#stretchAmount) < 0.03 ? 1 : new Vector2(1 - this.#stretchAmount, 1 + this.#stretchAmount),
      color: Color.White.multiply(isInvulnerable && timeSeconds % 0.2 < 0.1 ? 0.4 : 1),
    })
  }

  #isInView({ x }: Vector2): boolean {
    return Math.abs(x - this.#camera.topLeft.x - VIEW_SIZE.width / 2) < VIEW_SIZE.width / 2 + 20
  }
}
