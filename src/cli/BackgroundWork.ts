import { AsyncLocalStorage, createHook, executionAsyncResource } from 'node:async_hooks'

/** The fields of Node's `Timeout` that its public methods do not expose. */
interface TimerState extends NodeJS.Timeout {
  readonly _destroyed: boolean
  readonly _repeat: number | null
  readonly _idleTimeout: number
}

/** How long background work may delay the exit after the game has ended. */
export const BACKGROUND_WORK_TIMEOUT_SECONDS = 10

/**
 * Distinguishes work that may be a save that no hook awaited from leftover intervals and sockets: file operations,
 * compression, and the one-shot timers and requests that an exit or disposal hook started.
 */
export class BackgroundWork {
  readonly #hookContext = new AsyncLocalStorage<true>()
  readonly #timers = new Set<TimerState>()
  readonly #requestIds = new Set<number>()
  #hasCompressed = false
  readonly #observer = createHook({
    init: (asyncId, type, _triggerId, resource) => {
      if (!this.isInHook) return
      if (type === 'Timeout') this.#timers.add(resource as TimerState)
      else if (type.endsWith('REQUEST')) this.#requestIds.add(asyncId)
    },
    before: (asyncId) => {
      this.#requestIds.delete(asyncId)
      // A compression stream calls back after each chunk of output.
      this.#hasCompressed ||= /^(Zlib|Brotli|Zstd)/.test(executionAsyncResource().constructor?.name)
    },
    destroy: (asyncId) => this.#requestIds.delete(asyncId),
  })

  /** Whether the running code is an exit or disposal hook, or was started by one. */
  get isInHook(): boolean {
    return this.#hookContext.getStore() === true
  }

  /** Runs one step of a shutdown, and tracks the work that it starts. */
  trackStep(step: () => void): void {
    this.#observer.enable()
    this.#hookContext.run(true, step)
  }

  /** Whether tracked work is in progress, or compression has made progress since the last call. */
  pollActivity(): boolean {
    const hasCompressed = this.#hasCompressed
    this.#hasCompressed = false
    return (
      hasCompressed ||
      this.#requestIds.size > 0 ||
      [...this.#timers].some(isPendingTimeout) ||
      process.getActiveResourcesInfo().some((name) => /^(FSReq|CloseReq)/.test(name))
    )
  }
}

function isPendingTimeout(timer: TimerState): boolean {
  const firesInTime = timer._idleTimeout < BACKGROUND_WORK_TIMEOUT_SECONDS * 1000
  return firesInTime && !timer._destroyed && !timer._repeat && timer.hasRef()
}
