import { closeSync, existsSync, openSync, readdirSync, readFileSync, readSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { GlDriverName } from '../../platform/IHost.ts'

/** The directory beside a pack's executable that contains Node.js, the runtime and the game. */
export const DATA_DIRECTORY = 'game.data'
/** The data directory's path in a macOS application bundle. */
export const BUNDLE_DATA_DIRECTORY = join('Contents', 'Resources', DATA_DIRECTORY)
export const MANIFEST_FILE = 'cna-run-pack.json'
/** The last bytes of an archive that `pack --zip` wrote. */
export const ZIP_COMMENT = 'Packed by cna-run'

/** A module whose imports were resolved when the game was packed. */
export interface PackedModule {
  /** The file with its compiled JavaScript. Undefined if Node.js loads the module's own file. */
  readonly compiledFile?: string
  /** Set for JavaScript that is only valid as an ES module. */
  readonly format?: 'module'
  /** The module that each specifier resolved to. */
  readonly imports: Record<string, string>
}

/** Describes a pack. Paths are relative to its data directory, unless stated otherwise. */
export interface PackManifest {
  readonly title: string
  readonly version?: string
  /** Names the save directory. */
  readonly id: string
  /** The window class, and the name of the desktop entry. */
  readonly applicationId: string
  /** The names under which release 0.1 may have stored the game's saves. */
  readonly legacyNames: readonly string[]
  /** Relative to the directory of `entry`. */
  readonly icon?: string
  readonly glDriver?: GlDriverName
  readonly entry: string
  /** The counterpart of the directory that the `assets` globs are relative to. */
  readonly configDirectory: string
  readonly modules: Record<string, PackedModule>
}

/** Returns the relative path of the data directory of the pack in `directory`, or undefined if there is no pack. */
export function findDataDirectory(directory: string): string | undefined {
  const hasManifest = (path: string) => existsSync(join(directory, path, MANIFEST_FILE))
  if (hasManifest(DATA_DIRECTORY)) return DATA_DIRECTORY
  // A directory such as Applications, to which only a bundle was moved, is not a pack.
  if (!existsSync(join(directory, 'LICENSES.txt'))) return undefined
  const bundleNames = readdirSync(directory).filter((name) => name.endsWith('.app'))
  return bundleNames.map((name) => join(name, BUNDLE_DATA_DIRECTORY)).find(hasManifest)
}

/** Whether `path` is a directory or an archive that `pack` wrote. */
export function isPack(path: string): boolean {
  const stats = path.endsWith('.zip') ? statSync(path, { throwIfNoEntry: false }) : undefined
  if (!stats?.isFile()) return findDataDirectory(path) !== undefined
  const lastBytes = Buffer.alloc(ZIP_COMMENT.length)
  const descriptor = openSync(path, 'r')
  try {
    readSync(descriptor, lastBytes, { position: Math.max(0, stats.size - lastBytes.length) })
  } finally {
    closeSync(descriptor)
  }
  return lastBytes.toString() === ZIP_COMMENT
}

export function readManifest(dataDirectory: string): PackManifest {
  return JSON.parse(readFileSync(join(dataDirectory, MANIFEST_FILE), 'utf8'))
}
