import type { MixerCommand, SourceDescriptor } from './MixerCommand.ts'
import { MixerVoice } from './MixerVoice.ts'
import { QueueSource } from './QueueSource.ts'
import { BUS_FRAMES, bus, prepareResampling } from './resample.ts'
import { ClipSource, type SampleSource, StreamSource } from './sources.ts'

/** Mixes voices into stereo samples. The caller provides the timing: the audio device's thread, or a virtual clock. */
export class Mixer {
  readonly #voices = new Map<number, MixerVoice>()
  readonly #targetLatencySeconds: number

  /** @param targetLatencySeconds The delay of submitted buffers, which absorbs the jitter of a real-time game loop. */
  constructor(targetLatencySeconds = 0) {
    this.#targetLatencySeconds = targetLatencySeconds
  }

  get isIdle(): boolean {
    return this.#voices.size === 0
  }

  applyCommand(command: MixerCommand): void {
    const voice = this.#voices.get(command.voiceId)
    if (command.type === 'play') {
      const { source, settings, predecessorId } = command
      this.#voices.set(
        command.voiceId,
        new MixerVoice(this.#createSource(source, settings.rate), settings, predecessorId),
      )
    } else if (command.type === 'set') {
      voice?.applySettings(command.settings)
    } else if (command.type === 'stop') {
      voice?.stop()
    } else if (voice?.source instanceof QueueSource) {
      if (command.type === 'submit') voice.source.submitBuffer(command.channels)
      else voice.source.syncClock(command.pendingFrames)
    }
  }

  /** Writes the frames [`start`, `end`) of `output` as interleaved stereo. With `null`, only advances the voices. */
  render(output: Float32Array | null, start: number, end: number): void {
    if (!output) {
      this.#renderVoices(end - start, false)
      return
    }
    prepareResampling()
    for (let offset = start; offset < end; offset += BUS_FRAMES) {
      const frameCount = Math.min(BUS_FRAMES, end - offset)
      bus.fill(0)
      this.#renderVoices(frameCount, true)
      for (let i = 0; i < 2 * frameCount; i++) output[2 * offset + i] = Math.max(-1, Math.min(1, bus[i]))
    }
  }

  /** Removes every voice immediately and closes its source, which stops the stream decoders. */
  clear(): void {
    for (const id of this.#voices.keys()) this.#removeVoice(id)
  }

  #renderVoices(frameCount: number, writesOutput: boolean): void {
    this.#voices.forEach((voice, id) => {
      if (voice.predecessorId === undefined || !this.#voices.has(voice.predecessorId))
        voice.render(frameCount, writesOutput)
      if (voice.isFinished) this.#removeVoice(id)
    })
  }

  #removeVoice(id: number): void {
    this.#voices.get(id)?.source.close?.()
    this.#voices.delete(id)
  }

  #createSource(source: SourceDescriptor, rate: number): SampleSource {
    if (source.kind === 'clip') return new ClipSource(source.clip)
    if (source.kind === 'stream') return new StreamSource(source)
    return new QueueSource(source.channelCount, rate, this.#targetLatencySeconds)
  }
}
