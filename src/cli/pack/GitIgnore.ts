import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import createIgnore, { type Ignore } from 'ignore'
import { isInside, listAncestors, toPosixRelative } from './paths.ts'

/** Applies git's ignore rules. It needs no repository and no git executable. */
export class GitIgnore {
  readonly #gameDirectory: string
  readonly #textByDirectory = new Map<string, string>()
  readonly #rulesByKey = new Map<string, Ignore>()

  /** `gameDirectory` and its ancestors never count as ignored, so a game in an ignored `dist` keeps its modules. */
  constructor(gameDirectory: string) {
    this.#gameDirectory = gameDirectory
  }

  /** Whether the file or directory at the absolute `path`, or a directory above it, is ignored. */
  isIgnored(path: string): boolean {
    const parent = dirname(path)
    if (isInside(path, this.#gameDirectory) || parent === path) return false
    if (!isRepositoryRoot(parent) && this.isIgnored(parent)) return true
    const suffix = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? '/' : ''
    for (const directory of listAncestors(parent)) {
      const result = this.#getRules(directory, parent)?.test(toPosixRelative(directory, path) + suffix)
      if (result?.ignored || result?.unignored) return result.ignored
      if (isRepositoryRoot(directory)) break
    }
    return false
  }

  /** Whether `path` is ignored, or has a hidden name in its path from the game's directory. */
  isHiddenOrIgnored(path: string): boolean {
    return /(^|\/)\.(?!\.(\/|$))/.test(toPosixRelative(this.#gameDirectory, path)) || this.isIgnored(path)
  }

  /**
   * The rules of `directory`, for the entries of its descendant `parent`. The library would ignore every entry of a
   * directory that these rules match, although another file's rules have re-included it, so `parent` is exempted.
   */
  #getRules(directory: string, parent: string): Ignore | undefined {
    const text = this.#textByDirectory.get(directory) ?? readRules(directory)
    this.#textByDirectory.set(directory, text)
    if (text === '') return undefined
    const key = `${directory}\0${parent}`
    let rules = this.#rulesByKey.get(key)
    if (!rules) {
      const exemptions = listAncestors(parent)
        .filter((ancestor) => !isInside(ancestor, directory))
        .map((ancestor) => `!/${toPosixRelative(directory, ancestor).replace(/[\\*?[\]]/g, '\\$&')}/`)
      const options = { ignorecase: process.platform !== 'linux', allowRelativePaths: true }
      rules = createIgnore(options).add([text, ...exemptions].join('\n'))
      this.#rulesByKey.set(key, rules)
    }
    return rules
  }
}

function readRules(directory: string): string {
  return [...(isRepositoryRoot(directory) ? listExcludeFiles(directory) : []), join(directory, '.gitignore')]
    .filter((file) => existsSync(file) && statSync(file).isFile())
    .map((file) => new TextDecoder().decode(readFileSync(file)))
    .join('\n')
}

function isRepositoryRoot(directory: string): boolean {
  return existsSync(join(directory, '.git'))
}

/** The user's and the repository's exclude files, lowest precedence first. Without git, their default paths. */
function listExcludeFiles(repositoryRoot: string): string[] {
  const queryGit = (...args: string[]) =>
    spawnSync('git', args, { cwd: repositoryRoot, encoding: 'utf8' }).stdout?.trim()
  const configHome = process.env.XDG_CONFIG_HOME || join(homedir(), '.config')
  return [
    queryGit('config', '--path', 'core.excludesFile') || join(configHome, 'git/ignore'),
    queryGit('rev-parse', '--git-path', 'info/exclude') || '.git/info/exclude',
  ].map((file) => resolve(repositoryRoot, file))
}
