import { setImmediate as yieldToEventLoop } from 'node:timers/promises'
import { AsyncLoadScheduler } from '../platform/AsyncLoadScheduler.ts'
import type { GameLoop } from '../runtime/loop/GameLoop.ts'

/** If an async `loadContent` stays pending this long after all its loads are decoded, they finish in decode order. */
const STALL_TIMEOUT_MILLISECONDS = 1000

/** Finishes a replayed game's asynchronous loads in the recorded order, each after its recorded tick. */
export class ReplayedLoads {
  readonly #loop: GameLoop
  readonly #scheduler: AsyncLoadScheduler
  /** The loads that finished before the first tick. An async `loadContent` may be waiting for them. */
  readonly #startupLoadIds: number[]
  /** By load id, the `finishLoad` callback of each load that was decoded while `loadContent` was pending. */
  readonly #finishCallbacks = new Map<number, () => void>()
  #pendingWork = Promise.resolve()
  #stallTimer: NodeJS.Timeout | undefined
  #hasStalled = false

  constructor(loop: GameLoop, startupLoadIds: readonly number[]) {
    this.#loop = loop
    this.#startupLoadIds = [...startupLoadIds]
    this.#scheduler = loop.context.scope.get(AsyncLoadScheduler)
    this.#scheduler.onDecoded = (loadId, finishLoad) => {
      if (!loop.startup.loadingPromise) return
      this.#finishCallbacks.set(loadId, finishLoad)
      this.#finishStartupLoads()
    }
  }

  /** Finishes the loads with the ids `loadIds`, which were recorded after the current tick. */
  async finishLoads(loadIds: readonly number[]): Promise<void> {
    for (const loadId of loadIds) {
      // The continuations of the previous tick or load run first, since one of them may start this load.
      await yieldToEventLoop()
      this.#scheduler.finishLoadSync(loadId)
    }
    await yieldToEventLoop()
  }

  dispose(): void {
    clearTimeout(this.#stallTimer)
    this.#finishCallbacks.clear()
  }

  #finishStartupLoads(): void {
    this.#pendingWork = this.#pendingWork.then(async () => {
      clearTimeout(this.#stallTimer)
      while (this.#loop.startup.loadingPromise && this.#finishNextLoad()) await yieldToEventLoop()
      if (this.#finishCallbacks.size === 0 || !this.#loop.startup.loadingPromise) return
      // A slow decode is not a stall, and calls this method again when it ends.
      if (this.#finishCallbacks.size < this.#scheduler.pendingCount) return
      // The recording may lack these loads: the game was closed while loading, or its code has changed.
      this.#stallTimer = setTimeout(() => {
        this.#hasStalled = true
        this.#finishStartupLoads()
      }, STALL_TIMEOUT_MILLISECONDS)
    })
  }

  #finishNextLoad(): boolean {
    const [loadId] = this.#hasStalled ? this.#finishCallbacks.keys() : this.#startupLoadIds
    const finishLoad = this.#finishCallbacks.get(loadId)
    if (!finishLoad) return false
    this.#finishCallbacks.delete(loadId)
    this.#startupLoadIds.shift()
    finishLoad()
    return true
  }
}
