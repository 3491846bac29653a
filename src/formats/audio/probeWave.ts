import type { ByteSource } from '../../core/bytes.ts'
import { NotSupportedException } from '../../core/errors.ts'
import { createView, readFourCc } from '../binary.ts'
import { probeMp3 } from './probeMp3.ts'
import { checkLayout, createCorruptSoundError, type SoundInfo, type WaveInfo } from './SoundInfo.ts'

const [PCM, MS_ADPCM, FLOAT, A_LAW, MU_LAW, IMA_ADPCM, MP3, EXTENSIBLE] = [1, 2, 3, 6, 7, 0x11, 0x55, 0xfffe]
/** Keyed by format tag: the codec's name, and the sample sizes in bits that can be decoded. */
const CODECS: Record<number, [name: string, bits?: number[]] | undefined> = {
  [PCM]: ['PCM', [8, 16, 24, 32]],
  [FLOAT]: ['floating-point PCM', [32, 64]],
  [A_LAW]: ['A-law', [8]],
  [MU_LAW]: ['mu-law', [8]],
  [MS_ADPCM]: ['Microsoft ADPCM', [4]],
  [IMA_ADPCM]: ['IMA ADPCM', [4]],
  [MP3]: ['MP3'],
  ...Object.fromEntries(
    Object.entries({
      'OKI ADPCM': [0x10, 0x17],
      'Yamaha ADPCM': [0x20],
      TrueSpeech: [0x22],
      'GSM 6.10': [0x31],
      'G.72x': [0x14, 0x40, 0x42, 0x45, 0x64, 0x65, 0x28f],
      'MP2 (MPEG Layer I or II)': [0x50],
      'Xbox ADPCM': [0x69],
      AAC: [0xff, 0x1600, 0x1610, 0x706d],
      WMA: [0x160, 0x161, 0x162, 0x163],
      XMA: [0x165, 0x166],
      'AC-3': [0x92, 0x2000],
      DTS: [0x8, 0x2001],
      Vorbis: [0x566f, 0x674f, 0x6750, 0x6751, 0x676f, 0x6770, 0x6771],
      FLAC: [0xf1ac],
    }).flatMap(([name, tags]) => tags.map((formatTag) => [formatTag, [name]])),
  ),
}
const MAX_FORMAT_BYTES = 2048
const MAX_CHUNKS = 1000
/** Programs that write to a pipe cannot seek back to write the size, and write 0 or a value near 2 or 4 GB. */
const PLACEHOLDER_SIZE = 0x7fff0000

/** Reads the chunks of a RIFF, RF64 or BW64 WAVE file. */
export function probeWave(source: ByteSource): SoundInfo {
  const chunks = new Map<string, { start: number; size: number }>()
  const readChunk = (id: string): DataView => {
    const { start = 0, size = 0 } = chunks.get(id) ?? {}
    return createView(source.read(start, Math.min(size, MAX_FORMAT_BYTES)))
  }
  for (let start = 20, chunkCount = 0; start <= source.length && chunkCount < MAX_CHUNKS; chunkCount++) {
    const header = source.read(start - 8, 12)
    const id = readFourCc(header, 0)
    let size = createView(header).getUint32(4, true)
    if (id === 'data') size = resolveDataSize(source, start, size, readChunk('ds64'))
    if (id === 'LIST' && readFourCc(header, 8) === 'wavl') throw createUnsupportedError('a wave list (wavl)')
    if (!chunks.has(id)) chunks.set(id, { start, size })
    start += size + (size % 2) + 8
  }
  const data = chunks.get('data')
  if (!data) throw createCorruptSoundError('WAV', 'the file has no data chunk')
  if (data.start + data.size > source.length) {
    throw createCorruptSoundError('WAV', `the file has ${source.length - data.start} of ${data.size} bytes of samples`)
  }
  const [format, factChunk] = [readChunk('fmt '), readChunk('fact')]
  if (format.byteLength >= 2 && format.getUint16(0, true) === MP3) {
    const mp3Info = probeMp3(source, data.start)
    if (mp3Info) return mp3Info
  }
  const waveFormat = new Uint8Array(format.buffer, format.byteOffset, format.byteLength)
  const info = createWaveInfo(
    waveFormat,
    data.start,
    data.size,
    factChunk.byteLength >= 4 ? factChunk.getUint32(0, true) : 0,
  )
  return { ...info, ...readLoop(readChunk('smpl')) }
}

/** Returns the size of the data chunk at `start`. The declared `size` may be a placeholder. */
function resolveDataSize(source: ByteSource, start: number, size: number, ds64: DataView): number {
  const remainingBytes = source.length - start
  const size64 = size === 0xffffffff && ds64.byteLength >= 16 ? Number(ds64.getBigInt64(8, true)) : 0
  if (size64 > 0) return size64
  if (size >= PLACEHOLDER_SIZE && size > remainingBytes) return remainingBytes
  if (size > 0) return size
  const isFollowedByChunk = /^(LIST|id3 |ID3 |smpl|cue )$/.test(readFourCc(source.read(start, 4), 0))
  return isFollowedByChunk ? 0 : remainingBytes
}

/** Describes `byteCount` bytes of samples, given their `WAVEFORMATEX`. `declaredFrames` trims the last ADPCM block. */
export function createWaveInfo(
  waveFormat: Uint8Array,
  start: number,
  byteCount: number,
  declaredFrames: number,
): SoundInfo & WaveInfo {
  if (waveFormat.length < 16)
    throw createCorruptSoundError('WAV', `the format chunk has ${waveFormat.length} bytes, and the minimum is 16`)
  const paddedFormat = new Uint8Array(MAX_FORMAT_BYTES)
  paddedFormat.set(waveFormat.subarray(0, MAX_FORMAT_BYTES))
  const view = createView(paddedFormat)
  const isExtensible = view.getUint16(0, true) === EXTENSIBLE
  const formatTag = view.getUint16(isExtensible ? 24 : 0, true)
  const channelCount = view.getUint16(2, true)
  const sampleRate = view.getUint32(4, true)
  const declaredBlockBytes = view.getUint16(12, true)
  // PCM of 12 or 20 bits fills the high bits of whole bytes.
  const bitsPerSample = formatTag === PCM ? 8 * Math.ceil(view.getUint16(14, true) / 8) : view.getUint16(14, true)
  const [name, supportedBitDepths] = CODECS[formatTag] ?? [`format tag 0x${formatTag.toString(16)}`]
  if (!supportedBitDepths?.includes(bitsPerSample))
    throw createUnsupportedError(supportedBitDepths ? `${bitsPerSample}-bit ${name}` : name)
  checkLayout(sampleRate, channelCount)
  if (bitsPerSample === 24 && declaredBlockBytes === 4 * channelCount) {
    throw createUnsupportedError('24-bit PCM padded to 32 bits')
  }

  let blockBytes = (channelCount * bitsPerSample) / 8
  let frameCount = Math.floor(byteCount / blockBytes)
  if (bitsPerSample === 4) {
    if (formatTag === MS_ADPCM && channelCount > 2)
      throw createUnsupportedError(`${name} with ${channelCount} channels`)
    // An ADPCM block starts with uncompressed samples, followed by two samples per byte.
    const [headerBytes, headerFrames] = formatTag === MS_ADPCM ? [7, 2] : [4, 1]
    const countFrames = (bytes: number) => Math.floor((bytes / channelCount - headerBytes) * 2) + headerFrames
    blockBytes = declaredBlockBytes
    const blockFrames = view.getUint16(18, true) || countFrames(blockBytes)
    if (blockFrames < headerFrames || blockFrames > countFrames(blockBytes)) {
      throw createCorruptSoundError(
        'ADPCM',
        `${blockBytes} bytes cannot contain ${blockFrames} frames of ${channelCount} channels`,
      )
    }
    frameCount =
      Math.floor(byteCount / blockBytes) * blockFrames +
      Math.max(0, Math.min(blockFrames, countFrames(byteCount % blockBytes)))
    // Some encoders declare a wrong length, so `declaredFrames` is used only if it is within the last block.
    if (declaredFrames > Math.max(0, frameCount - blockFrames) && declaredFrames < frameCount)
      frameCount = declaredFrames
  }
  const speakerMask = isExtensible ? view.getUint32(20, true) : 0
  view.setUint16(0, formatTag, true)
  view.setUint16(12, blockBytes, true)
  view.setUint16(14, bitsPerSample, true)
  const format = paddedFormat.subarray(0, 22 + Math.min(256, view.getUint16(20, true)) * 4)
  const end = start + byteCount
  return {
    codec: 'wav',
    format,
    blockBytes,
    sampleRate,
    channelCount,
    speakerMask,
    frameCount,
    start,
    end,
    skippedData: [],
  }
}

/** Reads the first loop of a `smpl` chunk. The stored end position is inclusive. */
function readLoop(chunk: DataView): { loop?: WaveInfo['loop']; skippedData: string[] } {
  const loopCount = chunk.byteLength < 60 ? 0 : chunk.getUint32(28, true)
  if (loopCount === 0) return { skippedData: [] }
  const skippedData = loopCount > 1 ? [`${loopCount - 1} of ${loopCount} loop regions`] : []
  if (chunk.getUint32(40, true) !== 0) skippedData.push('the loop direction (the loop plays forwards)')
  const start = chunk.getUint32(44, true)
  return { loop: { start, length: chunk.getUint32(48, true) + 1 - start }, skippedData }
}

function createUnsupportedError(variant: string): Error {
  return new NotSupportedException(
    `the wave data is ${variant}, which is not supported. Save it as 16-bit PCM or as Ogg`,
  )
}
