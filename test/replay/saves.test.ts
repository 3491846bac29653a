import assert from 'node:assert/strict'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { Game, StorageDevice } from 'cna-run'
import { replayGame, startGame } from 'cna-run/testing'
import fc from 'fast-check'
import { createDirectoryWithFiles, runCommand } from '../support/command.ts'
import { readLines } from './recordingLines.ts'

/** A game that runs one of `steps` in each update, and logs its result or error. */
function createScriptedGame(steps) {
  return class extends Game {
    log = []
    update() {
      const step = steps[this.log.length]
      try {
        this.log.push(step?.(StorageDevice.openContainer('Saves')))
      } catch (error) {
        this.log.push({ name: error.name, message: error.message, code: error.cause?.code })
      }
    }
  }
}

function recordSteps(t, saveDirectory, steps, beforeStep = () => {}) {
  const record = join(createDirectoryWithFiles(t), 'run.replay')
  using play = startGame(createScriptedGame(steps), { record, saveDirectory })
  for (const index of steps.keys()) {
    beforeStep(index)
    play.step()
  }
  return { record, log: play.game.log }
}

async function replaySteps(record, steps) {
  using play = await replayGame(createScriptedGame(steps), record)
  return play.game.log
}

function readSaveInputs(record) {
  return readLines(record)
    .filter((line) => line.startsWith('["save'))
    .map((line) => JSON.parse(line)[1])
}

test('a recording contains only the save data that the game observed', async (t) => {
  const saveDirectory = createDirectoryWithFiles(t, {
    '.owner.json': 'secret',
    'Account/login.json': 'secret',
    'Saves/read.txt': 'public',
    'Saves/unread.txt': 'secret',
    'Saves/overwritten.txt': 'secret',
    'Saves/tested.txt': 'secret',
    'Saves/deleted.txt': 'secret',
    'Saves/slot1.dat': 'secret',
    'Saves/slot2.dat/secret': 'secret',
  })
  const steps = [
    (saves) => saves.readText('read.txt'),
    (saves) => saves.readText('read.txt'),
    (saves) => saves.createFile('overwritten.txt', 'new'),
    (saves) => saves.readText('overwritten.txt'),
    (saves) => saves.fileExists('tested.txt'),
    (saves) => saves.directoryExists('unread.txt'),
    (saves) => saves.deleteFile('deleted.txt'),
    (saves) => saves.getFileNames('slot*'),
    (saves) => saves.readText('missing.txt'),
  ]
  const { record, log } = recordSteps(t, saveDirectory, steps)
  assert.deepEqual(readSaveInputs(record), [
    { path: 'Saves/read.txt', type: 'file', contents: btoa('public') },
    { path: 'Saves/tested.txt', type: 'file' },
    { path: 'Saves/slot1.dat', type: 'file' },
  ])
  assert.doesNotMatch(readLines(record).join(), /secret|login|owner|unread|my game/)
  assert.deepEqual(await replaySteps(record, steps), log)
})

test('disk space, links and corrupt files replay with the same results and messages', async (t) => {
  const saveDirectory = createDirectoryWithFiles(t, { 'Saves/bad.json': '{', 'Saves/full/a': '' })
  symlinkSync(saveDirectory, join(saveDirectory, 'Saves/link'), 'junction')
  const steps = [
    () => [StorageDevice.freeSpace, StorageDevice.totalSpace],
    (saves) => saves.openFile('link/a'),
    (saves) => saves.readJson('bad.json', 0),
    (saves) => saves.deleteDirectory('full'),
  ]
  const { record, log } = recordSteps(t, saveDirectory, steps)
  const errorNames = log.slice(1).map(({ name }) => name)
  assert.deepEqual(errorNames, ['ArgumentException', 'StorageException', 'StorageException'])
  assert.ok(!readLines(record).join().includes('my game'))
  assert.deepEqual(await replaySteps(record, steps), log)
})

test('any sequence of calls replays with the same results, even if another process changes the saves', async (t) => {
  const name = fc.constantFrom('a', 'b', 'a/a', 'a/b', 'b/a', 'a/a/a')
  const pattern = fc.constantFrom('*', 'a', 'a/*', 'a/b', 'b/*', 'a/a/*')
  const members = 'openFile fileExists directoryExists deleteFile createDirectory deleteDirectory'.split(' ')
  const call = fc.oneof(
    { weight: 12, arbitrary: fc.tuple(fc.constantFrom(...members), name) },
    { weight: 3, arbitrary: fc.tuple(fc.constant('createFile'), name, fc.constantFrom('x', 'y')) },
    { weight: 5, arbitrary: fc.tuple(fc.constantFrom('getFileNames', 'getDirectoryNames'), pattern) },
    { weight: 1, arbitrary: fc.constant(['deleteContainer', 'Saves']) },
  )
  const change = fc.tuple(name, fc.constantFrom('first', 'second', 'directory', 'missing'))
  const applyChange = (root, [changedName, state]) => {
    const path = join(root, 'Saves', changedName)
    try {
      rmSync(path, { recursive: true, force: true })
      if (state !== 'missing') mkdirSync(state === 'directory' ? path : dirname(path), { recursive: true })
      if (state === 'first' || state === 'second') writeFileSync(path, state)
    } catch (error) {
      assert.match(error.code, /ENOTDIR|EEXIST|ENOENT/)
    }
  }
  const script = fc.array(fc.tuple(call, fc.array(change, { maxLength: 1 })), { minLength: 15, maxLength: 25 })
  const property = fc.asyncProperty(fc.array(change), script, async (initialChanges, entries) => {
    const root = createDirectoryWithFiles(t)
    for (const initialChange of initialChanges) applyChange(root, initialChange)
    const steps = entries.map(
      ([[member, ...args]]) =>
        (saves) =>
          (member in saves ? saves : StorageDevice)[member](...args),
    )
    const { record, log } = recordSteps(t, root, steps, (index) => {
      for (const externalChange of entries[index][1]) applyChange(root, externalChange)
    })
    assert.deepEqual(await replaySteps(record, steps), log)
  })
  await fc.assert(property, { seed: 1, numRuns: 200 })
})

test('a modified game may read saves in a different order, and reads back its own writes', async (t) => {
  const saveDirectory = createDirectoryWithFiles(t, { 'Saves/a': 'A', 'Saves/b': 'B', 'Saves/c': 'C' })
  const { record } = recordSteps(t, saveDirectory, [
    (saves) => saves.readText('a') + saves.readText('b'),
    (saves) => saves.fileExists('c'),
    (saves) => saves.readJson('new', 0),
  ])
  const [firstResult, secondResult, thirdResult] = await replaySteps(record, [
    (saves) => saves.getFileNames() + saves.readText('b') + saves.readText('a'),
    (saves) => saves.writeJson('new', 5) ?? saves.readJson('new', 0),
    (saves) => saves.readText('c'),
  ])
  assert.deepEqual([firstResult, secondResult], ['a,b,cBA', 5])
  assert.match(thirdResult.message, /the recording does not contain this file/)
})

test('a save larger than the limit on one frame of input is recorded', async (t) => {
  const saveDirectory = createDirectoryWithFiles(t, { 'Saves/world': Buffer.alloc(2 ** 24, 7) })
  const steps = [(saves) => saves.openFile('world').length]
  assert.deepEqual(await replaySteps(recordSteps(t, saveDirectory, steps).record, steps), [2 ** 24])
})

for (const termination of ['exit', 'crash', 'kill']) {
  test(`saves read in a constructor, async code and exit hooks replay after a ${termination}`, async (t) => {
    const directory = createDirectoryWithFiles(t, {
      'cna.json': '{ "id": "replay-test" }',
      'game.ts': `import { Game, StorageDevice } from 'cna-run'
        export default class extends Game {
          saves = StorageDevice.openContainer('Saves')
          count = this.increment('constructor')
          increment(name) {
            const count = this.saves.readJson(name, 0)
            console.log(name, count)
            this.saves.writeJson(name, count + 1)
          }
          async loadContent() { await new Promise((resolve) => setTimeout(resolve, 5)); this.increment('async') }
          update() {
            this.increment('update')
            if (process.env.TERMINATION === 'kill') process.kill(process.pid, 'SIGKILL')
            if (process.env.TERMINATION === 'crash') throw new Error('crash')
            this.exit()
          }
          onExiting() { this.increment('exiting') }
          unloadContent() { this.increment('unload') }
        }`,
    })
    const runGame = (dataDirectory, TERMINATION, ...args) => {
      const root = join(directory, dataDirectory)
      const env = { TERMINATION, XDG_DATA_HOME: root, HOME: root, LOCALAPPDATA: root, APPDATA: root }
      return runCommand(directory, ['game.ts', '--headless', ...args], env)
    }
    await runGame('player', 'exit')
    const recordedResult = await runGame('player', termination, '--record=a.replay')
    assert.match(recordedResult.stdout, /^constructor 1\nasync 1\nupdate 1\n/)
    const readPlayerFiles = () =>
      readdirSync(join(directory, 'player'), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile() && entry.parentPath.endsWith('Saves'))
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    const playerFiles = readPlayerFiles()
    assert.equal(playerFiles.length, 5)
    for (const dataDirectory of ['player', 'developer']) {
      const replay = await runGame(dataDirectory, termination === 'kill' ? 'exit' : termination, '--replay=a.replay')
      if (termination === 'kill') assert.ok(replay.stdout.startsWith(recordedResult.stdout), replay.stdout)
      else assert.deepEqual(replay, recordedResult)
    }
    assert.deepEqual(readPlayerFiles(), playerFiles)
    const developerDirectory = join(directory, 'developer')
    assert.ok(
      !existsSync(developerDirectory) ||
        !readdirSync(developerDirectory, { recursive: true }).join().includes('replay-test'),
    )
  })
}
