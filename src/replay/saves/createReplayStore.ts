import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { FileSaveStore } from '../../../native-platform/node/FileSaveStore.ts'
import type { ISaveStore } from '../../platform/ISaveStore.ts'
import type { Recording } from '../recording.ts'
import type { TemporaryDirectory } from '../TemporaryDirectory.ts'
import { SaveModel } from './SaveModel.ts'
import { createSaveStore, invokeCall, type RecordedSaveOutcome, SaveCallCounter } from './saveCalls.ts'
import { restoreVersion1Saves } from './version1Saves.ts'

/** Creates a replayed game's save store, in memory or in `temporaryDirectory`. Never accesses the real saves. */
export function createReplayStore(recording: Recording, temporaryDirectory: TemporaryDirectory): ISaveStore {
  const { saves: snapshot } = recording.start
  if (snapshot) {
    let directory: string | undefined
    const getDirectory = () => (directory ??= restoreVersion1Saves(snapshot, temporaryDirectory.path))
    return new FileSaveStore({ getDirectory, prepareWrite() {} })
  }

  const model = new SaveModel()
  for (const { path, type, contents } of recording.saveEntries) {
    model.addEntry(path, type, contents === undefined ? undefined : Buffer.from(contents, 'base64'))
  }
  const outcomes = new Map(recording.saveOutcomes.map((outcome) => [getOutcomeKey(outcome), outcome]))
  const counter = new SaveCallCounter()
  // A game may write files directly to `container.path`, so the directory must exist.
  const getDisplayPath = (path: string) => {
    const directory = join(temporaryDirectory.path, path)
    mkdirSync(directory, { recursive: true })
    return directory
  }
  return createSaveStore(getDisplayPath, (call) => {
    const outcome = outcomes.get(getOutcomeKey(counter.countCall(call)))
    if (!outcome) return invokeCall(model, call)
    if (outcome.error) throw Object.assign(new Error(outcome.error.message), { code: outcome.error.code })
    const value =
      typeof outcome.value === 'string' ? new Uint8Array(Buffer.from(outcome.value, 'base64')) : outcome.value
    model.storeObservedValue(call, value)
    return Array.isArray(value) ? [...value] : value
  })
}

function getOutcomeKey({ call, index }: Pick<RecordedSaveOutcome, 'call' | 'index'>): string {
  return JSON.stringify([call, index])
}
