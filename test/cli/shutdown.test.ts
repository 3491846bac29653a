import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { setTimeout as delay } from 'node:timers/promises'
import { decodeImage, encodePng } from '../support/codecs.ts'
import { createDirectoryWithFiles, runCommand, startCommand } from '../support/command.ts'
import { testWithDisplay, waitUntil } from '../support/display.ts'

const HEADLESS = ['game.ts', '--headless', '--frames=3']
const POSIX_ONLY = { skip: process.platform === 'win32' }

const PRELUDE = `import { writeSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import { Color, ContentManager, Game, RenderTarget2D, StorageDevice, Texture2D } from 'cna-run'
const print = (text) => writeSync(1, text + '\\n')
async function save(milliseconds = 600) {
  await delay(milliseconds)
  const bytes = await promisify(gzip)('world')
  StorageDevice.openContainer('Saves').createFile('world', bytes)
  print('saved')
}`

const createGame = (members) => `${PRELUDE}\nexport default class Mine extends Game { ${members} }`
const createScript = (members, code) => `${PRELUDE}\nclass Mine extends Game { ${members} }\n${code}`

function startSource(t, source, args = HEADLESS, files = {}) {
  const directory = createDirectoryWithFiles(t, {
    'game.ts': source,
    'cna.json': '{ "id": "shutdown-test" }',
    ...files,
  })
  return Object.assign(startCommand(directory, args, { XDG_DATA_HOME: join(directory, 'data') }), { directory })
}

describe('a save after an await', { concurrency: 2 }, () => {
  const UNLOAD = 'unloadContent() { return save() }'
  for (const [name, source, expectedStatus = 0] of [
    ['onExiting', createGame('onExiting() { return save() }')],
    ['a disposed handler', createGame('_ = this.disposed.add(() => save())')],
    ['unloadContent after a crash', createGame(`${UNLOAD} update() { null.x }`), 1],
    ['unloadContent after an error in a timer', createGame(`${UNLOAD} _ = setImmediate(() => null.x)`), 1],
    ['a script that does not dispose', createScript(UNLOAD, 'await new Mine().run()')],
    ['a script with using', createScript(UNLOAD, 'using game = new Mine(); await game.run()')],
    ['a hook that does not await it', createGame('_ = setInterval(() => {}, 10); onExiting() { save(900) }')],
    ['a hook that then calls process.exit', createGame('async onExiting() { await save(); process.exit(0) }')],
  ]) {
    test(`is written from ${name}`, async (t) => {
      const { status, stdout } = await startSource(t, source).ended
      assert.deepEqual([status, stdout], [expectedStatus, 'saved\n'])
    })
  }

  test('is written after a signal, before endRun and disposal', POSIX_ONLY, async (t) => {
    const members = "beginRun() { print('ready') } onExiting() { return save() } endRun() { print('ended') }"
    const running = startSource(t, createGame(members), ['game.ts', '--headless'])
    await waitUntil('the game to start', () => running.stdout.includes('ready'))
    running.child.kill('SIGTERM')
    assert.deepEqual(await running.ended, { status: 143, stdout: 'ready\nsaved\nended\n', stderr: '' })
  })

  for (const [name, members, message] of [
    ['rejects', "async endRun() { await delay(1); throw new Error('disk full') }", /disk full/],
    ['never settles', '_ = this.exiting.add(() => new Promise(() => {}))', /a handler of Game.exiting .* 10 s/],
    ['is interrupted by process.exit', `${UNLOAD} draw() { process.exit(0) }`, /before Mine.unloadContent settled/],
  ]) {
    test(`exits with status 1 if its hook ${name}`, async (t) => {
      const { status, stderr } = await startSource(t, createGame(members)).ended
      assert.match(stderr, message)
      assert.equal(status, 1)
    })
  }
})

describe('a game that blocks', { ...POSIX_ONLY, concurrency: 2 }, () => {
  const LOOP = "print('stuck'); for (;;);"

  /** Sends `signals` half a second apart once the game has printed `stuck`. */
  async function sendSignals(running, signals) {
    await waitUntil('the game to block', () => running.stdout.includes('stuck'))
    for (const signal of signals) {
      running.child.kill(signal)
      await delay(500)
    }
    return running.ended
  }

  for (const [name, source, extraArgs = []] of [
    ['update', createGame(`update() { ${LOOP} }`)],
    ['module code', `${PRELUDE}\n${LOOP}`],
    ['microtasks', createGame("async loadContent() { print('stuck'); for (;;) await 0 }")],
    ['onExiting', createGame(`onExiting() { ${LOOP} }`)],
    ['an async onExiting', createGame("async onExiting() { print('stuck'); for (;;) await delay(1) }")],
    ['update and then unloadContent', createGame(`update() { ${LOOP} } unloadContent() { for (;;); }`)],
    ["an 'exit' listener", createGame(`_ = process.on('exit', () => { ${LOOP} })`)],
    ['update under --watch', createGame(`update() { ${LOOP} }`), ['--watch']],
  ]) {
    test(`in ${name} ends on the second SIGINT`, async (t) => {
      const { status, stderr } = await sendSignals(startSource(t, source, [...HEADLESS, ...extraArgs]), [
        'SIGINT',
        'SIGINT',
      ])
      assert.match(stderr, /^cna-run: .*did not end in time/)
      assert.doesNotMatch(stderr, /debugger/)
      assert.equal(status, 130)
    })
  }

  for (const [signal, expectedStatus] of [
    ['SIGTERM', 143],
    ['SIGHUP', 129],
  ]) {
    test(`ends after one ${signal}, with its location, its disposal and a usable recording`, async (t) => {
      const members = `n = 0; update() { if (++this.n === 5 && !process.env.IS_FIXED) { ${LOOP} } }
        unloadContent() { print('unloaded at ' + this.n) }`
      const running = startSource(t, createGame(members), ['game.ts', '--headless', '--record=run.rec'])
      const { status, stdout, stderr } = await sendSignals(running, [signal])
      assert.match(stderr, /at Mine.update \(game.ts:13:/)
      assert.deepEqual([status, stdout], [expectedStatus, 'stuck\nunloaded at 5\n'])
      const replayArgs = ['game.ts', '--headless', '--replay=run.rec']
      const replay = await runCommand(running.directory, replayArgs, { IS_FIXED: '1' })
      assert.deepEqual(replay, { status: 0, stdout: 'unloaded at 5\n', stderr: '' })
    })
  }

  testWithDisplay('in a window ends on the second SIGINT', async (t) => {
    const running = startSource(t, createGame(`n = 0; update() { if (++this.n === 5) { ${LOOP} } }`), ['game.ts'])
    assert.equal((await sendSignals(running, ['SIGINT', 'SIGINT'])).status, 130)
  })

  test('for one slow frame still shuts down gracefully', async (t) => {
    const members = `update() { print('stuck'); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500) }
      onExiting() { print('exiting') }`
    const running = startSource(t, createGame(members), ['game.ts', '--headless'])
    const { status, stdout, stderr } = await sendSignals(running, ['SIGINT'])
    assert.deepEqual([status, stdout.match(/exiting/g), stderr], [130, ['exiting'], ''])
  })
})

describe('quitting during a load is a clean exit', () => {
  const files = { 'Content/a.png': encodePng({ width: 1, height: 1, pixels: new Uint8Array(4) }) }
  const LEVEL = `level = new ContentManager(this.services)
    async load() { await this.level.loadAsync(Texture2D, 'a'); this.content.load(Texture2D, 'a') }`
  for (const [name, members] of [
    ["a level's manager", 'update() { this.load(); this.exit() }'],
    ['an async disposal hook', 'update() { this.load(); this.exit() } unloadContent() { return delay(300) }'],
    ['a load that starts during disposal', 'unloadContent() { this.load() }'],
  ]) {
    test(`with ${name}`, async (t) => {
      const result = await startSource(t, createGame(`${LEVEL}\n${members}`), HEADLESS, files).ended
      assert.deepEqual(result, { status: 0, stdout: '', stderr: '' })
    })
  }
})

for (const [name, crash] of [
  ['update', 'update() { if (this.n === 5) null.x }'],
  ['the middle of draw', 'finishDraw() { null.x }'],
  ['draw with a render target bound', 'finishDraw() { this.bindTarget(); null.x }'],
  ['present', 'finishDraw() { this.bindTarget() }'],
]) {
  const source = createGame(`n = 0; ${crash}
    bindTarget() { this.graphicsDevice.setRenderTarget(new RenderTarget2D(this.graphicsDevice, 4, 4)) }
    draw() { this.graphicsDevice.clear(new Color(++this.n, 0, 0)); if (this.n === 6) this.finishDraw() }`)
  const createScreenshotTest = (args) => async (t) => {
    const running = startSource(t, source, ['game.ts', '--screenshot=a.png', ...args])
    const { status, stderr } = await running.ended
    const { pixels } = decodeImage(readFileSync(join(running.directory, 'a.png')))
    assert.deepEqual([status, stderr.match(/^cna-run:/gm).length, ...pixels.subarray(-4)], [1, 1, 5, 0, 0, 255])
  }
  test(`a crash in ${name} writes the last complete frame`, createScreenshotTest(['--headless']))
  testWithDisplay(`a crash in ${name} writes the last complete frame of a window`, createScreenshotTest([]))
}

for (const hook of ['constructor', 'initialize', 'loadContent', 'async loadContent', 'beginRun']) {
  test(`an error in ${hook} is not followed by those of the disposal hooks`, async (t) => {
    const members = `${hook}() { ${hook === 'constructor' ? 'super();' : ''} throw new Error('cause') }
      unloadContent() { this.target.dispose() } async onDispose() { this.target.dispose() }`
    const { status, stderr } = await startSource(t, createGame(members)).ended
    assert.deepEqual([status, stderr.match(/^cna-run:.*/gm)], [1, ['cna-run: Error: cause']])
  })
}
