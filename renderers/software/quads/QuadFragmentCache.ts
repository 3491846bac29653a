import { Quad } from '../../../src/gpu/quads.ts'
import type { SoftwarePipelineState } from '../SoftwarePipelineState.ts'
import { MAX_BAND_PIXELS, scratch } from '../scratch.ts'
import { CachedFragmentRange, type FragmentBuffer } from './FragmentBuffer.ts'

/** A cached quad must fit in one band. */
const MAX_CACHED_QUAD_PIXELS = MAX_BAND_PIXELS / 4
/** The maximum number of words of `scratch.fragments` for cached quads, so that they stay in the CPU cache. */
const MAX_CACHED_WORDS = 1 << 17
const HASH_BITS = 11

const combineHash = (hash: number, word: number): number => Math.imul(hash ^ (hash >>> 15) ^ word, 0x9e3779b1 | 0)

/** The key of a quad that occurred in draw `drawId`, and the range of its fragments once they are cached. */
class QuadCacheEntry extends CachedFragmentRange {
  drawId = 0
  /** The word offset of the quad's first occurrence. */
  wordOffset = 0
  packedSize = 0
}

/**
 * Caches the fragments of repeated pixel-aligned quads with the same source rectangle and colour, such as glyphs and
 * tiles. The second occurrence in a draw fills the cache entry, and later ones only translate and blend it.
 */
export class QuadFragmentCache {
  readonly #pipeline: SoftwarePipelineState
  readonly #fragments: FragmentBuffer
  readonly #entries: (QuadCacheEntry | null)[] = new Array(1 << HASH_BITS).fill(null)
  #drawId = 0

  constructor(pipeline: SoftwarePipelineState, fragments: FragmentBuffer) {
    this.#pipeline = pipeline
    this.#fragments = fragments
  }

  /** Invalidates every entry. */
  beginDraw(): void {
    this.#drawId++
  }

  /**
   * Returns the entry of the current axis-aligned quad, or `null` if the quad is not cacheable or has no earlier
   * match in this draw.
   */
  findEntry(words: Int32Array, wordOffset: number): CachedFragmentRange | null {
    const { corners } = scratch
    const { coverage, isOcclusionEnabled, depthStencil } = this.#pipeline
    const { left, top, right, bottom } = coverage
    if (corners[0] !== left || corners[1] !== top || corners[4] !== right || corners[5] !== bottom) return null
    if (isOcclusionEnabled || depthStencil.isActive || (right - left) * (bottom - top) > MAX_CACHED_QUAD_PIXELS)
      return null
    const packedSize = ((right - left) << 16) | (bottom - top)
    const sourceHash = combineHash(combineHash(packedSize, words[wordOffset + Quad.U0]), words[wordOffset + Quad.V0])
    const index =
      combineHash(combineHash(sourceHash, words[wordOffset + Quad.Slot]), words[wordOffset + Quad.Color]) >>>
      (32 - HASH_BITS)
    this.#entries[index] ??= new QuadCacheEntry()
    const entry = this.#entries[index]
    if (entry.drawId !== this.#drawId) {
      entry.drawId = this.#drawId
    } else if (entry.packedSize === packedSize && hasSameSourceAndColor(words, wordOffset, entry.wordOffset)) {
      return entry.end >= 0 || this.#fragments.end < MAX_CACHED_WORDS ? entry : null
    } else if (entry.end >= 0) {
      return null
    }
    entry.wordOffset = wordOffset
    entry.packedSize = packedSize
    entry.end = -1
    return null
  }
}

const hasSameSourceAndColor = (words: Int32Array, a: number, b: number): boolean =>
  words[a + Quad.U0] === words[b + Quad.U0] &&
  words[a + Quad.V0] === words[b + Quad.V0] &&
  words[a + Quad.U1] === words[b + Quad.U1] &&
  words[a + Quad.V1] === words[b + Quad.V1] &&
  words[a + Quad.Slot] === words[b + Quad.Slot] &&
  words[a + Quad.Color] === words[b + Quad.Color]
