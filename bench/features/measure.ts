// measure.ts write|measure NAME SIZE: runs one step of a case in the working directory, and prints the result as JSON.
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Game } from 'cna-run'
import { startGame } from 'cna-run/testing'
import { type BenchmarkCase, getCpuMilliseconds, getPeakMegabytes } from './BenchmarkCase.ts'
import { catalog } from './catalog.ts'

/** The cost of a case at one size. */
export interface CaseCost {
  readonly nanosecondsPerItem: number
  /** The increase in peak resident set size during the first iteration. */
  readonly megabytes: number
}

/** In CPU time. Only the fastest sample is reported, which excludes the samples that include JIT compilation. */
const SAMPLE_MILLISECONDS = 100
const TOTAL_MILLISECONDS = 500

async function measureCost({ renderer, prepare }: BenchmarkCase, size: number): Promise<CaseCost> {
  using play = startGame(Game, { renderer, directory: process.cwd() })
  const runIteration = prepare(play, size)
  const megabytesBefore = getPeakMegabytes()
  await runIteration()
  const megabytes = getPeakMegabytes() - megabytesBefore
  let minMilliseconds = Number.POSITIVE_INFINITY
  for (const endMilliseconds = getCpuMilliseconds() + TOTAL_MILLISECONDS; getCpuMilliseconds() < endMilliseconds; ) {
    const startMilliseconds = getCpuMilliseconds()
    let iterationCount = 0
    for (; getCpuMilliseconds() - startMilliseconds < SAMPLE_MILLISECONDS; iterationCount++) await runIteration()
    minMilliseconds = Math.min(minMilliseconds, (getCpuMilliseconds() - startMilliseconds) / iterationCount)
  }
  return { nanosecondsPerItem: (1e6 * minMilliseconds) / size, megabytes }
}

const [step, name, sizeText] = process.argv.slice(2)
const benchmark = catalog[name]
const size = Number(sizeText)
if (step === 'write') {
  mkdirSync('Content', { recursive: true })
  for (const [file, data] of Object.entries(benchmark.createFiles?.(size) ?? {}))
    writeFileSync(join('Content', file), data)
  // Backdates the directory, because a real game's content is not modified just before start-up.
  utimesSync('Content', 0, 0)
} else {
  console.log(
    JSON.stringify(
      await ('measure' in benchmark ? benchmark.measure(process.cwd(), size) : measureCost(benchmark, size)),
    ),
  )
}
