import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  BoundingBox,
  BoundingFrustum,
  Color,
  Game,
  Matrix,
  Random,
  Rectangle,
  StorageDevice,
  TimeSpan,
  Vector2,
} from 'cna-run'
import { startGame } from 'cna-run/testing'
import fc from 'fast-check'

function openContainer(t) {
  const play = startGame(Game)
  t.after(() => play.dispose())
  return StorageDevice.openContainer('Saves')
}

class Wallet {
  owner = `https://example.com/${'me'}`
  #coins = 5
  get coins() {
    return this.#coins
  }
}

const hiddenScores = new WeakMap()
class WeakMapScore {
  name = 'me'
  get score() {
    return hiddenScores.get(this)
  }
}

class PublicHero {
  static #firstId = 0
  color = '#fff'
  id = PublicHero.#firstId
  get label() {
    return `${this.#format()} is not this.${'#private'}`
  }
  #format() {
    return this.color
  }
}

test('plain data round-trips, in the layout of JSON.stringify', (t) => {
  const saves = openContainer(t)
  const property = fc.property(fc.jsonValue({ stringUnit: 'binary' }), (value) => {
    saves.writeJson('save', value)
    assert.deepEqual(saves.readJson('save'), structuredClone(value))
    assert.equal(saves.readText('save').replace(/-0(?=,?\n)/g, '0'), `${JSON.stringify(value, null, 2)}\n`)
  })
  fc.assert(property, { seed: 4, numRuns: 200 })
})

test('any value round-trips or is rejected', (t) => {
  const saves = openContainer(t)
  const valueKindOptions = { withBigInt: true, withBoxedValues: true, withDate: true, withMap: true, withSet: true }
  const counts = { written: 0, rejected: 0 }
  const dropUndefined = (value) => {
    if (Array.isArray(value)) return value.map(dropUndefined)
    if (value?.constructor !== Object) return value
    const entries = Object.entries(value).filter(([, member]) => member !== undefined)
    return Object.fromEntries(entries.map(([key, member]) => [key, dropUndefined(member)]))
  }
  const property = fc.property(fc.anything({ ...valueKindOptions, withSparseArray: true, maxKeys: 2 }), (value) => {
    try {
      saves.writeJson('save', value)
    } catch (error) {
      assert.match(error.message, /JSON cannot represent .* at value/)
      counts.rejected++
      return
    }
    assert.deepEqual(saves.readJson('save'), dropUndefined(value))
    counts.written++
  })
  fc.assert(property, { seed: 4, numRuns: 400 })
  assert.ok(counts.written > 20 && counts.rejected > 20, JSON.stringify(counts))
})

test('values that JSON can represent are read back as plain data', (t) => {
  const saves = openContainer(t)
  const sharedObject = { a: 1 }
  const origin = { x: 0, y: 0, z: 0 }
  for (const [value, expected = value] of [
    [-0],
    [{ '\ud800': 'lone \udc00' }],
    [JSON.parse('{ "__proto__": { "a": 1 } }')],
    [[sharedObject, sharedObject]],
    [{ a: 1, optional: undefined }, { a: 1 }],
    [Object.assign(Object.create(null), sharedObject), sharedObject],
    [Float32Array.of(-0, 0.5), [-0, 0.5]],
    [Buffer.of(1, 2), [1, 2]],
    [new Vector2(1, 2), { x: 1, y: 2 }],
    [new Rectangle(1, 2, 3, 4), { x: 1, y: 2, width: 3, height: 4 }],
    [new BoundingBox(), { min: origin, max: origin }],
    [Color.Red, { packedValue: Color.Red.packedValue }],
    [TimeSpan.fromSeconds(1), { ticks: 10_000_000 }],
    [Matrix.Identity, { elements: [...Matrix.Identity.elements] }],
    [new PublicHero(), { color: '#fff', id: 0 }],
    [Object.assign(new Wallet(), { toJSON: () => ({ coins: 5 }) }), { coins: 5 }],
  ]) {
    saves.writeJson('save', value)
    assert.deepEqual(saves.readJson('save'), expected)
  }
})

test('a value that would lose data is rejected with its path, and the old save is unchanged', (t) => {
  const saves = openContainer(t)
  saves.writeJson('save', 'old')
  const cycle = { children: [] }
  cycle.children.push(cycle)
  for (const [value, path = ''] of [
    [[1, undefined], '[1]'],
    [new Array(2 ** 32 - 1), '[0]'],
    [{ 'on hit': () => {} }, "['on hit']"],
    [Symbol('a')],
    [{ [Symbol('a')]: 1 }],
    [1n],
    [Number.NEGATIVE_INFINITY],
    [Float32Array.of(1, Number.NaN), '[1]'],
    [BigInt64Array.of(1n), '[0]'],
    [new Date(0)],
    [new Date(Number.NaN)],
    [new URL('file:///a')],
    [/a/],
    [new Error('a')],
    [new (class extends Map {})()],
    [new (class extends Set {})()],
    [new WeakMap()],
    [Promise.resolve()],
    [new ArrayBuffer(1)],
    [new DataView(new ArrayBuffer(1))],
    [[].values()],
    [Object(1)],
    [Object('a')],
    [Object(true)],
    [cycle, '.children[0]'],
    [Object.assign([1], { selected: 0 })],
    [Object.assign(Uint8Array.of(1), { width: 1 })],
    [Object.create({ volume: 1 })],
    [{ toJSON: () => new Map() }],
    [{ toJSON: () => undefined }],
    [new Wallet()],
    [new (class extends Wallet {})()],
    [new WeakMapScore()],
    [new Random(1)],
    [new BoundingFrustum(Matrix.Identity)],
  ]) {
    assert.throws(
      () => saves.writeJson('save', { slots: [value] }),
      (error) => error.name === 'ArgumentException' && error.message.includes(` at value.slots[0]${path}. `),
      path,
    )
  }
  let nestedArray = []
  for (let depth = 0; depth < 100_000; depth++) nestedArray = [nestedArray]
  assert.throws(() => saves.writeJson('save', nestedArray), /more than 2000 levels/)
  assert.equal(saves.readJson('save'), 'old')
})

test('text that UTF-8 cannot encode is rejected, as contents and as a name', (t) => {
  const saves = openContainer(t)
  saves.createFile('save', '😀')
  assert.throws(() => saves.createFile('save', '😀'.slice(0, 1)), /data has a lone surrogate at index 0/)
  assert.throws(() => saves.createFile('a\udc00'), /name has a lone surrogate at index 1/)
  assert.deepEqual([saves.getFileNames(), saves.readText('save')], [['save'], '😀'])
})

test('a save that a text editor rewrote with a byte-order mark reads the same, and invalid text throws', (t) => {
  const saves = openContainer(t)
  const text = '\ufeff{ "name": "Åsa" }\r\n'
  for (const bytes of [Buffer.from(text), Buffer.from(text, 'utf16le'), Buffer.from(text, 'utf16le').swap16()]) {
    saves.createFile('save', bytes)
    assert.deepEqual(saves.readJson('save'), { name: 'Åsa' })
  }
  saves.createFile('save', Buffer.from(text.slice(1), 'latin1'))
  assert.throws(() => saves.readJson('save', {}), { name: 'StorageException', message: /not valid .*utf-8/ })
})

test('readJson accepts an explicit undefined as fallback', (t) => {
  const saves = openContainer(t)
  assert.equal(saves.readJson('missing', undefined), undefined)
  assert.throws(() => saves.readJson('missing'), /readJson: missing in the container 'Saves': ENOENT/)
})
