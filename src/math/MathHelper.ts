/** Constants and interpolation for scalars. Angles are in radians. */
export class MathHelper {
  /** The base of natural logarithms. */
  static readonly E: number = Math.E
  /** The logarithm of e to base 10. */
  static readonly Log10E: number = Math.LOG10E
  /** The logarithm of e to base 2. */
  static readonly Log2E: number = Math.LOG2E
  /** π radians (180°). */
  static readonly Pi: number = Math.PI
  /** π/2 radians (90°). */
  static readonly PiOver2: number = Math.PI / 2
  /** π/4 radians (45°). */
  static readonly PiOver4: number = Math.PI / 4
  /** 2π radians (360°). */
  static readonly TwoPi: number = Math.PI * 2

  private constructor() {}

  /** The value in triangle `abc` that has weight `u` on `b` and `v` on `c`. */
  static barycentric(a: number, b: number, c: number, u: number, v: number): number {
    return a + (b - a) * u + (c - a) * v
  }

  /** The Catmull-Rom spline through four values: `b` at 0 and `c` at 1. */
  static catmullRom(a: number, b: number, c: number, d: number, amount: number): number {
    return MathHelper.hermite(b, (c - a) / 2, c, (d - b) / 2, amount)
  }

  /** Clamps `value` to [`min`, `max`]. Returns `min` if `min > max`. */
  static clamp(value: number, min: number, max: number): number {
    return Math.max(Math.min(value, max), min)
  }

  /** The absolute difference. */
  static distance(a: number, b: number): number {
    return Math.abs(a - b)
  }

  /** The Hermite spline: `a` at 0 and `b` at 1, with the given tangents. */
  static hermite(a: number, tangentA: number, b: number, tangentB: number, amount: number): number {
    const complement = 1 - amount
    const smoothWeight = amount * amount * (3 - 2 * amount)
    return a * (1 - smoothWeight) + b * smoothWeight + amount * complement * (tangentA * complement - tangentB * amount)
  }

  /** Linear interpolation: `a` at 0 and `b` at 1. `amount` is not clamped. */
  static lerp(a: number, b: number, amount: number): number {
    return a + (b - a) * amount
  }

  /** The maximum of `a` and `b`. */
  static max(a: number, b: number): number {
    return Math.max(a, b)
  }

  /** The minimum of `a` and `b`. */
  static min(a: number, b: number): number {
    return Math.min(a, b)
  }

  /** Cubic (smoothstep) interpolation from `a` to `b`. `amount` is clamped to [0, 1]. */
  static smoothStep(a: number, b: number, amount: number): number {
    return MathHelper.hermite(a, 0, b, 0, MathHelper.clamp(amount, 0, 1))
  }

  /** Converts radians to degrees. */
  static toDegrees(radians: number): number {
    return (radians / Math.PI) * 180
  }

  /** Converts degrees to radians. */
  static toRadians(degrees: number): number {
    return (degrees / 180) * Math.PI
  }

  /** Wraps `angle` to the range (-π, π]. */
  static wrapAngle(angle: number): number {
    const remainder = angle % MathHelper.TwoPi
    if (remainder <= -Math.PI) return remainder + MathHelper.TwoPi
    return remainder > Math.PI ? remainder - MathHelper.TwoPi : remainder
  }
}
