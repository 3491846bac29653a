import { getErrorMessage } from '../../core/errors.ts'
import type { Bitmap, Size } from '../../core/imageTypes.ts'
import type { CodecLoader } from '../../platform/Codecs.ts'
import { createView, readFourCc } from '../binary.ts'
import {
  checkCanvasSize,
  checkImageSize,
  checkPixelDataSize,
  createCorruptImageError,
  describeSkippedFrames,
  type ImageFile,
  readExifOrientation,
} from './ImageFile.ts'
import { WasmCodec } from './WasmCodec.ts'

/** The prediction modes of a lossy 16x16 macroblock take more than one bit. */
const MAX_LOSSY_PIXELS_PER_BYTE = 2048
const FRAME_HEADER_BYTES = 16
const NO_BLENDING_FLAG = 2

interface LibWebp {
  /** Returns the address of the pixels, or 0 on failure. */
  WebPDecodeRGBA(inputAddress: number, inputLength: number, widthAddress: number, heightAddress: number): number
}

interface Chunk {
  readonly type: string
  readonly data: Uint8Array
}

/** Decodes a WebP file, or the first frame of an animated one. */
export function decodeWebp(bytes: Uint8Array, loadCodec: CodecLoader): ImageFile {
  const chunks = readChunks(bytes.subarray(12, 8 + createView(bytes).getUint32(4, true)))
  const frames = chunks.filter(({ type }) => type === 'ANMF')
  const frameData = frames[0]?.data.subarray(FRAME_HEADER_BYTES)
  const size = readBitstreamSize(frameData ? readChunks(frameData) : chunks)
  const header = chunks.find(({ type, data }) => type === 'VP8X' && data.length >= 10)?.data
  const canvasSize = header ? { width: readUint24(header, 4) + 1, height: readUint24(header, 7) + 1 } : size
  checkCanvasSize('WebP', canvasSize, size.width * size.height)
  // libwebp accepts a frame's ALPH, VP8 and VP8L chunks without a container.
  const image = decodeBitstream(frameData ?? bytes, size, loadCodec)
  const exif = chunks.find(({ type }) => type === 'EXIF')
  return {
    faces: [[frameData ? drawFrame(image, frames[0].data, canvasSize) : image]],
    orientation: exif && readExifOrientation(exif.data),
    skippedData: describeSkippedFrames(frames.length),
  }
}

function decodeBitstream(bytes: Uint8Array, { width, height }: Size, loadCodec: CodecLoader): Bitmap {
  const codec = new WasmCodec<LibWebp>(loadCodec('webpDecoder'))
  const inputAddress = codec.copyToHeap(bytes)
  let outputAddress: number
  try {
    outputAddress = codec.exports.WebPDecodeRGBA(inputAddress, bytes.length, 0, 0) >>> 0
  } catch (cause) {
    throw createCorruptImageError('WebP', getErrorMessage(cause), cause)
  }
  if (outputAddress === 0) throw createCorruptImageError('WebP', 'the VP8, VP8L or ALPH data is invalid')
  return { width, height, pixels: codec.copyFromHeap(outputAddress, 4 * width * height) }
}

/** Draws `frame` on a transparent canvas, at the position in its ANMF `header`. */
function drawFrame(frame: Bitmap, header: Uint8Array, { width, height }: Size): Bitmap {
  const [left, top] = [2 * readUint24(header, 0), 2 * readUint24(header, 3)]
  if (left + frame.width > width || top + frame.height > height) {
    throw createCorruptImageError(
      'WebP',
      `the ${frame.width}x${frame.height} frame at (${left}, ${top}) exceeds the ${width}x${height} canvas`,
    )
  }
  if (!(header[FRAME_HEADER_BYTES - 1] & NO_BLENDING_FLAG)) {
    // Blending a transparent pixel leaves the canvas unchanged.
    for (let offset = 0; offset < frame.pixels.length; offset += 4) {
      if (frame.pixels[offset + 3] === 0) frame.pixels[offset] = frame.pixels[offset + 1] = frame.pixels[offset + 2] = 0
    }
  }
  if (frame.width === width && frame.height === height) return frame
  const pixels = new Uint8Array(4 * width * height)
  const pitch = 4 * frame.width
  for (let y = 0; y < frame.height; y++) {
    pixels.set(frame.pixels.subarray(y * pitch, (y + 1) * pitch), 4 * ((top + y) * width + left))
  }
  return { width, height, pixels }
}

function readUint24(bytes: Uint8Array, offset: number): number {
  return bytes[offset] | (bytes[offset + 1] << 8) | (bytes[offset + 2] << 16)
}

function readChunks(bytes: Uint8Array): Chunk[] {
  const chunks: Chunk[] = []
  for (let offset = 0; offset + 8 <= bytes.length; ) {
    const type = readFourCc(bytes, offset)
    const byteLength = createView(bytes).getUint32(offset + 4, true)
    const data = bytes.subarray(offset + 8, offset + 8 + byteLength)
    if (data.length < byteLength)
      throw createCorruptImageError('WebP', `a chunk has ${data.length} of ${byteLength} bytes`)
    chunks.push({ type, data })
    offset += 8 + byteLength + (byteLength % 2)
  }
  return chunks
}

function readBitstreamSize(chunks: readonly Chunk[]): Size {
  const chunk = chunks.find(({ type }) => type === 'VP8 ' || type === 'VP8L')
  if (!chunk || chunk.data.length < (chunk.type === 'VP8L' ? 5 : 10)) {
    throw createCorruptImageError('WebP', 'the file has no complete VP8 or VP8L chunk')
  }
  const view = createView(chunk.data)
  if (chunk.type === 'VP8L') {
    // A lossless image of one colour takes 0 bits per pixel, so any size is possible.
    const bits = view.getUint32(1, true)
    const size = { width: (bits & 0x3fff) + 1, height: ((bits >> 14) & 0x3fff) + 1 }
    checkImageSize(size.width, size.height)
    return size
  }
  const size = { width: view.getUint16(6, true) & 0x3fff, height: view.getUint16(8, true) & 0x3fff }
  checkPixelDataSize('WebP', size, chunk.data.length, MAX_LOSSY_PIXELS_PER_BYTE)
  return size
}
