import type { EffectParameter } from './EffectParameter.ts'
import type { EffectPass, EffectTechnique } from './EffectTechnique.ts'

const ReadOnlyArray = Array as unknown as new <T>() => readonly T[]

/** A read-only array that also has .NET's members. */
export class ReadOnlyCollection<T> extends ReadOnlyArray<T> {
  /** @internal Makes `map`, `filter` and `slice` return plain arrays. */
  static readonly [Symbol.species] = Array

  /** @internal */
  constructor(items: Iterable<T>) {
    super()
    for (const item of items) Array.prototype.push.call(this, item)
    Object.freeze(this)
  }

  /** An alias of `length`. */
  get count(): number {
    return this.length
  }

  /** An alias of `includes`. */
  contains(item: T): boolean {
    return this.includes(item)
  }
}

/** A read-only collection with lookup by name. */
export class NamedCollection<T extends { readonly name: string | null }> extends ReadOnlyCollection<T> {
  #byName: Map<string | null, T> | undefined

  /** Returns the first item whose name or index is `key`, or `null` if none exists. */
  get(key: string | number): T | null {
    this.#byName ??= new Map([...this].reverse().map((item) => [item.name, item]))
    return (typeof key === 'number' ? this[key] : this.#byName.get(key)) ?? null
  }
}

/** The parameters of an effect, or the elements or members of a parameter. */
export class EffectParameterCollection extends NamedCollection<EffectParameter> {
  /** Returns the first parameter with `semantic`, ignoring case, or `null`. Only compiled effects have semantics. */
  getParameterBySemantic(semantic: string): EffectParameter | null {
    return this.find((parameter) => parameter.semantic?.toUpperCase() === semantic.toUpperCase()) ?? null
  }
}

/** The techniques of an effect. */
export class EffectTechniqueCollection extends NamedCollection<EffectTechnique> {}

/** The passes of a technique, in drawing order. */
export class EffectPassCollection extends NamedCollection<EffectPass> {}
