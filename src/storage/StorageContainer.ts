import { checkString } from '../core/checks.ts'
import { ArgumentException, getErrorMessage, ObjectDisposedException } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'
import { EventArgs, GameEvent } from '../core/GameEvent.ts'
import type { IDisposable } from '../core/IDisposable.ts'
import { parseJson } from '../formats/json/parseJson.ts'
import { loadCodec } from '../platform/currentHost.ts'
import type { ISaveStore, SaveEntryType } from '../platform/ISaveStore.ts'
import type { StorageDevice } from './StorageDevice.ts'
import { StorageException, summarizeStoreError, withStorageErrorContext } from './StorageException.ts'
import { checkWellFormed, splitSaveName } from './saveNames.ts'
import { serializeJson } from './serializeJson.ts'

const CONTAINER_ROOT = Symbol('the container itself')

/**
 * A directory of save files, each read or written in one call. A `name` is a relative path, with `/` or `\`, that
 * cannot escape the container. A failed file operation throws `StorageException`.
 */
export class StorageContainer implements IDisposable {
  /** Raised by the first `dispose`. */
  readonly disposing = new GameEvent<EventArgs, StorageContainer>()
  /** The `name` passed to `StorageDevice.openContainer`. */
  readonly displayName: string
  /** The device that stores this container. */
  readonly storageDevice: typeof StorageDevice
  readonly #store: ISaveStore
  readonly #storePath: string
  #isDisposed = false

  /** @internal */
  constructor(storageDevice: typeof StorageDevice, displayName: string, store: ISaveStore, storePath: string) {
    this.storageDevice = storageDevice
    this.displayName = displayName
    this.#store = store
    this.#storePath = storePath
  }

  /** The container's directory, for display to the player. */
  get path(): string {
    return this.#store.getDisplayPath(this.#storePath)
  }

  /** Whether `dispose` has been called. */
  get isDisposed(): boolean {
    return this.#isDisposed
  }

  /** Atomically writes `data` to the file `name`, and creates its parent directories. A string is encoded as UTF-8. */
  createFile(name: string, data: Uint8Array | string = ''): void {
    const label = 'StorageContainer.createFile: data'
    if (typeof data !== 'string' && !(data instanceof Uint8Array)) {
      throw new ArgumentException(`${label} must be a Uint8Array or a string, not ${formatValue(data)}`)
    }
    const bytes = typeof data === 'string' ? new TextEncoder().encode(checkWellFormed(label, data)) : data
    this.#callStore('createFile', name, (path) => this.#store.writeFile(path, bytes))
  }

  /** Returns the bytes of the file `name`. */
  openFile(name: string): Uint8Array {
    return this.#callStore('openFile', name, (path) => this.#store.readFile(path))
  }

  /** Decodes the file `name` as UTF-8, or as UTF-16 if it has a UTF-16 byte-order mark. The mark is removed. */
  readText(name: string): string {
    const bytes = this.#callStore('readText', name, (path) => this.#store.readFile(path))
    return this.#parseFile('readText', name, () => decodeText(bytes))
  }

  /** Atomically writes `value` as JSON. Throws before writing if JSON cannot represent `value` losslessly. */
  writeJson(name: string, value: unknown): void {
    const bytes = new TextEncoder().encode(serializeJson('StorageContainer.writeJson', value))
    this.#callStore('writeJson', name, (path) => this.#store.writeFile(path, bytes))
  }

  /** Parses the JSON file `name`. Returns `fallback`, if passed, for a missing file. A corrupt file always throws. */
  readJson<T = unknown>(name: string, fallback?: T): T
  readJson(name: string, ...fallback: unknown[]): unknown {
    const bytes = this.#callStore('readJson', name, (path) => {
      try {
        return this.#store.readFile(path)
      } catch (error) {
        const { code } = summarizeStoreError(error)
        if (fallback.length > 0 && (code === 'ENOENT' || code === 'ENOTDIR')) return undefined
        throw error
      }
    })
    return bytes ? this.#parseFile('readJson', name, () => parseJson(decodeText(bytes), loadCodec)) : fallback[0]
  }

  /** Whether the file `name` exists. */
  fileExists(name: string): boolean {
    return this.#callStore('fileExists', name, (path) => this.#store.hasEntry(path, 'file'))
  }

  /** Deletes a file, if it exists. */
  deleteFile(name: string): void {
    this.#callStore('deleteFile', name, (path) => this.#store.deleteEntry(path, 'file'))
  }

  /** Creates a directory and its parents. */
  createDirectory(name: string): void {
    this.#callStore('createDirectory', name, (path) => this.#store.createDirectory(path))
  }

  /** Whether the directory `name` exists. */
  directoryExists(name: string): boolean {
    return this.#callStore('directoryExists', name, (path) => this.#store.hasEntry(path, 'directory'))
  }

  /** Deletes a directory, if it exists. As in XNA, the directory must be empty. */
  deleteDirectory(name: string): void {
    this.#callStore('deleteDirectory', name, (path) => this.#store.deleteEntry(path, 'directory'))
  }

  /** Returns the sorted base names of the files that match `searchPattern`, such as `*.json` or `slots/save?.dat`. */
  getFileNames(searchPattern = '*'): string[] {
    return this.#listEntries('getFileNames', searchPattern, 'file')
  }

  /** Returns the sorted base names of the directories that match `searchPattern`. */
  getDirectoryNames(searchPattern = '*'): string[] {
    return this.#listEntries('getDirectoryNames', searchPattern, 'directory')
  }

  /** Closes the container. Writes are synchronous, so there is nothing to flush. */
  dispose(): void {
    if (this.#isDisposed) return
    this.#isDisposed = true
    this.disposing.raise(this, EventArgs.Empty)
  }

  /** The same as `dispose`. */
  [Symbol.dispose](): void {
    this.dispose()
  }

  /** Validates `name`, and runs `action` on its path in the store. */
  #callStore<T>(methodName: string, name: string | typeof CONTAINER_ROOT, action: (path: string) => T): T {
    const callName = `StorageContainer.${methodName}`
    if (this.#isDisposed) throw new ObjectDisposedException(`${callName}: the container is disposed. Open it again.`)
    const path = [this.#storePath, ...(name === CONTAINER_ROOT ? [] : splitSaveName(callName, name))].join('/')
    return withStorageErrorContext(callName, this.#describeEntry(name), () => action(path))
  }

  /** As in the errors of the store, only the `cause` has the absolute path. */
  #parseFile<T>(methodName: string, name: string, parse: () => T): T {
    try {
      return parse()
    } catch (error) {
      const cause = new SyntaxError(`${name} in ${this.path} is corrupt`)
      const message = `StorageContainer.${methodName}: ${this.#describeEntry(name)}: ${getErrorMessage(error)}`
      throw new StorageException(message, { cause })
    }
  }

  #describeEntry(name: string | typeof CONTAINER_ROOT): string {
    return `${name === CONTAINER_ROOT ? '' : `${name} in `}the container ${formatValue(this.displayName)}`
  }

  #listEntries(methodName: string, searchPattern: string, type: SaveEntryType): string[] {
    const segments = checkString(`StorageContainer.${methodName}: searchPattern`, searchPattern).split(/[/\\]/)
    const pattern = segments.pop()?.replace(/^(\*\.\*)?$/, '*') ?? ''
    const directory = segments.every((segment) => segment === '.') ? CONTAINER_ROOT : `${segments.join('/')}/`
    return this.#callStore(methodName, directory, (path) => this.#store.listEntries(path, type, pattern))
  }
}

/** Invalid bytes throw. As U+FFFD they would replace the player's text at the next save. */
function decodeText(bytes: Uint8Array): string {
  const byteOrderMark = (bytes[0] << 8) | bytes[1]
  const encoding = byteOrderMark === 0xfffe ? 'utf-16le' : byteOrderMark === 0xfeff ? 'utf-16be' : 'utf-8'
  return new TextDecoder(encoding, { fatal: true }).decode(bytes)
}
