import { once } from 'node:events'
import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { BroadcastChannel, type MessagePort, receiveMessageOnPort } from 'node:worker_threads'
import type { SaveLocation } from '../../../native-platform/node/FileSaveStore.ts'
import { attachSaves, createTitle } from '../../../native-platform/node/GameIdentity.ts'
import { getPackageFilePath } from '../../../native-platform/node/packageFiles.ts'
import { copySaves } from '../../../native-platform/node/SaveDirectory.ts'
import { ContentRegistry } from '../../content/ContentManager.ts'
import { resolvePath } from '../../content/findFile.ts'
import { PlatformException } from '../../core/errors.ts'
import type { GameContext } from '../../runtime/GameContext.ts'
import { isDependency } from '../files.ts'
import { registerTypeScript } from '../gameFile.ts'
import { runGame } from '../runGame.ts'
import type { RunOptions } from '../runOptions.ts'
import { onTerminationSignal } from '../terminationSignals.ts'
import { UsageError } from '../UsageError.ts'
import { type ChildMessage, killProcessTree, Supervisor, type SupervisorMessage } from './Supervisor.ts'
import { watchAssets } from './watchAssets.ts'

const IMPORT_CHANNEL_NAME = 'cna-run:imports'
const LOADED_EVENT = 'cna-run:modulesLoaded'

/** Implements `--watch`. Node cannot unload modules, so each version of the code runs in a process of its own. */
export async function watchGame(file: string, options: RunOptions): Promise<void> {
  const { CNA_WATCHED, CNA_TRIAL_SAVES } = process.env
  if (!CNA_WATCHED) {
    new Supervisor(file)
    return
  }
  delete process.env.CNA_WATCHED
  delete process.env.CNA_TRIAL_SAVES
  if (!process.connected) return
  if (CNA_TRIAL_SAVES) await runTrial(file, options, CNA_TRIAL_SAVES)
  else await runVersion(file, options)
}

/** Runs the game on the supervisor's `start` message, which is sent after the previous version has exited. */
async function runVersion(file: string, options: RunOptions): Promise<void> {
  const stopGame = () => process.emit('SIGTERM') || process.exit()
  process.on('disconnect', stopGame)
  process.on('message', (message: SupervisorMessage) => message === 'stop' && stopGame())
  await once(process, 'message')
  process.channel?.unref()
  onTerminationSignal(() => sendMessage({ type: 'stopping' }))
  const importReporter = new ImportReporter(file)
  process.on('exit', () => importReporter.flushImports())
  await runGame(
    {
      file,
      // Created only now, because the previous version may have written the game's id with its last save.
      title: createTitle(file),
      load: () => importReporter.importGame(),
      onGameCreated(launchedGame) {
        watchAssets(launchedGame)
        launchedGame.loop.context.disposing.add(() => reportContentDirectories(launchedGame.loop.context))
      },
      onError(error) {
        if (error instanceof PlatformException || error instanceof UsageError) sendMessage({ type: 'fatal' })
      },
    },
    options,
  )
}

/**
 * Runs the game until its first frame or error, in a hidden window and on a copy of the saves. The process is then
 * killed, so that no exit or disposal hook writes state that is older than the running version's.
 */
async function runTrial(file: string, options: RunOptions, temporaryDirectory: string): Promise<void> {
  const importReporter = new ImportReporter(file)
  const contexts: GameContext[] = []
  const endTrial = () => {
    importReporter.flushImports()
    contexts.forEach(reportContentDirectories)
    killProcessTree(process.pid)
  }
  process.on('disconnect', endTrial)
  process.channel?.unref()
  const title = createTitle(file)
  await runGame(
    {
      file,
      title: attachSaves(title, createSaveCopy(title.saves, join(temporaryDirectory, 'saves'))),
      isWindowHidden: true,
      load: () => importReporter.importGame(),
      onGameCreated({ loop }) {
        contexts.push(loop.context)
        loop.ticked.add(() => {
          sendMessage({ type: 'passed' })
          endTrial()
        })
      },
      onError: endTrial,
    },
    { ...options, screenshot: undefined },
  )
}

/** A save location in `directory`, which receives a copy of `originalLocation` on first use. */
function createSaveCopy(originalLocation: SaveLocation, directory: string): SaveLocation {
  let isCopied = false
  return {
    getDirectory() {
      // The running version may rename or delete a file during the copy.
      for (let remainingAttempts = 5; !isCopied; remainingAttempts--) {
        try {
          const source = originalLocation.getDirectory()
          rmSync(directory, { recursive: true, force: true })
          mkdirSync(directory)
          if (existsSync(source)) copySaves(source, directory)
          isCopied = true
        } catch (error) {
          if (remainingAttempts === 1) throw error
        }
      }
      return directory
    },
    prepareWrite() {},
  }
}

/** Tells the supervisor which of the game's own files the module hooks have loaded. */
class ImportReporter {
  readonly #channel = new BroadcastChannel(IMPORT_CHANNEL_NAME).unref()
  readonly #gameFile: string

  constructor(gameFile: string) {
    this.#gameFile = gameFile
    this.#channel.onmessage = (event) => this.#reportImport((event as MessageEvent).data)
  }

  /**
   * Imports the game's file, and reports its static imports before any of them runs. On Node.js 26 the event loop does
   * not run between loading and evaluation, so the files of a game that blocks would never be watched.
   */
  async importGame(): Promise<Record<string, unknown>> {
    const createModuleUrl = (source: string) => `data:text/javascript,${encodeURIComponent(source)}`
    const gameUrl = pathToFileURL(this.#gameFile).href
    // A module graph is fully loaded before its first module is evaluated.
    const urls = [createModuleUrl(`process.emit('${LOADED_EVENT}')`), gameUrl]
    process.once(LOADED_EVENT, () => this.flushImports())
    registerTypeScript(dirname(this.#gameFile), this.#channel.name)
    await import(createModuleUrl(urls.map((url) => `import ${JSON.stringify(url)}`).join('\n')))
    return import(gameUrl)
  }

  /** Reports the imports that the event loop has not delivered yet. */
  flushImports(): void {
    // The type declarations omit that `receiveMessageOnPort` accepts a `BroadcastChannel`.
    const port = this.#channel as unknown as MessagePort
    for (let queuedMessage = receiveMessageOnPort(port); queuedMessage; queuedMessage = receiveMessageOnPort(port)) {
      this.#reportImport(queuedMessage.message)
    }
  }

  #reportImport(url: string): void {
    if (!url.startsWith('file:')) return
    const file = fileURLToPath(url)
    if (isDependency(file, dirname(this.#gameFile)) || file.startsWith(getPackageFilePath('dist') + sep)) return
    sendMessage({ type: 'imported', file })
  }
}

/** A change to an asset may fix a game that has failed. */
function reportContentDirectories({ scope }: GameContext): void {
  for (const { rootDirectory } of scope.find(ContentRegistry)?.managers ?? []) {
    sendMessage({ type: 'content', directory: resolvePath(scope.title.directory, rootDirectory) })
  }
}

function sendMessage(message: ChildMessage): void {
  // The callback discards the error of a supervisor that has already exited.
  process.send?.(message, undefined, undefined, () => {})
}
