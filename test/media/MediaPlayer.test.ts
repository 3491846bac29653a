import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { Game, MediaPlayer, MediaState, Song, SongCollection, SoundEffect, VisualizationData } from 'cna-run'
import { startGame } from 'cna-run/testing'
import {
  assertNear,
  assertTone,
  createFlac,
  createSilentMp3,
  createTone,
  createWav,
  getPeakAmplitude,
  interleaveChannels,
  measureFrequency,
  SAMPLE_RATE,
  splitStereo,
} from '../audio/support/sounds.ts'
import { createDirectoryWithFiles } from '../support/command.ts'

const files = {
  'a.wav': createWav(createTone(440, 0.5)),
  'b #1.flac': createFlac(createTone(660, 0.5)),
  'c.wav': createWav(interleaveChannels(createTone(300, 2, 22_050), createTone(500, 2, 22_050)), {
    channels: 2,
    rate: 22_050,
  }),
  'piped.flac': createFlac(createTone(660, 0.5), { declaresLength: false }),
  'truncated.flac': createFlac(createTone(660, 0.5)).subarray(0, 20_000),
  'long.mp3': createSilentMp3(25_000),
}

function startMediaGame(t, seed = 0) {
  const directory = createDirectoryWithFiles(t, files)
  const play = startGame(Game, { directory, seed })
  t.after(() => play.dispose())
  play.step()
  play.readSamples()
  const songs = ['a.wav', 'b #1.flac', 'c.wav'].map((file) => Song.fromUri(file[0], file))
  const events = []
  MediaPlayer.activeSongChanged.add(() => events.push(`${play.frame} ${MediaPlayer.queue.activeSong.name}`))
  MediaPlayer.mediaStateChanged.add(() => events.push(`${play.frame} ${MediaState[MediaPlayer.state]}`))
  return { play, songs, events, directory }
}

test('a song plays to its end at MediaPlayer.volume, and its events are raised in updates', (t) => {
  const { play, songs, events } = startMediaGame(t)
  SoundEffect.masterVolume = 0
  MediaPlayer.volume = 0.5
  MediaPlayer.play(songs[2])
  assert.deepEqual([MediaPlayer.state, events], [MediaState.Playing, []])
  play.step(30)
  assertNear(MediaPlayer.playPosition.totalSeconds, 0.5, 1e-5)
  play.step(100)
  assert.deepEqual(events, ['1 c', '1 Playing', '120 Stopped'])
  const [left, right] = splitStereo(play.readSamples())
  assertTone(left, { hertz: 300, level: 0.25, seconds: 2 })
  assertTone(right, { hertz: 500, level: 0.25, seconds: 2 })
  assert.deepEqual([songs[2].playCount, play.sounds[0].kind, MediaPlayer.playPosition.ticks], [1, 'song', 0])
})

test('a song with isRepeating loops without a discontinuity, and finishes the current iteration after isRepeating is cleared', (t) => {
  const { play, songs, events } = startMediaGame(t)
  MediaPlayer.isRepeating = true
  MediaPlayer.play(songs[1])
  play.step(100)
  assertNear(MediaPlayer.playPosition.totalSeconds, 10 / 60, 1e-5)
  MediaPlayer.isRepeating = false
  play.step(60)
  assertTone(splitStereo(play.readSamples())[0], { hertz: 660, seconds: 2 })
  assert.equal(events.at(-1), '120 Stopped')
})

test('playPosition stops on pause and advances while isMuted, and volume is clamped', (t) => {
  const { play, songs } = startMediaGame(t)
  MediaPlayer.play(songs[2])
  play.step(30)
  MediaPlayer.pause()
  play.step(200)
  assert.equal(MediaPlayer.state, MediaState.Paused)
  MediaPlayer.isMuted = true
  MediaPlayer.resume()
  play.step(30)
  assertNear(MediaPlayer.playPosition.totalSeconds, 1, 1e-5)
  assert.equal(getPeakAmplitude(splitStereo(play.readSamples())[0].subarray(0.51 * SAMPLE_RATE)), 0)
  MediaPlayer.volume = 7
  assert.equal(MediaPlayer.volume, 1)
})

test('a queue plays in order, and supports moveNext and movePrevious', (t) => {
  const { play, songs, events } = startMediaGame(t)
  MediaPlayer.play(new SongCollection(songs))
  play.step(200)
  assert.deepEqual(events, ['1 a', '1 Playing', '30 b', '60 c', '180 Stopped'])
  const [left] = splitStereo(play.readSamples())
  for (const [index, hertz] of [440, 660, 300].entries())
    assertTone(left.subarray(index * 24_000 + 10, (index + 1) * 24_000), { hertz })

  const { queue } = MediaPlayer
  MediaPlayer.moveNext()
  assert.equal(queue.activeSongIndex, 0)
  MediaPlayer.movePrevious()
  assert.equal(queue.activeSong, queue[2])
  queue.activeSongIndex = 1
  assert.equal(play.sounds.at(-1).name, 'b')
  MediaPlayer.play(songs[0])
  assert.deepEqual([queue.count, queue[1]], [1, undefined])
})

test('a shuffled queue plays each song once per cycle, in an order determined by the seed', (t) => {
  const orders = [1, 1, 2, 3, 4, 5].map((seed) => {
    const { play, songs } = startMediaGame(t, seed)
    Object.assign(MediaPlayer, { isShuffled: true, isRepeating: true })
    MediaPlayer.play(songs)
    play.stepUntil(() => play.sounds.length === 6)
    play.dispose()
    const names = play.sounds.map(({ name }) => name)
    assert.deepEqual(names.toSorted(), [...'aabbcc'])
    return names.join()
  })
  assert.equal(orders[0], orders[1])
  assert.ok(new Set(orders).size > 1)
})

test('a mediaStateChanged handler may call play when a song ends', (t) => {
  const { play, songs, events } = startMediaGame(t)
  MediaPlayer.mediaStateChanged.add(() => MediaPlayer.state === MediaState.Stopped && MediaPlayer.play(songs[1]))
  MediaPlayer.play(songs[0])
  play.step(40)
  assert.deepEqual(events.slice(2), ['30 Stopped', '31 b', '31 Playing'])
})

test('samples read after a long stall start at the correct offset in the song', (t) => {
  const { play, songs } = startMediaGame(t)
  MediaPlayer.isRepeating = true
  MediaPlayer.play(songs[0])
  play.slowFrame(70_123)
  const [left] = splitStereo(play.readSamples())
  assertNear(
    getPeakAmplitude(left.map((x, i) => x - 0.5 * Math.sin(2 * Math.PI * 440 * (10.123 + i / SAMPLE_RATE)))),
    0,
    0.001,
  )
})

test('the duration of a ten-minute song is read without decoding, and the song stops after that duration', (t) => {
  const { play } = startMediaGame(t)
  const song = Song.fromUri('long', 'long.mp3')
  assert.equal(song.duration.totalMinutes, 10)
  MediaPlayer.play(song)
  play.step(10)
  assert.equal(play.readSamples().length, 16_000)
  play.slowFrame(599_000)
  assertNear(MediaPlayer.playPosition.totalSeconds, 599 + 10 / 60, 1e-5)
  play.slowFrame(834)
  assert.equal(MediaPlayer.state, MediaState.Stopped)
})

test('visualization data matches the song at the play position', (t) => {
  const { play, songs } = startMediaGame(t)
  const data = new VisualizationData()
  MediaPlayer.isRepeating = true
  MediaPlayer.play(songs[0])
  MediaPlayer.getVisualizationData(data)
  assert.equal(getPeakAmplitude(data.samples), 0)
  MediaPlayer.isVisualizationEnabled = true
  for (let frame = 1; frame < 40; frame++) {
    play.step()
    MediaPlayer.getVisualizationData(data)
    assertNear(data.samples[0], 0.5 * Math.sin((2 * Math.PI * 440 * frame) / 60), 0.03)
    assertNear(measureFrequency(data.samples), 440, 1)
    assertNear(20 * 1000 ** (data.frequencies.indexOf(getPeakAmplitude(data.frequencies)) / 255), 440, 10)
    assertNear(getPeakAmplitude(data.frequencies), 0.9, 0.01)
  }
})

test('Song.dispose stops the active song', (t) => {
  const { songs } = startMediaGame(t)
  MediaPlayer.play(songs[0])
  songs[0].dispose()
  assert.equal(MediaPlayer.state, MediaState.Stopped)
  assert.throws(() => MediaPlayer.play(songs[0]), /'a' is disposed/)
})

test('a song whose file was deleted is silent, and the game continues', (t) => {
  const { play, songs, directory } = startMediaGame(t)
  rmSync(join(directory, 'a.wav'))
  MediaPlayer.play(songs[0])
  assert.equal(
    play.stepUntil(() => MediaPlayer.state === MediaState.Stopped),
    30,
  )
  assert.equal(getPeakAmplitude(play.readSamples()), 0)
})

test('fromUri accepts paths, file URLs and a file with no declared length, and rejects invalid sources', (t) => {
  const { songs, directory } = startMediaGame(t)
  assert.ok(Song.fromUri('', pathToFileURL(join(directory, 'b #1.flac'))).equals(songs[1]))
  assert.ok(Song.fromUri('', '.\\a.wav').equals(songs[0]))
  assert.ok(!songs[0].equals(songs[1]))
  assert.equal(Song.fromUri('', 'piped.flac').duration.totalSeconds, 0.5)
  assert.throws(() => Song.fromUri('', 'truncated.flac'), /truncated/)
  assert.throws(() => Song.fromUri('', 'missing.ogg'), /missing\.ogg/)
  assert.throws(() => Song.fromUri('', 'music://song'), /not a local file/)
})
