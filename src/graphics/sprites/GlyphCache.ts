import { isDefaultIgnorable } from '../../formats/font/isDefaultIgnorable.ts'
import type { Texture2D } from '../textures/Texture2D.ts'
import type { Glyph, IGlyphSource } from './IGlyphSource.ts'

/** Code points below this limit are looked up in arrays instead of maps. */
const ARRAY_LOOKUP_LIMIT = 256

/** A flattened copy of a `Glyph`. One hidden class for every source keeps property reads monomorphic. */
export class CachedGlyph {
  readonly codePoint: number = 0
  readonly texture: Texture2D | null
  readonly x: number = 0
  readonly y: number = 0
  readonly width: number = 0
  readonly height: number = 0
  readonly offsetX: number = 0
  readonly lineStartOffsetX: number = 0
  readonly offsetY: number = 0
  readonly leftBearing: number = 0
  readonly advance: number = 0
  /** The magnitude of a negative right bearing, which a line's last glyph adds to its width. */
  readonly rightOverhang: number = 0
  readonly lineHeight: number = 0

  constructor(codePoint: number, glyph: Glyph) {
    const { x, y, width, height } = glyph.bounds
    this.codePoint = codePoint
    this.texture = width > 0 && height > 0 ? glyph.texture : null
    this.x = x
    this.y = y
    this.width = width
    this.height = height
    this.offsetX = glyph.offsetX
    this.lineStartOffsetX = glyph.lineStartOffsetX ?? 0
    this.offsetY = glyph.offsetY
    this.leftBearing = glyph.leftBearing
    this.advance = glyph.advance
    this.rightOverhang = Math.max(-(glyph.rightBearing ?? 0), 0)
    this.lineHeight = glyph.lineHeight
  }
}

/** Caches the glyphs and kerning pairs of a glyph source. */
export class GlyphCache {
  readonly source: IGlyphSource
  readonly #glyphArray = Array.from<unknown, CachedGlyph | null>({ length: ARRAY_LOOKUP_LIMIT }, () => null)
  readonly #glyphMap = new Map<number, CachedGlyph | null>()
  readonly #ignorableCodePoints = new Set<number>()
  /** NaN marks a pair that is not cached yet. */
  readonly #kerningArray: Float32Array | null
  readonly #kerningMap = new Map<number, number>()

  constructor(source: IGlyphSource) {
    this.source = source
    this.#kerningArray = source.getKerning
      ? new Float32Array(ARRAY_LOOKUP_LIMIT * ARRAY_LOOKUP_LIMIT).fill(Number.NaN)
      : null
  }

  get(codePoint: number): CachedGlyph | null {
    return (codePoint < ARRAY_LOOKUP_LIMIT ? this.#glyphArray[codePoint] : null) ?? this.#loadGlyph(codePoint)
  }

  /** Whether `codePoint`, for which `get` returned `null`, is default-ignorable. */
  isIgnorable(codePoint: number): boolean {
    return this.#ignorableCodePoints.has(codePoint)
  }

  getKerning(left: number, right: number): number {
    const kerningArray = this.#kerningArray
    if (!kerningArray) return 0
    if ((left | right) >= ARRAY_LOOKUP_LIMIT) return this.#getMappedKerning(left, right)
    const index = left * ARRAY_LOOKUP_LIMIT + right
    if (Number.isNaN(kerningArray[index])) kerningArray[index] = this.source.getKerning?.(left, right) ?? 0
    return kerningArray[index]
  }

  #loadGlyph(codePoint: number): CachedGlyph | null {
    let cachedGlyph = this.#glyphMap.get(codePoint)
    if (cachedGlyph === undefined) {
      const glyph = this.source.getGlyph(codePoint)
      cachedGlyph = glyph ? new CachedGlyph(codePoint, glyph) : null
      this.#glyphMap.set(codePoint, cachedGlyph)
      if (!cachedGlyph && isDefaultIgnorable(codePoint)) this.#ignorableCodePoints.add(codePoint)
      if (codePoint < ARRAY_LOOKUP_LIMIT) this.#glyphArray[codePoint] = cachedGlyph
    }
    return cachedGlyph
  }

  #getMappedKerning(left: number, right: number): number {
    const key = left * 0x110000 + right
    let kerning = this.#kerningMap.get(key)
    if (kerning === undefined) {
      if (this.#kerningMap.size >= ARRAY_LOOKUP_LIMIT * ARRAY_LOOKUP_LIMIT) this.#kerningMap.clear()
      kerning = this.source.getKerning?.(left, right) ?? 0
      this.#kerningMap.set(key, kerning)
    }
    return kerning
  }
}
