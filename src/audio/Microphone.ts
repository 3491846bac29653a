import { concatBytes } from '../core/bytes.ts'
import { checkInstance } from '../core/checks.ts'
import { ArgumentOutOfRangeException } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'
import { EventArgs, GameEvent } from '../core/GameEvent.ts'
import { TimeSpan } from '../core/TimeSpan.ts'
import type { IPlatformMicrophone } from '../platform/IPlatformAudio.ts'
import { PlatformScope } from '../platform/PlatformScope.ts'
import { AudioEventDispatcher } from './AudioEventDispatcher.ts'
import { AudioChannels, MicrophoneState } from './enums.ts'
import { NoMicrophoneConnectedException } from './errors.ts'
import { getPcmByteCount, getPcmBytes, getPcmDuration, type PcmBuffer } from './pcm.ts'

/** The maximum duration of unread samples. Older samples are discarded. */
const MAX_UNREAD_SECONDS = 10

/** A capture device that records 16-bit mono PCM. */
export class Microphone {
  /** Raised during the update, each time another `bufferDuration` has been recorded. */
  readonly bufferReady = new GameEvent<EventArgs, Microphone>()
  readonly #device: IPlatformMicrophone
  readonly #dispatcher: AudioEventDispatcher
  readonly #eventSource = { raiseEvents: () => this.#raiseBufferReady() }
  #bufferDuration = TimeSpan.fromSeconds(1)
  #unreadBytes: Uint8Array = new Uint8Array(0)
  #bytesSinceLastEvent = 0

  /** @internal */
  constructor(device: IPlatformMicrophone, dispatcher: AudioEventDispatcher) {
    this.#device = device
    this.#dispatcher = dispatcher
  }

  /** The connected microphones. */
  static get all(): readonly Microphone[] {
    return PlatformScope.requireCurrent('Microphone.all').get(MicrophoneRegistry).listMicrophones()
  }

  /** The default microphone, or `null` if none is connected. */
  static get Default(): Microphone | null {
    return Microphone.all[0] ?? null
  }

  /** The device name that the operating system reports. */
  get name(): string {
    return this.#device.name
  }

  /** The sample rate, in hertz. */
  get sampleRate(): number {
    return this.#device.sampleRate
  }

  /** Always false: desktop platforms do not report the device type. */
  get isHeadset(): boolean {
    return false
  }

  /** Whether the microphone is recording. */
  get state(): MicrophoneState {
    return this.#dispatcher.sources.has(this.#eventSource) ? MicrophoneState.Started : MicrophoneState.Stopped
  }

  /** The recorded duration between two `bufferReady` events, from 100 ms to 1 s. Defaults to 1 s. */
  get bufferDuration(): TimeSpan {
    return this.#bufferDuration
  }

  set bufferDuration(value: TimeSpan) {
    const { totalMilliseconds } = checkInstance('Microphone.bufferDuration', value, TimeSpan)
    if (totalMilliseconds < 100 || totalMilliseconds > 1000) {
      throw new ArgumentOutOfRangeException(
        `Microphone.bufferDuration must be 100 to 1000 ms, not ${totalMilliseconds}`,
      )
    }
    this.#bufferDuration = value
  }

  /** Starts a new recording. Throws `NoMicrophoneConnectedException` if the device is unavailable. */
  start(): void {
    if (this.state === MicrophoneState.Started) return
    if (!this.#device.start()) {
      throw new NoMicrophoneConnectedException(`Microphone.start: ${formatValue(this.name)} is disconnected or in use`)
    }
    this.#unreadBytes = new Uint8Array(0)
    this.#bytesSinceLastEvent = 0
    this.#dispatcher.sources.add(this.#eventSource)
  }

  /** Stops recording. `getData` still returns the unread samples. */
  stop(): void {
    this.#readDevice()
    this.#dispatcher.sources.delete(this.#eventSource)
    this.#device.stop()
  }

  /** Moves the oldest unread samples into `buffer`, and returns the number of elements written. */
  getData(buffer: PcmBuffer, offset?: number, count?: number): number {
    const target = getPcmBytes('Microphone.getData', buffer, AudioChannels.Mono, offset, count)
    this.#readDevice()
    const copiedBytes = this.#unreadBytes.subarray(0, target.length)
    target.set(copiedBytes)
    this.#unreadBytes = this.#unreadBytes.subarray(copiedBytes.length)
    return copiedBytes.length / buffer.BYTES_PER_ELEMENT
  }

  /** The duration of `sizeInBytes` bytes of recorded PCM. */
  getSampleDuration(sizeInBytes: number): TimeSpan {
    return getPcmDuration('Microphone', sizeInBytes, this.sampleRate, AudioChannels.Mono)
  }

  /** The size in bytes of `duration` of recorded PCM. */
  getSampleSizeInBytes(duration: TimeSpan): number {
    return getPcmByteCount('Microphone', duration, this.sampleRate, AudioChannels.Mono)
  }

  #readDevice(): void {
    if (this.state === MicrophoneState.Stopped) return
    const newBytes = this.#device.read()
    if (newBytes.length === 0) return
    this.#bytesSinceLastEvent += newBytes.length
    this.#unreadBytes = concatBytes([this.#unreadBytes, newBytes]).subarray(-2 * MAX_UNREAD_SECONDS * this.sampleRate)
  }

  #raiseBufferReady(): void {
    this.#readDevice()
    const bufferByteCount = this.getSampleSizeInBytes(this.#bufferDuration)
    while (this.#bytesSinceLastEvent >= bufferByteCount && this.state === MicrophoneState.Started) {
      this.#bytesSinceLastEvent -= bufferByteCount
      this.bufferReady.raise(this, EventArgs.Empty)
    }
  }
}

/** Caches one `Microphone` per device for a game. */
class MicrophoneRegistry {
  readonly #scope: PlatformScope
  readonly #microphonesByDevice = new Map<IPlatformMicrophone, Microphone>()

  constructor(scope: PlatformScope) {
    this.#scope = scope
  }

  listMicrophones(): Microphone[] {
    return this.#scope.platform.audio.listMicrophones().map((device) => {
      const microphone =
        this.#microphonesByDevice.get(device) ?? new Microphone(device, this.#scope.get(AudioEventDispatcher))
      this.#microphonesByDevice.set(device, microphone)
      return microphone
    })
  }

  dispose(): void {
    for (const microphone of this.#microphonesByDevice.values()) microphone.stop()
  }
}
