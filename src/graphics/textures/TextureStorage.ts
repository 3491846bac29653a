import type { Size } from '../../core/imageTypes.ts'
import type { GpuTexture, Pixels, TextureDescriptor, TextureRegion } from '../../gpu/resources.ts'
import { copyRows } from '../arrays.ts'
import type { DeviceCore } from '../device/DeviceCore.ts'
import type { IGpuStorage } from '../device/ResourceRegistry.ts'
import { SurfaceFormat } from '../enums.ts'
import { allocatePixels, decodeTexels, encodeTexels, getPitchAndRows } from './surfaceFormats.ts'

/** A renderer texture and a CPU-side shadow copy of its texels, used by `getData` and to recover from device loss. */
export class TextureStorage implements IGpuStorage {
  handle: GpuTexture
  descriptor: TextureDescriptor
  format: SurfaceFormat = SurfaceFormat.Color
  isBoundTarget = false
  isContentLost = false
  readonly #core: DeviceCore
  /** Indexed by `face * levelCount + level`, where a 3D texture's faces are its slices. `null` once the texture has been bound as a render target. */
  #shadowCopies: (Uint8Array | undefined)[] | null = []

  constructor(core: DeviceCore, format: SurfaceFormat, descriptor: TextureDescriptor) {
    this.#core = core
    this.format = format
    this.descriptor = descriptor
    this.handle = core.renderer.createTexture(descriptor)
    if (descriptor.target) core.updateMaxSurfaceSize(descriptor.width, descriptor.height)
  }

  /** Whether the texture has never been written or bound as a render target. */
  get isUninitialized(): boolean {
    return this.#shadowCopies?.length === 0
  }

  getLevelSize(level: number): Size {
    const { width, height } = this.descriptor
    return { width: Math.max(width >> level, 1), height: Math.max(height >> level, 1) }
  }

  bindAsTarget(): void {
    this.isBoundTarget = true
    this.#shadowCopies = null
  }

  /** `decodedPixels` is the result of `decodeTexels` for `bytes`, if the caller has already computed it. */
  writeRegion(region: TextureRegion, bytes: Uint8Array, decodedPixels?: Pixels): void {
    this.#uploadRegion(region, bytes, decodedPixels)
    this.isContentLost = false
    if (!this.#shadowCopies) return
    const { pitch, rowCount } = getPitchAndRows(this.format, region.width, region.height)
    const shadowCopy = this.#getShadowCopyView(this.#shadowCopies, region)
    copyRows(bytes, pitch, shadowCopy.bytes, shadowCopy.pitch, pitch, rowCount)
  }

  /** Writes a whole level and takes ownership of `bytes` as its shadow copy. The caller must not use `bytes` again. */
  transferLevel(face: number, level: number, bytes: Uint8Array): void {
    this.#uploadRegion({ x: 0, y: 0, ...this.getLevelSize(level), level, face }, bytes)
    if (this.#shadowCopies) this.#shadowCopies[face * this.descriptor.levelCount + level] = bytes
  }

  readRegion(methodName: string, region: TextureRegion, bytes: Uint8Array): void {
    const { format } = this
    if (this.descriptor.target) this.#core.checkReadable(methodName)
    if (this.#shadowCopies) {
      const { pitch, rowCount } = getPitchAndRows(format, region.width, region.height)
      const shadowCopy = this.#getShadowCopyView(this.#shadowCopies, region)
      copyRows(shadowCopy.bytes, shadowCopy.pitch, bytes, pitch, pitch, rowCount)
      return
    }
    const pixels = format === SurfaceFormat.Color ? bytes : allocatePixels(format, region.width * region.height)
    this.#core.renderer.readTexture(this.handle, region, pixels)
    if (pixels !== bytes) encodeTexels(format, pixels, bytes)
  }

  /** Swaps contents with `other`. Neither storage may belong to a render target. */
  swapContents(other: TextureStorage): void {
    ;[this.handle, other.handle] = [other.handle, this.handle]
    ;[this.descriptor, other.descriptor] = [other.descriptor, this.descriptor]
    ;[this.format, other.format] = [other.format, this.format]
    ;[this.#shadowCopies, other.#shadowCopies] = [other.#shadowCopies, this.#shadowCopies]
  }

  recreate(): void {
    const { renderer } = this.#core
    const { target, levelCount } = this.descriptor
    renderer.destroyTexture(this.handle)
    this.handle = renderer.createTexture(this.descriptor)
    this.isContentLost = target !== null
    if (target) this.#shadowCopies = []
    this.#shadowCopies?.forEach((bytes, index) => {
      const level = index % levelCount
      if (bytes)
        this.#uploadRegion(
          { x: 0, y: 0, ...this.getLevelSize(level), level, face: (index - level) / levelCount },
          bytes,
        )
    })
  }

  destroy(): void {
    this.#shadowCopies = null
    this.#core.renderer.destroyTexture(this.handle)
  }

  #uploadRegion(region: TextureRegion, bytes: Uint8Array, decodedPixels?: Pixels): void {
    const { renderer, metrics } = this.#core
    const decodePixels = () => decodedPixels ?? decodeTexels(this.format, bytes, region.width, region.height)
    if (this.descriptor.compression) {
      renderer.writeCompressedTexture(this.handle, region, bytes, decodePixels)
      metrics.uploadedBytes += bytes.length
      return
    }
    const pixels = decodePixels()
    renderer.writeTexture(this.handle, region, pixels)
    metrics.uploadedBytes += pixels.byteLength
  }

  /** Returns a view of the level's shadow copy that starts at texel (`x`, `y`), and the level's pitch. */
  #getShadowCopyView(shadowCopies: (Uint8Array | undefined)[], { x, y, level, face }: TextureRegion) {
    const { width, height } = this.getLevelSize(level)
    const { pitch, rowCount } = getPitchAndRows(this.format, width, height)
    const origin = getPitchAndRows(this.format, x, y)
    const index = face * this.descriptor.levelCount + level
    shadowCopies[index] ??= new Uint8Array(pitch * rowCount)
    return { bytes: shadowCopies[index].subarray(origin.rowCount * pitch + origin.pitch), pitch }
  }
}
