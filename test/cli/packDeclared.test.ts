import assert from 'node:assert/strict'
import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { basename, join } from 'node:path'
import { describe, type TestContext, test } from 'node:test'
import type { PackFile } from '../../src/cli/pack/PackFile.ts'
import { writePacks } from '../../src/cli/pack/writePack.ts'
import { createDirectoryWithFiles, runCommand } from '../support/command.ts'
import { listRelativePaths, packAndIsolate, runPacked, searchFiles, skipWithoutAddons } from '../support/packedGame.ts'

describe('a pack of declared files', { skip: skipWithoutAddons }, () => {
  test('--list prints exactly the files of the pack, and writes nothing', async (t) => {
    const directory = createDirectoryWithFiles(t, {
      'game.ts': "console.log('a.txt')",
      'a.txt': '',
      'Content/b.txt': '',
    })
    const listed = await runCommand(directory, ['pack', 'game.ts', '--list'])
    assert.deepEqual(readdirSync(directory).sort(), ['Content', 'a.txt', 'game.ts'])
    assert.match(
      listed.stderr,
      /a\.txt is not packed: game\.ts:1 names it\.\n.* in cna\.json:\n {2}"assets": \["a\.txt"\]\n$/,
    )
    const packed = await runCommand(directory, ['pack', 'game.ts'])
    assert.ok(packed.stderr.endsWith(listed.stderr), packed.stderr)
    assert.deepEqual(listed.stdout.trimEnd().split('\n'), listRelativePaths(join(directory, 'packed')))
  })

  test('at run time, the error for a missing file contains the "assets" line to add', async (t) => {
    const directory = createDirectoryWithFiles(t, {
      'cna.json': '{ "version": "2.5.0" }',
      'src/game.ts': `import { readFileSync } from 'node:fs'
        import { createRequire } from 'node:module'
        import { Worker } from 'node:worker_threads'
        import { Game, Song, Texture2D, TitleContainer } from 'cna-run'
        export default class extends Game {
          override async loadContent() {
            const [[action, name]] = this.launchParameters
            if (action === 'load') this.content.load(Texture2D, name)
            if (action === 'loadAsync') await this.content.loadAsync(Texture2D, name)
            if (action === 'open') TitleContainer.openStream(name)
            if (action === 'song') Song.fromUri('song', name)
            if (action === 'read') readFileSync(new URL(name, import.meta.url))
            if (action === 'cwd') readFileSync(name)
            if (action === 'import') await import(name)
            if (action === 'require') createRequire(import.meta.url)(name)
            if (action === 'worker') await new Promise(() => new Worker(new URL(name, import.meta.url)))
          }
        }`,
    })
    const game = join(await packAndIsolate(directory, '.'), 'game')
    assert.equal((await runPacked(game, ['--version'])).output, '2.5.0\n')
    for (const [parameter, expected] of [
      ['load:../../art/hero', '"assets": ["art/hero.*"]'],
      ['loadAsync:../hero.png', '"assets": ["src/hero.png"]'],
      ['open:../../shared/a.txt', '"assets": ["../shared/a.txt"]'],
      ['song:theme.ogg', '"assets": ["src/theme.ogg"]'],
      ['read:../data/a.bin', '"assets": ["data/a.bin"]'],
      ['cwd:data/a.bin', 'relative to the working directory'],
      ['import:./levels/one.js', '"assets": ["src/levels/one.*"]'],
      ['import:absent', `'absent' to "dependencies"`],
      ['require:./a.json', '"assets": ["src/a.json"]'],
      ['worker:job.js', '"assets": ["src/job.*"]'],
    ]) {
      const { status, output } = await runPacked(game, ['--headless', '--frames', '1', '--', parameter])
      assert.ok(status === 1 && output.includes(expected), `${parameter}: ${output}`)
    }
  })

  test('workers, declared modules and a linked TypeScript package run, from any directory name', async (t) => {
    const root = createDirectoryWithFiles(t, {
      'engine/package.json': '{ "type": "module", "exports": "./src/index.ts", "files": ["data"] }',
      'engine/src/index.ts': `import { readFileSync } from 'node:fs' // PRIVATE-comment
        export const speed: string = readFileSync(new URL('../data/speed.txt', import.meta.url), 'utf8')`,
      'engine/data/speed.txt': 'fast',
      'engine/notes.txt': 'PRIVATE-notes',
      'a #1? 50%41/package.json': JSON.stringify({
        type: 'module',
        imports: { '#double': './lib/double.js' },
        scripts: { upload: 'PRIVATE-token' },
      }),
      'a #1? 50%41/cna.json': '{ "assets": ["job.js", "mods/*.ts", "!PRIVATE-name"] }',
      'a #1? 50%41/lib/double.js': 'export const double = (value) => 2 * value',
      'a #1? 50%41/job.js': `import { parentPort } from 'node:worker_threads'
        import { Vector2 } from 'cna-run'
        import { double } from '#double'
        parentPort.postMessage(double(new Vector2(3, 4).length()))`,
      'a #1? 50%41/mods/one.ts': "export { default } from '../lib/name.js'",
      'a #1? 50%41/lib/name.ts': "export default 'mod' as string",
      'a #1? 50%41/lib/name.js': "export default 'PRIVATE-stale'",
      'a #1? 50%41/settings.json': '{ "lives": 3 }',
      'a #1? 50%41/50% #2.ts': `import { once } from 'node:events'
        import { Worker } from 'node:worker_threads'
        import { speed } from 'engine'
        import settings from './settings.json' assert { type: 'json' }
        interface Erased { line: number }
        const [result] = await once(new Worker(new URL('./job.js', import.meta.url)), 'message')
        const mod = await import(['.', 'mods', 'one'].join('/'))
        throw new RangeError([result, speed, mod.default, settings.lives].join())`,
    })
    const directory = join(root, 'a #1? 50%41')
    mkdirSync(join(directory, 'node_modules'))
    symlinkSync(join(root, 'engine'), join(directory, 'node_modules/engine'))
    const pack = await packAndIsolate(directory, '50% #2.ts')
    rmSync(join(root, 'engine'), { recursive: true })
    const { output } = await runPacked(join(pack, '50% #2'), ['--headless'])
    assert.match(output, /^cna-run: RangeError: 10,fast,mod,3\n +at .*\/game\/50% #2\.ts:8:\d+\)?\n$/)
    assert.deepEqual(searchFiles(pack, new RegExp(`PRIVATE-[a-z]+|${basename(root)}`, 'g')), [])
  })
})

describe('packing again', { skip: process.platform === 'win32' }, () => {
  const MANIFEST_PATH = 'game.data/cna-run-pack.json'
  const TEXTS = { game: 'launcher', 'README.txt': 'readme', 'LICENSES.txt': 'licences', 'game.data/game/a.txt': 'a' }
  const createFiles = (changes: Record<string, string> = {}) =>
    new Map<string, PackFile>(
      Object.entries({ ...TEXTS, [MANIFEST_PATH]: '{}', ...changes }).map(([path, text]) => [path, { data: text }]),
    )
  const readAll = (directory: string) =>
    Object.fromEntries(listRelativePaths(directory).map((path) => [path, readFileSync(join(directory, path), 'utf8')]))

  /** A pack as release 0.1 wrote it: no checksums, and a manifest that lists the files and is written last. */
  function createLegacyPack(t: TestContext): string {
    const manifest = {
      title: 'game',
      entry: 'game/game.ts',
      modules: {},
      files: [...Object.keys(TEXTS), MANIFEST_PATH],
    }
    const directory = createDirectoryWithFiles(t, { ...TEXTS, [MANIFEST_PATH]: JSON.stringify(manifest) })
    for (const path of manifest.files) utimesSync(join(directory, path), 1000, 1000)
    return directory
  }

  const writePack = (outputDirectory: string, files: ReadonlyMap<string, PackFile>) =>
    writePacks([{ outputDirectory, dataDirectory: 'game.data', files }])

  test('keeps an edited top-level file for as long as its generated text is unchanged', async (t) => {
    t.mock.method(console, 'error', () => {})
    const directory = createDirectoryWithFiles(t)
    await writePack(directory, createFiles())
    for (const name of ['README.txt', 'game']) appendFileSync(join(directory, name), ' edited')
    for (const text of ['b', 'c'])
      await writePack(directory, createFiles({ 'game.data/game/a.txt': text, 'LICENSES.txt': text }))
    const after = readAll(directory)
    assert.deepEqual(
      Object.keys(TEXTS).map((path) => after[path]),
      ['launcher edited', 'readme edited', 'c', 'c'],
    )
    await assert.rejects(
      writePack(directory, createFiles({ 'README.txt': 'new' })),
      /lose the edits to:\n.*README\.txt\n/,
    )
    assert.deepEqual(readAll(directory), after)
  })

  test('rejects overwriting an edit inside game.data, unless the new pack has the same content', async (t) => {
    const directory = createDirectoryWithFiles(t)
    await writePack(directory, createFiles())
    writeFileSync(join(directory, 'game.data/game/a.txt'), 'b')
    await assert.rejects(writePack(directory, createFiles()), /lose the edits to:\n.*a\.txt\n/)
    await writePack(directory, createFiles({ 'game.data/game/a.txt': 'b' }))
    symlinkSync('nowhere', join(directory, 'game.data/link'))
    await assert.rejects(writePack(directory, createFiles()), /link is not part of the earlier pack/)
  })

  test('rejects overwriting an edit to a pack of release 0.1', async (t) => {
    for (const path of Object.keys(TEXTS)) {
      const directory = createLegacyPack(t)
      appendFileSync(join(directory, path), ' edited')
      const before = readAll(directory)
      await assert.rejects(writePack(directory, createFiles()), new RegExp(`lose the edits to:\n.*${path}\n`))
      assert.deepEqual(readAll(directory), before)
    }
  })

  test('replaces a pack of release 0.1, with a backup of each top-level file that differs', async (t) => {
    const printError = t.mock.method(console, 'error', () => {})
    const directory = createLegacyPack(t)
    await writePack(directory, createFiles({ 'LICENSES.txt': 'new' }))
    assert.deepEqual(readdirSync(directory).sort(), [
      'LICENSES.txt',
      'LICENSES.txt.old',
      'README.txt',
      'game',
      'game.data',
    ])
    const after = readAll(directory)
    assert.deepEqual([after['LICENSES.txt'], after['LICENSES.txt.old']], ['new', 'licences'])
    assert.match(printError.mock.calls[0].arguments[0], /the earlier LICENSES\.txt is now .*LICENSES\.txt\.old/)
  })
})
