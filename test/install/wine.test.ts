// Runs the packed package on Node.js for Windows, under Wine. `npm run test:wine` installs both.
import assert from 'node:assert/strict'
import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import {
  closeSync,
  cpSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { after, before, describe, test } from 'node:test'
import { decodeImage } from '../support/codecs.ts'
import { createTemporaryDirectory, getPackageTarball } from '../support/Project.ts'
import { createReleaseArchive, emptyMirrorUrl, serveReleases } from '../support/serveReleases.ts'

const windowsNode = process.env.CNA_TEST_WINDOWS_NODE ?? ''

describe('on Node.js for Windows', { skip: !windowsNode && '"npm run test:wine" runs these tests' }, () => {
  const homeDirectory = createTemporaryDirectory('wine')
  const projectDirectory = join(homeDirectory, 'mon jeu à Zürich')
  const wineEnv = {
    PATH: process.env.PATH,
    HOME: homeDirectory,
    LC_ALL: 'C.UTF-8',
    WINEPREFIX: join(homeDirectory, 'prefix'),
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
    CNA_ADDON_MIRROR: emptyMirrorUrl,
    CNA_DOWNLOAD_TIMEOUT: '600',
  }
  /** The Linux path of the Windows user's AppData directory. */
  let appDataDirectory: string

  async function runWine(args: string[], env = {}) {
    // Node.js cannot write to a Linux pipe under Wine.
    const logPath = join(homeDirectory, 'output.log')
    const log = openSync(logPath, 'w')
    const child = spawn('wine', args, {
      cwd: projectDirectory,
      env: { ...wineEnv, ...env },
      stdio: ['ignore', log, log],
      timeout: 600_000,
    })
    const [status] = await once(child, 'exit').finally(() => closeSync(log))
    return { status, output: readFileSync(logPath, 'utf8') }
  }

  const runCommand = (args: string[], env = {}) =>
    runWine([windowsNode, 'node_modules\\cna-run\\bin\\cna-run.js', ...args], env)

  async function runSuccessfully(...args: string[]): Promise<string> {
    const { status, output } = await runCommand(args)
    assert.equal(status, 0, output)
    return output
  }

  /** Writes a game with the id `id` and the class body `members`, and returns its Windows path. */
  function writeGame(id: string, members: string): string {
    const directory = join(projectDirectory, `jeu ${id} é`)
    mkdirSync(directory)
    writeFileSync(join(directory, 'cna.json'), JSON.stringify({ id }))
    writeFileSync(
      join(directory, 'game.ts'),
      `import { closeSync, openSync } from 'node:fs'
      import { setTimeout as delay } from 'node:timers/promises'
      import { Game, StorageDevice } from 'cna-run'
      export default class extends Game { ${members} }`,
    )
    return `jeu ${id} é\\game.ts`
  }

  const getSavePath = (id: string, file: string) => join(appDataDirectory, 'Roaming/cna-run', id, 'Saves', file)
  const getCachePath = () => join(appDataDirectory, 'Local/cna-run/Cache')

  before(async () => {
    mkdirSync(projectDirectory)
    const npmOptions = ['--prefix=.', '--os=win32', '--cpu=x64', '--ignore-scripts', '--no-audit', '--no-fund']
    execFileSync('npm', ['install', ...npmOptions, getPackageTarball()], { cwd: projectDirectory })
    // Node.js needs Windows 10, and the first command also creates the prefix.
    const { status, output } = await runWine(['winecfg', '-v', 'win10'])
    assert.equal(status, 0, output)

    // esbuild imports ProcessPrng, which Wine 8 lacks. This DLL forwards it to RtlGenRandom, which has its parameters.
    const driveDirectory = join(wineEnv.WINEPREFIX, 'drive_c')
    const dllPath = join(driveDirectory, 'windows/system32/bcryptprimitives.dll')
    if (!existsSync(dllPath)) {
      const definitionPath = join(homeDirectory, 'bcryptprimitives.def')
      writeFileSync(definitionPath, 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n')
      execFileSync('x86_64-w64-mingw32-ld', ['--shared', '--entry=0', definitionPath, '-o', dllPath])
    }
    const [userName] = readdirSync(join(driveDirectory, 'users')).filter((name) => name !== 'Public')
    appDataDirectory = join(driveDirectory, 'users', userName, 'AppData')
  })

  after(() => {
    for (const option of ['--kill', '--wait']) spawnSync('wineserver', [option], { env: wineEnv })
  })

  test('init writes a game that passes its tests and draws a screenshot', async () => {
    assert.match(await runSuccessfully('--version'), /^\d+\.\d+\.\d+/)
    assert.match(await runSuccessfully('init'), /Content\\ship\.png/)
    assert.match(await runSuccessfully('test', '--test-reporter=tap'), /^# pass 3\n# fail 0$/m)
    await runSuccessfully('game.ts', '--headless', '--frames', '30', '--screenshot', 'écran 1.png')
    const { width, height, pixels } = decodeImage(readFileSync(join(projectDirectory, 'écran 1.png')))
    assert.deepEqual([width, height], [800, 480])
    // The ship's blue dome is in this row.
    const row = Array.from({ length: width }, (_, x) => pixels.subarray((428 * width + x) * 4))
    const domeColumn = row.findIndex(([red, green, blue]) => red < 150 && green > 200 && blue > 220)
    assert.ok(domeColumn > 380 && domeColumn < 420, `domeColumn is ${domeColumn}`)
  })

  test("a game's error exits with status 1 and names the file and the line", async () => {
    const game = writeGame('error', "update() { throw new Error('update failed') }")
    const { status, output } = await runCommand([game, '--headless'])
    assert.match(output, /update failed[\s\S]*jeu error é\\game\.ts:4/)
    assert.equal(status, 1)
  })

  test('an async exit hook saves in the roaming profile, and deleting the cache loses nothing', async () => {
    const game = writeGame(
      'exit',
      `async onExiting() {
        await delay(50)
        const saves = StorageDevice.openContainer('Saves')
        saves.writeJson('état 1.json', saves.readJson('état 1.json', 0) + 1)
        console.log(process.platform, saves.path)
      }`,
    )
    const output = await runSuccessfully(game, '--headless', '--frames', '2')
    assert.match(output, /^win32 C:\\users\\.+\\AppData\\Roaming\\cna-run\\exit\\Saves$/m)
    rmSync(dirname(getCachePath()), { recursive: true })
    await runSuccessfully(game, '--headless', '--frames', '2')
    assert.equal(JSON.parse(readFileSync(getSavePath('exit', 'état 1.json'), 'utf8')), 2)
  })

  test('a save is retried while its file is open, and keeps the old data if the file stays open', async () => {
    const game = writeGame(
      'retry',
      `loadContent() {
        const saves = StorageDevice.openContainer('Saves')
        saves.createFile('save', 'first')
        const descriptor = openSync(saves.path + '/save', 'r')
        try {
          saves.createFile('save', 'second')
        } catch (error) {
          console.log(error.name, error.cause.code, saves.readText('save'))
        }
        // Closes the file during the third delay between attempts, so the result does not depend on timing.
        const { wait } = Atomics
        let delayCount = 0
        Atomics.wait = () => ++delayCount === 3 && closeSync(descriptor)
        saves.createFile('save', 'third')
        Atomics.wait = wait
        console.log(delayCount, saves.readText('save'))
      }`,
    )
    assert.equal(await runSuccessfully(game, '--headless', '--frames', '1'), 'StorageException EPERM first\n3 third\n')
    assert.deepEqual(readdirSync(getSavePath('retry', '')), ['save'])
  })

  test('a replay repeats the random numbers, parameters and save data of its recording, and writes no save', async () => {
    const game = writeGame(
      'replay',
      `sum = 0
      update() { this.sum += Math.random() }
      onExiting() {
        const saves = StorageDevice.openContainer('Saves')
        const runCount = saves.readJson('runs.json', 0) + 1
        saves.writeJson('runs.json', runCount)
        console.log(runCount, this.launchParameters.get('name'), this.sum)
      }`,
    )
    const [flags, recording] = [['--headless', '--frames', '20'], 'partie à revoir.replay']
    const recordedOutput = await runSuccessfully(game, ...flags, '--record', recording, '--', '--name:Zoé B')
    assert.match(recordedOutput, /^1 Zoé B \d+\.\d+\n$/)
    assert.match(await runSuccessfully(game, ...flags), /^2 undefined /)
    assert.equal(await runSuccessfully(game, '--headless', '--replay', recording), recordedOutput)
    assert.equal(JSON.parse(readFileSync(getSavePath('replay', 'runs.json'), 'utf8')), 2)
  })

  test('setup reports a failed download, and its next run downloads and loads the addon', async (t) => {
    const failedSetup = await runCommand(['setup'])
    assert.match(failedSetup.output, /sdl\.node-v[\d.]+-win32-x64\.tar\.gz: HTTP status 404\. Run "npx cna-run setup"/)
    assert.equal(failedSetup.status, 1)

    // Any Node-API addon for Windows can substitute for SDL, which only github.com has.
    const prebuildDirectory = join(projectDirectory, 'node_modules/@julusian/freetype2/prebuilds/freetype2-win32-x64')
    const releaseDirectory = createTemporaryDirectory('release')
    cpSync(join(prebuildDirectory, readdirSync(prebuildDirectory)[0]), join(releaseDirectory, 'sdl.node'))
    const mirror = await serveReleases(t, (name) =>
      name === 'sdl' ? createReleaseArchive(releaseDirectory) : undefined,
    )
    const { status, output } = await runCommand(['setup'], mirror.env)
    assert.match(output, /is ready: C:\\.*\\AppData\\Local\\cna-run\\Cache\\sdl-[\d.]+-win32-x64\\sdl\.node$/m)
    assert.equal(status, 0, output)
    assert.deepEqual(
      readdirSync(getCachePath()).filter((name) => /\.(new|lock)$/.test(name)),
      [],
    )
  })
})
