import { NotSupportedException } from '../../core/errors.ts'
import type { Size } from '../../core/imageTypes.ts'
import type { CodecLoader } from '../../platform/Codecs.ts'
import { createView } from '../binary.ts'
import { decodeJpeg } from './decodeJpeg.ts'
import { decodePng } from './decodePng.ts'
import { checkCanvasSize, checkPixelDataSize, createCorruptImageError, type ImageFile } from './ImageFile.ts'
import { type ChannelMasks, createPalette, expandIndices, packTexel, unpackPixels } from './pixels.ts'

const Compression = { None: 0, Rle8: 1, Rle4: 2, BitFields: 3, Jpeg: 4, Png: 5 }
/** Indexed by compression. */
const VALID_BIT_DEPTHS = [[1, 2, 4, 8, 16, 24, 32], [8], [4], [16, 32]]
const UNSUPPORTED_COMPRESSIONS: Record<number, string | undefined> = {
  6: 'BI_ALPHABITFIELDS compression',
  11: 'CMYK colour',
  12: 'run-length-encoded CMYK colour',
  13: 'run-length-encoded CMYK colour',
}
const FILE_HEADER_BYTES = 14
const CORE_HEADER_BYTES = 12
const OS2_HEADER_SIZES = [16, 64]
const HEADER_SIZES = [CORE_HEADER_BYTES, 40, 52, 56, 108, 124]
const MIN_HEADER_BYTES_WITH_ALPHA = 56
const MASKS_OFFSET = 54
/** Two bytes encode a run of up to 255 pixels. */
const MAX_RLE_PIXELS_PER_BYTE = 128
const RleEscape = { EndOfLine: 0, EndOfBitmap: 1, Delta: 2 }

interface Header extends Size {
  readonly headerSize: number
  readonly bitsPerPixel: number
  readonly compression: number
  readonly isTopDown: boolean
}

/** Decodes a BMP file, including one that wraps a PNG or JPEG image. */
export function decodeBmp(bytes: Uint8Array, loadCodec: CodecLoader): ImageFile {
  const header = readHeader(bytes)
  const { width, height, bitsPerPixel, compression } = header
  const data = bytes.subarray(createView(bytes).getUint32(10, true))
  if (compression === Compression.Png) return decodePng(data, loadCodec)
  if (compression === Compression.Jpeg) return decodeJpeg(data, loadCodec)
  const variant = UNSUPPORTED_COMPRESSIONS[compression] ?? (bitsPerPixel === 64 ? '64 bits per pixel' : undefined)
  if (variant) throw createUnsupportedError(variant)
  if (!VALID_BIT_DEPTHS[compression]?.includes(bitsPerPixel)) {
    throw createBmpError(`compression ${compression} with ${bitsPerPixel} bits per pixel is invalid`)
  }
  const isRle = compression === Compression.Rle8 || compression === Compression.Rle4
  const texels = isRle ? decodeRuns(bytes, data, header) : decodeRows(bytes, data, header)
  return { faces: [[{ width, height, pixels: new Uint8Array(texels.buffer) }]], skippedData: [] }
}

function readHeader(bytes: Uint8Array): Header {
  const view = createView(bytes)
  const hasCoreHeader = bytes[FILE_HEADER_BYTES] === CORE_HEADER_BYTES
  if (OS2_HEADER_SIZES.includes(bytes[FILE_HEADER_BYTES])) throw createUnsupportedError('an OS/2 2.x header')
  if (bytes.length < (hasCoreHeader ? 26 : 54)) throw createBmpError('the header is incomplete')
  const headerSize = view.getUint32(FILE_HEADER_BYTES, true)
  if (!HEADER_SIZES.includes(headerSize)) throw createUnsupportedError(`a header of ${headerSize} bytes`)
  const planeCount = view.getUint16(hasCoreHeader ? 22 : 26, true)
  if (planeCount !== 1) throw createBmpError(`the header declares ${planeCount} planes instead of 1`)
  const [width, signedHeight, bitsPerPixel, compression] = hasCoreHeader
    ? [view.getUint16(18, true), view.getUint16(20, true), view.getUint16(24, true), Compression.None]
    : [view.getInt32(18, true), view.getInt32(22, true), view.getUint16(28, true), view.getUint32(30, true)]
  return { width, height: Math.abs(signedHeight), headerSize, bitsPerPixel, compression, isTopDown: signedHeight < 0 }
}

function readPalette(bytes: Uint8Array, { headerSize, bitsPerPixel }: Header): Int32Array {
  const hasCoreHeader = headerSize === CORE_HEADER_BYTES
  const maxColorCount = 1 << bitsPerPixel
  const colorCount = (hasCoreHeader ? 0 : createView(bytes).getUint32(46, true)) || maxColorCount
  if (colorCount > maxColorCount) {
    throw createBmpError(`the palette has ${colorCount} colours, and ${bitsPerPixel} bits can index ${maxColorCount}`)
  }
  const stride = hasCoreHeader ? 3 : 4
  const entries = bytes.subarray(FILE_HEADER_BYTES + headerSize)
  if (entries.length < colorCount * stride) throw createBmpError('the palette is incomplete')
  return createPalette(colorCount, (i) =>
    packTexel(entries[i * stride + 2], entries[i * stride + 1], entries[i * stride], 255),
  )
}

function readMasks(bytes: Uint8Array, data: Uint8Array, header: Header): ChannelMasks {
  const { headerSize, bitsPerPixel, compression } = header
  if (compression === Compression.None) {
    if (bitsPerPixel === 16) return [0x7c00, 0x3e0, 0x1f, 0]
    return [0xff0000, 0xff00, 0xff, bitsPerPixel === 32 && hasAlphaBytes(data, header) ? 0xff000000 : 0]
  }
  const hasAlphaMask = headerSize >= MIN_HEADER_BYTES_WITH_ALPHA
  if (bytes.length < MASKS_OFFSET + (hasAlphaMask ? 16 : 12)) throw createBmpError('the header is incomplete')
  const readMask = (channel: number) => {
    const mask = createView(bytes).getUint32(MASKS_OFFSET + 4 * channel, true)
    const isContiguous = ((mask + (mask & -mask)) & mask) === 0
    if (!isContiguous || mask >= 2 ** bitsPerPixel || (mask === 0 && channel < 3)) {
      throw createBmpError(`the channel mask 0x${mask.toString(16)} is invalid for ${bitsPerPixel} bits per pixel`)
    }
    // A wider channel is truncated to its 8 most significant bits.
    return mask & (0xff000000 >>> Math.clz32(mask))
  }
  return [readMask(0), readMask(1), readMask(2), hasAlphaMask ? readMask(3) : 0]
}

/**
 * Photoshop and .NET store alpha in the fourth byte of an uncompressed 32-bit BMP, which the format reserves. Encoders
 * that do not use that byte write 0.
 */
function hasAlphaBytes(data: Uint8Array, { width, height }: Size): boolean {
  for (let offset = 3; offset < 4 * width * height; offset += 4) if (data[offset] > 0) return true
  return false
}

/** Returns the texels of the row that the file stores at `storedIndex`. */
function getRow(texels: Int32Array, { width, height, isTopDown }: Header, storedIndex: number): Int32Array {
  const y = isTopDown ? storedIndex : height - 1 - storedIndex
  return texels.subarray(y * width, (y + 1) * width)
}

function decodeRows(bytes: Uint8Array, data: Uint8Array, header: Header): Int32Array {
  const { width, height, bitsPerPixel } = header
  checkPixelDataSize('BMP', header, data.length, 8 / bitsPerPixel)
  const rowLength = Math.ceil((width * bitsPerPixel) / 8)
  const pitch = 4 * Math.ceil(rowLength / 4)
  const byteCount = (height - 1) * pitch + rowLength
  if (data.length < byteCount) throw createBmpError(`the pixel data has ${data.length} of ${byteCount} bytes`)
  const palette = bitsPerPixel <= 8 ? readPalette(bytes, header) : undefined
  const masks = palette ? undefined : readMasks(bytes, data, header)
  const texels = new Int32Array(width * height)
  for (let index = 0; index < height; index++) {
    const storedRow = data.subarray(index * pitch, index * pitch + rowLength)
    const row = getRow(texels, header, index)
    if (palette) expandIndices(storedRow, bitsPerPixel, palette, row)
    else if (bitsPerPixel === 24) expandBgr(storedRow, row)
    else if (masks) unpackPixels(storedRow, bitsPerPixel / 8, masks, row)
  }
  return texels
}

function expandBgr(bytes: Uint8Array, row: Int32Array): void {
  for (let x = 0; x < row.length; x++) row[x] = packTexel(bytes[3 * x + 2], bytes[3 * x + 1], bytes[3 * x], 255)
}

/** Decodes RLE4 or RLE8. The pixels that the file skips are opaque black. */
function decodeRuns(bytes: Uint8Array, data: Uint8Array, header: Header): Int32Array {
  const { width, height, bitsPerPixel } = header
  checkCanvasSize('BMP', header, data.length * MAX_RLE_PIXELS_PER_BYTE)
  const palette = readPalette(bytes, header)
  const texels = new Int32Array(width * height).fill(packTexel(0, 0, 0, 255))
  let row = getRow(texels, header, 0)
  for (let offset = 0, x = 0, y = 0; y < height; ) {
    if (offset + 2 > data.length) throw createBmpError(`the run-length data ends in row ${y} of ${height}`)
    const count = data[offset++]
    const value = data[offset++]
    if (count > 0) {
      // A run may cover the padding of its row.
      const evenTexel = palette[bitsPerPixel === 4 ? value >> 4 : value]
      const oddTexel = palette[bitsPerPixel === 4 ? value & 15 : value]
      for (let i = 0; i < count && x + i < width; i++) row[x + i] = i & 1 ? oddTexel : evenTexel
      x += count
    } else if (value === RleEscape.EndOfBitmap) break
    else if (value === RleEscape.EndOfLine) {
      x = 0
      row = getRow(texels, header, ++y)
    } else if (value === RleEscape.Delta) {
      x += data[offset++]
      y += data[offset++]
      if (!(x <= width && y < height)) throw createBmpError('a run-length delta is incomplete or leaves the image')
      row = getRow(texels, header, y)
    } else {
      if (x + value > width) throw createBmpError(`a run ends at column ${x + value} of ${width}`)
      expandIndices(data.subarray(offset), bitsPerPixel, palette, row.subarray(x, x + value))
      x += value
      offset += 2 * Math.ceil((value * bitsPerPixel) / 16)
    }
  }
  return texels
}

function createBmpError(reason: string): Error {
  return createCorruptImageError('BMP', reason)
}

function createUnsupportedError(variant: string): Error {
  return new NotSupportedException(`the BMP image has ${variant}, which is not supported. Save it as PNG`)
}
