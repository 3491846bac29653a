import { Blend } from '../../../src/gpu/enums.ts'
import type { SoftwarePipelineState } from '../SoftwarePipelineState.ts'
import { scratch } from '../scratch.ts'
import { markOccluded } from '../stages/Coverage.ts'
import {
  addPairs,
  combinePairs,
  getGreenAlpha,
  getRedBlue,
  lerpColor,
  modulateColor,
  PACKED_WHITE,
  scalePair,
} from '../stages/integerMath.ts'

/** An alpha threshold above every texel's alpha. */
const UNREACHABLE_ALPHA = 256

/** The number of pending fragments after which `hasLowOcclusion` evaluates front-to-back drawing. */
const OCCLUSION_SAMPLE_SIZE = 8192

/**
 * Appends a fragment at index `end` without branching, and returns the new end. Skips the fragment if both `texel` and
 * `zeroTexelMask` are 0.
 */
export const appendFragment = (end: number, pixelIndex: number, texel: number, zeroTexelMask: number): number => {
  const { fragments } = scratch
  fragments[end] = pixelIndex
  fragments[(end + 1) | 0] = texel
  return (end + (((texel | ((0 - texel) | 0) | zeroTexelMask) >>> 31) << 1)) | 0
}

/** The range of `scratch.fragments` that caches a quad's fragments for drawing at another position. */
export class CachedFragmentRange {
  start = 0
  /** The exclusive end index, or -1 if no fragments are cached yet. */
  end = -1
  /** The pixel index of the top left corner at which the fragments were generated. */
  originIndex = 0
}

/**
 * Buffers the sampled texels of quads, then tests, tints and blends them. Each step is a separate loop over the buffer.
 */
export class FragmentBuffer {
  /** The number of words in use in `scratch.fragments`. */
  end = 0
  /** The minimum alpha at which a texel may be written directly to the target, bypassing the buffer. */
  minDirectAlpha = UNREACHABLE_ALPHA
  /** -1 if an all-zero texel affects the result and must be buffered, otherwise 0. */
  zeroTexelMask = -1
  /**
   * True while quads are drawn in reverse order: opaque texels occlude their pixels, and translucent ones stay pending.
   */
  isFrontToBack = false

  readonly #pipeline: SoftwarePipelineState
  /** The index of the current quad's first fragment. Earlier fragments are pending or cached. */
  #start = 0
  /** Whether `#blendStock` supports the blend state. True for XNA's four stock states. */
  #isStockBlend = false
  /** The minimum source alpha at which blending replaces the destination. */
  #minOpaqueAlpha = UNREACHABLE_ALPHA
  #skipsZeroTexels = false
  #tint = PACKED_WHITE
  #occludedCount = 0

  constructor(pipeline: SoftwarePipelineState) {
    this.#pipeline = pipeline
  }

  /** Whether an opaque texel's result is independent of earlier writes to its pixel. */
  get canOcclude(): boolean {
    return this.#minOpaqueAlpha !== UNREACHABLE_ALPHA && !this.#pipeline.depthStencil.isActive
  }

  /** Whether more than `OCCLUSION_SAMPLE_SIZE` fragments are pending while fewer than that many were opaque. */
  get hasLowOcclusion(): boolean {
    return this.end > 2 * OCCLUSION_SAMPLE_SIZE && this.#occludedCount < OCCLUSION_SAMPLE_SIZE
  }

  /** Starts or restarts a draw. */
  beginDraw(): void {
    this.end = this.#start = this.#occludedCount = 0
    const { blender, depthStencil } = this.#pipeline
    const { colorSourceBlend: source, colorDestinationBlend: destination } = blender.state
    this.#isStockBlend =
      blender.isWeightedSum &&
      (source === Blend.One || source === Blend.SourceAlpha) &&
      (destination === Blend.Zero || destination === Blend.One || destination === Blend.InverseSourceAlpha)
    this.#skipsZeroTexels = this.#isStockBlend && destination !== Blend.Zero && !depthStencil.isActive
    if (!this.#isStockBlend || destination === Blend.One) this.#minOpaqueAlpha = UNREACHABLE_ALPHA
    else this.#minOpaqueAlpha = source === Blend.One && destination === Blend.Zero ? 0 : 255
  }

  /**
   * Starts a quad. With `blendsMipLevels`, every texel is buffered. With `isCached`, opaque texels are buffered too.
   */
  beginQuad(tint: number, blendsMipLevels: boolean, isCached: boolean): void {
    const writesDirectly =
      tint === PACKED_WHITE && !blendsMipLevels && !isCached && !this.isFrontToBack && this.canOcclude
    this.#tint = tint
    this.minDirectAlpha = writesDirectly ? this.#minOpaqueAlpha : UNREACHABLE_ALPHA
    this.zeroTexelMask = this.#skipsZeroTexels && !blendsMipLevels ? 0 : -1
  }

  /**
   * The quad's fragments consist of two halves, one per mip level. Interpolates the first half towards the second by
   * `weight` / 256, and discards the second.
   */
  blendMipLevels(weight: number): void {
    const { fragments } = scratch
    const halfLength = (this.end - this.#start) >> 1
    this.end -= halfLength
    for (let i = this.#start + 1; i < this.end; i += 2)
      fragments[i] = lerpColor(fragments[i], fragments[i + halfLength], weight)
  }

  /** Draws the current quad's fragments. `depth` is quantized. */
  flushQuad(depth: number): void {
    if (this.end === this.#start) return
    if (this.#pipeline.depthStencil.isActive) this.#applyDepthStencilTest(depth)
    if (this.#tint !== PACKED_WHITE) this.#applyTint()
    if (this.isFrontToBack) this.#drawOpaque()
    else this.#blendRange(this.#start, this.end, 0)
    this.end = this.#start
  }

  /** Caches the current quad's fragments in `range` instead of drawing them. */
  cacheQuad(range: CachedFragmentRange): void {
    if (this.#tint !== PACKED_WHITE) this.#applyTint()
    range.start = this.#start
    range.end = this.#start = this.end
    range.originIndex = this.#pipeline.originIndex
  }

  /** Draws cached fragments at the bounding box of the current coverage. */
  drawCached({ start, end, originIndex }: CachedFragmentRange): void {
    this.#blendRange(start, end, this.#pipeline.originIndex - originIndex)
  }

  /** Ends a front-to-back draw by blending the pending fragments. */
  flushPending(): void {
    this.#blendRange(0, this.end, 0)
  }

  #applyDepthStencilTest(depth: number): void {
    const { fragments } = scratch
    const { depthStencil } = this.#pipeline
    let passedEnd = this.#start
    for (let i = passedEnd; i < this.end; i += 2) {
      if (depthStencil.testPixel(fragments[i], depth))
        passedEnd = appendFragment(passedEnd, fragments[i], fragments[i + 1], -1)
    }
    this.end = passedEnd
  }

  #applyTint(): void {
    const { fragments } = scratch
    const tint = this.#tint | 0
    for (let i = this.#start + 1, end = this.end | 0; i < end; i += 2) fragments[i] = modulateColor(fragments[i], tint)
  }

  #drawOpaque(): void {
    const { fragments } = scratch
    const pixels = this.#pipeline.target.words
    const minOpaqueAlpha = this.#minOpaqueAlpha | 0
    let pendingEnd = this.#start | 0
    for (let i = pendingEnd, end = this.end | 0; i < end; i += 2) {
      const pixelIndex = fragments[i]
      const color = fragments[i + 1]
      if (color >>> 24 < minOpaqueAlpha) {
        pendingEnd = appendFragment(pendingEnd, pixelIndex, color, -1)
      } else {
        pixels[pixelIndex] = color
        markOccluded(pixelIndex)
      }
    }
    this.#occludedCount += (this.end - pendingEnd) >> 1
    this.#start = pendingEnd
  }

  /** Blends the fragments from `start` to `end`, adding `pixelOffset` to each pixel index. */
  #blendRange(start: number, end: number, pixelOffset: number): void {
    if (this.#isStockBlend) this.#blendStock(start | 0, end | 0, pixelOffset | 0)
    else this.#blendGeneral(start, end, pixelOffset)
  }

  /** Iterates in reverse, because pending fragments are stored front to back. */
  #blendStock(start: number, end: number, pixelOffset: number): void {
    const { fragments } = scratch
    const { blender, target } = this.#pipeline
    const { colorSourceBlend, colorDestinationBlend } = blender.state
    const pixels = target.words
    const minOpaqueAlpha = this.#minOpaqueAlpha | 0
    const isStraightAlpha = colorSourceBlend === Blend.SourceAlpha
    const maxDestinationWeight = colorDestinationBlend === Blend.Zero ? 0 : 255
    const alphaMask = colorDestinationBlend === Blend.InverseSourceAlpha ? 255 : 0
    for (let i = end - 2; i >= start; i = (i - 2) | 0) {
      const pixelIndex = (fragments[i] + pixelOffset) | 0
      const source = fragments[i | 1]
      const alpha = source >>> 24
      if (alpha >= minOpaqueAlpha) {
        pixels[pixelIndex] = source
        continue
      }
      const destination = pixels[pixelIndex]
      const destinationWeight = maxDestinationWeight - (alpha & alphaMask)
      let rb = getRedBlue(source)
      let ga = getGreenAlpha(source)
      if (isStraightAlpha) {
        rb = scalePair(rb, alpha)
        ga = scalePair(ga, alpha)
      }
      rb = addPairs(rb, scalePair(getRedBlue(destination), destinationWeight))
      ga = addPairs(ga, scalePair(getGreenAlpha(destination), destinationWeight))
      pixels[pixelIndex] = combinePairs(rb, ga)
    }
  }

  #blendGeneral(start: number, end: number, pixelOffset: number): void {
    const { fragments } = scratch
    const { blender, target } = this.#pipeline
    for (let i = start; i < end; i += 2) blender.blendPacked(target, fragments[i] + pixelOffset, fragments[i + 1])
  }
}
