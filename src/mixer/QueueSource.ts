import type { Channels, FrameTarget } from './MixerCommand.ts'
import { copyFrames, type SampleSource } from './sources.ts'

/** Playback speeds up when the lag exceeds the target latency by more than this tolerance. */
const LAG_TOLERANCE_SECONDS = 0.1
/** Above this lag, frames are skipped instead. */
const MAX_LAG_SECONDS = 0.5
const MAX_SPEED_CORRECTION = 0.05
/** The weight of one `syncClock` call in the moving average of the lag, which filters out frame-time jitter. */
const LAG_SMOOTHING_FACTOR = 0.05

/**
 * Plays the buffers that a game submits. The game and the audio device run on different clocks, so playback lags the
 * game by a target latency, and `speedFactor` compensates for the clock drift.
 */
export class QueueSource implements SampleSource {
  readonly channelCount: number
  readonly isFinished = false
  /** Multiplies the playback rate. Exactly 1 while the average lag is within tolerance. */
  speedFactor = 1
  readonly #buffers: Channels[] = []
  readonly #targetLatencySeconds: number
  readonly #framesPerSecond: number
  #position = 0
  #queuedFrames = 0
  /** The number of silent frames to output before the next buffer. */
  #prerollFrames = 0
  #averageLagSeconds = 0

  /** @param targetLatencySeconds 0 if the game and the mixer share one clock. */
  constructor(channelCount: number, framesPerSecond: number, targetLatencySeconds: number) {
    this.channelCount = channelCount
    this.#framesPerSecond = framesPerSecond
    this.#targetLatencySeconds = targetLatencySeconds
    this.#resetLatency()
  }

  submitBuffer(channels: Channels): void {
    this.#buffers.push(channels)
    this.#queuedFrames += channels[0].length
  }

  syncClock(pendingFrames: number): void {
    if (this.#targetLatencySeconds === 0 || pendingFrames === 0) return
    let lagSeconds = (this.#queuedFrames + this.#prerollFrames - pendingFrames) / this.#framesPerSecond
    if (lagSeconds > MAX_LAG_SECONDS) {
      this.read([], 0, Math.round((lagSeconds - this.#targetLatencySeconds) * this.#framesPerSecond))
      lagSeconds = this.#targetLatencySeconds
    }
    // Clamped, so that the outlier from one slow tick does not change the pitch.
    this.#averageLagSeconds +=
      LAG_SMOOTHING_FACTOR *
      Math.max(-this.#targetLatencySeconds, Math.min(this.#targetLatencySeconds, lagSeconds - this.#averageLagSeconds))
    const lagErrorSeconds =
      Math.min(0, this.#averageLagSeconds - this.#targetLatencySeconds / 2) +
      Math.max(0, this.#averageLagSeconds - this.#targetLatencySeconds - LAG_TOLERANCE_SECONDS)
    this.speedFactor = 1 + Math.max(-MAX_SPEED_CORRECTION, Math.min(MAX_SPEED_CORRECTION, lagErrorSeconds))
  }

  read(target: FrameTarget, targetOffset: number, count: number): number {
    let framesRead = this.#queuedFrames > 0 ? Math.min(count, this.#prerollFrames) : 0
    for (const channel of target) channel.fill(0, targetOffset, targetOffset + framesRead)
    this.#prerollFrames -= framesRead
    while (framesRead < count && this.#queuedFrames > 0) {
      const buffer = this.#buffers[0]
      const frameCount = Math.min(count - framesRead, buffer[0].length - this.#position)
      copyFrames(buffer, this.#position, target, targetOffset + framesRead, frameCount)
      framesRead += frameCount
      this.#queuedFrames -= frameCount
      this.#position = (this.#position + frameCount) % buffer[0].length
      if (this.#position === 0) this.#buffers.shift()
    }
    if (framesRead < count) this.#resetLatency()
    return framesRead
  }

  #resetLatency(): void {
    this.#prerollFrames = Math.round(this.#targetLatencySeconds * this.#framesPerSecond)
    this.#averageLagSeconds = this.#targetLatencySeconds
    this.speedFactor = 1
  }
}
