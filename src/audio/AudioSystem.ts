import type { IPlatformAudioOutput } from '../platform/IPlatformAudio.ts'
import type { PlatformScope } from '../platform/PlatformScope.ts'
import { RealTimeCounter } from '../platform/RealTimeCounter.ts'

/** The maximum number of sound effects that can play simultaneously. */
export const MAX_VOICES = 256

interface ActiveVoice {
  readonly isActive: boolean
  /** Sends the voice's settings to the mixer, after a change of `masterVolume`. */
  sendSettings(): void
  stop(): void
}

/** The sound effect state of one game: XNA's static settings, the active voices and the audio output. */
export class AudioSystem {
  masterVolume = 1
  distanceScale = 1
  dopplerScale = 1
  speedOfSound = 343.5
  readonly scope: PlatformScope
  readonly realTime: RealTimeCounter
  readonly voices = new Set<ActiveVoice>()
  #output: IPlatformAudioOutput | null | undefined
  #lastVoiceId = 0

  constructor(scope: PlatformScope) {
    this.scope = scope
    this.realTime = scope.get(RealTimeCounter)
  }

  /** Opens the output on the first call. Returns `null` if there is no device or the game is disposed. */
  openOutput(): IPlatformAudioOutput | null {
    if (this.#output === undefined) this.#output = this.scope.platform.audio.openOutput()
    return this.#output
  }

  allocateVoiceId(): number {
    return ++this.#lastVoiceId
  }

  /** Whether fewer than `MAX_VOICES` voices are active. Removes finished voices when `voices` is full. */
  hasFreeVoice(): boolean {
    if (this.voices.size < MAX_VOICES) return true
    for (const voice of this.voices) if (!voice.isActive) this.voices.delete(voice)
    return this.voices.size < MAX_VOICES
  }

  dispose(): void {
    for (const voice of this.voices) voice.stop()
    this.#output = null
  }
}
