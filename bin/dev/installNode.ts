import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { extract } from 'tar'
import { downloadFile } from '../../native-platform/addons/downloadFile.ts'
import { getMirrorUrl } from '../../native-platform/addons/downloadUrls.ts'
import { downloadNodeChecksums } from '../../native-platform/addons/nodeChecksums.ts'
import { isOnPath } from '../../native-platform/addons/systemPackages.ts'

/** A Node.js build, as conda-forge and nodejs.org name it. */
interface NodeBuild {
  readonly label: string
  readonly condaArguments: readonly string[]
  /** The release's directory on nodejs.org, and the pattern of the file's name in that directory. */
  readonly releaseDirectory: string
  readonly filePattern: RegExp
  /** The path of the executable in an installation. */
  readonly executable: string
}

export const NEWEST_NODE: NodeBuild = {
  label: 'the newest Node.js',
  condaArguments: ['nodejs'],
  releaseDirectory: 'latest',
  filePattern: new RegExp(`^node-v[\\d.]+-${process.platform}-${process.arch}\\.tar\\.gz$`),
  executable: 'bin/node',
}

/** Node.js 24 crashes at start-up under Wine 8, the version in Debian 12. */
export const WINDOWS_NODE: NodeBuild = {
  label: 'Node.js 22 for Windows',
  condaArguments: ['--platform=win-64', 'nodejs=22'],
  releaseDirectory: 'latest-v22.x',
  filePattern: /^win-x64\/node\.exe$/,
  executable: 'node.exe',
}

/**
 * Installs `build` in `outputDirectory`, which must not exist, and returns the path of its executable. The source is
 * conda-forge if micromamba is on the `PATH`, and otherwise nodejs.org.
 */
export async function installNode(build: NodeBuild, outputDirectory: string): Promise<string> {
  if (isOnPath('micromamba')) installFromConda(build, outputDirectory)
  else await installOfficialRelease(build, outputDirectory)
  return join(outputDirectory, build.executable)
}

function installFromConda({ label, condaArguments }: NodeBuild, outputDirectory: string): void {
  console.error(`Installing ${label} from conda-forge`)
  const options = ['--yes', '--quiet', '--override-channels', '--channel=conda-forge', `--prefix=${outputDirectory}`]
  const { status } = spawnSync('micromamba', ['create', ...options, ...condaArguments], { stdio: 'inherit' })
  if (status !== 0) throw new Error(`micromamba could not install ${label}.`)
}

async function installOfficialRelease(build: NodeBuild, outputDirectory: string): Promise<void> {
  const { label, releaseDirectory, filePattern, executable } = build
  const releaseUrl = `${getMirrorUrl('CNA_NODE_MIRROR', 'https://nodejs.org/dist')}/${releaseDirectory}`
  const checksums = await downloadNodeChecksums(releaseUrl, outputDirectory, label)
  const { sha256, fileName } = checksums.find((entry) => filePattern.test(entry.fileName)) ?? {}
  if (!fileName) throw new Error(`${releaseUrl} has no file that matches ${filePattern}.`)

  const isArchive = fileName.endsWith('.tar.gz')
  const path = join(outputDirectory, isArchive ? fileName : executable)
  await downloadFile(`${releaseUrl}/${fileName}`, path, { label, sha256 })
  if (isArchive) await extract({ file: path, cwd: outputDirectory, strip: 1 })
}
