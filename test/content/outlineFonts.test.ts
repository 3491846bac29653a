import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { test } from 'node:test'
import { ArgumentOutOfRangeException, ContentManager, SpriteFont, Vector2 } from 'cna-run'
import { testWithDisplay } from '../support/display.ts'
import { assertLoadThrows, startContentGame } from './support/contentGame.ts'
import { drawText, sumCoverage } from './support/drawText.ts'
import {
  createCollection,
  createIdentityTables,
  createSfnt,
  createSpriteFontXml,
  createWoff,
  DEFAULT_TTF,
  encodeUint16s,
} from './support/fontFiles.ts'

test("the default face has Arial's metrics, three alphabets, and one font for each size", (t) => {
  const { content } = startContentGame(t)
  const font = content.loadDefaultFont(100)
  // Arial's H, e, l and o are 722, 556, 222 and 556 thousandths of an em wide, and its lines 1150 apart.
  assert.deepEqual(font.measureString('Hello\nHe'), new Vector2(72 + 56 + 22 + 22 + 56, 2 * 115))
  for (const character of 'éΩЖ€') assert.ok(font.characters.includes(character), character)
  assert.equal(content.loadDefaultFont(100), font)
  assert.equal(content.loadDefaultFont().lineSpacing, 19)
  for (const size of [0, Number.NaN, 1025])
    assert.throws(() => content.loadDefaultFont(size), ArgumentOutOfRangeException)
})

test('the default face renders the same pixels on every machine', (t) => {
  const game = startContentGame(t, {}, 'software')
  const alphas = Uint8Array.from([12, 16, 24].flatMap((size) => drawText(game, game.content.loadDefaultFont(size))))
  assert.equal(createHash('sha1').update(alphas).digest('hex'), 'be8680b4333cd016b700c8710fa99170e13cf7e8')
})

testWithDisplay('OpenGL draws text as the software renderer does', (t) => {
  const [openGlAlphas, softwareAlphas] = (['opengl', 'software'] as const).map((renderer) => {
    const game = startContentGame(t, {}, renderer)
    return drawText(game, game.content.loadDefaultFont(20))
  })
  assert.deepEqual(openGlAlphas, softwareAlphas)
})

test('loadDefaultFont does not call an overridden openStream', (t) => {
  class ThrowingContentManager extends ContentManager {
    override openStream(name: string): never {
      throw new Error(`no ${name}`)
    }
  }
  assert.equal(new ThrowingContentManager(startContentGame(t).game.services).loadDefaultFont().lineSpacing, 19)
})

test('a character that a face lacks draws and measures as its default character', (t) => {
  const game = startContentGame(t, {}, 'software')
  const font = game.content.loadDefaultFont()
  assert.deepEqual(font.measureString('a中😀'), font.measureString('a??'))
  assert.deepEqual(drawText(game, font, 'a中😀'), drawText(game, font, 'a??'))
})

test('TrueType, WOFF and collection files load the same face', async (t) => {
  const files = {
    'a.ttf': DEFAULT_TTF,
    'b.woff': createWoff(),
    'c.ttc': createCollection(createIdentityTables('Tall', 400, 3), {}),
  }
  const game = startContentGame(t, files, 'software')
  const expected = drawText(game, game.content.loadDefaultFont(20))
  assert.deepEqual(drawText(game, await game.content.loadAsync(SpriteFont, 'a', { size: 20 })), expected)
  assert.deepEqual(drawText(game, game.content.load(SpriteFont, 'b', { size: 20 })), expected)
  assert.deepEqual(drawText(game, game.content.load(SpriteFont, 'c', { size: 20, faceIndex: 1 })), expected)
  assert.equal(game.content.load(SpriteFont, 'c', { size: 20 }).lineSpacing, 60)
})

test('pairs are kerned by either table, unless kerning is disabled', (t) => {
  const { content } = startContentGame(t, {
    'new.ttf': createSfnt({ kern: undefined }),
    'old.ttf': createSfnt({ GPOS: undefined }),
  })
  for (const name of ['new', 'old']) {
    const measureWidth = (kerning: boolean) =>
      content.load(SpriteFont, name, { size: 100, kerning }).measureString('AV').x
    assert.deepEqual([measureWidth(false), measureWidth(true)], [134, 127], name)
  }
})

test('bold and italic are synthesized for a face that has neither', (t) => {
  const game = startContentGame(t, {}, 'software')
  const [plain, bold, italic] = [{}, { bold: true }, { italic: true }].map((style) =>
    drawText(game, game.content.loadDefaultFont(48, style), 'I'),
  )
  assert.ok(sumCoverage(bold) > 1.3 * sumCoverage(plain))
  const measureSlant = (alphas: number[]) =>
    alphas.slice(256 * 15).findIndex(Boolean) - alphas.slice(256 * 39).findIndex(Boolean)
  assert.deepEqual([measureSlant(plain), measureSlant(italic)], [0, 5])
})

test('glyphs keep their bitmaps as the atlas grows, and unload disposes every page', (t) => {
  const game = startContentGame(t, { 'a.ttf': DEFAULT_TTF }, 'software')
  const pages = []
  const unsubscribe = game.device.resourceCreated.add((_, { resource }) => pages.push(resource))
  const font = game.content.load(SpriteFont, 'a', { size: 24 })
  game.content.reloadFile(game.writeFile('a.ttf', DEFAULT_TTF))
  font.measureString(font.characters.slice(0, -1).join(''))
  unsubscribe()
  assert.ok(pages.length > 3)
  assert.deepEqual(drawText(game, font), drawText(game, game.content.loadDefaultFont(24)))
  game.content.unload()
  assert.ok(pages.every((page) => page.isDisposed))
  assert.throws(() => drawText(game, font, 'A'), /disposed/)
})

test('a font of the maximum size measures correctly', (t) => {
  assert.equal(startContentGame(t).content.loadDefaultFont(1024).measureString('WMW@').x, 967 + 853 + 967 + 1040)
})

test('a description sets the point size, spacing and style, also with a byte-order mark and CRLF', (t) => {
  const text = createSpriteFontXml(
    'Face',
    '<Spacing>2.5</Spacing><UseKerning>true</UseKerning><Style>Bold, Italic</Style>',
  )
  const files = {
    'face.ttf': DEFAULT_TTF,
    'a.spritefont': `\ufeff${text.replaceAll('\n', '\r\n')}`,
    'plain.spritefont': createSpriteFontXml('Face'),
  }
  const game = startContentGame(t, files, 'software')
  const expected = game.content.load(SpriteFont, 'plain', { size: 16, bold: true, italic: true })
  expected.spacing = 2.5
  assert.deepEqual(drawText(game, game.content.load(SpriteFont, 'a')), drawText(game, expected))
  assert.equal(game.content.load(SpriteFont, 'a', { size: 100 }).lineSpacing, 115)
})

test('outside its regions a description draws its default character, or else the face', (t) => {
  const { content } = startContentGame(t, {
    'face.ttf': DEFAULT_TTF,
    'open.spritefont': createSpriteFontXml('face.ttf'),
    'closed.spritefont': createSpriteFontXml('face.ttf', '<DefaultCharacter>*</DefaultCharacter>'),
  })
  const [unrestrictedFont, restrictedFont] = ['open', 'closed'].map((name) => content.load(SpriteFont, name))
  assert.deepEqual(
    [unrestrictedFont.characters.length, restrictedFont.characters.length, restrictedFont.defaultCharacter],
    [95, 95, '*'],
  )
  assert.deepEqual(unrestrictedFont.measureString('Ж'), content.loadDefaultFont().measureString('Ж'))
  assert.deepEqual(restrictedFont.measureString('Ж'), restrictedFont.measureString('*'))
})

test("a .spritefont with MonoGame's decimal code points or with ResourceFiles loads", (t) => {
  const defaultCharacterElement = '<DefaultCharacter>42</DefaultCharacter>'
  const { content } = startContentGame(t, {
    'face.ttf': DEFAULT_TTF,
    'numbered.spritefont': createSpriteFontXml('face', defaultCharacterElement).replace('&#32;', '42'),
    'localised.spritefont': createSpriteFontXml(
      'face',
      `${defaultCharacterElement}<ResourceFiles><Resx>Strings.ru.resx</Resx></ResourceFiles>`,
    ),
  })
  const [decimalCodePointFont, localisedFont] = ['numbered', 'localised'].map((name) => content.load(SpriteFont, name))
  assert.deepEqual(
    [decimalCodePointFont.characters[0], decimalCodePointFont.characters.length, decimalCodePointFont.defaultCharacter],
    ['*', 85, '*'],
  )
  assert.deepEqual(localisedFont.measureString('Ж'), content.loadDefaultFont().measureString('Ж'))
})

test('a family is found in the directory of the .spritefont in the requested style, and reloads in place', (t) => {
  const { content, writeFile } = startContentGame(t, {
    'broken.ttf': 'not a font',
    'pair.ttc': createCollection(createIdentityTables('My Face', 700, 3), createIdentityTables('My Face', 400, 2)),
    'plain.spritefont': createSpriteFontXml('my face'),
    'bold.spritefont': createSpriteFontXml('My Face', '<Style>Bold</Style>'),
  })
  const [plain, bold] = ['plain', 'bold'].map((name) => content.load(SpriteFont, name))
  assert.deepEqual([plain.lineSpacing, bold.lineSpacing], [32, 48])
  assert.deepEqual(bold.measureString('A').x, plain.measureString('A').x, 'a bold face is not emboldened again')
  content.reloadFile(
    writeFile(
      'pair.ttc',
      createCollection(createIdentityTables('My Face', 700, 5), createIdentityTables('My Face', 400, 4)),
    ),
  )
  content.reloadFile(writeFile('plain.spritefont', createSpriteFontXml('My Face', '<Size>24</Size>')))
  assert.deepEqual([plain.lineSpacing, bold.lineSpacing], [128, 80])
})

test('an installed family is found by name', { skip: process.platform !== 'linux' && 'sets an XDG directory' }, (t) => {
  const { content, directory } = startContentGame(t, {
    'share/fonts/deep/x.ttf': createSfnt(createIdentityTables('Installed Face', 400, 2)),
    'a.spritefont': createSpriteFontXml('Installed Face'),
  })
  const previousDataHome = process.env.XDG_DATA_HOME ?? ''
  t.after(() => Object.assign(process.env, { XDG_DATA_HOME: previousDataHome }))
  process.env.XDG_DATA_HOME = join(directory, 'Content/share')
  assert.equal(content.load(SpriteFont, 'a').lineSpacing, 32)
})

test('an invalid face or description is rejected with the cause', (t) => {
  const { content, writeFile } = startContentGame(t, { 'good.ttf': DEFAULT_TTF })
  const cases: [string, string | Uint8Array, RegExp][] = [
    ['ttf', '', /truncated/],
    ['ttf', DEFAULT_TTF.subarray(0, 200_000), /truncated/],
    ['otf', '<html>Not found</html>', /not a TTF, OTF/],
    ['woff2', 'wOF2 and so on', /WOFF2/],
    ['ttf', createSfnt({ glyf: undefined }), /no outlines/],
    ['ttf', createSfnt({ cmap: encodeUint16s(0, 0), post: undefined }), /no Unicode/],
    ['ttf', createSfnt({ GPOS: Buffer.alloc(200_000, 0x7f) }), /corrupt: the GPOS table/],
    ['ttf', createSfnt({ head: undefined }), /corrupt/],
    ['spritefont', createSpriteFontXml('good').slice(0, 200), /not valid XML.*line/],
    ['spritefont', createSpriteFontXml(''), /no <FontName>/],
    ['spritefont', createSpriteFontXml('good', '<Size>12,5</Size>'), /<Size> must be a number.*12,5/],
    ['spritefont', createSpriteFontXml('good', '<Spacing>wide</Spacing>'), /<Spacing>/],
    ['spritefont', createSpriteFontXml('good', '<Style>Heavy</Style>'), /<Style>/],
    ['spritefont', createSpriteFontXml('good', '<DefaultCharacter>ab</DefaultCharacter>'), /one character/],
    ['spritefont', createSpriteFontXml('good').replace('&#32;', 'é'), /greater than <End>/],
  ]
  for (const [extension, data, pattern] of cases) {
    writeFile(`bad.${extension}`, data)
    assertLoadThrows(() => content.load(SpriteFont, `bad.${extension}`), /bad\./, pattern)
  }
  assertLoadThrows(() => content.load(SpriteFont, 'good', { faceIndex: 1 }), /last face index is 0/)
})
