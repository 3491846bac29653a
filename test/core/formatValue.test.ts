import assert from 'node:assert/strict'
import { test } from 'node:test'
import { inspect } from 'node:util'
import fc from 'fast-check'
import { formatValue, INSPECT } from '../../src/core/formatValue.ts'

const INSPECT_OPTIONS = { depth: 0, breakLength: Number.POSITIVE_INFINITY, maxArrayLength: 4, maxStringLength: 80 }

class Point {
  x = 1
  y = 2
}

function throwError(): never {
  throw new Error('thrown by the formatted value')
}

test('common values have the same format as in util.inspect', () => {
  for (const value of [
    ...[undefined, null, true, -0, 1.5, Number.NaN, -5n, Symbol('name')],
    ...['', "it's", 'a "quote"', 'line\nbreak\\', 'x'.repeat(81), 'x'.repeat(500)],
    ...[[], [1, 'a', null], [1, 2, 3, 4, 5], [1, 2, 3, 4, 5, 6], [[1], { a: 1 }], new Float32Array(9)],
    ...[{}, { a: 'b', 'c d': 1, e: { f: 1 }, g: new Point() }, new Point(), { [INSPECT]: () => 'custom' }],
    ...[Point, throwError, () => {}, /a/g, new Date(0), new Date(Number.NaN), Object('boxed')],
    Object.defineProperty({}, 'a', { get: throwError, enumerable: true }),
  ]) {
    assert.equal(formatValue(value), inspect(value, INSPECT_OPTIONS))
  }
})

test('proxies, null prototypes, cycles and throwing members are formatted without throwing', () => {
  const revocableProxy = Proxy.revocable({}, {})
  revocableProxy.revoke()
  const throwingHandler = new Proxy({}, { get: () => throwError })
  const cycle: Record<string, unknown> = {}
  cycle.self = cycle
  for (const [value, expected] of [
    [revocableProxy.proxy, '[Object]'],
    [[1, revocableProxy.proxy], '[ 1, [Object] ]'],
    [new Proxy({}, throwingHandler), '[Object]'],
    [new Proxy(() => {}, throwingHandler), '[Function]'],
    [Object.assign(Object.create(null), { a: Symbol('b') }), '{ a: Symbol(b) }'],
    [cycle, '{ self: [Object] }'],
    [Object.defineProperty([0], 0, { get: throwError }), '[ [Getter] ]'],
    [Object.defineProperty(new Error(), 'message', { get: throwError }), '[Object]'],
    [Object.create(Map.prototype), '[Object]'],
    [{ [INSPECT]: throwError }, '[Object]'],
    [{ [INSPECT]: () => Symbol('a') }, 'Symbol(a)'],
    [new Error('first\r\nsecond'), 'Error: first\\nsecond'],
  ]) {
    assert.equal(formatValue(value), expected)
  }
})

test('a huge value is truncated, and only the first elements of an array are read', () => {
  let operationCount = 0
  const countingHandler = new Proxy({}, { get: () => void operationCount++ })
  assert.match(formatValue(new Proxy(new Array(2 ** 32 - 1), countingHandler)), /, \.\.\. 4294967291 more items ]$/)
  assert.ok(operationCount < 20, `${operationCount} operations`)
  assert.equal(formatValue(1n << 100_000_000n), '[BigInt]')
  const text = 'x'.repeat(1_000_000)
  for (const value of [text, Object(text), Symbol(text), new Error(text), { [text]: 1 }, new Uint8Array(2 ** 24)]) {
    assert.ok(formatValue(value).length < 2100)
  }
})

test('any value is formatted on one line', () => {
  const valueKindOptions = {
    withBigInt: true,
    withBoxedValues: true,
    withDate: true,
    withMap: true,
    withNullPrototype: true,
  }
  const values = fc.anything({
    ...valueKindOptions,
    withSparseArray: true,
    withTypedArray: true,
    stringUnit: 'binary-ascii',
  })
  const property = fc.property(values, (value) => assert.match(formatValue(value), /^[^\r\n]+$/))
  fc.assert(property, { seed: 1, numRuns: 500 })
})
