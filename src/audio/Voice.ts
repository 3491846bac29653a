import { TimeSpan } from '../core/TimeSpan.ts'
import type { SourceDescriptor, VoiceSettings } from '../mixer/MixerCommand.ts'
import type { AudioSystem } from './AudioSystem.ts'
import { type PlayedSound, SoundLog } from './SoundLog.ts'

/** The audio source of a voice, with its length and loop region in sample frames. */
export interface VoiceTrack {
  readonly name: string
  readonly kind: PlayedSound['kind']
  readonly source: SourceDescriptor
  readonly sampleRate: number
  readonly frameCount: number
  readonly loopStart: number
  readonly loopEnd: number
}

/** The playback parameters of a voice. */
export interface PlaybackParameters {
  /** The linear gain, from 0 to 1, before `masterVolume`. */
  readonly volume: number
  /** The pitch shift in octaves. */
  readonly pitch: number
  /** From -1 (left) to 1 (right). */
  readonly pan: number
  readonly isLooped: boolean
}

/** Prevents rounding error from delaying the end of a sound that ends exactly on a game tick. */
const END_TOLERANCE_TIME_SPAN_TICKS = 0.5

/**
 * The game-side state of one playback. `position` is computed from game time and never queried from the mixer, so the
 * states are identical with any audio device, with no device, and in a replay.
 */
export class Voice {
  readonly id: number
  readonly #system: AudioSystem
  #track: VoiceTrack
  #parameters: PlaybackParameters
  #isPaused = false
  #isStopped = false
  /** The playback position at the time `#baseTimeSpanTicks`. */
  #baseFramePosition = 0
  #baseTimeSpanTicks: number

  /** Starts playback. If `previousVoice` is given, the mixer starts this voice when `previousVoice` ends. */
  constructor(system: AudioSystem, track: VoiceTrack, parameters: PlaybackParameters, previousVoice?: Voice) {
    this.id = system.allocateVoiceId()
    this.#system = system
    this.#track = track
    this.#parameters = parameters
    this.#baseTimeSpanTicks = system.realTime.ticks
    const { name, kind, source } = track
    const { volume, pitch, pan } = parameters
    system.scope
      .find(SoundLog)
      ?.entries.push({ name, kind, time: new TimeSpan(this.#baseTimeSpanTicks), volume, pitch, pan })
    if (kind === 'effect') system.voices.add(this)
    system.openOutput()?.send({
      type: 'play',
      voiceId: this.id,
      source,
      settings: this.#settings,
      predecessorId: previousVoice?.id,
    })
  }

  /** Whether the voice is playing or paused. */
  get isActive(): boolean {
    return !this.#isStopped && this.position < this.#track.frameCount
  }

  get isPaused(): boolean {
    return this.#isPaused
  }

  /** The playback position, in sample frames. */
  get position(): number {
    const { frameCount, loopStart, loopEnd } = this.#track
    const elapsedTimeSpanTicks =
      this.#isPaused || this.#isStopped ? 0 : this.#system.realTime.ticks - this.#baseTimeSpanTicks
    const framesPerTimeSpanTick = this.#framesPerSecond / TimeSpan.TicksPerSecond
    const position = this.#baseFramePosition + elapsedTimeSpanTicks * framesPerTimeSpanTick
    if (this.#parameters.isLooped && this.#baseFramePosition < loopEnd && position >= loopEnd) {
      return loopStart + ((position - loopEnd) % (loopEnd - loopStart))
    }
    const isLooping = this.#parameters.isLooped && position < loopEnd
    return !isLooping && position + END_TOLERANCE_TIME_SPAN_TICKS * framesPerTimeSpanTick >= frameCount
      ? frameCount
      : position
  }

  setParameters(parameters: PlaybackParameters): void {
    const { volume, pitch, pan, isLooped } = this.#parameters
    if (
      volume === parameters.volume &&
      pitch === parameters.pitch &&
      pan === parameters.pan &&
      isLooped === parameters.isLooped
    )
      return
    this.#commitPosition()
    // The mixer lags behind game time, and must not loop a voice that has already ended in game time.
    this.#parameters = this.isActive ? parameters : { ...parameters, isLooped: false }
    this.sendSettings()
  }

  setPaused(isPaused: boolean): void {
    if (isPaused === this.#isPaused) return
    this.#commitPosition()
    this.#isPaused = isPaused
    this.sendSettings()
  }

  /** Restarts the voice with `track`. Does nothing unless the voice is active and looping. */
  restartLoop(track: VoiceTrack): void {
    if (!this.#parameters.isLooped || !this.isActive) return
    this.#track = track
    this.#baseFramePosition = 0
    this.#baseTimeSpanTicks = this.#system.realTime.ticks
    this.#system.openOutput()?.send({ type: 'play', voiceId: this.id, source: track.source, settings: this.#settings })
  }

  sendSettings(): void {
    this.#system.openOutput()?.send({ type: 'set', voiceId: this.id, settings: this.#settings })
  }

  stop(): void {
    if (this.#isStopped) return
    this.#isStopped = true
    this.#system.voices.delete(this)
    this.#system.openOutput()?.send({ type: 'stop', voiceId: this.id })
  }

  get #framesPerSecond(): number {
    return this.#track.sampleRate * 2 ** this.#parameters.pitch
  }

  get #settings(): VoiceSettings {
    const { volume, pan, isLooped } = this.#parameters
    const masterVolume = this.#track.kind === 'effect' ? this.#system.masterVolume : 1
    return { volume: volume * masterVolume, pan, rate: this.#framesPerSecond, isLooped, isPaused: this.#isPaused }
  }

  #commitPosition(): void {
    this.#baseFramePosition = this.position
    this.#baseTimeSpanTicks = this.#system.realTime.ticks
  }
}
