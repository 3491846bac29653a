// The sample tests that require a display. The headless tests are in each sample's directory.
import assert from 'node:assert/strict'
import { Keys, Point, Vector3 } from 'cna-run'
import { startGame } from 'cna-run/testing'
import { pressKeys } from '../../samples/shared/testing.ts'
import Afterglow from '../../samples/shooter/game.ts'
import { FIELD } from '../../samples/shooter/rules/field.ts'
import Skyhold from '../../samples/tower-defence/game.ts'
import { getTileCenter } from '../../samples/tower-defence/rules/island.ts'
import { startBattle, stepWithoutDrawing } from '../../samples/tower-defence/testing.ts'
import { testOnEachDriver } from '../support/glDrivers.ts'

testOnEachDriver('shooter: bloom brightens the pixels next to a wall after device loss', () => {
  const readBlueNextToWall = (bloom: string) => {
    using play = startGame(Afterglow, {
      directory: '../../samples/shooter',
      renderer: 'opengl',
      dev: true,
      launchParameters: [`--bloom=${bloom}`],
    })
    pressKeys(play, Keys.F9, Keys.F10)
    return play.pixelAt(FIELD.center.x, FIELD.top - 8).b
  }
  assert.ok(readBlueNextToWall('on') > readBlueNextToWall('off') + 30)
})

testOnEachDriver('tower defence: a tower casts a shadow on lit grass, before and after device loss', () => {
  using play = startGame(Skyhold, { directory: '../../samples/tower-defence', renderer: 'opengl', dev: true })
  const { battle } = startBattle(play)
  play.mouseMove(0, 0)
  const { x, y } = play.game.scene.camera.projectToScreen(getTileCenter(new Point(7, 7)).add(new Vector3(0.5, 0, -0.2)))
  const readGroundPixel = () => {
    stepWithoutDrawing(play, 60)
    play.step()
    return play.pixelAt(Math.round(x), Math.round(y))
  }
  const litColor = readGroundPixel()
  assert.ok(litColor.g > 150 && litColor.g > litColor.r + 40, `${litColor} is not the colour of lit grass`)
  battle.buildTower(new Point(7, 7), 'cannon')
  const shadowColor = readGroundPixel()
  assert.ok(
    Math.abs(shadowColor.g - 0.7 * litColor.g) < 12,
    `${shadowColor} is not ${litColor} darkened by exactly one shadow`,
  )
  play.pressKey(Keys.F9)
  play.step(2)
  play.pressKey(Keys.F10)
  assert.deepEqual(readGroundPixel(), shadowColor)
})
