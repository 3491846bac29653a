// Helpers for tests of this game.
import assert from 'node:assert/strict'
import type { Play } from 'cna-run/testing'
import type Skyhold from './game.ts'
import { BattleScreen } from './screens/BattleScreen.ts'

export function getBattleScreen(play: Play<Skyhold>): BattleScreen {
  const screen = [...play.game.components].find((component) => component instanceof BattleScreen)
  assert.ok(screen, 'game.components contains no BattleScreen')
  return screen
}

/** Clicks the first item of the title menu, and steps until the camera stops moving. */
export function startBattle(play: Play<Skyhold>): BattleScreen {
  play.step()
  play.click(480, 380)
  stepWithoutDrawing(play, 90)
  return getBattleScreen(play)
}

export function stepWithoutDrawing(play: Play<Skyhold>, tickCount: number): void {
  for (let tick = 0; tick < tickCount; tick++) {
    play.game.suppressDraw()
    play.step()
  }
}
