import type { Channels, Clip, FrameTarget, StreamDescriptor } from './MixerCommand.ts'
import { SampleRing } from './SampleRing.ts'

/** A sequential reader of a voice's sample frames. */
export interface SampleSource {
  readonly channelCount: number
  /** Whether the source has reached its end. */
  readonly isFinished: boolean
  /** Copies up to `count` frames into `target` at `targetOffset`, and returns the number copied. */
  read(target: FrameTarget, targetOffset: number, count: number, isLooped: boolean): number
  close?(): void
}

export function copyFrames(
  source: Channels,
  sourceOffset: number,
  target: FrameTarget,
  targetOffset: number,
  count: number,
): void {
  for (let channel = 0; channel < target.length; channel++) {
    target[channel].set(source[channel].subarray(sourceOffset, sourceOffset + count), targetOffset)
  }
}

export class ClipSource implements SampleSource {
  readonly channelCount: number
  isFinished = false
  readonly #clip: Clip
  #position = 0

  constructor(clip: Clip) {
    this.#clip = clip
    this.channelCount = clip.channels.length
  }

  read(target: FrameTarget, targetOffset: number, count: number, isLooped: boolean): number {
    const { channels, loopStart, loopEnd } = this.#clip
    let framesRead = 0
    while (framesRead < count && !this.isFinished) {
      if (isLooped && this.#position === loopEnd) this.#position = loopStart
      const end = isLooped && this.#position < loopEnd ? loopEnd : channels[0].length
      const frameCount = Math.min(count - framesRead, end - this.#position)
      copyFrames(channels, this.#position, target, targetOffset + framesRead, frameCount)
      this.#position += frameCount
      framesRead += frameCount
      this.isFinished = frameCount === 0
    }
    return framesRead
  }
}

export class StreamSource implements SampleSource {
  readonly channelCount: number
  isFinished = false
  readonly #ring: SampleRing
  readonly #frameCount: number
  readonly #refillRing: (() => void) | undefined
  #position = 0

  constructor({ channelCount, frameCount, ring, refillRing }: StreamDescriptor) {
    this.channelCount = channelCount
    this.#ring = new SampleRing(ring)
    this.#frameCount = frameCount
    this.#refillRing = refillRing
  }

  read(target: FrameTarget, targetOffset: number, count: number, isLooped: boolean): number {
    if (this.isFinished) return 0
    let frameCount = isLooped ? count : Math.min(count, this.#frameCount - this.#position)
    if (target.length > 0) {
      if (this.#ring.readableFrames < frameCount) this.#refillRing?.()
      frameCount = Math.max(0, Math.min(frameCount, this.#ring.readableFrames))
    }
    this.#ring.read(target, targetOffset, frameCount)
    this.isFinished = !isLooped && this.#position + frameCount === this.#frameCount
    this.#position = (this.#position + frameCount) % this.#frameCount
    return frameCount
  }

  close(): void {
    this.#ring.close()
  }
}
