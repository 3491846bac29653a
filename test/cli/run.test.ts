import assert from 'node:assert/strict'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { decodeImage } from '../support/codecs.ts'
import { createDirectoryWithFiles, runCommand, startCommand } from '../support/command.ts'
import { closeWindow, findWindow, testWithDisplay, waitUntil } from '../support/display.ts'

const HEADLESS = ['game.ts', '--headless', '--frames', '3']

/** The source of a game that has `members` on line 3, and logs its `exiting` and `disposed` events. */
const createGameSource = (members = '') => `import { Color, Game } from 'cna-run'
export default class Mine extends Game {
  ${members}
  _ = [this.exiting.add(() => console.log('exiting')), this.disposed.add(() => console.log('disposed'))]
}`

const runProject = (t, files, args = HEADLESS, env = {}) => runCommand(createDirectoryWithFiles(t, files), args, env)

test('a game needs no package.json, and imports its own files, JSON and npm packages', async (t) => {
  const { status, stdout, stderr } = await runProject(t, {
    'game.ts': `import { one } from './lib/one'
      import { two } from './lib/two.js'
      import { three } from './three.js'
      import four from './four.json'
      import five from 'five'
      import { Base } from 'engine'
      export default class extends Base { update() { console.log(one + two + three + four + five) } }`,
    'lib/one.ts': 'enum N { One = 1 }\nexport const one: number = await N.One',
    'lib/two.ts': '\uFEFFexport const two = 2\r\n',
    'three.js': "import { Keys } from 'cna-run'\nexport const three = Keys.Back - 5",
    'four.json': '4',
    'node_modules/five/index.js': 'module.exports = 5',
    'node_modules/engine/package.json': '{ "type": "module", "main": "main.js" }',
    'node_modules/engine/main.js': "export { Game as Base } from 'cna-run'",
    'node_modules/cna-run/index.js': 'throw new Error("the wrong copy")',
  })
  assert.deepEqual({ status, stdout, stderr }, { status: 0, stdout: '15\n15\n15\n', stderr: '' })
})

test("a game is a module even in a CommonJS package, and follows its own tsconfig and not the working directory's", async (t) => {
  const files = {
    'tsconfig.json': 'not even JSON',
    'mine/package.json': '{ "type": "commonjs" }',
    'mine/tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    'mine/src/name.ts': 'export default import.meta.url',
    'mine/src/main.ts': `import name from '@/name'\n${createGameSource('n = console.log(name.slice(-7), this.window.title)')}`,
  }
  const { stdout } = await runProject(t, files, ['mine', '--headless', '--frames=1'])
  assert.equal(stdout, 'name.ts mine\nexiting\ndisposed\n')
})

test('compiled code is reused only while its source and tsconfig stay the same, and a corrupt cache entry is ignored', async (t) => {
  const createFieldSource = (value) =>
    `class Base { set n(v) { console.log('set', v) } }; new (class extends Base { n = ${value} })\n${createGameSource()}`
  const directory = createDirectoryWithFiles(t, { 'game.ts': createFieldSource(1), 'tsconfig.json': '{}' })
  const writeAndRun = async (file, text) => {
    writeFileSync(join(directory, file), text)
    return (await runCommand(directory, HEADLESS, { CNA_CACHE_DIR: join(directory, 'cache') })).stdout.split('\n')[0]
  }
  assert.equal(await writeAndRun('notes.txt', ''), 'exiting')
  assert.equal(
    await writeAndRun('tsconfig.json', '{ "compilerOptions": { "useDefineForClassFields": false } }'),
    'set 1',
  )
  assert.equal(await writeAndRun('game.ts', createFieldSource(2)), 'set 2')
  const [entry] = readdirSync(join(directory, 'cache/compiled'))
  assert.equal(await writeAndRun('notes.txt', ''), 'set 2')
  assert.equal(await writeAndRun(`cache/compiled/${entry}`, '{"url'), 'set 2')
})

test('--screenshot saves the last frame, opaque, and launch parameters reach the game', async (t) => {
  const draw = "n = 0; draw() { this.graphicsDevice.clear(new Color(++this.n, +this.launchParameters.get('g'), 0, 9)) }"
  const directory = createDirectoryWithFiles(t, { 'game.ts': createGameSource(draw) })
  const { status } = await runCommand(directory, [...HEADLESS, '--screenshot', 'out/a.png', '--', '--g=7', '--help'])
  const { width, height, pixels } = decodeImage(readFileSync(join(directory, 'out/a.png')))
  assert.deepEqual([status, width, height, ...pixels.subarray(-4)], [0, 800, 480, 3, 7, 0, 255])
})

test('a file with no default export runs its own games under the flags, and exits when the event loop is empty', async (t) => {
  const { status, stdout } = await runProject(t, {
    'game.ts': `import { Game } from 'cna-run'
      class Mine extends Game { n = 0; draw() { this.n++ } unloadContent() { console.log('unloaded') } }
      const game = new Mine()
      await game.run()
      setTimeout(() => console.log(game.platform.name, game.n), 600)`,
  })
  assert.deepEqual([status, stdout], [0, 'headless 3\nunloaded\n'])
})

test("the game's own backend options override the flags, which override the environment", async (t) => {
  const logBackends = 'n = console.log(this.platform.name, this.graphicsDevice.renderer.name)'
  const env = { CNA_PLATFORM: 'headless', CNA_RENDERER: 'software' }
  const softwareGame = createGameSource(`constructor() { super({ renderer: 'software' }) } ${logBackends}`)
  const getFirstOutputLine = async (...args) => (await runProject(t, ...args)).stdout.split('\n')[0]
  const flags = ['game.ts', '--frames=1', '--renderer=null']
  assert.equal(
    await getFirstOutputLine({ 'game.ts': createGameSource(logBackends) }, flags.slice(0, 2), env),
    'headless software',
  )
  assert.equal(await getFirstOutputLine({ 'game.ts': createGameSource(logBackends) }, flags, env), 'headless null')
  assert.equal(await getFirstOutputLine({ 'game.ts': softwareGame }, flags, env), 'headless software')
})

test("a finished game's own timer does not keep the process alive", async (t) => {
  assert.equal((await runProject(t, { 'game.ts': createGameSource('n = setInterval(() => {}, 10)') })).status, 0)
})

test('a timer that uses a disposed game is reported once, and the exit status is 0', async (t) => {
  const { status, stderr } = await runProject(t, {
    'game.ts': createGameSource('n = setInterval(() => this.window.title += ".", 1)'),
  })
  assert.match(stderr, /^cna-run: after the game ended: .*window is closed.*\n.*game.ts:3:.*\n$/)
  assert.equal(status, 0)
})

test('a file that creates its games with the test kit exits with status 0', async (t) => {
  const source = `import { Game } from 'cna-run'\nimport { startGame } from 'cna-run/testing'\nstartGame(Game).step()`
  assert.deepEqual(await runProject(t, { 'game.ts': source }), { status: 0, stdout: '', stderr: '' })
})

test('output to a closed pipe shuts the game down gracefully, with no error message', async (t) => {
  const source = createGameSource("update() { console.log('x') } endRun() { console.error('ended') }")
  const running = startCommand(createDirectoryWithFiles(t, { 'game.ts': source }), ['game.ts', '--headless'])
  running.child.stdout.destroy()
  const { status, stderr } = await running.ended
  assert.deepEqual([status, stderr], [141, 'ended\n'])
})

test('process.exit inside a hook still disposes the game, and keeps its status', async (t) => {
  const ended = await runProject(t, { 'game.ts': createGameSource('draw() { process.exit(7) }') })
  assert.deepEqual(ended, { status: 7, stdout: 'disposed\n', stderr: '' })
})

test('--help prints the usage, and --version the version', async (t) => {
  assert.match((await runProject(t, {}, ['--help'])).stdout, /Usage:/)
  assert.match((await runProject(t, {}, ['--version'])).stdout, /^\d+\.\d+\.\d+\n$/)
})

for (const [args, message] of [
  [[], /missing the path of the game to run/],
  [['nowhere.ts'], /nowhere.ts: no such file/],
  [['game.ts/inside.ts'], /inside.ts: no such file/],
  [['notes.txt'], /expected a .ts or .js file/],
  [['empty'], /the directory has no entry file/],
  [['game.ts', '--hedless'], /unknown flag --hedless. Did you mean --headless\?/],
  [['game.ts', '--frames'], /--frames needs a value/],
  [['game.ts', '--frames', '--headless'], /--frames needs a value/],
  [['game.ts', '--frames', '1.5'], /--frames must be a whole number of at least 1, not '1.5'/],
  [['game.ts', '--headless=yes'], /--headless takes no value/],
  [['game.ts', '--renderer', 'vulkan'], /--renderer must be one of opengl, software, null, not 'vulkan'/],
  [['game.ts', '--renderer=null', '--screenshot=a.png'], /needs pixels/],
  [['game.ts', '--screenshot=game.ts'], /must name a .png file/],
  [['game.ts', 'level2'], /unexpected argument 'level2'/],
  [['nothing.ts', '--headless'], /nothing.ts has no default export and constructs no game/],
  [['other.ts', '--headless'], /other.ts exports \[class Other\], which does not extend Game/],
]) {
  test(`"cna-run ${args.join(' ')}" is a usage error`, async (t) => {
    const files = {
      'game.ts': createGameSource(),
      'notes.txt': '',
      'empty/a': '',
      'nothing.ts': '',
      'other.ts': 'export default class Other {}',
    }
    const { status, stderr } = await runProject(t, files, args)
    assert.match(stderr, message)
    assert.equal(status, 2)
  })
}

for (const [description, source, message] of [
  ['a syntax error', createGameSource('update( {'), /^cna-run: game.ts:\d+:\d+: SyntaxError: Expected/],
  ['a missing import', `import './gone.ts'`, /Cannot find module 'gone.ts' imported from game.ts/],
  ['a missing export', `import { Gaem } from 'cna-run'; new Gaem()`, /game.ts: SyntaxError: .*named 'Gaem'/],
  [
    'a misuse of the framework',
    createGameSource('update() { this.components.add(null) }'),
    /must not be null\n.*update \(game.ts:3:/,
  ],
  ['a thrown string', createGameSource('update() { throw "oops" }'), /the game threw 'oops'/],
  ['an error in a timer', createGameSource('n = setImmediate(() => null.x)'), /TypeError.*\n.*game.ts:3:/],
  ['a load that never ends', createGameSource('loadContent() { return new Promise(() => {}) }'), /can never settle/],
]) {
  test(`${description} gets a short message and status 1`, async (t) => {
    const { status, stderr } = await runProject(t, { 'game.ts': source })
    assert.match(stderr, message)
    assert.ok(stderr.trim().split('\n').length <= 3, stderr)
    assert.equal(status, 1)
  })
}

for (const hook of ['constructor', 'initialize', 'loadContent', 'update', 'draw', 'endRun', 'unloadContent']) {
  test(`an error in ${hook} is reported once with its line, and the game is disposed`, async (t) => {
    const source = createGameSource(`${hook}() { ${hook === 'constructor' ? 'super();' : ''} throw new Error('boom') }`)
    const { status, stdout, stderr } = await runProject(t, { 'game.ts': source })
    assert.match(stderr, /^cna-run: Error: boom\n +at .*game.ts:3:\d+\)\n$/)
    assert.deepEqual([status, stdout.endsWith('disposed\n')], [1, true])
  })
}

test('with no display the error suggests --headless', { skip: process.platform !== 'linux' }, async (t) => {
  const { status, stderr } = await runProject(t, { 'game.ts': createGameSource() }, ['game.ts'], {
    DISPLAY: undefined,
    WAYLAND_DISPLAY: undefined,
  })
  assert.match(stderr, /^cna-run: .*no display.*--headless.*\n$/is)
  assert.equal(status, 1)
})

const READY_GAME = createGameSource("beginRun() { console.log('ready') }")

async function runUntilStopped(t, args, stopGame) {
  const running = startCommand(createDirectoryWithFiles(t, { 'game.ts': READY_GAME }), ['game.ts', ...args])
  await waitUntil('the game to start', () => running.stdout.includes('ready'))
  await stopGame(running.child)
  const { status, stdout, stderr } = await running.ended
  assert.deepEqual([stdout, stderr], ['ready\nexiting\ndisposed\n', ''])
  return status
}

for (const [signal, status] of [
  ['SIGHUP', 129],
  ['SIGINT', 130],
  ['SIGTERM', 143],
]) {
  const sendSignal = (child) => child.kill(signal)
  test(`${signal} raises exiting once and disposes a headless game`, {
    skip: process.platform === 'win32',
  }, async (t) => {
    assert.equal(await runUntilStopped(t, ['--headless'], sendSignal), status)
  })
  testWithDisplay(`${signal} raises exiting once and disposes a windowed game`, async (t) => {
    assert.equal(await runUntilStopped(t, [], sendSignal), status)
  })
}

testWithDisplay('the close button raises exiting once and disposes the game', async (t) => {
  assert.equal(await runUntilStopped(t, [], async () => closeWindow(await findWindow('my game'))), 0)
})

testWithDisplay('an error in a windowed game closes the window and ends the process', async (t) => {
  const { status, stdout } = await runProject(t, { 'game.ts': createGameSource('draw() { null.x }') }, ['game.ts'])
  assert.deepEqual([status, stdout], [1, 'disposed\n'])
})

testWithDisplay(
  'with a display but no OpenGL, a game falls back to the software renderer with one notice',
  async (t) => {
    const directory = createDirectoryWithFiles(t, {
      'game.ts': createGameSource('draw() { this.graphicsDevice.clear(Color.Red) }'),
    })
    const noDriverEnv = { __GLX_VENDOR_LIBRARY_NAME: 'none', LIBGL_DRIVERS_PATH: directory }
    const { status, stderr } = await runCommand(directory, ['game.ts', '--frames=3', '--screenshot=a.png'], noDriverEnv)
    assert.equal(stderr.match(/drawing with the software renderer/g)?.length, 1, stderr)
    assert.deepEqual(
      [status, ...decodeImage(readFileSync(join(directory, 'a.png'))).pixels.subarray(0, 3)],
      [0, 255, 0, 0],
    )
  },
)
