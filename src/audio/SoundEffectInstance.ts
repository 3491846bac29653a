import { checkInstance, checkNumber } from '../core/checks.ts'
import { ArgumentException, ObjectDisposedException } from '../core/errors.ts'
import type { IDisposable } from '../core/IDisposable.ts'
import { MathHelper } from '../math/MathHelper.ts'
import { Vector3 } from '../math/Vector3.ts'
import { PlatformScope } from '../platform/PlatformScope.ts'
import { AudioEmitter } from './AudioEmitter.ts'
import { AudioListener } from './AudioListener.ts'
import { AudioSystem, MAX_VOICES } from './AudioSystem.ts'
import { SoundState } from './enums.ts'
import { InstancePlayLimitException } from './errors.ts'
import type { SoundData } from './SoundData.ts'
import type { PlaybackParameters, Voice } from './Voice.ts'

/** A sound that can be looped, paused and modified during playback. Created by `SoundEffect.createInstance`. */
export class SoundEffectInstance implements IDisposable {
  readonly #data: SoundData | undefined
  #voice: Voice | undefined
  #spatialParameters: SpatialParameters | undefined
  #volume = 1
  #pitch = 0
  #pan = 0
  #isLooped = false
  #isExitingLoop = false
  #isDisposed = false

  /** @internal */
  constructor(data?: SoundData) {
    this.#data = data
  }

  /** Whether this instance or its `SoundEffect` is disposed. */
  get isDisposed(): boolean {
    return this.#isDisposed || (this.#data !== undefined && !this.#data.decodedSound)
  }

  /** The playback state. Derived from game time, so it is deterministic. */
  get state(): SoundState {
    if (!this.#voice?.isActive) return SoundState.Stopped
    return this.#voice.isPaused ? SoundState.Paused : SoundState.Playing
  }

  /** The volume, from 0 to 1. Defaults to 1. */
  get volume(): number {
    return this.#volume
  }

  set volume(value: number) {
    this.#volume = checkNumber('SoundEffectInstance.volume', value, 0, 1)
    this.#applyParameters()
  }

  /** The pitch shift in octaves, from -1 to 1. Also changes the playback speed. */
  get pitch(): number {
    return this.#pitch
  }

  set pitch(value: number) {
    this.#pitch = checkNumber('SoundEffectInstance.pitch', value, -1, 1)
    this.#applyParameters()
  }

  /** The stereo position, from -1 (left) to 1 (right). Ignored after `apply3D`. */
  get pan(): number {
    return this.#pan
  }

  set pan(value: number) {
    this.#pan = checkNumber('SoundEffectInstance.pan', value, -1, 1)
    this.#applyParameters()
  }

  /** Whether the sound repeats until it is stopped. Defaults to false. */
  get isLooped(): boolean {
    return this.#isLooped
  }

  set isLooped(value: boolean) {
    this.#isLooped = Boolean(value)
    this.#applyParameters()
  }

  /** Starts a stopped sound from its beginning, or resumes a paused one. Throws when 256 sounds are playing. */
  play(): void {
    this.checkNotDisposed('play')
    if (this.#voice?.isActive) {
      this.#voice.setPaused(false)
      return
    }
    const system = PlatformScope.requireCurrent('SoundEffectInstance.play').get(AudioSystem)
    if (!system.hasFreeVoice()) {
      throw new InstancePlayLimitException(
        `SoundEffectInstance.play: the limit of ${MAX_VOICES} simultaneous sounds is reached. Stop a sound first.`,
      )
    }
    this.#isExitingLoop = false
    this.#voice = this.startVoice(system, this.#parameters)
  }

  /** Pauses playback at the current position. */
  pause(): void {
    if (this.#voice?.isActive) this.#voice.setPaused(true)
  }

  /** The same as `play`. */
  resume(): void {
    this.play()
  }

  /** Stops playback. If `immediate` is false, a looping sound exits its loop and plays to its end. */
  stop(immediate = true): void {
    this.#isExitingLoop = true
    if (immediate || this.state === SoundState.Paused) this.#voice?.stop()
    else this.#applyParameters()
  }

  /** Computes attenuation, pan and Doppler shift from the current `emitter` and the nearest `listener`. */
  apply3D(listener: AudioListener | readonly AudioListener[], emitter: AudioEmitter): void {
    const methodName = 'SoundEffectInstance.apply3D'
    this.checkNotDisposed('apply3D')
    checkInstance(`${methodName}: emitter`, emitter, AudioEmitter)
    const system = PlatformScope.requireCurrent(methodName).get(AudioSystem)
    const candidates = [listener]
      .flat()
      .map((candidate) =>
        computeSpatialParameters(checkInstance(`${methodName}: listener`, candidate, AudioListener), emitter, system),
      )
    if (candidates.length === 0)
      throw new ArgumentException(`${methodName}: listener must contain at least one AudioListener`)
    this.#spatialParameters = candidates.reduce((loudestCandidate, candidate) =>
      candidate.gain > loudestCandidate.gain ? candidate : loudestCandidate,
    )
    this.#applyParameters()
  }

  /** Stops playback. The instance cannot be played again. */
  dispose(): void {
    this.stop()
    this.#isDisposed = true
  }

  /** Calls `dispose`. */
  [Symbol.dispose](): void {
    this.dispose()
  }

  /** @internal */
  protected startVoice(system: AudioSystem, parameters: PlaybackParameters): Voice | undefined {
    return this.#data?.startVoice('SoundEffectInstance.play', system, parameters)
  }

  /** @internal */
  protected checkNotDisposed(memberName: string): void {
    const methodName = `${this.constructor.name}.${memberName}`
    this.#data?.getDecodedSound(methodName)
    if (this.#isDisposed) throw new ObjectDisposedException(`${methodName}: the instance is disposed`)
  }

  get #parameters(): PlaybackParameters {
    const { gain = 1, pitch = 0, pan = this.#pan } = this.#spatialParameters ?? {}
    return {
      volume: this.#volume * gain,
      pitch: this.#pitch + pitch,
      pan,
      isLooped: this.#isLooped && !this.#isExitingLoop,
    }
  }

  #applyParameters(): void {
    this.#voice?.setParameters(this.#parameters)
  }
}

/** The gain, pan and pitch that 3D positioning applies to a sound. */
interface SpatialParameters {
  readonly gain: number
  readonly pan: number
  /** The Doppler shift, in octaves. */
  readonly pitch: number
}

/** `gain` is 1 up to `distanceScale`, and inversely proportional to the distance beyond it. */
function computeSpatialParameters(
  listener: AudioListener,
  emitter: AudioEmitter,
  system: AudioSystem,
): SpatialParameters {
  const offset = emitter.position.subtract(listener.position)
  const distance = offset.length()
  if (!(distance > 0)) return { gain: 1, pan: 0, pitch: 0 }
  const direction = offset.divide(distance)
  const right = Vector3.normalize(Vector3.cross(listener.forward, listener.up))

  const { speedOfSound, distanceScale } = system
  const dopplerScale = system.dopplerScale * emitter.dopplerScale
  const listenerRelativeSpeed = Math.max(0, speedOfSound + dopplerScale * Vector3.dot(listener.velocity, direction))
  const emitterRelativeSpeed = Math.max(0, speedOfSound + dopplerScale * Vector3.dot(emitter.velocity, direction))
  // `|| 0` replaces the NaN that results from a zero or non-finite vector.
  return {
    gain: Math.min(1, distanceScale / distance),
    pan: MathHelper.clamp(Vector3.dot(direction, right), -1, 1) || 0,
    pitch: MathHelper.clamp(Math.log2(listenerRelativeSpeed / emitterRelativeSpeed), -1, 2) || 0,
  }
}
