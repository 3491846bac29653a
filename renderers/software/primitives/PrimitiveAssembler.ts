import { PrimitiveType, VertexElementFormat, VertexElementUsage } from '../../../src/gpu/enums.ts'
import { getCornerU, getCornerV, getCornerX, getCornerY, Quad } from '../../../src/gpu/quads.ts'
import type { VertexStream } from '../../../src/gpu/resources.ts'
import type { SoftwareBuffer } from '../resources.ts'
import type { SoftwarePipelineState } from '../SoftwarePipelineState.ts'
import { Rasterizer } from './Rasterizer.ts'
import { createVertices, shadeVertex, type Vertex, VertexComponent } from './Vertex.ts'

/** The component count, the bytes per component, and the stored value that is normalized to 1. */
type ElementEncoding = readonly [componentCount: number, componentSize: 1 | 2 | 4, divisor: number]

const ELEMENT_ENCODINGS: Partial<Record<VertexElementFormat, ElementEncoding>> = {
  [VertexElementFormat.Single]: [1, 4, 1],
  [VertexElementFormat.Vector2]: [2, 4, 1],
  [VertexElementFormat.Vector3]: [3, 4, 1],
  [VertexElementFormat.Vector4]: [4, 4, 1],
  [VertexElementFormat.Color]: [4, 1, 255],
  [VertexElementFormat.Byte4]: [4, 1, 1],
  [VertexElementFormat.Short2]: [2, 2, 1],
  [VertexElementFormat.Short4]: [4, 2, 1],
  [VertexElementFormat.NormalizedShort2]: [2, 2, 32767],
  [VertexElementFormat.NormalizedShort4]: [4, 2, 32767],
}

const EMPTY_VIEW = new DataView(new ArrayBuffer(0))

/** Reads one attribute of the unlit program from the vertex streams. */
class VertexAttributeReader {
  readonly #usage: VertexElementUsage
  readonly #component: VertexComponent
  #view: DataView = EMPTY_VIEW
  #encoding: ElementEncoding = [0, 1, 1]
  #offset = 0
  #stride = 0
  #instanceFrequency = 0

  constructor(usage: VertexElementUsage, component: VertexComponent) {
    this.#usage = usage
    this.#component = component
  }

  /** Binds the first element in `streams` that has this reader's usage and `usageIndex` 0. */
  bindStreams(streams: readonly VertexStream[]): void {
    this.#view = EMPTY_VIEW
    for (const { buffer, layout, byteOffset, instanceFrequency } of streams) {
      for (const { usage, usageIndex, format, offset } of layout.elements) {
        if (usage !== this.#usage || usageIndex !== 0) continue
        this.#view = (buffer as SoftwareBuffer).view
        this.#encoding = ELEMENT_ENCODINGS[format] as ElementEncoding
        this.#offset = byteOffset + offset
        this.#stride = layout.stride
        this.#instanceFrequency = instanceFrequency
        return
      }
    }
  }

  /** Reads the attribute into `vertex`. Missing components and out-of-range elements default to (0, 0, 0, 1). */
  readAttribute(vertexIndex: number, instanceIndex: number, vertex: Vertex): void {
    const view = this.#view
    const component = this.#component
    const componentCount = this.#encoding[0]
    const componentSize = this.#encoding[1]
    const elementIndex =
      this.#instanceFrequency === 0 ? vertexIndex : Math.floor(instanceIndex / this.#instanceFrequency)
    let byteOffset = this.#offset + elementIndex * this.#stride
    vertex[component] = vertex[component + 1] = vertex[component + 2] = 0
    vertex[component + 3] = 1
    if (!(byteOffset >= 0 && byteOffset + componentCount * componentSize <= view.byteLength)) return
    for (let i = 0; i < componentCount; i++, byteOffset += componentSize) {
      if (componentSize === 4) vertex[component + i] = view.getFloat32(byteOffset, true)
      else
        vertex[component + i] =
          (componentSize === 2 ? view.getInt16(byteOffset, true) : view.getUint8(byteOffset)) / this.#encoding[2]
    }
  }
}

/** The first stage of the general path: reads and shades vertices, and assembles them into triangles and lines. */
export class PrimitiveAssembler {
  readonly #pipeline: SoftwarePipelineState
  readonly #rasterizer: Rasterizer
  readonly #vertices = createVertices(4)
  readonly #attributeReaders = [
    new VertexAttributeReader(VertexElementUsage.Position, VertexComponent.X),
    new VertexAttributeReader(VertexElementUsage.Color, VertexComponent.Red),
    new VertexAttributeReader(VertexElementUsage.TextureCoordinate, VertexComponent.U),
  ]

  constructor(pipeline: SoftwarePipelineState) {
    this.#pipeline = pipeline
    this.#rasterizer = new Rasterizer(pipeline)
  }

  setStreams(streams: readonly VertexStream[]): void {
    for (const attributeReader of this.#attributeReaders) attributeReader.bindStreams(streams)
  }

  /** Draws one instance. `firstElement` and `elementCount` are in indices, or in vertices if `indexBuffer` is `null`. */
  draw(
    primitive: PrimitiveType,
    indexBuffer: SoftwareBuffer | null,
    baseVertex: number,
    firstElement: number,
    elementCount: number,
    instanceIndex: number,
  ): void {
    const vertices = this.#vertices
    const sampler = this.#pipeline.getSampler(0)
    const verticesPerPrimitive = primitive === PrimitiveType.LineList || primitive === PrimitiveType.LineStrip ? 2 : 3
    const isStrip = primitive === PrimitiveType.TriangleStrip || primitive === PrimitiveType.LineStrip
    for (let n = 0; n < elementCount; n++) {
      const index = baseVertex + (indexBuffer ? indexBuffer.indices[firstElement + n] : firstElement + n)
      const currentVertex = vertices[n & 3]
      for (const attributeReader of this.#attributeReaders)
        attributeReader.readAttribute(index, instanceIndex, currentVertex)
      shadeVertex(currentVertex, this.#pipeline.uniforms)
      if (isStrip ? n + 1 < verticesPerPrimitive : (n + 1) % verticesPerPrimitive !== 0) continue
      const previousVertex = vertices[(n - 1) & 3]
      const secondPreviousVertex = vertices[(n - 2) & 3]
      if (verticesPerPrimitive === 2) this.#rasterizer.drawLine(previousVertex, currentVertex, sampler)
      // Every second triangle of a strip has reversed winding.
      else if (isStrip && n & 1)
        this.#rasterizer.drawTriangle(previousVertex, secondPreviousVertex, currentVertex, sampler)
      else this.#rasterizer.drawTriangle(secondPreviousVertex, previousVertex, currentVertex, sampler)
    }
  }

  /** Draws the quad at `wordOffset` as two triangles. */
  drawQuad(floats: Float32Array, words: Int32Array, wordOffset: number): void {
    const vertices = this.#vertices
    for (let corner = 0; corner < 4; corner++) {
      const vertex = vertices[corner]
      vertex[VertexComponent.X] = getCornerX(floats, wordOffset, corner)
      vertex[VertexComponent.Y] = getCornerY(floats, wordOffset, corner)
      vertex[VertexComponent.Z] = floats[wordOffset + Quad.Depth]
      for (let i = 0; i < 4; i++)
        vertex[VertexComponent.Red + i] = ((words[wordOffset + Quad.Color] >>> (8 * i)) & 255) / 255
      vertex[VertexComponent.W] = 1
      vertex[VertexComponent.U] = getCornerU(floats, wordOffset, corner)
      vertex[VertexComponent.V] = getCornerV(floats, wordOffset, corner)
      shadeVertex(vertex, this.#pipeline.uniforms)
    }
    const sampler = this.#pipeline.getSampler(floats[wordOffset + Quad.Slot] | 0)
    this.#rasterizer.drawTriangle(vertices[0], vertices[1], vertices[2], sampler)
    this.#rasterizer.drawTriangle(vertices[3], vertices[2], vertices[1], sampler)
  }
}
