import { InvalidDataException, NotSupportedException } from '../../core/errors.ts'

export const MIN_SAMPLE_RATE = 1000
export const MAX_SAMPLE_RATE = 384_000
const MAX_CHANNELS = 255
/** The maximum sample count of a sound that is decoded into memory: 23 minutes of 48 kHz stereo. */
const MAX_SAMPLES = 2 ** 27

/** The metadata in a sound file's headers. */
export type SoundInfo = {
  readonly sampleRate: number
  readonly channelCount: number
  /** Undefined if the file does not declare its length, such as a FLAC written to a pipe. */
  readonly frameCount: number | undefined
  /** The number of frames by which a valid file may decode short of `frameCount`, in addition to codec variation. */
  readonly frameTolerance?: number
  /** A WAV file's channel mask, or 0 for the default speakers. */
  readonly speakerMask?: number
  /** In an Ogg file, the logical streams to decode in sequence. */
  readonly oggStreams?: readonly OggStream[]
  /** Descriptions of the data that is not played. */
  readonly skippedData: readonly string[]
  /** `start` to `end` is the byte range that is passed to the decoder. */
  readonly start: number
  readonly end: number
} & ({ readonly codec: 'vorbis' | 'flac' | 'mp3' } | WaveInfo)

/** A logical stream: the pages with `serialNumber` in the byte range from `start` to `end`. */
export interface OggStream {
  readonly serialNumber: number
  readonly start: number
  readonly end: number
}

export interface WaveInfo {
  readonly codec: 'wav'
  /** A validated `WAVEFORMATEX`. */
  readonly format: Uint8Array
  readonly blockBytes: number
  readonly loop?: { readonly start: number; readonly length: number }
}

export function createCorruptSoundError(format: string, reason: string): InvalidDataException {
  return new InvalidDataException(`the ${format} data is truncated or corrupt: ${reason}`)
}

export function createEmptySoundError(): InvalidDataException {
  return new InvalidDataException('the sound has no samples, and at least one is required')
}

export function checkLayout(sampleRate: number, channelCount: number): void {
  if (sampleRate === 0) throw createCorruptSoundError('sound', 'the sample rate is 0 Hz')
  if (channelCount === 0) throw createCorruptSoundError('sound', 'the header declares 0 channels')
  if (sampleRate < MIN_SAMPLE_RATE || sampleRate > MAX_SAMPLE_RATE) {
    throw new NotSupportedException(
      `the sample rate is ${sampleRate} Hz, and only ${MIN_SAMPLE_RATE} to ${MAX_SAMPLE_RATE} Hz is supported`,
    )
  }
  if (channelCount > MAX_CHANNELS) {
    throw new NotSupportedException(`the sound has ${channelCount} channels, and the limit is ${MAX_CHANNELS}`)
  }
}

export function checkFitsInMemory(frameCount: number, channelCount: number): void {
  if (frameCount * channelCount <= MAX_SAMPLES) return
  throw new InvalidDataException(
    `the sound has ${frameCount * channelCount} samples, which exceeds the limit of ${MAX_SAMPLES}. Load it as a Song, which streams.`,
  )
}
