import {
  ButtonState,
  Buttons,
  Color,
  DrawableGameComponent,
  GamePad,
  GamePadDeadZone,
  type GameTime,
  Keys,
  Mouse,
  PlayerIndex,
  Vector2,
} from 'cna-run'
import { controls, InputBinding, readMovement } from '../../shared/controls.ts'
import type Afterglow from '../game.ts'
import { palette } from '../palette.ts'
import { Arena, GEM_LIFETIME_SECONDS, MAX_BLAST_RADIUS } from '../rules/Arena.ts'
import { type Enemy, WARP_SECONDS } from '../rules/Enemy.ts'
import { getAngle } from '../rules/field.ts'
import type { ShipInput } from '../rules/Ship.ts'
import { WAVES } from '../rules/waves.ts'
import { ArenaEffects } from '../view/ArenaEffects.ts'
import { drawHud, formatScore } from '../view/drawHud.ts'
import type { SceneryRenderer } from '../view/SceneryRenderer.ts'
import { createBloomMenuItem, MenuOverlay } from './menus.ts'

/** The delay before the result menu opens, so that the last explosion finishes. */
const RESULT_DELAY_SECONDS = 2

/** The gameplay screen. Connects `arena` to input, rendering and audio. */
export class ArenaScreen extends DrawableGameComponent<Afterglow> {
  readonly #effects = new ArenaEffects(this.game.scenery, this.game.assets.sounds)
  readonly arena = new Arena((event, body) => this.#effects.handleEvent(event, body))
  readonly #mainMenuItem = { label: 'Main menu', onSelect: () => this.game.showTitleScreen() }
  #secondsSinceEnd = 0

  override update({ elapsedGameTime: { totalSeconds: elapsedSeconds } }: GameTime): void {
    const { arena, game } = this
    if (!arena.outcome && (controls.pause.wasPressed || !game.isActive)) {
      this.#showPauseMenu()
      return
    }
    arena.update(readPlayerInput(arena.ship.position), elapsedSeconds)
    this.#effects.update(arena)
    game.scenery.update(elapsedSeconds)
    if (arena.outcome) this.#secondsSinceEnd += elapsedSeconds
    if (this.#secondsSinceEnd > RESULT_DELAY_SECONDS) this.#showResultMenu()
  }

  override draw(): void {
    const { scenery, batch, assets, profile } = this.game
    scenery.begin()
    drawEntities(scenery, this.arena)
    batch.end()
    drawHud(scenery, assets.fonts, this.arena, profile.highScore)
  }

  /** Submits the score whenever the screen is disposed, including when the window closes. */
  protected override unloadContent(): void {
    this.game.profile.submitScore(this.arena.score.points)
  }

  #showPauseMenu(): void {
    const { game } = this
    const resumeGame = () => game.screens.pop()
    const items = [{ label: 'Resume', onSelect: resumeGame }, createBloomMenuItem(game), this.#mainMenuItem]
    game.screens.push(new MenuOverlay(game, 'PAUSED', WAVES[this.arena.waveIndex].name, items, resumeGame))
  }

  #showResultMenu(): void {
    const { game } = this
    const { outcome, score } = this.arena
    const subtitle = `${game.profile.submitScore(score.points) ? 'New best' : 'Score'}: ${formatScore(score.points)}`
    const items = [
      { label: 'Play again', onSelect: () => game.screens.replaceAll(new ArenaScreen(game)) },
      this.#mainMenuItem,
    ]
    game.screens.push(new MenuOverlay(game, outcome === 'won' ? 'YOU WIN' : 'GAME OVER', subtitle, items))
  }
}

const bombBinding = new InputBinding([Keys.Space], [Buttons.LeftTrigger, Buttons.RightTrigger, Buttons.RightShoulder])

/** Reads the keyboard, mouse and gamepad. Mouse aim is relative to `shipPosition`. */
function readPlayerInput(shipPosition: Vector2): ShipInput {
  const direction = readMovement()
  if (direction.length() > 1) direction.normalize()
  return {
    direction,
    fireAngle: readFireAngle(shipPosition),
    bombPressed: bombBinding.wasPressed || Mouse.wasPressed('right'),
  }
}

function readFireAngle(shipPosition: Vector2): number | null {
  // The default per-axis dead zone would bias the aim angle towards the axes.
  const stick = GamePad.getState(PlayerIndex.One, GamePadDeadZone.Circular).thumbSticks.right
  if (stick.length() > 0) return Math.atan2(-stick.y, stick.x)
  const mouse = Mouse.getState()
  return mouse.leftButton === ButtonState.Pressed
    ? getAngle(new Vector2(mouse.x, mouse.y).subtract(shipPosition))
    : null
}

/** The radius of the circle in the ring texture, in pixels. */
const RING_RADIUS = 116

/** Draws the entities of the arena. Call `scenery.begin()` first. */
function drawEntities(scenery: SceneryRenderer, { ship, enemies, bullets, gems, blast }: Arena): void {
  const { sprites } = scenery
  for (const enemy of enemies) drawEnemy(scenery, enemy)
  for (const { position, velocity } of bullets) scenery.drawSprite(sprites.bullet, position, getAngle(velocity))
  for (const { position, ageSeconds } of gems)
    scenery.drawSprite(sprites.gem, position, ageSeconds * 3, Math.min(1, GEM_LIFETIME_SECONDS - ageSeconds))
  if (blast) {
    const color = palette.ship.multiply(1 - blast.radius / MAX_BLAST_RADIUS)
    scenery.drawSprite(sprites.ring, blast.center, 0, blast.radius / RING_RADIUS, color)
  }
  if (ship.isDestroyed) return
  scenery.drawSprite(sprites.ship, ship.position, ship.heading)
  if (ship.isShielded)
    scenery.drawSprite(sprites.ring, ship.position, 0, (32 + 3 * Math.sin(ship.ageSeconds * 20)) / RING_RADIUS)
}

function drawEnemy(
  scenery: SceneryRenderer,
  { kind, position, heading, radius, ageSeconds, secondsSinceHit }: Enemy,
): void {
  const { sprites } = scenery
  const warpProgress = Math.min(1, ageSeconds / WARP_SECONDS)
  scenery.drawSprite(
    sprites[kind],
    position,
    heading,
    warpProgress + 0.06 * Math.sin(ageSeconds * 9),
    Color.White.multiply(warpProgress),
  )
  if (warpProgress < 1) {
    const ringScale = (radius * (4 - 3 * warpProgress)) / RING_RADIUS
    scenery.drawSprite(sprites.ring, position, 0, ringScale, palette[kind].multiply(0.4 + 0.6 * warpProgress))
  }
  if (secondsSinceHit < 0.06) scenery.drawSprite(sprites[kind], position, heading, 1.1)
}
