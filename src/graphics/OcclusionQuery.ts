import { InvalidOperationException } from '../core/errors.ts'
import type { GpuQuery } from '../gpu/resources.ts'
import type { DeviceCore } from './device/DeviceCore.ts'
import type { GraphicsDevice } from './device/GraphicsDevice.ts'
import type { IGpuStorage } from './device/ResourceRegistry.ts'
import { GraphicsResource, getDeviceCore } from './GraphicsResource.ts'

/** Counts the pixels that pass the depth and stencil tests. Requires the system OpenGL driver. */
export class OcclusionQuery extends GraphicsResource {
  readonly #storage: QueryStorage

  constructor(graphicsDevice: GraphicsDevice) {
    const core = getDeviceCore('OcclusionQuery', graphicsDevice)
    core.requireFeature('new OcclusionQuery', 'occlusionQuery')
    const storage = new QueryStorage(core)
    super(graphicsDevice, storage)
    this.#storage = storage
    this.raiseResourceCreated()
  }

  /** Whether `end` has been called and the GPU has finished the counted draws. */
  get isComplete(): boolean {
    this.checkNotDisposed('OcclusionQuery.isComplete')
    return this.#storage.pollResult() !== null
  }

  /** The number of pixels drawn between `begin` and `end`. Throws unless `isComplete` is true. */
  get pixelCount(): number {
    const methodName = 'OcclusionQuery.pixelCount'
    this.checkNotDisposed(methodName)
    const pixelCount = this.#storage.pollResult()
    if (pixelCount !== null) return pixelCount
    throw new InvalidOperationException(
      `${methodName}: the result is not available. Call end, and wait for isComplete.`,
    )
  }

  /** Discards the previous result and starts counting. Only one query of a device can be active at a time. */
  begin(): void {
    const methodName = 'OcclusionQuery.begin'
    this.checkNotDisposed(methodName)
    const { activeQuery } = this.graphicsDevice.core
    if (activeQuery) {
      const queryLabel = activeQuery === this.#storage ? 'this query' : 'another query'
      throw new InvalidOperationException(`${methodName}: ${queryLabel} is active. Call its end method first.`)
    }
    this.#storage.begin()
  }

  /** Stops counting. Sprites are counted when their batch is drawn, so end the `SpriteBatch` first. */
  end(): void {
    const methodName = 'OcclusionQuery.end'
    this.checkNotDisposed(methodName)
    if (this.graphicsDevice.core.activeQuery !== this.#storage) {
      throw new InvalidOperationException(`${methodName}: the query is not active. Call begin first.`)
    }
    this.#storage.end()
  }
}

class QueryStorage implements IGpuStorage {
  readonly #core: DeviceCore
  #handle: GpuQuery
  #hasEnded = false
  #pixelCount: number | null = null

  constructor(core: DeviceCore) {
    this.#core = core
    this.#handle = core.renderer.createQuery()
  }

  begin(): void {
    this.#hasEnded = false
    this.#pixelCount = null
    this.#core.activeQuery = this
    this.#core.renderer.setActiveQuery(this.#handle)
  }

  end(): void {
    this.#hasEnded = true
    this.#core.activeQuery = null
    this.#core.renderer.setActiveQuery(null)
  }

  pollResult(): number | null {
    if (this.#hasEnded) this.#pixelCount ??= this.#core.renderer.getQueryResult(this.#handle)
    return this.#pixelCount
  }

  /** The draws before a device loss are not counted. */
  recreate(): void {
    const { renderer } = this.#core
    renderer.destroyQuery(this.#handle)
    this.#handle = renderer.createQuery()
    if (this.#core.activeQuery === this) this.begin()
    else if (this.#hasEnded) this.#pixelCount ??= 0
  }

  destroy(): void {
    if (this.#core.activeQuery === this) this.end()
    this.#core.renderer.destroyQuery(this.#handle)
  }
}
