import { getPackageVersion } from '../../native-platform/node/packageFiles.ts'
import { Exception, NotSupportedException } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'
import { TimeSpan } from '../core/TimeSpan.ts'
import { warnOnce } from '../core/warnOnce.ts'
import type { IGraphicsRenderer } from '../gpu/IGraphicsRenderer.ts'
import type { IPlatform } from '../platform/IPlatform.ts'
import type { LaunchedGame, LaunchOptions } from '../runtime/launch.ts'
import type { TickController } from '../runtime/loop/GameLoop.ts'
import { ScopedSaveStore } from '../storage/StorageDevice.ts'
import type { HashingRenderer } from './HashingRenderer.ts'
import { InterceptedRenderer } from './InterceptedRenderer.ts'
import { type InputInterceptor, interceptPlatform } from './interceptPlatform.ts'
import { ReplayedLoads } from './ReplayedLoads.ts'
import { ReplayPlatformProxy } from './ReplayPlatformProxy.ts'
import type { InputChannel, RecordedFrame, RecordedInputs, Recording, WindowState } from './recording.ts'
import { FORMAT_VERSION } from './recordingFile.ts'
import { SeededRandom } from './SeededRandom.ts'
import { createReplayStore } from './saves/createReplayStore.ts'
import { TemporaryDirectory } from './TemporaryDirectory.ts'
import { watchFrameChecksums } from './watchFrameChecksums.ts'

/** The maximum real delay before a tick, in TimeSpan ticks. The game still receives the full recorded elapsed time. */
const MAX_WAIT_TICKS = TimeSpan.TicksPerSecond

/** The channels whose values are lists. An empty list is not recorded. */
const LIST_CHANNELS: ReadonlySet<InputChannel> = new Set([
  'events',
  'gamepads',
  'joysticks',
  'missingFeatures',
  'context',
])

/** A replay has desynchronised from its recording. */
export class ReplayDepartedException extends Exception {
  /** The first frame that differs, counted from 1. */
  readonly frame: number

  constructor(frame: number, reason: string) {
    super(`The replay desyncs from its recording at frame ${frame}: ${reason}`)
    this.frame = frame
  }
}

/** Supplies the recorded inputs to one game on each tick, and exits the game after the last recorded tick. */
export class Replayer implements InputInterceptor, TickController {
  readonly #recording: Recording
  readonly #onDesync: (desync: ReplayDepartedException) => void
  /** The fallback values for inputs that the recorded game did not read in the current tick. */
  readonly #lastInputs: Partial<RecordedInputs> = { clipboard: '', relativeMouse: true, rumble: true }
  readonly #frames: Iterator<RecordedFrame, undefined>
  #frame: RecordedFrame
  #nextFrame: RecordedFrame | undefined
  #platformProxy: ReplayPlatformProxy | undefined
  #renderer: HashingRenderer | undefined
  #launchedGame: LaunchedGame | undefined
  #loads: ReplayedLoads | undefined
  #frameIndex = 0
  #hasDesynced = false
  #comparesDrawing = true

  constructor(recording: Recording, onDesync: (desync: ReplayDepartedException) => void) {
    this.#recording = recording
    this.#onDesync = onDesync
    const { formatVersion, start } = recording
    // Another release may hash, batch or shade the same image differently.
    if (formatVersion !== FORMAT_VERSION || start.runtime !== getPackageVersion()) {
      this.#stopComparingDrawing(
        `the recording is from cna-run ${formatValue(start.runtime)}, in format version ${formatVersion}`,
      )
    }
    this.#frames = recording.readFrames()
    this.#frame = this.#frames.next().value as RecordedFrame
    this.#nextFrame = this.#frames.next().value
    // Events that arrived during loading were deferred to the first tick.
    const [loadingFrame, firstFrame] = [this.#frame, this.#nextFrame]
    if (!firstFrame || !loadingFrame.inputs.events) return
    firstFrame.inputs.events = [[...loadingFrame.inputs.events.splice(0), ...(firstFrame.inputs.events ?? [])].flat()]
  }

  get seed(): number {
    return this.#recording.start.seed
  }

  get frameCount(): number {
    return this.#recording.frameCount
  }

  get nextElapsed(): number | undefined {
    return this.#nextFrame && Math.min(this.#nextFrame.elapsed, MAX_WAIT_TICKS)
  }

  /** Returns a copy of `launch` whose game replays the recording. */
  adaptLaunch(launch: LaunchOptions): LaunchOptions {
    const { parameters, dev } = this.#recording.start
    return {
      ...launch,
      parameters,
      dev,
      adaptPlatform: (platform) => this.#adaptPlatform(platform),
      adaptRenderer: (renderer) => this.#adaptRenderer(renderer),
      onGameCreated: (launchedGame) => this.#attachGame(launchedGame, launch),
    }
  }

  readInput<C extends InputChannel>(channel: C, readLive: () => RecordedInputs[C]): RecordedInputs[C] {
    const recordedValue = this.#frame.inputs[channel]?.shift()
    if (channel === 'events' && this.#platformProxy?.pollCloseRequest())
      setImmediate(() => this.#activeGame.runner.stop())
    if (LIST_CHANNELS.has(channel)) return (recordedValue ?? []) as RecordedInputs[C]
    const value = recordedValue ?? this.#lastInputs[channel] ?? readLive()
    this.#lastInputs[channel] = value
    if (channel === 'window') this.#platformProxy?.resizeWindow(value as WindowState)
    return value as RecordedInputs[C]
  }

  beginTick(measuredTicks: number): number {
    if (!this.#nextFrame) return measuredTicks
    this.#lastInputs.window = this.#frame.inputs.window?.at(-1) ?? this.#lastInputs.window
    this.#frameIndex++
    this.#frame = this.#nextFrame
    this.#nextFrame = this.#frames.next().value
    return this.#frame.elapsed
  }

  beforeTick(): Promise<void> | undefined {
    if (!this.#nextFrame) this.#activeGame.game.exit()
    const loadIds = this.#frame.inputs.loaded
    return loadIds && this.#loads?.finishLoads(loadIds.splice(0))
  }

  get #activeGame(): LaunchedGame {
    return this.#launchedGame as LaunchedGame
  }

  #adaptPlatform(platform: IPlatform): IPlatform {
    if (this.#platformProxy)
      throw new NotSupportedException('Cannot replay a second game: a recording contains one game')
    this.#platformProxy = new ReplayPlatformProxy(platform, this.#recording.start)
    return interceptPlatform(this.#platformProxy.platform, this)
  }

  #adaptRenderer(renderer: IGraphicsRenderer): IGraphicsRenderer {
    const { supportsShaders } = renderer.capabilities
    const hadShaders = this.readInput('shaders', () => supportsShaders)
    // Missing shader support changes the draw commands only if the game reads `supportsShaders`.
    const capabilities = Object.defineProperty({ ...renderer.capabilities }, 'supportsShaders', {
      get: () => {
        if (hadShaders && !supportsShaders) {
          this.#stopComparingDrawing(`the game reads supportsShaders, which is false on the ${renderer.name} renderer`)
        }
        return hadShaders && supportsShaders
      },
    })
    const scaledRenderer = this.#platformProxy?.scalePresentation(renderer) ?? renderer
    this.#renderer = new InterceptedRenderer(scaledRenderer, capabilities, this)
    return this.#renderer
  }

  #stopComparingDrawing(reason: string): void {
    if (this.#comparesDrawing) warnOnce(`drawing is not compared with the recording, because ${reason}`)
    this.#comparesDrawing = false
  }

  #attachGame(launchedGame: LaunchedGame, launch: LaunchOptions): void {
    const { loop } = launchedGame
    const { scope } = loop.context
    this.#launchedGame = launchedGame
    loop.tickController = this
    const temporaryDirectory = new TemporaryDirectory()
    scope.addDisposable(temporaryDirectory)
    scope.get(ScopedSaveStore).store = createReplayStore(this.#recording, temporaryDirectory)
    scope.get(SeededRandom).seed(this.seed)
    this.#loads = new ReplayedLoads(loop, this.#frame.inputs.loaded ?? [])
    scope.addDisposable(this.#loads)
    watchFrameChecksums(
      loop,
      this.#renderer as HashingRenderer,
      (checksum) => {
        this.#compareChecksum(checksum)
        if (!this.#nextFrame) loop.exit()
      },
      () => launch.onGameCreated?.(launchedGame),
    )
  }

  #compareChecksum([behaviourChecksum, drawingChecksum]: RecordedInputs['check']): void {
    const recordedChecksums = this.#frame.inputs.check?.[0]
    // The frame in which a game crashed has no checksum.
    if (!recordedChecksums || this.#hasDesynced) return
    let reason: string | undefined
    if ((behaviourChecksum ^ recordedChecksums[0]) & 1)
      reason = behaviourChecksum & 1 ? 'the game exits too early' : 'the game should have exited'
    else if (behaviourChecksum !== recordedChecksums[0])
      reason = `the game generated ${behaviourChecksum >> 1} random numbers, expected ${recordedChecksums[0] >> 1}`
    else if (drawingChecksum !== recordedChecksums[1] && this.#comparesDrawing) reason = 'the draw commands differ'
    if (!reason) return
    this.#hasDesynced = true
    this.#onDesync(new ReplayDepartedException(this.#frameIndex, reason))
  }
}
