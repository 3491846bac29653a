import { InvalidOperationException } from '../../core/errors.ts'
import { isThenable } from '../promises.ts'

/** Initialises a game once, and tracks an `async loadContent`. A game that failed to start never ticks. */
export class StartupTracker {
  #initialize: (() => void) | undefined
  #loadingPromise: Promise<void> | undefined
  #failure: { error: unknown } | undefined

  constructor(initialize: () => void) {
    this.#initialize = initialize
  }

  /** Resolves when `loadContent` settles, and is `undefined` afterwards. Never rejects: `checkLoaded` throws. */
  get loadingPromise(): Promise<void> | undefined {
    return this.#loadingPromise
  }

  initializeOnce(): void {
    const initialize = this.#initialize
    this.#initialize = undefined
    try {
      initialize?.()
    } catch (error) {
      this.#failure = { error }
      throw error
    }
  }

  /**
   * Selects the errors of exit and disposal hooks that only result from an incomplete start: all of them after a
   * failure, and while `loadContent` is pending the `TypeError` of a field that it has not assigned yet.
   */
  createErrorFilter(): ((error: unknown) => boolean) | undefined {
    if (this.#failure) return () => true
    return this.#loadingPromise && ((error) => error instanceof TypeError)
  }

  /** Tracks `result`, the return value of `loadContent`, if it is a promise. */
  trackLoading(result: unknown): void {
    if (!isThenable(result)) return
    this.#loadingPromise = Promise.resolve(result)
      .catch((error: unknown) => {
        this.#failure = { error }
      })
      .then(() => {
        this.#loadingPromise = undefined
      })
  }

  checkLoaded(methodName: string): void {
    if (this.#failure) throw this.#failure.error
    if (!this.#loadingPromise) return
    throw new InvalidOperationException(
      `${methodName}: the async loadContent has not finished. Use "await game.run()", or "await play.loaded" in a test.`,
    )
  }
}
