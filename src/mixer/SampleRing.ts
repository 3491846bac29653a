import type { Channels, FrameTarget } from './MixerCommand.ts'

/** The capacity in frames: two thirds of a second at 48 kHz. */
const CAPACITY_FRAMES = 1 << 15
const INDEX_MASK = CAPACITY_FRAMES - 1
const [WRITE_POSITION, READ_POSITION, CLOSED_FLAG] = [0, 1, 2]
const HEADER_BYTES = 12

/**
 * A single-producer, single-consumer ring buffer from a decoder to the mixer. The reader may skip past the write
 * position, and the writer then catches up. Both positions wrap at 32 bits, so only their difference is meaningful.
 */
export class SampleRing {
  /** The required size of `memory`. */
  static readonly byteLength = HEADER_BYTES + 2 * CAPACITY_FRAMES * 4
  readonly #header: Int32Array
  readonly #channels: Channels

  /** `memory` must be shared only if the reader and the writer are on different threads. */
  constructor(memory: ArrayBufferLike) {
    this.#header = new Int32Array(memory, 0, 3)
    this.#channels = [0, 1].map(
      (channel) => new Float32Array(memory, HEADER_BYTES + channel * CAPACITY_FRAMES * 4, CAPACITY_FRAMES),
    )
  }

  /** The number of readable frames. Negative after a skip past the write position. */
  get readableFrames(): number {
    return (Atomics.load(this.#header, WRITE_POSITION) - Atomics.load(this.#header, READ_POSITION)) | 0
  }

  /** The number of writable frames. */
  get writableFrames(): number {
    return CAPACITY_FRAMES - this.readableFrames
  }

  /** Whether the reader has finished. */
  get isClosed(): boolean {
    return Atomics.load(this.#header, CLOSED_FLAG) === 1
  }

  close(): void {
    Atomics.store(this.#header, CLOSED_FLAG, 1)
  }

  /** Appends `frameCount` frames of `channels`, starting at `sourceOffset`. */
  write(channels: Channels, sourceOffset: number, frameCount: number): void {
    const start = Atomics.load(this.#header, WRITE_POSITION)
    for (let channel = 0; channel < channels.length; channel++) {
      const source = channels[channel]
      const ring = this.#channels[channel]
      for (let i = 0; i < frameCount; i++) ring[(start + i) & INDEX_MASK] = source[sourceOffset + i]
    }
    Atomics.add(this.#header, WRITE_POSITION, frameCount)
  }

  /** Consumes `frameCount` frames, and copies them into `channels` at `targetOffset`. */
  read(channels: FrameTarget, targetOffset: number, frameCount: number): void {
    const start = Atomics.load(this.#header, READ_POSITION)
    for (let channel = 0; channel < channels.length; channel++) {
      const target = channels[channel]
      const ring = this.#channels[channel]
      for (let i = 0; i < frameCount; i++) target[targetOffset + i] = ring[(start + i) & INDEX_MASK]
    }
    Atomics.add(this.#header, READ_POSITION, frameCount)
  }
}
