import { Exception } from '../core/errors.ts'

/** An asset or file is missing or cannot be read. The message names the file and the cause. The game can continue. */
export class ContentLoadException extends Exception {}
