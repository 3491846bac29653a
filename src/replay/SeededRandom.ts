import { Random } from '../core/Random.ts'
import { PlatformScope } from '../platform/PlatformScope.ts'

let systemRandom = Math.random
let instanceCount = 0

/** Until all instances are disposed, `Math.random`, and so an unseeded `Random`, uses the current game's generator. */
export class SeededRandom {
  #random: Random | undefined
  #generatedCount = 0

  constructor() {
    if (instanceCount++ > 0) return
    systemRandom = Math.random
    Math.random = SeededRandom.#generateNumber
  }

  seed(seed: number): void {
    this.#random = new Random(seed)
  }

  /** Returns the count of numbers generated since the previous call, and resets it. */
  takeGeneratedCount(): number {
    const count = this.#generatedCount
    this.#generatedCount = 0
    return count
  }

  dispose(): void {
    // If a test has mocked `Math.random` in the meantime, the test must restore it.
    if (--instanceCount === 0 && Math.random === SeededRandom.#generateNumber) Math.random = systemRandom
  }

  static #generateNumber(): number {
    const seededRandom = PlatformScope.current?.find(SeededRandom)
    if (seededRandom === undefined || seededRandom.#random === undefined) return systemRandom()
    seededRandom.#generatedCount++
    return seededRandom.#random.nextDouble()
  }
}

/** Seeds `Math.random` for the top-level code of a game's modules. Returns a function that restores `Math.random`. */
export function seedModuleCode(seed: number): () => void {
  const { random } = Math
  // A separate generator, so that the game's sequence does not depend on whether its modules were already loaded.
  const generator = new Random(seed ^ 0x5bd1e995)
  Math.random = () => generator.nextDouble()
  return () => {
    Math.random = random
  }
}
