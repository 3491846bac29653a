import assert from 'node:assert/strict'
import { test } from 'node:test'
import fc from 'fast-check'
import { InvalidDataException, NotSupportedException } from '../../src/core/errors.ts'
import { decompressLzx } from '../../src/formats/xnb/decompressLzx.ts'
import { formatTypeName, parseTypeName } from '../../src/formats/xnb/typeNames.ts'
import { unpackXnb } from '../../src/formats/xnb/unpackXnb.ts'
import { createWriter } from '../content/support/BinaryWriter.ts'
import { compressLzx, type LzxBlock } from '../content/support/compressLzx.ts'
import { fuzzParser } from '../content/support/mutations.ts'
import { createXnb } from '../content/support/xnb.ts'
import { loadCodec } from '../support/codecs.ts'

const BLOCK_TYPES: LzxBlock[] = ['verbatim', 'aligned', 'stored']

/** Generates pseudorandom bytes with matches of many lengths and offsets. */
function createRepetitiveData(length: number, seed = 1): Uint8Array {
  let state = seed
  const getRandomInt = (upperBound: number) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0
    return (state >>> 8) % upperBound
  }
  const data = new Uint8Array(length)
  for (let position = 0; position < length; position++) {
    const offset = 1 + getRandomInt(2 ** (1 + getRandomInt(16)))
    for (
      let runLength = offset <= position ? getRandomInt(2 ** getRandomInt(10)) : 0;
      runLength > 0;
      runLength--, position++
    )
      data[position] = data[position - offset]
    data[position] = getRandomInt(256)
  }
  return data
}

test('LZX round-trips with every block type, and with blocks that span frames', () => {
  const blockTypesArbitrary = fc.array(fc.constantFrom(...BLOCK_TYPES), { minLength: 1, maxLength: 4 })
  const blockSizeArbitrary = fc.constantFrom(999, 32_767, 32_768, 50_001)
  const length = fc.constantFrom(1, 32_768, 32_769, 140_000)
  const property = fc.property(
    blockTypesArbitrary,
    blockSizeArbitrary,
    length,
    fc.nat(),
    (types, size, byteCount, seed) => {
      const data = createRepetitiveData(byteCount, seed)
      assert.equal(Buffer.compare(decompressLzx(compressLzx(data, types, size), byteCount), data), 0)
    },
  )
  fc.assert(property, { seed: 1, numRuns: 40 })
})

test('corrupt LZX data decompresses or is rejected', () => {
  const samples = [...BLOCK_TYPES.map((type) => [type]), BLOCK_TYPES].map((types) =>
    compressLzx(createRepetitiveData(3000), types, 1001),
  )
  fuzzParser(
    samples,
    (data) => decompressLzx(data, 3000),
    (error) => error instanceof InvalidDataException || /x86 call translation/.test(String(error)),
  )
})

const files = ([undefined, 'lzx', 'lz4'] as const).map((compression) =>
  createXnb(['R'], createWriter().writeBytes(createRepetitiveData(500)), { compression }),
)

test('uncompressed, LZX and LZ4 files have the same payload', () => {
  for (const file of files) assert.deepEqual(unpackXnb(file, loadCodec).bytes, new Uint8Array(files[0].subarray(10)))
})

test('the error for an invalid or unsupported header names the cause', () => {
  const createPatchedUnpacker =
    (file: Buffer, position: number, ...values: number[]) =>
    () =>
      unpackXnb(Buffer.from(file).fill(Buffer.from(values), position, position + values.length), loadCodec)
  assert.throws(createPatchedUnpacker(files[0], 0, 0x89), /not an \.xnb/)
  assert.throws(createPatchedUnpacker(files[0], 4, 4), /version 4 \(XNA 3\.1\), and only version 5/)
  assert.throws(createPatchedUnpacker(files[2], 5, 0xc1), /KNI's extended compression/)
  assert.throws(
    createPatchedUnpacker(files[1], 10, 255, 255, 255, 255),
    /decompressed size of 4294967295 bytes, and the limit is/,
  )
  assert.throws(createPatchedUnpacker(files[1], 10, 0, 0, 0, 32), /truncated or corrupt/)
  assert.throws(createPatchedUnpacker(files[2], 10, 0, 0, 0, 32), /LZ4 data is corrupt/)
  for (const file of files)
    assert.throws(() => unpackXnb(file.subarray(0, -1), loadCodec), /truncated: found \d+ of \d+ bytes/)
})

test('corrupt files unpack or are rejected', () => {
  fuzzParser(
    files,
    (file) => unpackXnb(file, loadCodec),
    (error) => error instanceof InvalidDataException || error instanceof NotSupportedException,
  )
})

test('parseTypeName removes every form of assembly qualifier', () => {
  const cases = {
    'A.B, Game, Version=1.0.0.0, Culture=neutral': 'A.B',
    'L`1[[System.Int32, mscorlib, Version=4.0.0.0]], MonoGame.Framework': 'L<System.Int32>',
    'L`1[[System.Int32]]': 'L<System.Int32>',
    'D`2[K,V[]]': 'D<K, V[]>',
    'D`2[[A+B[,], G], [L`1[[X, G]][][], System.Private.CoreLib]]': 'D<A+B[,], L<X>[][]>',
  }
  for (const [name, expected] of Object.entries(cases)) assert.equal(formatTypeName(parseTypeName(name)), expected)
  assert.throws(() => parseTypeName('L`1[[X'), /brackets/)
})
