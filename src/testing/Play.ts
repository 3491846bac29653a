import { AssertionError } from 'node:assert'
import { join } from 'node:path'
import { setImmediate as yieldToEventLoop } from 'node:timers/promises'
import { type PlayedSound, SoundLog } from '../audio/SoundLog.ts'
import { checkInteger, checkNumber } from '../core/checks.ts'
import { ArgumentException } from '../core/errors.ts'
import type { IDisposable } from '../core/IDisposable.ts'
import type { Bitmap } from '../core/imageTypes.ts'
import { runAllSteps, throwErrors } from '../core/runAllSteps.ts'
import { TimeSpan } from '../core/TimeSpan.ts'
import type { GraphicsMetrics } from '../graphics/index.ts'
import { Color } from '../math/Color.ts'
import type { HeadlessPlatform } from '../platform/HeadlessPlatform.ts'
import { RealTimeCounter } from '../platform/RealTimeCounter.ts'
import type { Game } from '../runtime/Game.ts'
import type { GameLoop } from '../runtime/loop/GameLoop.ts'
import { isThenable } from '../runtime/promises.ts'
import { InputSimulator } from './InputSimulator.ts'
import { matchScreenshot, type ScreenshotTolerance } from './matchScreenshot.ts'

const HOOK_NAMES = [
  'initialize',
  'loadContent',
  'beginRun',
  'onActivated',
  'onDeactivated',
  'update',
  'beginDraw',
  'draw',
  'endDraw',
  'onExiting',
  'endRun',
  'unloadContent',
] as const

/** The name of one of `Game`'s overridable methods. */
export type HookName = (typeof HOOK_NAMES)[number]

/** A game under test: started as by `Game.run`, but ticked by the test. Must be disposed, preferably with `using`. */
export class Play<G extends Game = Game> extends InputSimulator implements IDisposable {
  /** The game instance. */
  readonly game: G
  /** Settles when `loadContent` completes. If `loadContent` is `async`, await this before stepping. */
  readonly loaded: Promise<void>
  /** The names of the game's hooks, in call order. */
  readonly transcript: readonly HookName[]
  /** The sounds and songs that have been played, in order. */
  readonly sounds: readonly PlayedSound[]
  readonly #loop: GameLoop
  readonly #realTimeCounter: RealTimeCounter
  #frame = 0
  /** Defined if the run ended with an `async` exit hook. */
  #exitHooksPromise: Promise<void> | undefined
  #isClosed = false
  #disposalPromise: Promise<void> | undefined
  #phase: 'loading' | 'running' | 'ended' = 'loading'

  /** @internal */
  constructor(game: G, loop: GameLoop, platform: HeadlessPlatform) {
    super(platform, (x, y) => loop.context.input.toClientPosition(x, y))
    this.game = game
    this.#loop = loop
    this.#realTimeCounter = loop.context.scope.get(RealTimeCounter)
    this.sounds = loop.context.scope.get(SoundLog).entries
    this.transcript = recordHooks(game)
    loop.context.closed.add(() => {
      this.#isClosed = true
    })
    loop.initialize('startGame')
    const { loadingPromise } = loop.startup
    if (!loadingPromise) this.#beginRun()
    this.loaded = loadingPromise?.then(() => this.#beginRun()) ?? Promise.resolve()
    // If the test never awaits `loaded`, `step` throws the same error.
    this.loaded.catch(() => {})
  }

  /** The number of frames stepped so far. */
  get frame(): number {
    return this.#frame
  }

  /** Whether the game has exited. Stepping an exited game has no effect. */
  get hasExited(): boolean {
    return this.#phase === 'ended'
  }

  /** The metrics of the last presented frame, such as draw calls, sprites and texture switches. */
  get drawCounts(): GraphicsMetrics {
    return { ...this.game.graphicsDevice.lastFrameMetrics }
  }

  /** Runs frames of one update and one draw each. */
  step(frames = 1): void {
    checkInteger('play.step: frames', frames, 0)
    for (let remainingFrames = frames; remainingFrames > 0 && !this.hasExited; remainingFrames--) this.#runTick()
  }

  /** Like `step`, but awaits pending `loadAsync` calls and yields to the event loop before each frame. */
  async stepAsync(frames = 1): Promise<void> {
    checkInteger('play.stepAsync: frames', frames, 0)
    await this.loaded
    for (let remainingFrames = frames; remainingFrames > 0 && !this.hasExited; remainingFrames--)
      await this.#runTickAsync()
  }

  /** Runs frames until at least `duration` has elapsed. A number is in milliseconds. */
  stepFor(duration: TimeSpan | number): void {
    const milliseconds = duration instanceof TimeSpan ? duration.totalMilliseconds : duration
    const endTicks =
      this.#realTimeCounter.ticks +
      TimeSpan.fromMilliseconds(checkNumber('play.stepFor: duration', milliseconds, 0)).ticks
    for (
      let previousTicks = -1;
      this.#realTimeCounter.ticks < endTicks && this.#realTimeCounter.ticks > previousTicks && !this.hasExited;
      this.#runTick()
    ) {
      // Time does not advance in a suspended game, so the comparison with `previousTicks` prevents an infinite loop.
      previousTicks = this.#realTimeCounter.ticks
    }
  }

  /** Runs frames until `condition` is truthy, and returns the frame count. Throws after `maxFrames` or an exit. */
  stepUntil(condition: (game: G) => unknown, maxFrames = 3600): number {
    checkInteger('play.stepUntil: maxFrames', maxFrames, 0)
    let frameCount = 0
    for (; !evaluateSyncCondition(condition, this.game); frameCount++) {
      if (frameCount === maxFrames || this.hasExited)
        throw this.#createTimeoutError('play.stepUntil', condition, frameCount)
      this.#runTick()
    }
    return frameCount
  }

  /** Like `stepUntil`, but steps as `stepAsync` does, so that a loading screen can complete. */
  async stepUntilAsync(condition: (game: G) => unknown, maxFrames = 3600): Promise<number> {
    checkInteger('play.stepUntilAsync: maxFrames', maxFrames, 0)
    await this.loaded
    let frameCount = 0
    for (; !(await condition(this.game)); frameCount++) {
      if (frameCount === maxFrames || this.hasExited)
        throw this.#createTimeoutError('play.stepUntilAsync', condition, frameCount)
      await this.#runTickAsync()
    }
    return frameCount
  }

  /** Simulates a stall: advances the clock by `milliseconds`, then runs one frame. */
  slowFrame(milliseconds: number): void {
    this.#loop.startClock()
    this.platform.advance(milliseconds)
    this.step()
  }

  /** Returns the audio output since the last call, as interleaved stereo samples at 48 kHz. */
  readSamples(): Float32Array {
    return this.platform.audio.readSamples()
  }

  /** Returns the last drawn frame. Requires the `software` or `opengl` renderer. */
  screenshot(): Bitmap {
    return this.#loop.context.presenter.captureBackBuffer()
  }

  /** Returns the pixel at (`x`, `y`) of the last drawn frame. */
  pixelAt(x: number, y: number): Color {
    const { width, height } = this.#loop.context.presenter.logicalSize
    checkInteger('play.pixelAt: x', x, 0, width - 1)
    checkInteger('play.pixelAt: y', y, 0, height - 1)
    const [r, g, b] = this.#loop.context.presenter.captureBackBuffer({ x, y, width: 1, height: 1 }).pixels
    return new Color(r, g, b)
  }

  /** Compares the last frame with `screenshots/NAME.png`. A missing baseline is written, except in CI, where it fails. */
  matchScreenshot(name: string, tolerance: ScreenshotTolerance = {}): void {
    matchScreenshot(this.screenshot(), join(this.#loop.context.scope.title.directory, 'screenshots'), name, tolerance)
  }

  /**
   * Ends the run as closing the window would, unless it has ended, and disposes the game. If an exit or disposal hook
   * is `async`, the remaining steps run when it settles: use `disposeAsync` to wait for them.
   */
  dispose(): void {
    const disposeGame = () => {
      if (this.#exitHooksPromise) this.#disposalPromise ??= this.#endAndDisposeAsync()
      else if (!this.#disposalPromise && !this.#loop.context.isDisposed) this.game.dispose()
    }
    runAllSteps([() => this.#endRun(), disposeGame])
  }

  /** Like `dispose`, but settles when every `async` exit and disposal hook has settled. */
  disposeAsync(): Promise<void> {
    this.#disposalPromise ??= this.#endAndDisposeAsync()
    return this.#disposalPromise
  }

  /** The same as `dispose`, for `using`. */
  [Symbol.dispose](): void {
    this.dispose()
  }

  /** The same as `disposeAsync`, for `await using`. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.disposeAsync()
  }

  /** Returns the promise of the `async` exit hooks once, so that their error is reported once. */
  #takeExitHooksPromise(): Promise<void> | undefined {
    const promise = this.#exitHooksPromise
    this.#exitHooksPromise = undefined
    return promise
  }

  async #endAndDisposeAsync(): Promise<void> {
    const errors: unknown[] = []
    try {
      this.#endRun()
      await this.#takeExitHooksPromise()
    } catch (error) {
      errors.push(error)
    }
    await this.#disposeGameAsync().catch((error: unknown) => errors.push(error))
    throwErrors(errors)
  }

  async #disposeGameAsync(): Promise<void> {
    if (!this.#isClosed) await this.game.disposeAsync()
  }

  #beginRun(): void {
    this.#loop.startup.checkLoaded('play.loaded')
    this.#loop.beginRun()
    this.#phase = 'running'
    if (!this.#loop.isRunning) this.#endRun()
  }

  #runTick(): void {
    // As in `Game.run`, no tick runs after an `exit` call between ticks.
    if (this.#loop.isRunning || this.#phase === 'loading') {
      this.#loop.tick('play.step')
      this.#frame++
    }
    if (!this.#loop.isRunning) this.#endRun()
  }

  async #runTickAsync(): Promise<void> {
    await this.#loop.beforeTick()
    await yieldToEventLoop()
    this.#runTick()
    if (this.#exitHooksPromise) await this.#takeExitHooksPromise()
  }

  #createTimeoutError(methodName: string, condition: unknown, frameCount: number): Error {
    const exitDetail = this.hasExited ? `when the game exited, after ${frameCount}` : `after ${frameCount}`
    return new AssertionError({ message: `${methodName}: ${condition} was still false ${exitDetail} frames` })
  }

  #endRun(): void {
    if (this.#phase !== 'running') return
    this.#phase = 'ended'
    this.#exitHooksPromise = this.#loop.endRun()
  }
}

/** A promise is truthy, so an async condition would pass immediately. */
function evaluateSyncCondition<G>(condition: (game: G) => unknown, game: G): unknown {
  const result = condition(game)
  if (!isThenable(result)) return result
  throw new ArgumentException('play.stepUntil: the condition returned a promise. Use "await play.stepUntilAsync".')
}

/** Returns an array to which each hook call appends the hook's name. Patches `game`, not its prototype. */
function recordHooks(game: Game): HookName[] {
  const transcript: HookName[] = []
  for (const name of HOOK_NAMES) {
    const hook: (...args: unknown[]) => unknown = Reflect.get(game, name)
    const value = (...args: unknown[]) => {
      transcript.push(name)
      return hook.apply(game, args)
    }
    Object.defineProperty(game, name, { value, configurable: true, writable: true })
  }
  return transcript
}
