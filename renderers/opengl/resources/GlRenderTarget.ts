import { NotSupportedException } from '../../../src/core/errors.ts'
import type { Size } from '../../../src/core/imageTypes.ts'
import { warnOnce } from '../../../src/core/warnOnce.ts'
import { DepthFormat } from '../../../src/gpu/enums.ts'
import type { PixelFormat, SurfaceDescriptor, TextureDescriptor } from '../../../src/gpu/resources.ts'
import { PIXEL_FORMATS } from '../context/enumTables.ts'
import { GL } from '../context/GL.ts'
import type { FramebufferHandle, RenderbufferHandle } from '../context/GlApi.ts'
import type { GlContext } from '../context/GlContext.ts'
import { GlTexture } from './GlTexture.ts'

/** An immutable description of a framebuffer to draw into. */
export interface Surface extends Size {
  /** `null` is the window's default framebuffer. */
  readonly framebuffer: FramebufferHandle | null
  /** The requested depth format. The framebuffer may have more depth and stencil bits, which draws must not use. */
  readonly depthFormat: DepthFormat
  /** True if row 0 is the top row, as in a texture; false if it is the bottom row, as in a window. */
  readonly topDown: boolean
}

/** A renderable texture with its depth buffer and, if multisampled, its multisample renderbuffers. */
export class GlRenderTarget extends GlTexture {
  /** One surface per face. */
  readonly surfaces: Surface[] = []
  /** One renderbuffer per face. Empty without multisampling. */
  readonly #multisampleBuffers: RenderbufferHandle[] = []
  readonly #substitutes: GlRenderTarget[] = []
  #depthBuffer: RenderbufferHandle | null = null
  /**
   * A resolve requires a framebuffer with a 2D texture: this texture, or the intermediate `#resolveTexture` for a cube.
   */
  #resolveFramebuffer: FramebufferHandle | null = null
  #resolveTexture: GlTexture | null = null

  constructor(context: GlContext, descriptor: TextureDescriptor, surface: SurfaceDescriptor, topDown: boolean) {
    super(context, descriptor)
    const { width, height, format } = descriptor
    try {
      context.runAllocation(`a ${width}x${height} ${format} render target`, () =>
        this.#createFramebuffers(surface, topDown),
      )
    } catch (error) {
      this.dispose()
      throw error
    }
  }

  get isMultisampled(): boolean {
    return this.#multisampleBuffers.length > 0
  }

  /** Attaches `face` to the bound framebuffer as colour attachment `index`. */
  attachColor(index: number, face: number): void {
    const { gl } = this.context
    const attachment = GL.COLOR_ATTACHMENT0 + index
    if (!this.isMultisampled) this.attachImage(attachment, face, 0)
    else gl.framebufferRenderbuffer(GL.FRAMEBUFFER, attachment, GL.RENDERBUFFER, this.#multisampleBuffers[face])
  }

  /** Attaches the depth buffer to the bound framebuffer, or detaches the current one if this target has none. */
  attachDepth(): void {
    this.context.gl.framebufferRenderbuffer(
      GL.FRAMEBUFFER,
      GL.DEPTH_STENCIL_ATTACHMENT,
      GL.RENDERBUFFER,
      this.#depthBuffer,
    )
  }

  /** Returns a 2D target with the given `format` and this target's size and sample count. Cached per `face`. */
  getSubstitute(face: number, format: PixelFormat): GlRenderTarget {
    const cachedSubstitute = this.#substitutes[face]
    if (cachedSubstitute?.descriptor.format === format) return cachedSubstitute
    const descriptor = { ...this.descriptor, format, shape: '2d', levelCount: 1 } as const
    const surface = { depthFormat: DepthFormat.None, multiSampleCount: this.descriptor.target?.multiSampleCount ?? 0 }
    this.#substitutes[face] = new GlRenderTarget(this.context, descriptor, surface, true)
    cachedSubstitute?.dispose()
    return this.#substitutes[face]
  }

  /** Resolves the multisample buffer of `face` into the texture, and regenerates the mipmaps. */
  resolveFace(face: number): void {
    if (this.isMultisampled) {
      const context = this.context
      const { width, height } = this.descriptor
      context.bindFramebuffer(this.#resolveFramebuffer)
      context.gl.bindFramebuffer(GL.READ_FRAMEBUFFER, this.surfaces[face].framebuffer)
      context.gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, GL.COLOR_BUFFER_BIT, GL.NEAREST)
      context.gl.bindFramebuffer(GL.READ_FRAMEBUFFER, this.#resolveFramebuffer)
      if (this.#resolveTexture) this.copyFromFramebuffer(face, 0, width, height)
    }
    this.updateMipmaps()
  }

  #createFramebuffers({ depthFormat, multiSampleCount }: SurfaceDescriptor, topDown: boolean): void {
    const context = this.context
    const { gl } = context
    const { width, height, format } = this.descriptor
    const isMultisampled = multiSampleCount > 1 && context.loadMultisampling()
    if (multiSampleCount > 1 && !isMultisampled)
      warnOnce('multisampling is disabled, because the koffi package failed to load.')
    const createRenderbuffer = (internalFormat: GL) => {
      const renderbuffer = gl.createRenderbuffer()
      gl.bindRenderbuffer(GL.RENDERBUFFER, renderbuffer)
      if (isMultisampled)
        gl.renderbufferStorageMultisample(GL.RENDERBUFFER, multiSampleCount, internalFormat, width, height)
      else gl.renderbufferStorage(GL.RENDERBUFFER, internalFormat, width, height)
      return renderbuffer
    }

    // Every depth format uses the window's DEPTH24_STENCIL8, so that a target and the window render identically.
    if (depthFormat !== DepthFormat.None) this.#depthBuffer = createRenderbuffer(GL.DEPTH24_STENCIL8)
    for (let face = 0; face < this.faceCount; face++) {
      if (isMultisampled) this.#multisampleBuffers.push(createRenderbuffer(PIXEL_FORMATS[format].internalFormat))
      const framebuffer = gl.createFramebuffer()
      this.surfaces.push({ framebuffer, width, height, depthFormat, topDown })
      context.bindFramebuffer(framebuffer)
      this.attachColor(0, face)
      this.attachDepth()
      requireCompleteFramebuffer(context, `a ${width}x${height} ${format} target with ${multiSampleCount} samples`)
    }
    if (!isMultisampled) return
    if (this.faceCount > 1) {
      this.#resolveTexture = new GlTexture(context, { ...this.descriptor, shape: '2d', levelCount: 1 })
    }
    this.#resolveFramebuffer = gl.createFramebuffer()
    context.bindFramebuffer(this.#resolveFramebuffer)
    const resolveTexture = this.#resolveTexture ?? this
    resolveTexture.attachImage(GL.COLOR_ATTACHMENT0, 0, 0)
  }

  override dispose(): void {
    const context = this.context
    for (const { framebuffer } of this.surfaces.splice(0)) context.deleteFramebuffer(framebuffer)
    context.deleteFramebuffer(this.#resolveFramebuffer)
    for (const renderbuffer of [this.#depthBuffer, ...this.#multisampleBuffers])
      if (renderbuffer !== null) context.gl.deleteRenderbuffer(renderbuffer)
    for (const texture of [this.#resolveTexture, ...this.#substitutes]) texture?.dispose()
    super.dispose()
  }
}

/** Throws if the bound framebuffer is incomplete, because the driver would silently skip every draw. */
export function requireCompleteFramebuffer(context: GlContext, label: string): void {
  if (context.gl.checkFramebufferStatus(GL.FRAMEBUFFER) === GL.FRAMEBUFFER_COMPLETE || context.checkLost()) return
  throw new NotSupportedException(
    `The OpenGL driver cannot draw into ${label}. Try another format or no multisampling.`,
  )
}
