import { FillMode } from '../../../src/gpu/enums.ts'
import { getCornerX, getCornerY, getInt32View, getQuadArea, Quad } from '../../../src/gpu/quads.ts'
import { packColor } from '../Image.ts'
import type { PrimitiveAssembler } from '../primitives/PrimitiveAssembler.ts'
import type { SoftwarePipelineState } from '../SoftwarePipelineState.ts'
import { MAX_BAND_PIXELS, scratch } from '../scratch.ts'
import { clearOcclusionMask, GUARD_BAND, snapToSubpixel } from '../stages/Coverage.ts'
import { modulateColor, PACKED_WHITE } from '../stages/integerMath.ts'
import { type Sampler, TextureFootprint } from '../stages/Sampler.ts'
import { type CachedFragmentRange, FragmentBuffer } from './FragmentBuffer.ts'
import { QuadFragmentCache } from './QuadFragmentCache.ts'
import { SpanSampler } from './SpanSampler.ts'

/** The maximum texel coordinate. In units of 1/256 texel, it fits in an int32 with headroom. */
const MAX_TEXEL_COORDINATE = 1 << 20

/** The overdraw ratio (total quad area / clip area) above which quads are drawn front to back. */
const MIN_FRONT_TO_BACK_OVERDRAW = 1.5

const isInUnitRange = (value: number): boolean => value >= 0 && value <= 1

/** The fast path: draws quads that are parallel to the screen, from an `rgba8` texture to an `rgba8` target. */
export class QuadRasterizer {
  readonly #pipeline: SoftwarePipelineState
  readonly #assembler: PrimitiveAssembler
  readonly #fragments: FragmentBuffer
  readonly #spanSampler: SpanSampler
  readonly #cache: QuadFragmentCache
  readonly #footprint = new TextureFootprint()
  #diffuse = PACKED_WHITE
  /** Twice the signed area of the current quad's first triangle, positive for clockwise winding. */
  #doubledArea = 0

  constructor(pipeline: SoftwarePipelineState, assembler: PrimitiveAssembler) {
    this.#assembler = assembler
    this.#pipeline = pipeline
    this.#fragments = new FragmentBuffer(pipeline)
    this.#cache = new QuadFragmentCache(pipeline, this.#fragments)
    this.#spanSampler = new SpanSampler(pipeline, this.#fragments)
  }

  /**
   * Draws the quads from word offset `start` to `end`, exclusive. With high overdraw, draws them front to back and
   * samples only unoccluded pixels. Translucent fragments stay pending and are blended last, in submission order, so
   * the output is identical in both orders.
   */
  draw(floats: Float32Array, start: number, end: number): void {
    const pipeline = this.#pipeline
    const words = getInt32View(floats)
    const canUseFastPath = this.#beginFastPath()
    const remainingEnd =
      canUseFastPath && this.#hasHighOverdraw(floats, start, end)
        ? this.#drawFrontToBack(floats, words, start, end)
        : end
    for (let wordOffset = start; wordOffset < remainingEnd; wordOffset += Quad.WordCount) {
      if (!canUseFastPath || !this.#tryDrawQuad(floats, words, wordOffset))
        this.#assembler.drawQuad(floats, words, wordOffset)
    }
    if (pipeline.isOcclusionEnabled) this.#fragments.flushPending()
    pipeline.isOcclusionEnabled = false
  }

  /**
   * Draws quads backwards from `end` while occlusion is effective. Returns the end offset of the quads not yet drawn.
   */
  #drawFrontToBack(floats: Float32Array, words: Int32Array, start: number, end: number): number {
    const pipeline = this.#pipeline
    const fragments = this.#fragments
    if (!fragments.canOcclude || !clearOcclusionMask(pipeline.target)) return end
    pipeline.isOcclusionEnabled = fragments.isFrontToBack = true
    let remainingEnd = end
    while (
      remainingEnd > start &&
      !fragments.hasLowOcclusion &&
      this.#tryDrawQuad(floats, words, remainingEnd - Quad.WordCount)
    )
      remainingEnd -= Quad.WordCount
    fragments.isFrontToBack = false
    if (!fragments.hasLowOcclusion) return remainingEnd
    // Restarting is safe: only opaque texels have been written, and each will be written again.
    pipeline.isOcclusionEnabled = false
    fragments.beginDraw()
    return end
  }

  /** Whether the estimated overdraw exceeds `MIN_FRONT_TO_BACK_OVERDRAW`. */
  #hasHighOverdraw(floats: Float32Array, start: number, end: number): boolean {
    const { left, top, right, bottom } = this.#pipeline.coverage.clipBounds
    const matrix = scratch.screenTransform
    const clipArea = ((right - left) * (bottom - top)) / Math.abs(matrix[0] * matrix[5] - matrix[1] * matrix[4])
    let totalArea = 0
    for (
      let wordOffset = start;
      wordOffset < end && totalArea <= MIN_FRONT_TO_BACK_OVERDRAW * clipArea;
      wordOffset += Quad.WordCount
    ) {
      // A pixel-aligned quad is usually copied, which is cheaper than filtering, so its area has a lower weight.
      const isPixelAligned =
        Number.isInteger(floats[wordOffset + Quad.Left]) && Number.isInteger(floats[wordOffset + Quad.Top])
      totalArea += Math.min(getQuadArea(floats, wordOffset), clipArea) * (isPixelAligned ? 0.25 : 1)
    }
    return totalArea > MIN_FRONT_TO_BACK_OVERDRAW * clipArea
  }

  /** Prepares the fast path for a draw. Returns false if the draw state requires the general path. */
  #beginFastPath(): boolean {
    const { target, rasterizer, uniforms, viewport } = this.#pipeline
    const { transform: matrix, diffuse } = uniforms
    const isScreenAligned =
      matrix[2] === 0 && matrix[6] === 0 && matrix[3] === 0 && matrix[7] === 0 && matrix[11] === 0 && matrix[15] === 1
    if (!isScreenAligned || target.isFloat || rasterizer.fillMode !== FillMode.Solid) return false
    if (uniforms.hasFog || !diffuse.every(isInUnitRange)) return false
    const { screenTransform } = scratch
    for (let i = 0; i < 4; i++) {
      screenTransform[i] = (matrix[4 * i] * viewport.width) / 2
      screenTransform[4 + i] = (-matrix[4 * i + 1] * viewport.height) / 2
    }
    screenTransform[3] += viewport.x + viewport.width / 2
    screenTransform[7] += viewport.y + viewport.height / 2
    this.#diffuse = packColor(diffuse)
    this.#fragments.beginDraw()
    this.#cache.beginDraw()
    return true
  }

  /** Draws the quad at `wordOffset`. Returns false, without drawing, if the fast path cannot draw the quad. */
  #tryDrawQuad(floats: Float32Array, words: Int32Array, wordOffset: number): boolean {
    const pipeline = this.#pipeline
    const { coverage, uniforms, viewport, depthStencil } = pipeline
    const z = floats[wordOffset + Quad.Depth] * uniforms.transform[10] + uniforms.transform[14]
    if (!isInUnitRange(z)) return true
    if (!this.#projectCorners(floats, wordOffset)) return false
    const clockwise = this.#doubledArea > 0
    if (this.#doubledArea === 0 || pipeline.isFaceCulled(clockwise) || !coverage.computeBoundingBox(4)) return true

    const sampler = pipeline.getSampler(floats[wordOffset + Quad.Slot] | 0)
    if (!this.#computeFootprint(floats, wordOffset, sampler)) return false
    if (this.#fragments.isFrontToBack && !this.#hasPendingCapacity()) return false
    const isAxisAligned = this.#isAxisAligned()
    const cachedRange = isAxisAligned ? this.#cache.findEntry(words, wordOffset) : null
    if (cachedRange !== null && cachedRange.end >= 0) {
      this.#fragments.drawCached(cachedRange)
      return true
    }
    if (isAxisAligned) coverage.scanBoundingBox()
    else coverage.scanPolygon(4, clockwise)

    let depth = 0
    if (depthStencil.isActive) {
      const { minDepth, maxDepth } = viewport
      depth = pipeline.depthBuffer.quantizeDepth(minDepth + z * (maxDepth - minDepth) + pipeline.rasterizer.depthBias)
      depthStencil.clockwise = clockwise
    }
    const color = uniforms.vertexColor ? words[wordOffset + Quad.Color] : PACKED_WHITE
    this.#fillQuad(
      sampler,
      this.#diffuse === PACKED_WHITE ? color : modulateColor(color, this.#diffuse),
      isAxisAligned,
      depth,
      cachedRange,
    )
    return true
  }

  /**
   * Projects the corners to `scratch.corners`, in perimeter order. Returns false if a corner is outside the guard band.
   */
  #projectCorners(floats: Float32Array, wordOffset: number): boolean {
    const { corners } = scratch
    const matrix = scratch.screenTransform
    const z = floats[wordOffset + Quad.Depth]
    const originX = z * matrix[2] + matrix[3]
    const originY = z * matrix[6] + matrix[7]
    for (let i = 0; i < 4; i++) {
      // Quad corners are in triangle strip order, so the last two are swapped.
      const x = getCornerX(floats, wordOffset, i ^ (i >> 1))
      const y = getCornerY(floats, wordOffset, i ^ (i >> 1))
      const screenX = snapToSubpixel(x * matrix[0] + y * matrix[1] + originX)
      const screenY = snapToSubpixel(x * matrix[4] + y * matrix[5] + originY)
      if (!(Math.abs(screenX) + Math.abs(screenY) <= GUARD_BAND)) return false
      corners[2 * i] = screenX
      corners[2 * i + 1] = screenY
    }
    this.#doubledArea =
      (corners[2] - corners[0]) * (corners[7] - corners[1]) - (corners[6] - corners[0]) * (corners[3] - corners[1])
    return true
  }

  /**
   * Computes `#footprint` at the top left pixel of the bounding box. Returns false if `SpanSampler` cannot sample the
   * texture.
   */
  #computeFootprint(floats: Float32Array, wordOffset: number, sampler: Sampler): boolean {
    const { corners } = scratch
    const { left, top } = this.#pipeline.coverage
    const footprint = this.#footprint
    const scale = 1 / this.#doubledArea
    const topEdgeX = (corners[2] - corners[0]) * scale
    const topEdgeY = (corners[3] - corners[1]) * scale
    const leftEdgeX = (corners[6] - corners[0]) * scale
    const leftEdgeY = (corners[7] - corners[1]) * scale
    const u = floats[wordOffset + Quad.U0]
    const v = floats[wordOffset + Quad.V0]
    const deltaU = floats[wordOffset + Quad.U1] - u
    const deltaV = floats[wordOffset + Quad.V1] - v
    footprint.dudx = deltaU * leftEdgeY
    footprint.dvdx = -deltaV * topEdgeY
    footprint.dudy = -deltaU * leftEdgeX
    footprint.dvdy = deltaV * topEdgeX
    const x = left + 0.5 - corners[0]
    const y = top + 0.5 - corners[1]
    footprint.u = u + x * footprint.dudx + y * footprint.dudy
    footprint.v = v + x * footprint.dvdx + y * footprint.dvdy
    if (sampler.dependsOnScale) sampler.selectFilter(footprint)

    const { width, height, isFloat } = sampler.levels[0]
    const maxTexelU = (Math.abs(u) + Math.abs(deltaU)) * width
    const maxTexelV = (Math.abs(v) + Math.abs(deltaV)) * height
    return maxTexelU + maxTexelV < MAX_TEXEL_COORDINATE && !isFloat && sampler.tapCount === 1
  }

  /** Whether `scratch.fragments` has capacity for the entire quad plus one band of two mip levels. */
  #hasPendingCapacity(): boolean {
    const { left, top, right, bottom } = this.#pipeline.coverage
    return this.#fragments.end + 2 * ((right - left) * (bottom - top) + 2 * MAX_BAND_PIXELS) <= scratch.fragments.length
  }

  #isAxisAligned(): boolean {
    const { corners } = scratch
    const { dudy, dvdx } = this.#footprint
    return (
      dudy === 0 &&
      dvdx === 0 &&
      corners[1] === corners[3] &&
      corners[5] === corners[7] &&
      corners[0] === corners[6] &&
      corners[2] === corners[4]
    )
  }

  /** Samples and draws the covered pixels, in bands of at most `MAX_BAND_PIXELS`. */
  #fillQuad(
    sampler: Sampler,
    tint: number,
    isAxisAligned: boolean,
    depth: number,
    cachedRange: CachedFragmentRange | null,
  ): void {
    const { left, top, right, bottom } = this.#pipeline.coverage
    const mipWeight = (sampler.nextLevelWeight * 256 + 0.5) | 0
    const rowsPerBand = (MAX_BAND_PIXELS / (right - left)) | 0
    this.#fragments.beginQuad(tint, mipWeight > 0, cachedRange !== null)
    for (let y = top; y < bottom; y += rowsPerBand) {
      if (!this.#spanSampler.selectRows(y, Math.min(y + rowsPerBand, bottom))) continue
      this.#spanSampler.sampleLevel(sampler, sampler.level, this.#footprint, isAxisAligned)
      if (mipWeight > 0) {
        this.#spanSampler.sampleLevel(sampler, sampler.level + 1, this.#footprint, isAxisAligned)
        this.#fragments.blendMipLevels(mipWeight)
      }
      if (cachedRange === null) this.#fragments.flushQuad(depth)
      else this.#fragments.cacheQuad(cachedRange)
    }
    if (cachedRange !== null) this.#fragments.drawCached(cachedRange)
  }
}
