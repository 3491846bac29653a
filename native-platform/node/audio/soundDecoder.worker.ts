// The compressed codecs initialize asynchronously, so they run in a worker that the main thread can block on.

import { setImmediate } from 'node:timers/promises'
import { createMemorySource } from '../../../src/core/bytes.ts'
import { decodeChunks } from '../../../src/formats/audio/decodeChunks.ts'
import { decodeWave } from '../../../src/formats/audio/decodeWaveData.ts'
import { checkFitsInMemory, type SoundInfo } from '../../../src/formats/audio/SoundInfo.ts'
import { SampleRing } from '../../../src/mixer/SampleRing.ts'
import type { DecodedSound } from '../../../src/platform/IHost.ts'
import { loadNodeCodec } from '../nodeCodecs.ts'
import { nodeFileSystem } from '../nodeFileSystem.ts'
import { serveWorkerApi, TransferResult } from '../serveWorkerApi.ts'
import { type SongFile, SongStreamDecoder } from './SongStreamDecoder.ts'

const streamDecoders = new Map<number, SongStreamDecoder>()

async function decodeCompressed(bytes: Uint8Array, info: SoundInfo): Promise<DecodedSound> {
  const chunks: (readonly Float32Array[])[] = []
  let frameCount = 0
  for await (const chunk of decodeChunks(createMemorySource(bytes), info, loadNodeCodec, setImmediate)) {
    chunks.push(chunk)
    frameCount += chunk[0].length
    checkFitsInMemory(frameCount, chunk.length)
  }
  const channels = chunks[0].map((_, index) => {
    const channel = new Float32Array(frameCount)
    let offset = 0
    for (const chunk of chunks) {
      channel.set(chunk[index] ?? chunk[0], offset)
      offset += chunk[0].length
    }
    return channel
  })
  return { sampleRate: info.sampleRate, channels, loopStart: 0, loopEnd: frameCount, skippedData: info.skippedData }
}

const api = {
  async decodeSound(bytes: Uint8Array, info: SoundInfo) {
    const sound =
      info.codec === 'wav'
        ? decodeWave(info, bytes.subarray(info.start, info.end), loadNodeCodec)
        : await decodeCompressed(bytes, info)
    return new TransferResult(
      sound,
      sound.channels.map(({ buffer }) => buffer),
    )
  },

  async countFrames(path: string, info: SoundInfo) {
    using source = nodeFileSystem.openFile(path)
    let frameCount = 0
    for await (const [channel] of decodeChunks(source, info, loadNodeCodec, setImmediate)) frameCount += channel.length
    return frameCount
  },

  /** Starts the decoder of stream `id` unless it is running, and resolves when `ring` is full. */
  refillRing(id: number, song: SongFile, ring: SharedArrayBuffer) {
    let decoder = streamDecoders.get(id)
    if (!decoder) {
      decoder = new SongStreamDecoder(song, new SampleRing(ring))
      streamDecoders.set(id, decoder)
      void decoder.completion.then(() => streamDecoders.delete(id))
    }
    return decoder.refillRing()
  },
}

export type SoundDecoderApi = typeof api
serveWorkerApi(api)
