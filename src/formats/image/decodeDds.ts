import { InvalidDataException, NotSupportedException } from '../../core/errors.ts'
import type { Bitmap } from '../../core/imageTypes.ts'
import type { DxtFormat } from '../../gpu/resources.ts'
import { BinaryReader } from '../BinaryReader.ts'
import { readFourCc, startsWith } from '../binary.ts'
import { throwWrongFormat } from '../identifyFormat.ts'
import { decodeDxt, decodeRgtc, getDxtByteLength } from './decodeDxt.ts'
import { checkImageSize, createCorruptImageError, type ImageFile } from './ImageFile.ts'
import { type ChannelMasks, getFullLevelCount, unpackPixels } from './pixels.ts'

type Encoding = DxtFormat | 'bc4' | 'bc5' | { readonly bytesPerPixel: number; readonly masks: ChannelMasks }

const MAX_VOLUME_DEPTH = 2048
const MIP_COUNT_FLAG = 0x20000
const PixelFlags = { Alpha: 0x3, FourCc: 0x4, Palette: 0x28, Yuv: 0x200, Luminance: 0x20000, Bump: 0xc0000 }
const Caps = { Cube: 0x200, AllFaces: 0xfc00, Volume: 0x200000 }
const Dx10 = { VolumeDimension: 4, CubeFlag: 4, PremultipliedAlphaMode: 2 }

const FOUR_CC_ENCODINGS = new Map<string, Encoding>([
  ['DXT1', 'dxt1'],
  ['DXT2', 'dxt3'],
  ['DXT3', 'dxt3'],
  ['DXT4', 'dxt5'],
  ['DXT5', 'dxt5'],
  ['ATI1', 'bc4'],
  ['BC4U', 'bc4'],
  ['ATI2', 'bc5'],
  ['BC5U', 'bc5'],
])

/** The `DXGI_FORMAT` values of each encoding: typeless, normalised and sRGB. */
const DXGI_ENCODINGS: [number[], Encoding][] = [
  [[23, 24], { bytesPerPixel: 4, masks: [0x3ff, 0xffc00, 0x3ff00000, 0xc0000000] }],
  [[27, 28, 29], { bytesPerPixel: 4, masks: [0xff, 0xff00, 0xff0000, 0xff000000] }],
  [[48, 49], { bytesPerPixel: 2, masks: [0xff, 0xff00, 0, 0] }],
  [[60, 61], { bytesPerPixel: 1, masks: [0xff, 0xff, 0xff, 0] }],
  [[65], { bytesPerPixel: 1, masks: [0, 0, 0, 0xff] }],
  [[70, 71, 72], 'dxt1'],
  [[73, 74, 75], 'dxt3'],
  [[76, 77, 78], 'dxt5'],
  [[79, 80], 'bc4'],
  [[82, 83], 'bc5'],
  [[85], { bytesPerPixel: 2, masks: [0xf800, 0x7e0, 0x1f, 0] }],
  [[86], { bytesPerPixel: 2, masks: [0x7c00, 0x3e0, 0x1f, 0x8000] }],
  [[87, 90, 91], { bytesPerPixel: 4, masks: [0xff0000, 0xff00, 0xff, 0xff000000] }],
  [[88, 92, 93], { bytesPerPixel: 4, masks: [0xff0000, 0xff00, 0xff, 0] }],
  [[115], { bytesPerPixel: 2, masks: [0xf00, 0xf0, 0xf, 0xf000] }],
]

/** Names for unsupported formats, with their `DXGI_FORMAT` and `D3DFORMAT` values. */
const UNSUPPORTED_FORMATS: [name: string, dxgi: number[], direct3d9: number[]][] = [
  ['32-bit floating-point channels', [2, 6, 16, 41], [114, 115, 116]],
  ['16-bit floating-point channels', [10, 34, 54], [111, 112, 113]],
  ['packed floating-point channels', [26, 67], []],
  ['16-bit integer channels', [11, 12, 13, 14, 35, 36, 37, 38, 56, 57, 58, 59], [36, 110]],
  ['signed 8-bit channels', [31, 51, 63], [117]],
  ['signed BC4 blocks', [81], []],
  ['signed BC5 blocks', [84], []],
  ['BC6H blocks', [94, 95, 96], []],
  ['BC7 blocks', [97, 98, 99], []],
]

/** Decodes a DDS file to RGBA8: a 2D image or a cube with its mip levels, or the first image of any other layout. */
export function decodeDds(bytes: Uint8Array): ImageFile {
  const reader = new BinaryReader(bytes)
  const { width, height, levelCount, faceCount, encoding, premultiplied, skippedData } = readHeader(reader)
  const readLevel = (level: number) =>
    decodeLevel(reader, Math.max(width >> level, 1), Math.max(height >> level, 1), encoding)
  return { faces: reader.readMany(faceCount, () => reader.readMany(levelCount, readLevel)), premultiplied, skippedData }
}

/** The mip levels of a volume, the largest first. Each level is its slices from front to back. */
export interface VolumeImage {
  readonly width: number
  readonly height: number
  readonly depth: number
  readonly levels: readonly (readonly Uint8Array[])[]
}

/** Decodes a DDS volume to RGBA8. */
export function decodeVolumeDds(bytes: Uint8Array): VolumeImage {
  if (!startsWith(bytes, 'DDS ')) throwWrongFormat(bytes, 'a DDS volume', 'Convert it to one')
  const reader = new BinaryReader(bytes)
  const { width, height, encoding, volume } = readHeader(reader)
  if (!volume) throw new NotSupportedException('the DDS image is not a volume. Load it as a Texture2D or a TextureCube')
  const { depth, levelCount } = volume
  checkVolumeSize(width, height, depth, levelCount)
  const levels = reader.readMany(levelCount, (level) => {
    const readSlice = () => decodeLevel(reader, Math.max(width >> level, 1), Math.max(height >> level, 1), encoding)
    return reader.readMany(Math.max(depth >> level, 1), () => readSlice().pixels)
  })
  return { width, height, depth, levels }
}

/** Checks the size and the mip level count that a volume's header declares. */
export function checkVolumeSize(width: number, height: number, depth: number, levelCount: number): void {
  checkImageSize(width, height)
  const sizeLabel = `${width}x${height}x${depth}`
  if (depth < 1 || depth > MAX_VOLUME_DEPTH) {
    throw new InvalidDataException(
      `the volume header declares ${sizeLabel} texels, and depth must be 1 to ${MAX_VOLUME_DEPTH}`,
    )
  }
  if (levelCount < 1 || levelCount > getFullLevelCount(Math.max(width, depth), height)) {
    throw new InvalidDataException(
      `the volume is corrupt: ${levelCount} mip levels are invalid for a size of ${sizeLabel}`,
    )
  }
}

function decodeLevel(reader: BinaryReader, width: number, height: number, encoding: Encoding): Bitmap {
  let pixels: Uint8Array
  if (typeof encoding !== 'string') {
    pixels = unpackPixels(
      reader.readBytes(width * height * encoding.bytesPerPixel),
      encoding.bytesPerPixel,
      encoding.masks,
    )
  } else if (encoding === 'bc4' || encoding === 'bc5') {
    const channelCount = encoding === 'bc4' ? 1 : 2
    const blocks = reader.readBytes(channelCount * getDxtByteLength(width, height, 'dxt1'))
    pixels = decodeRgtc(blocks, width, height, channelCount)
  } else pixels = decodeDxt(reader.readBytes(getDxtByteLength(width, height, encoding)), width, height, encoding)
  return { width, height, pixels }
}

function readHeader(reader: BinaryReader) {
  const readWords = (count: number) => reader.readMany(count, () => reader.readUInt32())
  const [, , headerFlags, height, width, , depth, declaredLevelCount] = readWords(19)
  const [, pixelFlags] = readWords(2)
  const fourCc = readFourCc(reader.readBytes(4), 0)
  const [bitCount, red, green, blue, alpha, , caps] = readWords(10)
  const hasFourCc = (pixelFlags & PixelFlags.FourCc) !== 0
  const isDx10 = hasFourCc && fourCc === 'DX10'
  const [dxgiFormat, dimension, miscFlags, arraySize, alphaMode] = isDx10 ? readWords(5) : [0, 0, 0, 1, 0]
  checkImageSize(width, height)

  let encoding: Encoding
  if (isDx10) encoding = getDxgiEncoding(dxgiFormat)
  else if (hasFourCc) encoding = getFourCcEncoding(fourCc)
  else encoding = getMaskEncoding(pixelFlags, bitCount, [red, green, blue, pixelFlags & PixelFlags.Alpha ? alpha : 0])

  let levelCount = declaredLevelCount || 1
  const isVolume = (caps & Caps.Volume) !== 0 || dimension === Dx10.VolumeDimension
  const volume = isVolume ? { depth: depth || 1, levelCount } : undefined
  if (levelCount > getFullLevelCount(width, height) && !isVolume) {
    if (headerFlags & MIP_COUNT_FLAG)
      throw createCorruptImageError('DDS', `the header declares ${levelCount} mip levels`)
    levelCount = 1
  }
  const skippedData: string[] = []
  const isCube = miscFlags & Dx10.CubeFlag || (caps & Caps.Cube && (caps & Caps.AllFaces) === Caps.AllFaces)
  if (isCube && width !== height) throw createCorruptImageError('DDS', `the cube's faces are ${width}x${height}`)
  if (!isCube && caps & Caps.Cube) skippedData.push('all but the first face of an incomplete cube')
  if (arraySize > 1) skippedData.push(`${arraySize - 1} of ${arraySize} texture array slices`)
  if (isVolume && depth > 1) {
    skippedData.push(`${depth - 1} of ${depth} volume slices`)
    // The smaller levels of a volume are averaged over its slices.
    levelCount = 1
  }
  const premultiplied = (alphaMode & 7) === Dx10.PremultipliedAlphaMode || (hasFourCc && /DXT[24]/.test(fourCc))
  return { width, height, levelCount, faceCount: isCube ? 6 : 1, encoding, premultiplied, skippedData, volume }
}

function getDxgiEncoding(format: number): Encoding {
  const encoding = DXGI_ENCODINGS.find(([formatIds]) => formatIds.includes(format))?.[1]
  if (encoding) return encoding
  const name = UNSUPPORTED_FORMATS.find(([, formatIds]) => formatIds.includes(format))?.[0] ?? 'pixels'
  throw createUnsupportedError(`${name} in DXGI format ${format}`)
}

function getFourCcEncoding(fourCc: string): Encoding {
  const encoding = FOUR_CC_ENCODINGS.get(fourCc)
  if (encoding) return encoding
  if (/^[ -~]{4}$/.test(fourCc)) throw createUnsupportedError(`format ${fourCc}`)
  const format = fourCc.charCodeAt(0)
  const name = UNSUPPORTED_FORMATS.find(([, , formatIds]) => formatIds.includes(format))?.[0] ?? 'pixels'
  throw createUnsupportedError(`${name} in D3DFORMAT ${format}`)
}

function getMaskEncoding(flags: number, bitCount: number, masks: ChannelMasks): Encoding {
  if (flags & PixelFlags.Bump) throw createUnsupportedError('a signed bump map')
  if (flags & PixelFlags.Palette) throw createUnsupportedError('palette indices')
  if (flags & PixelFlags.Yuv) throw createUnsupportedError('YUV colour')
  if (![8, 16, 24, 32].includes(bitCount)) throw createUnsupportedError(`${bitCount} bits per pixel`)
  const isValidMask = (mask: number) => mask > 0 && mask < 2 ** bitCount
  const [red, green, blue, alpha] = masks
  const hasAlpha = (flags & PixelFlags.Alpha) !== 0
  // Versions of Pillow write L8 and A8L8 pixels with the masks, or the masks and bit count, of an RGBA image.
  if (
    flags & PixelFlags.Luminance &&
    (bitCount > 16 || !isValidMask(red) || (hasAlpha && alpha > 0 && !isValidMask(alpha)))
  ) {
    const bytesPerPixel = bitCount === 8 || !hasAlpha ? 1 : 2
    return { bytesPerPixel, masks: [0xff, 0xff, 0xff, bytesPerPixel === 2 ? 0xff00 : 0] }
  }
  // Some tools mark grey pixels as RGB with only a red mask.
  const isGrey = flags & PixelFlags.Luminance || (green === 0 && blue === 0)
  const color = isGrey ? ([red, red, red] as const) : ([red, green, blue] as const)
  return { bytesPerPixel: bitCount / 8, masks: [...color, isValidMask(alpha) ? alpha : 0] }
}

function createUnsupportedError(variant: string): Error {
  return new NotSupportedException(
    `the DDS image contains ${variant}, which is not supported. Save it as BC1 to BC5, or as uncompressed 8-bit colour`,
  )
}
