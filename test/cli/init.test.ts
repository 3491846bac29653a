import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { getPackageFilePath, requireLazily } from '../../native-platform/node/packageFiles.ts'
import { createDirectoryWithFiles, runCommand } from '../support/command.ts'

const readText = (directory: string, name: string) => readFileSync(join(directory, name), 'utf8')
const getPackageDirectory = (name: string) => dirname(requireLazily.resolve(`${name}/package.json`))

test('init creates a new directory whose game runs and whose tests pass in CI', async (t) => {
  const parent = createDirectoryWithFiles(t)
  const { status, stdout } = await runCommand(parent, ['init', 'Star Game'])
  assert.equal(status, 0)
  assert.match(
    stdout,
    /^Wrote .*game\.ts.*\.gitignore.*package\.json\n\nNext:\n {2}cd "Star Game"\n {2}npm install\n {2}npm start/,
  )
  const directory = join(parent, 'Star Game')
  const { name, type, scripts } = JSON.parse(readText(directory, 'package.json'))
  assert.deepEqual(
    [name, type, Object.keys(scripts)],
    ['star-game', 'module', ['start', 'dev', 'test', 'check', 'pack']],
  )
  const runResult = await runCommand(directory, ['game.ts', '--headless', '--frames', '1200'])
  assert.deepEqual(runResult, { status: 0, stdout: '', stderr: '' })
  const testResult = await runCommand(directory, ['test', '--test-reporter=tap'], { CI: 'true' })
  assert.equal(testResult.status, 0, testResult.stdout)
  assert.match(testResult.stdout, /^# pass 3$/m)
})

test('in a CommonJS project init only adds keys, and the result is tested and type-checked', async (t) => {
  const originalManifest = {
    name: 'mine',
    type: 'commonjs',
    scripts: { start: 'node server.js', test: 'echo "Error: no test specified" && exit 1' },
    devDependencies: { 'cna-run': 'file:elsewhere' },
  }
  const directory = createDirectoryWithFiles(t, {
    'package.json': JSON.stringify(originalManifest, null, '\t'),
    '.gitignore': 'mine\n',
  })
  const { stdout } = await runCommand(directory, ['init'])
  assert.match(stdout, /^Unchanged: \.gitignore$/m)
  assert.match(stdout, /^ {2}npx cna-run game\.ts # play$/m)
  assert.equal(readText(directory, '.gitignore'), 'mine\n')
  assert.match(readText(directory, 'package.json'), /^\t"name"/m)
  const { type, scripts, dependencies, devDependencies } = JSON.parse(readText(directory, 'package.json'))
  assert.deepEqual(
    [type, scripts.start, scripts.test, dependencies, devDependencies['cna-run']],
    ['commonjs', 'node server.js', 'cna-run test', undefined, 'file:elsewhere'],
  )
  const testResult = await runCommand(directory, ['test'])
  assert.equal(testResult.status, 0, testResult.stdout)

  mkdirSync(join(directory, 'node_modules/@types'), { recursive: true })
  symlinkSync(getPackageFilePath('.'), join(directory, 'node_modules/cna-run'), 'junction')
  symlinkSync(getPackageDirectory('@types/node'), join(directory, 'node_modules/@types/node'), 'junction')
  const tsc = [join(getPackageDirectory('typescript'), 'bin/tsc'), '--customConditions', 'cna-run-source']
  const typeCheckResult = spawnSync(process.execPath, tsc, { cwd: directory, encoding: 'utf8' })
  assert.deepEqual([typeCheckResult.status, typeCheckResult.stdout], [0, ''])
})

test('a second init changes nothing', async (t) => {
  const directory = createDirectoryWithFiles(t)
  await runCommand(directory, ['init'])
  writeFileSync(join(directory, 'game.test.ts'), 'mine')
  const manifest = readText(directory, 'package.json')
  const { status, stdout } = await runCommand(directory, ['init'])
  assert.equal(status, 0)
  assert.match(stdout, /^Unchanged: .*game\.test\.ts.*package\.json\n/)
  assert.deepEqual([readText(directory, 'game.test.ts'), readText(directory, 'package.json')], ['mine', manifest])
})

test('beside an existing game and scripts, init writes only the configuration files', async (t) => {
  const directory = createDirectoryWithFiles(t, { 'game.ts': 'mine', 'tools/build.js': 'require("fs")' })
  await runCommand(directory, ['init'])
  assert.deepEqual(readdirSync(directory).sort(), [
    '.gitignore',
    'cna.json',
    'game.ts',
    'package.json',
    'tools',
    'tsconfig.json',
  ])
  assert.equal(readText(directory, 'game.ts'), 'mine')
  assert.equal(JSON.parse(readText(directory, 'package.json')).type, undefined)
})

test('invalid input is rejected before anything is written', async (t) => {
  const directory = createDirectoryWithFiles(t, { 'package.json': '{ "name": ', file: '' })
  for (const [args, message] of [
    [['init'], /cannot read .*package\.json/],
    [['init', 'file'], /cannot create a game in .*file/],
    [['init', 'my', 'game'], /unexpected argument 'game'/],
    [['init', '--force'], /unknown flag --force/],
    [['test'], /no \.test\.ts file exists/],
  ] as const) {
    const { status, stderr } = await runCommand(directory, args)
    assert.equal(status, 2, stderr)
    assert.match(stderr, message)
  }
  assert.ok(!existsSync(join(directory, 'game.ts')))
})

test('a failing test fails the command', async (t) => {
  const failingTestSource =
    "import { test } from 'node:test'\ntest('sums', (): void => { throw new Error('wrong sum') })"
  const { status, stdout } = await runCommand(createDirectoryWithFiles(t, { 'deep/a.test.ts': failingTestSource }), [
    'test',
  ])
  assert.equal(status, 1)
  assert.match(stdout, /wrong sum/)
})
