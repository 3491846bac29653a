import { SoundEffect } from '../../audio/SoundEffect.ts'
import { reportSkippedData } from '../../core/reportSkippedData.ts'
import { decodeWaveData } from '../../formats/audio/decodeWaveData.ts'
import { getHost, loadCodec } from '../../platform/currentHost.ts'
import type { DecodedSound } from '../../platform/IHost.ts'
import type { AssetLoader, TypedLoader } from '../AssetContext.ts'
import { swapBytes } from '../decodeXnb.ts'
import { getBaseName } from '../findFile.ts'
import type { IXnbReader, ReaderTable } from './IXnbReader.ts'
import { findSupportedAudioFile, UNSUPPORTED_CODECS } from './song.ts'

/** The size in bytes of each field of a WAVEFORMATEX. */
const FORMAT_FIELD_SIZES = [2, 2, 4, 4, 2, 2, 2]
const BITS_PER_SAMPLE_OFFSET = 14

const soundLoader: AssetLoader<SoundEffect, DecodedSound> = {
  extensions: ['.wav', '.ogg', '.mp3', '.flac'],
  decode: (file) => getHost().workers.decodeSound(file.bytes),
  decodeAsync: (file) => getHost().workers.decodeSoundAsync(file.bytes),
  create(sound, context) {
    reportSkippedData(context.file.path, sound.skippedData)
    return SoundEffect.fromDecoded(sound, context.assetName)
  },
}

const unsupportedSoundLoader: AssetLoader<SoundEffect> = {
  extensions: [...UNSUPPORTED_CODECS.keys()],
  create(file, context) {
    const { bytes } = findSupportedAudioFile(getBaseName(file.path), context)
    return soundLoader.create(getHost().workers.decodeSound(bytes), context)
  },
}

export const soundLoaders: readonly TypedLoader[] = [
  [SoundEffect, soundLoader],
  [SoundEffect, unsupportedSoundLoader],
]

export const soundReaders: ReaderTable = {
  SoundEffect: [SoundEffect, readSoundEffect],
}

function readSoundEffect(input: IXnbReader): SoundEffect {
  let [format, data] = input.readMany(2, () => input.readBytes(input.readInt32()))
  // The third value is the duration, which the sample count determines more precisely.
  const [loopStart, loopLength] = input.readMany(3, () => input.readInt32())
  if (input.isXbox) {
    const bigEndianBytes = [...format]
    format = Uint8Array.from(FORMAT_FIELD_SIZES.flatMap((size) => bigEndianBytes.splice(0, size).reverse()))
    if (format[BITS_PER_SAMPLE_OFFSET] === 16) data = swapBytes(data, 2)
  }
  return soundLoader.create(decodeWaveData(format, data, loadCodec, loopStart, loopLength), input.context)
}
