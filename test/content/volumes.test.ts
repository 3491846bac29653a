import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  Color,
  ContentLoadException,
  Effect,
  SurfaceFormat,
  Texture2D,
  Texture3D,
  Vector3,
  VertexPositionColor,
} from 'cna-run'
import { createWriter } from './support/BinaryWriter.ts'
import { assertLoadThrows, captureNotices, createPngRow, startContentGame } from './support/contentGame.ts'
import { createDds, DXT1_BLOCK } from './support/dds.ts'
import { createMgfx } from './support/mgfx.ts'
import { fuzzParser } from './support/mutations.ts'
import { createXnb, getReaderName } from './support/xnb.ts'

const RGBA_MASKS = [32, 0xff, 0xff00, 0xff0000, -0x1000000]
const createSequence = (length: number, first: number) => Array.from({ length }, (_, i) => first + i)
/** The RGBA bytes of the three levels of a 2x1x4 volume. */
const LEVELS = [createSequence(32, 0), createSequence(8, 100), createSequence(4, 200)]

function createVolumeXnb(header: number[], levels: number[][]): Buffer {
  const body = levels.reduce((writer, level) => writer.writeSizedBytes(level), createWriter().writeI32(...header))
  return createXnb([getReaderName('Texture3D')], body)
}

const FILES = {
  'built.xnb': createVolumeXnb([SurfaceFormat.Color, 2, 1, 4, 3], LEVELS),
  'source.dds': createDds(2, 1, LEVELS.flat(), { masks: RGBA_MASKS, depth: 4, levels: 3 }),
}

function readLevels(volume: Texture3D): number[][] {
  return Array.from({ length: volume.levelCount }, (_, level) => {
    const [width, height, depth] = [volume.width, volume.height, volume.depth].map((size) => size >> level || 1)
    const bytes = new Uint8Array(4 * width * height * depth)
    volume.getData(level, 0, 0, width, height, 0, depth, bytes)
    return [...bytes]
  })
}

test('a volume loads from .xnb and .dds with every slice and mip level unchanged', async (t) => {
  const { content } = startContentGame(t, FILES)
  for (const name of ['built', 'source']) {
    assert.deepEqual(readLevels(content.load(Texture3D, name)), LEVELS)
    content.unload()
    assert.deepEqual(readLevels(await content.loadAsync(Texture3D, name)), LEVELS)
  }
})

test('a DXT volume is decoded slice by slice, and an incomplete mip chain is reported', (t) => {
  const takeNotices = captureNotices(t)
  const greenBlock = [0xe0, 0x07, 0, 0, 0, 0, 0, 0]
  const file = createDds(4, 4, [...DXT1_BLOCK, ...greenBlock, ...greenBlock], { fourCc: 'DXT1', depth: 2, levels: 2 })
  const volume = startContentGame(t, { 'blocks.dds': file }).content.load(Texture3D, 'blocks')
  const texels = new Array(4)
  volume.getData(0, 0, 0, 2, 1, 0, 2, texels)
  assert.deepEqual([volume.levelCount, ...texels], [1, Color.Red, Color.Blue, Color.Lime, Color.Lime])
  assert.match(takeNotices().join(), /an incomplete chain of mip levels/)
})

test('an invalid volume is rejected with the cause', (t) => {
  const failures: Record<string, [Uint8Array, RegExp]> = {
    'flat.dds': [createDds(1, 1, [0, 0, 0, 0], { masks: RGBA_MASKS }), /not a volume/],
    'renamed.dds': [createPngRow([0, 0, 0, 0]), /PNG.*a DDS volume/],
    'truncated.dds': [FILES['source.dds'].subarray(0, -1), /truncated/],
    'deep.dds': [createDds(1, 1, [], { masks: RGBA_MASKS, depth: 2 ** 30 }), /depth must be 1 to 2048/],
    'levels.xnb': [createVolumeXnb([0, 2, 1, 4, 4], LEVELS), /4 mip levels are invalid for a size of 2x1x4/],
    'short.xnb': [createVolumeXnb([0, 2, 1, 5, 1], LEVELS), /level 0 has 32 of its 40 bytes/],
  }
  const { content, writeFile } = startContentGame(t, FILES)
  for (const [name, [bytes, message]] of Object.entries(failures)) {
    writeFile(name, bytes)
    assertLoadThrows(() => content.load(Texture3D, name), message)
  }
  assertLoadThrows(() => content.load(Texture2D, 'built'), /Texture3D/)
  assertLoadThrows(() => startContentGame(t, FILES, 'software').content.load(Texture3D, 'built'), /--gl-driver system/)
})

test('a corrupt volume loads or is rejected with a specific cause', (t) => {
  captureNotices(t)
  const { content, writeFile } = startContentGame(t)
  for (const [name, sample] of Object.entries(FILES)) {
    const loadVolume = (bytes: Uint8Array) => {
      writeFile(name, bytes)
      content.unload()
      content.load(Texture3D, name)
    }
    const isExpectedError = (error) =>
      error instanceof ContentLoadException && !(error.cause instanceof TypeError || error.cause instanceof RangeError)
    fuzzParser([sample], loadVolume, isExpectedError, 500)
  }
})

test('a compiled effect with a volume sampler loads', (t) => {
  const file = createMgfx(10)
  file[file.lastIndexOf('\x05ps_s1') - 24] = 2
  const { device } = startContentGame(t)
  const effect = new Effect(device, file)
  effect.parameters.get('Mask').setValue(new Texture2D(device, 1, 1))
  effect.currentTechnique.passes[0].apply()
  const drawTriangle = () =>
    device.drawUserPrimitives(0, Array(3).fill(new VertexPositionColor(Vector3.Zero, Color.Red)), 0, 1)
  assert.throws(drawTriangle, /the sampler ps_s1 needs a Texture3D/)
})
