/** Creates a `DataView` over the same range of memory as `bytes`. */
export function createView(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength)
}

/** Reads the four-character code at `offset`, such as a RIFF chunk ID or an OpenType tag. */
export function readFourCc(bytes: Uint8Array, offset: number): string {
  return String.fromCharCode(...bytes.subarray(offset, offset + 4))
}

/** Whether `bytes` contains `signature` at `offset`. Each character of `signature` represents one byte. */
export function startsWith(bytes: Uint8Array, signature: string, offset = 0): boolean {
  return [...signature].every((character, index) => bytes[offset + index] === character.charCodeAt(0))
}
