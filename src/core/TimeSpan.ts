import { ArgumentException, ArgumentOutOfRangeException } from './errors.ts'
import { formatValue } from './formatValue.ts'

const TICKS_PER_MILLISECOND = 10_000
const TICKS_PER_SECOND = 1000 * TICKS_PER_MILLISECOND
const TICKS_PER_MINUTE = 60 * TICKS_PER_SECOND
const TICKS_PER_HOUR = 60 * TICKS_PER_MINUTE
const TICKS_PER_DAY = 24 * TICKS_PER_HOUR

/** .NET's `System.TimeSpan`: an immutable duration in integer TimeSpan ticks of 100 ns, exact up to 28 years. */
export class TimeSpan {
  /** TimeSpan ticks per millisecond. */
  static readonly TicksPerMillisecond = TICKS_PER_MILLISECOND
  /** TimeSpan ticks per second. */
  static readonly TicksPerSecond = TICKS_PER_SECOND
  /** TimeSpan ticks per minute. */
  static readonly TicksPerMinute = TICKS_PER_MINUTE
  /** TimeSpan ticks per hour. */
  static readonly TicksPerHour = TICKS_PER_HOUR
  /** TimeSpan ticks per day. */
  static readonly TicksPerDay = TICKS_PER_DAY
  /** A duration of zero. */
  static readonly Zero = new TimeSpan(0)
  /** The maximum exact duration. */
  static readonly MaxValue = new TimeSpan(Number.MAX_SAFE_INTEGER)
  /** The minimum (most negative) exact duration. */
  static readonly MinValue = new TimeSpan(Number.MIN_SAFE_INTEGER)

  /** The duration in TimeSpan ticks of 100 ns. */
  declare readonly ticks: number

  /** Creates a duration of `ticks` times 100 ns. */
  constructor(ticks?: number)
  /** Creates a duration from the sum of its components. */
  constructor(hours: number, minutes: number, seconds: number)
  /** Creates a duration from the sum of its components. */
  constructor(days: number, hours: number, minutes: number, seconds: number, milliseconds?: number)
  constructor(first = 0, second?: number, third = 0, fourth?: number, milliseconds = 0) {
    let ticks = first
    if (fourth !== undefined) {
      ticks =
        first * TICKS_PER_DAY +
        (second ?? 0) * TICKS_PER_HOUR +
        third * TICKS_PER_MINUTE +
        fourth * TICKS_PER_SECOND +
        milliseconds * TICKS_PER_MILLISECOND
    } else if (second !== undefined) {
      ticks = first * TICKS_PER_HOUR + second * TICKS_PER_MINUTE + third * TICKS_PER_SECOND
    }
    if (!Number.isFinite(ticks))
      throw new ArgumentOutOfRangeException(`A TimeSpan must be finite, not ${formatValue(ticks)}`)
    // Adding zero turns -0 into 0.
    this.ticks = Math.round(ticks) + 0
  }

  /** Creates a duration of `ticks` times 100 ns. */
  static fromTicks(ticks: number): TimeSpan {
    return new TimeSpan(ticks)
  }

  /** Converts `milliseconds` to a duration, rounded to the nearest TimeSpan tick. */
  static fromMilliseconds(milliseconds: number): TimeSpan {
    return new TimeSpan(milliseconds * TICKS_PER_MILLISECOND)
  }

  /** Converts `seconds` to a duration, rounded to the nearest TimeSpan tick. */
  static fromSeconds(seconds: number): TimeSpan {
    return new TimeSpan(seconds * TICKS_PER_SECOND)
  }

  /** Converts `minutes` to a duration, rounded to the nearest TimeSpan tick. */
  static fromMinutes(minutes: number): TimeSpan {
    return new TimeSpan(minutes * TICKS_PER_MINUTE)
  }

  /** Converts `hours` to a duration, rounded to the nearest TimeSpan tick. */
  static fromHours(hours: number): TimeSpan {
    return new TimeSpan(hours * TICKS_PER_HOUR)
  }

  /** Converts `days` to a duration, rounded to the nearest TimeSpan tick. */
  static fromDays(days: number): TimeSpan {
    return new TimeSpan(days * TICKS_PER_DAY)
  }

  /** Parses `[-][d.]hh:mm[:ss[.fffffff]]`, the format of `toString`, or an integer number of days. */
  static parse(text: string): TimeSpan {
    const match = /^\s*(-)?(?:(\d+)|(?:(\d+)\.)?([01]?\d|2[0-3]):([0-5]?\d)(?::([0-5]?\d)(\.\d{1,7})?)?)\s*$/.exec(text)
    if (!match)
      throw new ArgumentException(`TimeSpan.parse: ${formatValue(text)} is not of the form [-][d.]hh:mm[:ss[.fff]]`)
    const [, minusSign, onlyDays, days = onlyDays ?? 0, hours = 0, minutes = 0, seconds = 0, fraction = 0] = match
    const span = new TimeSpan(+days, +hours, +minutes, +seconds).add(TimeSpan.fromSeconds(+fraction))
    return minusSign ? span.negate() : span
  }

  /** Returns -1, 0 or 1 if `a` is less than, equal to or greater than `b`. */
  static compare(a: TimeSpan, b: TimeSpan): number {
    return Math.sign(a.ticks - b.ticks)
  }

  /** Returns `a` plus `b`. */
  static add(a: TimeSpan, b: TimeSpan): TimeSpan {
    return a.add(b)
  }

  /** Returns `a` minus `b`. */
  static subtract(a: TimeSpan, b: TimeSpan): TimeSpan {
    return a.subtract(b)
  }

  /** The days component. */
  get days(): number {
    return this.#getComponent(TICKS_PER_DAY, Number.POSITIVE_INFINITY)
  }

  /** The hours component, -23 to 23. */
  get hours(): number {
    return this.#getComponent(TICKS_PER_HOUR, 24)
  }

  /** The minutes component, -59 to 59. */
  get minutes(): number {
    return this.#getComponent(TICKS_PER_MINUTE, 60)
  }

  /** The seconds component, -59 to 59. */
  get seconds(): number {
    return this.#getComponent(TICKS_PER_SECOND, 60)
  }

  /** The milliseconds component, -999 to 999. */
  get milliseconds(): number {
    return this.#getComponent(TICKS_PER_MILLISECOND, 1000)
  }

  /** The total duration in fractional days. */
  get totalDays(): number {
    return this.ticks / TICKS_PER_DAY
  }

  /** The total duration in fractional hours. */
  get totalHours(): number {
    return this.ticks / TICKS_PER_HOUR
  }

  /** The total duration in fractional minutes. */
  get totalMinutes(): number {
    return this.ticks / TICKS_PER_MINUTE
  }

  /** The total duration in fractional seconds. */
  get totalSeconds(): number {
    return this.ticks / TICKS_PER_SECOND
  }

  /** The total duration in fractional milliseconds. */
  get totalMilliseconds(): number {
    return this.ticks / TICKS_PER_MILLISECOND
  }

  /** Returns this duration plus `other`. */
  add(other: TimeSpan): TimeSpan {
    return new TimeSpan(this.ticks + other.ticks)
  }

  /** Returns this duration minus `other`. */
  subtract(other: TimeSpan): TimeSpan {
    return new TimeSpan(this.ticks - other.ticks)
  }

  /** Returns this duration times `factor`. */
  multiply(factor: number): TimeSpan {
    return new TimeSpan(this.ticks * factor)
  }

  /** Returns this duration divided by `divisor`. */
  divide(divisor: number): TimeSpan
  /** Returns the ratio of this duration to `divisor`. */
  divide(divisor: TimeSpan): number
  divide(divisor: number | TimeSpan): TimeSpan | number {
    return typeof divisor === 'number' ? new TimeSpan(this.ticks / divisor) : this.ticks / divisor.ticks
  }

  /** Returns this duration with the opposite sign. */
  negate(): TimeSpan {
    return new TimeSpan(-this.ticks)
  }

  /** Returns the absolute value. */
  duration(): TimeSpan {
    return new TimeSpan(Math.abs(this.ticks))
  }

  /** Returns -1, 0 or 1 if this duration is less than, equal to or greater than `other`. */
  compareTo(other: TimeSpan): number {
    return TimeSpan.compare(this, other)
  }

  /** Whether `other` is a `TimeSpan` with the same `ticks`. */
  equals(other: unknown): boolean {
    return other instanceof TimeSpan && other.ticks === this.ticks
  }

  /** Returns `ticks`, so that `<` and `>` compare durations as they do in C#. */
  valueOf(): number {
    return this.ticks
  }

  /** Formats the duration as `[-][d.]hh:mm:ss[.fffffff]`. */
  toString(): string {
    const { days, hours, minutes, seconds, ticks } = this.duration()
    const timeText = [hours, minutes, seconds].map((part) => String(part).padStart(2, '0')).join(':')
    const fraction = ticks % TICKS_PER_SECOND ? `.${String(ticks % TICKS_PER_SECOND).padStart(7, '0')}` : ''
    return `${this.ticks < 0 ? '-' : ''}${days ? `${days}.` : ''}${timeText}${fraction}`
  }

  #getComponent(unitTicks: number, modulus: number): number {
    return (Math.trunc(this.ticks / unitTicks) % modulus) + 0
  }
}
