import { DepthFormat } from '../../src/gpu/enums.ts'
import type { ProgramDescriptor } from '../../src/gpu/programs.ts'
import type { BufferDescriptor, GpuBuffer, GpuProgram, GpuTexture, TextureDescriptor } from '../../src/gpu/resources.ts'
import { Image } from './Image.ts'

/**
 * The depth and stencil values of a back buffer or render target. An array is empty if the format lacks its component.
 */
export class DepthBuffer {
  readonly depths: Int32Array
  readonly stencils: Uint8Array
  readonly #maxDepthValue: number

  constructor(pixelCount: number, format: DepthFormat) {
    this.depths = new Int32Array(format === DepthFormat.None ? 0 : pixelCount)
    this.stencils = new Uint8Array(format === DepthFormat.Depth24Stencil8 ? pixelCount : 0)
    this.#maxDepthValue = format === DepthFormat.Depth16 ? 0xffff : 0xffffff
    this.depths.fill(this.#maxDepthValue)
  }

  /** Converts a normalized `depth` (0 to 1) to the stored integer. */
  quantizeDepth(depth: number): number {
    return (Math.min(Math.max(depth, 0), 1) * this.#maxDepthValue + 0.5) | 0
  }
}

/** A texture or render target. */
export class SoftwareTexture implements GpuTexture {
  readonly kind = 'texture'
  /** The mip levels of each face. */
  readonly faces: readonly (readonly Image[])[]
  readonly depthBuffer: DepthBuffer

  constructor({ width, height, shape, format, levelCount, target }: TextureDescriptor) {
    const createLevel = (_: unknown, level: number) =>
      new Image(Math.max(width >> level, 1), Math.max(height >> level, 1), format)
    this.faces = Array.from({ length: shape === 'cube' ? 6 : 1 }, () => Array.from({ length: levelCount }, createLevel))
    this.depthBuffer = new DepthBuffer(width * height, target?.depthFormat ?? DepthFormat.None)
  }
}

/** A vertex or index buffer. */
export class SoftwareBuffer implements GpuBuffer {
  readonly kind = 'buffer'
  readonly bytes: Uint8Array
  readonly view: DataView
  readonly indices: Uint16Array | Uint32Array

  constructor({ use, byteLength }: BufferDescriptor) {
    const arrayBuffer = new ArrayBuffer(byteLength)
    const IndexArray = use === 'indices32' ? Uint32Array : Uint16Array
    this.bytes = new Uint8Array(arrayBuffer)
    this.view = new DataView(arrayBuffer)
    this.indices = new IndexArray(arrayBuffer, 0, Math.floor(byteLength / IndexArray.BYTES_PER_ELEMENT))
  }
}

/** A program. The software renderer evaluates `unlit` and ignores the GLSL source. */
export interface SoftwareProgram extends GpuProgram, Pick<ProgramDescriptor, 'name' | 'unlit'> {}
