import type { GraphicsDevice } from '../../device/GraphicsDevice.ts'
import type { Texture2D } from '../../textures/Texture2D.ts'
import { StockEffect } from './StockEffect.ts'
import { Feature, StockEffectDefinition } from './StockEffectDefinition.ts'

const DEFINITION = new StockEffectDefinition('DualTextureEffect', Feature.DualTexture)

/** Blends two textures with 2X modulation, as for a light map. Vertices require texture coordinates 0 and 1. */
export class DualTextureEffect extends StockEffect {
  /** Whether each vertex's colour multiplies the result. The default is false. */
  vertexColorEnabled = false
  readonly #texture2 = this.getStockParameter('Texture2')

  /** Creates an effect with XNA's defaults, or a copy of `source` if `source` is a `DualTextureEffect`. */
  constructor(source: GraphicsDevice | DualTextureEffect) {
    super(source, DEFINITION)
    if (source instanceof DualTextureEffect) this.vertexColorEnabled = source.vertexColorEnabled
    else this.texture2 = null
  }

  /** Returns a copy with independent settings. */
  override clone(): DualTextureEffect {
    return new DualTextureEffect(this)
  }

  /** The second texture, sampled with `samplerStates[1]`. A texel of 50% grey leaves the colour unchanged. */
  get texture2(): Texture2D | null {
    return this.#texture2.getValueTexture2D()
  }

  set texture2(value: Texture2D | null) {
    this.#texture2.setValue(value)
  }

  /** @internal */
  protected selectFeatures(): number {
    return Feature.Textured | Feature.DualTexture | (this.vertexColorEnabled ? Feature.VertexColor : 0)
  }
}
