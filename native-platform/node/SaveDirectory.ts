import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { escapeFileName } from '../../src/core/fileNames.ts'
import { getUserDirectories } from './userDirectories.ts'
import { renameWithRetry, writeAtomically } from './writeAtomically.ts'

/** The contents of .owner.json, which describes the game that owns a save directory. A packed game stores only `id`. */
export interface SaveOwner {
  readonly id: string
  /** The absolute path of the game file. */
  readonly file?: string
  /** The game file's path before a move away from its cna.json, which still lists this path. */
  readonly previousFile?: string
  /** The game file, relative to its cna.json. */
  readonly entry?: string
  /** The device, inode and creation time of the game file, which a rename or a move preserves. */
  readonly fileKey?: string
  /** The name of the `Game` subclass that the game file declares. */
  readonly className?: string
  /** Set while no cna.json contains `id`: `unsaved` until the first write, `read-only` if storing `id` failed. */
  readonly pending?: 'unsaved' | 'read-only'
  /** Whether this directory is also a release 0.1 save directory, because `id` equals the name that 0.1 used. */
  readonly isLegacy?: boolean
}

/** No container has this name, because `escapeFileName` encodes a leading dot. */
const OWNER_FILE_NAME = '.owner.json'
const STAGING_PREFIX = '.staging-'
/** An older staging directory belongs to a killed process. */
const ABANDONED_AGE_MILLISECONDS = 60 * 60 * 1000

/** The owner recorded in the save directory of `id`. */
export function readSaveOwner(id: string): SaveOwner | undefined {
  return readOwnerFile(join(getUserDirectories().saves, escapeFileName(id)))
}

/** The time at which the owner of `id` last changed, in whole milliseconds, or 0 if none is recorded. */
export function getOwnerRecordTime(id: string): number {
  const file = join(getUserDirectories().saves, escapeFileName(id), OWNER_FILE_NAME)
  return Math.floor(statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0)
}

/** The owners of all of this user's save directories. */
export function listSaveOwners(): SaveOwner[] {
  const { saves } = getUserDirectories()
  const names = existsSync(saves) ? readdirSync(saves).filter((name) => !name.startsWith('.')) : []
  return names.flatMap((name) => readOwnerFile(join(saves, name)) ?? [])
}

/**
 * Returns the path of the save directory of `owner.id`, and records `owner` there. A missing directory is created
 * atomically, with a copy of the first existing release 0.1 save directory among `legacyNames`.
 */
export function openSaveDirectory(owner: SaveOwner, legacyNames: readonly string[]): string {
  const { saves, legacySaves } = getUserDirectories()
  const directory = join(saves, escapeFileName(owner.id))
  if (!existsSync(directory)) {
    const source = legacyNames.map((name) => join(legacySaves, escapeFileName(name))).find(isLegacyDirectory)
    createSaveDirectory(saves, directory, owner, source)
  }
  const recordedOwner = readOwnerFile(directory)
  const updatedJson = JSON.stringify({
    ...recordedOwner,
    pending: undefined,
    ...owner,
    isLegacy: isLegacyDirectory(directory),
  })
  try {
    if (updatedJson !== JSON.stringify(recordedOwner))
      writeAtomically(directory, join(directory, OWNER_FILE_NAME), updatedJson)
  } catch {
    // Saves stay readable on a full or read-only disk. The next run records the owner.
  }
  return directory
}

function readOwnerFile(directory: string): SaveOwner | undefined {
  try {
    const owner = JSON.parse(readFileSync(join(directory, OWNER_FILE_NAME), 'utf8'))
    return typeof owner.id === 'string' ? owner : undefined
  } catch {
    return undefined
  }
}

function isLegacyDirectory(directory: string): boolean {
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) return false
  return !existsSync(join(directory, OWNER_FILE_NAME)) || readOwnerFile(directory)?.isLegacy === true
}

function createSaveDirectory(savesRoot: string, directory: string, owner: SaveOwner, legacySource?: string): void {
  mkdirSync(savesRoot, { recursive: true })
  for (const name of readdirSync(savesRoot).filter((entry) => entry.startsWith(STAGING_PREFIX))) {
    const ageMilliseconds = Date.now() - (statSync(join(savesRoot, name), { throwIfNoEntry: false })?.mtimeMs ?? 0)
    if (ageMilliseconds > ABANDONED_AGE_MILLISECONDS) rmSync(join(savesRoot, name), { recursive: true, force: true })
  }
  const stagingDirectory = mkdtempSync(join(savesRoot, STAGING_PREFIX))
  try {
    if (legacySource) copySaves(legacySource, stagingDirectory)
    writeFileSync(join(stagingDirectory, OWNER_FILE_NAME), JSON.stringify(owner), { flush: true })
    renameWithRetry(stagingDirectory, directory)
  } catch (error) {
    // Another process of the same game may have created `directory` first.
    if (!existsSync(directory)) throw error
  } finally {
    rmSync(stagingDirectory, { recursive: true, force: true })
  }
}

/**
 * Copies a save directory into the existing directory `destination`. A container may be a symbolic link. A link inside
 * a container is skipped, since `FileSaveStore` rejects it. Not `cpSync`, which ignores `dereference` on Node.js 22.
 */
export function copySaves(source: string, destination: string, followsLinks = true): void {
  for (const name of readdirSync(source)) {
    const [sourcePath, destinationPath] = [join(source, name), join(destination, name)]
    const stats = (followsLinks ? statSync : lstatSync)(sourcePath, { throwIfNoEntry: false })
    if (stats?.isDirectory()) {
      mkdirSync(destinationPath)
      copySaves(sourcePath, destinationPath, false)
    } else if (stats?.isFile()) {
      writeFileSync(destinationPath, readFileSync(sourcePath), { mode: stats.mode, flush: true })
    }
  }
}
