/** Random access to a file's bytes, so that a song or an installed font need not be fully loaded into memory. */
export interface ByteSource {
  readonly length: number
  /** Reads `count` bytes at `position`, or fewer at end of file. The result may be a view of `scratchBuffer`. */
  read(position: number, count: number, scratchBuffer?: Uint8Array): Uint8Array
}

export function createMemorySource(bytes: Uint8Array): ByteSource {
  return { length: bytes.length, read: (position, count) => bytes.subarray(position, position + count) }
}

/** Joins `chunks` in a new array, which is padded with zeros to `length`. */
export function concatBytes(
  chunks: readonly Uint8Array[],
  length = chunks.reduce((sum, chunk) => sum + chunk.length, 0),
): Uint8Array {
  const bytes = new Uint8Array(length)
  let offset = 0
  for (const chunk of chunks) {
    bytes.set(chunk, offset)
    offset += chunk.length
  }
  return bytes
}
