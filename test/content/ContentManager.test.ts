import assert from 'node:assert/strict'
import { existsSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import {
  ArgumentException,
  Color,
  ContentManager,
  ObjectDisposedException,
  Song,
  SoundEffect,
  Texture,
  Texture2D,
  TextureCube,
  TitleContainer,
} from 'cna-run'
import { assertLoadThrows, createPngRow, readTexels, startContentGame } from './support/contentGame.ts'
import { createDds, DXT1_BLOCK } from './support/dds.ts'
import { createSilentWav, createTextureBody, createXnb, getReaderName } from './support/xnb.ts'

const RED = [255, 0, 0, 255]
const BLUE = [0, 0, 255, 255]
const MAGENTA = [255, 0, 255, 255]
const blueXnb = createXnb([getReaderName('Texture2D')], createTextureBody(0, 1, 1, BLUE))

test('asset names ignore letter case and path separators, and equivalent names return one instance', (t) => {
  const { content } = startContentGame(t, { 'Sprites/Héro.PNG': createPngRow(RED) })
  const hero = content.load(Texture2D, 'Sprites/Héro')
  const spellings = [
    'sprites\\HÉRO',
    './SPRITES//héro.png',
    'x/../Sprites/Héro'.normalize('NFD'),
    '../content/sprites/héro',
  ]
  for (const name of spellings) assert.equal(content.load(Texture2D, name), hero, name)
  assert.equal(content.load(Texture, 'sprites/héro'), hero)
  assert.equal(hero.name, 'Sprites/Héro')
})

test('an exact match takes precedence over a case-insensitive match', (t) => {
  const files = { 'a/hero.png': createPngRow(RED), 'a/Hero.png': createPngRow(BLUE), 'A/other.png': createPngRow(RED) }
  const { content, directory } = startContentGame(t, files)
  if (existsSync(join(directory, 'CONTENT'))) return t.skip('this file system ignores letter case')
  assert.deepEqual(readTexels(content.load(Texture2D, 'a/hero')), RED)
  assert.deepEqual(readTexels(content.load(Texture2D, 'a/Hero')), BLUE)
  assert.deepEqual(readTexels(content.load(Texture2D, 'A/hero')), RED)
  assert.deepEqual(readTexels(content.load(Texture2D, 'a/other')), RED)
})

test('a name without an extension resolves to the .xnb, and otherwise to a source file of the requested type', (t) => {
  const files = {
    'a.xnb': blueXnb,
    'a.png': createPngRow(RED),
    'b.v2.png': createPngRow(RED),
    'b.v2.wav': createSilentWav(800),
  }
  const { content } = startContentGame(t, files)
  assert.deepEqual(readTexels(content.load(Texture2D, 'a')), BLUE)
  assert.equal(content.load(Texture2D, 'a.xnb'), content.load(Texture2D, 'a'))
  assert.deepEqual(readTexels(content.load(Texture2D, 'a.png')), RED)
  assert.deepEqual(readTexels(content.load(Texture2D, 'b.v2')), RED)
  assert.equal(content.load(SoundEffect, 'b.v2').duration.totalSeconds, 0.1)
  assert.equal(content.load(Song, 'b.v2').duration.totalSeconds, 0.1)
})

test("a relative root is resolved against the game's directory, and an absolute one is used as given", (t) => {
  const { content, game, directory } = startContentGame(t, { 'a.txt': 'outer', 'inner/a.txt': 'inner' })
  assert.notEqual(process.cwd(), directory)
  assert.equal(content.load(String, 'a'), 'outer')
  content.rootDirectory = 'content\\Inner'
  assert.equal(content.load(String, 'a'), 'inner')
  startContentGame(t, { 'a.txt': 'another game' })
  assert.equal(content.load(String, '../a'), 'outer')
  assert.equal(new ContentManager(game.services, join(directory, 'Content')).load(String, 'a'), 'outer')
})

test('a loaded asset comes from the cache, without file access', (t) => {
  const { content, writeFile } = startContentGame(t)
  const path = writeFile('a.png', createPngRow(RED))
  const firstTexture = content.load(Texture2D, 'a')
  rmSync(path)
  assert.equal(content.load(Texture2D, 'a'), firstTexture)
})

test('each manager owns its assets until it unloads', (t) => {
  const { content, game } = startContentGame(t, { 'a.png': createPngRow(RED), 'beep.wav': createSilentWav(8000) })
  const level = new ContentManager(game.services)
  const [retainedTexture, unloadedTexture] = [content.load(Texture2D, 'a'), level.load(Texture2D, 'a')]
  const sound = level.load(SoundEffect, 'beep')
  sound.play()
  level.unload()
  assert.deepEqual([retainedTexture.isDisposed, unloadedTexture.isDisposed, sound.isDisposed], [false, true, true])
  assert.equal(level.load(Texture2D, 'a').isDisposed, false)
  level.dispose()
  level.unload()
  assert.throws(() => level.load(Texture2D, 'a'), ObjectDisposedException)
})

test('an asset that the game disposed is loaded again', (t) => {
  const { content } = startContentGame(t, { 'a.png': createPngRow(RED) })
  content.load(Texture2D, 'a').dispose()
  assert.deepEqual(readTexels(content.load(Texture2D, 'a')), RED)
})

test('a source image is color-keyed and premultiplied, unless colorKey or premultiplyAlpha overrides the default', (t) => {
  const translucentPixel = [200, 100, 50, 128]
  const file = createPngRow(MAGENTA, translucentPixel, RED)
  const { content, device } = startContentGame(t, { 'a.png': file })
  const loadTexels = (options = {}) => readTexels(content.load(Texture2D, 'a', options))
  const [transparentPixel, premultipliedPixel] = [
    [0, 0, 0, 0],
    [100, 50, 25, 128],
  ]
  assert.deepEqual(loadTexels(), [transparentPixel, premultipliedPixel, RED].flat())
  assert.deepEqual(loadTexels({ colorKey: false }), [MAGENTA, premultipliedPixel, RED].flat())
  assert.deepEqual(
    loadTexels({ colorKey: Color.Red, premultiplyAlpha: false }),
    [MAGENTA, translucentPixel, transparentPixel].flat(),
  )
  assert.deepEqual(readTexels(Texture2D.fromStream(device, file)), [MAGENTA, translucentPixel, RED].flat())
})

test('mip levels are generated by generateMipmaps, or read from a DDS file', (t) => {
  const { content } = startContentGame(t, {
    'a.png': createPngRow(RED, BLUE),
    'short.dds': createDds(4, 4, [...DXT1_BLOCK, ...DXT1_BLOCK], { fourCc: 'DXT1', levels: 2 }),
    'sky.dds': createDds(4, 4, Array(6).fill(DXT1_BLOCK).flat(), { fourCc: 'DXT1', cube: true }),
  })
  const lastLevel = new Uint8Array(4)
  content.load(Texture2D, 'a', { generateMipmaps: true }).getData(1, null, lastLevel, 0, 4)
  assert.deepEqual([...lastLevel], [128, 0, 128, 255])
  assert.equal(content.load(Texture2D, 'a').levelCount, 1)
  assert.equal(content.load(Texture2D, 'short').levelCount, 3)
  assert.equal(content.load(TextureCube, 'sky').size, 4)
  assertLoadThrows(() => content.load(Texture2D, 'sky'), /contains a value of type TextureCube/)
})

test('text and JSON assets are unchanged by a byte-order mark or CRLF', (t) => {
  const [plainText, windowsText] = ['{\n"é": [1]\n}\n', '\ufeff{\r\n"é": [1]\r\n}\r\n']
  const { content } = startContentGame(t, {
    'a.json': plainText,
    'b.json': windowsText,
    'b.txt': windowsText,
    'c.map': '[2]',
  })
  assert.equal(content.load(String, 'b'), plainText)
  assert.equal(content.load(String, 'b.json'), plainText)
  for (const name of ['a', 'b']) assert.deepEqual(content.load(Object, name), { é: [1] })
  assert.deepEqual(content.load(Array, 'c.map'), [2])
  assert.deepEqual([...content.load(Uint8Array, 'c.map')], [91, 50, 93])
})

test('invalid JSON or UTF-8 is reported with its line number', (t) => {
  const { content } = startContentGame(t, { 'a.json': '{\n"a": 1,\n}', 'b.txt': Buffer.from('a\ncaf\xe9', 'latin1') })
  assertLoadThrows(() => content.load(Object, 'a'), /a\.json/, /not valid JSON.*line 3/)
  assertLoadThrows(() => content.load(String, 'b'), /b\.txt/, /not UTF-8 at line 2.*Windows-1252/)
})

test('a missing asset lists the paths tried and the nearest name', (t) => {
  const { content, game } = startContentGame(t, {
    'sprites/hero.png': createPngRow(RED),
    'sprites/wall.png': createPngRow(RED),
  })
  assertLoadThrows(
    () => content.load(Texture2D, 'sprites/herp'),
    /herp\.xnb\n/,
    /herp\.png\n/,
    /nearest name is "sprites\/hero.png"/,
  )
  assertLoadThrows(() => content.load(Texture2D, 'wall'), /nearest name is "sprites\/wall.png"/)
  assertLoadThrows(() => content.load(Texture2D, 'sprites/hero.png/\0'), /no such file/)
  assertLoadThrows(() => new ContentManager(game.services, 'Assets').load(Texture2D, 'a'), /Assets does not exist/)
})

test('the error for a truncated file or a wrong type names the asset and the cause, and the game continues', (t) => {
  const { content, writeFile, play } = startContentGame(t, {
    'a.png': createPngRow(RED).subarray(0, 40),
    'b.xnb': blueXnb,
  })
  assertLoadThrows(() => content.load(Texture2D, 'a'), /"a" as Texture2D/, /PNG image is truncated/)
  assertLoadThrows(() => content.load(SoundEffect, 'a'), /a\.png \(a PNG image; \.png loads as Texture2D\)/)
  assertLoadThrows(() => content.load(SoundEffect, 'b'), /contains a value of type Texture2D, not of type SoundEffect/)
  content.load(Texture2D, 'b')
  assertLoadThrows(() => content.load(SoundEffect, 'b'), /contains a value of type Texture2D/)
  assert.throws(() => content.load('Texture2D' as never, 'b'), ArgumentException)
  writeFile('a.png', createPngRow(RED))
  play.step()
  assert.deepEqual(readTexels(content.load(Texture2D, 'a')), RED)
})

test('a WMA file falls back to a sibling file, or the error names the conversion command', (t) => {
  const { content, writeFile } = startContentGame(t, { 'theme.wma': 'x' })
  for (const type of [Song, SoundEffect])
    assertLoadThrows(() => content.load(type, 'theme'), /is WMA.*\.ogg or \.mp3.*ffmpeg/)
  writeFile('Theme.wav', createSilentWav(8000))
  for (const type of [Song, SoundEffect]) assert.equal(content.load(type, 'theme.wma').duration.totalSeconds, 1)
})

class Level {
  isDisposed = false
  constructor(readonly tiles: Texture2D) {}
  dispose(): void {
    this.isDisposed = true
  }
}

test("a registered loader applies to all of one game's managers, and loads dependencies relative to its file", (t) => {
  const { content, game } = startContentGame(t, {
    'maps/1.lvl': '..\\tiles\r\n',
    'tiles.png': createPngRow(RED),
    'loop.lvl': 'loop',
  })
  assertLoadThrows(() => content.load(Level, 'maps/1'), /registerLoader/)
  content.registerLoader(Level, {
    extensions: ['.lvl'],
    decode: (file) => file.text.trim(),
    create: (name, context) => (name === 'loop' ? context.load(Level, name) : new Level(context.load(Texture2D, name))),
  })
  const otherManager = new ContentManager(game.services)
  const level = otherManager.load(Level, 'maps/1')
  assert.equal(level.tiles, otherManager.load(Texture2D, 'tiles'))
  assertLoadThrows(() => otherManager.load(Level, 'loop'), /circular reference/)
  otherManager.unload()
  assert.equal(level.isDisposed, true)
  assertLoadThrows(() => startContentGame(t, { '1.lvl': '' }).content.load(Level, '1'), /registerLoader/)
})

test('the parts of an asset are disposed when its loader fails', (t) => {
  const { content } = startContentGame(t, { 'a.lvl': '' })
  let part: Texture2D | undefined
  content.registerLoader(Level, {
    extensions: ['.lvl'],
    create(_file, context) {
      part = context.own(new Texture2D(context.graphicsDevice, 1, 1))
      return context.open('missing.bin') as never
    },
  })
  assertLoadThrows(() => content.load(Level, 'a'), /needs "missing.bin"/)
  assert.equal(part?.isDisposed, true)
})

test('a subclass can override openStream, and bypass the cache with readAsset', (t) => {
  const { game } = startContentGame(t, { 'disk.png': createPngRow(RED) })
  class ArchiveContentManager extends ContentManager {
    protected override openStream(name: string): Uint8Array {
      return name === 'packed' ? blueXnb : super.openStream(name)
    }
    readUncached(name: string): Texture2D {
      return this.readAsset(Texture2D, name)
    }
  }
  const content = new ArchiveContentManager(game.services)
  assert.deepEqual(readTexels(content.load(Texture2D, 'packed')), BLUE)
  assert.deepEqual(readTexels(content.load(Texture2D, 'disk')), RED)
  assertLoadThrows(() => content.load(Texture2D, 'other'), /no such file/)
  const copy = content.readUncached('disk')
  assert.notEqual(copy, content.load(Texture2D, 'disk'))
  content.unload()
  assert.equal(copy.isDisposed, true)
})

test("TitleContainer opens files in the game's directory", (t) => {
  startContentGame(t, { 'Levels/0.txt': 'map' })
  const map = TitleContainer.openStream('content\\levels\\0.TXT')
  assert.deepEqual([map, map.buffer.byteLength], [new TextEncoder().encode('map'), 3])
  assertLoadThrows(() => TitleContainer.openStream('Content/Levels/1.txt'), /nearest name is "Content\/Levels\/0.txt"/)
})

test('a file that is added later is found in another letter case, even if the mtime of its directory was old', (t) => {
  const { content, directory, writeFile } = startContentGame(t, { 'first.txt': '1' })
  utimesSync(join(directory, 'Content'), 0, 0)
  assert.equal(content.load(String, 'FIRST'), '1')
  for (const name of ['second', 'third']) {
    writeFile(`${name}.txt`, name)
    assert.equal(content.load(String, name.toUpperCase()), name)
  }
})

test('the error for an unsupported format names the file and suggests a conversion', (t) => {
  const { content } = startContentGame(t, { 'Hero.psd': '8BPS' })
  for (const name of ['hero', 'hero.psd']) {
    assertLoadThrows(() => content.load(Texture2D, name), /only as .*Hero\.psd \(a Photoshop PSD image\).*Convert/)
  }
})
