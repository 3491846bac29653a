import { TextureAddressMode, TextureFilter } from '../../../src/gpu/enums.ts'
import { replaceBorderMode, type SamplerStateDescriptor } from '../../../src/gpu/states.ts'
import { Image, type Rgba, unpackColor } from '../Image.ts'
import { applyAddressMode, floorToInt, interpolateBilinear } from './integerMath.ts'

/**
 * Added to a point sample, in texels, so that a sample on a texel boundary selects the second texel despite rounding.
 */
export const POINT_SAMPLE_BIAS = 1 / 2048

/** For each `TextureFilter`, whether its min, mag and mip filters are linear (true) or point (false). */
const FILTERS: Record<TextureFilter, { min: boolean; mag: boolean; mip: boolean }> = {
  [TextureFilter.Linear]: { min: true, mag: true, mip: true },
  [TextureFilter.Point]: { min: false, mag: false, mip: false },
  [TextureFilter.Anisotropic]: { min: true, mag: true, mip: true },
  [TextureFilter.LinearMipPoint]: { min: true, mag: true, mip: false },
  [TextureFilter.PointMipLinear]: { min: false, mag: false, mip: true },
  [TextureFilter.MinLinearMagPointMipLinear]: { min: true, mag: false, mip: true },
  [TextureFilter.MinLinearMagPointMipPoint]: { min: true, mag: false, mip: false },
  [TextureFilter.MinPointMagLinearMipLinear]: { min: false, mag: true, mip: true },
  [TextureFilter.MinPointMagLinearMipPoint]: { min: false, mag: true, mip: false },
}

/** A normalized texture coordinate and its screen-space derivatives per pixel. */
export class TextureFootprint {
  u = 0
  v = 0
  dudx = 0
  dvdx = 0
  dudy = 0
  dvdy = 0
}

/**
 * The sampler of one texture slot: selects the filter and mip levels for a footprint, and samples in floating point.
 */
export class Sampler {
  levels: readonly Image[]
  addressU = TextureAddressMode.Clamp
  addressV = TextureAddressMode.Clamp
  /** Whether the filter or mip level depends on the footprint, so that `selectFilter` must be called. */
  dependsOnScale = false
  isLinear = false
  level = 0
  /** The interpolation weight of mip level `level + 1`, from 0 to 1. */
  nextLevelWeight = 0
  /** The number of anisotropic samples along the footprint's major axis. */
  tapCount = 1

  readonly #fallbackLevels = [new Image(1, 1, 'rgba8')]
  readonly #texel: Rgba = new Float64Array(4)
  #filter = FILTERS[TextureFilter.Point]
  #maxTapCount = 1
  #isXMajor = false
  // The arguments of `#accumulateSample`. Stored in fields, because V8 boxes doubles passed to a non-inlined call.
  #u = 0
  #v = 0
  #weight = 0

  /** `fallbackColor` is the packed colour that is sampled while no texture is bound. */
  constructor(fallbackColor = 0xff000000) {
    this.#fallbackLevels[0].words[0] = fallbackColor
    this.levels = this.#fallbackLevels
  }

  setTexture(
    levels: readonly Image[] | null,
    { filter, addressU, addressV, maxAnisotropy }: SamplerStateDescriptor,
  ): void {
    this.levels = levels ?? this.#fallbackLevels
    this.addressU = replaceBorderMode(addressU)
    this.addressV = replaceBorderMode(addressV)
    this.#filter = FILTERS[filter]
    this.#maxTapCount = filter === TextureFilter.Anisotropic && this.levels.length > 1 ? Math.min(maxAnisotropy, 16) : 1
    this.dependsOnScale = this.levels.length > 1 || this.#filter.min !== this.#filter.mag
    this.#selectMagFilter()
  }

  /** Unbinds the texture if `levels` is the bound mip chain. */
  unbindTexture(levels: readonly Image[]): void {
    if (this.levels !== levels) return
    this.levels = this.#fallbackLevels
    this.#selectMagFilter()
  }

  /** Sets `isLinear`, `level`, `nextLevelWeight` and `tapCount` from the footprint's derivatives. */
  selectFilter({ dudx, dvdx, dudy, dvdy }: TextureFootprint): void {
    const { width, height } = this.levels[0]
    // Squared lengths of the derivatives, in texels.
    const lengthSquaredX = dudx * dudx * width * width + dvdx * dvdx * height * height
    const lengthSquaredY = dudy * dudy * width * width + dvdy * dvdy * height * height
    const maxLengthSquared = Math.max(lengthSquaredX, lengthSquaredY)
    this.#selectMagFilter()
    // The 0.002 margin prevents rounding errors from selecting minification for a rotated sprite at scale 1.
    if (!(maxLengthSquared > 1.002)) return
    this.isLinear = this.#filter.min
    if (this.#maxTapCount > 1) {
      const anisotropy = Math.sqrt(maxLengthSquared / Math.max(Math.min(lengthSquaredX, lengthSquaredY), 1))
      this.tapCount = Math.min(Math.ceil(anisotropy - 0.01), this.#maxTapCount) | 0
      this.#isXMajor = lengthSquaredX > lengthSquaredY
    }
    const levelOfDetail = Math.min(
      approximateLog2(maxLengthSquared / (this.tapCount * this.tapCount)) / 2,
      this.levels.length - 1,
    )
    this.level = (this.#filter.mip ? levelOfDetail : levelOfDetail + 0.5) | 0
    if (this.#filter.mip) this.nextLevelWeight = levelOfDetail - this.level
  }

  sampleColor(footprint: TextureFootprint, color: Rgba): void {
    const { tapCount, level, nextLevelWeight } = this
    color[0] = color[1] = color[2] = color[3] = 0
    for (let tap = 0; tap < tapCount; tap++) {
      const tapOffset = (tap + 0.5) / tapCount - 0.5
      this.#u = footprint.u + tapOffset * (this.#isXMajor ? footprint.dudx : footprint.dudy)
      this.#v = footprint.v + tapOffset * (this.#isXMajor ? footprint.dvdx : footprint.dvdy)
      this.#weight = (1 - nextLevelWeight) / tapCount
      this.#accumulateSample(this.levels[level], color)
      if (nextLevelWeight === 0) continue
      this.#weight = nextLevelWeight / tapCount
      this.#accumulateSample(this.levels[level + 1], color)
    }
  }

  #selectMagFilter(): void {
    this.isLinear = this.#filter.mag
    this.level = 0
    this.nextLevelWeight = 0
    this.tapCount = 1
  }

  #accumulateSample(image: Image, color: Rgba): void {
    const { addressU, addressV, isLinear } = this
    const { width, height } = image
    const texelOffset = isLinear ? -0.5 : POINT_SAMPLE_BIAS
    const x = reduceTextureCoordinate(this.#u, addressU) * width + texelOffset
    const y = reduceTextureCoordinate(this.#v, addressV) * height + texelOffset
    if (isLinear && !image.isFloat) {
      unpackColor(
        sampleLinear(image, floorToInt(256 * x + 0.5), floorToInt(256 * y + 0.5), addressU, addressV),
        this.#texel,
      )
      addWeighted(color, this.#texel, this.#weight)
      return
    }
    const column = floorToInt(x)
    const row = floorToInt(y)
    const fractionX = isLinear ? x - column : 0
    const fractionY = isLinear ? y - row : 0
    for (let corner = 0; corner < (isLinear ? 4 : 1); corner++) {
      const weight = this.#weight * (corner & 1 ? fractionX : 1 - fractionX) * (corner & 2 ? fractionY : 1 - fractionY)
      if (!(weight > 0)) continue
      const rowOffset = applyAddressMode(row + (corner >> 1), height, addressV) * width
      image.getPixel(rowOffset + applyAddressMode(column + (corner & 1), width, addressU), this.#texel)
      addWeighted(color, this.#texel, weight)
    }
  }
}

const addWeighted = (sum: Rgba, color: Rgba, weight: number): void => {
  sum[0] += weight * color[0]
  sum[1] += weight * color[1]
  sum[2] += weight * color[2]
  sum[3] += weight * color[3]
}

/** Samples an `rgba8` image bilinearly. `u` and `v` are in units of 1/256 texel, from the centre of texel (0, 0). */
export const sampleLinear = (
  { words, width, height }: Image,
  u: number,
  v: number,
  addressU: TextureAddressMode,
  addressV: TextureAddressMode,
): number => {
  const column = u >> 8
  const row = v >> 8
  const isInterior = column >= 0 && row >= 0 && column < width - 1 && row < height - 1
  const left = isInterior ? column : applyAddressMode(column, width, addressU)
  const top = isInterior ? row : applyAddressMode(row, height, addressV)
  const columnDelta = isInterior ? 1 : applyAddressMode(column + 1, width, addressU) - left
  const rowDelta = isInterior ? 1 : applyAddressMode(row + 1, height, addressV) - top
  return interpolateBilinear(words, Math.imul(top, width) + left, columnDelta, Math.imul(rowDelta, width), u, v)
}

/** Reduces `coordinate` to an equivalent value from 0 to 2 for the address `mode`. */
const reduceTextureCoordinate = (coordinate: number, mode: TextureAddressMode): number =>
  mode === TextureAddressMode.Clamp ? Math.min(Math.max(coordinate, 0), 1) : coordinate - 2 * Math.floor(coordinate / 2)

/**
 * A piecewise linear log2, exact at powers of two and clamped to inputs from 1 to 2^30. `Math.log2` is avoided because
 * its result may differ between machines.
 */
const approximateLog2 = (value: number): number => {
  const clampedValue = Math.min(Math.max(value, 1), 1 << 30)
  const exponent = 31 - Math.clz32(clampedValue)
  return exponent + clampedValue / (1 << exponent) - 1
}
