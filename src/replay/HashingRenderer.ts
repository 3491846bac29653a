import { crc32 } from 'node:zlib'
import type { Area } from '../core/imageTypes.ts'
import type { ClearOptions, PrimitiveType } from '../gpu/enums.ts'
import type { ContextStatus, IGraphicsRenderer, RendererCapabilities } from '../gpu/IGraphicsRenderer.ts'
import type { ProgramDescriptor } from '../gpu/programs.ts'
import { getInt32View, Quad } from '../gpu/quads.ts'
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
} from '../gpu/resources.ts'
import type {
  BlendDescriptor,
  DepthStencilDescriptor,
  RasterizerDescriptor,
  SamplerStateDescriptor,
  ViewportDescriptor,
} from '../gpu/states.ts'
import type { Color } from '../math/Color.ts'

/** The seed of each kind of command's hash. */
enum CommandSeed {
  Clear = 1,
  Draw,
  DrawIndexed,
  DrawQuads,
  Present,
  BeginQuery,
  EndQuery,
}

/** Indices of the hashes of the state that applies to every draw. */
enum StateIndex {
  Viewport,
  Scissor,
  Blend,
  DepthStencil,
  Rasterizer,
  Count,
}

/** A resource's hash covers its descriptor and everything written or drawn into it, but not its creation order. */
interface ResourceHash {
  value: number
}

interface ProgramHash {
  readonly value: number
  readonly samplerSlots: readonly number[]
}

/** At this quad count and above, zlib's vectorised CRC is faster despite allocating one array view. */
const MIN_QUADS_FOR_CRC = 256

const NO_RESOURCE: ResourceHash = { value: 0 }

const scratchFloat = new Float32Array(1)
const scratchBits = new Int32Array(scratchFloat.buffer)
const CANONICAL_NAN_BITS = 0x7fc00000

/**
 * Forwards every call to a renderer, and hashes each command together with all the state and resource contents that it
 * reads. Values that depend on the renderer or CLI flags are excluded: multisample counts, the numbers of texture
 * slots, `preserveContents` and read-backs.
 */
export class HashingRenderer implements IGraphicsRenderer {
  readonly name: string
  readonly capabilities: RendererCapabilities
  /** While true, commands are excluded from the frame hash. */
  isSuspended = false
  readonly #renderer: IGraphicsRenderer
  readonly #resourceHashes = new WeakMap<GpuTexture | GpuBuffer, ResourceHash>()
  readonly #programHashes = new WeakMap<GpuProgram, ProgramHash>()
  /** State descriptors and vertex layouts are immutable, so each is hashed once. */
  readonly #descriptorHashes = new WeakMap<object, number>()
  readonly #stateHashes = new Int32Array(StateIndex.Count)
  readonly #slotTextures: ResourceHash[] = []
  readonly #slotSamplerHashes: number[] = []
  #targets: readonly { readonly texture: ResourceHash; readonly face: number }[] = []
  #program: ProgramHash = { value: 0, samplerSlots: [] }
  #uniforms: Float32Array = new Float32Array()
  readonly #streamBuffers: ResourceHash[] = []
  #streamCount = 0
  #streamLayoutHash = 0
  #indexBuffer = NO_RESOURCE
  #backBufferHash = 0
  #presentationHash = 0
  #frameHash = 0

  constructor(renderer: IGraphicsRenderer, capabilities = renderer.capabilities) {
    this.name = renderer.name
    this.capabilities = capabilities
    this.#renderer = renderer
  }

  /** Returns the unsigned hash of the commands since the previous call, and resets it. */
  takeFrameHash(): number {
    const hash = this.#frameHash >>> 0
    this.#frameHash = 0
    return hash
  }

  setBackBuffer(descriptor: BackBufferDescriptor): void {
    this.#renderer.setBackBuffer(descriptor)
    this.#backBufferHash = mixJson(0, [descriptor.width, descriptor.height, descriptor.depthFormat])
  }

  setPresentation(presentation: Presentation): void {
    this.#renderer.setPresentation(presentation)
    const { windowSize, destination, smooth } = presentation
    this.#presentationHash = mixArea(mixJson(0, [windowSize.width, windowSize.height, smooth]), destination)
  }

  beginFrame(): void {
    this.#renderer.beginFrame()
  }

  present(): void {
    this.#renderer.present()
    this.#addCommand(mixWord(CommandSeed.Present, this.#presentationHash))
  }

  endFrame(): void {
    this.#renderer.endFrame()
  }

  readBackBuffer(area: Area, destination: Uint8Array): void {
    this.#renderer.readBackBuffer(area, destination)
  }

  checkContextLost(): boolean {
    return this.#renderer.checkContextLost?.() ?? false
  }

  pollContext(): ContextStatus {
    return this.#renderer.pollContext?.() ?? 'valid'
  }

  createTexture(descriptor: TextureDescriptor): GpuTexture {
    const texture = this.#renderer.createTexture(descriptor)
    const { width, height, depth, shape, format, compression, levelCount, target } = descriptor
    this.#resourceHashes.set(texture, {
      value: mixJson(0, [width, height, depth, shape, format, compression, levelCount, target?.depthFormat]),
    })
    return texture
  }

  writeTexture(texture: GpuTexture, region: TextureRegion, pixels: Pixels): void {
    this.#hashTextureWrite(texture, region, pixels)
    this.#renderer.writeTexture(texture, region, pixels)
  }

  writeCompressedTexture(
    texture: GpuTexture,
    region: TextureRegion,
    blocks: Uint8Array,
    decodeBlocks: () => Pixels,
  ): void {
    this.#hashTextureWrite(texture, region, blocks)
    this.#renderer.writeCompressedTexture(texture, region, blocks, decodeBlocks)
  }

  readTexture(texture: GpuTexture, region: TextureRegion, destination: Pixels): void {
    this.#renderer.readTexture(texture, region, destination)
  }

  destroyTexture(texture: GpuTexture): void {
    this.#renderer.destroyTexture(texture)
  }

  createBuffer(descriptor: BufferDescriptor): GpuBuffer {
    const buffer = this.#renderer.createBuffer(descriptor)
    this.#resourceHashes.set(buffer, { value: mixJson(0, [descriptor.use, descriptor.byteLength]) })
    return buffer
  }

  writeBuffer(buffer: GpuBuffer, byteOffset: number, bytes: Uint8Array, discard: boolean): void {
    const hash = this.#getResourceHash(buffer)
    hash.value = mixBytes(mixWord(mixWord(hash.value, byteOffset), Number(discard)), bytes)
    this.#renderer.writeBuffer(buffer, byteOffset, bytes, discard)
  }

  destroyBuffer(buffer: GpuBuffer): void {
    this.#renderer.destroyBuffer(buffer)
  }

  createProgram(descriptor: ProgramDescriptor): GpuProgram {
    const program = this.#renderer.createProgram(descriptor)
    const { vertexSource, fragmentSource, attributes, uniforms, samplers, unlit } = descriptor
    // Git may check out a shader file with different line endings on each OS.
    const sources = [vertexSource, fragmentSource].map((source) => source.replace(/\r\n?/g, '\n'))
    this.#programHashes.set(program, {
      value: mixJson(0, [sources, attributes, uniforms, samplers.map(({ name }) => name), unlit]),
      samplerSlots: samplers.map(({ slot }) => slot),
    })
    return program
  }

  destroyProgram(program: GpuProgram): void {
    this.#renderer.destroyProgram(program)
  }

  createQuery(): GpuQuery {
    return this.#renderer.createQuery()
  }

  setActiveQuery(query: GpuQuery | null): void {
    this.#renderer.setActiveQuery(query)
    this.#addCommand(query ? CommandSeed.BeginQuery : CommandSeed.EndQuery)
  }

  getQueryResult(query: GpuQuery): number | null {
    return this.#renderer.getQueryResult(query)
  }

  destroyQuery(query: GpuQuery): void {
    this.#renderer.destroyQuery(query)
  }

  setRenderTargets(targets: readonly TargetBinding[]): void {
    this.#renderer.setRenderTargets(targets)
    this.#targets = targets.map(({ texture, face }) => ({ texture: this.#getResourceHash(texture), face }))
  }

  setViewport(viewport: ViewportDescriptor): void {
    this.#renderer.setViewport(viewport)
    this.#stateHashes[StateIndex.Viewport] = mixFloat(
      mixFloat(mixArea(0, viewport), viewport.minDepth),
      viewport.maxDepth,
    )
  }

  setScissor(area: Area): void {
    this.#renderer.setScissor(area)
    this.#stateHashes[StateIndex.Scissor] = mixArea(0, area)
  }

  setBlend(blend: BlendDescriptor, factor: Color): void {
    this.#renderer.setBlend(blend, factor)
    this.#stateHashes[StateIndex.Blend] = mixWord(this.#hashDescriptor(blend), factor.packedValue)
  }

  setDepthStencil(depthStencil: DepthStencilDescriptor, referenceStencil: number): void {
    this.#renderer.setDepthStencil(depthStencil, referenceStencil)
    this.#stateHashes[StateIndex.DepthStencil] = mixWord(this.#hashDescriptor(depthStencil), referenceStencil)
  }

  setRasterizer(rasterizer: RasterizerDescriptor): void {
    this.#renderer.setRasterizer(rasterizer)
    this.#stateHashes[StateIndex.Rasterizer] = this.#hashDescriptor(rasterizer)
  }

  setTexture(slot: number, texture: GpuTexture | null, samplerState: SamplerStateDescriptor): void {
    this.#renderer.setTexture(slot, texture, samplerState)
    this.#slotTextures[slot] = this.#getResourceHash(texture)
    this.#slotSamplerHashes[slot] = this.#hashDescriptor(samplerState)
  }

  setProgram(program: GpuProgram, values: Float32Array): void {
    this.#renderer.setProgram(program, values)
    this.#program = this.#programHashes.get(program) as ProgramHash
    this.#uniforms = values
  }

  setVertexStreams(streams: readonly VertexStream[]): void {
    this.#renderer.setVertexStreams(streams)
    let hash = 0
    for (let index = 0; index < streams.length; index++) {
      const { buffer, layout, byteOffset, instanceFrequency } = streams[index]
      this.#streamBuffers[index] = this.#getResourceHash(buffer)
      hash = mixWord(mixWord(mixWord(hash, this.#hashDescriptor(layout)), byteOffset), instanceFrequency)
    }
    this.#streamCount = streams.length
    this.#streamLayoutHash = hash
  }

  setIndexBuffer(buffer: GpuBuffer | null): void {
    this.#renderer.setIndexBuffer(buffer)
    this.#indexBuffer = this.#getResourceHash(buffer)
  }

  clear(options: ClearOptions, r: number, g: number, b: number, a: number, depth: number, stencil: number): void {
    this.#renderer.clear(options, r, g, b, a, depth, stencil)
    const hash = mixFloat(mixFloat(mixFloat(mixFloat(mixWord(CommandSeed.Clear, options), r), g), b), a)
    this.#addCommand(mixWord(mixFloat(hash, depth), stencil))
  }

  draw(primitive: PrimitiveType, firstVertex: number, vertexCount: number): void {
    this.#addDraw(this.#hashVertices(CommandSeed.Draw, primitive, firstVertex, vertexCount))
    this.#renderer.draw(primitive, firstVertex, vertexCount)
  }

  drawIndexed(
    primitive: PrimitiveType,
    baseVertex: number,
    firstIndex: number,
    count: number,
    instanceCount: number,
  ): void {
    const hash = this.#hashVertices(CommandSeed.DrawIndexed, primitive, baseVertex, count)
    this.#addDraw(mixWord(mixWord(mixWord(hash, this.#indexBuffer.value), firstIndex), instanceCount))
    this.#renderer.drawIndexed(primitive, baseVertex, firstIndex, count, instanceCount)
  }

  drawQuads(quads: Float32Array, firstQuad: number, quadCount: number): void {
    this.#addDraw(hashQuads(getInt32View(quads), firstQuad, quadCount))
    this.#renderer.drawQuads(quads, firstQuad, quadCount)
  }

  dispose(): void {
    this.#renderer.dispose()
  }

  #getResourceHash(handle: GpuTexture | GpuBuffer | null): ResourceHash {
    return handle ? (this.#resourceHashes.get(handle) as ResourceHash) : NO_RESOURCE
  }

  #hashTextureWrite(texture: GpuTexture, region: TextureRegion, data: Pixels): void {
    const hash = this.#getResourceHash(texture)
    hash.value = mixBytes(mixArea(mixWord(mixWord(hash.value, region.level), region.face), region), data)
  }

  #hashDescriptor(descriptor: object): number {
    let hash = this.#descriptorHashes.get(descriptor)
    if (hash === undefined) {
      // A game's subclass of a state may add fields of any type, which no renderer reads.
      const isLayout = 'stride' in descriptor && 'elements' in descriptor
      const isSetting = (value: unknown) => typeof value === 'number' || typeof value === 'boolean'
      hash = mixJson(0, isLayout ? descriptor : Object.values(descriptor).filter(isSetting))
      const { borderColor } = descriptor as Partial<SamplerStateDescriptor>
      if (borderColor) hash = mixWord(hash, borderColor.packedValue)
      this.#descriptorHashes.set(descriptor, hash)
    }
    return hash
  }

  #hashVertices(command: CommandSeed, primitive: PrimitiveType, firstVertex: number, count: number): number {
    let hash = mixWord(mixWord(mixWord(mixWord(command, this.#streamLayoutHash), primitive), firstVertex), count)
    for (let index = 0; index < this.#streamCount; index++) hash = mixWord(hash, this.#streamBuffers[index].value)
    return hash
  }

  #addDraw(geometryHash: number): void {
    const { value, samplerSlots } = this.#program
    const uniforms = this.#uniforms
    let hash = mixWord(geometryHash, value)
    for (let index = 0; index < StateIndex.Count; index++) hash = mixWord(hash, this.#stateHashes[index])
    for (let index = 0; index < uniforms.length; index++) hash = mixFloat(hash, uniforms[index])
    for (let index = 0; index < samplerSlots.length; index++) {
      const slot = samplerSlots[index]
      hash = mixWord(mixWord(hash, this.#slotTextures[slot].value), this.#slotSamplerHashes[slot])
    }
    this.#addCommand(hash)
  }

  /** Mixes `commandHash` into the frame hash and into the content hashes of the bound render targets. */
  #addCommand(commandHash: number): void {
    if (this.isSuspended) return
    const targets = this.#targets
    let hash = targets.length === 0 ? mixWord(commandHash, this.#backBufferHash) : commandHash
    for (let index = 0; index < targets.length; index++) {
      const { texture, face } = targets[index]
      hash = mixWord(mixWord(hash, face), texture.value)
      texture.value = hash
    }
    this.#frameHash = mixWord(this.#frameHash, hash)
  }
}

/** Mixes the 32-bit `word` into `hash`. Bijective in each argument, so one changed word always changes the result. */
export function mixWord(hash: number, word: number): number {
  let mixedHash = Math.imul(hash ^ word, 0x9e3779b1)
  mixedHash = Math.imul(mixedHash ^ (mixedHash >>> 15), 0x85ebca6b)
  // The constant prevents a sequence of zeros from hashing to zero.
  return ((mixedHash ^ (mixedHash >>> 13)) + 0x6b43a9b5) | 0
}

/** Mixes `value` into `hash` as a 32-bit float. NaN is canonicalized, since its bit pattern differs between CPUs. */
function mixFloat(hash: number, value: number): number {
  scratchFloat[0] = value
  return mixWord(hash, Number.isNaN(value) ? CANONICAL_NAN_BITS : scratchBits[0])
}

function mixBytes(hash: number, data: Uint8Array | Int32Array | Float32Array | string): number {
  return mixWord(mixWord(hash, data.length), crc32(data))
}

function mixJson(hash: number, value: unknown): number {
  return mixBytes(hash, JSON.stringify(value))
}

function mixArea(hash: number, { x, y, width, height }: Area): number {
  return mixWord(mixWord(mixWord(mixWord(hash, x), y), width), height)
}

function hashQuads(words: Int32Array, firstQuad: number, quadCount: number): number {
  if (quadCount >= MIN_QUADS_FOR_CRC) {
    return mixBytes(
      CommandSeed.DrawQuads,
      words.subarray(firstQuad * Quad.WordCount, (firstQuad + quadCount) * Quad.WordCount),
    )
  }
  let hash: number = CommandSeed.DrawQuads
  for (let quad = firstQuad; quad < firstQuad + quadCount; quad++) {
    // Each quad has its own dependency chain, so that the CPU pipelines consecutive quads.
    let quadHash = 0
    for (let index = quad * Quad.WordCount, end = index + Quad.WordCount; index < end; index++) {
      quadHash = mixWord(quadHash, words[index])
    }
    hash = mixWord(hash, quadHash)
  }
  return hash
}
