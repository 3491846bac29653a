import { register, syncBuiltinESMExports } from 'node:module'
import { isAbsolute, resolve, sep } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { type MessagePort, setEnvironmentData, type WorkerOptions } from 'node:worker_threads'
import { getPackageFilePath } from '../../native-platform/node/packageFiles.ts'
import { isDependency, TYPESCRIPT_FILE } from './files.ts'

/** Describes how a thread loads the game's modules. It is cloned to each of the game's worker threads. */
export interface ModuleLoader {
  /** The hooks are in `<hooksName>.worker.ts`. */
  readonly hooksName: 'moduleHooks' | 'packHooks'
  /** The argument of the hooks' `initialize`. */
  readonly hooksData: object
  /** Files in a `node_modules` directory, relative to this directory, belong to installed packages. */
  readonly gameDirectory: string
}

/** The environment data that workerEntry.worker.ts reads under `WORKER_REQUEST_KEY`. */
export interface WorkerRequest {
  readonly loader: ModuleLoader
  /** The absolute path that the game passed to `new Worker`. */
  readonly file: string
}

export const WORKER_REQUEST_KEY = 'cna-run:worker'

/** Enables `loader` and source maps on the current thread, and on each worker thread that the game starts from it. */
export function installModuleLoader(loader: ModuleLoader): void {
  process.setSourceMapsEnabled(true)
  registerModuleHooks(loader.hooksName, loader.hooksData)
  interceptWorkers(loader)
}

/** Registers the module hooks of `<name>.worker.ts`, and passes `data` to their `initialize`. Transfers `port`. */
export function registerModuleHooks(name: string, data: object, port?: MessagePort): void {
  // Node.js 26 deprecates `register` in favor of an API that Node.js 20 lacks. A game's author cannot fix that warning.
  const { noDeprecation } = process
  Reflect.set(process, 'noDeprecation', true)
  try {
    register(pathToFileURL(getPackageFilePath(`dist/${name}.worker.js`)), { data, transferList: port && [port] })
  } finally {
    Reflect.set(process, 'noDeprecation', noDeprecation)
  }
}

/**
 * A worker thread inherits no module hooks, so the game's workers start in workerEntry.worker.ts. An `--import` in
 * `execArgv` is no alternative: with that option set, a worker rejects the process-wide flags that it would inherit.
 */
function interceptWorkers(loader: ModuleLoader): void {
  const workerThreads = process.getBuiltinModule('node:worker_threads')
  workerThreads.Worker = new Proxy(workerThreads.Worker, {
    construct(target, args: [unknown, WorkerOptions?], newTarget) {
      const [script, options] = args
      const file = options?.eval ? undefined : getScriptPath(script)
      if (file === undefined || !isGameScript(file, loader)) return Reflect.construct(target, args, newTarget)
      // The constructor clones the environment data synchronously.
      setEnvironmentData(WORKER_REQUEST_KEY, { loader, file } satisfies WorkerRequest)
      try {
        return Reflect.construct(target, [getPackageFilePath('dist/workerEntry.worker.js'), options], newTarget)
      } finally {
        setEnvironmentData(WORKER_REQUEST_KEY, false)
      }
    },
  })
  syncBuiltinESMExports()
}

/** The absolute path of the first argument of `new Worker`. Undefined for a `data:` URL and for an invalid argument. */
function getScriptPath(script: unknown): string | undefined {
  if (script instanceof URL) return script.protocol === 'file:' ? fileURLToPath(script) : undefined
  const isPath = typeof script === 'string' && (isAbsolute(script) || /^\.\.?[\\/]/.test(script))
  return isPath ? resolve(script) : undefined
}

/** The JavaScript workers of cna-run and of installed packages need no hooks, which cost a second thread each. */
function isGameScript(file: string, { gameDirectory }: ModuleLoader): boolean {
  if (TYPESCRIPT_FILE.test(file)) return true
  return !isDependency(file, gameDirectory) && !file.startsWith(getPackageFilePath('dist') + sep)
}
