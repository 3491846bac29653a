import { setImmediate, setTimeout } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { getErrorMessage } from '../../../src/core/errors.ts'
import { warnOnce } from '../../../src/core/warnOnce.ts'
import { decodeChunks } from '../../../src/formats/audio/decodeChunks.ts'
import type { SoundInfo } from '../../../src/formats/audio/SoundInfo.ts'
import type { SampleRing } from '../../../src/mixer/SampleRing.ts'
import { loadNodeCodec } from '../nodeCodecs.ts'
import { nodeFileSystem } from '../nodeFileSystem.ts'

const POLL_INTERVAL_MILLISECONDS = 50
/** One to two seconds of audio, for which a decoder allocates about 2 MB of garbage. */
const FRAMES_PER_COLLECTION = 1 << 16

/** A song file with a known frame count. */
export interface SongFile {
  readonly path: string
  readonly info: SoundInfo
  readonly frameCount: number
}

/** Yields a song's decoded chunks. A read or decode error prints a warning and ends the iteration without throwing. */
export async function* readSongChunks({ path, info }: SongFile): AsyncGenerator<readonly Float32Array[]> {
  try {
    using source = nodeFileSystem.openFile(path)
    yield* decodeChunks(source, info, loadNodeCodec, setImmediate)
  } catch (error) {
    warnOnce(`the song ${path} cannot be played to its end: ${getErrorMessage(error)}`)
  }
}

/** Decodes `song` into `ring` in a loop, exactly `song.frameCount` frames per pass, until the reader closes `ring`. */
export class SongStreamDecoder {
  /** Resolves after the ring and the file are closed. */
  readonly completion: Promise<void>
  readonly #song: SongFile
  readonly #ring: SampleRing
  #uncollectedFrames = 0
  #resumeDecoding = () => {}
  #onFull = () => {}

  constructor(song: SongFile, ring: SampleRing) {
    this.#song = song
    this.#ring = ring
    this.completion = this.#runDecodeLoop()
  }

  /** Resumes decoding without waiting for the poll interval, and resolves when the ring is full. */
  refillRing(): Promise<void> {
    this.#resumeDecoding()
    return new Promise((resolve) => {
      this.#onFull = resolve
    })
  }

  async #runDecodeLoop(): Promise<void> {
    const { frameCount, info } = this.#song
    const ring = this.#ring
    const silence = Array.from({ length: Math.min(2, info.channelCount) }, () => new Float32Array(4096))
    while (!ring.isClosed) {
      // Passes that the reader has skipped entirely are not decoded.
      while (-ring.readableFrames >= frameCount) ring.write([], 0, frameCount)
      let remainingFrames = frameCount
      for await (const channels of readSongChunks(this.#song)) {
        remainingFrames -= await this.#writeFrames(channels, remainingFrames)
        if (remainingFrames === 0 || ring.isClosed) break
      }
      while (remainingFrames > 0 && !ring.isClosed) remainingFrames -= await this.#writeFrames(silence, remainingFrames)
    }
    this.#onFull()
  }

  async #writeFrames(channels: readonly Float32Array[], maxFrames: number): Promise<number> {
    const totalFrames = Math.min(maxFrames, channels[0].length)
    for (let framesWritten = 0; framesWritten < totalFrames && !this.#ring.isClosed; ) {
      const writeFrameCount = Math.min(totalFrames - framesWritten, this.#ring.writableFrames)
      this.#ring.write(channels, framesWritten, writeFrameCount)
      framesWritten += writeFrameCount
      if (framesWritten < totalFrames) await this.#waitForSpace()
    }
    this.#uncollectedFrames += totalFrames
    if (this.#uncollectedFrames >= FRAMES_PER_COLLECTION) {
      this.#uncollectedFrames = 0
      collectYoungGarbage()
    }
    return totalFrames
  }

  #waitForSpace(): Promise<void> {
    if (this.#ring.writableFrames > 0) return Promise.resolve()
    this.#onFull()
    return new Promise((resolve) => {
      this.#resumeDecoding = resolve
      void setTimeout(POLL_INTERVAL_MILLISECONDS).then(resolve)
    })
  }
}

type GcFunction = (options: { type: 'minor' }) => void

let collectGarbage = globalThis.gc as GcFunction | undefined

/** Forces a minor GC on this thread. Otherwise V8 accumulates 32 MB of the decoder's unreachable arrays first. */
export function collectYoungGarbage(): void {
  if (!collectGarbage) {
    setFlagsFromString('--expose-gc')
    collectGarbage = runInNewContext('gc') as GcFunction
    setFlagsFromString('--no-expose-gc')
  }
  collectGarbage({ type: 'minor' })
}
