import assert from 'node:assert/strict'
import { test } from 'node:test'
import fc from 'fast-check'
import { translateInfoLog, translateShader } from '../../renderers/opengl/drivers/system/translateShader.ts'

test('translation preserves the number of lines of any source', () => {
  const tokens = `/* */ // # #extension GL_EXT_draw_buffers : require precision highp float invariant varying ; , x 1.e5
    texture2D gl_FragData é`.split(/\s+/)
  const sources = fc.array(fc.constantFrom(...tokens, '\n', '\r\n', ' ', ' '), { maxLength: 60, size: 'max' })
  const property = fc.property(sources, fc.boolean(), (parts, isEmbedded) => {
    const source = parts.join(' ')
    const [, body] = translateShader(source, 'fragment', isEmbedded).split('#line 1\n')
    assert.equal(body.split('\n').length, source.split('\n').length)
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
})

test("each vendor's log format is normalized, with the user's identifiers", () => {
  const logs = {
    "0:12(7): error: `_uglow' undeclared": "ERROR: 0:12: 'glow' undeclared",
    '0(12) : error C1503: undefined variable "_uglow"': 'ERROR: 0:12: undefined variable "glow"',
    "ERROR: 0:12: Use of undeclared identifier '_u_uglow'": "ERROR: 0:12: Use of undeclared identifier '_uglow'",
  }
  for (const [log, expected] of Object.entries(logs)) assert.equal(translateInfoLog(log), expected)
})
