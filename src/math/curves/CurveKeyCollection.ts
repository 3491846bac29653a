import { checkInstance, checkInteger } from '../../core/checks.ts'
import { CurveKey } from './CurveKey.ts'

/** The keys of a `Curve`, always in order of position. */
export class CurveKeyCollection implements Iterable<CurveKey> {
  /** The key at an index. An assigned key with a different `position` is inserted in sorted order. */
  [index: number]: CurveKey
  /** @internal */
  readonly sortedKeys: CurveKey[] = []
  /** Always false. */
  readonly isReadOnly = false

  /** The number of keys. */
  get count(): number {
    return this.sortedKeys.length
  }

  /** Inserts `key`, after any keys with the same position. */
  add(key: CurveKey): void {
    checkInstance('CurveKeyCollection.add: key', key, CurveKey)
    const lastIndex = this.count
    this.sortedKeys.splice(this.sortedKeys.findLastIndex((other) => other.position <= key.position) + 1, 0, key)
    Object.defineProperty(this, lastIndex, {
      configurable: true,
      get: () => this.sortedKeys[lastIndex],
      set: (value: CurveKey) => this.#replaceKey(lastIndex, value),
    })
  }

  /** Removes the first key that equals `key`, and returns whether a key was removed. */
  remove(key: CurveKey): boolean {
    const index = this.indexOf(key)
    if (index >= 0) this.removeAt(index)
    return index >= 0
  }

  /** Removes the key at `index`. */
  removeAt(index: number): void {
    this.sortedKeys.splice(checkInteger('CurveKeyCollection.removeAt: index', index, 0, this.count - 1), 1)
    delete this[this.count]
  }

  /** Removes every key. */
  clear(): void {
    while (this.count > 0) this.removeAt(this.count - 1)
  }

  /** The index of the first key that equals `key`, or -1. */
  indexOf(key: CurveKey): number {
    return this.sortedKeys.findIndex((other) => other.equals(key))
  }

  /** Whether some key equals `key`. */
  contains(key: CurveKey): boolean {
    return this.indexOf(key) >= 0
  }

  /** Copies the keys into `array`, starting at `index`. */
  copyTo(array: CurveKey[], index = 0): void {
    checkInteger('CurveKeyCollection.copyTo: index', index, 0, array.length)
    for (const [offset, key] of this.sortedKeys.entries()) array[index + offset] = key
  }

  /** Returns a shallow copy that shares the key objects, as in XNA. */
  clone(): CurveKeyCollection {
    const copy = new CurveKeyCollection()
    for (const key of this) copy.add(key)
    return copy
  }

  /** The keys in order. */
  [Symbol.iterator](): Iterator<CurveKey> {
    return this.sortedKeys.values()
  }

  #replaceKey(index: number, key: CurveKey): void {
    if (checkInstance(`CurveKeyCollection[${index}]`, key, CurveKey).position === this.sortedKeys[index].position) {
      this.sortedKeys[index] = key
    } else {
      this.removeAt(index)
      this.add(key)
    }
  }
}
