import { MessageChannel, Worker } from 'node:worker_threads'
import { warnOnce } from '../../../src/core/warnOnce.ts'
import type { Clip, MixerCommand, StreamDecoderDescriptor } from '../../../src/mixer/MixerCommand.ts'
import { MIX_RATE } from '../../../src/mixer/MixerVoice.ts'
import type { IPlatformAudioOutput } from '../../../src/platform/IPlatformAudio.ts'
import { getPackageFilePath } from '../../node/packageFiles.ts'
import { AUDIO_F32LSB, type SdlAudioBindings, type SdlEvent } from '../SdlBindings.ts'
import type { SdlSession } from '../SdlSession.ts'
import {
  BLOCK_FRAMES,
  LOCK_CLOSED,
  LOCK_FREE,
  LOCK_HELD,
  type MixerMessage,
  type MixerWorkerData,
} from './mixerProtocol.ts'

/** The delay between attempts to reopen a lost device doubles from the minimum to the maximum. */
const MIN_RETRY_MILLISECONDS = 250
const MAX_RETRY_MILLISECONDS = 16_000
/** A device that is lost sooner than this after reopening counts as a failed attempt. */
const MIN_STABLE_MILLISECONDS = 2000

/** The default playback device, and its mixer thread. If the device is lost, opens the new default device. */
export class SdlAudioOutput implements IPlatformAudioOutput {
  readonly #sdl: SdlAudioBindings
  /** See `MixerWorkerData.device`. */
  readonly #device = new Int32Array(new SharedArrayBuffer(8))
  readonly #unsubscribe: () => void
  readonly #port: { postMessage(message: MixerMessage, transfer?: ArrayBuffer[]): void; close(): void }
  readonly #lock = new Int32Array(new SharedArrayBuffer(4))
  readonly #clipIds = new WeakMap<Clip, number>()
  readonly #clipFinalizer = new FinalizationRegistry<number>((id) => this.#port.postMessage({ type: 'dropClip', id }))
  #lastClipId = 0
  #retryTimer: NodeJS.Timeout | undefined
  #retryMilliseconds = MIN_RETRY_MILLISECONDS
  #reopenTime = -Infinity

  /** Throws if the default playback device cannot be opened. */
  constructor(session: Pick<SdlSession, 'addon' | 'subscribe'>) {
    const { addon } = session
    this.#sdl = addon.exports as SdlAudioBindings
    this.#openDevice()
    this.#unsubscribe = session.subscribe((event) => this.#handleEvent(event))
    const { port1, port2 } = new MessageChannel()
    this.#port = port1
    const workerData: MixerWorkerData = {
      addonPath: addon.path,
      device: this.#device,
      port: port2,
      lock: this.#lock,
    }
    new Worker(getPackageFilePath('dist/mixer.worker.js'), {
      workerData,
      transferList: [port2],
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 1 },
    })
      .on('error', (error) => warnOnce(`the mixer thread failed, so audio has stopped: ${error.message}`))
      .unref()
  }

  send(command: MixerCommand): void {
    if (command.type === 'play' && command.source.kind === 'clip') {
      const { source, ...rest } = command
      this.#port.postMessage({ ...rest, type: 'playClip', id: this.#loadClip(source.clip) })
    } else if (command.type === 'play' && command.source.kind === 'stream') {
      this.#port.postMessage({ ...command, source: { ...command.source, refillRing: undefined } })
    } else {
      this.#port.postMessage(command)
    }
  }

  prepare(decoderDescriptor: StreamDecoderDescriptor): void {
    this.#port.postMessage({ type: 'prepare', decoderDescriptor })
  }

  dispose(): void {
    this.#unsubscribe()
    clearTimeout(this.#retryTimer)
    this.#closeDevice(LOCK_CLOSED)
    this.#port.close()
  }

  #openDevice(): void {
    const deviceId = this.#sdl.audio_open(null, false, MIX_RATE, AUDIO_F32LSB, 2, BLOCK_FRAMES)
    this.#sdl.audio_play(deviceId, true)
    Atomics.add(this.#device, 1, 1)
    Atomics.store(this.#device, 0, deviceId)
  }

  /** Closes the device once the worker has released the lock, and sets the lock to `lockState`. */
  #closeDevice(lockState: number): void {
    const deviceId = Atomics.exchange(this.#device, 0, 0)
    // The worker holds the lock only while mixing a few blocks. The attempt limit covers a crash with the lock held.
    for (let attempt = 0; attempt < 500; attempt++) {
      if (Atomics.compareExchange(this.#lock, 0, LOCK_FREE, lockState) !== LOCK_HELD) break
      Atomics.wait(this.#lock, 0, LOCK_HELD, 1)
    }
    if (deviceId !== 0) this.#sdl.audio_close(deviceId)
  }

  #handleEvent(event: SdlEvent): void {
    if (event.family !== 'audioDevice' || event.audioDeviceType !== 'playback') return
    const deviceId = this.#device[0]
    if (deviceId === 0) {
      if (event.type === 'deviceAdd') this.#reopenDevice()
    } else if (event.type === 'deviceRemove' && event.audioId === deviceId) {
      this.#closeDevice(LOCK_FREE)
      // Closing blocks for about 20 ms, so a device that fails right after each reopening is not reopened every tick.
      if (performance.now() - this.#reopenTime < MIN_STABLE_MILLISECONDS) this.#scheduleRetry()
      else {
        this.#retryMilliseconds = MIN_RETRY_MILLISECONDS
        this.#reopenDevice()
      }
    }
  }

  #reopenDevice(): void {
    clearTimeout(this.#retryTimer)
    this.#reopenTime = performance.now()
    try {
      this.#openDevice()
    } catch {
      this.#scheduleRetry()
    }
  }

  /** A device can become usable without an event, for example when another program releases it. */
  #scheduleRetry(): void {
    this.#retryTimer = setTimeout(() => this.#reopenDevice(), this.#retryMilliseconds).unref()
    this.#retryMilliseconds = Math.min(2 * this.#retryMilliseconds, MAX_RETRY_MILLISECONDS)
  }

  #loadClip(clip: Clip): number {
    let id = this.#clipIds.get(clip)
    if (id === undefined) {
      id = ++this.#lastClipId
      this.#clipIds.set(clip, id)
      this.#clipFinalizer.register(clip, id)
      // Copied on this thread and then transferred, so that a long clip does not block the mixer thread.
      const channels = clip.channels.map((channel) => channel.slice())
      const buffers = channels.map((channel) => channel.buffer)
      this.#port.postMessage({ type: 'loadClip', id, clip: { ...clip, channels } }, buffers)
    }
    return id
  }
}
