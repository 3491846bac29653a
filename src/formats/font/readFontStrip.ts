import { InvalidDataException } from '../../core/errors.ts'
import type { Bitmap } from '../../core/imageTypes.ts'
import { type BitmapFont, type BitmapGlyph, convertGreyscaleToAlpha } from './BitmapFont.ts'

/** Reads XNA's font texture: one rectangle per character, starting at `firstCodePoint`, separated by magenta. */
export function readFontStrip(image: Bitmap, firstCodePoint: number): BitmapFont {
  const { pixels } = image
  const isBorder = (x: number, y: number) => {
    if (x < 0 || y < 0 || x >= image.width || y >= image.height) return true
    const offset = 4 * (y * image.width + x)
    return (
      pixels[offset] === 255 && pixels[offset + 1] === 0 && pixels[offset + 2] === 255 && pixels[offset + 3] === 255
    )
  }
  const glyphs: BitmapGlyph[] = []
  const borderMask = new Uint8Array(image.width * image.height)
  for (let y = 0; y < image.height; y++) {
    for (let x = 0; x < image.width; x++) {
      if (isBorder(x, y)) borderMask[y * image.width + x] = 1
      else if (isBorder(x - 1, y) && isBorder(x, y - 1)) {
        const codePoint = firstCodePoint + glyphs.length
        if (codePoint > 0x10ffff)
          throw new InvalidDataException('the glyphs of the font strip exceed the maximum code point, U+10FFFF')
        let [width, height] = [1, 1]
        while (!isBorder(x + width, y)) width++
        while (!isBorder(x, y + height)) height++
        glyphs.push({ codePoint, page: 0, x, y, width, height, offsetX: 0, offsetY: 0, advance: width })
      }
    }
  }
  if (!borderMask.includes(1) || glyphs.length === 0) {
    throw new InvalidDataException(
      'the file is not a font strip, which has opaque magenta (255, 0, 255) around each character',
    )
  }
  // The borders are black for the greyscale test, and then transparent, so that no magenta bleeds into scaled text.
  for (let i = 0; i < borderMask.length; i++) if (borderMask[i]) pixels.fill(0, 4 * i, 4 * i + 3)
  const page = convertGreyscaleToAlpha(image)
  for (let i = 0; i < borderMask.length; i++) if (borderMask[i]) page.pixels[4 * i + 3] = 0
  const lineSpacing = glyphs.reduce((maxHeight, { height }) => Math.max(maxHeight, height), 0)
  return { lineSpacing, pages: [page], glyphs, kerning: new Map(), defaultCharacter: null, skippedData: [] }
}
