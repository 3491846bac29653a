import { AsyncLocalStorage } from 'node:async_hooks'
import type { IHost } from '../../src/platform/IHost.ts'
import { decodeSound, decodeSoundAsync, openSong } from './audio/soundDecoder.ts'
import { createScriptTitle } from './GameIdentity.ts'
import { loadNodeCodec } from './nodeCodecs.ts'
import { nodeFileSystem } from './nodeFileSystem.ts'
import { getPackageFilePath } from './packageFiles.ts'
import { getFontDirectories } from './userDirectories.ts'
import { WorkerClient } from './WorkerClient.ts'

/** The host on Node.js. */
export const nodeHost: IHost = {
  files: nodeFileSystem,
  loadCodec: loadNodeCodec,
  workers: {
    createContentWorker() {
      const client = new WorkerClient<{ decode(...args: unknown[]): unknown }>(() =>
        getPackageFilePath('dist/content.worker.js'),
      )
      return { decode: (args) => client.callAsync('decode', [...args]), dispose: () => client.dispose() }
    },
    decodeSound,
    decodeSoundAsync,
    openSong,
  },
  environment: {
    getArguments: () => process.argv.slice(2),
    createTitle: () => createScriptTitle(process.argv[1] ?? 'game'),
    getVariable: (name) => process.env[name],
    getWorkingDirectory: () => process.cwd(),
    getFontDirectories,
    resolvePackageFile: getPackageFilePath,
    getMonotonicTime: () => performance.now(),
    scheduleTask: (callback) => void setImmediate(callback),
    asyncContext: new AsyncLocalStorage(),
  },
}
