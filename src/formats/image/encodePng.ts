import type { Bitmap } from '../../core/imageTypes.ts'
import type { CodecLoader } from '../../platform/Codecs.ts'
import { createView } from '../binary.ts'
import { PNG_SIGNATURE, PngColorType } from './decodePng.ts'
import { PngFilter } from './pngScanlines.ts'

/** The length, type and CRC of a chunk. */
const CHUNK_OVERHEAD_BYTES = 12

/** Encodes an 8-bit RGBA PNG file. A fixed filter is several times faster than choosing one for each scanline. */
export function encodePng(bitmap: Bitmap, loadCodec: CodecLoader): Uint8Array {
  const zlib = loadCodec('zlib')
  const header = Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 0, 8, PngColorType.Rgba, 0, 0, 0)
  createView(header).setUint32(0, bitmap.width)
  createView(header).setUint32(4, bitmap.height)
  const chunks = Object.entries({ IHDR: header, IDAT: zlib.deflate(filterScanlines(bitmap)), IEND: new Uint8Array() })

  let offset = PNG_SIGNATURE.length
  const file = new Uint8Array(chunks.reduce((sum, [, data]) => sum + CHUNK_OVERHEAD_BYTES + data.length, offset))
  const view = createView(file)
  file.set(encodeLatin1(PNG_SIGNATURE))
  for (const [type, data] of chunks) {
    const end = offset + 8 + data.length
    view.setUint32(offset, data.length)
    file.set(encodeLatin1(type), offset + 4)
    file.set(data, offset + 8)
    view.setUint32(end, zlib.computeCrc32(file.subarray(offset + 4, end)))
    offset = end + 4
  }
  return file
}

function filterScanlines({ width, height, pixels }: Bitmap): Uint8Array {
  const pitch = 4 * width
  const scanlines = new Uint8Array((1 + pitch) * height)
  for (let y = 0, offset = 0; y < height; y++) {
    scanlines[offset++] = PngFilter.Sub
    const start = y * pitch
    for (let i = start; i < start + 4; i++) scanlines[offset++] = pixels[i]
    for (let i = start + 4; i < start + pitch; i++) scanlines[offset++] = pixels[i] - pixels[i - 4]
  }
  return scanlines
}

function encodeLatin1(text: string): Uint8Array {
  return Uint8Array.from(text, (character) => character.charCodeAt(0))
}
