import assert from 'node:assert/strict'
import fs from 'node:fs'
import { createRequire, syncBuiltinESMExports } from 'node:module'
import { join } from 'node:path'
import { type TestContext, test } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { type ContentManager, Effect, Model, Song, Texture2D } from 'cna-run'
import { assertLoadThrows, createPngRow, startContentGame } from './support/contentGame.ts'

/** Longer than a file system's timestamp resolution, within which a listing is not cached. */
const TIMESTAMP_RESOLUTION_MILLISECONDS = 50

/** Counts the directory entries that are read and the names that are compared by one `loadAsset` for each file. */
async function countOperations(
  t: TestContext,
  paths: string[],
  loadAsset: (content: ContentManager, path: string) => void,
): Promise<number> {
  const { content, directory } = startContentGame(t, Object.fromEntries(paths.map((path) => [`${path}.txt`, 'x'])))
  const nextHour = Date.now() / 1000 + 3600
  fs.utimesSync(join(directory, 'Content'), nextHour, nextHour)
  await setTimeout(TIMESTAMP_RESOLUTION_MILLISECONDS)
  const readdirMock = t.mock.method(fs, 'readdirSync')
  const distanceMock = t.mock.method(createRequire(import.meta.url)('fastest-levenshtein'), 'distance')
  syncBuiltinESMExports()
  for (const path of paths) loadAsset(content, path)
  const count = readdirMock.mock.calls.reduce(
    (sum, { result }) => sum + (result?.length ?? 0),
    distanceMock.mock.callCount(),
  )
  t.mock.restoreAll()
  syncBuiltinESMExports()
  return count
}

const loadMissing = (content: ContentManager, path: string) =>
  assertLoadThrows(() => content.load(String, `${path}_normal`), /no such file/, /nearest name/)

for (const [name, getPath, loadAsset] of [
  ['loads of missing assets', (index) => `f${index}`, loadMissing],
  ['loads of missing assets in many directories', (index) => `d${index}/f`, loadMissing],
  ['loads in another letter case', (index) => `f${index}`, (content, path) => content.load(String, path.toUpperCase())],
] as [string, (index: number) => string, typeof loadMissing][]) {
  test(`the operation count of ${name} grows linearly, in a directory with a future mtime`, async (t) => {
    const createPaths = (length: number) => Array.from({ length }, (_, index) => getPath(index))
    const smallOperationCount = await countOperations(t, createPaths(100), loadAsset)
    const largeOperationCount = await countOperations(t, createPaths(400), loadAsset)
    assert.ok(
      largeOperationCount <= 6 * smallOperationCount,
      `100 files take ${smallOperationCount} operations, and 400 take ${largeOperationCount}`,
    )
  })
}

test("a new file is found in another letter case when its directory's mtime is restored", async (t) => {
  const { content, directory, writeFile } = startContentGame(t, { 'first.txt': '1' })
  for (const [index, mtime] of [0, 0, 0, 4e9, 4e9, 4e9].entries()) {
    fs.utimesSync(join(directory, 'Content'), mtime, mtime)
    if (index % 3 > 0) await setTimeout(TIMESTAMP_RESOLUTION_MILLISECONDS)
    assertLoadThrows(() => content.load(String, `FILE${index}`), /no such file/)
    writeFile(`file${index}.txt`, `${index}`)
    fs.utimesSync(join(directory, 'Content'), mtime, mtime)
    assert.equal(content.load(String, `FILE${index}`), `${index}`)
  }
})

test('the nearest name is found among many files, and is updated when files are added or removed', (t) => {
  const files = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`maps/level${index}.txt`, '']))
  const { content, writeFile } = startContentGame(t, { ...files, 'maps/dungeon.txt': '' })
  for (const name of ['maps/dungeom', 'maps/zungeon', 'mapz/dungeon', 'dungeon']) {
    assertLoadThrows(() => content.load(String, name), /nearest name is "maps\/dungeon.txt"/)
  }
  const path = writeFile('maps/castle.txt', '')
  assertLoadThrows(() => content.load(String, 'maps/castl'), /nearest name is "maps\/castle.txt"/)
  fs.rmSync(path)
  assertLoadThrows(() => content.load(String, 'castl'), /nearest name is "(?!maps\/castle)/)
})

test('an asset that exists only with an unsupported extension is named, and is not reported as missing', (t) => {
  class Enemy {}
  const { content } = startContentGame(t, {
    'Ships/Quad.FBX': '; FBX 6.1.0 project file',
    'tri.x': 'xof 0303txt 0032',
    'bat.xml': '<?xml version="1.0"?>\n<XnaContent><Asset Type="Enemy"/></XnaContent>',
    'tune.opus': 'OggS',
    'blur.hlsl': 'float4 main()',
  })
  for (const [type, name, expected] of [
    [Model, 'ships/quad', /Quad\.FBX \(an FBX model\)\. Model loads from \.xnb, \.glb, \.gltf/],
    [Model, 'tri.x', /tri\.x \(a DirectX \.x model\)/],
    [Enemy, 'bat', /bat\.xml \(XNA intermediate XML \(XnaContent\)\).*registerLoader/],
    [Array, 'bat', /bat\.xml \(XNA intermediate XML/],
    [Array, 'bat.xml', /is XNA intermediate XML \(XnaContent\), not JSON/],
    [Song, 'tune', /tune\.opus \(an Ogg stream\)/],
    [Effect, 'blur', /only as .*blur\.hlsl\. Effect loads from/],
  ] as const) {
    assertLoadThrows(() => content.load(type, name), expected, /^(?!.*no such file)/s)
  }
})

test('text loads from UTF-16 with a byte-order mark, and other encodings are named', (t) => {
  const { content, writeFile } = startContentGame(t)
  const littleEndianBytes = Buffer.from('\ufeff["é😀"]\r\n', 'utf16le')
  for (const [name, bytes] of Object.entries({
    little: littleEndianBytes,
    big: Buffer.from(littleEndianBytes).swap16(),
  })) {
    writeFile(`${name}.json`, bytes)
    assert.equal(content.load(String, `${name}.json`), '["é😀"]\n')
    assert.deepEqual(content.load(Array, name), ['é😀'])
  }
  for (const [bytes, expected] of [
    [Buffer.from('level one', 'utf16le'), /UTF-16 without a byte-order mark/],
    [new Uint8Array(Uint32Array.of(0xfeff, 65).buffer), /UTF-32/],
    [createPngRow([1, 2, 3, 4]), /a PNG image, not text/],
  ] as const) {
    writeFile('other.txt', bytes)
    assertLoadThrows(() => content.load(String, 'other'), expected)
  }
})

test('a manager does not retain an asset that was disposed and loaded again', async (t) => {
  const { content } = startContentGame(t, { 'a.png': createPngRow([1, 2, 3, 255]) })
  const references = Array.from({ length: 10 }, () => {
    const texture = content.load(Texture2D, 'a')
    texture.dispose()
    return new WeakRef(texture)
  })
  await setTimeout(0)
  setFlagsFromString('--expose-gc')
  runInNewContext('gc')()
  assert.equal(references[0].deref(), undefined)
})
