import { checkInteger, checkNotNull } from '../core/checks.ts'
import { ArgumentException, ArgumentOutOfRangeException } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'

/** A numeric typed array. `setData`, `getData` and the draw calls copy its bytes without conversion. */
export type TypedArray =
  Uint8Array | Uint8ClampedArray | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array

export function isTypedArray(data: unknown): data is TypedArray {
  return ArrayBuffer.isView(data) && 'length' in data
}

/** Checks that `data` is an array or a typed array, and returns its length. */
export function getArrayLength(label: string, data: unknown): number {
  if (isTypedArray(data) || Array.isArray(data)) return data.length
  throw new ArgumentException(
    `${label} must be an array or a typed array, not ${formatValue(checkNotNull(label, data))}`,
  )
}

/** Validates `startIndex` and `elementCount`. Returns the element count, by default the remaining length of `data`. */
export function checkSlice(
  methodName: string,
  data: unknown,
  startIndex: number,
  elementCount: number | undefined,
): number {
  const length = getArrayLength(`${methodName}: data`, data)
  checkInteger(`${methodName}: startIndex`, startIndex, 0, length)
  const count = checkInteger(`${methodName}: elementCount`, elementCount ?? length - startIndex, 0)
  if (startIndex + count <= length) return count
  throw new ArgumentOutOfRangeException(
    `${methodName}: data is too short: it has ${length} elements, and ${count} from index ${startIndex} are needed`,
  )
}

/** Returns a byte view, not a copy, of `count` elements of `data` from index `start`. */
export function getByteView(data: TypedArray, start = 0, count = data.length - start): Uint8Array {
  const elementSize = data.BYTES_PER_ELEMENT
  return new Uint8Array(data.buffer, data.byteOffset + start * elementSize, count * elementSize)
}

/** Copies `rowCount` rows of `rowBytes` bytes. A pitch is the distance in bytes between the starts of two rows. */
export function copyRows(
  source: Uint8Array,
  sourcePitch: number,
  destination: Uint8Array,
  destinationPitch: number,
  rowBytes: number,
  rowCount: number,
): void {
  if (sourcePitch === rowBytes && destinationPitch === rowBytes) {
    destination.set(source.subarray(0, rowCount * rowBytes))
    return
  }
  for (
    let row = 0, sourceOffset = 0, destinationOffset = 0;
    row < rowCount;
    row++, sourceOffset += sourcePitch, destinationOffset += destinationPitch
  ) {
    // Allocating a subarray is slower than a short loop.
    if (rowBytes > 64) destination.set(source.subarray(sourceOffset, sourceOffset + rowBytes), destinationOffset)
    else for (let i = 0; i < rowBytes; i++) destination[destinationOffset + i] = source[sourceOffset + i]
  }
}
