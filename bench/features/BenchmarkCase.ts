import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { type Game, TimeSpan } from 'cna-run'
import type { Play } from 'cna-run/testing'

/** The files of a content directory, by file name. */
export type ContentFiles = Record<string, Uint8Array | string>

/** A feature that is timed at two sizes. */
export interface BenchmarkCase {
  /** The unit of `sizes`, such as `sprite`. */
  readonly unit: string
  /** A small size, and ten times a typical size. */
  readonly sizes: readonly [small: number, large: number]
  readonly renderer?: 'opengl' | 'software'
  /** Called in a separate process, so that generating the files does not affect the measured memory. */
  createFiles?(size: number): ContentFiles
  /** Sets up the case and returns the function to time, which is called repeatedly and processes `size` items. */
  prepare(play: Play, size: number): () => unknown
}

/** A measured `value`, and its acceptable maximum `limit`. */
export interface Metric {
  readonly label: string
  readonly value: number
  readonly limit?: number
}

/** A performance target with a custom measurement. */
export interface CustomBenchmark {
  createFiles?(): ContentFiles
  /** The `Content` subdirectory of `directory` contains the generated files. */
  measure(directory: string, size: number): Promise<Metric[]>
}

export function createArray<T>(length: number, createElement: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => createElement(index))
}

/** Returns the CPU time of all threads. Unlike wall-clock time, CPU time barely depends on machine load. */
export function getCpuMilliseconds(): number {
  const { user, system } = process.cpuUsage()
  return (user + system) / 1000
}

/** Returns the process's peak resident set size. */
export function getPeakMegabytes(): number {
  return process.resourceUsage().maxRSS / 1024
}

/** Runs `game` in a window until `action` settles, then disposes `game`. */
export async function runInWindow<G extends Game, T>(
  game: G,
  directory: string,
  action: (game: G) => Promise<T>,
): Promise<T> {
  game.content.rootDirectory = join(directory, 'Content')
  // With no window manager the window has no focus, which would slow the game down.
  game.inactiveSleepTime = TimeSpan.Zero
  const runPromise = game.run()
  try {
    await delay(300)
    return await action(game)
  } finally {
    game.exit()
    await runPromise
    game.dispose()
  }
}
