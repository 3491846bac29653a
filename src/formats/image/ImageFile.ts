import { InvalidDataException } from '../../core/errors.ts'
import type { Bitmap, Size } from '../../core/imageTypes.ts'
import { createView, startsWith } from '../binary.ts'

/** The decoded content of an image file. */
export interface ImageFile {
  /** Indexed by face (1, or 6 for a cube map) and then by mip level. */
  readonly faces: Bitmap[][]
  /** Whether the file declares that its alpha is premultiplied. */
  readonly premultiplied?: boolean
  /** The EXIF orientation, 1 to 8, which has not been applied to `faces`. */
  readonly orientation?: number
  /** Descriptions of the data that was not decoded. */
  readonly skippedData: string[]
}

const MAX_DIMENSION = 16_384
const MAX_PIXELS = 2 ** 27
/** The maximum pixel count of an image whose file does not store every pixel. */
const MAX_SPARSE_PIXELS = 2 ** 22

/** Checks the size that a file's header declares, before any pixels are allocated. */
export function checkImageSize(width: number, height: number): void {
  if (width < 1 || height < 1) {
    throw new InvalidDataException(`the image is corrupt: the header declares ${width}x${height} pixels`)
  }
  if (width > MAX_DIMENSION || height > MAX_DIMENSION || width * height > MAX_PIXELS) {
    throw new InvalidDataException(
      `the image header declares ${width}x${height} pixels, and the limit is ${MAX_DIMENSION} per dimension and ${MAX_PIXELS} in total`,
    )
  }
}

/**
 * Checks the declared size, and that `byteCount` bytes of pixel data can encode it.
 * @param maxPixelsPerByte The maximum compression ratio of the format.
 */
export function checkPixelDataSize(
  format: string,
  { width, height }: Size,
  byteCount: number,
  maxPixelsPerByte: number,
): void {
  checkImageSize(width, height)
  const minByteCount = Math.floor((width * height) / maxPixelsPerByte)
  if (byteCount >= minByteCount) return
  throw createCorruptImageError(
    format,
    `${width}x${height} pixels need at least ${minByteCount} bytes of data, and the file has ${byteCount}`,
  )
}

/** For formats that need not store every pixel: checks the declared size against `maxStoredPixels`. */
export function checkCanvasSize(format: string, { width, height }: Size, maxStoredPixels: number): void {
  checkImageSize(width, height)
  if (width * height <= Math.max(MAX_SPARSE_PIXELS, maxStoredPixels)) return
  throw new InvalidDataException(
    `the ${format} image declares ${width}x${height} pixels and stores at most ${maxStoredPixels}. ` +
      `The limit for a partly stored image is ${MAX_SPARSE_PIXELS} pixels`,
  )
}

export function createCorruptImageError(format: string, reason: string, cause?: unknown): Error {
  return new InvalidDataException(`the ${format} image is truncated or corrupt: ${reason}`, { cause })
}

/** Returns the `skippedData` list of an animation that has `frameCount` frames. */
export function describeSkippedFrames(frameCount: number): string[] {
  return frameCount > 1 ? [`${frameCount - 1} of ${frameCount} animation frames (only the first is used)`] : []
}

const ORIENTATION_TAG = 0x112
const IFD_ENTRY_BYTES = 12

/** Reads the orientation, 1 to 8, from an EXIF block. Undefined if the tag is absent or `block` is malformed. */
export function readExifOrientation(block: Uint8Array): number | undefined {
  const tiff = createView(startsWith(block, 'Exif\0\0') ? block.subarray(6) : block)
  if (tiff.byteLength < 8) return undefined
  const isLittleEndian = tiff.getUint16(0) === 0x4949
  const directoryOffset = tiff.getUint32(4, isLittleEndian)
  if (directoryOffset + 2 > tiff.byteLength) return undefined
  const end = Math.min(
    directoryOffset + 2 + IFD_ENTRY_BYTES * tiff.getUint16(directoryOffset, isLittleEndian),
    tiff.byteLength,
  )
  for (let offset = directoryOffset + 2; offset + IFD_ENTRY_BYTES <= end; offset += IFD_ENTRY_BYTES) {
    if (tiff.getUint16(offset, isLittleEndian) !== ORIENTATION_TAG) continue
    const orientation = tiff.getUint16(offset + 8, isLittleEndian)
    return orientation >= 1 && orientation <= 8 ? orientation : undefined
  }
  return undefined
}
