import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  type Stats,
  statfsSync,
  unlinkSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { TEMPORARY_PREFIX } from '../../src/core/fileNames.ts'
import {
  type ISaveStore,
  matchesWildcard,
  type SaveEntryType,
  SYMBOLIC_LINK_ERROR_CODE,
} from '../../src/platform/ISaveStore.ts'
import { writeAtomically } from './writeAtomically.ts'

/** Longer than any write, so an older temporary file belongs to a killed process. */
const ABANDONED_AGE_MILLISECONDS = 60 * 60 * 1000

/** Where a game's saves are stored. Nothing is created until the game uses storage. */
export interface SaveLocation {
  /** The absolute path of the parent directory of the game's containers. The first call may create or migrate it. */
  getDirectory(): string
  /** Called before each write to a container. */
  prepareWrite(): void
}

/** An `ISaveStore` backed by the file system. */
export class FileSaveStore implements ISaveStore {
  readonly #location: SaveLocation

  constructor(location: SaveLocation) {
    this.#location = location
  }

  getDisplayPath(path: string): string {
    return join(this.#location.getDirectory(), path)
  }

  getSpace(kind: 'free' | 'total'): number {
    let directory = this.#location.getDirectory()
    while (!existsSync(directory) && dirname(directory) !== directory) directory = dirname(directory)
    const { bavail, blocks, bsize } = statfsSync(directory)
    return (kind === 'free' ? bavail : blocks) * bsize
  }

  openContainer(path: string): void {
    const directory = this.#resolvePath(path)
    mkdirSync(directory, { recursive: true })
    for (const name of readdirSync(directory).filter((entry) => entry.startsWith(TEMPORARY_PREFIX))) {
      const file = join(directory, name)
      if (Date.now() - (tryStat(file)?.mtimeMs ?? 0) > ABANDONED_AGE_MILLISECONDS) rmSync(file, { force: true })
    }
  }

  deleteContainer(path: string): void {
    rmSync(this.#resolvePath(path), { recursive: true, force: true })
  }

  hasEntry(path: string, type: SaveEntryType): boolean {
    const stats = tryStat(this.#resolvePath(path))
    return stats !== undefined && hasType(stats, type)
  }

  listEntries(path: string, type: SaveEntryType, pattern: string): string[] {
    const directory = this.#resolvePath(path)
    return (tryStat(directory) ? readdirSync(directory, { withFileTypes: true }) : [])
      .filter((entry) => hasType(entry, type))
      .map(({ name }) => name)
      .filter((name) => !name.startsWith(TEMPORARY_PREFIX) && matchesWildcard(name, pattern))
      .sort()
  }

  readFile(path: string): Uint8Array {
    return new Uint8Array(readFileSync(this.#resolvePath(path)))
  }

  writeFile(path: string, bytes: Uint8Array): void {
    this.#location.prepareWrite()
    writeAtomically(this.#resolvePath(path.split('/')[0]), this.#resolvePath(path), bytes)
  }

  createDirectory(path: string): void {
    this.#location.prepareWrite()
    mkdirSync(this.#resolvePath(path), { recursive: true })
  }

  deleteEntry(path: string, type: SaveEntryType): void {
    const absolutePath = this.#resolvePath(path)
    if (!tryStat(absolutePath)) return
    if (type === 'file') unlinkSync(absolutePath)
    else rmdirSync(absolutePath)
  }

  /** A container may be a symbolic link. A link inside a container is rejected, since its target could be outside. */
  #resolvePath(path: string): string {
    const [container, ...segments] = path.split('/')
    let absolutePath = join(this.#location.getDirectory(), container)
    for (const segment of segments) {
      absolutePath = join(absolutePath, segment)
      if (tryStat(absolutePath)?.isSymbolicLink()) {
        const message = 'the path contains a symbolic link, whose target could be outside the container'
        throw Object.assign(new Error(message), { code: SYMBOLIC_LINK_ERROR_CODE })
      }
    }
    return absolutePath
  }
}

function hasType(entry: Pick<Stats, 'isFile' | 'isDirectory'>, type: SaveEntryType): boolean {
  return type === 'file' ? entry.isFile() : entry.isDirectory()
}

/** Returns the `lstat` of `path`, or undefined if `path` does not exist. */
function tryStat(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return undefined
    throw error
  }
}
