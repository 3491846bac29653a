import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { describe, test } from 'node:test'
import { getPackageFilePath, requireLazily } from '../../native-platform/node/packageFiles.ts'
import { writePacks } from '../../src/cli/pack/writePack.ts'
import { createFlac, createTone } from '../audio/support/sounds.ts'
import { createDirectoryWithFiles, runCommand, startCommand } from '../support/command.ts'
import { closeWindow, findWindow, runWmctrl, skipWithoutDisplay, startDisplay, waitUntil } from '../support/display.ts'
import { createTemporaryDirectory } from '../support/Project.ts'
import { listRelativePaths, packAndIsolate, runPacked, skipWithoutAddons, startPacked } from '../support/packedGame.ts'

const containsPath = (directory: string, part: string) =>
  listRelativePaths(directory).some((path) => path.includes(part))

/** Omits the desktop entry, whose name contains a generated id. */
const listTopLevelNames = (directory: string) =>
  readdirSync(directory)
    .filter((name) => !name.endsWith('.desktop'))
    .sort()

describe('pack', { skip: skipWithoutAddons }, () => {
  test('a plain game gets no development tool, accepts the run flags and exits with the same statuses as cna-run', async (t) => {
    const directory = createDirectoryWithFiles(t, {
      'my quest.ts': `import { Game, Random } from 'cna-run'
        interface Erased { line: number }
        export default class Quest extends Game {
          override initialize(): void {
            console.log('rolled', new Random().next())
            if (this.launchParameters.has('crash')) throw new RangeError('out of lives')
          }
        }`,
    })
    const pack = await packAndIsolate(directory, 'my quest.ts')
    assert.deepEqual(listTopLevelNames(pack), ['LICENSES.txt', 'README.txt', 'game.data', 'my quest'])
    for (const part of ['esbuild', 'acorn', 'minimatch', 'packlist', 'musl', '@kmamal/gl'])
      assert.ok(!containsPath(pack, part), part)
    const licenses = readFileSync(join(pack, 'LICENSES.txt'), 'utf8')
    for (const name of ['Node.js', 'cna-run', '@kmamal/sdl', 'koffi']) assert.ok(licenses.includes(`=\n${name} `), name)
    for (const text of [
      'The FreeType Project LICENSE',
      'the Independent JPEG Group',
      'libwebp, which',
      'Adobe Systems',
      'libvorbis and libogg',
      'Josh Coalson',
      'Sam Lantinga',
      'SIL OPEN FONT LICENSE',
      'Version 2.1, February',
    ])
      assert.ok(licenses.includes(text), text)
    for (const section of licenses.split(/^={80}$/m).filter((text) => text.includes('no licence file')))
      assert.match(section, /Copyright \(c\) .*\n\nPermission /)
    assert.match(licenses, /Copyright \(c\) John Chadwick\. Licence: ISC/)
    if (process.platform === 'linux') assert.match(readFileSync(join(pack, 'README.txt'), 'utf8'), /^ {2}libc\.so/m)

    const workDirectory = createTemporaryDirectory('work')
    const game = join(workDirectory, 'link')
    symlinkSync(join(pack, 'my quest'), game)
    const [recording, screenshot] = [join(workDirectory, 'run.replay'), join(workDirectory, 'last.png')]
    const recorded = await runPacked(game, ['--headless', '--frames', '5', '--record', recording], {
      NODE_OPTIONS: '--bad',
    })
    assert.match(recorded.output, /^rolled \d+\n$/)
    assert.deepEqual(await runPacked(game, ['--headless', '--replay', recording]), recorded)
    const statsResult = await runPacked(game, [
      '--headless',
      '--frames=3',
      '--stats',
      '--watch',
      '--screenshot',
      screenshot,
    ])
    assert.match(statsResult.output, /3 frames/)
    assert.ok(statsResult.status === 0 && existsSync(screenshot))
    assert.match((await runPacked(game, ['--help'])).output, /^Usage: my quest /)

    const crashed = await runPacked(game, ['--headless', '--', 'crash'])
    assert.equal(crashed.status, 1)
    assert.match(
      crashed.output,
      /cna-run: RangeError: out of lives\n +at Quest\.initialize \(.*my quest\.ts:6:\d+\)\n$/,
    )

    const running = startPacked(game, ['--headless'])
    await waitUntil('the game to start', () => running.output())
    running.child.kill('SIGTERM')
    assert.equal((await running.ended).status, 143)
  })

  test("the starter's pack is at most 10 MB beyond Node.js, and contains SDL and every codec", async (t) => {
    const directory = createDirectoryWithFiles(t)
    assert.equal((await runCommand(directory, ['init'])).status, 0)
    const pack = await packAndIsolate(directory, 'game.ts')
    const paths = listRelativePaths(pack).filter((path) => path !== 'game.data/node')
    const byteCount = paths.reduce((sum, path) => sum + statSync(join(pack, path)).size, 0)
    assert.ok(byteCount <= 10e6, `${byteCount} bytes`)

    const runtimeDirectory = join(pack, 'game.data/node_modules/cna-run')
    const codecSource = readFileSync(getPackageFilePath('native-platform/node/nodeCodecs.ts'), 'utf8')
    const specifiers = [...codecSource.matchAll(/(?:requireLazily\(|=> import\()'([^']+)'/g)].map((match) => match[1])
    assert.ok(specifiers.length > 10)
    const script = `
      for (const specifier of ${JSON.stringify(specifiers)}) await (await import(specifier)).decoder?.()
      process.dlopen({ exports: {} }, 'node_modules/@kmamal/sdl/dist/sdl.node')
      console.log(process.report.getReport().sharedObjects.join('\\n'))`
    const options = { cwd: runtimeDirectory, env: {}, encoding: 'utf8' } as const
    const output = execFileSync(join(pack, 'game.data/node'), ['--input-type=module', '-e', script], options)
    const loadedFiles = output.split('\n').map((path) => resolve(runtimeDirectory, path))
    const libraryPaths = paths.filter((path) => /\.so[.\d]*$/.test(path))
    assert.ok(libraryPaths.some((path) => path.includes('libSDL2')))
    for (const path of libraryPaths) assert.ok(loadedFiles.includes(join(pack, path)), `${path} is not in ${output}`)

    await t.test("its window has the desktop entry's class", { skip: skipWithoutDisplay }, async () => {
      await startDisplay()
      const desktopFile = join(pack, paths.find((path) => path.endsWith('.desktop')) ?? '')
      const windowClass = /^StartupWMClass=(.+)$/m.exec(readFileSync(desktopFile, 'utf8'))?.[1]
      const running = startPacked(join(pack, 'game'), [], { DISPLAY: process.env.DISPLAY, SDL_AUDIODRIVER: 'dummy' })
      const window = await findWindow('Star Catcher')
      const windowList = await runWmctrl('-lx')
      await closeWindow(window)
      assert.ok(windowList.includes(` ${windowClass}.${windowClass} `), windowList)
      assert.deepEqual(await running.ended, { status: 0, output: '' })
    })
  })

  test('imports, packages, top-level await and import.meta.url work as in development', async (t) => {
    const formatManifest = (fields: object) => JSON.stringify({ version: '1.0.0', ...fields })
    const directory = createDirectoryWithFiles(t, {
      'package.json': formatManifest({ dependencies: { declared: '1' } }),
      'tsconfig.json': '{ "compilerOptions": { "paths": { "@lib/*": ["./lib/*"] } } }',
      'cna.json': JSON.stringify({ assets: ['assets/**', 'lib/near.txt', 'src/levels/*.tsx'] }),
      '.env': 'private',
      'notes.txt': 'private',
      'assets/far.txt': 'far',
      'lib/near.txt': 'near',
      'lib/near.ts': `import { readFileSync } from 'node:fs'
        export const near: string = readFileSync(new URL('near.txt', import.meta.url), 'utf8')`,
      'src/levels/one.ts': 'export default 1 as number',
      'src/levels/draft.js': 'let = =',
      'src/levels/tiles.tsx': '<tileset/>',
      'src/settings.json': '{ "speed": 7 }',
      'src/old.cjs': "exports.old = require('inner')",
      'src/game.ts': `import { createRequire } from 'node:module'
        import { near } from '@lib/near'
        import { Game, TitleContainer } from 'cna-run'
        import koffi from 'koffi'
        import { Game as OuterGame, inner } from 'outer'
        import { old } from './old.cjs'
        import settings from './settings.json' with { type: 'json' }
        const name = ['one', 'declared']
        const level = await import(\`./levels/\${name[0]}.js\`)
        const text = (path: string) => Buffer.from(TitleContainer.openStream(path)).toString()
        export default class extends Game {
          override initialize(): void {
            const declared = createRequire(import.meta.url)(name[1])
            console.log(near, koffi.sizeof('int'), OuterGame === Game, inner, old, settings.speed, level.default, declared)
            console.log(text('../assets/far.txt'), text('levels/tiles.tsx'), import.meta.url.endsWith('/src/game.ts'))
          }
        }`,
      'node_modules/declared/package.json': formatManifest({}),
      'node_modules/declared/index.js': "module.exports = 'declared'",
      'node_modules/inner/package.json': formatManifest({}),
      'node_modules/inner/index.js': "module.exports = 'inner-1'",
      'node_modules/outer/package.json': formatManifest({
        type: 'module',
        exports: './a.js',
        dependencies: { inner: '2' },
      }),
      'node_modules/outer/a.js': "export { Game } from 'cna-run'\nexport { default as inner } from 'inner'",
      'node_modules/outer/LICENSE': 'The terms of outer',
      'node_modules/outer/node_modules/inner/package.json': formatManifest({}),
      'node_modules/outer/node_modules/inner/index.js': "module.exports = 'inner-2'",
      'node_modules/unused/package.json': formatManifest({}),
    })
    // A native package, linked in as pnpm would.
    symlinkSync(dirname(requireLazily.resolve('koffi')), join(directory, 'node_modules/koffi'))
    const args = ['--headless', '--frames', '1']
    const output = 'near 4 true inner-2 inner-1 7 1 declared\nfar <tileset/> true\n'
    assert.deepEqual(await runCommand(directory, ['.', ...args]), { status: 0, stdout: output, stderr: '' })
    const pack = await packAndIsolate(directory, '.')
    assert.deepEqual(await runPacked(join(pack, 'game'), args), { status: 0, output })
    assert.match(readFileSync(join(pack, 'LICENSES.txt'), 'utf8'), /The terms of outer/)
    for (const part of ['/.env', 'notes.txt', 'node_modules/unused', 'game.data/game/lib/near.ts'])
      assert.ok(!containsPath(pack, part), part)
  })

  test('sounds, a TrueType font, loadAsync and saves work after a move', async (t) => {
    const directory = createDirectoryWithFiles(t, {
      'Content/face.ttf': readFileSync(getPackageFilePath('src/formats/font/default/LiberationSans-Regular.ttf')),
      'Content/ship.png': readFileSync(getPackageFilePath('src/cli/init/template/Content/ship.png')),
      // The format is detected from the content, not from the extension.
      'Content/tone.wav': createFlac(createTone(440, 0.5)),
      'notes.txt': 'private',
      'game.ts': `import { readFileSync } from 'node:fs'
        import { Game, MediaPlayer, MediaState, Song, SoundEffect, SpriteFont, StorageDevice, Texture2D } from 'cna-run'
        // On a busy machine the mixer thread may start after the song has ended in game time.
        const { SDL_DISKAUDIOFILE } = process.env
        const isAwaitingAudio = () => SDL_DISKAUDIOFILE && readFileSync(SDL_DISKAUDIOFILE).every((byte) => byte === 0)
        export default class extends Game {
          isLoaded = false
          override update(time): void {
            super.update(time)
            if (this.isLoaded && MediaPlayer.state === MediaState.Stopped && !isAwaitingAudio()) this.exit()
          }
          async loadAll() {
            const ship = await this.content.loadAsync(Texture2D, 'ship')
            const tone = await this.content.loadAsync(SoundEffect, 'tone')
            const font = await this.content.loadAsync(SpriteFont, 'face', { size: 20 })
            MediaPlayer.isRepeating = this.launchParameters.has('repeat')
            MediaPlayer.play(this.content.load(Song, 'tone'))
            const saves = StorageDevice.openContainer('slot')
            console.log(ship.width, tone.play(), tone.duration.ticks, font.measureString('Hi').x, saves.fileExists('seen'))
            saves.writeJson('seen', 1)
            this.isLoaded = true
          }
          override loadContent(): void { void this.loadAll() }
        }`,
    })
    const env = { HOME: createTemporaryDirectory('home'), XDG_DATA_HOME: undefined }
    const { stdout, stderr } = await runCommand(directory, ['game.ts', '--headless'], env)
    assert.match(stdout, /^96 true [1-9]\d+ [1-9][\d.]+ false\n$/, stderr)
    const pack = await packAndIsolate(directory, 'game.ts')
    const output = stdout.replace('false', 'true')
    assert.deepEqual(await runPacked(join(pack, 'game'), ['--headless'], env), { status: 0, output })
    for (const part of ['notes.txt', 'win32']) assert.ok(!containsPath(pack, part), part)

    await t.test('in a window the sounds reach the audio device', { skip: skipWithoutDisplay }, async () => {
      await startDisplay()
      const audioOutputFile = join(env.HOME, 'output.raw')
      const desktopEnv = {
        ...env,
        DISPLAY: process.env.DISPLAY,
        SDL_AUDIODRIVER: 'disk',
        SDL_DISKAUDIOFILE: audioOutputFile,
      }
      const running = startPacked(join(pack, 'game'), ['--', 'repeat'], desktopEnv)
      const hasSound = () => existsSync(audioOutputFile) && readFileSync(audioOutputFile).some((byte) => byte !== 0)
      await waitUntil('sound in the output file', hasSound).finally(() => running.child.kill('SIGTERM'))
      const windowed = await running.ended
      assert.ok(windowed.status === 143 && windowed.output.includes(output), windowed.output)
    })
  })

  test('a signal while the archive is written leaves no output', async (t) => {
    const directory = createDirectoryWithFiles(t, { 'game.ts': '' })
    const out = join(directory, 'packed')
    const running = startCommand(directory, ['pack', 'game.ts', '--zip'])
    const hasArchive = () => existsSync(out) && readdirSync(out).some((name) => existsSync(join(out, name, 'new.zip')))
    await waitUntil('the archive to be opened', hasArchive)
    running.child.kill('SIGINT')
    assert.equal((await running.ended).status, 130)
    assert.ok(!existsSync(out))
  })

  test('packing again replaces the pack, and preserves other files', async (t) => {
    const directory = createDirectoryWithFiles(t, {
      'first.ts': 'console.log(import.meta.url)',
      'second.ts': 'console.log(import.meta.url)',
    })
    const outputDirectory = join(directory, 'out')
    const pack = (game: string) => runCommand(directory, ['pack', game, '--out', 'out'])
    await pack('first.ts')
    writeFileSync(join(outputDirectory, 'bug.replay'), 'mine')
    writeFileSync(join(outputDirectory, 'second'), 'mine')
    assert.match((await pack('second.ts')).stderr, /second already exists/)
    renameSync(join(outputDirectory, 'second'), join(outputDirectory, 'game.data/mod.txt'))
    assert.match((await pack('second.ts')).stderr, /mod\.txt is not part of the earlier pack/)
    rmSync(join(outputDirectory, 'game.data/mod.txt'))
    assert.equal((await pack('second.ts')).status, 0)
    assert.deepEqual(listTopLevelNames(outputDirectory), [
      'LICENSES.txt',
      'README.txt',
      'bug.replay',
      'game.data',
      'second',
    ])
    assert.ok(!containsPath(join(outputDirectory, 'game.data'), 'bug.replay'))

    const before = listRelativePaths(outputDirectory)
    for (const target of [outputDirectory, join(directory, 'new/deep')]) {
      const files = new Map([['game.data/node', { source: join(directory, 'missing') }]])
      const output = { outputDirectory: target, dataDirectory: 'game.data', files }
      await assert.rejects(writePacks([output]), /cannot write the pack/)
    }
    assert.deepEqual(listRelativePaths(outputDirectory), before)
    assert.ok(!existsSync(join(directory, 'new')))
  })
})

test('invalid input to pack gets a clear error and writes nothing', async (t) => {
  const directory = createDirectoryWithFiles(t, {
    'game.ts': '',
    'broken.ts': '\nlet = = 1',
    'lost.ts': "import './nowhere.ts'",
    'docs/a.txt': '',
  })
  const before = readdirSync(directory, { recursive: true })
  for (const [args, status, message] of [
    [[], 2, /missing the path of the game to pack/],
    [['missing.ts'], 2, /no such file/],
    [['game.ts', 'out'], 2, /unexpected argument 'out'/],
    [['game.ts', '--out'], 2, /--out needs a value/],
    [['game.ts', '--out', '.'], 2, /is not empty/],
    [['game.ts', '--out', 'docs'], 2, /is not empty/],
    [['game.ts', '--out', 'docs/a.txt'], 2, /is not a directory/],
    [['broken.ts'], 1, /^broken\.ts:2:\d+: Unexpected/m],
    [['lost.ts'], 1, /^lost\.ts:1:\d+: Cannot find module '\.\/nowhere\.ts'/m],
  ] as const) {
    const result = await runCommand(directory, ['pack', ...args])
    assert.equal(result.status, status, result.stderr)
    assert.match(result.stderr, message)
  }
  assert.deepEqual(readdirSync(directory, { recursive: true }), before)
})
