import { DrawableGameComponent, type GameTime, Vector2 } from 'cna-run'
import { drawText } from '../../shared/drawText.ts'
import type Afterglow from '../game.ts'
import { palette } from '../palette.ts'
import { FIELD } from '../rules/field.ts'
import { formatScore, SECONDARY_TEXT_COLOR } from '../view/drawHud.ts'
import { ArenaScreen } from './ArenaScreen.ts'
import { createBloomMenuItem, createMenu } from './menus.ts'

const FIREWORK_COLORS = [palette.drifter, palette.seeker, palette.dart, palette.splitter, palette.dodger]
const HELP_TEXT = 'Move: WASD or left stick        Shoot: mouse or right stick        Bomb: Space or trigger'

/** The logo and the main menu, drawn over a fireworks effect. */
export class AfterglowTitleScreen extends DrawableGameComponent<Afterglow> {
  readonly #menu = createMenu(this.game, [
    { label: 'Play', onSelect: () => this.game.screens.replaceAll(new ArenaScreen(this.game)) },
    createBloomMenuItem(this.game),
    { label: 'Quit', onSelect: () => this.game.exit() },
  ])
  #secondsUntilFirework = 0
  #fireworkCount = 0

  override update({ elapsedGameTime: { totalSeconds: elapsedSeconds } }: GameTime): void {
    const { scenery } = this.game
    this.#secondsUntilFirework -= elapsedSeconds
    if (this.#secondsUntilFirework <= 0) {
      const side = this.#fireworkCount % 2 ? 1 : -1
      const position = new Vector2(FIELD.center.x + side * (330 + 220 * Math.random()), 160 + 430 * Math.random())
      scenery.addExplosion(
        position,
        FIREWORK_COLORS[this.#fireworkCount++ % FIREWORK_COLORS.length],
        1 + 2 * Math.random(),
      )
      this.#secondsUntilFirework = 0.4
    }
    scenery.update(elapsedSeconds)
    this.#menu.update()
  }

  override draw(): void {
    const { batch, scenery, assets, profile } = this.game
    const centerX = FIELD.center.x
    scenery.begin()
    scenery.drawSprite(assets.sprites.logo, new Vector2(centerX, 220))
    batch.end()

    batch.begin()
    drawText(batch, assets.fonts.small, `BEST  ${formatScore(profile.highScore)}`, centerX, 325, palette.gem)
    this.#menu.draw(batch, centerX, 390)
    drawText(batch, assets.fonts.small, HELP_TEXT, centerX, 640, SECONDARY_TEXT_COLOR)
    batch.end()
  }
}
