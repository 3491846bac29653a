/** The base class of every error that the framework throws. `name` is set to the subclass's name, for stack traces. */
export class Exception extends Error {
  constructor(message?: string, options?: ErrorOptions) {
    super(message, options)
    Object.defineProperty(this, 'name', { value: new.target.name, configurable: true, writable: true })
  }
}

/** An argument has the wrong type or value. */
export class ArgumentException extends Exception {}

/** A required argument is `null` or `undefined`. */
export class ArgumentNullException extends ArgumentException {}

/** A number, index or rectangle is outside the valid range. */
export class ArgumentOutOfRangeException extends ArgumentException {}

/** The call is not valid in the object's current state. */
export class InvalidOperationException extends Exception {}

/** The object was used after `dispose()`. */
export class ObjectDisposedException extends InvalidOperationException {}

/** The platform, renderer or file format does not support the requested operation. */
export class NotSupportedException extends Exception {}

/** A file is truncated or corrupt, or exceeds a documented limit. */
export class InvalidDataException extends Exception {}

/** A system requirement is missing, such as a display or a native package. */
export class PlatformException extends Exception {}

/** Returns `error.message`, or the string form of a thrown value that is not an `Error`. */
export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
