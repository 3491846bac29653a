import type { Area, Size } from '../core/imageTypes.ts'
import type { CubeMapFace, DepthFormat, VertexElementFormat, VertexElementUsage } from './enums.ts'

// Handles are opaque: each renderer implements them with its own classes.

/** A renderer's texture or render target. */
export interface GpuTexture {
  readonly kind: 'texture'
}

/** A renderer's vertex or index buffer. */
export interface GpuBuffer {
  readonly kind: 'buffer'
}

/** A renderer's linked shader program. */
export interface GpuProgram {
  readonly kind: 'program'
}

/** A renderer's occlusion query. */
export interface GpuQuery {
  readonly kind: 'query'
}

export type TextureShape = '2d' | '3d' | 'cube'

/** A block compression format: BC1, BC2 or BC3. */
export type DxtFormat = 'dxt1' | 'dxt3' | 'dxt5'

/** A renderer's texel storage format. The graphics layer converts every XNA `SurfaceFormat` to one of these. */
export type PixelFormat = 'rgba8' | 'rgba16f' | 'rgba32f'

/** Tightly packed RGBA rows, top row first: bytes for `rgba8`, and 32-bit floats for both float formats. */
export type Pixels = Uint8Array | Float32Array

/** The depth format and sample count of a back buffer or render target. */
export interface SurfaceDescriptor {
  readonly depthFormat: DepthFormat
  /** 0 disables multisampling. At most the renderer's `maxMultiSampleCount`. */
  readonly multiSampleCount: number
}

/** Describes a texture to create. Its texels are zero-initialized. */
export interface TextureDescriptor extends Size {
  readonly shape: TextureShape
  /** The number of slices in level 0. Set only for a 3D texture, which is never a render target. */
  readonly depth?: number
  readonly format: PixelFormat
  /** Set if the texture is written only by `writeCompressedTexture`. Implies `rgba8`, and a 2D or cube shape. */
  readonly compression?: DxtFormat
  /** 1, or the length of the full mip chain down to 1x1. */
  readonly levelCount: number
  /** Non-null for a render target. */
  readonly target: SurfaceDescriptor | null
}

/** A rectangle in one image of one mip level. */
export interface TextureRegion extends Area {
  readonly level: number
  /** The `CubeMapFace` of a cube texture, the slice index of a 3D texture, or 0 for a 2D texture. */
  readonly face: number
}

/** A 2D render target, or one face of a cube render target. */
export interface TargetBinding {
  readonly texture: GpuTexture
  readonly face: CubeMapFace
}

/** Describes the RGBA8 back buffer. Its size is independent of the window size. */
export interface BackBufferDescriptor extends Size, SurfaceDescriptor {
  /**
   * Whether the pixels must be preserved across `present`. If false, a renderer may draw directly into a window of the
   * same size.
   */
  readonly preserveContents: boolean
  /** True if the only change is `preserveContents` becoming true. The back buffer then retains its current pixels. */
  readonly keepsCurrentPixels?: boolean
  /** The number of display refreshes that `present` waits for (0, 1 or 2), if the system supports setting it. */
  readonly swapInterval: number
}

/** The position and scaling of the back buffer in the window. The area outside `destination` is black. */
export interface Presentation {
  /** In pixels. */
  readonly windowSize: Size
  readonly destination: Area
  /** True for linear filtering, false for nearest-neighbour filtering. */
  readonly smooth: boolean
}

/** Describes a buffer to create. Its bytes are zero-initialized. */
export interface BufferDescriptor {
  readonly use: 'vertices' | 'indices16' | 'indices32'
  readonly byteLength: number
  /** A hint that the buffer is updated frequently. */
  readonly dynamic: boolean
}

/**
 * One element of a vertex. The graphics layer converts half floats to floats, so `format` is never a half-float format.
 */
export interface VertexLayoutElement {
  readonly offset: number
  readonly format: VertexElementFormat
  readonly usage: VertexElementUsage
  readonly usageIndex: number
}

/** The memory layout of a vertex. Immutable, so a renderer may use its identity as a cache key. */
export interface VertexLayout {
  readonly stride: number
  readonly elements: readonly VertexLayoutElement[]
}

/** A vertex buffer binding. */
export interface VertexStream {
  readonly buffer: GpuBuffer
  readonly layout: VertexLayout
  readonly byteOffset: number
  /** 0 to advance once per vertex, or N to advance once per N instances. */
  readonly instanceFrequency: number
}
