// npm run bench [-- [scene ...] [--rounds N] [--only whole,own,software]]
// Runs each scene alternately on cna-run and LÖVE, and prints LÖVE's time divided by cna-run's.
import { execFileSync, spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { getPercentile, type Measurement } from './scenes/FrameTimes.ts'

const SHARED_SCENES = ['bunnies', 'particles', 'sorted', 'mixed', 'world', 'text']
const ALL_SCENES = [...SHARED_SCENES, 'cubes', 'idle', 'start']
const STARTS_PER_ROUND = 7

/** GALLIUM_NOOP disables Mesa's rasteriser, which leaves the CPU cost that limits the frame rate on a real GPU. */
const NO_RASTERIZING = { GALLIUM_NOOP: '1' }
const COLUMNS = {
  whole: { renderer: 'opengl', env: {} },
  own: { renderer: 'opengl', env: NO_RASTERIZING },
  software: { renderer: 'software', env: {} },
}

function runCommand(command: string, args: string[], env = {}): string {
  const cwd = fileURLToPath(new URL('..', import.meta.url))
  return execFileSync(command, args, { cwd, env: { ...process.env, ...env }, encoding: 'utf8' })
}

const runCnaRun = (args: string[], env = {}) => runCommand(process.execPath, ['bin/cna-run.js', ...args], env)
const runLove = (scene: string, env = {}) => runCommand('love', ['bench/love', scene], env)

function measureScene(scene: string, { renderer, env } = COLUMNS.whole): Measurement {
  return JSON.parse(runCnaRun(['bench/scenes', '--renderer', renderer, '--', `--scene=${scene}`], env))
}

function measureWallTime(action: () => unknown): Measurement {
  const startTime = performance.now()
  action()
  return { ms: performance.now() - startTime }
}

/** Interleaves the `runners`, so that load spikes affect all of them, and returns each runner's median result. */
function runInterleaved(roundCount: number, ...runners: (() => Measurement)[]): Measurement[] {
  const results = Array.from({ length: roundCount }, () => runners.map((runner) => runner()))
  return runners.map((_, index) => results.map((round) => round[index]).sort((a, b) => a.ms - b.ms)[roundCount >> 1])
}

function printComparison(scene: string, column: string, [cnaResult, loveResult]: Measurement[]): number {
  const ratio = loveResult.ms / cnaResult.ms
  const timesText = `${cnaResult.ms.toFixed(2).padStart(7)} ms   LÖVE ${loveResult.ms.toFixed(2).padStart(7)} ms`
  const countsText = cnaResult.drawCalls
    ? `${cnaResult.drawCalls} draws, ${Math.round((cnaResult.uploadedBytes ?? 0) / 1024)} KiB`
    : ''
  console.log(`${scene.padEnd(10)}${column.padEnd(9)}${timesText}   ${ratio.toFixed(2).padStart(5)}x   ${countsText}`)
  return ratio
}

function runBenchmarks(scenes: string[], columns: string[], roundCount: number): void {
  const ownRatios: number[] = []
  for (const scene of scenes.filter((name) => SHARED_SCENES.includes(name))) {
    for (const [name, column] of Object.entries(COLUMNS).filter(([name]) => columns.includes(name))) {
      const measureLoveScene = () => JSON.parse(runLove(scene, column.env))
      const ratio = printComparison(
        scene,
        name,
        runInterleaved(roundCount, () => measureScene(scene, column), measureLoveScene),
      )
      if (name === 'own') ownRatios.push(ratio)
    }
  }
  if (ownRatios.length === SHARED_SCENES.length) {
    const geometricMean = ownRatios.reduce((product, ratio) => product * ratio) ** (1 / ownRatios.length)
    console.log(`geometric mean of own cost: ${geometricMean.toFixed(2)}x`)
  }
  if (scenes.includes('cubes')) {
    printComparison(
      'cubes',
      'whole',
      runInterleaved(
        roundCount,
        () => measureScene('cubes'),
        () => JSON.parse(runLove('bunnies')),
      ),
    )
    console.log('  (LÖVE has no such scene: its bunnies frame is the baseline)')
  }
  if (scenes.includes('idle')) {
    const measurements = Array.from({ length: roundCount }, () => measureScene('idle', COLUMNS.own))
    const formatMedian = (key: 'cpuPercent' | 'pacingError') =>
      getPercentile(
        measurements.map((run) => run[key] ?? Number.NaN),
        0.5,
      ).toFixed(2)
    const [cpuPercent, pacingError] = [formatMedian('cpuPercent'), formatMedian('pacingError')]
    console.log(`idle      own      ${cpuPercent}% of a core, 99th-percentile pacing error ${pacingError} ms`)
  }
  if (scenes.includes('start')) {
    const measureStartUp = () => measureWallTime(() => runCnaRun(['bench/scenes/start.ts', '--frames', '1']))
    measureStartUp()
    printComparison(
      'start',
      'whole',
      runInterleaved(roundCount * STARTS_PER_ROUND, measureStartUp, () => measureWallTime(() => runLove('start'))),
    )
  }
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '3' }, only: { type: 'string', default: 'whole,own,software' } },
})
const unknownScene = positionals.find((name) => !ALL_SCENES.includes(name))
const needsXvfb = process.platform === 'linux' && !process.env.DISPLAY

if (unknownScene) {
  console.error(`Unknown scene ${unknownScene}. Available scenes: ${ALL_SCENES.join(', ')}.`)
  process.exitCode = 2
} else if (spawnSync('love', ['--version']).error || (needsXvfb && spawnSync('xvfb-run', ['--help']).error)) {
  console.error('The benchmark needs LÖVE and a display. On Debian or Ubuntu: sudo apt-get install love xvfb xauth')
  process.exitCode = 1
} else if (needsXvfb) {
  const currentCommand = [process.execPath, ...process.execArgv, ...process.argv.slice(1)]
  process.exitCode = spawnSync('xvfb-run', ['--auto-servernum', ...currentCommand], { stdio: 'inherit' }).status ?? 1
} else {
  runCnaRun(['setup'])
  runBenchmarks(positionals.length > 0 ? positionals : ALL_SCENES, values.only.split(','), Number(values.rounds))
}
