import { ObjectDisposedException } from '../../core/errors.ts'
import { EventArgs, GameEvent } from '../../core/GameEvent.ts'
import { TimeSpan } from '../../core/TimeSpan.ts'
import { GraphicsDeviceStatus } from '../../graphics/index.ts'
import { AsyncLoadScheduler } from '../../platform/AsyncLoadScheduler.ts'
import { RealTimeCounter } from '../../platform/RealTimeCounter.ts'
import type { GameContext } from '../GameContext.ts'
import type { GameTime } from '../GameTime.ts'
import { EventPump } from './EventPump.ts'
import { FramePacer } from './FramePacer.ts'
import { GameClock } from './GameClock.ts'
import { StartupTracker } from './StartupTracker.ts'

/** The game's overridable methods, as the loop calls them. */
export interface GameHooks {
  initialize(): void
  beginRun(): void
  onActivated(): void
  onDeactivated(): void
  update(gameTime: GameTime): void
  beginDraw(): boolean
  draw(gameTime: GameTime): void
  endDraw(): void
  onExiting(): void
  endRun(): void
}

/** Intercepts each tick's elapsed time, to record or replay a run. */
export interface TickController {
  /** The duration of the next tick in TimeSpan ticks, if known in advance. */
  readonly nextElapsed?: number
  /** Receives the measured elapsed time and returns the elapsed time for the game, both in TimeSpan ticks. */
  beginTick(measuredElapsedTicks: number): number
  /** Returns a promise if the next tick must wait for asynchronous work. */
  beforeTick?(): Promise<void> | undefined
}

const TICKS_PER_MILLISECOND = TimeSpan.TicksPerMillisecond
const MAX_ELAPSED_TICKS = 500 * TICKS_PER_MILLISECOND
const MAX_UNPACED_ELAPSED_TICKS = 250 * TICKS_PER_MILLISECOND
const MAX_LAG_FRAMES = 2
const SUSPENDED_POLL_MILLISECONDS = 16

/** The synchronous steps of a run. `Game`, `GameRunner` and the test kit call them. */
export class GameLoop {
  readonly context: GameContext
  readonly clock = new GameClock()
  readonly startup: StartupTracker
  readonly events: EventPump
  /** Raised before and after a tick's updates. */
  readonly updating = new GameEvent()
  readonly updated = new GameEvent()
  /** Raised after `draw`, before the frame is presented. */
  readonly drawn = new GameEvent()
  /** Raised when a frame is complete and has been presented. */
  readonly presented = new GameEvent()
  /** Raised at the end of each tick. */
  readonly ticked = new GameEvent()
  tickController: TickController | undefined
  inactiveSleepTime = TimeSpan.fromMilliseconds(20)
  runApplication = true
  suppressDraw = false
  readonly #hooks: GameHooks
  readonly #pacer: FramePacer
  readonly #realTimeCounter: RealTimeCounter
  /** The lag behind the refresh rate, in TimeSpan ticks. Stays positive if vsync blocks, so the pacer never waits. */
  #refreshLagTicks = Number.POSITIVE_INFINITY
  #isActive = false
  #isSuspended = false

  constructor(context: GameContext, hooks: GameHooks) {
    this.context = context
    this.#hooks = hooks
    this.#pacer = new FramePacer(context.platform, context.capabilities.virtualClock)
    this.#realTimeCounter = context.scope.get(RealTimeCounter)
    this.startup = new StartupTracker(() => context.scope.enter(() => hooks.initialize()))
    this.events = new EventPump(context, this)
  }

  get isActive(): boolean {
    return this.#isActive
  }

  /** Whether another tick should follow. */
  get isRunning(): boolean {
    return this.runApplication && !this.context.isDisposed
  }

  /** The maximum timer delay before the next tick must start. */
  get idleMilliseconds(): number {
    const pacerMilliseconds = this.#pacer.getTimerMilliseconds(this.#getTickInterval())
    if (this.context.capabilities.virtualClock) return pacerMilliseconds
    if (this.#isSuspended) return SUSPENDED_POLL_MILLISECONDS
    return this.#isActive ? pacerMilliseconds : Math.max(pacerMilliseconds, this.inactiveSleepTime.totalMilliseconds)
  }

  /** Returns a promise if the next tick must wait for asynchronous work. */
  beforeTick(): Promise<unknown> | undefined {
    if (this.tickController?.beforeTick) return this.tickController.beforeTick()
    // Decoding must take no virtual time, so that the tick in which a load completes is deterministic.
    return this.context.capabilities.virtualClock
      ? this.context.scope.find(AsyncLoadScheduler)?.pendingDecodes
      : undefined
  }

  exit(): void {
    this.runApplication = false
    this.suppressDraw = true
  }

  setActive(isActive: boolean): void {
    if (isActive === this.#isActive) return
    this.#isActive = isActive
    if (isActive) this.#hooks.onActivated()
    else this.#hooks.onDeactivated()
  }

  setSuspended(isSuspended: boolean): void {
    this.#isSuspended = isSuspended
    if (!isSuspended) {
      this.#pacer.discardElapsedTime()
      this.clock.resetAccumulator()
    }
    this.setActive(!isSuspended)
  }

  /** Initialises the game on the first call. An `async loadContent` may still be pending afterwards. */
  initialize(methodName: string): void {
    if (this.context.isDisposed) throw new ObjectDisposedException(`${methodName}: the game has been disposed`)
    this.startup.initializeOnce()
  }

  /** Starts the pacer's clock, unless a tick has already started it. */
  startClock(): void {
    this.#pacer.startClock()
  }

  beginRun(): void {
    this.#runUnlessDisposed(() => this.#hooks.beginRun())
    this.#runUnlessDisposed(() => this.setActive(true))
  }

  /** Calls `onExiting`, then `endRun` if `hasBegun`. Returns a promise if one of the hooks is `async`. */
  endRun(hasBegun = true): Promise<void> | undefined {
    if (this.context.isDisposed) return undefined
    const steps = [() => this.#runUnlessDisposed(() => this.#hooks.onExiting())]
    if (hasBegun) steps.push(() => this.#runUnlessDisposed(() => this.#hooks.endRun()))
    const shouldIgnoreError = this.startup.createErrorFilter()
    return this.context.shutdownHooks.runSequence(steps, { stopsOnError: true, shouldIgnoreError })
  }

  /** Waits until the next tick's start time, then polls, updates and draws. */
  tick(methodName: string): void {
    this.initialize(methodName)
    this.startup.checkLoaded(methodName)
    this.#runUnlessDisposed(this.#isSuspended ? this.#pollWhileSuspended : this.#runPacedTick)
  }

  /** Runs a tick that an external frame callback scheduled. Never waits, so the tick may have zero update steps. */
  runUnpacedTick(): void {
    this.#runUnlessDisposed(() => {
      const wasSuspended = this.#isSuspended
      const elapsedTicks = this.#beginTick(0)
      this.events.pumpEvents()
      if (!wasSuspended) this.#updateAndDraw(elapsedTicks, MAX_UNPACED_ELAPSED_TICKS)
    })
  }

  readonly #runPacedTick = (): void => {
    const elapsedTicks = this.#beginTick(this.#getTickInterval())
    this.events.pumpEvents()
    this.#updateAndDraw(elapsedTicks, MAX_ELAPSED_TICKS)
  }

  readonly #pollWhileSuspended = (): void => {
    // With a real clock, the timer of `GameRunner` has already waited.
    if (this.context.capabilities.virtualClock) this.context.platform.delay(SUSPENDED_POLL_MILLISECONDS)
    this.events.pumpEvents()
  }

  /** Returns the minimum time between the last tick and the next, in TimeSpan ticks. */
  #getTickInterval(): number {
    if (this.tickController?.nextElapsed !== undefined) return this.tickController.nextElapsed
    if (this.clock.isFixedTimeStep) return this.clock.ticksToNextStep
    const { capabilities, presenter } = this.context
    return capabilities.virtualClock
      ? presenter.minFrameDuration
      : Math.max(0, presenter.minFrameDuration - this.#refreshLagTicks)
  }

  /** Waits for the next tick, and returns its elapsed time in TimeSpan ticks. */
  #beginTick(intervalTicks: number): number {
    const measuredElapsedTicks = this.#pacer.waitForTick(intervalTicks)
    const { minFrameDuration } = this.context.presenter
    this.#refreshLagTicks = Math.min(
      Math.max(this.#refreshLagTicks + measuredElapsedTicks - minFrameDuration, 0),
      MAX_LAG_FRAMES * minFrameDuration,
    )
    return this.tickController?.beginTick(measuredElapsedTicks) ?? measuredElapsedTicks
  }

  #updateAndDraw(elapsedTicks: number, maxElapsedTicks: number): void {
    const { clock } = this
    const context = this.context
    this.#realTimeCounter.ticks += elapsedTicks
    const steps = clock.takeSteps(elapsedTicks, maxElapsedTicks)
    if (steps.count === 0) return
    this.updating.raise(this, EventArgs.Empty)
    for (let stepIndex = 0; stepIndex < steps.count && !context.isDisposed; stepIndex++) {
      context.input.publishState()
      this.#hooks.update(clock.advanceStep(steps))
    }
    this.updated.raise(this, EventArgs.Empty)
    this.#drawFrame(clock.finishTick(steps))
    if (!context.isDisposed) this.ticked.raise(this, EventArgs.Empty)
  }

  #drawFrame(gameTime: GameTime): void {
    const context = this.context
    const isSuppressed = this.suppressDraw
    this.suppressDraw = false
    if (isSuppressed || context.isDisposed || !this.#hooks.beginDraw() || context.isDisposed) return
    this.#hooks.draw(gameTime)
    if (context.isDisposed) return
    this.drawn.raise(this, EventArgs.Empty)
    this.#hooks.endDraw()
    // The device may have been lost during `draw`.
    if (context.isDisposed || context.device.graphicsDeviceStatus !== GraphicsDeviceStatus.Normal) return
    this.presented.raise(this, EventArgs.Empty)
  }

  /** Runs `action` in the game's scope, unless an earlier hook has disposed the game. */
  #runUnlessDisposed(action: () => void): void {
    if (!this.context.isDisposed) this.context.scope.enter(action)
  }
}
