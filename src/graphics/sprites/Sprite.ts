import { SpriteEffects } from '../enums.ts'

const TABLE_STEP_COUNT = 256
const TABLE_STEP_RADIANS = (2 * Math.PI) / TABLE_STEP_COUNT
/** Covers 1.25 periods, so that the cosine of step `i` is the entry `i + TABLE_STEP_COUNT / 4`. */
const SINE_TABLE = Float64Array.from({ length: TABLE_STEP_COUNT + TABLE_STEP_COUNT / 4 }, (_, i) =>
  i % (TABLE_STEP_COUNT / 2) ? Math.sin(i * TABLE_STEP_RADIANS) : 0,
)

/**
 * The parameters of the next sprite to be queued. Each batch reuses one instance, because V8 heap-allocates every
 * non-integer number that is passed to a function that it has not inlined.
 */
export class Sprite {
  /**
   * The pivot of the rotation. Initializing with NaN makes V8 store each of these fields as a double from the start.
   */
  x = Number.NaN
  y = Number.NaN
  /** The unrotated rectangle, relative to the pivot. */
  left = Number.NaN
  top = Number.NaN
  width = Number.NaN
  height = Number.NaN
  cos = Number.NaN
  sin = Number.NaN
  /**
   * The arguments of the long `draw` overloads. `applyTransform` and `computeSinCos` derive the fields above from them.
   */
  rotation = Number.NaN
  originX = Number.NaN
  originY = Number.NaN
  scaleX = Number.NaN
  scaleY = Number.NaN
  /** The source rectangle, in texels. */
  sourceX = Number.NaN
  sourceY = Number.NaN
  sourceWidth = Number.NaN
  sourceHeight = Number.NaN
  depth = Number.NaN
  /** RGBA bytes as a signed integer. */
  color = 0
  effects = SpriteEffects.None

  /** Clears the rotation, origin, flip and depth. */
  resetTransform(): void {
    this.left = 0
    this.top = 0
    this.cos = 1
    this.sin = 0
    this.depth = 0
    this.effects = SpriteEffects.None
  }

  /** Applies the origin (in source texels), the scale and the rotation. */
  applyTransform(): void {
    this.width *= this.scaleX
    this.height *= this.scaleY
    this.left = this.sourceWidth === 0 ? 0 : (-this.originX * this.width) / this.sourceWidth
    this.top = this.sourceHeight === 0 ? 0 : (-this.originY * this.height) / this.sourceHeight
    this.computeSinCos()
  }

  /**
   * Uses a lookup table and two Taylor terms: accurate to 1e-9, and several times as fast as `Math.sin` and `Math.cos`.
   */
  computeSinCos(): void {
    const angle = Math.abs(this.rotation) < 1e6 ? this.rotation : this.rotation % (2 * Math.PI)
    const stepIndex = Math.floor(angle * (1 / TABLE_STEP_RADIANS) + 0.5)
    const residual = angle - stepIndex * TABLE_STEP_RADIANS
    const residualSquared = residual * residual
    const residualSin = residual - residual * residualSquared * (1 / 6)
    const residualCos = 1 - residualSquared * 0.5
    const sin = SINE_TABLE[stepIndex & (TABLE_STEP_COUNT - 1)]
    const cos = SINE_TABLE[(stepIndex & (TABLE_STEP_COUNT - 1)) + TABLE_STEP_COUNT / 4]
    this.sin = sin * residualCos + cos * residualSin
    this.cos = cos * residualCos - sin * residualSin
  }
}
