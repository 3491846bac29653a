import type { ByteSource } from '../../core/bytes.ts'
import { createView, startsWith } from '../binary.ts'
import { createCorruptSoundError, type SoundInfo } from './SoundInfo.ts'

const MPEG1_BITRATES_KBPS = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0]
const MPEG2_BITRATES_KBPS = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0]
const MPEG1_SAMPLE_RATES = [44_100, 48_000, 32_000, 0]
/** Indexed by the version bits: MPEG 2.5, reserved, MPEG 2 and MPEG 1. */
const SAMPLE_RATE_FACTORS = [0.25, 0, 0.5, 1]
const MONO_MODE = 3
const SCAN_BUFFER_BYTES = 1 << 16
/** The decoder delay in sample frames, which the decoder trims from a file that has a Xing header. */
const DECODER_DELAY_FRAMES = 529

/** Measures an MP3 stream by scanning its MPEG frames from `searchStart`. Returns undefined if there are none. */
export function probeMp3(source: ByteSource, searchStart: number): SoundInfo | undefined {
  const scratchBuffer = new Uint8Array(SCAN_BUFFER_BYTES)
  const start = findFrame(source, searchStart, scratchBuffer)
  if (start === undefined) return undefined
  const firstFrame = source.read(start, 256)

  const sampleRate = getSampleRate(firstFrame, 0)
  const skippedData: string[] = []
  let mpegFrameCount = 0
  let channelCount = 1
  let end = start
  for (let nextOffset: number | undefined = start; nextOffset !== undefined; ) {
    const scanBuffer = source.read(nextOffset, SCAN_BUFFER_BYTES, scratchBuffer)
    let offset = 0
    for (
      let frameByteCount = getFrameSize(scanBuffer, 0);
      frameByteCount > 0 && offset + frameByteCount <= scanBuffer.length;
      frameByteCount = getFrameSize(scanBuffer, offset)
    ) {
      if (getSampleRate(scanBuffer, offset) !== sampleRate) break
      if (scanBuffer[offset + 3] >> 6 !== MONO_MODE) channelCount = 2
      offset += frameByteCount
      mpegFrameCount++
    }
    if (offset > 0) end = nextOffset + offset
    nextOffset = offset > 0 ? end : findFrame(source, nextOffset + 1, scratchBuffer)
    const nextSampleRate =
      offset === 0 && nextOffset !== undefined ? getSampleRate(source.read(nextOffset, 4), 0) : sampleRate
    if (nextSampleRate === sampleRate) continue
    skippedData.push(`the frames after the sample rate changes from ${sampleRate} to ${nextSampleRate} Hz`)
    break
  }
  return {
    codec: 'mp3',
    sampleRate,
    channelCount,
    frameCount: getFrameCount(firstFrame, mpegFrameCount),
    start,
    end,
    skippedData,
  }
}

/** Whether the bytes at `offset` are the sync word of an MPEG Layer III frame. */
export function hasLayer3Sync(bytes: Uint8Array, offset: number): boolean {
  return bytes[offset] === 0xff && (bytes[offset + 1] & 0xe6) === 0xe2
}

/** Returns the sample frames in `mpegFrameCount` MPEG frames, minus the delay and padding in the LAME tag. */
function getFrameCount(firstFrame: Uint8Array, mpegFrameCount: number): number {
  const samplesPerFrame = getSamplesPerFrame(firstFrame, 0)
  const xingOffset = [13, 21, 36].find(
    (offset) => startsWith(firstFrame, 'Xing', offset) || startsWith(firstFrame, 'Info', offset),
  )
  if (xingOffset === undefined || firstFrame.length < 200) return mpegFrameCount * samplesPerFrame
  const flags = firstFrame[xingOffset + 7]
  const declaredCount = flags & 1 ? createView(firstFrame).getUint32(xingOffset + 8) : 0
  const actualCount = mpegFrameCount - 1
  if (declaredCount > actualCount + 1)
    throw createCorruptSoundError('MP3', `the file has ${actualCount} of ${declaredCount} frames`)
  const lameTagOffset = [4, 4, 100, 4].reduce(
    (offset, size, bit) => offset + (flags & (1 << bit) ? size : 0),
    xingOffset + 8,
  )
  const delayAndPadding =
    firstFrame[lameTagOffset] === 0 ? 0 : createView(firstFrame).getUint32(lameTagOffset + 20) & 0xffffff
  return Math.max(
    0,
    actualCount * samplesPerFrame - (delayAndPadding >> 12) - Math.max(delayAndPadding & 0xfff, DECODER_DELAY_FRAMES),
  )
}

/** Returns the offset of 3 consecutive frames, or of fewer that end the file. A single match may be a false sync. */
function findFrame(source: ByteSource, searchStart: number, scratchBuffer: Uint8Array): number | undefined {
  const scanBuffer = source.read(searchStart, SCAN_BUFFER_BYTES, scratchBuffer)
  for (let start = scanBuffer.indexOf(0xff); start >= 0; start = scanBuffer.indexOf(0xff, start + 1)) {
    for (let consecutiveCount = 1, offset = start; getFrameSize(scanBuffer, offset) > 0; consecutiveCount++) {
      offset += getFrameSize(scanBuffer, offset)
      if (consecutiveCount === 3 || searchStart + offset === source.length) return searchStart + start
    }
  }
  return undefined
}

/** Returns the size of the Layer III frame whose header is at `offset`, or 0 if there is none. */
function getFrameSize(bytes: Uint8Array, offset: number): number {
  if (offset + 4 > bytes.length || !hasLayer3Sync(bytes, offset)) return 0
  const samplesPerFrame = getSamplesPerFrame(bytes, offset)
  const sampleRate = getSampleRate(bytes, offset)
  const bitrate = (samplesPerFrame === 1152 ? MPEG1_BITRATES_KBPS : MPEG2_BITRATES_KBPS)[bytes[offset + 2] >> 4]
  if (bitrate === 0 || sampleRate === 0) return 0
  return Math.floor((samplesPerFrame * bitrate * 125) / sampleRate) + ((bytes[offset + 2] >> 1) & 1)
}

function getSamplesPerFrame(header: Uint8Array, offset: number): number {
  return header[offset + 1] & 8 ? 1152 : 576
}

function getSampleRate(header: Uint8Array, offset: number): number {
  return MPEG1_SAMPLE_RATES[(header[offset + 2] >> 2) & 3] * SAMPLE_RATE_FACTORS[(header[offset + 1] >> 3) & 3]
}
