import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { replayGame } from 'cna-run/testing'
import { decodeImage } from '../support/codecs.ts'
import { createDirectoryWithFiles, runCommand, startCommand } from '../support/command.ts'
import { findWindow, focusWindow, runXdotool, testWithDisplay, waitUntil } from '../support/display.ts'
import InputLoggingGame from './InputLoggingGame.ts'

const imageBytes = readFileSync(new URL('../../samples/minimal/Content/hero.png', import.meta.url))

/** Creates a project whose game.ts is InputLoggingGame with `members` added. The game prints `state` when disposed. */
function createProject(t, members = '') {
  const directory = createDirectoryWithFiles(t, {
    'Content/hero.png': imageBytes,
    'cna.json': '{ "id": "replay-test" }',
    'game.ts': `import InputLoggingGame from ${JSON.stringify(fileURLToPath(new URL('InputLoggingGame.ts', import.meta.url)))}
      const moduleRandom = Math.random()
      export default class extends InputLoggingGame {
        beginRun() { console.log('ready') }
        unloadContent() { console.log(this.state); console.log(moduleRandom) }
        ${members}
      }`,
  })
  const env = {
    XDG_DATA_HOME: directory,
    HOME: process.platform === 'darwin' ? directory : process.env.HOME,
    LOCALAPPDATA: directory,
    SDL_AUDIODRIVER: 'dummy',
  }
  return { directory, env, runGame: (...args) => runCommand(directory, ['game.ts', ...args], env) }
}

testWithDisplay(
  'a game played with real input and real stalls replays to the same state and pixels, in each of 100 runs',
  async (t) => {
    const stallingDrawSource =
      'draw() { if (this.updateCount % 16 === 5) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, process.env.STALL ?? 0); super.draw() }'
    const { directory, env, runGame } = createProject(t, stallingDrawSource)
    const flags = ['game.ts', '--renderer=software', '--record=a.replay', '--screenshot=a.png']
    const gameProcess = startCommand(directory, flags, { ...env, STALL: '70' })
    const window = await findWindow('my game')
    await focusWindow(window)
    await runXdotool(
      'keydown',
      'Right',
      'mousemove',
      '--window',
      window,
      90,
      80,
      'click',
      1,
      'key',
      'b',
      'l',
      'sleep',
      0.3,
    )
    await runXdotool('windowsize', '--sync', window, 900, 640, 'sleep', 0.2, 'mousemove', '--window', window, 300, 200)
    await runXdotool('sleep', 0.2, 'keyup', 'Right', 'key', 'Escape')
    const recordedResult = await gameProcess.ended
    assert.match(recordedResult.stdout, /^ready\n\d+ 1 \d+\.\d+ bl/)

    for (const platformFlags of [['--headless'], []]) {
      assert.deepEqual(
        await runGame(...platformFlags, '--renderer=software', '--replay=a.replay', '--screenshot=b.png'),
        recordedResult,
      )
      assert.deepEqual(readFileSync(join(directory, 'b.png')), readFileSync(join(directory, 'a.png')))
    }
    const { pixels } = decodeImage(readFileSync(join(directory, 'a.png')))
    for (let runIndex = 0; runIndex < 100; runIndex++) {
      using play = await replayGame(InputLoggingGame, join(directory, 'a.replay'), { renderer: 'software', directory })
      assert.equal(play.game.state, recordedResult.stdout.split('\n')[1])
      assert.equal(Buffer.compare(play.screenshot().pixels, pixels), 0)
    }
  },
)

test('a crash leaves a recording that replays to the same crash', async (t) => {
  const { runGame } = createProject(t, 'draw() { if (Math.random() < 0.02) throw new Error("at " + this.updateCount) }')
  const recordedResult = await runGame('--headless', '--record=a.replay')
  assert.match(recordedResult.stderr, /Error: at \d+/)
  assert.deepEqual(await runGame('--headless', '--replay=a.replay'), recordedResult)
})

test('a killed game leaves a recording that replays up to its last frame', async (t) => {
  const { runGame } = createProject(
    t,
    'draw() { if (this.updateCount === 9 && !process.argv.includes("--replay")) process.kill(process.pid, "SIGKILL") }',
  )
  await runGame('--headless', '--record=a.replay')
  const { status, stdout } = await runGame('--headless', '--replay', 'a.replay')
  assert.match(stdout, /^ready\n9 1 /)
  assert.equal(status, 0)
})

test('a replay ends at the frame where SIGINT ended the recording', {
  skip: process.platform === 'win32',
}, async (t) => {
  const { directory, env, runGame } = createProject(t)
  const gameProcess = startCommand(directory, ['game.ts', '--headless', '--record=a.replay'], env)
  await waitUntil('the game', () => gameProcess.stdout.includes('ready'))
  gameProcess.child.kill('SIGINT')
  const { stdout } = await gameProcess.ended
  assert.deepEqual(await runGame('--headless', '--replay=a.replay'), { status: 0, stdout, stderr: '' })
})

test('a desync reports the frame and exits with status 1, and a non-recording file is a usage error', async (t) => {
  const { runGame } = createProject(
    t,
    'draw() { if (this.updateCount > 4 && process.argv.includes("--replay")) Math.random() }',
  )
  await runGame('--headless', '--record=a.replay', '--frames=9')
  const desyncResult = await runGame('--headless', '--replay', 'a.replay')
  assert.match(desyncResult.stderr, /^cna-run: .*desyncs from its recording at frame 5: .*\n$/)
  const usageErrorResult = await runGame('--headless', '--replay=game.ts')
  assert.match(usageErrorResult.stderr, /game.ts: the file is not a cna-run recording/)
  assert.deepEqual([desyncResult.status, usageErrorResult.status], [1, 2])
})
