import { createView } from '../binary.ts'
import { createCorruptImageError } from './ImageFile.ts'

export const PngFilter = { None: 0, Sub: 1, Up: 2, Average: 3, Paeth: 4 }

function checkFilterType(filter: number): void {
  if (filter > PngFilter.Paeth) throw createCorruptImageError('PNG', `a scanline has the unknown filter type ${filter}`)
}

/**
 * Reverses the filter of a scanline of any format, in place.
 * @param pixelStride The distance to the corresponding byte of the previous pixel.
 */
export function unfilterBytes(filter: number, row: Uint8Array, above: Uint8Array, pixelStride: number): void {
  checkFilterType(filter)
  const { length } = row
  if (filter === PngFilter.Sub) {
    for (let i = pixelStride; i < length; i++) row[i] += row[i - pixelStride]
  } else if (filter === PngFilter.Up) {
    for (let i = 0; i < length; i++) row[i] += above[i]
  } else if (filter === PngFilter.Average) {
    for (let i = 0; i < pixelStride; i++) row[i] += above[i] >> 1
    for (let i = pixelStride; i < length; i++) row[i] += (row[i - pixelStride] + above[i]) >> 1
  } else if (filter === PngFilter.Paeth) {
    for (let i = 0; i < pixelStride; i++) row[i] += above[i]
    for (let i = pixelStride; i < length; i++) {
      const left = row[i - pixelStride]
      const aboveLeft = above[i - pixelStride]
      row[i] += above[i] === aboveLeft ? left : predictPaeth(left, above[i], aboveLeft)
    }
  }
}

/**
 * Returns the argument that is nearest to `left + above - aboveLeft`, for two lanes at once: bytes 0 and 2 of a word.
 * Branches would be unpredictable in a photograph, and a version with named constants and helpers is 20% slower.
 */
function predictPaeth(left: number, above: number, aboveLeft: number): number {
  // `((difference + 0x40004000) >> 14) & 0x10001` is 1 in each lane in which `difference` is at least 0.
  const swappedBits = (left ^ above) & ((((left - above + 0x40004000) >> 14) & 0x10001) * 255)
  const low = left ^ swappedBits
  const high = above ^ swappedBits
  // `high` is nearest if `threshold <= low`. Otherwise `low` is nearest if `threshold >= high`.
  const threshold = 3 * aboveLeft - left - above
  const candidate = aboveLeft ^ ((aboveLeft ^ low) & ((((threshold - high + 0x40004000) >> 14) & 0x10001) * 255))
  return candidate ^ ((candidate ^ high) & ((((low - threshold + 0x40004000) >> 14) & 0x10001) * 255))
}

/** Converts the scanlines of an 8-bit RGB or RGBA image to RGBA8 pixels. RGBA pixels reuse the memory of `data`. */
export function unfilterTrueColor(data: Uint8Array, width: number, height: number, channelCount: number): Uint8Array {
  const pitch = 1 + width * channelCount
  const canReuseData = channelCount === 4 && data.byteOffset % 4 === 0
  const texels = canReuseData
    ? new Int32Array(data.buffer, data.byteOffset, width * height)
    : new Int32Array(width * height)
  const view = createView(data)
  let above: Int32Array = new Int32Array(width)
  for (let y = 0; y < height; y++) {
    const row = texels.subarray(y * width, (y + 1) * width)
    unfilterTexels(view, y * pitch, channelCount, row, above)
    above = row
  }
  return new Uint8Array(texels.buffer, texels.byteOffset, texels.byteLength)
}

/**
 * Converts the 8-bit RGB or RGBA scanline at `offset` to texels in `row`. This is the common case, and operating on
 * 32-bit words is several times faster than `unfilterBytes`.
 */
export function unfilterTexels(
  view: DataView,
  offset: number,
  channelCount: number,
  row: Int32Array,
  above: Int32Array,
): void {
  const filter = view.getUint8(offset)
  checkFilterType(filter)
  // Each word ends with the last byte of its pixel, so that no read passes the end of `view`.
  WORD_UNFILTERS[filter](view, offset + channelCount - 3, channelCount, row, above)
}

type WordUnfilter = (view: DataView, offset: number, stride: number, row: Int32Array, above: Int32Array) => void

/** Indexed by filter type. `stride` is 3 or 4. With 3, `shift` drops a word's first byte and `alpha` is opaque. */
const WORD_UNFILTERS: WordUnfilter[] = [
  (view, offset, stride, row) => {
    const shift = getWordShift(stride)
    const alpha = getAlphaBits(stride)
    for (let x = 0; x < row.length; x++, offset += stride) row[x] = (view.getInt32(offset, true) >> shift) | alpha
  },
  (view, offset, stride, row) => {
    const shift = getWordShift(stride)
    const alpha = getAlphaBits(stride)
    for (let x = 0, left = 0; x < row.length; x++, offset += stride) {
      left = addBytes(view.getInt32(offset, true) >> shift, left)
      row[x] = left | alpha
    }
  },
  (view, offset, stride, row, above) => {
    const shift = getWordShift(stride)
    const alpha = getAlphaBits(stride)
    for (let x = 0; x < row.length; x++, offset += stride) {
      row[x] = addBytes(view.getInt32(offset, true) >> shift, above[x]) | alpha
    }
  },
  (view, offset, stride, row, above) => {
    const shift = getWordShift(stride)
    const alpha = getAlphaBits(stride)
    for (let x = 0, left = 0; x < row.length; x++, offset += stride) {
      const average = ((left & above[x]) + (((left ^ above[x]) >> 1) & 0x7f7f7f7f)) | 0
      left = addBytes(view.getInt32(offset, true) >> shift, average)
      row[x] = left | alpha
    }
  },
  (view, offset, stride, row, above) => {
    const shift = getWordShift(stride)
    const alpha = getAlphaBits(stride)
    for (let x = 0, left = 0, aboveLeft = 0; x < row.length; x++, offset += stride) {
      const up = above[x]
      // In an area of one colour, the prediction is `left`.
      let prediction = left
      if (up !== aboveLeft) {
        prediction =
          predictPaeth(left & 0xff00ff, up & 0xff00ff, aboveLeft & 0xff00ff) |
          (predictPaeth((left >> 8) & 0xff00ff, (up >> 8) & 0xff00ff, (aboveLeft >> 8) & 0xff00ff) << 8)
      }
      left = addBytes(view.getInt32(offset, true) >> shift, prediction) | alpha
      row[x] = left
      aboveLeft = up
    }
  },
]

function getWordShift(stride: number): number {
  return stride === 3 ? 8 : 0
}

function getAlphaBits(stride: number): number {
  return stride === 3 ? 255 << 24 : 0
}

/** Adds the four bytes of two words separately, modulo 256. */
function addBytes(a: number, b: number): number {
  return ((a & 0x7f7f7f7f) + (b & 0x7f7f7f7f)) ^ ((a ^ b) & ~0x7f7f7f7f)
}
