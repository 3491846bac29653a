import type { TargetBinding } from '../../src/gpu/resources.ts'
import { PIXEL_FORMATS } from './context/enumTables.ts'
import { GL } from './context/GL.ts'
import type { FramebufferHandle } from './context/GlApi.ts'
import type { GlContext } from './context/GlContext.ts'
import type { TextureCopier } from './drawing/TextureCopier.ts'
import { type GlRenderTarget, requireCompleteFramebuffer, type Surface } from './resources/GlRenderTarget.ts'
import { GlTexture } from './resources/GlTexture.ts'

/** A `TargetBinding` whose texture is a `GlRenderTarget`. */
export interface GlTargetBinding extends TargetBinding {
  readonly texture: GlRenderTarget
}

interface BoundTarget extends GlTargetBinding {
  /**
   * OpenGL ES 2 requires the same texel size in all colour attachments, so `substitute`, which has the widest bound
   * format, is attached instead of `texture`. `null` if `texture` has that format, or the driver needs none.
   */
  substitute: GlRenderTarget | null
}

export const ALL_TARGETS_MASK = -1

/** The bound render targets, exposed as one `Surface`. */
export class BoundTargets {
  /** `null` while no render target is bound. */
  surface: Surface | null = null
  readonly #context: GlContext
  readonly #copier: TextureCopier
  #bindings: BoundTarget[] = []
  /** The framebuffer for multiple bound targets. A single target uses its own framebuffer. */
  #sharedFramebuffer: FramebufferHandle | null = null
  /** Bit `i` is set if writes to colour attachment `i` of `#sharedFramebuffer` are enabled. */
  #outputMask = 0

  constructor(context: GlContext, copier: TextureCopier) {
    this.#context = context
    this.#copier = copier
  }

  /** Binds `bindings`, after resolving the previous targets and regenerating their mipmaps. */
  setBindings(bindings: readonly GlTargetBinding[]): void {
    const previousBindings = this.#bindings
    const isUnchanged = ({ texture, face }: GlTargetBinding, i: number) =>
      texture === previousBindings[i].texture && face === previousBindings[i].face
    if (bindings.length === previousBindings.length && bindings.every(isUnchanged)) return
    for (const { texture, face, substitute } of previousBindings) {
      substitute?.resolveFace(0)
      if (substitute) this.#copyFace(substitute, 0, texture.surfaces[face])
      texture.resolveFace(face)
    }
    this.#context.deleteFramebuffer(this.#sharedFramebuffer)
    this.#sharedFramebuffer = null
    this.#bindings = bindings.map(({ texture, face }) => ({ texture, face, substitute: null }))
    this.surface = bindings.length === 0 ? null : bindings[0].texture.surfaces[bindings[0].face]
    if (this.surface && bindings.length > 1) this.#createSharedFramebuffer(this.surface)
  }

  /**
   * Enables writes only to the targets in `outputMask`. A target that the shader does not write would otherwise receive
   * undefined values.
   */
  setOutputMask(outputMask: number): void {
    if (!this.#sharedFramebuffer || outputMask === this.#outputMask) return
    this.#outputMask = outputMask
    this.#context.bindFramebuffer(this.#sharedFramebuffer)
    this.#context.gl.drawBuffers(this.#bindings.map((_, i) => (outputMask & (1 << i) ? GL.COLOR_ATTACHMENT0 + i : 0)))
  }

  /** Unbinds `target` before it is destroyed. */
  unbindTarget(target: GlRenderTarget): void {
    this.setBindings(this.#bindings.filter(({ texture }) => texture !== target))
  }

  #createSharedFramebuffer(firstSurface: Surface): void {
    const { gl } = this.#context
    const formats = this.#bindings.map(({ texture }) => texture.descriptor.format)
    const widestFormat = formats.reduce((a, b) =>
      PIXEL_FORMATS[b].bytesPerTexel > PIXEL_FORMATS[a].bytesPerTexel ? b : a,
    )
    for (const binding of this.#bindings) {
      if (binding.texture.descriptor.format === widestFormat || !this.#context.info.isEs2) continue
      binding.substitute = binding.texture.getSubstitute(binding.face, widestFormat)
      this.#copyFace(binding.texture, binding.face, binding.substitute.surfaces[0])
    }
    this.#sharedFramebuffer = gl.createFramebuffer()
    this.surface = { ...firstSurface, framebuffer: this.#sharedFramebuffer }
    this.#context.bindFramebuffer(this.#sharedFramebuffer)
    this.#bindings[0].texture.attachDepth()
    for (const [index, { texture, face, substitute }] of this.#bindings.entries()) {
      if (substitute) substitute.attachColor(index, 0)
      else texture.attachColor(index, face)
    }
    this.#outputMask = 0
    this.setOutputMask(ALL_TARGETS_MASK)
    requireCompleteFramebuffer(this.#context, `multiple render targets with formats ${formats.join(' and ')}`)
  }

  #copyFace(texture: GlTexture, face: number, destination: Surface): void {
    const { width, height } = destination
    // `TextureCopier` samples only 2D textures.
    const faceCopy = texture.faceCount > 1 && new GlTexture(this.#context, { ...texture.descriptor, shape: '2d' })
    if (faceCopy) texture.withFramebuffer(face, 0, () => faceCopy.copyFromFramebuffer(0, 0, width, height))
    this.#copier.copyTexture(faceCopy || texture, destination, { x: 0, y: 0, width, height }, false)
    if (faceCopy) faceCopy.dispose()
  }
}
