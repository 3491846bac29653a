import { checkEnum, checkInteger } from '../../core/checks.ts'
import { ArgumentException, InvalidOperationException } from '../../core/errors.ts'
import { checkSlice, copyRows, getByteView, isTypedArray, type TypedArray } from '../arrays.ts'
import type { GraphicsDevice } from '../device/GraphicsDevice.ts'
import { BufferUsage, SetDataOptions } from '../enums.ts'
import { GraphicsResource, getDeviceCore } from '../GraphicsResource.ts'
import { BufferStorage } from './BufferStorage.ts'
import { getVertexDeclaration, type IVertexType, type VertexDeclaration } from './VertexDeclaration.ts'
import { VertexPacker } from './VertexPacker.ts'

/** A typed array of raw vertex bytes, or an array of objects whose fields match a declaration's elements in order. */
export type VertexData = TypedArray | readonly (object | number)[]

type TransferArguments = [
  offset: number,
  data: VertexData,
  start?: number,
  count?: number,
  stride?: number,
  options?: number,
]

/** A device buffer of vertices. */
export class VertexBuffer extends GraphicsResource {
  /** The layout of one vertex. */
  readonly vertexDeclaration: VertexDeclaration
  /** The capacity, in vertices. */
  readonly vertexCount: number = 0
  /** Whether `getData` is allowed. */
  readonly bufferUsage: BufferUsage = BufferUsage.None
  /** @internal */
  readonly storage: BufferStorage
  /**
   * The last vertex written, or the constructor's `type`. Determines the class that `getData` fills an empty array
   * with.
   */
  #sampleVertex: unknown

  /**
   * Creates a zero-filled buffer of at most 1 GiB. `type` is a declaration, or a class such as `VertexPositionColor`.
   */
  constructor(
    graphicsDevice: GraphicsDevice,
    type: VertexDeclaration | IVertexType,
    vertexCount: number,
    usage?: BufferUsage,
  )
  /** @internal */
  constructor(
    device: GraphicsDevice,
    type: VertexDeclaration | IVertexType,
    count: number,
    usage: BufferUsage,
    dynamic: true,
  )
  constructor(
    device: GraphicsDevice,
    type: VertexDeclaration | IVertexType,
    vertexCount: number,
    usage = BufferUsage.None,
    dynamic = false,
  ) {
    const methodName = `new ${new.target.name}`
    const declaration = getVertexDeclaration(methodName, type)
    const storage = new BufferStorage(
      methodName,
      getDeviceCore(new.target.name, device),
      declaration,
      vertexCount,
      usage,
      dynamic,
    )
    super(device, storage)
    this.vertexDeclaration = declaration
    this.vertexCount = vertexCount
    this.bufferUsage = usage
    this.storage = storage
    this.#sampleVertex = type
    this.raiseResourceCreated()
  }

  /** Writes vertices at the start of the buffer. `startIndex` and `elementCount` are in elements of `data`. */
  setData(data: VertexData, startIndex?: number, elementCount?: number): void
  /**
   * Writes `data` at `offsetInBytes`. `vertexStride` is the distance in the buffer, in bytes, between elements of
   * `data`, so an array of `Vector3` can replace only the positions. If `vertexStride` is 0, objects are one vertex
   * apart and a typed array is contiguous. A typed array of whole vertices is also contiguous if `vertexStride` is the
   * buffer's stride.
   */
  setData(
    offsetInBytes: number,
    data: VertexData,
    startIndex: number,
    elementCount: number,
    vertexStride?: number,
  ): void
  setData(...args: unknown[]): void {
    const methodName = 'VertexBuffer.setData'
    const { data, start, count, packer, elementSize, stride, slice, options } = this.#parseArguments(
      methodName,
      args,
      undefined,
    )
    if (isTypedArray(data)) copyRows(getByteView(data, start, count), elementSize, slice, stride, elementSize, count)
    else if (packer) {
      // Packs into a temporary array, so that an invalid vertex leaves the buffer unchanged.
      const packedBytes = new Uint8Array(count * packer.size)
      packer.pack(methodName, data, start, count, packedBytes, packer.size)
      copyRows(packedBytes, packer.size, slice, stride, packer.size, count)
      if (!packer.isSingleValue) this.#sampleVertex = data[start]
    }
    this.storage.uploadSlice(slice, options)
  }

  /** Copies vertices from the start of the buffer into `data`. `new Array(n)` is filled with the last written class. */
  getData(data: TypedArray | unknown[], startIndex?: number, elementCount?: number): void
  /**
   * Copies from `offsetInBytes` into `data`. `vertexStride` is as in `setData`. The class of `data[startIndex]`
   * determines the class of the created elements.
   */
  getData(
    offsetInBytes: number,
    data: TypedArray | unknown[],
    startIndex: number,
    elementCount: number,
    vertexStride?: number,
  ): void
  getData(...args: unknown[]): void {
    const methodName = 'VertexBuffer.getData'
    this.storage.checkReadable(methodName)
    const { data, start, count, packer, elementSize, stride, slice } = this.#parseArguments(methodName, args, () =>
      this.#getSampleVertex(methodName),
    )
    if (isTypedArray(data)) copyRows(slice, stride, getByteView(data, start, count), elementSize, elementSize, count)
    else packer?.unpack(slice, stride, data as unknown[], start, count)
  }

  #parseArguments(methodName: string, args: unknown[], getSampleVertex: (() => unknown) | undefined) {
    this.checkNotDisposed(methodName)
    const normalizedArgs = typeof args[0] === 'number' ? args : [0, args[0], args[1], args[2], 0, args[3]]
    const [offset, data, start = 0, elementCount, requestedStride = 0, options = SetDataOptions.None] =
      normalizedArgs as TransferArguments
    const count = checkSlice(methodName, data, start, elementCount)
    const { vertexStride } = this.vertexDeclaration
    checkInteger(`${methodName}: offsetInBytes`, offset, 0)
    checkInteger(`${methodName}: vertexStride`, requestedStride, 0)
    checkEnum(`${methodName}: options`, options, SetDataOptions, 'SetDataOptions')
    const packer =
      isTypedArray(data) || count === 0
        ? undefined
        : VertexPacker.getOrCreate(
            methodName,
            this.vertexDeclaration,
            data[start] ?? getSampleVertex?.(),
            offset % vertexStride,
          )
    const elementSize = isTypedArray(data) ? data.BYTES_PER_ELEMENT : (packer?.size ?? 0)
    const defaultStride = packer ? vertexStride : elementSize
    const isWholeVertices =
      requestedStride === vertexStride && offset % vertexStride === 0 && (count * elementSize) % vertexStride === 0
    const usesDefaultStride = requestedStride === 0 || isWholeVertices
    const stride = checkInteger(
      `${methodName}: vertexStride`,
      usesDefaultStride ? defaultStride : requestedStride,
      elementSize,
    )
    const byteLength = count === 0 ? 0 : (count - 1) * stride + elementSize
    if (!packer && stride > elementSize && offset + byteLength > this.storage.bytes.length) {
      throw new InvalidOperationException(
        `${methodName}: ${count} elements at a vertexStride of ${stride} from offset ${offset} do not fit in the buffer's ` +
          `${this.storage.bytes.length} bytes. Pass a vertexStride of 0 to copy a typed array contiguously.`,
      )
    }
    const slice = this.storage.getSlice(methodName, offset, byteLength)
    return { data, start, count, packer, elementSize, stride, slice, options }
  }

  #getSampleVertex(methodName: string): unknown {
    const sampleVertex = this.#sampleVertex
    if (typeof sampleVertex === 'function') return new (sampleVertex as new () => object)()
    if (sampleVertex !== this.vertexDeclaration) return sampleVertex
    throw new ArgumentException(
      `${methodName}: the vertex class is unknown. Set data[startIndex] to a sample vertex, or pass a typed array.`,
    )
  }
}
