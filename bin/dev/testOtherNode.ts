// npm run test:newest-node, and npm run test:wine
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { constants, tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { getCommandOutput } from '../../native-platform/addons/systemPackages.ts'
import { getErrorMessage } from '../../src/core/errors.ts'
import { createToolRequirement, installSystemPackages } from './installDependencies.ts'
import { installNode, NEWEST_NODE, WINDOWS_NODE } from './installNode.ts'
import { checkoutDirectory, runNode } from './runNode.ts'

/**
 * The tests of what uses Node.js's own APIs: module hooks, workers, signals, files, timers and addons. Those of `pack`
 * are omitted, because they take minutes.
 */
const NEWEST_NODE_TESTS = [
  ...['audio', 'content', 'core', 'media', 'platform', 'replay', 'runtime', 'storage', 'testing'],
  ...['compile', 'configuration', 'crash', 'init', 'run', 'shutdown', 'stats', 'watch', 'workers'].map(
    (name) => `cli/${name}.test.ts`,
  ),
  ...['install/download.test.ts', 'install/smoke.test.ts'],
].map((path) => `test/${path}`)

const WINE_TOOLS = [
  createToolRequirement('wine', 'wine wine64', 'wine', 'wine'),
  createToolRequirement('x86_64-w64-mingw32-ld', 'binutils-mingw-w64-x86-64', 'mingw64-binutils', 'mingw-w64-binutils'),
]

/** Each installs what it needs in `nodeDirectory`, and returns a function that runs the tests and returns the status. */
const SUITES: Record<string, (nodeDirectory: string) => Promise<() => number>> = {
  async newest(nodeDirectory) {
    if (process.platform === 'win32') throw new Error('The script needs Linux or macOS.')
    const executable = await installNode(NEWEST_NODE, nodeDirectory)
    const version = getCommandOutput(executable, '--version')
    if (!version) throw new Error(`${executable} does not run on this system.`)
    // The cached SDL addon also loads in this Node.js, so the smoke test opens windows after `npm test` installed it.
    const env = { ...process.env, PATH: dirname(executable) + delimiter + process.env.PATH, CNA_TEST_SMOKE: '1' }
    return () => {
      console.log(`Testing on Node.js ${version}`)
      const args = ['--import', 'tsx', 'bin/dev/test.ts', '--headless', ...NEWEST_NODE_TESTS]
      return spawnSync(executable, args, { cwd: checkoutDirectory, env, stdio: 'inherit' }).status ?? 1
    }
  },
  async wine(nodeDirectory) {
    if (process.platform !== 'linux' || process.arch !== 'x64') throw new Error('Wine needs Linux on x64.')
    if (!installSystemPackages(WINE_TOOLS)) throw new Error('Wine or the MinGW linker is not installed.')
    process.env.CNA_TEST_WINDOWS_NODE = await installNode(WINDOWS_NODE, nodeDirectory)
    return () => runNode('--import', 'tsx', 'bin/dev/test.ts', '--headless', 'test/install/wine.test.ts')
  },
}

const temporaryDirectory = mkdtempSync(join(tmpdir(), 'cna-run-node-'))
process.on('exit', () => rmSync(temporaryDirectory, { recursive: true, force: true }))
process.on('SIGINT', () => process.exit(128 + constants.signals.SIGINT))

const runTests = await SUITES[process.argv[2]](join(temporaryDirectory, 'node')).catch((error) => () => {
  console.error(
    `${getErrorMessage(error)}\nThe tests did not run${process.env.CI ? ', which is a failure in CI' : ''}.`,
  )
  return process.env.CI ? 1 : 0
})
process.exitCode = runTests()
