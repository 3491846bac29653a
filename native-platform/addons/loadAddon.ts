import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { getErrorMessage, PlatformException } from '../../src/core/errors.ts'
import type { NativeAddon } from '../../src/core/NativeAddon.ts'
import { requireLazily } from '../node/packageFiles.ts'
import { type AddonName, addons, getCacheDirectory, getCompiledDirectory, getPackageDirectory } from './addons.ts'

/**
 * Loads a native package's addon from the package, or else from the cache of `cna-run setup`.
 * Throws a `PlatformException` with the cause if no binary loads.
 */
export function loadAddon(name: AddonName): NativeAddon {
  const { packageName, file, purpose } = addons[name]
  const loadErrors: string[] = []
  for (const directory of [getPackageDirectory(name), getCompiledDirectory(name), getCacheDirectory(name)]) {
    const path = directory && join(directory, file)
    if (!path || !existsSync(path)) continue
    try {
      return { exports: requireLazily(path), path }
    } catch (error) {
      loadErrors.push(getErrorMessage(error).replace(/\s+/g, ' '))
    }
  }
  const reason = loadErrors.length > 0 ? `does not load: ${loadErrors.join('; ')}` : 'has no binary on this machine'
  const advice =
    name === 'sdl'
      ? 'Run "npx cna-run setup" to install the binary, or run with --headless.'
      : 'Run "npx cna-run setup --gl-driver angle" to download or compile the binary.'
  throw new PlatformException(`${packageName}, needed for ${purpose}, ${reason}. ${advice}`)
}

/** Whether `loadAddon` succeeds. */
export function canLoadAddon(name: AddonName): boolean {
  try {
    loadAddon(name)
    return true
  } catch {
    return false
  }
}
