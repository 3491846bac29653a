import { GL } from '../context/GL.ts'
import type { GlContext } from '../context/GlContext.ts'
import { GlBuffer } from '../resources/GlBuffer.ts'
import type { GlProgram } from '../resources/GlProgram.ts'
import type { Surface } from '../resources/GlRenderTarget.ts'
import type { GlStream, VertexAttributes } from './VertexAttributes.ts'

/**
 * The number of draws at the start of a run that are not merged. For a short run, switching to the instanced program
 * and back costs more than it saves.
 */
const UNMERGED_DRAW_COUNT = 16
/** The instance data capacity of one merged draw. At 56 KB, the driver reuses memory that it has already allocated. */
const MAX_INSTANCE_FLOAT_COUNT = 14_336

/**
 * Merges a run of consecutive draws that differ only in per-object uniforms into instanced draws, preserving their
 * order. Pending instances are deferred with `GlContext.deferDraw`, so any GL call flushes them first and ends the run.
 */
export class DrawMerger {
  readonly #context: GlContext
  readonly #attributes: VertexAttributes
  readonly #instanceBuffer: GlBuffer
  readonly #instanceData = new Float32Array(MAX_INSTANCE_FLOAT_COUNT)
  #floatCount = 0
  #instanceCount = 0
  // The parameters of the repeated draw, and the number of draws in the current run.
  #program: GlProgram | null = null
  #surface: Surface | null = null
  #indices: GlBuffer | null = null
  #mode = GL.TRIANGLES
  #baseVertex = 0
  #firstIndex = 0
  #indexCount = 0
  #runLength = 0

  constructor(context: GlContext, attributes: VertexAttributes) {
    this.#context = context
    this.#attributes = attributes
    this.#instanceBuffer = new GlBuffer(context, { use: 'vertices', byteLength: 0, dynamic: true })
  }

  /**
   * Tries to merge a draw whose textures and render states are already applied. If the result is false, the caller
   * issues the draw and then calls `keepRunOpen`.
   */
  tryMergeDraw(
    program: GlProgram,
    uniformValues: Float32Array,
    surface: Surface,
    streams: readonly GlStream[],
    indices: GlBuffer,
    mode: GL,
    baseVertex: number,
    firstIndex: number,
    indexCount: number,
  ): boolean {
    const isRepeat =
      this.#context.hasDeferredDraw &&
      indices === this.#indices &&
      firstIndex === this.#firstIndex &&
      indexCount === this.#indexCount &&
      baseVertex === this.#baseVertex &&
      mode === this.#mode &&
      program === this.#program &&
      surface === this.#surface &&
      program.hasSameSharedUniforms(uniformValues)
    if (!isRepeat) {
      this.#context.flushDeferredDraw()
      this.#program = program
      this.#surface = surface
      this.#indices = indices
      this.#mode = mode
      this.#baseVertex = baseVertex
      this.#firstIndex = firstIndex
      this.#indexCount = indexCount
      this.#runLength = 0
    }
    // A per-instance stream bound by the game would advance with the merged instances.
    if (++this.#runLength <= UNMERGED_DRAW_COUNT || streams.some(isPerInstance)) return false

    const { program: instancedProgram, layout, uniformOffsets } = program.instancedVariant
    if (this.#runLength === UNMERGED_DRAW_COUNT + 1) {
      const instanceStream = { buffer: this.#instanceBuffer, layout, byteOffset: 0, instanceFrequency: 1 }
      instancedProgram.applyUniforms(uniformValues, surface)
      this.#attributes.bindStreams(instancedProgram, [...streams, instanceStream], baseVertex)
      // Bound here because the deferred draw must not change bindings.
      this.#instanceBuffer.bind()
    }
    if (this.#floatCount + uniformOffsets.length > MAX_INSTANCE_FLOAT_COUNT) {
      this.#context.flushDeferredDraw()
      // Lets a software driver's worker threads rasterize these instances while the next ones are collected.
      if (this.#context.isSoftware) this.#context.gl.flush()
    }
    const instanceData = this.#instanceData
    const offset = this.#floatCount
    for (let i = 0; i < uniformOffsets.length; i++) instanceData[offset + i] = uniformValues[uniformOffsets[i]]
    this.#floatCount += uniformOffsets.length
    this.#instanceCount++
    this.keepRunOpen()
    return true
  }

  /** Keeps the run open until the next GL call. */
  keepRunOpen(): void {
    this.#context.deferDraw(this.#drawInstances)
  }

  readonly #drawInstances = (): void => {
    if (this.#instanceCount === 0 || !this.#indices) return
    const { gl } = this.#context
    const { indexType, indexSize } = this.#indices
    // Bypasses `GlBuffer.bind`: the call that triggered this flush may already have updated the binding cache.
    gl.bufferData(GL.ARRAY_BUFFER, this.#instanceData.subarray(0, this.#floatCount), GL.DYNAMIC_DRAW)
    gl.drawElementsInstanced(this.#mode, this.#indexCount, indexType, this.#firstIndex * indexSize, this.#instanceCount)
    this.#floatCount = 0
    this.#instanceCount = 0
  }
}

function isPerInstance(stream: GlStream): boolean {
  return stream.instanceFrequency !== 0
}
