// Counts underruns in real-time audio, recorded by SDL's disk driver. Other CPU load can cause an underrun.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { AudioChannels, DynamicSoundEffectInstance, Game, MediaPlayer, Song } from 'cna-run'
import { createFlac, createTone, createToneEffect, splitStereo, trimSilence } from '../../test/audio/support/sounds.ts'
import { type CustomBenchmark, type Metric, runInWindow } from './BenchmarkCase.ts'

/** The test tone never has this many consecutive zero samples. */
const MIN_UNDERRUN_FRAMES = 8

function playLoopedSound(): void {
  Object.assign(createToneEffect(441, 1 / 3, 44_100).createInstance(), { isLooped: true }).play()
}

async function stallMainThread(): Promise<void> {
  await delay(500)
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000)
}

const SCENARIOS: Record<string, (song: Song) => Promise<void>> = {
  async 'a looped sound during a stall'() {
    playLoopedSound()
    await stallMainThread()
  },
  async 'a song during a stall'(song) {
    MediaPlayer.isRepeating = true
    MediaPlayer.play(song)
    await stallMainThread()
  },
  async 'a sound while a song starts'(song) {
    playLoopedSound()
    await delay(400)
    MediaPlayer.isMuted = true
    MediaPlayer.play(song)
  },
  async 'a dynamic stream'() {
    const stream = new DynamicSoundEffectInstance(44_100, AudioChannels.Mono)
    const buffer = createTone(441, 2000 / 44_100, 44_100)
    stream.bufferNeeded.add(() => stream.submitBuffer(buffer))
    stream.play()
    await delay(500)
  },
}

/** Counts the runs of silence between the first and the last audible sample of a stereo float recording. */
function countUnderruns(recordingPath: string): number {
  const [left] = splitStereo(new Float32Array(new Uint8Array(readFileSync(recordingPath)).buffer))
  const samples = trimSilence(left)
  if (samples.length === 0) throw new Error(`The recording ${recordingPath} is silent.`)
  let underrunCount = 0
  let silentFrameCount = 0
  for (const sample of samples) {
    silentFrameCount = sample === 0 ? silentFrameCount + 1 : 0
    if (silentFrameCount === MIN_UNDERRUN_FRAMES) underrunCount++
  }
  return underrunCount
}

export const audioUnderrunBenchmark: CustomBenchmark = {
  createFiles: () => ({ 'song.flac': createFlac(createTone(441, 1 / 3)) }),
  async measure(directory) {
    const recordingPath = join(directory, 'output.raw')
    Object.assign(process.env, { SDL_AUDIODRIVER: 'disk', SDL_DISKAUDIOFILE: recordingPath })
    const metrics: Metric[] = []
    for (const [label, runScenario] of Object.entries(SCENARIOS)) {
      await runInWindow(new Game(), directory, async ({ content }) => {
        const song = content.load(Song, 'song')
        // Lets the mixer thread start and compile the codec, as a game's loading phase would.
        await delay(600)
        await runScenario(song)
        await delay(700)
      })
      metrics.push({ label: `underruns in ${label}`, value: countUnderruns(recordingPath), limit: 0 })
    }
    return metrics
  },
}
