import { Color, DrawableGameComponent, type GameTime, Point, Rectangle } from 'cna-run'
import { drawText } from '../../shared/drawText.ts'
import type Skyhold from '../game.ts'
import { Battle } from '../rules/Battle.ts'
import { ACCENT_COLOR, PANEL_COLOR, SCREEN_HEIGHT, SCREEN_WIDTH } from '../view/Hud.ts'
import { createMenu } from './MenuScreen.ts'

const HELP_LINES = [
  'Mouse: click to build or upgrade, drag with the right button to look around, scroll to zoom',
  'Keys: arrows and Space, 1 2 3 choose, X sells, Q E turn, R F zoom, Shift hurries',
  'Pad: left stick and A, bumpers choose, X sells, right stick and triggers look, B hurries',
]

/** The main menu, drawn over a demo battle without sound effects. */
export class SkyholdTitleScreen extends DrawableGameComponent<Skyhold> {
  readonly #menu = createMenu(this.game, [
    { label: 'Defend the island', onSelect: () => this.game.startBattle() },
    { label: 'Quit', onSelect: () => this.game.exit() },
  ])
  #demoBattle = this.#createDemoBattle()
  #yaw = -0.6

  override update({ elapsedGameTime: { totalSeconds: elapsedSeconds } }: GameTime): void {
    if (this.#demoBattle.state === 'won' || this.#demoBattle.state === 'lost')
      this.#demoBattle = this.#createDemoBattle()
    this.#demoBattle.startWave()
    this.#demoBattle.update(elapsedSeconds)
    this.#yaw += 0.08 * elapsedSeconds
    this.game.scene.camera.setTitlePose(this.#yaw)
    this.game.scene.update(elapsedSeconds)
    this.#menu.update()
  }

  override draw(): void {
    const { batch, assets, scene } = this.game
    scene.draw(this.#demoBattle)
    batch.begin()
    drawText(batch, assets.titleFont, 'SKYHOLD', SCREEN_WIDTH / 2, 66, ACCENT_COLOR)
    batch.fillRectangle(new Rectangle(SCREEN_WIDTH / 2 - 122, 356, 244, 92), PANEL_COLOR)
    this.#menu.draw(batch, SCREEN_WIDTH / 2, 368)
    batch.fillRectangle(new Rectangle(0, SCREEN_HEIGHT - 72, SCREEN_WIDTH, 72), PANEL_COLOR)
    for (const [row, line] of HELP_LINES.entries())
      drawText(batch, assets.smallFont, line, SCREEN_WIDTH / 2, SCREEN_HEIGHT - 55 + 19 * row, Color.White)
    batch.end()
  }

  #createDemoBattle(): Battle {
    const battle = new Battle((event, position) => this.game.scene.particles.emitBurst(event, position))
    battle.gold = 1000
    battle.buildTower(new Point(5, 3), 'cannon')
    battle.buildTower(new Point(6, 4), 'frost')
    battle.buildTower(new Point(8, 3), 'ballista')
    battle.buildTower(new Point(9, 5), 'ballista')
    return battle
  }
}
