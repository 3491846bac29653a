import { getPackageVersion } from '../../native-platform/node/packageFiles.ts'
import { ArgumentException, getErrorMessage, NotSupportedException } from '../core/errors.ts'
import { runAllSteps } from '../core/runAllSteps.ts'
import { warnOnce } from '../core/warnOnce.ts'
import { AsyncLoadScheduler } from '../platform/AsyncLoadScheduler.ts'
import type { IPlatform } from '../platform/IPlatform.ts'
import type { LaunchedGame, LaunchOptions } from '../runtime/launch.ts'
import type { TickController } from '../runtime/loop/GameLoop.ts'
import { ScopedSaveStore } from '../storage/StorageDevice.ts'
import { summarizeStoreError } from '../storage/StorageException.ts'
import type { HashingRenderer } from './HashingRenderer.ts'
import { InterceptedRenderer } from './InterceptedRenderer.ts'
import { copyDisplays, createOverrideProxy, type InputInterceptor, interceptPlatform } from './interceptPlatform.ts'
import {
  type InputChannel,
  MAX_ELAPSED_TICKS,
  type RecordedInputs,
  type RecordingEntry,
  type RecordingStart,
} from './recording.ts'
import { isNonRecordingFile, RecordingWriter } from './recordingFile.ts'
import { SeededRandom } from './SeededRandom.ts'
import { SaveRecorder } from './saves/SaveRecorder.ts'
import { watchFrameChecksums } from './watchFrameChecksums.ts'

const DISK_FULL_CODES: ReadonlySet<string | undefined> = new Set(['ENOSPC', 'EDQUOT', 'EFBIG'])

/** Records every input of one game, each before the game acts on it. */
export class Recorder implements InputInterceptor, TickController {
  readonly seed: number
  readonly #path: string
  #renderer: HashingRenderer | undefined
  /** Undefined before the recording starts and after it ends. */
  #writer: RecordingWriter | undefined
  #hasStarted = false

  constructor(path: string, seed = Math.floor(Math.random() * 2 ** 31)) {
    if (isNonRecordingFile(path)) {
      throw new ArgumentException(`Cannot record to ${path}: the path exists and is not a recording`)
    }
    this.#path = path
    this.seed = seed
  }

  /** Returns a copy of `launchOptions` whose game is recorded. */
  adaptLaunch(launchOptions: LaunchOptions): LaunchOptions {
    return {
      ...launchOptions,
      adaptPlatform: (platform) => this.#startRecording(platform, launchOptions),
      adaptRenderer: (renderer) => {
        this.#writeEntry(() => ['shaders', renderer.capabilities.supportsShaders])
        this.#renderer = new InterceptedRenderer(renderer, renderer.capabilities, this)
        return this.#renderer
      },
      onGameCreated: (launchedGame) => this.#attachGame(launchedGame, launchOptions),
    }
  }

  readInput<C extends InputChannel>(channel: C, readLive: () => RecordedInputs[C]): RecordedInputs[C] {
    const value = readLive()
    if (!Array.isArray(value) || value.length > 0) this.#writeEntry(() => [channel, value] as RecordingEntry)
    return value
  }

  beginTick(measuredTicks: number): number {
    const elapsedTicks = Math.min(measuredTicks, MAX_ELAPSED_TICKS)
    this.#writeEntry(() => elapsedTicks)
    return elapsedTicks
  }

  #startRecording(platform: IPlatform, { parameters = [], dev = false }: LaunchOptions): IPlatform {
    if (this.#hasStarted) throw new NotSupportedException('Cannot record a second game: a recording contains one game')
    this.#hasStarted = true
    const start: RecordingStart = {
      runtime: getPackageVersion(),
      seed: this.seed,
      parameters,
      dev,
      locales: platform.locales,
      displays: copyDisplays(platform),
      touchScreen: platform.capabilities.touchScreen,
    }
    try {
      this.#writer = new RecordingWriter(this.#path, start)
    } catch (error) {
      const { code, message } = summarizeStoreError(error)
      if (!DISK_FULL_CODES.has(code)) {
        throw new ArgumentException(`Cannot record to ${this.#path}: ${message}`, { cause: error })
      }
      warnOnce(`cannot start the recording ${this.#path}, and the file is unchanged: ${message}`)
    }
    return createOverrideProxy(interceptPlatform(platform, this), {
      dispose: () => runAllSteps([() => this.#endRecording(), () => platform.dispose()]),
    })
  }

  #attachGame(launchedGame: LaunchedGame, launchOptions: LaunchOptions): void {
    const { loop } = launchedGame
    const { scope } = loop.context
    loop.tickController = this
    scope.get(SeededRandom).seed(this.seed)
    scope.get(AsyncLoadScheduler).onDecoded = (loadId, finishLoad) => {
      this.#writeEntry(() => ['loaded', loadId])
      finishLoad()
    }
    const saves = scope.get(ScopedSaveStore)
    saves.store = new SaveRecorder(saves.store, (createEntry) => this.#writeEntry(createEntry, true)).store
    watchFrameChecksums(
      loop,
      this.#renderer as HashingRenderer,
      (checksum) => this.#writeEntry(() => ['check', checksum]),
      () => launchOptions.onGameCreated?.(launchedGame),
    )
  }

  #endRecording(): void {
    const writer = this.#writer
    this.#writer = undefined
    try {
      writer?.compressAndClose()
    } catch (error) {
      warnOnce(`cannot compress the recording ${this.#path}, which is complete: ${getErrorMessage(error)}`)
    }
  }

  /**
   * An error stops the recording, and is never thrown to the game.
   * @param isRequired Whether the game could fail in a replay of this frame without the entry.
   */
  #writeEntry(createEntry: () => RecordingEntry, isRequired = false): void {
    const writer = this.#writer
    try {
      writer?.writeEntry(createEntry())
    } catch (error) {
      this.#writer = undefined
      writer?.abortRecording(isRequired)
      warnOnce(`the recording ${this.#path} ends at this frame: ${getErrorMessage(error)}`)
    }
  }
}
