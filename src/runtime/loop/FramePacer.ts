import { TimeSpan } from '../../core/TimeSpan.ts'
import type { IPlatform } from '../../platform/IPlatform.ts'

const TICKS_PER_MILLISECOND = TimeSpan.TicksPerMillisecond
const MAX_SPIN_TICKS = 4 * TICKS_PER_MILLISECOND
/** Node's timers have 1 ms resolution and fire up to 1 ms late, so a timer expires this long before the deadline. */
const TIMER_MARGIN_TICKS = 1.25 * TICKS_PER_MILLISECOND
/** Short sleeps overshoot less than long ones, and their samples quickly evict an outlier from the estimator. */
const MAX_SLEEP_TICKS = TICKS_PER_MILLISECOND / 4
const OVERSHOOT_SAMPLE_COUNT = 128

/** Measures the time between ticks on the platform's counter, and waits for the next. Times are in TimeSpan ticks. */
export class FramePacer {
  readonly #platform: IPlatform
  readonly #isVirtualClock: boolean
  readonly #ticksPerCount: number
  readonly #sleepEstimator = new SleepPrecisionEstimator(MAX_SPIN_TICKS)
  #initialCounter: number | undefined
  #lastTickTimestamp = 0

  constructor(platform: IPlatform, isVirtualClock: boolean) {
    this.#platform = platform
    this.#isVirtualClock = isVirtualClock
    this.#ticksPerCount = TimeSpan.TicksPerSecond / platform.getPerformanceFrequency()
  }

  /** Blocks until `intervalTicks` has elapsed since the last tick, and returns the measured elapsed time. */
  waitForTick(intervalTicks: number): number {
    const deadlineTicks = this.#lastTickTimestamp + intervalTicks
    let nowTicks = this.#readClock()
    while (nowTicks < deadlineTicks) nowTicks = this.#sleepOrSpin(nowTicks, deadlineTicks - nowTicks)
    const elapsedTicks = nowTicks - this.#lastTickTimestamp
    this.#lastTickTimestamp = nowTicks
    return elapsedTicks
  }

  /** Returns the part of the remaining `intervalTicks` that a non-blocking timer can cover, in whole milliseconds. */
  getTimerMilliseconds(intervalTicks: number): number {
    if (this.#isVirtualClock) return 0
    const remainingTicks = this.#lastTickTimestamp + intervalTicks - this.#readClock()
    return Math.floor(
      (remainingTicks - this.#sleepEstimator.maxOvershootTicks - TIMER_MARGIN_TICKS) / TICKS_PER_MILLISECOND,
    )
  }

  startClock(): void {
    this.#readClock()
  }

  /** Discards the time since the last tick. */
  discardElapsedTime(): void {
    this.#lastTickTimestamp = this.#readClock()
  }

  #sleepOrSpin(startTicks: number, remainingTicks: number): number {
    const sleepTicks = this.#isVirtualClock
      ? remainingTicks
      : Math.min(remainingTicks - this.#sleepEstimator.maxOvershootTicks, MAX_SLEEP_TICKS)
    if (sleepTicks <= 0) {
      // Each clock read allocates, so this busy loop limits reads to one every 1 to 2 microseconds.
      for (let i = 0; i < 4000; i++);
      return this.#readClock()
    }
    this.#platform.delay(sleepTicks / TICKS_PER_MILLISECOND)
    const nowTicks = this.#readClock()
    if (!this.#isVirtualClock) this.#sleepEstimator.addSample(nowTicks - startTicks - sleepTicks)
    return nowTicks
  }

  /** Relative to the first read, which excludes loading time. Rounded only once, so rounding errors do not accumulate. */
  #readClock(): number {
    const counter = this.#platform.getPerformanceCounter()
    this.#initialCounter ??= counter
    return Math.round((counter - this.#initialCounter) * this.#ticksPerCount)
  }
}

/** Tracks the maximum overshoot of the last `OVERSHOOT_SAMPLE_COUNT` sleeps. */
class SleepPrecisionEstimator {
  readonly #samples = new Float64Array(OVERSHOOT_SAMPLE_COUNT)
  readonly #maxSampleTicks: number
  #nextIndex = 0
  #maxOvershootTicks = 0

  constructor(maxSampleTicks: number) {
    this.#maxSampleTicks = maxSampleTicks
  }

  get maxOvershootTicks(): number {
    return this.#maxOvershootTicks
  }

  addSample(overshootTicks: number): void {
    const sample = Math.min(Math.max(overshootTicks, 0), this.#maxSampleTicks)
    const evictedSample = this.#samples[this.#nextIndex]
    this.#samples[this.#nextIndex] = sample
    this.#nextIndex = (this.#nextIndex + 1) % OVERSHOOT_SAMPLE_COUNT
    if (sample >= this.#maxOvershootTicks) this.#maxOvershootTicks = sample
    else if (evictedSample === this.#maxOvershootTicks) this.#maxOvershootTicks = Math.max(...this.#samples)
  }
}
