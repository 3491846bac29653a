import { ArgumentException } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'

const MAX_DEPTH = 2000
const MAX_PATH_LENGTH = 200
const INDENT = '  '

/** The suggested replacement for each built-in object type, by `Symbol.toStringTag`. */
const HINTS_BY_TAG: Readonly<Record<string, string | undefined>> = {
  Date: 'Store its toISOString() or getTime().',
  Map: 'Store [...map] or Object.fromEntries(map).',
  Set: 'Store [...set].',
  ArrayBuffer: 'Store a Uint8Array over it.',
  DataView: 'Store a Uint8Array over its buffer.',
}
const DEFAULT_HINT = 'Store arrays, plain objects, strings, finite numbers, booleans and null.'
const CLASS_HINT = 'Store its data as a plain object, or give the class a toJSON method.'

/**
 * Returns indented JSON from which `JSON.parse` restores all the data in `value`. `JSON.stringify` is lossy: it writes
 * -0 as 0, and omits or replaces unsupported values.
 * @throws ArgumentException with the path of the first member that would be lost.
 */
export function serializeJson(methodName: string, value: unknown): string {
  return `${new JsonSerializer(methodName).serializeValue(value, '\n')}\n`
}

class JsonSerializer {
  readonly #methodName: string
  readonly #path: (string | number)[] = []
  readonly #ancestors = new Set<object>()

  constructor(methodName: string) {
    this.#methodName = methodName
  }

  /** `lineBreak` is a newline followed by the indentation of `member`. */
  serializeValue(member: unknown, lineBreak: string): string {
    const value = hasCustomToJson(member) ? member.toJSON(String(this.#path.at(-1) ?? '')) : member
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return JSON.stringify(value)
    if (Number.isFinite(value)) return Object.is(value, -0) ? '-0' : String(value)
    if (typeof value !== 'object') throw this.#createError(formatValue(value), DEFAULT_HINT)
    if (this.#ancestors.has(value)) throw this.#createError('a circular reference', 'Store an id instead.')
    if (this.#path.length >= MAX_DEPTH) throw this.#createError(`more than ${MAX_DEPTH} levels`, 'Flatten the data.')
    const isArray = Array.isArray(value) || isTypedArray(value)
    const keys = this.#checkObject(value, isArray)
    const innerLineBreak = lineBreak + INDENT
    const items: string[] = []
    this.#ancestors.add(value)
    for (let index = 0, count = isArray ? value.length : keys.length; index < count; index++) {
      const key = isArray ? index : keys[index]
      const child: unknown = Reflect.get(value, key)
      // An omitted property also reads as undefined.
      if (child === undefined && !isArray) continue
      this.#path.push(key)
      items.push((isArray ? '' : `${JSON.stringify(key)}: `) + this.serializeValue(child, innerLineBreak))
      this.#path.pop()
    }
    this.#ancestors.delete(value)
    const body = items.length > 0 ? innerLineBreak + items.join(`,${innerLineBreak}`) + lineBreak : ''
    return isArray ? `[${body}]` : `{${body}}`
  }

  /** Returns the keys of `value`, or throws if `value` has state outside its elements or enumerable string keys. */
  #checkObject(value: object, isArray: boolean): string[] {
    const tag = Object.prototype.toString.call(value).slice('[object '.length, -1)
    if (!isArray && tag !== 'Object')
      throw this.#createError(`an object of type ${tag}`, HINTS_BY_TAG[tag] ?? DEFAULT_HINT)
    const symbol = Object.getOwnPropertySymbols(value).find((key) => ({}).propertyIsEnumerable.call(value, key))
    if (symbol) throw this.#createError(`the key ${formatValue(symbol)}`, 'Use a string key.')
    const keys = Object.keys(value)
    if (isArray) {
      // Indices come first, so the last key is an index only if all keys are indices.
      const lastKey = keys.at(-1)
      if (lastKey !== undefined && !(/^(0|[1-9]\d*)$/.test(lastKey) && Number(lastKey) < (value as unknown[]).length)) {
        throw this.#createError(`an array with the property ${formatValue(lastKey)}`, 'Store both in an object.')
      }
    }
    const { hiddenState, hasGetters } = inspectPrototype(Object.getPrototypeOf(value))
    const lostState = hiddenState ?? (hasGetters && !isArray && keys.length === 0 ? 'only getters' : undefined)
    if (lostState) throw this.#createError(`a ${value.constructor?.name || 'object'} with ${lostState}`, CLASS_HINT)
    return keys
  }

  #createError(description: string, hint: string): ArgumentException {
    const segments = this.#path.map((key) =>
      /^[a-z_$][\w$]*$/i.test(String(key)) ? `.${key}` : `[${formatValue(key)}]`,
    )
    const path = `value${segments.join('')}`.slice(0, MAX_PATH_LENGTH)
    return new ArgumentException(`${this.#methodName}: JSON cannot represent ${description} at ${path}. ${hint}`)
  }
}

function isTypedArray(value: object): value is Uint8Array {
  return ArrayBuffer.isView(value) && !(value instanceof DataView)
}

/** Excludes the built-in `toJSON` of Date, URL and Buffer, which would silently change the value's type. */
function hasCustomToJson(value: unknown): value is { toJSON(key: string): unknown } {
  if (typeof value !== 'object' || value === null || !('toJSON' in value) || isTypedArray(value)) return false
  const { toJSON } = value
  return typeof toJSON === 'function' && toJSON !== Date.prototype.toJSON && toJSON !== URL.prototype.toJSON
}

interface PrototypeInfo {
  /** Describes state that instances store outside their own properties. */
  readonly hiddenState?: string
  readonly hasGetters: boolean
}

const prototypeInfos = new WeakMap<object, PrototypeInfo>()

function inspectPrototype(prototype: object | null): PrototypeInfo {
  if (prototype === null) return { hasGetters: false }
  let info = prototypeInfos.get(prototype)
  if (!info) {
    const inheritedInfo = inspectPrototype(Object.getPrototypeOf(prototype))
    const members = Object.entries(Object.getOwnPropertyDescriptors(prototype))
    const dataKey = members.find(
      ([, { enumerable, value }]) => enumerable && value !== undefined && typeof value !== 'function',
    )?.[0]
    const type: unknown = members.find(([key]) => key === 'constructor')?.[1].value
    info = {
      hiddenState:
        (dataKey && `the inherited property ${formatValue(dataKey)}`) ??
        (typeof type === 'function' ? findPrivateState(Function.prototype.toString.call(type)) : undefined) ??
        inheritedInfo.hiddenState,
      hasGetters: inheritedInfo.hasGetters || members.some(([key, { get }]) => get && key !== '__proto__'),
    }
    prototypeInfos.set(prototype, info)
  }
  return info
}

/** JavaScript has no reflection for private fields, so they are found in the source text of the class. */
function findPrivateState(classSource: string): string | undefined {
  const findNames = (pattern: RegExp) => Array.from(classSource.matchAll(pattern), ([, name]) => name)
  const accessedNames = new Set(findNames(/\.(#[\p{ID_Continue}$]+)/gu))
  // A declaration that is neither static nor a method. Requiring an access too rules out text such as '#fff;'.
  const declaredNames = findNames(/(?<!\.|\bstatic\s*)(#[\p{ID_Continue}$]+)(?=\s*[=;}/]|[ \t]*[\r\n])/gu)
  const field = declaredNames.find((name) => accessedNames.has(name))
  if (field) return `the private field ${field}`
  // A WeakMap keyed by the instance, written by hand or by a compiler that targets an older JavaScript.
  return /\.get\(this\)|[pP]rivate(Field)?Get\w*\(this\b/.test(classSource) ? 'state in a WeakMap' : undefined
}
