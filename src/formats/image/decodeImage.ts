import { getErrorMessage, InvalidDataException, NotSupportedException } from '../../core/errors.ts'
import type { Bitmap } from '../../core/imageTypes.ts'
import type { CodecLoader } from '../../platform/Codecs.ts'
import { startsWith } from '../binary.ts'
import { throwWrongFormat } from '../identifyFormat.ts'
import { decodeBmp } from './decodeBmp.ts'
import { decodeDds } from './decodeDds.ts'
import { decodeGif } from './decodeGif.ts'
import { decodeJpeg } from './decodeJpeg.ts'
import { decodePng } from './decodePng.ts'
import { decodeTga, hasTgaHeader } from './decodeTga.ts'
import { decodeWebp } from './decodeWebp.ts'
import type { ImageFile } from './ImageFile.ts'
import { applyOrientation, unpremultiply } from './pixels.ts'

/**
 * Decodes a PNG, JPEG, BMP, TGA, GIF, WebP or DDS file, identified by its signature.
 * @throws NotSupportedException for another format or an unsupported variant.
 * @throws InvalidDataException for a truncated, corrupt or oversized file.
 */
export function decodeImageFile(bytes: Uint8Array, loadCodec: CodecLoader): ImageFile {
  if (startsWith(bytes, '\x89PNG')) return decodePng(bytes, loadCodec)
  if (startsWith(bytes, '\xff\xd8\xff')) return decodeJpeg(bytes, loadCodec)
  if (startsWith(bytes, 'BM')) return decodeBmp(bytes, loadCodec)
  if (startsWith(bytes, 'RIFF') && startsWith(bytes, 'WEBP', 8)) return decodeWebp(bytes, loadCodec)
  if (startsWith(bytes, 'GIF8')) return decodeGif(bytes, loadCodec)
  if (startsWith(bytes, 'DDS ')) return decodeDds(bytes)
  if (hasTgaHeader(bytes)) return decodeTga(bytes)
  return throwWrongFormat(bytes, 'a PNG, JPEG, BMP, TGA, GIF, WebP or DDS image', 'Convert it to one of these')
}

/** Returns mip level 0 of the first face with straight alpha, and descriptions of the skipped data. */
export function getFirstBitmap({ faces, premultiplied, orientation, skippedData }: ImageFile): {
  bitmap: Bitmap
  skippedData: string[]
} {
  if (premultiplied) unpremultiply(faces[0][0].pixels)
  return {
    bitmap: applyOrientation(faces[0][0], orientation),
    skippedData: faces.length > 1 ? [...skippedData, `${faces.length - 1} of ${faces.length} cube faces`] : skippedData,
  }
}

/** Decodes an image file to one bitmap. See `decodeImageFile`. */
export function decodeImage(bytes: Uint8Array, loadCodec: CodecLoader): Bitmap {
  return getFirstBitmap(decodeImageFile(bytes, loadCodec)).bitmap
}

/**
 * Decodes an image that is part of a font or a model, with its name in errors and in `skippedData`. The EXIF
 * orientation is not applied, because texture coordinates address the pixels as they are stored.
 */
export function decodeNamedImage(
  name: string,
  bytes: Uint8Array,
  loadCodec: CodecLoader,
): Bitmap & { readonly skippedData: string[] } {
  try {
    const { bitmap, skippedData } = getFirstBitmap({ ...decodeImageFile(bytes, loadCodec), orientation: undefined })
    return { ...bitmap, skippedData: skippedData.map((description) => `${description} in the image "${name}"`) }
  } catch (cause) {
    const ErrorType = cause instanceof NotSupportedException ? NotSupportedException : InvalidDataException
    throw new ErrorType(`the image "${name}" cannot be read: ${getErrorMessage(cause)}`, { cause })
  }
}
