import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs'
import { constants, tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { getErrorMessage } from '../../src/core/errors.ts'

const DIRECTORY_PREFIX = 'cna-run-build-'
const TERMINATION_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
const isWindows = process.platform === 'win32'

export interface CommandOptions {
  readonly cwd?: string
  readonly env?: NodeJS.ProcessEnv
  readonly shell?: boolean
  readonly timeout?: number
}

/** A temporary directory for build commands. `dispose()` or a signal kills the command and deletes `path`. */
export class TemporaryBuildDirectory {
  readonly path: string
  /** The first `PATH` entry of every command. */
  readonly binDirectory: string
  /** The stdout and stderr of the latest command so far. */
  output = ''
  #child: ChildProcess | undefined

  constructor() {
    // The makefiles that node-gyp writes break on spaces and on the shell's special characters.
    const temporaryDirectory = realpathSync(tmpdir())
    const parentDirectory = isWindows || /^[\w./-]+$/.test(temporaryDirectory) ? temporaryDirectory : '/tmp'
    removeStaleDirectories(parentDirectory)
    this.path = mkdtempSync(join(parentDirectory, `${DIRECTORY_PREFIX}${process.pid}-`))
    this.binDirectory = join(this.path, 'bin')
    mkdirSync(this.binDirectory)
    for (const signal of TERMINATION_SIGNALS) process.on(signal, this.#handleSignal)
  }

  /** Runs `command` and returns whether it exited with status 0. */
  async runCommand(command: string, args: readonly string[], options: CommandOptions = {}): Promise<boolean> {
    const PATH = [this.binDirectory, process.env.PATH, dirname(process.execPath)].join(delimiter)
    // A separate process group lets `dispose()` also kill make and the compilers.
    const child = spawn(command, args, {
      cwd: this.path,
      ...options,
      env: { ...process.env, PATH, ...options.env },
      detached: !isWindows,
      stdio: ['ignore', 'pipe', 'pipe'],
    })
    this.#child = child
    this.output = ''
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        this.output += text
      })
    }
    try {
      const [status, signal] = await once(child, 'close')
      if (signal) this.output += `Error: terminated by ${signal}\n`
      return status === 0
    } catch (error) {
      this.output += `Error: ${getErrorMessage(error)}\n`
      return false
    } finally {
      this.#child = undefined
    }
  }

  dispose(): void {
    for (const signal of TERMINATION_SIGNALS) process.off(signal, this.#handleSignal)
    const pid = this.#child?.pid
    if (pid) signalProcess(isWindows ? pid : -pid, 'SIGKILL')
    removeDirectory(this.path)
  }

  readonly #handleSignal = (signal: (typeof TERMINATION_SIGNALS)[number]) => {
    this.dispose()
    process.exit(128 + constants.signals[signal])
  }
}

/** Sends `signal` to `pid` and returns whether the process exists. */
function signalProcess(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH'
  }
}

/** Removes the build directories in `parentDirectory` whose owner process no longer exists. */
function removeStaleDirectories(parentDirectory: string): void {
  for (const entry of readdirSync(parentDirectory)) {
    const pid = entry.startsWith(DIRECTORY_PREFIX) && Number.parseInt(entry.slice(DIRECTORY_PREFIX.length), 10)
    if (pid && !signalProcess(pid, 0)) removeDirectory(join(parentDirectory, entry))
  }
}

function removeDirectory(directory: string): void {
  try {
    rmSync(directory, { recursive: true, force: true, maxRetries: 3 })
  } catch {
    // The directory belongs to another user or is still in use. A later run retries.
  }
}
