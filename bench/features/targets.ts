import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { Color, Game, MediaPlayer, Song, TimeSpan } from 'cna-run'
import { startGame } from 'cna-run/testing'
import {
  createFlac,
  createSilentMp3,
  createTone,
  createToneEffect,
  SAMPLE_RATE,
} from '../../test/audio/support/sounds.ts'
import { getPercentile } from '../scenes/FrameTimes.ts'
import {
  type ContentFiles,
  type CustomBenchmark,
  createArray,
  getCpuMilliseconds,
  getPeakMegabytes,
  runInWindow,
} from './BenchmarkCase.ts'

const SONG_SECONDS = 600

class IdleGame extends Game {
  protected override draw(): void {
    this.graphicsDevice.clear(Color.CornflowerBlue)
  }
}

/** Returns a benchmark that plays a whole song on a virtual clock. */
function createSongBenchmark(createFiles: () => ContentFiles): CustomBenchmark {
  return {
    createFiles,
    async measure(directory) {
      using play = startGame(Game, { directory })
      const mixAudio = (seconds: number) => {
        for (let second = 0; second < seconds; second++) {
          play.step(60)
          play.readSamples()
          // Collects the arrays from `readSamples()`, so they are not counted as the song's memory.
          gc?.({ type: 'minor' })
        }
      }
      mixAudio(SONG_SECONDS)
      const [megabytesBefore, startMilliseconds] = [getPeakMegabytes(), getCpuMilliseconds()]
      MediaPlayer.play(play.game.content.load(Song, 'song'))
      mixAudio(SONG_SECONDS)
      return [
        { label: 'MB added by ten minutes', value: getPeakMegabytes() - megabytesBefore, limit: 30 },
        { label: '% of a core', value: (getCpuMilliseconds() - startMilliseconds) / (10 * SONG_SECONDS) },
      ]
    },
  }
}

const createFlacSong = () => ({ 'song.flac': createFlac(createTone(440, SONG_SECONDS)) })
const createMp3Song = () => ({ 'song.mp3': createSilentMp3((SONG_SECONDS * SAMPLE_RATE) / 1152) })

/** Returns the mean time to read the 100 files sequentially, in milliseconds. */
async function measureReadTime(directory: string): Promise<number> {
  const startMilliseconds = performance.now()
  let roundCount = 0
  for (; performance.now() - startMilliseconds < 600; roundCount++) {
    for (let i = 0; i < 100; i++) await readFile(join(directory, 'Content', `${i}.bin`))
  }
  return (performance.now() - startMilliseconds) / roundCount
}

export const targetBenchmarks: Record<string, CustomBenchmark> = {
  hour: {
    async measure() {
      using play = startGame(Game)
      const startMilliseconds = getCpuMilliseconds()
      play.stepFor(TimeSpan.fromHours(1))
      return [
        { label: 'ms for an hour of an empty game', value: getCpuMilliseconds() - startMilliseconds, limit: 1000 },
      ]
    },
  },

  'song-flac': createSongBenchmark(createFlacSong),
  'song-mp3': createSongBenchmark(createMp3Song),
  'song-window': {
    createFiles: createMp3Song,
    measure: (directory) =>
      runInWindow(new IdleGame(), directory, async ({ content }) => {
        const megabytesBefore = process.memoryUsage.rss() / 2 ** 20
        MediaPlayer.play(content.load(Song, 'song'))
        await delay(3000)
        return [
          {
            label: 'MB added by starting the song and the mixer',
            value: getPeakMegabytes() - megabytesBefore,
            limit: 30,
          },
        ]
      }),
  },

  voices: {
    async measure() {
      using play = startGame(Game)
      const sound = createToneEffect(220, 1, 44_100)
      const voices = createArray(64, (i) =>
        Object.assign(sound.createInstance(), { isLooped: true, pitch: i / 32 - 1 }),
      )
      for (const voice of voices) voice.play()
      const [startMilliseconds, seconds] = [getCpuMilliseconds(), 30]
      for (let frame = 0; frame < 60 * seconds; frame++) {
        voices[frame % 64].pan = Math.sin(frame)
        play.step()
        play.readSamples()
      }
      return [
        {
          label: '% of a core for 64 voices',
          value: (getCpuMilliseconds() - startMilliseconds) / (10 * seconds),
          limit: 5,
        },
      ]
    },
  },

  'file-reads': {
    createFiles: () => Object.fromEntries(createArray(100, (i) => [`${i}.bin`, new Uint8Array(16_384)])),
    async measure(directory) {
      const readTimeRatios: number[] = []
      for (let round = 0; round < 3; round++) {
        const baselineMilliseconds = await measureReadTime(directory)
        readTimeRatios.push(
          (await runInWindow(new IdleGame(), directory, () => measureReadTime(directory))) / baselineMilliseconds,
        )
      }
      return [
        { label: 'times the read time without a 60 Hz window', value: getPercentile(readTimeRatios, 0.5), limit: 2 },
      ]
    },
  },
}
