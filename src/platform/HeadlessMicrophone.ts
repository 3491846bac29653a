import { concatBytes } from '../core/bytes.ts'
import type { IPlatformMicrophone } from './IPlatformAudio.ts'

/** A mock microphone that captures the samples passed to `hear`. */
export class HeadlessMicrophone implements IPlatformMicrophone {
  /** The value of `Microphone.name`. */
  readonly name: string
  /** In hertz. */
  readonly sampleRate: number = 44_100
  #capturedChunks: Uint8Array[] | undefined

  constructor(name: string) {
    this.name = name
  }

  /** Captures the mono `samples`. Ignored unless the game has started the microphone. */
  hear(samples: Int16Array): void {
    this.#capturedChunks?.push(new Uint8Array(Int16Array.from(samples).buffer))
  }

  /** Starts recording. */
  start(): boolean {
    this.#capturedChunks = []
    return true
  }

  /** Returns the bytes captured since the previous call. */
  read(): Uint8Array {
    return concatBytes(this.#capturedChunks?.splice(0) ?? [])
  }

  /** Stops recording. */
  stop(): void {
    this.#capturedChunks = undefined
  }
}
