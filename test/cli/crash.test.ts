import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { closeSync, mkdirSync, openSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { devNull } from 'node:os'
import { join } from 'node:path'
import { before, describe, test } from 'node:test'
import fc from 'fast-check'
import { separateUnknownArguments } from '../../src/cli/parseFlags.ts'
import { RUN_FLAGS } from '../../src/cli/runOptions.ts'
import { createDirectoryWithFiles, runCommand } from '../support/command.ts'
import { closeWindow, listWindows, runXdotool, testWithDisplay, waitUntil } from '../support/display.ts'
import { createTemporaryDirectory } from '../support/Project.ts'
import { listRelativePaths, packAndIsolate, runPacked, skipWithoutAddons, startPacked } from '../support/packedGame.ts'

const HEADLESS = ['--headless', '--frames', '50']

/** Throws in the step that `CRASH_IN` names. Line 4 creates the error. */
const GAME = `import { setTimeout as delay } from 'node:timers/promises'
import { Game, StorageDevice } from 'cna-run'
interface Erased { step: string }
function crashIn(step: string): void { if (process.env.CRASH_IN === step) throw new RangeError('in ' + step) }
crashIn('module')
export default class Quest extends Game {
  constructor() {
    super()
    this.unhandledError.add(() => { if (process.env.HANDLER_THROWS) throw new Error('handler bug') })
    this.unhandledError.add(async (sender, { error }) => {
      await delay(process.env.CRASH_IN === 'unloadContent' ? 600 : 1)
      StorageDevice.openContainer('Saves').createFile('rescue', new Uint8Array(1))
      console.log('handled', sender === this, error.message)
    })
    crashIn('constructor')
  }
  async loadContent() { await delay(1); crashIn('loadContent') }
  beginRun() {
    if (this.launchParameters.count) console.log(JSON.stringify([[...this.launchParameters], this.launchParameters.arguments]))
    setImmediate(() => crashIn('timer'))
    void Promise.resolve().then(() => crashIn('promise'))
  }
  update() { crashIn('update') }
  onExiting() { console.log('exiting'); crashIn('onExiting') }
  onDispose() { console.log('disposed'); super.onDispose() }
  unloadContent() { crashIn('unloadContent') }
}`
const FILES = { 'game.ts': GAME, 'cna.json': '{ "id": "crash-test", "name": "Quest", "version": "1.2.3" }' }

describe('Game.unhandledError under the command', { concurrency: 2 }, () => {
  const runWithCrash = (t, env) => {
    const directory = createDirectoryWithFiles(t, FILES)
    return runCommand(directory, ['game.ts', ...HEADLESS], { XDG_DATA_HOME: join(directory, 'data'), ...env })
  }
  for (const step of ['constructor', 'loadContent', 'update', 'timer', 'promise', 'onExiting', 'unloadContent']) {
    test(`is raised once for an error in ${step}, and its async handler can save`, async (t) => {
      const { status, stdout, stderr } = await runWithCrash(t, { CRASH_IN: step })
      const handled = `handled true in ${step}\n`
      const expectedStdout =
        step === 'unloadContent'
          ? `exiting\ndisposed\n${handled}`
          : `${step === 'onExiting' ? 'exiting\n' : ''}${handled}disposed\n`
      assert.deepEqual(
        [status, stdout, stderr.match(/^cna-run: .*/gm)],
        [1, expectedStdout, [`cna-run: RangeError: in ${step}`]],
      )
    })
  }

  test('a handler that throws hides neither the error nor the next handler', async (t) => {
    const { status, stdout, stderr } = await runWithCrash(t, { CRASH_IN: 'timer', HANDLER_THROWS: '1' })
    assert.match(stderr, /^cna-run: RangeError: in timer\n.*unhandledError failed\n.*caused by Error: handler bug/s)
    assert.deepEqual([status, stdout], [1, 'handled true in timer\ndisposed\n'])
  })

  test('an error whose causes form a cycle is reported', async (t) => {
    const source = "const a = new Error('first'); a.cause = new Error('second', { cause: a }); throw a"
    const { status, stderr } = await runCommand(createDirectoryWithFiles(t, { 'game.ts': source }), ['.', '--headless'])
    assert.match(stderr, /^cna-run: .*Error: first/)
    assert.equal(status, 1)
  })
})

test('separateUnknownArguments keeps every argument, in order', () => {
  const unknown = fc.constantFrom('+connect_lobby', '42', '-v', '-headless', '--framesX', '--=', '', '--constructor')
  const known = fc.constantFrom(['--headless'], ['--frames', '1'], ['--record=a=b'], ['--screenshot', '-v'])
  const property = fc.property(fc.array(fc.oneof(unknown, known)), (groups) => {
    assert.deepEqual(separateUnknownArguments([...groups.flat(), '--', '--stats', 'x'], RUN_FLAGS), {
      knownArguments: [...groups.filter(Array.isArray).flat(), '--', '--stats', 'x'],
      unknownArguments: groups.filter((group) => !Array.isArray(group)),
    })
  })
  fc.assert(property, { seed: 1, numRuns: 200 })
})

describe('a packed game', { skip: skipWithoutAddons }, () => {
  let pack: string
  let executable: string
  before(async () => {
    const directory = createTemporaryDirectory('project')
    for (const [name, text] of Object.entries(FILES)) writeFileSync(join(directory, name), text)
    pack = await packAndIsolate(directory, 'game.ts')
    executable = join(pack, 'game')
  })

  const LOG_DIRECTORY = join(process.platform === 'darwin' ? 'Library/Logs' : '.local/state', 'cna-run/crash-test')
  const readLogs = (directory: string) =>
    listRelativePaths(directory)
      .filter((path) => path.endsWith('.log'))
      .map((path) => readFileSync(join(directory, path), 'utf8'))

  test("receives a launcher's arguments and Node's flags as launch parameters, and writes no log", async () => {
    const HOME = createTemporaryDirectory('home')
    const args = ['--env-file=none', '+connect_lobby', '42', '-vr', '-h', '-psn_0_123', '/my saves/a.sav', '--inspect']
    const { status, output } = await runPacked(executable, [...args, ...HEADLESS, '-e', '--', '--stats'], { HOME })
    const [parameters, rawArguments] = JSON.parse(output.split('\n')[0])
    assert.deepEqual(rawArguments, [...args, '-e', '--stats'])
    assert.deepEqual(parameters, [
      ['env-file', 'none'],
      ['connect_lobby', '42'],
      ...['vr', 'h', 'psn_0_123', '/my saves/a.sav', 'inspect', 'e', 'stats'].map((name) => [name, '']),
    ])
    assert.deepEqual([status, output.split('\n').slice(1)], [0, ['exiting', 'disposed', '']])
    assert.deepEqual(await runPacked(executable, ['-v'], { HOME }), { status: 0, output: '1.2.3\n' })
    assert.equal((await runPacked(executable, ['--frames', 'many'], { HOME })).status, 2)
    assert.deepEqual(readLogs(HOME), [])
  })

  for (const step of ['module', 'update', 'promise', 'unloadContent']) {
    test(`logs an error in ${step}, with its source position and the versions`, async () => {
      const HOME = createTemporaryDirectory('home')
      const env = { HOME, CRASH_IN: step, HANDLER_THROWS: '1' }
      const { status } = await runPacked(executable, [...HEADLESS, '--renderer=software', '-token=PRIVATE'], env)
      const [log, ...otherLogs] = readLogs(join(HOME, LOG_DIRECTORY))
      assert.deepEqual([status, otherLogs], [1, []])
      assert.match(log, /^Game: Quest \(1\.2\.3\)\nTime: .*\ncna-run: \d.*\nNode\.js: \d.*\nSystem: .*\n/)
      assert.match(log, new RegExp(`\n\nRangeError: in ${step}\n +at crashIn \\(.*game\\.ts:4:`))
      assert.match(log, step === 'module' ? /Renderer: not started/ : /Renderer: software, .*later error.*handler bug/s)
      assert.doesNotMatch(log, /PRIVATE/)
    })
  }

  test('keeps the ten newest logs, and every other file', async () => {
    const HOME = createTemporaryDirectory('home')
    const directory = join(HOME, LOG_DIRECTORY)
    // These timestamps are later than the new log's.
    const names = Array.from({ length: 12 }, (_, index) => `crash-${2900 + index}-01-01T00-00-00-000Z-1.log`)
    mkdirSync(directory, { recursive: true })
    for (const name of [...names, 'crash-notes.log']) writeFileSync(join(directory, name), '')
    await runPacked(executable, HEADLESS, { HOME, CRASH_IN: 'module' })
    assert.deepEqual(readdirSync(directory).sort().slice(1), [...names.slice(3), 'crash-notes.log'])
    assert.match(readLogs(directory)[0], /in module/)
  })

  test('logs to the temporary directory if the state directory cannot be created', async () => {
    const TMPDIR = createTemporaryDirectory('temporary')
    await runPacked(executable, HEADLESS, { HOME: devNull, TMPDIR, CRASH_IN: 'module' })
    assert.match(readLogs(TMPDIR)[0], /in module/)
  })

  test('logs a missing manifest', async (t) => {
    const HOME = createTemporaryDirectory('home')
    const manifest = join(pack, listRelativePaths(pack).find((path) => path.endsWith('cna-run-pack.json')) ?? '')
    renameSync(manifest, `${manifest}.moved`)
    t.after(() => renameSync(`${manifest}.moved`, manifest))
    assert.equal((await runPacked(executable, HEADLESS, { HOME })).status, 1)
    assert.match(readLogs(HOME)[0], /ENOENT.*cna-run-pack\.json/)
  })

  test('runs and logs with a stdout and stderr that are not writable', (t) => {
    const HOME = createTemporaryDirectory('home')
    const descriptor = openSync(devNull, 'r')
    t.after(() => closeSync(descriptor))
    const getStatus = (env: object) =>
      spawnSync(executable, [...HEADLESS, 'prints'], {
        env: { HOME, ...env },
        stdio: [descriptor, descriptor, descriptor],
      }).status
    assert.deepEqual([getStatus({}), getStatus({ CRASH_IN: 'onExiting' })], [0, 1])
    assert.match(readLogs(HOME)[0], /in onExiting/)
  })

  test('runs and logs if Node.js cannot open stdout and stderr, as on Windows with an invalid handle', () => {
    const HOME = createTemporaryDirectory('home')
    const preload = join(HOME, 'invalidStreams.cjs')
    writeFileSync(
      preload,
      "if (require('node:worker_threads').isMainThread) for (const name of ['stdout', 'stderr']) Object.defineProperty(process, name, { get() { throw new Error('open EBADF') } })",
    )
    const entry = join(pack, listRelativePaths(pack).find((path) => path.endsWith('cna-run/dist/cli.js')) ?? '')
    const env = { HOME, CRASH_IN: 'onExiting' }
    assert.equal(spawnSync(process.execPath, ['-r', preload, entry, '--packed', ...HEADLESS], { env }).status, 1)
    assert.match(readLogs(HOME)[0], /\n\nRangeError: in onExiting/)
  })

  test('names its log and exits if there is no display', { skip: process.platform !== 'linux' }, async () => {
    const XDG_STATE_HOME = createTemporaryDirectory('state')
    const { status, output } = await runPacked(executable, [], { XDG_STATE_HOME })
    const logPath = /^cna-run: The crash log is (.*)$/m.exec(output)?.[1] ?? ''
    assert.ok(status === 1 && logPath.startsWith(join(XDG_STATE_HOME, 'cna-run/crash-test')), output)
    assert.match(readFileSync(logPath, 'utf8'), /PlatformException/)
  })

  const findMessageBox = () =>
    waitUntil('the message box', async () => {
      // The window manager may still list the game's own window, which has the default size.
      const [window] = await listWindows()
      const geometry = window && (await runXdotool('getwindowgeometry', window.id).catch(() => ''))
      return geometry && !geometry.includes('800x480') && window.id
    })

  testWithDisplay('shows a message box after disposal, unless it is headless', async () => {
    const env = { HOME: createTemporaryDirectory('home'), DISPLAY: process.env.DISPLAY, CRASH_IN: 'update' }
    const running = startPacked(executable, [], env)
    await waitUntil('the log notice', () => running.output().includes('The crash log is'))
    assert.match(running.output(), /disposed\n/)
    assert.match(readLogs(env.HOME)[0], /^Renderer: opengl, .*OpenGL/m)
    await closeWindow(await findMessageBox())
    assert.equal((await running.ended).status, 1)
    assert.equal((await runPacked(executable, HEADLESS, env)).status, 1)
  })

  testWithDisplay('ends on a signal while it shows the message box of a failed start', async () => {
    const running = startPacked(executable, [], { DISPLAY: process.env.DISPLAY, CRASH_IN: 'module' })
    const messageBox = await findMessageBox()
    running.child.kill('SIGTERM')
    assert.equal(await waitUntil('the exit', () => running.child.signalCode), 'SIGTERM')
    // SDL may show the message box from a child process.
    await closeWindow(messageBox).catch(() => {})
    await running.ended
  })
})
