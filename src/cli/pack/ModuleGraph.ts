import { existsSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, extname, join, parse, relative, resolve, sep } from 'node:path'
import { findNearestFile, isHiddenOrNodeModules, listFiles } from '../files.ts'
import {
  CompileError,
  compileModule,
  type GameModule,
  JAVASCRIPT_FILE,
  MODULE_FILE,
  RELATIVE_SPECIFIER,
  SCRIPT_FILE,
} from './compileModule.ts'
import type { DeclaredFiles } from './DeclaredFiles.ts'
import { createMatcher, type Reference, WILDCARD } from './findReferences.ts'
import type { GitIgnore } from './GitIgnore.ts'
import { listPackageFiles } from './listPackageFiles.ts'
import type { NpmPackage } from './NpmPackage.ts'
import { isPack } from './PackManifest.ts'
import type { PackReport } from './PackReport.ts'
import { isEscapingLink, isInside, toPosixRelative } from './paths.ts'

/** Tests, type declarations and project configuration, which no pattern matches. */
export const DEVELOPMENT_FILE =
  /\.(test|spec|d)\.[cm]?[jt]sx?$|(^|[/\\])(package(-lock)?|npm-shrinkwrap|cna|[jt]sconfig[^/\\]*)\.json$/

/** The modules that a game imports, directly or indirectly. */
export class ModuleGraph {
  /** By real path. */
  readonly modules = new Map<string, GameModule>()
  /** The real path of each script that `assets` declares and that compiles, by its declared path. */
  readonly declaredScripts = new Map<string, string>()
  /** The real path of each worker script that the game names through a symbolic link, by the path of the link. */
  readonly linkedWorkerScripts = new Map<string, string>()
  /** The files that only the pattern of a computed import added. */
  readonly patternMatches = new Set<string>()
  readonly #packages = new Map<string, NpmPackage>()
  readonly #entry: string
  readonly #tsconfig: string | undefined
  readonly #nodeVersion: string
  readonly #declared: DeclaredFiles
  readonly #gitIgnore: GitIgnore
  readonly #report: PackReport

  constructor(entry: string, declared: DeclaredFiles, gitIgnore: GitIgnore, report: PackReport, nodeVersion: string) {
    this.#nodeVersion = nodeVersion
    this.#entry = entry
    this.#tsconfig = findNearestFile(dirname(entry), 'tsconfig.json')
    this.#declared = declared
    this.#gitIgnore = gitIgnore
    this.#report = report
  }

  /** Throws `CompileError` if the entry or a module that it imports by a literal specifier does not compile. */
  async build(): Promise<void> {
    await this.#addWithImports(this.#entry, (target, importer) => {
      const [targetName, importerName] = [target, importer].map((file) => this.#report.formatPath(file))
      if (basename(target) === 'package.json' && !this.findOwner(target)) {
        this.#report.addWarning(`${targetName} is packed whole, with its scripts: ${importerName} imports it.`)
      } else if (this.#mayBePrivate(target)) {
        this.#report.addWarning(`${targetName} is hidden or git-ignored, but is packed: ${importerName} imports it.`)
      }
      return true
    })
    for (const file of this.#declared.assetFiles) {
      const isScript = SCRIPT_FILE.test(file) && !DEVELOPMENT_FILE.test(file)
      if (isScript && (await this.#addOptional(file))) this.declaredScripts.set(file, realpathSync(file))
    }
    // The iterator also visits the modules that are added during iteration.
    for (const module of this.modules.values()) {
      for (const reference of module.references) {
        const isImport = reference.kind === 'dynamic-import' || reference.kind === 'require-call'
        const isComputed = reference.value.includes(WILDCARD)
        if (reference.kind === 'worker' && !isComputed) this.#checkWorkerScript(module, reference)
        else if ((isImport || reference.kind === 'worker') && isComputed)
          await this.#addPatternMatches(module, reference)
      }
    }
  }

  /** The innermost imported package that contains `file`. A package that also contains the game does not count. */
  findOwner(file: string): NpmPackage | undefined {
    for (let directory = dirname(file); !isInside(directory, this.#entry); directory = dirname(directory)) {
      const owner = this.#packages.get(directory)
      if (owner || directory === dirname(directory)) return owner
    }
    return undefined
  }

  /** Adds `root` and the imports that `shouldFollow` accepts: all of them, or none if one does not compile. */
  async #addWithImports(root: string, shouldFollow: (target: string, importer: string) => boolean): Promise<void> {
    const added: GameModule[] = []
    const files = new Set([root])
    for (const file of files) {
      if (this.modules.has(file)) continue
      const module = await this.#loadModule(file)
      added.push(module)
      for (const dependency of module.packages) this.#packages.set(dependency.directory, dependency)
      for (const target of module.imports.values()) {
        if (!files.has(target) && !this.modules.has(target) && shouldFollow(target, file)) files.add(target)
      }
    }
    for (const module of added) this.modules.set(module.file, module)
  }

  async #loadModule(file: string): Promise<GameModule> {
    // An installed package is complete, so the imports of its JavaScript need no tracing.
    const isOpaque = !MODULE_FILE.test(file) || (JAVASCRIPT_FILE.test(file) && this.findOwner(file)?.isLocal === false)
    return isOpaque
      ? { file, imports: new Map(), packages: [], references: [] }
      : compileModule(file, this.#tsconfig, this.#nodeVersion)
  }

  /** Adds a module that the game may or may not import, without any private file that it imports. */
  async #addOptional(file: string): Promise<boolean> {
    try {
      await this.#addWithImports(realpathSync(file), (target, importer) => {
        if (!this.#mayBePrivate(target)) return true
        this.#report.addOmission({ path: target, reason: `${this.#report.formatPath(importer)} imports it` })
        return false
      })
      return true
    } catch (error) {
      if (!(error instanceof CompileError)) throw error
      // Tiled's tile sets also have the extension .tsx.
      if (!file.endsWith('.tsx')) {
        const diagnostic = error.message.split('\n')[1]
        this.#report.addWarning(`${this.#report.formatPath(file)} cannot be imported in the pack: ${diagnostic}`)
      }
      return false
    }
  }

  /** Unlike an import, a worker has no importer at run time, so its script must be at the path that the game names. */
  #checkWorkerScript(importer: GameModule, { value, isLiteral, line }: Reference): void {
    if (this.findOwner(importer.file)) return
    const target = importer.imports.get(value)
    const path = resolve(dirname(importer.file), value)
    const origin = `the Worker at ${this.#report.formatPath(importer.file)}:${line}`
    if (isLiteral) {
      this.#report.addWarning(
        `${origin} depends on the working directory, which the player chooses. Pass new URL(path, import.meta.url).`,
      )
    } else if (!target) {
      this.#report.addWarning(`${origin} cannot start: ${this.#report.formatPath(path)} does not exist.`)
    } else if (RELATIVE_SPECIFIER.test(value)) {
      const namedFile = join(dirname(path), parse(path).name + extname(target))
      if (namedFile !== target && existsSync(namedFile)) this.linkedWorkerScripts.set(namedFile, target)
    }
  }

  #mayBePrivate(file: string): boolean {
    return !this.#declared.files.has(file) && !this.findOwner(file) && this.#gitIgnore.isHiddenOrIgnored(file)
  }

  async #addPatternMatches(importer: GameModule, { kind, value, line }: Reference): Promise<void> {
    const owner = this.findOwner(importer.file)
    const methodName = kind === 'worker' ? 'new Worker' : kind === 'require-call' ? 'require' : 'import'
    const origin = `the computed ${methodName}() at ${this.#report.formatPath(importer.file)}:${line}`
    if (!RELATIVE_SPECIFIER.test(value)) {
      const isCovered = owner || importer.packages.some(({ name }) => value.startsWith(`${name}/`))
      if (isCovered || this.declaredScripts.size > 0) return
      this.#report.addWarning(
        `${origin} starts with no fixed relative path, so nothing is packed for it. Declare its modules under ` +
          '"assets" in cna.json, and its packages under "dependencies" in package.json.',
      )
      return
    }
    const publishedFiles = owner && new Set(await listPackageFiles(owner))
    const reason = `${origin} can match it`
    const { matches, escapingLinks } = matchImportPattern(value, dirname(importer.file))
    for (const path of owner ? [] : escapingLinks) {
      this.#report.addOmission({ path, reason: `${reason}, but the path is a symbolic link to another directory` })
    }
    for (const [file, specifiers] of matches) {
      const realFile = realpathSync(file)
      const isNew = !this.modules.has(realFile)
      if (isNew && !this.#declared.files.has(file)) {
        if (this.#declared.isExcluded(file) || publishedFiles?.has(file) === false) continue
        if (!owner && (this.#gitIgnore.isIgnored(file) || this.#gitIgnore.isIgnored(realFile))) {
          this.#report.addOmission({ path: file, reason })
          continue
        }
      }
      if (!(await this.#addOptional(file))) continue
      if (isNew && !owner) this.patternMatches.add(file)
      // For a specifier with several matches, a TypeScript file takes precedence as in development.
      for (const specifier of specifiers) {
        if (!importer.imports.has(specifier) || file.endsWith('.ts')) importer.imports.set(specifier, realFile)
      }
    }
  }
}

/**
 * The modules that the relative `pattern` matches, each with its matching specifiers. A wildcard matches within one
 * name. Directly after a fixed subdirectory, as in `./levels/${name}.ts`, it also matches the directories below.
 */
function matchImportPattern(pattern: string, importerDirectory: string) {
  const pathPattern = pattern.replace(/\?.*/s, '')
  const prefix = pathPattern.slice(0, pathPattern.split(WILDCARD)[0].lastIndexOf('/') + 1)
  const suffix = pathPattern.slice(prefix.length)
  const base = resolve(importerDirectory, prefix)
  const isRecursive = suffix.startsWith(WILDCARD) && !isInside(base, importerDirectory)
  const matcher = createMatcher(suffix, '[^/]*')
  const segmentCount = suffix.split('/').length
  const listSpecifiers = (path: string) => {
    const name = toPosixRelative(base, path)
    const stem = name.replace(/\.(tsx?|jsx?|json)$/, '')
    return [...new Set([name, name.replace(/\.([cm]?)tsx?$/, '.$1js'), stem, stem.replace(/\/index$/, '')])]
      .filter((alias) => matcher.test(isRecursive ? alias.split('/').slice(-segmentCount).join('/') : alias))
      .map((alias) => prefix + alias)
  }
  const isCandidate = (file: string) => MODULE_FILE.test(file) && !DEVELOPMENT_FILE.test(basename(file))
  const escapingLinks: string[] = []
  const shouldSkip = (path: string) => {
    const isTooDeep = !isRecursive && relative(base, path).split(sep).length > segmentCount + 1
    if (isTooDeep || isHiddenOrNodeModules(path) || isPack(path)) return true
    if (!isEscapingLink(base, path)) return false
    const stats = statSync(path, { throwIfNoEntry: false })
    const mayMatch = stats?.isDirectory() ? isRecursive : stats && isCandidate(path) && listSpecifiers(path).length > 0
    if (mayMatch) escapingLinks.push(path)
    return true
  }
  const matches = listFiles(base, shouldSkip)
    .filter(isCandidate)
    .map((file) => [file, listSpecifiers(file)] as const)
    .filter(([, specifiers]) => specifiers.length > 0)
  return { matches, escapingLinks }
}
