import assert from 'node:assert/strict'
import { readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { addonNames } from '../../native-platform/addons/addons.ts'
import {
  captureScreenshot,
  closeWindow,
  findWindow,
  focusWindow,
  listWindows,
  runXdotool,
  skipWithoutDisplay,
  startDisplay,
  waitUntil,
} from '../support/display.ts'
import { createTemporaryDirectory, NO_COMPILER_ENV, Project, type RunningProcess } from '../support/Project.ts'
import { runPacked, startPacked } from '../support/packedGame.ts'

/** Returns the column at which the ship's blue dome starts, or -1. */
async function findShipColumn(window: string): Promise<number> {
  const screenshot = await captureScreenshot(window)
  const row = Array.from({ length: screenshot.width }, (_, x) => screenshot.getPixel(x, 428))
  return row.findIndex(([r, g, b]) => r < 150 && g > 200 && b > 220)
}

async function playAndClose(game: RunningProcess, title: string): Promise<void> {
  const window = await findWindow(title)
  await focusWindow(window)
  await waitUntil('the ship', async () => (await findShipColumn(window)) > 0)
  await runXdotool('keydown', 'Right')
  await waitUntil('the ship to move right', async () => (await findShipColumn(window)) > 500)
  await runXdotool('keyup', 'Right')
  await closeWindow(window)
  assert.equal((await game.ended).status, 0, game.output())
}

test('init, run, watch, test and pack produce a game that runs without the project', {
  skip: skipWithoutDisplay,
}, async (t) => {
  await startDisplay()
  const project = await Project.install()
  project.addAddons(addonNames)
  const display = { DISPLAY: process.env.DISPLAY }
  const runSuccessfully = async (commandLine: string, env = {}) => {
    const { status, output } = await project.runShell(commandLine, env)
    assert.equal(status, 0, output)
    return output
  }
  const killAfterTest = (running: RunningProcess) => {
    t.after(() => running.child.kill())
    return running
  }

  assert.match(await runSuccessfully('npx cna-run init'), /npm start/)
  await runSuccessfully('npm start -- --headless --frames 60')
  await playAndClose(killAfterTest(project.startCommand(['game.ts'], display)), 'Star Catcher')

  const watchProcess = killAfterTest(project.startCommand(['game.ts', '--watch'], display))
  const firstWindow = await findWindow('Star Catcher')
  await waitUntil('the ship', async () => (await findShipColumn(firstWindow)) > 0)
  project.writeFile('Content/star.png', readFileSync(join(project.directory, 'Content/star.png')))
  await waitUntil('the image to reload', () => watchProcess.output().includes('reloaded star.png'))
  project.writeFile(
    'game.ts',
    readFileSync(join(project.directory, 'game.ts'), 'utf8').replace("'Star Catcher'", "'My Edit'"),
  )
  await findWindow('My Edit')
  await waitUntil('the old window to close', async () => (await listWindows()).length === 1)
  await playAndClose(watchProcess, 'My Edit')

  assert.match(await runSuccessfully('npm test -- --test-reporter=tap', { CI: 'true' }), /^# pass 3$/m)
  await runSuccessfully('npm install --no-audit --no-fund', NO_COMPILER_ENV)
  await runSuccessfully('npm run check')
  await runSuccessfully('npm run pack')
  const movedDirectory = join(createTemporaryDirectory('distribution'), 'my game')
  renameSync(join(project.directory, 'packed'), movedDirectory)
  for (const directory of [project.directory, project.cache]) rmSync(directory, { recursive: true })

  const [game, recording] = [join(movedDirectory, 'game'), join(movedDirectory, 'played.replay')]
  const env = { ...display, SDL_AUDIODRIVER: 'dummy' }
  const windowedGame = killAfterTest(startPacked(game, ['--renderer', 'opengl', '--stats', '--record', recording], env))
  await playAndClose(windowedGame, 'My Edit')
  assert.equal(windowedGame.output(), '')
  assert.deepEqual(await runPacked(game, ['--headless', '--replay', recording]), { status: 0, output: '' })
})
