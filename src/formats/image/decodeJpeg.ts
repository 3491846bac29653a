import { NotSupportedException } from '../../core/errors.ts'
import type { Size } from '../../core/imageTypes.ts'
import type { CodecLoader } from '../../platform/Codecs.ts'
import { createView, startsWith } from '../binary.ts'
import { decodeWithTurboJpeg } from './decodeWithTurboJpeg.ts'
import { checkPixelDataSize, createCorruptImageError, type ImageFile, readExifOrientation } from './ImageFile.ts'

const Marker = { EndOfImage: 0xd9, StartOfScan: 0xda, Exif: 0xe1, MultiPicture: 0xe2 }
/** Baseline, extended sequential and progressive, all Huffman-coded. */
const SUPPORTED_FRAME_MARKERS = [0xc0, 0xc1, 0xc2]
const UNSUPPORTED_FRAME_MARKERS: [markers: number[], variant: string][] = [
  [[0xc3], 'lossless JPEG'],
  [[0xc5, 0xc6, 0xc7, 0xde], 'hierarchical JPEG'],
  [[0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf], 'arithmetic-coded JPEG'],
  [[0xf7], 'JPEG-LS'],
]
/** Each 8x8 block takes at least one bit. */
const MAX_SAMPLES_PER_BYTE = 512
/** A scan of a few bytes costs a pass over the whole image. Encoders write about ten. */
const MAX_SCAN_COUNT = 100

/** Decodes an 8-bit Huffman-coded JPEG file. */
export function decodeJpeg(bytes: Uint8Array, loadCodec: CodecLoader): ImageFile {
  const skippedData: string[] = []
  let frameHeader: Uint8Array | undefined
  let orientation: number | undefined
  for (const { marker, data, end } of readSegments(bytes)) {
    const variant = UNSUPPORTED_FRAME_MARKERS.find(([markers]) => markers.includes(marker))?.[1]
    if (variant) throw createUnsupportedError(variant)
    if (SUPPORTED_FRAME_MARKERS.includes(marker)) {
      if (frameHeader) throw createCorruptImageError('JPEG', 'the file has two frame headers')
      frameHeader = data
    }
    if (marker === Marker.Exif && startsWith(data, 'Exif\0')) orientation ??= readExifOrientation(data)
    if (marker === Marker.MultiPicture && startsWith(data, 'MPF\0'))
      skippedData[0] = 'the additional images of an MPO file'
    if (marker !== Marker.StartOfScan) continue
    if (!frameHeader || frameHeader.length < 9) break
    const size = readFrameSize(frameHeader, bytes.subarray(end))
    checkScanCount(bytes)
    const isCmyk = frameHeader[5] === 4
    return { faces: [[decodeWithTurboJpeg(bytes, size, isCmyk, loadCodec)]], orientation, skippedData }
  }
  throw createCorruptImageError('JPEG', 'the file has no frame header followed by a scan')
}

/**
 * Yields the marker segments up to the end-of-image marker. Entropy-coded data, fill bytes and extraneous
 * bytes between segments are skipped, as in other decoders.
 */
function* readSegments(bytes: Uint8Array): Generator<{ marker: number; data: Uint8Array; end: number }> {
  for (let offset = bytes.indexOf(0xff, 2); offset >= 0 && offset + 4 <= bytes.length; ) {
    const marker = bytes[offset + 1]
    if (marker === Marker.EndOfImage) return
    let end = offset + 1
    if (marker !== 0xff && marker >= 0xc0 && !(marker >= 0xd0 && marker < Marker.EndOfImage)) {
      end = offset + 2 + ((bytes[offset + 2] << 8) | bytes[offset + 3])
      yield { marker, data: bytes.subarray(offset + 4, end), end }
    }
    offset = bytes.indexOf(0xff, end)
  }
}

function checkScanCount(bytes: Uint8Array): void {
  let scanCount = 0
  for (const { marker } of readSegments(bytes)) {
    if (marker === Marker.StartOfScan && ++scanCount > MAX_SCAN_COUNT) {
      throw createCorruptImageError('JPEG', `the file has more than ${MAX_SCAN_COUNT} scans`)
    }
  }
}

/** Validates a frame header against `scans`, the remainder of the file, and returns the size that it declares. */
function readFrameSize(header: Uint8Array, scans: Uint8Array): Size {
  const view = createView(header)
  const size = { height: view.getUint16(1), width: view.getUint16(3) }
  if (header[0] !== 8) throw createUnsupportedError(`${header[0]}-bit JPEG`)
  if (size.height === 0) throw createUnsupportedError('JPEG with its height in a DNL marker')
  const samplingFactors = [...header.subarray(6)]
    .filter((_, index) => index % 3 === 1)
    .map((byte) => [byte >> 4, byte & 15])
  if (samplingFactors.some(([horizontal]) => horizontal === 3)) {
    throw createUnsupportedError('JPEG with a horizontal sampling factor of 3')
  }
  const [maxHorizontal, maxVertical] = [0, 1].map((axis) => Math.max(1, ...samplingFactors.map((pair) => pair[axis])))
  const maxBlockCount = Math.max(1, ...samplingFactors.map(([horizontal, vertical]) => horizontal * vertical))
  checkPixelDataSize('JPEG', size, scans.length, (MAX_SAMPLES_PER_BYTE * maxHorizontal * maxVertical) / maxBlockCount)
  // The codec fills the remainder of a truncated image with grey, so the end-of-image marker is required.
  for (
    let offset = scans.lastIndexOf(0xff);
    offset >= 0;
    offset = offset > 0 ? scans.lastIndexOf(0xff, offset - 1) : -1
  ) {
    if (scans[offset + 1] === Marker.EndOfImage) return size
  }
  throw createCorruptImageError('JPEG', 'the file has no end-of-image marker')
}

function createUnsupportedError(variant: string): Error {
  return new NotSupportedException(`the image is ${variant}, which is not supported. Save it as baseline JPEG or PNG`)
}
