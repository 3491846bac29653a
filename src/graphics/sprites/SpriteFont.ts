import { checkNumber, checkString } from '../../core/checks.ts'
import { ArgumentException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import type { Rectangle } from '../../math/Rectangle.ts'
import { Vector2 } from '../../math/Vector2.ts'
import type { Vector3 } from '../../math/Vector3.ts'
import { Texture2D } from '../textures/Texture2D.ts'
import { type CachedGlyph, GlyphCache } from './GlyphCache.ts'
import type { IGlyphSource } from './IGlyphSource.ts'
import { LayoutCache, type TextLayout } from './LayoutCache.ts'
import { checkCodePoint, createPrebuiltGlyphSource } from './prebuiltGlyphs.ts'

const TAB = 9
const LINE_FEED = 10
const CARRIAGE_RETURN = 13
const SPACE = 32
const SPACES_PER_TAB_STOP = 4
/** Sentinel values of `previousCodePoint` when there is no previous glyph to kern against. */
const LINE_START = -1
const AFTER_TAB = -2

/** A font for `SpriteBatch.drawString`. `content.load` creates one from a font file. */
export class SpriteFont {
  /** The name used in error messages. A loaded font has its asset name. */
  name: string | null = null
  #glyphCache: GlyphCache
  #lineSpacing = 0
  #spacing = 0
  #defaultGlyph: CachedGlyph | null = null
  readonly #layoutCache = new LayoutCache()

  /** Creates a font whose glyphs come from `source`. */
  constructor(source: IGlyphSource, lineSpacing: number, spacing?: number, defaultCharacter?: string | null)
  /**
   * Creates a font from XNA's content pipeline data. Each character has a rectangle in `glyphBounds`, a rectangle in
   * `cropping` whose position offsets the glyph, and a vector in `kerning` with its left bearing, width and right
   * bearing.
   */
  constructor(
    texture: Texture2D,
    glyphBounds: readonly Rectangle[],
    cropping: readonly Rectangle[],
    characters: readonly string[],
    lineSpacing: number,
    spacing: number,
    kerning: readonly Vector3[],
    defaultCharacter?: string | null,
  )
  constructor(sourceOrTexture: IGlyphSource | Texture2D, ...remainingArgs: unknown[]) {
    let source = sourceOrTexture as IGlyphSource
    let settings = remainingArgs
    if (sourceOrTexture instanceof Texture2D) {
      const [bounds, cropping, characters, lineSpacing, spacing, kerning, defaultCharacter] = remainingArgs as never[]
      source = createPrebuiltGlyphSource(sourceOrTexture, bounds, cropping, characters, kerning)
      settings = [lineSpacing, spacing, defaultCharacter]
    } else if (typeof source?.getGlyph !== 'function') {
      throw new ArgumentException(
        `new SpriteFont: the first argument must be a Texture2D or an IGlyphSource, not ${formatValue(sourceOrTexture)}`,
      )
    }
    const [lineSpacing, spacing = 0, defaultCharacter = null] = settings as [number, number?, (string | null)?]
    this.#glyphCache = new GlyphCache(source)
    this.lineSpacing = lineSpacing
    this.spacing = spacing
    this.defaultCharacter = defaultCharacter
  }

  /** The characters that have a glyph. */
  get characters(): readonly string[] {
    return this.#glyphCache.source.characters
  }

  /** The distance in pixels from the top of one line to the top of the next. */
  get lineSpacing(): number {
    return this.#lineSpacing
  }

  set lineSpacing(value: number) {
    this.#lineSpacing = checkNumber('SpriteFont.lineSpacing', value)
    this.#layoutCache.clear()
  }

  /** The extra distance in pixels between characters. */
  get spacing(): number {
    return this.#spacing
  }

  set spacing(value: number) {
    this.#spacing = checkNumber('SpriteFont.spacing', value)
    this.#layoutCache.clear()
  }

  /** The fallback for a character that the font lacks. If `null`, measuring or drawing such a character throws. */
  get defaultCharacter(): string | null {
    return this.#defaultGlyph && String.fromCodePoint(this.#defaultGlyph.codePoint)
  }

  set defaultCharacter(value: string | null) {
    const label = 'SpriteFont.defaultCharacter'
    const codePoint = value === null ? null : checkCodePoint(label, value)
    this.#defaultGlyph =
      codePoint === null
        ? null
        : (this.#glyphCache.get(codePoint) ??
          this.#throwMissingCharacter(label, codePoint, 'Use a member of SpriteFont.characters.'))
    this.#layoutCache.clear()
  }

  /** Returns the width and height of `text` in pixels. A line feed starts a new line. */
  measureString(text: string): Vector2 {
    const { width, height } = this.getLayout(
      'SpriteFont.measureString',
      checkString('SpriteFont.measureString: text', text),
    )
    return new Vector2(width, height)
  }

  /** @internal Replaces the glyphs and settings with those of `other`. */
  reloadFrom(other: SpriteFont): void {
    const retainedDefaultGlyph = this.#defaultGlyph && other.#glyphCache.get(this.#defaultGlyph.codePoint)
    this.#glyphCache = other.#glyphCache
    this.#lineSpacing = other.#lineSpacing
    this.#spacing = other.#spacing
    this.#defaultGlyph = other.#defaultGlyph ?? retainedDefaultGlyph
    this.#layoutCache.clear()
  }

  /** @internal The returned layout may be overwritten by the next call. */
  getLayout(methodName: string, text: string): TextLayout {
    return this.#layoutCache.findLayout(text) ?? this.#computeLayout(methodName, text)
  }

  #computeLayout(methodName: string, text: string): TextLayout {
    const layout = this.#layoutCache.acquireLayout(text)
    const { glyphs, corners } = layout
    const glyphCache = this.#glyphCache
    const lineSpacing = this.#lineSpacing
    const spacing = this.#spacing
    let glyphCount = 0
    let x = 0
    let y = 0
    let width = 0
    let rightOverhang = 0
    let lastLineHeight = lineSpacing
    let ignoredLength = 0
    let previousCodePoint = LINE_START
    for (let i = 0; i < text.length; i++) {
      let codePoint = text.charCodeAt(i)
      if (codePoint === CARRIAGE_RETURN) continue
      if (codePoint === LINE_FEED) {
        width = Math.max(width, x + rightOverhang)
        x = 0
        y += lineSpacing
        rightOverhang = 0
        lastLineHeight = lineSpacing
        previousCodePoint = LINE_START
        continue
      }
      if (codePoint >= 0xd800) {
        codePoint = text.codePointAt(i) as number
        if (codePoint > 0xffff) i++
      }
      let glyph = glyphCache.get(codePoint)
      if (glyph === null) {
        if (codePoint === TAB) {
          x = this.#getNextTabStop(previousCodePoint === LINE_START ? 0 : x + spacing) - spacing
          rightOverhang = 0
          previousCodePoint = AFTER_TAB
          continue
        }
        if (glyphCache.isIgnorable(codePoint)) {
          ignoredLength += codePoint > 0xffff ? 2 : 1
          continue
        }
        glyph =
          this.#defaultGlyph ??
          this.#throwMissingCharacter(methodName, codePoint, 'Add the character to the font, or set defaultCharacter.')
      }
      if (previousCodePoint >= 0)
        x += spacing + glyph.leftBearing + glyphCache.getKerning(previousCodePoint, glyph.codePoint)
      else if (previousCodePoint === LINE_START) x = Math.max(glyph.leftBearing, 0)
      else x += spacing + glyph.leftBearing
      if (glyph.texture !== null) {
        glyphs[glyphCount] = glyph
        corners[2 * glyphCount] = x + glyph.offsetX + (previousCodePoint === LINE_START ? glyph.lineStartOffsetX : 0)
        corners[2 * glyphCount + 1] = y + glyph.offsetY
        glyphCount++
      }
      x += glyph.advance
      rightOverhang = glyph.rightOverhang
      if (glyph.lineHeight > lastLineHeight) lastLineHeight = glyph.lineHeight
      previousCodePoint = glyph.codePoint
    }
    layout.glyphCount = glyphCount
    layout.width = Math.max(width, x + rightOverhang)
    layout.height = ignoredLength === text.length ? 0 : y + lastLineHeight
    this.#layoutCache.storeLayout(text, layout)
    return layout
  }

  /** Returns the first tab stop that is at least one space to the right of `x`. */
  #getNextTabStop(x: number): number {
    const spaceGlyph = this.#glyphCache.get(SPACE)
    const spaceAdvance =
      (spaceGlyph && spaceGlyph.leftBearing + spaceGlyph.advance) || Math.round(this.#lineSpacing / 4)
    const columnWidth = Math.max(spaceAdvance + this.#spacing, 1)
    // The epsilon absorbs the rounding error that a fractional `spacing` accumulates in `x`.
    const stopIndex = Math.ceil((x / columnWidth + 1) / SPACES_PER_TAB_STOP - 1e-9)
    return stopIndex * SPACES_PER_TAB_STOP * columnWidth
  }

  #throwMissingCharacter(methodName: string, codePoint: number, hint: string): never {
    const hexCodePoint = codePoint.toString(16).toUpperCase().padStart(4, '0')
    const fontLabel = this.name ? `the font ${formatValue(this.name)}` : 'the font'
    throw new ArgumentException(
      `${methodName}: ${fontLabel} has no glyph for ${formatValue(String.fromCodePoint(codePoint))} (U+${hexCodePoint}). ${hint}`,
    )
  }
}
