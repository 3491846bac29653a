import { Exception } from '../core/errors.ts'
import type { GameEvent } from '../core/GameEvent.ts'
import { throwErrors } from '../core/runAllSteps.ts'
import type { PlatformScope } from '../platform/PlatformScope.ts'
import { isThenable } from './promises.ts'

/** The timeout for the promises that one step of a shutdown returns. */
export const SHUTDOWN_HOOK_TIMEOUT_SECONDS = 10

/** An `async` exit or disposal hook was abandoned before it settled, so its work may be incomplete. */
export class UnfinishedHookException extends Exception {}

interface SequenceOptions {
  /** Whether the first error skips the remaining steps. */
  readonly stopsOnError?: boolean
  /** Selects the errors to discard. */
  readonly shouldIgnoreError?: (error: unknown) => boolean
}

/** Tracks the promises that one game's exit and disposal hooks return, and sequences shutdown steps around them. */
export class ShutdownHooks {
  /** Runs each step. The CLI replaces this callback to track background work that a hook starts and does not await. */
  wrapStep = (step: () => void): void => step()
  readonly #scope: PlatformScope
  readonly #pendingHooks = new Set<{ readonly name: string }>()
  /** The sequences that resume when no hook is pending. The first receives `#errors`. */
  readonly #continuations: ((errors: unknown[]) => void)[] = []
  readonly #errors: unknown[] = []
  #timer: ReturnType<typeof setTimeout> | undefined

  constructor(scope: PlatformScope) {
    this.#scope = scope
  }

  get pendingCount(): number {
    return this.#pendingHooks.size
  }

  /** Tracks `result` if it is a promise. `member` is the method of `owner` that returned it. */
  track(result: unknown, owner: object, member: string): void {
    if (isThenable(result)) this.#addPendingHook(result, `${owner.constructor?.name || 'Game'}.${member}`)
  }

  /** Tracks the promises that the handlers of `event` return. `name` identifies the event in error messages. */
  trackHandlers(event: GameEvent, name: string): void {
    event.onHandlerResult = (result) => this.trackHandlerResult(result, name)
  }

  /** Tracks `result` if it is a promise. A handler of the event `eventName` returned it. */
  trackHandlerResult(result: unknown, eventName: string): void {
    if (isThenable(result)) this.#addPendingHook(result, `a handler of ${eventName}`)
  }

  /**
   * Runs each step when no hook is pending, then throws the collected errors. Completes synchronously and returns
   * `undefined` unless a hook is pending.
   */
  runSequence(steps: readonly (() => void)[], options: SequenceOptions = {}): Promise<void> | undefined {
    const remainingSteps = [...steps]
    const errors: unknown[] = []
    /** Returns whether the sequence is complete. */
    const runReadySteps = (): boolean => {
      while (this.#pendingHooks.size === 0) {
        const step = remainingSteps.shift()
        if (!step || (options.stopsOnError && errors.length > 0)) return true
        try {
          this.wrapStep(() => this.#scope.enterWithAsyncContext(step))
        } catch (error) {
          errors.push(error)
        }
      }
      return false
    }
    if (runReadySteps()) return void throwErrors(errors, options.shouldIgnoreError)
    return new Promise<void>((resolve) => {
      const resume = (hookErrors: unknown[]) => {
        errors.push(...hookErrors)
        if (runReadySteps()) resolve()
        else this.#addContinuation(resume)
      }
      this.#addContinuation(resume)
    }).then(() => throwErrors(errors, options.shouldIgnoreError))
  }

  /** Stops waiting and runs all remaining steps synchronously. Returns the names of the hooks that were pending. */
  abandon(): string[] {
    const names: string[] = []
    while (this.#pendingHooks.size > 0) {
      for (const { name } of this.#pendingHooks) names.push(name)
      this.#pendingHooks.clear()
      this.#resumeSequences()
    }
    return names
  }

  #addPendingHook(promise: PromiseLike<unknown>, name: string): void {
    const hook = { name }
    this.#pendingHooks.add(hook)
    const onHookSettled = (errors: unknown[]) => {
      if (!this.#pendingHooks.delete(hook)) return
      // With no waiting sequence, as for a component disposed while the game runs, the rejection stays unhandled.
      if (this.#continuations.length === 0) return throwErrors(errors)
      this.#errors.push(...errors)
      if (this.#pendingHooks.size === 0) this.#resumeSequences()
    }
    void Promise.resolve(promise).then(
      () => onHookSettled([]),
      (error: unknown) => onHookSettled([error]),
    )
  }

  #addContinuation(resume: (errors: unknown[]) => void): void {
    this.#continuations.push(resume)
    this.#timer ??= setTimeout(() => {
      for (const { name } of this.#pendingHooks) {
        const message = `${name} did not settle within the timeout of ${SHUTDOWN_HOOK_TIMEOUT_SECONDS} s`
        this.#errors.push(new UnfinishedHookException(message))
      }
      this.#pendingHooks.clear()
      this.#resumeSequences()
    }, SHUTDOWN_HOOK_TIMEOUT_SECONDS * 1000)
  }

  #resumeSequences(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    for (const resume of this.#continuations.splice(0)) resume(this.#errors.splice(0))
  }
}
