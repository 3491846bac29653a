// npm run bench:features [-- [name or prefix ...]]       every feature at two sizes, then the performance targets
// npm run bench:features -- soak [--minutes 10]          a busy scene's memory use and GC pauses
import { execFileSync, spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { build, type Plugin } from 'esbuild'
import type { BenchmarkCase, Metric } from './BenchmarkCase.ts'
import { catalog } from './catalog.ts'
import type { CaseCost } from './measure.ts'

/** Disables Mesa's rasteriser and audio output, and lets `matchScreenshot` write a missing reference image. */
const ENVIRONMENT = { ...process.env, GALLIUM_NOOP: '1', SDL_AUDIODRIVER: 'dummy', CI: undefined }
const TEMPORARY_DIRECTORY = join(tmpdir(), `cna-run-bench-${process.pid}`)
const SCRIPT_PATH = join(TEMPORARY_DIRECTORY, 'measure.mjs')

/** Bundles measure.ts once, so that no TypeScript loader runs in the measured processes. */
function bundleScript(): Promise<unknown> {
  const externalizePackages: Plugin['setup'] = (compiler) =>
    compiler.onResolve({ filter: /^[\w@][^\\]*$/ }, ({ path }) => ({ path: import.meta.resolve(path), external: true }))
  return build({
    entryPoints: [fileURLToPath(new URL('measure.ts', import.meta.url))],
    outfile: SCRIPT_PATH,
    bundle: true,
    format: 'esm',
    target: 'node20',
    define: { 'import.meta.url': JSON.stringify(import.meta.url) },
    plugins: [{ name: 'externalize-packages', setup: externalizePackages }],
  })
}

/** Runs the benchmark `name` in a new process and a new directory. */
function runBenchmark<Result>(name: string, size: number): Result {
  const cwd = mkdtempSync(join(TEMPORARY_DIRECTORY, name))
  const runStep = (step: string) =>
    execFileSync(process.execPath, ['--expose-gc', SCRIPT_PATH, step, name, String(size)], {
      cwd,
      env: ENVIRONMENT,
      encoding: 'utf8',
    })
  try {
    if (catalog[name].createFiles) runStep('write')
    return JSON.parse(runStep('measure'))
  } finally {
    rmSync(cwd, { recursive: true })
  }
}

const formatNumber = (value: number) => value.toLocaleString('en-US', { maximumSignificantDigits: 3 })

function describeCase(name: string, { unit, sizes }: BenchmarkCase): string {
  const [smallCost, largeCost] = sizes.map((size) => runBenchmark<CaseCost>(name, size))
  const columns = [smallCost, largeCost].map(({ nanosecondsPerItem, megabytes }, i) => {
    const memoryText = megabytes >= 20 ? `+${megabytes.toFixed(0)} MB` : ''
    return `${String(sizes[i]).padStart(9)}${formatNumber(nanosecondsPerItem).padStart(12)}${memoryText.padStart(9)}`
  })
  const growthRatio = largeCost.nanosecondsPerItem / smallCost.nanosecondsPerItem
  return `${unit.padEnd(10)}${columns.join('')}${growthRatio.toFixed(2).padStart(8)}`
}

function describeMetric({ label, value, limit }: Metric): string {
  const limitStatus = limit === undefined ? '' : ` (${value <= limit ? 'within' : 'OVER'} ${limit})`
  return `${formatNumber(value)} ${label}${limitStatus}`
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { minutes: { type: 'string', default: '10' } },
})
const allNames = Object.keys(catalog)
const unknownPrefix = positionals.find((prefix) => !allNames.some((name) => name.startsWith(prefix)))
const isSelected = (name: string) =>
  name === 'soak'
    ? positionals.includes(name)
    : positionals.length === 0 || positionals.some((prefix) => name.startsWith(prefix))

if (unknownPrefix) {
  console.error(`Unknown case ${unknownPrefix}. Available cases: ${allNames.join(', ')}.`)
  process.exitCode = 2
} else if (process.platform === 'linux' && !process.env.DISPLAY) {
  const currentCommand = [process.execPath, ...process.execArgv, ...process.argv.slice(1)]
  const { error, status } = spawnSync('xvfb-run', ['--auto-servernum', ...currentCommand], { stdio: 'inherit' })
  if (error) console.error('The benchmark needs a display. On Debian or Ubuntu: sudo apt-get install xvfb xauth')
  process.exitCode = status ?? 1
} else {
  process.on('exit', () => rmSync(TEMPORARY_DIRECTORY, { recursive: true, force: true }))
  await bundleScript()
  console.log('Times are CPU time. Growth compares the time per item, so 1 or less is linear.')
  console.log(`${'case'.padEnd(26)}item      ${'     size     ns/item     peak'.repeat(2)}  growth`)
  for (const name of allNames.filter(isSelected)) {
    const entry = catalog[name]
    const line =
      'measure' in entry
        ? runBenchmark<Metric[]>(name, Number(values.minutes)).map(describeMetric).join(', ')
        : describeCase(name, entry)
    console.log(name.padEnd(26) + line)
  }
}
