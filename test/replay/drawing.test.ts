import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { Color, Game, Rectangle, SpriteBatch } from 'cna-run'
import { replayGame, startGame } from 'cna-run/testing'
import fc from 'fast-check'
import { createDirectoryWithFiles, runCommand } from '../support/command.ts'
import { testWithDisplay } from '../support/display.ts'
import { testOnDriver } from '../support/glDrivers.ts'
import { createSceneGame, SETTINGS, SHADER_SETTINGS, SYSTEM_DRIVER_SETTINGS } from './createSceneGame.ts'
import { rewriteRecording } from './recordingLines.ts'

const DRAWING_DESYNC = /at frame 1: the draw commands differ/
const RUNS_PER_SETTING = 8

function drawScene(settings, options) {
  using play = startGame(createSceneGame(settings), options)
  play.step()
  return options.renderer === 'null' ? undefined : Buffer.from(play.screenshot().pixels)
}

/** Changes `name` in random scenes. The unchanged scene must replay, and one whose pixels differ must desync. */
async function checkSetting(t, name, renderer, fixedSettings = {}) {
  const record = join(createDirectoryWithFiles(t), 'run.replay')
  const values = [...SETTINGS, ...SHADER_SETTINGS, ...SYSTEM_DRIVER_SETTINGS].map((key) => [
    key,
    fc.integer({ min: 0, max: 3 }),
  ])
  const scenes = fc.noBias(fc.tuple(fc.record(Object.fromEntries(values)), fc.integer({ min: 1, max: 3 })))
  let differingCount = 0
  const property = fc.asyncProperty(scenes, async ([randomSettings, offset]) => {
    const originalSettings = { ...randomSettings, ...fixedSettings }
    const changedSettings = { ...originalSettings, [name]: (originalSettings[name] + offset) % 4 }
    const pixels = drawScene(originalSettings, { renderer, record })
    ;(await replayGame(createSceneGame(originalSettings), record)).dispose()
    if (drawScene(changedSettings, { renderer }).equals(pixels)) return
    differingCount++
    await assert.rejects(replayGame(createSceneGame(changedSettings), record), DRAWING_DESYNC)
  })
  await fc.assert(property, { seed: 3, numRuns: RUNS_PER_SETTING, endOnFailure: true })
  assert.ok(differingCount > 0, `no change of ${name} changed a pixel`)
}

for (const name of SETTINGS) {
  test(`a replay fails whenever a change of ${name} changes pixels`, (t) => checkSetting(t, name, 'software'))
}

for (const name of SHADER_SETTINGS) {
  testWithDisplay(`a replay fails whenever a change of ${name} changes pixels`, (t) =>
    checkSetting(t, name, 'opengl', { usesShaders: true }),
  )
}

for (const name of SYSTEM_DRIVER_SETTINGS) {
  testOnDriver('system', `a replay fails whenever a change of ${name} changes pixels`, (t) =>
    checkSetting(t, name, 'opengl', { usesSystemDriver: true }),
  )
}

for (const name of [...SHADER_SETTINGS, 'presentation']) {
  test(`a change of ${name} is detected on the null renderer`, async (t) => {
    const record = join(createDirectoryWithFiles(t), 'run.replay')
    using play = startGame(createSceneGame({ usesShaders: true }), { record })
    play.resize(500, 100)
    play.step()
    play.dispose()
    ;(await replayGame(createSceneGame({ usesShaders: true }), record)).dispose()
    await assert.rejects(replayGame(createSceneGame({ usesShaders: true, [name]: 1 }), record), DRAWING_DESYNC)
  })
}

test('a change of the first or the last sprite of a large batch is detected', async (t) => {
  const createGame = (changedIndex) =>
    class extends Game {
      draw() {
        const batch = new SpriteBatch(this.graphicsDevice)
        batch.begin()
        for (let index = 0; index < 700; index++) {
          batch.fillRectangle(new Rectangle(index, 0, 1, 1), index === changedIndex ? Color.Red : Color.White)
        }
        batch.end()
      }
    }
  const record = join(createDirectoryWithFiles(t), 'run.replay')
  using play = startGame(createGame(-1), { record })
  play.step()
  play.dispose()
  ;(await replayGame(createGame(-1), record)).dispose()
  for (const index of [0, 699]) await assert.rejects(replayGame(createGame(index), record), DRAWING_DESYNC)
})

test('a recording from a renderer with shaders is compared on one without', async (t) => {
  const record = join(createDirectoryWithFiles(t), 'run.replay')
  drawScene({}, { renderer: 'null', record })
  ;(await replayGame(createSceneGame({}), record, { renderer: 'software' })).dispose()
  await assert.rejects(replayGame(createSceneGame({ flip: 1 }), record, { renderer: 'software' }), DRAWING_DESYNC)
})

test('a warning is printed when drawing cannot be compared', async (t) => {
  class ShaderDependentGame extends Game {
    draw() {
      this.graphicsDevice.clear(this.graphicsDevice.supportsShaders ? Color.Red : Color.Blue)
    }
  }
  const logError = t.mock.method(console, 'error', () => {})
  const record = join(createDirectoryWithFiles(t), 'run.replay')
  using play = startGame(ShaderDependentGame, { record })
  play.step()
  play.dispose()
  ;(await replayGame(ShaderDependentGame, record, { renderer: 'software' })).dispose()
  rewriteRecording(record, readFileSync(record), (lines) =>
    lines.with(0, JSON.stringify({ ...JSON.parse(lines[0]), runtime: '99.0.0' })),
  )
  ;(await replayGame(Game, record)).dispose()
  const [firstWarning, secondWarning, ...rest] = logError.mock.calls.map((call) => call.arguments[0])
  assert.match(firstWarning, /drawing is not compared .* supportsShaders/)
  assert.match(secondWarning, /drawing is not compared .* '99.0.0'/)
  assert.deepEqual(rest, [])
})

testWithDisplay('a recording from an OpenGL window with statistics replays on every renderer', async (t) => {
  const scene = JSON.stringify(fileURLToPath(new URL('createSceneGame.ts', import.meta.url)))
  const directory = createDirectoryWithFiles(t, {
    'game.ts': `import { createSceneGame } from ${scene}
      export default createSceneGame({ flip: Number(process.env.FLIP ?? 0) })`,
  })
  const runGame = (args, env = {}) => runCommand(directory, ['game.ts', ...args], { SDL_AUDIODRIVER: 'dummy', ...env })
  const successResult = { status: 0, stdout: '', stderr: '' }
  assert.deepEqual(await runGame(['--renderer=opengl', '--stats', '--frames=5', '--record=a.replay']), successResult)
  for (const args of [['--headless'], ['--headless', '--screenshot=a.png'], ['--renderer=opengl']]) {
    assert.deepEqual(await runGame(['--replay=a.replay', ...args]), successResult)
  }
  const desyncResult = await runGame(['--replay=a.replay', '--headless'], { FLIP: '1' })
  assert.match(desyncResult.stderr, /the draw commands differ/)
  assert.equal(desyncResult.status, 1)
})
