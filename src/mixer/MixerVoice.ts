import type { FrameTarget, VoiceSettings } from './MixerCommand.ts'
import { QueueSource } from './QueueSource.ts'
import { mixMono, mixStereo, type VoiceState, WINDOW_FRAMES, windows } from './resample.ts'
import type { SampleSource } from './sources.ts'

/** The mixer's output sample rate, in hertz. */
export const MIX_RATE = 48_000
/** A gain change is ramped over 5 ms, because a step causes an audible click. */
const RAMP_FRAMES = 240
/** The number of source frames that contribute to one resampled frame. */
const TAP_COUNT = 4
const MAX_RESAMPLING_STEP = 64

/** One playing sound. Resamples `source` with a cubic spline, and adds the result to `bus`. */
export class MixerVoice implements VoiceState {
  position = 0
  readonly gains = new Float64Array(4)
  readonly slopes = new Float64Array(4)
  readonly source: SampleSource
  /** The id of a voice that must finish before this voice starts. */
  readonly predecessorId: number | undefined
  #settings: VoiceSettings
  #isStopping = false
  /** The first frames of the next window. Initially one silent frame, because the spline reads one frame back. */
  readonly #history = new Float64Array(2 * TAP_COUNT)
  #filledFrames = 1
  /** The number of zero frames at the end of the window that `source` did not supply. */
  #paddingFrames = 0
  readonly #targetGains = new Float64Array(4)
  #remainingRampFrames = 0
  #hasRendered = false

  constructor(source: SampleSource, settings: VoiceSettings, predecessorId: number | undefined) {
    this.source = source
    this.predecessorId = predecessorId
    this.#settings = settings
    this.applySettings(settings)
  }

  get isFinished(): boolean {
    if (this.#isStopping && this.#remainingRampFrames === 0) return true
    return this.source.isFinished && this.#paddingFrames === this.#filledFrames
  }

  applySettings(settings: VoiceSettings): void {
    this.#settings = settings
    const volume = settings.isPaused || this.#isStopping ? 0 : settings.volume
    const leftPan = Math.max(0, -settings.pan)
    const rightPan = Math.max(0, settings.pan)
    // As in XNA, a pan of 0 has full gain in both channels, and a panned stereo source is downmixed into one channel.
    const crossfeed = this.source.channelCount === 2 ? 0.5 : 0
    const targetGains = this.#targetGains
    targetGains[0] = volume * (1 - rightPan - crossfeed * leftPan)
    targetGains[1] = volume * crossfeed * leftPan
    targetGains[2] = volume * crossfeed * rightPan
    targetGains[3] = volume * (1 - leftPan - crossfeed * rightPan)
    for (let i = 0; i < 4; i++) this.slopes[i] = (targetGains[i] - this.gains[i]) / RAMP_FRAMES
    this.#remainingRampFrames = RAMP_FRAMES
    if (!this.#hasRendered) this.#advanceRamp(RAMP_FRAMES)
  }

  stop(): void {
    this.#isStopping = true
    this.applySettings(this.#settings)
  }

  /** Advances by `outputFrameCount`. If `writesOutput` is true, also adds the frames to the start of `bus`. */
  render(outputFrameCount: number, writesOutput: boolean): void {
    const speedFactor = this.source instanceof QueueSource ? this.source.speedFactor : 1
    const step = Math.min(MAX_RESAMPLING_STEP, (this.#settings.rate * speedFactor) / MIX_RATE)
    const sampleWindow = windows[this.source.channelCount]
    for (let offset = 0; offset < outputFrameCount && !this.isFinished; ) {
      if (this.#settings.isPaused && this.#remainingRampFrames === 0) return
      let frameCount = Math.min(outputFrameCount - offset, this.#remainingRampFrames || outputFrameCount)
      this.#restoreHistory(sampleWindow)
      if (writesOutput) {
        frameCount = Math.min(frameCount, Math.floor((WINDOW_FRAMES - 2 * TAP_COUNT) / step))
        this.#fillWindow(sampleWindow, Math.floor(this.position + frameCount * step) + TAP_COUNT)
        const mixWindow = sampleWindow.length === 1 ? mixMono : mixStereo
        mixWindow(this, step, offset, offset + frameCount)
      }
      this.position += frameCount * step
      this.#saveHistory(sampleWindow)
      this.#advanceRamp(frameCount)
      this.#hasRendered = true
      offset += frameCount
    }
  }

  #restoreHistory(sampleWindow: FrameTarget): void {
    for (let channel = 0; channel < sampleWindow.length; channel++) {
      for (let i = 0; i < this.#filledFrames; i++) sampleWindow[channel][i] = this.#history[channel * TAP_COUNT + i]
    }
  }

  #fillWindow(sampleWindow: FrameTarget, requestedFrames: number): void {
    // After an underrun, new source frames overwrite the padding that has not been played.
    const overwrittenFrames = Math.min(
      this.#paddingFrames,
      Math.max(0, this.#filledFrames - 1 - Math.ceil(this.position)),
    )
    const startOffset = this.#filledFrames - overwrittenFrames
    const framesRead = this.source.read(
      sampleWindow,
      startOffset,
      requestedFrames - startOffset,
      this.#settings.isLooped,
    )
    if (startOffset + framesRead < requestedFrames)
      for (const channel of sampleWindow) channel.fill(0, startOffset + framesRead, requestedFrames)
    this.#paddingFrames =
      requestedFrames - startOffset - framesRead + (framesRead > 0 ? 0 : this.#paddingFrames - overwrittenFrames)
    this.#filledFrames = requestedFrames
  }

  /** Discards the frames before `position`, and copies the remaining frames of `sampleWindow` to `#history`. */
  #saveHistory(sampleWindow: FrameTarget): void {
    const consumedFrames = Math.floor(this.position)
    this.position -= consumedFrames
    if (consumedFrames > this.#filledFrames)
      this.source.read([], 0, consumedFrames - this.#filledFrames, this.#settings.isLooped)
    this.#filledFrames = Math.max(0, this.#filledFrames - consumedFrames)
    this.#paddingFrames = Math.min(this.#paddingFrames, this.#filledFrames)
    for (let channel = 0; channel < sampleWindow.length; channel++) {
      for (let i = 0; i < this.#filledFrames; i++)
        this.#history[channel * TAP_COUNT + i] = sampleWindow[channel][consumedFrames + i]
    }
  }

  #advanceRamp(frameCount: number): void {
    if (this.#remainingRampFrames === 0) return
    this.#remainingRampFrames -= frameCount
    if (this.#remainingRampFrames === 0) this.slopes.fill(0)
    for (let i = 0; i < 4; i++) this.gains[i] = this.#targetGains[i] - this.slopes[i] * this.#remainingRampFrames
  }
}
