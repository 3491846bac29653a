import { setImmediate as waitForNextTurn } from 'node:timers/promises'
import { InvalidOperationException } from '../core/errors.ts'
import { warnOnce } from '../core/warnOnce.ts'
import { HeadlessPlatform } from '../platform/HeadlessPlatform.ts'
import type { TitleInfo } from '../platform/IHost.ts'
import { PlatformScope } from '../platform/PlatformScope.ts'
import type { LaunchedGame } from '../runtime/launch.ts'
import { UnfinishedHookException } from '../runtime/ShutdownHooks.ts'
import { BACKGROUND_WORK_TIMEOUT_SECONDS, BackgroundWork } from './BackgroundWork.ts'
import { describeError } from './describeError.ts'
import { SignalWatchdog } from './SignalWatchdog.ts'
import { getSignalStatus, onTerminationSignal } from './terminationSignals.ts'
import { UsageError } from './UsageError.ts'

/** How long a finished game's own timers and sockets may keep the process alive. */
const GRACE_PERIOD_MILLISECONDS = 400
/** The exit status that a shell reports for SIGPIPE. */
const CLOSED_PIPE_STATUS = 141

export interface ErrorCallbacks {
  /** Called before an error that ends a run is printed, and for the errors of the disposal that follows. */
  logError?(error: unknown): void
  /** Called when an error that ends a run has been printed, before `Game.unhandledError` and disposal. */
  onError?(error: unknown): void
  /** Selects the write errors of stdout and stderr that do not end the session, by error code. */
  ignoresOutputError?(code: string | undefined): boolean
}

/** Tracks the games of one process, reports their errors, and shuts them down gracefully on every exit path. */
export class GameSession {
  readonly #title: TitleInfo | undefined
  readonly #callbacks: ErrorCallbacks
  /** The games whose disposal has not completed, oldest first. */
  readonly #games = new Set<LaunchedGame>()
  readonly #tickedGames = new WeakSet<LaunchedGame>()
  readonly #reportedErrors = new Set<unknown>()
  readonly #backgroundWork = new BackgroundWork()
  readonly #watchdog: SignalWatchdog
  #lastClosedGame: LaunchedGame | undefined
  /** The number of games whose `unhandledError` handlers have not settled. */
  #pendingErrorEventCount = 0
  #hasFailed = false
  #isInterrupted = false
  #isShuttingDown = false

  /** The saves of `title` stay accessible to background work after the last game is disposed. */
  constructor(title: TitleInfo | undefined, callbacks: ErrorCallbacks) {
    this.#title = title
    this.#callbacks = callbacks
    onTerminationSignal((signal) => this.#handleInterrupt(getSignalStatus(signal)))
    this.#watchdog = new SignalWatchdog((error) => {
      this.#hasFailed = true
      this.reportError(error)
      this.#disposeGamesSynchronously()
    })
    for (const stream of [process.stdout, process.stderr]) {
      // The pipe or the terminal is closed, so nothing can be printed.
      stream.on('error', ({ code }) => {
        if (!callbacks.ignoresOutputError?.(code)) void this.#handleInterrupt(code === 'EPIPE' ? CLOSED_PIPE_STATUS : 1)
      })
    }
    // An unhandled rejection arrives here too.
    process.on('uncaughtException', (error) => this.failWithError(error))
    process.on('exit', () => this.#disposeGamesSynchronously())
  }

  /** True after a termination signal or a failure, when no game should start. */
  get isAborted(): boolean {
    return this.#isInterrupted || this.#hasFailed
  }

  get hasFailed(): boolean {
    return this.#hasFailed
  }

  addGame(launchedGame: LaunchedGame): void {
    const { context, ticked } = launchedGame.loop
    this.#games.add(launchedGame)
    context.shutdownHooks.wrapStep = (step) => this.#backgroundWork.trackStep(step)
    const unsubscribe = ticked.add(() => {
      unsubscribe()
      this.#tickedGames.add(launchedGame)
    })
    context.closed.add(() => {
      this.#games.delete(launchedGame)
      this.#lastClosedGame = launchedGame
      const title = this.#title
      // `StorageDevice` needs a current scope, and a save that no hook awaited may still be in progress.
      if (this.#isShuttingDown && this.#games.size === 0 && title) new PlatformScope(new HeadlessPlatform(), title)
    })
  }

  /** Reports an error that ends a run. */
  reportError(error: unknown): void {
    this.#callbacks.logError?.(error)
    this.#printError(error)
    this.#callbacks.onError?.(error)
  }

  /** Prints `error` and sets a non-zero exit status. The game continues. */
  reportNonFatalError(error: unknown): void {
    this.#printError(error)
    process.exitCode ||= 1
  }

  failWithError(error: unknown): void {
    // A leftover timer that uses the disposed game does not fail the run, unless it was saving.
    const isHarmless =
      this.#isShuttingDown && error instanceof InvalidOperationException && !/^Storage/.test(error.message)
    if (isHarmless) warnOnce(`after the game ended: ${describeError(error)}`)
    else this.#recordFailure(error)
    void this.shutDown()
  }

  /** Disposes the games, awaiting their `async` hooks, and then lets the process exit. Never rejects. */
  async shutDown(): Promise<void> {
    if (this.#isShuttingDown) return
    this.#isShuttingDown = true
    for (const launchedGame of [...this.#games].reverse()) {
      try {
        if (this.#games.has(launchedGame)) await launchedGame.game.disposeAsync()
      } catch (error) {
        this.#recordDisposalFailure(launchedGame, error)
      }
    }
    this.#scheduleExit()
  }

  /** The timer is unreferenced, so a process with no leftover work exits immediately. */
  #scheduleExit(): void {
    // Not `performance.now`, whose first use loads a dozen modules.
    const deadlineSeconds = process.uptime() + BACKGROUND_WORK_TIMEOUT_SECONDS
    setInterval(() => {
      if (this.#pendingErrorEventCount > 0) return
      if (this.#backgroundWork.pollActivity()) {
        if (process.uptime() < deadlineSeconds) return
        warnOnce(`background work was still running ${BACKGROUND_WORK_TIMEOUT_SECONDS} s after the game ended`)
        process.exitCode ||= 1
      }
      process.exit()
    }, GRACE_PERIOD_MILLISECONDS).unref()
  }

  /** Prints each error once, however often it is rethrown. */
  #printError(error: unknown, prefix = ''): void {
    if (this.#reportedErrors.has(error)) return
    this.#reportedErrors.add(error)
    console.error(`cna-run: ${prefix}${describeError(error)}`)
  }

  #recordFailure(error: unknown): void {
    this.reportError(error)
    if (this.#hasFailed) return
    process.exitCode = error instanceof UsageError ? 2 : 1
    this.#hasFailed = true
    // An error of a disposal hook arrives when its game is already closed.
    const games = this.#games.size === 0 && this.#lastClosedGame ? [this.#lastClosedGame] : [...this.#games]
    for (const { raiseUnhandledError } of games) {
      this.#pendingErrorEventCount++
      void raiseUnhandledError(error).then(() => this.#pendingErrorEventCount--)
    }
  }

  #recordDisposalFailure(launchedGame: LaunchedGame, error: unknown): void {
    if (!this.#hasFailed) this.#recordFailure(error)
    // After a failed start, the hooks fail on uninitialized fields, which would hide the cause.
    else if (this.#tickedGames.has(launchedGame)) {
      this.#callbacks.logError?.(error)
      this.#printError(error, 'disposal after that error also failed: ')
    }
  }

  async #handleInterrupt(status: number): Promise<void> {
    if (!this.isAborted) process.exitCode = status
    this.#isInterrupted = true
    this.#watchdog.startHeartbeats(status)
    const runners = [...this.#games].map(({ runner }) => runner)
    for (const runner of runners) runner.stop()
    await Promise.all(runners.map((runner) => runner.waitUntilIdle()))
    // The code that awaits `run()` continues first.
    await waitForNextTurn()
    await this.shutDown()
  }

  /** For `process.exit` and a forced exit, after which no promise settles. */
  #disposeGamesSynchronously(): void {
    for (const launchedGame of [...this.#games].reverse()) {
      const { context } = launchedGame.loop
      // A hook that calls `process.exit` itself has done its work, although its promise is pending.
      const finishedCount = this.#backgroundWork.isInHook && context.shutdownHooks.pendingCount === 1 ? 1 : 0
      try {
        if (!context.isDisposed) launchedGame.game.dispose()
      } catch (error) {
        this.#recordDisposalFailure(launchedGame, error)
      }
      for (const name of context.shutdownHooks.abandon().slice(finishedCount)) {
        this.reportNonFatalError(new UnfinishedHookException(`the process exited before ${name} settled`))
      }
    }
  }
}
