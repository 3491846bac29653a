import { statSync } from 'node:fs'
import { join, relative } from 'node:path'
import { CONFIG_FILE_NAME, type GameProject } from '../../../native-platform/node/GameProject.ts'
import { formatAssetsLine } from '../../../native-platform/node/packHint.ts'
import type { GitIgnore } from './GitIgnore.ts'
import { toPosixRelative, walkVisibleFiles } from './paths.ts'

/** Bounds the search of one reported directory for private files. */
const MAX_CHECKED_FILE_COUNT = 10_000

/** A file, directory or glob that the game may need and that is not declared. */
export interface Omission {
  /** An absolute path. It may contain wildcards if `files` is set. */
  readonly path: string
  /** The reference to `path`, such as `game.ts:12 names it`. */
  readonly reason: string
  /** The files that the wildcards in `path` match. */
  readonly files?: readonly string[]
}

/** Collects the warnings of one `pack` command. */
export class PackReport {
  readonly #project: GameProject
  readonly #gitIgnore: GitIgnore
  readonly #warnings = new Set<string>()
  readonly #omissions = new Map<string, Omission>()

  constructor(project: GameProject, gitIgnore: GitIgnore) {
    this.#project = project
    this.#gitIgnore = gitIgnore
  }

  /** `path` relative to the directory of cna.json, the form used in messages and `assets`. */
  formatPath(path: string): string {
    return toPosixRelative(this.#project.configDirectory, path)
  }

  addWarning(message: string): void {
    this.#warnings.add(message)
  }

  addOmission(omission: Omission): void {
    if (!this.#omissions.has(omission.path)) this.#omissions.set(omission.path, omission)
  }

  /** The messages to print. An omission is dropped if `isResolved` accepts its path. */
  formatMessages(isResolved: (path: string) => boolean): string[] {
    const { configDirectory, assets } = this.#project
    const configFile = relative('.', join(configDirectory, CONFIG_FILE_NAME))
    const messages = [...this.#warnings]
    const lines: string[] = []
    const globs: string[] = []
    for (const { path, reason, files = [path] } of this.#omissions.values()) {
      if (files.every(isResolved)) continue
      const line = `${this.formatPath(path)} is not packed: ${reason}.`
      const glob = this.#createGlob(path)
      // A file that may be private stays out of the line that is meant to be pasted unread.
      if (files.some((file) => this.#mayBePrivate(file))) {
        messages.push(
          `${line} The path includes a hidden or git-ignored file. Only if players may read it, add it to ${configFile}:\n` +
            `  ${formatAssetsLine([...assets, glob])}`,
        )
      } else {
        lines.push(line)
        globs.push(glob)
      }
    }
    if (globs.length === 0) return messages
    const advice = `To pack ${globs.length > 1 ? 'them' : 'it'}, put this line in ${configFile}:`
    return [...messages, ...lines, `${advice}\n  ${formatAssetsLine([...assets, ...globs])}`]
  }

  #createGlob(path: string): string {
    const glob = this.formatPath(path).replace(/^!/, './!')
    // A path that exists is taken literally, so one with glob syntax in it needs no escapes and takes no suffix.
    const isPlainDirectory = !/[*?[\]{}()]/.test(glob) && statSync(path, { throwIfNoEntry: false })?.isDirectory()
    return isPlainDirectory ? `${glob}/**` : glob
  }

  #mayBePrivate(path: string): boolean {
    let fileCount = 0
    for (const file of walkVisibleFiles(path)) {
      if (this.#gitIgnore.isHiddenOrIgnored(file)) return true
      if (++fileCount === MAX_CHECKED_FILE_COUNT) break
    }
    return false
  }
}
