import type { ByteSource } from '../../core/bytes.ts'
import { getErrorMessage } from '../../core/errors.ts'
import type { CodecLoader, IChunkDecoder } from '../../platform/Codecs.ts'
import { decodeWaveBlocks } from './decodeWaveData.ts'
import { readOggPages } from './readOggPages.ts'
import { createCorruptSoundError, createEmptySoundError, type OggStream, type SoundInfo } from './SoundInfo.ts'
import { downmixToStereo } from './toStereo.ts'

const CHUNK_BYTES = 4096
const FLAC_HEADER_BYTES = 16
/** The number of frames by which a sound may decode short of its declared length. Codecs differ by up to two blocks. */
const FRAME_COUNT_TOLERANCE = 2304

/** Decodes a sound incrementally to mono or stereo, and awaits `yieldToEventLoop` after each chunk. */
export async function* decodeChunks(
  source: ByteSource,
  info: SoundInfo,
  loadCodec: CodecLoader,
  yieldToEventLoop: () => Promise<void>,
): AsyncGenerator<readonly Float32Array[]> {
  let decodedFrameCount = 0
  // Each stream of a chained Ogg file has its own headers, and so needs its own decoder.
  for (const stream of info.oggStreams ?? [undefined]) {
    const decoder = await createDecoder(info, loadCodec)
    try {
      for (const chunk of stream ? readStreamPages(source, stream) : readChunks(source, info)) {
        const decodedChunk = chunk ? decoder.decode(chunk) : decoder.flush?.()
        decodedFrameCount += decodedChunk?.channelData[0]?.length ?? 0
        // The MP3 decoder returns two channels even for mono.
        if (decodedChunk?.channelData[0]?.length)
          yield downmixToStereo(decodedChunk.channelData.slice(0, info.channelCount), info)
        await yieldToEventLoop()
      }
    } catch (error) {
      throw createCorruptSoundError(info.codec, getErrorMessage(error))
    } finally {
      decoder.free?.()
    }
  }
  if (decodedFrameCount === 0 && !info.frameCount) throw createEmptySoundError()
  if (
    decodedFrameCount === 0 ||
    decodedFrameCount < (info.frameCount ?? 0) - FRAME_COUNT_TOLERANCE - (info.frameTolerance ?? 0)
  ) {
    throw createCorruptSoundError(info.codec, `only ${decodedFrameCount} of ${info.frameCount} frames can be decoded`)
  }
}

/** Yields the pages of one logical Ogg stream, and then `null` at the end of the stream. */
function* readStreamPages(source: ByteSource, { serialNumber, start, end }: OggStream): Generator<Uint8Array | null> {
  for (const page of readOggPages(source, start, end)) {
    if (page.serialNumber === serialNumber) yield source.read(page.start, page.end - page.start)
  }
  yield null
}

/** Yields the encoded data in chunks that the decoder accepts, and then `null` at the end of the stream. */
function* readChunks(source: ByteSource, info: SoundInfo): Generator<Uint8Array | null> {
  const maxLength = info.codec === 'wav' ? info.blockBytes * Math.ceil(CHUNK_BYTES / info.blockBytes) : CHUNK_BYTES
  for (let offset = info.start, length = 0; offset < info.end; offset += length) {
    const bytes = source.read(offset, Math.min(maxLength, info.end - offset))
    length = info.codec === 'flac' && bytes.length === maxLength ? getLengthBeforeHeader(bytes) : maxLength
    yield bytes.subarray(0, length)
  }
  yield null
}

/** The FLAC decoder drops a block whose header spans two chunks, so a chunk must end before a partial header. */
function getLengthBeforeHeader(bytes: Uint8Array): number {
  let { length } = bytes
  for (let offset = length - 1; offset > 0 && offset >= length - FLAC_HEADER_BYTES; offset--) {
    if (bytes[offset] === 0xff && (offset === bytes.length - 1 || bytes[offset + 1] >> 1 === 0x7c)) length = offset
  }
  return length
}

/** Decoders are not reused, because a used decoder returns shifted samples or none. */
async function createDecoder(info: SoundInfo, loadCodec: CodecLoader): Promise<IChunkDecoder> {
  if (info.codec !== 'wav') return loadCodec('compressedAudio').createDecoder(info.codec)
  return { decode: (bytes) => ({ channelData: decodeWaveBlocks(info, bytes, loadCodec) }) }
}
