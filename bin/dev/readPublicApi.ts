// Reads the package's exports from the built .d.ts files. TypeScript 7 has no JavaScript API, so oxc parses them.
import { readFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { type ESTree, type ParseResult, parseSync } from 'rolldown/utils'
import { checkoutDirectory } from './runNode.ts'

/** A member of a class, interface, enum or object type. Each overload is a separate member. */
export interface ApiMember {
  readonly name: string
  readonly signature: string
  /** The member's TSDoc on one line, or else that of the member that it overrides. Empty if neither has one. */
  readonly comment: string
}

export interface ApiExport {
  readonly name: string
  /** The path of the declaration file below `dist/types`, with forward slashes. */
  readonly path: string
  readonly kind: 'class' | 'interface' | 'enum' | 'function' | 'constant' | 'type'
  readonly comment: string
  /** The declarations that `members` does not describe: functions, unions, or the `ServiceToken` of an interface. */
  readonly signatures: readonly string[]
  /** The nearest base types that are exported. The members of unexported bases are in `members`. */
  readonly baseNames: readonly string[]
  readonly members: readonly ApiMember[]
}

interface SourceFile {
  readonly path: string
  readonly text: string
  readonly parsed: ParseResult
}

/** All declarations of one name in `file`: overloads, or a value and a type. */
interface ApiSymbol {
  readonly file: SourceFile
  readonly name: string
  readonly declarations: readonly { readonly node: ESTree.Node; readonly comment: string }[]
}

const TYPES_DIRECTORY = join(checkoutDirectory, 'dist/types')
const ENTRY_FILES = ['src/index.d.ts', 'src/testing/index.d.ts']
const KINDS: Partial<Record<ESTree.Node['type'], ApiExport['kind']>> = {
  ClassDeclaration: 'class',
  TSInterfaceDeclaration: 'interface',
  TSEnumDeclaration: 'enum',
  TSDeclareFunction: 'function',
  VariableDeclarator: 'constant',
  TSTypeAliasDeclaration: 'type',
}

const sourceFiles = new Map<string, SourceFile>()

function loadFile(path: string): SourceFile {
  let file = sourceFiles.get(path)
  if (!file) {
    const text = readFileSync(path, 'utf8')
    file = { path, text, parsed: parseSync(path, text) }
    const [error] = file.parsed.errors
    if (error) throw new SyntaxError(`${path}: ${error.message}`)
    sourceFiles.set(path, file)
  }
  return file
}

function loadImport(importer: SourceFile, specifier: string): SourceFile {
  return loadFile(join(dirname(importer.path), specifier.replace(/\.ts$/, '.d.ts')))
}

/** Returns the source text of `node` on one line, without comments and modifiers that every export has. */
function getText(file: SourceFile, node: ESTree.Span): string {
  return file.text
    .slice(node.start, node.end)
    .replaceAll(/\/\*.*?\*\//gs, '')
    .replaceAll(/\s+/g, ' ')
    .replaceAll(/^(export )?(declare )?|[;,]$|;(?= \})/g, '')
}

/** Returns the TSDoc that directly precedes `node`, without its block tags. */
function getComment(file: SourceFile, node: ESTree.Span): string {
  const comment = file.parsed.comments.findLast(({ end }) => end <= node.start)
  if (!comment?.value.startsWith('*') || file.text.slice(comment.end, node.start).trim()) return ''
  const [description] = comment.value.replaceAll(/^\s*\*/gm, '').split(/^\s*@\w+/m)
  return description.replaceAll(/\s+/g, ' ').trim()
}

/** Resolves `name` in `file`, following imports and re-exports. Returns undefined for a global or a package's type. */
function findSymbol(file: SourceFile, name: string): ApiSymbol | undefined {
  const { body } = file.parsed.program
  const declarations = body.flatMap((statement) => {
    const declaration = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement
    const nodes: ESTree.Node[] =
      declaration?.type === 'VariableDeclaration' ? declaration.declarations : declaration ? [declaration] : []
    return nodes
      .filter((node) => 'id' in node && node.id?.type === 'Identifier' && node.id.name === name)
      .map((node) => ({ node, comment: getComment(file, statement) }))
  })
  if (declarations.length > 0) return { file, name, declarations }

  for (const statement of body) {
    if (!('source' in statement) || !statement.source?.value.startsWith('.')) continue
    let importedName = statement.type === 'ExportAllDeclaration' ? name : undefined
    for (const specifier of 'specifiers' in statement ? statement.specifiers : []) {
      if (specifier.type === 'ImportSpecifier' && specifier.local.name === name)
        importedName = getText(file, specifier.imported)
      if (specifier.type === 'ExportSpecifier' && getText(file, specifier.exported) === name)
        importedName = getText(file, specifier.local)
    }
    const symbol = importedName && findSymbol(loadImport(file, statement.source.value), importedName)
    if (symbol) return symbol
  }
  return undefined
}

function getExportNames(file: SourceFile): string[] {
  return file.parsed.module.staticExports.flatMap(({ entries }) =>
    entries.flatMap(
      ({ exportName, moduleRequest }) =>
        exportName.name ?? (moduleRequest ? getExportNames(loadImport(file, moduleRequest.value)) : []),
    ),
  )
}

/** Returns the nodes that declare the members of `node`, and the names of the types that it inherits from. */
function getStructure(node: ESTree.Node | undefined): { memberNodes: ESTree.Node[]; baseNodes: ESTree.Node[] } {
  switch (node?.type) {
    case 'ClassDeclaration':
      return { memberNodes: node.body.body, baseNodes: node.superClass ? [node.superClass] : [] }
    case 'TSInterfaceDeclaration':
      return { memberNodes: node.body.body, baseNodes: node.extends.map(({ expression }) => expression) }
    case 'TSEnumDeclaration':
      return { memberNodes: node.body.members, baseNodes: [] }
    case 'TSTypeLiteral':
      return { memberNodes: node.members, baseNodes: [] }
    case 'TSTypeReference':
      return { memberNodes: [], baseNodes: [node.typeName] }
    case 'TSTypeAliasDeclaration':
    case 'TSTypeAnnotation':
      return getStructure(node.typeAnnotation)
    case 'VariableDeclarator':
      return getStructure(node.id.typeAnnotation ?? undefined)
    default:
      return { memberNodes: [], baseNodes: [] }
  }
}

/** Returns the public and protected members among `nodes`. A getter and its setter become one property. */
function readMembers(file: SourceFile, nodes: readonly ESTree.Node[]): ApiMember[] {
  const signatures = nodes.map((node) => getText(file, node))
  return nodes.flatMap((node, index) => {
    let signature = signatures[index]
    if (/^(private |#)/.test(signature)) return []
    const nameNode = 'key' in node ? node.key : node.type === 'TSEnumMember' ? node.id : undefined
    const name = nameNode ? getText(file, nameNode) : signature
    const accessor = /^((?:\w+ )*)([gs]et) \S+?\(/.exec(signature)
    if (accessor) {
      const [, modifiers, keyword] = accessor
      const hasAccessor = (kind: string) => signatures.some((text) => text.startsWith(`${modifiers}${kind} ${name}(`))
      if (keyword === 'set' && hasAccessor('get')) return []
      signature = signature.replace(`get ${name}()`, hasAccessor('set') ? name : `readonly ${name}`)
    }
    return { name, signature, comment: getComment(file, node) }
  })
}

/** Returns the members of `symbol` and of its bases, stopping at each base for which `isListedSeparately` is true. */
function collectMembers(
  symbol: ApiSymbol,
  isListedSeparately: (base: ApiSymbol) => boolean,
): Pick<ApiExport, 'members' | 'baseNames'> {
  const { memberNodes, baseNodes } = getStructure(symbol.declarations[0].node)
  const members = readMembers(symbol.file, memberNodes)
  const baseNames: string[] = []
  for (const baseNode of baseNodes) {
    const base = findSymbol(symbol.file, getText(symbol.file, baseNode))
    if (!base) continue
    for (const { name, comment } of collectMembers(base, () => false).members) {
      const index = members.findIndex((member) => member.name === name)
      if (index >= 0 && !members[index].comment && name !== 'constructor')
        members[index] = { ...members[index], comment }
    }
    if (isListedSeparately(base)) baseNames.push(base.name)
    else {
      const inherited = collectMembers(base, isListedSeparately)
      members.push(...inherited.members.filter(({ name }) => !members.some((member) => member.name === name)))
      baseNames.push(...inherited.baseNames)
    }
  }
  return { members, baseNames: [...new Set(baseNames)] }
}

/** Returns every export of `cna-run` and `cna-run/testing`, types included. Requires `npm run build`. */
export function readPublicApi(): ApiExport[] {
  const symbols = new Map<string, ApiSymbol>()
  for (const entryFile of ENTRY_FILES) {
    const file = loadFile(join(TYPES_DIRECTORY, entryFile))
    for (const name of getExportNames(file)) {
      const symbol = findSymbol(file, name)
      if (!symbol) throw new Error(`${entryFile} exports ${name}, which has no declaration`)
      symbols.set(name, symbol)
    }
  }
  return [...symbols].map(([name, symbol]) => {
    const { file, declarations } = symbol
    const kind = KINDS[declarations[0].node.type]
    if (!kind) throw new Error(`${file.path} declares ${name} as an unsupported ${declarations[0].node.type}`)
    const { members, baseNames } = collectMembers(symbol, (base) => symbols.get(base.name)?.file === base.file)
    const hasSignature = members.length === 0 && ['function', 'constant', 'type'].includes(kind)
    const signatureDeclarations = declarations.slice(hasSignature ? 0 : 1)
    return {
      name,
      path: relative(TYPES_DIRECTORY, file.path).replaceAll('\\', '/'),
      kind,
      comment: declarations.find(({ comment }) => comment)?.comment ?? '',
      signatures: signatureDeclarations.map(({ node }) => getText(file, node)),
      baseNames,
      members,
    }
  })
}
