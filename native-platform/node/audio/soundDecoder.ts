import { createMemorySource } from '../../../src/core/bytes.ts'
import { decodeWave } from '../../../src/formats/audio/decodeWaveData.ts'
import { probeSound } from '../../../src/formats/audio/probeSound.ts'
import { checkFitsInMemory, createEmptySoundError, type SoundInfo } from '../../../src/formats/audio/SoundInfo.ts'
import { SampleRing } from '../../../src/mixer/SampleRing.ts'
import type { DecodedSound, ISongFile } from '../../../src/platform/IHost.ts'
import { loadNodeCodec } from '../nodeCodecs.ts'
import { nodeFileSystem } from '../nodeFileSystem.ts'
import { getPackageFilePath } from '../packageFiles.ts'
import { WorkerClient } from '../WorkerClient.ts'
import type { SongFile } from './SongStreamDecoder.ts'
import type { SoundDecoderApi } from './soundDecoder.worker.ts'

/** The decoder thread, shared by all games in the process. A small young generation limits its memory use for songs. */
const worker = new WorkerClient<SoundDecoderApi>(() => getPackageFilePath('dist/soundDecoder.worker.js'), {
  maxYoungGenerationSizeMb: 1,
})

let lastStreamId = 0

export function decodeSound(bytes: Uint8Array): DecodedSound {
  const info = probeInMemorySound(bytes)
  if (info.codec === 'wav') return decodeWave(info, bytes.subarray(info.start, info.end), loadNodeCodec)
  return worker.call('decodeSound', [bytes, info])
}

export async function decodeSoundAsync(bytes: Uint8Array): Promise<DecodedSound> {
  return worker.callAsync('decodeSound', [bytes, probeInMemorySound(bytes)])
}

export function openSong(path: string): ISongFile {
  using source = nodeFileSystem.openFile(path)
  const info = probeSound(source)
  const frameCount = info.frameCount ?? worker.call('countFrames', [path, info])
  if (frameCount === 0) throw createEmptySoundError()
  const song: SongFile = { path, info, frameCount }
  const decoderDescriptor = { file: getPackageFilePath('dist/streamSong.worker.js'), input: song }
  return {
    path,
    sampleRate: info.sampleRate,
    frameCount,
    skippedData: info.skippedData,
    decoderDescriptor,
    createStream() {
      const id = ++lastStreamId
      const ring = new SharedArrayBuffer(SampleRing.byteLength)
      const refillRing = () => worker.call('refillRing', [id, song, ring])
      return {
        kind: 'stream',
        channelCount: Math.min(2, info.channelCount),
        frameCount,
        ring,
        decoderDescriptor,
        refillRing,
      }
    },
  }
}

function probeInMemorySound(bytes: Uint8Array): SoundInfo {
  const info = probeSound(createMemorySource(bytes))
  checkFitsInMemory(info.frameCount ?? 0, info.channelCount)
  return info
}
