import { getErrorMessage } from './errors.ts'

/** Runs all `steps` even if some throw, then throws the only error, or an `AggregateError` of several. */
export function runAllSteps(steps: Iterable<() => void>): void {
  const errors: unknown[] = []
  for (const step of steps) {
    try {
      step()
    } catch (error) {
      errors.push(error)
    }
  }
  throwErrors(errors)
}

/** Filters `collectedErrors` with `shouldIgnoreError`, then throws the only error, or an `AggregateError` of several. */
export function throwErrors(
  collectedErrors: readonly unknown[],
  shouldIgnoreError?: (error: unknown) => boolean,
): void {
  const errors = collectedErrors
    .flatMap((error): unknown[] => (error instanceof StepErrors ? error.errors : [error]))
    .filter((error) => !shouldIgnoreError?.(error))
  if (errors.length === 1) throw errors[0]
  if (errors.length > 1) throw new StepErrors(errors, errors.map(getErrorMessage).join('; '))
}

/** Runs `cleanupSteps` and returns `error` for rethrowing. Suppresses cleanup errors, which would mask `error`. */
export function cleanUpAfterError(error: unknown, cleanupSteps: Iterable<() => void>): unknown {
  try {
    runAllSteps(cleanupSteps)
  } catch {}
  return error
}

/** Identifies the aggregates thrown by `throwErrors`, which flattens them when calls are nested. */
class StepErrors extends AggregateError {}
