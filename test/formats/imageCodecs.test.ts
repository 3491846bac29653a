import assert from 'node:assert/strict'
import { test } from 'node:test'
import { deflateSync } from 'node:zlib'
import { Transformer } from '@napi-rs/image'
import fc from 'fast-check'
import { InvalidDataException, NotSupportedException } from '../../src/core/errors.ts'
import { createWriter } from '../content/support/BinaryWriter.ts'
import { readFixture } from '../content/support/contentGame.ts'
import { createMutationArbitrary, fuzzParser } from '../content/support/mutations.ts'
import { createPngFile, createPngHeader } from '../content/support/png.ts'
import { decodeImage, encodeJpeg, encodePng } from '../support/codecs.ts'

const decodePixels = (file: Uint8Array) => [...decodeImage(file).pixels]
const isImageError = (error: unknown) => error instanceof InvalidDataException || error instanceof NotSupportedException
const createRange = (length: number) => Array.from({ length }, (_, index) => index)

/** The image in the JPEG fixtures. */
const gradient = {
  width: 19,
  height: 21,
  pixels: Uint8Array.from(
    createRange(21).flatMap((y) => createRange(19).flatMap((x) => [40 + 4 * x, 60 + 4 * y, 200 - 2 * (x + y), 255])),
  ),
}

function assertPixelsNear(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance: number, label: string) {
  assert.equal(actual.length, expected.length, label)
  const difference = Math.max(...Array.from(actual, (value, index) => Math.abs(value - expected[index])))
  assert.ok(difference <= tolerance, `${label} differs by ${difference}`)
}

/** The pass of each pixel in an 8x8 tile of an interlaced image. */
const ADAM7_TILE = ['16462646', '77777777', '56565656', '77777777', '36463646', '77777777', '56565656', '77777777']

function packSamples(samples: number[], depth: number): number[] {
  const bits = samples.map((sample) => sample.toString(2).padStart(depth, '0')).join('')
  return (bits.match(/.{1,8}/g) ?? []).map((byte) => Number.parseInt(byte.padEnd(8, '0'), 2))
}

function filterScanline(filter: number, row: number[], rowAbove: number[], stride: number): number[] {
  const residuals = row.map((byte, i) => {
    const neighbours = [row[i - stride] ?? 0, rowAbove[i] ?? 0, rowAbove[i - stride] ?? 0]
    const [left, above, aboveLeft] = neighbours
    const estimate = left + above - aboveLeft
    const [nearest] = neighbours.toSorted((a, b) => Math.abs(estimate - a) - Math.abs(estimate - b))
    return byte - [0, left, above, (left + above) >> 1, nearest][filter]
  })
  return [filter, ...residuals]
}

test('PNG decodes with every filter, colour type, bit depth and interlace method', () => {
  const layouts = [
    ...[1, 2, 4, 8, 16].map((depth) => ({ colorType: 0, channels: [0, 0, 0], depth })),
    ...[8, 16].flatMap((depth) => [
      { colorType: 2, channels: [0, 1, 2], depth },
      { colorType: 4, channels: [0, 0, 0, 1], depth },
      { colorType: 6, channels: [0, 1, 2, 3], depth },
    ]),
  ]
  const dimension = fc.integer({ min: 1, max: 11 })
  const values = fc.array(fc.noBias(fc.nat(0xffff)), { minLength: 1, maxLength: 61, size: 'max' })
  for (const { colorType, channels, depth } of layouts) {
    const channelCount = Math.max(...channels) + 1
    const property = fc.property(dimension, dimension, fc.nat(1), values, (width, height, interlace, samples) => {
      const getPixel = (x: number, y: number) =>
        createRange(channelCount).map(
          (c) => samples[((y * width + x) * channelCount + c) % samples.length] % 2 ** depth,
        )
      const scanlines = (interlace ? [...'1234567'] : [undefined]).flatMap((pass) => {
        const isInPass = (x: number, y: number) => !pass || ADAM7_TILE[y % 8][x % 8] === pass
        const rows = createRange(height)
          .map((y) => createRange(width).flatMap((x) => (isInPass(x, y) ? getPixel(x, y) : [])))
          .filter((row) => row.length > 0)
          .map((row) => packSamples(row, depth))
        const stride = Math.ceil((channelCount * depth) / 8)
        return rows.flatMap((row, y) => filterScanline((y + width) % 5, row, rows[y - 1] ?? [], stride))
      })
      const IHDR = createPngHeader(width, height, depth, colorType, interlace)
      const expected = createRange(width * height).flatMap((index) => {
        const pixel = getPixel(index % width, Math.floor(index / width))
        return [...channels.map((c) => Math.round((pixel[c] * 255) / (2 ** depth - 1))), 255].slice(0, 4)
      })
      assert.deepEqual(decodePixels(createPngFile({ IHDR, IDAT: deflateSync(Uint8Array.from(scanlines)) })), expected)
    })
    fc.assert(property, { seed: 1996, numRuns: 40 })
  }
})

const greyPng = { IHDR: createPngHeader(2, 1, 8, 0), IDAT: deflateSync(Uint8Array.of(0, 7, 9)) }

test('a PNG colour key is compared at the full bit depth', () => {
  const IDAT = deflateSync(Uint8Array.of(0, 7, 7, 7, 8))
  const wideFile = createPngFile({ IHDR: createPngHeader(2, 1, 16, 0), tRNS: [7, 8], IDAT })
  assert.deepEqual(decodePixels(wideFile), [7, 7, 7, 255, 7, 7, 7, 0])
  const narrowFile = createPngFile({ IHDR: greyPng.IHDR, tRNS: [0, 7], IDAT: greyPng.IDAT })
  assert.deepEqual(decodePixels(narrowFile), [7, 7, 7, 0, 9, 9, 9, 255])
})

test('PNG tolerates surplus image data and an incorrect Adler-32 checksum', () => {
  for (const IDAT of [
    deflateSync(Uint8Array.of(0, 7, 9, ...Array(999).fill(1))),
    Buffer.from(greyPng.IDAT).fill(0, greyPng.IDAT.length - 4),
  ]) {
    assert.deepEqual(decodePixels(createPngFile({ ...greyPng, IDAT })), [7, 7, 7, 255, 9, 9, 9, 255])
  }
})

test('the error for a corrupt PNG file names the cause', () => {
  const cases: [Uint8Array, RegExp][] = [
    [createPngFile(greyPng).fill(1, 44, 45), /IDAT chunk has an incorrect CRC/],
    [createPngFile(greyPng).subarray(0, -14), /ends in or directly after the IDAT chunk/],
    [createPngFile({ ...greyPng, IHDR: createPngHeader(2, 1, 4, 2) }), /colour type 2 with bit depth 4/],
    [createPngFile({ ...greyPng, IHDR: createPngHeader(2, 1, 8, 3) }), /no PLTE chunk/],
    [createPngFile({ ...greyPng, IHDR: createPngHeader(2, 2, 8, 0) }), /has 3 of 6 bytes/],
    [createPngFile({ ...greyPng, IDAT: deflateSync(Uint8Array.of(5, 7, 9)) }), /filter type 5/],
    [createPngFile({ ...greyPng, IDAT: deflateSync(new Uint8Array(1 << 25)) }), /cannot be decompressed/],
    [createPngFile({ ...greyPng, IDAT: [1, 2, 3] }), /no valid zlib header/],
    [createPngFile({ IHDR: greyPng.IHDR, ABCD: [], IDAT: greyPng.IDAT }), /critical chunk "ABCD"/],
  ]
  for (const [file, message] of cases) assert.throws(() => decodeImage(file), { name: 'InvalidDataException', message })
})

test('mutated PNG headers and scanlines with correct CRCs decode or are rejected', () => {
  for (const [depth, colorType, interlace] of [
    [8, 6, 0],
    [8, 2, 1],
    [16, 4, 0],
    [2, 3, 1],
  ]) {
    const sample = Uint8Array.of(...createPngHeader(3, 3, depth, colorType, interlace), ...Array(48).fill(4))
    const decodeSample = (bytes: Uint8Array) => {
      const [IHDR, PLTE, tRNS] = [bytes.subarray(0, 13), bytes.subarray(13, 20), bytes.subarray(20, 26)]
      return decodeImage(createPngFile({ IHDR, PLTE, tRNS, IDAT: deflateSync(bytes.subarray(13)) }))
    }
    fuzzParser([sample], decodeSample, isImageError, 400)
  }
})

test('another decoder reads the PNG and JPEG files that are saved', () => {
  assert.deepEqual([...new Transformer(encodePng(gradient)).rawPixelsSync()], [...gradient.pixels])
  const rgb = gradient.pixels.filter((_, index) => index % 4 < 3)
  assertPixelsNear(new Transformer(encodeJpeg(gradient)).rawPixelsSync(), rgb, 5, 'JPEG')
})

/** A BMP file of 3x2 pixels. `table` is its palette or its channel masks. */
function createBmp(depth: number, compression: number, table: number[], data: number[], headerSize = 40): Buffer {
  const header = createWriter()
    .writeBytes('BM')
    .writeI32(0, 0, 54 + 4 * table.length, headerSize, 3, 2)
  header.writeU16(1, depth).writeI32(compression, data.length, 0, 0, depth <= 8 ? table.length : 0, 0)
  return header
    .writeI32(...table)
    .writeBytes(data)
    .toBuffer()
}

const BMP_COLORS: Record<string, number[]> = {
  r: [255, 0, 0, 255],
  b: [0, 0, 255, 255],
  k: [0, 0, 0, 255],
  t: [0, 0, 255, 0],
}
const BMP_PALETTE = [0xff0000, 0x0000ff]
/** Each file with its pixels, top row first. */
const BMP_CASES: Record<string, [Buffer, string]> = {
  '1 bit': [createBmp(1, 0, BMP_PALETTE, [0x80, 0, 0, 0, 0x60, 0, 0, 0]), 'rbbbrr'],
  '4 bits': [createBmp(4, 0, BMP_PALETTE, [0x10, 0x00, 0, 0, 0x01, 0x10, 0, 0]), 'rbbbrr'],
  '8 bits, an index past the palette': [createBmp(8, 0, BMP_PALETTE, [1, 0, 9, 0, 0, 1, 1, 0]), 'rbbbrk'],
  '16 bits': [createBmp(16, 0, [], [31, 0, 0, 0x7c, 0, 0, 9, 9, 0, 0, 0, 0, 31, 0, 9, 9]), 'kkbbrk'],
  '5-6-5 bit fields': [
    createBmp(16, 3, [0xf800, 0x7e0, 31], [31, 0, 0, 0xf8, 0, 0, 9, 9, 0, 0, 0, 0, 31, 0]),
    'kkbbrk',
  ],
  'bit fields with alpha': [
    createBmp(16, 3, [0xf, 0xf0, 0xf00, 0xf000], [15, 0xf0, 0, 15, 0, 0xff, 9, 9, 0, 0xf0, 0, 0xf0, 0, 0xf0], 56),
    'kkkrtb',
  ],
  '24 bits': [createBmp(24, 0, [], [255, 0, 0, 0, 0, 255, 0, 0, 0, 9, 9, 9, ...Array(9).fill(0)]), 'kkkbrk'],
  'RLE8 with an absolute run': [createBmp(8, 1, BMP_PALETTE, [0, 3, 1, 0, 1, 0, 0, 0, 2, 0, 0, 1]), 'rrkbrb'],
  'RLE8 with a delta': [createBmp(8, 1, BMP_PALETTE, [1, 1, 0, 2, 1, 1, 1, 0, 0, 1]), 'kkrbkk'],
  RLE4: [createBmp(4, 2, BMP_PALETTE, [3, 0x10, 0, 0, 0, 3, 0x01, 0x10, 0, 1]), 'rbbbrb'],
}

test('BMP decodes with every bit depth and compression', () => {
  for (const [name, [file, colors]] of Object.entries(BMP_CASES)) {
    assert.deepEqual(
      decodePixels(file),
      [...colors].flatMap((color) => BMP_COLORS[color]),
      name,
    )
  }
})

test('the error for a corrupt BMP file names the cause, and mutated files decode or are rejected', () => {
  const cases: [Uint8Array, RegExp][] = [
    [createBmp(8, 1, BMP_PALETTE, [3, 1, 0, 0]), /data ends in row 1 of 2/],
    [createBmp(8, 1, BMP_PALETTE, [0, 2, 0, 2, 0, 1]), /delta .* leaves the image/],
    [createBmp(8, 1, BMP_PALETTE, [0, 4, 0, 0, 0, 0, 0, 1]), /column 4 of 3/],
    [createBmp(8, 0, BMP_PALETTE, Array(6).fill(0)), /has 6 of 7 bytes/],
    [createBmp(1, 0, [0, 0, 0], Array(8).fill(0)), /palette has 3 colours/],
    [createBmp(16, 3, [5, 8, 16], Array(16).fill(0)), /mask 0x5 is invalid/],
    [createBmp(24, 1, [], [0, 1]), /compression 1 with 24 bits/],
  ]
  for (const [file, message] of cases) assert.throws(() => decodeImage(file), { name: 'InvalidDataException', message })
  fuzzParser(
    Object.values(BMP_CASES).map(([file]) => file),
    decodeImage,
    isImageError,
  )
})

test('progressive, non-interleaved, YCCK and grey JPEG files and restart markers decode', () => {
  for (const name of ['progressive.jpg', 'non-interleaved.jpg', 'restart.jpg', 'ycck.jpg']) {
    assertPixelsNear(decodePixels(readFixture(name)), gradient.pixels, 5, name)
  }
  const luma = Array.from(gradient.pixels, (alpha, index) => {
    const [red, green, blue] = gradient.pixels.subarray(index & ~3)
    return index % 4 === 3 ? alpha : 0.299 * red + 0.587 * green + 0.114 * blue
  })
  assertPixelsNear(decodePixels(readFixture('grey.jpg')), luma, 2, 'grey.jpg')
})

test('JPEG tolerates extraneous bytes, and names a fatal error or too many scans', () => {
  const file = readFixture('progressive.jpg')
  const tableOffset = file.indexOf('ffdb', 0, 'hex')
  const paddedFile = Buffer.concat([file.subarray(0, tableOffset), Buffer.alloc(5), file.subarray(tableOffset)])
  assert.deepEqual(decodeImage(paddedFile), decodeImage(file))
  assert.throws(
    () => decodeImage(Buffer.from(file).fill(0xe5, tableOffset + 1, tableOffset + 2)),
    /corrupt: Quantization table 0x00 was not defined$/,
  )
  const lastScan = file.subarray(file.lastIndexOf('ffda', undefined, 'hex'), -2)
  const longFile = Buffer.concat([file.subarray(0, -2), ...Array(100).fill(lastScan), file.subarray(-2)])
  assert.throws(() => decodeImage(longFile), /more than 100 scans/)
})

const translucentPixels = Uint8Array.of(200, 100, 50, 128, 200, 100, 50, 255)
const createTransformer = () => Transformer.fromRgbaPixels(translucentPixels, 2, 1)

/** An animation of 4x3 pixels whose frame, at `left` and row 2, is the 2x1 image in `stillFile`. */
function createAnimatedWebp(stillFile: Buffer, left: number): Buffer {
  const bitstream = stillFile.subarray(stillFile.includes('VP8X') ? 30 : 12)
  const chunks = createWriter().writeBytes('WEBPVP8X').writeI32(10, 0x12).writeU8(3, 0, 0, 2, 0, 0)
  chunks
    .writeBytes('ANIM')
    .writeI32(6, -1)
    .writeU16(0)
    .writeBytes('ANMF')
    .writeI32(16 + bitstream.length)
  const body = chunks
    .writeU8(left / 2, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 9, 0, 0, 0)
    .writeBytes(bitstream)
    .toBuffer()
  return createWriter().writeBytes('RIFF').writeI32(body.length).writeBytes(body).toBuffer()
}

test('WebP decodes alpha, and the first frame of an animation at its position', () => {
  for (const [file, tolerance] of [
    [createTransformer().webpLosslessSync(), 0],
    [createTransformer().webpSync(100), 3],
  ] as const) {
    assertPixelsNear(decodePixels(file), translucentPixels, tolerance, 'still')
    assert.deepEqual(decodePixels(createAnimatedWebp(file, 2)), [...Array(40).fill(0), ...decodePixels(file)])
    assert.throws(() => decodeImage(createAnimatedWebp(file, 4)), /2x1 frame at \(4, 2\) exceeds the 4x3 canvas/)
  }
})

test('a corrupt JPEG or WebP file does not affect the next one', () => {
  for (const file of [
    readFixture('progressive.jpg'),
    readFixture('ycck.jpg'),
    createAnimatedWebp(createTransformer().webpSync(), 2),
    createTransformer().webpLosslessSync(),
  ]) {
    const expected = decodeImage(file)
    for (const mutation of fc.sample(createMutationArbitrary([file]), { seed: 1992, numRuns: 100 })) {
      try {
        decodeImage(mutation)
      } catch (error) {
        if (!isImageError(error)) throw error
      }
      assert.deepEqual(decodeImage(file), expected)
    }
  }
})
