import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Color, SoundEffect, SpriteBatch, SpriteFont, Texture2D, Vector2 } from 'cna-run'
import { assertLoadThrows, createPngRow, readTexels, startContentGame } from './support/contentGame.ts'
import { createFontXnb, createSilentWav } from './support/xnb.ts'

test('reloadFile updates a Texture2D in place, and an invalid file leaves it unchanged', (t) => {
  const { content, writeFile } = startContentGame(t, { 'a.png': createPngRow([1, 1, 1, 255]) })
  const texture = content.load(Texture2D, 'a')
  const straightAlphaTexture = content.load(Texture2D, 'a', { premultiplyAlpha: false })
  const path = writeFile('a.png', createPngRow([2, 2, 2, 255], [255, 255, 255, 3]))
  assert.deepEqual([...content.loadedFiles], [path])
  content.reloadFile(path)
  assertLoadThrows(() => content.reloadFile(writeFile('a.png', 'half saved')), /a\.png/)
  assert.deepEqual(readTexels(texture), [2, 2, 2, 255, 3, 3, 3, 3])
  assert.deepEqual(readTexels(straightAlphaTexture), [2, 2, 2, 255, 255, 255, 255, 3])
  assert.equal(content.load(Texture2D, 'a'), texture)
  content.unload()
  assert.equal(texture.isDisposed, true)
})

test('reloadFile updates a SoundEffect and a SpriteFont in place', (t) => {
  const { content, writeFile, device } = startContentGame(t, {
    'beep.wav': createSilentWav(800),
    'font.xnb': createFontXnb(2),
  })
  const [sound, font] = [content.load(SoundEffect, 'beep'), content.load(SpriteFont, 'font')]
  content.reloadFile(writeFile('beep.wav', createSilentWav(1600)))
  content.reloadFile(writeFile('font.xnb', createFontXnb(3)))
  assert.deepEqual([sound.duration.totalSeconds, sound.play(), font.measureString('A').x], [0.2, true, 3])
  const batch = new SpriteBatch(device)
  batch.begin()
  batch.drawString(font, 'A', Vector2.Zero, Color.White)
  batch.end()
})

test('after reloadFile, load returns a new instance of an asset that cannot be updated in place', (t) => {
  const { content, writeFile } = startContentGame(t, { 'a.json': '[1]' })
  const oldAsset = content.load(Array, 'a')
  content.reloadFile(writeFile('a.json', '[2]'))
  assert.deepEqual([oldAsset, content.load(Array, 'a')], [[1], [2]])
})
