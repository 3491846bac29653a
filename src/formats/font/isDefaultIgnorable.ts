const DEFAULT_IGNORABLE = /\p{Default_Ignorable_Code_Point}/u

/** Whether `codePoint` is defined to have no glyph and no width: joiners, bidi marks, variation selectors and so on. */
export function isDefaultIgnorable(codePoint: number): boolean {
  return DEFAULT_IGNORABLE.test(String.fromCodePoint(codePoint))
}
