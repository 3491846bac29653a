import { type ISaveStore, matchesWildcard, type SaveEntryType } from '../../platform/ISaveStore.ts'
import type { SaveCall, SaveValue } from './saveCalls.ts'

/** The result of `getSpace` in a replay whose recorded game did not call it. */
const DEFAULT_SPACE_BYTES = 2 ** 40

type DirectoryNode = Map<string, SaveNode>
/** `null` is a file whose contents are not known. */
type SaveNode = DirectoryNode | Uint8Array | null

/**
 * An in-memory model of the saves that a run has observed or written; every other path is missing. A replay uses the
 * model as its store. A recorder runs the model beside the real store, and records only the mispredicted outcomes.
 */
export class SaveModel implements Omit<ISaveStore, 'getDisplayPath'> {
  readonly #root: DirectoryNode = new Map()
  readonly #spaceBytes = { free: DEFAULT_SPACE_BYTES, total: DEFAULT_SPACE_BYTES }

  /** Adds an entry and its parent directories, replacing any entry of another type. */
  addEntry(path: string, type: SaveEntryType, contents?: Uint8Array): void {
    const segments = path.split('/')
    const fileName = type === 'file' ? segments.pop() : undefined
    let directory = this.#root
    for (const segment of segments) {
      const child = directory.get(segment)
      const subdirectory = child instanceof Map ? child : new Map()
      directory.set(segment, subdirectory)
      directory = subdirectory
    }
    if (fileName !== undefined) directory.set(fileName, contents ? new Uint8Array(contents) : null)
  }

  /** Stores the mispredicted `value` that `call` returned, so that repeating the call records nothing more. */
  storeObservedValue(call: SaveCall, value: SaveValue): void {
    if (call[0] === 'getSpace') this.#spaceBytes[call[1]] = value as number
    if (call[0] === 'readFile') this.addEntry(call[1], 'file', value as Uint8Array)
  }

  hasContents(path: string): boolean {
    return this.#findNode(path) instanceof Uint8Array
  }

  getSpace(kind: 'free' | 'total'): number {
    return this.#spaceBytes[kind]
  }

  openContainer(path: string): void {
    this.createDirectory(path)
  }

  deleteContainer(path: string): void {
    this.#root.delete(path)
  }

  hasEntry(path: string, type: SaveEntryType): boolean {
    return getNodeType(this.#findNode(path)) === type
  }

  listEntries(path: string, type: SaveEntryType, pattern: string): string[] {
    const directory = this.#findNode(path)
    if (!(directory instanceof Map)) return []
    return [...directory.keys()]
      .filter((name) => getNodeType(directory.get(name)) === type && matchesWildcard(name, pattern))
      .sort()
  }

  readFile(path: string): Uint8Array {
    const node = this.#findNode(path)
    if (node instanceof Uint8Array) return node.slice()
    if (node === null)
      throw new Error('the recording does not contain this file, since the recorded game did not read it')
    throw createSystemError(node ? 'EISDIR' : 'ENOENT')
  }

  writeFile(path: string, bytes: Uint8Array): void {
    if (this.hasEntry(path, 'directory')) throw createSystemError('EISDIR')
    this.createDirectory(splitPath(path).parent)
    this.addEntry(path, 'file', bytes)
  }

  createDirectory(path: string): void {
    if (listPrefixes(path).some((prefix) => this.hasEntry(prefix, 'file'))) throw createSystemError('ENOTDIR')
    this.addEntry(path, 'directory')
  }

  deleteEntry(path: string, type: SaveEntryType): void {
    const node = this.#findNode(path)
    if (node === undefined) return
    if (getNodeType(node) !== type) throw createSystemError(type === 'file' ? 'EISDIR' : 'ENOTDIR')
    if (node instanceof Map && node.size > 0) throw createSystemError('ENOTEMPTY')
    const { parent, name } = splitPath(path)
    ;(this.#findNode(parent) as DirectoryNode).delete(name)
  }

  #findNode(path: string): SaveNode | undefined {
    let node: SaveNode | undefined = this.#root
    for (const segment of path.split('/')) node = node instanceof Map ? node.get(segment) : undefined
    return node
  }
}

/** Returns `a`, `a/b` and `a/b/c` for `a/b/c`. */
export function listPrefixes(path: string): string[] {
  return path.split('/').map((_, index, segments) => segments.slice(0, index + 1).join('/'))
}

export function splitPath(path: string): { parent: string; name: string } {
  const index = path.lastIndexOf('/')
  return { parent: path.slice(0, Math.max(index, 0)), name: path.slice(index + 1) }
}

function getNodeType(node: SaveNode | undefined): SaveEntryType | undefined {
  if (node === undefined) return undefined
  return node instanceof Map ? 'directory' : 'file'
}

/** Identical to the Node.js messages, so that a real error equals the predicted one. */
const ERROR_DESCRIPTIONS = {
  ENOENT: 'no such file or directory',
  EISDIR: 'illegal operation on a directory',
  ENOTDIR: 'not a directory',
  ENOTEMPTY: 'directory not empty',
}

function createSystemError(code: keyof typeof ERROR_DESCRIPTIONS): Error {
  return Object.assign(new Error(`${code}: ${ERROR_DESCRIPTIONS[code]}`), { code })
}
