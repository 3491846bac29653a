import assert from 'node:assert/strict'
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { Module } from 'node:module'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import fc from 'fast-check'
import { readTsconfigChain } from '../../src/cli/readTsconfigChain.ts'
import { createDirectoryWithFiles, runCommand, startCommand } from '../support/command.ts'
import { waitUntil } from '../support/display.ts'

const GAME = "import { Game } from 'cna-run'\nexport default class extends Game {}"
/** Prints `assigned` only where `useDefineForClassFields` is false. */
const CLASS_FIELD_SOURCE = "class Base { set n(v) { console.log('assigned') } }; new (class extends Base { n = 1 })"
const ASSIGNING_CONFIG = '{ "compilerOptions": { "useDefineForClassFields": false } }'

const runGame = (directory, env = {}) =>
  runCommand(directory, ['game.ts', '--headless', '--frames=1'], { CNA_CACHE_DIR: join(directory, 'cache'), ...env })

test('the cache is used with a tsconfig that extends others, until any file of the chain changes', async (t) => {
  const directory = createDirectoryWithFiles(t, {
    'game.ts': `${CLASS_FIELD_SOURCE}\n${GAME}`,
    'tsconfig.json': '\uFEFF{ // comment\r\n "extends": ["./configs/middle"], }',
    'configs/middle.json': '{ /* "extends": "gone" */ "extends": "shared" }',
    'node_modules/shared/tsconfig.json': '{}',
  })
  const getEntryInode = () =>
    statSync(join(directory, 'cache/compiled', readdirSync(join(directory, 'cache/compiled'))[0])).ino
  assert.deepEqual(await runGame(directory), { status: 0, stdout: '', stderr: '' })
  const inode = getEntryInode()
  await runGame(directory)
  assert.equal(getEntryInode(), inode)
  writeFileSync(join(directory, 'node_modules/shared/tsconfig.json'), ASSIGNING_CONFIG)
  assert.equal((await runGame(directory)).stdout, 'assigned\n')
})

test('code that was compiled for a newer Node.js is not reused', async (t) => {
  const directory = createDirectoryWithFiles(t, {
    'game.ts': `function probe() { using a = null }\nconsole.log(/using a\\b/.test(probe))\n${GAME}`,
    'version.cjs': "Object.defineProperty(process.versions, 'node', { value: process.env.REPORTED_VERSION })",
  })
  const runWithNodeVersion = (version) =>
    runGame(directory, { NODE_OPTIONS: '--require ./version.cjs', REPORTED_VERSION: version })
  await runWithNodeVersion('26.0.0')
  assert.deepEqual(await runWithNodeVersion('20.19.0'), { status: 0, stdout: 'false\n', stderr: '' })
})

test("the runtime's bytecode is reused, and replaced if it is corrupt", {
  skip: 'enableCompileCache' in Module,
}, async (t) => {
  const directory = createDirectoryWithFiles(t, { 'game.ts': GAME })
  const success = { status: 0, stdout: '', stderr: '' }
  assert.deepEqual(await runGame(directory), success)
  const entry = join(directory, 'cache/bytecode', readdirSync(join(directory, 'cache/bytecode'))[0])
  const inode = statSync(entry).ino
  assert.deepEqual([await runGame(directory), statSync(entry).ino], [success, inode])
  for (const corruptBytes of [readFileSync(entry).fill(0xff, 1000), Buffer.alloc(0)]) {
    writeFileSync(entry, corruptBytes)
    assert.deepEqual(await runGame(directory), success)
    assert.ok(!readFileSync(entry).equals(corruptBytes))
  }
})

test('a missing base tsconfig is an error that contains its path', async (t) => {
  const { status, stderr } = await runGame(
    createDirectoryWithFiles(t, { 'game.ts': GAME, 'tsconfig.json': '{"extends":"./gone"}' }),
  )
  assert.match(stderr, /tsconfig.json:1:.*\.\/gone/)
  assert.equal(status, 1)
})

test('comment markers and commas inside the strings of a tsconfig do not hide its base', (t) => {
  const directory = createDirectoryWithFiles(t, { 'base.json': '{}' })
  const tsconfig = join(directory, 'tsconfig.json')
  const text = fc
    .array(fc.constantFrom('//', '/*', '*/', '"', '\\', ',', '}', ']', ' ', 'a'))
    .map((parts) => parts.join(''))
  const property = fc.property(text, text, (value, comment) => {
    writeFileSync(tsconfig, `{ "a": [${JSON.stringify(value)},], //${comment}\n "extends": "./base", }`)
    const { files, isComplete } = readTsconfigChain(tsconfig)
    assert.deepEqual([[...files.keys()], isComplete], [[tsconfig, join(directory, 'base.json')], true])
    writeFileSync(tsconfig, `{ "extends": ${value}`)
    assert.equal(readTsconfigChain(tsconfig).files.size, 1)
  })
  fc.assert(property, { seed: 1, numRuns: 200 })
})

const DIRECTORY_NAMES = ['#1 100% %41 &é日本', '[1]/node_modules/game (2)', "it's [a] {b,c} +(d)"]
if (process.platform !== 'win32') DIRECTORY_NAMES.push('who? "a*b": c', 'line\nbreak', 'back\\slash')

describe('a game in a directory named', { concurrency: 2 }, () => {
  for (const name of DIRECTORY_NAMES) {
    const stem = name.replaceAll('/', '-')
    const createProject = (t) => {
      const files = {
        'tsconfig.json': '{ "compilerOptions": { "useDefineForClassFields": false, "paths": { "@/*": ["./*"] } } }',
        [`${stem}.ts`]: `import { Game } from 'cna-run'
          import { value } from '@/lib'
          import data from './data.json'
          ${CLASS_FIELD_SOURCE}
          export default class extends Game { update(): void { throw new Error(value + data) } }`,
        'lib/index.ts': "export { value } from './value'",
        'lib/value.ts': "export const value: string = 'first'",
        'data.json': '1',
        [`${stem}.test.ts`]: `import { test } from 'node:test'
          import { Game } from 'cna-run'
          import { startGame } from 'cna-run/testing'
          test('screenshot', () => { using play = startGame(Game, { renderer: 'software' }); play.matchScreenshot('a') })`,
      }
      const root = createDirectoryWithFiles(
        t,
        Object.fromEntries(Object.entries(files).map(([path, text]) => [join(name, path), text])),
      )
      return { root, file: join(name, `${stem}.ts`) }
    }

    test(`${JSON.stringify(name)} runs with its tsconfig and source maps, and is watched`, async (t) => {
      const { root, file } = createProject(t)
      const running = startCommand(root, [file, '--headless', '--watch'])
      t.after(() => running.child.kill())
      await waitUntil('the error', () => running.stderr.includes('waiting for a change'))
      assert.ok(running.stderr.includes('Error: first1\n') && running.stderr.includes(`(${file}:5:`), running.stderr)
      await waitUntil('the output', () => running.stdout === 'assigned\n')
      writeFileSync(join(root, name, 'lib/value.ts'), 'export const value = (')
      await waitUntil('the syntax error', () =>
        running.stderr.includes(`${join(name, 'lib/value.ts')}:1:22: SyntaxError`),
      )
    })

    test(`${JSON.stringify(name)} is tested`, async (t) => {
      const { root } = createProject(t)
      const { status, stdout, stderr } = await runCommand(root, ['test', name], { CI: undefined })
      assert.equal(status, 0, stdout + stderr)
      assert.deepEqual(readdirSync(join(root, name, 'screenshots')), ['a.png'])
    })
  }
})
