import assert from 'node:assert/strict'
import { test } from 'node:test'
import fc from 'fast-check'
import { parseJson } from '../../src/formats/json/parseJson.ts'
import { loadCodec } from '../support/codecs.ts'

test('each kind of JSON syntax error reports its line and column', () => {
  const cases: [text: string, expected: RegExp][] = [
    ['{\n "a": 1,\n "b": NaN\n}', /line 3, column 7: unexpected token \(found "NaN"\)/],
    ['{\n "b": // note\n 2\n}', /line 2, column 7: comments are not allowed/],
    ['{\r\n"a": 1,\r\n}', /line 3, column 1: expected a property name/],
    ['[1,\r2,\r]', /line 3, column 1: expected a value/],
    ["{\n  'a': 1}", /line 2, column 3: unexpected token/],
    ['{"a": 1\n "b": 2}', /line 2, column 2: expected a comma/],
    ['\ufeff["C:\\data"]', /line 1, column 2: invalid backslash escape/],
    ['[\n"one\ntwo"]', /line 2, column 1: unterminated string/],
    ['[\n\u00a01]', /line 2, column 1: unexpected token/],
    ['[01]', /line 1, column 3/],
    ['{"a": [1,\n2', /line 2, column 2: expected a closing bracket \(found the end of the text\)/],
    ['{}\n{}', /line 2, column 1: expected the end of the text/],
    ['', /line 1, column 1: expected a value/],
    ['['.repeat(100_000), /line 1, column \d+: .*deeply nested/],
  ]
  for (const [text, expected] of cases) assert.throws(() => parseJson(text, loadCodec), expected)
})

test('an edited document parses as JSON.parse does, or its error is not before the edited line', () => {
  const insertion = fc.constantFrom(...'{}[],:"\\/*-+.e0 \t\n\0\v\f\u00a0\u2028x', '')
  const property = fc.property(
    fc.jsonValue(),
    fc.nat(),
    fc.nat(1),
    insertion,
    (value, seed, deleteCount, insertedText) => {
      const originalText = JSON.stringify(value, null, 1)
      const offset = seed % originalText.length
      const text = originalText.slice(0, offset) + insertedText + originalText.slice(offset + deleteCount)
      let expected: unknown
      try {
        expected = JSON.parse(text)
      } catch {
        const editedLine = originalText.slice(0, offset).split('\n').length
        return assert.throws(
          () => parseJson(text, loadCodec),
          ({ message }) => Number(/line (\d+), column \d+/.exec(message)?.[1]) >= editedLine && !/nested/.test(message),
        )
      }
      assert.deepEqual(parseJson(text, loadCodec), expected)
    },
  )
  fc.assert(property, { seed: 1, numRuns: 3000 })
})
