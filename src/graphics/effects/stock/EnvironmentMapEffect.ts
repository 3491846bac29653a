import type { Vector3 } from '../../../math/Vector3.ts'
import type { GraphicsDevice } from '../../device/GraphicsDevice.ts'
import type { TextureCube } from '../../textures/TextureCube.ts'
import { LitEffect } from './LitEffect.ts'
import { Feature, StockEffectDefinition } from './StockEffectDefinition.ts'

const DEFINITION = new StockEffectDefinition(
  'EnvironmentMapEffect',
  Feature.Lit | Feature.ThreeLights | Feature.Reflective,
)

/** A lit, textured effect that reflects a cube texture. */
export class EnvironmentMapEffect extends LitEffect {
  readonly #environmentMap = this.getStockParameter('EnvironmentMap')
  readonly #environmentMapAmount = this.getStockParameter('EnvironmentMapAmount')
  readonly #environmentMapSpecular = this.getStockParameter('EnvironmentMapSpecular')
  readonly #fresnelFactor = this.getStockParameter('FresnelFactor')

  /** Creates an effect with XNA's defaults, or a copy of `source` if `source` is an `EnvironmentMapEffect`. */
  constructor(source: GraphicsDevice | EnvironmentMapEffect) {
    super(source, DEFINITION)
    if (source instanceof EnvironmentMapEffect) return
    this.environmentMap = null
    this.environmentMapAmount = 1
    this.fresnelFactor = 1
  }

  /** Returns a copy with independent settings. */
  override clone(): EnvironmentMapEffect {
    return new EnvironmentMapEffect(this)
  }

  /** The cube texture to reflect, sampled with `samplerStates[1]`. */
  get environmentMap(): TextureCube | null {
    return this.#environmentMap.getValueTextureCube()
  }

  set environmentMap(value: TextureCube | null) {
    this.#environmentMap.setValue(value)
  }

  /** The blend weight of the reflection against the surface colour, from 0 to 1. The default is 1. */
  get environmentMapAmount(): number {
    return this.#environmentMapAmount.getValueSingle()
  }

  set environmentMapAmount(value: number) {
    this.#environmentMapAmount.setValue(value)
  }

  /** A copy of the specular RGB colour, which is scaled by the alpha of `environmentMap`. The default is black. */
  get environmentMapSpecular(): Vector3 {
    return this.#environmentMapSpecular.getValueVector3()
  }

  set environmentMapSpecular(value: Vector3) {
    this.#environmentMapSpecular.setValue(value)
  }

  /** The Fresnel exponent. Higher values confine the reflection to grazing angles; 0 is uniform. The default is 1. */
  get fresnelFactor(): number {
    return this.#fresnelFactor.getValueSingle()
  }

  set fresnelFactor(value: number) {
    this.#fresnelFactor.setValue(value)
  }

  /** @internal */
  protected override selectFeatures(): number {
    return super.selectFeatures() | Feature.Textured | Feature.Reflective
  }
}
