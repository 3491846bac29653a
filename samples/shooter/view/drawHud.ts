import { BlendState, Color, Rectangle, Vector2 } from 'cna-run'
import { drawText } from '../../shared/drawText.ts'
import type { Assets } from '../loadAssets.ts'
import { palette } from '../palette.ts'
import { type Arena, BREAK_SECONDS } from '../rules/Arena.ts'
import { FIELD } from '../rules/field.ts'
import { WAVES } from '../rules/waves.ts'
import type { SceneryRenderer } from './SceneryRenderer.ts'

const HUD_CENTER_Y = 32
export const SECONDARY_TEXT_COLOR = new Color(140, 150, 210)

export function formatScore(points: number): string {
  return String(points).replace(/\B(?=(\d{3})+$)/g, ',')
}

/** Draws the score, lives and bombs above the field, and the wave name during the break before a wave. */
export function drawHud(scenery: SceneryRenderer, fonts: Assets['fonts'], arena: Arena, highScore: number): void {
  const { batch, sprites } = scenery
  const { score, waveIndex, waveSeconds } = arena
  const centerX = FIELD.center.x
  const drawBar = (barBounds: Rectangle, fraction: number, color: Color) => {
    batch.fillRectangle(barBounds, color.multiply(0.25))
    batch.fillRectangle(
      new Rectangle(barBounds.x, barBounds.y, Math.round(barBounds.width * fraction), barBounds.height),
      color,
    )
  }

  batch.begin()
  drawText(batch, fonts.medium, formatScore(score.points), FIELD.left, HUD_CENTER_Y, Color.White, 'left')
  drawText(batch, fonts.medium, `×${score.multiplier}`, 210, HUD_CENTER_Y, palette.gem, 'left')
  drawBar(new Rectangle(270, HUD_CENTER_Y - 3, 90, 6), score.progress, palette.gem)
  drawText(batch, fonts.small, `WAVE ${waveIndex + 1} / ${WAVES.length}`, centerX, HUD_CENTER_Y, palette.ship)
  const bestScore = formatScore(Math.max(highScore, score.points))
  drawText(batch, fonts.small, `BEST  ${bestScore}`, FIELD.right, HUD_CENTER_Y, SECONDARY_TEXT_COLOR, 'right')
  const core = arena.enemies.find((enemy) => enemy.kind === 'core')
  if (core)
    drawBar(new Rectangle(centerX - 300, FIELD.bottom + 16, 600, 8), core.health / core.definition.health, palette.core)
  if (waveSeconds < 0) {
    const opacity = Math.min(1, 3 * -waveSeconds, 3 * (waveSeconds + BREAK_SECONDS))
    drawText(batch, fonts.medium, `WAVE ${waveIndex + 1}`, centerX, 190, palette.seeker.multiply(opacity))
    drawText(batch, fonts.large, WAVES[waveIndex].name.toUpperCase(), centerX, 245, Color.White.multiply(opacity))
  }
  batch.end()

  batch.begin({ blendState: BlendState.Additive })
  for (let lifeIndex = 0; lifeIndex < arena.lives; lifeIndex++) {
    scenery.drawSprite(sprites.ship, new Vector2(850 + lifeIndex * 32, HUD_CENTER_Y), -Math.PI / 2, 0.7)
  }
  for (let bombIndex = 0; bombIndex < arena.bombCount; bombIndex++) {
    scenery.drawSprite(sprites.bomb, new Vector2(980 + bombIndex * 30, HUD_CENTER_Y))
  }
  batch.end()
}
