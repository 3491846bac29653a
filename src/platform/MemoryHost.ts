import { basename, dirname, join, relative, resolve } from 'pathe'
import { type ByteSource, createMemorySource } from '../core/bytes.ts'
import { NotSupportedException } from '../core/errors.ts'
import type { CodecLoader, Codecs } from './Codecs.ts'
import type { DirectoryEntry, FileStatus, IEnvironment, IFileSystem, IHost, IWorkers } from './IHost.ts'

/**
 * A host with no runtime dependencies. The constructor receives the files and codecs; there are no workers or saves.
 * The game's directory is `/`.
 */
export class MemoryHost implements IHost {
  readonly files: IFileSystem
  readonly loadCodec: CodecLoader
  readonly workers: IWorkers = {
    createContentWorker: () => undefined,
    decodeSound: () => throwUnsupported('sound decoder'),
    decodeSoundAsync: async () => throwUnsupported('sound decoder'),
    openSong: () => throwUnsupported('sound decoder'),
  }
  readonly environment: IEnvironment = {
    getArguments: () => [],
    createTitle: () => ({ name: 'game', directory: '/', createSaveStore: () => throwUnsupported('save store') }),
    getVariable: () => undefined,
    getWorkingDirectory: () => '/',
    getFontDirectories: () => [],
    resolvePackageFile: (path) => join('/node_modules/cna-run', path),
    getMonotonicTime: () => Date.now(),
    scheduleTask: (callback) => void setTimeout(callback),
    asyncContext: undefined,
  }

  /** @param files The bytes of each file, by its path from the game's directory. */
  constructor(files: Readonly<Record<string, Uint8Array>> = {}, codecs: Partial<Codecs> = {}) {
    this.files = new MemoryFileSystem(files)
    this.loadCodec = (name) => codecs[name] ?? throwUnsupported(`"${name}" codec`)
  }
}

function throwUnsupported(feature: string): never {
  throw new NotSupportedException(`This host has no ${feature}`)
}

class MemoryFileSystem implements IFileSystem {
  readonly path = { sep: '/', resolve, join, relative, dirname, basename }
  readonly #files = new Map<string, Uint8Array>()
  readonly #directories = new Map<string, DirectoryEntry[]>([['/', []]])

  constructor(files: Readonly<Record<string, Uint8Array>>) {
    for (const [name, bytes] of Object.entries(files)) {
      const path = join('/', name)
      this.#files.set(path, bytes)
      this.#addEntry(path, 'file')
    }
  }

  stat(path: string): FileStatus | undefined {
    const bytes = this.#files.get(path)
    if (!bytes && !this.#directories.has(path)) return undefined
    return { type: bytes ? 'file' : 'directory', size: bytes?.length ?? 0, version: '', changeTime: 0, resolution: 0 }
  }

  readFile(path: string): Uint8Array {
    return this.#getBytes(path).slice()
  }

  openFile(path: string): ByteSource & Disposable {
    return { ...createMemorySource(this.#getBytes(path)), [Symbol.dispose]() {} }
  }

  readDirectory(path: string): readonly DirectoryEntry[] | undefined {
    return this.#directories.get(path)
  }

  getCanonicalPath(path: string): string {
    return path
  }

  convertFileUrl(url: string): string {
    return decodeURIComponent(new URL(url).pathname)
  }

  getMissingFileHint(): string {
    return ''
  }

  #addEntry(path: string, type: DirectoryEntry['type']): void {
    const parent = dirname(path)
    if (!this.#directories.has(parent)) {
      this.#directories.set(parent, [])
      this.#addEntry(parent, 'directory')
    }
    this.#directories.get(parent)?.push({ name: basename(path), type })
  }

  #getBytes(path: string): Uint8Array {
    const bytes = this.#files.get(path)
    if (!bytes) throw Object.assign(new Error(`ENOENT: no such file, ${path}`), { code: 'ENOENT' })
    return bytes
  }
}
