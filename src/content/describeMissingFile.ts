import { distance } from 'fastest-levenshtein'
import * as posix from 'pathe'
import { extname } from 'pathe'
import { getHost } from '../platform/currentHost.ts'
import { type DirectoryListing, DirectoryListingCache, joinPath, normalizeFileName } from './findFile.ts'

/** The root may be a whole project or disk, so indexing stops after this many entries. */
const MAX_INDEXED_ENTRIES = 10_000
/** The number of candidates on each side of the requested name, in each sort order. */
const NEIGHBOR_COUNT = 16

/** A typo leaves the start or the end of a path intact, and a wrong directory leaves its base name. */
const SORT_KEYS: readonly ((path: string) => string)[] = [
  (path) => path,
  (path) => [...removeExtension(path)].reverse().join(''),
  (path) => posix.basename(path),
]

/** Keyed by the root's listing, so that an index is discarded when the listing changes. */
const indexCache = new WeakMap<DirectoryListing, FileNameIndex>()

/** Returns an error message that lists `stem` with each of `extensions`, and the nearest file name under `root`. */
export function describeMissingFile(root: string, stem: string, extensions: readonly string[] = ['']): string {
  const { files } = getHost()
  const paths = extensions.map((extension) => `  ${stem}${extension}\n`).join('')
  const searchDescription = `no such file exists. Paths searched, case-insensitively:\n${paths}`
  const nearestName = findNearestName(root, files.path.relative(root, stem).replaceAll('\\', '/'))
  const isFullName = extensions.includes('') && extname(stem) !== ''
  const hint = files.getMissingFileHint(isFullName || !extensions.some(Boolean) ? stem : `${stem}.*`)
  if (nearestName) return `${searchDescription}The nearest name is "${nearestName}"${hint}`
  return `${searchDescription}The directory ${root} ${files.stat(root) ? 'has no files' : 'does not exist'}${hint}`
}

/** The relative path of the file under `root` that is most similar to `name`. The cost does not grow with the tree. */
function findNearestName(root: string, name: string): string | undefined {
  const cache = DirectoryListingCache.current
  const rootListing = cache.getListing(root)
  if (rootListing.names.length === 0) return undefined
  const directory = posix.dirname(name)
  const cachedIndex = indexCache.get(rootListing)
  if (cachedIndex?.isUpToDate(directory, cache.getListing(joinPath(root, directory)))) {
    const nearestName = cachedIndex.findNearest(name)
    if (nearestName && getHost().files.stat(joinPath(root, nearestName))) return nearestName
  }
  const index = new FileNameIndex(root)
  indexCache.set(rootListing, index)
  return index.findNearest(name)
}

class FileNameIndex {
  readonly #sortedFiles: { key: string; path: string }[][]
  /** The entry names of each indexed directory, or the listing that was found to equal them. */
  readonly #directories = new Map<string, string | DirectoryListing>()

  constructor(root: string) {
    const files: string[] = []
    const directories = ['.']
    for (const directory of directories) {
      if (files.length + directories.length > MAX_INDEXED_ENTRIES) break
      const entries = getHost().files.readDirectory(joinPath(root, directory))
      const names = entries?.map(({ name }) => name)
      if (names) this.#directories.set(directory, names.sort().join('/'))
      else files.push(directory)
      for (const entry of entries ?? []) {
        if (entry.name.startsWith('.') || entry.name === 'node_modules') continue
        // A symbolic link is tried as a directory first.
        const queue = entry.type === 'file' ? files : directories
        queue.push(posix.join(directory, entry.name))
      }
    }
    this.#sortedFiles = SORT_KEYS.map((getKey) =>
      files.map((path) => ({ key: getKey(normalizeFileName(path)), path })).sort((a, b) => (a.key < b.key ? -1 : 1)),
    )
  }

  /** Returns false if the indexed entries of `directory` differ from `listing`. */
  isUpToDate(directory: string, listing: DirectoryListing): boolean {
    const indexedEntries = this.#directories.get(directory)
    if (indexedEntries === undefined || indexedEntries === listing) return true
    if (indexedEntries !== listing.names.join('/')) return false
    this.#directories.set(directory, listing)
    return true
  }

  findNearest(name: string): string | undefined {
    const requestedName = normalizeFileName(name)
    const candidates = this.#sortedFiles.flatMap((files, sortKeyIndex) => {
      const key = SORT_KEYS[sortKeyIndex](requestedName)
      let [low, high] = [0, files.length]
      while (low < high) {
        const middle = (low + high) >> 1
        if (files[middle].key < key) low = middle + 1
        else high = middle
      }
      return files.slice(Math.max(low - NEIGHBOR_COUNT, 0), low + NEIGHBOR_COUNT).map(({ path }) => path)
    })
    return [...new Set(candidates)]
      .map((path) => ({ path, distance: measureDistance(requestedName, normalizeFileName(path)) }))
      .sort((a, b) => a.distance - b.distance)[0]?.path
  }
}

function measureDistance(requestedName: string, path: string): number {
  const stem = removeExtension(path)
  return Math.min(
    distance(requestedName, path),
    distance(requestedName, stem),
    distance(removeExtension(requestedName), stem) + 0.5,
    // Matches the same base name in another directory.
    distance(posix.basename(requestedName), posix.basename(stem)) + 1,
  )
}

function removeExtension(path: string): string {
  return path.slice(0, path.length - posix.extname(path).length)
}
