import { join } from 'node:path'
import { createTitle } from '../../native-platform/node/GameIdentity.ts'
import { cleanUpAfterError } from '../core/runAllSteps.ts'
import { Replayer } from '../replay/Replayer.ts'
import { readRecording } from '../replay/recordingFile.ts'
import { seedModuleCode } from '../replay/SeededRandom.ts'
import type { Game } from '../runtime/Game.ts'
import { type GameMaker, launchGame, resolveTestPath } from './launchGame.ts'
import type { Play } from './Play.ts'
import type { StartOptions } from './startGame.ts'

/** How `replayGame` plays a recording. The seed, launch parameters and saves come from the recording. */
export interface ReplayOptions extends Pick<StartOptions, 'renderer' | 'glDriver' | 'directory'> {
  /** Stop after this many frames. `play.stepAsync` continues the replay. */
  readonly frames?: number
  /** Continue to replay the recorded input after a desync, for example after a bug fix. */
  readonly allowDeparture?: boolean
}

/**
 * Plays a recording to its end, and returns the `Play` for inspection. Rejects with the game's error, or with a
 * `ReplayDepartedException`. If the game's modules generate random numbers on import, pass its file URL as `game`.
 */
export async function replayGame<G extends Game = Game>(
  game: GameMaker<G> | URL,
  recording: string | URL,
  options: ReplayOptions = {},
): Promise<Play<G>> {
  const title = createTitle(join(resolveTestPath(options.directory ?? '.'), 'game'))
  const replayer = new Replayer(readRecording(resolveTestPath(recording)), (desync) => {
    if (!options.allowDeparture) throw desync
  })
  const classOrFactory = game instanceof URL ? await importGameWithSeed<G>(game, replayer.seed) : game
  const play = launchGame(
    classOrFactory,
    replayer.adaptLaunch({ platform: 'headless', renderer: options.renderer, glDriver: options.glDriver, title }),
  )
  try {
    await play.stepAsync(options.frames ?? replayer.frameCount + 1)
    return play
  } catch (error) {
    throw cleanUpAfterError(error, [() => play.game.dispose()])
  }
}

async function importGameWithSeed<G extends Game>(file: URL, seed: number): Promise<GameMaker<G>> {
  const restoreRandom = seedModuleCode(seed)
  try {
    return (await import(file.href)).default
  } finally {
    restoreRandom()
  }
}
