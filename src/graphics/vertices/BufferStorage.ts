import { checkEnum, checkInteger } from '../../core/checks.ts'
import { InvalidOperationException, NotSupportedException } from '../../core/errors.ts'
import type { BufferDescriptor, GpuBuffer } from '../../gpu/resources.ts'
import type { DeviceCore } from '../device/DeviceCore.ts'
import type { IGpuStorage } from '../device/ResourceRegistry.ts'
import { BufferUsage, SetDataOptions } from '../enums.ts'
import type { VertexDeclaration } from './VertexDeclaration.ts'

const MAX_BUFFER_BYTES = 2 ** 30

/** A renderer buffer and its CPU-side shadow copy, used by `getData`, index validation and device loss recovery. */
export class BufferStorage implements IGpuStorage {
  handle: GpuBuffer
  bytes: Uint8Array
  readonly #core: DeviceCore
  readonly #descriptor: BufferDescriptor
  readonly #usage: BufferUsage = BufferUsage.None
  readonly #declaration: VertexDeclaration | undefined
  /** The size in bytes of one vertex or index, in the shadow copy and in the renderer's buffer respectively. */
  readonly #elementSize: number = 0
  readonly #gpuElementSize: number = 0

  /** `elementType` is a vertex declaration, or the size of an index in bytes. */
  constructor(
    methodName: string,
    core: DeviceCore,
    elementType: VertexDeclaration | 2 | 4,
    count: number,
    usage: BufferUsage,
    dynamic: boolean,
  ) {
    const isIndex = typeof elementType === 'number'
    this.#core = core
    this.#usage = checkEnum(`${methodName}: usage`, usage, BufferUsage, 'BufferUsage')
    this.#declaration = isIndex ? undefined : elementType
    this.#elementSize = isIndex ? elementType : elementType.vertexStride
    this.#gpuElementSize = isIndex ? elementType : elementType.layout.stride
    checkInteger(
      `${methodName}: ${isIndex ? 'indexCount' : 'vertexCount'}`,
      count,
      1,
      Math.floor(MAX_BUFFER_BYTES / this.#gpuElementSize),
    )
    const use = elementType === 2 ? 'indices16' : elementType === 4 ? 'indices32' : 'vertices'
    this.#descriptor = { use, byteLength: count * this.#gpuElementSize, dynamic }
    this.bytes = new Uint8Array(count * this.#elementSize)
    this.handle = core.renderer.createBuffer(this.#descriptor)
  }

  /** Returns a bounds-checked view of `length` bytes of the shadow copy, starting at `offset`. */
  getSlice(methodName: string, offset: number, length: number): Uint8Array {
    if (offset + length <= this.bytes.length) return this.bytes.subarray(offset, offset + length)
    throw new InvalidOperationException(
      `${methodName}: ${length} bytes at offset ${offset} do not fit in the buffer's ${this.bytes.length} bytes`,
    )
  }

  checkReadable(methodName: string): void {
    if (this.#usage !== BufferUsage.WriteOnly) return
    throw new NotSupportedException(`${methodName}: the buffer is WriteOnly. Create the buffer with BufferUsage.None.`)
  }

  /** Uploads every vertex or index that overlaps `slice`, a view of the shadow copy. */
  uploadSlice(slice: Uint8Array, options: SetDataOptions): void {
    if (slice.length === 0) return
    const elementSize = this.#elementSize
    const firstElement = Math.floor(slice.byteOffset / elementSize)
    const elementBytes = this.bytes.subarray(
      firstElement * elementSize,
      Math.ceil((slice.byteOffset + slice.length) / elementSize) * elementSize,
    )
    const bytes = this.#declaration?.widenHalfFloats(elementBytes) ?? elementBytes
    const shouldDiscard = options === SetDataOptions.Discard || elementBytes.length === this.bytes.length
    this.#core.renderer.writeBuffer(this.handle, firstElement * this.#gpuElementSize, bytes, shouldDiscard)
    this.#core.metrics.uploadedBytes += bytes.length
  }

  recreate(): void {
    this.#core.renderer.destroyBuffer(this.handle)
    this.handle = this.#core.renderer.createBuffer(this.#descriptor)
    this.uploadSlice(this.bytes, SetDataOptions.Discard)
  }

  destroy(): void {
    this.bytes = new Uint8Array(0)
    this.#core.renderer.destroyBuffer(this.handle)
  }
}
