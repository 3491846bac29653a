import assert from 'node:assert/strict'
import { readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { encodePng } from '../support/codecs.ts'
import { createDirectoryWithFiles, runCommand, startCommand } from '../support/command.ts'
import { waitUntil } from '../support/display.ts'

const createPng = (width) => encodePng({ width, height: 1, pixels: new Uint8Array(4 * width).fill(255) })

const GAME = `import { Game, Texture2D } from 'cna-run'
  import { name } from './name.ts'
  export default class extends Game {
    loadContent() { this.hero = this.content.load(Texture2D, 'hero') }
    update() {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)
      if (name() === 'quit') return this.exit()
      console.log(name(), this.hero.width)
    }
    unloadContent() { console.log('unloaded') }
  }`
const createNameModule = (name) => `export const name = () => ${name}`

function startWatching(t, files = {}) {
  const directory = createDirectoryWithFiles(t, {
    'game.ts': GAME,
    'name.ts': createNameModule("'one'"),
    'Content/hero.png': createPng(1),
    ...files,
  })
  const running = startCommand(directory, ['game.ts', '--headless', '--watch'], {
    XDG_DATA_HOME: join(directory, 'data'),
  })
  t.after(() => running.child.kill())
  /** Replaces `file` by an atomic rename, as many editors do, then waits for each of `texts` in the output. */
  const editFile = async (file, content, ...texts) => {
    running.stdout = running.stderr = ''
    writeFileSync(join(directory, 'saving'), content)
    renameSync(join(directory, 'saving'), join(directory, file))
    await waitForOutput(...texts)
  }
  const waitForOutput = async (...texts) => {
    for (const text of texts) await waitUntil(text, () => (running.stdout + running.stderr).includes(text))
  }
  return { running, editFile, waitForOutput, directory }
}

test('a saved image updates the same Texture2D, and a corrupt one keeps the previous image', async (t) => {
  const { running, editFile, waitForOutput } = startWatching(t)
  await waitForOutput('one 1')
  await editFile('Content/hero.png', createPng(2), 'one 2')
  await editFile('Content/hero.png', 'junk', 'keeping the previous hero.png', 'one 2')
  await editFile('Content/hero.png', createPng(3), 'one 3')
  assert.doesNotMatch(running.stdout, /unloaded/)
})

test('changed code restarts the game, and a broken edit leaves the previous version running', async (t) => {
  const { running, editFile, waitForOutput } = startWatching(t)
  await waitForOutput('one 1')
  await editFile('name.ts', createNameModule("'two'"), 'two 1', 'unloaded')
  for (const [broken, error] of [
    [createNameModule('('), 'name.ts:1:'],
    [createNameModule('null.x'), 'TypeError'],
    ["export { name } from './later.ts'", 'later.ts'],
  ]) {
    await editFile('name.ts', broken, error, 'still running')
    running.stdout = ''
    await waitForOutput('two 1')
  }
  await editFile('later.ts', createNameModule("'three'"), 'three 1')
  await editFile('later.ts', createNameModule("'quit'"))
  assert.equal((await running.ended).status, 0)
})

test('a game that fails to start waits for a fix, and SIGINT shuts it down gracefully', {
  skip: process.platform === 'win32',
}, async (t) => {
  const { running, editFile, waitForOutput } = startWatching(t, { 'name.ts': createNameModule('(') })
  await waitForOutput('waiting for a change')
  await editFile('name.ts', createNameModule("'one'"), 'one 1')
  running.child.kill('SIGINT')
  const { status, stdout } = await running.ended
  assert.deepEqual([status, stdout.endsWith('unloaded\n')], [130, true])
})

test('a game that fails on a corrupt asset restarts when the asset is fixed', async (t) => {
  const { running, waitForOutput, directory } = startWatching(t, { 'Content/hero.png': 'junk' })
  await waitForOutput('waiting for a change')
  writeFileSync(join(directory, 'Content/hero.png'), createPng(2))
  await waitForOutput('one 2')
  assert.match(running.stderr, /hero.png changed, restarting/)
})

test('an error that no edit can fix ends --watch', { skip: process.platform !== 'linux' }, async (t) => {
  const directory = createDirectoryWithFiles(t, { 'game.ts': GAME, 'name.ts': createNameModule('1') })
  assert.equal(
    (await runCommand(directory, ['game.ts', '--watch'], { DISPLAY: undefined, WAYLAND_DISPLAY: undefined })).status,
    1,
  )
})

/** Stores its level in a save container and in a file of its own. `name()` sets the level to 9 in the first version. */
const SAVING_GAME = `import { existsSync, readFileSync, writeFileSync } from 'node:fs'
  import { setTimeout as delay } from 'node:timers/promises'
  import { Game, StorageDevice } from 'cna-run'
  import { name } from './name.ts'
  export default class extends Game {
    saves = StorageDevice.openContainer('Saves')
    level = this.saves.readJson('level.json', 1)
    loadContent() {
      console.log('loaded', this.level, existsSync('own.txt') ? readFileSync('own.txt', 'utf8') : 'none')
      this.saves.writeJson('level.json', this.level)
    }
    update() {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)
      if (name(this) === 'one') this.level = 9
      console.log('running', name(this), this.level)
    }
    async unloadContent() {
      await delay(SAVE_DELAY)
      this.saves.writeJson('level.json', this.level)
      writeFileSync('own.txt', String(this.level))
    }
  }`

test('a new version reads the saves only after the previous version has finished a slow save', async (t) => {
  const { running, editFile, waitForOutput } = startWatching(t, {
    'game.ts': SAVING_GAME.replace('SAVE_DELAY', '2500'),
  })
  await waitForOutput('running one 9')
  await editFile('name.ts', createNameModule("'two'"), 'running two')
  assert.deepEqual(running.stdout.match(/loaded.*/g), ['loaded 9 9'])
})

test('a trial never writes through a container that is a symbolic link, and ignores a dangling link', {
  skip: process.platform !== 'linux',
}, async (t) => {
  const { editFile, waitForOutput, directory } = startWatching(t, {
    'game.ts': SAVING_GAME.replace('SAVE_DELAY', '0'),
    'cna.json': '{ "id": "linked" }',
  })
  await waitForOutput('running one 9')
  const [container, target] = [join(directory, 'data/cna-run/linked/Saves'), join(directory, 'synchronized')]
  renameSync(container, target)
  symlinkSync(target, container)
  symlinkSync(join(directory, 'unmounted'), `${container}2`)
  const broken = "export const name = (game) => { game.saves.writeJson('level.json', -1); null.x }"
  await editFile('name.ts', broken, 'TypeError', 'still running')
  assert.equal(readFileSync(join(target, 'level.json'), 'utf8'), '1\n')
})

test('a version that fails in its first frame writes no save and runs no disposal hook', async (t) => {
  const { running, editFile, waitForOutput, directory } = startWatching(t, {
    'game.ts': SAVING_GAME.replace('SAVE_DELAY', '0'),
  })
  await waitForOutput('running one 9')
  const broken = "export const name = (game) => { game.saves.writeJson('level.json', -1); null.x }"
  await editFile('name.ts', broken, 'TypeError', 'loaded 1 none', 'still running')
  const files = readdirSync(directory, { recursive: true, encoding: 'utf8' })
  const saves = files.filter((file) => /level.json$|own.txt$/.test(file))
  // Only Linux takes the save directory from XDG_DATA_HOME.
  const expected = process.platform === 'linux' ? ['1\n'] : []
  assert.deepEqual(
    saves.map((file) => readFileSync(join(directory, file), 'utf8')),
    expected,
  )
  running.stdout = ''
  await waitForOutput('running one 9')
})

for (const [location, prefix] of [
  ['update', 'export const name = () =>'],
  ['module code', 'export let name;'],
]) {
  test(`a version that is stuck in ${location} is replaced by the next edit`, {
    skip: process.platform === 'win32',
  }, async (t) => {
    const stuck = `import { writeSync } from 'node:fs'\n${prefix} { writeSync(1, 'stuck'); for (;;); }`
    const { editFile, waitForOutput } = startWatching(t, { 'name.ts': stuck })
    await waitForOutput('stuck')
    await editFile('name.ts', createNameModule("'two'"), 'two 1')
  })
}
