import assert from 'node:assert/strict'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import fc from 'fast-check'
import { decodeSound, decodeSoundAsync } from '../../native-platform/node/audio/soundDecoder.ts'
import { createMemorySource } from '../../src/core/bytes.ts'
import { InvalidDataException, NotSupportedException } from '../../src/core/errors.ts'
import { decodeWaveData } from '../../src/formats/audio/decodeWaveData.ts'
import { probeSound } from '../../src/formats/audio/probeSound.ts'
import {
  assertNear,
  createFlac,
  createRiffChunk,
  createSilentMp3,
  createTone,
  createWav,
  createWaveFormat,
  getPeakAmplitude,
  interleaveChannels,
  measureFrequency,
  toBuffer,
} from '../audio/support/sounds.ts'
import { loadCodec } from '../support/codecs.ts'

const samples = createTone(440, 0.05)
const floatSamples = Float32Array.from(samples, (x) => x / 32768)
const id3Tag = Buffer.concat([Buffer.from('ID3\x03\0\0\0\0\x01\0', 'latin1')], 138)
const imaAdpcmFormat = { tag: 0x11, bits: 4, block: 36, extra: [65] }
const msAdpcmFormat = { tag: 2, bits: 4, block: 39, extra: [66, 1, 256, 0] }
const getFrameCount = (bytes: Uint8Array) => decodeSound(bytes).channels[0].length

const pipedWav = createWav(samples)
pipedWav.writeUInt32LE(0xffffffff, pipedWav.indexOf('data') + 4)
const packed24BitSamples = Uint8Array.from([...samples].flatMap((x) => [0, x, x >> 8]))

for (const [name, file, tolerance = 1e-4] of [
  [
    '8-bit WAV',
    createWav(
      Uint8Array.from(samples, (x) => Math.round(x / 256) + 128),
      { bits: 8 },
    ),
    0.01,
  ],
  ['16-bit WAV', createWav(samples)],
  ['24-bit WAV', createWav(packed24BitSamples, { bits: 24 })],
  [
    'extensible WAV',
    createWav(packed24BitSamples, { tag: 0xfffe, bits: 24, extra: [24, 4, 0, 1, 0, 0, 0, 0, 0, 0, 0] }),
  ],
  ['float WAV', createWav(floatSamples, { tag: 3, bits: 32 })],
  ['WAV with a chunk of odd length', createWav(samples, {}, createRiffChunk('LIST', Buffer.from('odd')))],
  ['WAV with a placeholder data size', pipedWav],
  ['WAV at an odd byteOffset', Buffer.concat([Buffer.of(0), createWav(samples)]).subarray(1)],
  ['FLAC', createFlac(samples)],
  ['FLAC after an ID3 tag', Buffer.concat([id3Tag, createFlac(samples)])],
]) {
  test(`${name} decodes to its samples`, async () => {
    const sound = decodeSound(file)
    assert.deepEqual([sound.sampleRate, sound.channels.length, sound.loopEnd], [48_000, 1, samples.length])
    assertNear(getPeakAmplitude(sound.channels[0].map((x, i) => x - floatSamples[i])), 0, tolerance)
    assert.deepEqual(await decodeSoundAsync(file), sound)
  })
}

test('ADPCM decodes a partial last block, and is trimmed only to a declared length within the last block', () => {
  const createFactChunk = (frames: number) => createRiffChunk('fact', toBuffer(Uint32Array.of(frames)))
  assert.equal(getFrameCount(createWav(new Uint8Array(36 + 8), imaAdpcmFormat)), 65 + 9)
  assert.equal(getFrameCount(createWav(new Uint8Array(39 + 9), msAdpcmFormat)), 66 + 6)
  assert.equal(getFrameCount(createWav(new Uint8Array(3 * 36), imaAdpcmFormat, createFactChunk(150))), 150)
  assert.equal(getFrameCount(createWav(new Uint8Array(3 * 36), imaAdpcmFormat, createFactChunk(97))), 195)
  assert.equal(
    decodeWaveData(createWaveFormat(msAdpcmFormat), new Uint8Array(2 * 39), loadCodec, 0, 100).channels[0].length,
    100,
  )
})

test('a loop region is read from a smpl chunk or an .xnb file, and is clamped to the frame count', () => {
  const getLoopRange = ({ loopStart, loopEnd }) => [loopStart, loopEnd]
  const smpl = createRiffChunk('smpl', toBuffer(Uint32Array.of(0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 100, 199, 0, 0)))
  assert.deepEqual(getLoopRange(decodeSound(createWav(samples, {}, smpl))), [100, 200])
  assert.deepEqual(
    getLoopRange(decodeWaveData(createWaveFormat(), toBuffer(samples), loadCodec, 10, 99_999)),
    [10, 2400],
  )
  assert.deepEqual(getLoopRange(decodeWaveData(createWaveFormat(), toBuffer(samples), loadCodec, -5, 0)), [0, 2400])
})

test('surround sound is downmixed to stereo, and a NaN sample is replaced with 0', () => {
  const silence = new Int16Array(samples.length)
  const { channels } = decodeSound(
    createWav(interleaveChannels(silence, silence, samples, samples, silence, silence), { channels: 6 }),
  )
  assert.equal(channels.length, 2)
  for (const channel of channels) assertNear(getPeakAmplitude(channel), 0.5 * Math.SQRT1_2, 0.001)
  assert.deepEqual(
    [...decodeSound(createWav(Float32Array.of(Number.NaN, 0.5), { tag: 3, bits: 32 })).channels[0]],
    [0, 0.5],
  )
})

test('a mono MP3 between ID3 tags decodes to one channel, with the same length on each call', () => {
  const file = Buffer.concat([id3Tag, Buffer.alloc(50), createSilentMp3(400), Buffer.from('TAG'.padEnd(128))])
  assert.equal(probeSound(createMemorySource(file)).frameCount, 400 * 1152)
  for (let i = 0; i < 2; i++)
    assert.deepEqual(
      decodeSound(file).channels.map(({ length }) => length),
      [400 * 1152],
    )
})

test('every format is detected after several ID3 tags, including a large one', () => {
  const largeId3Tag = Buffer.concat([Buffer.from('ID3\x04\0\x10\0\x08\0\0', 'latin1')], 20 + 2 ** 17)
  for (const file of [createWav(samples), createFlac(samples), createSilentMp3(4)]) {
    assert.deepEqual(decodeSound(Buffer.concat([id3Tag, largeId3Tag, file])), decodeSound(file))
  }
})

test('an MP3 inside a WAV file decodes', () => {
  assert.equal(getFrameCount(createWav(createSilentMp3(4), { tag: 0x55, bits: 0 })), 4 * 1152)
})

test('the error for an invalid or unsupported file names the cause', () => {
  const opus = Buffer.concat([
    Buffer.from('OggS\0\x02'.padEnd(26, '\0')),
    Buffer.of(1, 19),
    Buffer.from('OpusHead'.padEnd(19)),
  ])
  const oversizedFlac = createFlac(samples)
  oversizedFlac.fill(0, 15, 18).writeUInt32BE(2 ** 31, 22)
  for (const [file, message] of [
    [Buffer.alloc(0), /not a WAV, Ogg Vorbis, MP3 or FLAC/],
    [Buffer.from('Dear diary'.repeat(99)), /not a WAV/],
    [createWav(samples).subarray(0, 1000), /truncated.* 954 of 4800 bytes/],
    [createWav(new Uint8Array(0)), /no samples/],
    [createWav(samples, { channels: 0 }), /0 channels/],
    [createWav(samples, { rate: 0 }), /sample rate is 0/],
    [createWav(samples, { tag: 0x161 }), /WMA/],
    [createWav(samples, { ...imaAdpcmFormat, extra: [65_535] }), /cannot contain/],
    [createFlac(samples).subarray(0, 3000), /FLAC.*truncated/],
    [createFlac(createTone(440, 1)).fill(1, 9000, 60_000), /corrupt/],
    [oversizedFlac, /cannot contain 2147483648 frames/],
    [Buffer.from('3026b2758e66cf11', 'hex'), /WMA.*ffmpeg/],
    [opus, /Opus.*ffmpeg/],
  ]) {
    assert.throws(() => decodeSound(file), message)
  }
})

test('a corrupt file decodes or is rejected, and throws no other error', () => {
  const originalFiles = [
    createWav(samples),
    createWav(samples, imaAdpcmFormat),
    createWav(samples, msAdpcmFormat),
    createFlac(samples),
    createSilentMp3(4),
  ]
  const edits = fc.array(fc.tuple(fc.nat(70), fc.constantFrom(0, 1, 2, 127, 128, 255)), { maxLength: 4 })
  const property = fc.property(
    fc.constantFrom(...originalFiles),
    edits,
    fc.option(fc.nat(2000), { freq: 2 }),
    (originalFile, changes, truncatedLength) => {
      const file = Buffer.from(originalFile.subarray(0, truncatedLength ?? undefined))
      for (const [offset, byte] of changes) file[offset] = byte
      try {
        const { channels, loopStart, loopEnd } = decodeSound(file)
        assert.ok(loopStart < loopEnd && loopEnd <= channels[0].length)
      } catch (error) {
        if (!(error instanceof InvalidDataException || error instanceof NotSupportedException)) throw error
      }
    },
  )
  fc.assert(property, { seed: 1, numRuns: 1000 })
})

const realFilesDirectory = join(import.meta.dirname, '../../../shared/content/audio')

test('real files decode to the length that their headers declare', {
  skip: !existsSync(realFilesDirectory) && `${realFilesDirectory} is absent`,
}, () => {
  for (const name of readdirSync(realFilesDirectory)) {
    const file = readFileSync(join(realFilesDirectory, name))
    const { channels, sampleRate } = decodeSound(file)
    assert.equal(channels[0].length, probeSound(createMemorySource(file)).frameCount, name)
    assert.ok(getPeakAmplitude(channels[0]) > 0.5, name)
    if (name.startsWith('tone'))
      assertNear(measureFrequency(channels[0].subarray(1000, 20_000), sampleRate), 440, 1, name)
    assert.throws(() => decodeSound(file.subarray(0, file.length >> 1)), /truncated/, name)
  }
})

test('FLAC decodes every block, including blocks whose header spans a chunk boundary', () => {
  const longSamples = createTone(440, 50)
  const [decodedSamples] = decodeSound(createFlac(longSamples)).channels
  assert.equal(decodedSamples.length, longSamples.length)
  assertNear(getPeakAmplitude(decodedSamples.map((x, i) => x - longSamples[i] / 32_768)), 0, 1e-4)
})
