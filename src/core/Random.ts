import { checkInstance, checkInteger } from './checks.ts'

const INT_MAX = 0x7fffffff
const INT_MIN = -0x80000000
const LONG_LAG = 55

/** .NET's `System.Random`, which is Knuth's subtractive generator. Not cryptographically secure. */
export class Random {
  /** Indexed from 1. `Int32Array` wraps each value to 32 bits, which large seeds rely on. */
  readonly #state = new Int32Array(LONG_LAG + 1)
  #leadIndex = 0
  #trailIndex = 21

  /** A 32-bit `seed` produces the same sequence as in .NET. The default seed comes from `Math.random()`. */
  constructor(seed = Math.floor(Math.random() * INT_MAX)) {
    checkInteger('new Random: seed', seed, INT_MIN, INT_MAX)
    const state = this.#state
    let previous = 161803398 - Math.min(Math.abs(seed), INT_MAX)
    let current = 1
    state[LONG_LAG] = previous
    for (let i = 1; i < LONG_LAG; i++) {
      state[(21 * i) % LONG_LAG] = current
      ;[previous, current] = [current, subtractModulo(previous, current)]
    }
    for (let round = 0; round < 4; round++) {
      for (let i = 1; i <= LONG_LAG; i++) state[i] = subtractModulo(state[i], state[1 + ((i + 30) % LONG_LAG)])
    }
  }

  /** Returns an integer in [0, `max`). `max` defaults to 2,147,483,647. */
  next(max?: number): number
  /** Returns an integer in [`min`, `max`). */
  next(min: number, max: number): number
  next(first?: number, second?: number): number {
    if (first === undefined) return this.#generateInteger()
    const min = second === undefined ? 0 : checkInteger('Random.next: min', first, INT_MIN, INT_MAX)
    const range = checkInteger('Random.next: max', second ?? first, min, INT_MAX) - min
    return min + Math.floor(range * (range <= INT_MAX ? this.sample() : this.#generateWideSample()))
  }

  /** Returns a number in [0, 1). */
  nextDouble(): number {
    return this.sample()
  }

  /** Returns a 32-bit float in [0, 1). */
  nextSingle(): number {
    const value = Math.fround(this.sample())
    return value < 1 ? value : this.nextSingle()
  }

  /** Fills `buffer` with random bytes. */
  nextBytes(buffer: Uint8Array): void {
    checkInstance('Random.nextBytes: buffer', buffer, Uint8Array)
    for (let i = 0; i < buffer.length; i++) buffer[i] = this.#generateInteger()
  }

  /** Shuffles `values` in place. */
  shuffle<T>(values: { length: number; [index: number]: T }): void {
    for (let i = 0; i < values.length - 1; i++) {
      const swapIndex = this.next(i, values.length)
      ;[values[i], values[swapIndex]] = [values[swapIndex], values[i]]
    }
  }

  /** Returns the sample in [0, 1) that `nextDouble` and `next(max)` use. Override to change the distribution. */
  protected sample(): number {
    return this.#generateInteger() * (1 / INT_MAX)
  }

  #generateInteger(): number {
    this.#leadIndex = (this.#leadIndex % LONG_LAG) + 1
    this.#trailIndex = (this.#trailIndex % LONG_LAG) + 1
    const value = Math.min(subtractModulo(this.#state[this.#leadIndex], this.#state[this.#trailIndex]), INT_MAX - 1)
    this.#state[this.#leadIndex] = value
    return value
  }

  /** A sample for ranges above `INT_MAX`. One generated integer has only 31 bits, so a second one selects the sign. */
  #generateWideSample(): number {
    const magnitude = this.#generateInteger()
    return ((this.#generateInteger() % 2 === 0 ? -magnitude : magnitude) + INT_MAX - 1) / (2 * INT_MAX - 1)
  }
}

function subtractModulo(a: number, b: number): number {
  const value = (a - b) | 0
  return value < 0 ? value + INT_MAX : value
}
