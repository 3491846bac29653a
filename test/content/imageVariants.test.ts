import assert from 'node:assert/strict'
import { test } from 'node:test'
import { deflateSync } from 'node:zlib'
import { Transformer } from '@napi-rs/image'
import { Texture2D } from 'cna-run'
import { GifWriter } from 'omggif'
import { InvalidDataException, NotSupportedException } from '../../src/core/errors.ts'
import { decodeImage, encodeJpeg, encodePng } from '../support/codecs.ts'
import { createWriter } from './support/BinaryWriter.ts'
import {
  assertLoadThrows,
  assertUnsupported,
  captureNotices,
  createPngRow,
  readFixture,
  readTexels,
  startContentGame,
} from './support/contentGame.ts'
import { createDds, DXT1_BLOCK } from './support/dds.ts'
import { fuzzParser } from './support/mutations.ts'
import { createPngChunk, createPngFile, createPngHeader } from './support/png.ts'

const RED = [255, 0, 0, 255]
const whiteBitmap = { width: 8, height: 8, pixels: new Uint8Array(256).fill(255) }
const jpeg = Buffer.from(encodeJpeg(whiteBitmap))
const JPEG_FRAME_OFFSET = jpeg.indexOf('ffc0', 0, 'hex')
const lossyWebp = Transformer.fromRgbaPixels(whiteBitmap.pixels, 8, 8).webpSync()

function patchBytes(file: Uint8Array, offset: number, values: ArrayLike<number>): Buffer {
  const copy = Buffer.from(file)
  copy.set(values, offset)
  return copy
}

const encodeWords = (...values: number[]) => new Uint8Array(Uint32Array.from(values).buffer)

function createGrayPng(size: number, depth: number, rows: Uint8Array): Buffer {
  return createPngFile({ IHDR: createPngHeader(size, size, depth, 0), IDAT: deflateSync(rows, { level: 9 }) })
}

function createBmp(size: number, depth: number, compression: number, data: Uint8Array | number[]): Buffer {
  const header = createWriter().writeBytes('BM').writeI32(0, 0, 58, 40, size, size).writeU16(1, depth)
  return header.writeI32(compression, data.length, 0, 0, 1, 0).writeU8(0, 0, 255, 0).writeBytes(data).toBuffer()
}

function createTga(size: number, type: number, depth: number, data: Uint8Array | number[]): Buffer {
  return createWriter()
    .writeU8(0, 0, type, 0, 0, 0, 0, 0)
    .writeU16(0, 0, size, size)
    .writeU8(depth, 0)
    .writeBytes(data)
    .toBuffer()
}

function createGif(size: number): Buffer {
  const buffer = Buffer.alloc(1 << 16)
  const writer = new GifWriter(buffer, size, size, { palette: [0xff0000, 0] })
  writer.addFrame(0, 0, size, size, Array(size * size).fill(0))
  return buffer.subarray(0, writer.end())
}

function createDx10(format: number, data: number[], arraySize = 1): Buffer {
  return createDds(1, 1, [...encodeWords(format, 3, 0, arraySize, 0), ...data], { fourCc: 'DX10' })
}

/** A DDS file of one pixel with these pixel format flags. */
function createMaskedDds(flags: number, masks: number[], pixel: number[]): Buffer {
  return patchBytes(createDds(1, 1, pixel, { masks }), 80, encodeWords(flags))
}

test('the error for an unsupported image variant names the variant', (t) => {
  const { content, writeFile } = startContentGame(t)
  const cases: [Uint8Array | string, RegExp][] = [
    [patchBytes(jpeg, JPEG_FRAME_OFFSET + 1, [0xc9]), /arithmetic-coded JPEG/],
    [patchBytes(jpeg, JPEG_FRAME_OFFSET + 1, [0xc3]), /lossless JPEG/],
    [patchBytes(jpeg, JPEG_FRAME_OFFSET + 1, [0xf7]), /JPEG-LS/],
    [patchBytes(jpeg, JPEG_FRAME_OFFSET + 4, [12]), /12-bit JPEG/],
    [patchBytes(jpeg, JPEG_FRAME_OFFSET + 5, [0, 0]), /DNL marker/],
    [patchBytes(jpeg, JPEG_FRAME_OFFSET + 11, [0x31]), /sampling factor of 3/],
    [patchBytes(createPngRow(RED), 12, Buffer.from('CgBI')), /CgBI/],
    [createBmp(1, 64, 0, Array(8).fill(0)), /64 bits per pixel/],
    [createBmp(1, 32, 11, [0, 0, 0, 0]), /CMYK/],
    [patchBytes(createBmp(1, 24, 0, [0, 0, 0, 0]), 14, [64]), /OS\/2 2\.x/],
    [createTga(1, 3, 1, [0]), /1 bit per pixel/],
    [createDx10(98, Array(16).fill(0)), /BC7/],
    [createDx10(95, Array(16).fill(0)), /BC6H/],
    [createDx10(2, Array(16).fill(0)), /32-bit floating-point/],
    [createDds(1, 1, Array(8).fill(0), { fourCc: 'q\0\0\0' }), /16-bit floating-point/],
    [createMaskedDds(0x20, [8, 0, 0, 0, 0], [0]), /palette indices/],
    [Transformer.fromRgbaPixels(whiteBitmap.pixels, 8, 8).tiffSync(), /TIFF/],
    [Transformer.fromRgbaPixels(whiteBitmap.pixels, 8, 8).icoSync(), /ICO/],
    ['\0\0\0\x1cftypavif', /AVIF/],
    [createWriter().writeBytes('\xabKTX 20\xbb\r\n\x1a\n').toBuffer(), /KTX2/],
    ['#?RADIANCE\n', /Radiance HDR/],
    ['<?xml version="1.0"?>\n<svg/>', /SVG/],
    [readFixture('vorbis.ogg'), /an Ogg stream/],
  ]
  for (const [file, expected] of cases) {
    writeFile('image.png', file)
    assertUnsupported(() => content.load(Texture2D, 'image'), expected)
  }
})

test('image variants decode to their pixels', (t) => {
  const { device } = startContentGame(t)
  const createBlock = (value: number) => [value, 0, 0, 0, 0, 0, 0, 0]
  const extensionArea = patchBytes(Buffer.alloc(495), 494, [4])
  const premultipliedTga = createWriter().writeBytes(createTga(1, 2, 32, [0, 0, 51, 51]), extensionArea)
  const cases: [string, Uint8Array, number[]][] = [
    ['PNG in BMP', createBmp(1, 0, 5, createPngRow(RED)), RED],
    ['JPEG in BMP', createBmp(8, 0, 4, jpeg), [...whiteBitmap.pixels]],
    ['RLE8 BMP', createBmp(1, 8, 1, [1, 0, 0, 1]), RED],
    [
      'premultiplied TGA',
      premultipliedTga.writeI32(22, 0).writeBytes('TRUEVISION-XFILE.\0').toBuffer(),
      [255, 0, 0, 51],
    ],
    ['BC4', createDds(1, 1, createBlock(9), { fourCc: 'ATI1' }), [9, 9, 9, 255]],
    ['BC5', createDx10(83, [...createBlock(9), ...createBlock(200)]), [9, 200, 0, 255]],
    ['R8', createDx10(61, [9]), [9, 9, 9, 255]],
    [
      'L8 with a 32-bit mask',
      createMaskedDds(0x20000, [8, 0xff000000, 0xff000000, 0xff000000, 0], [9]),
      [9, 9, 9, 255],
    ],
    ['A8L8 with a 32-bit mask', createMaskedDds(0x20001, [16, 255, 255, 255, 0xff000000], [9, 7]), [9, 9, 9, 7]],
    ['L8 declared as 24 bits', createMaskedDds(0x20000, [24, 0xff0000, 0xff00, 255, 0], [9]), [9, 9, 9, 255]],
    [
      'A8L8 declared as 32 bits',
      createMaskedDds(0x20001, [32, 0xff0000, 0xff00, 255, 0xff000000], [9, 7]),
      [9, 9, 9, 7],
    ],
    ['L8 declared as RGB', createMaskedDds(0x40, [8, 255, 0, 0, 0], [9]), [9, 9, 9, 255]],
    ['A4L4', createMaskedDds(0x20001, [8, 15, 0, 0, 0xf0], [0x21]), [17, 17, 17, 34]],
    ['L16', createMaskedDds(0x20000, [16, 0xffff, 0, 0, 0], [9, 9]), [9, 9, 9, 255]],
    ['RGB with a stray alpha mask', createMaskedDds(0x41, [24, 0xff0000, 0xff00, 255, 0xff000000], [0, 0, 255]), RED],
  ]
  for (const [name, file, expected] of cases)
    assert.deepEqual(readTexels(Texture2D.fromStream(device, file)), expected, name)
})

test('the EXIF orientation is applied', (t) => {
  const { content, writeFile } = startContentGame(t)
  const createExif = (orientation: number) =>
    createWriter().writeBytes('II*\0').writeI32(8).writeU16(1, 0x112, 3).writeI32(1, orientation, 0).toBuffer()
  const pixels = Uint8Array.from([1, 2, 3, 4, 5, 6].flatMap((red) => [red, 0, 0, 255]))
  const unrotatedPng = encodePng({ width: 3, height: 2, pixels })
  for (const [index, expected] of [
    '123456',
    '321654',
    '654321',
    '456123',
    '142536',
    '415263',
    '635241',
    '362514',
  ].entries()) {
    const exif = createPngChunk('eXIf', createExif(index + 1))
    writeFile(`${index}.png`, Buffer.concat([unrotatedPng.subarray(0, 33), exif, unrotatedPng.subarray(33)]))
    const texture = content.load(Texture2D, `${index}`)
    const redValues = readTexels(texture).filter((_, offset) => offset % 4 === 0)
    assert.deepEqual([texture.width, redValues.join('')], [index < 4 ? 3 : 2, expected])
  }
  const wideJpeg = encodeJpeg({ ...whiteBitmap, width: 16, height: 4 })
  writeFile(
    'photo.jpg',
    createWriter().writeBytes('\xff\xd8\xff\xe1\0\x22Exif\0\0', createExif(6), wideJpeg.subarray(2)).toBuffer(),
  )
  assert.equal(content.load(Texture2D, 'photo').width, 4)
})

test('skipped frames and slices get one notice for each file, also through loadAsync', async (t) => {
  const takeNotices = captureNotices(t)
  const { content, device, writeFile } = startContentGame(t)
  const blocks = Array(6).fill(DXT1_BLOCK).flat()
  const plainDds = createDds(4, 4, blocks, { fourCc: 'DXT1' })
  const cases: [Uint8Array, RegExp][] = [
    [readFixture('animated.gif'), /3 of 4 animation frames/],
    [readFixture('animated.png'), /3 of 4 animation frames/],
    [readFixture('animated.webp'), /3 of 4 animation frames/],
    [createDx10(71, blocks, 6), /5 of 6 texture array slices/],
    [patchBytes(patchBytes(plainDds, 24, [6]), 112, encodeWords(0x200000)), /5 of 6 volume slices/],
    [patchBytes(plainDds, 112, encodeWords(0xe00)), /incomplete cube/],
  ]
  for (const [index, [file, expected]] of cases.entries()) {
    const path = writeFile(`${index}.png`, file)
    await content.loadAsync(Texture2D, `${index}`)
    const [notice, ...otherNotices] = takeNotices()
    assert.match(notice, expected)
    assert.ok(notice.includes(path))
    content.load(Texture2D, `${index}`, { colorKey: false })
    assert.deepEqual([...otherNotices, ...takeNotices()], [])
  }
  for (const file of [jpeg, lossyWebp, createPngRow(RED), createGif(2), plainDds]) Texture2D.fromStream(device, file)
  assert.deepEqual(takeNotices(), [])
  Texture2D.fromStream(device, createDds(4, 4, blocks, { fourCc: 'DXT1', cube: true }))
  assert.match(takeNotices().join(), /Texture2D\.fromStream: .*5 of 6 cube faces/)
})

test('dimensions that exceed the stored data are rejected before decoding', (t) => {
  const { content, writeFile } = startContentGame(t)
  const [gif, size] = [createGif(1), [0x10, 0x27, 0x10, 0x27]]
  for (const file of [
    createGrayPng(10_000, 8, new Uint8Array(9)),
    patchBytes(jpeg, JPEG_FRAME_OFFSET + 5, size.toReversed()),
    createBmp(10_000, 24, 0, [0, 0, 0, 0]),
    createBmp(10_000, 8, 1, [0, 1]),
    createTga(10_000, 10, 32, [255, 0, 0, 0, 0]),
    patchBytes(gif, 6, size),
    patchBytes(gif, gif.indexOf(0x2c) + 5, size),
    patchBytes(lossyWebp, lossyWebp.indexOf('VP8 ') + 14, size),
    patchBytes(readFixture('animated.webp'), 24, [0x0f, 0x27, 0, 0x0f, 0x27, 0]),
  ]) {
    writeFile('image.png', file)
    assertLoadThrows(() => content.load(Texture2D, 'image'), /10000x10000 pixels (need at least|and stores at most)/)
  }
})

test('images at the maximum compression ratio of their format load', (t) => {
  const { device } = startContentGame(t)
  const size = 2176
  const createFlatImage = () => Transformer.fromRgbaPixels(new Uint8Array(4 * size * size).fill(255), size, size)
  const bmpRow = [...Array(8).fill([255, 0]).flat(), size - 8 * 255, 0, 0, 0]
  for (const file of [
    createGrayPng(size, 8, new Uint8Array((size + 1) * size)),
    createGrayPng(size, 1, new Uint8Array((size / 8 + 1) * size)),
    createBmp(size, 8, 1, [...Array(size).fill(bmpRow).flat(), 0, 1]),
    createTga(size, 11, 8, new Uint8Array((size * size) / 64).fill(255)),
    createGif(size),
    createFlatImage().jpegSync(1),
    createFlatImage().webpSync(0),
    createFlatImage().webpLosslessSync(),
  ]) {
    using texture = Texture2D.fromStream(device, file)
    assert.deepEqual([texture.width, texture.height], [size, size])
  }
})

test('mutated PNG, JPEG, BMP, WebP and DDS files decode or are rejected', () => {
  const samples = [readFixture('animated.png'), readFixture('animated.webp'), jpeg, lossyWebp]
  samples.push(
    createBmp(1, 8, 1, [1, 0, 0, 1]),
    createBmp(1, 0, 5, createPngRow(RED)),
    createDx10(83, Array(16).fill(1)),
  )
  fuzzParser(
    samples,
    decodeImage,
    (error) => error instanceof InvalidDataException || error instanceof NotSupportedException,
  )
})
