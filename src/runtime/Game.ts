import { NoAudioHardwareException } from '../audio/index.ts'
import { ContentManager } from '../content/index.ts'
import { checkInstance, checkNumber } from '../core/checks.ts'
import { EventArgs, GameEvent } from '../core/GameEvent.ts'
import type { IDisposable } from '../core/IDisposable.ts'
import { cleanUpAfterError, runAllSteps, throwErrors } from '../core/runAllSteps.ts'
import { TimeSpan } from '../core/TimeSpan.ts'
import { GraphicsDevice, IGraphicsDeviceService, NoSuitableGraphicsDeviceException } from '../graphics/index.ts'
import { AsyncLoadScheduler } from '../platform/AsyncLoadScheduler.ts'
import { getHost } from '../platform/currentHost.ts'
import type { IPlatform, PlatformCapabilities } from '../platform/IPlatform.ts'
import { ComponentScheduler } from './components/ComponentScheduler.ts'
import type { GameComponentCollection } from './components/GameComponentCollection.ts'
import { FrameworkDispatcher } from './FrameworkDispatcher.ts'
import { contextsByGame, GameContext, type GameOptions } from './GameContext.ts'
import { GameServiceContainer } from './GameServiceContainer.ts'
import type { GameTime } from './GameTime.ts'
import { IGraphicsDeviceManager } from './IGraphicsDeviceManager.ts'
import { LaunchParameters } from './LaunchParameters.ts'
import { getLaunchOptions } from './launch.ts'
import { type GameHooks, GameLoop } from './loop/GameLoop.ts'
import { GameRunner, type RequestFrame } from './loop/GameRunner.ts'
import { throwIfPromise } from './promises.ts'
import { runWhenDeviceExists } from './runWhenDeviceExists.ts'
import { ShutdownHooks } from './ShutdownHooks.ts'
import { raiseUnhandledError, type UnhandledErrorEventArgs } from './UnhandledErrorEventArgs.ts'
import type { GameWindow } from './window/GameWindow.ts'

/** The base class of a game. Override `loadContent`, `update` and `draw`. The constructor opens the window and device. */
export class Game implements IDisposable {
  /** Raised when the game gains focus, and at the start of `run`. */
  readonly activated = new GameEvent()
  /** Raised when the game loses focus. */
  readonly deactivated = new GameEvent()
  /** Raised when the loop has ended. A handler cannot cancel the exit. An `async` handler is awaited. */
  readonly exiting = new GameEvent()
  /** Raised by each call of `dispose`. During the first call, the device and window are still open. */
  readonly disposed = new GameEvent()
  /**
   * Raised once for the error that ends a run, before disposal. It cannot be cancelled. An `async` handler is awaited.
   * The `cna-run` command and a packed game also raise it for an uncaught exception and an unhandled rejection.
   */
  readonly unhandledError = new GameEvent<UnhandledErrorEventArgs>()
  /** The game's services, registered by type. */
  readonly services = new GameServiceContainer()
  /** The command-line arguments after `--`, and in a packed game also every argument that is not a run flag. */
  readonly launchParameters: LaunchParameters

  readonly #launchOptions = getLaunchOptions()
  readonly #componentScheduler = new ComponentScheduler()
  readonly #context: GameContext
  readonly #loop: GameLoop
  readonly #runner: GameRunner
  readonly #culture: string
  #content: ContentManager
  #needsUnloadContent: boolean | undefined
  /** The steps of the base `onDispose` that have not run yet. */
  readonly #releaseSteps = this.#createReleaseSteps()
  #isDisposing = false
  /** Defined while disposal waits for an `async` hook. */
  #disposalPromise: Promise<void> | undefined
  /** Defined from the first unhandled error until the next run. */
  #unhandledErrorPromise: Promise<void> | undefined

  /** Opens the platform, window and device. On failure, closes those already opened. */
  constructor(options: GameOptions = {}) {
    const context = new GameContext(options, this.#launchOptions)
    this.#context = context
    try {
      contextsByGame.set(this, context)
      context.shutdownHooks.trackHandlers(this.exiting, 'Game.exiting')
      context.shutdownHooks.trackHandlers(this.disposed, 'Game.disposed')
      this.services.addService(GraphicsDevice, context.device)
      this.#content = new ContentManager(this.services)
      this.#culture = context.platform.locales[0] ?? 'en-US'
      this.launchParameters = new LaunchParameters(
        this.#launchOptions.parameters ?? getHost().environment.getArguments(),
      )
      this.#loop = new GameLoop(context, this.#createHooks())
      this.#runner = new GameRunner(this.#loop)
      this.#launchOptions.onGameCreated?.({
        game: this,
        loop: this.#loop,
        runner: this.#runner,
        raiseUnhandledError: (error) => this.#raiseUnhandledErrorOnce(error),
      })
    } catch (error) {
      throw cleanUpAfterError(error, [() => context.close()])
    }
  }

  /** Returns the duration of one frame at `framesPerSecond`, in milliseconds. */
  static fpsToMillisecondsPerFrame(framesPerSecond: number): number {
    return 1000 / checkNumber('Game.fpsToMillisecondsPerFrame: framesPerSecond', framesPerSecond, Number.MIN_VALUE)
  }

  /** The components that `update` and `draw` run. */
  get components(): GameComponentCollection {
    return this.#componentScheduler.components
  }

  /** Loads assets from the `Content` directory next to the game's entry file. `dispose` disposes the current value. */
  get content(): ContentManager {
    return this.#content
  }

  set content(value: ContentManager) {
    this.#content = checkInstance('Game.content', value, ContentManager)
  }

  /** The game's graphics device. */
  get graphicsDevice(): GraphicsDevice {
    return this.#context.device
  }

  /** The game's window. */
  get window(): GameWindow {
    return this.#context.window
  }

  /** The platform that the game runs on and owns. */
  get platform(): IPlatform {
    return this.#context.platform
  }

  /** The features that the platform supports. */
  get platformCapabilities(): PlatformCapabilities {
    return this.#context.capabilities
  }

  /** The user's preferred language as a BCP 47 tag, for `Intl` and `toLocaleString`. */
  get culture(): string {
    return this.#culture
  }

  /** Whether the game has focus. */
  get isActive(): boolean {
    return this.#loop.isActive
  }

  /** Whether the mouse cursor is visible over the window. Defaults to false. */
  get isMouseVisible(): boolean {
    return this.#context.window.isMouseVisible
  }

  set isMouseVisible(value: boolean) {
    this.#context.window.isMouseVisible = value
  }

  /** Whether each update advances by `targetElapsedTime` instead of the measured elapsed time. Defaults to true. */
  get isFixedTimeStep(): boolean {
    return this.#loop.clock.isFixedTimeStep
  }

  set isFixedTimeStep(value: boolean) {
    this.#loop.clock.isFixedTimeStep = value
  }

  /** The duration of a fixed step. Must be positive, and defaults to 1/60 s. */
  get targetElapsedTime(): TimeSpan {
    return this.#loop.clock.targetElapsedTime
  }

  set targetElapsedTime(value: TimeSpan) {
    this.#loop.clock.targetElapsedTime = checkDuration('Game.targetElapsedTime', value, 1)
  }

  /** `targetElapsedTime` as steps per second. */
  get targetFPS(): number {
    return TimeSpan.TicksPerSecond / this.targetElapsedTime.ticks
  }

  /** `targetElapsedTime` in milliseconds. */
  get targetMsFrameTime(): number {
    return this.targetElapsedTime.totalMilliseconds
  }

  /** The time that `run` sleeps between ticks while `isActive` is false. Defaults to 20 ms. */
  get inactiveSleepTime(): TimeSpan {
    return this.#loop.inactiveSleepTime
  }

  set inactiveSleepTime(value: TimeSpan) {
    this.#loop.inactiveSleepTime = checkDuration('Game.inactiveSleepTime', value, 0)
  }

  /** The loop continues while this flag is true. `exit` clears the flag; set it before calling `run` again. */
  get runApplication(): boolean {
    return this.#loop.runApplication
  }

  set runApplication(value: boolean) {
    this.#loop.runApplication = value
  }

  /**
   * Initialises the game and ticks until it exits. An error is logged, raises `unhandledError` and rejects the promise.
   * Does not call `dispose`. With `requestFrame`, that callback schedules the ticks and the game never sleeps.
   */
  async run(requestFrame?: RequestFrame): Promise<void> {
    if (!this.#context.isDisposed) this.#unhandledErrorPromise = undefined
    try {
      await this.#runner.run(requestFrame)
    } catch (error) {
      const isHardwareMissing =
        error instanceof NoSuitableGraphicsDeviceException || error instanceof NoAudioHardwareException
      if (isHardwareMissing && this.showMissingRequirementMessage(error)) return
      this.#logError(error)
      await this.#raiseUnhandledErrorOnce(error)
      throw error
    }
  }

  /** Initialises the game if necessary and runs one tick. Does not activate the game or call `beginRun` or `endRun`. */
  runOneFrame(): void {
    this.#loop.tick('Game.runOneFrame')
  }

  /** Blocks until the next tick's start time, then polls input, runs the pending updates and draws. */
  tick(): void {
    this.#loop.tick('Game.tick')
  }

  /** Ends the loop after this tick's updates, and skips its draw. */
  exit(): void {
    this.#loop.exit()
  }

  /** Skips the next draw. */
  suppressDraw(): void {
    this.#loop.suppressDraw = true
  }

  /** With a variable step, sets the next update's elapsed time to zero. Has no effect with a fixed step. */
  resetElapsedTime(): void {
    this.#loop.clock.resetElapsedTime()
  }

  /**
   * Releases components and content, runs `unloadContent`, raises `disposed`, and closes the device and window. If one
   * of these hooks is `async`, the later steps run after it settles: use `disposeAsync` to wait for them.
   */
  dispose(): void {
    if (this.#isDisposing || this.#disposalPromise) return
    const context = this.#context
    const raiseDisposed = () => this.disposed.raise(this, EventArgs.Empty)
    const shouldIgnoreError = this.#loop.startup.createErrorFilter()
    this.#isDisposing = true
    try {
      if (context.isDisposed) {
        context.scope.enter(raiseDisposed)
        return
      }
      const errors: unknown[] = []
      try {
        // `beginDispose` and `stop` must not wait for a pending hook: no tick may run after this call.
        context.scope.enter(() => runAllSteps([() => context.beginDispose(), () => this.#runner.stop()]))
      } catch (error) {
        errors.push(error)
      }
      const steps = [
        () => throwErrors(errors),
        () => context.shutdownHooks.track(this.onDispose(), this, 'onDispose'),
        ...this.#releaseSteps.map(() => () => this.#releaseSteps.shift()?.()),
        raiseDisposed,
        () => context.close(),
      ]
      // Unless `disposeAsync` awaits `#disposalPromise`, a failure is an unhandled rejection.
      this.#disposalPromise = context.shutdownHooks.runSequence(steps, { shouldIgnoreError })?.finally(() => {
        this.#disposalPromise = undefined
      })
    } finally {
      this.#isDisposing = false
    }
  }

  /** Like `dispose`, but settles when every `async` hook has settled and the window is closed. */
  async disposeAsync(): Promise<void> {
    if (!this.#disposalPromise) {
      // An `async` override of `dispose` is tracked separately, because the base class's steps must not wait for it.
      const overrideHooks = new ShutdownHooks(this.#context.scope)
      const pendingOverride = overrideHooks.runSequence([() => overrideHooks.track(this.dispose(), this, 'dispose')])
      if (pendingOverride) await pendingOverride
    }
    await this.#disposalPromise
  }

  /** The same as `dispose`, for `using`. */
  [Symbol.dispose](): void {
    this.dispose()
  }

  /** The same as `disposeAsync`, for `await using`. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.disposeAsync()
  }

  /** Initialises the components, then calls `loadContent`. An override must call `super.initialize()`. */
  protected initialize(): void {
    if (this.#needsUnloadContent !== undefined) return
    this.#needsUnloadContent = true
    this.services.getService(IGraphicsDeviceService)?.deviceDisposing.add(() => this.#unloadContentOnce())
    this.#componentScheduler.initialize()
    if (!this.#context.isDisposed)
      runWhenDeviceExists(this.services, () => this.#loop.startup.trackLoading(this.loadContent()))
  }

  /** Called once, to load assets. If the override is `async`, the first update waits for its promise. */
  protected loadContent(): void | Promise<void> {}

  /** Called once, by `dispose`, to release the game's own resources. `content` is already disposed. May be `async`. */
  protected unloadContent(): void {}

  /** Called by `run`, after initialisation and before the first tick. */
  protected beginRun(): void {}

  /** Called by `run`, after `exiting`. May be `async`. */
  protected endRun(): void {}

  /** Updates the enabled components, then sound and music. An override should call `super.update` once. */
  protected update(gameTime: GameTime): void {
    this.#componentScheduler.update(gameTime)
    if (!this.#context.isDisposed) FrameworkDispatcher.update()
  }

  /** Starts a frame. Returns false to skip `draw` and `endDraw`, for example while the device is lost. */
  protected beginDraw(): boolean {
    return this.services.getService(IGraphicsDeviceManager)?.beginDraw() ?? this.#context.presenter.beginFrame()
  }

  /** Draws the visible components. */
  protected draw(gameTime: GameTime): void {
    this.#componentScheduler.draw(gameTime)
  }

  /** Presents the frame. */
  protected endDraw(): void {
    const deviceManager = this.services.getService(IGraphicsDeviceManager)
    if (deviceManager) deviceManager.endDraw()
    else if (!this.#context.isDisposed) this.#context.presenter.endFrame()
  }

  /** Raises `activated`. */
  protected onActivated(_sender: unknown, args: EventArgs): void {
    this.activated.raise(this, args)
  }

  /** Raises `deactivated`. */
  protected onDeactivated(_sender: unknown, args: EventArgs): void {
    this.deactivated.raise(this, args)
  }

  /** Raises `exiting`. An override may be `async`. */
  protected onExiting(_sender: unknown, args: EventArgs): void {
    this.exiting.raise(this, args)
  }

  /**
   * XNA's `Dispose(bool)`. The base implementation disposes the components, `content` and the graphics device manager,
   * which calls `unloadContent`. An override may be `async`.
   */
  protected onDispose(): void {
    runAllSteps(this.#takeSynchronousReleaseSteps())
  }

  /**
   * Called when `run` fails because graphics or audio hardware is missing. Notify the user and return true to
   * suppress the error.
   */
  protected showMissingRequirementMessage(_exception: Error): boolean {
    return false
  }

  #logError(error: unknown): void {
    ;(this.#launchOptions.logError ?? console.error)(error)
  }

  #raiseUnhandledErrorOnce(error: unknown): Promise<void> {
    this.#unhandledErrorPromise ??= raiseUnhandledError(this, error, this.#context.shutdownHooks, (handlerError) =>
      this.#logError(handlerError),
    )
    return this.#unhandledErrorPromise
  }

  #createHooks(): GameHooks {
    return {
      initialize: () => this.#initializeGame(),
      beginRun: () => this.beginRun(),
      onActivated: () => this.onActivated(this, EventArgs.Empty),
      onDeactivated: () => this.onDeactivated(this, EventArgs.Empty),
      update: (gameTime) => throwIfPromise(this.update(gameTime), this, 'update'),
      beginDraw: () => this.beginDraw(),
      draw: (gameTime) => throwIfPromise(this.draw(gameTime), this, 'draw'),
      endDraw: () => this.endDraw(),
      onExiting: () => this.#context.shutdownHooks.track(this.onExiting(this, EventArgs.Empty), this, 'onExiting'),
      endRun: () => this.#context.shutdownHooks.track(this.endRun(), this, 'endRun'),
    }
  }

  #initializeGame(): void {
    this.services.getService(IGraphicsDeviceManager)?.createDevice()
    if (this.#context.isDisposed) return
    if (!this.#launchOptions.isWindowHidden) this.#context.platformWindow.show()
    throwIfPromise(this.initialize(), this, 'initialize')
    // Handles an override that did not call `super.initialize()`.
    this.#needsUnloadContent ??= true
    this.#componentScheduler.initialize()
  }

  #createReleaseSteps(): (() => void)[] {
    return [
      () => this.#componentScheduler.dispose(this.#context.shutdownHooks),
      () => this.#context.scope.find(AsyncLoadScheduler)?.cancelPendingLoads(),
      () => this.#content.dispose(),
      () => (this.services.getService(IGraphicsDeviceService) as Partial<IDisposable> | null)?.dispose?.(),
      () => this.#unloadContentOnce(),
    ]
  }

  /** Yields release steps until one starts an `async` hook. `dispose` runs the remaining steps when it has settled. */
  *#takeSynchronousReleaseSteps(): Generator<() => void> {
    const { shutdownHooks } = this.#context
    const { pendingCount } = shutdownHooks
    while (shutdownHooks.pendingCount === pendingCount) {
      const step = this.#releaseSteps.shift()
      if (!step) return
      yield step
    }
  }

  #unloadContentOnce(): void {
    if (!this.#needsUnloadContent) return
    this.#needsUnloadContent = false
    this.#context.shutdownHooks.track(this.unloadContent(), this, 'unloadContent')
  }
}

function checkDuration(name: string, value: TimeSpan, minTicks: number): TimeSpan {
  checkNumber(`${name}, in TimeSpan ticks,`, checkInstance(name, value, TimeSpan).ticks, minTicks)
  return value
}
