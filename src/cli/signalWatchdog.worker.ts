// Ends the process when the main thread does not respond to a termination signal. It defines no module hook: it is
// registered as one because the hooks thread already exists, and a worker of its own would cost 40 ms of CPU time.
import { writeSync } from 'node:fs'
import type { Session } from 'node:inspector'
import { createRequire, type InitializeHook } from 'node:module'
import { constants } from 'node:os'
import type { MessagePort } from 'node:worker_threads'
import { getSignalStatus, TERMINATION_SIGNALS } from './terminationSignals.ts'

export interface WatchdogSettings {
  /** Receives the exit status at short intervals once the main thread has begun to shut down. */
  readonly heartbeatPort: MessagePort
  /** The `Symbol.for` key of the main thread's global function that takes an exit status and exits. */
  readonly forceExitKey: string
}

/** Node's handle for a libuv signal watcher. */
interface SignalHandle {
  onsignal(): void
  start(signalNumber: number): number
  unref(): void
}

/** How long the main thread may block before it handles the signal. */
const RESPONSE_TIMEOUT_MILLISECONDS = 5000
/** How long the main thread may block after that, in an exit hook. */
const HOOK_TIMEOUT_MILLISECONDS = 10_000
/** Replaces the two timeouts above after a second signal. */
const REPEATED_RESPONSE_TIMEOUT_MILLISECONDS = 1000
/** How long the whole shutdown may take after a second signal. */
const REPEATED_SHUTDOWN_TIMEOUT_MILLISECONDS = 3000
/** npm and `--watch` forward a signal that the terminal has also sent. Such a duplicate is not a second signal. */
const DUPLICATE_INTERVAL_MILLISECONDS = 200
/** The delay before SIGKILL, which is needed because `forceExit` cannot interrupt a native call. */
const KILL_TIMEOUT_MILLISECONDS = 2500
const POLL_INTERVAL_MILLISECONDS = 50

let settings: WatchdogSettings
let exitStatus: number | undefined
let pollTimer: NodeJS.Timeout | undefined
let firstSignalTime: number | undefined
let secondSignalTime: number | undefined
let lastHeartbeatTime: number | undefined

export const initialize: InitializeHook<WatchdogSettings> = (data) => {
  settings = data
  data.heartbeatPort.on('message', (status: number) => {
    lastHeartbeatTime = performance.now()
    startPolling(status)
  })
  // The main thread blocks until `initialize` returns.
  setImmediate(() => {
    try {
      watchSignals()
    } catch {
      // Without the inspector, the heartbeats still cover an exit hook that blocks.
    }
  })
}

function watchSignals(): void {
  const Signal = loadSignalClass()
  for (const signal of TERMINATION_SIGNALS) {
    const handle = new Signal()
    handle.onsignal = () => {
      const now = performance.now()
      firstSignalTime ??= now
      if (now - firstSignalTime > DUPLICATE_INTERVAL_MILLISECONDS) secondSignalTime ??= now
      startPolling(getSignalStatus(signal))
    }
    handle.unref()
    handle.start(constants.signals[signal])
  }
}

/**
 * libuv delivers a signal to every event loop that watches it, on Windows too, but Node connects `process.on` to
 * signals only on the main thread. The handle's class comes from the binding loader in `process.binding`'s closure.
 */
function loadSignalClass(): new () => SignalHandle {
  const session = createInspectorSession()
  session.connect()
  try {
    // A session on its own thread responds synchronously.
    const postCommand = <Result>(method: string, parameters: object): Result => {
      let response: object | undefined
      session.post(method, parameters, (_, result) => {
        response = result
      })
      return response as Result
    }
    type Property = { name: string; value?: { objectId?: string } }
    const getProperties = (objectId: string | undefined): Property[] => {
      type Response = { result: Property[]; internalProperties?: Property[] } | undefined
      const response = postCommand<Response>('Runtime.getProperties', { objectId, ownProperties: true })
      return [...(response?.result ?? []), ...(response?.internalProperties ?? [])]
    }
    const findProperty = (objectId: string | undefined, name: string) =>
      getProperties(objectId).find((property) => property.name === name)?.value?.objectId

    const binding = postCommand<{ result: { objectId: string } }>('Runtime.evaluate', { expression: 'process.binding' })
    for (const scope of getProperties(findProperty(binding.result.objectId, '[[Scopes]]'))) {
      const objectId = findProperty(scope.value?.objectId, 'internalBinding')
      if (!objectId) continue
      const functionDeclaration = "function () { globalThis.SignalHandle = this('signal_wrap').Signal }"
      postCommand('Runtime.callFunctionOn', { objectId, functionDeclaration })
      break
    }
    return Reflect.get(globalThis, 'SignalHandle')
  } finally {
    session.disconnect()
  }
}

/** Not a static import, which would fail in a Node.js that was built without the inspector. */
function createInspectorSession(): Session {
  const inspector: typeof import('node:inspector') = createRequire(import.meta.url)('node:inspector')
  return new inspector.Session()
}

function startPolling(status: number): void {
  exitStatus ??= status
  pollTimer ??= setInterval(() => hasTimedOut() && forceExit(), POLL_INTERVAL_MILLISECONDS)
}

function hasTimedOut(): boolean {
  const now = performance.now()
  const blockedMilliseconds = now - (lastHeartbeatTime ?? firstSignalTime ?? now)
  if (secondSignalTime === undefined) {
    return (
      blockedMilliseconds >
      (lastHeartbeatTime === undefined ? RESPONSE_TIMEOUT_MILLISECONDS : HOOK_TIMEOUT_MILLISECONDS)
    )
  }
  return (
    blockedMilliseconds > REPEATED_RESPONSE_TIMEOUT_MILLISECONDS ||
    now - secondSignalTime > REPEATED_SHUTDOWN_TIMEOUT_MILLISECONDS
  )
}

function forceExit(): void {
  clearInterval(pollTimer)
  setTimeout(killProcess, KILL_TIMEOUT_MILLISECONDS)
  try {
    // The inspector evaluates this in an interrupt, on top of whatever JavaScript the main thread is running.
    const session = createInspectorSession()
    session.connectToMainThread()
    const expression = `globalThis[Symbol.for(${JSON.stringify(settings.forceExitKey)})](${exitStatus})`
    session.post('Runtime.evaluate', { expression })
  } catch {
    killProcess()
  }
}

function killProcess(): void {
  try {
    writeSync(2, 'cna-run: the game is blocked in a native call, so the process is killed\n')
  } finally {
    process.kill(process.pid, 'SIGKILL')
  }
}
