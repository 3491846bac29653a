import { createHash } from 'node:crypto'
import { closeSync, lstatSync, openSync, readdirSync, readFileSync, readSync, type Stats, statSync } from 'node:fs'
import { join, normalize, sep } from 'node:path'
import { UsageError } from '../UsageError.ts'
import { findDataDirectory, isPack, MANIFEST_FILE } from './PackManifest.ts'

export const STAGING_PREFIX = '.cna-run-packing-'
/** In the data directory. Maps every other file that `pack` wrote, relative to the pack's directory, to its SHA-256. */
export const CHECKSUMS_FILE = 'checksums.json'

/** What an earlier `pack` wrote into an output directory. */
export interface ExistingPack {
  /** The top-level entries that `pack` wrote and that still exist. */
  readonly names: readonly string[]
  /** The checksum of each file as it was written. Undefined for a pack of release 0.1, which recorded none. */
  readonly checksums: Readonly<Record<string, string>> | undefined
  /** The files that have changed since then. */
  readonly editedFiles: readonly string[]
}

/** Throws unless `outputDirectory` is new, is empty, or contains a pack with no file added inside its data directory. */
export function readExistingPack(outputDirectory: string): ExistingPack {
  const noPack = { names: [], checksums: {}, editedFiles: [] }
  if (!getLinkStats(outputDirectory)) return noPack
  const createError = (problem: string) =>
    new UsageError(`${outputDirectory} ${problem}. Pass a new or empty directory to --out.`)
  if (!statSync(outputDirectory, { throwIfNoEntry: false })?.isDirectory()) throw createError('is not a directory')
  const dataDirectory = findDataDirectory(outputDirectory)
  if (!dataDirectory) {
    // `--target` and `--zip` write their results here.
    const isOutput = (name: string) => name.startsWith(STAGING_PREFIX) || isPack(join(outputDirectory, name))
    if (readdirSync(outputDirectory).every((name) => name === '.DS_Store' || isOutput(name))) return noPack
    throw createError('is not empty, and contains no earlier pack')
  }
  const record = readRecord(outputDirectory, dataDirectory)
  if (!record) throw createError('contains a pack whose file list is corrupt')
  const { writtenFiles, checksums } = record
  // The data directory, or the application bundle that contains it.
  const [programDirectory] = dataDirectory.split(sep)
  const dataFiles = listEntries(outputDirectory, programDirectory)
  const isWritten = (path: string) => writtenFiles.has(path) && getLinkStats(join(outputDirectory, path))?.isFile()
  const addedFile = dataFiles.find((path) => !isWritten(path))
  if (addedFile) {
    throw new UsageError(
      `${join(outputDirectory, addedFile)} is not part of the earlier pack, and would be lost. Move the file first.`,
    )
  }
  const topLevelFiles = readdirSync(outputDirectory).filter(isWritten)
  // Release 0.1 wrote the manifest last.
  const packTime = statSync(join(outputDirectory, dataDirectory, MANIFEST_FILE)).mtimeMs
  const isEdited = (path: string) =>
    checksums
      ? path !== join(dataDirectory, CHECKSUMS_FILE) && hashFile(join(outputDirectory, path)) !== checksums[path]
      : statSync(join(outputDirectory, path)).mtimeMs > packTime
  return {
    names: [...topLevelFiles, programDirectory],
    checksums,
    editedFiles: [...topLevelFiles, ...dataFiles].filter(isEdited),
  }
}

function readRecord(outputDirectory: string, dataDirectory: string) {
  const checksumsFile = join(dataDirectory, CHECKSUMS_FILE)
  const readJson = (path: string) => JSON.parse(readFileSync(join(outputDirectory, path), 'utf8'))
  try {
    if (getLinkStats(join(outputDirectory, checksumsFile))) {
      const entries = Object.entries<string>(readJson(checksumsFile))
      const checksums = Object.fromEntries(entries.map(([path, checksum]) => [normalize(path), checksum]))
      return { writtenFiles: new Set([...Object.keys(checksums), checksumsFile]), checksums }
    }
    const { files } = readJson(join(dataDirectory, MANIFEST_FILE))
    return Array.isArray(files) ? { writtenFiles: new Set<string>(files), checksums: undefined } : undefined
  } catch {
    return undefined
  }
}

/** Everything but directories at or under `path`, relative to `root`. Follows no symbolic link. */
function listEntries(root: string, path: string): string[] {
  if (!lstatSync(join(root, path)).isDirectory()) return [path]
  return readdirSync(join(root, path)).flatMap((name) => listEntries(root, join(path, name)))
}

const HASH_BUFFER = Buffer.allocUnsafe(2 ** 20)

/** The SHA-256 of a file of any size. */
export function hashFile(file: string): string {
  const hash = createHash('sha256')
  const descriptor = openSync(file, 'r')
  try {
    for (let size = readSync(descriptor, HASH_BUFFER); size > 0; size = readSync(descriptor, HASH_BUFFER)) {
      hash.update(HASH_BUFFER.subarray(0, size))
    }
  } finally {
    closeSync(descriptor)
  }
  return hash.digest('hex')
}

/** `lstat`, or undefined if nothing is at `path`, including when its parent is a file. */
export function getLinkStats(path: string): Stats | undefined {
  try {
    return lstatSync(path)
  } catch {
    return undefined
  }
}
