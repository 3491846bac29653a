import { Color, type Point, Rectangle, type SpriteBatch, Vector2 } from 'cna-run'
import { drawText } from '../../shared/drawText.ts'
import type { Assets } from '../Assets.ts'
import type { Battle } from '../rules/Battle.ts'
import { TOWER_KINDS, TOWERS, type TowerKind, WAVES } from '../rules/balance.ts'
import type { OrbitCamera } from './OrbitCamera.ts'

export const SCREEN_WIDTH = 960
export const SCREEN_HEIGHT = 540
export const ACCENT_COLOR = new Color(255, 208, 84)
export const PANEL_COLOR = new Color(26, 28, 58).multiply(0.8)

const SECONDARY_TEXT_COLOR = new Color(196, 204, 232)
const TOOLTIP_BOUNDS = new Rectangle(12, SCREEN_HEIGHT - 62, 184, 50)
const TOWER_COLORS = { ballista: Color.Tomato, cannon: ACCENT_COLOR, frost: Color.SkyBlue }

/** The bounds of the clickable buttons, in back buffer pixels. */
export const BUTTONS = {
  ballista: new Rectangle(246, SCREEN_HEIGHT - 62, 150, 50),
  cannon: new Rectangle(405, SCREEN_HEIGHT - 62, 150, 50),
  frost: new Rectangle(564, SCREEN_HEIGHT - 62, 150, 50),
  wave: new Rectangle(SCREEN_WIDTH - 232, 12, 220, 58),
}

/** The 2D overlay of a battle: health bars, lives, gold, wave status and tower cards. */
export class Hud {
  constructor(
    readonly batch: SpriteBatch,
    readonly assets: Assets,
    readonly camera: OrbitCamera,
    readonly battle: Battle,
  ) {}

  draw(selectedKind: TowerKind, tile: Point | null): void {
    this.batch.begin()
    this.#drawHealthBars()
    if (tile) this.#drawTowerTooltip(tile)
    this.#drawLivesAndGold()
    this.#drawWaveStatus()
    for (const kind of TOWER_KINDS) this.#drawCard(kind, kind === selectedKind)
    this.batch.end()
  }

  #drawHealthBars(): void {
    for (const { kind, position, health, maxHealth } of this.battle.creeps) {
      if (health === maxHealth) continue
      const { x, y } = this.camera.projectToScreen(position, kind === 'king' ? 1.8 : kind === 'slime' ? 0.8 : 1.2)
      const width = kind === 'king' ? 56 : 22
      const [left, top, healthFraction] = [Math.round(x - width / 2), Math.round(y), health / maxHealth]
      this.batch.fillRectangle(new Rectangle(left - 1, top - 1, width + 2, 5), PANEL_COLOR)
      this.batch.fillRectangle(
        new Rectangle(left, top, Math.ceil(width * healthFraction), 3),
        Color.lerp(Color.OrangeRed, Color.GreenYellow, healthFraction),
      )
    }
  }

  #drawTowerTooltip(tile: Point): void {
    const tower = this.battle.getTower(tile)
    if (!tower) return
    const { batch, assets } = this
    const upgradeLabel = tower.upgradeCost === null ? 'Top level' : `Upgrade ${tower.upgradeCost}`
    batch.fillRectangle(TOOLTIP_BOUNDS, PANEL_COLOR)
    drawText(
      batch,
      assets.smallFont,
      `${TOWERS[tower.kind].name}, level ${tower.level}`,
      TOOLTIP_BOUNDS.center.x,
      TOOLTIP_BOUNDS.y + 15,
      TOWER_COLORS[tower.kind],
    )
    drawText(
      batch,
      assets.smallFont,
      `${upgradeLabel}  ·  X sells ${tower.refund}`,
      TOOLTIP_BOUNDS.center.x,
      TOOLTIP_BOUNDS.y + 35,
    )
  }

  #drawLivesAndGold(): void {
    const { batch, assets, battle } = this
    batch.fillRectangle(new Rectangle(12, 12, 184, 40), PANEL_COLOR)
    batch.draw(assets.heartIcon, new Vector2(22, 20), Color.White)
    drawText(batch, assets.font, `${battle.lives}`, 52, 32, Color.White, 'left')
    batch.draw(assets.coinIcon, new Vector2(102, 20), Color.White)
    drawText(batch, assets.font, `${battle.gold}`, 132, 32, ACCENT_COLOR, 'left')
  }

  #drawWaveStatus(): void {
    const { batch, assets, battle } = this
    const isBreak = battle.state === 'break'
    const { x } = BUTTONS.wave.center
    const remainingSeconds = Math.ceil(battle.secondsUntilWave)
    const heading = isBreak
      ? `Wave ${battle.waveNumber + 1} in ${remainingSeconds}`
      : `Wave ${battle.waveNumber} of ${WAVES.length}`
    const subtitle = isBreak
      ? `Call it now for ${remainingSeconds} gold: N or (Y)`
      : `${battle.remainingCreepCount} left`
    batch.fillRectangle(BUTTONS.wave, PANEL_COLOR)
    if (isBreak) batch.drawRectangle(BUTTONS.wave, ACCENT_COLOR, 2)
    drawText(batch, assets.font, heading, x, 32)
    drawText(batch, assets.smallFont, subtitle, x, 55, isBreak ? ACCENT_COLOR : SECONDARY_TEXT_COLOR)
  }

  #drawCard(kind: TowerKind, isSelected: boolean): void {
    const { batch, assets } = this
    const { name, hint, cost } = TOWERS[kind]
    const cardBounds = BUTTONS[kind]
    batch.fillRectangle(cardBounds, PANEL_COLOR)
    if (isSelected) batch.drawRectangle(cardBounds, TOWER_COLORS[kind], 2)
    drawText(batch, assets.font, name, cardBounds.x + 12, cardBounds.y + 17, TOWER_COLORS[kind], 'left')
    drawText(
      batch,
      assets.smallFont,
      `${TOWER_KINDS.indexOf(kind) + 1}  ${hint}`,
      cardBounds.x + 12,
      cardBounds.y + 37,
      SECONDARY_TEXT_COLOR,
      'left',
    )
    drawText(
      batch,
      assets.font,
      `${cost}`,
      cardBounds.right - 10,
      cardBounds.y + 17,
      cost <= this.battle.gold ? Color.White : Color.Gray,
      'right',
    )
  }
}
