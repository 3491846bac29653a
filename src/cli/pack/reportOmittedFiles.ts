import { existsSync, statSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, posix } from 'node:path'
import { DirectoryListingCache, normalizeFileName } from '../../content/findFile.ts'
import { isHiddenOrNodeModules } from '../files.ts'
import { type GameModule, RELATIVE_SPECIFIER, SCRIPT_FILE } from './compileModule.ts'
import type { DeclaredFiles } from './DeclaredFiles.ts'
import { createMatcher, type Reference, WILDCARD } from './findReferences.ts'
import { DEVELOPMENT_FILE, type ModuleGraph } from './ModuleGraph.ts'
import { isPack } from './PackManifest.ts'
import type { PackReport } from './PackReport.ts'
import { isInside, walkVisibleFiles } from './paths.ts'

const MAX_PATH_LENGTH = 1024
const MAX_WILDCARD_COUNT = 4

/** The parts of a pack's plan that the search needs. */
export interface OmissionSearch {
  readonly graph: ModuleGraph
  readonly declared: DeclaredFiles
  readonly report: PackReport
  readonly gameDirectory: string
  /** The directory of package.json, which is the working directory of `npm start`. */
  readonly projectDirectory: string
}

/** Reports each existing file or directory that a string in the game's code names and that is not declared. */
export function reportOmittedFiles(search: OmissionSearch): void {
  const { graph, declared, gameDirectory } = search
  const modules = [...graph.modules.values()].filter(({ file }) => !graph.findOwner(file))
  const otherRoots = modules
    .flatMap(({ references }) => references)
    .filter(({ kind, value }) => kind === 'content-root' && !value.includes(WILDCARD))
    .flatMap(({ value }) => findPaths(gameDirectory, value))
  const contentRoots = [...new Set([join(gameDirectory, 'Content'), ...declared.contentDirectories, ...otherRoots])]
  for (const module of modules) {
    for (const reference of module.references) {
      const isPath = reference.kind === 'require-resolve' && RELATIVE_SPECIFIER.test(reference.value)
      if (!isPath && reference.kind !== 'string' && reference.kind !== 'content-root') continue
      checkReference(search, contentRoots, module, reference)
    }
  }
}

function checkReference(
  { graph, declared, report, gameDirectory, projectDirectory }: OmissionSearch,
  contentRoots: readonly string[],
  module: GameModule,
  { value, line }: Reference,
): void {
  // In `${directory}/save.json`, the unknown directory may be any of the bases.
  const text = value.replaceAll('\\', '/').replace(new RegExp(`^${WILDCARD}/+`), '')
  const literals = text.split(WILDCARD)
  if (literals[0] === '' || text.length > MAX_PATH_LENGTH || literals.length > MAX_WILDCARD_COUNT + 1) return
  const hasWildcard = literals.length > 1
  const hasSlash = value.includes('/') || text.includes('/')
  // A sentence such as `Level ${n}` is not a path, and neither is `./${name}`, which would match everything.
  if (hasWildcard && ((!hasSlash && !/\.\w+$/.test(text)) || !/[^./]/.test(literals.join('')))) return
  const origin = `${report.formatPath(module.file)}:${line}`
  if (isAbsolute(text)) {
    if (!hasWildcard && existsSync(text) && statSync(text).isFile()) {
      report.addWarning(
        `${origin} names ${text} by an absolute path, which a pack cannot provide. Use a relative path.`,
      )
    }
    return
  }

  const moduleDirectory = dirname(module.file)
  const isUndeclared = (file: string) => !declared.files.has(file) && !declared.isExcluded(file)
  const isOmitted = (path: string) => {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats?.isDirectory()) return stats?.isFile() === true && isUndeclared(path) && !graph.modules.has(path)
    if (isInside(path, gameDirectory) || isInside(path, moduleDirectory) || isPack(path)) return false
    if (basename(path) === 'node_modules') return false
    for (const file of walkVisibleFiles(path)) {
      // A word such as 'screens' often equals the name of a source directory by chance.
      const isSource = SCRIPT_FILE.test(file) && !hasSlash
      const isPacked = graph.modules.has(file) && graph.modules.get(file)?.code === undefined
      if (!isSource && !isPacked && !DEVELOPMENT_FILE.test(file) && isUndeclared(file)) return true
    }
    return false
  }
  for (const base of new Set([moduleDirectory, gameDirectory, projectDirectory, ...contentRoots])) {
    // Content names and import specifiers may omit the extension, and `a.js` may mean a.ts.
    const mayOmitExtension = hasSlash || contentRoots.includes(base)
    const spellings = [
      text,
      text.replace(/\.([cm]?)js$/, '.$1ts'),
      ...(mayOmitExtension ? [`${text}.${WILDCARD}`] : []),
    ]
    for (const spelling of spellings) {
      const paths = findPaths(base, spelling)
      const omitted = paths.filter((path) => (spelling === text || !DEVELOPMENT_FILE.test(path)) && isOmitted(path))
      const reason = `${origin} names it`
      if (hasWildcard && omitted.length > 1 && omitted.every((path) => statSync(path).isFile())) {
        report.addOmission({ path: createCommonGlob(omitted, spelling), reason, files: omitted })
      } else for (const path of omitted) report.addOmission({ path, reason })
      if (paths.some((path) => statSync(path, { throwIfNoEntry: false })?.isFile())) break
    }
  }
}

/** A glob for `files`, which `pattern` matched. It has the letter case of the files wherever they agree. */
function createCommonGlob(files: readonly string[], pattern: string): string {
  const patternSegments = posix.normalize(pattern).replaceAll(WILDCARD, '*').split('/').reverse()
  const fileSegments = files.map((file) => file.split(/[/\\]/).reverse())
  return fileSegments[0]
    .map((name, index) => {
      if (fileSegments.every((segments) => segments[index] === name)) return name
      const matcher = createMatcher(patternSegments[index].replaceAll('*', WILDCARD), '.*')
      return fileSegments.every((segments) => matcher.test(segments[index])) ? patternSegments[index] : '*'
    })
    .reverse()
    .join('/')
}

/** The existing paths under `base` that `pattern` matches in any letter case. A wildcard matches within one name. */
function findPaths(base: string, pattern: string): string[] {
  let paths = [base]
  for (const segment of normalizeFileName(pattern).split(/[/\\]/)) {
    if (segment === '' || segment === '.') continue
    paths = paths.flatMap((path) =>
      segment === '..' ? dirname(path) : findNames(path, segment).map((name) => join(path, name)),
    )
  }
  return paths.filter((path) => existsSync(path))
}

function findNames(directory: string, segment: string): readonly string[] {
  const listing = DirectoryListingCache.current.getListing(directory)
  if (!segment.includes(WILDCARD)) return listing.findByName(segment)
  const matcher = createMatcher(segment, '.*')
  return listing.names.filter((name) => !isHiddenOrNodeModules(name) && matcher.test(normalizeFileName(name)))
}
