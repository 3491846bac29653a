import type { AddonName } from './addons.ts'
import { canLoadAddon } from './loadAddon.ts'

export interface InstallOptions {
  /** Compiles `@kmamal/gl`, which takes minutes, if it cannot be downloaded. SDL is always compiled in that case. */
  readonly compileAngle?: boolean
  /** Attempts a download even if it failed before. */
  readonly retryDownloads?: boolean
}

/**
 * Loads the addons in `names`, first downloading or compiling the missing ones, with progress on standard error.
 * Rejects with a `PlatformException` that describes the fix.
 */
export async function ensureAddons(names: readonly AddonName[], options: InstallOptions = {}): Promise<void> {
  const missingNames = names.filter((name) => !canLoadAddon(name))
  if (missingNames.length === 0) return
  const { installAddons } = await import('./installAddons.ts')
  await installAddons(missingNames, options)
}
