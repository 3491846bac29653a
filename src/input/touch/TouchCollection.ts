import { checkInstance, checkInteger } from '../../core/checks.ts'
import { NotSupportedException } from '../../core/errors.ts'
import { TouchLocation } from './TouchLocation.ts'

/** A snapshot of the touches, oldest first. Supports indexing and iteration like an array. Immutable. */
export class TouchCollection implements Iterable<TouchLocation> {
  readonly [index: number]: TouchLocation
  /** The number of touches. */
  readonly count: number
  /** Whether there is a touch screen. */
  readonly isConnected: boolean
  readonly #touches: readonly TouchLocation[]

  /** Creates a collection of `touches`. */
  constructor(touches: Iterable<TouchLocation> = [], isConnected = true) {
    this.#touches = Array.from(touches, (touch) =>
      checkInstance('new TouchCollection: each touch', touch, TouchLocation),
    )
    this.count = this.#touches.length
    this.isConnected = isConnected
    Object.freeze(Object.assign(this, this.#touches))
  }

  /** Always true. */
  get isReadOnly(): boolean {
    return true
  }

  /** The touch with the given `id`, or `null`. */
  findById(id: number): TouchLocation | null {
    return this.#touches.find((touch) => touch.id === id) ?? null
  }

  /** The index of a touch that equals `touch`, or -1. */
  indexOf(touch: TouchLocation): number {
    return this.#touches.findIndex((candidate) => candidate.equals(touch))
  }

  /** Whether the collection contains a touch that equals `touch`. */
  contains(touch: TouchLocation): boolean {
    return this.indexOf(touch) >= 0
  }

  /** Copies the touches into `array`, starting at `arrayIndex`. Extends `array` if necessary. */
  copyTo(array: TouchLocation[], arrayIndex = 0): void {
    checkInstance('TouchCollection.copyTo: array', array, Array)
    checkInteger('TouchCollection.copyTo: arrayIndex', arrayIndex, 0, array.length)
    array.splice(arrayIndex, this.count, ...this.#touches)
  }

  /** Throws `NotSupportedException`, as in XNA. */
  add(_touch: TouchLocation): never {
    throw createReadOnlyError('add')
  }

  /** Throws `NotSupportedException`, as in XNA. */
  insert(_index: number, _touch: TouchLocation): never {
    throw createReadOnlyError('insert')
  }

  /** Throws `NotSupportedException`, as in XNA. */
  remove(_touch: TouchLocation): never {
    throw createReadOnlyError('remove')
  }

  /** Throws `NotSupportedException`, as in XNA. */
  removeAt(_index: number): never {
    throw createReadOnlyError('removeAt')
  }

  /** Throws `NotSupportedException`, as in XNA. */
  clear(): never {
    throw createReadOnlyError('clear')
  }

  /** Iterates over the touches, oldest first. */
  [Symbol.iterator](): Iterator<TouchLocation> {
    return this.#touches.values()
  }
}

function createReadOnlyError(methodName: string): Error {
  return new NotSupportedException(
    `TouchCollection.${methodName}: the collection is read-only. Copy it with [...touches].`,
  )
}
