import { TextureAddressMode } from '../../../src/gpu/enums.ts'

// Integer and packed-colour arithmetic for the inner loops. The functions are constants, not function declarations, so
// that V8 inlines them without a guard.

/** Branchless `Math.min` for integers less than 2^31 apart. Branches are mispredicted at the edges of small sprites. */
export const minInt = (a: number, b: number): number => (b + ((a - b) & ((a - b) >> 31))) | 0

/** Branchless `Math.max` for integers less than 2^31 apart. */
export const maxInt = (a: number, b: number): number => (a - ((a - b) & ((a - b) >> 31))) | 0

/** Maps the texel `index` to the range 0 to `size - 1` according to `mode`. */
export const applyAddressMode = (index: number, size: number, mode: TextureAddressMode): number =>
  mode === TextureAddressMode.Clamp ? minInt(index & ~(index >> 31), size - 1) : wrapOrMirror(index, size, mode)

const wrapOrMirror = (index: number, size: number, mode: TextureAddressMode): number => {
  if (index >= 0 && index < size) return index
  // Maps a negative `index` to `-1 - index`, which mirrors it onto the non-negative indices.
  const distance = index ^ (index >> 31)
  const tileIndex = (distance / size) | 0
  const offset = distance - tileIndex * size
  const isReversed = mode === TextureAddressMode.Wrap ? index < 0 : (tileIndex & 1) === 1
  return isReversed ? size - 1 - offset : offset
}

/** Returns `Math.floor(value)` as an int32. */
export const floorToInt = (value: number): number => Math.floor(value) | 0

// Colours are packed in 32 bits. A "pair" is two channels, each in the low byte of a 16-bit lane, so that one
// multiplication processes both.

export const PACKED_WHITE = -1

export const getRedBlue = (color: number): number => color & 0xff00ff

export const getGreenAlpha = (color: number): number => (color >> 8) & 0xff00ff

export const combinePairs = (redBlue: number, greenAlpha: number): number => redBlue | (greenAlpha << 8)

/** Interpolates from pair `a` to pair `b` by `weight` / 256. */
export const lerpPair = (a: number, b: number, weight: number): number =>
  (a + ((Math.imul(b - a, weight) + 0x800080) >> 8)) & 0xff00ff

/** Interpolates from colour `a` to colour `b` by `weight` / 256. */
export const lerpColor = (a: number, b: number, weight: number): number =>
  combinePairs(lerpPair(getRedBlue(a), getRedBlue(b), weight), lerpPair(getGreenAlpha(a), getGreenAlpha(b), weight))

/** Divides two 16-bit products by 255, rounding to the nearest. */
const divideBy255 = (products: number): number => {
  const roundedProducts = (products + 0x800080) | 0
  return getGreenAlpha(roundedProducts + getGreenAlpha(roundedProducts))
}

/** Multiplies `pair` by `weight` / 255. */
export const scalePair = (pair: number, weight: number): number => divideBy255(Math.imul(pair, weight))

/** Adds two pairs, saturating at 255. */
export const addPairs = (a: number, b: number): number => {
  const sum = (a + b) | 0
  return (sum | (0x1000100 - ((sum >> 8) & 0x10001))) & 0xff00ff
}

/** Adds two colours, saturating at 255. */
export const addColors = (a: number, b: number): number =>
  combinePairs(addPairs(getRedBlue(a), getRedBlue(b)), addPairs(getGreenAlpha(a), getGreenAlpha(b)))

const multiplyPairs = (a: number, b: number): number =>
  divideBy255(Math.imul(a & 255, b & 255) | Math.imul(a & 0xff0000, b >> 16))

/** Multiplies two colours, channel by channel. */
export const modulateColor = (a: number, b: number): number =>
  combinePairs(multiplyPairs(getRedBlue(a), getRedBlue(b)), multiplyPairs(getGreenAlpha(a), getGreenAlpha(b)))

/**
 * Interpolates the texel at `texelIndex` with its neighbours at `rightOffset` and `belowOffset`. The low bytes of `u`
 * and `v` are the weights.
 */
export const interpolateBilinear = (
  texels: Int32Array,
  texelIndex: number,
  rightOffset: number,
  belowOffset: number,
  u: number,
  v: number,
): number => {
  const a = texels[texelIndex]
  const b = texels[(texelIndex + rightOffset) | 0]
  const c = texels[(texelIndex + belowOffset) | 0]
  const d = texels[(texelIndex + belowOffset + rightOffset) | 0]
  const weightX = u & 255
  const weightY = v & 255
  return combinePairs(
    lerpPair(lerpPair(getRedBlue(a), getRedBlue(c), weightY), lerpPair(getRedBlue(b), getRedBlue(d), weightY), weightX),
    lerpPair(
      lerpPair(getGreenAlpha(a), getGreenAlpha(c), weightY),
      lerpPair(getGreenAlpha(b), getGreenAlpha(d), weightY),
      weightX,
    ),
  )
}
