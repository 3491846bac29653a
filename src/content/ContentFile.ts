import { InvalidDataException } from '../core/errors.ts'
import { throwIfGitLfsPointer } from '../formats/identifyFormat.ts'
import { decodeText } from '../formats/text.ts'
import { getHost } from '../platform/currentHost.ts'
import { ContentLoadException } from './ContentLoadException.ts'
import { describeMissingFile } from './describeMissingFile.ts'
import { findFile, getDirectoryName, resolvePath } from './findFile.ts'
import type { LoadOptions } from './LoadOptions.ts'

const MAX_FILE_SIZE = 2 ** 30

/** An asset's file, or one of its dependencies. The file is read on first access to `bytes` or `text`. */
export class ContentFile {
  /** The absolute path. */
  readonly path: string
  /** The options passed to `load`. */
  readonly options: LoadOptions
  /** @internal Set on the first read, or by the constructor if the bytes do not come from `path`. */
  cachedBytes: Uint8Array | undefined

  /** @internal */
  constructor(path: string, options: LoadOptions = {}, cachedBytes?: Uint8Array) {
    this.path = path
    this.options = options
    this.cachedBytes = cachedBytes
  }

  /** The whole file, which may be up to 1 GiB. */
  get bytes(): Uint8Array {
    if (!this.cachedBytes) {
      const { files } = getHost()
      const size = files.stat(this.path)?.size ?? 0
      if (size > MAX_FILE_SIZE)
        throw new InvalidDataException(`the file has ${size} bytes, and the limit is ${MAX_FILE_SIZE}`)
      const bytes = files.readFile(this.path)
      throwIfGitLfsPointer(bytes)
      this.cachedBytes = bytes
    }
    return this.cachedBytes
  }

  /** The file as text, from UTF-8 or UTF-16, without a byte-order mark and with every line ending as `\n`. */
  get text(): string {
    return decodeText(this.bytes).replace(/\r\n?/g, '\n')
  }
}

/** Resolves the files that an asset references. A decode step has no `LoadContext`, and uses this class directly. */
export class AssetDependencyResolver {
  /** The asset's own file and every dependency found. A change to any of these files reloads the asset. */
  readonly paths: Set<string>
  readonly #directory: string
  readonly #file: ContentFile

  constructor(file: ContentFile) {
    this.#file = file
    this.#directory = getDirectoryName(file.path)
    this.paths = new Set([file.path])
  }

  find(name: string): ContentFile | null {
    const path = findFile(this.#directory, resolvePath(this.#directory, name))
    if (!path) return null
    this.paths.add(path)
    return new ContentFile(path, this.#file.options)
  }

  open(name: string): ContentFile {
    const file = this.find(name)
    if (file) return file
    const reason = describeMissingFile(this.#directory, resolvePath(this.#directory, name))
    throw new ContentLoadException(`the asset needs "${name}", but ${reason}`)
  }
}
