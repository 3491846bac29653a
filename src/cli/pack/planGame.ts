import { dirname, join, relative, sep } from 'node:path'
import type { GameProject } from '../../../native-platform/node/GameProject.ts'
import { getPackageFilePath } from '../../../native-platform/node/packageFiles.ts'
import { PlatformException } from '../../core/errors.ts'
import { TYPESCRIPT_FILE } from '../files.ts'
import { UsageError } from '../UsageError.ts'
import type { GameModule } from './compileModule.ts'
import { DeclaredFiles } from './DeclaredFiles.ts'
import { GitIgnore } from './GitIgnore.ts'
import { ModuleGraph } from './ModuleGraph.ts'
import { findPackageScope, readPackageJson } from './NpmPackage.ts'
import { listTargetDependencies } from './native/platformPackages.ts'
import { PackContents } from './PackContents.ts'
import type { PackedModule, PackManifest } from './PackManifest.ts'
import { PackReport } from './PackReport.ts'
import type { PackTarget } from './PackTarget.ts'
import { isInside, listAncestors } from './paths.ts'
import { reportOmittedFiles } from './reportOmittedFiles.ts'
import { reportSystemFonts } from './reportSystemFonts.ts'

/** The game's part of a pack: everything but Node.js and the runtime. */
export interface GamePlan {
  readonly contents: PackContents
  readonly manifest: Pick<PackManifest, 'entry' | 'configDirectory' | 'modules'>
  /** The absolute paths of the declared files and of the imported JSON files. */
  readonly dataFiles: readonly string[]
  /** The absolute paths of the modules that only a computed import matched. */
  readonly patternMatches: readonly string[]
  readonly packageNames: readonly string[]
  readonly warnings: readonly string[]
}

const GAME_DIRECTORY = 'game'
const COMPILED_DIRECTORY = 'compiled'

/** Selects what `project` declares, and nothing else. Writes nothing. */
export async function planGame(project: GameProject, target: PackTarget): Promise<GamePlan> {
  const gameDirectory = dirname(project.file)
  const scope = findPackageScope(gameDirectory)
  // The samples are inside the cna-run package, which is not their project.
  const projectDirectory = scope && scope !== dirname(getPackageFilePath('package.json')) ? scope : gameDirectory
  const gitIgnore = new GitIgnore(gameDirectory)
  const report = new PackReport(project, gitIgnore)
  const declared = new DeclaredFiles(project, report)
  const graph = new ModuleGraph(project.file, declared, gitIgnore, report, target.nodeVersion)
  await graph.build()
  reportOmittedFiles({ graph, declared, report, gameDirectory, projectDirectory })
  reportSystemFonts(declared.files, report)

  const ownModules = [...graph.modules.keys()].filter((file) => !graph.findOwner(file))
  const ownFiles = [...new Set([...ownModules, ...declared.files, ...graph.linkedWorkerScripts.keys()])]
  const contents = new PackContents(target)
  const { problem } = contents.checkAddons(ownFiles, project.configDirectory)
  if (problem) throw new PlatformException(`The game has no binary for ${target.name}: ${problem}.`)
  const layout = new GameLayout(contents, graph, project.configDirectory, ownFiles)
  const entry = layout.getPackPath(project.file)
  for (const file of declared.files) contents.addCopy(layout.getPackPath(file), file)
  layout.addModule(project.file, entry)
  for (const [file, realFile] of [...graph.declaredScripts, ...graph.linkedWorkerScripts]) {
    layout.addModule(realFile, layout.getPackPath(file))
  }
  // The game may load a dependency by a name that is only known at run time.
  for (const dependency of await listTargetDependencies(projectDirectory, target)) {
    contents.packageTree.add(dependency, dirname(entry))
  }
  const packageNames = await contents.addPendingPackages()

  return {
    contents,
    manifest: { entry, configDirectory: layout.getPackPath(project.configDirectory), modules: layout.modules },
    dataFiles: [...declared.files, ...ownModules.filter((file) => file.endsWith('.json'))],
    patternMatches: [...graph.patternMatches],
    packageNames,
    warnings: report.formatMessages((path) => graph.modules.has(path) || declared.isCovered(path)),
  }
}

/** Assigns pack paths. The game's files keep their relative positions, and a package's files stay in the package. */
class GameLayout {
  readonly contents: PackContents
  readonly modules: Record<string, PackedModule> = {}
  readonly #graph: ModuleGraph
  readonly #root: string

  constructor(contents: PackContents, graph: ModuleGraph, configDirectory: string, files: readonly string[]) {
    this.contents = contents
    this.#graph = graph
    const scriptDirectories = new Set(files.filter((file) => /\.[cm]?js$/.test(file)).map((file) => dirname(file)))
    const scopes = [...new Set([...scriptDirectories].flatMap((directory) => findPackageScope(directory) ?? []))]
    const paths = [...files, ...scopes.filter((scope) => readPackageJson(scope).imports)]
    const root = listAncestors(configDirectory).find((directory) => paths.every((path) => isInside(directory, path)))
    if (!root) throw new UsageError(`cannot pack files from another drive than that of ${configDirectory}`)
    this.#root = root
    // Without this, Node.js would read a package.json from the directories around the pack.
    this.contents.addText('package.json', '{}\n')
    // Node.js needs two fields of package.json to load JavaScript. The others may be private.
    for (const scope of scopes) {
      const { type, imports } = readPackageJson(scope)
      const directory = isInside(root, scope) ? this.getPackPath(scope) : '.'
      this.contents.addText(join(directory, 'package.json'), `${JSON.stringify({ type, imports })}\n`)
    }
  }

  /** The pack path of a file or directory that belongs to no package. */
  getPackPath(path: string): string {
    return join(GAME_DIRECTORY, relative(this.#root, path))
  }

  /** Adds the module in `file` at `packPath`, and then what it imports. */
  addModule(file: string, packPath: string): void {
    const pending = [{ file, packPath }]
    for (const { file, packPath } of pending) {
      const module = this.#graph.modules.get(file)
      if (!module || Object.hasOwn(this.modules, packPath)) continue
      for (const dependency of module.packages) this.contents.packageTree.add(dependency, dirname(packPath))
      const imports: [string, string][] = []
      for (const [specifier, target] of module.imports) {
        if (!this.#graph.modules.has(target)) continue
        const targetPath = this.#getImportPath(target, module, packPath)
        imports.push([specifier, targetPath])
        pending.push({ file: target, packPath: targetPath })
      }
      const compiledFile = module.code === undefined ? undefined : join(COMPILED_DIRECTORY, `${packPath}.js`)
      if (compiledFile) this.contents.addText(compiledFile, module.code ?? '')
      // `require` bypasses the module hooks, and reads JavaScript and JSON from their own files.
      if (!TYPESCRIPT_FILE.test(file)) this.contents.addCopy(packPath, file)
      this.modules[packPath] = { compiledFile, format: module.format, imports: Object.fromEntries(imports) }
    }
  }

  #getImportPath(target: string, importer: GameModule, importerPath: string): string {
    const owner = this.#graph.findOwner(target)
    if (!owner) return this.getPackPath(target)
    if (owner === this.#graph.findOwner(importer.file) && importerPath.split(sep).includes('node_modules')) {
      return join(dirname(importerPath), relative(dirname(importer.file), target))
    }
    return join(this.contents.packageTree.add(owner, dirname(importerPath)), relative(owner.directory, target))
  }
}
