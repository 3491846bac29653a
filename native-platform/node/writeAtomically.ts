import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { threadId } from 'node:worker_threads'
import { TEMPORARY_PREFIX } from '../../src/core/fileNames.ts'

/**
 * Atomically replaces the file at `path` with `data`. `temporaryDirectory` must be on the same file system.
 * Not write-file-atomic, which treats a partial write on a full disk as complete, and installs signal handlers.
 */
export function writeAtomically(temporaryDirectory: string, path: string, data: Uint8Array | string): void {
  mkdirSync(dirname(path), { recursive: true })
  const name = `${TEMPORARY_PREFIX}${process.pid}-${threadId}-${process.hrtime.bigint()}`
  const temporaryPath = join(temporaryDirectory, name)
  try {
    writeFileSync(temporaryPath, data, { flag: 'wx', flush: true })
    renameWithRetry(temporaryPath, path)
  } finally {
    rmSync(temporaryPath, { force: true })
  }
}

/** The total time for which `renameWithRetry` sleeps before it rethrows. */
export const RENAME_TIMEOUT_MILLISECONDS = 2000
const MAX_RETRY_DELAY_MILLISECONDS = 100
/** The error codes of a rename whose source or destination is open in another process, such as a virus scanner. */
const SHARING_VIOLATION_CODES: ReadonlySet<unknown> = new Set(['EPERM', 'EBUSY', 'EACCES'])

/** `renameSync`, retried with exponential backoff for up to 2 seconds while another process locks `from` or `to`. */
export function renameWithRetry(from: string, to: string): void {
  let remainingMilliseconds = RENAME_TIMEOUT_MILLISECONDS
  for (let backoffMilliseconds = 1; ; backoffMilliseconds *= 2) {
    try {
      renameSync(from, to)
      return
    } catch (error) {
      if (remainingMilliseconds === 0 || !SHARING_VIOLATION_CODES.has((error as NodeJS.ErrnoException).code))
        throw error
    }
    const delayMilliseconds = Math.min(backoffMilliseconds, MAX_RETRY_DELAY_MILLISECONDS, remainingMilliseconds)
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delayMilliseconds)
    remainingMilliseconds -= delayMilliseconds
  }
}
