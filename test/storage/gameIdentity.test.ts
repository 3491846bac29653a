import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs, {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { dirname, join, sep } from 'node:path'
import { describe, test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { openSaveDirectory } from '../../native-platform/node/SaveDirectory.ts'
import { getUserDirectories } from '../../native-platform/node/userDirectories.ts'
import { createDirectoryWithFiles, runCommand } from '../support/command.ts'
import { runPacked, skipWithoutAddons } from '../support/packedGame.ts'

/** Written by release 0.1.0, for a game named "chess". */
const LEGACY_SAVES = fileURLToPath(new URL('fixtures/saves-0.1', import.meta.url))

/** Returns the source of a game that prints the previous run's save, then saves `name` with its launch count. */
const createSource = (name, prologue = '') => `import { Game, StorageDevice } from 'cna-run'
export default class ${name} extends Game {
  loadContent() {
    ${prologue}
    const saves = StorageDevice.openContainer('Saves')
    const { owner, count } = saves.readJson('launches.json', { owner: 'nobody', count: 0 })
    console.log(owner, count)
    saves.writeJson('launches.json', { owner: '${name}', count: count + 1 })
  }
}`

/** Creates a directory with `files`, and a separate user data directory. */
function createWorkspace(t, files) {
  const root = createDirectoryWithFiles(t, { 'package.json': '{}', ...files })
  const home = createDirectoryWithFiles(t)
  const env = { HOME: home, XDG_DATA_HOME: home, APPDATA: home, LOCALAPPDATA: home }
  const runGame = async (file, extraEnv = {}) => {
    const args = [file, '--headless', '--frames=1']
    const result = await runCommand(root, args, { CNA_CACHE_DIR: getUserDirectories().cache, ...env, ...extraEnv })
    assert.equal(result.status, 0, result.stderr)
    return { output: result.stdout.trim(), notices: result.stderr.split('\n').filter(Boolean) }
  }
  return {
    root,
    env,
    runGame,
    directories: runWithEnvironment(env, getUserDirectories),
    getOutput: async (file) => (await runGame(file)).output,
    readConfig: (file = 'cna.json') => JSON.parse(readFileSync(join(root, file), 'utf8')),
    writeFile(file, text) {
      mkdirSync(dirname(join(root, file)), { recursive: true })
      writeFileSync(join(root, file), text)
    },
    movePath(from, to) {
      mkdirSync(dirname(join(root, to)), { recursive: true })
      renameSync(join(root, from), join(root, to))
    },
  }
}

function runWithEnvironment(env, action) {
  const originalEnv = process.env
  process.env = { ...originalEnv, ...env }
  try {
    return action()
  } finally {
    process.env = originalEnv
  }
}

function readTree(directory) {
  const entries = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  const paths = entries.map((entry) => join(entry.parentPath, entry.name)).sort()
  return paths.map((path) => [path.slice(directory.length), readFileSync(path, 'hex')])
}

describe('the game id', () => {
  test('is assigned at the first write, with one notice, and names the save directory', async (t) => {
    const workspace = createWorkspace(t, { 'chess/game.ts': createSource('Chess') })
    const first = await workspace.runGame('chess')
    const { id } = workspace.readConfig('chess/cna.json')
    assert.match(id, /^chess-[0-9a-f]{16}$/)
    assert.equal(first.notices.length, 1)
    assert.ok(first.notices[0].includes(id) && first.notices[0].includes('cna.json'), first.notices[0])
    assert.ok(existsSync(join(workspace.directories.saves, id, 'Saves/launches.json')))
    assert.deepEqual(await workspace.runGame('chess'), { output: 'Chess 1', notices: [] })
  })

  test('is not assigned to a game that only reads', async (t) => {
    const workspace = createWorkspace(t, { 'game.ts': createSource('Chess').replace(/saves\.writeJson.*/, '') })
    assert.deepEqual(await workspace.runGame('game.ts'), { output: 'nobody 0', notices: [] })
    assert.deepEqual(readdirSync(workspace.root).sort(), ['game.ts', 'package.json'])
  })

  test('differs between games with the same file and directory names, and between successive games at one path', async (t) => {
    const source = createSource('Game1')
    const workspace = createWorkspace(t, { 'a/client/src/main.ts': source, 'b/client/src/main.ts': source })
    assert.equal(await workspace.getOutput('a/client'), 'nobody 0')
    assert.equal(await workspace.getOutput('b/client'), 'nobody 0')
    rmSync(join(workspace.root, 'a'), { recursive: true })
    workspace.writeFile('a/client/src/main.ts', source)
    assert.equal(await workspace.getOutput('a/client'), 'nobody 0')
  })

  test('survives renaming the file and its class, moving it, and copying the project', async (t) => {
    const workspace = createWorkspace(t, { 'a/game.ts': createSource('Chess') })
    await workspace.runGame('a')
    rmSync(join(workspace.root, 'a/game.ts'))
    workspace.writeFile('a/src/board.ts', createSource('Board'))
    assert.equal(await workspace.getOutput('a/src/board.ts'), 'Chess 1')
    assert.equal(workspace.readConfig('a/cna.json').entry, 'src/board.ts')
    cpSync(join(workspace.root, 'a'), join(workspace.root, 'clone'), { recursive: true })
    assert.deepEqual(await workspace.runGame('clone/src/board.ts'), { output: 'Board 2', notices: [] })
  })

  test('follows a file that is moved away from its cna.json, and is not inherited by the next game there', async (t) => {
    const workspace = createWorkspace(t, { 'a/chess.ts': createSource('Chess') })
    await workspace.runGame('a/chess.ts')
    workspace.movePath('a/chess.ts', 'b/game.ts')
    assert.equal(await workspace.getOutput('b'), 'Chess 1')
    assert.equal(workspace.readConfig('b/cna.json').id, workspace.readConfig('a/cna.json').id)
    workspace.writeFile('a/racer.ts', createSource('Racer'))
    assert.equal(await workspace.getOutput('a/racer.ts'), 'nobody 0')
  })

  test('distinguishes the games of one directory, across renames and on another machine', async (t) => {
    const names = ['Chess', 'Racer', 'Snake']
    const workspace = createWorkspace(t, Object.fromEntries(names.map((name) => [`${name}.ts`, createSource(name)])))
    for (const name of names) assert.equal(await workspace.getOutput(`${name}.ts`), 'nobody 0')
    workspace.movePath('Chess.ts', 'a.ts')
    workspace.movePath('Racer.ts', 'b.ts')
    // Simulates a rename by a version control system, which creates a new inode.
    workspace.writeFile('c.ts', createSource('Snake'))
    rmSync(join(workspace.root, 'Snake.ts'))
    assert.equal(await workspace.getOutput('c.ts'), 'Snake 1')
    assert.equal(await workspace.getOutput('b.ts'), 'Racer 1')
    assert.equal(await workspace.getOutput('a.ts'), 'Chess 1')
    const { id, entry, games } = workspace.readConfig()
    assert.deepEqual([entry, Object.keys(games).sort()], ['a.ts', ['b.ts', 'c.ts']])

    rmSync(workspace.directories.saves, { recursive: true })
    for (const file of ['b.ts', 'a.ts'])
      assert.deepEqual(await workspace.runGame(file), { output: 'nobody 0', notices: [] })
    assert.deepEqual(readdirSync(workspace.directories.saves).sort(), [id, games['b.ts'].id].sort())
  })

  test('of a renamed game is not inherited by a new game that runs first', async (t) => {
    const workspace = createWorkspace(t, { 'game.ts': createSource('Chess') })
    await workspace.runGame('game.ts')
    rmSync(join(workspace.root, 'game.ts'))
    workspace.writeFile('src/board.ts', createSource('Chess', '// Edited.'))
    workspace.writeFile('racer.ts', createSource('Racer'))
    assert.equal(await workspace.getOutput('racer.ts'), 'nobody 0')
    assert.equal(await workspace.getOutput('src/board.ts'), 'Chess 1')
  })

  test('of a deleted game is not inherited by another game that already existed', async (t) => {
    const workspace = createWorkspace(t, { 'chess.ts': createSource('Chess'), 'racer/game.ts': createSource('Racer') })
    await workspace.runGame('chess.ts')
    rmSync(join(workspace.root, 'chess.ts'))
    assert.equal(await workspace.getOutput('racer'), 'nobody 0')
  })

  test('is kept by a game that is moved to the directory of a deleted game', async (t) => {
    const workspace = createWorkspace(t, { 'a/game.ts': createSource('Chess') })
    await workspace.runGame('a')
    rmSync(join(workspace.root, 'a/game.ts'))
    workspace.writeFile('b/racer.ts', createSource('Racer'))
    await workspace.runGame('b/racer.ts')
    workspace.movePath('b/racer.ts', 'a/racer.ts')
    assert.equal(await workspace.getOutput('a/racer.ts'), 'Racer 1')
  })

  test('follows the file name when games with the same class name are moved and edited', async (t) => {
    const createGame1 = (name) => createSource(name).replace(`class ${name}`, 'class Game1')
    const names = ['Chess', 'Racer']
    const workspace = createWorkspace(t, Object.fromEntries(names.map((name) => [`${name}.js`, createGame1(name)])))
    for (const name of names) await workspace.runGame(`${name}.js`)
    for (const name of names) {
      rmSync(join(workspace.root, `${name}.js`))
      workspace.writeFile(`src/${name}.ts`, createGame1(name))
    }
    assert.equal(await workspace.getOutput('src/Racer.ts'), 'Racer 1')
    assert.equal(await workspace.getOutput('src/Chess.ts'), 'Chess 1')
  })

  test('is the same for every path by which node starts a script', { skip: process.platform === 'win32' }, (t) => {
    const source = createSource('Chess').replace('cna-run', import.meta.resolve('cna-run'))
    const workspace = createWorkspace(t, {
      'chess/package.json': '{ "type": "module", "main": "play.js" }',
      'chess/play.js': `${source}\nconst game = new Chess()\ngame.runOneFrame()\ngame.dispose()`,
    })
    symlinkSync(join(workspace.root, 'chess/play.js'), join(workspace.root, 'launcher'))
    const env = {
      ...process.env,
      ...workspace.env,
      CNA_PLATFORM: 'headless',
      CNA_CACHE_DIR: getUserDirectories().cache,
    }
    const outputs = ['chess', 'chess/play.js', 'launcher'].map((path) => {
      const args = ['--import', 'tsx', join(workspace.root, path)]
      return execFileSync(process.execPath, args, { env, encoding: 'utf8', stdio: 'pipe' })
    })
    assert.deepEqual(outputs, ['nobody 0\n', 'Chess 1\n', 'Chess 2\n'])
    assert.deepEqual(readdirSync(workspace.root).sort(), ['chess', 'launcher', 'package.json'])
  })

  test('is shared by an entry file and its compiled output', async (t) => {
    const workspace = createWorkspace(t, {
      'cna.json': '{ "id": "chess", "entry": "src/game.ts" }',
      'src/game.ts': createSource('Chess'),
      'package.json': '{ "type": "module" }',
      'dist/game.js': createSource('Chess'),
      'dist/racer/game.js': createSource('Racer'),
    })
    await workspace.runGame('src/game.ts')
    assert.deepEqual(await workspace.runGame('dist/game.js'), { output: 'Chess 1', notices: [] })
    assert.equal(await workspace.getOutput('dist/racer/game.js'), 'nobody 0')
  })

  test('is stored in a cna.json that is encoded as UTF-16', async (t) => {
    const config = Buffer.from('\ufeff{\r\n\t"name": "Échecs"\r\n}', 'utf16le')
    const workspace = createWorkspace(t, { 'cna.json': config, 'game.ts': createSource('Chess') })
    await workspace.runGame('game.ts')
    assert.match(readFileSync(join(workspace.root, 'cna.json'), 'utf8'), /^\{\r\n\t"name": "Échecs",\r\n\t"id": /)
  })

  test('that is set manually is used with no rewrite, until a second game needs its own', async (t) => {
    const text = '\ufeff{\r\n\t"id": "../my game",\r\n\t"name": "Chess"\r\n}\r\n'
    const files = { 'cna.json': text, 'src/chess.ts': createSource('Chess'), 'src/racer.ts': createSource('Racer') }
    const workspace = createWorkspace(t, files)
    assert.deepEqual(await workspace.runGame('src/chess.ts'), { output: 'nobody 0', notices: [] })
    assert.equal(readFileSync(join(workspace.root, 'cna.json'), 'utf8'), text)
    assert.deepEqual(readdirSync(workspace.directories.saves), ['%2e.%2fmy game'])

    assert.equal(await workspace.getOutput('src/racer.ts'), 'nobody 0')
    const rewrittenText = readFileSync(join(workspace.root, 'cna.json'), 'utf8')
    assert.match(
      rewrittenText,
      /^\{\r\n\t"id": "..\/my game",\r\n\t"name": "Chess",\r\n\t"entry": "src\/chess.ts",\r\n/,
    )
    assert.equal(await workspace.getOutput('src/chess.ts'), 'Chess 1')
  })

  test('of a game below an unrelated cna.json is stored beside the game', async (t) => {
    const workspace = createWorkspace(t, { 'chess.ts': createSource('Chess'), 'racer/game.ts': createSource('Racer') })
    await workspace.runGame('chess.ts')
    assert.equal(await workspace.getOutput('racer'), 'nobody 0')
    assert.deepEqual(Object.keys(workspace.readConfig()), ['id', 'entry'])
    assert.equal(workspace.readConfig('racer/cna.json').entry, 'game.ts')
  })

  test('is stable in a read-only directory', { skip: process.platform === 'win32' }, async (t) => {
    const dropPrivileges = 'if (process.geteuid() === 0) process.seteuid(65534)'
    // Reading `freeSpace` first loads the modules that the unprivileged user may be unable to read.
    const prologue = `StorageDevice.freeSpace; execFileSync('chmod', ['-R', 'a+rwX', process.env.HOME]); ${dropPrivileges}`
    const header = "import { execFileSync } from 'node:child_process'\n"
    const workspace = createWorkspace(t, {
      'a/chess.ts': header + createSource('Chess', prologue),
      'a/racer.ts': header + createSource('Racer', prologue),
    })
    chmodSync(workspace.root, 0o755)
    chmodSync(join(workspace.root, 'a'), 0o555)
    const first = await workspace.runGame('a/chess.ts')
    assert.match(first.notices.join('\n'), /^cna-run: .*cna\.json cannot be written: EACCES.*$/)
    assert.equal(await workspace.getOutput('a/racer.ts'), 'nobody 0')
    workspace.movePath('a', 'b')
    assert.deepEqual(await workspace.runGame('b/chess.ts'), { output: 'Chess 1', notices: [] })
    assert.deepEqual(readdirSync(join(workspace.root, 'b')).sort(), ['chess.ts', 'racer.ts'])
    chmodSync(join(workspace.root, 'b'), 0o755)
  })

  test('of an installed package survives a reinstall', async (t) => {
    const file = 'node_modules/chess/game.js'
    const manifest = { 'node_modules/chess/package.json': '{ "type": "module" }' }
    const workspace = createWorkspace(t, { ...manifest, [file]: createSource('Chess') })
    await workspace.runGame(file)
    rmSync(join(workspace.root, file))
    workspace.writeFile(file, createSource('Chess2'))
    assert.deepEqual(await workspace.runGame(file), { output: 'Chess 1', notices: [] })
    assert.ok(!existsSync(join(workspace.root, 'node_modules/chess/cna.json')))
  })

  test('from init is unique', async (t) => {
    const workspace = createWorkspace(t, { 'b/game/cna.json': '{ "name": "Mine" }' })
    for (const path of ['a/game', 'b/game']) await runCommand(workspace.root, ['init', path], workspace.env)
    const [first, second] = ['a', 'b'].map((parent) => workspace.readConfig(`${parent}/game/cna.json`))
    assert.notEqual(first.id.slice(-16), second.id.slice(-16))
    assert.deepEqual([first.entry, second.entry, second.name], ['game.ts', 'game.ts', 'Mine'])
  })

  test('is assigned by pack, and the pack shares its saves', { skip: skipWithoutAddons }, async (t) => {
    const workspace = createWorkspace(t, { 'chess.ts': createSource('Chess') })
    const { status, stderr } = await runCommand(workspace.root, ['pack', 'chess.ts'], {
      XDG_DATA_HOME: workspace.env.HOME,
    })
    assert.equal(status, 0, stderr)
    assert.ok(stderr.includes(workspace.readConfig().id), stderr)
    workspace.movePath('packed', 'renamed')
    const packedResult = await runPacked(
      join(workspace.root, 'renamed/chess'),
      ['--headless', '--frames=1'],
      workspace.env,
    )
    assert.deepEqual(packedResult, { status: 0, output: 'nobody 0\n' })
    assert.deepEqual(await workspace.runGame('chess.ts'), { output: 'Chess 1', notices: [] })
  })
})

describe('saves of release 0.1', () => {
  const READER_SOURCE = `import { Game, StorageDevice } from 'cna-run'
    export default class extends Game {
      loadContent() {
        const saves = StorageDevice.openContainer('Saves')
        if (!saves.fileExists('progress.json')) return console.log('empty')
        const notes = StorageDevice.openContainer('Quest II: Why?').readText('notes.txt')
        console.log(JSON.stringify([saves.readJson('progress.json'), [...saves.openFile('slots/1/world.bin')], notes]))
        saves.createFile('slots/1/world.bin', 'changed')
        StorageDevice.deleteContainer('Saves')
      }
    }`
  const EXPECTED_OUTPUT = JSON.stringify([
    { level: 7, name: 'Åsa', tiles: [1, 2] },
    [0, 255, 13, 10, 128],
    'second container',
  ])

  function createUpgradedWorkspace(t, files) {
    const workspace = createWorkspace(t, files)
    cpSync(LEGACY_SAVES, workspace.directories.legacySaves, { recursive: true })
    return workspace
  }

  test('are copied completely and once to each game of that name, and the originals are unchanged', async (t) => {
    const workspace = createUpgradedWorkspace(t, {
      'chess/src/main.ts': READER_SOURCE,
      'other/chess.ts': READER_SOURCE,
      'other/cna.json': '{ "id": "org.example.chess" }',
      'racer.ts': READER_SOURCE,
    })
    assert.equal(await workspace.getOutput('chess'), EXPECTED_OUTPUT)
    assert.equal(await workspace.getOutput('chess'), 'empty')
    assert.equal(await workspace.getOutput('other/chess.ts'), EXPECTED_OUTPUT)
    assert.equal(await workspace.getOutput('racer.ts'), 'empty')
    assert.deepEqual(readTree(join(workspace.directories.legacySaves, 'chess')), readTree(join(LEGACY_SAVES, 'chess')))
  })

  test('are migrated when the first upgrade is a renamed, packed game', { skip: skipWithoutAddons }, async (t) => {
    const workspace = createUpgradedWorkspace(t, { 'chess.ts': READER_SOURCE })
    const developerEnv = { XDG_DATA_HOME: createDirectoryWithFiles(t) }
    await runCommand(workspace.root, ['pack', 'chess.ts', '--out', 'first'], developerEnv)
    workspace.movePath('chess.ts', 'board.ts')
    await runCommand(workspace.root, ['pack', 'board.ts'], developerEnv)
    const packedResult = await runPacked(
      join(workspace.root, 'packed/board'),
      ['--headless', '--frames=1'],
      workspace.env,
    )
    assert.deepEqual(packedResult, { status: 0, output: `${EXPECTED_OUTPUT}\n` })
  })

  test("are not confused with the directory of another game's id", async (t) => {
    const files = { 'a/cna.json': '{ "id": "racer" }', 'a/game.ts': createSource('A'), 'b/racer.ts': createSource('B') }
    const workspace = createWorkspace(t, files)
    await workspace.runGame('a')
    assert.equal(await workspace.getOutput('b/racer.ts'), 'nobody 0')
  })

  test('are migrated atomically: a failed copy leaves no directory', (t) => {
    const { env, directories } = createUpgradedWorkspace(t, {})
    const openDirectory = () => runWithEnvironment(env, () => openSaveDirectory({ id: 'new' }, ['chess']))
    const writeMock = t.mock.method(fs, 'writeFileSync')
    writeMock.mock.mockImplementationOnce(() => assert.fail('ENOSPC'), 2)
    syncBuiltinESMExports()
    try {
      assert.throws(openDirectory, /ENOSPC/)
    } finally {
      writeMock.mock.restore()
      syncBuiltinESMExports()
    }
    assert.deepEqual(
      readdirSync(directories.saves).filter((name) => name !== 'chess'),
      [],
    )
    const copiedFiles = readTree(openDirectory()).filter(([name]) => !name.endsWith('.owner.json'))
    assert.deepEqual(copiedFiles, readTree(join(LEGACY_SAVES, 'chess')))
  })
})

test('on Windows, neither new nor old saves are inside the cache', () => {
  const module = new URL('../../native-platform/node/userDirectories.ts', import.meta.url)
  const script = `const { getUserDirectories } = await import(${JSON.stringify(module)})
    Object.defineProperty(process, 'platform', { value: 'win32' })
    console.log(JSON.stringify(getUserDirectories()))`
  const env = { ...process.env, APPDATA: `${sep}Roaming`, LOCALAPPDATA: `${sep}Local`, CNA_CACHE_DIR: '' }
  const output = execFileSync(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], { env })
  const paths = Object.entries(JSON.parse(output)).map(([key, path]) => [key, path.split(sep).slice(1).join('/')])
  assert.deepEqual(Object.fromEntries(paths), {
    cache: 'Local/cna-run/Cache',
    logs: 'Local/cna-run/Logs',
    saves: 'Roaming/cna-run',
    legacySaves: 'Local/cna-run/Data',
  })
})
