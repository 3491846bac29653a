import { ArgumentException, Exception, getErrorMessage } from '../core/errors.ts'
import { SYMBOLIC_LINK_ERROR_CODE } from '../platform/ISaveStore.ts'

/** A save file is missing or unreadable, or a file operation failed. `cause` is the underlying error. */
export class StorageException extends Exception {}

/** The machine-independent part of an `ISaveStore` error. */
export interface StoreErrorSummary {
  readonly code?: string
  readonly message: string
}

/** Removes the system call and the absolute path from the message, so that a replay can reproduce the error. */
export function summarizeStoreError(error: unknown): StoreErrorSummary {
  const code = error instanceof Error && 'code' in error ? String(error.code) : undefined
  return { code, message: getErrorMessage(error).replace(/^(E[A-Z\d]+: [^,]*),.*/s, '$1') }
}

/** Runs `action`, and wraps any error in one whose message starts with `methodName` and `subject`. */
export function withStorageErrorContext<T>(methodName: string, subject: string, action: () => T): T {
  try {
    return action()
  } catch (cause) {
    const { code, message } = summarizeStoreError(cause)
    const ErrorType = code === SYMBOLIC_LINK_ERROR_CODE ? ArgumentException : StorageException
    throw new ErrorType(`${methodName}: ${subject}: ${message}`, { cause })
  }
}
