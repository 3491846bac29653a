import type { IPlatformMicrophone } from '../../../src/platform/IPlatformAudio.ts'
import { AUDIO_S16LSB, type SdlAudioBindings } from '../SdlBindings.ts'

/** A recording device, which is open only while it records. */
export class SdlMicrophone implements IPlatformMicrophone {
  readonly name: string
  readonly sampleRate = 44_100
  readonly #sdl: SdlAudioBindings
  readonly #deviceName: string | null
  #deviceId = 0

  /** A null `deviceName` selects the system's default device. */
  constructor(sdl: SdlAudioBindings, deviceName: string | null) {
    this.name = deviceName ?? 'Default microphone'
    this.#sdl = sdl
    this.#deviceName = deviceName
  }

  start(): boolean {
    try {
      this.#deviceId = this.#sdl.audio_open(this.#deviceName, true, this.sampleRate, AUDIO_S16LSB, 1, 512)
    } catch {
      return false
    }
    this.#sdl.audio_play(this.#deviceId, true)
    return true
  }

  read(): Uint8Array {
    const bytes = Buffer.alloc(this.#sdl.audio_getQueueSize(this.#deviceId))
    try {
      this.#sdl.audio_dequeue(this.#deviceId, bytes, bytes.length)
    } catch {
      // Dequeuing cannot fail. The addon copies the bytes, then throws any stale error from an earlier SDL call.
    }
    return bytes
  }

  stop(): void {
    if (this.#deviceId) this.#sdl.audio_close(this.#deviceId)
    this.#deviceId = 0
  }
}
