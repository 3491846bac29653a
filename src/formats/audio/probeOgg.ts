import type { ByteSource } from '../../core/bytes.ts'
import { NotSupportedException } from '../../core/errors.ts'
import { createView, startsWith } from '../binary.ts'
import { readFlacStreamInfo } from './probeFlac.ts'
import { type OggPage, readOggPages } from './readOggPages.ts'
import { createCorruptSoundError, type OggStream, type SoundInfo } from './SoundInfo.ts'

/** The length to read from a stream's first packet, which covers the identification header of every codec. */
const IDENTIFICATION_BYTES = 64
/** An index of the other streams, without media data. */
const SKELETON_CODEC_NAME = 'Skeleton metadata'
const CODEC_NAMES: [signature: string, name: string][] = [
  ['\x01vorbis', 'Vorbis audio'],
  ['\x7fFLAC', 'FLAC audio'],
  ['OpusHead', 'Opus audio'],
  ['Speex   ', 'Speex audio'],
  ['fLaC', 'FLAC audio in the mapping from before FLAC 1.1.1'],
  ['PCM     ', 'OggPCM audio'],
  ['CELT    ', 'CELT audio'],
  ['\x80theora', 'Theora video'],
  ['OVP80', 'VP8 video'],
  ['BBCD', 'Dirac video'],
  ['\x80kate', 'Kate subtitles'],
  ['fishead', SKELETON_CODEC_NAME],
]

interface AudioFormat {
  readonly codec: 'vorbis' | 'flac'
  readonly sampleRate: number
  readonly channelCount: number
  /** The maximum number of frames that one packet decodes to. */
  readonly maxBlockFrames: number
}

/** The running totals of a logical stream that is selected for decoding. */
interface StreamMeasurement extends OggStream {
  end: number
  packetCount: number
  firstGranule: number
  lastGranule: number
  /** Whether a granule position exceeds the capacity of the packets, as in a recording that joined a live stream. */
  hasGranuleOffset: boolean
}

/**
 * Scans an Ogg file's page headers. The first Vorbis or FLAC stream of a multiplex is selected, and chained streams
 * with the same format play in sequence.
 */
export function probeOgg(source: ByteSource): SoundInfo {
  const streams: StreamMeasurement[] = []
  const skippedCodecs = new Set<string>()
  let format: AudioFormat | undefined
  let currentStream: StreamMeasurement | undefined
  let maxBlockFrames = 0
  let isInStartPages = false
  for (const page of readOggPages(source, 0, source.length)) {
    if (!page.isFirst) {
      if (page.serialNumber === currentStream?.serialNumber) measurePage(currentStream, page, maxBlockFrames)
      isInStartPages = false
      continue
    }
    // The first pages of multiplexed streams are adjacent, so a first page after a data page starts a chained stream.
    if (!isInStartPages) currentStream = undefined
    isInStartPages = true
    const packet = source.read(page.dataStart, Math.min(page.end - page.dataStart, IDENTIFICATION_BYTES))
    const candidateFormat = readAudioFormat(packet)
    format ??= candidateFormat
    if (candidateFormat && !currentStream && isSameFormat(candidateFormat, format)) {
      const { serialNumber, start, end } = page
      currentStream = {
        serialNumber,
        start,
        end,
        packetCount: 0,
        firstGranule: 0,
        lastGranule: 0,
        hasGranuleOffset: false,
      }
      maxBlockFrames = candidateFormat.maxBlockFrames
      streams.push(currentStream)
    } else {
      const name = CODEC_NAMES.find(([signature]) => startsWith(packet, signature))?.[1] ?? 'an unknown codec'
      const details = candidateFormat
        ? ` (${candidateFormat.sampleRate} Hz, channel count ${candidateFormat.channelCount})`
        : ''
      if (name !== SKELETON_CODEC_NAME) skippedCodecs.add(name + details)
    }
  }
  if (!format) {
    if (skippedCodecs.size === 0) throw createCorruptSoundError('Ogg', 'no page has the beginning-of-stream flag')
    throw new NotSupportedException(
      `the Ogg file contains ${[...skippedCodecs].join(' and ')}, and only Vorbis and FLAC are supported. ` +
        'Convert it: ffmpeg -i FILE -c:a libvorbis NEW.ogg',
    )
  }
  const sumGranules = (key: 'firstGranule' | 'lastGranule') => streams.reduce((total, stream) => total + stream[key], 0)
  return {
    codec: format.codec,
    sampleRate: format.sampleRate,
    channelCount: format.channelCount,
    frameCount: streams.some(({ hasGranuleOffset }) => hasGranuleOffset) ? undefined : sumGranules('lastGranule'),
    // An offset that is smaller than the first page's duration cannot be detected without decoding.
    frameTolerance: sumGranules('firstGranule'),
    start: 0,
    end: source.length,
    oggStreams: streams.map(({ serialNumber, start, end }) => ({ serialNumber, start, end })),
    skippedData: [...skippedCodecs].map((name) => `an additional Ogg stream with ${name}`),
  }
}

function measurePage(stream: StreamMeasurement, page: OggPage, maxBlockFrames: number): void {
  stream.end = page.end
  // Header pages have the granule position 0, and a page that completes no packet has -1.
  if (page.granulePosition <= 0) return
  stream.packetCount += page.packetCount
  stream.firstGranule ||= page.granulePosition
  stream.lastGranule = page.granulePosition
  stream.hasGranuleOffset ||= page.granulePosition > stream.packetCount * maxBlockFrames
}

function readAudioFormat(packet: Uint8Array): AudioFormat | undefined {
  if (startsWith(packet, '\x7fFLAC')) return { codec: 'flac', ...readFlacStreamInfo(packet.subarray(9)) }
  if (!startsWith(packet, '\x01vorbis')) return undefined
  if (packet.length < 30)
    throw createCorruptSoundError('Ogg', `the Vorbis identification header has ${packet.length} of 30 bytes`)
  const sampleRate = createView(packet).getUint32(12, true)
  // Blocks overlap by half.
  return { codec: 'vorbis', channelCount: packet[11], sampleRate, maxBlockFrames: 2 ** (packet[28] >> 4) / 2 }
}

function isSameFormat(a: AudioFormat, b: AudioFormat | undefined): boolean {
  return a.codec === b?.codec && a.sampleRate === b.sampleRate && a.channelCount === b.channelCount
}
