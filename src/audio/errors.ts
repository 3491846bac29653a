import { Exception } from '../core/errors.ts'

/** The limit on simultaneously playing sounds has been reached. */
export class InstancePlayLimitException extends Exception {}

/** Never thrown, because a game with no audio device runs silently. Exported for ported `catch` clauses. */
export class NoAudioHardwareException extends Exception {}

/** A microphone could not be started. */
export class NoMicrophoneConnectedException extends Exception {}
