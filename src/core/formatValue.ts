/** The key of the method with which Node.js formats an object. `formatValue` also calls that method. */
export const INSPECT: unique symbol = Symbol.for('nodejs.util.inspect.custom')

const MAX_STRING_LENGTH = 80
const MAX_ITEM_COUNT = 4
const MAX_PROPERTY_COUNT = 16
const MAX_OUTPUT_LENGTH = 2000
/** Converting a bigint to decimal takes superlinear time. */
const MAX_BIGINT = 10n ** BigInt(MAX_STRING_LENGTH)

/**
 * Formats `value` on one line for an error message, in the notation of `util.inspect`. Nested objects are abbreviated,
 * and the getters of own properties are not called. Never throws.
 */
export function formatValue(value: unknown): string {
  const text = formatAtDepth(value, false)
  const truncatedText = text.length > MAX_OUTPUT_LENGTH ? `${text.slice(0, MAX_OUTPUT_LENGTH)}...` : text
  return truncatedText.replace(/\r\n?|\n/g, '\\n')
}

function formatAtDepth(value: unknown, isNested: boolean): string {
  if (typeof value === 'string') return formatString(value)
  if (typeof value === 'bigint') return value < MAX_BIGINT && value > -MAX_BIGINT ? `${value}n` : '[BigInt]'
  try {
    if (typeof value === 'function') {
      if (/^class\b/.test(Function.prototype.toString.call(value))) return `[class ${value.name || '(anonymous)'}]`
      return value.name ? `[Function: ${value.name}]` : '[Function (anonymous)]'
    }
    if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value)
    return formatObject(value, isNested)
  } catch {
    // A proxy trap, an inherited getter or a conversion method threw.
    return typeof value === 'function' ? '[Function]' : '[Object]'
  }
}

function formatString(text: string): string {
  const prefix = text.slice(0, MAX_STRING_LENGTH)
  const escapedText = JSON.stringify(prefix)
  const quotedText = prefix.includes("'") ? escapedText : `'${escapedText.slice(1, -1).replaceAll('\\"', '"')}'`
  return quotedText + formatOmittedCount(text.length - prefix.length, 'character')
}

function formatObject(value: object, isNested: boolean): string {
  if (INSPECT in value && typeof value[INSPECT] === 'function' && value[INSPECT].length === 0) {
    return String(value[INSPECT]())
  }
  if (value instanceof Date) return Date.prototype.toJSON.call(value) ?? 'Invalid Date'
  if (value instanceof RegExp || value instanceof Error) return String(value)
  // `Object.keys` would list every character index of a String object.
  if (value instanceof String) return `[String: ${formatString(String(value))}]`
  const className: string = Object.getPrototypeOf(value)?.constructor?.name || 'Object'
  if (isNested) return `[${className}]`
  if (value instanceof Map || value instanceof Set) return `${className}(${value.size})`
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value)) {
    const { length } = value as ArrayLike<unknown>
    const items = Array.from({ length: Math.min(length, MAX_ITEM_COUNT) }, (_, index) => formatProperty(value, index))
    return (Array.isArray(value) ? '' : `${className}(${length}) `) + formatList('[]', items, length)
  }
  const keys = Object.keys(value)
  const properties = keys
    .slice(0, MAX_PROPERTY_COUNT)
    .map((key) => `${/^[a-z_]\w*$/i.test(key) ? key : formatString(key)}: ${formatProperty(value, key)}`)
  return (className === 'Object' ? '' : `${className} `) + formatList('{}', properties, keys.length)
}

function formatProperty(owner: object, key: string | number): string {
  const descriptor = Object.getOwnPropertyDescriptor(owner, key)
  return descriptor?.get ? '[Getter]' : formatAtDepth(descriptor?.value, true)
}

function formatList(brackets: string, items: string[], totalCount: number): string {
  const text = [...items, formatOmittedCount(totalCount - items.length, 'item')].filter(Boolean).join(', ')
  return totalCount === 0 ? brackets : `${brackets[0]} ${text} ${brackets[1]}`
}

function formatOmittedCount(count: number, noun: string): string {
  return count > 0 ? `... ${count} more ${noun}${count === 1 ? '' : 's'}` : ''
}
