import { Model, SoundEffect, SpriteFont, Texture2D } from 'cna-run'
import type { Play } from 'cna-run/testing'
import { createFlac, createSilentMp3, createTone, createWav, SAMPLE_RATE } from '../../test/audio/support/sounds.ts'
import { createWriter } from '../../test/content/support/BinaryWriter.ts'
import { createDds } from '../../test/content/support/dds.ts'
import { createTextureBody, createXnb, getReaderName, type XnbOptions } from '../../test/content/support/xnb.ts'
import { type BenchmarkCase, type ContentFiles, createArray } from './BenchmarkCase.ts'
import { createBitmapFont, createGlb, createPixels, encodeImage, readTrueTypeFont } from './inputs.ts'

type LoadFunction = (content: Play['game']['content'], size: number) => unknown

/** Returns a case that times `load` followed by `content.unload()`. */
function createLoadCase(
  unit: string,
  sizes: BenchmarkCase['sizes'],
  load: LoadFunction,
  createFiles: (size: number) => ContentFiles,
): BenchmarkCase {
  const prepare: BenchmarkCase['prepare'] =
    ({ game: { content } }, size) =>
    () => {
      load(content, size)
      content.unload()
    }
  return { unit, sizes, createFiles, prepare }
}

const PIXEL_COUNTS = [512 ** 2, 4096 ** 2] as const
/** The large size is a 50 MB file. */
const XNB_PIXEL_COUNTS = [512 ** 2, 3540 ** 2] as const
const DURATIONS_SECONDS = [2, 100] as const
const loadTexture: LoadFunction = (content) => content.load(Texture2D, 'a')
const loadSound: LoadFunction = (content) => content.load(SoundEffect, 'a')
const loadModel: LoadFunction = (content) => content.load(Model, 'a')

function createTextureXnb(size: number, options: XnbOptions): ContentFiles {
  const { sideLength, pixels } = createPixels(size)
  return {
    'a.xnb': createXnb([getReaderName('Texture2D')], createTextureBody(0, sideLength, sideLength, pixels), options),
  }
}

export const loadingCases: Record<string, BenchmarkCase> = {
  'load-png': createLoadCase('pixel', PIXEL_COUNTS, loadTexture, (size) => ({ 'a.png': encodeImage(size, 'png') })),
  'load-jpeg': createLoadCase('pixel', PIXEL_COUNTS, loadTexture, (size) => ({ 'a.jpg': encodeImage(size, 'jpeg') })),
  'load-bmp': createLoadCase('pixel', PIXEL_COUNTS, loadTexture, (size) => ({ 'a.bmp': encodeImage(size, 'bmp') })),
  'load-tga': createLoadCase('pixel', PIXEL_COUNTS, loadTexture, (size) => {
    const { sideLength, pixels } = createPixels(size)
    return {
      'a.tga': createWriter()
        .writeU16(0, 2, 0, 0, 0, 0, sideLength, sideLength)
        .writeU8(32, 8)
        .writeBytes(pixels)
        .toBuffer(),
    }
  }),
  'load-dds': createLoadCase('pixel', PIXEL_COUNTS, loadTexture, (size) => {
    const { sideLength, pixels } = createPixels(size)
    return {
      'a.dds': Buffer.concat([createDds(sideLength, sideLength, [], { fourCc: 'DXT5' }), pixels.subarray(0, size)]),
    }
  }),
  'load-xnb': createLoadCase('pixel', XNB_PIXEL_COUNTS, loadTexture, (size) => createTextureXnb(size, {})),
  'load-xnb-lz4': createLoadCase('pixel', XNB_PIXEL_COUNTS, loadTexture, (size) =>
    createTextureXnb(size, { compression: 'lz4' }),
  ),
  // Smaller, because the tests' compressor is slow.
  'load-xnb-lzx': createLoadCase('pixel', [256 ** 2, 1024 ** 2], loadTexture, (size) =>
    createTextureXnb(size, { compression: 'lzx' }),
  ),
  'load-xnb-list': createLoadCase(
    'vector',
    [10_000, 1_000_000],
    (content) => content.load(Array, 'a'),
    (size) => {
      const body = createWriter()
        .writeI32(size)
        .writeBytes(new Uint8Array(12 * size).fill(63))
      return {
        'a.xnb': createXnb([getReaderName('List', 'Microsoft.Xna.Framework.Vector3'), getReaderName('Vector3')], body),
      }
    },
  ),
  'load-many-files': createLoadCase(
    'file',
    [50, 2000],
    (content, size) => createArray(size, (i) => content.load(Texture2D, `Tile${i}`)),
    (size) => {
      const tile = encodeImage(32 ** 2, 'png')
      // The file names differ in case from the asset names, as in many games ported from Windows.
      return Object.fromEntries(createArray(size, (i) => [`tile${i}.png`, tile]))
    },
  ),
  'load-ttf': createLoadCase(
    'glyph',
    [90, 900],
    (content, size) => {
      const font = content.load(SpriteFont, 'a', { size: 24 })
      font.defaultCharacter = '?'
      font.measureString(String.fromCodePoint(...createArray(size, (i) => 33 + i)))
    },
    () => ({ 'a.ttf': readTrueTypeFont() }),
  ),
  'load-bmfont': createLoadCase(
    'glyph',
    [100, 10_000],
    (content) => content.load(SpriteFont, 'a'),
    (size) => ({ 'a.fnt': createBitmapFont(size), 'page.png': encodeImage(1024 ** 2, 'png') }),
  ),
  'load-gltf-vertices': createLoadCase('vertex', [5000, 500_000], loadModel, (size) => ({
    'a.glb': createGlb(1, size),
  })),
  'load-gltf-nodes': createLoadCase('node', [50, 2000], loadModel, (size) => ({ 'a.glb': createGlb(size, 24) })),
  'load-wav': createLoadCase('second', DURATIONS_SECONDS, loadSound, (size) => ({
    'a.wav': createWav(createTone(440, size)),
  })),
  'load-flac': createLoadCase('second', DURATIONS_SECONDS, loadSound, (size) => ({
    'a.flac': createFlac(createTone(440, size)),
  })),
  'load-mp3': createLoadCase('second', DURATIONS_SECONDS, loadSound, (size) => ({
    'a.mp3': createSilentMp3(Math.round((size * SAMPLE_RATE) / 1152)),
  })),
}
