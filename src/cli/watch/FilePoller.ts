import { type Stats, statSync } from 'node:fs'

const POLL_INTERVAL_MILLISECONDS = 100

/**
 * Detects changes to a dynamic set of files. Uses polling, because `fs.watch` stops tracking a file that an editor
 * replaces by an atomic rename. The timer does not keep the process alive.
 */
export class FilePoller {
  readonly #fileSignatures = new Map<string, string>()
  readonly #timer: NodeJS.Timeout

  /** A path that `listPaths` adds later counts as changed if its modification time is after `startTime`. */
  constructor(listPaths: () => Iterable<string>, startTime: number, onChange: (paths: string[]) => void) {
    for (const path of listPaths()) this.#hasChanged(path, startTime)
    this.#timer = setInterval(() => {
      const changedPaths = [...listPaths()].filter((path) => this.#hasChanged(path, startTime))
      if (changedPaths.length > 0) onChange(changedPaths)
    }, POLL_INTERVAL_MILLISECONDS).unref()
  }

  dispose(): void {
    clearInterval(this.#timer)
  }

  #hasChanged(path: string, startTime: number): boolean {
    const stats = tryStat(path)
    // Some editors briefly delete the file during a save.
    if (!stats) return false
    const previousSignature = this.#fileSignatures.get(path)
    const signature = `${stats.ino} ${stats.mtimeMs} ${stats.size}`
    this.#fileSignatures.set(path, signature)
    return previousSignature === undefined ? stats.mtimeMs > startTime : previousSignature !== signature
  }
}

function tryStat(path: string): Stats | undefined {
  try {
    return statSync(path)
  } catch {
    return undefined
  }
}
