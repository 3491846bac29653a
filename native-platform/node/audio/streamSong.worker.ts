// The `StreamDecoderModule` for songs. The mixer thread imports it, since a separate thread would use another 10 MB.
import { SampleRing } from '../../../src/mixer/SampleRing.ts'
import { collectYoungGarbage, readSongChunks, type SongFile, SongStreamDecoder } from './SongStreamDecoder.ts'

const preparedCodecs = new Set<string>()

/** Decodes one chunk, which loads and compiles the codec. */
export async function prepareDecoder(song: SongFile, onStart: () => void): Promise<void> {
  if (preparedCodecs.has(song.info.codec)) return
  preparedCodecs.add(song.info.codec)
  onStart()
  for await (const _ of readSongChunks(song)) break
  // The first collection creates a V8 context, which would otherwise block the mixer while the song plays.
  collectYoungGarbage()
}

export function startDecoding(song: SongFile, ring: ArrayBufferLike): void {
  new SongStreamDecoder(song, new SampleRing(ring))
}
