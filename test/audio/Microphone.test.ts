import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Game, Microphone, MicrophoneState, TimeSpan } from 'cna-run'
import { startGame } from 'cna-run/testing'
import { createTone } from './support/sounds.ts'

test('a headless game has no microphone until a test adds one', () => {
  using play = startGame(Game)
  assert.equal(Microphone.Default, null)
  play.platform.audio.addMicrophone('Headset')
  assert.equal(Microphone.Default.name, 'Headset')
  assert.equal(Microphone.all[0], Microphone.Default)
})

test('a microphone records while started, and raises bufferReady for each buffer', () => {
  using play = startGame(Game)
  const device = play.platform.audio.addMicrophone()
  const microphone = Microphone.Default
  microphone.bufferDuration = TimeSpan.fromMilliseconds(100)
  const buffer = new Int16Array(microphone.getSampleSizeInBytes(microphone.bufferDuration) / 2)
  const recordedSamples = []
  microphone.bufferReady.add(() => recordedSamples.push(...buffer.subarray(0, microphone.getData(buffer))))
  const inputSamples = createTone(300, 0.25, microphone.sampleRate)

  device.hear(createTone(999, 1))
  microphone.start()
  assert.equal(microphone.state, MicrophoneState.Started)
  device.hear(inputSamples)
  play.step()
  assert.equal(recordedSamples.length, 2 * 4410)
  microphone.stop()
  device.hear(inputSamples)
  recordedSamples.push(...buffer.subarray(0, microphone.getData(buffer)))
  assert.deepEqual(Int16Array.from(recordedSamples), inputSamples)
  assert.throws(() => Object.assign(microphone, { bufferDuration: TimeSpan.fromSeconds(2) }), /100 to 1000 ms/)
})
