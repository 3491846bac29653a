import { TextureAddressMode } from '../../../src/gpu/enums.ts'
import type { Image } from '../Image.ts'
import type { SoftwarePipelineState } from '../SoftwarePipelineState.ts'
import { scratch } from '../scratch.ts'
import { type Coverage, getVisibleBits } from '../stages/Coverage.ts'
import {
  applyAddressMode,
  combinePairs,
  floorToInt,
  getGreenAlpha,
  getRedBlue,
  interpolateBilinear,
  lerpPair,
} from '../stages/integerMath.ts'
import { POINT_SAMPLE_BIAS, type Sampler, sampleLinear, type TextureFootprint } from '../stages/Sampler.ts'
import { appendFragment, type FragmentBuffer } from './FragmentBuffer.ts'

/**
 * Rounds `step` (in 1/256 texel) to whole texels if the accumulated difference over `pixelCount` pixels is negligible.
 */
const roundStep = (step: number, pixelCount: number): number => {
  const roundedStep = 256 * Math.floor(step * (1 / 256) + 0.5)
  return Math.abs(step - roundedStep) * pixelCount < 0.1 ? roundedStep : step
}

/**
 * Samples one mip level at a quad's visible pixels, with the fastest loop that supports the quad. In the loops, `| 0`
 * removes an overflow check and keeps the value in an integer register.
 */
export class SpanSampler {
  readonly #pipeline: SoftwarePipelineState
  readonly #fragments: FragmentBuffer
  #runsEnd = 0
  #image: Image
  #addressU = TextureAddressMode.Clamp
  #addressV = TextureAddressMode.Clamp
  // In units of 1/256 texel: the texture coordinate at the top left pixel of the bounding box, and its derivatives.
  #u = 0
  #v = 0
  #dudx = 0
  #dvdx = 0
  #dudy = 0
  #dvdy = 0
  // The pixel index of the bounding box's top left corner, and the target's width.
  #originIndex = 0
  #stride = 0

  constructor(pipeline: SoftwarePipelineState, fragments: FragmentBuffer) {
    this.#pipeline = pipeline
    this.#fragments = fragments
    this.#image = pipeline.target
  }

  /** Selects the visible pixels of rows `firstRow` to `endRow`, exclusive. Returns false if there are none. */
  selectRows(firstRow: number, endRow: number): boolean {
    const { coverage, target, isOcclusionEnabled } = this.#pipeline
    this.#stride = target.width
    this.#originIndex = this.#pipeline.originIndex
    this.#runsEnd = isOcclusionEnabled
      ? findVisibleRuns(coverage, firstRow, endRow, target.width)
      : findRuns(coverage, firstRow, endRow)
    return this.#runsEnd > 0
  }

  /** `footprint` is at the bounding box's top left pixel. If `isAxisAligned`, u depends only on x and v only on y. */
  sampleLevel(sampler: Sampler, level: number, footprint: TextureFootprint, isAxisAligned: boolean): void {
    const image = sampler.levels[level]
    const isLinear = sampler.isLinear && (image.width | image.height) > 1
    const width = 256 * image.width
    const height = 256 * image.height
    // A linear sample is offset by -0.5 texel, and its weights are rounded to the nearest 1/256.
    const texelOffset = isLinear ? 0.5 - 128 : 256 * POINT_SAMPLE_BIAS
    this.#image = image
    this.#addressU = sampler.addressU
    this.#addressV = sampler.addressV
    this.#u = footprint.u * width + texelOffset
    this.#v = footprint.v * height + texelOffset
    this.#dudx = footprint.dudx * width
    this.#dvdx = footprint.dvdx * height
    this.#dudy = footprint.dudy * width
    this.#dvdy = footprint.dvdy * height
    if (isAxisAligned) this.#sampleAxisAligned(isLinear)
    else if (isLinear) this.#sampleAffineLinear()
    else this.#sampleAffineNearest()
  }

  #sampleAxisAligned(isLinear: boolean): void {
    const { left, top, right, bottom } = this.#pipeline.coverage
    const pixelCount = right - left
    this.#dudx = roundStep(this.#dudx, pixelCount)
    this.#dvdy = roundStep(this.#dvdy, bottom - top)
    const integerDudx = this.#dudx | 0
    const integerDvdy = this.#dvdy | 0
    const fractionBits = (floorToInt(this.#u) | floorToInt(this.#v) | integerDudx | integerDvdy) & 255
    if (!isLinear || (fractionBits === 0 && integerDudx === this.#dudx && integerDvdy === this.#dvdy))
      this.#sampleAxisAlignedNearest(pixelCount)
    else if (Math.abs(this.#dudx) <= 256) this.#sampleAxisAlignedLinear(pixelCount)
    else this.#sampleAffineLinear()
  }

  /** Point sampling, or linear sampling exactly at texel centres. Opaque texels are copied directly to the target. */
  #sampleAxisAlignedNearest(pixelCount: number): void {
    const { runs, columns } = scratch
    const pixels = this.#pipeline.target.words
    const minDirectAlpha = this.#fragments.minDirectAlpha | 0
    const zeroTexelMask = this.#fragments.zeroTexelMask | 0
    const { words: texels, width, height } = this.#image
    const canCopyBlocks = minDirectAlpha <= 255 && pixelCount >= 16
    for (let x = 0; x < pixelCount; x++)
      columns[x] = applyAddressMode(floorToInt(this.#u + x * this.#dudx) >> 8, width, this.#addressU)
    let end = this.#fragments.end | 0
    for (let runOffset = 0; runOffset < this.#runsEnd; runOffset += 3) {
      const y = runs[runOffset + 1]
      const row = Math.imul(applyAddressMode(floorToInt(this.#v + y * this.#dvdy) >> 8, height, this.#addressV), width)
      const rowStart = (this.#originIndex + Math.imul(y, this.#stride)) | 0
      let x = runs[runOffset]
      const endX = (x + runs[runOffset + 2]) | 0
      // Unrolled by four while all four texels can be copied directly.
      for (; canCopyBlocks && x + 3 < endX; x += 4) {
        const a = texels[(row + columns[x]) | 0]
        const b = texels[(row + columns[x + 1]) | 0]
        const c = texels[(row + columns[x + 2]) | 0]
        const d = texels[(row + columns[x + 3]) | 0]
        if ((a & b & c & d) >>> 24 < minDirectAlpha) break
        pixels[(rowStart + x) | 0] = a
        pixels[(rowStart + x + 1) | 0] = b
        pixels[(rowStart + x + 2) | 0] = c
        pixels[(rowStart + x + 3) | 0] = d
      }
      for (; x < endX; x++) {
        const texel = texels[(row + columns[x]) | 0]
        if (texel >>> 24 >= minDirectAlpha) pixels[(rowStart + x) | 0] = texel
        else end = appendFragment(end, (rowStart + x) | 0, texel, zeroTexelMask)
      }
    }
    this.#fragments.end = end
  }

  /**
   * Linear sampling at no more than one texel per pixel. Each column is interpolated vertically once and reused for
   * adjacent pixels.
   */
  #sampleAxisAlignedLinear(pixelCount: number): void {
    const { runs, columns, columnPositions } = scratch
    const pixels = this.#pipeline.target.words
    const minDirectAlpha = this.#fragments.minDirectAlpha | 0
    const zeroTexelMask = this.#fragments.zeroTexelMask | 0
    const { words: texels, width, height } = this.#image
    // `columns` is indexed in the direction of `#dudx`, so a flipped quad needs no special case.
    const direction = this.#dudx < 0 ? -1 : 1
    const baseColumn = (floorToInt(this.#u) >> 8) + (direction < 0 ? 1 : 0)
    for (let x = 0; x < pixelCount; x++)
      columnPositions[x] = Math.imul(floorToInt(this.#u + x * this.#dudx) - (baseColumn << 8), direction)
    for (let n = (columnPositions[pixelCount - 1] >> 8) + 1; n >= 0; n--) {
      columns[n] = applyAddressMode(baseColumn + Math.imul(n, direction), width, this.#addressU)
    }
    let end = this.#fragments.end | 0
    for (let runOffset = 0; runOffset < this.#runsEnd; runOffset += 3) {
      const y = runs[runOffset + 1]
      const v = floorToInt(this.#v + y * this.#dvdy)
      const weightY = v & 255
      const upperRowOffset = Math.imul(applyAddressMode(v >> 8, height, this.#addressV), width)
      const lowerRowOffset = Math.imul(applyAddressMode((v >> 8) + 1, height, this.#addressV), width)
      const rowStart = (this.#originIndex + Math.imul(y, this.#stride)) | 0
      let x = runs[runOffset]
      let loadedColumn = (columnPositions[x] >> 8) - 1
      let previousRb = 0
      let previousGa = 0
      let nextRb = 0
      let nextGa = 0
      for (const endX = (x + runs[runOffset + 2]) | 0; x < endX; ) {
        const position = columnPositions[x]
        if (loadedColumn <= position >> 8) {
          loadedColumn = (loadedColumn + 1) | 0
          const a = texels[(upperRowOffset + columns[loadedColumn]) | 0]
          const b = texels[(lowerRowOffset + columns[loadedColumn]) | 0]
          previousRb = nextRb
          previousGa = nextGa
          nextRb = lerpPair(getRedBlue(a), getRedBlue(b), weightY)
          nextGa = lerpPair(getGreenAlpha(a), getGreenAlpha(b), weightY)
          if (loadedColumn === position >> 8) continue
        }
        const texel = combinePairs(
          lerpPair(previousRb, nextRb, position & 255),
          lerpPair(previousGa, nextGa, position & 255),
        )
        if (texel >>> 24 >= minDirectAlpha) pixels[(rowStart + x) | 0] = texel
        else end = appendFragment(end, (rowStart + x) | 0, texel, zeroTexelMask)
        x = (x + 1) | 0
      }
    }
    this.#fragments.end = end
  }

  #sampleAffineNearest(): void {
    const { runs } = scratch
    const zeroTexelMask = this.#fragments.zeroTexelMask | 0
    const { words: texels, width, height } = this.#image
    const dudx = this.#dudx
    const dvdx = this.#dvdx
    let end = this.#fragments.end | 0
    for (let runOffset = 0; runOffset < this.#runsEnd; runOffset += 3) {
      const y = runs[runOffset + 1]
      const rowStart = (this.#originIndex + Math.imul(y, this.#stride)) | 0
      const rowU = this.#u + y * this.#dudy
      const rowV = this.#v + y * this.#dvdy
      for (let x = runs[runOffset], endX = (x + runs[runOffset + 2]) | 0; x < endX; x++) {
        const column = applyAddressMode(floorToInt(rowU + x * dudx) >> 8, width, this.#addressU)
        const row = applyAddressMode(floorToInt(rowV + x * dvdx) >> 8, height, this.#addressV)
        end = appendFragment(end, (rowStart + x) | 0, texels[(Math.imul(row, width) + column) | 0], zeroTexelMask)
      }
    }
    this.#fragments.end = end
  }

  #sampleAffineLinear(): void {
    const { runs } = scratch
    const zeroTexelMask = this.#fragments.zeroTexelMask | 0
    const texels = this.#image.words
    const width = this.#image.width | 0
    const height = this.#image.height | 0
    const isClamped = this.#addressU === TextureAddressMode.Clamp && this.#addressV === TextureAddressMode.Clamp
    const maxU = (width - 1) << 8
    const maxV = (height - 1) << 8
    const dudx = this.#dudx
    const dvdx = this.#dvdx
    let end = this.#fragments.end | 0
    for (let runOffset = 0; runOffset < this.#runsEnd; runOffset += 3) {
      const y = runs[runOffset + 1]
      const rowStart = (this.#originIndex + Math.imul(y, this.#stride)) | 0
      const rowU = this.#u + y * this.#dudy
      const rowV = this.#v + y * this.#dvdy
      for (let x = runs[runOffset], endX = (x + runs[runOffset + 2]) | 0; x < endX; x++) {
        let u = floorToInt(rowU + x * dudx)
        let v = floorToInt(rowV + x * dvdx)
        let texel = 0
        if (isClamped) {
          // `n >> 31` is -1 for negative n. The masks clamp u, v and the neighbour offsets without branching.
          const excessU = ((u & ~(u >> 31)) - maxU) | 0
          const excessV = ((v & ~(v >> 31)) - maxV) | 0
          const insideMaskU = excessU >> 31
          const insideMaskV = excessV >> 31
          u = (maxU + (excessU & insideMaskU)) | 0
          v = (maxV + (excessV & insideMaskV)) | 0
          texel = interpolateBilinear(
            texels,
            (Math.imul(v >> 8, width) + (u >> 8)) | 0,
            insideMaskU & 1,
            insideMaskV & width,
            u,
            v,
          )
        } else {
          texel = sampleLinear(this.#image, u, v, this.#addressU, this.#addressV)
        }
        end = appendFragment(end, (rowStart + x) | 0, texel, zeroTexelMask)
      }
    }
    this.#fragments.end = end
  }
}

// `findRuns` and `findVisibleRuns` fill `scratch.runs` from the spans of rows `firstRow` to `endRow` (exclusive), and
// return the number of elements written.

/** Returns the index of the lowest set bit, or 32 if `bits` is 0. */
const countTrailingZeros = (bits: number): number => 32 - Math.clz32(~bits & (bits - 1))

const appendRun = (runsEnd: number, x: number, y: number, pixelCount: number): number => {
  const { runs } = scratch
  runs[runsEnd] = x
  runs[(runsEnd + 1) | 0] = y
  runs[(runsEnd + 2) | 0] = pixelCount
  return (runsEnd + 3) | 0
}

/** Finds the runs of covered pixels. */
function findRuns({ left, top }: Coverage, firstRow: number, endRow: number): number {
  const { spans } = scratch
  let runsEnd = 0
  for (let y = firstRow | 0; y < endRow; y++) {
    const startX = spans[y << 1]
    const pixelCount = (spans[(y << 1) | 1] - startX) | 0
    if (pixelCount > 0) runsEnd = appendRun(runsEnd, (startX - left) | 0, (y - top) | 0, pixelCount)
  }
  return runsEnd
}

/** Finds the runs of covered, unoccluded pixels. `stride` is the target's width. */
function findVisibleRuns({ left, top }: Coverage, firstRow: number, endRow: number, stride: number): number {
  const { spans } = scratch
  let runsEnd = 0
  for (let y = firstRow | 0; y < endRow; y++) {
    const endX = spans[(y << 1) | 1]
    for (let x = spans[y << 1]; x < endX; x = (x + 32) | 0) {
      let bits = getVisibleBits((Math.imul(y, stride) + x) | 0)
      if (endX - x < 32) bits &= ~(-1 << (endX - x))
      while (bits !== 0) {
        // Adding the lowest set bit propagates a carry through its run, which clears the run and sets the next bit.
        const carriedBits = (bits + (bits & ((0 - bits) | 0))) | 0
        const startBit = countTrailingZeros(bits)
        runsEnd = appendRun(
          runsEnd,
          (x + startBit - left) | 0,
          (y - top) | 0,
          countTrailingZeros(carriedBits) - startBit,
        )
        bits &= carriedBits
      }
    }
  }
  return runsEnd
}
