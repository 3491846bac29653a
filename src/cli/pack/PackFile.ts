import { readFileSync } from 'node:fs'
import { join } from 'node:path'

/** A file of a pack: a copy of `source`, or `data`. A copy is also executable if `source` is. */
export type PackFile = ({ readonly source: string } | { readonly data: string | Uint8Array }) & {
  readonly isExecutable?: boolean
}

export function readPackFile(file: PackFile): Buffer {
  return 'source' in file ? readFileSync(file.source) : Buffer.from(file.data)
}

/** Returns the entries of `files` with their paths under `directory`. */
export function prefixPaths(directory: string, files: ReadonlyMap<string, PackFile>): [string, PackFile][] {
  return [...files].map(([path, file]) => [join(directory, path), file])
}
