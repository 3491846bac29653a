import type { Area } from '../core/imageTypes.ts'
import type { Color } from '../math/Color.ts'
import type { IPlatformWindow, WindowDescriptor } from '../platform/IPlatformWindow.ts'
import type { ClearOptions, PrimitiveType } from './enums.ts'
import type { GraphicsFeature } from './features.ts'
import type { ProgramDescriptor } from './programs.ts'
import type {
  BackBufferDescriptor,
  BufferDescriptor,
  GpuBuffer,
  GpuProgram,
  GpuQuery,
  GpuTexture,
  Pixels,
  Presentation,
  TargetBinding,
  TextureDescriptor,
  TextureRegion,
  VertexStream,
} from './resources.ts'
import type {
  BlendDescriptor,
  DepthStencilDescriptor,
  RasterizerDescriptor,
  SamplerStateDescriptor,
  ViewportDescriptor,
} from './states.ts'

/** A renderer's limits. `GraphicsDevice` validates calls against them. */
export interface RendererCapabilities {
  /** A human-readable description of the driver. */
  readonly description: string
  readonly maxTextureSize: number
  /** 0 if `features` lacks `texture3D`. */
  readonly maxTexture3DSize: number
  readonly maxRenderTargets: number
  /** 0 if multisampling is not supported. */
  readonly maxMultiSampleCount: number
  /** The number of texture slots, at least 8. */
  readonly textureSlots: number
  /** Whether any program can be drawn with. If false, only sprites and unlit shading are supported. */
  readonly supportsShaders: boolean
  readonly features: readonly GraphicsFeature[]
}

/**
 * The result of `pollContext`. While the context is `lost`, every call is discarded. After `recreated`, every existing
 * resource is invalid, and must be destroyed before the next draw.
 */
export type ContextStatus = 'valid' | 'lost' | 'recreated'

/** Creates a renderer for a window. */
export interface RendererFactory {
  /** The surface type that the renderer's window must have. */
  readonly surface: WindowDescriptor['surface']
  /** Throws `PlatformException` if a required package does not load. Called before the window is created. */
  checkAvailable?(): void
  /** If `window.nativeHandle` is `null`, the renderer draws offscreen. */
  create(window: IPlatformWindow): IGraphicsRenderer
}

/**
 * The rendering backend. The caller validates every argument, and every rectangle has its origin at the top left. Each
 * state persists until its own setter is called again, and a redundant set must be cheap. A renderer retains no array
 * or rectangle argument, except the `uniformValues` of `setProgram`.
 */
export interface IGraphicsRenderer {
  /** `opengl`, `software` or `null` for the built-in renderers. */
  readonly name: string
  readonly capabilities: RendererCapabilities

  /** Recreates the back buffer, unless `descriptor.keepsCurrentPixels` is set. Called before any drawing. */
  setBackBuffer(descriptor: BackBufferDescriptor): void
  /** Called before any drawing, and between frames whenever the window or the back buffer has changed size. */
  setPresentation(presentation: Presentation): void
  /** Acquires the renderer's context for a frame. Calls outside a frame are also valid. */
  beginFrame(): void
  /** Presents the back buffer. Called only while no render target is bound. */
  present(): void
  /** Releases the context that `beginFrame` acquired. */
  endFrame(): void
  readBackBuffer(area: Area, destination: Uint8Array): void
  /** Returns whether the driver has lost the context. Omitted by a renderer that cannot lose its context. */
  checkContextLost?(): boolean
  /** Tries to replace the context if it is lost. Called before each frame. Omitted together with `checkContextLost`. */
  pollContext?(): ContextStatus

  createTexture(descriptor: TextureDescriptor): GpuTexture
  writeTexture(texture: GpuTexture, region: TextureRegion, pixels: Pixels): void
  /**
   * Writes `blocks` in the texture's `compression` format to a block-aligned `region`. A renderer that cannot sample
   * that format calls `decodeBlocks` for the `rgba8` pixels.
   */
  writeCompressedTexture(
    texture: GpuTexture,
    region: TextureRegion,
    blocks: Uint8Array,
    decodeBlocks: () => Pixels,
  ): void
  /** Called only for unbound render targets: `GraphicsDevice` stores a CPU copy of other textures. */
  readTexture(texture: GpuTexture, region: TextureRegion, destination: Pixels): void
  destroyTexture(texture: GpuTexture): void

  createBuffer(descriptor: BufferDescriptor): GpuBuffer
  /** If `discard` is true, the contents outside the written range may become undefined. */
  writeBuffer(buffer: GpuBuffer, byteOffset: number, bytes: Uint8Array, discard: boolean): void
  destroyBuffer(buffer: GpuBuffer): void

  /**
   * Throws a compile error with the line number if a shader is invalid. A valid program that the renderer does not
   * support throws at draw time instead.
   */
  createProgram(descriptor: ProgramDescriptor): GpuProgram
  destroyProgram(program: GpuProgram): void

  /** Throws `NotSupportedException` if `capabilities.features` lacks `occlusionQuery`. */
  createQuery(): GpuQuery
  /** Resets `query` and counts the pixels of subsequent draws in it. `null` ends the active query. */
  setActiveQuery(query: GpuQuery | null): void
  /** Returns the pixel count of an ended query, or `null` if the GPU has not finished its draws. */
  getQueryResult(query: GpuQuery): number | null
  destroyQuery(query: GpuQuery): void

  /**
   * An empty `targets` selects the back buffer. The depth buffer of `targets[0]` is used. Targets that become unbound
   * are resolved and their mipmaps are regenerated.
   */
  setRenderTargets(targets: readonly TargetBinding[]): void
  setViewport(viewport: ViewportDescriptor): void
  setScissor(area: Area): void
  setBlend(blend: BlendDescriptor, factor: Color): void
  setDepthStencil(depthStencil: DepthStencilDescriptor, referenceStencil: number): void
  setRasterizer(rasterizer: RasterizerDescriptor): void
  /** An empty slot samples as opaque black. `destroyTexture` unbinds a texture from every slot. */
  setTexture(slot: number, texture: GpuTexture | null, samplerState: SamplerStateDescriptor): void
  /** `uniformValues` is retained, and its current contents are read at each draw. */
  setProgram(program: GpuProgram, uniformValues: Float32Array): void
  setVertexStreams(streams: readonly VertexStream[]): void
  setIndexBuffer(buffer: GpuBuffer | null): void

  /** Clears every bound target entirely, ignoring the viewport, scissor and write masks. Channels range from 0 to 1. */
  clear(options: ClearOptions, r: number, g: number, b: number, a: number, depth: number, stencil: number): void
  draw(primitive: PrimitiveType, firstVertex: number, vertexCount: number): void
  /** `baseVertex` is added to each index. */
  drawIndexed(
    primitive: PrimitiveType,
    baseVertex: number,
    firstIndex: number,
    indexCount: number,
    instanceCount: number,
  ): void
  /**
   * Draws `quadCount` quads (layout in quads.ts, all values finite) with the current state. The vertex streams and
   * index buffer stay bound. The shader receives a position, a colour, a texture coordinate and, with usage `Sample`,
   * the texture slot.
   */
  drawQuads(quads: Float32Array, firstQuad: number, quadCount: number): void

  /** Releases all remaining resources. Called before the window is disposed. */
  dispose(): void
}
