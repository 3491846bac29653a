import { dirname, join, relative } from 'node:path'
import { PlatformException } from '../../core/errors.ts'
import { formatPackageLicense } from './licenses.ts'
import { listPackageFiles } from './listPackageFiles.ts'
import { type NpmPackage, readPackageJson } from './NpmPackage.ts'
import { allowsTarget, isAddonForTarget, listTargetDependencies } from './native/platformPackages.ts'
import type { PackFile } from './PackFile.ts'
import type { PackTarget } from './PackTarget.ts'
import { toPosixRelative } from './paths.ts'

/** Lays out `node_modules` directories, without links, in which every importer resolves the version that it does now. */
class PackageTree {
  /** The packages whose files have not been added, each with its directory in the pack. */
  readonly pending: [string, NpmPackage][] = []
  /** The real paths of the packages that an importer does not list as optional. */
  readonly requiredDirectories = new Set<string>()
  /** Each package, by its directory in the pack. */
  readonly #packages = new Map<string, NpmPackage>()

  /** Adds `dependency` where code in the pack's `importerDirectory` resolves it, and returns its directory there. */
  add(dependency: NpmPackage, importerDirectory: string): string {
    if (!dependency.isOptional) this.requiredDirectories.add(dependency.directory)
    const getInstallPath = (directory: string) => join(directory, 'node_modules', dependency.name)
    let directory = importerDirectory
    while (directory !== '.' && !this.#packages.has(getInstallPath(directory))) directory = dirname(directory)
    const visible = this.#packages.get(getInstallPath(directory))
    if (visible?.directory === dependency.directory) return getInstallPath(directory)
    const path = getInstallPath(visible ? importerDirectory : '.')
    this.#packages.set(path, dependency)
    this.pending.push([path, dependency])
    return path
  }
}

/** The files of a pack's data directory, which every path here is relative to. */
export class PackContents {
  readonly target: PackTarget
  readonly files = new Map<string, PackFile>()
  /** The sections of LICENSES.txt. */
  readonly licenses = new Set<string>()
  readonly warnings = new Set<string>()
  readonly packageTree = new PackageTree()

  constructor(target: PackTarget) {
    this.target = target
  }

  addCopy(path: string, source: string): void {
    this.files.set(path, { source })
  }

  addText(path: string, text: string): void {
    this.files.set(path, { data: text })
  }

  /**
   * Adds the files that `shouldCopy` accepts from each package that is new in `packageTree`, and from its dependencies.
   * Returns their names. Throws if a package that is not optional cannot run on the target.
   */
  async addPendingPackages(shouldCopy: (specifier: string) => boolean = () => true): Promise<string[]> {
    const { target, packageTree } = this
    const names = new Set<string>()
    const problems = new Map<NpmPackage, string>()
    // The iterator also visits the added dependencies: breadth first, so that none shadows a resolved package.
    for (const [directory, dependency] of packageTree.pending) {
      const { os, cpu, libc } = readPackageJson(dependency.directory)
      if (!target.usesHostAddons && !allowsTarget({ os, cpu, libc }, target)) {
        problems.set(dependency, `its package.json has ${JSON.stringify({ os, cpu, libc })}`)
        continue
      }
      const packageFiles = await listPackageFiles(dependency)
      const { foreignFiles, problem } = this.checkAddons(packageFiles, dependency.directory)
      const dependencies = await listTargetDependencies(dependency.directory, target, dependency.lockDirectory)
      const hasDownloadedVariant = dependencies.some(({ lockDirectory }) => lockDirectory)
      if (problem && !hasDownloadedVariant) {
        problems.set(dependency, problem)
        continue
      }
      for (const file of packageFiles) {
        const path = join(directory, relative(dependency.directory, file))
        if (foreignFiles.includes(file)) this.files.delete(path)
        else if (shouldCopy(`${dependency.name}/${toPosixRelative(dependency.directory, file)}`))
          this.addCopy(path, file)
      }
      this.licenses.add(formatPackageLicense(dependency, packageFiles))
      names.add(dependency.name)
      for (const next of dependencies) packageTree.add(next, directory)
    }
    packageTree.pending.length = 0
    for (const [{ name, directory }, problem] of problems) {
      const message = `${name} has no binary for ${target.name}: ${problem}.`
      if (packageTree.requiredDirectories.has(directory)) throw new PlatformException(message)
      this.warnings.add(`${message} The package is optional, and is not packed.`)
    }
    return [...names]
  }

  /** Returns the addons in `files` that the target cannot load, and a `problem` if it can load none of them. */
  checkAddons(files: readonly string[], directory: string): { foreignFiles: string[]; problem?: string } {
    const { target } = this
    const addonFiles = target.usesHostNode ? [] : files.filter((file) => file.endsWith('.node'))
    const foreignFiles = addonFiles.filter((file) => !isAddonForTarget(file, toPosixRelative(directory, file), target))
    if (foreignFiles.length === 0 || foreignFiles.length < addonFiles.length) return { foreignFiles }
    const paths = foreignFiles.map((file) => toPosixRelative(directory, file)).join(', ')
    return { foreignFiles, problem: `Node.js ${target.nodeVersion} on that system cannot load ${paths}` }
  }
}
