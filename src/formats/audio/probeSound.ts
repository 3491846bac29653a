import type { ByteSource } from '../../core/bytes.ts'
import { NotSupportedException } from '../../core/errors.ts'
import { readFourCc, startsWith } from '../binary.ts'
import { SIGNATURE_LENGTH, throwIfOtherFormat, throwWrongFormat } from '../identifyFormat.ts'
import { probeFlac } from './probeFlac.ts'
import { hasLayer3Sync, probeMp3 } from './probeMp3.ts'
import { probeOgg } from './probeOgg.ts'
import { probeWave } from './probeWave.ts'
import { checkLayout, createCorruptSoundError, type SoundInfo } from './SoundInfo.ts'
import { describeDroppedChannels } from './toStereo.ts'

const EXPECTED_FORMAT = 'a WAV, Ogg Vorbis, MP3 or FLAC sound'
const ADVICE = 'Convert audio with: ffmpeg -i FILE NEW.ogg'
/** The first bytes of the sync words of MPEG audio and AC-3, which are short enough to occur by chance. */
const SYNC_BYTES = [0xff, 0x0b]

/** Identifies a sound's format by its content and reads its headers, without loading a codec. */
export function probeSound(source: ByteSource): SoundInfo {
  const tagLength = getId3Length(source)
  if (tagLength > 0 && tagLength >= source.length)
    throw createCorruptSoundError('sound', `no audio data follows the ID3 tag of ${tagLength} bytes`)
  const info = probeUntagged({
    length: source.length - tagLength,
    read: (position, count, scratchBuffer) => source.read(tagLength + position, count, scratchBuffer),
  })
  checkLayout(info.sampleRate, info.channelCount)
  const addTagLength = <T extends { start: number; end: number }>(range: T): T => ({
    ...range,
    start: tagLength + range.start,
    end: tagLength + range.end,
  })
  return {
    ...addTagLength(info),
    oggStreams: info.oggStreams?.map(addTagLength),
    skippedData: [...info.skippedData, ...describeDroppedChannels(info)],
  }
}

function probeUntagged(source: ByteSource): SoundInfo {
  const header = source.read(0, SIGNATURE_LENGTH)
  const signature = readFourCc(header, 0)
  if (['RIFF', 'RF64', 'BW64'].includes(signature) && startsWith(header, 'WAVE', 8)) return probeWave(source)
  if (signature === 'OggS') return probeOgg(source)
  if (signature === 'fLaC') return probeFlac(source)
  // An MP3 file may start with arbitrary bytes, but other containers may also contain MP3 frames.
  if (!SYNC_BYTES.includes(header[0])) throwIfOtherFormat(header, EXPECTED_FORMAT, ADVICE)
  const info = probeMp3(source, 0)
  if (info) return info
  if (!hasLayer3Sync(header, 0)) throwWrongFormat(header, EXPECTED_FORMAT, ADVICE)
  if (header[2] < 0x10)
    throw new NotSupportedException(`the file is free-format MP3, which is not supported. ${ADVICE}`)
  throw createCorruptSoundError('MP3', 'the file has no sequence of complete frames')
}

/** Returns the total size of the leading ID3v2 tags. Tag editors prepend a tag to any format, and to existing tags. */
function getId3Length(source: ByteSource): number {
  let length = 0
  for (let header = source.read(0, 10); startsWith(header, 'ID3'); header = source.read(length, 10)) {
    const hasFooter = header[5] & 0x10
    length += (hasFooter ? 20 : 10) + header.subarray(6).reduce((size, byte) => size * 128 + (byte & 0x7f), 0)
  }
  return length
}
