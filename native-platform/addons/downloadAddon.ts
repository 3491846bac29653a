import { copyFileSync, createReadStream, existsSync, lstatSync, mkdirSync, symlinkSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { createGunzip } from 'node:zlib'
import { UnpackSync } from 'tar'
import { getErrorMessage } from '../../src/core/errors.ts'
import { type AddonName, type AddonTarget, addons, getCacheDirectory } from './addons.ts'
import { replaceCacheDirectory, runWithCacheLock } from './cacheDirectory.ts'
import { DownloadError, downloadFile } from './downloadFile.ts'
import { getAddonUrl, removeCredentials } from './downloadUrls.ts'

/**
 * Returns the cache directory that contains the prebuilt addon for `target` and its libraries, which may include
 * symbolic links. Downloads the addon first unless it is cached. Rejects with a `DownloadError`, whose `status` is 404
 * if no binary is published for `target`.
 */
export async function downloadAddon(name: AddonName, target: AddonTarget): Promise<string> {
  const cacheDirectory = getCacheDirectory(name, target)
  const isCached = () => existsSync(join(cacheDirectory, addons[name].file))
  if (isCached()) return cacheDirectory
  await runWithCacheLock(cacheDirectory, async () => {
    if (!isCached()) await replaceCacheDirectory(cacheDirectory, (directory) => extractRelease(name, target, directory))
  })
  return cacheDirectory
}

/** Downloads the release for `target` to the parent of `outputDirectory`, and extracts it into `outputDirectory`. */
export async function extractRelease(name: AddonName, target: AddonTarget, outputDirectory: string): Promise<void> {
  const { packageName, version, file } = addons[name]
  const label = `${packageName} ${version} for ${target.platform}-${target.arch}`
  const url = getAddonUrl(name, target)
  const archivePath = `${outputDirectory}.tar.gz`
  await downloadFile(url, archivePath, { label })
  try {
    await extractArchive(archivePath, outputDirectory)
    if (!existsSync(join(outputDirectory, file))) throw new Error(`the archive has no ${file}`)
  } catch (error) {
    const message = `Cannot extract ${label} from ${removeCredentials(url)}: ${getErrorMessage(error)}.`
    throw new DownloadError(message, 200, { cause: error })
  }
}

async function extractArchive(archivePath: string, outputDirectory: string): Promise<void> {
  // tar rejects a link to a link, which is how a shared library is named, so the links are created afterwards.
  const linkTargets = new Map<string, string>()
  const unpack = new UnpackSync({
    cwd: outputDirectory,
    strict: true,
    preserveOwner: false,
    filter(path, entry) {
      if (!('type' in entry) || entry.type !== 'SymbolicLink') return true
      linkTargets.set(join(outputDirectory, path), join(outputDirectory, dirname(path), entry.linkpath ?? ''))
      return false
    },
  })
  mkdirSync(outputDirectory, { recursive: true })
  // The releases have no published digests. zlib verifies the archive's CRC and length, also past tar's last entry.
  await pipeline(createReadStream(archivePath), createGunzip(), unpack)

  for (const linkPath of linkTargets.keys()) {
    let filePath = linkPath
    for (let depth = 0; depth < linkTargets.size; depth++) filePath = linkTargets.get(filePath) ?? filePath
    const isInArchive = [linkPath, filePath].every((path) => path.startsWith(outputDirectory + sep))
    if (!isInArchive || !lstatSync(filePath, { throwIfNoEntry: false })?.isFile())
      throw new Error(`the link ${relative(outputDirectory, linkPath)} does not point to a file in the archive`)
    // Creating a symbolic link needs a privilege on Windows.
    if (process.platform === 'win32') copyFileSync(filePath, linkPath)
    else symlinkSync(relative(dirname(linkPath), filePath), linkPath)
  }
}
