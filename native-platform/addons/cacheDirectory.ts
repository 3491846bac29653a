import { mkdirSync, rmSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import lockfile from 'proper-lockfile'
import { getErrorMessage, PlatformException } from '../../src/core/errors.ts'
import { warnOnce } from '../../src/core/warnOnce.ts'
import { renameWithRetry } from '../node/writeAtomically.ts'

/** Runs `task` once no other process is writing `cacheDirectory`. A killed process's lock expires after 5 seconds. */
export async function runWithCacheLock<T>(cacheDirectory: string, task: () => Promise<T>): Promise<T> {
  const unlock = await acquireLock(cacheDirectory)
  try {
    return await task()
  } finally {
    await unlock().catch(() => {})
  }
}

/**
 * Replaces `cacheDirectory` with the directory that `createContents` creates at `outputDirectory`, unless it rejects.
 * The parent of `outputDirectory` is temporary. The caller holds the lock.
 */
export async function replaceCacheDirectory(
  cacheDirectory: string,
  createContents: (outputDirectory: string) => Promise<void>,
): Promise<void> {
  const stagingDirectory = `${cacheDirectory}.new`
  const outputDirectory = join(stagingDirectory, 'contents')
  const removeDirectory = (directory: string) => rmSync(directory, { recursive: true, force: true, maxRetries: 5 })
  // A killed process may have left its staging directory.
  removeDirectory(stagingDirectory)
  mkdirSync(stagingDirectory)
  try {
    await createContents(outputDirectory)
    removeDirectory(cacheDirectory)
    renameWithRetry(outputDirectory, cacheDirectory)
  } finally {
    removeDirectory(stagingDirectory)
  }
}

async function acquireLock(cacheDirectory: string): Promise<() => Promise<void>> {
  for (;;) {
    try {
      mkdirSync(dirname(cacheDirectory), { recursive: true })
      // A compromised lock, for example after a system suspend, only causes a duplicate installation.
      return await lockfile.lock(cacheDirectory, { realpath: false, stale: 5000, onCompromised: () => {} })
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') {
        throw new PlatformException(
          `Cannot write to ${dirname(cacheDirectory)} (${getErrorMessage(error)}). Set CNA_CACHE_DIR to a writable directory.`,
          { cause: error },
        )
      }
    }
    warnOnce(`waiting for another process that is setting up ${basename(cacheDirectory)}...`)
    await delay(200)
  }
}
