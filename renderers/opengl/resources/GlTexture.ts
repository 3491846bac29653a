import { ArgumentException } from '../../../src/core/errors.ts'
import type { Area, Size } from '../../../src/core/imageTypes.ts'
import { decodeHalfFloat, encodeHalfFloat } from '../../../src/gpu/halfFloat.ts'
import type { GpuTexture, Pixels, TextureDescriptor, TextureRegion } from '../../../src/gpu/resources.ts'
import type { SamplerStateDescriptor } from '../../../src/gpu/states.ts'
import { COMPRESSED_FORMATS, PIXEL_FORMATS, TEXTURE_TARGETS } from '../context/enumTables.ts'
import { GL } from '../context/GL.ts'
import type { TextureHandle } from '../context/GlApi.ts'
import type { GlContext } from '../context/GlContext.ts'
import { applyBasicSamplerState, type SamplerParameterStore } from './GlSampler.ts'

/** Makes any image of a texture readable. */
export interface ImageBinder {
  /** Runs `callback` with a framebuffer bound whose colour buffer contains mip `level` of `face`. */
  withImageBound(texture: GlTexture, face: number, level: number, callback: () => void): void
}

type CompressedFormat = (typeof COMPRESSED_FORMATS)['dxt1']

/** A GL texture. Row 0 is the top row. */
export class GlTexture implements GpuTexture, SamplerParameterStore {
  readonly kind = 'texture'
  readonly context: GlContext
  readonly descriptor: TextureDescriptor
  readonly handle: TextureHandle
  readonly target: GL
  readonly faceCount: number
  readonly hasMips: boolean
  /** Incremented whenever the texels change. */
  contentVersion = 0
  /** In OpenGL ES 2 the sampler state belongs to the texture. */
  samplerState: SamplerStateDescriptor | null = null
  /** Non-null if the driver stores the texture as DXT blocks. */
  readonly #compressedFormat: CompressedFormat | null
  /** Copies of this texture, for OpenGL ES 2 draws that sample it with different sampler states in different slots. */
  readonly #copiesBySlot = new Map<number, GlTexture>()
  #isDisposed = false

  constructor(context: GlContext, descriptor: TextureDescriptor) {
    const { shape, format, compression, width, height, depth } = descriptor
    this.context = context
    this.descriptor = { ...descriptor }
    this.target = TEXTURE_TARGETS[shape]
    this.faceCount = shape === 'cube' ? 6 : 1
    this.hasMips = descriptor.levelCount > 1
    // Some drivers reject a level 0 that has partial blocks.
    const isCompressed = compression && context.info.hasDxt && width % 4 === 0 && height % 4 === 0
    this.#compressedFormat = isCompressed ? COMPRESSED_FORMATS[compression] : null
    this.handle = context.gl.createTexture()
    this.#bindForUpdate()
    try {
      context.runAllocation(`a ${width}x${height}${depth ? `x${depth}` : ''} ${format} texture`, () =>
        this.#compressedFormat ? this.#allocateBlocks(this.#compressedFormat) : this.#allocateTexels(),
      )
    } catch (error) {
      context.deleteTexture(this.handle)
      throw error
    }
  }

  getLevelSize(level: number): Size {
    const { width, height } = this.descriptor
    return { width: width >> level || Math.sign(width), height: height >> level || Math.sign(height) }
  }

  writePixels(region: TextureRegion, pixels: Pixels): void {
    const { format } = this.descriptor
    requirePixels(region, pixels, format !== 'rgba8')
    const { face, level, x, y, width, height } = region
    const data =
      format === 'rgba16f' ? new Uint16Array(pixels.length).map((_, i) => encodeHalfFloat(pixels[i])) : pixels
    const { type } = PIXEL_FORMATS[format]
    const { context, target } = this
    this.#bindForUpdate()
    if (target === GL.TEXTURE_3D)
      context.gl3.texSubImage3D(target, level, x, y, face, width, height, 1, GL.RGBA, type, data)
    else context.gl.texSubImage2D(this.#getFaceTarget(face), level, x, y, width, height, GL.RGBA, type, data)
    this.contentVersion++
  }

  writeBlocks(region: TextureRegion, blocks: Uint8Array, decodeBlocks: () => Pixels): void {
    const format = this.#compressedFormat
    if (!format) {
      this.writePixels(region, decodeBlocks())
      return
    }
    const { face, level, x, y, width, height } = region
    const data = blocks.subarray(0, getBlockByteLength(region, format))
    const faceTarget = this.#getFaceTarget(face)
    this.#bindForUpdate()
    this.context.gl3.compressedTexSubImage2D(faceTarget, level, x, y, width, height, format.internalFormat, data)
  }

  /** Reads `area` of the bound framebuffer, which must have this texture's format. */
  #readBoundPixels(area: Area, destination: Pixels): void {
    const { format } = this.descriptor
    const { gl, info } = this.context
    const { x, y, width, height } = area
    // OpenGL ES 2 reads half floats only as half floats, and OpenGL ES 3 guarantees only reading them as floats.
    if (format !== 'rgba16f' || !info.isEs2) {
      gl.readPixels(x, y, width, height, GL.RGBA, format === 'rgba8' ? GL.UNSIGNED_BYTE : GL.FLOAT, destination)
      return
    }
    const halfFloats = new Uint16Array(4 * width * height)
    gl.readPixels(x, y, width, height, GL.RGBA, GL.HALF_FLOAT, halfFloats)
    for (let i = 0; i < halfFloats.length; i++) destination[i] = decodeHalfFloat(halfFloats[i])
  }

  readPixels(region: TextureRegion, destination: Pixels, binder: ImageBinder): void {
    requirePixels(region, destination, this.descriptor.format !== 'rgba8')
    binder.withImageBound(this, region.face, region.level, () => this.#readBoundPixels(region, destination))
  }

  /** Attaches mip `level` of `face` to the bound framebuffer. */
  attachImage(attachment: number, face: number, level: number): void {
    this.context.gl.framebufferTexture2D(GL.FRAMEBUFFER, attachment, this.#getFaceTarget(face), this.handle, level)
  }

  /**
   * Runs `callback` with a temporary framebuffer bound, whose only attachment is mip `level` of `face`. A `level` above
   * 0 requires `DriverInfo.canAttachMipLevels`.
   */
  withFramebuffer(face: number, level: number, callback: () => void): void {
    const framebuffer = this.context.gl.createFramebuffer()
    this.context.bindFramebuffer(framebuffer)
    this.attachImage(GL.COLOR_ATTACHMENT0, face, level)
    callback()
    this.context.deleteFramebuffer(framebuffer)
  }

  /** Copies the bound framebuffer to mip `level` of `face`. */
  copyFromFramebuffer(face: number, level: number, width: number, height: number): void {
    this.#bindForUpdate()
    this.context.gl.copyTexSubImage2D(this.#getFaceTarget(face), level, 0, 0, 0, 0, width, height)
  }

  /** Increments `contentVersion` and regenerates the mipmaps. Call after drawing into level 0. */
  updateMipmaps(): void {
    this.contentVersion++
    if (!this.hasMips) return
    this.#bindForUpdate()
    this.context.gl.generateMipmap(this.target)
  }

  /** For OpenGL ES 2 only. */
  setSamplerState(samplerState: SamplerStateDescriptor): void {
    const previousState = this.samplerState
    this.samplerState = samplerState
    if (previousState && areSamplerStatesEqual(previousState, samplerState)) return
    this.#bindForUpdate()
    applyBasicSamplerState(this, samplerState, this, this.context)
  }

  setSamplerParameter(name: GL, value: number): void {
    this.context.gl.texParameteri(this.target, name, value)
  }

  /** Returns an up-to-date copy of this texture for `slot`, with an independent sampler state. */
  getCopyForSlot(slot: number, binder: ImageBinder): GlTexture {
    const copy = this.#copiesBySlot.get(slot) ?? new GlTexture(this.context, this.descriptor)
    this.#copiesBySlot.set(slot, copy)
    if (copy.contentVersion !== this.contentVersion) this.#copyImagesTo(copy, binder)
    return copy
  }

  dispose(): void {
    if (this.#isDisposed) return
    this.#isDisposed = true
    for (const copy of this.#copiesBySlot.values()) copy.dispose()
    this.context.deleteTexture(this.handle)
  }

  #copyImagesTo(copy: GlTexture, binder: ImageBinder): void {
    copy.contentVersion = this.contentVersion
    this.#forEachImage((face, level, width, height) =>
      binder.withImageBound(this, face, level, () => copy.copyFromFramebuffer(face, level, width, height)),
    )
  }

  #allocateTexels(): void {
    const { context, descriptor, target } = this
    const { depth = 1 } = descriptor
    const { type, internalFormat, bytesPerTexel } = PIXEL_FORMATS[descriptor.format]
    // Passed explicitly, because a driver need not initialize the texels.
    const zeros = new Uint8Array((descriptor.width | 0) * (descriptor.height | 0) * depth * bytesPerTexel)
    this.#forEachImage((face, level, width, height) => {
      if (target === GL.TEXTURE_3D) {
        context.gl3.texImage3D(
          target,
          level,
          internalFormat,
          width,
          height,
          depth >> level || 1,
          0,
          GL.RGBA,
          type,
          zeros,
        )
      } else {
        context.gl.texImage2D(this.#getFaceTarget(face), level, internalFormat, width, height, 0, GL.RGBA, type, zeros)
      }
    })
  }

  #allocateBlocks(format: CompressedFormat): void {
    const blocks = new Uint8Array(getBlockByteLength(this.descriptor, format))
    // A DXT1 block of zeros is opaque. Colour index 3 selects transparent black.
    if (format === COMPRESSED_FORMATS.dxt1) new BigUint64Array(blocks.buffer).fill(0xffff_ffff_0000_0000n)
    this.#forEachImage((face, level, width, height) => {
      const data = blocks.subarray(0, getBlockByteLength({ width, height }, format))
      this.context.gl3.compressedTexImage2D(
        this.#getFaceTarget(face),
        level,
        format.internalFormat,
        width,
        height,
        0,
        data,
      )
    })
  }

  #bindForUpdate(): void {
    this.context.bindTextureForUpdate(this.target, this.handle)
  }

  #getFaceTarget(face: number): number {
    return this.target === GL.TEXTURE_2D ? GL.TEXTURE_2D : GL.TEXTURE_CUBE_MAP_POSITIVE_X + face
  }

  #forEachImage(callback: (face: number, level: number, width: number, height: number) => void): void {
    for (let face = 0; face < this.faceCount; face++) {
      for (let level = 0; level < this.descriptor.levelCount; level++) {
        const { width, height } = this.getLevelSize(level)
        callback(face, level, width, height)
      }
    }
  }
}

function getBlockByteLength({ width, height }: Size, { bytesPerBlock }: CompressedFormat): number {
  return Math.ceil(width / 4) * Math.ceil(height / 4) * bytesPerBlock
}

/** Whether `a` and `b` are equal in every setting that OpenGL ES 2 supports. */
export function areSamplerStatesEqual(a: SamplerStateDescriptor, b: SamplerStateDescriptor): boolean {
  return (
    a.filter === b.filter &&
    a.addressU === b.addressU &&
    a.addressV === b.addressV &&
    a.maxAnisotropy === b.maxAnisotropy
  )
}

/**
 * Returns the element count of a `width` x `height` RGBA image. Throws if `pixels` is shorter or has the wrong type,
 * because the driver would access it out of bounds.
 */
export function requirePixels({ width, height }: Size, pixels: Pixels, isFloat: boolean): number {
  const elementCount = 4 * (width | 0) * (height | 0)
  const ExpectedArray = isFloat ? Float32Array : Uint8Array
  if (pixels.length >= elementCount && pixels.BYTES_PER_ELEMENT === ExpectedArray.BYTES_PER_ELEMENT) return elementCount
  throw new ArgumentException(
    `${width}x${height} pixels require a ${ExpectedArray.name} of at least ${elementCount} elements.`,
  )
}
