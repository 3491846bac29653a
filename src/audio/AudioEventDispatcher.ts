/** Dispatches one game's audio events from `FrameworkDispatcher.update`. Created with the first event source. */
export class AudioEventDispatcher {
  readonly sources = new Set<{ raiseEvents(): void }>()

  dispatchEvents(): void {
    // Iterate over a copy: a handler that restarts its sound re-adds the source, so the live Set would never end.
    for (const source of [...this.sources]) if (this.sources.has(source)) source.raiseEvents()
  }
}
