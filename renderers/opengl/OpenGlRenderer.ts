import { InvalidOperationException, NotSupportedException, PlatformException } from '../../src/core/errors.ts'
import type { Area } from '../../src/core/imageTypes.ts'
import { warnOnce } from '../../src/core/warnOnce.ts'
import type { ClearOptions, PrimitiveType } from '../../src/gpu/enums.ts'
import type { ContextStatus, IGraphicsRenderer, RendererCapabilities } from '../../src/gpu/IGraphicsRenderer.ts'
import type { ProgramDescriptor } from '../../src/gpu/programs.ts'
import type {
  BackBufferDescriptor,
  BufferDescriptor,
  Pixels,
  Presentation,
  TextureDescriptor,
  TextureRegion,
} from '../../src/gpu/resources.ts'
import type {
  BlendDescriptor,
  DepthStencilDescriptor,
  RasterizerDescriptor,
  SamplerStateDescriptor,
  ViewportDescriptor,
} from '../../src/gpu/states.ts'
import { copyArea } from '../../src/gpu/states.ts'
import type { Color } from '../../src/math/Color.ts'
import type { IPlatformWindow } from '../../src/platform/IPlatformWindow.ts'
import { BackBuffer } from './BackBuffer.ts'
import { ALL_TARGETS_MASK, BoundTargets, type GlTargetBinding } from './BoundTargets.ts'
import { GlContext } from './context/GlContext.ts'
import type { GlDriver } from './context/GlDriver.ts'
import { DrawState } from './drawing/DrawState.ts'
import { GlDrawExecutor } from './drawing/GlDrawExecutor.ts'
import { QuadDrawer } from './drawing/QuadDrawer.ts'
import { TextureCopier } from './drawing/TextureCopier.ts'
import { areStreamsEqual, type GlStream } from './drawing/VertexAttributes.ts'
import { GlBuffer } from './resources/GlBuffer.ts'
import { GlProgram } from './resources/GlProgram.ts'
import { GlQuery } from './resources/GlQuery.ts'
import { GlRenderTarget, type Surface } from './resources/GlRenderTarget.ts'
import { GlTexture } from './resources/GlTexture.ts'

/** The number of `pollContext` calls between two attempts to replace a lost context. */
const RECREATE_INTERVAL_FRAMES = 30

/** The renderer's objects that belong to one context. */
class ContextObjects {
  readonly context: GlContext
  readonly executor: GlDrawExecutor
  readonly quadDrawer: QuadDrawer
  readonly copier: TextureCopier
  readonly backBuffer: BackBuffer
  readonly targets: BoundTargets

  constructor(driver: GlDriver, window: IPlatformWindow) {
    const context = new GlContext(driver, window.nativeHandle ? window : null)
    this.context = context
    this.executor = new GlDrawExecutor(context, () => this.copier)
    this.quadDrawer = new QuadDrawer(context, this.executor)
    this.copier = new TextureCopier(context, this.quadDrawer)
    this.backBuffer = new BackBuffer(context, this.executor, this.copier, window)
    this.targets = new BoundTargets(context, this.copier)
  }
}

/** `IGraphicsRenderer` on a `GlDriver`. Setters only record state; `GlDrawExecutor` applies it at each draw. */
export class OpenGlRenderer implements IGraphicsRenderer {
  readonly name = 'opengl'
  readonly capabilities: RendererCapabilities
  readonly #driver: GlDriver
  readonly #window: IPlatformWindow
  readonly #state = new DrawState()
  readonly #streams: { -readonly [K in keyof GlStream]: GlStream[K] }[] = []
  #indexBuffer: GlBuffer | null = null
  #contextObjects: ContextObjects
  #lostFrameCount = 0

  constructor(driver: GlDriver, window: IPlatformWindow) {
    this.#driver = driver
    this.#window = window
    this.#contextObjects = new ContextObjects(driver, window)
    this.capabilities = this.#contextObjects.context.capabilities
  }

  setBackBuffer(descriptor: BackBufferDescriptor): void {
    this.#contextObjects.backBuffer.setDescriptor(descriptor)
  }

  setPresentation(presentation: Presentation): void {
    this.#contextObjects.backBuffer.setPresentation(presentation)
  }

  // `GlContext` makes the context current on demand, so there is nothing to acquire or release per frame.
  beginFrame(): void {}
  endFrame(): void {}

  present(): void {
    this.#contextObjects.backBuffer.present()
  }

  readBackBuffer(area: Area, destination: Uint8Array): void {
    this.#contextObjects.backBuffer.readPixels(area, destination)
  }

  checkContextLost(): boolean {
    return this.#contextObjects.context.checkLost()
  }

  pollContext(): ContextStatus {
    const { context, backBuffer } = this.#contextObjects
    if (!context.checkLost()) return 'valid'
    if (this.#lostFrameCount++ % RECREATE_INTERVAL_FRAMES !== 0) return 'lost'
    context.dispose()
    try {
      this.#contextObjects = new ContextObjects(this.#driver, this.#window)
    } catch (error) {
      if (!(error instanceof PlatformException)) throw error
      warnOnce(`the OpenGL context was lost, and drawing is suspended until it can be recreated: ${error.message}`)
      return 'lost'
    }
    this.#contextObjects.backBuffer.copySettings(backBuffer)
    this.#lostFrameCount = 0
    return 'recreated'
  }

  createTexture(descriptor: TextureDescriptor): GlTexture {
    if (!descriptor.target) return new GlTexture(this.#contextObjects.context, descriptor)
    const target = new GlRenderTarget(this.#contextObjects.context, descriptor, descriptor.target, true)
    for (const surface of target.surfaces) this.#contextObjects.executor.clearToDefaults(surface)
    return target
  }

  writeTexture(texture: GlTexture, region: TextureRegion, pixels: Pixels): void {
    texture.writePixels(region, pixels)
    if (!(texture instanceof GlRenderTarget && texture.isMultisampled && region.level === 0)) return
    if (texture.context.isLost) return
    // Also write the multisample buffer, or the next resolve would overwrite `pixels`.
    const { width, height } = region
    const stagingTexture = new GlTexture(this.#contextObjects.context, {
      ...texture.descriptor,
      width,
      height,
      shape: '2d',
      levelCount: 1,
    })
    stagingTexture.writePixels({ x: 0, y: 0, width, height, level: 0, face: 0 }, pixels)
    this.#contextObjects.copier.copyTexture(stagingTexture, texture.surfaces[region.face], region, false)
    stagingTexture.dispose()
  }

  writeCompressedTexture(
    texture: GlTexture,
    region: TextureRegion,
    blocks: Uint8Array,
    decodeBlocks: () => Pixels,
  ): void {
    texture.writeBlocks(region, blocks, decodeBlocks)
  }

  readTexture(texture: GlTexture, region: TextureRegion, destination: Pixels): void {
    texture.readPixels(region, destination, this.#contextObjects.copier)
  }

  destroyTexture(texture: GlTexture): void {
    const { textures } = this.#state
    for (let slot = 0; slot < textures.length; slot++) if (textures[slot] === texture) textures[slot] = null
    if (texture instanceof GlRenderTarget) this.#contextObjects.targets.unbindTarget(texture)
    texture.dispose()
  }

  createBuffer(descriptor: BufferDescriptor): GlBuffer {
    return new GlBuffer(this.#contextObjects.context, descriptor)
  }

  writeBuffer(buffer: GlBuffer, byteOffset: number, bytes: Uint8Array, discard: boolean): void {
    buffer.writeBytes(byteOffset, bytes, discard)
  }

  destroyBuffer(buffer: GlBuffer): void {
    this.#contextObjects.executor.attributes.invalidateBindings()
    buffer.dispose()
  }

  createProgram(descriptor: ProgramDescriptor): GlProgram {
    return new GlProgram(this.#contextObjects.context, descriptor)
  }

  destroyProgram(program: GlProgram): void {
    if (program === this.#state.program) this.#state.program = null
    program.dispose()
  }

  createQuery(): GlQuery {
    if (this.capabilities.features.includes('occlusionQuery')) return new GlQuery(this.#contextObjects.context)
    throw new NotSupportedException('The OpenGL driver does not support occlusion queries.')
  }

  setActiveQuery(query: GlQuery | null): void {
    this.#contextObjects.executor.endQuerySegment()
    query?.resetSegments()
    this.#state.query = query
  }

  getQueryResult(query: GlQuery): number | null {
    return query.getResult()
  }

  destroyQuery(query: GlQuery): void {
    if (query === this.#state.query) this.setActiveQuery(null)
    query.dispose()
  }

  setRenderTargets(targets: readonly GlTargetBinding[]): void {
    // A `deviceLost` or `deviceResetting` handler may bind a target of the previous context.
    this.#contextObjects.targets.setBindings(targets.some(belongsToLostContext) ? [] : targets)
  }

  setViewport(viewport: ViewportDescriptor): void {
    copyArea(viewport, this.#state.viewport)
    this.#state.viewport.minDepth = viewport.minDepth
    this.#state.viewport.maxDepth = viewport.maxDepth
  }

  setScissor(area: Area): void {
    copyArea(area, this.#state.scissor)
  }

  setBlend(blend: BlendDescriptor, factor: Color): void {
    this.#state.blend = blend
    this.#state.blendFactor = factor.packedValue | 0
  }

  setDepthStencil(depthStencil: DepthStencilDescriptor, referenceStencil: number): void {
    this.#state.depthStencil = depthStencil
    this.#state.referenceStencil = referenceStencil
  }

  setRasterizer(rasterizer: RasterizerDescriptor): void {
    this.#state.rasterizer = rasterizer
  }

  setTexture(slot: number, texture: GlTexture | null, samplerState: SamplerStateDescriptor): void {
    this.#state.textures[slot] = texture
    this.#state.samplerStates[slot] = samplerState
  }

  setProgram(program: GlProgram, uniformValues: Float32Array): void {
    this.#state.program = program
    this.#state.uniformValues = uniformValues
  }

  setVertexStreams(streams: readonly GlStream[]): void {
    const streamCopies = this.#streams
    if (areStreamsEqual(streams, streamCopies)) return
    for (let i = 0; i < streams.length; i++) {
      const { buffer, layout, byteOffset, instanceFrequency } = streams[i]
      streamCopies[i] ??= { buffer, layout, byteOffset, instanceFrequency }
      streamCopies[i].buffer = buffer
      streamCopies[i].layout = layout
      streamCopies[i].byteOffset = byteOffset
      streamCopies[i].instanceFrequency = instanceFrequency
    }
    if (streamCopies.length > streams.length) streamCopies.length = streams.length
    this.#contextObjects.executor.attributes.invalidateBindings()
  }

  setIndexBuffer(buffer: GlBuffer | null): void {
    this.#indexBuffer = buffer
  }

  clear(options: ClearOptions, r: number, g: number, b: number, a: number, depth: number, stencil: number): void {
    this.#contextObjects.executor.clear(this.#prepareSurface(ALL_TARGETS_MASK), options, r, g, b, a, depth, stencil)
  }

  draw(primitive: PrimitiveType, firstVertex: number, vertexCount: number): void {
    this.#contextObjects.executor.draw(
      this.#state,
      this.#prepareSurface(),
      this.#streams,
      null,
      primitive,
      0,
      firstVertex,
      vertexCount,
      1,
    )
  }

  drawIndexed(
    primitive: PrimitiveType,
    baseVertex: number,
    firstIndex: number,
    indexCount: number,
    instanceCount: number,
  ): void {
    const indices = this.#indexBuffer
    // Without an index buffer, the driver would interpret the byte offset as a client memory address.
    if (!indices?.handle) throw new InvalidOperationException('drawIndexed requires an index buffer to be set.')
    const streams = this.#streams
    this.#contextObjects.executor.draw(
      this.#state,
      this.#prepareSurface(),
      streams,
      indices,
      primitive,
      baseVertex,
      firstIndex,
      indexCount,
      instanceCount,
    )
  }

  drawQuads(quads: Float32Array, firstQuad: number, quadCount: number): void {
    this.#contextObjects.quadDrawer.draw(this.#state, this.#prepareSurface(), quads, firstQuad, quadCount)
  }

  dispose(): void {
    this.#contextObjects.context.dispose()
  }

  #prepareSurface(outputMask = this.#state.program?.outputMask ?? ALL_TARGETS_MASK): Surface {
    const { context, executor, targets, backBuffer } = this.#contextObjects
    if (!context.info.canAttachMipLevels) executor.updateTextureCopies(this.#state)
    targets.setOutputMask(outputMask)
    return targets.surface ?? backBuffer.surface
  }
}

function belongsToLostContext({ texture }: GlTargetBinding): boolean {
  return texture.context.isLost
}
