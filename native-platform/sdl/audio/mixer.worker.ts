// The mixer thread. Keeps the audio device's queue filled, even while the main thread is blocked.
import { pathToFileURL } from 'node:url'
import { workerData } from 'node:worker_threads'
import { Mixer } from '../../../src/mixer/Mixer.ts'
import type {
  Clip,
  MixerCommand,
  StreamDecoderDescriptor,
  StreamDecoderModule,
} from '../../../src/mixer/MixerCommand.ts'
import { MIX_RATE } from '../../../src/mixer/MixerVoice.ts'
import { requireLazily } from '../../node/packageFiles.ts'
import { type SdlAudioBindings, tryCall } from '../SdlBindings.ts'
import { openSdlHandle } from '../SdlLibrary.ts'
import {
  BLOCK_FRAMES,
  LOCK_CLOSED,
  LOCK_FREE,
  LOCK_HELD,
  type MixerMessage,
  type MixerWorkerData,
} from './mixerProtocol.ts'

/** With the block that the device is playing, the output latency is 50 ms. */
const QUEUED_BLOCK_COUNT = 4
/**
 * Song decoders share this thread. Compiling a codec takes up to 50 ms of CPU time, and creating a decoder 10 ms. The
 * queue is extended to these lengths beforehand, so that other voices do not underrun, and then drains.
 */
const BLOCK_COUNT_BEFORE_COMPILING = 12
const BLOCK_COUNT_BEFORE_DECODING = 6
const POLL_INTERVAL_MILLISECONDS = 10
const TARGET_LATENCY_SECONDS = 0.04
const SDL_THREAD_PRIORITY_HIGH = 2

const { addonPath, device, port, lock } = workerData as MixerWorkerData
const sdl: SdlAudioBindings = requireLazily(addonPath)
const mixer = new Mixer(TARGET_LATENCY_SECONDS)
const clips = new Map<number, Clip>()
const block = new Float32Array(2 * BLOCK_FRAMES)
const blockBytes = Buffer.from(block.buffer)
let isRunning = false
/** Whether `fillQueue` has started the output. False while a running mixer waits for `codecReadyPromise`. */
let isOutputStarted = false
let codecReadyPromise: Promise<unknown> = Promise.resolve()
/** The value of `device[1]` for the device whose queue was last filled. */
let filledOpenCount = 0
/** The time of the last `tryFillQueue`, in sample frames. */
let lastFillFrame = 0

// On Linux, SDL asks RealtimeKit if the process lacks the privilege. On failure the thread keeps its normal priority.
tryCall(() => openSdlHandle(addonPath).func('int SDL_SetThreadPriority(int)')(SDL_THREAD_PRIORITY_HIGH))

port.on('message', (message: MixerMessage) => {
  switch (message.type) {
    case 'prepare':
      codecReadyPromise = importStreamDecoder(message.decoderDescriptor).then(({ prepareDecoder }) =>
        prepareDecoder(message.decoderDescriptor.input, () => extendQueue(BLOCK_COUNT_BEFORE_COMPILING)),
      )
      return codecReadyPromise
    case 'loadClip':
      return clips.set(message.id, message.clip)
    case 'dropClip':
      return clips.delete(message.id)
    case 'playClip':
      return applyCommand({ ...message, type: 'play', source: { kind: 'clip', clip: clips.get(message.id) as Clip } })
    default:
      return applyCommand(message)
  }
})

port.on('close', () => mixer.clear())

function importStreamDecoder({ file }: StreamDecoderDescriptor): Promise<StreamDecoderModule> {
  return import(pathToFileURL(file).href)
}

function applyCommand(command: MixerCommand): void {
  mixer.applyCommand(command)
  if (command.type !== 'play') return
  // Compiling a codec could cause an underrun, so an idle mixer starts only after `codecReadyPromise` resolves.
  if (!isRunning) void codecReadyPromise.then(() => fillQueue(true))
  isRunning = true
  const { source } = command
  if (source.kind !== 'stream') return
  extendQueue(BLOCK_COUNT_BEFORE_DECODING)
  void importStreamDecoder(source.decoderDescriptor).then(({ startDecoding }) =>
    startDecoding(source.decoderDescriptor.input, source.ring),
  )
}

/** With `isStarting`, enqueues silence, so that the first sound after an idle period has the same latency as others. */
function fillQueue(isStarting: boolean): void {
  if (!tryFillQueue(QUEUED_BLOCK_COUNT, isStarting)) return
  isRunning = isOutputStarted = !mixer.isIdle
  if (isRunning) setTimeout(fillQueue, POLL_INTERVAL_MILLISECONDS, false)
}

function extendQueue(blockCount: number): void {
  if (isOutputStarted) tryFillQueue(blockCount, false)
}

/** Fills the device's queue to `blockCount` blocks. Returns false if the output has been disposed. */
function tryFillQueue(blockCount: number, isStarting: boolean): boolean {
  if (Atomics.compareExchange(lock, 0, LOCK_FREE, LOCK_HELD) === LOCK_CLOSED) return false
  try {
    const deviceId = Atomics.load(device, 0)
    const openCount = Atomics.load(device, 1)
    const isNewDevice = openCount !== filledOpenCount
    const currentFrame = Math.round((performance.now() * MIX_RATE) / 1000)
    // With no device to pace them, the voices follow the system clock, so they stay in sync with the game.
    if (!isStarting && (deviceId === 0 || isNewDevice)) mixer.render(null, 0, currentFrame - lastFillFrame)
    lastFillFrame = currentFrame
    if (deviceId === 0) return true
    filledOpenCount = openCount
    const missingBlockCount = blockCount - Math.ceil(sdl.audio_getQueueSize(deviceId) / blockBytes.length)
    for (let i = 0; i < missingBlockCount; i++) {
      if (isStarting || (isNewDevice && i < QUEUED_BLOCK_COUNT)) block.fill(0)
      else mixer.render(block, 0, BLOCK_FRAMES)
      sdl.audio_enqueue(deviceId, blockBytes, blockBytes.length)
    }
    return true
  } finally {
    Atomics.store(lock, 0, LOCK_FREE)
  }
}
