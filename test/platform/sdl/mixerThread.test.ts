// The real mixer thread, with a mock output device whose clock the test advances. The device waits for the mixer, so
// machine load cannot cause an underrun. `npm run bench:features -- audio-underruns` measures underruns in real time.

import assert from 'node:assert/strict'
import { type TestContext, test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { setEnvironmentData } from 'node:worker_threads'
import { AudioChannels, DynamicSoundEffectInstance, Game, MediaPlayer, Song, SoundEffect } from 'cna-run'
import { startGame } from 'cna-run/testing'
import { BLOCK_FRAMES } from '../../../native-platform/sdl/audio/mixerProtocol.ts'
import { SdlAudioOutput } from '../../../native-platform/sdl/audio/SdlAudioOutput.ts'
import type { SdlEvent } from '../../../native-platform/sdl/SdlBindings.ts'
import type { MixerCommand } from '../../../src/mixer/MixerCommand.ts'
import { SampleRing } from '../../../src/mixer/SampleRing.ts'
import {
  assertNear,
  assertTone,
  createFlac,
  createTone,
  createToneEffect,
  createWav,
  SAMPLE_RATE,
  splitStereo,
  trimSilence,
} from '../../audio/support/sounds.ts'
import { createDirectoryWithFiles } from '../../support/command.ts'
import { waitUntil } from '../../support/display.ts'

const FRAME_BYTES = 2 * Float32Array.BYTES_PER_ELEMENT
/** The queue length that the mixer thread must maintain: 40 ms. */
const QUEUED_FRAMES = 1920
const MAX_RECORDING_SECONDS = 4
const TIMEOUT_MILLISECONDS = 60_000

const createSharedCounter = () => new Int32Array(new SharedArrayBuffer(4))

/** Polls `condition` while blocking the main thread, so the mixer thread cannot depend on the main event loop. */
function blockUntil(label: string, condition: () => boolean): void {
  const deadline = performance.now() + TIMEOUT_MILLISECONDS
  const sleepCell = createSharedCounter()
  while (!condition()) {
    assert.ok(performance.now() < deadline, `Timed out waiting for ${label}.`)
    Atomics.wait(sleepCell, 0, 0, 1)
  }
}

/** The main thread's part of the mock addon. Like SDL, it reuses the id of a closed device. */
class MockDevice {
  readonly calls: string[] = []
  isConnected = true
  #listener = (_event: SdlEvent) => {}

  subscribe(listener: (event: SdlEvent) => void): () => void {
    this.#listener = listener
    return () => {}
  }

  sendEvent(type: 'deviceAdd' | 'deviceRemove', audioId?: number): void {
    this.#listener({ family: 'audioDevice', type, audioDeviceType: 'playback', audioId })
  }

  audio_open(): number {
    this.calls.push('open')
    if (!this.isConnected) throw new Error('no device')
    return 2
  }

  audio_play(): void {}

  audio_close(): void {
    this.calls.push('close')
  }
}

/** An `SdlAudioOutput` whose device consumes samples only in `advanceClock()`. */
class ManualClockOutput extends SdlAudioOutput {
  readonly device: MockDevice
  readonly #sharedState
  readonly #songBuffers: SampleRing[] = []
  #barrier = 0
  #elapsedSeconds = 0

  constructor() {
    const sharedState = {
      output: new Uint8Array(new SharedArrayBuffer(MAX_RECORDING_SECONDS * SAMPLE_RATE * FRAME_BYTES)),
      enqueuedBytes: createSharedCounter(),
      consumedBytes: createSharedCounter(),
      lastBarrier: createSharedCounter(),
    }
    setEnvironmentData('mockAudioDevice', sharedState)
    const path = fileURLToPath(new URL('mockAudioAddon.cjs', import.meta.url))
    const device = new MockDevice()
    super({ addon: { path, exports: device }, subscribe: (listener) => device.subscribe(listener) })
    this.device = device
    this.#sharedState = sharedState
  }

  override send(command: MixerCommand): void {
    if (command.type === 'play' && command.source.kind === 'stream') {
      this.#songBuffers.push(new SampleRing(command.source.ring))
    }
    super.send(command)
  }

  get queuedFrameCount(): number {
    const { enqueuedBytes, consumedBytes } = this.#sharedState
    return (Atomics.load(enqueuedBytes, 0) - consumedBytes[0]) / FRAME_BYTES
  }

  /** Consumes `seconds` of output. A voice must be playing, because an idle mixer does not refill the queue. */
  advanceClock(seconds: number): void {
    const { consumedBytes, lastBarrier } = this.#sharedState
    // No voice has id 0, so only the mock addon reacts to this command.
    const noOperation: MixerCommand = { type: 'stop', voiceId: 0 }
    super.send(Object.assign(noOperation, { barrier: ++this.#barrier }))
    blockUntil('the mixer to apply the commands', () => Atomics.load(lastBarrier, 0) === this.#barrier)

    this.#elapsedSeconds += seconds
    const endBytes = Math.floor((this.#elapsedSeconds * SAMPLE_RATE) / BLOCK_FRAMES) * BLOCK_FRAMES * FRAME_BYTES
    const queueBytes = QUEUED_FRAMES * FRAME_BYTES
    for (;;) {
      blockUntil('a full output queue', () => this.queuedFrameCount >= QUEUED_FRAMES)
      if (consumedBytes[0] === endBytes) return
      blockUntil('the song decoder', () =>
        this.#songBuffers.every((buffer) => buffer.isClosed || buffer.readableFrames >= 2 * QUEUED_FRAMES),
      )
      Atomics.store(consumedBytes, 0, Math.min(endBytes, consumedBytes[0] + queueBytes))
    }
  }

  /** Returns the left and right channels of the output consumed so far. */
  readChannels() {
    const { output, consumedBytes } = this.#sharedState
    return splitStereo(new Float32Array(output.slice(0, consumedBytes[0]).buffer))
  }
}

/** Starts a game on a virtual clock. `sound` and `song` are 441 Hz tones of 1/3 s. */
function createFixture(t: TestContext) {
  const directory = createDirectoryWithFiles(t, {
    'Content/sound.wav': createWav(createTone(441, 1 / 3, 44_100), { rate: 44_100 }),
    'Content/otherCodec.wav': createWav(createTone(441, 1 / 3)),
    'Content/song.flac': createFlac(createTone(441, 1 / 3)),
  })
  const play = startGame(Game, { directory })
  const output = new ManualClockOutput()
  t.mock.method(play.platform.audio, 'openOutput', () => output)
  t.after(() => {
    play.dispose()
    output.dispose()
  })
  const { content } = play.game
  return {
    content,
    output,
    sound: content.load(SoundEffect, 'sound'),
    song: content.load(Song, 'song'),
    /** Advances the game and the device together. */
    runTicks(tickCount: number): void {
      for (let tick = 0; tick < tickCount; tick++) {
        play.step()
        output.advanceClock(1 / 60)
      }
    },
    /** Advances the device while the main thread is blocked, then runs the delayed tick. */
    stallMainThread(seconds: number): void {
      output.advanceClock(seconds)
      play.slowFrame(1000 * seconds)
    },
  }
}

function playLooped(sound: SoundEffect, volume = 1): void {
  Object.assign(sound.createInstance(), { isLooped: true, volume }).play()
}

function playRepeating(song: Song): void {
  MediaPlayer.isRepeating = true
  MediaPlayer.play(song)
}

/** Keeps the mixer producing silence after the other voices have ended. */
function playSilentLoop(): void {
  playLooped(createToneEffect(441, 0.1), 0)
}

test('a sound is mixed without an underrun, with the expected pitch, amplitude, pan and duration', (t) => {
  const { sound, output, runTicks } = createFixture(t)
  playSilentLoop()
  sound.play(0.5, -1, 0.5)
  runTicks(60)
  const [left, right] = output.readChannels()
  assertTone(right, { hertz: 220.5, level: 0.25, seconds: 2 / 3 })
  assertTone(left, { hertz: 220.5, level: 0.125, seconds: 2 / 3 })
})

for (const kind of ['looped sound', 'repeating song']) {
  test(`a ${kind} has no discontinuity, and no underrun while the main thread stalls for a second`, (t) => {
    const { sound, song, output, runTicks, stallMainThread } = createFixture(t)
    if (kind === 'looped sound') playLooped(sound)
    else playRepeating(song)
    runTicks(30)
    stallMainThread(1)
    runTicks(18)
    const [left] = output.readChannels()
    assertTone(left, { hertz: 441 })
    assert.ok(trimSilence(left).length > 1.7 * SAMPLE_RATE, `the ${kind} ended during the stall`)
  })
}

test('starting a song causes no underrun in a sound that is playing', (t) => {
  const { sound, song, output, runTicks } = createFixture(t)
  playLooped(sound)
  runTicks(24)
  MediaPlayer.isMuted = true
  MediaPlayer.play(song)
  runTicks(42)
  const [left] = output.readChannels()
  assertTone(left, { hertz: 441 })
  assert.ok(trimSilence(left).length > SAMPLE_RATE, 'the sound ended when the song started')
})

test('the queue is extended before a codec compiles and before a song starts, and then returns to 40 ms', (t) => {
  const { content, sound, song, output, runTicks } = createFixture(t)
  const expectTemporaryLength = (milliseconds: number) => {
    blockUntil('a longer queue', () => output.queuedFrameCount >= (milliseconds * SAMPLE_RATE) / 1000)
    assert.equal(output.queuedFrameCount, (milliseconds * SAMPLE_RATE) / 1000)
    runTicks(12)
    assert.equal(output.queuedFrameCount, QUEUED_FRAMES)
  }
  playLooped(sound)
  runTicks(6)
  assert.equal(output.queuedFrameCount, QUEUED_FRAMES)
  content.load(Song, 'otherCodec')
  expectTemporaryLength(120)
  MediaPlayer.play(song)
  expectTemporaryLength(60)
})

test('a DynamicSoundEffectInstance that is refilled in bufferNeeded has no underrun', (t) => {
  const { output, runTicks } = createFixture(t)
  const stream = new DynamicSoundEffectInstance(44_100, AudioChannels.Mono)
  const buffer = Int16Array.from({ length: 2000 }, (_, i) => 16384 * Math.sin((i * Math.PI) / 50))
  stream.bufferNeeded.add(() => stream.submitBuffer(buffer))
  stream.play()
  runTicks(72)
  const [left] = output.readChannels()
  assertTone(left, { hertz: 441 })
  assert.ok(trimSilence(left).length > SAMPLE_RATE, 'the stream ended early')
})

test('unloading a sound and a song that are playing silences both', (t) => {
  const { content, sound, song, output, runTicks } = createFixture(t)
  playSilentLoop()
  playLooped(sound)
  playRepeating(song)
  runTicks(24)
  content.unload()
  runTicks(42)
  assertNear(trimSilence(output.readChannels()[0]).length / SAMPLE_RATE, 0.4, 0.02)
})

test('a lost device is reopened, and a sound resumes at the position that corresponds to the elapsed time', async (t) => {
  const { output, runTicks } = createFixture(t)
  const { device } = output
  // A ramp of 300 s, so that the level of a sample is its position.
  const RAMP_SECONDS = 300
  const ramp = Float32Array.from({ length: 8000 * RAMP_SECONDS }, (_, i) => i / (8000 * RAMP_SECONDS))
  const settings = { volume: 1, pan: 0, rate: 8000, isLooped: false, isPaused: false }
  const clip = { channels: [ramp], loopStart: 0, loopEnd: ramp.length }
  output.send({ type: 'play', voiceId: 1000, source: { kind: 'clip', clip }, settings })
  const startTime = performance.now()
  runTicks(12)
  device.sendEvent('deviceRemove', 0)
  assert.deepEqual(device.calls, ['open'], 'the removal of another device has no effect')

  device.isConnected = false
  device.sendEvent('deviceRemove', 2)
  const lossTime = performance.now()
  await waitUntil('a retry', () => device.calls.length > 3)
  device.isConnected = true
  const outageSeconds = (performance.now() - lossTime) / 1000
  device.sendEvent('deviceAdd')
  assert.deepEqual(device.calls.slice(0, 5), ['open', 'close', 'open', 'open', 'open'])
  runTicks(30)

  const [left] = output.readChannels()
  const skippedSeconds = left[left.length - 1] * RAMP_SECONDS - left.filter(Boolean).length / SAMPLE_RATE
  const maxSeconds = (performance.now() - startTime) / 1000
  assert.ok(skippedSeconds > outageSeconds - 0.01 && skippedSeconds < maxSeconds, `skipped ${skippedSeconds} s`)
})
