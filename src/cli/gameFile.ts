import { existsSync, realpathSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { getPackageVersion, requireLazily } from '../../native-platform/node/packageFiles.ts'
import { findNearestFile } from './files.ts'
import type { HookSettings } from './moduleHooks.worker.ts'
import { installModuleLoader } from './moduleLoader.ts'
import { UsageError } from './UsageError.ts'

const DEFAULT_ENTRY_FILES = ['game.ts', 'main.ts', 'index.ts', 'src/game.ts', 'src/main.ts', 'src/index.ts']

/** The real path of the entry file. `path` is that file, or a directory that contains one of `DEFAULT_ENTRY_FILES`. */
export function findGameFile(path: string): string {
  if (!existsSync(path)) throw new UsageError(`${path}: no such file or directory`)
  if (!statSync(path).isDirectory()) {
    if (/\.(m?ts|tsx|m?js)$/.test(path)) return realpathSync(path)
    throw new UsageError(`${path}: expected a .ts or .js file, or a directory that contains a game.ts`)
  }
  const file = DEFAULT_ENTRY_FILES.map((name) => join(path, name)).find(existsSync)
  if (!file)
    throw new UsageError(`${path}: the directory has no entry file (expected one of ${DEFAULT_ENTRY_FILES.join(', ')})`)
  return realpathSync(file)
}

/** Imports a game's file as an ES module, compiling its TypeScript. For `importChannelName`, see `HookSettings`. */
export async function importGameFile(file: string, importChannelName?: string): Promise<Record<string, unknown>> {
  registerTypeScript(dirname(file), importChannelName)
  return import(pathToFileURL(file).href)
}

/** Registers the module hooks that compile the TypeScript of the game in `directory`. */
export function registerTypeScript(directory: string, importChannelName?: string): void {
  const tsconfig = findNearestFile(directory, 'tsconfig.json')
  const versions = [getPackageVersion(), requireLazily('esbuild/package.json').version, process.env.ESBUILD_BINARY_PATH]
  const settings: HookSettings = { runtimeUrl: import.meta.url, directory, tsconfig, versions, importChannelName }
  installModuleLoader({ hooksName: 'moduleHooks', hooksData: settings, gameDirectory: directory })
}
