import type { GraphicsDevice } from '../../device/GraphicsDevice.ts'
import { SpecularEffect } from './SpecularEffect.ts'
import { Feature, StockEffectDefinition } from './StockEffectDefinition.ts'

const DEFINITION = new StockEffectDefinition('BasicEffect', Feature.Lit | Feature.ThreeLights | Feature.Specular)

/** A general-purpose effect with optional vertex colours, texturing, three directional lights and fog. */
export class BasicEffect extends SpecularEffect {
  /** Whether `texture` multiplies the result. The default is false. */
  textureEnabled = false
  /** Whether each vertex's colour multiplies the result. The default is false. */
  vertexColorEnabled = false
  #lightingEnabled = false

  /** Creates an effect with XNA's defaults, or a copy of `source` if `source` is a `BasicEffect`. */
  constructor(source: GraphicsDevice | BasicEffect) {
    super(source, DEFINITION)
    if (source instanceof BasicEffect) {
      this.textureEnabled = source.textureEnabled
      this.vertexColorEnabled = source.vertexColorEnabled
      this.lightingEnabled = source.lightingEnabled
    }
  }

  /** Returns a copy with independent settings. */
  override clone(): BasicEffect {
    return new BasicEffect(this)
  }

  /** Whether lighting is enabled. Lighting requires vertex normals and the OpenGL renderer. The default is false. */
  override get lightingEnabled(): boolean {
    return this.#lightingEnabled
  }

  override set lightingEnabled(value: boolean) {
    this.#lightingEnabled = value
  }

  /** @internal */
  protected override selectFeatures(): number {
    const lightingFeatures = this.#lightingEnabled ? super.selectFeatures() : 0
    return (
      lightingFeatures |
      (this.textureEnabled ? Feature.Textured : 0) |
      (this.vertexColorEnabled ? Feature.VertexColor : 0)
    )
  }
}
