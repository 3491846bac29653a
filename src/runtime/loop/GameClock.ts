import { TimeSpan } from '../../core/TimeSpan.ts'
import { GameTime } from '../GameTime.ts'

/** The update steps of one tick. */
export interface UpdateSteps {
  readonly count: number
  readonly duration: TimeSpan
  readonly isFixedStep: boolean
}

const SLOW_LAG_THRESHOLD = 5

/** Converts elapsed time, in integer TimeSpan ticks, to update steps. Never reads a system clock. */
export class GameClock {
  isFixedTimeStep = true
  targetElapsedTime = new TimeSpan(166_667)
  #accumulatorTicks = 0
  #totalGameTime = TimeSpan.Zero
  #lagStepCount = 0
  #isRunningSlowly = false
  #hasUpdated = false
  #isElapsedResetPending = false

  /** The TimeSpan ticks remaining until the next update step. */
  get ticksToNextStep(): number {
    return this.isFixedTimeStep ? Math.max(0, this.targetElapsedTime.ticks - this.#accumulatorTicks) : 0
  }

  /** Accumulates `elapsedTicks`, clamps the sum to `maxElapsedTicks`, and subtracts and returns the complete steps. */
  takeSteps(elapsedTicks: number, maxElapsedTicks: number): UpdateSteps {
    const isFixedStep = this.isFixedTimeStep
    const stepDuration = this.targetElapsedTime
    // The limit is at least one step, or a step longer than `maxElapsedTicks` would never run.
    const availableTicks = Math.min(
      this.#accumulatorTicks + elapsedTicks,
      isFixedStep ? Math.max(maxElapsedTicks, stepDuration.ticks) : maxElapsedTicks,
    )
    if (isFixedStep) {
      this.#accumulatorTicks = availableTicks % stepDuration.ticks
      return { count: Math.floor(availableTicks / stepDuration.ticks), duration: stepDuration, isFixedStep }
    }
    const duration = this.#isElapsedResetPending || !this.#hasUpdated ? TimeSpan.Zero : new TimeSpan(availableTicks)
    this.#accumulatorTicks = 0
    this.#isElapsedResetPending = false
    return { count: 1, duration, isFixedStep }
  }

  /** Advances by one step. The result has the total time before the step, and zero elapsed time for the first update. */
  advanceStep(steps: UpdateSteps): GameTime {
    const elapsedGameTime = this.#hasUpdated ? steps.duration : TimeSpan.Zero
    const gameTime = new GameTime(this.#totalGameTime, elapsedGameTime, this.#isRunningSlowly)
    this.#hasUpdated = true
    this.#totalGameTime = this.#totalGameTime.add(elapsedGameTime)
    return gameTime
  }

  /** Updates the lag count after a tick's updates, and returns the `GameTime` for its draw. */
  finishTick({ count, duration, isFixedStep }: UpdateSteps): GameTime {
    this.#lagStepCount = isFixedStep ? this.#lagStepCount + Math.max(0, count - 1) : 0
    if (this.#lagStepCount >= SLOW_LAG_THRESHOLD) this.#isRunningSlowly = true
    else if (this.#lagStepCount === 0) this.#isRunningSlowly = false
    if (count === 1 && this.#lagStepCount > 0) this.#lagStepCount--
    return new GameTime(this.#totalGameTime, count === 1 ? duration : duration.multiply(count), this.#isRunningSlowly)
  }

  resetElapsedTime(): void {
    if (!this.isFixedTimeStep) this.#isElapsedResetPending = true
  }

  /** Discards the time that no update has consumed. */
  resetAccumulator(): void {
    this.#accumulatorTicks = 0
  }
}
