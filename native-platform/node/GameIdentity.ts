import { accessSync, constants, existsSync, readFileSync, realpathSync } from 'node:fs'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import { getErrorMessage } from '../../src/core/errors.ts'
import { warnOnce } from '../../src/core/warnOnce.ts'
import { type CnaJson, MAX_ID_LENGTH } from '../../src/formats/json/parseCnaJson.ts'
import { decodeText } from '../../src/formats/text.ts'
import type { TitleInfo } from '../../src/platform/IHost.ts'
import type { SaveLocation } from './FileSaveStore.ts'
import { FileSaveStore } from './FileSaveStore.ts'
import { findRenamedId, type IdAssignment, readGameFileTraits } from './findRenamedId.ts'
import { CONFIG_FILE_NAME, deriveNameFromPath, type GameProject, loadProject } from './GameProject.ts'
import { requireLazily } from './packageFiles.ts'
import { listSaveOwners, openSaveDirectory, readSaveOwner, type SaveOwner } from './SaveDirectory.ts'
import { writeAtomically } from './writeAtomically.ts'

const SUFFIX_LENGTH = 16
/** A generated id starts with the game's name at that time, which also names its release 0.1 save directory. */
const GENERATED_ID = new RegExp(`^(.+)-[0-9a-f]{${SUFFIX_LENGTH}}$`, 's')

/** A title whose saves are stored in the file system. */
export interface NodeTitle extends TitleInfo {
  readonly saves: SaveLocation
}

/** Creates the title of the game in `gameFile`. `saves` defaults to the game's per-user save directory. */
export function createTitle(gameFile: string, saves?: SaveLocation): NodeTitle {
  const project = loadProject(gameFile)
  const { name, icon, glDriver, file } = project
  return attachSaves({ name, icon, glDriver, directory: dirname(file) }, saves ?? new GameIdentity(project))
}

/** Creates the title of the script that Node.js runs. `scriptPath` may be a link or a directory, or lack its extension. */
export function createScriptTitle(scriptPath: string): NodeTitle {
  let file = resolve(scriptPath)
  try {
    file = requireLazily.resolve(file)
  } catch {
    // With `node -e`, `scriptPath` is an ordinary argument.
  }
  return createTitle(file, new GameIdentity(loadProject(file), resolve(scriptPath)))
}

/** Returns a copy of `title` whose save store is a `FileSaveStore` at `saves`. */
export function attachSaves(title: Omit<TitleInfo, 'createSaveStore'>, saves: SaveLocation): NodeTitle {
  return { ...title, saves, createSaveStore: () => new FileSaveStore(saves) }
}

/** Creates the save location of a packed game, whose `id` and `legacyNames` were resolved by `pack`. */
export function createPackedSaveLocation(id: string, legacyNames: readonly string[]): SaveLocation {
  let directory: string | undefined
  return { getDirectory: () => (directory ??= openSaveDirectory({ id }, legacyNames)), prepareWrite() {} }
}

/**
 * The id of a game that runs from source. An id in cna.json takes precedence. An unlisted game is matched against the
 * owners recorded in the save directories, so a renamed, moved or read-only game keeps its id.
 */
export class GameIdentity implements SaveLocation {
  readonly #project: GameProject
  readonly #launchPath: string
  #resolvedOwner: SaveOwner | undefined
  #directory: string | undefined
  #isPersisted = false

  /** @param launchPath The path by which the game was started, from which release 0.1 derived its name. */
  constructor(project: GameProject, launchPath = project.file) {
    this.#launchPath = launchPath
    this.#project = project
  }

  get id(): string {
    return this.#owner.id
  }

  /** The names under which release 0.1 may have stored this game's saves, most likely first. */
  get legacyNames(): string[] {
    const originalName = GENERATED_ID.exec(this.id)?.[1]
    const pathNames = [this.#launchPath, this.#project.file].map(deriveNameFromPath)
    return [...new Set([originalName ?? [], pathNames].flat())]
  }

  get #owner(): SaveOwner {
    this.#resolvedOwner ??= resolveOwner(this.#project)
    return this.#resolvedOwner
  }

  getDirectory(): string {
    this.#directory ??= openSaveDirectory(this.#owner, this.legacyNames)
    return this.#directory
  }

  /** Stores a pending id in cna.json, and prints one notice. Also called by `pack`. */
  prepareWrite(): void {
    if (this.#isPersisted) return
    const { file } = this.#project
    const { id, pending } = this.#owner
    const noticePrefix = `${basename(file)} has the id "${id}", which names its save directory`
    try {
      if (pending) {
        warnOnce(`${noticePrefix}. The id is stored in ${storeId(file, id)}: commit that file with the game.`)
        this.#resolvedOwner = { ...this.#owner, pending: undefined }
      }
    } catch (error) {
      if (pending === 'unsaved') {
        warnOnce(
          `${noticePrefix}. The id is stored only on this machine, as ${CONFIG_FILE_NAME} cannot be written: ${getErrorMessage(error)}`,
        )
      }
      this.#resolvedOwner = { ...this.#owner, pending: 'read-only' }
    }
    this.#directory = openSaveDirectory(this.#owner, this.legacyNames)
    this.#isPersisted = true
  }
}

function resolveOwner(project: GameProject): SaveOwner {
  const { file, config, configDirectory } = project
  const traits = readGameFileTraits(file)
  const { fileKey, className } = traits
  const ownerFields = { file, entry: toEntryPath(configDirectory, file), fileKey, className }

  const assignments = listAssignments(project)
  const listedAssignment =
    assignments.find((assignment) => assignment.file === file) ??
    assignments.find(({ file: listedFile = '' }) => isCompiledPair(configDirectory, [file, listedFile]))
  if (listedAssignment) return { id: listedAssignment.id, ...ownerFields }
  const [topLevelAssignment] = assignments
  if (config.id !== undefined && topLevelAssignment.file === undefined) return { id: config.id, ...ownerFields }

  const isSameFile = (owner: SaveOwner) => fileKey !== undefined && owner.fileKey === fileKey
  // A hard link has the same `fileKey`, so `owner.file` must equal `file` or no longer exist.
  const recordedOwner = listSaveOwners().find((owner) =>
    owner.file === file ? owner.pending || isSameFile(owner) : isSameFile(owner) && !existsSync(owner.file ?? ''),
  )
  const orphans = assignments.filter(
    ({ id, file = '' }) => !existsSync(file) && readSaveOwner(id)?.previousFile !== file,
  )
  const hasOwnSaves =
    recordedOwner && recordedOwner.pending !== 'unsaved' && !orphans.some(({ id }) => id === recordedOwner.id)
  const renamedId = hasOwnSaves ? undefined : findRenamedId(project, traits, orphans, assignments)
  if (renamedId !== undefined)
    return { id: renamedId, ...ownerFields, pending: getPendingState(readSaveOwner(renamedId)) }

  // A hash instead of a random value, so that concurrent processes of one game generate the same id.
  const id = recordedOwner?.id ?? generateId(file, `${fileKey} ${traits.changeTime} ${traits.source}`)
  const previousFile = recordedOwner?.file === file ? recordedOwner.previousFile : recordedOwner?.file
  return { id, ...ownerFields, previousFile, pending: getPendingState(recordedOwner) }
}

/** Whether `files` are a TypeScript file and its compiled output, such as src/game.ts and dist/game.js. */
function isCompiledPair(configDirectory: string, files: [string, string]): boolean {
  const [first, second] = files.map((file) =>
    toEntryPath(configDirectory, file).replace(/^(src\/|(dist|build|out|lib)\/(src\/)?)|\.\w+$/g, ''),
  )
  return first === second && files.filter((file) => /\.m?js$/.test(file)).length === 1 && files.every(existsSync)
}

function getPendingState(recordedOwner: SaveOwner | undefined): SaveOwner['pending'] {
  return recordedOwner?.pending ?? 'unsaved'
}

/** Generates an id for the game in `file`. The id is unique if `seed` is unique. */
function generateId(file: string, seed: string): string {
  const { createHash }: typeof import('node:crypto') = requireLazily('node:crypto')
  const suffix = createHash('sha256').update(`${file}\0${seed}`).digest('hex').slice(0, SUFFIX_LENGTH)
  return `${deriveNameFromPath(file).slice(0, MAX_ID_LENGTH - SUFFIX_LENGTH - 1)}-${suffix}`
}

/** Lists the ids in cna.json, the top-level id first. Without `entry`, that id belongs to the first game to use it. */
function listAssignments({ config, configDirectory }: GameProject): IdAssignment[] {
  const assignments: IdAssignment[] = Object.entries(config.games ?? {}).flatMap(([entry, { id }]) =>
    id === undefined ? [] : { id, file: resolve(configDirectory, entry) },
  )
  if (config.id === undefined) return assignments
  const entry = config.entry ?? readSaveOwner(config.id)?.entry
  return [{ id: config.id, file: entry && resolve(configDirectory, entry) }, ...assignments]
}

/** Assigns `id` to `gameFile` in cna.json, and returns the path of cna.json. */
export function storeId(gameFile: string, id: string): string {
  if (gameFile.split(sep).includes('node_modules')) throw new Error('the next install would replace node_modules')
  // Another game may have changed cna.json since this process started.
  const project = loadProject(gameFile)
  const assignments = listAssignments(project)
  if (project.configFile === undefined || isUnrelatedConfig(project, assignments, id)) {
    const configFile = join(dirname(gameFile), CONFIG_FILE_NAME)
    writeAtomically(dirname(configFile), configFile, `${JSON.stringify({ id, entry: basename(gameFile) }, null, 2)}\n`)
    return configFile
  }
  const configFile = realpathSync(project.configFile)
  accessSync(configFile, constants.W_OK)
  const previousText = decodeText(readFileSync(configFile))
  const text = `${JSON.stringify(assignId(project, assignments, id), null, /^[ \t]+/m.exec(previousText)?.[0] ?? 2)}\n`
  writeAtomically(dirname(configFile), configFile, previousText.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text)
  return project.configFile
}

/** Whether cna.json is in an ancestor directory and contains only other games' ids, so the game needs its own file. */
function isUnrelatedConfig(
  { file, config, configDirectory }: GameProject,
  assignments: IdAssignment[],
  id: string,
): boolean {
  const directory = dirname(file)
  return (
    directory !== configDirectory &&
    config.id !== undefined &&
    Object.keys(config).every((key) => ['id', 'entry', 'games'].includes(key)) &&
    !Object.hasOwn(config.games ?? {}, toEntryPath(configDirectory, file)) &&
    !assignments.some((assignment) => assignment.id === id || assignment.file?.startsWith(directory + sep))
  )
}

function assignId(
  { file, config, configDirectory }: GameProject,
  [topLevelAssignment]: IdAssignment[],
  id: string,
): CnaJson {
  const entry = toEntryPath(configDirectory, file)
  const games = Object.entries(config.games ?? {})
  const existingEntry = games.find(([path, game]) => game.id === id || resolve(configDirectory, path) === file)
  if (config.id === id || (config.id === undefined && !existingEntry)) return { ...config, id, entry }
  return {
    ...config,
    entry:
      config.id !== undefined && topLevelAssignment.file
        ? toEntryPath(configDirectory, topLevelAssignment.file)
        : config.entry,
    games: Object.fromEntries([
      ...games.filter((game) => game !== existingEntry),
      [entry, { ...existingEntry?.[1], id }],
    ]),
  }
}

function toEntryPath(configDirectory: string, file: string): string {
  return relative(configDirectory, file).replaceAll(sep, '/')
}
