import { Exception } from '../core/errors.ts'

/** Invalid command-line arguments. The process exits with status 2. */
export class UsageError extends Exception {}
