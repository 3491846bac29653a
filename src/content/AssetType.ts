import { ArgumentException } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'

/** The class that selects an asset's type in `load`. */
export interface AssetType<T = unknown> {
  /** Names the type in error messages. */
  readonly name: string
  /** Ties the class to its instances, whether or not its constructor is public. */
  readonly prototype: T
}

/** The result of loading `Type`: a primitive for `String`, `Number`, `Boolean` and `BigInt`, `unknown` for `Object`. */
export type AssetOf<Type extends AssetType> = Type extends StringConstructor
  ? string
  : Type extends NumberConstructor
    ? number
    : Type extends BooleanConstructor
      ? boolean
      : Type extends BigIntConstructor
        ? bigint
        : Type extends ObjectConstructor
          ? unknown
          : Type['prototype']

export function checkAssetType(label: string, type: unknown): void {
  if (typeof type === 'function' && type.prototype) return
  throw new ArgumentException(`${label} must be a class such as Texture2D, not ${formatValue(type)}`)
}

/** Whether `type` is `base` or extends it. */
export function isSubclass(type: AssetType, base: AssetType): boolean {
  return type === base || Object.prototype.isPrototypeOf.call(base.prototype, type.prototype as object)
}

/** Throws unless `value` is an instance of `type`. A primitive counts as an instance of its wrapper class. */
export function checkAssetInstance(type: AssetType, value: unknown): void {
  if (type === Object || Object.prototype.isPrototypeOf.call(type.prototype, Object(value))) return
  const description = value === null || value === undefined ? value : `a value of type ${value.constructor?.name}`
  throw new ArgumentException(`the file contains ${description}, not of type ${type.name}`)
}
