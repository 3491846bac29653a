import type { ISaveStore, SaveEntryType } from '../../platform/ISaveStore.ts'
import { type StoreErrorSummary, summarizeStoreError } from '../../storage/StorageException.ts'

type Method = Exclude<keyof ISaveStore, 'getDisplayPath'>

/** A call of `ISaveStore` as data. */
export type SaveCall = { [M in Method]: readonly [M, ...Parameters<ISaveStore[M]>] }[Method]
export type SaveValue = number | boolean | string[] | Uint8Array | undefined

/** The return value or the error of a call. */
export interface SaveOutcome {
  readonly value?: SaveValue
  readonly error?: StoreErrorSummary
}

/** A file or directory that existed before the run changed it, and that the game observed. */
export interface RecordedSaveEntry {
  readonly path: string
  readonly type: SaveEntryType
  /** In base64. Present only if the game read the file. */
  readonly contents?: string
}

/** An outcome that does not follow from the entries and the game's own writes, such as a full disk. */
export interface RecordedSaveOutcome {
  /** The method and its string arguments. */
  readonly call: readonly string[]
  /** The count of earlier identical calls. Unlike a frame number, independent of the order of async code. */
  readonly index: number
  /** A file's bytes are in base64. */
  readonly value?: number | boolean | string[] | string
  readonly error?: StoreErrorSummary
}

/** Creates a store that passes every call to `handleCall`. */
export function createSaveStore(
  getDisplayPath: ISaveStore['getDisplayPath'],
  handleCall: (call: SaveCall) => SaveValue,
): ISaveStore {
  const createMethod =
    <M extends Method>(method: M) =>
    (...args: Parameters<ISaveStore[M]>) =>
      handleCall([method, ...args] as unknown as SaveCall) as ReturnType<ISaveStore[M]>
  return {
    getDisplayPath,
    getSpace: createMethod('getSpace'),
    openContainer: createMethod('openContainer'),
    deleteContainer: createMethod('deleteContainer'),
    hasEntry: createMethod('hasEntry'),
    listEntries: createMethod('listEntries'),
    readFile: createMethod('readFile'),
    writeFile: createMethod('writeFile'),
    createDirectory: createMethod('createDirectory'),
    deleteEntry: createMethod('deleteEntry'),
  }
}

export function invokeCall(store: Pick<ISaveStore, Method>, [method, ...args]: SaveCall): SaveValue {
  return Reflect.apply(store[method], store, args)
}

export function getOutcome(store: Pick<ISaveStore, Method>, call: SaveCall): SaveOutcome {
  try {
    return { value: invokeCall(store, call) }
  } catch (error) {
    return { error: summarizeStoreError(error) }
  }
}

/** Numbers the calls that have the same method and string arguments. */
export class SaveCallCounter {
  readonly #counts = new Map<string, number>()

  countCall(fullCall: SaveCall): Pick<RecordedSaveOutcome, 'call' | 'index'> {
    const call = (fullCall as readonly unknown[]).filter((part) => typeof part === 'string')
    const key = JSON.stringify(call)
    const index = this.#counts.get(key) ?? 0
    this.#counts.set(key, index + 1)
    return { call, index }
  }
}
