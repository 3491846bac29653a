import { getErrorMessage, NotSupportedException } from '../../core/errors.ts'
import type { Size } from '../../core/imageTypes.ts'
import type { CodecLoader, Codecs } from '../../platform/Codecs.ts'
import { createView, readFourCc, startsWith } from '../binary.ts'
import {
  checkPixelDataSize,
  createCorruptImageError,
  describeSkippedFrames,
  type ImageFile,
  readExifOrientation,
} from './ImageFile.ts'
import { createPalette, expandIndices, packTexel } from './pixels.ts'
import { unfilterBytes, unfilterTexels, unfilterTrueColor } from './pngScanlines.ts'

export const PNG_SIGNATURE = '\x89PNG\r\n\x1a\n'
export const PngColorType = { Grey: 0, Rgb: 2, Palette: 3, GreyAlpha: 4, Rgba: 6 }
const COLOR_TYPE_LAYOUTS = new Map([
  [PngColorType.Grey, { channelCount: 1, bitDepths: [1, 2, 4, 8, 16] }],
  [PngColorType.Rgb, { channelCount: 3, bitDepths: [8, 16] }],
  [PngColorType.Palette, { channelCount: 1, bitDepths: [1, 2, 4, 8] }],
  [PngColorType.GreyAlpha, { channelCount: 2, bitDepths: [8, 16] }],
  [PngColorType.Rgba, { channelCount: 4, bitDepths: [8, 16] }],
])
/** Two bits of deflate can encode a match of 258 bytes. */
const MAX_DEFLATE_RATIO = 1032
/** Some encoders store data after the last scanline, which is ignored. */
const MAX_SURPLUS_BYTES = 1 << 24
const ZLIB_HEADER_BYTES = 2
const ZLIB_METHOD_DEFLATE = 8
/** The chunks that determine the pixels, whose CRCs are verified. */
const PIXEL_CHUNK_TYPES = ['IHDR', 'PLTE', 'tRNS', 'IDAT']

type Pass = readonly [left: number, top: number, columnStep: number, rowStep: number]
const ADAM7_PASSES: Pass[] = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
]

interface Header extends Size {
  readonly bitDepth: number
  readonly colorType: number
  readonly channelCount: number
  readonly isInterlaced: boolean
}

interface Chunks {
  /** The contents of the IDAT chunks. */
  readonly imageData: Uint8Array[]
  palette?: Uint8Array
  transparency?: Uint8Array
  orientation?: number
  frameCount: number
}

/** Decodes a PNG file, or the default image of an APNG file. */
export function decodePng(bytes: Uint8Array, loadCodec: CodecLoader): ImageFile {
  const header = readHeader(bytes)
  const zlib = loadCodec('zlib')
  const chunks = readChunks(bytes, header, zlib)
  const { width, height } = header
  return {
    faces: [[{ width, height, pixels: decodePixels(header, chunks, zlib) }]],
    orientation: chunks.orientation,
    skippedData: describeSkippedFrames(chunks.frameCount),
  }
}

function readHeader(bytes: Uint8Array): Header {
  if (readFourCc(bytes, 12) === 'CgBI') {
    throw new NotSupportedException(
      "the image is Apple's CgBI variant of PNG. Use the PNG file from before Xcode's build",
    )
  }
  if (bytes.length < 33 || readFourCc(bytes, 12) !== 'IHDR') throw createPngError('the IHDR chunk is incomplete')
  if (!startsWith(bytes, PNG_SIGNATURE)) throw createPngError('the signature is invalid')
  const view = createView(bytes)
  const [bitDepth, colorType, compression, filter, interlace] = bytes.subarray(24, 29)
  const layout = COLOR_TYPE_LAYOUTS.get(colorType)
  if (!layout?.bitDepths.includes(bitDepth)) {
    throw createPngError(`colour type ${colorType} with bit depth ${bitDepth} is invalid`)
  }
  if (compression > 0 || filter > 0 || interlace > 1) {
    throw createPngError(
      `compression method ${compression} with filter method ${filter} and interlace method ${interlace} is invalid`,
    )
  }
  const [width, height] = [view.getUint32(16), view.getUint32(20)]
  return { width, height, bitDepth, colorType, channelCount: layout.channelCount, isInterlaced: interlace === 1 }
}

/** Reads the chunks, and checks that the image data can encode the size that `header` declares. */
function readChunks(bytes: Uint8Array, header: Header, zlib: Codecs['zlib']): Chunks {
  const view = createView(bytes)
  const chunks: Chunks = { imageData: [], frameCount: 1 }
  let dataByteCount = 0
  let corruptionReason: string | undefined
  for (let offset = 8; offset + 8 <= bytes.length; offset += 12 + view.getUint32(offset)) {
    const type = readFourCc(bytes, offset + 4)
    if (type === 'IEND') break
    const end = offset + 8 + view.getUint32(offset)
    const data = bytes.subarray(offset + 8, end)
    if (type === 'IDAT') {
      chunks.imageData.push(data)
      dataByteCount += data.length
    }
    // Each animation frame has an fcTL chunk. An fcTL that precedes IDAT describes the default image.
    if (type === 'fcTL' && dataByteCount > 0) chunks.frameCount++
    if (type === 'eXIf') chunks.orientation = readExifOrientation(data)
    if (type === 'PLTE') chunks.palette ??= data
    if (type === 'tRNS' && dataByteCount === 0) chunks.transparency ??= data
    if (!PIXEL_CHUNK_TYPES.includes(type)) {
      // A capital first letter marks a chunk that a decoder must understand.
      if (dataByteCount === 0 && /^[A-Z]/.test(type))
        corruptionReason ??= `the critical chunk ${JSON.stringify(type)} is unknown`
    } else if (end + 12 > bytes.length) corruptionReason ??= `the file ends in or directly after the ${type} chunk`
    else if (zlib.computeCrc32(bytes.subarray(offset + 4, end)) !== view.getUint32(end)) {
      corruptionReason ??= `the ${type} chunk has an incorrect CRC`
    }
  }
  checkPixelDataSize('PNG', header, dataByteCount, (8 * MAX_DEFLATE_RATIO) / (header.bitDepth * header.channelCount))
  if (corruptionReason) throw createPngError(corruptionReason)
  return chunks
}

function decodePixels(header: Header, chunks: Chunks, zlib: Codecs['zlib']): Uint8Array {
  const { width, height, bitDepth, channelCount, isInterlaced } = header
  const passes = (isInterlaced ? ADAM7_PASSES : [[0, 0, 1, 1] as const])
    .map(([left, top, columnStep, rowStep]) => {
      const columnCount = Math.ceil((width - left) / columnStep)
      const rowCount = Math.ceil((height - top) / rowStep)
      const rowLength = Math.ceil((columnCount * channelCount * bitDepth) / 8)
      return { left, top, columnStep, rowStep, columnCount, rowCount, rowLength }
    })
    .filter(({ columnCount, rowCount }) => columnCount > 0 && rowCount > 0)
  const byteCount = passes.reduce((sum, { rowCount, rowLength }) => sum + rowCount * (1 + rowLength), 0)
  let data = inflateImageData(chunks.imageData, byteCount, zlib)
  const isTrueColor = bitDepth === 8 && (channelCount === 4 || (channelCount === 3 && !chunks.transparency))
  if (isTrueColor && !isInterlaced) return unfilterTrueColor(data, width, height, channelCount)

  const expandRow = createRowExpander(header, chunks)
  const texels = new Int32Array(width * height)
  for (const { left, top, columnStep, rowStep, columnCount, rowLength } of passes) {
    let [row, rowAbove] = [new Int32Array(columnCount), new Int32Array(columnCount)]
    let samplesAbove: Uint8Array = new Uint8Array(rowLength)
    for (let y = top; y < height; y += rowStep, data = data.subarray(1 + rowLength)) {
      if (isTrueColor) {
        ;[row, rowAbove] = [rowAbove, row]
        unfilterTexels(createView(data), 0, channelCount, row, rowAbove)
      } else {
        const samples = data.subarray(1, 1 + rowLength)
        unfilterBytes(data[0], samples, samplesAbove, Math.ceil((channelCount * bitDepth) / 8))
        expandRow(samples, row)
        samplesAbove = samples
      }
      if (columnStep === 1) texels.set(row, y * width)
      else scatterRow(row, texels, y * width + left, columnStep)
    }
  }
  return new Uint8Array(texels.buffer)
}

function scatterRow(row: Int32Array, texels: Int32Array, startIndex: number, step: number): void {
  for (let x = 0; x < row.length; x++) texels[startIndex + x * step] = row[x]
}

/** The Adler-32 checksum is not verified: the chunks have CRCs, and some encoders write an incorrect one. */
function inflateImageData(imageData: readonly Uint8Array[], byteCount: number, zlib: Codecs['zlib']): Uint8Array {
  const stream = imageData.length === 1 ? imageData[0] : concatenateBytes(imageData)
  if ((stream[0] & 15) !== ZLIB_METHOD_DEFLATE || (256 * stream[0] + stream[1]) % 31 !== 0) {
    throw createPngError('the image data has no valid zlib header')
  }
  let data: Uint8Array
  try {
    data = zlib.inflateRaw(stream.subarray(ZLIB_HEADER_BYTES), byteCount, byteCount + MAX_SURPLUS_BYTES)
  } catch (cause) {
    throw createPngError(`the image data cannot be decompressed (${getErrorMessage(cause)})`, cause)
  }
  if (data.length < byteCount) throw createPngError(`the image data has ${data.length} of ${byteCount} bytes`)
  return data
}

function concatenateBytes(parts: readonly Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0))
  let offset = 0
  for (const part of parts) {
    bytes.set(part, offset)
    offset += part.length
  }
  return bytes
}

/** Returns a function that converts an unfiltered scanline to `row.length` RGBA8 texels. */
function createRowExpander(header: Header, chunks: Chunks): (samples: Uint8Array, row: Int32Array) => void {
  const { bitDepth, channelCount } = header
  const colorKey = readColorKey(header, chunks)
  if (channelCount === 1 && bitDepth <= 8) {
    const palette =
      header.colorType === PngColorType.Palette ? readPalette(chunks) : createGreyPalette(bitDepth, colorKey)
    return (samples, row) => expandIndices(samples, bitDepth, palette, row)
  }
  if (channelCount === 2 && bitDepth === 8) return expandGreyAlpha
  const [redKey, greenKey, blueKey] = colorKey
  const sampleBytes = bitDepth / 8
  const colorStep = channelCount >= 3 ? sampleBytes : 0
  const alphaOffset = channelCount % 2 === 0 ? (channelCount - 1) * sampleBytes : 0
  const lastByteOffset = sampleBytes - 1
  return (samples, row) => {
    for (let x = 0, offset = 0; x < row.length; x++, offset += channelCount * sampleBytes) {
      const red = readSample(samples, offset, lastByteOffset)
      const green = readSample(samples, offset + colorStep, lastByteOffset)
      const blue = readSample(samples, offset + 2 * colorStep, lastByteOffset)
      let alpha = alphaOffset > 0 ? readSample(samples, offset + alphaOffset, lastByteOffset) : 0xffff
      if (red === redKey && green === greenKey && blue === blueKey) alpha = 0
      row[x] = packTexel(narrowSample(red), narrowSample(green), narrowSample(blue), narrowSample(alpha))
    }
  }
}

function expandGreyAlpha(samples: Uint8Array, row: Int32Array): void {
  for (let x = 0; x < row.length; x++) row[x] = (samples[2 * x] * 0x10101) | (samples[2 * x + 1] << 24)
}

/** Reads a sample as 16 bits. With a `lastByteOffset` of 0, an 8-bit sample is scaled by repeating it. */
function readSample(samples: Uint8Array, offset: number, lastByteOffset: number): number {
  return (samples[offset] << 8) | samples[offset + lastByteOffset]
}

/** Rounds a 16-bit sample to 8 bits. */
function narrowSample(sample: number): number {
  return (sample * 255 + 32_895) >> 16
}

/** Returns the red, green and blue of the transparent colour as `readSample` reads them, or -1 if there is none. */
function readColorKey({ colorType, bitDepth, channelCount }: Header, { transparency }: Chunks): number[] {
  const canHaveKey = colorType === PngColorType.Grey || colorType === PngColorType.Rgb
  if (!canHaveKey || !transparency || transparency.length < 2 * channelCount) return [-1, -1, -1]
  const lastByteOffset = bitDepth === 16 ? 1 : 0
  return [0, 1, 2].map((channel) =>
    readSample(transparency, 2 * (channel % channelCount) + 1 - lastByteOffset, lastByteOffset),
  )
}

function readPalette({ palette, transparency }: Chunks): Int32Array {
  if (!palette) throw createPngError('the file has palette indices and no PLTE chunk')
  return createPalette(palette.length / 3, (i) =>
    packTexel(palette[3 * i], palette[3 * i + 1], palette[3 * i + 2], transparency?.[i] ?? 255),
  )
}

function createGreyPalette(bitDepth: number, [key]: number[]): Int32Array {
  return createPalette(1 << bitDepth, (i) => {
    const level = (i * 255) / ((1 << bitDepth) - 1)
    return packTexel(level, level, level, i === key >> 8 ? 0 : 255)
  })
}

function createPngError(reason: string, cause?: unknown): Error {
  return createCorruptImageError('PNG', reason, cause)
}
