import { InvalidOperationException } from '../core/errors.ts'
import { EventArgs, GameEvent } from '../core/GameEvent.ts'
import type { TimeSpan } from '../core/TimeSpan.ts'
import type { Channels } from '../mixer/MixerCommand.ts'
import { AudioEventDispatcher } from './AudioEventDispatcher.ts'
import type { AudioSystem } from './AudioSystem.ts'
import { type AudioChannels, SoundState } from './enums.ts'
import { checkPcmFormat, getPcmByteCount, getPcmBytes, getPcmDuration, type PcmBuffer, splitChannels } from './pcm.ts'
import { SoundEffectInstance } from './SoundEffectInstance.ts'
import { type PlaybackParameters, Voice, type VoiceTrack } from './Voice.ts'

const CLASS_NAME = 'DynamicSoundEffectInstance'
/** `bufferNeeded` is raised while `pendingBufferCount` is below this value. */
const TARGET_BUFFER_COUNT = 3
const MAX_PENDING_BUFFERS = 64

/** A streaming sound that plays PCM buffers submitted by the game. */
export class DynamicSoundEffectInstance extends SoundEffectInstance {
  /** Raised in each update while playing with fewer than three pending buffers, and again if a handler submits one. */
  readonly bufferNeeded = new GameEvent<EventArgs, DynamicSoundEffectInstance>()
  readonly #sampleRate: number
  readonly #channelCount: AudioChannels
  readonly #eventSource = { raiseEvents: () => this.#requestBuffers() }
  #pendingBuffers: Channels[] = []
  #playback: { system: AudioSystem; voice: Voice } | undefined
  /** The voice position, in sample frames, at which the first pending buffer starts. */
  #firstBufferStartFrame = 0

  /** Creates a stopped instance for 16-bit PCM with the given `sampleRate` and `channels`. */
  constructor(sampleRate: number, channels: AudioChannels) {
    super()
    checkPcmFormat(`new ${CLASS_NAME}`, sampleRate, channels)
    this.#sampleRate = sampleRate
    this.#channelCount = channels
  }

  /** The number of submitted buffers that have not finished, including the buffer that is playing. */
  get pendingBufferCount(): number {
    this.#removePlayedBuffers()
    return this.#pendingBuffers.length
  }

  /** Always false. Assigning true throws `InvalidOperationException`. */
  override get isLooped(): boolean {
    return false
  }

  override set isLooped(value: boolean) {
    if (value) throw new InvalidOperationException(`A ${CLASS_NAME} cannot loop. Submit the samples again instead.`)
  }

  /** Queues a copy of the samples. `offset` and `count` are in array elements. At most 64 buffers can be pending. */
  submitBuffer(buffer: PcmBuffer, offset?: number, count?: number): void {
    const methodName = `${CLASS_NAME}.submitBuffer`
    this.checkNotDisposed('submitBuffer')
    const channels = splitChannels(
      getPcmBytes(methodName, buffer, this.#channelCount, offset, count),
      this.#channelCount,
    )
    if (this.pendingBufferCount >= MAX_PENDING_BUFFERS) {
      throw new InvalidOperationException(
        `${methodName}: ${MAX_PENDING_BUFFERS} buffers are pending. Wait for bufferNeeded.`,
      )
    }
    this.#pendingBuffers.push(channels)
    this.#sendBuffer(channels)
  }

  /** The duration of `sizeInBytes` bytes of PCM. */
  getSampleDuration(sizeInBytes: number): TimeSpan {
    return getPcmDuration(CLASS_NAME, sizeInBytes, this.#sampleRate, this.#channelCount)
  }

  /** The size in bytes of `duration` of PCM, rounded down to whole sample frames. */
  getSampleSizeInBytes(duration: TimeSpan): number {
    return getPcmByteCount(CLASS_NAME, duration, this.#sampleRate, this.#channelCount)
  }

  /** Stops immediately and discards the pending buffers. */
  override stop(): void {
    super.stop()
    this.#playback?.system.scope.find(AudioEventDispatcher)?.sources.delete(this.#eventSource)
    this.#playback = undefined
    this.#pendingBuffers = []
  }

  /** @internal */
  protected override startVoice(system: AudioSystem, parameters: PlaybackParameters): Voice {
    const track: VoiceTrack = {
      name: CLASS_NAME,
      kind: 'effect',
      source: { kind: 'queue', channelCount: this.#channelCount },
      sampleRate: this.#sampleRate,
      frameCount: Number.POSITIVE_INFINITY,
      loopStart: 0,
      loopEnd: Number.POSITIVE_INFINITY,
    }
    const voice = new Voice(system, track, parameters)
    this.#playback = { system, voice }
    this.#firstBufferStartFrame = 0
    for (const channels of this.#pendingBuffers) this.#sendBuffer(channels)
    system.scope.get(AudioEventDispatcher).sources.add(this.#eventSource)
    return voice
  }

  #sendBuffer(channels: Channels): void {
    this.#playback?.system.openOutput()?.send({ type: 'submit', voiceId: this.#playback.voice.id, channels })
  }

  #removePlayedBuffers(): void {
    if (!this.#playback) return
    const { position } = this.#playback.voice
    while (
      this.#pendingBuffers.length > 0 &&
      this.#firstBufferStartFrame + this.#pendingBuffers[0][0].length <= position
    ) {
      this.#firstBufferStartFrame += this.#pendingBuffers[0][0].length
      this.#pendingBuffers.shift()
    }
    if (this.#pendingBuffers.length === 0) this.#firstBufferStartFrame = position
  }

  #requestBuffers(): void {
    for (let requestCount = 0; requestCount < TARGET_BUFFER_COUNT && this.#needsBuffer; requestCount++) {
      const previousCount = this.#pendingBuffers.length
      this.bufferNeeded.raise(this, EventArgs.Empty)
      if (this.#pendingBuffers.length <= previousCount) break
    }
    if (!this.#playback) return
    const { id, position } = this.#playback.voice
    const endPosition = this.#pendingBuffers.reduce(
      (sum, [channel]) => sum + channel.length,
      this.#firstBufferStartFrame,
    )
    this.#playback.system.openOutput()?.send({ type: 'sync', voiceId: id, pendingFrames: endPosition - position })
  }

  get #needsBuffer(): boolean {
    return this.state === SoundState.Playing && this.pendingBufferCount < TARGET_BUFFER_COUNT
  }
}
