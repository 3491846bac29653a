import { accessSync, constants, existsSync, lstatSync, realpathSync } from 'node:fs'
import { dirname, isAbsolute, relative, sep } from 'node:path'
import { isHiddenOrNodeModules, walkFiles } from '../files.ts'
import { isPack } from './PackManifest.ts'

/** Whether `path` is `directory` or is under it. */
export function isInside(directory: string, path: string): boolean {
  const relativePath = relative(directory, path)
  return relativePath.split(sep)[0] !== '..' && !isAbsolute(relativePath)
}

/** `path` relative to `directory`, with forward slashes. */
export function toPosixRelative(directory: string, path: string): string {
  return relative(directory, path).replaceAll(sep, '/')
}

/** `directory` and every directory above it, nearest first. */
export function listAncestors(directory: string): string[] {
  return dirname(directory) === directory ? [directory] : [directory, ...listAncestors(dirname(directory))]
}

export function isSymbolicLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true
}

/** Whether `path` is a symbolic link whose target is missing, outside `directory`, or hidden inside it. */
export function isEscapingLink(directory: string, path: string): boolean {
  if (!isSymbolicLink(path)) return false
  if (!existsSync(path)) return true
  const [realDirectory, target] = [realpathSync(directory), realpathSync(path)]
  return !isInside(realDirectory, target) || relative(realDirectory, target).split(sep).some(isHiddenOrNodeModules)
}

/** The readable files that declaring the file or directory `path` would add to a pack. */
export function walkVisibleFiles(path: string): Iterable<string> {
  const shouldSkip = (entry: string) =>
    isHiddenOrNodeModules(entry) || !isReadable(entry) || isEscapingLink(path, entry) || isPack(entry)
  return isReadable(path) ? walkFiles(path, shouldSkip) : []
}

function isReadable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK)
    return true
  } catch {
    return false
  }
}
