import { Exception } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'
import { EventArgs, type GameEvent } from '../core/GameEvent.ts'
import { runAllSteps } from '../core/runAllSteps.ts'
import type { ShutdownHooks } from './ShutdownHooks.ts'

/** The arguments of `Game.unhandledError`. */
export class UnhandledErrorEventArgs extends EventArgs {
  /** The thrown value, which is usually an `Error`. */
  readonly error: unknown

  constructor(error: unknown) {
    super()
    this.error = error
  }
}

/**
 * Calls every handler of `event`, even if an earlier one throws, and resolves when the `async` ones have settled or
 * timed out. Never rejects: the handlers' own errors go to `logError`, so that they do not replace `error`.
 * @internal
 */
export async function raiseUnhandledError(
  game: { readonly unhandledError: GameEvent<UnhandledErrorEventArgs> },
  error: unknown,
  shutdownHooks: ShutdownHooks,
  logError: (error: unknown) => void,
): Promise<void> {
  const args = new UnhandledErrorEventArgs(error)
  const steps = game.unhandledError
    .listHandlers()
    .map((handler) => () => shutdownHooks.trackHandlerResult(handler(game as never, args), 'Game.unhandledError'))
  if (steps.length === 0) return
  try {
    await shutdownHooks.runSequence([() => runAllSteps(steps)], { shouldIgnoreError: (thrown) => thrown === error })
  } catch (cause) {
    const detail = cause instanceof Error ? '' : ` with ${formatValue(cause)}`
    logError(new Exception(`a handler of Game.unhandledError failed${detail}`, { cause }))
  }
}
