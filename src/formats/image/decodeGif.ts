import type { Frame } from 'omggif'
import { getErrorMessage } from '../../core/errors.ts'
import type { CodecLoader } from '../../platform/Codecs.ts'
import { BinaryReader } from '../BinaryReader.ts'
import {
  checkCanvasSize,
  checkPixelDataSize,
  createCorruptImageError,
  describeSkippedFrames,
  type ImageFile,
} from './ImageFile.ts'

const MAX_CODES = 4096
/** A 12-bit code expands to fewer than 4,096 pixels. */
const MAX_PIXELS_PER_BYTE = (MAX_CODES * 8) / 12

/** Decodes the first frame of a GIF file. */
export function decodeGif(bytes: Uint8Array, loadCodec: CodecLoader): ImageFile {
  const { width, height, frame, frameCount } = readLayout(bytes, loadCodec)
  checkPixelDataSize('GIF', frame, frame.data_length, MAX_PIXELS_PER_BYTE)
  checkCanvasSize('GIF', { width, height }, Math.floor(bytes.length * MAX_PIXELS_PER_BYTE))
  const palette = bytes.subarray(frame.palette_offset ?? bytes.length)
  const indices = decompressLzw(new BinaryReader(bytes.subarray(frame.data_offset)), frame.width * frame.height)

  const pixels = new Uint8Array(width * height * 4)
  const visibleWidth = Math.min(frame.width, width - frame.x)
  getRowOrder(frame).forEach((y, row) => {
    for (let x = 0, targetOffset = ((frame.y + y) * width + frame.x) * 4; x < visibleWidth; x++, targetOffset += 4) {
      const index = indices[row * frame.width + x]
      if (index === frame.transparent_index) continue
      for (let channel = 0; channel < 3; channel++) pixels[targetOffset + channel] = palette[index * 3 + channel]
      pixels[targetOffset + 3] = 255
    }
  })
  return { faces: [[{ width, height, pixels }]], skippedData: describeSkippedFrames(frameCount) }
}

function readLayout(
  bytes: Uint8Array,
  loadCodec: CodecLoader,
): { width: number; height: number; frame: Frame; frameCount: number } {
  const { GifReader } = loadCodec('gif')
  try {
    const gif = new GifReader(bytes)
    return { width: gif.width, height: gif.height, frame: gif.frameInfo(0), frameCount: gif.numFrames() }
  } catch (cause) {
    throw createCorruptImageError('GIF', getErrorMessage(cause), cause)
  }
}

/** Returns the frame's row indices in storage order. */
function getRowOrder({ height, interlaced }: Frame): number[] {
  const rows = Array.from({ length: height }, (_, y) => y)
  const getInterlacePass = (y: number) => [8, 4, 2, 1].findIndex((step) => y % step === 0)
  return interlaced ? rows.sort((a, b) => getInterlacePass(a) - getInterlacePass(b)) : rows
}

/** Replaces omggif's decompression, which enters an infinite loop on some corrupt codes. */
function decompressLzw(reader: BinaryReader, pixelCount: number): Uint8Array {
  const createLzwError = (reason: string) => createCorruptImageError('GIF', `the LZW ${reason}`)
  const minCodeSize = reader.readByte()
  if (minCodeSize > 8) throw createLzwError(`minimum code size is ${minCodeSize} bits, and the limit is 8`)
  const compressedBytes = new Uint8Array(reader.remaining)
  let byteCount = 0
  for (let blockSize = reader.readByte(); blockSize > 0; byteCount += blockSize, blockSize = reader.readByte()) {
    compressedBytes.set(reader.readBytes(blockSize), byteCount)
  }

  const output = new Uint8Array(pixelCount)
  const clearCode = 1 << minCodeSize
  // A dictionary entry is one code's output plus the first byte of the next, so it is a range of `output`.
  const entryOffsets = new Int32Array(MAX_CODES + 1)
  let nextCode = clearCode + 1
  for (let outputOffset = 0, bitOffset = 0; outputOffset < pixelCount; ) {
    const codeSize = Math.min(32 - Math.clz32(nextCode), 12)
    if (bitOffset + codeSize > byteCount * 8)
      throw createLzwError(`data ends after ${outputOffset} of ${pixelCount} pixels`)
    const bitBuffer =
      compressedBytes[bitOffset >> 3] |
      (compressedBytes[(bitOffset >> 3) + 1] << 8) |
      (compressedBytes[(bitOffset >> 3) + 2] << 16)
    const code = (bitBuffer >> (bitOffset & 7)) & ((1 << codeSize) - 1)
    bitOffset += codeSize
    if (code === clearCode) {
      nextCode = clearCode + 1
      continue
    }
    if (code === clearCode + 1) throw createLzwError(`end code occurs after ${outputOffset} of ${pixelCount} pixels`)
    if (code > nextCode) throw createLzwError(`code ${code} exceeds the highest defined code, ${nextCode}`)
    if (nextCode < MAX_CODES) entryOffsets[++nextCode] = outputOffset
    if (code < clearCode) output[outputOffset++] = code
    else
      for (let sourceOffset = entryOffsets[code]; sourceOffset <= entryOffsets[code + 1] && outputOffset < pixelCount; )
        output[outputOffset++] = output[sourceOffset++]
  }
  return output
}
