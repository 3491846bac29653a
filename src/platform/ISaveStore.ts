export type SaveEntryType = 'file' | 'directory'

/** The `code` of the error for a path that passes through a symbolic link inside its container. */
export const SYMBOLIC_LINK_ERROR_CODE = 'ERR_SAVE_SYMBOLIC_LINK'

/**
 * Every file operation behind `StorageDevice` and `StorageContainer`. A path is already validated, is relative to the
 * game's save directory, uses `/`, and starts with a container's directory name. A failure throws an error with a POSIX
 * `code`, such as `ENOENT`. A call returns only what the game can observe, because a recording stores the result.
 */
export interface ISaveStore {
  /** The location of `path`, for display to the player. */
  getDisplayPath(path: string): string
  /** In bytes. */
  getSpace(kind: 'free' | 'total'): number
  /** Creates the container unless it exists. */
  openContainer(path: string): void
  /** Deletes the container recursively, if it exists. */
  deleteContainer(path: string): void
  hasEntry(path: string, type: SaveEntryType): boolean
  /** The sorted names in the directory `path` that `matchesWildcard` accepts. A missing directory has none. */
  listEntries(path: string, type: SaveEntryType, pattern: string): string[]
  /** The caller owns the result. */
  readFile(path: string): Uint8Array
  /** Replaces the file atomically, and creates its parent directories. `bytes` is not retained. */
  writeFile(path: string, bytes: Uint8Array): void
  /** Creates the directory and its parents, unless they exist. */
  createDirectory(path: string): void
  /** Deletes a file or an empty directory, if it exists. */
  deleteEntry(path: string, type: SaveEntryType): void
}

/** Matches `*` and `?`, ignoring case. A regular expression would take exponential time with many `*` wildcards. */
export function matchesWildcard(name: string, pattern: string): boolean {
  const characters = [...name.toLowerCase()]
  let matchEnds = [0]
  for (const symbol of pattern.toLowerCase()) {
    const [firstEnd] = matchEnds
    if (firstEnd === undefined) return false
    matchEnds =
      symbol === '*'
        ? Array.from({ length: characters.length + 1 - firstEnd }, (_, index) => firstEnd + index)
        : matchEnds
            .filter((index) => index < characters.length && (symbol === '?' || symbol === characters[index]))
            .map((index) => index + 1)
  }
  return matchEnds.includes(characters.length)
}
