// Selects the npm packages and the binaries in them that run on a target.
import { createHash } from 'node:crypto'
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { extract as extractTar } from 'tar'
import { hostTarget } from '../../../../native-platform/addons/addons.ts'
import { replaceCacheDirectory, runWithCacheLock } from '../../../../native-platform/addons/cacheDirectory.ts'
import { runWithProgress } from '../../../../native-platform/addons/runWithProgress.ts'
import { TemporaryBuildDirectory } from '../../../../native-platform/addons/TemporaryBuildDirectory.ts'
import { getUserDirectories } from '../../../../native-platform/node/userDirectories.ts'
import { getErrorMessage, PlatformException } from '../../../core/errors.ts'
import { escapeFileName } from '../../../core/fileNames.ts'
import { findNearestFile } from '../../files.ts'
import { findPackage, listDependencies, type NpmPackage, type PackageJson, readPackageJson } from '../NpmPackage.ts'
import type { PackTarget } from '../PackTarget.ts'
import { parseBinary } from './Binary.ts'
import { isBinaryForTarget } from './systemLibraries.ts'

/** The fields of package.json, and of an entry in package-lock.json, that restrict a package to some systems. */
type SystemFields = Pick<PackageJson, 'os' | 'cpu' | 'libc'>

interface LockEntry extends SystemFields {
  readonly version?: string
  readonly integrity?: string
}

/** The words by which package names and paths refer to each value of `process.platform` and `process.arch`. */
const PLATFORM_WORDS: Record<string, readonly string[]> = {
  linux: ['linux', 'linuxmusl'],
  win32: ['win32', 'windows', 'win', 'win64'],
  darwin: ['darwin', 'macos', 'osx', 'mac'],
  ...Object.fromEntries(
    'android freebsd openbsd netbsd sunos aix openharmony'.split(' ').map((name) => [name, [name]]),
  ),
}
const ARCH_WORDS: Record<string, readonly string[]> = {
  x64: ['x64', 'amd64', 'universal'],
  arm64: ['arm64', 'aarch64', 'universal'],
  ...Object.fromEntries('ia32 arm riscv64 loong64 ppc64 s390x mips64el'.split(' ').map((name) => [name, [name]])),
}

/** Both are passed to npm through a shell. */
const PACKAGE_NAME = /^(@[\w.-]+\/)?\w[\w.-]*$/
const EXACT_VERSION = /^\d+\.\d+\.\d+([-+][\w.+-]+)?$/

/** Whether the `os`, `cpu` and `libc` fields allow `target`, by npm's rules. */
export function allowsTarget({ os, cpu, libc }: SystemFields, target: PackTarget): boolean {
  const allowsValue = (field: string | readonly string[] | undefined, value: string) => {
    const entries = [field ?? []].flat()
    const isListed = entries.includes(value) || entries.includes('any')
    return !entries.includes(`!${value}`) && (isListed || entries.every((entry) => entry.startsWith('!')))
  }
  const allowsLibc = target.platform !== 'linux' || allowsValue(libc, target.libc)
  return allowsValue(os, target.platform) && allowsValue(cpu, target.arch) && allowsLibc
}

/** Whether `path`, a package name or a path in a package, names another system than `target`, as `win32-x64` may. */
export function namesOtherSystem(path: string, target: PackTarget): boolean {
  const words = splitWords(path)
  const namesOtherValue = (table: Record<string, readonly string[]>, value: string) =>
    !containsWord(words, table[value] ?? [value]) && containsWord(words, Object.values(table).flat())
  const isMusl = words.some((word) => word.includes('musl'))
  return (
    namesOtherValue(PLATFORM_WORDS, target.platform) ||
    namesOtherValue(ARCH_WORDS, target.arch) ||
    (isMusl && target.libc !== 'musl')
  )
}

/** Whether the Node.js of `target` can load the addon `file`, whose path in its package is `relativePath`. */
export function isAddonForTarget(file: string, relativePath: string, target: PackTarget): boolean {
  // An ELF header does not distinguish Linux from Android or FreeBSD.
  if (target.platform === 'linux' && /android|bsd|sunos|openharmony/.test(relativePath)) return false
  const bytes = readFileSync(file)
  const binary = parseBinary(bytes)
  if (!isBinaryForTarget(binary, target)) return false
  if (bytes.includes('napi_')) return true
  // An addon that uses V8's API loads in one ABI version. Without a mark, that is the version that installed it.
  const abi = /node_register_module_v(\d+)/.exec(bytes.toString('latin1'))?.[1] ?? /abi(\d+)/.exec(relativePath)?.[1]
  return (abi ?? hostTarget.abi) === target.abi
}

/**
 * Returns the packages that the package in `directory` needs on `target`. npm installs only the optional dependencies
 * that match the host, so those that match `target` are downloaded. `lockDirectory` is in the project that installed it.
 */
export async function listTargetDependencies(
  directory: string,
  target: PackTarget,
  lockDirectory = directory,
): Promise<NpmPackage[]> {
  const installed = listDependencies(directory)
  if (target.usesHostAddons) return installed
  const manifest = readPackageJson(directory)
  const isExcluded = ({ isOptional, directory }: NpmPackage) =>
    isOptional && !allowsTarget(readPackageJson(directory), target)
  const dependencies = installed.filter((dependency) => !isExcluded(dependency))
  const hostVariant = installed.find((dependency) => isExcluded(dependency) && namesPlatform(dependency.name))
  const isDownloaded = lockDirectory !== directory

  const requested = { ...(isDownloaded && manifest.dependencies), ...manifest.optionalDependencies }
  for (const [name, range] of Object.entries(requested)) {
    if (installed.some((dependency) => dependency.name === name)) continue
    const isOptional = manifest.optionalDependencies?.[name] !== undefined
    const sibling = isOptional ? undefined : findPackage(name, lockDirectory)
    if (sibling) {
      dependencies.push(sibling)
      continue
    }
    const hostVersion = hostVariant && readPackageJson(hostVariant.directory).version
    const expectedVersion = EXACT_VERSION.test(range) ? range : hostVersion
    const lockEntry = findLockEntry(name, expectedVersion, lockDirectory)
    const isRestricted = lockEntry?.os || lockEntry?.cpu
    const isForTarget = isRestricted ? allowsTarget(lockEntry, target) : namesPlatform(name)
    if (isOptional && (!isForTarget || namesOtherSystem(name, target))) continue
    const version = lockEntry?.version ?? expectedVersion ?? range
    const packageDirectory = await downloadPackage(name, version, lockEntry?.integrity, lockDirectory)
    if (!allowsTarget(readPackageJson(packageDirectory), target)) continue
    dependencies.push({ name, directory: packageDirectory, isLocal: false, isOptional: false, lockDirectory })
  }
  if (hostVariant && !dependencies.some(({ name }) => namesPlatform(name))) {
    throw new PlatformException(
      `${manifest.name ?? join(directory, 'package.json')} has no binary for ${target.name}: it depends on ` +
        `${hostVariant.name}, and none of its "optionalDependencies" is for ${target.platform}-${target.arch}.`,
    )
  }
  return dependencies
}

function splitWords(text: string): string[] {
  return text
    .toLowerCase()
    .replace(/x86[-_]64/g, 'x64')
    .split(/[^a-z0-9]+/)
}

function containsWord(words: readonly string[], candidates: readonly string[]): boolean {
  return candidates.some((candidate) => words.includes(candidate))
}

/** Whether `packageName` names a platform and an architecture, as each variant of a native package does. */
function namesPlatform(packageName: string): boolean {
  const words = splitWords(packageName)
  return [PLATFORM_WORDS, ARCH_WORDS].every((table) => containsWord(words, Object.values(table).flat()))
}

/** The entry of the package in the nearest package-lock.json, with `version` if that is defined. */
function findLockEntry(name: string, version: string | undefined, directory: string): LockEntry | undefined {
  const lockFile = findNearestFile(directory, 'package-lock.json')
  if (!lockFile) return undefined
  const { packages = {} } = readPackageJson(dirname(lockFile), 'package-lock.json')
  return Object.entries(packages as Record<string, LockEntry>).find(
    ([path, entry]) => `/${path}`.endsWith(`/node_modules/${name}`) && (version ?? entry.version) === entry.version,
  )?.[1]
}

/**
 * Returns the cache directory of a package, which is downloaded unless it is cached. npm applies the user's registry,
 * proxy and credentials, and verifies the registry's integrity value. No install script runs.
 */
async function downloadPackage(
  name: string,
  version: string,
  integrity: string | undefined,
  lockDirectory: string,
): Promise<string> {
  const label = `${name}@${version}`
  if (!PACKAGE_NAME.test(name) || !EXACT_VERSION.test(version)) {
    throw new PlatformException(`Cannot download ${label}: it needs an exact version in package-lock.json.`)
  }
  const cacheDirectory = join(getUserDirectories().cache, `npm-${escapeFileName(label)}`)
  const archiveFile = join(cacheDirectory, 'package.tgz')
  const matchesLock = (file: string) => !integrity || matchesIntegrity(readFileSync(file), integrity)
  const isCached = () => existsSync(archiveFile) && matchesLock(archiveFile)
  const createContents = async (outputDirectory: string) => {
    const file = join(outputDirectory, 'package.tgz')
    const cwd = join(outputDirectory, 'package')
    mkdirSync(cwd, { recursive: true })
    await runWithProgress(`downloading ${label}`, () => runNpmPack(label, file, lockDirectory))
    if (!matchesLock(file)) throw new Error(`its checksum differs from ${integrity} in package-lock.json`)
    // Like npm, skips links. With `strict`, an entry outside `cwd` is an error.
    const filter = (_: string, entry: object) => !('type' in entry && /Link$/.test(`${entry.type}`))
    await extractTar({ file, cwd, strip: 1, strict: true, preserveOwner: false, filter })
  }
  if (!isCached()) {
    await runWithCacheLock(cacheDirectory, async () => {
      try {
        if (!isCached()) await replaceCacheDirectory(cacheDirectory, createContents)
      } catch (cause) {
        throw new PlatformException(`Cannot download ${label}: ${getErrorMessage(cause)}`, { cause })
      }
    })
  }
  return join(cacheDirectory, 'package')
}

async function runNpmPack(specifier: string, outputFile: string, lockDirectory: string): Promise<void> {
  const buildDirectory = new TemporaryBuildDirectory()
  try {
    // The project's directory selects its .npmrc. A shell runs the command, because on Windows npm is a batch file.
    const cwd = dirname(findNearestFile(lockDirectory.split(/[/\\]node_modules[/\\]/)[0], '.npmrc') ?? outputFile)
    const env = { npm_config_pack_destination: buildDirectory.path }
    const command = `npm pack ${specifier} --ignore-scripts --fetch-retries=0 --loglevel=error --no-update-notifier`
    if (!(await buildDirectory.runCommand(command, [], { cwd, env, shell: true }))) {
      throw new Error(`npm failed:\n  ${buildDirectory.output.trim().split('\n').slice(0, 4).join('\n  ')}`)
    }
    const archiveName = readdirSync(buildDirectory.path).find((name) => name.endsWith('.tgz'))
    if (!archiveName) throw new Error('npm wrote no archive')
    copyFileSync(join(buildDirectory.path, archiveName), outputFile)
  } finally {
    buildDirectory.dispose()
  }
}

function matchesIntegrity(bytes: Buffer, integrity: string): boolean {
  return [...integrity.matchAll(/(sha(?:1|256|384|512))-([\w+/=]+)/g)].some(
    ([, algorithm, digest]) => createHash(algorithm).update(bytes).digest('base64') === digest,
  )
}
