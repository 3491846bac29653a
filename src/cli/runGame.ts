import { mkdirSync, writeFileSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import type { NodeTitle } from '../../native-platform/node/GameIdentity.ts'
import { encodePng } from '../../native-platform/node/nodeCodecs.ts'
import { getErrorMessage, PlatformException } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'
import type { Bitmap } from '../core/imageTypes.ts'
import { Game } from '../runtime/Game.ts'
import { type LaunchedGame, type LaunchOptions, setLaunchOptions } from '../runtime/launch.ts'
import type { GameLoop } from '../runtime/loop/GameLoop.ts'
import { makeOpaque } from '../runtime/window/Presenter.ts'
import { type ErrorCallbacks, GameSession } from './GameSession.ts'
import type { RunOptions } from './runOptions.ts'
import { UsageError } from './UsageError.ts'

/** A game to run. */
export interface GameSource extends ErrorCallbacks {
  readonly file: string
  readonly title: NodeTitle
  readonly isWindowHidden?: boolean
  load(): Promise<Record<string, unknown>>
  onGameCreated?(launchedGame: LaunchedGame): void
}

/** Imports the entry file, and runs its default export if there is one. Sets `process.exitCode`. */
export async function runGame(source: GameSource, options: RunOptions): Promise<void> {
  // A replay must never access the player's saves.
  const session = new GameSession(options.replay ? undefined : source.title, source)
  const name = basename(source.file)
  const statsModule = options.stats ? await import('./stats.ts') : undefined
  let hasGame = false
  const launchOptions: LaunchOptions = {
    ...options,
    title: source.title,
    isWindowHidden: source.isWindowHidden,
    needsReadback: options.screenshot !== undefined,
    logError: (error) => session.reportError(error),
    onTestStarted() {
      hasGame = true
    },
    onGameCreated(launchedGame) {
      hasGame = true
      session.addGame(launchedGame)
      applyFrameOptions(launchedGame, options, () => session.hasFailed)
      statsModule?.showStats(launchedGame)
      source.onGameCreated?.(launchedGame)
    },
  }

  let isRunPending = true
  process.once('beforeExit', () => {
    if (session.isAborted) return
    if (isRunPending) session.failWithError(new PlatformException(`${name} awaits a promise that can never settle`))
    else if (!hasGame) session.failWithError(createNoGameError(name, 'has no default export and constructs no game'))
    // The script has finished. Its undisposed games are disposed while promises can still settle.
    else void session.shutDown()
  })

  try {
    const isRecordOrReplay = options.record || options.replay
    setLaunchOptions(
      isRecordOrReplay
        ? (await import('./configureRecordOrReplay.ts')).configureRecordOrReplay(launchOptions, options, session)
        : launchOptions,
    )
    const { default: defaultExport } = await source.load()
    if (defaultExport === undefined || session.isAborted) return
    if (!isGameClass(defaultExport))
      throw createNoGameError(name, `exports ${formatValue(defaultExport)}, which does not extend Game`)
    await new defaultExport().run()
    void session.shutDown()
  } catch (error) {
    session.failWithError(error)
  } finally {
    isRunPending = false
  }
}

function isGameClass(value: unknown): value is new () => Game {
  return value === Game || (typeof value === 'function' && value.prototype instanceof Game)
}

function createNoGameError(name: string, reason: string): UsageError {
  return new UsageError(`${name} ${reason}. Write: export default class MyGame extends Game { ... }`)
}

/** Implements `--frames` and `--screenshot` for one game. */
function applyFrameOptions({ game, loop }: LaunchedGame, options: RunOptions, hasFailed: () => boolean): void {
  const { frames, screenshot } = options
  let tickCount = 0
  if (frames !== undefined) loop.ticked.add(() => ++tickCount >= frames && game.exit())
  if (screenshot === undefined) return

  const getLastFrame = recordLastFrame(loop)
  loop.context.disposing.add(() => {
    const frame = getLastFrame()
    if (frame) writeScreenshot(screenshot, frame)
    else if (!hasFailed()) throw new PlatformException('--screenshot: the game ended before it drew a frame')
  })
}

/** Copies every presented frame, because the next `draw` may throw after it has overwritten part of the back buffer. */
function recordLastFrame(loop: GameLoop): () => Bitmap | undefined {
  const { device, presenter } = loop.context
  let frame: Bitmap | undefined
  loop.presented.add(() => {
    const { width, height } = presenter.logicalSize
    if (frame?.width !== width || frame.height !== height) {
      frame = { width, height, pixels: new Uint8Array(4 * width * height) }
    }
    device.renderer.readBackBuffer({ x: 0, y: 0, width, height }, frame.pixels)
  })
  return () => frame
}

function writeScreenshot(path: string, frame: Bitmap): void {
  makeOpaque(frame.pixels)
  try {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, encodePng(frame))
  } catch (error) {
    throw new PlatformException(`--screenshot: cannot write ${path}: ${getErrorMessage(error)}`)
  }
}
