import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Song, SoundEffect } from 'cna-run'
import { decodeSound } from '../../native-platform/node/audio/soundDecoder.ts'
import { createMemorySource } from '../../src/core/bytes.ts'
import { InvalidDataException, NotSupportedException } from '../../src/core/errors.ts'
import { probeSound } from '../../src/formats/audio/probeSound.ts'
import {
  assertNear,
  createRiffChunk,
  createSilentMp3,
  createWav,
  createWaveFormat,
  measureFrequency,
  toBuffer,
} from '../audio/support/sounds.ts'
import { createWriter } from './support/BinaryWriter.ts'
import { assertUnsupported, captureNotices, readFixture, startContentGame } from './support/contentGame.ts'
import { fuzzParser } from './support/mutations.ts'

const vorbis = readFixture('vorbis.ogg')
const oggFlac = readFixture('flac.ogg')
const samples = new Int16Array(24_000)

function splitPages(file: Buffer): Buffer[] {
  const pages = file.toString('latin1').split(/(?=OggS\0)/)
  return pages.map((page) => Buffer.from(page, 'latin1'))
}

/** The first page of a stream with the serial number 7. */
function createFirstPage(packet: string): Buffer {
  return createWriter()
    .writeBytes('OggS\0\x02')
    .writeI32(0, 0, 7, 0, 0)
    .writeU8(1, packet.length)
    .writeBytes(packet)
    .toBuffer()
}

function addGranuleOffset(file: Buffer, offset: bigint): Buffer {
  const pages = splitPages(file)
  for (const page of pages) if (page.readBigInt64LE(6) > 0) page.writeBigInt64LE(page.readBigInt64LE(6) + offset, 6)
  return Buffer.concat(pages)
}

const rf64 = createWriter()
  .writeBytes(
    'RF64\xff\xff\xff\xffWAVE',
    createRiffChunk('ds64', toBuffer(BigInt64Array.of(0n, 48_000n, 0n))),
    createRiffChunk('fmt ', createWaveFormat()),
  )
  .writeBytes('data\xff\xff\xff\xff', toBuffer(samples), createRiffChunk('LIST', Buffer.alloc(960)))
  .toBuffer()

test('the error for an unsupported sound variant names the variant', (t) => {
  const { content, writeFile } = startContentGame(t)
  const cases: [Uint8Array | string, RegExp][] = [
    [createFirstPage('OpusHead'), /Opus audio/],
    [createFirstPage('Speex   '), /Speex audio/],
    [createFirstPage('\x80theora'), /Theora video/],
    [createWav(samples, { tag: 0x31, bits: 0 }), /GSM 6\.10/],
    [createWav(samples, { tag: 0x166 }), /XMA/],
    [createWav(samples, { tag: 0x50, bits: 0 }), /MP2/],
    [createWav(samples, { tag: 0x1234 }), /format tag 0x1234/],
    [createWav(samples, { bits: 64 }), /64-bit PCM/],
    [createWav(samples, { bits: 24, block: 4 }), /24-bit PCM padded to 32 bits/],
    [createWav(samples, { tag: 2, bits: 4, channels: 4 }), /Microsoft ADPCM with 4 channels/],
    [createWav(samples, { rate: 768_000 }), /768000 Hz/],
    [Buffer.concat([createWav(new Int16Array()), createRiffChunk('LIST', Buffer.from('INFO'))]), /no samples/],
    ['RIFX\0\0\0\0WAVE', /big-endian WAV/],
    ['FORM\0\0\0\0AIFF', /AIFF/],
    [Buffer.from('fffd9000', 'hex'), /MP2/],
    [Buffer.from('fff15040', 'hex'), /AAC/],
    [Buffer.from('fffb00c0', 'hex'), /free-format MP3/],
    [createWriter().writeBytes('\x1aE\xdf\xa3', createSilentMp3(9)).toBuffer(), /Matroska/],
  ]
  for (const [file, expected] of cases) {
    writeFile('sound.ogg', file)
    for (const type of [SoundEffect, Song]) assertUnsupported(() => content.load(type, 'sound'), expected)
  }
})

test('sound variants have the expected duration, and skipped data gets one notice', async (t) => {
  const takeNotices = captureNotices(t)
  const { content, writeFile } = startContentGame(t)
  const [firstPage, ...laterPages] = splitPages(vorbis)
  const [firstFlacPage, ...laterFlacPages] = splitPages(oggFlac)
  for (const page of [firstFlacPage, ...laterFlacPages]) page[14] = 7
  const loopChunk = createRiffChunk('smpl', toBuffer(Uint32Array.of(0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 1, 9, 0, 0)))
  const mp3At32Khz = Array(4).fill(Buffer.concat([Buffer.of(0xff, 0xfb, 0x98, 0xc0)], 576))
  const cases: [name: string, parts: Uint8Array[], seconds: number, notice?: RegExp][] = [
    ['RF64', [rf64], 0.5],
    ['12-bit PCM', [createWav(samples, { bits: 12, block: 2 })], 0.5],
    ['Ogg FLAC', [oggFlac], 0.5],
    ['chained', [vorbis, vorbis, vorbis], 1.5],
    ['tagged', [vorbis, Buffer.from('TAG Ogg'.padEnd(128))], 0.5],
    ['Skeleton', [createFirstPage('fishead\0'), vorbis], 0.5],
    ['Theora', [createFirstPage('\x80theora'), vorbis], 0.5, /Theora video/],
    ['multiplexed', [firstPage, firstFlacPage, ...laterFlacPages, ...laterPages], 0.5, /FLAC audio/],
    ['chained with Opus', [vorbis, createFirstPage('OpusHead')], 0.5, /Opus audio/],
    ['surround', [createWav(samples, { channels: 6, rate: 8000 })], 0.5, /LFE/],
    ['ten channels', [createWav(samples, { channels: 10, rate: 4800 })], 0.5, /channels 3 to 10/],
    ['two loops', [createWav(samples, {}, loopChunk)], 0.5, /1 of 2 loop regions/],
    ['two rates', [createSilentMp3(10), ...mp3At32Khz], 0.24, /from 48000 to 32000 Hz/],
  ]
  for (const [name, parts, seconds, notice] of cases) {
    writeFile(`${name}.ogg`, Buffer.concat(parts))
    assert.equal((await content.loadAsync(SoundEffect, name)).duration.totalSeconds, seconds, name)
    const notices = takeNotices()
    assert.equal(notices.length, notice ? 1 : 0, name)
    if (notice) assert.match(notices[0], notice)
    assert.equal(content.load(Song, name).duration.totalSeconds, seconds, name)
    assert.deepEqual(takeNotices(), [])
  }
  writeFile('song.wav', createWav(samples, { channels: 6 }))
  content.load(Song, 'song')
  assert.match(takeNotices().join(), /song\.wav: .*LFE/)
})

test('each logical stream of a chained Ogg file decodes to its own samples', () => {
  for (const file of [vorbis, oggFlac]) {
    const [singleStreamSamples] = decodeSound(file).channels
    assertNear(measureFrequency(singleStreamSamples, 8000), 440, 1)
    assert.deepEqual(
      [...decodeSound(Buffer.concat([file, file])).channels[0]],
      [...singleStreamSamples, ...singleStreamSamples],
    )
  }
})

test("an Ogg stream's length is not taken from granule positions that exceed its packets", (t) => {
  const { content } = startContentGame(t, { 'live.ogg': addGranuleOffset(vorbis, 2n ** 40n) })
  for (const type of [SoundEffect, Song]) assert.equal(content.load(type, 'live').duration.totalSeconds, 0.5)
})

test("a WAV file's channel mask determines the downmix", () => {
  const downmixThirdChannel = (speakerMask: number) => {
    const format = { tag: 0xfffe, channels: 4, extra: [16, speakerMask, 0, 1, 0, 0, 0, 0, 0, 0, 0] }
    return decodeSound(createWav(Int16Array.of(0, 0, -32_768, 0), format)).channels.map(([sample]) => sample.toFixed(2))
  }
  assert.deepEqual(downmixThirdChannel(0x107), ['-0.71', '-0.71'])
  assert.deepEqual(downmixThirdChannel(0x33), ['-0.71', '0.00'])
})

test('mutated Ogg and RF64 headers are read or rejected', () => {
  fuzzParser(
    [vorbis, oggFlac, Buffer.concat([vorbis, oggFlac]), Buffer.from(rf64.subarray(0, 206)).fill(0, 29, 30)],
    (file) => probeSound(createMemorySource(file)),
    (error) => error instanceof InvalidDataException || error instanceof NotSupportedException,
  )
})
