import { ObjectDisposedException } from '../core/errors.ts'
import type { DecodedSound } from '../platform/IHost.ts'
import type { AudioSystem } from './AudioSystem.ts'
import { type PlaybackParameters, Voice, type VoiceTrack } from './Voice.ts'

/** The samples and voices that a `SoundEffect` shares with its instances. */
export class SoundData {
  name = ''
  /** Undefined after `dispose`. */
  decodedSound: DecodedSound | undefined
  readonly #voices = new Set<Voice>()

  constructor(decodedSound: DecodedSound) {
    this.decodedSound = decodedSound
  }

  /** Returns `decodedSound`. Throws an error that names `methodName` if the sound is disposed. */
  getDecodedSound(methodName: string): DecodedSound {
    if (this.decodedSound) return this.decodedSound
    throw new ObjectDisposedException(
      `${methodName}: the sound '${this.name}' is disposed, or its ContentManager was unloaded`,
    )
  }

  startVoice(methodName: string, system: AudioSystem, parameters: PlaybackParameters): Voice {
    const voice = new Voice(system, this.#createTrack(this.getDecodedSound(methodName)), parameters)
    for (const existingVoice of this.#voices) if (!existingVoice.isActive) this.#voices.delete(existingVoice)
    this.#voices.add(voice)
    return voice
  }

  /** Restarts looping voices with `decodedSound`, because they would otherwise play the old samples indefinitely. */
  replaceSamples(decodedSound: DecodedSound): void {
    this.decodedSound = decodedSound
    for (const voice of this.#voices) voice.restartLoop(this.#createTrack(decodedSound))
  }

  dispose(): void {
    for (const voice of this.#voices) voice.stop()
    this.#voices.clear()
    this.decodedSound = undefined
  }

  #createTrack(clip: DecodedSound): VoiceTrack {
    const { sampleRate, channels, loopStart, loopEnd } = clip
    const source = { kind: 'clip', clip } as const
    return { name: this.name, kind: 'effect', source, sampleRate, frameCount: channels[0].length, loopStart, loopEnd }
  }
}
