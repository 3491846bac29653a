import type { AsyncLoadScheduler } from '../platform/AsyncLoadScheduler.ts'

/** Returns a decoder's result, or rethrows its error. */
export type DecodeResultGetter = () => unknown

/** One manager's unfinished background loads, by asset key. */
export class PendingLoads {
  readonly #scheduler: AsyncLoadScheduler
  readonly #promisesByKey = new Map<string, Promise<unknown>>()
  /** The number of loads started since `#promisesByKey` was last empty. */
  #startedCount = 0

  constructor(scheduler: AsyncLoadScheduler) {
    this.#scheduler = scheduler
  }

  get progress(): number {
    return this.#promisesByKey.size === 0 ? 1 : 1 - this.#promisesByKey.size / this.#startedCount
  }

  /**
   * Starts `decodeFile`, unless `key` is already loading, and settles with the result or error of `finishLoad`. If
   * `#scheduler` does not wait for `decodeFile`, `finishLoad` receives no argument and must decode synchronously.
   */
  startLoad(
    key: string,
    decodeFile: () => Promise<unknown>,
    finishLoad: (getDecodedData?: DecodeResultGetter) => unknown,
  ): Promise<unknown> {
    const existingPromise = this.#promisesByKey.get(key)
    if (existingPromise) return existingPromise
    const promise = new Promise((resolve, reject) => {
      const settlePromise = (getDecodedData?: DecodeResultGetter) => {
        if (!this.#promisesByKey.delete(key)) return
        try {
          resolve(finishLoad(getDecodedData))
        } catch (error) {
          reject(error)
        }
      }
      const completion = captureResult(decodeFile()).then((getDecodedData) => () => settlePromise(getDecodedData))
      this.#scheduler.addLoad(completion, settlePromise)
    })
    this.#startedCount = this.#promisesByKey.size === 0 ? 1 : this.#startedCount + 1
    this.#promisesByKey.set(key, promise)
    return promise
  }

  /** Leaves the promises pending: rejecting them would crash a game that exits during a loading screen. */
  cancelLoads(): void {
    this.#promisesByKey.clear()
  }
}

async function captureResult(decodePromise: Promise<unknown>): Promise<DecodeResultGetter> {
  try {
    const data = await decodePromise
    return () => data
  } catch (error) {
    return () => {
      throw error
    }
  }
}
