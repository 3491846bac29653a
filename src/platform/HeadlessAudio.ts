import { Mixer } from '../mixer/Mixer.ts'
import type { MixerCommand } from '../mixer/MixerCommand.ts'
import { MIX_RATE } from '../mixer/MixerVoice.ts'
import { HeadlessMicrophone } from './HeadlessMicrophone.ts'
import type { IPlatform } from './IPlatform.ts'
import type { IPlatformAudio, IPlatformAudioOutput } from './IPlatformAudio.ts'

/** The maximum number of frames that `readSamples` returns. Older unread frames are dropped. */
const MAX_BUFFERED_FRAMES = 60 * MIX_RATE

type Clock = Pick<IPlatform, 'getPerformanceCounter' | 'getPerformanceFrequency'>

/** Audio on a virtual clock. Commands are queued with timestamps, and mixed only when `readSamples` is called. */
export class HeadlessAudio implements IPlatformAudio {
  /** The sample rate of `readSamples`, in hertz. */
  readonly sampleRate: number = MIX_RATE
  readonly #clock: Clock
  readonly #mixer = new Mixer()
  readonly #microphones: HeadlessMicrophone[] = []
  /** The commands not yet applied to the mixer. `frame` is the time of sending, in sample frames. */
  #pendingCommands: { frame: number; command: MixerCommand }[] = []
  #mixPosition = 0

  constructor(clock: Clock) {
    this.#clock = clock
  }

  /** Returns the output since the previous call, limited to the last minute, as interleaved stereo from -1 to 1. */
  readSamples(): Float32Array {
    const currentFrame = this.#getCurrentFrame()
    this.#mixUntil(Math.max(this.#mixPosition, currentFrame - MAX_BUFFERED_FRAMES), null)
    const samples = new Float32Array(2 * (currentFrame - this.#mixPosition))
    this.#mixUntil(currentFrame, samples)
    return samples
  }

  /** Connects a mock microphone. A test supplies its samples through `hear`. */
  addMicrophone(name = 'Headless microphone'): HeadlessMicrophone {
    const microphone = new HeadlessMicrophone(name)
    this.#microphones.push(microphone)
    return microphone
  }

  /** Returns an output that queues mixer commands. */
  openOutput(): IPlatformAudioOutput {
    return { send: (command) => this.#enqueueCommand(command) }
  }

  /** Returns the microphones created by `addMicrophone`. */
  listMicrophones(): readonly HeadlessMicrophone[] {
    return this.#microphones
  }

  /** Discards the pending commands and all voices. */
  dispose(): void {
    this.#pendingCommands = []
    this.#mixer.clear()
  }

  #getCurrentFrame(): number {
    return Math.round((this.#clock.getPerformanceCounter() / this.#clock.getPerformanceFrequency()) * MIX_RATE)
  }

  #enqueueCommand(command: MixerCommand): void {
    const frame = this.#getCurrentFrame()
    this.#pendingCommands.push({ frame, command })
    if (frame - this.#mixPosition > 2 * MAX_BUFFERED_FRAMES) this.#mixUntil(frame - MAX_BUFFERED_FRAMES, null)
  }

  #mixUntil(endFrame: number, samples: Float32Array | null): void {
    const startFrame = this.#mixPosition
    const renderUntil = (frame: number): void => {
      if (frame > this.#mixPosition) this.#mixer.render(samples, this.#mixPosition - startFrame, frame - startFrame)
      this.#mixPosition = frame
    }
    const readyCommands = this.#pendingCommands.splice(
      0,
      this.#pendingCommands.findLastIndex(({ frame }) => frame <= endFrame) + 1,
    )
    for (const { frame, command } of readyCommands) {
      renderUntil(frame)
      this.#mixer.applyCommand(command)
    }
    renderUntil(endFrame)
  }
}
