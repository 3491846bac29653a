import { getErrorMessage } from '../../core/errors.ts'
import { isDefaultIgnorable } from '../../formats/font/isDefaultIgnorable.ts'
import type { FontDescription } from '../../formats/font/parseSpriteFont.ts'
import type { Coverage, GlyphImage, Typeface } from '../../formats/font/Typeface.ts'
import type { GraphicsDevice } from '../../graphics/device/GraphicsDevice.ts'
import type { Glyph, IGlyphSource } from '../../graphics/sprites/IGlyphSource.ts'
import { SpriteFont } from '../../graphics/sprites/SpriteFont.ts'
import { Texture2D } from '../../graphics/textures/Texture2D.ts'
import { Rectangle } from '../../math/Rectangle.ts'
import type { AssetContext } from '../AssetContext.ts'
import { ContentLoadException } from '../ContentLoadException.ts'

const TAB = 0x09
const SPACE = 0x20
const QUESTION_MARK = 0x3f

/** Transparent pixels around each glyph, so that filtering does not sample an adjacent glyph. */
const GLYPH_PADDING = 1
const MIN_PAGE_SIZE = 256
/** In pixels. Only a page for a larger glyph exceeds this size. */
const MAX_PAGE_SIZE = 2048

export interface OutlineFontSettings
  extends Partial<Pick<FontDescription, 'spacing' | 'useSideBearings' | 'defaultCharacter' | 'regions'>> {
  /** Pixels per em. */
  readonly size: number
  /** Whether to kern pairs. */
  readonly kerning: boolean
  /** The minimum measured height of the last line. */
  readonly lineHeight?: number
  /** Whether the face replaces a missing one. A fixed-pitch fallback has the same advances in every style. */
  readonly isFallback?: boolean
}

/** A font that rasterizes each glyph of `face` on first use. */
export function createOutlineFont(face: Typeface, settings: OutlineFontSettings, context: AssetContext): SpriteFont {
  const { regions = [], lineHeight = 0 } = settings
  const name = context.assetName
  const atlas = context.own(new GlyphAtlas(context.graphicsDevice, name, settings.size))
  const defaultCodePoint = settings.defaultCharacter?.codePointAt(0)
  const isInRegions = (codePoint: number) =>
    regions.length === 0 ||
    codePoint === defaultCodePoint ||
    regions.some(([start, end]) => codePoint >= start && codePoint <= end)
  // Faces map tabs and default-ignorable code points to glyphs for editors' "show invisibles" modes and line breaking.
  const isDrawable = (codePoint: number) =>
    face.hasGlyph(codePoint) && codePoint !== TAB && !isDefaultIgnorable(codePoint)
  // Outside the regions XNA draws the default character. Without one XNA throws, and this font uses the face.
  const isRestricted = defaultCodePoint !== undefined && isDrawable(defaultCodePoint)
  const hasGlyph = (codePoint: number) => isDrawable(codePoint) && (!isRestricted || isInRegions(codePoint))
  let characters: readonly string[] | undefined

  function createGlyph(codePoint: number): Glyph {
    try {
      const image = face.renderGlyph(codePoint)
      // XNA draws nothing for a space, even where the face has an outline for it.
      const isHidden = codePoint === SPACE && face.metricsMode === 'xna'
      const region = atlas.addGlyph(isHidden ? { ...image, width: 0 } : image)
      return { ...region, ...getHorizontalMetrics(image, face, settings), offsetY: image.offsetY, lineHeight }
    } catch (cause) {
      const character = String.fromCodePoint(codePoint)
      throw new ContentLoadException(`The font "${name}" cannot draw "${character}": ${getErrorMessage(cause)}`, {
        cause,
      })
    }
  }

  function findDefaultCharacter(): string | null {
    for (const candidates of [[defaultCodePoint ?? QUESTION_MARK, QUESTION_MARK, SPACE], face.getCodePoints()]) {
      for (const codePoint of candidates) if (codePoint && hasGlyph(codePoint)) return String.fromCodePoint(codePoint)
    }
    return null
  }

  const source: IGlyphSource = {
    get characters() {
      characters ??= Object.freeze(
        [...face.getCodePoints()].filter(isInRegions).map((codePoint) => String.fromCodePoint(codePoint)),
      )
      return characters
    },
    getGlyph: (codePoint) => (hasGlyph(codePoint) ? createGlyph(codePoint) : null),
    getKerning: settings.kerning ? (left, right) => face.getKerning(left, right) : undefined,
  }
  const font = new SpriteFont(source, face.lineSpacing, settings.spacing, findDefaultCharacter())
  font.name = name
  return font
}

function getHorizontalMetrics(
  { offsetX, advance, leftBearing, rightBearing, width }: GlyphImage,
  face: Typeface,
  { size, useSideBearings = true, isFallback }: OutlineFontSettings,
): Pick<Glyph, 'offsetX' | 'lineStartOffsetX' | 'leftBearing' | 'advance' | 'rightBearing'> {
  // A combining mark has no advance, and stays over its base.
  if (!useSideBearings && advance > 0) {
    // XNA measures a blank glyph as the padding that GDI+ adds to a string: 1/6 em on each side.
    if (width === 0) return { offsetX: 0, leftBearing: 0, advance: Math.ceil(size / 3) }
    return { offsetX: offsetX - leftBearing, leftBearing: 0, advance: advance - leftBearing - rightBearing }
  }
  // An overhang at the start or end of a line would shift a fixed-pitch font's columns, so it counts only where XNA's
  // build of the same face would count it.
  if (face.isFixedPitch && (isFallback || face.metricsMode !== 'xna')) {
    const strokeWidth = isFallback && advance > 0 ? face.strokeWidth : 0
    return { offsetX: offsetX - (strokeWidth >> 1), leftBearing: 0, advance: advance - strokeWidth }
  }
  // MonoGame builds a negative left bearing as 0, so at the start of a line the bitmap moves and the pen does not.
  if (face.metricsMode === 'monogame' && leftBearing < 0) {
    return { offsetX, lineStartOffsetX: -leftBearing, leftBearing: 0, advance, rightBearing }
  }
  return { offsetX: offsetX - leftBearing, leftBearing, advance: advance - leftBearing, rightBearing }
}

/** The textures of an outline font. Glyphs are packed in rows and never move; a page is added when the last is full. */
class GlyphAtlas {
  readonly #device: GraphicsDevice
  readonly #name: string
  readonly #pages: Texture2D[] = []
  #x = GLYPH_PADDING
  #y = GLYPH_PADDING
  #rowHeight = 0

  /** The first page fits the Latin characters of a font of `size` pixels. */
  constructor(device: GraphicsDevice, name: string, size: number) {
    this.#device = device
    this.#name = name
    this.#addPage(Math.min(10 * size, MAX_PAGE_SIZE), 0)
  }

  addGlyph({ width, height, alpha }: Coverage): { texture: Texture2D; bounds: Rectangle } {
    let texture = this.#pages[this.#pages.length - 1]
    // An unloaded font still measures, and drawing with it throws because the texture is disposed.
    if (texture.isDisposed || width * height === 0) return { texture, bounds: new Rectangle(0, 0, width, height) }
    if (this.#x + width + GLYPH_PADDING > texture.width) this.#startRow(this.#y + this.#rowHeight + GLYPH_PADDING)
    if (this.#x + width + GLYPH_PADDING > texture.width || this.#y + height + GLYPH_PADDING > texture.height) {
      texture = this.#addPage(Math.min(2 * texture.width, MAX_PAGE_SIZE), Math.max(width, height) + 2 * GLYPH_PADDING)
    }
    const bounds = new Rectangle(this.#x, this.#y, width, height)
    const texels = new Uint32Array(width * height)
    for (let i = 0; i < texels.length; i++) texels[i] = alpha[i] * 0x01010101
    texture.setData(0, bounds, texels, 0, texels.length)
    this.#x += width + GLYPH_PADDING
    this.#rowHeight = Math.max(this.#rowHeight, height)
    return { texture, bounds }
  }

  dispose(): void {
    for (const page of this.#pages) page.dispose()
  }

  #addPage(preferredSize: number, requiredSize: number): Texture2D {
    let pageSize = MIN_PAGE_SIZE
    while (pageSize < Math.max(preferredSize, requiredSize)) pageSize *= 2
    const page = new Texture2D(this.#device, pageSize, pageSize)
    page.name = this.#name
    this.#pages.push(page)
    this.#startRow(GLYPH_PADDING)
    return page
  }

  #startRow(y: number): void {
    this.#x = GLYPH_PADDING
    this.#y = y
    this.#rowHeight = 0
  }
}
