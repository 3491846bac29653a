import { checkInstance, checkInteger, checkNumber } from '../../core/checks.ts'
import { TextureAddressMode, TextureFilter } from '../../gpu/enums.ts'
import { Color } from '../../math/Color.ts'
import { GraphicsState, type StateSettings } from './GraphicsState.ts'

/** Configures texture sampling. The default settings are linear filtering and wrap addressing. */
export class SamplerState extends GraphicsState {
  /** Anisotropic filtering, with texture coordinates clamped to the edge. */
  static readonly AnisotropicClamp = new SamplerState(
    createSamplerSettings(TextureFilter.Anisotropic, TextureAddressMode.Clamp),
  ).markAsPreset('AnisotropicClamp')
  /** Anisotropic filtering, with texture coordinates wrapped. */
  static readonly AnisotropicWrap = new SamplerState(
    createSamplerSettings(TextureFilter.Anisotropic, TextureAddressMode.Wrap),
  ).markAsPreset('AnisotropicWrap')
  /** Linear filtering, with texture coordinates clamped to the edge. */
  static readonly LinearClamp = new SamplerState(
    createSamplerSettings(TextureFilter.Linear, TextureAddressMode.Clamp),
  ).markAsPreset('LinearClamp')
  /** Linear filtering, with texture coordinates wrapped. */
  static readonly LinearWrap = new SamplerState(
    createSamplerSettings(TextureFilter.Linear, TextureAddressMode.Wrap),
  ).markAsPreset('LinearWrap')
  /** Nearest-neighbour filtering, with texture coordinates clamped to the edge. */
  static readonly PointClamp = new SamplerState(
    createSamplerSettings(TextureFilter.Point, TextureAddressMode.Clamp),
  ).markAsPreset('PointClamp')
  /** Nearest-neighbour filtering, with texture coordinates wrapped. */
  static readonly PointWrap = new SamplerState(
    createSamplerSettings(TextureFilter.Point, TextureAddressMode.Wrap),
  ).markAsPreset('PointWrap')

  /** The texture filter. */
  filter: TextureFilter = TextureFilter.Linear
  /** The address mode for U coordinates outside the range 0 to 1. */
  addressU: TextureAddressMode = TextureAddressMode.Wrap
  /** The address mode for V coordinates outside the range 0 to 1. */
  addressV: TextureAddressMode = TextureAddressMode.Wrap
  /** The address mode for the W coordinate, which only a `Texture3D` uses. */
  addressW: TextureAddressMode = TextureAddressMode.Wrap
  /** The maximum number of samples for the anisotropic filter. */
  maxAnisotropy = 4
  /** The index of the largest mip level that is sampled. Requires the system OpenGL driver. */
  maxMipLevel = 0
  /** Added to the computed mip level, so a negative bias sharpens. Requires the system OpenGL driver. */
  mipMapLevelOfDetailBias = 0
  /** The colour that `TextureAddressMode.Border` samples outside the range 0 to 1. */
  borderColor: Color = Color.White
  #isBorderOptional = false

  /** `settings` is the equivalent of a C# object initialiser. */
  constructor(settings?: StateSettings<SamplerState>) {
    super()
    Object.assign(this, settings)
  }

  /** @internal */
  get usesBorder(): boolean {
    const { Border } = TextureAddressMode
    const { addressU, addressV, addressW } = this.descriptor
    return addressU === Border || addressV === Border || addressW === Border
  }

  /** @internal Whether a setting requires a `GraphicsFeature`. */
  get usesOptionalFeatures(): boolean {
    return this.usesBorder || this.descriptor.maxMipLevel !== 0 || this.descriptor.mipMapLevelOfDetailBias !== 0
  }

  /** @internal Whether a renderer without border addressing may clamp instead of throwing. */
  get isBorderOptional(): boolean {
    return this.#isBorderOptional
  }

  /** @internal Called for the states in a compiled effect, which the game cannot change. */
  markBorderAsOptional(): this {
    this.#isBorderOptional = true
    return this
  }

  /** @internal */
  protected override validateSettings(): void {
    this.checkEnums(TextureFilter, 'TextureFilter', ['filter'])
    this.checkEnums(TextureAddressMode, 'TextureAddressMode', ['addressU', 'addressV', 'addressW'])
    checkInteger('SamplerState.maxAnisotropy', this.maxAnisotropy, 0)
    checkInteger('SamplerState.maxMipLevel', this.maxMipLevel, 0)
    checkNumber('SamplerState.mipMapLevelOfDetailBias', this.mipMapLevelOfDetailBias)
    checkInstance('SamplerState.borderColor', this.borderColor, Color)
  }
}

function createSamplerSettings(filter: TextureFilter, addressMode: TextureAddressMode): StateSettings<SamplerState> {
  return { filter, addressU: addressMode, addressV: addressMode, addressW: addressMode }
}
