import { appendFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { constants, release, tmpdir, type } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { inspect } from 'node:util'
import { getPackageVersion, requireLazily } from '../../../native-platform/node/packageFiles.ts'
import { getUserDirectories } from '../../../native-platform/node/userDirectories.ts'
import { showErrorMessageBox } from '../../../native-platform/sdl/messageBox.ts'
import { escapeFileName } from '../../core/fileNames.ts'
import type { LaunchedGame } from '../../runtime/launch.ts'
import { describeError } from '../describeError.ts'
import { onTerminationSignal, TERMINATION_SIGNALS } from '../terminationSignals.ts'
import { UsageError } from '../UsageError.ts'

/** Identifies a game in its log and message box. */
export interface CrashedGameInfo {
  /** Names the log directory. */
  readonly id: string
  readonly title: string
  readonly version?: string
}

const NO_RENDERER = 'not started'
const MAX_LOG_COUNT = 10
const MAX_LOGGED_ERROR_COUNT = 10
const MAX_LOGGED_ERROR_LENGTH = 65_536
const MAX_SUMMARY_LENGTH = 400
const LOG_FILE_NAME = /^crash-\d{4}-[\dT-]+Z-\d+\.log$/

/** Writes a packed game's errors to a crash log, and names the log in a message box when the process exits. */
export class CrashReporter {
  /** Replaced when the pack's manifest has been read. */
  gameInfo: CrashedGameInfo
  #showsMessageBox: boolean
  #renderer = NO_RENDERER
  readonly #errors = new Set<unknown>()
  #logPath: string | undefined

  constructor(gameInfo: CrashedGameInfo, isHeadless: boolean) {
    this.gameInfo = gameInfo
    this.#showsMessageBox = !isHeadless
  }

  /** Reads the driver's description in advance, since the device may be lost or disposed at the time of a crash. */
  addGame({ loop: { context } }: LaunchedGame): void {
    const { name, capabilities } = context.device.renderer
    this.#showsMessageBox = context.capabilities.display
    // After a signal, as at logout, a modal dialog would only delay the exit.
    if (this.#renderer === NO_RENDERER) onTerminationSignal(() => (this.#showsMessageBox = false))
    this.#renderer = `${name}, ${capabilities.description}`
  }

  /** Writes `error` to the log immediately, since a later hook may hang or crash. Never throws. */
  logError(error: unknown): void {
    if (error instanceof UsageError || this.#errors.has(error) || this.#errors.size === MAX_LOGGED_ERROR_COUNT) return
    this.#errors.add(error)
    if (this.#errors.size === 1) {
      this.#logPath = createLog(this.gameInfo.id, `${this.#formatHeader()}\n${formatError(error)}\n`)
      // By then the game has saved, left full screen and released the mouse. A script that recovers exits with 0.
      process.on('exit', (status) => status !== 0 && this.#notifyPlayer(error))
      return
    }
    try {
      if (this.#logPath) appendFileSync(this.#logPath, `\nA later error:\n${formatError(error)}\n`)
    } catch {
      // The disk is full. The log already contains the first error.
    }
  }

  /** Omits the arguments and the environment, in which launchers pass credentials. */
  #formatHeader(): string {
    const { title, version = 'no version' } = this.gameInfo
    return `Game: ${title} (${version})
Time: ${new Date().toISOString()}, ${process.uptime().toFixed(1)} s after the start
cna-run: ${getPackageVersion()}
Node.js: ${process.versions.node}
System: ${type()} ${release()} ${process.arch}
Renderer: ${this.#renderer}
`
  }

  #notifyPlayer(error: unknown): void {
    if (!this.#showsMessageBox) return
    const logNotice = this.#logPath ? `The crash log is\n${this.#logPath}` : 'The crash log could not be written.'
    console.error(`cna-run: ${logNotice.replace('\n', ' ')}`)
    if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return
    restoreDefaultSignalActions()
    const { title } = this.gameInfo
    showErrorMessageBox(title, `${title} has stopped because of an error.\n\n${formatSummary(error)}\n\n${logNotice}`)
  }
}

/** No JavaScript listener can run while the message box blocks, so a signal must terminate the process by itself. */
function restoreDefaultSignalActions(): void {
  if (process.platform === 'win32') return
  try {
    const koffi: typeof import('koffi') = requireLazily('koffi')
    const setSignalHandler = koffi.load(null).func('void *signal(int, void *)')
    // SIG_DFL is the null pointer.
    for (const signal of TERMINATION_SIGNALS) setSignalHandler(constants.signals[signal], null)
  } catch {
    // The message box needs koffi too.
  }
}

/** The complete stack, with the error's properties and causes. */
function formatError(error: unknown): string {
  try {
    return inspect(error, { depth: 4 }).slice(0, MAX_LOGGED_ERROR_LENGTH)
  } catch {
    // A getter or a custom inspection function threw.
    return describeError(error).slice(0, MAX_LOGGED_ERROR_LENGTH)
  }
}

/** The first line of the description of `error`, wrapped at 80 columns because an X11 message box does not wrap. */
function formatSummary(error: unknown): string {
  const [line] = describeError(error).split('\n', 1)
  const summary = line.length > MAX_SUMMARY_LENGTH ? `${line.slice(0, MAX_SUMMARY_LENGTH)}...` : line
  return summary.replace(/(?=.{81})(?:(.{1,80}) |(.{80}))/gu, '$1$2\n')
}

/** Writes a new log, in a temporary directory if the state directory is not writable. Returns its path on success. */
function createLog(gameId: string, text: string): string | undefined {
  const fileName = `crash-${new Date().toISOString().replace(/[:.]/g, '-')}-${process.pid}.log`
  const getStateDirectory = () => join(getUserDirectories().logs, escapeFileName(gameId))
  const createTemporaryDirectory = () => mkdtempSync(join(tmpdir(), 'cna-run-crash-'))
  for (const getDirectory of [getStateDirectory, createTemporaryDirectory]) {
    try {
      const path = join(getDirectory(), fileName)
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(path, text, { mode: 0o600 })
      deleteOldLogs(path)
      return path
    } catch {
      // The next directory is the fallback.
    }
  }
  return undefined
}

/** Keeps `currentLog` regardless of its timestamp, since the system clock may have been set back. */
function deleteOldLogs(currentLog: string): void {
  const directory = dirname(currentLog)
  try {
    const names = readdirSync(directory).filter((name) => LOG_FILE_NAME.test(name) && name !== basename(currentLog))
    for (const name of names.sort().slice(0, 1 - MAX_LOG_COUNT)) rmSync(join(directory, name), { force: true })
  } catch {
    // On Windows, another program may have a log open. The next crash deletes that log.
  }
}
