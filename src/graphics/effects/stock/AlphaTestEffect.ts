import { checkEnum, checkInteger } from '../../../core/checks.ts'
import { CompareFunction } from '../../../gpu/enums.ts'
import type { GraphicsDevice } from '../../device/GraphicsDevice.ts'
import { StockEffect } from './StockEffect.ts'
import { Feature, StockEffectDefinition } from './StockEffectDefinition.ts'

const DEFINITION = new StockEffectDefinition('AlphaTestEffect', Feature.AlphaTested)

/** For each function, whether an alpha less than, equal to and greater than `referenceAlpha` passes. */
const COMPARE_RESULTS: Record<CompareFunction, readonly number[]> = {
  [CompareFunction.Always]: [1, 1, 1],
  [CompareFunction.Never]: [0, 0, 0],
  [CompareFunction.Less]: [1, 0, 0],
  [CompareFunction.LessEqual]: [1, 1, 0],
  [CompareFunction.Equal]: [0, 1, 0],
  [CompareFunction.GreaterEqual]: [0, 1, 1],
  [CompareFunction.Greater]: [0, 0, 1],
  [CompareFunction.NotEqual]: [1, 0, 1],
}

/** A textured effect that discards pixels that fail an alpha test, so that they write no depth or stencil. */
export class AlphaTestEffect extends StockEffect {
  /** Whether each vertex's colour multiplies the result. The default is false. */
  vertexColorEnabled = false
  #alphaFunction = CompareFunction.Greater
  #referenceAlpha = 0
  readonly #alphaTest = this.getStockParameter('AlphaTest')

  /** Creates an effect with XNA's defaults, or a copy of `source` if `source` is an `AlphaTestEffect`. */
  constructor(source: GraphicsDevice | AlphaTestEffect) {
    super(source, DEFINITION)
    if (source instanceof AlphaTestEffect) {
      this.vertexColorEnabled = source.vertexColorEnabled
      this.#alphaFunction = source.#alphaFunction
      this.#referenceAlpha = source.#referenceAlpha
    }
    this.#writeAlphaTest()
  }

  /** Returns a copy with independent settings. */
  override clone(): AlphaTestEffect {
    return new AlphaTestEffect(this)
  }

  /** The function that compares a pixel's alpha with `referenceAlpha`. The default is `Greater`. */
  get alphaFunction(): CompareFunction {
    return this.#alphaFunction
  }

  set alphaFunction(value: CompareFunction) {
    this.#alphaFunction = checkEnum('AlphaTestEffect.alphaFunction', value, CompareFunction, 'CompareFunction')
    this.#writeAlphaTest()
  }

  /** The reference value for the alpha test, from 0 to 255. The default is 0. */
  get referenceAlpha(): number {
    return this.#referenceAlpha
  }

  set referenceAlpha(value: number) {
    this.#referenceAlpha = checkInteger('AlphaTestEffect.referenceAlpha', value, 0, 255)
    this.#writeAlphaTest()
  }

  /** @internal */
  protected selectFeatures(): number {
    return Feature.Textured | Feature.AlphaTested | (this.vertexColorEnabled ? Feature.VertexColor : 0)
  }

  #writeAlphaTest(): void {
    this.#alphaTest.setValue([this.#referenceAlpha, ...COMPARE_RESULTS[this.#alphaFunction]])
  }
}
