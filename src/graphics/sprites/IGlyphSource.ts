import type { Texture2D } from '../textures/Texture2D.ts'

/** A character's bitmap and metrics, in pixels. */
export interface Glyph {
  /** The atlas page that contains the bitmap, or `null` for a glyph with no bitmap. */
  readonly texture: Texture2D | null
  /** The bitmap's rectangle in `texture`. */
  readonly bounds: { readonly x: number; readonly y: number; readonly width: number; readonly height: number }
  /** The distance from the pen position, after `leftBearing`, to the bitmap's left edge. */
  readonly offsetX: number
  /** The distance from the top of the line to the bitmap's top edge. */
  readonly offsetY: number
  /** The pen advance before the bitmap. At the start of a line a negative value counts as 0. */
  readonly leftBearing: number
  /** The pen advance after `leftBearing`, including `rightBearing`. */
  readonly advance: number
  /** The part of `advance` after the glyph, 0 by default. At the end of a line a negative value counts as 0. */
  readonly rightBearing?: number
  /** @internal Added to `offsetX` at the start of a line, without moving the pen. */
  readonly lineStartOffsetX?: number
  /** The minimum measured height of a last line that contains this glyph. */
  readonly lineHeight: number
}

/** Supplies a font's glyphs. A source may rasterize glyphs into its atlas pages on demand. */
export interface IGlyphSource {
  /** Every character that has a glyph. Read only when a game reads `SpriteFont.characters`. */
  readonly characters: readonly string[]
  /** Returns the glyph of a Unicode code point, or `null` if there is none. Called once per code point. */
  getGlyph(codePoint: number): Glyph | null
  /** Returns the kerning in pixels between two adjacent code points, usually 0 or less. */
  getKerning?(left: number, right: number): number
}
