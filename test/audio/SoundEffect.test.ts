import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  AudioChannels,
  AudioEmitter,
  AudioListener,
  Game,
  InstancePlayLimitException,
  ObjectDisposedException,
  SoundEffect,
  SoundState,
  TimeSpan,
  Vector3,
} from 'cna-run'
import { startGame } from 'cna-run/testing'
import {
  assertNear,
  assertTone,
  createTone,
  createToneEffect,
  getPeakAmplitude,
  interleaveChannels,
  SAMPLE_RATE,
  splitStereo,
  toBuffer,
  trimSilence,
} from './support/sounds.ts'

const createConstantSignal = (level: number, frameCount: number) => new Int16Array(frameCount).fill(level * 32768)

function playLooped(sound: SoundEffect) {
  const instance = sound.createInstance()
  instance.isLooped = true
  instance.play()
  return instance
}

for (const rate of [8000, 22_050, 44_100, 48_000, 96_000]) {
  test(`a ${rate} Hz sound preserves its frequency, level and duration`, () => {
    using play = startGame(Game)
    createToneEffect(440, 0.5, rate).play()
    play.step(40)
    for (const channel of splitStereo(play.readSamples())) assertTone(channel, { hertz: 440, seconds: 0.5 })
  })
}

test('resampling a 1 kHz tone adds less than -80 dB of noise', () => {
  using play = startGame(Game)
  createToneEffect(1000, 0.5, 44_100).play()
  play.step(20)
  const [left] = splitStereo(play.readSamples())
  const error = left.map((x, i) => x - 0.5 * Math.sin((2 * Math.PI * 1000 * i) / SAMPLE_RATE)).subarray(4)
  assert.ok(Math.hypot(...error) / Math.hypot(...left) < 1e-4)
})

test('volume, pitch, pan and masterVolume are applied, and the playback is logged', () => {
  using play = startGame(Game)
  const sound = Object.assign(createToneEffect(440, 0.5), { name: 'beep' })
  SoundEffect.masterVolume = 0.5
  play.step(31)
  assert.equal(sound.play(0.8, 1, -0.75), true)
  play.step(30)
  const [left, right] = splitStereo(play.readSamples())
  assertTone(left, { hertz: 880, level: 0.2, seconds: 0.25 })
  assertTone(right, { hertz: 880, level: 0.05 })
  const [{ time, ...playedSound }] = play.sounds
  assert.deepEqual(playedSound, { name: 'beep', kind: 'effect', volume: 0.8, pitch: 1, pan: -0.75 })
  assertNear(left.findIndex((x) => x > 0) / SAMPLE_RATE, time.totalSeconds, 0.0001)
})

test('a stereo sound preserves its channels, and is downmixed to one channel when fully panned', () => {
  using play = startGame(Game)
  const sound = new SoundEffect(
    interleaveChannels(createConstantSignal(0.5, 800), createConstantSignal(0.25, 800)),
    SAMPLE_RATE,
    AudioChannels.Stereo,
  )
  for (const [pan, levels] of [
    [0, [0.5, 0.25]],
    [-1, [0.375, 0]],
    [1, [0, 0.375]],
  ]) {
    sound.play(1, 0, pan)
    play.step(3)
    assert.deepEqual(splitStereo(play.readSamples()).map(getPeakAmplitude), levels)
  }
})

test('mixed sounds are summed, and clip instead of wrapping', () => {
  using play = startGame(Game)
  const sound = new SoundEffect(createConstantSignal(0.375, 800), SAMPLE_RATE, AudioChannels.Mono)
  for (const [count, level] of [
    [2, 0.75],
    [4, 1],
  ]) {
    for (let i = 0; i < count; i++) sound.play()
    play.step(3)
    assert.equal(getPeakAmplitude(play.readSamples()), level)
  }
})

test('a resampled loop has no discontinuity', () => {
  using play = startGame(Game)
  playLooped(createToneEffect(441, 1 / 7, 44_100))
  play.step(90)
  assertTone(splitStereo(play.readSamples())[0], { hertz: 441 })
})

test('a loop region repeats after its intro, and stop(false) plays the remaining samples', () => {
  using play = startGame(Game)
  const samples = Int16Array.of(
    ...createConstantSignal(0.125, 1000),
    ...createConstantSignal(0.25, 1000),
    ...createConstantSignal(0.5, 1000),
  )
  const instance = playLooped(new SoundEffect(toBuffer(samples), 0, 6000, SAMPLE_RATE, AudioChannels.Mono, 1000, 1000))
  play.step(12)
  instance.stop(false)
  assert.equal(instance.state, SoundState.Playing)
  play.stepUntil(() => instance.state === SoundState.Stopped, 3)
  const [left] = splitStereo(play.readSamples())
  assert.deepEqual(
    [0.125, 0.25, 0.5].map((level) => left.filter((x) => x === level).length),
    [1000, 9000, 1000],
  )
})

test('a change of volume, pan or state causes no discontinuity', () => {
  using play = startGame(Game)
  const instance = playLooped(new SoundEffect(createConstantSignal(0.5, 100), SAMPLE_RATE, AudioChannels.Mono))
  const changes = [
    () => Object.assign(instance, { volume: 0.1 }),
    () => Object.assign(instance, { volume: 1, pan: 1 }),
    () => Object.assign(instance, { pan: -1 }),
    () => instance.pause(),
    () => instance.resume(),
    () => Object.assign(SoundEffect, { masterVolume: 0.5 }),
    () => instance.stop(),
  ]
  play.step()
  for (const applyChange of changes) {
    applyChange()
    play.step()
  }
  const [left] = splitStereo(play.readSamples())
  assert.deepEqual(
    changes.map((_, i) => Number(left[800 * i + 1500].toFixed(3))),
    [0.05, 0, 0.5, 0, 0.5, 0.25, 0],
  )
  assertNear(getPeakAmplitude(left.subarray(1).map((x, i) => x - left[i])), 0, 0.003)
})

test('an instance stops on the tick in which its sound ends, accounting for pauses, pitch and slow frames', () => {
  using play = startGame(Game)
  play.step()
  const instance = createToneEffect(440, 1).createInstance()
  const countRemainingTicks = () => play.stepUntil(() => instance.state === SoundState.Stopped)
  instance.play()
  assert.equal(countRemainingTicks(), 60)
  instance.play()
  play.step(20)
  instance.pause()
  play.step(100)
  assert.equal(instance.state, SoundState.Paused)
  instance.pitch = 1
  instance.resume()
  assert.equal(countRemainingTicks(), 20)
  instance.play()
  play.slowFrame(600)
  assert.equal(instance.state, SoundState.Stopped)
})

test('samples are identical whether they are read every tick or once, and the last minute is retained', () => {
  const renderLastSecond = (readsEveryTick: boolean) => {
    using play = startGame(Game)
    const instance = playLooped(createToneEffect(441, 1 / 7, 44_100))
    for (let second = 0; second < 130; second++) {
      instance.volume = (second % 5) / 5
      play.slowFrame(1000)
      if (readsEveryTick && second < 129) play.readSamples()
    }
    const samples = play.readSamples()
    assert.equal(samples.length, 2 * SAMPLE_RATE * (readsEveryTick ? 1 : 60))
    return samples.subarray(-2 * SAMPLE_RATE)
  }
  const [incrementalSamples, batchSamples] = [renderLastSecond(true), renderLastSecond(false)]
  assertNear(getPeakAmplitude(batchSamples), 0.4, 0.001)
  assertNear(getPeakAmplitude(batchSamples.map((x, i) => x - incrementalSamples[i])), 0, 1e-4)
})

test('a 3D sound is attenuated by distance, panned by direction and Doppler-shifted by velocity', () => {
  using play = startGame(Game)
  const listener = new AudioListener()
  const renderEmitter = (pose: object) => {
    using instance = createToneEffect(440, 0.25).createInstance()
    instance.apply3D(listener, Object.assign(new AudioEmitter(), pose))
    instance.play()
    play.step(20)
    return splitStereo(play.readSamples())
  }
  const [left, right] = renderEmitter({ position: new Vector3(4, 0, 0) })
  assertTone(right, { hertz: 440, level: 0.125 })
  assert.equal(getPeakAmplitude(left), 0)

  SoundEffect.distanceScale = 10
  const approachingPose = { position: new Vector3(0, 0, -5), velocity: new Vector3(0, 0, 343.5 / 5) }
  for (const channel of renderEmitter(approachingPose)) assertTone(channel, { hertz: 550 })
  assertTone(renderEmitter({ ...approachingPose, dopplerScale: 0 })[0], { hertz: 440 })
  assertTone(renderEmitter({})[0], { hertz: 440 })
  listener.forward = Vector3.Backward
  assert.equal(getPeakAmplitude(renderEmitter({ position: new Vector3(4, 0, 0) })[1]), 0)
})

test('at the limit of 256 sounds, play returns false and an instance throws, until a sound ends', () => {
  using play = startGame(Game)
  const sound = createToneEffect(440, 0.1)
  for (let i = 0; i < 256; i++) assert.equal(sound.play(), true)
  assert.equal(sound.play(), false)
  assert.throws(() => sound.createInstance().play(), InstancePlayLimitException)
  play.step(8)
  assert.equal(sound.play(), true)
})

test('disposing a sound while it plays silences it and disposes its instances', () => {
  using play = startGame(Game)
  const sound = createToneEffect(440, 1)
  const instance = playLooped(sound)
  sound.play()
  play.step(7)
  sound.dispose()
  play.step(30)
  assertNear(trimSilence(splitStereo(play.readSamples())[0]).length / SAMPLE_RATE, 7 / 60 + 0.005, 0.001)
  assert.deepEqual([instance.state, instance.isDisposed], [SoundState.Stopped, true])
  assert.throws(() => sound.play(), ObjectDisposedException)
  assert.throws(() => instance.play(), ObjectDisposedException)
  instance.dispose()
})

test('a reloaded sound replaces the samples of its looping instances', () => {
  using play = startGame(Game)
  const sound = createToneEffect(440, 0.1)
  playLooped(sound)
  play.step(10)
  play.readSamples()
  sound.reloadFrom(createToneEffect(660, 0.25, 22_000))
  play.step(30)
  assertTone(splitStereo(play.readSamples())[0], { hertz: 660 })
  assert.equal(sound.duration.totalSeconds, 0.25)
})

test('masterVolume and playback state are separate for each game, also for a shared SoundEffect', () => {
  const sound = createToneEffect(440, 0.1)
  const instance = Object.assign(sound.createInstance(), { isLooped: true })
  {
    using _firstGame = startGame(Game)
    SoundEffect.masterVolume = 0
    instance.play()
  }
  using play = startGame(Game)
  assert.equal(instance.state, SoundState.Stopped)
  instance.play()
  play.step(10)
  assertTone(splitStereo(play.readSamples())[0], { hertz: 440 })
})

test('getSampleDuration and getSampleSizeInBytes round-trip', () => {
  assert.equal(SoundEffect.getSampleSizeInBytes(TimeSpan.fromMilliseconds(100), 44_100, AudioChannels.Stereo), 17_640)
  for (let size = 0; size < 400; size += 4) {
    const duration = SoundEffect.getSampleDuration(size, 44_100, AudioChannels.Stereo)
    assert.equal(SoundEffect.getSampleSizeInBytes(duration, 44_100, AudioChannels.Stereo), size)
  }
  assert.equal(createToneEffect(440, 1.5).duration.totalSeconds, 1.5)
})

test('an invalid argument throws an error that names the argument', () => {
  using _play = startGame(Game)
  const sound = createToneEffect(440, 0.1)
  assert.throws(() => sound.play(2), /SoundEffect.play: volume .* not 2/)
  assert.throws(() => sound.play(1, Number.NaN), /pitch .* not NaN/)
  assert.throws(() => Object.assign(sound.createInstance(), { pan: -3 }), /pan .* not -3/)
  assert.throws(() => new SoundEffect(new Uint8Array(6), SAMPLE_RATE, AudioChannels.Stereo), /multiples of 4/)
  assert.throws(
    () => new SoundEffect(new Float32Array(4), SAMPLE_RATE, AudioChannels.Mono),
    /Uint8Array or an Int16Array/,
  )
  assert.throws(() => new SoundEffect(createTone(1, 1), 0, AudioChannels.Mono), /sampleRate/)
  assert.throws(() => new SoundEffect(new Uint8Array(8), 0, 8, SAMPLE_RATE, AudioChannels.Mono, 2, 3), /loopLength/)
})
