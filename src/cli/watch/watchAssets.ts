import { basename } from 'node:path'
import { ContentRegistry } from '../../content/ContentManager.ts'
import { getErrorMessage } from '../../core/errors.ts'
import type { LaunchedGame } from '../../runtime/launch.ts'
import { FilePoller } from './FilePoller.ts'

/** Reloads a game's assets in place when their files change. */
export function watchAssets({ loop }: LaunchedGame): void {
  const { scope } = loop.context
  const { managers } = scope.get(ContentRegistry)
  const reloadFile = (path: string) => {
    try {
      for (const manager of managers) manager.reloadFile(path)
      console.error(`cna-run: reloaded ${basename(path)}`)
    } catch (error) {
      console.error(`cna-run: keeping the previous ${basename(path)}. ${getErrorMessage(error)}`)
    }
  }
  const listLoadedFiles = () => new Set([...managers].flatMap((manager) => [...manager.loadedFiles]))
  scope.addDisposable(new FilePoller(listLoadedFiles, Date.now(), (paths) => paths.forEach(reloadFile)))
}
