import { EffectPassCollection } from './collections.ts'
import type { Effect } from './Effect.ts'

/** A named sequence of an effect's passes. */
export class EffectTechnique {
  /** The technique's name in the effect. */
  readonly name: string
  /** The passes. Apply each pass in order, and draw after each. */
  readonly passes: EffectPassCollection
  /** @internal */
  readonly effect: Effect

  /** @internal */
  constructor(effect: Effect, name: string, passNames: readonly string[]) {
    this.name = name
    this.effect = effect
    this.passes = new EffectPassCollection(
      passNames.map((passName, index) => new EffectPass(effect, name, index, passName)),
    )
  }
}

/** A vertex shader and a fragment shader, with their render states. */
export class EffectPass {
  /** The pass's name in the technique. */
  readonly name: string
  readonly #effect: Effect
  readonly #techniqueName: string
  readonly #index: number

  /** @internal */
  constructor(effect: Effect, techniqueName: string, index: number, name: string) {
    this.name = name
    this.#effect = effect
    this.#techniqueName = techniqueName
    this.#index = index
  }

  /**
   * Applies the pass to subsequent draws, with a snapshot of the current parameter values. The pass must belong to the
   * effect's `currentTechnique`.
   */
  apply(): void {
    this.#effect.applyPass(this.#techniqueName, this.#index)
  }
}
