import { checkInteger } from '../../core/checks.ts'
import { ArgumentException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'

/** An array of vertex indices, which are non-negative integers. */
export type IndexData = Uint16Array | Int16Array | Uint32Array | Int32Array | readonly number[]

/** Returns a range of `data` as unsigned indices: a view of a typed array, or a copy that uses `bytesPerIndex`. */
export function toUnsignedIndices(
  methodName: string,
  data: IndexData,
  start: number,
  count: number,
  bytesPerIndex: number,
): Uint16Array | Uint32Array {
  if (data instanceof Uint16Array || data instanceof Int16Array) {
    return new Uint16Array(data.buffer, data.byteOffset + 2 * start, count)
  }
  if (data instanceof Uint32Array || data instanceof Int32Array) {
    return new Uint32Array(data.buffer, data.byteOffset + 4 * start, count)
  }
  if (!Array.isArray(data)) {
    throw new ArgumentException(
      `${methodName}: indices must be numbers or a 16-bit or 32-bit array, not ${formatValue(data)}`,
    )
  }
  const indices = bytesPerIndex === 2 ? new Uint16Array(count) : new Uint32Array(count)
  for (let i = 0; i < count; i++) {
    const index = data[start + i]
    indices[i] = index
    if (indices[i] !== index)
      checkInteger(`${methodName}: the index at position ${start + i}`, index, 0, 256 ** bytesPerIndex - 1)
  }
  return indices
}

export function findMaxIndex(indices: Uint16Array | Uint32Array): number {
  let maxIndex = 0
  for (let i = 0; i < indices.length; i++) if (indices[i] > maxIndex) maxIndex = indices[i]
  return maxIndex
}

export function findMinIndex(indices: Uint16Array | Uint32Array): number {
  let minIndex = indices[0]
  for (let i = 1; i < indices.length; i++) if (indices[i] < minIndex) minIndex = indices[i]
  return minIndex
}
