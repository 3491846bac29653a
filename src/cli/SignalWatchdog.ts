import { closeSync, openSync } from 'node:fs'
import { devNull } from 'node:os'
import { runInNewContext } from 'node:vm'
import { MessageChannel } from 'node:worker_threads'
import { Exception } from '../core/errors.ts'
import { registerModuleHooks } from './moduleLoader.ts'
import type { WatchdogSettings } from './signalWatchdog.worker.ts'

const FORCE_EXIT_KEY = 'cna-run.forceExit'
const HEARTBEAT_INTERVAL_MILLISECONDS = 100
const CLEANUP_TIMEOUT_MILLISECONDS = 1000

/** The game did not end in time after a termination signal. The stack shows where it was running. */
export class ForcedExitException extends Exception {}

/** The main thread's side of signalWatchdog.worker.ts. */
export class SignalWatchdog {
  readonly #channel = new MessageChannel()
  #heartbeatTimer: NodeJS.Timeout | undefined

  /** `cleanUp` runs before a forced exit, possibly on top of the game's own stack, and is terminated if it blocks. */
  constructor(cleanUp: (error: ForcedExitException) => void) {
    Object.defineProperty(globalThis, Symbol.for(FORCE_EXIT_KEY), {
      value: (status: number) => forceExit(status, cleanUp),
    })
    const settings: WatchdogSettings = { heartbeatPort: this.#channel.port2, forceExitKey: FORCE_EXIT_KEY }
    registerModuleHooks('signalWatchdog', settings, settings.heartbeatPort)
  }

  /** The first heartbeat signals the start of shutdown. Later ones signal that the event loop is not blocked. */
  startHeartbeats(status: number): void {
    const sendHeartbeat = () => this.#channel.port1.postMessage(status)
    sendHeartbeat()
    this.#heartbeatTimer ??= setInterval(sendHeartbeat, HEARTBEAT_INTERVAL_MILLISECONDS).unref()
  }
}

function forceExit(status: number, cleanUp: (error: ForcedExitException) => void): void {
  const error = new ForcedExitException('the game did not end in time after the signal, so it was stopped')
  try {
    runInNewContext('run()', { run: () => cleanUp(error) }, { timeout: CLEANUP_TIMEOUT_MILLISECONDS })
  } catch {
    // A disposal hook blocked too.
  }
  process.removeAllListeners('exit')
  // Node would print "Waiting for the debugger to disconnect" because of the watchdog's inspector session.
  closeSync(2)
  // This takes the lowest free descriptor, 2. koffi's static destructor deadlocks if that is closed.
  openSync(devNull, 'w')
  process.exit(status)
}
