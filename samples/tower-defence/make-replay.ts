// Records a bot winning the battle. Run after changing the game: node --import tsx samples/tower-defence/make-replay.ts
import assert from 'node:assert/strict'
import { fileURLToPath } from 'node:url'
import { Keys, Point } from 'cna-run'
import { type Play, startGame } from 'cna-run/testing'
import Skyhold from './game.ts'
import { TOWER_KINDS, type TowerKind } from './rules/balance.ts'
import { getTileCenter } from './rules/island.ts'
import { BattleScreen } from './screens/BattleScreen.ts'

/** Purchases in order, each made as soon as it is affordable. A repeated tile is an upgrade. */
const BUILD_ORDER: [TowerKind, number, number][] = [
  ['cannon', 5, 4],
  ['ballista', 8, 3],
  ['ballista', 3, 3],
  ['frost', 6, 3],
  ['ballista', 8, 3],
  ['cannon', 9, 5],
  ['cannon', 5, 4],
  ['ballista', 3, 3],
  ['ballista', 8, 3],
  ['frost', 11, 4],
  ['cannon', 9, 5],
  ['cannon', 5, 4],
  ['ballista', 3, 3],
  ['ballista', 6, 6],
  ['ballista', 6, 6],
]

/** Starts a battle from the title screen and plays it to the end with mouse and keyboard input. */
function playBattle(play: Play<Skyhold>): BattleScreen {
  play.step(30)
  play.pressKey(Keys.Enter)
  play.step(45)
  const screen = play.game.screens.top
  if (!(screen instanceof BattleScreen)) throw new Error('Enter did not start a battle.')
  const pendingBuilds = BUILD_ORDER.map(([kind, x, y]) => ({ kind, tile: new Point(x, y) }))
  play.keyDown(Keys.LeftShift)
  while (screen.enabled) {
    if (pendingBuilds[0] && screen.battle.canBuild(pendingBuilds[0].tile, pendingBuilds[0].kind)) {
      const [{ kind, tile }] = pendingBuilds.splice(0, 1)
      const { x, y } = play.game.scene.camera.projectToScreen(getTileCenter(tile))
      play.pressKey([Keys.D1, Keys.D2, Keys.D3][TOWER_KINDS.indexOf(kind)])
      play.click(Math.round(x), Math.round(y))
    } else if (screen.battle.state === 'break') play.pressKey(Keys.N)
    play.step(10)
  }
  return screen
}

using play = startGame(Skyhold, { record: fileURLToPath(new URL('win.replay', import.meta.url)) })
assert.equal(playBattle(play).battle.state, 'won')
play.step(120)
