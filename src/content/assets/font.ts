import { extname } from 'pathe'
import { createMemorySource } from '../../core/bytes.ts'
import { reportSkippedData } from '../../core/reportSkippedData.ts'
import { warnOnce } from '../../core/warnOnce.ts'
import { getPairKey } from '../../formats/font/BitmapFont.ts'
import { FontTables } from '../../formats/font/FontTables.ts'
import { BOLD_WEIGHT, DISPLAY_NAME_IDS, REGULAR_WEIGHT, readFaceNames } from '../../formats/font/faceMetadata.ts'
import { inferFontTraits } from '../../formats/font/inferFontTraits.ts'
import { parseSpriteFont } from '../../formats/font/parseSpriteFont.ts'
import { Typeface } from '../../formats/font/Typeface.ts'
import { identifyUnsupportedFont, UNSUPPORTED_FONT_EXTENSIONS } from '../../formats/identifyFormat.ts'
import { SurfaceFormat } from '../../graphics/enums.ts'
import type { Glyph, IGlyphSource } from '../../graphics/sprites/IGlyphSource.ts'
import { SpriteFont } from '../../graphics/sprites/SpriteFont.ts'
import { Texture2D } from '../../graphics/textures/Texture2D.ts'
import type { Rectangle } from '../../math/Rectangle.ts'
import type { Vector3 } from '../../math/Vector3.ts'
import { getHost, loadCodec } from '../../platform/currentHost.ts'
import { PlatformScope } from '../../platform/PlatformScope.ts'
import type { AssetContext, AssetLoader, TypedLoader } from '../AssetContext.ts'
import { type AssetDependencyResolver, ContentFile } from '../ContentFile.ts'
import { createDecodeSteps, type DecodedFont } from '../decoders.ts'
import { getBaseName, getDirectoryName } from '../findFile.ts'
import { createOutlineFont } from './createOutlineFont.ts'
import {
  FACE_EXTENSIONS,
  type FaceLocation,
  type FaceQuery,
  findFaceInDirectory,
  InstalledFaceCache,
} from './findFace.ts'
import type { IXnbReader, ReaderTable } from './IXnbReader.ts'
import { createTexture } from './texture.ts'

type SiblingFinder = Pick<AssetDependencyResolver, 'find' | 'paths'>

const DEFAULT_PIXELS_PER_EM = 16
/** GDI+, and therefore XNA, measures a line as the font's cell height plus this many ems. */
const XNA_LINE_PADDING_EMS = 1 / 8

export const faceLoader: AssetLoader<SpriteFont> = {
  extensions: FACE_EXTENSIONS,
  create(file, context) {
    const { size = DEFAULT_PIXELS_PER_EM, faceIndex, bold, italic = false, kerning = true } = file.options
    const weight = bold ? BOLD_WEIGHT : undefined
    const face = new Typeface(
      file.bytes,
      { size, faceIndex: faceIndex ?? 0, weight, italic, metricsMode: 'outline' },
      loadCodec,
    )
    const hasUnusedFaces = faceIndex === undefined && face.tables.faceCount > 1
    const unusedFaces = hasUnusedFaces ? ['the faces after the first (select one with the faceIndex option)'] : []
    reportSkippedData(file.path, [...face.skippedData, ...unusedFaces])
    return createOutlineFont(face, { size, kerning }, context)
  },
}

/** Matches unsupported font formats, so that the error names the format instead of reporting a missing file. */
const unsupportedFontLoader: AssetLoader<SpriteFont> = {
  extensions: UNSUPPORTED_FONT_EXTENSIONS,
  create: faceLoader.create,
}

const fontDescriptionLoader: AssetLoader<SpriteFont> = {
  extensions: ['.spritefont'],
  create(file, context) {
    const description = parseSpriteFont(file.text, loadCodec)
    const { name, defaultCharacter } = description
    const {
      size = description.size,
      bold = description.bold,
      italic = description.italic,
      kerning = false,
    } = file.options
    const query = { name, weight: bold ? BOLD_WEIGHT : REGULAR_WEIGHT, italic }
    const location = locateFace(query, context)
    const { path, ...style } = location ? { ...query, ...location } : selectFallbackFace(query, context)
    const faceIndex = location ? (file.options.faceIndex ?? location.faceIndex) : 0
    const { bytes } = new ContentFile(path)
    // XNA accepts only a family or full name. Any other name can have been built only by MonoGame.
    const isXna = location ? hasDisplayName(bytes, faceIndex, name) : !isFontFileName(name)
    const face = new Typeface(bytes, { ...style, size, faceIndex, metricsMode: isXna ? 'xna' : 'monogame' }, loadCodec)

    const skippedData = [...description.skippedData]
    if (defaultCharacter !== undefined && !face.hasGlyph(defaultCharacter.codePointAt(0) as number)) {
      skippedData.push(`the <DefaultCharacter> (the face has no "${defaultCharacter}")`)
    }
    reportSkippedData(file.path, skippedData)
    reportSkippedData(path, face.skippedData)
    const lineHeight = isXna ? Math.ceil(face.cellHeight + size * XNA_LINE_PADDING_EMS) : 0
    return createOutlineFont(face, { ...description, size, kerning, lineHeight, isFallback: !location }, context)
  },
}

const bmFontLoader: AssetLoader<SpriteFont, DecodedFont> = {
  extensions: ['.fnt', '.xml'],
  ...createDecodeSteps('bmFont'),
  create: createBitmapFont,
}

const fontStripLoader: AssetLoader<SpriteFont, DecodedFont> = {
  extensions: ['.png', '.bmp', '.tga', '.gif', '.webp', '.dds'],
  ...createDecodeSteps('fontStrip'),
  create: createBitmapFont,
}

export const fontLoaders: readonly TypedLoader[] = [
  [SpriteFont, fontDescriptionLoader],
  [SpriteFont, faceLoader],
  [SpriteFont, bmFontLoader],
  [SpriteFont, fontStripLoader],
  [SpriteFont, unsupportedFontLoader],
]

export const fontReaders: ReaderTable = { SpriteFont: [SpriteFont, readSpriteFont] }

/** Liberation Sans or Liberation Mono, which have the advances of Arial and Courier New. */
export function getDefaultFacePath(family: 'Sans' | 'Mono' = 'Sans'): string {
  return getHost().environment.resolvePackageFile(`src/formats/font/default/Liberation${family}-Regular.ttf`)
}

function isFontFileName(name: string): boolean {
  return [...FACE_EXTENSIONS, ...UNSUPPORTED_FONT_EXTENSIONS].includes(extname(name).toLowerCase())
}

function hasDisplayName(bytes: Uint8Array, faceIndex: number, name: string): boolean {
  const names = readFaceNames(new FontTables(createMemorySource(bytes), faceIndex, loadCodec), DISPLAY_NAME_IDS)
  return names.some((displayName) => displayName.toLowerCase() === name.toLowerCase())
}

function findSiblingFile(
  name: string,
  extensions: readonly string[],
  siblings: SiblingFinder,
): ContentFile | undefined {
  for (const extension of extensions) {
    const file = siblings.find(name + extension)
    if (file) return file
  }
  return undefined
}

/** The face for `query` among the game's own files, relative to the `directory` of its .spritefont. */
export function findLocalFace(query: FaceQuery, directory: string, siblings: SiblingFinder): FaceLocation | undefined {
  const file = findSiblingFile(query.name, isFontFileName(query.name) ? [''] : FACE_EXTENSIONS, siblings)
  const fileLocation = file && { path: file.path, faceIndex: 0 }
  // A file that is named after its family contains the regular face, so other styles search the family first.
  if (fileLocation && query.weight === REGULAR_WEIGHT && !query.italic) return fileLocation
  const siblingFace = findFaceInDirectory(directory, query)
  if (siblingFace) siblings.paths.add(siblingFace.path)
  return siblingFace ?? fileLocation
}

function locateFace(query: FaceQuery, context: AssetContext): FaceLocation | undefined {
  return (
    findLocalFace(query, getDirectoryName(context.file.path), context) ??
    (PlatformScope.current?.get(InstalledFaceCache) ?? new InstalledFaceCache()).find(query)
  )
}

/** Depends only on `query`, never on the installed fonts, so that the result is the same on every machine. */
function selectFallbackFace(query: FaceQuery, context: AssetContext): Omit<FaceQuery, 'name'> & { path: string } {
  const { weight, italic, fixedPitch } = inferFontTraits(query.name)
  const family = fixedPitch ? 'Mono' : 'Sans'
  const file = findSiblingFile(query.name, UNSUPPORTED_FONT_EXTENSIONS, context)
  const format = file && identifyUnsupportedFont(file.bytes)
  const [cause, advice] = format
    ? [`${getBaseName(file.path)} is ${format}, which is not supported`, 'Convert it to TTF or OTF']
    : [`the font "${query.name}" is not installed`, 'Put the font file in the directory of the .spritefont']
  warnOnce(`${cause}, so the fallback face Liberation ${family} is used. ${advice}.`)
  return { path: getDefaultFacePath(family), weight: Math.max(weight, query.weight), italic: italic || query.italic }
}

function createBitmapFont(data: DecodedFont, context: AssetContext): SpriteFont {
  for (const path of data.paths) context.paths.add(path)
  reportSkippedData(context.file.path, data.skippedData)
  const pages = data.pages.map(
    ({ width, height, pixels }) =>
      createTexture({ width, height, format: SurfaceFormat.Color, faces: [[pixels]] }, context) as Texture2D,
  )
  const glyphs = new Map<number, Glyph>()
  for (const glyph of data.glyphs) {
    const { offsetX, offsetY, width, height, advance } = glyph
    const [leftBearing, rightBearing] = width * height > 0 ? [offsetX, advance - offsetX - width] : [0, 0]
    const metrics = { offsetX: 0, offsetY, leftBearing, advance: advance - leftBearing, rightBearing, lineHeight: 0 }
    glyphs.set(glyph.codePoint, { ...metrics, texture: pages[glyph.page], bounds: glyph })
  }
  const kerning = context.file.options.kerning === false ? undefined : data.kerning
  const source: IGlyphSource = {
    characters: Object.freeze([...glyphs.keys()].sort((a, b) => a - b).map((code) => String.fromCodePoint(code))),
    getGlyph: (codePoint) => glyphs.get(codePoint) ?? null,
    getKerning: kerning?.size ? (left, right) => kerning.get(getPairKey(left, right)) ?? 0 : undefined,
  }
  const font = new SpriteFont(source, data.lineSpacing, 0, data.defaultCharacter)
  font.name = context.assetName
  return font
}

function readSpriteFont(input: IXnbReader): SpriteFont {
  const texture = input.readObject(Texture2D)
  const glyphs = input.readObject(Array) as Rectangle[]
  const cropping = input.readObject(Array) as Rectangle[]
  const characters = input.readObject(Array) as string[]
  const [lineSpacing, spacing] = [input.readInt32(), input.readSingle()]
  const kerning = input.readObject(Array) as Vector3[]
  const defaultCharacter = input.readBoolean() ? input.readChar() : null
  const font = new SpriteFont(texture, glyphs, cropping, characters, lineSpacing, spacing, kerning, defaultCharacter)
  font.name = input.assetName
  return font
}
