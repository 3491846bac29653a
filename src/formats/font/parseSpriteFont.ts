import { InvalidDataException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import type { CodecLoader } from '../../platform/Codecs.ts'
import { findElements, getChildElements, parseXmlRoot, type XmlElement } from '../text.ts'
import { MAX_FONT_SIZE } from './Typeface.ts'

/** XNA converts points to pixels at 96 dpi. */
const PIXELS_PER_POINT = 96 / 72
const SUPPORTED_ELEMENT_PATTERN =
  /^(FontName|Size|Spacing|UseKerning|Style|DefaultCharacter|CharacterRegions|ResourceFiles)$/

/** The contents of a .spritefont file. */
export interface FontDescription {
  readonly name: string
  /** Pixels per em. */
  readonly size: number
  readonly spacing: number
  /** `<UseKerning>`: whether glyphs are spaced by their ABC widths, rather than by their bitmaps' widths. */
  readonly useSideBearings: boolean
  readonly bold: boolean
  readonly italic: boolean
  readonly defaultCharacter: string | undefined
  /** The first and last code point of each `<CharacterRegion>`. */
  readonly regions: readonly (readonly [number, number])[]
  /** A description of each element that is not used. */
  readonly skippedData: readonly string[]
}

export function parseSpriteFont(text: string, loadCodec: CodecLoader): FontDescription {
  const root = parseXmlRoot(text, loadCodec)
  const readField = (name: string) => findElements(root, name)[0]?.text.trim() || undefined
  const name = readField('FontName')
  if (!name) throw new InvalidDataException('the file is not a font description: no <FontName> was found')

  const size = Number(readField('Size')) * PIXELS_PER_POINT
  if (!(size >= 1 && size <= MAX_FONT_SIZE)) {
    throw createElementError(
      'Size',
      readField('Size'),
      `a number from ${1 / PIXELS_PER_POINT} to ${MAX_FONT_SIZE / PIXELS_PER_POINT}`,
    )
  }
  const spacing = Number(readField('Spacing') ?? 0)
  if (!Number.isFinite(spacing)) throw createElementError('Spacing', readField('Spacing'), 'a number')
  // XNA and MonoGame build a missing <UseKerning> as false, and such files separate their glyphs with <Spacing>.
  // Without a positive <Spacing> the glyphs would touch, so XNA's documented default of true applies.
  const useKerning = readField('UseKerning') ?? String(spacing <= 0)
  if (!/^(true|false|1|0)$/i.test(useKerning)) throw createElementError('UseKerning', useKerning, 'true or false')
  const style = readField('Style') ?? 'Regular'
  if (!/^(regular|bold|italic|[\s,])+$/i.test(style))
    throw createElementError('Style', style, 'Regular, Bold, Italic or "Bold, Italic"')

  return {
    name,
    size,
    spacing,
    useSideBearings: /true|1/i.test(useKerning),
    bold: /bold/i.test(style),
    italic: /italic/i.test(style),
    defaultCharacter: readCharacter(root, 'DefaultCharacter'),
    // A localised font also has every character of its resource files, which a game does not ship.
    regions: findElements(root, 'Resx').length > 0 ? [] : findElements(root, 'CharacterRegion').map(readRegion),
    skippedData: findElements(root, 'Asset')
      .flatMap(getChildElements)
      .filter((element) => !SUPPORTED_ELEMENT_PATTERN.test(element.name))
      .map((element) => `the unknown element <${element.name}>`),
  }
}

function readRegion(region: XmlElement): [number, number] {
  // XML formatters decode `&#32;` to a space and then trim it, so an empty element means U+0020.
  const [start, end] = ['Start', 'End'].map((name) => readCharacter(region, name)?.codePointAt(0) ?? 32)
  if (start <= end) return [start, end]
  throw new InvalidDataException(`a <CharacterRegion> has <Start> ${start}, which is greater than <End> ${end}`)
}

function readCharacter(parent: XmlElement, name: string): string | undefined {
  const text = findElements(parent, name)[0]?.text ?? ''
  // MonoGame also accepts a decimal code point.
  if (/^\s*\d{2,6}\s*$/.test(text)) return String.fromCodePoint(Number(text))
  const characters = [...(text.length === 1 ? text : text.trim())]
  if (characters.length > 1) throw createElementError(name, text, 'one character, such as A or &#65;')
  return characters[0]
}

function createElementError(name: string, value: string | undefined, expected: string): Error {
  return new InvalidDataException(
    `<${name}> must be ${expected}, not ${value === undefined ? 'missing' : formatValue(value)}`,
  )
}
