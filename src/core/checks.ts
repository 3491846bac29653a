import { ArgumentException, ArgumentNullException, ArgumentOutOfRangeException } from './errors.ts'
import { formatValue } from './formatValue.ts'

// `label` names the call and its argument, as in "Texture2D.setData: level".

export function checkNotNull<T>(label: string, value: T): NonNullable<T> {
  if (value === null || value === undefined) throw new ArgumentNullException(`${label} must not be ${value}`)
  return value
}

export function checkInstance<T>(label: string, value: unknown, type: abstract new (...args: never[]) => T): T {
  if (value instanceof type) return value
  throw new ArgumentException(`${label} must be a ${type.name}, not ${formatValue(checkNotNull(label, value))}`)
}

export function checkString(label: string, value: unknown): string {
  if (typeof value === 'string') return value
  throw new ArgumentException(`${label} must be a string, not ${formatValue(checkNotNull(label, value))}`)
}

export function checkInteger(label: string, value: number, min: number, max = Number.POSITIVE_INFINITY): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value
  throw createRangeError(label, 'a whole number', value, min, max)
}

export function checkNumber(
  label: string,
  value: number,
  min = Number.NEGATIVE_INFINITY,
  max = Number.POSITIVE_INFINITY,
): number {
  if (Number.isFinite(value) && value >= min && value <= max) return value
  throw createRangeError(label, 'a finite number', value, min, max)
}

/** Checks that `value` is a member of the numeric enum `members`, whose name is `enumName`. */
export function checkEnum<T extends number>(
  label: string,
  value: T,
  members: Record<number, string>,
  enumName: string,
): T {
  if (typeof value === 'number' && members[value] !== undefined) return value
  throw new ArgumentOutOfRangeException(`${label} must be a member of ${enumName}, not ${formatValue(value)}`)
}

/** Checks that `value` is one of `choices`. The error message lists `choices`. */
export function checkOneOf<T>(label: string, value: T, choices: readonly T[]): T {
  if (choices.includes(value)) return value
  throw new ArgumentException(
    `${label} must be one of ${choices.map(formatValue).join(', ')}, not ${formatValue(value)}`,
  )
}

function createRangeError(label: string, expectedType: string, value: unknown, min: number, max: number): Error {
  let range = ''
  if (Number.isFinite(min)) range = Number.isFinite(max) ? ` from ${min} to ${max}` : ` of at least ${min}`
  return new ArgumentOutOfRangeException(`${label} must be ${expectedType}${range}, not ${formatValue(value)}`)
}
