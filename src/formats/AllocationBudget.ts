import { InvalidDataException } from '../core/errors.ts'

const BASE_MEBIBYTES = 64
const MAX_EXPANSION_RATIO = 64

/** Limits the memory that a file can request by referencing the same data repeatedly, or by declaring data that it does not contain. */
export class AllocationBudget {
  readonly #subject: string
  #inputBytes = 0
  #reservedBytes = 0

  /** @param subject The subject of the error message, such as `'the model'`. */
  constructor(subject: string) {
    this.#subject = subject
  }

  /** Raises the limit for `byteCount` bytes that were read from a file. */
  addInputBytes(byteCount: number): void {
    this.#inputBytes += byteCount
  }

  /** Call before allocating `byteCount` bytes. Throws, naming `label`, if the total exceeds the limit. */
  reserveBytes(byteCount: number, label: string): void {
    this.#reservedBytes += byteCount
    if (this.#reservedBytes <= BASE_MEBIBYTES * 2 ** 20 + MAX_EXPANSION_RATIO * this.#inputBytes) return
    throw new InvalidDataException(
      `${this.#subject} expands from ${this.#inputBytes} bytes to at least ${this.#reservedBytes} at ${label}, ` +
        `and the limit is ${BASE_MEBIBYTES} MiB plus ${MAX_EXPANSION_RATIO} times the size of the input`,
    )
  }
}
