import { TimeSpan } from '../core/TimeSpan.ts'

/** The timing values of one `update` or `draw` call. Immutable, so a game may store a reference. */
export class GameTime {
  /** Game time before this update's step. Lags real time after a stall of more than 500 ms. */
  readonly totalGameTime: TimeSpan
  /** The duration of this update's step. In `draw`, the total duration of the tick's steps. */
  readonly elapsedGameTime: TimeSpan
  /** Whether a fixed-step game has needed catch-up updates for several ticks. */
  readonly isRunningSlowly: boolean

  constructor(totalGameTime = TimeSpan.Zero, elapsedGameTime = TimeSpan.Zero, isRunningSlowly = false) {
    this.totalGameTime = totalGameTime
    this.elapsedGameTime = elapsedGameTime
    this.isRunningSlowly = isRunningSlowly
  }
}
