// The entry point of a game's worker threads. It installs the module loader, then runs the file that the game named.
import { existsSync } from 'node:fs'
import { runMain } from 'node:module'
import { pathToFileURL } from 'node:url'
import { getEnvironmentData } from 'node:worker_threads'
import { requireLazily } from '../../native-platform/node/packageFiles.ts'
import { TYPESCRIPT_FILE } from './files.ts'
import { installModuleLoader, WORKER_REQUEST_KEY, type WorkerRequest } from './moduleLoader.ts'

function isExistingJavaScript(file: string): boolean {
  try {
    return !TYPESCRIPT_FILE.test(requireLazily.resolve(file))
  } catch {
    return false
  }
}

/** As in an import, `job.js` and `job` may mean job.ts. In a pack, the module hooks apply this rule. */
function findSourceFile(file: string): string {
  const sourceFile = file.replace(/(\.(m?)js)?$/, '.$2ts')
  return existsSync(sourceFile) ? sourceFile : file
}

const { loader, file } = getEnvironmentData(WORKER_REQUEST_KEY) as WorkerRequest
process.argv[1] = file
installModuleLoader(loader)
// `runMain` sets `require.main`, but would load TypeScript as CommonJS, without the hooks.
if (isExistingJavaScript(file)) runMain(file)
else await import(pathToFileURL(findSourceFile(file)).href)
