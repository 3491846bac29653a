import { InvalidOperationException, NotSupportedException } from '../../core/errors.ts'
import { warnOnce } from '../../core/warnOnce.ts'
import { ColorWriteChannels } from '../../gpu/enums.ts'
import type { GraphicsFeature } from '../../gpu/features.ts'
import type { SamplerBinding } from '../../gpu/programs.ts'
import { Quad } from '../../gpu/quads.ts'
import type { GpuTexture } from '../../gpu/resources.ts'
import { Color } from '../../math/Color.ts'
import { checkResource, formatResourceName } from '../GraphicsResource.ts'
import { BlendState } from '../states/BlendState.ts'
import { DepthStencilState } from '../states/DepthStencilState.ts'
import { checkState } from '../states/GraphicsState.ts'
import { RasterizerState } from '../states/RasterizerState.ts'
import { SamplerState } from '../states/SamplerState.ts'
import { Texture } from '../textures/Texture.ts'
import type { DeviceCore } from './DeviceCore.ts'
import type { GraphicsDevice } from './GraphicsDevice.ts'
import type { RenderTargetState } from './RenderTargetState.ts'
import { FIRST_VERTEX_SLOT, type ShaderProgram, VERTEX_SLOT_COUNT } from './ShaderProgram.ts'
import { SamplerStateCollection, TextureCollection } from './SlotCollection.ts'

const TEXTURE_CLASS_NAMES = { '2d': 'Texture2D', '3d': 'Texture3D', cube: 'TextureCube' }

/** Tracks the states, textures and program for the next draw, and applies them to the renderer at draw time. */
export class DeviceStateTracker {
  blendState = BlendState.Opaque
  blendFactor = Color.White
  depthStencilState = DepthStencilState.Default
  referenceStencil = 0
  rasterizerState = RasterizerState.CullCounterClockwise
  readonly textures: TextureCollection
  readonly vertexTextures: TextureCollection
  readonly samplerStates = createSamplerSlots('samplerStates', FIRST_VERTEX_SLOT)
  readonly vertexSamplerStates = createSamplerSlots('vertexSamplerStates', VERTEX_SLOT_COUNT)
  /** The matrix from the last sprite batch's coordinates to clip space. */
  readonly spriteTransform = new Float32Array(16)
  program: ShaderProgram | null = null
  uniformValues: Float32Array = new Float32Array(0)
  readonly #device: GraphicsDevice
  readonly #core: DeviceCore
  readonly #renderTargetState: RenderTargetState
  /** The texture bound to each of the renderer's slots. */
  readonly #boundTextures: (GpuTexture | null)[] = []
  /** For each of the renderer's slots, the descriptor that last passed `#checkSamplerFeatures`. */
  readonly #checkedSamplerStates: SamplerState[] = []

  constructor(device: GraphicsDevice, core: DeviceCore, renderTargetState: RenderTargetState) {
    this.#device = device
    this.#core = core
    this.#renderTargetState = renderTargetState
    const checkSlotTexture = (label: string, texture: Texture | null) =>
      texture === null ? null : this.checkTexture(label, texture)
    this.textures = new TextureCollection('GraphicsDevice.textures', FIRST_VERTEX_SLOT, null, checkSlotTexture)
    this.vertexTextures = new TextureCollection(
      'GraphicsDevice.vertexTextures',
      VERTEX_SLOT_COUNT,
      null,
      checkSlotTexture,
    )
  }

  /** Checks that `texture` can be sampled now. */
  checkTexture(label: string, texture: Texture): Texture {
    if (!checkResource(label, texture, Texture, this.#device).storage.isBoundTarget) return texture
    throw new InvalidOperationException(
      `${label}: ${formatResourceName(texture)} is the bound render target, so it cannot be sampled. ` +
        'Call setRenderTarget with another target or null first.',
    )
  }

  /** Removes `texture` from every slot. Called when `texture` is disposed or bound as a render target. */
  unbindTexture(texture: Texture): void {
    for (const { values } of [this.textures, this.vertexTextures]) {
      for (let slot = values.indexOf(texture); slot >= 0; slot = values.indexOf(texture)) values[slot] = null
    }
  }

  /**
   * Applies the state, program and textures for a draw. Returns false if the device is lost or the viewport is empty.
   */
  applyDrawState(methodName: string): boolean {
    if (!this.#applyStates(methodName)) return false
    const { descriptor, storage } = this.#applyProgram(methodName)
    for (let i = 0; i < descriptor.samplers.length; i++) {
      const sampler = storage.descriptor.samplers[i]
      const { slot } = descriptor.samplers[i]
      const vertexSlot = slot - FIRST_VERTEX_SLOT
      if (vertexSlot < 0)
        this.#bindTexture(methodName, sampler, this.textures.values[slot], this.samplerStates.values[slot])
      else
        this.#bindTexture(
          methodName,
          sampler,
          this.vertexTextures.values[vertexSlot],
          this.vertexSamplerStates.values[vertexSlot],
        )
    }
    return true
  }

  /** Like `applyDrawState`, but binds `textures` to the program's samplers, each with `samplerStates[0]`. */
  applyWithTextures(methodName: string, textures: readonly Texture[]): boolean {
    if (!this.#applyStates(methodName)) return false
    const { samplers } = this.#applyProgram(methodName).descriptor
    for (let i = 0; i < samplers.length; i++) {
      this.#bindTexture(methodName, samplers[i], i < textures.length ? textures[i] : null, this.samplerStates.values[0])
    }
    return true
  }

  /** Must follow a call of `applyDrawState` or `applyWithTextures` that returned true. */
  drawQuads(quads: Float32Array, firstQuad: number, quadCount: number): void {
    const { renderer, metrics } = this.#core
    renderer.drawQuads(quads, firstQuad, quadCount)
    metrics.drawCalls++
    metrics.sprites += quadCount
    metrics.primitives += 2 * quadCount
    metrics.uploadedBytes += 4 * Quad.WordCount * quadCount
  }

  #applyStates(methodName: string): boolean {
    if (!this.#core.canDraw(methodName)) return false
    const { renderer } = this.#core
    const renderTargetState = this.#renderTargetState
    if (renderTargetState.viewport.width === 0 || renderTargetState.viewport.height === 0) return false
    if (
      renderTargetState.bindings.length > 1 &&
      !this.blendState.hasEqualWriteMasks(renderTargetState.bindings.length)
    ) {
      throw new NotSupportedException(
        `${methodName}: render targets cannot have different write masks. Set colorWriteChannels1, 2 and 3 equal to ` +
          'colorWriteChannels.',
      )
    }
    renderer.setViewport(renderTargetState.viewport)
    renderer.setScissor(renderTargetState.clippedScissor)
    renderer.setBlend(restrictWriteMask(this.blendState.descriptor, renderTargetState.channelMask), this.blendFactor)
    renderer.setDepthStencil(this.depthStencilState.descriptor, this.referenceStencil)
    renderer.setRasterizer(this.rasterizerState.descriptor)
    return true
  }

  #applyProgram(methodName: string): ShaderProgram {
    const { program, uniformValues } = this
    if (!program || program.isDisposed) {
      throw new InvalidOperationException(
        `${methodName}: ${program ? 'the applied effect has been disposed' : 'no effect is applied'}. ` +
          'Call effect.currentTechnique.passes[0].apply() first.',
      )
    }
    if (program.spriteTransformOffset >= 0) uniformValues.set(this.spriteTransform, program.spriteTransformOffset)
    this.#core.renderer.setProgram(program.storage.handle, uniformValues)
    return program
  }

  #bindTexture(
    methodName: string,
    { name, shape, slot }: SamplerBinding,
    texture: Texture | null,
    state: SamplerState,
  ): void {
    if (texture?.isDisposed || texture?.storage.isBoundTarget)
      this.checkTexture(`${methodName}: the sampler ${name}`, texture)
    if (texture && texture.storage.descriptor.shape !== shape) {
      throw new InvalidOperationException(
        `${methodName}: the sampler ${name} needs a ${TEXTURE_CLASS_NAMES[shape]}, not ${formatResourceName(texture)}`,
      )
    }
    const handle = texture ? texture.storage.handle : null
    if (handle && handle !== this.#boundTextures[slot]) this.#core.metrics.textureSwitches++
    this.#boundTextures[slot] = handle
    const { descriptor } = state
    if (descriptor !== this.#checkedSamplerStates[slot]) {
      if (state.usesOptionalFeatures) this.#checkSamplerFeatures(methodName, state)
      this.#checkedSamplerStates[slot] = descriptor
    }
    this.#core.renderer.setTexture(slot, handle, descriptor)
  }

  /** A missing mip setting only changes the sharpness, so it is reported once instead of throwing. */
  #checkSamplerFeatures(methodName: string, state: SamplerState): void {
    const core = this.#core
    const reportIfMissing = (feature: GraphicsFeature, fallbackMessage: string) => {
      if (!core.hasFeature(feature)) warnOnce(`${core.describeMissingFeature(feature)} ${fallbackMessage}`)
    }
    if (state.usesBorder && state.isBorderOptional) reportIfMissing('borderAddressing', 'Clamp is used instead.')
    else if (state.usesBorder) core.requireFeature(methodName, 'borderAddressing')
    if (state.mipMapLevelOfDetailBias !== 0) reportIfMissing('mipBias', 'The setting is ignored.')
    if (state.maxMipLevel !== 0) reportIfMissing('mipLimit', 'The setting is ignored.')
  }
}

/** Keyed by descriptor, then indexed by channel mask. Cached because renderers compare descriptors by identity. */
const restrictedDescriptors = new WeakMap<BlendState, BlendState[]>()

/** Returns a variant of `descriptor` that writes no channel outside `channelMask`. */
function restrictWriteMask(descriptor: BlendState, channelMask: ColorWriteChannels): BlendState {
  if (channelMask === ColorWriteChannels.All) return descriptor
  const variants = restrictedDescriptors.get(descriptor) ?? []
  if (!variants[channelMask]) {
    variants[channelMask] = Object.assign({}, descriptor, {
      colorWriteChannels: descriptor.colorWriteChannels & channelMask,
    })
    restrictedDescriptors.set(descriptor, variants)
  }
  return variants[channelMask]
}

function createSamplerSlots(name: string, count: number): SamplerStateCollection {
  return new SamplerStateCollection(`GraphicsDevice.${name}`, count, SamplerState.LinearWrap, (label, state) =>
    checkState(label, state, SamplerState),
  )
}
