/**
 * Controls when a game's asynchronous loads finish. By default, a load finishes as soon as it is decoded. That timing
 * is nondeterministic, so a recorder stores it and a replayer reproduces it.
 */
export class AsyncLoadScheduler {
  /** Called when the load `loadId` is decoded. The load is pending until a `finishLoad` or `finishLoadSync` call. */
  onDecoded: (loadId: number, finishLoad: () => void) => unknown = (_, finishLoad) => finishLoad()
  readonly #pendingLoads = new Map<number, { decodePromise: Promise<unknown>; finishLoadSync(): void }>()
  #lastLoadId = 0
  #isDisposed = false

  /** The number of loads that have started and not finished. */
  get pendingCount(): number {
    return this.#pendingLoads.size
  }

  /** Settles when all currently pending loads are decoded. `undefined` if no load is pending. */
  get pendingDecodes(): Promise<unknown> | undefined {
    return this.#pendingLoads.size === 0
      ? undefined
      : Promise.all([...this.#pendingLoads.values()].map((load) => load.decodePromise))
  }

  /** Registers a load. `decodePromise` resolves to its completion callback; `finishLoadSync` decodes synchronously. */
  addLoad(decodePromise: Promise<() => void>, finishLoadSync: () => void): void {
    if (this.#isDisposed) return
    const loadId = ++this.#lastLoadId
    this.#pendingLoads.set(loadId, { decodePromise, finishLoadSync })
    void decodePromise.then((finishLoad) => {
      if (this.#pendingLoads.has(loadId))
        this.onDecoded(loadId, () => this.#pendingLoads.delete(loadId) && finishLoad())
    })
  }

  /** Finishes the load `loadId` synchronously, if it is pending. */
  finishLoadSync(loadId: number): void {
    const load = this.#pendingLoads.get(loadId)
    this.#pendingLoads.delete(loadId)
    load?.finishLoadSync()
  }

  /** Cancels all content managers' pending loads. Their promises never settle: a rejection would fail the exit. */
  cancelPendingLoads(): void {
    this.#pendingLoads.clear()
  }

  /** Cancels the pending loads, and ignores later calls to `addLoad`. */
  dispose(): void {
    this.#isDisposed = true
    this.cancelPendingLoads()
  }
}
