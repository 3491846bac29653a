import { checkInstance, checkInteger } from '../../../core/checks.ts'
import { ArgumentOutOfRangeException } from '../../../core/errors.ts'
import { formatValue } from '../../../core/formatValue.ts'
import { Matrix } from '../../../math/Matrix.ts'
import type { GraphicsDevice } from '../../device/GraphicsDevice.ts'
import { SpecularEffect } from './SpecularEffect.ts'
import { Feature, MAX_BONES, StockEffectDefinition } from './StockEffectDefinition.ts'

const DEFINITION = new StockEffectDefinition(
  'SkinnedEffect',
  Feature.Lit | Feature.ThreeLights | Feature.Specular | Feature.Skinned,
)

/** A lit, textured effect that skins each vertex with up to four bones. Vertices require blend indices and weights. */
export class SkinnedEffect extends SpecularEffect {
  /** The maximum number of bones per draw call. */
  static readonly maxBones: number = MAX_BONES
  /** An alias of `maxBones`, with XNA's casing. */
  static readonly MaxBones: number = MAX_BONES

  #weightsPerVertex = 4
  readonly #bones = this.getStockParameter('Bones')

  /** Creates an effect with XNA's defaults, or a copy of `source` if `source` is a `SkinnedEffect`. */
  constructor(source: GraphicsDevice | SkinnedEffect) {
    super(source, DEFINITION)
    if (source instanceof SkinnedEffect) this.weightsPerVertex = source.weightsPerVertex
    else this.setBoneTransforms(new Array(MAX_BONES).fill(Matrix.Identity))
  }

  /** Returns a copy with independent settings. */
  override clone(): SkinnedEffect {
    return new SkinnedEffect(this)
  }

  /** The number of bones that influence each vertex: 1, 2 or 4. The default is 4. */
  get weightsPerVertex(): number {
    return this.#weightsPerVertex
  }

  set weightsPerVertex(value: number) {
    if (value !== 1 && value !== 2 && value !== 4) {
      throw new ArgumentOutOfRangeException(
        `SkinnedEffect.weightsPerVertex must be 1, 2 or 4, not ${formatValue(value)}`,
      )
    }
    this.#weightsPerVertex = value
  }

  /** Copies 1 to 72 matrices from `boneTransforms`, starting at bone 0. Every bone defaults to the identity. */
  setBoneTransforms(boneTransforms: readonly Matrix[]): void {
    const { length } = checkInstance('SkinnedEffect.setBoneTransforms: boneTransforms', boneTransforms, Array)
    checkInteger('SkinnedEffect.setBoneTransforms: the number of bones', length, 1, MAX_BONES)
    this.#bones.setValue(boneTransforms)
  }

  /** Returns copies of the first `count` bone matrices. */
  getBoneTransforms(count: number): Matrix[] {
    const bones = this.#bones.getValueMatrixArray(
      checkInteger('SkinnedEffect.getBoneTransforms: count', count, 1, MAX_BONES),
    )
    for (const bone of bones) bone.m44 = 1
    return bones
  }

  /** @internal */
  protected override selectFeatures(): number {
    const weightFeatures =
      (this.#weightsPerVertex > 1 ? Feature.TwoBones : 0) | (this.#weightsPerVertex > 2 ? Feature.FourBones : 0)
    return super.selectFeatures() | Feature.Textured | Feature.Skinned | weightFeatures
  }
}
