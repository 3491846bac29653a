import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { checkString } from '../../core/checks.ts'
import { ArgumentException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import { checkObject } from '../../core/validators.ts'
import { splitSaveName } from '../../storage/saveNames.ts'
import { listPrefixes } from './SaveModel.ts'

/** A snapshot of a save directory: base64 contents by relative path. A path that ends in `/` is a directory. */
export type Version1Saves = Readonly<Record<string, string>>

const MAX_DIRECTORY_DEPTH = 64

/** Validates the untrusted paths in `saves`, since `restoreVersion1Saves` writes them to disk. */
export function checkVersion1Saves(label: string, saves: Version1Saves): void {
  for (const [name, contents] of Object.entries(checkObject(label, saves))) {
    checkString(`${label}[${formatValue(name)}]`, contents)
    const segments = splitSaveName(label, name)
    if (segments.length > MAX_DIRECTORY_DEPTH || segments.join('/') !== name.replace(/\/$/, '')) {
      throw new ArgumentException(`${label}: ${formatValue(name)} is not a normalised path`)
    }
    if (listPrefixes(name).some((prefix) => prefix !== name && Object.hasOwn(saves, prefix))) {
      throw new ArgumentException(`${label}: ${formatValue(name)} is inside a file`)
    }
  }
}

/** Writes `saves` into `root`, and returns `root`. */
export function restoreVersion1Saves(saves: Version1Saves, root: string): string {
  for (const [name, contents] of Object.entries(saves)) {
    const path = join(root, name)
    mkdirSync(name.endsWith('/') ? path : dirname(path), { recursive: true })
    if (!name.endsWith('/')) writeFileSync(path, Buffer.from(contents, 'base64'))
  }
  return root
}
