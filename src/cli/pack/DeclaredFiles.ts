import { existsSync, readdirSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve, win32 } from 'node:path'
import { braceExpand, Minimatch } from 'minimatch'
import type { GameProject } from '../../../native-platform/node/GameProject.ts'
import { InvalidDataException } from '../../core/errors.ts'
import { listFiles } from '../files.ts'
import { isPack } from './PackManifest.ts'
import type { PackReport } from './PackReport.ts'
import { isEscapingLink, isInside, isSymbolicLink, listAncestors, toPosixRelative } from './paths.ts'

/** A glob, split at its first segment with a wildcard. */
interface ParsedGlob {
  /** The absolute path of the literal segments. */
  readonly base: string
  /** The other segments. Undefined if the glob is a literal file or directory. */
  readonly pattern?: string
}

const MATCH_OPTIONS = { nonegate: true, nocomment: true }

/** The files that a project declares besides its modules: `Content`, the `assets` globs and the icon. */
export class DeclaredFiles {
  /** Absolute paths, through any symbolic links. */
  readonly files = new Set<string>()
  /** The subset of `files` that the `assets` globs match. */
  readonly assetFiles = new Set<string>()
  readonly contentDirectories: readonly string[]
  readonly #exclusions: readonly { readonly base: string; readonly matcher: Minimatch | undefined }[]
  readonly #bases: string[] = []
  readonly #report: PackReport

  constructor(project: GameProject, report: PackReport) {
    this.#report = report
    this.#exclusions = project.assets
      .filter((glob) => glob.startsWith('!'))
      .flatMap((glob) => parseGlob(glob.slice(1), project))
      .map(({ base, pattern }) => ({
        base,
        matcher: pattern ? new Minimatch(pattern, { ...MATCH_OPTIONS, dot: true }) : undefined,
      }))
    const gameDirectory = dirname(project.file)
    this.contentDirectories = readdirSync(gameDirectory)
      .filter((name) => name.toLowerCase() === 'content')
      .map((name) => join(gameDirectory, name))

    for (const glob of project.assets.filter((glob) => !glob.startsWith('!'))) {
      const matches = parseGlob(glob, project).flatMap((parsed) => this.#expandGlob(parsed))
      if (matches.length === 0) report.addWarning(`the "assets" glob ${JSON.stringify(glob)} matches no file.`)
      for (const file of matches) this.assetFiles.add(file)
    }
    const contentFiles = this.contentDirectories.flatMap((base) => this.#expandGlob({ base }))
    const iconFiles = project.icon ? [project.icon] : []
    for (const file of [...contentFiles, ...this.assetFiles, ...iconFiles]) this.files.add(file)
  }

  /** Whether `path` is a declared file, or a symbolic link that the literal part of a glob leads through. */
  isCovered(path: string): boolean {
    return this.files.has(path) || (isSymbolicLink(path) && this.#bases.some((base) => isInside(path, base)))
  }

  /** Whether a glob that starts with `!` matches `path` or a directory above it. */
  isExcluded(path: string): boolean {
    return this.#exclusions.some(({ base, matcher }) =>
      matcher
        ? listAncestors(path).some(
            (ancestor) =>
              ancestor !== base && isInside(base, ancestor) && matcher.match(toPosixRelative(base, ancestor)),
          )
        : isInside(base, path),
    )
  }

  /** Wildcards match no hidden name, `node_modules` or earlier pack, and follow no link out of `base`. */
  #expandGlob({ base, pattern }: ParsedGlob): string[] {
    if (!existsSync(base) || this.isExcluded(base)) return []
    this.#bases.push(base)
    const matcher = new Minimatch(pattern ?? '**', MATCH_OPTIONS)
    const isMatch = (file: string) => (file === base ? !pattern : matcher.match(toPosixRelative(base, file)))
    const shouldSkip = (path: string) => {
      if (!matcher.match(toPosixRelative(base, path), true) || this.isExcluded(path)) return true
      if (basename(path) === 'node_modules' && !pattern?.includes('node_modules')) return true
      if (!isEscapingLink(base, path)) return isPack(path)
      if (!existsSync(path)) {
        if (isMatch(path)) this.#report.addWarning(`${this.#report.formatPath(path)} is a broken symbolic link.`)
      } else if (isMatch(path) || statSync(path).isDirectory()) {
        const reason = `the target of this symbolic link is not declared by ${this.#report.formatPath(base) || '.'}`
        this.#report.addOmission({ path, reason })
      }
      return true
    }
    return listFiles(base, shouldSkip).filter(isMatch)
  }
}

/** One result for each alternative of the braces in `text`. */
function parseGlob(text: string, { configDirectory, configFile }: GameProject): ParsedGlob[] {
  const createError = (problem: string) =>
    new InvalidDataException(`${configFile}: the "assets" glob ${JSON.stringify(text)} ${problem}.`)
  const isLiteral = (path: string) => existsSync(resolve(configDirectory, path))
  const glob = text.replaceAll('\\', '/')
  return (isLiteral(glob) ? [glob] : braceExpand(glob)).map((alternative) => {
    if (win32.isAbsolute(alternative)) throw createError('is absolute. Make it relative to cna.json')
    if (alternative === '') throw createError('is empty')
    const segments = alternative.split('/').filter((segment) => segment !== '' && segment !== '.')
    const wildcardIndex = segments.findIndex(
      (segment, index) => /[*?[(]/.test(segment) && !isLiteral(join(...segments.slice(0, index + 1))),
    )
    if (wildcardIndex < 0) return { base: resolve(configDirectory, ...segments) }
    if (segments.includes('..', wildcardIndex)) throw createError('has ".." after a wildcard')
    return {
      base: resolve(configDirectory, ...segments.slice(0, wildcardIndex)),
      pattern: segments.slice(wildcardIndex).join('/'),
    }
  })
}
