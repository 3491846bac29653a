import { type StorageContainer, StorageDevice, StorageException } from 'cna-run'

const SAVE_FILE_NAME = 'profile.json'

/** The contents of `profile.json`. */
interface SavedProfile {
  highScore?: number
  wantsBloom?: boolean
}

/** The persistent high score and settings. Storage errors are logged as warnings and do not stop the game. */
export class Profile {
  highScore = 0
  isBloomEnabled = true

  load(): void {
    useSaveContainer((container) => {
      const savedProfile = container.readJson<SavedProfile | null>(SAVE_FILE_NAME, null)
      if (typeof savedProfile?.highScore === 'number') this.highScore = savedProfile.highScore
      this.isBloomEnabled = savedProfile?.wantsBloom !== false
    })
  }

  save(): void {
    useSaveContainer((container) =>
      container.writeJson(SAVE_FILE_NAME, { highScore: this.highScore, wantsBloom: this.isBloomEnabled }),
    )
  }

  /** Saves `points` if it exceeds `highScore`. Returns true for a new high score. */
  submitScore(points: number): boolean {
    if (points <= this.highScore) return false
    this.highScore = points
    this.save()
    return true
  }
}

function useSaveContainer(callback: (container: StorageContainer) => void): void {
  try {
    using container = StorageDevice.openContainer('Saves')
    callback(container)
  } catch (error) {
    if (!(error instanceof StorageException)) throw error
    console.warn(error.message)
  }
}
