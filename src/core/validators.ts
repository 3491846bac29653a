import { checkOneOf } from './checks.ts'
import { ArgumentException } from './errors.ts'
import { formatValue } from './formatValue.ts'

// Combinators for validating plain JSON data.

/** Throws if `value` is invalid. `label` names the value in the error message. */
export type Validator = (label: string, value: never) => unknown

export const checkBoolean: Validator = (label, value) => checkOneOf(label, value, [true, false])

export function createOptionalValidator(checkValue: Validator): Validator {
  return (label, value) => value === undefined || checkValue(label, value)
}

export function createArrayValidator(checkItem: Validator): Validator {
  return (label, value) => {
    if (!Array.isArray(value)) throw new ArgumentException(`${label} must be an array, not ${formatValue(value)}`)
    for (const item of value as never[]) checkItem(`${label}[]`, item)
  }
}

/** The validator checks each of `fields`, and rejects any other key. */
export function createObjectValidator(fields: Readonly<Record<string, Validator>>): Validator {
  const names = Object.keys(fields)
  return (label, value) => {
    const unknownKey = Object.keys(checkObject(label, value)).find((name) => !names.includes(name))
    if (unknownKey !== undefined) {
      throw new ArgumentException(
        `${label} has no field ${formatValue(unknownKey)}; its fields are: ${names.join(', ') || 'none'}`,
      )
    }
    for (const name of names) fields[name](`${label}.${name}`, value[name])
  }
}

export function checkObject(label: string, value: unknown): object {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value
  throw new ArgumentException(`${label} must be an object, not ${formatValue(value)}`)
}
