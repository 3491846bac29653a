import { existsSync } from 'node:fs'
import { basename, dirname, join, posix } from 'node:path'
import { requireLazily } from '../../../native-platform/node/packageFiles.ts'
import { isHiddenOrNodeModules, listFiles } from '../files.ts'
import { type NpmPackage, type PackageJson, readPackageJson } from './NpmPackage.ts'
import { isPack } from './PackManifest.ts'
import { isEscapingLink, isInside, listAncestors, toPosixRelative } from './paths.ts'

/** The signature of npm-packlist. `tree` is the part of an Arborist node that it reads. */
type Packlist = (
  tree: { path: string; package: PackageJson; isProjectRoot: true },
  options: { prefix?: string; workspaces: string[] },
) => Promise<string[]>

const NEVER_PACKED_NAME = /^(node_modules|\.git|\.env.*|\.npmrc)$/
/** node-gyp's intermediate files, which contain absolute paths of this machine. */
const NODE_GYP_OUTPUT = /^build\/(config\.gypi|Makefile|[^/]*\.(mk|Makefile)|(Release|Debug)\/(\.deps|obj(\.target)?))$/

/** The absolute paths of the files that a package publishes, with what its install scripts have built. */
export async function listPackageFiles({ directory, isLocal }: NpmPackage): Promise<string[]> {
  if (isLocal) return listPublishedFiles(directory)
  const usesNodeGyp = existsSync(join(directory, 'binding.gyp'))
  return listFiles(
    directory,
    (path) =>
      NEVER_PACKED_NAME.test(basename(path)) ||
      (usesNodeGyp && NODE_GYP_OUTPUT.test(toPosixRelative(directory, path))) ||
      isEscapingLink(directory, path),
  )
}

/** The files that `npm pack` would include from `directory`, except earlier packs, and hidden files that `files` does not name. */
async function listPublishedFiles(directory: string): Promise<string[]> {
  const { files, main, bin } = readPackageJson(directory)
  // npm normalizes these fields before it lists the files.
  const binaries = Object.entries(typeof bin === 'string' ? { bin } : (bin ?? {}))
  const manifest = {
    files: Array.isArray(files) ? files : undefined,
    main: typeof main === 'string' ? posix.normalize(main) : undefined,
    bin: Object.fromEntries(binaries.map(([name, path]) => [name, posix.normalize(path)])),
  }
  // A workspace also obeys the ignore files between it and the root of its monorepo.
  const prefix = listAncestors(dirname(directory)).find(
    (ancestor) => existsSync(join(ancestor, 'pnpm-workspace.yaml')) || readPackageJson(ancestor).workspaces,
  )
  const packlist: Packlist = requireLazily('npm-packlist')
  const names = await packlist(
    { path: directory, package: manifest, isProjectRoot: true },
    { prefix, workspaces: [directory] },
  )
  const namedSegments = new Set(manifest.files?.flatMap((entry: string) => entry.split('/')))
  const isExcluded = (path: string) =>
    (isHiddenOrNodeModules(path) && !namedSegments.has(basename(path))) || isPack(path)
  return names
    .map((name) => join(directory, name))
    .filter((file) => !listAncestors(file).some((path) => !isInside(path, directory) && isExcluded(path)))
}
