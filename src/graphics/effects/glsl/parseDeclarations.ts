import { ArgumentException, getErrorMessage } from '../../../core/errors.ts'
import { loadCodec } from '../../../platform/currentHost.ts'

/** A uniform, an attribute or a struct's member. */
export interface Declaration {
  readonly name: string
  /** A built-in type, or a struct's name. */
  readonly type: string
  /** The array length, or 0 if the variable is not an array. */
  readonly length: number
  readonly members?: readonly Declaration[]
}

/** The uniforms and attributes of a shader. */
export interface ShaderInputs extends Record<'uniform' | 'attribute', Declaration[]> {
  /** Whether the shader references the variable `name` outside its declaration. */
  isReferenced(name: string): boolean
}

/** No driver supports a longer array, and a mistyped length must not allocate gigabytes. */
const MAX_ARRAY_LENGTH = 16384

/**
 * Parses the uniforms and attributes from `source`, so the result is the same on every renderer and includes variables
 * that the compiler optimizes out. Other errors are left for the compiler to report. `label` names the shader in
 * errors.
 */
export function parseDeclarations(label: string, source: string): ShaderInputs {
  const structs = new Map<string, Declaration[]>()
  const constants = new Map<string, number>()
  const declarations = { uniform: [] as Declaration[], attribute: [] as Declaration[] }

  function parseDeclarators(text: string): Declaration[] {
    const [, type, names = ''] = /^\s*(\w+)\s+(.*)$/s.exec(text) ?? []
    return names.split(',').flatMap((declarator) => {
      const [, name, lengthExpression] = /^\s*(\w+)\s*(?:\[(.*)\])?\s*$/s.exec(declarator) ?? []
      const length = lengthExpression === undefined ? 0 : evaluateExpression(lengthExpression, constants)
      if (lengthExpression !== undefined && !(length >= 1 && length <= MAX_ARRAY_LENGTH)) {
        throw new ArgumentException(
          `The ${label}: the length of ${name} must be a constant integer expression from 1 to ${MAX_ARRAY_LENGTH}, not [${lengthExpression}]`,
        )
      }
      return name ? [{ name, type, length, members: structs.get(type) }] : []
    })
  }

  const code = preprocessSource(label, source).replace(/\b(?:lowp|mediump|highp)\b/g, '')
  for (const [, keyword, structName, body, text] of code.matchAll(
    /\b(uniform|attribute|const\s+int|(?=struct\b))\s*(?:struct\s*(\w*)\s*\{([^{}]*)\}|(?<=\s))([^;{}]*);/g,
  )) {
    if (body !== undefined) structs.set(structName || 'struct', body.split(';').flatMap(parseDeclarators))
    if (keyword === 'uniform' || keyword === 'attribute') {
      declarations[keyword].push(...parseDeclarators(body === undefined ? text : `${structName || 'struct'} ${text}`))
    } else if (keyword) {
      for (const [, name, value] of text.matchAll(/(\w+)\s*=([^,]*)/g)) {
        if (!constants.has(name)) constants.set(name, evaluateExpression(value, constants))
      }
    }
  }
  const identifiers: string[] = code.match(/\w+/g) ?? []
  return { ...declarations, isReferenced: (name) => identifiers.indexOf(name) !== identifiers.lastIndexOf(name) }
}

function preprocessSource(label: string, source: string): string {
  const preprocessor = loadCodec('glslPreprocessor')
  try {
    return preprocessor.preprocess(source, {
      defines: { GL_ES: '1', GL_FRAGMENT_PRECISION_HIGH: '1', __VERSION__: '100' },
    })
  } catch (error) {
    const line = (error as { location?: { start: { line: number } } }).location?.start.line
    // Subtracts the `#define` and `#line` directives that `getStageSources` prepends.
    const prependedLineCount = source.split('\n', 2).indexOf('#line 1') + 1
    const locationPrefix = line === undefined ? '' : `line ${line - prependedLineCount}: `
    throw new ArgumentException(
      `The ${label} does not compile:\n  ${locationPrefix}${getErrorMessage(error).split('\n')[0]}`,
      {
        cause: error,
      },
    )
  }
}

/** Evaluates integers and named constants combined with `+ - * /` and parentheses. Returns NaN for anything else. */
function evaluateExpression(expression: string, constants: ReadonlyMap<string, number>): number {
  const tokens: string[] = expression.match(/\w+|\S/g) ?? []
  function parseFactor(): number {
    const token = tokens.shift() ?? '<end>'
    if (token !== '(') return constants.get(token) ?? Number(token)
    const innerValue = parseSum()
    return tokens.shift() === ')' ? innerValue : Number.NaN
  }
  function parseProduct(): number {
    let value = parseFactor()
    while (tokens[0] === '*' || tokens[0] === '/')
      value = tokens.shift() === '*' ? value * parseFactor() : Math.trunc(value / parseFactor())
    return value
  }
  function parseSum(): number {
    let value = parseProduct()
    while (tokens[0] === '+' || tokens[0] === '-') value += tokens.shift() === '+' ? parseProduct() : -parseProduct()
    return value
  }
  const value = parseSum()
  return tokens.length === 0 ? value : Number.NaN
}
