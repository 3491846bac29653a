import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, relative, sep } from 'node:path'

/** The sources that are compiled before they run. A pack contains only their compiled form. */
export const TYPESCRIPT_FILE = /\.([cm]?ts|[jt]sx)$/

/** Every file at or under `path`, in sorted order, except entries that `shouldSkip` accepts. Follows symbolic links. */
export function listFiles(path: string, shouldSkip: (path: string) => boolean = () => false): string[] {
  return [...walkFiles(path, shouldSkip)]
}

/** The lazy form of `listFiles`. */
export function* walkFiles(
  path: string,
  shouldSkip: (path: string) => boolean,
  ancestors: readonly string[] = [],
): Generator<string> {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (stats?.isFile()) yield path
  if (!stats?.isDirectory()) return
  const realPath = realpathSync(path)
  // A symbolic link may point to one of its ancestors.
  if (ancestors.includes(realPath)) return
  for (const name of readdirSync(path).sort()) {
    const entry = join(path, name)
    if (!shouldSkip(entry)) yield* walkFiles(entry, shouldSkip, [...ancestors, realPath])
  }
}

/** Whether `path` is hidden, as `.git` and `.env` are, or is a `node_modules` directory. */
export function isHiddenOrNodeModules(path: string): boolean {
  return /^\.|^node_modules$/.test(basename(path))
}

/** Whether `file` is in an installed package. The game in `gameDirectory` may itself be inside a `node_modules`. */
export function isDependency(file: string, gameDirectory: string): boolean {
  return relative(gameDirectory, file).split(sep).includes('node_modules')
}

/** The path of `name` in `directory` or in its nearest ancestor that contains `name`. */
export function findNearestFile(directory: string, name: string): string | undefined {
  const file = join(directory, name)
  if (existsSync(file)) return file
  return dirname(directory) === directory ? undefined : findNearestFile(dirname(directory), name)
}
