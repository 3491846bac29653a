import type { ByteSource } from '../../core/bytes.ts'
import { createView, startsWith } from '../binary.ts'
import { createCorruptSoundError, type SoundInfo } from './SoundInfo.ts'

/** The signature, a metadata block's header and STREAMINFO. */
const HEADER_BYTES = 42
/** The maximum size of the tags after the last block. */
const MAX_TAG_BYTES = 1 << 16
const ID3V1_BYTES = 128
/** A block's header, one constant subframe and the checksum. */
const MIN_BLOCK_BYTES = 9
const MAX_BLOCK_FRAMES = 65_535

/** Reads the STREAMINFO of a FLAC file, and checks the declared frame count against the file's data. */
export function probeFlac(source: ByteSource): SoundInfo {
  const { sampleRate, channelCount, frameCount, minBlockFrames, maxBlockFrames, maxBlockBytes } = readFlacStreamInfo(
    source.read(0, HEADER_BYTES),
  )
  if (frameCount && frameCount > (source.length / MIN_BLOCK_BYTES) * maxBlockFrames) {
    throw createCorruptSoundError('FLAC', `${source.length} bytes cannot contain ${frameCount} frames`)
  }
  if (frameCount && maxBlockBytes > 0 && minBlockFrames === maxBlockFrames) {
    const tailLength = Math.min(source.length, maxBlockBytes + MAX_TAG_BYTES)
    if (!hasBlock(source.read(source.length - tailLength, tailLength), Math.ceil(frameCount / maxBlockFrames) - 1)) {
      throw createCorruptSoundError('FLAC', 'the last block is missing')
    }
  }
  const hasId3v1 = startsWith(source.read(Math.max(0, source.length - ID3V1_BYTES), 3), 'TAG')
  const end = source.length - (hasId3v1 ? ID3V1_BYTES : 0)
  return { codec: 'flac', sampleRate, channelCount, frameCount, start: 0, end, skippedData: [] }
}

/** @param header Starts with the signature `fLaC`. */
export function readFlacStreamInfo(header: Uint8Array) {
  if (header.length < HEADER_BYTES)
    throw createCorruptSoundError('FLAC', `the STREAMINFO header has ${header.length} of ${HEADER_BYTES} bytes`)
  const view = createView(header)
  return {
    minBlockFrames: view.getUint16(8),
    maxBlockFrames: view.getUint16(10) || MAX_BLOCK_FRAMES,
    maxBlockBytes: view.getUint32(14) & 0xffffff,
    sampleRate: view.getUint32(18) >>> 12,
    channelCount: ((header[20] >> 1) & 7) + 1,
    frameCount: (header[21] & 15) * 2 ** 32 + view.getUint32(22) || undefined,
  }
}

/** Whether `bytes` contains a block header with `expectedNumber`. Block numbers are encoded as in UTF-8. */
function hasBlock(bytes: Uint8Array, expectedNumber: number): boolean {
  for (let offset = bytes.indexOf(0xff); offset >= 0; offset = bytes.indexOf(0xff, offset + 1)) {
    if (bytes[offset + 1] !== 0xf8) continue
    const leadingOnes = Math.clz32(~(bytes[offset + 4] << 24))
    const continuationBytes = bytes.subarray(offset + 5, offset + 4 + Math.max(1, leadingOnes))
    const blockNumber = continuationBytes.reduce(
      (sum, byte) => sum * 64 + (byte & 0x3f),
      bytes[offset + 4] & (0x7f >> leadingOnes),
    )
    if (blockNumber === expectedNumber) return true
  }
  return false
}
