import { existsSync, realpathSync } from 'node:fs'
import { isBuiltin, SourceMap } from 'node:module'
import { basename, dirname, resolve } from 'node:path'
import { type BuildFailure, type BuildOptions, build, type Plugin } from 'esbuild'
import { Exception, getErrorMessage } from '../../core/errors.ts'
import { TYPESCRIPT_FILE } from '../files.ts'
import { findReferences, type Reference, WILDCARD } from './findReferences.ts'
import { findPackage, type NpmPackage } from './NpmPackage.ts'
import { isInside } from './paths.ts'

/** A file that the game imports. Paths are real and absolute. */
export interface GameModule {
  readonly file: string
  /** The compiled JavaScript, with a source map that omits the source text. Undefined if Node.js loads the file as it is. */
  readonly code?: string
  /** Set for JavaScript that is only valid as an ES module. */
  readonly format?: 'module'
  /** The file that each specifier resolves to. */
  readonly imports: Map<string, string>
  readonly packages: readonly NpmPackage[]
  /** Positions are in the source file. */
  readonly references: readonly Reference[]
}

/** A module does not compile. The message lists each file, line and column. */
export class CompileError extends Exception {
  constructor(file: string, diagnostics: readonly string[]) {
    super(`cannot pack ${basename(file)}\n${diagnostics.join('\n')}`)
  }
}

export const JAVASCRIPT_FILE = /\.[cm]?js$/
export const SCRIPT_FILE = /\.([cm]?[jt]s|[jt]sx)$/
export const MODULE_FILE = /\.([cm]?[jt]s|[jt]sx|json)$/
export const RELATIVE_SPECIFIER = /^\.\.?(\/|$)/

/** Compiles `file` without bundling, so that it runs as it does in development, and resolves its literal imports. */
export async function compileModule(
  file: string,
  tsconfig: string | undefined,
  nodeVersion: string,
): Promise<GameModule> {
  const options = {
    absWorkingDir: dirname(file),
    ...(tsconfig ? { tsconfig } : { tsconfigRaw: {} }),
    platform: 'node',
    target: `node${nodeVersion}`,
    write: false,
    logLevel: 'silent',
  } satisfies BuildOptions
  const isJavaScript = JAVASCRIPT_FILE.test(file)
  try {
    const { outputFiles } = await build({
      ...options,
      entryPoints: [file],
      outfile: `${file}.js`,
      format: isJavaScript ? undefined : 'esm',
      // The parser does not accept the obsolete `assert` clause, and the pack's hooks do not need it.
      supported: { 'import-assertions': false },
      keepNames: true,
      sourcemap: 'both',
      sourcesContent: false,
    })
    const [sourceMapText, code] = ['.map', '.js'].map(
      (extension) => outputFiles.find(({ path }) => path.endsWith(extension))?.text,
    )
    if (!SCRIPT_FILE.test(file)) return { file, code, imports: new Map(), packages: [], references: [] }
    const sourceMap = new SourceMap(JSON.parse(sourceMapText ?? ''))
    const parsed = findReferences(code ?? '', basename(file))
    const references = parsed.references.map((reference) => {
      const origin = sourceMap.findEntry(reference.line - 1, reference.column)
      return 'originalLine' in origin
        ? { ...reference, line: origin.originalLine + 1, column: origin.originalColumn }
        : reference
    })
    const module = { file, references, ...(await resolveImports(file, references, options)) }
    return isJavaScript ? { ...module, format: parsed.isModule ? 'module' : undefined } : { ...module, code }
  } catch (error) {
    if (error instanceof SyntaxError) throw new CompileError(file, [`${file}: ${getErrorMessage(error)}`])
    const { errors } = error as Partial<BuildFailure>
    if (!errors) throw error
    const diagnostics = errors.map(({ location, text }) =>
      location ? `${resolve(dirname(file), location.file)}:${location.line}:${location.column}: ${text}` : text,
    )
    throw new CompileError(file, diagnostics)
  }
}

async function resolveImports(file: string, references: readonly Reference[], options: BuildOptions) {
  const resolveDir = dirname(file)
  const imports = new Map<string, string>()
  const packages: NpmPackage[] = []
  const diagnostics: string[] = []
  // esbuild exposes its resolver, which knows tsconfig's `paths`, only to a plugin.
  const plugin: Plugin = {
    name: 'resolve-imports',
    setup: (bundler) =>
      bundler.onStart(async () => {
        for (const { kind, value, line, column } of references) {
          if (kind === 'string' || kind === 'content-root' || isBuiltin(value)) continue
          if (/^(cna-run(\/|$)|data:)/.test(value)) continue
          const isLiteral = kind !== 'require-resolve' && !value.includes(WILDCARD)
          const isWorker = kind === 'worker'
          const resolved = isLiteral
            ? await bundler.resolve(value, { kind: isWorker ? 'dynamic-import' : kind, importer: file, resolveDir })
            : undefined
          const path = resolved?.external ? undefined : resolved?.path
          // A worker runs the file that it names, if that file exists.
          const target = path && !isWorker ? preferTypeScript(path, value, file) : path
          if (target) imports.set(value, target)
          // The game may handle the failure of any other kind of import.
          else if (kind === 'import-statement') {
            diagnostics.push(`${file}:${line}:${column}: Cannot find module '${value}'`)
          }
          const dependency = findPackage(value, resolveDir)
          if (dependency && (!target || isInside(dependency.directory, target))) {
            packages.push({ ...dependency, isOptional: dependency.isOptional && kind !== 'import-statement' })
          }
        }
      }),
  }
  await build({
    ...options,
    stdin: { contents: '' },
    bundle: true,
    // Node's own resolution rules, without the additions of bundlers.
    conditions: [],
    mainFields: ['main'],
    resolveExtensions: ['.ts', '.tsx', '.js', '.jsx', '.json', '.node'],
    plugins: [plugin],
  })
  if (diagnostics.length > 0) throw new CompileError(file, diagnostics)
  return { imports, packages }
}

/** In development, `./a.js` in a TypeScript file means a.ts, even beside a stale a.js. In JavaScript it means a.js. */
function preferTypeScript(target: string, specifier: string, importer: string): string {
  if (!RELATIVE_SPECIFIER.test(specifier)) return target
  const isTypeScript = TYPESCRIPT_FILE.test(importer)
  if (!isTypeScript && specifier.endsWith('.ts')) return target
  const preferred = isTypeScript ? target.replace(/\.js$/, '.ts') : target.replace(/\.ts$/, '.js')
  return existsSync(preferred) ? realpathSync(preferred) : target
}
