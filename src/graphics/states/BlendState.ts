import { checkInstance, checkInteger } from '../../core/checks.ts'
import { NotSupportedException } from '../../core/errors.ts'
import { Blend, BlendFunction, ColorWriteChannels } from '../../gpu/enums.ts'
import { Color } from '../../math/Color.ts'
import { GraphicsState, type StateSettings } from './GraphicsState.ts'

const WRITE_MASK_KEYS = [
  'colorWriteChannels',
  'colorWriteChannels1',
  'colorWriteChannels2',
  'colorWriteChannels3',
] as const

/** Controls how source pixels are blended with destination pixels. The default settings overwrite the destination. */
export class BlendState extends GraphicsState {
  /** Adds the source, weighted by its alpha. */
  static readonly Additive = new BlendState(createBlendSettings(Blend.SourceAlpha, Blend.One)).markAsPreset('Additive')
  /** Composites a source with premultiplied alpha over the destination. */
  static readonly AlphaBlend = new BlendState(createBlendSettings(Blend.One, Blend.InverseSourceAlpha)).markAsPreset(
    'AlphaBlend',
  )
  /** Composites a source with straight alpha over the destination. */
  static readonly NonPremultiplied = new BlendState(
    createBlendSettings(Blend.SourceAlpha, Blend.InverseSourceAlpha),
  ).markAsPreset('NonPremultiplied')
  /** Overwrites the destination. */
  static readonly Opaque = new BlendState(createBlendSettings(Blend.One, Blend.Zero)).markAsPreset('Opaque')

  /** The blend factor for the source colour. */
  colorSourceBlend: Blend = Blend.One
  /** The blend factor for the destination colour. */
  colorDestinationBlend: Blend = Blend.Zero
  /** The operation that combines the source and destination colours. */
  colorBlendFunction: BlendFunction = BlendFunction.Add
  /** The blend factor for the source alpha. */
  alphaSourceBlend: Blend = Blend.One
  /** The blend factor for the destination alpha. */
  alphaDestinationBlend: Blend = Blend.Zero
  /** The operation that combines the source and destination alphas. */
  alphaBlendFunction: BlendFunction = BlendFunction.Add
  /** The write mask of the first render target. */
  colorWriteChannels: ColorWriteChannels = ColorWriteChannels.All
  /** The write mask of the second render target. Must equal `colorWriteChannels` while that target is bound. */
  colorWriteChannels1: ColorWriteChannels = ColorWriteChannels.All
  /** The write mask of the third render target. Must equal `colorWriteChannels` while that target is bound. */
  colorWriteChannels2: ColorWriteChannels = ColorWriteChannels.All
  /** The write mask of the fourth render target. Must equal `colorWriteChannels` while that target is bound. */
  colorWriteChannels3: ColorWriteChannels = ColorWriteChannels.All
  /** The constant colour for `Blend.BlendFactor`. */
  blendFactor: Color = Color.White

  /** `settings` is the equivalent of a C# object initialiser. */
  constructor(settings?: StateSettings<BlendState>) {
    super()
    Object.assign(this, settings)
  }

  /** @internal Whether the first `targetCount` write masks are equal. */
  hasEqualWriteMasks(targetCount: number): boolean {
    return WRITE_MASK_KEYS.every(
      (key, targetIndex) => targetIndex >= targetCount || this[key] === this.colorWriteChannels,
    )
  }

  /** @internal */
  protected override validateSettings(): void {
    this.checkEnums(Blend, 'Blend', ['colorSourceBlend', 'colorDestinationBlend'])
    this.checkEnums(Blend, 'Blend', ['alphaSourceBlend', 'alphaDestinationBlend'])
    if ([this.colorDestinationBlend, this.alphaDestinationBlend].includes(Blend.SourceAlphaSaturation)) {
      throw new NotSupportedException(
        'BlendState: SourceAlphaSaturation can be a source blend, not a destination blend',
      )
    }
    this.checkEnums(BlendFunction, 'BlendFunction', ['colorBlendFunction', 'alphaBlendFunction'])
    for (const key of WRITE_MASK_KEYS) checkInteger(`BlendState.${key}`, this[key], 0, ColorWriteChannels.All)
    checkInstance('BlendState.blendFactor', this.blendFactor, Color)
  }
}

function createBlendSettings(source: Blend, destination: Blend): StateSettings<BlendState> {
  return {
    colorSourceBlend: source,
    alphaSourceBlend: source,
    colorDestinationBlend: destination,
    alphaDestinationBlend: destination,
  }
}
