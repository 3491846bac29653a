import { readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { deriveNameFromPath, type GameProject } from './GameProject.ts'
import { getOwnerRecordTime, readSaveOwner } from './SaveDirectory.ts'

/** An id in cna.json, with the absolute path of its game file, if known. */
export interface IdAssignment {
  readonly id: string
  readonly file: string | undefined
}

/** The properties by which a game file is recognized after a rename. */
export interface GameFileTraits {
  readonly file: string
  readonly source: string
  readonly fileKey: string | undefined
  readonly className: string | undefined
  readonly declaresGameClass: boolean
  /** In milliseconds, or `Infinity` if the file system does not record it. */
  readonly creationTime: number
  readonly changeTime: bigint | undefined
}

/** Each score exceeds the sum of the lower ones. */
const MATCH_SCORES = { fileKey: 4, className: 2, name: 1 }
const SCRIPT_FILE = /\.(m?ts|tsx|m?js)$/

/** Reads the traits of `file`, which may be missing. */
export function readGameFileTraits(file: string): GameFileTraits {
  const stats = statSync(file, { bigint: true, throwIfNoEntry: false })
  const source = stats?.isFile() ? readFileSync(file, 'utf8') : ''
  return {
    file,
    source,
    // Without a creation time, a reused inode would be mistaken for the same file.
    fileKey: stats?.birthtimeNs ? `${stats.dev}:${stats.ino}:${stats.birthtimeNs}` : undefined,
    className: /\bclass\s+(\S+)\s+extends\s+Game\b/.exec(source)?.[1],
    declaresGameClass: /\bextends\s+Game\b/.test(source),
    creationTime: Number(stats?.birthtimeMs || Number.POSITIVE_INFINITY),
    changeTime: stats?.ctimeNs,
  }
}

/** Returns the id that the unlisted game in `traits.file` inherits from `orphans`, whose files no longer exist. */
export function findRenamedId(
  { config, configDirectory }: GameProject,
  traits: GameFileTraits,
  orphans: readonly IdAssignment[],
  assignments: readonly IdAssignment[],
): string | undefined {
  const matches = orphans.map((orphan) => ({ orphan, score: scoreMatch(orphan, traits) }))
  return matches
    .sort((first, second) => second.score - first.score)
    .find(({ orphan, score }) => {
      if (score === 0 && orphan.id !== config.id) return false
      // A file without a game class may be the new entry file for the class that the old one declared.
      if (score >= MATCH_SCORES.fileKey || !traits.declaresGameClass) return true
      if (score === 0 && readSaveOwner(orphan.id)?.className && hasCoexisted(orphan, traits)) return false
      return !listScripts([dirname(orphan.file ?? traits.file), dirname(traits.file), configDirectory])
        .filter((script) => !assignments.some(({ file }) => file === script.file))
        .some((script) => {
          const scriptScore = scoreMatch(orphan, script)
          if (scriptScore >= MATCH_SCORES.fileKey) return true
          return scriptScore > score && scriptScore >= MATCH_SCORES.className && !hasCoexisted(orphan, script)
        })
    })?.orphan.id
}

function scoreMatch({ id, file = '' }: IdAssignment, traits: GameFileTraits): number {
  const owner = readSaveOwner(id)
  let score = deriveNameFromPath(file) === deriveNameFromPath(traits.file) ? MATCH_SCORES.name : 0
  for (const key of ['fileKey', 'className'] as const) {
    if (traits[key] !== undefined && traits[key] === owner?.[key]) score += MATCH_SCORES[key]
  }
  return score
}

/** Whether `traits.file` already existed when the game of `orphan` ran from its old path. */
function hasCoexisted(orphan: IdAssignment, traits: GameFileTraits): boolean {
  return traits.creationTime < getOwnerRecordTime(orphan.id)
}

/** Lists the readable scripts in `directories` and in their direct subdirectories. */
function listScripts(directories: readonly string[]): GameFileTraits[] {
  const listEntries = (directory: string) =>
    tryList(() => readdirSync(directory))
      .filter((name) => !/^\.|^node_modules$/.test(name))
      .map((name) => join(directory, name))
  const entries = [...new Set(directories)].flatMap(listEntries)
  const scripts = [...new Set([...entries, ...entries.flatMap(listEntries)])].filter((path) => SCRIPT_FILE.test(path))
  return scripts.flatMap((file) => tryList(() => [readGameFileTraits(file)]))
}

function tryList<T>(listItems: () => T[]): T[] {
  try {
    return listItems()
  } catch {
    return []
  }
}
