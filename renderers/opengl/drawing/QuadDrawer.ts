import { FillMode, PrimitiveType, VertexElementFormat, VertexElementUsage } from '../../../src/gpu/enums.ts'
import {
  getCornerU,
  getCornerV,
  getCornerX,
  getCornerY,
  getInt32View,
  QUAD_TRIANGLE_INDICES,
  Quad,
} from '../../../src/gpu/quads.ts'
import type { VertexLayout } from '../../../src/gpu/resources.ts'
import { GL } from '../context/GL.ts'
import type { GlContext } from '../context/GlContext.ts'
import { GlBuffer } from '../resources/GlBuffer.ts'
import type { Surface } from '../resources/GlRenderTarget.ts'
import { CORNER_LAYOUT, QUAD_CORNERS, QUAD_INSTANCE_LAYOUT } from '../resources/instancedVariants.ts'
import type { DrawState } from './DrawState.ts'
import type { GlDrawExecutor } from './GlDrawExecutor.ts'
import type { GlStream } from './VertexAttributes.ts'

/** The maximum size of one upload. At 64 KB, the driver reuses memory that it has already allocated. */
const MAX_UPLOAD_FLOAT_COUNT = 1 << 14
const MIN_UPLOAD_FLOAT_COUNT = 1 << 8

/** Up to this length, copying the floats is about as fast as allocating a view of them. */
const MAX_COPIED_FLOAT_COUNT = 1 << 8

const paddingWords = new Int32Array(MAX_UPLOAD_FLOAT_COUNT)
/** Views of `paddingWords`, indexed by the base 2 logarithm of their length. */
const paddingViews = Array.from(
  { length: Math.log2(MAX_UPLOAD_FLOAT_COUNT) + 1 },
  (_, exponent) => new Float32Array(paddingWords.buffer, 0, 1 << exponent),
)

/**
 * A vertex stream that is uploaded for each draw. Has one buffer per power-of-two size, because the driver reuses
 * storage that is replaced at the same size and reallocates for any other size.
 */
class StreamingBufferPool {
  readonly #context: GlContext
  readonly #streamTemplate: Omit<GlStream, 'buffer'>
  readonly #extraStreams: readonly GlStream[]
  readonly #streamsByExponent: (readonly GlStream[] | undefined)[] = []

  /** `extraStreams` are bound together with this stream in every draw. */
  constructor(context: GlContext, layout: VertexLayout, instanceFrequency: number, ...extraStreams: GlStream[]) {
    this.#context = context
    this.#streamTemplate = { layout, byteOffset: 0, instanceFrequency }
    this.#extraStreams = extraStreams
  }

  /** Uploads `length` floats from index `start` of `floats`, and returns the streams to bind. */
  uploadFloats(floats: Float32Array, start: number, length: number): readonly GlStream[] {
    const exponent = 32 - Math.clz32(Math.max(length, MIN_UPLOAD_FLOAT_COUNT) - 1)
    const streams = this.#streamsByExponent[exponent] ?? this.#createStreams(exponent)
    let data: Float32Array = paddingViews[exponent]
    if (length <= MAX_COPIED_FLOAT_COUNT) {
      // Copied as integers, because a packed colour may be a NaN whose bits a float copy would change.
      const words = getInt32View(floats)
      for (let i = 0; i < length; i++) paddingWords[i] = words[start + i]
    } else {
      const view = floats.subarray(start, start + data.length)
      if (view.length === data.length) data = view
      else data.set(view)
    }
    streams[0].buffer.replaceStorage(data)
    return streams
  }

  #createStreams(exponent: number): readonly GlStream[] {
    const buffer = new GlBuffer(this.#context, { use: 'vertices', byteLength: 4 << exponent, dynamic: true })
    this.#streamsByExponent[exponent] = [{ buffer, ...this.#streamTemplate }, ...this.#extraStreams]
    return this.#streamsByExponent[exponent]
  }
}

/** The offset of each vertex field, in 32-bit words. */
enum VertexField {
  X,
  Y,
  Z,
  Color,
  U,
  V,
  Slot,
  WordCount,
}

/** The number of floats in the four vertices of one quad. */
const EXPANDED_QUAD_FLOAT_COUNT = 4 * VertexField.WordCount

/** The layout of the vertices that `expandQuads` writes. */
export const QUAD_VERTEX_LAYOUT: VertexLayout = {
  stride: 4 * VertexField.WordCount,
  elements: [
    createVertexElement(VertexField.X, VertexElementFormat.Vector3, VertexElementUsage.Position),
    createVertexElement(VertexField.Color, VertexElementFormat.Color, VertexElementUsage.Color),
    createVertexElement(VertexField.U, VertexElementFormat.Vector2, VertexElementUsage.TextureCoordinate),
    createVertexElement(VertexField.Slot, VertexElementFormat.Single, VertexElementUsage.Sample),
  ],
}

// Module constants, because V8 compiles a store to a constant array to a third of the instructions.
const vertexFloats = new Float32Array(MAX_UPLOAD_FLOAT_COUNT)
const vertexWords = new Int32Array(vertexFloats.buffer)

/** Expands at most `MAX_EXPANDED_QUADS` quads to four vertices each. The next call overwrites the returned array. */
function expandQuads(quads: Float32Array, firstQuad: number, quadCount: number): Float32Array {
  const words = getInt32View(quads)
  let vertexOffset = 0
  for (
    let quadOffset = firstQuad * Quad.WordCount, end = quadOffset + quadCount * Quad.WordCount;
    quadOffset < end;
    quadOffset += Quad.WordCount
  ) {
    const depth = quads[quadOffset + Quad.Depth]
    const color = words[quadOffset + Quad.Color]
    const slot = quads[quadOffset + Quad.Slot]
    for (let corner = 0; corner < 4; corner++, vertexOffset = (vertexOffset + VertexField.WordCount) | 0) {
      vertexFloats[vertexOffset + VertexField.X] = getCornerX(quads, quadOffset, corner)
      vertexFloats[(vertexOffset + VertexField.Y) | 0] = getCornerY(quads, quadOffset, corner)
      vertexFloats[(vertexOffset + VertexField.Z) | 0] = depth
      vertexWords[(vertexOffset + VertexField.Color) | 0] = color
      vertexFloats[(vertexOffset + VertexField.U) | 0] = getCornerU(quads, quadOffset, corner)
      vertexFloats[(vertexOffset + VertexField.V) | 0] = getCornerV(quads, quadOffset, corner)
      vertexFloats[(vertexOffset + VertexField.Slot) | 0] = slot
    }
  }
  return vertexFloats
}

function createVertexElement(wordOffset: VertexField, format: VertexElementFormat, usage: VertexElementUsage) {
  return { offset: 4 * wordOffset, format, usage, usageIndex: 0 }
}

const MAX_INSTANCED_QUADS = Math.floor(MAX_UPLOAD_FLOAT_COUNT / Quad.WordCount)
const MAX_EXPANDED_QUADS = Math.floor(MAX_UPLOAD_FLOAT_COUNT / EXPANDED_QUAD_FLOAT_COUNT)
/**
 * A software driver's worker threads start rasterizing only at a flush. This interval lets them run in parallel with
 * the main thread.
 */
const QUADS_PER_FLUSH = 2048

/** Draws quads in upload-sized batches, either as one instance per quad or expanded to four vertices per quad. */
export class QuadDrawer {
  readonly #context: GlContext
  readonly #executor: GlDrawExecutor
  readonly #instancePool: StreamingBufferPool
  readonly #vertexPool: StreamingBufferPool
  readonly #indices: GlBuffer
  #unflushedQuadCount = 0

  constructor(context: GlContext, executor: GlDrawExecutor) {
    const buffer = GlBuffer.createStatic(context, 'vertices', QUAD_CORNERS)
    const cornerStream = { buffer, layout: CORNER_LAYOUT, byteOffset: 0, instanceFrequency: 0 }
    const indices = new Uint16Array(6 * MAX_EXPANDED_QUADS)
    for (let i = 0; i < indices.length; i++) indices[i] = 4 * Math.floor(i / 6) + QUAD_TRIANGLE_INDICES[i % 6]
    this.#context = context
    this.#executor = executor
    this.#instancePool = new StreamingBufferPool(context, QUAD_INSTANCE_LAYOUT, 1, cornerStream)
    this.#vertexPool = new StreamingBufferPool(context, QUAD_VERTEX_LAYOUT, 0)
    this.#indices = GlBuffer.createStatic(context, 'indices16', indices)
  }

  draw(state: DrawState, surface: Surface, quads: Float32Array, firstQuad: number, quadCount: number): void {
    const endQuad = Math.min(firstQuad + quadCount, Math.floor(quads.length / Quad.WordCount))
    // Instancing halves the upload size and avoids vertex expansion, but a software driver sets up each instance as a
    // separate draw.
    const canInstance = state.program?.descriptor.forQuads && state.rasterizer.fillMode === FillMode.Solid
    if (canInstance && !this.#context.isSoftware) this.#drawInstances(state, surface, quads, firstQuad, endQuad)
    else this.#drawVertices(state, surface, quads, firstQuad, endQuad)
  }

  #drawInstances(state: DrawState, surface: Surface, quads: Float32Array, firstQuad: number, endQuad: number): void {
    const program = this.#executor.applyState(state, surface).quadVariant
    program.applyUniforms(state.uniformValues, surface)
    for (let quadIndex = firstQuad; quadIndex < endQuad; quadIndex += MAX_INSTANCED_QUADS) {
      const quadCount = Math.min(MAX_INSTANCED_QUADS, endQuad - quadIndex)
      this.#executor.attributes.bindStreams(
        program,
        this.#instancePool.uploadFloats(quads, quadIndex * Quad.WordCount, quadCount * Quad.WordCount),
        0,
      )
      this.#indices.bind()
      this.#context.gl.drawElementsInstanced(GL.TRIANGLES, 6, this.#indices.indexType, 0, quadCount)
    }
  }

  #drawVertices(state: DrawState, surface: Surface, quads: Float32Array, firstQuad: number, endQuad: number): void {
    for (let quadIndex = firstQuad; quadIndex < endQuad; quadIndex += MAX_EXPANDED_QUADS) {
      const quadCount = Math.min(MAX_EXPANDED_QUADS, endQuad - quadIndex)
      const streams = this.#vertexPool.uploadFloats(
        expandQuads(quads, quadIndex, quadCount),
        0,
        quadCount * EXPANDED_QUAD_FLOAT_COUNT,
      )
      this.#executor.draw(state, surface, streams, this.#indices, PrimitiveType.TriangleList, 0, 0, 6 * quadCount, 1)
      this.#unflushedQuadCount += quadCount
      if (this.#unflushedQuadCount < QUADS_PER_FLUSH || !this.#context.isSoftware) continue
      this.#unflushedQuadCount = 0
      this.#context.gl.flush()
    }
  }
}
