import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { getErrorMessage, InvalidDataException } from '../../core/errors.ts'
import { findNearestFile } from '../files.ts'

/** A package that is found through a `node_modules` directory. */
export interface NpmPackage {
  /** The name in import specifiers. */
  readonly name: string
  /** The real path of the package. */
  readonly directory: string
  /** True for a link to a working directory or a copy of one, which may contain files that npm would not publish. */
  readonly isLocal: boolean
  /** Whether the importer lists the package under `optionalDependencies`. */
  readonly isOptional: boolean
  /** Set for a package that `pack` downloaded: a directory in the project whose lock file applies. */
  readonly lockDirectory?: string
}

/** The parts of a package.json that packing reads. */
export interface PackageJson {
  readonly name?: string
  readonly version?: string
  readonly os?: string | readonly string[]
  readonly cpu?: string | readonly string[]
  readonly libc?: string | readonly string[]
  readonly license?: string
  readonly author?: string | { readonly name?: string }
  readonly type?: string
  readonly imports?: unknown
  readonly main?: string
  readonly bin?: string | Record<string, string>
  readonly files?: readonly string[]
  readonly workspaces?: unknown
  /** Only in package-lock.json. */
  readonly packages?: unknown
  readonly dependencies?: Record<string, string>
  readonly devDependencies?: Record<string, string>
  readonly optionalDependencies?: Record<string, string>
  readonly peerDependencies?: Record<string, string>
}

/** A version range that names a directory. Yarn 1 installs a `file:` directory by copying all of it. */
const DIRECTORY_RANGE = /^((file|link|portal|workspace):|[./])(?!.*\.(tgz|tar|tar\.gz)$)/

/** The package.json in `directory`, or an empty object if there is none. */
export function readPackageJson(directory: string, fileName = 'package.json'): PackageJson {
  const file = join(directory, fileName)
  try {
    // The decoder drops the byte order mark that editors on Windows may write.
    return existsSync(file) ? (JSON.parse(new TextDecoder().decode(readFileSync(file))) ?? {}) : {}
  } catch (cause) {
    throw new InvalidDataException(`${file}: ${getErrorMessage(cause)}`, { cause })
  }
}

/** The directory of the nearest package.json at or above `directory`. */
export function findPackageScope(directory: string): string | undefined {
  const manifestFile = findNearestFile(directory, 'package.json')
  return manifestFile && dirname(manifestFile)
}

/** The package that `specifier` names for code in `directory`. Never cna-run: a game has only one copy of it. */
export function findPackage(specifier: string, directory: string): NpmPackage | undefined {
  const name = /^(@[^/]+\/)?[^./][^/]*/.exec(specifier)?.[0]
  const manifestFile =
    name && name !== 'cna-run' && findNearestFile(directory, join('node_modules', name, 'package.json'))
  if (!manifestFile) return undefined
  const realDirectory = realpathSync(dirname(manifestFile))
  const importer = readPackageJson(findPackageScope(directory) ?? directory)
  const range = { ...importer.devDependencies, ...importer.optionalDependencies, ...importer.dependencies }[name]
  const isLocal = !realDirectory.split(sep).includes('node_modules') || DIRECTORY_RANGE.test(range ?? '')
  return { name, directory: realDirectory, isLocal, isOptional: importer.optionalDependencies?.[name] !== undefined }
}

/** The installed packages that the package.json in `directory` needs at run time. */
export function listDependencies(directory: string): NpmPackage[] {
  const { dependencies, optionalDependencies, peerDependencies } = readPackageJson(directory)
  const names = Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies })
  return names.flatMap((name) => findPackage(name, directory) ?? [])
}
