import { join } from 'node:path'
import { createTitle } from '../../native-platform/node/GameIdentity.ts'
import { checkInteger } from '../core/checks.ts'
import type { GlDriverName } from '../platform/IHost.ts'
import { Recorder } from '../replay/Recorder.ts'
import { SeededRandom } from '../replay/SeededRandom.ts'
import { TemporaryDirectory } from '../replay/TemporaryDirectory.ts'
import type { RendererName } from '../runtime/backends.ts'
import type { Game } from '../runtime/Game.ts'
import type { LaunchOptions } from '../runtime/launch.ts'
import { type GameMaker, launchGame, resolveTestPath } from './launchGame.ts'
import type { Play } from './Play.ts'

/** The options of `startGame`. */
export interface StartOptions {
  /** Defaults to `null`, which validates and counts draw calls. Screenshots require `software` or `opengl`. */
  readonly renderer?: RendererName
  /** The OpenGL driver, overriding `CNA_GL_DRIVER` and cna.json. Makes `opengl` the default renderer. */
  readonly glDriver?: GlDriverName
  /** The parent of `Content` and `screenshots`. Relative to the test file's directory, which is the default. */
  readonly directory?: string | URL
  /** Seeds `Math.random` and every unseeded `Random`. Defaults to 0. */
  readonly seed?: number
  /** The command-line arguments for `Game.launchParameters`. */
  readonly launchParameters?: readonly string[]
  /** The directory for saved games. Defaults to a temporary directory that is removed when the game is disposed. */
  readonly saveDirectory?: string | URL
  /** A file to record the run in, as `--record` does. */
  readonly record?: string | URL
  /** As `--dev`: F9 simulates device loss and F10 restores the device. */
  readonly dev?: boolean
}

/**
 * Constructs a game on a headless platform with a virtual clock, and starts it. For a constructor that takes
 * arguments, pass a function that calls it.
 */
export function startGame<G extends Game>(type: GameMaker<G>, options: StartOptions = {}): Play<G> {
  const seed = checkInteger('startGame: seed', options.seed ?? 0, -(2 ** 31), 2 ** 31 - 1)
  const recorder = options.record === undefined ? undefined : new Recorder(resolveTestPath(options.record), seed)
  const saveDirectory = options.saveDirectory === undefined ? undefined : resolveTestPath(options.saveDirectory)
  const temporaryDirectory = new TemporaryDirectory()
  const launchOptions: LaunchOptions = {
    platform: 'headless',
    renderer: options.renderer,
    glDriver: options.glDriver,
    dev: options.dev,
    parameters: options.launchParameters ?? [],
    title: createTitle(join(resolveTestPath(options.directory ?? '.'), 'game'), {
      getDirectory: () => saveDirectory ?? temporaryDirectory.path,
      prepareWrite() {},
    }),
    onGameCreated({ loop }) {
      loop.context.scope.addDisposable(temporaryDirectory)
      loop.context.scope.get(SeededRandom).seed(seed)
    },
  }
  return launchGame(type, recorder?.adaptLaunch(launchOptions) ?? launchOptions)
}
