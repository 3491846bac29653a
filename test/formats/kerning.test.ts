import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as hb from 'harfbuzzjs'
import { createMemorySource } from '../../src/core/bytes.ts'
import { FontTables } from '../../src/formats/font/FontTables.ts'
import { readKerning } from '../../src/formats/font/readKerning.ts'
import { createSfnt, DEFAULT_TTF, encodeUint16s } from '../content/support/fontFiles.ts'
import { loadCodec } from '../support/codecs.ts'

const [A, B, V, W] = [...'ABVW'].map((letter) => letter.charCodeAt(0) - 29)

/** A GPOS table with one extension lookup for class-based kerning, which covers formats that the default font lacks. */
const classTable = Buffer.concat([
  encodeUint16s(1, 0, 10, 30, 44),
  ...[encodeUint16s(1), Buffer.from('latn'), encodeUint16s(8, 4, 0, 0, 0xffff, 1, 0)],
  ...[encodeUint16s(1), Buffer.from('kern'), encodeUint16s(8, 0, 1, 0)],
  encodeUint16s(1, 4, 9, 0, 1, 8, 1, 2, 0, 8),
  encodeUint16s(2, 32, 5, 0, 42, 50, 2, 2, 0, 0, 0, -300, 0, 0, 0, 120),
  encodeUint16s(2, 1, A, B, 0),
  encodeUint16s(1, B, 1, 1),
  encodeUint16s(2, 1, V, W, 1),
])

for (const [name, file] of Object.entries({
  'pairs of glyphs': DEFAULT_TTF,
  'pairs of classes': createSfnt({ GPOS: classTable, kern: undefined }),
})) {
  test(`kerning by ${name} matches HarfBuzz`, () => {
    const getKerning = readKerning(new FontTables(createMemorySource(file), 0, loadCodec))
    const font = new hb.Font(new hb.Face(new hb.Blob(file)))
    const buffer = new hb.Buffer()
    let kernedPairCount = 0
    for (const letters of ['ABFLPTVWYavwy.,', 'ΑΓΛΤΥατ', 'АГТУаоу']) {
      for (const pair of [...letters].flatMap((left) => [...letters].map((right) => left + right))) {
        buffer.reset()
        buffer.addText(pair)
        buffer.guessSegmentProperties()
        hb.shape(font, buffer)
        const [left, right] = buffer.getGlyphInfos().map(({ codepoint }) => codepoint)
        const [first, second] = buffer.getGlyphPositions()
        const expected = first.xAdvance + second.xOffset - font.glyphHAdvance(left)
        assert.equal(getKerning(left, right), expected, pair)
        if (expected !== 0) kernedPairCount++
      }
    }
    assert.ok(kernedPairCount >= 4)
  })
}
