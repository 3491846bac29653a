const WARM_UP_MILLISECONDS = 1500
const STEP_MILLISECONDS = 1000 / 60

/** The result that one run of a scene prints. Times are in milliseconds. */
export interface Measurement {
  /** The median frame time. */
  readonly ms: number
  /** CPU usage, in percent of one core. */
  readonly cpuPercent?: number
  /** The 99th percentile of the frame time's deviation from 1/60 s. */
  readonly pacingError?: number
  readonly drawCalls?: number
  readonly uploadedBytes?: number
}

/** Collects frame times after a warm-up period. */
export class FrameTimes {
  readonly #durationMilliseconds: number
  readonly #frameTimes: number[] = []
  #startMilliseconds: number | undefined
  #lastFrameMilliseconds = 0
  #initialCpuUsage: NodeJS.CpuUsage | undefined

  constructor(seconds: number) {
    this.#durationMilliseconds = 1000 * seconds
  }

  /** Call once per frame. Returns the measurement once the duration has elapsed, and undefined before. */
  recordFrame(): Measurement | undefined {
    const now = performance.now()
    this.#startMilliseconds ??= now
    if (this.#initialCpuUsage) this.#frameTimes.push(now - this.#lastFrameMilliseconds)
    else if (now - this.#startMilliseconds > WARM_UP_MILLISECONDS) this.#initialCpuUsage = process.cpuUsage()
    this.#lastFrameMilliseconds = now
    if (
      now - this.#startMilliseconds < WARM_UP_MILLISECONDS + this.#durationMilliseconds ||
      this.#frameTimes.length === 0
    )
      return undefined

    const { user, system } = process.cpuUsage(this.#initialCpuUsage)
    const deviations = this.#frameTimes.map((frameTime) => Math.abs(frameTime - STEP_MILLISECONDS))
    const cpuPercent = (user + system) / 10 / this.#frameTimes.reduce((sum, frameTime) => sum + frameTime)
    return { ms: getPercentile(this.#frameTimes, 0.5), cpuPercent, pacingError: getPercentile(deviations, 0.99) }
  }
}

export function getPercentile(values: readonly number[], fraction: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * fraction)]
}
