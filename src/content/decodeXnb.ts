import { InvalidDataException, NotSupportedException } from '../core/errors.ts'
import { BinaryReader } from '../formats/BinaryReader.ts'
import { checkVolumeSize, type VolumeImage } from '../formats/image/decodeDds.ts'
import { checkImageSize } from '../formats/image/ImageFile.ts'
import { type ChannelMasks, getFullLevelCount, unpackPixels } from '../formats/image/pixels.ts'
import { getReaderKind, readReaderTable } from '../formats/xnb/typeNames.ts'
import { unpackXnb, type XnbPayload } from '../formats/xnb/unpackXnb.ts'
import type { Pixels } from '../gpu/resources.ts'
import { SurfaceFormat } from '../graphics/enums.ts'
import { decodeTexels, getPitchAndRows } from '../graphics/textures/surfaceFormats.ts'
import { loadCodec } from '../platform/currentHost.ts'
import type { ContentFile } from './ContentFile.ts'

export interface DecodedXnb extends XnbPayload {
  /** The renderer's pixels for each face and level of the texture that the file starts with. */
  readonly decodedPixels: Pixels[][] | undefined
}

export interface TextureData {
  readonly width: number
  readonly height: number
  readonly format: SurfaceFormat
  /** One face or a cube's six, each as the bytes of its mip levels. */
  readonly faces: readonly (readonly Uint8Array[])[]
  /** `faces` in the renderer's pixel format, if already decoded. */
  readonly decodedPixels?: Pixels[][]
  /** Whether the texture may take ownership of the arrays in `faces` instead of copying them. */
  readonly isTransferable?: boolean
}

interface StoredFormat {
  readonly format: SurfaceFormat
  /** The channel masks, if the channels are not in XNA's order. */
  readonly masks?: ChannelMasks
}

const BGR: ChannelMasks = [0xff0000, 0xff00, 0xff, 0]
const BGRA: ChannelMasks = [0xff0000, 0xff00, 0xff, 0xff000000]

/** MonoGame's additional surface formats that map to an XNA format. The sRGB formats load without conversion. */
const MONOGAME_FORMATS = new Map<number, StoredFormat>([
  [20, { format: SurfaceFormat.Color, masks: BGR }],
  [21, { format: SurfaceFormat.Color, masks: BGRA }],
  [30, { format: SurfaceFormat.Color }],
  [31, { format: SurfaceFormat.Color, masks: BGR }],
  [32, { format: SurfaceFormat.Color, masks: BGRA }],
  [33, { format: SurfaceFormat.Dxt1 }],
  [34, { format: SurfaceFormat.Dxt3 }],
  [35, { format: SurfaceFormat.Dxt5 }],
  [70, { format: SurfaceFormat.Dxt1 }],
])

/** Ranges of MonoGame's and FNA's surface formats. */
const UNSUPPORTED_FORMATS: [first: number, last: number, name: string][] = [
  [23, 24, 'BC7'],
  [50, 53, 'PVRTC'],
  [60, 60, 'ETC1'],
  [80, 81, 'ATC'],
  [90, 95, 'ETC2'],
  [96, 109, 'ASTC'],
]

/** The slow step of loading an .xnb, which needs no game: decompression, and decoding of DXT or packed texels. */
export function decodeXnb(file: ContentFile): DecodedXnb {
  const payload = unpackXnb(file.bytes, loadCodec)
  return { ...payload, decodedPixels: decodeFirstTexture(payload) }
}

function decodeFirstTexture({ bytes, platform }: XnbPayload): Pixels[][] | undefined {
  const input = new BinaryReader(bytes)
  const readerKinds = readReaderTable(input).map(({ name }) => getReaderKind(name))
  input.read7BitEncodedInt() // The number of shared resources
  let readerKind = readerKinds[input.read7BitEncodedInt() - 1]
  // A font starts with its atlas.
  if (readerKind === 'SpriteFont') readerKind = readerKinds[input.read7BitEncodedInt() - 1]
  if (readerKind !== 'Texture2D' && readerKind !== 'TextureCube') return undefined
  const storedFormat = readSurfaceFormat(input)
  if (storedFormat.format === SurfaceFormat.Color) return undefined
  const { format, width, height, faces } = readTextureData(
    input,
    storedFormat,
    readerKind === 'Texture2D' ? 1 : 6,
    platform === 'x',
  )
  return faces.map((levels) =>
    levels.map((texels, level) =>
      decodeTexels(format, texels, Math.max(width >> level, 1), Math.max(height >> level, 1)),
    ),
  )
}

/** Reads the size and mip levels that follow a texture's surface format. */
export function readTextureData(
  input: BinaryReader,
  storedFormat: StoredFormat,
  faceCount: 1 | 6,
  isXbox: boolean,
): TextureData {
  const width = input.readInt32()
  const height = faceCount === 1 ? input.readInt32() : width
  checkImageSize(width, height)
  const levelCount = input.readInt32()
  if (levelCount < 1 || levelCount > getFullLevelCount(width, height)) {
    throw new InvalidDataException(
      `the texture is corrupt: ${levelCount} mip levels are invalid for a size of ${width}x${height}`,
    )
  }
  const readLevel = (level: number) =>
    readLevelSlices(input, storedFormat, { width, height, depth: 1 }, level, isXbox)[0]
  const faces = input.readMany(faceCount, () => input.readMany(levelCount, readLevel))
  return { width, height, format: storedFormat.format, faces }
}

/** Reads the size and mip levels that follow a 3D texture's surface format. */
export function readVolumeData(input: BinaryReader, storedFormat: StoredFormat, isXbox: boolean): VolumeImage {
  const [width, height, depth, levelCount] = input.readMany(4, () => input.readInt32())
  checkVolumeSize(width, height, depth, levelCount)
  const size = { width, height, depth }
  return {
    ...size,
    levels: input.readMany(levelCount, (level) => readLevelSlices(input, storedFormat, size, level, isXbox)),
  }
}

/** Reads mip `level` of a texture whose level 0 has `size`, and returns the bytes of each slice. */
function readLevelSlices(
  input: BinaryReader,
  { format, masks }: StoredFormat,
  size: Omit<VolumeImage, 'levels'>,
  level: number,
  isXbox: boolean,
): Uint8Array[] {
  const [width, height, depth] = [size.width, size.height, size.depth].map((extent) => Math.max(extent >> level, 1))
  const { pitch, rowCount } = getPitchAndRows(format, width, height)
  const sliceByteCount = pitch * rowCount
  const storedBytes = input.readBytes(input.readInt32())
  if (storedBytes.length < sliceByteCount * depth) {
    throw new InvalidDataException(
      `the texture is corrupt: level ${level} has ${storedBytes.length} of its ${sliceByteCount * depth} bytes`,
    )
  }
  return Array.from({ length: depth }, (_, slice) => {
    const bytes = storedBytes.subarray(slice * sliceByteCount, (slice + 1) * sliceByteCount)
    if (isXbox) return convertXboxTexels(bytes, format)
    return masks ? unpackPixels(bytes, 4, masks) : bytes
  })
}

export function readSurfaceFormat(input: BinaryReader): StoredFormat {
  const formatId = input.readInt32()
  const storedFormat = formatId in SurfaceFormat ? { format: formatId } : MONOGAME_FORMATS.get(formatId)
  if (storedFormat) return storedFormat
  const name = UNSUPPORTED_FORMATS.find(([first, last]) => formatId >= first && formatId <= last)?.[2]
  throw new NotSupportedException(
    `the texture has surface format ${formatId}${name ? ` (${name})` : ''}, which is not supported. ` +
      'Rebuild it with the texture format Color or DxtCompressed',
  )
}

function convertXboxTexels(bytes: Uint8Array, format: SurfaceFormat): Uint8Array {
  if (format === SurfaceFormat.Color) return swapBytes(bytes, 4)
  // The 16-bit color formats, and the three DXT ones.
  if (format <= SurfaceFormat.Dxt5) return swapBytes(bytes, 2)
  throw new NotSupportedException(`the texture is ${SurfaceFormat[format]} for the Xbox 360. Rebuild it for Windows`)
}

/** Returns a copy of `bytes` with the byte order of each `wordSize`-byte word reversed. */
export function swapBytes(bytes: Uint8Array, wordSize: 2 | 4): Uint8Array {
  if (bytes.length % wordSize !== 0) {
    throw new InvalidDataException(`the data is corrupt: ${bytes.length} bytes are not a multiple of ${wordSize}`)
  }
  return bytes.map((_, index) => bytes[index ^ (wordSize - 1)])
}
