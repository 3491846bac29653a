import type { VertexLayout, VertexStream } from '../../../src/gpu/resources.ts'
import { VERTEX_FORMATS } from '../context/enumTables.ts'
import type { GlContext } from '../context/GlContext.ts'
import type { GlBuffer } from '../resources/GlBuffer.ts'
import type { GlProgram } from '../resources/GlProgram.ts'

/** A `VertexStream` whose buffer is a `GlBuffer`. */
export interface GlStream extends VertexStream {
  readonly buffer: GlBuffer
}

/** The cached attribute pointer and divisor of one attribute location. */
class AttributeBinding {
  buffer: GlBuffer | null = null
  layout: VertexLayout | null = null
  format = 0
  byteOffset = 0
  divisor = 0
}

/** Binds a program's attributes to the elements of the vertex streams, skipping redundant GL calls. */
export class VertexAttributes {
  readonly #context: GlContext
  readonly #bindings = Array.from({ length: 32 }, () => new AttributeBinding())
  /** Bit `i` is set if the attribute array at location `i` is enabled. */
  #enabledMask = 0
  #program: GlProgram | null = null
  #streams: readonly GlStream[] | null = null
  #baseVertex = 0

  constructor(context: GlContext) {
    this.#context = context
  }

  /** OpenGL ES 2 has no base vertex, so `baseVertex * stride` is added to the offset of each per-vertex stream. */
  bindStreams(program: GlProgram, streams: readonly GlStream[], baseVertex: number): void {
    if (program === this.#program && streams === this.#streams && baseVertex === this.#baseVertex) return
    this.#program = program
    this.#streams = streams
    this.#baseVertex = baseVertex
    let boundMask = 0
    for (const attribute of program.attributes)
      if (this.#bindAttribute(attribute, streams)) boundMask |= 1 << attribute.location
    for (
      let changedMask = boundMask ^ this.#enabledMask, location = 0;
      changedMask !== 0;
      changedMask >>>= 1, location++
    ) {
      if ((changedMask & 1) === 0) continue
      if (boundMask & (1 << location)) this.#context.gl.enableVertexAttribArray(location)
      else this.#context.gl.disableVertexAttribArray(location)
    }
    this.#enabledMask = boundMask
  }

  /**
   * Call after mutating the streams or deleting a buffer. An attribute bound to a deleted buffer would read client
   * memory.
   */
  invalidateBindings(): void {
    // Ends the run of `DrawMerger`, so the next draw is not merged with the previous one.
    this.#context.flushDeferredDraw()
    this.#streams = null
  }

  #bindAttribute(
    { location, usage, usageIndex }: GlProgram['attributes'][number],
    streams: readonly GlStream[],
  ): boolean {
    for (const stream of streams) {
      if (stream.buffer.handle === null) continue
      for (const element of stream.layout.elements) {
        if (element.usage !== usage || element.usageIndex !== usageIndex) continue
        const baseByteOffset = stream.instanceFrequency === 0 ? this.#baseVertex * stream.layout.stride : 0
        this.#setAttributePointer(location, stream, element.format, stream.byteOffset + baseByteOffset + element.offset)
        return true
      }
    }
    return false
  }

  #setAttributePointer(
    location: number,
    { buffer, layout, instanceFrequency }: GlStream,
    format: number,
    byteOffset: number,
  ): void {
    const { gl } = this.#context
    const binding = this.#bindings[location]
    if (instanceFrequency !== binding.divisor) gl.vertexAttribDivisor(location, instanceFrequency)
    binding.divisor = instanceFrequency
    const isSameSource = buffer === binding.buffer && layout === binding.layout && format === binding.format
    if (isSameSource && byteOffset === binding.byteOffset) return
    binding.buffer = buffer
    binding.layout = layout
    binding.format = format
    binding.byteOffset = byteOffset
    const { componentCount: size, type, normalized } = VERTEX_FORMATS[format]
    buffer.bind()
    gl.vertexAttribPointer(location, size, type, normalized, layout.stride, byteOffset)
  }
}

/** Whether `a` and `b` have the same buffers, layouts, offsets and instance frequencies. */
export function areStreamsEqual(a: readonly GlStream[], b: readonly GlStream[]): boolean {
  if (a.length !== b.length) return false
  for (let i = 0; i < a.length; i++) {
    if (a[i].buffer !== b[i].buffer || a[i].layout !== b[i].layout) return false
    if (a[i].byteOffset !== b[i].byteOffset || a[i].instanceFrequency !== b[i].instanceFrequency) return false
  }
  return true
}
