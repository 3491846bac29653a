import {
  chmodSync,
  copyFileSync,
  createWriteStream,
  constants as fileConstants,
  mkdirSync,
  mkdtempSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { constants } from 'node:os'
import { dirname, join, sep } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { setImmediate as yieldToEventLoop } from 'node:timers/promises'
import { ZipFile } from 'yazl'
import { renameWithRetry } from '../../../native-platform/node/writeAtomically.ts'
import { getErrorMessage, PlatformException } from '../../core/errors.ts'
import { warnOnce } from '../../core/warnOnce.ts'
import { UsageError } from '../UsageError.ts'
import type { Pack } from './createPack.ts'
import {
  CHECKSUMS_FILE,
  type ExistingPack,
  getLinkStats,
  hashFile,
  readExistingPack,
  STAGING_PREFIX,
} from './ExistingPack.ts'
import type { PackFile } from './PackFile.ts'
import { DATA_DIRECTORY, isPack, ZIP_COMMENT } from './PackManifest.ts'

const MAX_LISTED_CONFLICTS = 10
const TERMINATION_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
/** The earliest time that the zip format stores. The format has no time zone, so this is local time. */
const ZIP_ENTRY_TIME = new Date(1980, 0, 1)

/** A pack and the absolute paths that it is written to. */
export interface PackOutput extends Pick<Pack, 'files' | 'dataDirectory'> {
  readonly outputDirectory: string
  readonly zipFile?: string
}

/** Throws if writing to `outputDirectory` or `zipFile` would overwrite a file that `pack` did not write. */
export function checkOutputPaths({ outputDirectory, zipFile }: Omit<PackOutput, keyof Pack>): ExistingPack {
  if (zipFile && getLinkStats(zipFile) && !isPack(zipFile)) {
    throw new UsageError(`${zipFile} already exists, and is not an archive that pack wrote`)
  }
  return readExistingPack(outputDirectory)
}

/** Replaces the existing packs with `outputs`. A failure or a signal rolls back every change to the output paths. */
export async function writePacks(outputs: readonly PackOutput[]): Promise<void> {
  const transaction = new PackTransaction()
  const abortController = new AbortController()
  const { signal } = abortController
  const handleSignal = (name: NodeJS.Signals) => abortController.abort(name)
  for (const name of TERMINATION_SIGNALS) process.on(name, handleSignal)
  try {
    for (const output of outputs) {
      await transaction.stagePack(output, signal)
      await yieldToEventLoop(undefined, { signal })
    }
    transaction.commit()
  } catch (cause) {
    transaction.rollBack()
    if (signal.aborted) process.exit(128 + constants.signals[signal.reason as NodeJS.Signals])
    if (cause instanceof UsageError) throw cause
    const directories = outputs.map(({ outputDirectory }) => outputDirectory).join(', ')
    throw new PlatformException(`cannot write the pack to ${directories}: ${getErrorMessage(cause)}`, { cause })
  } finally {
    for (const name of TERMINATION_SIGNALS) process.off(name, handleSignal)
  }
  for (const directory of transaction.stagingDirectories) removePath(directory)
  for (const message of transaction.notices) warnOnce(message)
}

/** Writes packs to staging directories, and then swaps them with the earlier packs by renaming. */
class PackTransaction {
  readonly notices: string[] = []
  readonly stagingDirectories: string[] = []
  readonly #moves: [from: string, to: string][] = []
  readonly #undoSteps: (() => void)[] = []

  async stagePack(output: PackOutput, signal: AbortSignal): Promise<void> {
    const { outputDirectory, zipFile, files } = output
    const existingPack = checkOutputPaths(output)
    const getOutputPath = (name: string) => join(outputDirectory, name)
    const names = [...new Set([...files.keys()].map((path) => path.split(sep)[0]))]
    const conflict = names.find((name) => !existingPack.names.includes(name) && getLinkStats(getOutputPath(name)))
    if (conflict) throw new UsageError(`${getOutputPath(conflict)} already exists, and is not part of the earlier pack`)

    const createdDirectory = mkdirSync(outputDirectory, { recursive: true })
    if (createdDirectory) this.#undoSteps.push(() => removePath(createdDirectory))
    const stagingDirectory = mkdtempSync(getOutputPath(STAGING_PREFIX))
    this.stagingDirectories.push(stagingDirectory)
    this.#undoSteps.push(() => removePath(stagingDirectory))
    const [newDirectory, oldDirectory] = ['new', 'old'].map((name) => join(stagingDirectory, name))
    mkdirSync(oldDirectory)

    const checksums = writeFiles(newDirectory, output)
    const keptNames = selectKeptFiles(outputDirectory, existingPack, checksums)
    for (const name of keptNames) this.notices.push(`kept your edited ${getOutputPath(name)}.`)
    for (const name of existingPack.names.filter((name) => !keptNames.includes(name))) {
      // If the existing pack has no checksums, `editedFiles` omits a file that was modified before the pack was copied.
      const needsBackup =
        !existingPack.checksums && name !== DATA_DIRECTORY && hashFile(getOutputPath(name)) !== checksums[name]
      const destination = needsBackup ? findBackupPath(getOutputPath(name)) : join(oldDirectory, name)
      if (needsBackup)
        this.notices.push(`the earlier ${name} is now ${destination}. Delete it unless you had edited it.`)
      this.#moves.push([getOutputPath(name), destination])
    }
    for (const name of names) {
      if (!keptNames.includes(name)) this.#moves.push([join(newDirectory, name), getOutputPath(name)])
    }
    if (!zipFile) return
    const newZipFile = join(stagingDirectory, 'new.zip')
    const getSourcePath = (path: string) => join(keptNames.includes(path) ? outputDirectory : newDirectory, path)
    await writeZip(newZipFile, output, getSourcePath, signal)
    if (getLinkStats(zipFile)) this.#moves.push([zipFile, join(stagingDirectory, 'old.zip')])
    this.#moves.push([newZipFile, zipFile])
  }

  /** Synchronous, so that no signal handler runs between two renames. */
  commit(): void {
    for (const [from, to] of this.#moves) {
      renameWithRetry(from, to)
      this.#undoSteps.push(() => renameWithRetry(to, from))
    }
  }

  rollBack(): void {
    for (const undoStep of this.#undoSteps.reverse()) undoStep()
  }
}

/** Returns a mode that is independent of the umask. `file.isExecutable` overrides the source file's mode. */
function getMode(file: PackFile): number {
  return file.isExecutable || ('source' in file && statSync(file.source).mode & 0o100) ? 0o755 : 0o644
}

function toPosixPath(path: string): string {
  return path.replaceAll(sep, '/')
}

/** Writes `files` and their checksums under `directory`, and returns the checksums. */
function writeFiles(directory: string, { files, dataDirectory }: PackOutput): Record<string, string> {
  const checksums: Record<string, string> = {}
  for (const [path, file] of files) {
    const destination = join(directory, path)
    mkdirSync(dirname(destination), { recursive: true })
    if ('source' in file) copyFileSync(file.source, destination)
    else writeFileSync(destination, file.data)
    chmodSync(destination, getMode(file))
    checksums[path] = hashFile(destination)
  }
  const entries = Object.keys(checksums).map((path) => [toPosixPath(path), checksums[path]])
  writeFileSync(join(directory, dataDirectory, CHECKSUMS_FILE), JSON.stringify(Object.fromEntries(entries.sort())))
  return checksums
}

/** Writes an archive that depends only on the paths, modes and contents of the pack's files. */
async function writeZip(
  zipFile: string,
  { files, dataDirectory }: PackOutput,
  getSourcePath: (path: string) => string,
  signal: AbortSignal,
): Promise<void> {
  const zip = new ZipFile()
  const outputStream = createWriteStream(zipFile)
  zip.on('error', (error) => outputStream.destroy(error))
  const paths = new Map([...files.keys(), join(dataDirectory, CHECKSUMS_FILE)].map((path) => [toPosixPath(path), path]))
  for (const [name, path] of [...paths].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const mode = fileConstants.S_IFREG | getMode(files.get(path) ?? { data: '' })
    zip.addFile(getSourcePath(path), name, { mode, mtime: ZIP_ENTRY_TIME, forceDosTimestamp: true })
  }
  zip.end({ comment: ZIP_COMMENT, forceZip64Format: false })
  await pipeline(zip.outputStream, outputStream, { signal })
}

/**
 * Returns the edited top-level files to preserve: those whose entry in `checksums` equals the existing pack's. Throws
 * if the new pack would overwrite or delete any other edited file.
 */
function selectKeptFiles(
  outputDirectory: string,
  existingPack: ExistingPack,
  checksums: Record<string, string>,
): string[] {
  const differingFiles = existingPack.editedFiles.filter(
    (path) => hashFile(join(outputDirectory, path)) !== checksums[path],
  )
  const canKeep = (path: string) =>
    !path.includes(sep) && path in checksums && existingPack.checksums?.[path] === checksums[path]
  const conflicts = differingFiles.filter((path) => !canKeep(path)).map((path) => `  ${join(outputDirectory, path)}`)
  if (conflicts.length === 0) return differingFiles
  const lines = conflicts.slice(0, MAX_LISTED_CONFLICTS)
  if (conflicts.length > lines.length) lines.push(`  and ${conflicts.length - lines.length} more files`)
  throw new UsageError(
    `packing again would lose the edits to:\n${lines.join('\n')}\n` +
      'Move these files or the whole pack elsewhere, pack again, and repeat the edits that you need.',
  )
}

function findBackupPath(path: string): string {
  return getLinkStats(`${path}.old`) ? findBackupPath(`${path}.old`) : `${path}.old`
}

function removePath(path: string): void {
  rmSync(path, { recursive: true, force: true })
}
