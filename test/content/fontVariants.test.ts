import assert from 'node:assert/strict'
import { test } from 'node:test'
import { SpriteFont } from 'cna-run'
import { createMemorySource } from '../../src/core/bytes.ts'
import { Exception } from '../../src/core/errors.ts'
import { FontTables } from '../../src/formats/font/FontTables.ts'
import { DISPLAY_NAME_IDS, readFaceNames, selectNamedInstance } from '../../src/formats/font/faceMetadata.ts'
import { loadCodec } from '../support/codecs.ts'
import { createWriter } from './support/BinaryWriter.ts'
import { assertLoadThrows, captureNotices, createPngRow, startContentGame } from './support/contentGame.ts'
import { drawText, sumCoverage } from './support/drawText.ts'
import {
  createCollection,
  createIdentityTables,
  createPng,
  createSfnt,
  createSpriteFontXml,
  createWoff,
  DEFAULT_TTF,
  encodeUint16s,
  getTables,
} from './support/fontFiles.ts'
import { fuzzParser } from './support/mutations.ts'

const TABLES = Object.fromEntries(getTables())
const GLYPH_COUNT = TABLES.maxp.readUInt16BE(4)
const GLYPH_A = 36
const BM_FONT = `common lineHeight=1\npage id=0 file="page.png"
char id=233 x=0 y=0 width=2 height=1 xoffset=0 yoffset=0 xadvance=2 chnl=15\n`

/** A `glyf` table in which the glyphs that `isBlank` selects have no contours. */
function removeOutlines(isBlank: (glyphIndex: number) => boolean): Buffer {
  const glyf = Buffer.from(TABLES.glyf)
  for (let index = 0; index < GLYPH_COUNT; index++) {
    const [start, end] = [index, index + 1].map((entry) => TABLES.loca.readUInt32BE(4 * entry))
    if (isBlank(index)) glyf.fill(0, start, end)
  }
  return glyf
}

/** A weight axis from 400 to 700, with one named instance at 700 in which every advance is 1024 units wider. */
const VARIATION_TABLES = {
  fvar: Buffer.concat([
    encodeUint16s(1, 0, 16, 2, 1, 20, 1, 8),
    Buffer.from('wght'),
    encodeUint16s(400, 0, 400, 0, 700, 0, 0, 1, 2, 0, 700, 0),
  ]),
  gvar: Buffer.concat([
    encodeUint16s(1, 0, 1, 0, 0, 0, GLYPH_COUNT, 0, 0, 22 + 2 * GLYPH_COUNT),
    Buffer.alloc(2 * GLYPH_COUNT + 2),
  ]),
  HVAR: Buffer.concat([
    encodeUint16s(1, 0, 0, 20, 0, 0, 0, 0, 0, 0),
    encodeUint16s(1, 0, 12, 1, 0, 22, 1, 1, 0, 0x4000, 0x4000),
    encodeUint16s(GLYPH_COUNT, 1, 1, 0, ...new Array(GLYPH_COUNT).fill(1024)),
  ]),
}

test('a color font without outlines is rejected with the name of its format', (t) => {
  const { content, writeFile } = startContentGame(t)
  for (const tag of ['COLR', 'SVG ', 'CBDT', 'sbix']) {
    for (const glyf of [undefined, removeOutlines(() => true), removeOutlines((index) => index >= GLYPH_A)]) {
      writeFile('a.ttf', createSfnt({ [tag]: encodeUint16s(0, 0), glyf }))
      assertLoadThrows(
        () => content.load(SpriteFont, 'a'),
        new RegExp(`colour font \\(${tag.trim()}\\).*not supported`),
      )
    }
  }
})

test('a color font with outlines draws them, and the default character for a glyph that has none', (t) => {
  const takeNotices = captureNotices(t)
  const game = startContentGame(t, {}, 'software')
  const expected = drawText(game, game.content.loadDefaultFont(), '? B')
  for (const tag of ['COLR', 'SVG ']) {
    game.writeFile(
      `${tag.trim()}.ttf`,
      createSfnt({ [tag]: encodeUint16s(0, 0), glyf: removeOutlines((index) => index === GLYPH_A) }),
    )
    assert.deepEqual(drawText(game, game.content.load(SpriteFont, tag.trim()), 'A B'), expected)
    assert.match(takeNotices().at(-1) ?? '', new RegExp(`without the ${tag.trim()} colour data`))
  }
})

test('a variable font uses its bold named instance', (t) => {
  captureNotices(t)
  const { content } = startContentGame(t, {
    'a.ttf': createSfnt(VARIATION_TABLES),
    'bold.spritefont': createSpriteFontXml('a', '<Style>Bold</Style>'),
  })
  const measureWidth = (name: string, bold?: boolean) =>
    content.load(SpriteFont, name, { size: 100, bold }).measureString('H').x
  assert.deepEqual([measureWidth('a'), measureWidth('a', true), measureWidth('bold')], [72, 122, 122])
})

test('an unsupported font format is named, and not reported as missing or corrupt', (t) => {
  const { content, writeFile } = startContentGame(t)
  const cases: [string, string | Uint8Array, RegExp][] = [
    ['woff2', 'wOF2\0\x01\0\0', /WOFF2/],
    ['ttf', 'wOF2\0\x01\0\0', /WOFF2/],
    ['eot', `${'\x10'.repeat(34)}LP`, /Embedded OpenType/],
    ['pfa', '%!PS-AdobeFont-1.0: A', /Type 1/],
    ['pfb', Buffer.from('\x80\x01\x10\0\0\0%!PS-AdobeFont', 'latin1'), /Type 1/],
    ['bdf', 'STARTFONT 2.1\n', /BDF/],
    ['pcf', '\x01fcp\0\0\0\0', /PCF/],
    ['fon', 'MZ\0\0\0\0', /Windows FON/],
    ['dfont', '\0\0\x01\0\0\0', /dfont/],
    ['ttf', createSfnt({ glyf: undefined, EBDT: encodeUint16s(2, 0) }), /Bitmap-only fonts \(EBDT\)/],
    ['fnt', '\0\x03\x10\x10\0\0', /Windows FNT/],
    ['fnt', '{"pages":["page.png"],"chars":[]}', /JSON/],
    ['fnt', Buffer.from(`\ufeff${BM_FONT}`, 'utf16le'), /UTF-16/],
    ['xml', createSpriteFontXml('Arial'), /\.spritefont/],
  ]
  for (const [index, [extension, data, pattern]] of cases.entries()) {
    writeFile(`${index}.${extension}`, data)
    assertLoadThrows(() => content.load(SpriteFont, String(index)), pattern, /^(?!.*(no such file|truncated|corrupt))/s)
  }
})

test('a description whose font file is WOFF2 names that format in its notice', (t) => {
  const takeNotices = captureNotices(t)
  const { content } = startContentGame(t, { 'Web Face.woff2': 'wOF2', 'a.spritefont': createSpriteFontXml('Web Face') })
  content.load(SpriteFont, 'a')
  assert.match(takeNotices().join(), /^cna-run: Web Face\.woff2 is a WOFF2 font/)
})

test('skipped data gets one notice per file', async (t) => {
  const takeNotices = captureNotices(t)
  const { content, writeFile } = startContentGame(t, { 'page.png': createPng('ww'), 'face.ttf': DEFAULT_TTF })
  const binaryFont = createWriter()
    .writeBytes('BMF\x03')
    .writeU8(2)
    .writeSizedBytes(createWriter().writeU16(1).toBuffer())
    .writeU8(3)
    .writeSizedBytes(Buffer.from('page.png\0'))
    .writeU8(4)
    .writeSizedBytes(createWriter().writeI32(65).writeU16(0, 0, 1, 1, 0, 0, 1).writeU8(0, 15).toBuffer())
    .writeU8(9)
    .writeSizedBytes(Buffer.from('extra'))
  const cases: [string, string | Uint8Array, RegExp?][] = [
    ['ttf', DEFAULT_TTF],
    ['fnt', BM_FONT],
    ['spritefont', createSpriteFontXml('face')],
    ['ttf', createSfnt(VARIATION_TABLES), /variation axes/],
    [
      'ttf',
      createSfnt({ EBDT: encodeUint16s(2, 0), GPOS: undefined, kern: undefined, kerx: encodeUint16s(2) }),
      /embedded bitmaps.*kerx/,
    ],
    ['ttf', createSfnt({ GPOS: undefined, kern: encodeUint16s(0, 1, 0, 6, 0x201) }), /kern subtables/],
    ['ttc', createCollection({}, {}), /faceIndex/],
    [
      'spritefont',
      createSpriteFontXml('face', '<Outline>2</Outline><DefaultCharacter>中</DefaultCharacter>'),
      /<Outline>.*"中"/,
    ],
    ['fnt', `${BM_FONT}distanceField fieldType=msdf`, /distanceField/],
    ['fnt', `info charset="RUSSIAN" unicode=0\n${BM_FONT}`, /charset RUSSIAN/],
    ['fnt', BM_FONT.replace('chnl=15', 'chnl=1').replace('\n', ' alphaChnl=2\n'), /outline colour/],
    ['fnt', binaryFont.toBuffer(), /unknown type 9/],
  ]
  for (const [index, [extension, data, pattern]] of cases.entries()) {
    writeFile(`${index}.${extension}`, data)
    await content.loadAsync(SpriteFont, String(index))
    content.load(SpriteFont, String(index), { size: 20 })
    const notices = takeNotices()
    assert.equal(notices.length, pattern ? 1 : 0, `case ${index}: ${notices}`)
    if (pattern) assert.match(notices[0], pattern)
  }
})

test('a BMFont page with constant alpha takes its coverage from the channel that stores the glyphs', (t) => {
  const description = BM_FONT.replace('\n', ' alphaChnl=4 redChnl=3 greenChnl=0 blueChnl=3\n')
  const game = startContentGame(
    t,
    { 'a.fnt': description, 'page.png': createPngRow([0, 255, 0, 255], [0, 0, 0, 255]) },
    'software',
  )
  assert.equal(sumCoverage(drawText(game, game.content.load(SpriteFont, 'a'), 'é')), 1)
})

test('a BMFont that names one image many times gets one texture', (t) => {
  const records = Array.from({ length: 50 }, (_, id) => [
    `page id=${id} file="${'./'.repeat(id)}page.png"`,
    `char id=${id + 32} x=0 y=0 width=1 height=1 xoffset=0 yoffset=0 xadvance=1 page=${id}`,
  ])
  const game = startContentGame(t, {
    'page.png': createPng('w'),
    'a.fnt': `common lineHeight=1\n${records.flat().join('\n')}`,
  })
  let textureCount = 0
  game.device.resourceCreated.add(() => textureCount++)
  assert.equal(game.content.load(SpriteFont, 'a').characters.length, 50)
  assert.equal(textureCount, 1)
})

test('sizes and counts that exceed the stored data are rejected before allocation', (t) => {
  const { content, writeFile } = startContentGame(t)
  const [largeTable, manyFaces, head] = [createWoff(), createCollection({}, {}), Buffer.from(TABLES.head)]
  largeTable.writeUInt32BE(200_000_000, 44 + 12)
  writeFile('table.woff', largeTable)
  assertLoadThrows(() => content.load(SpriteFont, 'table'), /declares 200000000 bytes/)
  manyFaces.writeUInt32BE(2 ** 31, 8)
  writeFile('faces.ttc', manyFaces)
  assertLoadThrows(() => content.load(SpriteFont, 'faces'), /truncated/)
  head.writeUInt16BE(64, 18)
  writeFile('em.ttf', createSfnt({ head }))
  assertLoadThrows(() => content.load(SpriteFont, 'em', { size: 1024 }), /a glyph is \d{5} pixels.*limit is 4000/)
})

test('a character region of every code point lists only the characters of the face', (t) => {
  const description = createSpriteFontXml('face').replace('&#126;', '&#x10FFFD;')
  const { content } = startContentGame(t, { 'face.ttf': DEFAULT_TTF, 'a.spritefont': description })
  assert.deepEqual(content.load(SpriteFont, 'a').characters, content.loadDefaultFont().characters)
})

test('a glyph larger than an atlas page gets a page that fits', (t) => {
  const head = Buffer.from(TABLES.head)
  head.writeUInt16BE(800, 18)
  const { content } = startContentGame(t, { 'a.ttf': createSfnt({ head }) })
  assert.equal(content.load(SpriteFont, 'a', { size: 1000 }).measureString('W').x, Math.round(1933 * 1.25))
})

test('mutated table directories, name tables and fvar tables are read or rejected', () => {
  const omittedTables = Object.fromEntries(Object.keys(TABLES).map((tag) => [tag, undefined]))
  const font = createSfnt({ ...omittedTables, ...createIdentityTables('Face', 400, 1), fvar: VARIATION_TABLES.fvar })
  fuzzParser(
    [font],
    (data) => {
      const tables = new FontTables(createMemorySource(data), 0, loadCodec)
      return [readFaceNames(tables, DISPLAY_NAME_IDS), selectNamedInstance(tables, 700, true)]
    },
    (error) => error instanceof Exception,
  )
})
