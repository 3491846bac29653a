// npm start [-- options of cna-run]
import { join } from 'node:path'
import { canLoadAddon } from '../../native-platform/addons/loadAddon.ts'
import { getBuildRequirements } from '../../native-platform/addons/systemPackages.ts'
import { installWindowDependencies } from './installDependencies.ts'
import { checkoutDirectory, runNodeOrExit } from './runNode.ts'

const options = process.argv.slice(2)
const runSample = (...defaultOptions: string[]) =>
  runNodeOrExit('bin/cna-run.js', 'samples/minimal/game.ts', ...defaultOptions, ...options)

runNodeOrExit('--import', 'tsx', 'bin/dev/build.ts', '--no-types')

if (options.includes('--headless')) {
  runSample()
} else if (process.platform === 'linux' && !process.env.DISPLAY) {
  const screenshotPath = join(checkoutDirectory, 'screenshot.png')
  console.log('There is no display, so the sample runs headless with the software renderer.')
  runSample('--headless', '--renderer', 'software', '--frames', '120', '--screenshot', screenshotPath)
  if (options.length === 0) console.log(`The last frame was saved to ${screenshotPath}`)
} else {
  if (!(await installWindowDependencies(getBuildRequirements(canLoadAddon('sdl') ? [] : ['sdl']), ['sdl'])))
    process.exit(1)
  runSample()
}
