import assert from 'node:assert/strict'
import { type TestContext, test } from 'node:test'
import { MediaPlayer, MediaState, Song, SoundEffect } from 'cna-run'
import { assertNear, createTone, getPeakAmplitude, SAMPLE_RATE, splitStereo } from '../audio/support/sounds.ts'
import { createWriter } from './support/BinaryWriter.ts'
import { assertLoadThrows, readFixture, startContentGame } from './support/contentGame.ts'
import { COMPRESSIONS, createXnb, getReaderName, PCM_FORMAT } from './support/xnb.ts'

interface ToneFixture {
  readonly fileName: string
  /** The duration that FFmpeg decodes. */
  readonly seconds: number
  readonly frequencies: readonly [left: number, right: number]
  /** The time at which the tones start. */
  readonly delaySeconds?: number
}

const VORBIS: ToneFixture = { fileName: 'stereo.ogg', seconds: 2, frequencies: [440, 660] }
const VBR_MP3: ToneFixture = { ...VORBIS, fileName: 'stereo-vbr.mp3' }
/** 79 MP3 frames of 576 samples. The encoder delays the signal by 576 samples, and the decoder by 529. */
const CBR_MP3: ToneFixture = {
  ...VORBIS,
  fileName: 'stereo-cbr.mp3',
  seconds: (79 * 576) / 22_050,
  delaySeconds: (576 + 529) / 22_050,
}
const MS_ADPCM: ToneFixture = { fileName: 'ms-adpcm.wav', seconds: 0.5, frequencies: [440, 440] }
/** FFmpeg pads the last block, and counts the padding in the file's length. */
const IMA_ADPCM: ToneFixture = { ...MS_ADPCM, fileName: 'ima-adpcm.wav', seconds: 0.505 }

/** The codecs' noise is below this RMS error. A shift by one sample at 22,050 Hz causes 0.044 at 440 Hz. */
const MAX_RMS_ERROR = 0.02
/** The tones' abrupt start and end are not band-limited, so the comparison skips this duration at both. */
const EDGE_SECONDS = 0.06
const TICKS_PER_SECOND = 60

function startAudioGame(t: TestContext, { fileName }: ToneFixture) {
  const game = startContentGame(t, { [fileName]: readFixture(fileName) })
  game.play.step()
  game.play.readSamples()
  const recordSeconds = (seconds: number) => {
    game.play.step(Math.ceil(seconds * TICKS_PER_SECOND))
    return game.play.readSamples()
  }
  return { ...game, assetName: fileName.replace(/\.\w+$/, ''), recordSeconds }
}

/** Asserts that `mixedSamples` has the frequency, amplitude and phase of the fixture's tones, from `startSeconds`. */
function assertTones(mixedSamples: Float32Array, fixture: ToneFixture, startSeconds = 0): void {
  const { seconds, frequencies, delaySeconds = 0 } = fixture
  const [startFrame, endFrame] = [delaySeconds + EDGE_SECONDS, seconds - EDGE_SECONDS].map((time) =>
    Math.round((startSeconds + time) * SAMPLE_RATE),
  )
  for (const [channel, samples] of splitStereo(mixedSamples).entries()) {
    let squaredError = 0
    for (let frame = startFrame; frame < endFrame; frame++) {
      const time = frame / SAMPLE_RATE - startSeconds - delaySeconds
      squaredError += (samples[frame] - 0.5 * Math.sin(2 * Math.PI * frequencies[channel] * time)) ** 2
    }
    assertNear(Math.sqrt(squaredError / (endFrame - startFrame)), 0, MAX_RMS_ERROR, `the error of channel ${channel}`)
  }
}

/** Asserts that `mixedSamples` contains one playback of the fixture, followed by silence. */
function assertPlayedOnce(mixedSamples: Float32Array, fixture: ToneFixture): void {
  assertTones(mixedSamples, fixture)
  const tail = mixedSamples.subarray(2 * Math.round((fixture.seconds + 0.01) * SAMPLE_RATE))
  assert.ok(tail.length > 0)
  assert.equal(getPeakAmplitude(tail), 0)
}

for (const fixture of [VORBIS, VBR_MP3, CBR_MP3, MS_ADPCM, IMA_ADPCM]) {
  const { fileName, seconds } = fixture

  for (const method of ['load', 'loadAsync'] as const) {
    test(`${method} decodes ${fileName} as a SoundEffect`, async (t) => {
      const { content, assetName, recordSeconds } = startAudioGame(t, fixture)
      const sound = await content[method](SoundEffect, assetName)
      assertNear(sound.duration.totalSeconds, seconds, 1e-6)
      sound.play()
      assertPlayedOnce(recordSeconds(seconds + 0.1), fixture)
    })

    test(`${method} opens ${fileName} as a Song that streams to its end`, async (t) => {
      const { content, assetName, recordSeconds } = startAudioGame(t, fixture)
      const song = await content[method](Song, assetName)
      assertNear(song.duration.totalSeconds, seconds, 1e-6)
      MediaPlayer.play(song)
      assertPlayedOnce(recordSeconds(seconds + 0.1), fixture)
      assert.equal(MediaPlayer.state, MediaState.Stopped)
    })
  }

  test(`a repeating Song restarts ${fileName} at the exact sample`, (t) => {
    const { content, assetName, recordSeconds } = startAudioGame(t, fixture)
    MediaPlayer.isRepeating = true
    MediaPlayer.play(content.load(Song, assetName))
    const mixedSamples = recordSeconds(3 * seconds)
    for (const iteration of [0, 1, 2]) assertTones(mixedSamples, fixture, iteration * seconds)
  })
}

for (const { fileName } of [VORBIS, VBR_MP3]) {
  test(`a truncated ${fileName} is rejected as a SoundEffect and as a Song`, async (t) => {
    const file = readFixture(fileName)
    const { content } = startContentGame(t, { [fileName]: file.subarray(0, Math.floor(0.75 * file.length)) })
    for (const type of [SoundEffect, Song]) {
      assertLoadThrows(() => content.load(type, fileName), /truncated/)
      await assert.rejects(content.loadAsync(type, fileName), /truncated/)
    }
  })
}

/** Returns the body of the first RIFF chunk with this `id`. */
function readRiffChunk(file: Buffer, id: string): Buffer {
  const start = file.indexOf(id) + 8
  return file.subarray(start, start + file.readUInt32LE(start - 4))
}

for (const compression of COMPRESSIONS) {
  const label = compression ?? 'uncompressed'

  for (const fixture of [VORBIS, VBR_MP3]) {
    test(`a Song .xnb (${label}) streams the file that it names, ${fixture.fileName}`, (t) => {
      const { content, writeFile, recordSeconds } = startAudioGame(t, fixture)
      const body = createWriter().writeStrings(fixture.fileName).writeU8(2).writeI32(2000)
      writeFile('theme.xnb', createXnb([getReaderName('Song'), getReaderName('Int32')], body, { compression }))
      MediaPlayer.play(content.load(Song, 'theme'))
      assertPlayedOnce(recordSeconds(2.1), fixture)
    })
  }

  for (const fixture of [MS_ADPCM, IMA_ADPCM]) {
    test(`a SoundEffect .xnb (${label}) decodes the data of ${fixture.fileName}`, async (t) => {
      const { content, writeFile, recordSeconds } = startAudioGame(t, fixture)
      const [format, data] = ['fmt ', 'data'].map((id) => readRiffChunk(readFixture(fixture.fileName), id))
      const body = createWriter().writeSizedBytes(format).writeSizedBytes(data).writeI32(0, 0, 500)
      writeFile('beep.xnb', createXnb([getReaderName('SoundEffect')], body, { compression }))
      const sound = await content.loadAsync(SoundEffect, 'beep')
      sound.play()
      assertPlayedOnce(recordSeconds(0.6), fixture)
    })
  }
}

test('a SoundEffect .xnb has little-endian PCM for Windows, and big-endian PCM for the Xbox 360', (t) => {
  const { content, writeFile, recordSeconds } = startAudioGame(t, MS_ADPCM)
  const samples = Buffer.from(createTone(440, 0.5, 8000).buffer)
  const bigEndianFormat = Buffer.from('0001 0001 00001f40 00003e80 0002 0010 0000'.replaceAll(' ', ''), 'hex')
  for (const [platform, format, data] of [
    ['w', PCM_FORMAT, samples],
    ['x', bigEndianFormat, Buffer.from(samples).swap16()],
  ] as const) {
    const body = createWriter().writeSizedBytes(format).writeSizedBytes(data).writeI32(0, 4000, 500)
    writeFile(`${platform}.xnb`, createXnb([getReaderName('SoundEffect')], body, { platform }))
    content.load(SoundEffect, platform).play()
    assertPlayedOnce(recordSeconds(0.6), MS_ADPCM)
  }
})
