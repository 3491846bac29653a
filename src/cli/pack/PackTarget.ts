import type { AddonTarget } from '../../../native-platform/addons/addons.ts'
import { PlatformException } from '../../core/errors.ts'
import { findClosestName } from '../../core/findClosestName.ts'
import { UsageError } from '../UsageError.ts'
import { readBinary } from './native/Binary.ts'
import { isSystemLibrary } from './native/systemLibraries.ts'

/** The release that `pack` downloads. `createSeaBlob` depends on its version. */
export const OFFICIAL_NODE = { nodeVersion: '22.22.2', abi: '127' } as const

const SYSTEMS = new Map([
  ['linux-x64', { platform: 'linux', arch: 'x64' }],
  ['linux-arm64', { platform: 'linux', arch: 'arm64' }],
  ['windows-x64', { platform: 'win32', arch: 'x64' }],
  ['macos-arm64', { platform: 'darwin', arch: 'arm64' }],
  ['macos-x64', { platform: 'darwin', arch: 'x64' }],
])

export const TARGET_NAMES: readonly string[] = [...SYSTEMS.keys()]

/** The system and the Node.js that a pack runs on. */
export interface PackTarget extends AddonTarget {
  /** A value of `--target`, or the same form for a host that is not in `TARGET_NAMES`. */
  readonly name: string
  readonly nodeVersion: string
  /** Only relevant on Linux. */
  readonly libc: 'glibc' | 'musl'
  /** Whether the pack contains the running Node.js, and not a download. */
  readonly usesHostNode: boolean
  /** Whether the pack contains the addons that this machine loads, and not downloads. */
  readonly usesHostAddons: boolean
}

/** Returns the target that `--target name` selects. */
export function parseTarget(name: string): PackTarget {
  const system = SYSTEMS.get(name)
  if (system) return { name, ...system, ...OFFICIAL_NODE, libc: 'glibc', usesHostNode: false, usesHostAddons: false }
  const closestName = findClosestName(name, TARGET_NAMES)
  const hint = closestName ? ` Did you mean ${closestName}?` : ''
  throw new UsageError(`unknown target '${name}'.${hint} The targets are ${TARGET_NAMES.join(', ')}.`)
}

/** Returns the target of `pack` without `--target`. */
export function getHostTarget(): PackTarget {
  const { platform, arch, versions, execPath } = process
  const name = `${platform.replace('win32', 'windows').replace('darwin', 'macos')}-${arch}`
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } }
  const libc = platform === 'linux' && !header.glibcVersionRuntime ? 'musl' : 'glibc'
  // Debian's executable loads libnode. Homebrew's also loads libuv, OpenSSL and ICU from its own directories.
  const library = readBinary(execPath)?.libraries.find(
    (library) => /node\.dll$/i.test(library) || !isSystemLibrary(library, platform),
  )
  if (!library) {
    const node = { nodeVersion: versions.node, abi: versions.modules }
    return { name, platform, arch, ...node, libc, usesHostNode: true, usesHostAddons: true }
  }
  if (SYSTEMS.has(name)) return { ...parseTarget(name), usesHostAddons: libc === 'glibc' }
  throw new PlatformException(
    `${execPath} needs ${library}, so a copy would not run on another machine, and ${name} is not a target ` +
      `that pack can download. Pass --target with one of ${TARGET_NAMES.join(', ')}.`,
  )
}
