import type { MixerCommand, StreamDecoderDescriptor } from '../mixer/MixerCommand.ts'

/** A write-only connection to a running mixer, so no state that a game can observe depends on the audio device. */
export interface IPlatformAudioOutput {
  /** Sends `command`, which takes effect immediately. The caller never modifies its samples afterwards. */
  send(command: MixerCommand): void
  /** Preloads a stream's decoder on the mixer thread, if any, so that starting the stream causes no underrun. */
  prepare?(decoderDescriptor: StreamDecoderDescriptor): void
}

/** A recording device, which produces 16-bit mono samples. */
export interface IPlatformMicrophone {
  readonly name: string
  /** In hertz. */
  readonly sampleRate: number
  /** Starts recording. Returns false if the device is disconnected. */
  start(): boolean
  /** Returns the bytes recorded since the previous call. Called only while recording. */
  read(): Uint8Array
  /** Stops recording. Idempotent. */
  stop(): void
}

/** A platform's audio devices. */
export interface IPlatformAudio {
  /** Opens the output device, or returns `null` if there is none. Called once. */
  openOutput(): IPlatformAudioOutput | null
  /** Returns the connected microphones, the default one first. Every call returns the same object for a device. */
  listMicrophones(): readonly IPlatformMicrophone[]
  /** Closes the output. */
  dispose(): void
}
