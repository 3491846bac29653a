// npm test [-- [--headless] [files or directories] [--option-of-node-test=value]]
import { existsSync, readdirSync, statSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { addonNames } from '../../native-platform/addons/addons.ts'
import { getBuildRequirements } from '../../native-platform/addons/systemPackages.ts'
import { createToolRequirement, installWindowDependencies } from './installDependencies.ts'
import { checkoutDirectory, runNode } from './runNode.ts'

const testTools = [
  createToolRequirement('Xvfb', 'xvfb', 'xorg-x11-server-Xvfb', 'xorg-server-xvfb'),
  createToolRequirement('openbox', 'openbox', 'openbox', 'openbox'),
  createToolRequirement('xdotool', 'xdotool', 'xdotool', 'xdotool'),
  createToolRequirement('wmctrl', 'wmctrl', 'wmctrl', 'wmctrl'),
  createToolRequirement('xwd', 'x11-apps', 'xwd', 'xorg-xwd'),
  createToolRequirement('setxkbmap', 'x11-xkb-utils', 'setxkbmap', 'xorg-setxkbmap'),
  createToolRequirement('xrandr', 'x11-xserver-utils', 'xrandr', 'xorg-xrandr'),
  createToolRequirement('weston', 'weston', 'weston', 'weston'),
  createToolRequirement('git', 'git', 'git', 'git'),
]

function findTestFiles(path: string): string[] {
  if (!existsSync(path)) return []
  if (!statSync(path).isDirectory()) return [path]
  return readdirSync(path, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.test.ts') && !file.includes('node_modules'))
    .map((file) => join(path, file))
    .sort()
}

process.chdir(checkoutDirectory)
const args = process.argv.slice(2)
const options = args.filter((arg) => arg.startsWith('-') && arg !== '--headless')
const paths = args.filter((arg) => !arg.startsWith('-'))
const pathWithoutTests = paths.find((path) => findTestFiles(path).length === 0)
if (pathWithoutTests) {
  console.error(`There are no tests at ${pathWithoutTests}.`)
  process.exit(2)
}

if (args.includes('--headless') || process.platform !== 'linux') {
  process.env.CNA_TEST_HEADLESS = '1'
} else if (!(await installWindowDependencies([...getBuildRequirements(addonNames), ...testTools], addonNames))) {
  if (process.env.CI) process.exitCode = 1
  else console.error('Tests that need the missing packages will be skipped.')
}

// A type error fails the build after the bundles are written, so the tests can still run.
if (runNode('--import', 'tsx', 'bin/dev/build.ts') !== 0) process.exitCode = 1
if (!existsSync('dist/index.js')) process.exit(1)

const testFiles = (paths.length > 0 ? paths : ['test', 'samples']).flatMap(findTestFiles)
const reporter = options.some((option) => option.startsWith('--test-reporter')) ? [] : ['--test-reporter=spec']
const limits = [`--test-concurrency=${availableParallelism()}`, '--test-timeout=900000']
if (runNode('--import', 'tsx', '--test', ...reporter, ...limits, ...options, ...testFiles) !== 0) process.exitCode = 1
else if (process.exitCode) console.error('The tests passed, but the set-up or the build failed: see the errors above.')
