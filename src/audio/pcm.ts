// XNA's raw sample format: 16-bit, little-endian, with the channels interleaved.
import { checkEnum, checkInstance, checkInteger, checkNumber } from '../core/checks.ts'
import { ArgumentException } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'
import { TimeSpan } from '../core/TimeSpan.ts'
import { MAX_SAMPLE_RATE, MIN_SAMPLE_RATE } from '../formats/audio/SoundInfo.ts'
import { AudioChannels } from './enums.ts'

/** Raw 16-bit samples with the channels interleaved, as numbers or as little-endian bytes. */
export type PcmBuffer = Uint8Array | Int16Array

export function checkPcmFormat(methodName: string, sampleRate: number, channels: AudioChannels): void {
  checkInteger(`${methodName}: sampleRate`, sampleRate, MIN_SAMPLE_RATE, MAX_SAMPLE_RATE)
  checkEnum(`${methodName}: channels`, channels, AudioChannels, 'AudioChannels')
}

/** @internal Returns a byte view of the range of `buffer` given by `offset` and `count`, both in array elements. */
export function getPcmBytes(
  methodName: string,
  buffer: PcmBuffer,
  channels: AudioChannels,
  offset = 0,
  count?: number,
): Uint8Array {
  if (!(buffer instanceof Uint8Array || buffer instanceof Int16Array)) {
    throw new ArgumentException(
      `${methodName}: buffer must be a Uint8Array or an Int16Array, not ${formatValue(buffer)}`,
    )
  }
  checkInteger(`${methodName}: offset`, offset, 0, buffer.length)
  const elementCount = checkInteger(`${methodName}: count`, count ?? buffer.length - offset, 1, buffer.length - offset)
  const bytesPerElement = buffer.BYTES_PER_ELEMENT
  const elementsPerFrame = (2 * channels) / bytesPerElement
  if (offset % elementsPerFrame !== 0 || elementCount % elementsPerFrame !== 0) {
    throw new ArgumentException(
      `${methodName}: offset ${offset} and count ${elementCount} must be multiples of ${elementsPerFrame}, the sample frame size`,
    )
  }
  return new Uint8Array(buffer.buffer, buffer.byteOffset + offset * bytesPerElement, elementCount * bytesPerElement)
}

/** @internal */
export function splitChannels(bytes: Uint8Array, channels: AudioChannels): Float32Array[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  return Array.from({ length: channels }, (_, channel) => {
    const samples = new Float32Array(bytes.length / 2 / channels)
    for (let i = 0; i < samples.length; i++) samples[i] = view.getInt16(2 * (i * channels + channel), true) / 32768
    return samples
  })
}

export function getPcmDuration(
  className: string,
  sizeInBytes: number,
  sampleRate: number,
  channels: AudioChannels,
): TimeSpan {
  const methodName = `${className}.getSampleDuration`
  checkPcmFormat(methodName, sampleRate, channels)
  checkInteger(`${methodName}: sizeInBytes`, sizeInBytes, 0)
  return TimeSpan.fromSeconds(Math.floor(sizeInBytes / 2 / channels) / sampleRate)
}

export function getPcmByteCount(
  className: string,
  duration: TimeSpan,
  sampleRate: number,
  channels: AudioChannels,
): number {
  const methodName = `${className}.getSampleSizeInBytes`
  checkPcmFormat(methodName, sampleRate, channels)
  const timeSpanTicks = checkNumber(
    `${methodName}: duration`,
    checkInstance(`${methodName}: duration`, duration, TimeSpan).ticks,
    0,
  )
  // Adding half a TimeSpan tick cancels the rounding in `getPcmDuration`, so the two functions are inverses.
  return Math.floor(((timeSpanTicks + 0.5) * sampleRate) / TimeSpan.TicksPerSecond) * 2 * channels
}
