import {
  Buttons,
  Color,
  DrawableGameComponent,
  GamePad,
  type GameTime,
  Keys,
  PlayerIndex,
  Rectangle,
  Vector2,
} from 'cna-run'
import { controls, InputBinding, readMovement } from '../../shared/controls.ts'
import { drawText } from '../../shared/drawText.ts'
import type Emberfox from '../game.ts'
import { formatTime, PANEL_COLOR, type SharedResources } from '../SharedResources.ts'
import type { Theme } from '../view/Theme.ts'
import { WorldView } from '../view/WorldView.ts'
import { World, type WorldEvent } from '../world/World.ts'
import { type DialogOptions, DialogScreen } from './DialogScreen.ts'

const jumpBinding = new InputBinding([Keys.Space, Keys.Up, Keys.W, Keys.Z], [Buttons.A])
/** Pitch offsets, in semitones, for consecutive embers collected less than 0.6 seconds apart. */
const EMBER_SEMITONES = [0, 2, 4, 7, 9, 12]
/** The delay before the result dialog opens, so that the particle effects finish. */
const RESULT_DELAY_SECONDS = 1.2

/** The gameplay screen. Connects `world` to input, rendering, audio and the saved progress. */
export class LevelScreen extends DrawableGameComponent<Emberfox> {
  readonly world: World
  readonly #view: WorldView
  #endTimeSeconds: number | undefined
  #lastEmber = { timeSeconds: Number.NEGATIVE_INFINITY, noteIndex: 0 }

  constructor(
    game: Emberfox,
    readonly levelIndex: number,
    theme: Theme,
  ) {
    super(game)
    this.world = new World(game.levels[levelIndex])
    this.#view = new WorldView(this.world, theme, game.resources.sprites)
    this.world.eventOccurred.add((_, { kind }) => this.#handleWorldEvent(kind))
  }

  override update(gameTime: GameTime): void {
    const { world } = this
    const elapsedSeconds = gameTime.elapsedGameTime.totalSeconds
    world.update(
      { moveX: readMovement().x, jumpPressed: jumpBinding.wasPressed, jumpHeld: jumpBinding.isDown },
      elapsedSeconds,
    )
    this.#view.update(elapsedSeconds)

    if (this.#endTimeSeconds === undefined) {
      if (controls.pause.wasPressed || !this.game.isActive) this.#openDialog(this.#createPauseOptions())
    } else if (world.timeSeconds - this.#endTimeSeconds >= RESULT_DELAY_SECONDS) {
      this.#openDialog(
        world.state === 'won' ? this.#createVictoryOptions(this.#endTimeSeconds) : this.#createDefeatOptions(),
      )
    }
    const vibrationStrength = this.enabled && (world.state === 'hurt' || world.state === 'lost') ? 0.4 : 0
    GamePad.setVibration(PlayerIndex.One, vibrationStrength, vibrationStrength)
  }

  override draw(): void {
    this.#view.draw()
    drawHud(this.game.resources, this.world, this.#endTimeSeconds ?? this.world.timeSeconds)
  }

  #handleWorldEvent(kind: WorldEvent['kind']): void {
    const { state, timeSeconds, collectedEmberCount } = this.world
    this.game.resources.sounds[kind].play(1, kind === 'ember' ? this.#advanceEmberPitch() : 0, 0)
    if (state === 'won' || state === 'lost') this.#endTimeSeconds = timeSeconds
    if (kind === 'win')
      this.game.progress.saveResult(this.levelIndex, { embers: collectedEmberCount, seconds: timeSeconds })
  }

  #advanceEmberPitch(): number {
    const { timeSeconds } = this.world
    const noteIndex =
      timeSeconds - this.#lastEmber.timeSeconds < 0.6
        ? Math.min(this.#lastEmber.noteIndex + 1, EMBER_SEMITONES.length - 1)
        : 0
    this.#lastEmber = { timeSeconds, noteIndex }
    return EMBER_SEMITONES[noteIndex] / 12
  }

  #openDialog(options: DialogOptions): void {
    this.game.screens.push(new DialogScreen(this.game, options))
  }

  #createPauseOptions(): DialogOptions {
    const resumeGame = () => this.game.screens.pop()
    const items = [{ label: 'Resume', onSelect: resumeGame }, this.#createLevelItem('Start again', this.levelIndex)]
    return { heading: 'Paused', subtitle: this.world.level.name, items, onCancel: resumeGame }
  }

  #createVictoryOptions(seconds: number): DialogOptions {
    const { collectedEmberCount, totalEmberCount } = this.world
    const subtitle = `${collectedEmberCount} of ${totalEmberCount} embers in ${formatTime(seconds)}`
    if (this.levelIndex === this.game.levels.length - 1) return { heading: 'Home at last!', subtitle, items: [] }
    const items = [
      this.#createLevelItem('Onwards', this.levelIndex + 1),
      this.#createLevelItem('Play it again', this.levelIndex),
    ]
    return { heading: 'Safe and warm', subtitle, items }
  }

  #createDefeatOptions(): DialogOptions {
    const items = [this.#createLevelItem('Try again', this.levelIndex)]
    return { heading: 'Out of hearts', subtitle: 'Hold the button to jump higher', items }
  }

  #createLevelItem(label: string, levelIndex: number) {
    return { label, onSelect: () => this.game.startLevel(levelIndex) }
  }
}

const FADE_SECONDS = 0.4

/** Draws the hearts, the ember count, the timer and the fade-in at the start of a level. */
function drawHud(resources: SharedResources, world: World, timerSeconds: number): void {
  const { batch, sprites, fonts } = resources
  const heartSlotCount = Math.max(world.heartCount, 3)
  const emberCounterX = 52 + heartSlotCount * 28
  resources.beginOverlay()
  batch.fillRectangle(new Rectangle(12, 12, emberCounterX + 90, 40), PANEL_COLOR.multiply(0.55))
  batch.fillRectangle(new Rectangle(696, 12, 92, 40), PANEL_COLOR.multiply(0.55))
  for (let slotIndex = 0; slotIndex < heartSlotCount; slotIndex++) {
    const color = slotIndex < world.heartCount ? Color.White : Color.Black.multiply(0.5)
    sprites.draw('heart', new Vector2(36 + slotIndex * 28, 46), 0, { scale: 2, color })
  }
  sprites.draw('ember', new Vector2(emberCounterX - 4, 46), world.timeSeconds, { scale: 2 })
  drawText(
    batch,
    fonts.menu,
    `${world.collectedEmberCount} / ${world.totalEmberCount}`,
    emberCounterX + 14,
    32,
    Color.White,
    'left',
  )
  drawText(batch, fonts.menu, formatTime(timerSeconds), 776, 32, Color.White, 'right')
  if (world.timeSeconds < FADE_SECONDS) {
    batch.fillRectangle(
      batch.graphicsDevice.viewport.bounds,
      PANEL_COLOR.multiply(1 - world.timeSeconds / FADE_SECONDS),
    )
  }
  batch.end()
}
