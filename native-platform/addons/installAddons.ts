import { execFile } from 'node:child_process'
import { cpSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { PlatformException } from '../../src/core/errors.ts'
import { warnOnce } from '../../src/core/warnOnce.ts'
import {
  type AddonName,
  addons,
  getCacheDirectory,
  getCompiledDirectory,
  getPinnedVersion,
  hostTarget,
} from './addons.ts'
import { replaceCacheDirectory, runWithCacheLock } from './cacheDirectory.ts'
import { BUILD_TOOLS, compileAddon } from './compileAddon.ts'
import { extractRelease } from './downloadAddon.ts'
import { DownloadError } from './downloadFile.ts'
import { getAddonUrl, getFailurePath, readDownloadFailure, removeCredentials } from './downloadUrls.ts'
import type { InstallOptions } from './ensureAddons.ts'
import { canLoadAddon } from './loadAddon.ts'
import { runWithProgress } from './runWithProgress.ts'
import { describeMissingRequirements, getBuildRequirements } from './systemPackages.ts'
import { TemporaryBuildDirectory } from './TemporaryBuildDirectory.ts'

const LOAD_TIMEOUT_MILLISECONDS = 120_000

/** Both addons are on one server, so this process waits for its timeout only once. */
let isServerUnreachable = false

/** Installs each addon in the per-user cache: the prebuilt binary if one works, otherwise a local build. */
export async function installAddons(names: readonly AddonName[], options: InstallOptions): Promise<void> {
  const compilableNames = names.filter((name) => (name === 'sdl' ? process.platform !== 'win32' : options.compileAngle))
  for (const name of names) {
    await runWithCacheLock(getCacheDirectory(name), async () => {
      // The previous lock holder may have installed the addon.
      if (canLoadAddon(name)) return
      const recordedFailure = options.retryDownloads ? undefined : readDownloadFailure(name)
      const failure = recordedFailure ? `An earlier attempt failed. ${recordedFailure}` : await installRelease(name)
      if (!failure) return
      if (!compilableNames.includes(name)) throw new PlatformException(`${failure} ${getDownloadAdvice(name)}`)
      warnOnce(`${failure} The package will be compiled once instead.`)
      // Checks the requirements of all remaining addons, so the user runs the package manager only once.
      checkBuildRequirements(compilableNames.slice(compilableNames.indexOf(name)))
      await installFromSource(name)
    })
  }
}

/** Downloads the addon into the cache. If that fails, records and returns the error message. */
async function installRelease(name: AddonName): Promise<string | undefined> {
  const source = `${addons[name].packageName} from ${removeCredentials(getAddonUrl(name, hostTarget))}`
  try {
    if (isServerUnreachable) throw new DownloadError(`Cannot download ${source}: the server is unreachable.`, undefined)
    await replaceCacheDirectory(getCacheDirectory(name), async (directory) => {
      await extractRelease(name, hostTarget, directory)
      const loadError = await findLoadError(join(directory, addons[name].file))
      if (loadError) throw new DownloadError(`The binary of ${source} does not load: ${loadError}.`, 200)
    })
    rmSync(getFailurePath(name), { force: true })
    return undefined
  } catch (error) {
    if (!(error instanceof DownloadError)) throw error
    isServerUnreachable = error.status === undefined
    writeFileSync(getFailurePath(name), error.message)
    return error.message
  }
}

function getDownloadAdvice(name: AddonName): string {
  if (name === 'gl')
    return 'Games use the system OpenGL driver instead. "npx cna-run setup --gl-driver angle" retries, and then compiles the addon.'
  return process.arch === 'x64'
    ? 'Run "npx cna-run setup" to retry. --headless works without the addon.'
    : 'On Windows the addon is published only for x64, so install the x64 build of Node.js, which also runs on Arm.'
}

function checkBuildRequirements(names: readonly AddonName[]): void {
  const missing = getBuildRequirements(names).filter((requirement) => !requirement.isMet())
  if (missing.length === 0) return
  const command = `npx cna-run setup${names.includes('gl') ? ' --gl-driver angle' : ''}`
  throw new PlatformException(
    `Cannot compile ${addons[names[0]].packageName}. ${describeMissingRequirements(missing)}\n` +
      `Then run "${command}", which also retries the download. --headless works without the addon.`,
  )
}

async function installFromSource(name: AddonName): Promise<void> {
  const { packageName, file } = addons[name]
  const buildDirectory = new TemporaryBuildDirectory()
  try {
    const sourceDirectory = join(buildDirectory.path, 'node_modules', packageName)
    const dependencies = { [packageName]: getPinnedVersion(name), ...BUILD_TOOLS }
    writeFileSync(join(buildDirectory.path, 'package.json'), JSON.stringify({ private: true, dependencies }))
    // Runs in a shell, because on Windows npm is a batch file.
    const fetchPackage = () =>
      buildDirectory.runCommand('npm install --prefix=. --ignore-scripts --no-audit --no-fund', [], { shell: true })
    if (!(await runWithProgress(`fetching ${packageName} from npm`, fetchPackage)))
      throw createBuildError(name, `npm could not fetch ${packageName}`, buildDirectory.output)

    const describeCompiledFiles = () => `${buildDirectory.output.match(/^ +CXX\(target\)/gm)?.length ?? 0} files, `
    const compileSource = () => compileAddon(name, sourceDirectory, buildDirectory)
    if (!(await runWithProgress(`compiling ${packageName}`, compileSource, describeCompiledFiles)))
      throw createBuildError(name, `${packageName} did not compile`, buildDirectory.output)

    await replaceCacheDirectory(getCompiledDirectory(name), async (directory) => {
      cpSync(join(sourceDirectory, 'dist'), directory, { recursive: true, verbatimSymlinks: true })
      const loadError = await findLoadError(join(directory, file))
      if (loadError) throw createBuildError(name, `${packageName} compiled but does not load`, loadError)
    })
    rmSync(getFailurePath(name), { force: true })
  } finally {
    buildDirectory.dispose()
  }
}

/** Returns why the addon at `path` does not load, if so. Uses a subprocess, because a corrupt library can crash. */
function findLoadError(path: string): Promise<string | undefined> {
  const script = 'try { require(process.argv[1]) } catch (error) { console.log(error.message); process.exitCode = 1 }'
  return new Promise((resolve) => {
    execFile(process.execPath, ['-e', script, path], { timeout: LOAD_TIMEOUT_MILLISECONDS }, (error, stdout) => {
      resolve(error ? stdout.trim().replace(/\s+/g, ' ') || `terminated with ${error.signal ?? error.code}` : undefined)
    })
  })
}

/** Writes a command's `output` to a log file, and returns an error that quotes the first error lines. */
function createBuildError(name: AddonName, summary: string, output: string): PlatformException {
  const logPath = `${getCacheDirectory(name)}.log`
  writeFileSync(logPath, output)
  const lines = output.trim().split('\n')
  const errorLines = lines.filter((line) => /\berr(or)?\b/i.test(line))
  const quotedLines = errorLines.length > 0 ? errorLines.slice(0, 4) : lines.slice(-4)
  return new PlatformException(`${summary}:\n  ${quotedLines.join('\n  ')}\nThe full output is in ${logPath}`)
}
