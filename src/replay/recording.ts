import type { Size } from '../core/imageTypes.ts'
import { TimeSpan } from '../core/TimeSpan.ts'
import type { GraphicsFeature } from '../gpu/features.ts'
import type { ContextStatus } from '../gpu/IGraphicsRenderer.ts'
import type { PlatformDisplay } from '../platform/IPlatform.ts'
import type { PlatformEvent } from '../platform/PlatformEvent.ts'
import type { RecordedSaveEntry, RecordedSaveOutcome } from './saves/saveCalls.ts'
import type { Version1Saves } from './saves/version1Saves.ts'

// The schema of a recording, in which a frame is the record of one tick. Users store these files, so a schema change
// requires a new `FORMAT_VERSION` in recordingFile.ts, and a migration from the previous version.

/** In TimeSpan ticks. A longer elapsed time is clamped to this value. */
export const MAX_ELAPSED_TICKS = TimeSpan.TicksPerDay

/** The initial conditions of the run. */
export interface RecordingStart {
  /** The version of cna-run that wrote the recording. */
  readonly runtime: string
  readonly seed: number
  readonly parameters: readonly string[]
  readonly dev: boolean
  readonly locales: readonly string[]
  readonly displays: readonly PlatformDisplay[]
  readonly touchScreen: boolean
  /** Only in format version 1. Later versions have `saveEntry` and `saveOutcome` inputs instead. */
  readonly saves?: Version1Saves
}

/** The window properties that a game can read. */
export interface WindowState {
  readonly clientSize: Size
  readonly pixelSize: Size
  readonly displayName: string
}

/** The type of each external input, by channel name. */
export interface RecordedInputs {
  events: readonly PlatformEvent[]
  gamepads: readonly PlatformEvent[]
  joysticks: readonly PlatformEvent[]
  /** Replaces `RecordingStart.displays` after a monitor or its mode has changed. */
  displays: readonly PlatformDisplay[]
  window: WindowState
  clipboard: string
  relativeMouse: boolean
  rumble: boolean
  /** The renderer's `supportsShaders`, which a game can read. */
  shaders: boolean
  /** The `OBSERVABLE_FEATURES` that the renderer lacked. */
  missingFeatures: readonly GraphicsFeature[]
  /** The result of the renderer's `pollContext`, unless the context was valid. */
  context: readonly Exclude<ContextStatus, 'valid'>[]
  /** The result of an `OcclusionQuery`. */
  pixelCount: number
  /** The load id of a `loadAsync` that finished after this frame. */
  loaded: number
  /** The save data that the game observed: see SaveRecorder.ts. */
  saveEntry: RecordedSaveEntry
  saveOutcome: RecordedSaveOutcome
  /** The frame's checksums: see watchFrameChecksums.ts. */
  check: readonly [behaviourChecksum: number, drawingChecksum: number]
}

export type InputChannel = keyof RecordedInputs

/** One entry of the file. A number starts a frame, and is its elapsed time in TimeSpan ticks. */
export type RecordingEntry = number | { [C in InputChannel]: readonly [C, RecordedInputs[C]] }[InputChannel]

/** The elapsed time, in TimeSpan ticks, and the inputs of one tick. */
export interface RecordedFrame {
  readonly elapsed: number
  readonly inputs: { [C in InputChannel]?: RecordedInputs[C][] }
}

/** A complete recorded run. */
export interface Recording {
  readonly formatVersion: number
  readonly start: RecordingStart
  readonly saveEntries: readonly RecordedSaveEntry[]
  readonly saveOutcomes: readonly RecordedSaveOutcome[]
  readonly frameCount: number
  /** Yields frame 0 (the inputs before the first tick), then one frame per tick. Lazy, since there may be millions. */
  readFrames(): Iterator<RecordedFrame, undefined>
}
