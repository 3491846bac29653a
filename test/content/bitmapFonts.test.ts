import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Color, SpriteBatch, SpriteFont, Vector2 } from 'cna-run'
import { Exception } from '../../src/core/errors.ts'
import { readBmFont } from '../../src/formats/font/readBmFont.ts'
import { loadCodec } from '../support/codecs.ts'
import { createWriter } from './support/BinaryWriter.ts'
import { assertLoadThrows, createPngRow, startContentGame } from './support/contentGame.ts'
import { createPng } from './support/fontFiles.ts'
import { fuzzParser } from './support/mutations.ts'

const LETTERS_BY_RGB = { '0,0,255': '.', '255,255,255': 'w', '255,0,0': 'r', '128,128,255': 'h' }

/** Draws `text` on blue, and returns `width` pixels of the first two rows, one letter per pixel. */
function drawTextRows({ device }, font: SpriteFont, text: string, width: number): string[] {
  using batch = new SpriteBatch(device)
  device.clear(Color.Blue)
  batch.begin()
  batch.drawString(font, text, Vector2.Zero, Color.White)
  batch.end()
  const pixels = new Uint8Array(16 * 16 * 4)
  device.getBackBufferData(pixels)
  const getLetter = (index: number) => LETTERS_BY_RGB[pixels.slice(4 * index, 4 * index + 3).join()] ?? '?'
  return [0, 16].map((row) => Array.from({ length: width }, (_, x) => getLetter(row + x)).join(''))
}

const textDescription = `info face="A = B" size=8 padding=0,0,0,0
common lineHeight=3 base=2 pages=2
page id=0 file="page 0.png"
page id=1 file="page 1.png"
chars count=2
char id=65   x=1 y=0 width=2 height=1 xoffset=0 yoffset=0 xadvance=4 page=0 chnl=15 letter="""
char id=128512 x=0 y=0 width=1 height=1 xoffset=1 yoffset=1 xadvance=2 page=1 chnl=15 letter="<"
kernings count=1
kerning first=65 second=128512 amount=-2
`
const xmlDescription = `<?xml version="1.0"?>\n<font>\n${textDescription.replace(/=([-\d,]+)/g, '="$1"').replace(/.+/g, '<$&/>')}</font>`
const binaryDescription = createWriter()
  .writeBytes('BMF\x03')
  .writeU8(2)
  .writeSizedBytes(createWriter().writeU16(3, 2, 3, 1, 2).writeU8(0, 0, 0, 0, 0).toBuffer())
  .writeU8(3)
  .writeSizedBytes(Buffer.from('page 0.png\0page 1.png\0'))
  .writeU8(4)
  .writeSizedBytes(
    createWriter()
      .writeI32(65)
      .writeU16(1, 0, 2, 1, 0, 0, 4)
      .writeU8(0, 15)
      .writeI32(128_512)
      .writeU16(0, 0, 1, 1, 1, 1, 2)
      .writeU8(1, 15)
      .toBuffer(),
  )
  .writeU8(5)
  .writeSizedBytes(createWriter().writeI32(65, 128_512).writeU16(-2).toBuffer())
  .toBuffer()
const pages = { 'page 0.png': createPng('.wh'), 'page 1.png': createPng('r') }

for (const [format, data] of Object.entries({
  text: textDescription,
  xml: xmlDescription,
  binary: binaryDescription,
  'CRLF with a byte-order mark': `\ufeff${textDescription.replaceAll('\n', '\r\n')}`,
})) {
  test(`a BMFont in ${format} has its pages, offsets and kerning`, async (t) => {
    const game = startContentGame(t, { ...pages, 'a.fnt': data }, 'software')
    const font = await game.content.loadAsync(SpriteFont, 'a')
    assert.deepEqual(drawTextRows(game, font, 'A😀A', 7), ['wh..wh.', '...r...'])
    assert.deepEqual(font.measureString('A😀'), new Vector2(4, 3))
    assert.equal(game.content.load(SpriteFont, 'a', { kerning: false }).measureString('A😀').x, 6)
    assert.throws(() => font.measureString('B'), /'a' has no glyph for 'B'/)
  })
}

test('gray pages and packed channels become white glyphs, and reloadFile reloads a page', (t) => {
  const game = startContentGame(
    t,
    { ...pages, 'a.fnt': textDescription, 'packed.fnt': textDescription.replace('chnl=15', 'chnl=2') },
    'software',
  )
  const font = game.content.load(SpriteFont, 'a')
  game.content.reloadFile(game.writeFile('page 0.png', createPng('kkw')))
  assert.equal(drawTextRows(game, font, 'A', 2)[0], '.w')
  game.writeFile('page 0.png', createPngRow([0, 0, 0, 0], [9, 255, 9, 0], [255, 0, 255, 255]))
  assert.equal(drawTextRows(game, game.content.load(SpriteFont, 'packed'), 'A', 2)[0], 'w.')
})

test("BMFont's glyph for invalid characters is the default character", (t) => {
  const { content } = startContentGame(t, { ...pages, 'a.fnt': textDescription.replace('id=65', 'id=-1') })
  assert.equal(content.load(SpriteFont, 'a').measureString('z').x, 4)
})

test('a font strip has one glyph per rectangle, starting at firstCharacter or U+0020', async (t) => {
  const createStrip = (background: string) =>
    createPng(
      ...['mmmmmm', 'm.mw.m', 'm.m.wm', 'mmmmmm', 'mwwwmm', 'm...mm'].map((row) => row.replaceAll('.', background)),
    )
  const game = startContentGame(t, { 'alpha.png': createStrip('.'), 'black.png': createStrip('k') }, 'software')
  for (const name of ['alpha', 'black']) {
    const font = await game.content.loadAsync(SpriteFont, name)
    assert.deepEqual([font.characters, font.lineSpacing], [[' ', '!', '"'], 2])
    assert.deepEqual(drawTextRows(game, font, '! "', 7), ['w..www.', '.w.....'])
  }
  assert.deepEqual(game.content.load(SpriteFont, 'alpha', { firstCharacter: '0' }).characters, ['0', '1', '2'])
})

test('an invalid bitmap font is rejected with the cause', (t) => {
  const { content, writeFile } = startContentGame(t, { ...pages, 'junk.png': 'junk' })
  const cases: [string | Uint8Array, RegExp][] = [
    ['', /not a complete BMFont/],
    [textDescription.slice(0, textDescription.indexOf('xoffset')), /truncated.*xoffset/],
    [textDescription.replace('count=2', 'count=95'), /truncated.*95/],
    [textDescription.replace('page 1', 'page 2'), /needs "page 2\.png"/],
    [textDescription.replace('page 1', 'junk'), /image "junk\.png"/],
    [textDescription.replace('page=1', 'page=7'), /page 7/],
    [textDescription.replace('width=2', 'width=3'), /65 is outside/],
    [xmlDescription.slice(0, -9), /not valid XML/],
    [binaryDescription.subarray(0, 60), /truncated/],
    ['BMF\x02', /version 2/],
  ]
  for (const [data, pattern] of cases) {
    writeFile('bad.fnt', data)
    assertLoadThrows(() => content.load(SpriteFont, 'bad'), pattern)
  }
  assertLoadThrows(() => content.load(SpriteFont, 'page 0'), /not a font strip/)
})

test('corrupt BMFont files are parsed or rejected with an Exception', () => {
  const page = { width: 3, height: 1, pixels: new Uint8Array(12) }
  fuzzParser(
    [Buffer.from(textDescription), Buffer.from(xmlDescription), binaryDescription],
    (data) => readBmFont(data, () => page, loadCodec),
    (error) => error instanceof Exception,
  )
})

test('a BMFont without U+0020 gets a space whose advance is a quarter of lineSpacing', (t) => {
  const game = startContentGame(t, { ...pages, 'font.fnt': textDescription }, 'software')
  assert.deepEqual(drawTextRows(game, game.content.load(SpriteFont, 'font'), 'A A', 8), ['wh...wh.', '........'])
})
