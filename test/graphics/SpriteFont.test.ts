import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Color, Game, Rectangle, SamplerState, SpriteEffects, SpriteFont, Vector2, Vector3 } from 'cna-run'
import { startGame } from 'cna-run/testing'
import { createMask, GraphicsFixture, testOnBothRenderers } from './GraphicsFixture.ts'

const { Black, Blue, Red, White } = Color

/** The glyph `a` is 1 texel wide and `b` is 2. `lineSpacing` is 3 and `spacing` is 1. */
function createBuiltFont(fixture: GraphicsFixture): SpriteFont {
  const bounds = [new Rectangle(0, 0, 1, 1), new Rectangle(1, 0, 2, 1)]
  const cropping = [new Rectangle(0, 0, 1, 3), new Rectangle(0, 2, 2, 5)]
  const kerning = [new Vector3(0, 1, 1), new Vector3(-1, 2, 0)]
  return new SpriteFont(fixture.createTexture(White, White, White), bounds, cropping, ['a', 'b'], 3, 1, kerning, null)
}

const createPointMask = (...points: string[]) => createMask((x, y) => points.includes(`${x},${y}`))

test('measureString accounts for bearings, spacing and line breaks', () => {
  using fixture = new GraphicsFixture()
  const font = createBuiltFont(fixture)
  const sizes = ['', 'a', 'aa', 'ab', 'b', 'ab\r\na', 'a\n'].map((text) => Object.values(font.measureString(text)))
  assert.deepEqual(sizes, [
    [0, 0],
    [2, 3],
    [5, 3],
    [4, 5],
    [2, 5],
    [4, 6],
    [2, 6],
  ])
})

test('a missing character falls back to defaultCharacter, or throws an error that names the character and the font', () => {
  using fixture = new GraphicsFixture()
  const font = Object.assign(createBuiltFont(fixture), { name: 'Hud' })
  assert.throws(() => font.measureString('a😀'), /the font 'Hud' has no glyph for '😀' \(U\+1F600\)/)
  assert.throws(() => Object.assign(font, { defaultCharacter: '?' }), /has no glyph for '\?'/)
  font.defaultCharacter = 'b'
  assert.deepEqual(font.measureString('a😀'), font.measureString('ab'))
})

testOnBothRenderers('glyphs are drawn at their offsets, and flip within the measured size', (fixture) => {
  const font = createBuiltFont(fixture)
  fixture.batch.begin({ samplerState: SamplerState.PointClamp })
  fixture.batch.drawString(font, 'ab\na', new Vector2(1, 1), White)
  const bothFlips = SpriteEffects.FlipHorizontally | SpriteEffects.FlipVertically
  fixture.batch.drawString(font, 'ab', new Vector2(10, 10), White, 0, Vector2.Zero, 1, bothFlips, 0)
  fixture.batch.drawString(font, 'a', new Vector2(20, 20), White, Math.PI / 2, new Vector2(1, 0), new Vector2(2, 1))
  fixture.batch.end()
  assert.equal(
    fixture.readMask(),
    createPointMask('1,1', '3,3', '4,3', '1,4', '13,14', '10,12', '11,12', '19,18', '19,19'),
  )
})

testOnBothRenderers('a glyph source adds pages on demand, kerns pairs and supports astral code points', (fixture) => {
  const requestedCodePoints: number[] = []
  const source = {
    characters: ['A', '😀'],
    getGlyph(codePoint: number) {
      requestedCodePoints.push(codePoint)
      const texture = fixture.createTexture(codePoint === 65 ? Red : Blue)
      return { texture, bounds: texture.bounds, offsetX: 0, offsetY: 0, leftBearing: 0, advance: 3, lineHeight: 1 }
    },
    getKerning: (left: number, right: number) => (left !== 65 ? 0 : right === 65 ? -1 : -2),
  }
  fixture.batch.begin()
  fixture.batch.drawString(new SpriteFont(source, 1), 'AA😀A', Vector2.Zero, White)
  fixture.batch.end()
  assert.deepEqual(fixture.readPixels().slice(0, 7), [Red, Black, Red, Blue, Black, Black, Red])
  assert.deepEqual(requestedCodePoints, [65, 0x1f600])
})

test('changing a font property invalidates cached measurements', () => {
  using play = startGame(Game)
  const font = play.game.content.loadDefaultFont(16)
  const initialSize = font.measureString('ab\ncd')
  for (let i = 0; i < 5000; i++) font.measureString(`other ${i}`)
  assert.deepEqual(font.measureString('ab\ncd'), initialSize)
  font.spacing += 3
  assert.equal(font.measureString('ab\ncd').x, initialSize.x + 3)
  font.lineSpacing += 5
  assert.ok(font.measureString('ab\ncd').y >= initialSize.y + 5)
  for (const character of ['W', 'i']) {
    font.defaultCharacter = character
    assert.equal(font.measureString('漢').x, font.measureString(character).x)
  }
})

/** Solid glyphs one pixel high. `j` overhangs 2 pixels to the left, `f` 3 to the right, and `o` has positive bearings. */
function createOverhangFont(fixture: GraphicsFixture, spacing = 0): SpriteFont {
  const kerning = [new Vector3(-2, 3, 1), new Vector3(1, 4, -3), new Vector3(1, 2, 1), new Vector3(0, 0, 4)]
  const bounds = kerning.map(({ y: width }) => new Rectangle(0, 0, width, 1))
  return new SpriteFont(
    fixture.createTexture(White, White, White, White),
    bounds,
    bounds,
    [...'jfo '],
    1,
    spacing,
    kerning,
  )
}

test("a line's negative first left bearing and negative last right bearing measure as 0", () => {
  using fixture = new GraphicsFixture()
  const measureWidths = (spacing: number) =>
    ['j', 'f', 'o', 'jf', 'fj', 'ojfo', 'f\nj', 'j\r\nf\r', 'f\n'].map(
      (text) => createOverhangFont(fixture, spacing).measureString(text).x,
    )
  assert.deepEqual(measureWidths(0), [4, 5, 4, 9, 4, 12, 5, 5, 5])
  assert.deepEqual(measureWidths(2), [4, 5, 4, 11, 6, 18, 5, 5, 5])
})

testOnBothRenderers(
  'every line starts at the position and ends within the measured width, also when flipped',
  (fixture) => {
    const font = createOverhangFont(fixture, 1)
    const { None, FlipHorizontally, FlipVertically } = SpriteEffects
    fixture.batch.begin({ samplerState: SamplerState.PointClamp })
    for (const [index, effects] of [None, FlipHorizontally, FlipVertically].entries()) {
      fixture.batch.drawString(font, 'jf\nj', new Vector2(5, 2 * index), White, 0, Vector2.Zero, 1, effects, 0)
    }
    fixture.batch.end()
    const rows = ['###...####', '###', '####...###', '.......###', '###', '###...####']
    assert.equal(
      fixture.readMask(),
      createMask((x, y) => rows[y]?.[x - 5] === '#'),
    )
  },
)

test('a tab advances to the next multiple of four spaces, and by at least one space', () => {
  using fixture = new GraphicsFixture()
  for (const spacing of [0, 2, 0.1, -1]) {
    const font = createOverhangFont(fixture, spacing)
    for (const [text, columnCount] of Object.entries({ '\t': 4, 'o\to': 5, 'ooo\to': 5, 'oooo\t': 8, 'o\n\t\t': 8 })) {
      const [actual, expected] = [text, ' '.repeat(columnCount)].map((line) => Math.fround(font.measureString(line).x))
      assert.equal(actual, expected, `${JSON.stringify(text)} with spacing ${spacing}`)
    }
  }
  assert.equal(createOverhangFont(fixture).measureString('j\tj').x, 16 + 2)
  assert.equal(createBuiltFont(fixture).measureString('\ta').x, 4 * 2 + 2, 'a font with no space uses lineSpacing / 4')
})

test('a default-ignorable code point with no glyph has no size, with or without a default character', () => {
  using fixture = new GraphicsFixture()
  const font = createOverhangFont(fixture, 2)
  for (const defaultCharacter of [null, 'o']) {
    font.defaultCharacter = defaultCharacter
    for (const ignorableCharacter of '\u00ad\u200b\u200c\u200d\u200e\u202e\u2060\u2066\ufe0f\ufeff\u{e0067}\u{e0100}') {
      for (const text of ['', 'jf', 'f\nj']) {
        assert.deepEqual(font.measureString(['', ...text, ''].join(ignorableCharacter)), font.measureString(text))
      }
    }
  }
})

test('a built font uses its own glyphs for a tab and a soft hyphen', () => {
  using fixture = new GraphicsFixture()
  const bounds = [new Rectangle(0, 0, 1, 1), new Rectangle(0, 0, 1, 1)]
  const kerning = [new Vector3(0, 1, 6), new Vector3(0, 1, 2)]
  const font = new SpriteFont(fixture.createTexture(White), bounds, bounds, ['\t', '\u00ad'], 1, 0, kerning)
  assert.equal(font.measureString('\t\u00ad').x, 10)
})
