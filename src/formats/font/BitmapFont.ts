import type { Bitmap } from '../../core/imageTypes.ts'

/** A glyph's rectangle on its page and its metrics, in pixels. */
export interface BitmapGlyph {
  readonly codePoint: number
  readonly page: number
  readonly x: number
  readonly y: number
  readonly width: number
  readonly height: number
  readonly offsetX: number
  readonly offsetY: number
  readonly advance: number
}

/** A font whose glyphs are already rasterized. */
export interface BitmapFont {
  readonly lineSpacing: number
  readonly pages: readonly Bitmap[]
  readonly glyphs: readonly BitmapGlyph[]
  /** Kerning in pixels, keyed by `getPairKey`. */
  readonly kerning: ReadonlyMap<number, number>
  readonly defaultCharacter: string | null
  /** A description of each part of the file that is not used. */
  readonly skippedData: readonly string[]
}

export function getPairKey(left: number, right: number): number {
  return left * 0x110000 + right
}

/** Creates a white bitmap whose alpha is copied from `source`. `channel` is 0 for red to 3 for alpha. */
export function convertChannelToAlpha(source: Bitmap, channel: number): Bitmap {
  const pixels = new Uint8Array(source.pixels.length).fill(255)
  for (let offset = 0; offset < pixels.length; offset += 4) pixels[offset + 3] = source.pixels[offset + channel]
  return { ...source, pixels }
}

/** Converts an opaque greyscale page, which exporters write as white on black, to white with alpha. */
export function convertGreyscaleToAlpha(page: Bitmap): Bitmap {
  const { pixels } = page
  for (let offset = 0; offset < pixels.length; offset += 4) {
    if (pixels[offset + 3] !== 255 || pixels[offset] !== pixels[offset + 1] || pixels[offset] !== pixels[offset + 2])
      return page
  }
  return convertChannelToAlpha(page, 0)
}
