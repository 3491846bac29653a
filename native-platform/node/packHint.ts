import { isAbsolute, relative, sep } from 'node:path'
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads'

/** The absolute paths of the pack that is running. */
export interface PackLocation {
  /** The directory of the executable. */
  readonly packDirectory: string
  /** The pack's counterpart of the directory that `assets` globs are relative to. */
  readonly configDirectory: string
}

const ENVIRONMENT_KEY = 'cna-run:pack'

/** Marks the process as a packed game. Worker threads that start later inherit `location`. */
export function setPackLocation(location: PackLocation): void {
  setEnvironmentData(ENVIRONMENT_KEY, location)
}

export function getPackLocation(): PackLocation | undefined {
  return getEnvironmentData(ENVIRONMENT_KEY) as PackLocation | undefined
}

/** The cna.json line that declares `globs`. */
export function formatAssetsLine(globs: readonly string[]): string {
  return `"assets": [${globs.map((glob) => JSON.stringify(glob)).join(', ')}]`
}

/**
 * Returns the lines to append to an error about the missing file at the absolute `path`, which may end in a wildcard.
 * Empty unless a pack is running and `path` is inside `packDirectory`.
 */
export function getPackHint(path: string): string {
  const location = getPackLocation()
  if (!location) return ''
  const pathInPack = relative(location.packDirectory, path)
  const segments = pathInPack.split(sep)
  if (segments[0] === '..' || isAbsolute(pathInPack)) return ''
  const advice = segments.includes('node_modules')
    ? `add it to "files" in its package's package.json and pack again.`
    : `add this to cna.json and pack again:\n  ${formatAssetsLine([relative(location.configDirectory, path).replaceAll(sep, '/')])}`
  return `\nA pack contains only declared files. If this file exists in the project, ${advice}`
}
