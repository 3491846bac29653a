import { NotSupportedException } from '../../src/core/errors.ts'
import type { Area } from '../../src/core/imageTypes.ts'
import { ClearOptions, DepthFormat, type PrimitiveType, TextureFilter } from '../../src/gpu/enums.ts'
import type { IGraphicsRenderer, RendererCapabilities } from '../../src/gpu/IGraphicsRenderer.ts'
import type { ProgramDescriptor } from '../../src/gpu/programs.ts'
import { QUAD_TEXTURE_SLOT_COUNT, Quad } from '../../src/gpu/quads.ts'
import type {
  BackBufferDescriptor,
  BufferDescriptor,
  Pixels,
  Presentation,
  TargetBinding,
  TextureDescriptor,
  TextureRegion,
  VertexStream,
} from '../../src/gpu/resources.ts'
import type {
  BlendDescriptor,
  DepthStencilDescriptor,
  RasterizerDescriptor,
  SamplerStateDescriptor,
  ViewportDescriptor,
} from '../../src/gpu/states.ts'
import { copyArea, createClampSamplerState } from '../../src/gpu/states.ts'
import type { Color } from '../../src/math/Color.ts'
import type { IPlatformWindow } from '../../src/platform/IPlatformWindow.ts'
import { Image } from './Image.ts'
import { PrimitiveAssembler } from './primitives/PrimitiveAssembler.ts'
import { QuadRasterizer } from './quads/QuadRasterizer.ts'
import { DepthBuffer, SoftwareBuffer, type SoftwareProgram, SoftwareTexture } from './resources.ts'
import { SoftwarePipelineState } from './SoftwarePipelineState.ts'
import { MAX_SURFACE_SIZE } from './scratch.ts'
import { Sampler, TextureFootprint } from './stages/Sampler.ts'

/**
 * Draws unlit programs on the CPU. `primitives/` is the general path, in floating point; `quads/` is the fast path for
 * common sprites, in packed bytes. Both use only operations whose results IEEE 754 specifies exactly.
 */
export class SoftwareRenderer implements IGraphicsRenderer {
  readonly name = 'software'
  readonly capabilities: RendererCapabilities = {
    description: 'cna-run software renderer',
    maxTextureSize: MAX_SURFACE_SIZE,
    maxTexture3DSize: 0,
    maxRenderTargets: 4,
    maxMultiSampleCount: 0,
    textureSlots: QUAD_TEXTURE_SLOT_COUNT,
    supportsShaders: false,
    features: [],
  }

  readonly #window: IPlatformWindow
  readonly #pipeline = new SoftwarePipelineState()
  readonly #assembler = new PrimitiveAssembler(this.#pipeline)
  readonly #quadRasterizer = new QuadRasterizer(this.#pipeline, this.#assembler)
  readonly #clearColor = new Float64Array(4)
  #backBuffer = this.#pipeline.target
  #backDepthBuffer = this.#pipeline.depthBuffer
  #destination: Area = { x: 0, y: 0, width: 0, height: 0 }
  #usesLinearFilter = false
  /** The mip levels of each bound render target. */
  #targets: (readonly Image[])[] = []
  #program: SoftwareProgram | null = null
  #uniformValues: Float32Array = new Float32Array()
  #indexBuffer: SoftwareBuffer | null = null

  constructor(window: IPlatformWindow) {
    this.#window = window
  }

  setBackBuffer(
    descriptor: Pick<BackBufferDescriptor, 'width' | 'height' | 'depthFormat' | 'keepsCurrentPixels'>,
  ): void {
    const { width, height, depthFormat, keepsCurrentPixels } = descriptor
    if (keepsCurrentPixels) return
    this.#backBuffer = new Image(width, height, 'rgba8')
    this.#backDepthBuffer = new DepthBuffer(width * height, depthFormat)
    if (this.#targets.length === 0) this.setRenderTargets([])
  }

  setPresentation({ destination: { x, y, width, height }, smooth }: Presentation): void {
    this.#destination = { x, y, width, height }
    this.#usesLinearFilter = smooth
  }

  beginFrame(): void {
    // There is no context to acquire.
  }

  present(): void {
    const { width, height, channels } = this.#backBuffer
    this.#window.presentPixels(
      { width, height, pixels: channels as Uint8Array },
      this.#destination,
      this.#usesLinearFilter,
    )
  }

  endFrame(): void {
    // There is no context to release.
  }

  readBackBuffer(area: Area, destination: Uint8Array): void {
    this.#backBuffer.readPixels(area, destination)
  }

  createTexture(descriptor: TextureDescriptor): SoftwareTexture {
    return new SoftwareTexture(descriptor)
  }

  writeTexture(texture: SoftwareTexture, region: TextureRegion, pixels: Pixels): void {
    texture.faces[region.face][region.level].writePixels(region, pixels)
  }

  writeCompressedTexture(
    texture: SoftwareTexture,
    region: TextureRegion,
    _blocks: Uint8Array,
    decodeBlocks: () => Pixels,
  ): void {
    this.writeTexture(texture, region, decodeBlocks())
  }

  readTexture(texture: SoftwareTexture, region: TextureRegion, destination: Pixels): void {
    texture.faces[region.face][region.level].readPixels(region, destination)
  }

  destroyTexture(texture: SoftwareTexture): void {
    for (const sampler of this.#pipeline.samplers) sampler.unbindTexture(texture.faces[0])
  }

  createBuffer(descriptor: BufferDescriptor): SoftwareBuffer {
    return new SoftwareBuffer(descriptor)
  }

  writeBuffer(buffer: SoftwareBuffer, byteOffset: number, bytes: Uint8Array): void {
    buffer.bytes.set(bytes, byteOffset)
  }

  destroyBuffer(buffer: SoftwareBuffer): void {
    if (this.#indexBuffer === buffer) this.#indexBuffer = null
  }

  createProgram({ name, unlit }: ProgramDescriptor): SoftwareProgram {
    return { kind: 'program', name, unlit }
  }

  destroyProgram(program: SoftwareProgram): void {
    if (this.#program === program) this.#program = null
  }

  readonly createQuery = rejectQuery
  readonly setActiveQuery = rejectQuery
  readonly getQueryResult = rejectQuery
  readonly destroyQuery = rejectQuery

  setRenderTargets(targets: readonly TargetBinding[]): void {
    for (const levels of this.#targets) generateMipmaps(levels)
    this.#targets = targets.map(({ texture, face }) => (texture as SoftwareTexture).faces[face])
    const firstTexture = targets[0]?.texture as SoftwareTexture | undefined
    // An unlit program has one output, so only `clear` writes the other targets.
    this.#pipeline.target = firstTexture ? this.#targets[0][0] : this.#backBuffer
    this.#pipeline.isBackBuffer = !firstTexture
    this.#pipeline.depthBuffer = firstTexture ? firstTexture.depthBuffer : this.#backDepthBuffer
  }

  setViewport(viewport: ViewportDescriptor): void {
    const pipelineViewport = this.#pipeline.viewport
    copyArea(viewport, pipelineViewport)
    pipelineViewport.minDepth = viewport.minDepth
    pipelineViewport.maxDepth = viewport.maxDepth
  }

  setScissor(area: Area): void {
    copyArea(area, this.#pipeline.scissor)
  }

  setBlend(blend: BlendDescriptor, factor: Color): void {
    this.#pipeline.blender.setState(blend, factor.packedValue | 0)
  }

  setDepthStencil(depthStencil: DepthStencilDescriptor, referenceStencil: number): void {
    this.#pipeline.depthStencil.setState(depthStencil, referenceStencil)
  }

  setRasterizer(rasterizer: RasterizerDescriptor): void {
    this.#pipeline.rasterizer = rasterizer
  }

  setTexture(slot: number, texture: SoftwareTexture | null, samplerState: SamplerStateDescriptor): void {
    // A 2D sampler treats a slot with a cube texture as empty.
    this.#pipeline.samplers[slot].setTexture(texture?.faces.length === 1 ? texture.faces[0] : null, samplerState)
  }

  setProgram(program: SoftwareProgram, uniformValues: Float32Array): void {
    this.#program = program
    this.#uniformValues = uniformValues
  }

  setVertexStreams(streams: readonly VertexStream[]): void {
    this.#assembler.setStreams(streams)
  }

  setIndexBuffer(buffer: SoftwareBuffer | null): void {
    this.#indexBuffer = buffer
  }

  clear(options: ClearOptions, r: number, g: number, b: number, a: number, depth: number, stencil: number): void {
    const { target, depthBuffer } = this.#pipeline
    if (options & ClearOptions.Target) {
      const color = this.#clearColor
      color[0] = r
      color[1] = g
      color[2] = b
      color[3] = a
      target.fill(color)
      for (let i = 1; i < this.#targets.length; i++) this.#targets[i][0].fill(color)
    }
    if (options & ClearOptions.DepthBuffer) depthBuffer.depths.fill(depthBuffer.quantizeDepth(depth))
    if (options & ClearOptions.Stencil) depthBuffer.stencils.fill(stencil)
  }

  draw(primitive: PrimitiveType, firstVertex: number, vertexCount: number): void {
    this.#prepareDraw()
    this.#assembler.draw(primitive, null, 0, firstVertex, vertexCount, 0)
  }

  drawIndexed(
    primitive: PrimitiveType,
    baseVertex: number,
    firstIndex: number,
    indexCount: number,
    instanceCount: number,
  ): void {
    this.#prepareDraw()
    for (let instance = 0; instance < instanceCount; instance++) {
      this.#assembler.draw(primitive, this.#indexBuffer, baseVertex, firstIndex, indexCount, instance)
    }
  }

  drawQuads(quads: Float32Array, firstQuad: number, quadCount: number): void {
    this.#prepareDraw()
    this.#quadRasterizer.draw(quads, firstQuad * Quad.WordCount, (firstQuad + quadCount) * Quad.WordCount)
  }

  dispose(): void {
    this.#targets = []
    this.setBackBuffer({ width: 0, height: 0, depthFormat: DepthFormat.None })
  }

  #prepareDraw(): void {
    const program = this.#program
    if (!program?.unlit) {
      throw new NotSupportedException(
        `The software renderer cannot draw with ${program?.name}: only sprites and BasicEffect without lighting ` +
          'are supported. Run with --renderer opengl.',
      )
    }
    this.#pipeline.uniforms.loadValues(program.unlit, this.#uniformValues)
    this.#pipeline.prepareStages()
  }
}

function rejectQuery(): never {
  throw new NotSupportedException('The software renderer does not support occlusion queries.')
}

const LINEAR_CLAMP = createClampSamplerState(TextureFilter.Linear)

/** Generates each level after the first by downsampling the previous level. */
function generateMipmaps(levels: readonly Image[]): void {
  if (levels.length === 1) return
  const sampler = new Sampler()
  const footprint = new TextureFootprint()
  const color = new Float64Array(4)
  for (let levelIndex = 1; levelIndex < levels.length; levelIndex++) {
    const level = levels[levelIndex]
    sampler.setTexture([levels[levelIndex - 1]], LINEAR_CLAMP)
    for (let y = 0; y < level.height; y++) {
      footprint.v = (y + 0.5) / level.height
      for (let x = 0; x < level.width; x++) {
        footprint.u = (x + 0.5) / level.width
        sampler.sampleColor(footprint, color)
        level.setPixel(y * level.width + x, color)
      }
    }
  }
}
