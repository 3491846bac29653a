import { posix } from 'node:path'
import {
  type AnyNode,
  type CallExpression,
  type Class,
  type NewExpression,
  type Options,
  type Program,
  parse,
} from 'acorn'
import { full, fullAncestor } from 'acorn-walk'

/** In the value of a reference, stands for a part that is only known at run time. No file name contains it. */
export const WILDCARD = '\0'

/** An expression that may name a module or a file. */
export interface Reference {
  readonly kind:
    | 'import-statement'
    | 'dynamic-import'
    | 'require-call'
    | 'require-resolve'
    | 'worker'
    | 'content-root'
    | 'string'
  /** A path that the code builds from `import.meta` or `__dirname` starts with `./`. */
  readonly value: string
  /** Whether the expression is a plain string literal. */
  readonly isLiteral: boolean
  /** One-based. */
  readonly line: number
  /** Zero-based. */
  readonly column: number
}

/** Bounds the values of nested conditionals. An expression with more is treated as unknown. */
const MAX_VALUE_COUNT = 64
const MAX_EVALUATION_DEPTH = 24
const PASS_THROUGH_FUNCTIONS = ['fileURLToPath', 'pathToFileURL', 'String', 'normalize']

/** The argument of a game's own class named `Worker`, such as a unit's name, does not match. */
const WORKER_SCRIPT_PATH = new RegExp(`\\.([cm]?[jt]s|[jt]sx)$|^\\.\\.?/.*${WILDCARD}$`)

/** Parses JavaScript. `isModule` is true if it is only valid as an ES module. */
export function findReferences(code: string, fileName: string): { references: Reference[]; isModule: boolean } {
  const program = parseProgram(code)
  const evaluator = new StringEvaluator(program, fileName)
  const references: Reference[] = []
  const visited = new Set<AnyNode>()
  const addReference = (kind: Reference['kind'], node: AnyNode) => {
    visited.add(node)
    const { line = 1, column = 0 } = node.loc?.start ?? {}
    for (const value of evaluator.evaluate(node))
      references.push({ kind, value, isLiteral: node.type === 'Literal', line, column })
  }

  for (const script of findWorkerScripts(program)) {
    if (evaluator.evaluate(script).some((value) => WORKER_SCRIPT_PATH.test(value))) addReference('worker', script)
  }
  full(program, (node) => {
    if (node.type === 'ImportExpression') addReference('dynamic-import', node.source)
    else if ('source' in node && node.source) addReference('import-statement', node.source)
    else if (node.type === 'AssignmentExpression' && getName(node.left) === 'rootDirectory') {
      addReference('content-root', node.right)
    } else if (node.type === 'CallExpression' || node.type === 'NewExpression') {
      const { callee } = node
      const [first, second] = node.arguments
      if (first && evaluator.isRequire(callee)) addReference('require-call', first)
      else if (first && evaluator.isModuleResolver(callee)) addReference('require-resolve', first)
      else if (second && getName(callee) === 'ContentManager') addReference('content-root', second)
      // The compiler's helpers take the names of functions and fields as strings.
      else if (second && /^__(name|publicField)$/.test(getName(callee))) visited.add(second)
    }
  })
  fullAncestor(program, (node, _state, ancestors) => {
    if (!isStringExpression(node) || ancestors.some((ancestor) => visited.has(ancestor))) return
    // Only the whole of a concatenation or a `join` is a path.
    const parent = ancestors.at(-2)
    const isPart = parent && isStringExpression(parent) && !evaluator.evaluate(parent).includes(WILDCARD)
    if (!isPart) addReference('string', node)
  })
  return { references, isModule: program.sourceType === 'module' }
}

/**
 * The first argument of each call of the `Worker` constructor: directly, through an alias or as `super`. A subclass that
 * another module declares is recognised by a name that ends in `Worker`.
 */
function findWorkerScripts(program: Program): AnyNode[] {
  const aliases = new Set<string>()
  const isWorkerClass = (node: AnyNode | null | undefined) =>
    node != null && (/Worker\d*$/.test(getName(node)) || aliases.has(getName(node)))
  full(program, (node) => {
    if (node.type === 'ImportSpecifier' && isWorkerClass(node.imported)) aliases.add(node.local.name)
    else if (node.type === 'ClassDeclaration' && node.id && isWorkerClass(node.superClass)) aliases.add(node.id.name)
    else if (node.type === 'ObjectPattern') {
      for (const property of node.properties) {
        const isAlias =
          property.type === 'Property' && property.value.type === 'Identifier' && isWorkerClass(property.key)
        if (isAlias) aliases.add(getName(property.value))
      }
    }
  })
  const scripts: AnyNode[] = []
  fullAncestor(program, (node, _state, ancestors) => {
    if (node.type !== 'NewExpression' && (node.type !== 'CallExpression' || node.callee.type !== 'Super')) return
    const workerClass = node.type === 'NewExpression' ? node.callee : ancestors.findLast(isClass)?.superClass
    const [script, options] = node.arguments
    const isSourceText =
      options?.type === 'ObjectExpression' &&
      options.properties.some((property) => 'key' in property && getName(property.key) === 'eval')
    if (script && !isSourceText && isWorkerClass(workerClass)) scripts.push(script)
  })
  return scripts
}

function isClass(node: AnyNode): node is Extract<AnyNode, Class> {
  return node.type === 'ClassDeclaration' || node.type === 'ClassExpression'
}

function parseProgram(code: string): Program {
  const options: Options = { ecmaVersion: 'latest', locations: true }
  try {
    return parse(code, { ...options, allowReturnOutsideFunction: true })
  } catch {
    return parse(code, { ...options, sourceType: 'module' })
  }
}

function isStringExpression(node: AnyNode): boolean {
  if (node.type === 'Literal') return typeof node.value === 'string'
  if (node.type === 'BinaryExpression') return node.operator === '+'
  if (node.type === 'NewExpression') return getName(node.callee) === 'URL'
  return node.type === 'TemplateLiteral' || (node.type === 'CallExpression' && isPathJoin(node))
}

/** `Array.prototype.join` and `Promise.resolve` take one argument, which distinguishes them from the functions of `path`. */
function isPathJoin(call: CallExpression | NewExpression): boolean {
  return /^(join|resolve)$/.test(getName(call.callee)) && call.arguments.length > 1
}

/** The name of an identifier, or of the property in `a.b`. */
function getName(node: AnyNode): string {
  if (node.type === 'MemberExpression' && !node.computed) return getName(node.property)
  return node.type === 'Identifier' ? node.name : ''
}

/** Computes what is statically known of the string expressions in one module. */
class StringEvaluator {
  /** The initializer of each variable whose name is bound exactly once in the module and is never assigned. */
  readonly #constants = new Map<string, AnyNode>()
  readonly #cache = new Map<AnyNode, string[]>()
  readonly #fileName: string
  #depth = 0

  constructor(program: Program, fileName: string) {
    this.#fileName = fileName
    const bindingCounts = new Map<string, number>()
    const countBinding = (name: string) => bindingCounts.set(name, (bindingCounts.get(name) ?? 0) + 1)
    full(program, (node, _state, visitType) => {
      // acorn-walk visits declarations, parameters and assignment targets as a VariablePattern.
      if (visitType === 'VariablePattern') countBinding(getName(node))
      else if ('local' in node && 'type' in node && node.type.startsWith('Import')) countBinding(getName(node.local))
      else if (node.type === 'ForOfStatement' || node.type === 'ForInStatement') countBinding(getName(node.left))
      else if (node.type === 'VariableDeclarator' && node.init) this.#constants.set(getName(node.id), node.init)
    })
    for (const [name, count] of bindingCounts) if (count > 1) this.#constants.delete(name)
  }

  /** Whether `callee` is `require` or a result of `createRequire`. */
  isRequire(callee: AnyNode): boolean {
    if (callee.type === 'Identifier' && /^require\d*$/.test(callee.name)) return true
    const origin = callee.type === 'Identifier' ? this.#constants.get(callee.name) : callee
    return origin?.type === 'CallExpression' && getName(origin.callee) === 'createRequire'
  }

  /** Whether `callee` is `require.resolve` or `import.meta.resolve`. */
  isModuleResolver(callee: AnyNode): boolean {
    if (callee.type !== 'MemberExpression' || getName(callee) !== 'resolve') return false
    return callee.object.type === 'MetaProperty' || this.isRequire(callee.object)
  }

  /** The possible values of `node`. */
  evaluate(node: AnyNode): string[] {
    let values = this.#cache.get(node)
    if (values) return values
    this.#depth++
    values = this.#depth > MAX_EVALUATION_DEPTH ? [WILDCARD] : [...new Set(this.#evaluateUncached(node))]
    this.#depth--
    if (values.length > MAX_VALUE_COUNT) values = [WILDCARD]
    this.#cache.set(node, values)
    return values
  }

  #evaluateUncached(node: AnyNode): string[] {
    switch (node.type) {
      case 'Literal':
        return [typeof node.value === 'string' ? node.value : WILDCARD]
      case 'TemplateLiteral':
        return concatenate(
          node.quasis.flatMap(({ value }, index) => [
            [value.cooked ?? WILDCARD],
            node.expressions[index] ? this.evaluate(node.expressions[index]) : [''],
          ]),
        )
      case 'BinaryExpression':
        return node.operator === '+' ? concatenate([this.evaluate(node.left), this.evaluate(node.right)]) : [WILDCARD]
      case 'ConditionalExpression':
        return [...this.evaluate(node.consequent), ...this.evaluate(node.alternate)]
      case 'LogicalExpression':
        return [...this.evaluate(node.left), ...this.evaluate(node.right)]
      case 'Identifier': {
        const initializer = this.#constants.get(node.name)
        if (initializer) return this.evaluate(initializer)
        return node.name === '__dirname' ? ['.'] : [node.name === '__filename' ? `./${this.#fileName}` : WILDCARD]
      }
      case 'MemberExpression':
        if (node.object.type === 'MetaProperty') return [getName(node) === 'dirname' ? '.' : `./${this.#fileName}`]
        return /^(href|pathname)$/.test(getName(node)) ? this.evaluate(node.object) : [WILDCARD]
      case 'CallExpression':
      case 'NewExpression':
        return this.#evaluateCall(node)
      default:
        return [WILDCARD]
    }
  }

  #evaluateCall(call: CallExpression | NewExpression): string[] {
    const { callee } = call
    const name = getName(callee)
    const [first, second] = call.arguments
    if (name === 'toString' && callee.type === 'MemberExpression') return this.evaluate(callee.object)
    if (!first) return [WILDCARD]
    if (PASS_THROUGH_FUNCTIONS.includes(name) || this.isModuleResolver(callee)) return this.evaluate(first)
    if (name === 'dirname') {
      return this.evaluate(first).map((path) => (path.includes(WILDCARD) ? WILDCARD : posix.dirname(path)))
    }
    if (name === 'URL') {
      if (!second) return this.evaluate(first)
      const bases = this.evaluate(second).map((url) => (url.endsWith(WILDCARD) ? `${url}/` : url.replace(/[^/]*$/, '')))
      return concatenate([bases, this.evaluate(first).map(decodeUrlPath)])
    }
    if (!isPathJoin(call)) return [WILDCARD]
    return concatenate(call.arguments.flatMap((argument) => [['/'], this.evaluate(argument)]).slice(1))
  }
}

/** Every concatenation of one value from each of `parts`. */
function concatenate(parts: readonly (readonly string[])[]): string[] {
  return parts.reduce<string[]>(
    (prefixes, values) =>
      prefixes.length > MAX_VALUE_COUNT
        ? [WILDCARD]
        : prefixes.flatMap((prefix) =>
            values.map(
              (value) => prefix + (prefix.endsWith(WILDCARD) && value[0] === WILDCARD ? value.slice(1) : value),
            ),
          ),
    [''],
  )
}

function decodeUrlPath(path: string): string {
  try {
    return decodeURIComponent(path)
  } catch {
    return path
  }
}

/** A regular expression for `value`, in which each wildcard matches `wildcardSource`. */
export function createMatcher(value: string, wildcardSource: string, flags = ''): RegExp {
  const literals = value.split(WILDCARD).map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
  return new RegExp(`^${literals.join(wildcardSource)}$`, `s${flags}`)
}
