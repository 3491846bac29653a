import { checkInstance } from '../../core/checks.ts'
import { ArgumentException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import { Rectangle } from '../../math/Rectangle.ts'
import { Vector3 } from '../../math/Vector3.ts'
import { getArrayLength } from '../arrays.ts'
import type { Texture2D } from '../textures/Texture2D.ts'
import type { Glyph, IGlyphSource } from './IGlyphSource.ts'

/**
 * Creates a glyph source from XNA's content pipeline data: one texture, and four lists with one entry per character.
 */
export function createPrebuiltGlyphSource(
  texture: Texture2D,
  glyphBounds: readonly Rectangle[],
  cropping: readonly Rectangle[],
  characters: readonly string[],
  kerning: readonly Vector3[],
): IGlyphSource {
  const methodName = 'new SpriteFont'
  const lengths = Object.entries({ glyphBounds, cropping, characters, kerning }).map(([name, list]) =>
    getArrayLength(`${methodName}: ${name}`, list),
  )
  if (new Set(lengths).size > 1) {
    throw new ArgumentException(
      `${methodName}: glyphBounds, cropping, characters and kerning must have equal lengths, not ${lengths.join(', ')}`,
    )
  }
  const glyphs = new Map<number, Glyph>()
  characters.forEach((character, i) => {
    const crop = checkInstance(`${methodName}: each element of cropping`, cropping[i], Rectangle)
    const {
      x: leftBearing,
      y: width,
      z: rightBearing,
    } = checkInstance(`${methodName}: each element of kerning`, kerning[i], Vector3)
    glyphs.set(checkCodePoint(`${methodName}: each element of characters`, character), {
      texture,
      bounds: checkInstance(`${methodName}: each element of glyphBounds`, glyphBounds[i], Rectangle).clone(),
      offsetX: crop.x,
      offsetY: crop.y,
      leftBearing,
      advance: width + rightBearing,
      rightBearing,
      lineHeight: crop.height,
    })
  })
  return { characters: Object.freeze([...characters]), getGlyph: (codePoint) => glyphs.get(codePoint) ?? null }
}

/** Checks that `character` is a string of one code point, and returns that code point. */
export function checkCodePoint(label: string, character: unknown): number {
  const codePoint = typeof character === 'string' ? character.codePointAt(0) : undefined
  if (codePoint !== undefined && character === String.fromCodePoint(codePoint)) return codePoint
  throw new ArgumentException(`${label} must be a string of one character, not ${formatValue(character)}`)
}
