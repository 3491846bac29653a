import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** A directory that is created on the first read of `path`, and deleted recursively by `dispose`. */
export class TemporaryDirectory {
  #path: string | undefined

  get path(): string {
    this.#path ??= mkdtempSync(join(tmpdir(), 'cna-run-'))
    return this.#path
  }

  dispose(): void {
    if (this.#path) rmSync(this.#path, { recursive: true, force: true })
  }
}
