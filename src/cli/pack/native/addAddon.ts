import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { basename, dirname, join, posix } from 'node:path'
import { type AddonName, addons, hostTarget } from '../../../../native-platform/addons/addons.ts'
import { downloadAddon } from '../../../../native-platform/addons/downloadAddon.ts'
import { ensureAddons } from '../../../../native-platform/addons/ensureAddons.ts'
import { loadAddon } from '../../../../native-platform/addons/loadAddon.ts'
import { getCommandOutput } from '../../../../native-platform/addons/systemPackages.ts'
import { PlatformException } from '../../../core/errors.ts'
import { listFiles } from '../../files.ts'
import { formatLicenseSection, getShippedLicense } from '../licenses.ts'
import type { PackContents } from '../PackContents.ts'
import type { PackTarget } from '../PackTarget.ts'
import { isEscapingLink } from '../paths.ts'
import { convertRunpathToRpath, readBinary } from './Binary.ts'
import { isBinaryForTarget, isSystemLibrary } from './systemLibraries.ts'

/** ANGLE loads this by name. Windows includes it, and Microsoft's terms apply to a copy, so it is not packed. */
const DIRECT3D_COMPILER = /^d3dcompiler_\d+\.dll$/i
/** Some distributions' libSDL2 is sdl2-compat, which opens this library at run time. */
const SDL3_LIBRARY = 'libSDL3.so.0'

/** Adds a native addon and its libraries under `modulesDirectory`, where `loadAddon` searches first. */
export async function addAddon(contents: PackContents, name: AddonName, modulesDirectory: string): Promise<void> {
  const { target } = contents
  const { packageName, version, file } = addons[name]
  const addonFile = await getAddonFile(name, target)
  const sourceDirectory = dirname(addonFile)
  const getPackPath = (fileName: string) => join(modulesDirectory, packageName, 'dist', fileName)
  contents.addText(join(modulesDirectory, packageName, 'package.json'), JSON.stringify({ name: packageName, version }))
  const licenseNames = name === 'sdl' ? ['sdl', 'libsdl'] : [name]
  contents.licenses.add(formatLicenseSection(`${packageName} ${version}`, licenseNames.map(getShippedLicense)))

  // A release has each library under several names, as symbolic links. Only the names that are imported are packed.
  const sources = new Map<string, string>([[file, addonFile]])
  if (target.platform === 'win32') {
    const isNeededDll = (path: string) => /\.dll$/i.test(path) && !DIRECT3D_COMPILER.test(basename(path))
    const dllFiles = listFiles(sourceDirectory, (path) => !isNeededDll(path) || isEscapingLink(sourceDirectory, path))
    for (const dllFile of dllFiles) sources.set(basename(dllFile), dllFile)
  }
  let systemPaths: Map<string, string> | undefined
  for (const source of sources.values()) {
    const binary = readBinary(source)
    if (!isBinaryForTarget(binary, target)) {
      if (target.usesHostAddons) continue
      throw new PlatformException(
        `${source} is not a ${target.name} binary. Delete ${sourceDirectory} to download ${packageName} again.`,
      )
    }
    const isSdlCompat = basename(source).startsWith('libSDL2') && readFileSync(source).includes(`${SDL3_LIBRARY}\0`)
    for (const library of isSdlCompat ? [...binary.libraries, SDL3_LIBRARY] : binary.libraries) {
      const libraryName = posix.basename(library)
      if (sources.has(libraryName) || posix.isAbsolute(library) || isSystemLibrary(library, target.platform)) continue
      const sibling = join(sourceDirectory, libraryName)
      if (existsSync(sibling) && !isEscapingLink(sourceDirectory, sibling)) sources.set(libraryName, sibling)
      else if (target.usesHostAddons && target.platform === 'linux') {
        systemPaths ??= resolveSystemLibraries(addonFile)
        const systemPath = systemPaths.get(library) ?? join(dirname(source), library)
        if (!existsSync(systemPath)) continue
        sources.set(libraryName, systemPath)
        addSystemLicense(contents, systemPath)
      }
    }
  }
  for (const [fileName, source] of sources) contents.addCopy(getPackPath(fileName), source)
  // The addon's search path is `$ORIGIN`. A distribution's SDL has none, and inherits only a DT_RPATH.
  if (systemPaths) contents.files.set(getPackPath(file), { data: convertRunpathToRpath(readFileSync(addonFile)) })
}

async function getAddonFile(name: AddonName, target: PackTarget): Promise<string> {
  // Unlike the SDL addon, the ANGLE addon loads only in the Node.js version that it was built for.
  if (!target.usesHostAddons || (name === 'gl' && target.abi !== hostTarget.abi)) {
    return join(await downloadAddon(name, target), addons[name].file)
  }
  await ensureAddons([name], { compileAngle: true, retryDownloads: true })
  return loadAddon(name).path
}

/** Returns the path of each library that `file` loads on this machine, by name. */
function resolveSystemLibraries(file: string): Map<string, string> {
  const matches = (getCommandOutput('ldd', file) ?? '').matchAll(/^\s*(\S+) => (\/.*) \(0x[\da-f]+\)$/gm)
  return new Map([...matches].map(([, name, path]) => [name, path]))
}

/** Adds the licence of the distribution's package that contains `libraryFile`. */
function addSystemLicense(contents: PackContents, libraryFile: string): void {
  const realFile = realpathSync(libraryFile)
  const packageName =
    getCommandOutput('dpkg', '--search', `*/${basename(realFile)}`)?.split(':')[0] ??
    getCommandOutput('rpm', '--query', '--queryformat=%{NAME}', '--file', realFile) ??
    getCommandOutput('pacman', '--query', '--quiet', '--owns', realFile)
  const files = packageName
    ? [`/usr/share/doc/${packageName}/copyright`, `/usr/share/licenses/${packageName}`].flatMap((path) =>
        listFiles(path),
      )
    : []
  if (files.length > 0) contents.licenses.add(formatLicenseSection(basename(libraryFile), files))
  else contents.warnings.add(`${libraryFile} is packed, but has no licence file. Add its licence to LICENSES.txt.`)
}
