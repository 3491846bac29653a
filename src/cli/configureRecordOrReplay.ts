import { getErrorMessage } from '../core/errors.ts'
import { Recorder } from '../replay/Recorder.ts'
import { Replayer } from '../replay/Replayer.ts'
import { readRecording } from '../replay/recordingFile.ts'
import { seedModuleCode } from '../replay/SeededRandom.ts'
import type { LaunchOptions } from '../runtime/launch.ts'
import type { GameSession } from './GameSession.ts'
import type { RunOptions } from './runOptions.ts'
import { UsageError } from './UsageError.ts'

/** Implements `--record` and `--replay`. Must run before the entry file is imported. Loaded on demand. */
export function configureRecordOrReplay(
  launchOptions: LaunchOptions,
  { record = '', replay }: RunOptions,
  session: GameSession,
): LaunchOptions {
  try {
    // A replay continues after a desync, since the later frames are often the ones of interest.
    const recorderOrReplayer = replay
      ? new Replayer(readRecording(replay), (desync) => session.reportNonFatalError(desync))
      : new Recorder(record)
    seedModuleCode(recorderOrReplayer.seed)
    return recorderOrReplayer.adaptLaunch(launchOptions)
  } catch (error) {
    throw new UsageError(getErrorMessage(error))
  }
}
