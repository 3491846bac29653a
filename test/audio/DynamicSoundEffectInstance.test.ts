import assert from 'node:assert/strict'
import { test } from 'node:test'
import { AudioChannels, DynamicSoundEffectInstance, Game, SoundState } from 'cna-run'
import { startGame } from 'cna-run/testing'
import { assertTone, createTone, SAMPLE_RATE, splitStereo } from './support/sounds.ts'

test('buffers submitted from bufferNeeded play as one continuous tone', () => {
  using play = startGame(Game)
  const samples = createTone(440, 3, 44_100)
  const instance = new DynamicSoundEffectInstance(44_100, AudioChannels.Mono)
  let offset = 0
  instance.bufferNeeded.add((sender) => {
    sender.submitBuffer(samples, offset, 1000)
    offset += 1000
  })
  instance.play()
  play.step(121)
  assert.equal(offset, 1000 * (88 + 3))
  assert.equal(instance.pendingBufferCount, 3)
  assertTone(splitStereo(play.readSamples())[0], { hertz: 440, seconds: 2 })
})

test('a buffer is copied, and is pending until it has played', () => {
  using play = startGame(Game)
  const instance = new DynamicSoundEffectInstance(SAMPLE_RATE, AudioChannels.Mono)
  const samples = createTone(440, 0.1)
  instance.submitBuffer(samples)
  instance.submitBuffer(samples)
  samples.fill(0)
  play.step(10)
  instance.play()
  assert.equal(
    play.stepUntil(() => instance.pendingBufferCount === 1),
    6,
  )
  play.step(30)
  assert.deepEqual([instance.pendingBufferCount, instance.state], [0, SoundState.Playing])
  assertTone(splitStereo(play.readSamples())[0], { hertz: 440, seconds: 0.2 })

  instance.submitBuffer(createTone(880, 0.1))
  assert.equal(
    play.stepUntil(() => instance.pendingBufferCount === 0),
    6,
  )
  play.step()
  assertTone(splitStereo(play.readSamples())[0], { hertz: 880, seconds: 0.1 })
})

test('pause retains the pending buffers, stop discards them, and neither raises bufferNeeded', () => {
  using play = startGame(Game)
  const instance = new DynamicSoundEffectInstance(SAMPLE_RATE, AudioChannels.Mono)
  instance.bufferNeeded.add(() => assert.fail('bufferNeeded was raised'))
  instance.submitBuffer(createTone(440, 0.05))
  instance.play()
  instance.pause()
  play.step(10)
  assert.equal(instance.pendingBufferCount, 1)
  instance.stop()
  play.step(10)
  assert.equal(instance.pendingBufferCount, 0)
})

test('an instance rejects looping, a 65th buffer and use after dispose', () => {
  const instance = new DynamicSoundEffectInstance(SAMPLE_RATE, AudioChannels.Mono)
  assert.throws(() => Object.assign(instance, { isLooped: true }), /cannot loop/)
  for (let i = 0; i < 64; i++) instance.submitBuffer(new Uint8Array(2))
  assert.throws(() => instance.submitBuffer(new Uint8Array(2)), /64 buffers/)
  instance.dispose()
  assert.throws(() => instance.submitBuffer(new Uint8Array(2)), /disposed/)
})
