import { dirname, parse, relative, sep } from 'node:path'
import type { GameIdentity } from '../../../native-platform/node/GameIdentity.ts'
import type { GameProject } from '../../../native-platform/node/GameProject.ts'
import { InvalidDataException } from '../../core/errors.ts'
import { RESERVED_DEVICE_NAME } from '../../core/fileNames.ts'
import { addRuntime } from './addRuntime.ts'
import { formatNodeLicense } from './licenses.ts'
import { getNode } from './native/getNode.ts'
import { getSystemRequirements } from './native/systemLibraries.ts'
import type { PackFile } from './PackFile.ts'
import { MANIFEST_FILE, type PackManifest } from './PackManifest.ts'
import type { PackTarget } from './PackTarget.ts'
import type { GamePlan } from './planGame.ts'
import { createLinuxProgram } from './program/createLinuxProgram.ts'
import { createMacosProgram } from './program/createMacosProgram.ts'
import { createWindowsProgram } from './program/createWindowsProgram.ts'
import type { Icon } from './program/Icon.ts'
import type { Program, ProgramOptions } from './program/Program.ts'

/** The files for one target, before they are written. */
export interface Pack extends Omit<Program, 'instructions'> {
  /** What the player's system must provide. */
  readonly requirements: string
}

/** Leaves room for an extension and a target's name within the 255 bytes of a file name. */
const MAX_FILE_NAME_LENGTH = 50
const MAX_APPLICATION_ID_LENGTH = 200
const INVALID_WINDOWS_NAME = /[\p{Cc}<>:"|?*\\]|[. ]$/u

const PROGRAM_FACTORIES: Partial<Record<string, (options: ProgramOptions) => Program>> = {
  win32: createWindowsProgram,
  darwin: createMacosProgram,
}

/** Adds Node.js, the runtime and the executable to `plan`. Writes only to the download cache. */
export async function createPack(
  project: GameProject,
  identity: GameIdentity,
  icon: Icon | undefined,
  plan: GamePlan,
): Promise<Pack> {
  const { contents } = plan
  const { target } = contents
  checkFileNames([...contents.files.keys()], target)
  const node = await getNode(target)
  const nodeLicense = formatNodeLicense(target.nodeVersion, node.license, contents.warnings)
  await addRuntime(contents, project.glDriver === 'angle')
  contents.addText(MANIFEST_FILE, JSON.stringify(createManifest(project, identity, plan)))
  const requirements = getSystemRequirements(node.executable, contents.files, target)
  for (const warning of requirements.warnings) contents.warnings.add(warning)

  const licenses = [nodeLicense, ...contents.licenses].join('')
  const { instructions, ...program } = (PROGRAM_FACTORIES[target.platform] ?? createLinuxProgram)({
    target,
    title: project.name,
    fileName: getProgramFileName(project),
    entryName: parse(project.file).name,
    applicationId: getApplicationId(identity.id),
    version: project.version,
    icon,
    nodeFile: node.executable,
    dataFiles: contents.files,
    licenses,
  })
  const readme = `${[project.name, project.version].join(' ').trim()}, for ${target.name}

${instructions}
To report a bug, run the game with --record FILE, and send that file. --help lists the other flags.

${requirements.text}

LICENSES.txt contains the licences of the software that is packed with the game.
`
  const files = new Map<string, PackFile>(program.files)
  files.set('README.txt', { data: readme }).set('LICENSES.txt', { data: licenses })
  return { ...program, files, requirements: requirements.text }
}

/** Returns the game's name as a file name that is valid on every system. */
export function getProgramFileName({ name }: GameProject): string {
  const words = name.replace(/[\p{Cc}<>:"|?*/\\\s]+/gu, ' ')
  const fileName = [...words]
    .slice(0, MAX_FILE_NAME_LENGTH)
    .join('')
    .replace(/^[. ]+|[. ]+$/g, '')
  return RESERVED_DEVICE_NAME.test(fileName) ? `Game ${fileName}` : fileName || 'Game'
}

/** Returns `gameId` in the characters that a desktop entry's name may have. */
function getApplicationId(gameId: string): string {
  return gameId
    .replace(/^[.-]|[^\w.-]/gu, (character) => (character === ' ' ? '-' : `_${character.codePointAt(0)?.toString(16)}`))
    .replace(/^-/, '_')
    .slice(0, MAX_APPLICATION_ID_LENGTH)
}

function createManifest(project: GameProject, identity: GameIdentity, plan: GamePlan): PackManifest {
  const { entry, configDirectory, modules } = plan.manifest
  // The packed game compares these with paths of its own system.
  const toTargetPath = (path: string) => path.replaceAll(sep, plan.contents.target.platform === 'win32' ? '\\' : '/')
  const convertModule = (module: PackManifest['modules'][string]) => ({
    ...module,
    compiledFile: module.compiledFile && toTargetPath(module.compiledFile),
    imports: Object.fromEntries(Object.entries(module.imports).map(([name, path]) => [name, toTargetPath(path)])),
  })
  return {
    title: project.name,
    version: project.version,
    id: identity.id,
    applicationId: getApplicationId(identity.id),
    legacyNames: identity.legacyNames,
    icon: project.icon && toTargetPath(relative(dirname(project.file), project.icon)),
    glDriver: project.glDriver,
    entry: toTargetPath(entry),
    configDirectory: toTargetPath(configDirectory),
    modules: Object.fromEntries(
      Object.entries(modules).map(([path, module]) => [toTargetPath(path), convertModule(module)]),
    ),
  }
}

/** Throws if the default file system of `target` cannot store each of `paths` as a separate file. */
function checkFileNames(paths: readonly string[], { name, platform }: PackTarget): void {
  if (platform !== 'win32' && platform !== 'darwin') return
  const pathsByKey = new Map<string, string>()
  for (const path of paths) {
    const isInvalid = (segment: string) => INVALID_WINDOWS_NAME.test(segment) || RESERVED_DEVICE_NAME.test(segment)
    if (platform === 'win32' && path.split(sep).some(isInvalid)) {
      throw new InvalidDataException(`${path} is not a valid path on ${name}. Rename or exclude the file.`)
    }
    const otherPath = pathsByKey.get(path.toLowerCase())
    if (otherPath) {
      throw new InvalidDataException(`${otherPath} and ${path} are the same file on ${name}. Rename or exclude one.`)
    }
    pathsByKey.set(path.toLowerCase(), path)
  }
}
