import { checkInteger } from '../../core/checks.ts'
import type { SamplerState } from '../states/SamplerState.ts'
import type { Texture } from '../textures/Texture.ts'

/** An indexed collection with one value per sampler slot. */
export class SlotCollection<T> implements Iterable<T> {
  [slot: number]: T
  /** @internal */
  readonly values: T[]
  readonly #indexLabel: string
  readonly #checkValue: (value: T) => T

  /** @internal */
  constructor(name: string, count: number, initialValue: T, checkValue: (label: string, value: T) => T) {
    this.values = Array.from({ length: count }, () => initialValue)
    this.#indexLabel = `${name}: the index`
    this.#checkValue = (value) => checkValue(name, value)
    for (let slot = 0; slot < count; slot++) {
      Object.defineProperty(this, slot, { get: () => this.values[slot], set: (value) => this.set(slot, value) })
    }
    // Makes an assignment to an out-of-range index throw.
    Object.preventExtensions(this)
  }

  /** The number of slots. */
  get count(): number {
    return this.values.length
  }

  /** Equivalent to reading `collection[slot]`. */
  get(slot: number): T {
    return this.values[checkInteger(this.#indexLabel, slot, 0, this.count - 1)]
  }

  /** Equivalent to assigning to `collection[slot]`. */
  set(slot: number, value: T): void {
    this.values[checkInteger(this.#indexLabel, slot, 0, this.count - 1)] = this.#checkValue(value)
  }

  [Symbol.iterator](): Iterator<T> {
    return this.values.values()
  }
}

/** The textures bound to a shader's samplers. An empty slot samples as opaque black. */
export class TextureCollection extends SlotCollection<Texture | null> {}

/** The sampler states of a shader's samplers. */
export class SamplerStateCollection extends SlotCollection<SamplerState> {}
