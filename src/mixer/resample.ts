// The mixer's inner loops. `bus` and `windows` are scratch buffers with no state between blocks. Module-level arrays
// and fixed-point positions halve the run time of the loops.

/** The maximum number of output frames per block. */
export const BUS_FRAMES = 512
/** The maximum number of source frames per resampling call. */
export const WINDOW_FRAMES = 1024
const FRACTION_BITS = 20
const PHASE_BITS = 11
const PHASE_SHIFT = FRACTION_BITS - PHASE_BITS
const PHASE_MASK = (1 << PHASE_BITS) - 1
/** Masking changes no index, but lets V8 omit its overflow checks. */
const INDEX_MASK = WINDOW_FRAMES - 1

/** The sum of the voices, as interleaved stereo. */
export const bus = new Float64Array(2 * BUS_FRAMES)
const leftWindow = new Float64Array(WINDOW_FRAMES)
const rightWindow = new Float64Array(WINDOW_FRAMES)
/** The buffers for the source frames to resample, indexed by the source's channel count. */
export const windows = [[], [leftWindow], [leftWindow, rightWindow]] as const

/** For each phase (fractional position), the Catmull-Rom weights of the frames at offsets -1, 0, 1 and 2. */
const weights = new Float64Array(4 << PHASE_BITS)

/** Computes `weights` on the first call, since doing so at import would slow start-up. */
export function prepareResampling(): void {
  if (weights[1] === 1) return
  for (let offset = 0; offset < weights.length; offset += 4) {
    const t = offset / weights.length
    weights[offset] = -0.5 * t * (1 - t) ** 2
    weights[offset + 1] = 1 + t * t * (1.5 * t - 2.5)
    weights[offset + 2] = 0.5 * t * (1 + t * (4 - 3 * t))
    weights[offset + 3] = -0.5 * t * t * (1 - t)
  }
}

/** A voice's state at the start of a block. */
export interface VoiceState {
  /** In frames, relative to index 1 of the window, since the spline reads one frame back. */
  readonly position: number
  /** Left to left, right to left, left to right and right to right. */
  readonly gains: Float64Array
  /** The change of each gain per output frame. */
  readonly slopes: Float64Array
}

/** Resamples the mono window into the frames [`start`, `end`) of `bus`, at `step` source frames per output frame. */
export function mixMono({ position, gains, slopes }: VoiceState, step: number, start: number, end: number): void {
  const leftSlope = slopes[0]
  const rightSlope = slopes[3]
  let leftGain = gains[0]
  let rightGain = gains[3]
  const stride = toFixedPoint(step)
  for (
    let busIndex = 2 * start, fixedPosition = toFixedPoint(position);
    busIndex < 2 * end;
    busIndex += 2, fixedPosition = (fixedPosition + stride) | 0
  ) {
    const i = (fixedPosition >> FRACTION_BITS) & INDEX_MASK
    const weightIndex = ((fixedPosition >> PHASE_SHIFT) & PHASE_MASK) << 2
    const value =
      weights[weightIndex] * leftWindow[i] +
      weights[weightIndex + 1] * leftWindow[i + 1] +
      weights[weightIndex + 2] * leftWindow[i + 2] +
      weights[weightIndex + 3] * leftWindow[i + 3]
    bus[busIndex] += value * leftGain
    bus[busIndex + 1] += value * rightGain
    leftGain += leftSlope
    rightGain += rightSlope
  }
}

/** Like `mixMono`, for the stereo window. */
export function mixStereo({ position, gains, slopes }: VoiceState, step: number, start: number, end: number): void {
  const isRamping = slopes[0] !== 0 || slopes[1] !== 0 || slopes[2] !== 0 || slopes[3] !== 0
  let leftToLeft = gains[0]
  let rightToLeft = gains[1]
  let leftToRight = gains[2]
  let rightToRight = gains[3]
  const stride = toFixedPoint(step)
  for (
    let busIndex = 2 * start, fixedPosition = toFixedPoint(position);
    busIndex < 2 * end;
    busIndex += 2, fixedPosition = (fixedPosition + stride) | 0
  ) {
    const i = (fixedPosition >> FRACTION_BITS) & INDEX_MASK
    const weightIndex = ((fixedPosition >> PHASE_SHIFT) & PHASE_MASK) << 2
    const a = weights[weightIndex]
    const b = weights[weightIndex + 1]
    const c = weights[weightIndex + 2]
    const d = weights[weightIndex + 3]
    const left = a * leftWindow[i] + b * leftWindow[i + 1] + c * leftWindow[i + 2] + d * leftWindow[i + 3]
    const right = a * rightWindow[i] + b * rightWindow[i + 1] + c * rightWindow[i + 2] + d * rightWindow[i + 3]
    bus[busIndex] += left * leftToLeft + right * rightToLeft
    bus[busIndex + 1] += left * leftToRight + right * rightToRight
    if (isRamping) {
      leftToLeft += slopes[0]
      rightToLeft += slopes[1]
      leftToRight += slopes[2]
      rightToRight += slopes[3]
    }
  }
}

/** Rounds down, so that the loops never read past the frames that the exact position needs. */
const toFixedPoint = (frames: number): number => (frames * (1 << FRACTION_BITS)) | 0
