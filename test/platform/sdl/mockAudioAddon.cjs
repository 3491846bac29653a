// Replaces the SDL addon in the mixer thread. The output queue is shared memory that mixerThread.test.ts consumes.
const { getEnvironmentData, workerData } = require('node:worker_threads')

const { output, enqueuedBytes, consumedBytes, lastBarrier } = getEnvironmentData('mockAudioDevice')

// Messages arrive in order, so `lastBarrier` tells the test that the mixer has applied all earlier commands.
workerData.port.on('message', ({ barrier }) => {
  if (barrier) Atomics.store(lastBarrier, 0, barrier)
})

exports.audio_getQueueSize = () => Atomics.load(enqueuedBytes, 0) - Atomics.load(consumedBytes, 0)

exports.audio_enqueue = (_device, bytes, length) => {
  output.set(bytes.subarray(0, length), Atomics.load(enqueuedBytes, 0))
  Atomics.add(enqueuedBytes, 0, length)
}
