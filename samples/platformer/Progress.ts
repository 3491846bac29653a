import { StorageDevice, StorageException } from 'cna-run'

const SAVE_FILE_NAME = 'progress.json'

export interface LevelResult {
  embers: number
  seconds: number
}

/** The best result for each completed level, persisted in `progress.json`. */
export class Progress {
  readonly bestResults: LevelResult[] = loadResults()

  isUnlocked(levelIndex: number): boolean {
    return levelIndex <= this.bestResults.length
  }

  /** Saves the result of a completed level. The maximum `embers` and minimum `seconds` are tracked independently. */
  saveResult(levelIndex: number, { embers, seconds }: LevelResult): void {
    const previousResult = this.bestResults[levelIndex] ?? { embers, seconds }
    this.bestResults[levelIndex] = {
      embers: Math.max(previousResult.embers, embers),
      seconds: Math.min(previousResult.seconds, seconds),
    }
    using container = StorageDevice.openContainer('Saves')
    container.writeJson(SAVE_FILE_NAME, this.bestResults)
  }
}

/** Returns the saved results. Logs a warning and returns an empty array if the save file is corrupt. */
function loadResults(): LevelResult[] {
  using container = StorageDevice.openContainer('Saves')
  try {
    const bestResults = container.readJson<LevelResult[]>(SAVE_FILE_NAME, [])
    if (Array.isArray(bestResults) && bestResults.every((result) => result?.embers >= 0 && result.seconds >= 0))
      return bestResults
  } catch (error) {
    if (!(error instanceof StorageException)) throw error
  }
  console.warn(`${SAVE_FILE_NAME} in ${container.path} is corrupt or unreadable. Starting from the first level.`)
  return []
}
