import { TextureFilter } from '../../../src/gpu/enums.ts'
import { replaceBorderMode, type SamplerStateDescriptor } from '../../../src/gpu/states.ts'
import { ADDRESS_MODES, FILTERS } from '../context/enumTables.ts'
import { GL } from '../context/GL.ts'
import type { SamplerHandle } from '../context/GlApi.ts'
import type { GlContext } from '../context/GlContext.ts'
import type { GlTexture } from './GlTexture.ts'

/** The object that stores sampler parameters: a texture in OpenGL ES 2, and otherwise a sampler object. */
export interface SamplerParameterStore {
  setSamplerParameter(name: GL, value: number): void
}

/** Sets the parameters of `state` that every driver supports, for sampling `texture`. */
export function applyBasicSamplerState(
  store: SamplerParameterStore,
  state: SamplerStateDescriptor,
  texture: GlTexture,
  context: GlContext,
): void {
  const filter = FILTERS[state.filter]
  store.setSamplerParameter(GL.TEXTURE_MAG_FILTER, filter.mag)
  store.setSamplerParameter(GL.TEXTURE_MIN_FILTER, texture.hasMips ? filter.minWithMips : filter.min)
  store.setSamplerParameter(GL.TEXTURE_WRAP_S, getWrapMode(state.addressU, texture, context))
  store.setSamplerParameter(GL.TEXTURE_WRAP_T, getWrapMode(state.addressV, texture, context))
  if (context.maxAnisotropy === 0) return
  const anisotropy = state.filter === TextureFilter.Anisotropic ? state.maxAnisotropy : 1
  store.setSamplerParameter(GL.TEXTURE_MAX_ANISOTROPY, Math.max(1, Math.min(anisotropy, context.maxAnisotropy)))
}

function getWrapMode(mode: SamplerStateDescriptor['addressU'], { target }: GlTexture, { info }: GlContext): GL {
  // Wrapping would bleed each face's opposite edge into its seams.
  if (target === GL.TEXTURE_CUBE_MAP) return GL.CLAMP_TO_EDGE
  return ADDRESS_MODES[info.features.includes('borderAddressing') ? mode : replaceBorderMode(mode)]
}

/** The sampler object of one texture slot. Requires `Gl3Api`. Skips GL calls for unchanged parameters. */
export class GlSampler implements SamplerParameterStore {
  readonly #context: GlContext
  readonly #handle: SamplerHandle
  readonly #parameters = new Map<GL, number>()
  readonly #parameterValues = new Float32Array(4)
  #state: SamplerStateDescriptor | null = null
  #target = GL.TEXTURE_2D
  #hasMips = false
  /** `Color.packedValue`. OpenGL's default is transparent black. */
  #borderColor = 0
  #lodBias = 0

  constructor(context: GlContext, slot: number) {
    this.#context = context
    this.#handle = context.gl3.createSampler()
    context.gl3.bindSampler(slot, this.#handle)
  }

  applyState(state: SamplerStateDescriptor, texture: GlTexture): void {
    const { target, hasMips } = texture
    if (state === this.#state && target === this.#target && hasMips === this.#hasMips) return
    this.#state = state
    this.#target = target
    this.#hasMips = hasMips
    const context = this.#context
    const parameterValues = this.#parameterValues
    applyBasicSamplerState(this, state, texture, context)
    if (target === GL.TEXTURE_3D)
      this.setSamplerParameter(GL.TEXTURE_WRAP_R, getWrapMode(state.addressW, texture, context))
    // Without mip levels, a bias or a limit would only switch between the minification and magnification filters.
    this.setSamplerParameter(GL.TEXTURE_MIN_LOD, hasMips ? Math.min(state.maxMipLevel, 32) : 0)
    const lodBias = hasMips ? state.mipMapLevelOfDetailBias : 0
    if (lodBias !== this.#lodBias && context.info.features.includes('mipBias')) {
      this.#lodBias = parameterValues[0] = lodBias
      context.gl3.samplerParameterfv(this.#handle, GL.TEXTURE_LOD_BIAS, parameterValues)
    }
    const borderColor = state.borderColor.packedValue
    if (borderColor !== this.#borderColor && context.info.features.includes('borderAddressing')) {
      this.#borderColor = borderColor
      for (let channel = 0; channel < 4; channel++)
        parameterValues[channel] = ((borderColor >>> (8 * channel)) & 0xff) / 0xff
      context.gl3.samplerParameterfv(this.#handle, GL.TEXTURE_BORDER_COLOR, parameterValues)
    }
  }

  setSamplerParameter(name: GL, value: number): void {
    if (this.#parameters.get(name) === value) return
    this.#parameters.set(name, value)
    this.#context.gl3.samplerParameteri(this.#handle, name, value)
  }
}
