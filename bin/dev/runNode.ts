import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'

export const checkoutDirectory = fileURLToPath(new URL('../..', import.meta.url))

/** Runs Node.js in `checkoutDirectory` and returns the exit status, or 1 after a fatal signal. */
export function runNode(...args: string[]): number {
  return spawnSync(process.execPath, args, { cwd: checkoutDirectory, stdio: 'inherit' }).status ?? 1
}

/** Calls `runNode`, and exits this process with the same status on failure. */
export function runNodeOrExit(...args: string[]): void {
  const status = runNode(...args)
  if (status !== 0) process.exit(status)
}
