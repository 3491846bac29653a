import type { GraphicsFeature } from '../gpu/features.ts'
import type { IGraphicsRenderer, RendererCapabilities } from '../gpu/IGraphicsRenderer.ts'
import type { GpuQuery } from '../gpu/resources.ts'
import { HashingRenderer } from './HashingRenderer.ts'
import type { InputInterceptor } from './interceptPlatform.ts'

/** The features whose absence throws an error, which a game may catch. */
export const OBSERVABLE_FEATURES: readonly GraphicsFeature[] = ['texture3D', 'occlusionQuery', 'borderAddressing']

/** A `HashingRenderer` that also passes the renderer's nondeterministic results through an `InputInterceptor`. */
export class InterceptedRenderer extends HashingRenderer {
  readonly #interceptor: InputInterceptor

  constructor(renderer: IGraphicsRenderer, capabilities: RendererCapabilities, interceptor: InputInterceptor) {
    const { features } = capabilities
    const missingFeatures = interceptor.readInput('missingFeatures', () =>
      OBSERVABLE_FEATURES.filter((feature) => !features.includes(feature)),
    )
    const overrides = { features: { value: features.filter((feature) => !missingFeatures.includes(feature)) } }
    super(renderer, Object.create(capabilities, overrides))
    this.#interceptor = interceptor
  }

  override pollContext() {
    const liveStatus = super.pollContext()
    // A list, because an empty list is not recorded.
    const [status] = this.#interceptor.readInput('context', () => (liveStatus === 'valid' ? [] : [liveStatus]))
    return liveStatus === 'valid' && status ? status : liveStatus
  }

  /** Waits for the GPU, so that the number of `isComplete` polls is the same in a replay. */
  override getQueryResult(query: GpuQuery): number {
    return this.#interceptor.readInput('pixelCount', () => {
      for (;;) {
        const pixelCount = super.getQueryResult(query)
        if (pixelCount !== null) return pixelCount
      }
    })
  }
}
