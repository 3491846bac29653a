import { crc32 } from 'node:zlib'

/** A PNG file of `chunks`, in order, between the signature and IEND. */
export function createPngFile(chunks: Record<string, Uint8Array | number[]>): Buffer {
  const encodedChunks = Object.entries({ ...chunks, IEND: [] }).map(([type, data]) => createPngChunk(type, data))
  return Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), ...encodedChunks])
}

export function createPngChunk(type: string, data: Uint8Array | number[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), Buffer.from(data)])
  return Buffer.concat([encodeBigEndian(data.length), body, encodeBigEndian(crc32(body))])
}

/** The data of an IHDR chunk. */
export function createPngHeader(
  width: number,
  height: number,
  depth: number,
  colorType: number,
  interlace = 0,
): number[] {
  return [...encodeBigEndian(width, height), depth, colorType, 0, 0, interlace]
}

function encodeBigEndian(...values: number[]): Buffer {
  return Buffer.from(Uint32Array.from(values).buffer).swap32()
}
