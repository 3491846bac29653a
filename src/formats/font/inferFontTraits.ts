import { BOLD_WEIGHT, REGULAR_WEIGHT } from './faceMetadata.ts'

/** The first match wins. The last alternatives of a pattern are heavy families and Windows font file names. */
const WEIGHT_PATTERNS: readonly (readonly [RegExp, number])[] = [
  [/\b(black|heavy|ultra ?bold|impact|haettenschweiler|ariblk|seguibl)\b/, 900],
  [/\bextra ?bold/, 800],
  [/\b(semi ?bold|demi ?bold|demi\b(?! light)|seguisb)/, 600],
  [
    /bold(italic|oblique)?\b|\bbd\b|\b(arial|cour|times|tahoma|trebuc|comic)b[di]\b|\b(consola|calibri|verdana|georgia|segoeui)[bz]\b/,
    BOLD_WEIGHT,
  ],
]
const ITALIC_PATTERN =
  /(italic|oblique)\b|\b(it|ital|slanted|kursiv)\b|\b(arial|cour|times)b?i\b|\b(consola|calibri|verdana|georgia|segoeui)[iz]\b/
/** Words that mark a fixed-pitch family, then fixed-pitch families whose names have no such word. */
const FIXED_PITCH_PATTERN = new RegExp(
  `mono(spaced?)?\\b|\\b(${[
    'code|console|terminal|typewriter|fixed(sys)?',
    'cour(ier(new)?|bd|b?i)?|consolas?|consola[biz]|lucon|menlo|monaco|inconsolata|cousine|hack|iosevka|terminus',
    'ocr ?[ab]|letter gothic|prestige elite|anonymous pro|monofur|monoid|proggy\\w*|miriam fixed|ms (gothic|mincho)',
  ].join('|')})\\b`,
)

export interface FontTraits {
  readonly weight: number
  readonly italic: boolean
  readonly fixedPitch: boolean
}

/** Infers traits from a family, full, PostScript or file name, to select the fallback for a missing font. */
export function inferFontTraits(fontName: string): FontTraits {
  const words = fontName
    .replace(/^.*[/\\]/, '')
    .replace(/([a-z])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4')
    .replace(/[\s_,.-]+/g, ' ')
    .toLowerCase()
  return {
    // A leading "Black" is part of the family name, as in "Black Chancery".
    weight: WEIGHT_PATTERNS.find(([pattern]) => pattern.test(words.replace(/^black /, '')))?.[1] ?? REGULAR_WEIGHT,
    italic: ITALIC_PATTERN.test(words),
    fixedPitch: FIXED_PITCH_PATTERN.test(words),
  }
}
