import { InvalidOperationException } from '../core/errors.ts'

/** Unlike `instanceof Promise`, also detects promises from another realm, as under Jest, and from promise libraries. */
export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof value === 'object' && value !== null && 'then' in value && typeof value.then === 'function'
}

/** Throws if `result`, the return value of the synchronous hook `methodName` of `owner`, is a promise. */
export function throwIfPromise(result: unknown, owner: object, methodName: string): void {
  if (!isThenable(result)) return
  // Suppresses an unhandled rejection, so that only the error below is reported.
  result.then(undefined, () => {})
  throw new InvalidOperationException(
    `${owner.constructor.name}.${methodName} must not be async: only Game.loadContent and the exit and disposal hooks may be. ` +
      'Start the asynchronous work in a separate method, and check its result in a later update.',
  )
}
