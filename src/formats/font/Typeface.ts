import type * as FreeType from '@julusian/freetype2'
import { createMemorySource } from '../../core/bytes.ts'
import { getErrorMessage, InvalidDataException, NotSupportedException } from '../../core/errors.ts'
import type { CodecLoader, Codecs } from '../../platform/Codecs.ts'
import { FontTables, readInt16, readUint16, readUint32 } from './FontTables.ts'
import { BOLD_WEIGHT, REGULAR_WEIGHT, selectNamedInstance } from './faceMetadata.ts'
import { isDefaultIgnorable } from './isDefaultIgnorable.ts'
import { type KerningFunction, readKerning } from './readKerning.ts'

export const MAX_FONT_SIZE = 1024
const MAX_CODE_POINT = 0x10ffff
/** Limits on a glyph's width and height, checked before it is rasterized. */
const MAX_GLYPH_EMS = 32
const MAX_GLYPH_PIXELS = 4000
/** The shear of a synthetic italic, about 12 degrees. */
const SYNTHETIC_SLANT = 0.21
/** The width that a synthetic bold adds, in ems. */
const SYNTHETIC_BOLD_STROKE_EMS = 1 / 24
const MIN_BOLD_WEIGHT = 600
/** Pixels per em at which a colour font's glyphs are tested for outlines. */
const OUTLINE_PROBE_SIZE = 32
/** FreeType ignores the outlines of a font that has one of these tables. */
const COLOR_BITMAP_TABLES = ['CBDT', 'CBLC', 'sbix']
const COLOR_VECTOR_TABLES = ['COLR', 'SVG ']
const QUESTION_MARK = 0x3f

/**
 * The source of advances and side bearings.
 * - `outline`: the unhinted advance, and the bearings of the antialiased bitmap. An overhang whose coverage is below
 *   50% is an antialiasing fringe, and counts as 0.
 * - `monogame`: the hinted advance at an integer number of pixels per em, and the bearings of the antialiased bitmap.
 * - `xna`: the hinted advance, and the bearings of the hinted monochrome bitmap. These are GDI's ABC widths.
 */
export type MetricsMode = 'outline' | 'monogame' | 'xna'

export interface TypefaceSettings {
  /** Pixels per em. */
  readonly size: number
  readonly faceIndex: number
  /** The weight to select or synthesize, or undefined for the face's default weight. */
  readonly weight: number | undefined
  readonly italic: boolean
  readonly metricsMode: MetricsMode
}

/** A glyph's 8-bit coverage, top row first. */
export interface Coverage {
  readonly width: number
  readonly height: number
  readonly alpha: Uint8Array
}

export interface GlyphImage extends Coverage {
  /** The offset from the pen position at the top of the line to the image's top left corner. */
  readonly offsetX: number
  readonly offsetY: number
  readonly advance: number
  readonly leftBearing: number
  readonly rightBearing: number
}

/** An outline face at one size. Metrics are integer pixel counts, so that glyphs are pixel-aligned. */
export class Typeface {
  readonly lineSpacing: number = 0
  /** The ascent plus the descent, without the line gap and without rounding. */
  readonly cellHeight: number = 0
  readonly isFixedPitch: boolean
  /** The pixels that a synthetic bold adds to each bitmap and advance. */
  readonly strokeWidth: number = 0
  /** A description of each part of the file that is not used. */
  readonly skippedData: string[] = []
  readonly tables: FontTables
  readonly metricsMode: MetricsMode
  readonly #freeType: Codecs['freeType']
  readonly #face: FreeType.FontFace
  readonly #pixelsPerFontUnit: number = 0
  readonly #baselineOffset: number = 0
  readonly #maxGlyphSize: number = 0
  readonly #getKerningUnits: KerningFunction
  /** The glyphs of a colour font that have no outline. They count as missing. */
  readonly #colorOnlyGlyphs = new Set<number>()

  constructor(
    file: Uint8Array,
    { size, faceIndex, weight, italic, metricsMode }: TypefaceSettings,
    loadCodec: CodecLoader,
  ) {
    const source = createMemorySource(file)
    const tables = new FontTables(source, faceIndex, loadCodec)
    checkHasOutlines(tables)
    const instance = selectNamedInstance(tables, weight, italic)
    const pixelsPerEm = metricsMode === 'outline' ? size : Math.round(size)
    this.tables = tables
    this.metricsMode = metricsMode
    this.#freeType = loadCodec('freeType')
    try {
      this.#face = this.#freeType.openFace(file, faceIndex | (instance.index << 16))
      this.#setPixelSize(pixelsPerEm)
    } catch (cause) {
      throw new InvalidDataException(`the font is corrupt: ${getErrorMessage(cause)}`, { cause })
    }
    if (!this.#face.getFirstChar()) {
      throw new NotSupportedException(
        'the font has no Unicode characters. Symbol and legacy code page encodings are not supported',
      )
    }
    this.#maxGlyphSize = Math.min(MAX_GLYPH_EMS * Math.max(size, OUTLINE_PROBE_SIZE), MAX_GLYPH_PIXELS)
    const colorTag = COLOR_VECTOR_TABLES.find((tag) => tables.hasTable(tag))
    if (colorTag) {
      this.#setPixelSize(OUTLINE_PROBE_SIZE)
      this.#findColorOnlyGlyphs(colorTag.trim())
      this.#setPixelSize(pixelsPerEm)
    }
    if (tables.hasTable('fvar'))
      this.skippedData.push('the variation axes (only named instances are used, for bold and italic)')
    if (tables.hasTable('EBDT') || tables.hasTable('bdat'))
      this.skippedData.push('the embedded bitmaps (the outlines are drawn)')
    this.#getKerningUnits = readKerning(tables, this.skippedData)
    this.isFixedPitch = readUint32(tables.getTable('post'), 12) !== 0

    const unitsPerEm = readUint16(tables.getTable('head'), 18)
    const [ascent, descent, lineGap] = readLineMetrics(tables).map((units) => (units * size) / unitsPerEm)
    this.#pixelsPerFontUnit = pixelsPerEm / unitsPerEm
    this.#baselineOffset = Math.ceil(ascent)
    this.cellHeight = ascent + Math.abs(descent)
    this.lineSpacing = Math.ceil(this.cellHeight + lineGap)

    if (weight !== undefined && weight >= MIN_BOLD_WEIGHT && instance.style.weight < MIN_BOLD_WEIGHT) {
      const exactStrokeWidth =
        (size * SYNTHETIC_BOLD_STROKE_EMS * (weight - REGULAR_WEIGHT)) / (BOLD_WEIGHT - REGULAR_WEIGHT)
      this.strokeWidth = Math.max(weight > BOLD_WEIGHT ? Math.ceil(exactStrokeWidth) : Math.round(exactStrokeWidth), 1)
    }
    if (italic && !instance.style.italic) {
      this.#face.setTransform([0x10000, Math.round(SYNTHETIC_SLANT * 0x10000), 0, 0x10000], [0, 0])
    }
  }

  /** Yields every code point for which `hasGlyph` is true, in ascending order. */
  *getCodePoints(): Generator<number> {
    let entry = this.#face.getFirstChar()
    for (; entry && entry.charCode <= MAX_CODE_POINT; entry = this.#face.getNextChar(entry.charCode)) {
      if (!this.#colorOnlyGlyphs.has(entry.glyphIndex)) yield entry.charCode
    }
  }

  hasGlyph(codePoint: number): boolean {
    const glyphIndex = this.#getGlyphIndex(codePoint)
    return glyphIndex !== 0 && !this.#colorOnlyGlyphs.has(glyphIndex)
  }

  renderGlyph(codePoint: number): GlyphImage {
    const glyphIndex = this.#getGlyphIndex(codePoint)
    const antialiasedGlyph = this.#rasterizeGlyph(glyphIndex, this.#freeType.RenderMode.LIGHT)
    const hintedGlyph =
      this.metricsMode === 'outline' ? antialiasedGlyph : (this.#tryRasterizeHinted(glyphIndex) ?? antialiasedGlyph)
    const bearingSource = this.metricsMode === 'xna' ? hintedGlyph : antialiasedGlyph
    const isBlank = antialiasedGlyph.width * antialiasedGlyph.height === 0
    const advance = hintedGlyph.advance && hintedGlyph.advance + this.strokeWidth
    const { width, height, alpha } =
      this.strokeWidth > 0 && !isBlank ? emboldenCoverage(antialiasedGlyph, this.strokeWidth) : antialiasedGlyph
    const rightBearing = hintedGlyph.advance - bearingSource.left - bearingSource.width
    const isAntialiasingFringe = (start: number, end: number) =>
      this.metricsMode === 'outline' && !hasHalfCoverage(antialiasedGlyph, start, end)
    return {
      width,
      height,
      alpha,
      offsetX: antialiasedGlyph.left,
      offsetY: this.#baselineOffset - antialiasedGlyph.top,
      advance,
      leftBearing:
        isBlank || (bearingSource.left < 0 && isAntialiasingFringe(0, -bearingSource.left)) ? 0 : bearingSource.left,
      rightBearing:
        isBlank || (rightBearing < 0 && isAntialiasingFringe(bearingSource.width + rightBearing, bearingSource.width))
          ? 0
          : rightBearing,
    }
  }

  getKerning(left: number, right: number): number {
    return Math.round(
      this.#getKerningUnits(this.#getGlyphIndex(left), this.#getGlyphIndex(right)) * this.#pixelsPerFontUnit,
    )
  }

  #getGlyphIndex(codePoint: number): number {
    return this.#face.getCharIndex(codePoint) ?? 0
  }

  #setPixelSize(pixelsPerEm: number): void {
    // The binding accepts integer points only. At 1 dpi a point is 1/72 pixel.
    this.#face.setCharSize(0, Math.round(pixelsPerEm * 72), 1, 1)
  }

  #rasterizeGlyph(glyphIndex: number, mode: FreeType.RenderMode) {
    const noAutohint = mode === this.#freeType.RenderMode.MONO
    const { metrics } = this.#face.loadGlyph(glyphIndex, { noBitmap: true, noAutohint, loadTarget: mode })
    const extent = Math.ceil(Math.max(metrics.width, metrics.height) / 64)
    if (extent > this.#maxGlyphSize) {
      throw new NotSupportedException(
        `a glyph is ${extent} pixels wide or high, and the limit is ${this.#maxGlyphSize}`,
      )
    }
    const { bitmap, bitmapLeft, bitmapTop } = this.#face.renderGlyph(mode)
    return {
      width: bitmap?.width ?? 0,
      height: bitmap?.height ?? 0,
      alpha: bitmap?.buffer ?? new Uint8Array(0),
      left: bitmapLeft ?? 0,
      top: bitmapTop ?? 0,
      advance: Math.round(metrics.horiAdvance / 64),
    }
  }

  /** Returns undefined if the font's hinting program fails. Drawing does not run it, so the font is still usable. */
  #tryRasterizeHinted(glyphIndex: number) {
    try {
      return this.#rasterizeGlyph(glyphIndex, this.#freeType.RenderMode.MONO)
    } catch {
      return undefined
    }
  }

  /** Throws unless most glyphs have an outline, and a question mark is available as the fallback for the others. */
  #findColorOnlyGlyphs(format: string): void {
    const visibleGlyphs = new Set<number>()
    for (const codePoint of this.getCodePoints()) {
      const isInvisible = /[\s\p{Cc}]/u.test(String.fromCodePoint(codePoint)) || isDefaultIgnorable(codePoint)
      if (!isInvisible) visibleGlyphs.add(this.#getGlyphIndex(codePoint))
    }
    for (const glyphIndex of visibleGlyphs) {
      const { alpha } = this.#rasterizeGlyph(glyphIndex, this.#freeType.RenderMode.LIGHT)
      if (!alpha.some((coverage) => coverage > 0)) this.#colorOnlyGlyphs.add(glyphIndex)
    }
    const colorOnlyCount = this.#colorOnlyGlyphs.size
    if (2 * colorOnlyCount >= visibleGlyphs.size || (colorOnlyCount > 0 && !this.hasGlyph(QUESTION_MARK))) {
      throw new NotSupportedException(
        `the file is a colour font (${format}) with no monochrome outline for ${colorOnlyCount} of ${visibleGlyphs.size} glyphs. Colour glyphs are not supported`,
      )
    }
    const missingGlyphsNote = colorOnlyCount > 0 ? `, and the ${colorOnlyCount} with no outline count as missing` : ''
    this.skippedData.push(`the ${format} colour data (glyphs are drawn in monochrome${missingGlyphsNote})`)
  }
}

function checkHasOutlines(tables: FontTables): void {
  const hasOutlines = ['glyf', 'CFF ', 'CFF2'].some((tag) => tables.hasTable(tag))
  const colorTag = [...COLOR_BITMAP_TABLES, ...(hasOutlines ? [] : COLOR_VECTOR_TABLES)].find((tag) =>
    tables.hasTable(tag),
  )
  if (colorTag)
    throw new NotSupportedException(`the file is a colour font (${colorTag.trim()}), which is not supported`)
  if (hasOutlines) return
  const bitmapTag = ['EBDT', 'bdat'].find((tag) => tables.hasTable(tag))
  const variant = bitmapTag ? `. Bitmap-only fonts (${bitmapTag}) are not supported` : ' in a glyf, CFF or CFF2 table'
  throw new NotSupportedException(`the font has no outlines${variant}`)
}

/** Returns the ascent, descent and line gap, in font units. */
function readLineMetrics(tables: FontTables): number[] {
  const [hhea, os2] = [tables.getTable('hhea'), tables.getTable('OS/2')]
  if (readInt16(hhea, 4) !== 0) return [readInt16(hhea, 4), readInt16(hhea, 6), readInt16(hhea, 8)]
  return [readUint16(os2, 74), readUint16(os2, 76), 0]
}

/** Whether a pixel in the columns from `start` up to `end` is at least half covered. */
function hasHalfCoverage({ width, alpha }: Coverage, start: number, end: number): boolean {
  return alpha.some((coverage, index) => coverage >= 128 && index % width >= start && index % width < end)
}

/** Dilates `source` by `strokeWidth` pixels to the right. */
function emboldenCoverage(source: Coverage, strokeWidth: number): Coverage {
  const width = source.width + strokeWidth
  const alpha = new Uint8Array(width * source.height)
  for (let y = 0; y < source.height; y++) {
    const row = source.alpha.subarray(y * source.width, (y + 1) * source.width)
    for (let x = 0; x < width; x++) {
      let dilatedCoverage = 0
      for (let sourceX = Math.max(x - strokeWidth, 0); sourceX < Math.min(x, row.length); sourceX++)
        dilatedCoverage = Math.max(dilatedCoverage, row[sourceX])
      const originalCoverage = x < row.length ? row[x] : 0
      alpha[y * width + x] = originalCoverage + dilatedCoverage - Math.round((originalCoverage * dilatedCoverage) / 255)
    }
  }
  return { width, height: source.height, alpha }
}
