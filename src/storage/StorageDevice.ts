import { ArgumentException } from '../core/errors.ts'
import { escapeFileName } from '../core/fileNames.ts'
import { formatValue } from '../core/formatValue.ts'
import { type EventArgs, GameEvent } from '../core/GameEvent.ts'
import type { ISaveStore } from '../platform/ISaveStore.ts'
import { PlatformScope } from '../platform/PlatformScope.ts'
import { StorageContainer } from './StorageContainer.ts'
import { withStorageErrorContext } from './StorageException.ts'
import { checkWellFormed } from './saveNames.ts'

/** The game's subdirectory of the user's data directory. There is one device, so its members are static. */
export class StorageDevice {
  /** Never raised, since the user's disk is always connected. */
  static get deviceChanged(): GameEvent<EventArgs, null> {
    return new GameEvent()
  }

  /** Always true. */
  static get isConnected(): boolean {
    return true
  }

  /** The free space of the save directory's volume, in bytes. */
  static get freeSpace(): number {
    return getSpace('free')
  }

  /** The total size of the save directory's volume, in bytes. */
  static get totalSpace(): number {
    return getSpace('total')
  }

  /** Opens the container `name`, and creates it if necessary. */
  static openContainer(name: string): StorageContainer {
    const methodName = 'StorageDevice.openContainer'
    const path = getContainerPath(methodName, name)
    const store = getStore(methodName)
    withStorageErrorContext(methodName, formatValue(name), () => store.openContainer(path))
    return new StorageContainer(StorageDevice, name, store, path)
  }

  /** Recursively deletes the container `name`, if it exists. */
  static deleteContainer(name: string): void {
    const methodName = 'StorageDevice.deleteContainer'
    const path = getContainerPath(methodName, name)
    const store = getStore(methodName)
    withStorageErrorContext(methodName, formatValue(name), () => store.deleteContainer(path))
  }
}

/** @internal One game's save store. A recorder or replayer replaces `store` before the game's constructor body runs. */
export class ScopedSaveStore {
  store: ISaveStore

  constructor(scope: PlatformScope) {
    this.store = scope.title.createSaveStore()
  }
}

function getStore(methodName: string): ISaveStore {
  return PlatformScope.requireCurrent(methodName).get(ScopedSaveStore).store
}

function getContainerPath(methodName: string, name: string): string {
  if (/[/\\]|^\.{0,2}$/.test(checkWellFormed(`${methodName}: name`, name))) {
    throw new ArgumentException(
      `${methodName}: ${formatValue(name)} is empty or a path. Pass a plain name, such as 'Saves'.`,
    )
  }
  return escapeFileName(name)
}

function getSpace(kind: 'free' | 'total'): number {
  const methodName = `StorageDevice.${kind}Space`
  const store = getStore(methodName)
  return withStorageErrorContext(methodName, 'the save directory', () => store.getSpace(kind))
}
