import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { describe, test } from 'node:test'
import { copyCheckoutWithDependencies, createMockCommands } from '../support/Project.ts'

describe('in a checkout on a bare Linux system', { skip: process.platform !== 'linux' }, () => {
  const checkout = copyCheckoutWithDependencies()
  writeFileSync(
    join(checkout, 'test/one.test.ts'),
    `import { test } from 'node:test'
    import { skipWithoutDisplay, startDisplay } from './support/display.ts'
    test('needs a window', { skip: skipWithoutDisplay }, startDisplay)`,
  )

  /** Runs `bin/dev/${script}.ts` as user `uid`, with no display and only sh and a mock apt-get on the `PATH`. */
  function runScript(script: string, args: string[], uid: number, env: NodeJS.ProcessEnv = {}) {
    const PATH = createMockCommands({ 'apt-get': 'echo "apt-get was given $*" >&2', sh: 'exec /bin/sh "$@"' })
    const uidOverride = `data:text/javascript,process.getuid = () => ${uid}`
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      ['--import', uidOverride, '--import', 'tsx', `bin/dev/${script}.ts`, ...args],
      { cwd: checkout, encoding: 'utf8', env: { PATH, ...env } },
    )
    return { status, output: stdout + stderr }
  }

  test('npm start reports that there is no display, and writes a screenshot of the sample', () => {
    const { status, output } = runScript('start', [], 0)
    assert.equal(status, 0, output)
    assert.match(output, /no display/)
    assert.doesNotMatch(output, /apt-get/)
    assert.equal(readFileSync(join(checkout, 'screenshot.png')).toString('latin1', 1, 4), 'PNG')
  })

  test('npm test prints one install command for a non-root user, and window tests skip with the reason', () => {
    const { status, output } = runScript('test', ['test/one.test.ts'], 1000)
    assert.equal(status, 0, output)
    assert.match(output, /sudo apt-get install build-essential .*libsdl2-dev .*xvfb openbox xdotool/)
    assert.doesNotMatch(output, /apt-get was given/)
    assert.match(output, /needs a window.*not installed: Xvfb/)
  })

  test('npm test installs the packages as root and reports it, and in CI fails if they are still missing', () => {
    const { status, output } = runScript('test', ['test/one.test.ts'], 0, { CI: 'true' })
    assert.equal(status, 1, output)
    assert.match(output, /Installing system packages/)
    assert.match(output, /apt-get was given .*install --yes .*libsdl2-dev .*xvfb/)
  })

  test('npm test runs every test file despite a type error and a failed test', () => {
    const brokenCheckout = copyCheckoutWithDependencies()
    writeFileSync(join(brokenCheckout, 'src/typeError.ts'), "export const count: number = 'text'\n")
    writeFileSync(join(brokenCheckout, 'test/a.test.ts'), "throw new Error('the first file failed')")
    writeFileSync(join(brokenCheckout, 'test/b.test.ts'), "console.log('the second file ran')")
    const runTests = (...files: string[]) =>
      spawnSync(process.execPath, ['--import', 'tsx', 'bin/dev/test.ts', '--headless', ...files], {
        cwd: brokenCheckout,
        encoding: 'utf8',
        env: {},
      })
    const { status, stdout } = runTests('test/a.test.ts', 'test/b.test.ts')
    assert.equal(status, 1, stdout)
    assert.match(stdout, /typeError\.ts.*the first file failed.*the second file ran/s)
    assert.equal(runTests('test/b.test.ts').status, 1, 'the type error alone must fail the run')
  })

  test('.ci/run runs Biome and tsc after failed tests, then fails and lists the failed steps', () => {
    const runCi = (npmScript: string) =>
      spawnSync(join(checkout, '.ci/run'), {
        encoding: 'utf8',
        env: { PATH: createMockCommands({ npm: npmScript }) + delimiter + process.env.PATH },
      })
    const { status, stdout, stderr } = runCi('echo "$*"; [ "$*" != test ] && [ "$*" != "run lint" ]')
    assert.equal(stdout, 'ci\ntest\nrun test:newest-node\nrun test:wine\nrun lint\nrun typecheck\n')
    assert.equal(stderr, 'Failed steps: npm test, npm run lint\n')
    assert.equal(status, 1)
    assert.equal(runCi('exit 0').status, 0)
  })

  for (const suite of ['newest', 'wine']) {
    test(`the ${suite} step reports that it cannot install its tools, and fails only in CI`, () => {
      for (const CI of ['', 'true']) {
        const PATH = createMockCommands({ micromamba: 'exit 1', 'apt-get': 'exit 1' })
        const { status, output } = runScript('testOtherNode', [suite], 1000, { CI, PATH })
        assert.match(output, suite === 'wine' ? /apt-get install wine wine64 binutils/ : /micromamba could not install/)
        assert.match(output, /The tests did not run/)
        assert.equal(status, CI ? 1 : 0, output)
      }
    })
  }

  test('in CI a window test that cannot run fails', () => {
    const { status, stdout } = spawnSync(process.execPath, ['--import', 'tsx', '--test', 'test/one.test.ts'], {
      cwd: checkout,
      encoding: 'utf8',
      env: { CI: 'true', PATH: createMockCommands({ sh: 'exec /bin/sh "$@"' }) },
    })
    assert.equal(status, 1, stdout)
    assert.match(stdout, /needs a display: not installed: Xvfb/)
  })
})
