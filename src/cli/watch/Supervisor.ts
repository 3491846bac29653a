import { type ChildProcess, fork } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { isHiddenOrNodeModules, listFiles } from '../files.ts'
import { getSignalStatus, onTerminationSignal, type TerminationSignal } from '../terminationSignals.ts'
import { FilePoller } from './FilePoller.ts'

/** How long a game may take to acknowledge a stop request. Its own watchdog normally ends it sooner. */
const KILL_TIMEOUT_MILLISECONDS = 9000
const MAX_TRIAL_OUTPUT_CHUNKS = 1000

/** A message from a watched game to its supervisor. */
export type ChildMessage =
  | { readonly type: 'imported'; readonly file: string }
  /** The root directory of one of the game's content managers. */
  | { readonly type: 'content'; readonly directory: string }
  /** The trial has run a frame. */
  | { readonly type: 'passed' }
  /** The game has begun to shut down, so its watchdog's timeouts apply. */
  | { readonly type: 'stopping' }
  /** The game failed for a reason that no edit can fix, such as a missing display. */
  | { readonly type: 'fatal' }

/** A message from the supervisor to a watched game. */
export type SupervisorMessage = 'start' | 'stop'

/** Kills a trial and the processes that it spawned: its process group, or on Windows the job that libuv creates. */
export function killProcessTree(pid: number): void {
  try {
    process.kill(process.platform === 'win32' ? pid : -pid, 'SIGKILL')
  } catch {
    // The process has already exited.
  }
}

/**
 * Runs this same command in a child process, and again whenever its code changes. Only one version uses the saves at
 * a time: a new version first runs one frame as a trial, on a copy of them, and starts after the old one has exited.
 */
export class Supervisor {
  readonly #files: Set<string>
  readonly #contentDirectories = new Set<string>()
  readonly #keepAliveTimer = setInterval(() => {}, 2 ** 30)
  #currentProcess: ChildProcess | undefined
  /** The previous version, while it runs its exit hooks. */
  #stoppingProcess: ChildProcess | undefined
  #trialProcess: ChildProcess | undefined
  /** The process for the newest version. It loads the runtime during the trial, and the game after a `start` message. */
  #standbyProcess: ChildProcess | undefined
  #codePoller: FilePoller | undefined
  /** While the newest version is broken, watches the assets and directories whose change might fix the error. */
  #recoveryPoller: FilePoller | undefined

  constructor(file: string) {
    this.#files = new Set([file])
    onTerminationSignal((signal) => this.#shutDown(getSignalStatus(signal), signal))
    this.#launchVersion()
  }

  readonly #restartGame = ([changedPath]: string[]): void => {
    console.error(`cna-run: ${basename(changedPath)} changed, restarting`)
    this.#launchVersion()
  }

  #launchVersion(): void {
    this.#cancelLaunch()
    this.#stopPolling()
    this.#codePoller = new FilePoller(() => this.#files, Date.now(), this.#restartGame)
    if (this.#currentProcess) this.#trialProcess = this.#forkTrial()
    this.#standbyProcess = this.#forkGame()
    this.#startStandbyIfReady()
  }

  #forkGame(): ChildProcess {
    const child = fork(process.argv[1], process.argv.slice(2), { env: { ...process.env, CNA_WATCHED: '1' } })
    let isFatal = false
    child.on('message', (message: ChildMessage) => {
      this.#addWatchedPath(message)
      isFatal ||= message.type === 'fatal'
    })
    child.on('close', (status) => this.#onGameClosed(child, status ?? 1, isFatal))
    return child
  }

  #forkTrial(): ChildProcess {
    const saveDirectory = mkdtempSync(join(tmpdir(), 'cna-run-trial-'))
    const child = fork(process.argv[1], process.argv.slice(2), {
      env: { ...process.env, CNA_WATCHED: '1', CNA_TRIAL_SAVES: saveDirectory },
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
      detached: process.platform !== 'win32',
    })
    // A trial that passes is repeated, so its output is shown only if it fails.
    const output: [NodeJS.WriteStream, Buffer][] = []
    for (const name of ['stdout', 'stderr'] as const) {
      child[name]?.on(
        'data',
        (chunk) => output.push([process[name], chunk]) > MAX_TRIAL_OUTPUT_CHUNKS && output.shift(),
      )
    }
    let hasPassed = false
    child.on('message', (message: ChildMessage) => {
      this.#addWatchedPath(message)
      hasPassed ||= message.type === 'passed'
    })
    child.on('close', (status) => {
      rmSync(saveDirectory, { recursive: true, force: true, maxRetries: 3 })
      if (child !== this.#trialProcess) return
      this.#trialProcess = undefined
      if (hasPassed || status === 0) return this.#replaceCurrentProcess()
      for (const [stream, chunk] of output) stream.write(chunk)
      this.#cancelLaunch()
      this.#waitForFix()
    })
    return child
  }

  #addWatchedPath(message: ChildMessage): void {
    if (message.type === 'imported') this.#files.add(message.file)
    else if (message.type === 'content') this.#contentDirectories.add(message.directory)
  }

  #replaceCurrentProcess(): void {
    this.#stopCurrentProcess('SIGTERM')
    this.#startStandbyIfReady()
  }

  #startStandbyIfReady(): void {
    if (!this.#standbyProcess || this.#trialProcess || this.#currentProcess || this.#stoppingProcess) return
    this.#currentProcess = this.#standbyProcess
    this.#standbyProcess = undefined
    sendMessage(this.#currentProcess, 'start')
  }

  #stopCurrentProcess(signal: TerminationSignal): void {
    const child = this.#currentProcess
    if (!child) return
    this.#stoppingProcess = child
    this.#currentProcess = undefined
    // On Windows, `kill` terminates a process without running its handlers.
    if (process.platform === 'win32') sendMessage(child, 'stop')
    else child.kill(signal)
    const killTimer = setTimeout(() => child.kill('SIGKILL'), KILL_TIMEOUT_MILLISECONDS).unref()
    child.on('message', ({ type }: ChildMessage) => type === 'stopping' && clearTimeout(killTimer))
  }

  #onGameClosed(child: ChildProcess, status: number, isFatal: boolean): void {
    if (child === this.#stoppingProcess) {
      this.#stoppingProcess = undefined
      this.#startStandbyIfReady()
    } else if (child === this.#standbyProcess) {
      this.#cancelLaunch()
      this.#waitForFix()
    } else if (child === this.#currentProcess) {
      this.#currentProcess = undefined
      if (status === 0 || status > 128 || isFatal) this.#shutDown(status, 'SIGTERM')
      else if (!this.#standbyProcess) this.#waitForFix()
    }
  }

  /** Only changes from now on count, or a game that writes a file and then crashes would restart indefinitely. */
  #waitForFix(): void {
    const assets = [...this.#contentDirectories].flatMap((directory) => listFiles(directory, isHiddenOrNodeModules))
    // A missing import or asset is fixed by a new file, which changes only its directory.
    const directories = [...this.#files, ...assets].map((file) => dirname(file))
    const paths = new Set([...assets, ...directories, ...this.#contentDirectories])
    this.#recoveryPoller?.dispose()
    this.#recoveryPoller = new FilePoller(() => paths, 0, this.#restartGame)
    console.error(`cna-run: ${this.#currentProcess ? 'the previous version is still running' : 'waiting for a change'}`)
  }

  /** Neither process has used the real saves, so both can be killed. */
  #cancelLaunch(): void {
    if (this.#trialProcess?.pid) killProcessTree(this.#trialProcess.pid)
    this.#standbyProcess?.kill('SIGKILL')
    this.#trialProcess = this.#standbyProcess = undefined
  }

  #stopPolling(): void {
    this.#codePoller?.dispose()
    this.#recoveryPoller?.dispose()
  }

  #shutDown(status: number, signal: TerminationSignal): void {
    process.exitCode ??= status
    this.#stopPolling()
    this.#cancelLaunch()
    clearInterval(this.#keepAliveTimer)
    // A second signal shortens the timeouts of the game's watchdog. A Windows console sends it to the game itself.
    if (process.platform !== 'win32') this.#stoppingProcess?.kill(signal)
    this.#stopCurrentProcess(signal)
  }
}

function sendMessage(child: ChildProcess, message: SupervisorMessage): void {
  // The callback discards the error of a child that has already exited.
  child.send(message, () => {})
}
