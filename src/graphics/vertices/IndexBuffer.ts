import { checkEnum, checkInteger } from '../../core/checks.ts'
import { ArgumentException } from '../../core/errors.ts'
import { checkSlice, getByteView, isTypedArray } from '../arrays.ts'
import type { GraphicsDevice } from '../device/GraphicsDevice.ts'
import { BufferUsage, IndexElementSize, SetDataOptions } from '../enums.ts'
import { GraphicsResource, getDeviceCore } from '../GraphicsResource.ts'
import { BufferStorage } from './BufferStorage.ts'
import { findMaxIndex, findMinIndex, type IndexData, toUnsignedIndices } from './indexData.ts'

/** An index size, or the constructor of a typed array with that element size. */
export type IndexType =
  IndexElementSize | Uint16ArrayConstructor | Int16ArrayConstructor | Uint32ArrayConstructor | Int32ArrayConstructor

type TransferArguments = [
  offset: number,
  data: IndexData | Uint8Array,
  start?: number,
  count?: number,
  options?: number,
]

const MAX_CACHED_RANGES = 4096

/** A device buffer of vertex indices. */
export class IndexBuffer extends GraphicsResource {
  /** The size of one index. */
  readonly indexElementSize: IndexElementSize = IndexElementSize.SixteenBits
  /** The capacity, in indices. */
  readonly indexCount: number = 0
  /** Whether `getData` is allowed. */
  readonly bufferUsage: BufferUsage = BufferUsage.None
  /** @internal */
  readonly storage: BufferStorage
  /** @internal An upper bound on every index in the buffer, so that most draws can skip `getIndexRange`. */
  indexUpperBound = 0
  readonly #bytesPerIndex: number = 2
  /** The results of `getIndexRange` since the last write, keyed by start index. */
  readonly #rangeCache = new Map<number, { count: number; minIndex: number; maxIndex: number }>()

  /** Creates a zero-filled buffer of at most 1 GiB. */
  constructor(graphicsDevice: GraphicsDevice, type: IndexType, indexCount: number, usage?: BufferUsage)
  /** @internal */
  constructor(graphicsDevice: GraphicsDevice, type: IndexType, indexCount: number, usage: BufferUsage, dynamic: true)
  constructor(device: GraphicsDevice, type: IndexType, indexCount: number, usage = BufferUsage.None, dynamic = false) {
    const methodName = `new ${new.target.name}`
    const bytesPerIndex = getBytesPerIndex(methodName, type)
    const storage = new BufferStorage(
      methodName,
      getDeviceCore(new.target.name, device),
      bytesPerIndex,
      indexCount,
      usage,
      dynamic,
    )
    super(device, storage)
    this.indexElementSize = bytesPerIndex === 2 ? IndexElementSize.SixteenBits : IndexElementSize.ThirtyTwoBits
    this.indexCount = indexCount
    this.bufferUsage = usage
    this.storage = storage
    this.#bytesPerIndex = bytesPerIndex
    this.raiseResourceCreated()
  }

  /** Writes indices at the start of the buffer. A typed array must match the index size, or be a `Uint8Array`. */
  setData(data: IndexData | Uint8Array, startIndex?: number, elementCount?: number): void
  /** Writes indices at `offsetInBytes`. */
  setData(offsetInBytes: number, data: IndexData | Uint8Array, startIndex: number, elementCount: number): void
  setData(...args: unknown[]): void {
    const methodName = 'IndexBuffer.setData'
    const { data, start, count, slice, options } = this.#parseArguments(methodName, args)
    const isByteArray = data instanceof Uint8Array
    slice.set(
      isByteArray
        ? getByteView(data, start, count)
        : getByteView(toUnsignedIndices(methodName, data, start, count, this.#bytesPerIndex)),
    )
    this.storage.uploadSlice(slice, options)
    const writtenIndices = this.#getIndexView(
      slice.byteOffset / this.#bytesPerIndex,
      Math.ceil(slice.length / this.#bytesPerIndex),
    )
    this.indexUpperBound = Math.max(
      findMaxIndex(writtenIndices),
      writtenIndices.length < this.indexCount ? this.indexUpperBound : 0,
    )
    this.#rangeCache.clear()
  }

  /** Copies indices from the start of the buffer into `data`. */
  getData(
    data: Exclude<IndexData, readonly number[]> | Uint8Array | number[],
    startIndex?: number,
    elementCount?: number,
  ): void
  /** Copies indices from `offsetInBytes` into `data`. */
  getData(
    offsetInBytes: number,
    data: Exclude<IndexData, readonly number[]> | Uint8Array | number[],
    startIndex: number,
    elementCount: number,
  ): void
  getData(...args: unknown[]): void {
    const methodName = 'IndexBuffer.getData'
    this.storage.checkReadable(methodName)
    const { data, start, count, slice } = this.#parseArguments(methodName, args)
    if (isTypedArray(data)) {
      getByteView(data, start, count).set(slice)
      return
    }
    const indices = this.#getIndexView(slice.byteOffset / this.#bytesPerIndex, count)
    for (let i = 0; i < count; i++) (data as number[])[start + i] = indices[i]
  }

  /** @internal */
  getIndexRange(start: number, count: number): { minIndex: number; maxIndex: number } {
    let range = this.#rangeCache.get(start)
    if (range?.count !== count) {
      if (this.#rangeCache.size >= MAX_CACHED_RANGES) this.#rangeCache.clear()
      const indices = this.#getIndexView(start, count)
      range = { count, minIndex: findMinIndex(indices), maxIndex: findMaxIndex(indices) }
      this.#rangeCache.set(start, range)
    }
    return range
  }

  #getIndexView(start: number, count: number): Uint16Array | Uint32Array {
    const { buffer } = this.storage.bytes
    return this.#bytesPerIndex === 2
      ? new Uint16Array(buffer, 2 * start, count)
      : new Uint32Array(buffer, 4 * start, count)
  }

  #parseArguments(methodName: string, args: unknown[]) {
    this.checkNotDisposed(methodName)
    const normalizedArgs = (typeof args[0] === 'number' ? args : [0, ...args]) as TransferArguments
    const [offset, data, start = 0, elementCount, options = SetDataOptions.None] = normalizedArgs
    const count = checkSlice(methodName, data, start, elementCount)
    const bytesPerIndex = this.#bytesPerIndex
    const dataElementSize = isTypedArray(data) ? data.BYTES_PER_ELEMENT : bytesPerIndex
    if (dataElementSize !== bytesPerIndex && dataElementSize !== 1) {
      throw new ArgumentException(
        `${methodName}: ${8 * bytesPerIndex}-bit indices need a Uint${8 * bytesPerIndex}Array, not a ${data.constructor.name}`,
      )
    }
    if (checkInteger(`${methodName}: offsetInBytes`, offset, 0) % bytesPerIndex) {
      throw new ArgumentException(`${methodName}: offsetInBytes must be a multiple of ${bytesPerIndex}, not ${offset}`)
    }
    checkEnum(`${methodName}: options`, options, SetDataOptions, 'SetDataOptions')
    return { data, start, count, slice: this.storage.getSlice(methodName, offset, count * dataElementSize), options }
  }
}

function getBytesPerIndex(methodName: string, type: IndexType): 2 | 4 {
  if (type === Uint16Array || type === Int16Array) return 2
  if (type === Uint32Array || type === Int32Array) return 4
  const bytesPerIndex = checkEnum(`${methodName}: type`, type as IndexElementSize, IndexElementSize, 'IndexElementSize')
  return bytesPerIndex === IndexElementSize.SixteenBits ? 2 : 4
}
