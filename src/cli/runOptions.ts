import { resolve } from 'node:path'
import { getErrorMessage } from '../core/errors.ts'
import type { GlDriverName } from '../platform/IHost.ts'
import {
  findBackend,
  glDrivers,
  type PlatformName,
  platforms,
  type RendererName,
  renderers,
} from '../runtime/backends.ts'
import type { Flags } from './parseFlags.ts'
import { UsageError } from './UsageError.ts'

/** The flags of a run. */
export const RUN_FLAGS = {
  headless: { type: 'boolean' },
  renderer: { type: 'string' },
  'gl-driver': { type: 'string' },
  frames: { type: 'string' },
  screenshot: { type: 'string' },
  record: { type: 'string' },
  replay: { type: 'string' },
  watch: { type: 'boolean' },
  stats: { type: 'boolean' },
  dev: { type: 'boolean' },
} as const

/** The settings of a run, from the command line and the environment. */
export interface RunOptions {
  readonly platform: PlatformName
  /** Undefined selects the platform's default renderer. */
  readonly renderer: RendererName | undefined
  /** The value of `--gl-driver`. `CNA_GL_DRIVER` and cna.json apply when the game is constructed. */
  readonly glDriver: GlDriverName | undefined
  readonly frames: number | undefined
  /** These paths are absolute, since the game may change the working directory. */
  readonly screenshot: string | undefined
  readonly record: string | undefined
  readonly replay: string | undefined
  readonly watch: boolean
  readonly stats: boolean
  readonly dev: boolean
  readonly parameters: readonly string[]
}

export function parseRunOptions({ values, rest }: Flags<typeof RUN_FLAGS>): RunOptions {
  const { frames, screenshot, record, replay, dev = false } = values
  const { CNA_PLATFORM, CNA_RENDERER, CNA_GL_DRIVER } = process.env
  const platform = values.headless ? 'headless' : (parseBackendName(platforms, CNA_PLATFORM, 'CNA_PLATFORM') ?? 'sdl')
  const glDriver = parseBackendName(glDrivers, values['gl-driver'], '--gl-driver')
  if (!glDriver) parseBackendName(glDrivers, CNA_GL_DRIVER, 'CNA_GL_DRIVER')
  const renderer =
    parseBackendName(renderers, values.renderer, '--renderer') ??
    (glDriver ? 'opengl' : parseBackendName(renderers, CNA_RENDERER, 'CNA_RENDERER'))
  if (glDriver && renderer !== 'opengl') {
    throw new UsageError(`--gl-driver requires the opengl renderer, and cannot be used with --renderer ${renderer}`)
  }
  if (frames !== undefined && !/^0*[1-9]\d*$/.test(frames)) {
    throw new UsageError(`--frames must be a whole number of at least 1, not '${frames}'`)
  }
  if (screenshot && !/\.png$/i.test(screenshot)) {
    throw new UsageError(`--screenshot must name a .png file, not '${screenshot}'`)
  }
  if (screenshot && renderer === 'null') {
    throw new UsageError('--screenshot needs pixels, and the null renderer draws none. Use --renderer software.')
  }
  if (record && replay) throw new UsageError('--record and --replay cannot be used together')
  if (record && values.watch)
    throw new UsageError('--record and --watch cannot be used together: edits are not recorded')
  if (replay && rest.length > 0) throw new UsageError("--replay uses the recording's own launch parameters")
  return {
    platform,
    renderer,
    glDriver,
    frames: frames === undefined ? undefined : Number(frames),
    screenshot: screenshot && resolve(screenshot),
    record: record && resolve(record),
    replay: replay && resolve(replay),
    watch: values.watch || (dev && !record),
    stats: values.stats || dev,
    dev,
    parameters: rest,
  }
}

function parseBackendName<Name extends string>(backends: Map<Name, unknown>, name: string | undefined, source: string) {
  if (!name) return undefined
  try {
    findBackend(backends, name, source)
  } catch (error) {
    throw new UsageError(getErrorMessage(error))
  }
  return name as Name
}
