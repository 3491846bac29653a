import { createWriteStream, existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { list as listTar } from 'tar'
import yauzl from 'yauzl'
import { replaceCacheDirectory, runWithCacheLock } from '../../../../native-platform/addons/cacheDirectory.ts'
import { downloadFile } from '../../../../native-platform/addons/downloadFile.ts'
import { getMirrorUrl, removeCredentials } from '../../../../native-platform/addons/downloadUrls.ts'
import { downloadNodeChecksums } from '../../../../native-platform/addons/nodeChecksums.ts'
import { getUserDirectories } from '../../../../native-platform/node/userDirectories.ts'
import { getErrorMessage, PlatformException } from '../../../core/errors.ts'
import type { PackTarget } from '../PackTarget.ts'
import { readBinary } from './Binary.ts'
import { isBinaryForTarget } from './systemLibraries.ts'

/** The files of the Node.js that a pack contains. */
export interface NodeFiles {
  readonly executable: string
  /** Undefined if the running Node.js was installed without its licence. */
  readonly license: string | undefined
}

/** The paths of Node's licence in common installations, relative to the directory of its executable. */
const LICENSE_PATHS = [
  'LICENSE',
  '../share/doc/nodejs/LICENSE',
  '../share/doc/node/LICENSE',
  '../share/doc/nodejs/copyright',
  '../share/licenses/nodejs/LICENSE',
  '../LICENSE',
]

/** Returns the running Node.js, or the official release for `target`, which is downloaded unless it is cached. */
export async function getNode(target: PackTarget): Promise<NodeFiles> {
  if (target.usesHostNode) {
    const license = LICENSE_PATHS.map((path) => join(dirname(realpathSync(process.execPath)), path)).find(
      (path) => existsSync(path) && readFileSync(path, 'utf8').includes('Node.js'),
    )
    return { executable: process.execPath, license }
  }
  const releaseName = `node-v${target.nodeVersion}-${target.platform.replace('win32', 'win')}-${target.arch}`
  const cacheDirectory = join(getUserDirectories().cache, releaseName)
  const [executable, license] = ['node', 'LICENSE'].map((name) => join(cacheDirectory, name))
  const isCached = () => existsSync(executable) && existsSync(license)
  if (!isCached()) {
    await runWithCacheLock(cacheDirectory, async () => {
      if (isCached()) return
      await replaceCacheDirectory(cacheDirectory, (directory) => downloadRelease(releaseName, target, directory))
    })
  }
  return { executable, license }
}

/** Writes the release's executable and licence to `outputDirectory`, and the downloads to its parent. */
async function downloadRelease(releaseName: string, target: PackTarget, outputDirectory: string): Promise<void> {
  const isWindows = target.platform === 'win32'
  const label = `Node.js ${target.nodeVersion} for ${target.name}`
  const baseUrl = `${getMirrorUrl('CNA_NODE_MIRROR', 'https://nodejs.org/dist')}/v${target.nodeVersion}`
  const archiveName = `${releaseName}.${isWindows ? 'zip' : 'tar.gz'}`
  const downloadDirectory = dirname(outputDirectory)
  const archiveFile = join(downloadDirectory, archiveName)

  const checksums = await downloadNodeChecksums(baseUrl, downloadDirectory, label)
  const sha256 = checksums.find(({ fileName }) => fileName === archiveName)?.sha256
  if (!sha256) {
    throw new PlatformException(`${removeCredentials(baseUrl)}/SHASUMS256.txt has no checksum for ${archiveName}.`)
  }
  await downloadFile(`${baseUrl}/${archiveName}`, archiveFile, { label, sha256 })

  // Only these entries are extracted, to fixed paths, so no name in the archive becomes a path.
  const destinations = new Map([
    [`${releaseName}/${isWindows ? 'node.exe' : 'bin/node'}`, join(outputDirectory, 'node')],
    [`${releaseName}/LICENSE`, join(outputDirectory, 'LICENSE')],
  ])
  try {
    mkdirSync(outputDirectory)
    await (isWindows ? extractZipEntries : extractTarEntries)(archiveFile, destinations)
    for (const [name, file] of destinations) if (!existsSync(file)) throw new Error(`the archive has no ${name}`)
    if (!isBinaryForTarget(readBinary(join(outputDirectory, 'node')), target)) {
      throw new Error(`the executable is not a ${target.name} binary`)
    }
  } catch (cause) {
    const url = `${removeCredentials(baseUrl)}/${archiveName}`
    throw new PlatformException(`Cannot extract ${label} from ${url}: ${getErrorMessage(cause)}.`, { cause })
  }
}

async function extractTarEntries(file: string, destinations: ReadonlyMap<string, string>): Promise<void> {
  const chunksByDestination = new Map<string, Buffer[]>()
  await listTar({
    file,
    strict: true,
    onReadEntry(entry) {
      const destination = entry.type === 'File' && destinations.get(entry.path)
      if (!destination) return
      const chunks: Buffer[] = []
      chunksByDestination.set(destination, chunks)
      entry.on('data', (chunk) => chunks.push(chunk))
    },
  })
  for (const [destination, chunks] of chunksByDestination) await pipeline(chunks, createWriteStream(destination))
}

async function extractZipEntries(file: string, destinations: ReadonlyMap<string, string>): Promise<void> {
  const zip = await yauzl.openPromise(file)
  for await (const entry of zip.eachEntry()) {
    const destination = destinations.get(entry.fileName)
    if (destination) await pipeline(await zip.openReadStreamPromise(entry), createWriteStream(destination))
  }
}
