// The npm TGA decoders are not used: they invert the alpha of 16-bit files and pad truncated files with black.
import { NotSupportedException } from '../../core/errors.ts'
import { BinaryReader } from '../BinaryReader.ts'
import { createView, startsWith } from '../binary.ts'
import { checkPixelDataSize, createCorruptImageError, type ImageFile } from './ImageFile.ts'
import { type ChannelMasks, unpackPixels } from './pixels.ts'

const PALETTE_TYPE = 1
const TRUE_COLOR_TYPE = 2
const GREYSCALE_TYPE = 3
const RLE_FLAG = 8
const HUFFMAN_TYPES = [32, 33]
const BIT_DEPTHS = [1, 8, 15, 16, 24, 32]
const MAX_RUN_LENGTH = 128
const FOOTER_BYTES = 26
/** The offset of the attributes type in the extension area, and its value for premultiplied alpha. */
const [ATTRIBUTES_TYPE_OFFSET, PREMULTIPLIED_ALPHA] = [494, 4]

/** TGA has no signature, so this checks that the header's fields are consistent. */
export function hasTgaHeader(bytes: Uint8Array): boolean {
  const baseType = bytes[2] & ~RLE_FLAG
  const validTypes =
    bytes[1] === 1
      ? [PALETTE_TYPE, TRUE_COLOR_TYPE, GREYSCALE_TYPE, ...HUFFMAN_TYPES]
      : [TRUE_COLOR_TYPE, GREYSCALE_TYPE]
  return bytes[1] <= 1 && validTypes.includes(baseType) && BIT_DEPTHS.includes(bytes[16])
}

export function decodeTga(bytes: Uint8Array): ImageFile {
  const reader = new BinaryReader(bytes)
  const [idLength, hasPalette, type] = reader.readBytes(3)
  const [firstIndex, paletteLength, paletteDepth] = [reader.readUInt16(), reader.readUInt16(), reader.readByte()]
  const [, , width, height] = reader.readMany(4, () => reader.readUInt16())
  const [bitsPerPixel, descriptor] = reader.readBytes(2)
  if (HUFFMAN_TYPES.includes(type)) throw createUnsupportedError('Huffman compression')
  if (bitsPerPixel === 1) throw createUnsupportedError('1 bit per pixel')
  if (descriptor >> 6) throw createUnsupportedError('interleaved rows')
  reader.readBytes(idLength)
  const palette = reader.readBytes(hasPalette * paletteLength * getByteCount(paletteDepth))

  const bytesPerPixel = getByteCount(bitsPerPixel)
  checkPixelDataSize(
    'TGA',
    { width, height },
    reader.remaining,
    type & RLE_FLAG ? MAX_RUN_LENGTH / (1 + bytesPerPixel) : 1 / bytesPerPixel,
  )
  const packedPixels =
    type & RLE_FLAG
      ? decompressRle(reader, width * height * bytesPerPixel, bytesPerPixel)
      : reader.readBytes(width * height * bytesPerPixel)
  const alphaBits = descriptor & 15
  const baseType = type & ~RLE_FLAG
  let pixels: Uint8Array
  if (baseType === PALETTE_TYPE)
    pixels = applyPalette(packedPixels, bytesPerPixel, firstIndex, unpackColors(palette, paletteDepth, alphaBits))
  else if (baseType === GREYSCALE_TYPE)
    pixels = unpackPixels(packedPixels, bytesPerPixel, [0xff, 0xff, 0xff, bytesPerPixel > 1 ? 0xff00 : 0])
  else pixels = unpackColors(packedPixels, bitsPerPixel, alphaBits)

  const texels = new Uint32Array(pixels.buffer)
  const [rightToLeft, topDown] = [descriptor & 16, descriptor & 32]
  // Reversing `texels` flips both axes, and reversing each row flips the horizontal axis.
  if (!topDown) texels.reverse()
  if (!topDown !== !!rightToLeft) for (let y = 0; y < height; y++) texels.subarray(y * width, (y + 1) * width).reverse()
  return { faces: [[{ width, height, pixels }]], premultiplied: isPremultiplied(bytes), skippedData: [] }
}

/** Reads the extension area of a version 2 file, which its footer points to. */
function isPremultiplied(bytes: Uint8Array): boolean {
  const footerOffset = bytes.length - FOOTER_BYTES
  if (footerOffset < 0 || !startsWith(bytes, 'TRUEVISION-XFILE', footerOffset + 8)) return false
  const extensionAreaOffset = createView(bytes).getUint32(footerOffset, true)
  return extensionAreaOffset > 0 && bytes[extensionAreaOffset + ATTRIBUTES_TYPE_OFFSET] === PREMULTIPLIED_ALPHA
}

function createUnsupportedError(variant: string): Error {
  return new NotSupportedException(`the TGA image has ${variant}, which is not supported. Save it as PNG`)
}

function getByteCount(bitsPerPixel: number): number {
  return (bitsPerPixel + 7) >> 3
}

function decompressRle(reader: BinaryReader, byteLength: number, bytesPerPixel: number): Uint8Array {
  const packedPixels = new Uint8Array(byteLength)
  for (let offset = 0; offset < byteLength; ) {
    const header = reader.readByte()
    const end = Math.min(offset + ((header & 127) + 1) * bytesPerPixel, byteLength)
    for (const literalEnd = header & 128 ? offset + bytesPerPixel : end; offset < literalEnd; offset++)
      packedPixels[offset] = reader.readByte()
    for (; offset < end; offset++) packedPixels[offset] = packedPixels[offset - bytesPerPixel]
  }
  return packedPixels
}

function unpackColors(packedPixels: Uint8Array, bitsPerPixel: number, alphaBits: number): Uint8Array {
  if (bitsPerPixel < 15 || !BIT_DEPTHS.includes(bitsPerPixel))
    throw createUnsupportedError(`${bitsPerPixel}-bit colours`)
  // Many encoders store alpha in the fourth byte although `alphaBits` is 0. Others write 0 in that byte.
  const hasAlpha =
    bitsPerPixel === 32 && (alphaBits > 0 || packedPixels.some((byte, index) => index % 4 === 3 && byte > 0))
  const masks: ChannelMasks =
    bitsPerPixel <= 16
      ? [0x7c00, 0x3e0, 0x1f, bitsPerPixel === 16 && alphaBits > 0 ? 0x8000 : 0]
      : [0xff0000, 0xff00, 0xff, hasAlpha ? 0xff000000 : 0]
  return unpackPixels(packedPixels, getByteCount(bitsPerPixel), masks)
}

function applyPalette(indices: Uint8Array, bytesPerPixel: number, firstIndex: number, palette: Uint8Array): Uint8Array {
  const colors = new Uint32Array(palette.buffer)
  const texels = new Uint32Array(indices.length / bytesPerPixel)
  for (let i = 0; i < texels.length; i++) {
    const color =
      colors[
        (bytesPerPixel === 1 ? indices[i] : indices[i * bytesPerPixel] | (indices[i * bytesPerPixel + 1] << 8)) -
          firstIndex
      ]
    if (color === undefined) throw createCorruptImageError('TGA', `the palette index of pixel ${i} is out of range`)
    texels[i] = color
  }
  return new Uint8Array(texels.buffer)
}
