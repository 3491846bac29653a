// Deterministic generators for the files that the cases load.

import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { Random } from 'cna-run'
import { createWriter } from '../../test/content/support/BinaryWriter.ts'
import { createArray } from './BenchmarkCase.ts'

const require = createRequire(import.meta.url)

/** Returns a square of about `pixelCount` RGBA pixels: noisy gradients, translucent in the right half. */
export function createPixels(pixelCount: number): { sideLength: number; pixels: Uint8Array } {
  const sideLength = Math.round(Math.sqrt(pixelCount))
  const random = new Random(1)
  const packedPixels = new Uint32Array(sideLength * sideLength)
  for (let i = 0; i < packedPixels.length; i++) {
    const [x, y] = [i % sideLength, Math.floor(i / sideLength)]
    const alpha = x < sideLength / 2 ? 255 : y
    packedPixels[i] =
      x % 8 ? packedPixels[i - 1] : (x & 255) | ((y & 255) << 8) | (random.next(32) << 16) | (alpha << 24)
  }
  return { sideLength, pixels: new Uint8Array(packedPixels.buffer) }
}

export function encodeImage(pixelCount: number, format: 'png' | 'jpeg' | 'bmp'): Uint8Array {
  const { Transformer }: typeof import('@napi-rs/image') = require('@napi-rs/image')
  const { sideLength, pixels } = createPixels(pixelCount)
  const source = Transformer.fromRgbaPixels(pixels, sideLength, sideLength)
  return format === 'png' ? source.pngSync({ compressionType: 1 }) : source[`${format}Sync`]()
}

export function readTrueTypeFont(): Uint8Array {
  const packageDirectory = dirname(require.resolve('cna-run/package.json'))
  return readFileSync(join(packageDirectory, 'src/formats/font/default/LiberationSans-Regular.ttf'))
}

/** Returns a BMFont description whose page is `page.png`, with ten kerning pairs for each glyph. */
export function createBitmapFont(glyphCount: number): string {
  const glyphFields = 'width=8 height=8 xoffset=0 yoffset=0 xadvance=9 page=0 chnl=15'
  return [
    'info face="Bench" size=8\ncommon lineHeight=10 base=8 scaleW=1024 scaleH=1024 pages=1 packed=0',
    `page id=0 file="page.png"\nchars count=${glyphCount}`,
    ...createArray(glyphCount, (i) => `char id=${32 + i} x=${8 * (i % 128)} y=${8 * (i >> 7)} ${glyphFields}`),
    `kernings count=${10 * glyphCount}`,
    ...createArray(
      10 * glyphCount,
      (i) => `kerning first=${32 + Math.floor(i / 10)} second=${32 + (i % 10)} amount=-1`,
    ),
  ].join('\n')
}

/** Returns a binary glTF with `nodeCount` nodes, each with its own mesh of `vertexCount` vertices. */
export function createGlb(nodeCount: number, vertexCount: number): Uint8Array {
  const indexCount = 3 * (vertexCount - 2)
  const points = Float32Array.from({ length: 3 * vertexCount }, (_, i) => Math.sin(i))
  const indices = Uint32Array.from({ length: indexCount }, (_, i) => Math.floor(i / 3) + (i % 3))
  const binaryChunk = Buffer.concat([new Uint8Array(points.buffer), new Uint8Array(indices.buffer)])
  const vectorAccessor = { bufferView: 0, componentType: 5126, type: 'VEC3', count: vertexCount }
  const json = JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: createArray(nodeCount, (i) => i) }],
    nodes: createArray(nodeCount, (i) => ({ name: `node ${i}`, mesh: i, translation: [i, 0, 0] })),
    meshes: createArray(nodeCount, () => ({ primitives: [{ attributes: { POSITION: 0, NORMAL: 1 }, indices: 2 }] })),
    accessors: [
      { ...vectorAccessor, min: [-1, -1, -1], max: [1, 1, 1] },
      vectorAccessor,
      { bufferView: 1, componentType: 5125, type: 'SCALAR', count: indexCount },
    ],
    bufferViews: [
      { buffer: 0, byteLength: points.byteLength },
      { buffer: 0, byteOffset: points.byteLength, byteLength: indices.byteLength },
    ],
    buffers: [{ byteLength: binaryChunk.length }],
  })
  const jsonChunk = json.padEnd(4 * Math.ceil(json.length / 4))
  const file = createWriter()
    .writeBytes('glTF')
    .writeI32(2, 28 + jsonChunk.length + binaryChunk.length)
  return file
    .writeI32(jsonChunk.length)
    .writeBytes('JSON', jsonChunk)
    .writeI32(binaryChunk.length)
    .writeBytes('BIN\0', binaryChunk)
    .toBuffer()
}
