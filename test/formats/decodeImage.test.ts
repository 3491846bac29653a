import assert from 'node:assert/strict'
import { test } from 'node:test'
import { deflateSync } from 'node:zlib'
import { Transformer } from '@napi-rs/image'
import { GifWriter } from 'omggif'
import { InvalidDataException, NotSupportedException } from '../../src/core/errors.ts'
import { decodeDds } from '../../src/formats/image/decodeDds.ts'
import { decodeDxt } from '../../src/formats/image/decodeDxt.ts'
import { createWriter } from '../content/support/BinaryWriter.ts'
import { createDds, DXT1_BLOCK } from '../content/support/dds.ts'
import { fuzzParser } from '../content/support/mutations.ts'
import { createPngFile, createPngHeader } from '../content/support/png.ts'
import { decodeImage, encodeJpeg, encodePng } from '../support/codecs.ts'

const [RED, GREEN, BLUE, WHITE] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
  [255, 255, 255, 255],
]
const decodePixels = (file: Uint8Array) => [...decodeImage(file).pixels]
const noisePixels = Uint8Array.from({ length: 64 * 64 * 4 }, (_, i) =>
  i % 4 === 3 ? 255 : Math.imul(i * i, 2_654_435_761) >>> 24,
)
const noiseBitmap = { width: 64, height: 64, pixels: noisePixels }

function createPng(
  width: number,
  height: number,
  depth: number,
  colorType: number,
  row: number[],
  extraChunks = {},
): Buffer {
  const IHDR = createPngHeader(width, height, depth, colorType)
  return createPngFile({ IHDR, ...extraChunks, IDAT: deflateSync(Buffer.from([0, ...row])) })
}

function createTga(type: number, depth: number, descriptor: number, data: number[], palette: number[] = []): Buffer {
  const header = createWriter()
    .writeU8(0, palette.length > 0 ? 1 : 0, type)
    .writeU16(0, palette.length / 4)
    .writeU8(palette.length > 0 ? 32 : 0)
  return header.writeU16(0, 0, 2, 2).writeU8(depth, descriptor).writeBytes(palette, data).toBuffer()
}

function createGif(width: number, height: number, indices: number[], palette: number[], transparent?: number): Buffer {
  const buffer = Buffer.alloc(indices.length * 2 + 1024)
  const writer = new GifWriter(buffer, width, height, { palette })
  writer.addFrame(0, 0, width, height, indices, { transparent })
  return buffer.subarray(0, writer.end())
}

test('PNG of every bit depth and colour type decodes to RGBA8', () => {
  const createGreyPixel = (level: number, alpha = 255) => [level, level, level, alpha]
  assert.deepEqual(decodePixels(createPng(2, 1, 1, 0, [0b1000_0000])), [...WHITE, ...createGreyPixel(0)])
  assert.deepEqual(decodePixels(createPng(2, 1, 2, 0, [0b0110_0000])), [
    ...createGreyPixel(85),
    ...createGreyPixel(170),
  ])
  assert.deepEqual(decodePixels(createPng(1, 1, 4, 0, [0x30])), createGreyPixel(51))
  assert.deepEqual(decodePixels(createPng(1, 1, 16, 0, [0x80, 0x80])), createGreyPixel(128))
  assert.deepEqual(decodePixels(createPng(1, 1, 8, 4, [10, 20])), createGreyPixel(10, 20))
  assert.deepEqual(decodePixels(createPng(1, 1, 16, 4, [10, 10, 20, 20])), createGreyPixel(10, 20))
  assert.deepEqual(decodePixels(createPng(1, 1, 8, 2, [1, 2, 3])), [1, 2, 3, 255])
  assert.deepEqual(decodePixels(createPng(1, 1, 8, 2, [1, 2, 3], { tRNS: [0, 1, 0, 2, 0, 3] })), [1, 2, 3, 0])
  assert.deepEqual(decodePixels(createPng(1, 1, 16, 6, [1, 1, 2, 2, 3, 3, 4, 4])), [1, 2, 3, 4])
  const palette = { PLTE: [9, 8, 7, 0, 0, 255], tRNS: [50] }
  assert.deepEqual(decodePixels(createPng(2, 1, 4, 3, [0x01], palette)), [9, 8, 7, 50, ...BLUE])
})

test('PNG, BMP and lossless WebP round-trip exactly, and JPEG within a tolerance of 3', () => {
  const createTransformer = () => Transformer.fromRgbaPixels(noisePixels, 64, 64)
  for (const file of [encodePng(noiseBitmap), createTransformer().bmpSync(), createTransformer().webpLosslessSync()]) {
    assert.deepEqual(decodeImage(file), noiseBitmap)
  }
  const solidColor = [200, 100, 50, 255]
  const jpeg = encodeJpeg({ width: 8, height: 8, pixels: Uint8Array.from(Array(64).fill(solidColor).flat()) })
  assert.ok(decodePixels(jpeg).every((value, i) => Math.abs(value - solidColor[i % 4]) <= 3))
})

test('a BMP with the OS/2 header decodes', () => {
  assert.deepEqual(
    decodePixels(
      createWriter().writeBytes('BM').writeI32(30, 0, 26, 12).writeU16(1, 1, 1, 24).writeU8(0, 0, 255, 0).toBuffer(),
    ),
    RED,
  )
})

test('an uncompressed 32-bit BMP has alpha unless its fourth bytes are unused', () => {
  const decodeAlphas = (height: number, firstAlpha: number) => {
    const header = createWriter()
      .writeBytes('BM')
      .writeI32(62, 0, 54, 40, 1, height)
      .writeU16(1, 32)
      .writeI32(0, 8, 0, 0, 0, 0)
    return decodePixels(header.writeU8(1, 2, 3, firstAlpha, 1, 2, 3, 0).toBuffer()).filter(
      (_, index) => index % 4 === 3,
    )
  }
  assert.deepEqual(decodeAlphas(2, 9), [0, 9])
  assert.deepEqual(decodeAlphas(-2, 9), [9, 0])
  assert.deepEqual(decodeAlphas(2, 0), [255, 255])
})

test('TGA decodes with every origin and bit depth', () => {
  const bgr = [0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255]
  assert.deepEqual(decodePixels(createTga(2, 24, 0x20, bgr)), [RED, GREEN, BLUE, WHITE].flat())
  assert.deepEqual(decodePixels(createTga(2, 24, 0x00, bgr)), [BLUE, WHITE, RED, GREEN].flat())
  assert.deepEqual(decodePixels(createTga(2, 24, 0x30, bgr)), [GREEN, RED, WHITE, BLUE].flat())
  assert.deepEqual(decodePixels(createTga(2, 24, 0x10, bgr)), [WHITE, BLUE, GREEN, RED].flat())
  assert.deepEqual(decodePixels(createTga(10, 24, 0x20, [0x82, 0, 0, 255, 0, 255, 0, 0])), [RED, RED, RED, BLUE].flat())
  assert.deepEqual(
    decodePixels(createTga(10, 16, 0x21, [0x82, 0, 0xfc, 0, 0x1f, 0])),
    [RED, RED, RED, [0, 0, 255, 0]].flat(),
  )
  assert.deepEqual(decodePixels(createTga(11, 8, 0x20, [0x83, 7])), Array(4).fill([7, 7, 7, 255]).flat())
  assert.deepEqual(
    decodePixels(createTga(9, 8, 0x28, [0x83, 1], [0, 0, 0, 0, 3, 2, 1, 4])),
    Array(4).fill([1, 2, 3, 4]).flat(),
  )
})

test('a 32-bit TGA that declares no alpha is opaque only if its fourth bytes are unused', () => {
  assert.equal(decodePixels(createTga(10, 32, 0, [0x83, 1, 2, 3, 0]))[3], 255)
  assert.equal(decodePixels(createTga(10, 32, 0, [0x83, 1, 2, 3, 9]))[3], 9)
})

test('GIF decodes its first frame with transparency, also after the LZW code table is full', () => {
  const indices = Array.from(
    { length: 200 * 200 },
    (_, i) => (Math.imul(i * i, 2_654_435_761) >>> 30) & (i % 50 < 30 ? 3 : 0),
  )
  const colors = [RED, GREEN, BLUE, [0, 0, 0, 0]]
  const file = createGif(200, 200, indices, [0xff0000, 0x00ff00, 0x0000ff, 0xffffff], 3)
  assert.deepEqual(
    decodePixels(file),
    indices.flatMap((index) => colors[index]),
  )
})

test('an interlaced GIF is deinterlaced', () => {
  const file = createGif(1, 5, [0, 4, 2, 1, 3], [0, 1, 2, 3, 4, 5, 6, 7])
  file[file.indexOf(0x2c) + 9] |= 0x40
  assert.deepEqual(
    decodePixels(file).filter((_, i) => i % 4 === 2),
    [0, 1, 2, 3, 4],
  )
})

test('DXT decodes partial blocks, one-bit alpha and both alpha encodings', () => {
  const decodeBlock = (block: number[], width: number, format: 'dxt1' | 'dxt3' | 'dxt5') => [
    ...decodeDxt(Uint8Array.from(block), width, 1, format),
  ]
  const getAlphas = (pixels: number[]) => pixels.filter((_, i) => i % 4 === 3)
  assert.deepEqual(decodeBlock(DXT1_BLOCK, 3, 'dxt1'), [RED, BLUE, [170, 0, 85, 255]].flat())
  assert.deepEqual(
    decodeBlock([0x1f, 0, 0, 0xf8, 0xe4, 0, 0, 0], 4, 'dxt1'),
    [BLUE, RED, [127, 0, 127, 255], [0, 0, 0, 0]].flat(),
  )
  assert.deepEqual(getAlphas(decodeBlock([0x10, 0xf8, 0, 0, 0, 0, 0, 0, ...DXT1_BLOCK], 4, 'dxt3')), [0, 17, 136, 255])
  const indices = [0b1000_1000, 0b0000_1110, 0, 0, 0, 0]
  assert.deepEqual(getAlphas(decodeBlock([210, 70, ...indices, ...DXT1_BLOCK], 4, 'dxt5')), [210, 70, 190, 90])
  assert.deepEqual(getAlphas(decodeBlock([50, 100, ...indices, ...DXT1_BLOCK], 4, 'dxt5')), [50, 100, 60, 255])
})

const ddsSamples = [
  createDds(4, 4, Array(3).fill(DXT1_BLOCK).flat(), { fourCc: 'DXT1', levels: 3 }),
  createDds(1, 1, [0xe0, 0x07], { masks: [16, 0xf800, 0x7e0, 0x1f, 0] }),
  createDds(1, 1, [...createWriter().writeI32(87, 3, 0, 1, 0).writeU8(1, 2, 3, 4).toBuffer()], { fourCc: 'DX10' }),
  createDds(1, 1, Array(18).fill(9), { masks: [24, 0xff0000, 0xff00, 0xff, 0], cube: true }),
]

test('DDS decodes its mip levels, faces and packed formats', () => {
  assert.deepEqual(
    decodeDds(ddsSamples[0]).faces[0].map(({ width }) => width),
    [4, 2, 1],
  )
  assert.deepEqual(decodePixels(ddsSamples[1]), GREEN)
  assert.deepEqual(decodePixels(ddsSamples[2]), [3, 2, 1, 4])
  assert.equal(decodeDds(ddsSamples[3]).faces.length, 6)
  assert.throws(
    () => decodeImage(createDds(4, 4, [], { fourCc: 'BC5S' })),
    /contains format BC5S, which is not supported/,
  )
})

test('a truncated image is rejected in every format', () => {
  const createTransformer = () => Transformer.fromRgbaPixels(noisePixels, 64, 64)
  const files = {
    png: encodePng(noiseBitmap),
    jpeg: encodeJpeg(noiseBitmap),
    bmp: createTransformer().bmpSync(),
    webp: createTransformer().webpSync(),
    tga: createTransformer().tgaSync(),
    gif: createGif(
      64,
      64,
      [...noisePixels.subarray(0, 4096)].map((value) => value & 1),
      [0, 1],
    ),
    dds: ddsSamples[0],
  }
  for (const [format, file] of Object.entries(files)) {
    decodeImage(file)
    for (const fraction of [0, 0.01, 0.5, 0.9]) {
      assert.throws(
        () => decodeImage(file.subarray(0, file.length * fraction)),
        InvalidDataException,
        `${format} at ${fraction}`,
      )
    }
  }
})

test('a size that exceeds the limit is rejected from the header alone', () => {
  for (const file of [createPng(100_000, 1, 8, 0, []), createDds(16_384, 16_384, [], { fourCc: 'DXT1' })]) {
    assert.throws(() => decodeImage(file), /header declares \d+x\d+ pixels, and the limit is 16384 per dimension/)
  }
})

test('corrupt DDS, TGA and GIF files decode or are rejected', () => {
  const tgaSamples = [createTga(10, 24, 0, [0x83, 1, 2, 3]), createTga(9, 8, 8, [0x83, 0], [1, 2, 3, 4])]
  const gifSample = createGif(
    16,
    16,
    [...noisePixels.subarray(0, 256)].map((value) => value & 3),
    [0, 1, 2, 3],
  )
  const isExpectedError = (error: unknown) =>
    error instanceof InvalidDataException || error instanceof NotSupportedException
  fuzzParser(ddsSamples, decodeImage, isExpectedError)
  fuzzParser([...tgaSamples, gifSample], decodeImage, isExpectedError)
})
