import { checkString } from '../core/checks.ts'
import { getHost } from '../platform/currentHost.ts'
import { PlatformScope } from '../platform/PlatformScope.ts'
import { ContentFile } from './ContentFile.ts'
import { ContentLoadException } from './ContentLoadException.ts'
import { describeMissingFile } from './describeMissingFile.ts'
import { findFile, resolvePath } from './findFile.ts'

/** Reads files in the game's directory. */
export class TitleContainer {
  /**
   * Returns the bytes of the file `name`, such as `'Content/levels/0.txt'`, ignoring letter case and slash direction.
   * Throws `ContentLoadException` if the file does not exist.
   */
  static openStream(name: string): Uint8Array {
    const directory = getTitleDirectory()
    const requestedPath = resolvePath(directory, checkString('TitleContainer.openStream: name', name))
    const path = findFile(directory, requestedPath)
    if (path) return new ContentFile(path).bytes
    throw new ContentLoadException(`Cannot open "${name}": ${describeMissingFile(directory, requestedPath)}`)
  }
}

/** Returns the current game's directory, or the working directory if there is no game. */
export function getTitleDirectory(): string {
  return PlatformScope.current?.title.directory ?? getHost().environment.getWorkingDirectory()
}
