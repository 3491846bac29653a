import { parse } from 'pathe'
import { getHost } from '../platform/currentHost.ts'
import type { FileStatus } from '../platform/IHost.ts'
import { PlatformScope } from '../platform/PlatformScope.ts'

// The host's path operations, for absolute paths. Asset names use forward slashes on every host, and use `pathe`.
export const getBaseName = (path: string): string => getHost().files.path.basename(path)
export const getDirectoryName = (path: string): string => getHost().files.path.dirname(path)
export const joinPath = (directory: string, name: string): string => getHost().files.path.join(directory, name)

/** Resolves `parts`, which may use either slash, against `directory`. */
export function resolvePath(directory: string, ...parts: string[]): string {
  return getHost().files.path.resolve(directory, ...parts.map((part) => part.replaceAll('\\', '/')))
}

/**
 * The first file that is `stem` plus one of `extensions`. Below `baseDirectory` letter case is ignored, but only
 * if no extension matches exactly.
 */
export function findFile(
  baseDirectory: string,
  stem: string,
  extensions: readonly string[] = [''],
): string | undefined {
  const exactMatch = extensions.map((extension) => stem + extension).find(isFile)
  return exactMatch ?? findCaseInsensitiveMatches(baseDirectory, stem, extensions).find(isFile)
}

/** The files that are `stem` plus any extension or none, ignoring letter case below `baseDirectory`. */
export function findFilesWithAnyExtension(baseDirectory: string, stem: string): string[] {
  const name = getBaseName(stem)
  const paths = listParentDirectories(baseDirectory, stem).flatMap(({ path, listing }) =>
    [...listing.findByName(name), ...listing.findByStem(name)].map((entry) => joinPath(path, entry)),
  )
  return [...new Set(paths)].filter(isFile)
}

/** Every existing path that differs from `stem` plus an extension in letter case at most. */
function findCaseInsensitiveMatches(baseDirectory: string, stem: string, extensions: readonly string[]): string[] {
  const directories = listParentDirectories(baseDirectory, stem)
  const name = getBaseName(stem)
  return extensions.flatMap((extension) =>
    directories.flatMap(({ path, listing }) =>
      listing
        .findByName(name + extension)
        .toSorted((a, b) => Number(b.startsWith(name)) - Number(a.startsWith(name)))
        .map((entry) => joinPath(path, entry)),
    ),
  )
}

/** The directories that match the parent of `stem`, with an exact match first. */
function listParentDirectories(baseDirectory: string, stem: string): { path: string; listing: DirectoryListing }[] {
  const { sep } = getHost().files.path
  const parent = getDirectoryName(stem)
  const isCaseSensitive = parent === getDirectoryName(parent) || (baseDirectory + sep).startsWith(parent + sep)
  const cache = DirectoryListingCache.current
  return (isCaseSensitive ? [parent] : findCaseInsensitiveMatches(baseDirectory, parent, ['']))
    .sort((a, b) => Number(b === parent) - Number(a === parent))
    .map((path) => ({ path, listing: cache.getListing(path) }))
}

function isFile(path: string): boolean {
  return getHost().files.stat(path)?.type === 'file'
}

/** Converts `name` to lower case and to Unicode NFC for comparison. macOS stores file names decomposed. */
export function normalizeFileName(name: string): string {
  return name.normalize().toLowerCase()
}

/** A snapshot of a directory's entry names. */
export class DirectoryListing {
  /** Sorted. */
  readonly names: readonly string[]
  readonly #entriesByName: Map<string, string[]>
  #entriesByStem: Map<string, string[]> | undefined

  constructor(names: readonly string[]) {
    this.names = names
    this.#entriesByName = this.#groupNames((name) => name)
  }

  /** The entries that equal `name`, ignoring case. */
  findByName(name: string): readonly string[] {
    return this.#entriesByName.get(normalizeFileName(name)) ?? []
  }

  /** The entries that are `stem` plus any extension, ignoring case. */
  findByStem(stem: string): readonly string[] {
    this.#entriesByStem ??= this.#groupNames((name) => parse(name).name)
    return this.#entriesByStem.get(normalizeFileName(stem)) ?? []
  }

  #groupNames(getKey: (name: string) => string): Map<string, string[]> {
    const groups = new Map<string, string[]>()
    for (const name of this.names) {
      const key = normalizeFileName(getKey(name))
      if (!groups.get(key)?.push(name)) groups.set(key, [name])
    }
    return groups
  }
}

interface CacheEntry {
  readonly version: string
  /** When `version` was first observed, on the monotonic clock. */
  readonly firstObservedTime: number
  readonly listing: DirectoryListing
  /** Whether the directory was read so long after its last change that any further change alters `version`. */
  readonly isReliable: boolean
}

const EMPTY_LISTING = new DirectoryListing([])

/** Caches directory listings, so that a lookup costs one `stat` instead of one `readdir`. */
export class DirectoryListingCache {
  /** For the decoding thread, and for calls outside a game. */
  static readonly #unscopedCache = new DirectoryListingCache()
  readonly #entries = new Map<string, CacheEntry>()

  static get current(): DirectoryListingCache {
    return PlatformScope.current?.get(DirectoryListingCache) ?? DirectoryListingCache.#unscopedCache
  }

  /** Returns the same object while the entries of `directory` are unchanged. It is empty if `directory` cannot be read. */
  getListing(directory: string): DirectoryListing {
    const status = getHost().files.stat(directory)
    if (status?.type === 'directory') return this.#refreshEntry(directory, status).listing
    this.#entries.delete(directory)
    return EMPTY_LISTING
  }

  #refreshEntry(directory: string, { version, changeTime, resolution }: FileStatus): CacheEntry {
    const cachedEntry = this.#entries.get(directory)
    if (cachedEntry?.version === version && cachedEntry.isReliable) return cachedEntry

    const currentTime = getHost().environment.getMonotonicTime()
    const firstObservedTime = cachedEntry?.version === version ? cachedEntry.firstObservedTime : currentTime
    // `firstObservedTime` covers the case in which the file system's clock is ahead of the process's.
    const ageMilliseconds = Math.max(Date.now() - changeTime, currentTime - firstObservedTime)
    const isReliable = ageMilliseconds > resolution
    const names = (getHost().files.readDirectory(directory) ?? []).map(({ name }) => name).sort()
    const isUnchanged = cachedEntry?.listing.names.join('/') === names.join('/')
    const entry = {
      version,
      firstObservedTime,
      isReliable,
      listing: isUnchanged ? cachedEntry.listing : new DirectoryListing(names),
    }
    this.#entries.set(directory, entry)
    return entry
  }
}
