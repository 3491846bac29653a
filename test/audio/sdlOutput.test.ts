// Games on the real SDL, recorded by its disk audio driver. That driver runs in real time, so these tests wait for
// conditions and ignore underruns. test/platform/sdl/mixerThread.test.ts checks for underruns on a simulated clock.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { TestContext } from 'node:test'
import { BLOCK_FRAMES } from '../../native-platform/sdl/audio/mixerProtocol.ts'
import { createDirectoryWithFiles, startCommand } from '../support/command.ts'
import { testWithDisplay, waitUntil } from '../support/display.ts'
import { assertTone, createFlac, createTone, createWav, SAMPLE_RATE, splitStereo, toBuffer } from './support/sounds.ts'

/** Reads a stereo float recording without its all-zero blocks, which SDL writes whenever its queue is empty. */
function readAudibleBlocks(path: string): Float32Array {
  const bytes = statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : Buffer.alloc(0)
  const silence = Buffer.alloc(2 * BLOCK_FRAMES * Float32Array.BYTES_PER_ELEMENT)
  const blocks = Array.from({ length: Math.floor(bytes.length / silence.length) }, (_, index) =>
    bytes.subarray(index * silence.length, (index + 1) * silence.length),
  )
  return new Float32Array(new Uint8Array(Buffer.concat(blocks.filter((block) => !block.equals(silence)))).buffer)
}

/**
 * Runs `script`, the body of a generator in which `yield` waits for the next update. The game exits when the script
 * returns. `loadSound()` and `loadSong()` return 441 Hz tones of 1/3 s, and `yield* waitForRecording()` waits until
 * the recording contains `recordedSeconds` of audible samples.
 */
async function runScript(
  t: TestContext,
  script: string,
  { recordedSeconds = 0, audioDriver = 'disk', isDeviceBroken = false } = {},
) {
  const directory = createDirectoryWithFiles(t, {
    'Content/sound.wav': createWav(createTone(441, 1 / 3, 44_100), { rate: 44_100 }),
    'Content/song.flac': createFlac(createTone(441, 1 / 3)),
    'input.raw': toBuffer(createTone(441, 2, 44_100)),
    'game.ts': `
      import { existsSync, readdirSync, rmSync } from 'node:fs'
      import { getPriority } from 'node:os'
      import { Game, MediaPlayer, MediaState, Microphone, Song, SoundEffect } from 'cna-run'
      function* waitForRecording() {
        while (!existsSync('recording-complete')) yield
      }
      function* runScript(content) {
        const loadSound = () => content.load(SoundEffect, 'sound')
        const loadSong = () => content.load(Song, 'song')
        ${script}
      }
      export default class extends Game {
        script = runScript(this.content)
        update(gameTime) {
          if (this.script.next().done) this.exit()
          super.update(gameTime)
        }
      }`,
  })
  const recordingPath = join(directory, 'output.raw')
  // SDL reports the device as lost when a write fails.
  if (isDeviceBroken) symlinkSync('/dev/full', recordingPath)
  const command = startCommand(directory, ['game.ts', '--renderer', 'null'], {
    SDL_AUDIODRIVER: audioDriver,
    SDL_DISKAUDIOFILE: recordingPath,
    SDL_DISKAUDIOFILEIN: join(directory, 'input.raw'),
  })
  t.after(() => command.child.kill())
  await waitUntil(
    `${recordedSeconds} s of audible output`,
    () =>
      command.child.exitCode !== null || readAudibleBlocks(recordingPath).length / 2 >= recordedSeconds * SAMPLE_RATE,
  )
  writeFileSync(join(directory, 'recording-complete'), '')
  const result = await command.ended
  assert.equal(result.status, 0, result.stderr)
  return { ...result, channels: splitStereo(readAudibleBlocks(recordingPath)) }
}

testWithDisplay('SoundEffect.play outputs the expected pitch, volume, pan and duration to the device', async (t) => {
  const script = 'loadSound().play(0.5, -1, 0.5); yield* waitForRecording()'
  const [left, right] = (await runScript(t, script, { recordedSeconds: 2 / 3 })).channels
  assertTone(right, { hertz: 220.5, level: 0.25, seconds: 2 / 3 })
  assertTone(left, { hertz: 220.5, level: 0.125, seconds: 2 / 3 })
})

testWithDisplay('unloading and exiting while a sound and a song play report no error', async (t) => {
  const script = `
    const playBoth = () => {
      Object.assign(loadSound().createInstance(), { isLooped: true }).play()
      MediaPlayer.isRepeating = true
      MediaPlayer.play(loadSong())
    }
    playBoth()
    yield* waitForRecording()
    content.unload()
    yield
    playBoth()`
  const { stderr } = await runScript(t, script, { recordedSeconds: 0.4 })
  assert.doesNotMatch(stderr, /cna-run|Error/)
})

testWithDisplay("with no sound card, ALSA's own error messages are not printed", async (t) => {
  if (process.platform !== 'linux' || existsSync('/dev/snd')) return t.skip('requires Linux with no sound card')
  const { stderr } = await runScript(t, 'loadSound().play()', { audioDriver: 'alsa' })
  assert.doesNotMatch(stderr, /ALSA lib/)
})

testWithDisplay(
  'with no audio device the game runs silently, prints one warning and exits with status 0',
  async (t) => {
    const script = `
    loadSound().play()
    MediaPlayer.play(loadSong())
    while (MediaPlayer.state === MediaState.Playing) yield
    console.log(MediaPlayer.state, Microphone.all.length)`
    const { stdout, stderr } = await runScript(t, script, { audioDriver: 'no-such-driver' })
    assert.equal(stderr.match(/no audio device/g).length, 1)
    assert.match(stdout, /^0 0/)
  },
)

testWithDisplay('a microphone returns the samples that the device recorded', async (t) => {
  const script = `
    const samples = new Int16Array(1000)
    Microphone.Default.start()
    for (let count = 0; count < samples.length; yield) count += Microphone.Default.getData(samples.subarray(count))
    console.log(samples.join())`
  const { stdout } = await runScript(t, script)
  assert.equal(stdout.trim(), createTone(441, 2, 44_100).subarray(0, 1000).join())
})

testWithDisplay('a device that fails is reopened, and a looped sound continues', async (t) => {
  const script = `
    Object.assign(loadSound().createInstance(), { isLooped: true }).play()
    rmSync('output.raw')
    yield* waitForRecording()`
  const [left] = (await runScript(t, script, { recordedSeconds: 0.2, isDeviceBroken: true })).channels
  assertTone(left, { hertz: 441 })
})

testWithDisplay('the mixer thread has a high priority if the process may raise it', async (t) => {
  if (spawnSync('nice', ['-n', '-40', 'nice'], { encoding: 'utf8' }).stdout.trim() !== '-20') {
    t.skip('this process lacks the privilege')
    return
  }
  const script = `
    loadSound().play()
    yield* waitForRecording()
    const priorities = readdirSync('/proc/self/task').map((threadId) => getPriority(Number(threadId)))
    console.log(priorities.filter((priority) => priority === -10).length)`
  assert.equal((await runScript(t, script, { recordedSeconds: 0.1 })).stdout, '1\n')
})
