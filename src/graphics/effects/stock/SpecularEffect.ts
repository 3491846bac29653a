import { Vector3 } from '../../../math/Vector3.ts'
import type { GraphicsDevice } from '../../device/GraphicsDevice.ts'
import { LitEffect } from './LitEffect.ts'
import { Feature, type StockEffectDefinition } from './StockEffectDefinition.ts'

/** The base class of the stock effects that support specular lighting. */
export abstract class SpecularEffect extends LitEffect {
  /** Whether lighting is computed per pixel rather than per vertex. The default is false. */
  preferPerPixelLighting = false
  readonly #specularColor = this.getStockParameter('SpecularColor')
  readonly #specularPower = this.getStockParameter('SpecularPower')

  /** @internal */
  constructor(source: GraphicsDevice | SpecularEffect, definition: StockEffectDefinition) {
    super(source, definition)
    if (source instanceof SpecularEffect) {
      this.preferPerPixelLighting = source.preferPerPixelLighting
    } else {
      this.specularColor = Vector3.One
      this.specularPower = 16
    }
  }

  /** A copy of the material's specular RGB colour, from 0 to 1. The default is white. */
  get specularColor(): Vector3 {
    return this.#specularColor.getValueVector3()
  }

  set specularColor(value: Vector3) {
    this.#specularColor.setValue(value)
  }

  /** The specular exponent. Higher values produce smaller highlights. The default is 16. */
  get specularPower(): number {
    return this.#specularPower.getValueSingle()
  }

  set specularPower(value: number) {
    this.#specularPower.setValue(value)
  }

  /** @internal */
  protected override selectFeatures(): number {
    return super.selectFeatures() | Feature.Specular | (this.preferPerPixelLighting ? Feature.PerPixel : 0)
  }
}
