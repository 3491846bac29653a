import { InvalidOperationException } from '../../core/errors.ts'
import { getHost } from '../../platform/currentHost.ts'
import type { GameLoop } from './GameLoop.ts'

/** Schedules `callback` for the next frame, as a browser's `requestAnimationFrame` does. */
export type RequestFrame = (callback: () => void) => unknown

const LOADING_POLL_MILLISECONDS = 16

/** Runs a `GameLoop` from start to exit on the JavaScript event loop, which is not blocked between ticks. */
export class GameRunner {
  readonly #loop: GameLoop
  readonly #idleCallbacks: (() => void)[] = []
  #isRunning = false
  /** Interrupts the current wait. */
  #interruptWait: (() => void) | undefined

  constructor(loop: GameLoop) {
    this.#loop = loop
  }

  async run(requestFrame: RequestFrame | undefined): Promise<void> {
    if (this.#isRunning) throw new InvalidOperationException('Game.run: the game is already running')
    const loop = this.#loop
    this.#isRunning = true
    try {
      loop.initialize('Game.run')
      const { loadingPromise } = loop.startup
      if (loadingPromise && !(await this.#waitForContent(loadingPromise))) {
        // `beginRun` and `endRun` may depend on the content, so neither is called.
        await loop.endRun(false)
        return
      }
      loop.startup.checkLoaded('Game.run')
      loop.beginRun()
      if (loop.isRunning) await this.#tickUntilExit(requestFrame)
      const exitHooksPromise = loop.endRun()
      if (exitHooksPromise) await exitHooksPromise
    } finally {
      this.#isRunning = false
      this.#interruptWait = undefined
      for (const resolve of this.#idleCallbacks.splice(0)) resolve()
    }
  }

  /** Resolves when the current run, if there is one, has ended and its exit hooks have settled. */
  async waitUntilIdle(): Promise<void> {
    if (this.#isRunning) await new Promise<void>((resolve) => this.#idleCallbacks.push(resolve))
  }

  /** Exits and interrupts the current wait, which may be for a `loadContent` that never settles. */
  stop(): void {
    this.#loop.exit()
    this.#interruptWait?.()
  }

  /** Resolves to false if the game is stopped before `loadingPromise` settles. */
  #waitForContent(loadingPromise: Promise<void>): Promise<boolean> {
    const { events } = this.#loop
    const context = this.#loop.context
    const pollEvents = () => events.bufferEvents() && this.stop()
    const timer = context.capabilities.virtualClock ? undefined : setInterval(pollEvents, LOADING_POLL_MILLISECONDS)
    return new Promise((resolve) => {
      const finishWait = (isLoaded: boolean) => {
        clearInterval(timer)
        resolve(isLoaded)
      }
      this.#interruptWait = () => finishWait(false)
      void loadingPromise.then(() => finishWait(true))
      if (context.isDisposed) finishWait(false)
    })
  }

  #tickUntilExit(requestFrame: RequestFrame | undefined): Promise<void> {
    const loop = this.#loop
    let timer: ReturnType<typeof setTimeout> | undefined
    const { environment } = getHost()
    let isFinished = false
    return new Promise((resolve, reject) => {
      const finishWait = () => {
        isFinished = true
        clearTimeout(timer)
        resolve()
      }
      const runTick = () => {
        if (isFinished) return
        try {
          if (!loop.isRunning) finishWait()
          else if (requestFrame) loop.runUnpacedTick()
          else loop.tick('Game.run')
          if (loop.isRunning) scheduleTick()
          else finishWait()
        } catch (error) {
          reject(error)
        }
      }
      const queueTick = () => environment.scheduleTask(runTick)
      const scheduleTick = () => {
        const pendingWork = loop.beforeTick()
        if (pendingWork) pendingWork.then(waitForTick, reject)
        else waitForTick()
      }
      const waitForTick = () => {
        if (isFinished) return
        const idleMilliseconds = requestFrame ? 0 : loop.idleMilliseconds
        if (idleMilliseconds >= 1) timer = setTimeout(queueTick, idleMilliseconds)
        else if (requestFrame) requestFrame(runTick)
        else queueTick()
      }
      // Deferred, so that an error from the tick in progress still rejects.
      this.#interruptWait = () => queueMicrotask(finishWait)
      scheduleTick()
    })
  }
}
