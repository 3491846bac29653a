import { dirname, isAbsolute, relative, resolve, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { getPackageFilePath } from '../../native-platform/node/packageFiles.ts'
import { ArgumentException } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'
import { cleanUpAfterError } from '../core/runAllSteps.ts'
import { HeadlessPlatform } from '../platform/HeadlessPlatform.ts'
import type { Game } from '../runtime/Game.ts'
import { type LaunchedGame, type LaunchOptions, setLaunchOptions } from '../runtime/launch.ts'
import { Play } from './Play.ts'

const STACK_FRAME_PATTERN = /^\s+at (?:async )?(?:[^/\\]*? \()?(.*?):\d+:\d+\)?$/s
const TEST_FILE_PATTERN = /\.(test|spec)\.[cm]?[jt]sx?$/

/** A game's class, or a function that constructs one. */
export type GameMaker<G extends Game> = (new () => G) | (() => G)

/** Constructs and starts a game with `launchOptions`. On failure, disposes every game that `classOrFactory` created. */
export function launchGame<G extends Game>(classOrFactory: GameMaker<G>, launchOptions: LaunchOptions): Play<G> {
  if (typeof classOrFactory !== 'function')
    throw new ArgumentException(
      `The game to start must be a Game class or a factory function, not ${formatValue(classOrFactory)}`,
    )
  const createdGames: LaunchedGame[] = []
  const previousOptions = setLaunchOptions({
    ...launchOptions,
    onGameCreated(launchedGame) {
      createdGames.push(launchedGame)
      launchedGame.loop.context.scope.propagatesAsyncContext = true
      launchOptions.onGameCreated?.(launchedGame)
    },
  })
  previousOptions.onTestStarted?.()
  try {
    // Arrow functions have no prototype, and any other function may be called with `new`.
    const game = classOrFactory.prototype ? new (classOrFactory as new () => G)() : (classOrFactory as () => G)()
    const launchedGame = createdGames.find((candidate) => candidate.game === game)
    if (!launchedGame) throw new ArgumentException(`${classOrFactory.name || 'The function'} did not create a new Game`)
    if (!(game.platform instanceof HeadlessPlatform)) {
      throw new ArgumentException(`A game under test must be headless, but its platform is ${game.platform.name}`)
    }
    return new Play(game, launchedGame.loop, game.platform)
  } catch (error) {
    throw cleanUpAfterError(
      error,
      createdGames.map(({ game }) => game.dispose.bind(game)),
    )
  } finally {
    setLaunchOptions(previousOptions)
  }
}

/** Returns `path` as an absolute path. A relative path is resolved against the test file's directory. */
export function resolveTestPath(path: string | URL): string {
  if (typeof path !== 'string' || path.startsWith('file:')) return fileURLToPath(path)
  return isAbsolute(path) ? resolve(path) : resolve(getCallerDirectory(), path)
}

/** Returns the directory of the calling test file, even if the call comes through a helper in another directory. */
function getCallerDirectory(): string {
  const previousLimit = Error.stackTraceLimit
  Error.stackTraceLimit = 50
  const { stack = '' } = new Error()
  Error.stackTraceLimit = previousLimit

  const runtimeDirectories = [getPackageFilePath('dist') + sep, getPackageFilePath('src') + sep]
  const files = stack
    .split(/\n(?= +at )/)
    .map((line) => STACK_FRAME_PATTERN.exec(line)?.[1] ?? '')
    .map((file) => (file.startsWith('file:') ? fileURLToPath(file) : file))
    .filter((file) => isAbsolute(file) && !runtimeDirectories.some((directory) => file.startsWith(directory)))
  const isOutsidePackages = (name: string) => !relative(process.cwd(), name).split(sep).includes('node_modules')
  const file =
    [...files, process.argv[1] ?? ''].find((name) => TEST_FILE_PATTERN.test(name)) ?? files.find(isOutsidePackages)
  return file ? dirname(file) : process.cwd()
}
