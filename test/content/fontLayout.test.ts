import assert from 'node:assert/strict'
import { type TestContext, test } from 'node:test'
import { SpriteFont, Vector2 } from 'cna-run'
import { inferFontTraits } from '../../src/formats/font/inferFontTraits.ts'
import { captureNotices, startContentGame } from './support/contentGame.ts'
import { drawText, sumCoverage, TARGET_WIDTH } from './support/drawText.ts'
import {
  createIdentityTables,
  createPng,
  createSfnt,
  createSpriteFontXml,
  DEFAULT_TTF,
  encodeUint16s,
} from './support/fontFiles.ts'

/** Starts a game that has the default face in the same directory as its font descriptions. */
function startFontGame(t: TestContext, files: Parameters<typeof startContentGame>[1] = {}) {
  const game = startContentGame(t, { 'face.ttf': DEFAULT_TTF, ...files }, 'software')
  let fileCount = 0
  const loadDescription = (name: string, elements = '', options = {}) => {
    game.writeFile(`${++fileCount}.spritefont`, createSpriteFontXml(name, elements))
    return game.content.load(SpriteFont, String(fileCount), options)
  }
  return { ...game, loadDescription }
}

/** The first column with coverage, and the column after the last. */
function getColumnRange(alphas: number[]): number[] {
  const columns = alphas.flatMap((alpha, index) => (alpha > 0 ? [index % TARGET_WIDTH] : []))
  return [Math.min(...columns), Math.max(...columns) + 1]
}

test("an outline font's overhanging first and last glyphs lie within the measured width", (t) => {
  const game = startFontGame(t)
  for (const style of [{ italic: true }, { bold: true, italic: true }]) {
    const font = game.content.loadDefaultFont(48, style)
    assert.deepEqual(getColumnRange(drawText(game, font, 'jof', 20)), [20, 20 + font.measureString('jof').x])
  }
  assert.equal(getColumnRange(drawText(game, game.content.loadDefaultFont(48), 'j', 20))[0], 20)
  for (const name of ['Liberation Sans', 'face.ttf']) {
    const font = game.loadDescription(name, '<Size>36</Size><Style>Italic</Style>')
    const [start] = getColumnRange(drawText(game, font, 'j', 20))
    // XNA's bearings are those of the monochrome bitmap, which has no partly covered edge column.
    assert.equal(start, name === 'face.ttf' ? 20 : 19, name)
  }
})

test('the overhangs of a fixed-pitch face count only in a description that XNA can build', (t) => {
  const post = encodeUint16s(3, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0)
  const { content, loadDescription } = startFontGame(t, {
    'cells.ttf': createSfnt({ ...createIdentityTables('Cells', 400, 1), post }),
  })
  // At 100 pixels per em, j advances 22 pixels, and its outline starts at -2.4.
  assert.equal(content.load(SpriteFont, 'cells', { size: 100 }).measureString('j').x, 22)
  assert.equal(loadDescription('Cells', '<Size>75</Size>').measureString('j').x, 24)
})

test('an antialiasing fringe is not an overhang', (t) => {
  // At 16 pixels per em, k advances 8 pixels, and its outline ends at 8.02.
  assert.equal(startFontGame(t).content.loadDefaultFont(16).measureString('k').x, 8)
})

test("a BMFont's overhanging first and last glyphs lie within the measured width", (t) => {
  const description = `common lineHeight=1\npage id=0 file="page.png"
char id=65 x=0 y=0 width=4 height=1 xoffset=-1 yoffset=0 xadvance=2`
  const game = startFontGame(t, { 'a.fnt': description, 'page.png': createPng('wwww') })
  const font = game.content.load(SpriteFont, 'a')
  assert.equal(font.measureString('AA').x, 6)
  assert.deepEqual(getColumnRange(drawText(game, font, 'AA', 20)), [20, 26])
})

test('a description kerns no pairs, unless the kerning option is set', (t) => {
  const { loadDescription } = startFontGame(t)
  const measureText = (options: object) =>
    loadDescription('Liberation Sans', '<Size>75</Size><UseKerning>true</UseKerning>', options).measureString('AVH').x
  assert.deepEqual([measureText({}), measureText({ kerning: true })], [67 + 67 + 72, 67 + 67 + 72 - 7])
})

test('UseKerning selects ABC widths or bitmap widths, and its absence depends on Spacing', (t) => {
  const { loadDescription } = startFontGame(t)
  const measureText = (elements: string) => {
    const font = loadDescription('Liberation Sans', `<Size>75</Size>${elements}`)
    return [...'I '].map((character) => font.measureString(character).x)
  }
  // At 100 pixels per em, I and the space advance 27.8 pixels, and the stem of I spans 9.2 to 18.6.
  const [abcWidths, bitmapWidths] = [
    [28, 28],
    [10, Math.ceil(100 / 3)],
  ]
  assert.deepEqual(measureText('<UseKerning>true</UseKerning><Spacing>2</Spacing>'), abcWidths)
  assert.deepEqual(measureText('<UseKerning>false</UseKerning>'), bitmapWidths)
  assert.deepEqual(measureText('<Spacing>2</Spacing>'), bitmapWidths)
  assert.deepEqual(measureText('<Spacing>0</Spacing>'), abcWidths)
})

test('a description has the advances of a whole pixel size, and the line spacing of its exact size', (t) => {
  const { loadDescription } = startFontGame(t)
  const [fractionalSizeFont, integerSizeFont] = [{}, { size: 107 }].map((options) =>
    loadDescription('face', '<Size>80</Size>', options),
  )
  const text = fractionalSizeFont.characters.join('')
  assert.equal(fractionalSizeFont.measureString(text).x, integerSizeFont.measureString(text).x)
  assert.deepEqual([fractionalSizeFont.lineSpacing, integerSizeFont.lineSpacing], [123, 124])
})

test("a family name selects XNA's last line height, and a file name selects MonoGame's", (t) => {
  const { loadDescription } = startFontGame(t)
  // The ascent and descent total 111.7 pixels, the line gap is 3.3, and XNA adds 1/8 em.
  const measureText = (name: string) => loadDescription(name, '<Size>75</Size>').measureString('H\nH')
  assert.deepEqual(measureText('liberation sans'), new Vector2(72, 115 + 125))
  assert.deepEqual(measureText('face'), new Vector2(72, 115 + 115))
})

test('a space with an outline is blank, as in XNA', (t) => {
  // One segment that maps U+0020 to the glyph of A, and the final segment.
  const cmap = encodeUint16s(0, 1, 3, 1, 0, 12, 4, 32, 0, 4, 4, 1, 0, 32, 0xffff, 0, 32, 0xffff, 4, 1, 0, 0)
  const game = startFontGame(t, { 'keys.ttf': createSfnt({ ...createIdentityTables('Keys', 400, 1), cmap }) })
  assert.ok(sumCoverage(drawText(game, game.content.load(SpriteFont, 'keys'), ' ')) > 0)
  assert.equal(sumCoverage(drawText(game, game.loadDescription('Keys'), ' ')), 0)
})

test('a face with a failing hinting program still loads from a description', (t) => {
  const { loadDescription } = startFontGame(t, { 'broken.ttf': createSfnt({ fpgm: encodeUint16s(0x2d2d) }) })
  assert.equal(loadDescription('broken', '<Size>75</Size>').measureString('HH').x, 144)
})

test("a style selects its family's face rather than the file that is named after the family", (t) => {
  const files = {
    'mine.ttf': createSfnt(createIdentityTables('Mine', 400, 2)),
    'minebd.ttf': createSfnt(createIdentityTables('Mine', 700, 3)),
  }
  assert.equal(startFontGame(t, files).loadDescription('Mine', '<Style>Bold</Style>').lineSpacing, 48)
})

test('a missing font falls back with its weight and slant, and one notice', (t) => {
  const takeNotices = captureNotices(t)
  const game = startFontGame(t)
  const drawWithFont = (name: string, style = 'Regular') =>
    drawText(game, game.loadDescription(name, `<Style>${style}</Style>`))
  for (const style of ['Regular', 'Bold', 'Italic', 'Bold, Italic']) {
    const expected = drawWithFont('Liberation Sans', style)
    assert.deepEqual(drawWithFont('Absent', style), expected, style)
    assert.deepEqual(drawWithFont(`Absent ${style.replace(',', '')}`), expected, style)
  }
  assert.deepEqual(drawWithFont('Absent Bold', 'Italic'), drawWithFont('Absent Italic', 'Bold'))
  const [regularCoverage, bold, blackCoverage] = ['Absent', 'Absent Bold', 'Absent Black'].map((name) =>
    sumCoverage(drawWithFont(name)),
  )
  assert.ok(bold > 1.2 * regularCoverage && blackCoverage > 1.2 * bold, `${regularCoverage}, ${bold}, ${blackCoverage}`)
  assert.equal(takeNotices().filter((message) => message.includes('"Absent" is not installed')).length, 1)
})

test('a missing fixed-pitch font falls back to a fixed-pitch face in every style', (t) => {
  captureNotices(t)
  const game = startFontGame(t)
  const images = ['Regular', 'Bold', 'Italic', 'Bold, Italic'].map((style) => {
    const font = game.loadDescription('Absent Mono', `<Style>${style}</Style>`)
    assert.deepEqual([...new Set(font.characters.map((character) => font.measureString(character).x))], [10], style)
    return drawText(game, font).join()
  })
  assert.equal(new Set(images).size, 4)
})

test('weight, slant and pitch are inferred from family, PostScript and file names', () => {
  const namesByTraits = {
    '400': 'Arial|Segoe UI|Monotype Corsiva|Blackadder ITC|Black Chancery|Kobold2|Moire Light|Codec|Consolation',
    '600': 'Segoe UI Semibold|OpenSans-SemiBold|Franklin Gothic Demi',
    '700': 'Arial Bold|ARIAL BOLD|Arial-BoldMT|fonts/arialbd.ttf|Arial Rounded MT Bold',
    '800': 'Moire ExtraBold',
    '900': 'Arial Black|Impact|Roboto-Black.ttf',
    '400 italic': 'Arial Italic|Helvetica-Oblique|ariali.ttf',
    '700 italic': 'Arial Bold Italic|Arial-BoldItalicMT|arialbi',
    '400 fixed':
      'Segoe UI Mono|SegoeUIMono|Courier|Courier New|Consolas|Lucida Console|monospace|Fira Code|OCR A Extended',
    '700 fixed': 'Courier New Bold|consolab.ttf|DejaVuSansMono-Bold',
  }
  for (const [expected, names] of Object.entries(namesByTraits)) {
    for (const name of names.split('|')) {
      const { weight, italic, fixedPitch } = inferFontTraits(name)
      assert.equal(`${weight}${italic ? ' italic' : ''}${fixedPitch ? ' fixed' : ''}`, expected, name)
    }
  }
})

test('every kind of font advances at a tab and skips zero-width characters', (t) => {
  const game = startFontGame(t, {
    'strip.png': createPng('m.mwm'),
    'bitmap.fnt': `common lineHeight=8\npage id=0 file="strip.png"
char id=33 x=3 y=0 width=1 height=1 xoffset=0 yoffset=0 xadvance=2`,
  })
  const fonts = [
    game.content.loadDefaultFont(),
    game.loadDescription('face', '<DefaultCharacter>*</DefaultCharacter>'),
    ...['strip', 'bitmap'].map((name) => game.content.load(SpriteFont, name)),
  ]
  for (const font of fonts) {
    for (const [text, expected] of [
      ['\t!', '    !'],
      ['\ufeff!\u00ad\u200b\u200c\u200d\u200e\u202a!\ufe0f', '!!'],
    ]) {
      assert.deepEqual(font.measureString(text), font.measureString(expected), font.name ?? '')
      assert.deepEqual(drawText(game, font, text), drawText(game, font, expected), font.name ?? '')
    }
  }
  assert.deepEqual(fonts[0].measureString('A\u200bV'), fonts[0].measureString('AV'), 'the pair is still kerned')
})
