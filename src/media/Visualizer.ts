import { StreamSource } from '../mixer/sources.ts'
import type { ISongFile } from '../platform/IHost.ts'
import type { VisualizationData } from './VisualizationData.ts'

const WINDOW_FRAMES = 1024
const [MIN_FREQUENCY_HERTZ, MAX_FREQUENCY_HERTZ] = [20, 20_000]
const RANGE_DECIBELS = 60

/** Decodes a song separately from the mixer, at the game-time position, so the visualization data is deterministic. */
export class Visualizer {
  readonly #file: ISongFile
  readonly #source: StreamSource
  /** The `WINDOW_FRAMES` sample frames that start at `#position`. */
  readonly #channels: Float64Array[]
  readonly #windowedSamples = new Float32Array(WINDOW_FRAMES)
  #position = -WINDOW_FRAMES

  constructor(file: ISongFile) {
    this.#file = file
    this.#source = new StreamSource(file.createStream())
    this.#channels = Array.from({ length: this.#source.channelCount }, () => new Float64Array(WINDOW_FRAMES))
  }

  fillData(data: VisualizationData, position: number): void {
    this.#seekWindow(Math.floor(position))
    const [left, right = left] = this.#channels
    for (let i = 0; i < WINDOW_FRAMES; i++) {
      const sample = (left[i] + right[i]) / 2
      if (i < data.samples.length) data.samples[i] = sample
      this.#windowedSamples[i] = sample * Math.sin((Math.PI * i) / WINDOW_FRAMES) ** 2
    }
    data.frequencies.forEach((_, band, { length }) => {
      const hertz = MIN_FREQUENCY_HERTZ * (MAX_FREQUENCY_HERTZ / MIN_FREQUENCY_HERTZ) ** (band / (length - 1))
      const level = 1 + (20 * Math.log10(this.#measureAmplitude(hertz / this.#file.sampleRate))) / RANGE_DECIBELS
      data.frequencies[band] = Math.max(0, Math.min(1, level))
    })
  }

  dispose(): void {
    this.#source.close()
  }

  #seekWindow(position: number): void {
    const frameDelta = position - this.#position + (position < this.#position ? this.#file.frameCount : 0)
    const newFrameCount = Math.min(frameDelta, WINDOW_FRAMES)
    this.#source.read([], 0, frameDelta - newFrameCount, true)
    for (const channel of this.#channels) channel.copyWithin(0, newFrameCount)
    this.#source.read(this.#channels, WINDOW_FRAMES - newFrameCount, newFrameCount, true)
    this.#position = position
  }

  /** Uses the Goertzel algorithm, which unlike an FFT accepts any `frequency`, in cycles per sample frame. */
  #measureAmplitude(frequency: number): number {
    if (frequency >= 0.5) return 0
    const coefficient = 2 * Math.cos(2 * Math.PI * frequency)
    let previousState = 0
    let secondPreviousState = 0
    for (let i = 0; i < WINDOW_FRAMES; i++) {
      const currentState = this.#windowedSamples[i] + coefficient * previousState - secondPreviousState
      secondPreviousState = previousState
      previousState = currentState
    }
    return (
      (4 *
        Math.sqrt(
          Math.abs(previousState ** 2 + secondPreviousState ** 2 - coefficient * previousState * secondPreviousState),
        )) /
      WINDOW_FRAMES
    )
  }
}
