import { checkInstance, checkInteger, checkNumber, checkString } from '../core/checks.ts'
import type { IDisposable } from '../core/IDisposable.ts'
import { reportSkippedData } from '../core/reportSkippedData.ts'
import { TimeSpan } from '../core/TimeSpan.ts'
import { getHost } from '../platform/currentHost.ts'
import type { DecodedSound } from '../platform/IHost.ts'
import { PlatformScope } from '../platform/PlatformScope.ts'
import { AudioSystem } from './AudioSystem.ts'
import type { AudioChannels } from './enums.ts'
import { checkPcmFormat, getPcmByteCount, getPcmBytes, getPcmDuration, type PcmBuffer, splitChannels } from './pcm.ts'
import { SoundData } from './SoundData.ts'
import { SoundEffectInstance } from './SoundEffectInstance.ts'

/** A sound that is fully decoded in memory. For music, use a `Song`. */
export class SoundEffect implements IDisposable {
  readonly #data: SoundData
  #duration: TimeSpan

  /** Creates a sound from a copy of 16-bit PCM samples. */
  constructor(buffer: PcmBuffer, sampleRate: number, channels: AudioChannels)
  /**
   * Creates a sound from a range of `buffer`. `offset` and `count` are in array elements, `loopStart` and `loopLength`
   * in sample frames. A `loopLength` of 0 extends the loop to the end.
   */
  constructor(
    buffer: PcmBuffer,
    offset: number,
    count: number,
    sampleRate: number,
    channels: AudioChannels,
    loopStart: number,
    loopLength: number,
  )
  /** @internal */
  constructor(data: SoundData)
  constructor(source: PcmBuffer | SoundData, ...args: number[]) {
    this.#data = source instanceof SoundData ? source : new SoundData(decodePcm(source, args))
    this.#duration = getDuration(this.#data.getDecodedSound('new SoundEffect'))
    // Opening the audio device is slow, so open it during loading instead of on the first `play`.
    PlatformScope.current?.get(AudioSystem).openOutput()
  }

  /** The volume of all sound effects, from 0 to 1. Defaults to 1. Does not affect songs. */
  static get masterVolume(): number {
    return getAudioSystem('masterVolume').masterVolume
  }

  static set masterVolume(value: number) {
    const system = getAudioSystem('masterVolume')
    if (value === system.masterVolume) return
    system.masterVolume = checkNumber('SoundEffect.masterVolume', value, 0, 1)
    for (const voice of system.voices) if (voice.isActive) voice.sendSettings()
  }

  /** The distance in world units up to which a 3D sound is at full volume. Defaults to 1. */
  static get distanceScale(): number {
    return getAudioSystem('distanceScale').distanceScale
  }

  static set distanceScale(value: number) {
    getAudioSystem('distanceScale').distanceScale = checkNumber('SoundEffect.distanceScale', value, 0)
  }

  /** Multiplies velocities in the Doppler shift. Defaults to 1; 0 disables the shift. */
  static get dopplerScale(): number {
    return getAudioSystem('dopplerScale').dopplerScale
  }

  static set dopplerScale(value: number) {
    getAudioSystem('dopplerScale').dopplerScale = checkNumber('SoundEffect.dopplerScale', value, 0)
  }

  /** The speed of sound for the Doppler shift, in world units per second. Defaults to 343.5. */
  static get speedOfSound(): number {
    return getAudioSystem('speedOfSound').speedOfSound
  }

  static set speedOfSound(value: number) {
    getAudioSystem('speedOfSound').speedOfSound = checkNumber('SoundEffect.speedOfSound', value, 0)
  }

  /** Decodes a WAV, Ogg Vorbis, MP3 or FLAC file. Throws `InvalidDataException` or `NotSupportedException`. */
  static fromStream(bytes: Uint8Array): SoundEffect {
    const sound = getHost().workers.decodeSound(checkInstance('SoundEffect.fromStream: bytes', bytes, Uint8Array))
    reportSkippedData('SoundEffect.fromStream', sound.skippedData)
    return SoundEffect.fromDecoded(sound, '')
  }

  /** The duration of `sizeInBytes` bytes of 16-bit PCM. */
  static getSampleDuration(sizeInBytes: number, sampleRate: number, channels: AudioChannels): TimeSpan {
    return getPcmDuration('SoundEffect', sizeInBytes, sampleRate, channels)
  }

  /** The size in bytes of `duration` of 16-bit PCM, rounded down to whole sample frames. */
  static getSampleSizeInBytes(duration: TimeSpan, sampleRate: number, channels: AudioChannels): number {
    return getPcmByteCount('SoundEffect', duration, sampleRate, channels)
  }

  /** @internal */
  static fromDecoded(decodedSound: DecodedSound, name: string): SoundEffect {
    return Object.assign(new SoundEffect(new SoundData(decodedSound)), { name })
  }

  /** The asset name of loaded content, and otherwise empty. */
  get name(): string {
    return this.#data.name
  }

  set name(value: string) {
    this.#data.name = checkString('SoundEffect.name', value)
  }

  /** The duration at a pitch of 0. */
  get duration(): TimeSpan {
    return this.#duration
  }

  /** Whether `dispose` has been called. */
  get isDisposed(): boolean {
    return !this.#data.decodedSound
  }

  /**
   * Plays the sound once, with `volume` from 0 to 1, `pitch` from -1 to 1 octave and `pan` from -1 (left) to 1 (right).
   * Returns false if 256 sounds are already playing.
   */
  play(volume = 1, pitch = 0, pan = 0): boolean {
    const methodName = 'SoundEffect.play'
    this.#data.getDecodedSound(methodName)
    checkNumber(`${methodName}: volume`, volume, 0, 1)
    checkNumber(`${methodName}: pitch`, pitch, -1, 1)
    checkNumber(`${methodName}: pan`, pan, -1, 1)
    const system = getAudioSystem('play')
    if (!system.hasFreeVoice()) return false
    this.#data.startVoice(methodName, system, { volume, pitch, pan, isLooped: false })
    return true
  }

  /** Creates a stopped instance, which supports looping and parameter changes during playback. */
  createInstance(): SoundEffectInstance {
    this.#data.getDecodedSound('SoundEffect.createInstance')
    return new SoundEffectInstance(this.#data)
  }

  /** @internal Replaces the samples with those of `other`, for looping voices and all later playbacks. */
  reloadFrom(other: SoundEffect): void {
    this.#data.replaceSamples(other.#data.getDecodedSound('SoundEffect.reloadFrom'))
    this.#duration = other.#duration
  }

  /** Stops every playback of this sound and disposes its instances. */
  dispose(): void {
    this.#data.dispose()
  }

  /** Calls `dispose`. */
  [Symbol.dispose](): void {
    this.dispose()
  }
}

function getAudioSystem(memberName: string): AudioSystem {
  return PlatformScope.requireCurrent(`SoundEffect.${memberName}`).get(AudioSystem)
}

function getDuration({ channels, sampleRate }: DecodedSound): TimeSpan {
  return TimeSpan.fromSeconds(channels[0].length / sampleRate)
}

function decodePcm(buffer: PcmBuffer, args: number[]): DecodedSound {
  const methodName = 'new SoundEffect'
  const [offset, count, sampleRate, channelCount, loopStart = 0, loopLength = 0] =
    args.length > 2 ? args : [0, buffer?.length, args[0], args[1]]
  checkPcmFormat(methodName, sampleRate, channelCount)
  const channels = splitChannels(getPcmBytes(methodName, buffer, channelCount, offset, count), channelCount)
  const frameCount = channels[0].length
  checkInteger(`${methodName}: loopStart`, loopStart, 0, frameCount - 1)
  checkInteger(`${methodName}: loopLength`, loopLength, 0, frameCount - loopStart)
  return { sampleRate, channels, loopStart, loopEnd: loopLength === 0 ? frameCount : loopStart + loopLength }
}
