import assert from 'node:assert/strict'
import { createRequire } from 'node:module'
import { test } from 'node:test'
import { setImmediate } from 'node:timers/promises'
import {
  Color,
  ContentLoadException,
  ContentManager,
  RenderTarget2D,
  SoundEffect,
  SpriteBatch,
  SurfaceFormat,
  Texture2D,
  Vector2,
} from 'cna-run'
import { decodeDxt } from '../../src/formats/image/decodeDxt.ts'
import { encodePng } from '../support/codecs.ts'
import { createWriter } from './support/BinaryWriter.ts'
import { readTexels, startContentGame } from './support/contentGame.ts'
import { DXT1_BLOCK } from './support/dds.ts'
import { createSilentWav, createTextureBody, createXnb, getReaderName } from './support/xnb.ts'

const redBmp = createWriter()
  .writeBytes('BM')
  .writeI32(58, 0, 54, 40, 1, 1)
  .writeU16(1, 24)
  .writeI32(0, 4, 0, 0, 0, 0)
  .writeU8(0, 0, 255, 0)
  .toBuffer()
const largeXnb = createXnb(
  [getReaderName('Texture2D')],
  createTextureBody(0, 256, 256, new Uint8Array(256 * 256 * 4).fill(7)),
  {
    compression: 'lz4',
  },
)
const files = {
  'a.bmp': redBmp,
  'b.xnb': largeXnb,
  'c.wav': createSilentWav(800),
  'd.json': '[1]',
  'truncated.bmp': redBmp.subarray(0, 30),
}

test("assets decode off the game's thread while progress increases to 1", async (t) => {
  const { content, play } = startContentGame(t, files)
  assert.equal(content.progress, 1)
  const loads = [
    content.loadAsync(Texture2D, 'a'),
    content.loadAsync(Texture2D, 'a', { colorKey: Color.Red }),
    content.loadAsync(Texture2D, 'b'),
    content.loadAsync(SoundEffect, 'c'),
    content.loadAsync(Array, 'd'),
  ] as const
  const progressValues = [content.progress]
  while (content.progress < 1) {
    play.step()
    await setImmediate()
    progressValues.push(content.progress)
  }
  assert.equal(progressValues[0], 0)
  assert.deepEqual(progressValues, progressValues.toSorted())
  const [redTexture, colorKeyedTexture, xnbTexture, sound, list] = await Promise.all(loads)
  assert.deepEqual([readTexels(redTexture), readTexels(colorKeyedTexture), list], [[255, 0, 0, 255], [0, 0, 0, 0], [1]])
  assert.ok(readTexels(xnbTexture).every((byte) => byte === 7))
  assert.equal(sound.duration.totalSeconds, 0.1)
  assert.equal(content.load(Texture2D, 'A'), redTexture)
  const codecs = Object.keys(createRequire(import.meta.url).cache).filter((path) => /decode-wav/.test(path))
  assert.deepEqual(codecs, [])
})

test('concurrent load and loadAsync calls for one asset return one instance', async (t) => {
  const { content } = startContentGame(t, files)
  const [firstLoad, secondLoad] = [content.loadAsync(Texture2D, 'b'), content.loadAsync(Texture2D, 'B.xnb')]
  const syncTexture = content.load(Texture2D, 'b')
  assert.equal(await firstLoad, syncTexture)
  assert.equal(await secondLoad, syncTexture)
  assert.equal(await content.loadAsync(Texture2D, 'b'), syncTexture)
})

test('a failure rejects only its own promise, and progress still reaches 1', async (t) => {
  const { content } = startContentGame(t, files)
  const [truncatedResult, missingResult, wrongTypeResult, validResult] = await Promise.allSettled([
    content.loadAsync(Texture2D, 'truncated'),
    content.loadAsync(Texture2D, 'missing'),
    content.loadAsync(SoundEffect, 'b'),
    content.loadAsync(Texture2D, 'b'),
  ])
  for (const result of [truncatedResult, missingResult, wrongTypeResult])
    assert.ok(Object(result).reason instanceof ContentLoadException)
  assert.match(Object(truncatedResult).reason.message, /"truncated" as Texture2D.*BMP image is truncated/)
  assert.deepEqual([validResult.status, content.progress], ['fulfilled', 1])
})

test('stepAsync finishes the pending loads without waiting for the worker', async (t) => {
  const { content, play } = startContentGame(t, files)
  const loadPromise = content.loadAsync(Texture2D, 'a')
  await play.stepAsync()
  assert.equal(content.progress, 1)
  assert.equal(content.load(Texture2D, 'a'), await loadPromise)
})

test('disposing a manager cancels its pending loads without an error', async (t) => {
  const { content, game } = startContentGame(t, files)
  const otherManager = new ContentManager(game.services)
  const onSettled = t.mock.fn()
  otherManager.loadAsync(Texture2D, 'a').then(onSettled, onSettled)
  otherManager.dispose()
  // One worker handles both requests, in order.
  await content.loadAsync(Texture2D, 'a')
  assert.equal(onSettled.mock.callCount(), 0)
})

test('a DXT texture that was decoded by the worker draws correctly, and keeps its blocks', async (t) => {
  const blocks = Uint8Array.from(
    Array(32 * 32)
      .fill([...DXT1_BLOCK])
      .flat(),
  )
  const file = createXnb([getReaderName('Texture2D')], createTextureBody(SurfaceFormat.Dxt1, 128, 128, blocks))
  const { content, play, device } = startContentGame(t, { 'dxt.xnb': file }, 'software')
  const loadPromise = content.loadAsync(Texture2D, 'dxt')
  await play.stepAsync()
  const texture = await loadPromise
  assert.deepEqual(readTexels(texture, 0.5), [...blocks])
  using target = new RenderTarget2D(device, 128, 128)
  using batch = new SpriteBatch(device)
  device.setRenderTarget(target)
  device.clear(Color.Transparent)
  batch.begin()
  batch.draw(texture, Vector2.Zero, Color.White)
  batch.end()
  device.setRenderTarget(null)
  assert.deepEqual(readTexels(target), [...decodeDxt(blocks, 128, 128, 'dxt1')])
})

test('images load whether or not their pixels share a buffer with the decompressed data', async (t) => {
  const pixels = Buffer.alloc(4 * 300 * 300, Buffer.of(10, 20, 30, 255))
  const { content, play } = startContentGame(t, {
    'large.png': encodePng({ width: 300, height: 300, pixels }),
    'small.png': encodePng({ width: 1, height: 1, pixels }),
  })
  assert.deepEqual(readTexels(await content.loadAsync(Texture2D, 'small')), [10, 20, 30, 255])
  const loadPromise = content.loadAsync(Texture2D, 'large')
  await play.stepUntilAsync(() => content.progress === 1)
  const texels = new Uint8Array(pixels.length)
  ;(await loadPromise).getData(texels)
  assert.deepEqual(texels, new Uint8Array(pixels))
})
