import type { IDisposable } from '../../core/IDisposable.ts'

/** A resource's renderer object. The storage may outlive the resource, so it must not reference the resource. */
export interface IGpuStorage {
  /** Recreates the renderer object after a device loss, restoring any contents that have a CPU-side copy. */
  recreate(): void
  destroy(): void
}

export interface ResourceEntry {
  resource: { deref(): IDisposable | undefined }
  readonly storage: IGpuStorage | undefined
}

/** Tracks a device's live resources. As in XNA, an unreachable resource is freed when it is garbage-collected. */
export class ResourceRegistry {
  readonly #entries = new Set<ResourceEntry>()
  // A WeakRef pins its target until control returns to the event loop, so WeakRefs are created only in `endFrame()`,
  // after short-lived resources have been disposed.
  readonly #createdThisFrame = new Map<ResourceEntry, IDisposable>()
  readonly #finalizationRegistry = new FinalizationRegistry<ResourceEntry>((entry) => this.remove(entry))

  get resources(): IDisposable[] {
    return [...this.#entries].flatMap((entry) => entry.resource.deref() ?? [])
  }

  add(resource: IDisposable, storage: IGpuStorage | undefined): ResourceEntry {
    const entry = { resource: { deref: () => resource }, storage }
    this.#entries.add(entry)
    this.#createdThisFrame.set(entry, resource)
    return entry
  }

  remove(entry: ResourceEntry): void {
    this.#createdThisFrame.delete(entry)
    this.#finalizationRegistry.unregister(entry)
    if (this.#entries.delete(entry)) entry.storage?.destroy()
  }

  endFrame(): void {
    if (this.#createdThisFrame.size === 0) return
    for (const [entry, resource] of this.#createdThisFrame) {
      entry.resource = new WeakRef(resource)
      this.#finalizationRegistry.register(resource, entry, entry)
    }
    this.#createdThisFrame.clear()
  }

  recreateAll(): void {
    for (const { storage } of this.#entries) storage?.recreate()
  }

  removeAll(): void {
    for (const entry of this.#entries) this.remove(entry)
  }
}
