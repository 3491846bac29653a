import type { BufferDescriptor, GpuBuffer } from '../../../src/gpu/resources.ts'
import { GL } from '../context/GL.ts'
import type { BufferHandle } from '../context/GlApi.ts'
import type { GlContext } from '../context/GlContext.ts'

/** A vertex or index buffer. */
export class GlBuffer implements GpuBuffer {
  readonly kind = 'buffer'
  /** `null` after `dispose()`. */
  handle: BufferHandle | null
  /** A CPU copy of an index buffer, for draws whose indices must be rewritten for OpenGL ES 2. */
  readonly indices: Uint16Array | Uint32Array | null
  readonly #context: GlContext
  readonly #target: GL
  readonly #usage: GL
  readonly #byteLength: number

  constructor(context: GlContext, { use, byteLength, dynamic }: BufferDescriptor) {
    const zeros = new Uint8Array(byteLength)
    this.#context = context
    this.#target = use === 'vertices' ? GL.ARRAY_BUFFER : GL.ELEMENT_ARRAY_BUFFER
    this.#usage = dynamic ? GL.DYNAMIC_DRAW : GL.STATIC_DRAW
    this.#byteLength = byteLength
    this.indices = use === 'vertices' ? null : new (use === 'indices16' ? Uint16Array : Uint32Array)(zeros.buffer)
    this.handle = context.gl.createBuffer()
    try {
      context.runAllocation(`a buffer of ${byteLength} bytes`, () => this.replaceStorage(zeros))
    } catch (error) {
      this.dispose()
      throw error
    }
  }

  /** Creates a static buffer that contains `data`. */
  static createStatic(context: GlContext, use: BufferDescriptor['use'], data: ArrayBufferView): GlBuffer {
    const buffer = new GlBuffer(context, { use, byteLength: data.byteLength, dynamic: false })
    buffer.writeBytes(0, new Uint8Array(data.buffer), true)
    return buffer
  }

  /** The type of an index buffer's elements. */
  get indexType(): GL {
    return this.indices instanceof Uint16Array ? GL.UNSIGNED_SHORT : GL.UNSIGNED_INT
  }

  /** The size of one index, in bytes. */
  get indexSize(): number {
    return this.indices instanceof Uint16Array ? 2 : 4
  }

  bind(): void {
    this.#context.bindBuffer(this.#target, this.handle)
  }

  writeBytes(byteOffset: number, bytes: Uint8Array, discard: boolean): void {
    if (this.indices) new Uint8Array(this.indices.buffer).set(bytes, byteOffset)
    if (byteOffset === 0 && bytes.length === this.#byteLength) {
      this.replaceStorage(bytes)
      return
    }
    this.bind()
    if (discard) this.#context.gl.bufferData(this.#target, this.#byteLength, this.#usage)
    this.#context.gl.bufferSubData(this.#target, byteOffset, bytes)
  }

  /** Orphans the current storage and uploads `data`, so the driver does not wait for pending draws. */
  replaceStorage(data: ArrayBufferView): void {
    this.bind()
    this.#context.gl.bufferData(this.#target, data, this.#usage)
  }

  dispose(): void {
    this.#context.deleteBuffer(this.handle)
    this.handle = null
  }
}
