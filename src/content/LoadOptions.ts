import { checkInstance, checkInteger, checkNumber } from '../core/checks.ts'
import { ArgumentException } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'
import { MAX_FONT_SIZE } from '../formats/font/Typeface.ts'
import { checkCodePoint } from '../graphics/sprites/prebuiltGlyphs.ts'
import { Color } from '../math/Color.ts'

/**
 * Processing options for a source file, equivalent to the content pipeline's processor parameters. They are ignored for
 * an .xnb, which is already processed. Each distinct set of options loads a separate asset.
 */
export interface LoadOptions {
  /** Images: the color that becomes transparent, or `false` for none. Magenta by default. */
  readonly colorKey?: Color | false
  /** Images: whether to multiply colors by alpha, as the default blend state expects. True by default. */
  readonly premultiplyAlpha?: boolean
  /** Images: whether to add mip levels. False by default, but true for models. A DDS file keeps its own. */
  readonly generateMipmaps?: boolean
  /** Outline fonts: pixels per em, 1 to 1024. The default is a .spritefont's own size, or else 16. */
  readonly size?: number
  /** Outline fonts: whether to embolden a face that is not bold already. */
  readonly bold?: boolean
  /** Outline fonts: whether to slant a face that is not italic already. */
  readonly italic?: boolean
  /** Fonts: whether to kern pairs such as AV. True by default, but false for a .spritefont. */
  readonly kerning?: boolean
  /** Font collections (.ttc): which face to use. The default is 0, the first. */
  readonly faceIndex?: number
  /** Font strips: the character in the first box. The default is a space. */
  readonly firstCharacter?: string
}

export function checkLoadOptions(methodName: string, options: LoadOptions): void {
  if (typeof options !== 'object' || options === null) {
    throw new ArgumentException(`${methodName}: options must be an object, not ${formatValue(options)}`)
  }
  if (options.colorKey) checkInstance(`${methodName}: options.colorKey`, options.colorKey, Color)
  if (options.size !== undefined) checkNumber(`${methodName}: options.size`, options.size, 1, MAX_FONT_SIZE)
  if (options.faceIndex !== undefined) checkInteger(`${methodName}: options.faceIndex`, options.faceIndex, 0)
  if (options.firstCharacter !== undefined)
    checkCodePoint(`${methodName}: options.firstCharacter`, options.firstCharacter)
}

/** Returns a cache key for `options` that does not depend on property order. */
export function getOptionsKey(options: LoadOptions): string {
  const definedEntries = Object.entries(options).filter(([, value]) => value !== undefined)
  return definedEntries.length === 0 ? '' : JSON.stringify(definedEntries.sort())
}
