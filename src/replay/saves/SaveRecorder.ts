import { isDeepStrictEqual } from 'node:util'
import { type ISaveStore, matchesWildcard, type SaveEntryType } from '../../platform/ISaveStore.ts'
import { summarizeStoreError } from '../../storage/StorageException.ts'
import type { RecordingEntry } from '../recording.ts'
import { listPrefixes, SaveModel, splitPath } from './SaveModel.ts'
import {
  createSaveStore,
  getOutcome,
  invokeCall,
  type SaveCall,
  SaveCallCounter,
  type SaveOutcome,
  type SaveValue,
} from './saveCalls.ts'

const QUERY_METHODS: ReadonlySet<SaveCall[0]> = new Set(['getSpace', 'hasEntry', 'listEntries', 'readFile'])

/**
 * Records each result of the save store before returning it to the game. An entry that may have existed before the run
 * becomes a `saveEntry`, which a replay preloads, so the timing and the order of the game's calls do not matter.
 * Any other outcome that the model does not predict becomes a `saveOutcome` of that one call.
 */
export class SaveRecorder {
  /** The recording wrapper of `liveStore`, which the game uses. */
  readonly store: ISaveStore
  readonly #liveStore: ISaveStore
  readonly #writeEntry: (createEntry: () => RecordingEntry) => void
  readonly #model = new SaveModel()
  readonly #counter = new SaveCallCounter()
  /** By type, the paths that cannot become a `saveEntry`, since that would change the outcome of an earlier call. */
  readonly #excludedPaths = { file: new Set<string>(), directory: new Set<string>() }
  /** By type, directory and pattern: the names that were in every listing. Other matching names are excluded too. */
  readonly #listings = {
    file: new Map<string, Map<string, Set<string>>>(),
    directory: new Map<string, Map<string, Set<string>>>(),
  }

  /** @param writeEntry Handles the errors of `createEntry` too, which throws for a file that is too large to encode. */
  constructor(liveStore: ISaveStore, writeEntry: (createEntry: () => RecordingEntry) => void) {
    this.#liveStore = liveStore
    this.#writeEntry = writeEntry
    this.store = createSaveStore(
      (path) => liveStore.getDisplayPath(path),
      (call) => this.#handleCall(call),
    )
  }

  #handleCall(call: SaveCall): SaveValue {
    let value: SaveValue
    try {
      value = invokeCall(this.#liveStore, call)
    } catch (error) {
      this.#recordOutcome(call, { error: summarizeStoreError(error) })
      throw error
    }
    this.#recordEntries(call, value)
    this.#recordOutcome(call, { value })
    return value
  }

  #recordEntries(call: SaveCall, value: SaveValue): void {
    const [method, path] = call
    if (method === 'readFile') this.#recordEntry(path, 'file', value as Uint8Array)
    if (method === 'hasEntry' && value) this.#recordEntry(path, call[2])
    if (method === 'listEntries') for (const name of value as string[]) this.#recordEntry(`${path}/${name}`, call[2])
  }

  #recordEntry(path: string, type: SaveEntryType, contents?: Uint8Array): void {
    if (contents ? this.#model.hasContents(path) : this.#model.hasEntry(path, type)) return
    if (listPrefixes(path).some((prefix) => this.#isExcluded(prefix, prefix === path ? type : 'directory'))) return
    this.#model.addEntry(path, type, contents)
    this.#writeEntry(() => ['saveEntry', { path, type, contents: contents && toBase64(contents) }])
  }

  #isExcluded(path: string, type: SaveEntryType): boolean {
    if (this.#excludedPaths[type].has(path)) return true
    if (this.#model.hasEntry(path, type === 'file' ? 'directory' : 'file')) return true
    const { parent, name } = splitPath(path)
    const listings = [...(this.#listings[type].get(parent) ?? [])]
    return listings.some(([pattern, names]) => !names.has(name) && matchesWildcard(name, pattern))
  }

  #recordOutcome(call: SaveCall, outcome: SaveOutcome): void {
    const { value, error } = outcome
    const identity = this.#counter.countCall(call)
    // A change that failed must not be applied to the model.
    const isFailedChange = error !== undefined && !QUERY_METHODS.has(call[0])
    const isPredicted = !isFailedChange && isDeepStrictEqual(outcome, getOutcome(this.#model, call))
    if (!isFailedChange) this.#excludePaths(call, outcome)
    if (isPredicted) return
    if (!error) this.#model.storeObservedValue(call, value)
    this.#writeEntry(() => [
      'saveOutcome',
      { ...identity, value: value instanceof Uint8Array ? toBase64(value) : value, error },
    ])
  }

  #excludePaths(call: SaveCall, { value, error }: SaveOutcome): void {
    const [method, path] = call
    const { file, directory } = this.#excludedPaths
    if (method === 'getSpace') return
    if (method === 'hasEntry') {
      if (!value) this.#excludedPaths[call[2]].add(path)
    } else if (method === 'listEntries') {
      if (!error) this.#addListing(path, call[2], call[3], value as string[])
    } else {
      const createsDirectory = method === 'openContainer' || method === 'createDirectory'
      if (!createsDirectory) directory.add(path)
      for (const prefix of createsDirectory || method === 'writeFile' ? listPrefixes(path) : [path]) file.add(prefix)
    }
  }

  #addListing(path: string, type: SaveEntryType, pattern: string, names: readonly string[]): void {
    const patterns = this.#listings[type].get(path) ?? new Map<string, Set<string>>()
    const previousNames = patterns.get(pattern)
    patterns.set(pattern, new Set(names.filter((name) => previousNames?.has(name) ?? true)))
    this.#listings[type].set(path, patterns)
  }
}

function toBase64(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('base64')
}
