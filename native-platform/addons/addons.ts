import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { requireLazily } from '../node/packageFiles.ts'
import { getUserDirectories } from '../node/userDirectories.ts'

/**
 * The two native packages. `file` is the addon inside the package's `dist` directory. package.json lists both as
 * optional peers, so that npm does not run their install scripts, which download without a timeout and then compile.
 */
export const addons = {
  sdl: { packageName: '@kmamal/sdl', version: '0.11.13', file: 'sdl.node', purpose: 'windows, input and sound' },
  gl: { packageName: '@kmamal/gl', version: '9.1.0', file: 'webgl.node', purpose: 'the angle OpenGL driver' },
} as const

export type AddonName = keyof typeof addons

export const addonNames: readonly AddonName[] = ['sdl', 'gl']

/** The Node.js build that an addon is for. */
export interface AddonTarget {
  /** A value of `process.platform`. */
  readonly platform: string
  /** A value of `process.arch`. */
  readonly arch: string
  /** A value of `process.versions.modules`. Ignored for SDL, which uses Node-API. */
  readonly abi: string
}

export const hostTarget: AddonTarget = { platform: process.platform, arch: process.arch, abi: process.versions.modules }

/** Returns the only version of the package that cna-run loads. */
export function getPinnedVersion(name: AddonName): string {
  return addons[name].version
}

/** Returns the installed package's `dist` directory, or undefined if the package is missing or has another version. */
export function getPackageDirectory(name: AddonName): string | undefined {
  for (const modulesDirectory of requireLazily.resolve.paths(addons[name].packageName) ?? []) {
    // The packages' export maps hide both their package.json and their addon.
    const manifestPath = join(modulesDirectory, addons[name].packageName, 'package.json')
    if (!existsSync(manifestPath)) continue
    return requireLazily(manifestPath).version === getPinnedVersion(name)
      ? join(dirname(manifestPath), 'dist')
      : undefined
  }
  return undefined
}

/** Returns the directory in which the prebuilt addon for `target` is cached for this user. */
export function getCacheDirectory(name: AddonName, { platform, arch, abi }: AddonTarget = hostTarget): string {
  const key = `${name}-${getPinnedVersion(name)}-${platform}-${arch}${name === 'gl' ? `-abi${abi}` : ''}`
  return join(getUserDirectories().cache, key)
}

/** Returns the cache directory of an addon compiled on this machine, which may link to this machine's libraries. */
export function getCompiledDirectory(name: AddonName): string {
  return `${getCacheDirectory(name)}-compiled`
}
