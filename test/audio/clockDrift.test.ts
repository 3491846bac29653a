// Simulates clock drift between the game loop, which submits buffers, and the audio device, which calls `Mixer.render`.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Mixer } from '../../src/mixer/Mixer.ts'
import { SAMPLE_RATE } from './support/sounds.ts'

const BUFFER_FRAMES = 800
const BLOCK_FRAMES = 480

for (const clockRatio of [0.98, 0.999, 1, 1.001, 1.01]) {
  test(`a queue source has no underrun and a bounded latency when the device clock runs at ${clockRatio} times the game clock`, () => {
    const mixer = new Mixer(0.04)
    const settings = { volume: 1, pan: 0, rate: SAMPLE_RATE, isLooped: false, isPaused: false }
    mixer.applyCommand({ type: 'play', voiceId: 1, source: { kind: 'queue', channelCount: 1 }, settings })
    const outputBlock = new Float32Array(2 * BLOCK_FRAMES)
    let [submittedBufferCount, mixedFrameCount, playingBufferNumber] = [0, 0, 0]
    for (let tick = 0; tick < 60 * 120; tick++) {
      const gameFramePosition = (tick + 0.4 * Math.sin(tick)) * BUFFER_FRAMES
      for (; mixedFrameCount < gameFramePosition * clockRatio; mixedFrameCount += BLOCK_FRAMES) {
        mixer.render(outputBlock, 0, BLOCK_FRAMES)
        if (playingBufferNumber > 0) assert.ok(!outputBlock.includes(0), `underrun in tick ${tick}`)
        playingBufferNumber = outputBlock.at(-1) * 1e4
      }
      // Each buffer is filled with its sequence number, so the output identifies the buffer that is playing.
      while (submittedBufferCount < Math.floor(gameFramePosition / BUFFER_FRAMES) + 3) {
        mixer.applyCommand({
          type: 'submit',
          voiceId: 1,
          channels: [new Float32Array(BUFFER_FRAMES).fill(++submittedBufferCount / 1e4)],
        })
      }
      mixer.applyCommand({
        type: 'sync',
        voiceId: 1,
        pendingFrames: submittedBufferCount * BUFFER_FRAMES - gameFramePosition,
      })
      assert.ok(tick - playingBufferNumber < 12, `the latency is ${tick - playingBufferNumber} ticks in tick ${tick}`)
    }
  })
}
