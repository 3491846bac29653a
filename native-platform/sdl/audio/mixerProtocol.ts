// The protocol between `SdlAudioOutput` on the main thread and mixer.worker.ts.
import type { MessagePort } from 'node:worker_threads'
import type { Clip, MixerCommand, StreamDecoderDescriptor } from '../../../src/mixer/MixerCommand.ts'

/** The sample frames in one device buffer: 10 ms. */
export const BLOCK_FRAMES = 480

/** The states of `MixerWorkerData.lock`, which prevents closing the device while the worker is enqueuing samples. */
export const LOCK_FREE = 0
export const LOCK_HELD = 1
export const LOCK_CLOSED = 2

/** The `workerData` of the mixer thread. */
export interface MixerWorkerData {
  readonly addonPath: string
  /** Shared memory. Element 0 is the id of the open device, or 0 if the device is lost. Element 1 counts the opens. */
  readonly device: Int32Array
  readonly port: MessagePort
  readonly lock: Int32Array
}

/** A clip is transferred to the mixer thread once, by `loadClip`. Later messages refer to the clip by `id`. */
export type MixerMessage =
  | MixerCommand
  | (Omit<MixerCommand & { type: 'play' }, 'type' | 'source'> & { readonly type: 'playClip'; readonly id: number })
  | { readonly type: 'prepare'; readonly decoderDescriptor: StreamDecoderDescriptor }
  | { readonly type: 'loadClip'; readonly id: number; readonly clip: Clip }
  | { readonly type: 'dropClip'; readonly id: number }
