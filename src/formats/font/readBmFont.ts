import { InvalidDataException, NotSupportedException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import type { Bitmap } from '../../core/imageTypes.ts'
import type { CodecLoader } from '../../platform/Codecs.ts'
import { BinaryReader } from '../BinaryReader.ts'
import { startsWith } from '../binary.ts'
import { rejectUnsupportedFont, throwIfOtherFormat } from '../identifyFormat.ts'
import { findElements, parseXmlRoot } from '../text.ts'
import {
  type BitmapFont,
  type BitmapGlyph,
  convertChannelToAlpha,
  convertGreyscaleToAlpha,
  getPairKey,
} from './BitmapFont.ts'

/** A packed font stores different glyphs in each channel. The `chnl` values of red, green, blue and alpha. */
const CHANNEL_MASKS = [4, 2, 1, 8]
/** Values of `alphaChnl`, `redChnl` etc. A channel with a value below 3 stores the glyph, its outline or both. */
const CHANNEL_GLYPH_AND_OUTLINE = 2
const CHANNEL_ZERO = 3
/** The code point of the glyph that BMFont exports, with the id -1, for missing characters. */
const REPLACEMENT_CODE_POINT = 0xfffd
const SPACE_CODE_POINT = 0x20

/** Reads a BMFont file, and the page images that its glyphs use. `openPage` is called once per file name. */
export function readBmFont(bytes: Uint8Array, openPage: (name: string) => Bitmap, loadCodec: CodecLoader): BitmapFont {
  const skippedData: string[] = []
  const records = parseBmFont(bytes, skippedData, loadCodec)
  if (records.common.length === 0 && records.char.length === 0) throwIfOtherFormat(bytes, 'a BMFont file')
  if (records.common.length === 0 || records.char.length === 0) {
    throw new InvalidDataException(
      'the file is not a complete BMFont file: a "common" record and "char" records are required',
    )
  }
  const declaredCount = Number(records.chars[0]?.count)
  // The count that some exporters write is too high by 1.
  if (records.char.length < declaredCount - 1) {
    throw new InvalidDataException(
      `the file is truncated: the "chars" count is ${declaredCount}, but the file has ${records.char.length} "char" records`,
    )
  }
  const [commonRecord] = records.common
  const fileNames = new Map(records.page.map((page) => [readNumber(page, 'id'), String(page.file)]))
  const images = new Map<string, Bitmap>()
  const pages: Bitmap[] = []
  /** Indices into `pages`, by image and then by channel + 1, so that no channel of an image is copied twice. */
  const pageIndices = new Map<Bitmap, number[]>()

  const glyphs = records.char.map((record): BitmapGlyph => {
    const [id, x, y, width, height, offsetX, offsetY, advance] = 'id x y width height xoffset yoffset xadvance'
      .split(' ')
      .map((name) => readNumber(record, name))
    const codePoint = (id | 0) === -1 ? REPLACEMENT_CODE_POINT : id
    if (codePoint !== codePoint >>> 0 || codePoint > 0x10ffff)
      throw new InvalidDataException(`character id ${id} is not a Unicode code point`)
    const fileName = fileNames.get(readNumber(record, 'page', 0))
    if (fileName === undefined) {
      throw new InvalidDataException(`character ${id} is on page ${record.page ?? 0}, which has no "page" record`)
    }
    const image = images.get(fileName) ?? openPage(fileName)
    images.set(fileName, image)
    if (
      width * height !== 0 &&
      (Math.min(x, y, width, height) < 0 || x + width > image.width || y + height > image.height)
    ) {
      throw new InvalidDataException(`character ${id} is outside its page, which is ${image.width}x${image.height}`)
    }
    const channel = CHANNEL_MASKS.indexOf(readNumber(record, 'chnl', 15))
    const indices = pageIndices.get(image) ?? []
    pageIndices.set(image, indices)
    indices[channel + 1] ??=
      pages.push(channel < 0 ? convertPage(image, commonRecord) : convertChannelToAlpha(image, channel)) - 1
    return { codePoint, page: indices[channel + 1], x, y, width, height, offsetX, offsetY, advance }
  })

  if (records.distanceField.length > 0)
    skippedData.push('the distanceField record (draw it with a distance field Effect)')
  const isPacked = [...pageIndices.values()].some((indices) => indices.length > 1)
  if (isPacked && Number(commonRecord.alphaChnl) === CHANNEL_GLYPH_AND_OUTLINE) {
    skippedData.push('the outline colour of the packed channels (glyph and outline are drawn in one colour)')
  }
  const { charset, unicode } = records.info[0] ?? {}
  if (charset && charset !== 'ANSI' && unicode !== '1' && glyphs.some(({ codePoint }) => codePoint > 0x7f)) {
    skippedData.push(`the charset ${charset} (ids are read as Unicode, so export it as Unicode)`)
  }

  const lineSpacing = readNumber(commonRecord, 'lineHeight')
  // Some exporters export only the characters that have pixels.
  if (!glyphs.some(({ codePoint }) => codePoint === SPACE_CODE_POINT)) {
    glyphs.push({
      ...glyphs[0],
      codePoint: SPACE_CODE_POINT,
      width: 0,
      height: 0,
      advance: Math.round(lineSpacing / 4),
    })
  }
  return {
    lineSpacing,
    pages,
    glyphs,
    skippedData,
    kerning: new Map(
      records.kerning.map((pair) => [
        getPairKey(readNumber(pair, 'first'), readNumber(pair, 'second')),
        readNumber(pair, 'amount'),
      ]),
    ),
    defaultCharacter: glyphs.some(({ codePoint }) => codePoint === REPLACEMENT_CODE_POINT)
      ? String.fromCodePoint(REPLACEMENT_CODE_POINT)
      : null,
  }
}

/** Converts the page of an unpacked font so that its alpha channel stores the glyph coverage. */
function convertPage(image: Bitmap, commonRecord: BmRecord): Bitmap {
  const channel = [commonRecord.redChnl, commonRecord.greenChnl, commonRecord.blueChnl].findIndex(
    (value) => Number(value) < CHANNEL_ZERO,
  )
  const { pixels } = image
  const isAlphaConstant =
    Number(commonRecord.alphaChnl) >= CHANNEL_ZERO &&
    pixels.every((value, index) => index % 4 < 3 || value === pixels[3])
  return isAlphaConstant && channel >= 0 ? convertChannelToAlpha(image, channel) : convertGreyscaleToAlpha(image)
}

function readNumber(record: BmRecord, name: string, fallback?: number): number {
  const value = record[name] ?? fallback
  if (value !== '' && Number.isFinite(Number(value))) return Number(value)
  throw new InvalidDataException(
    `the file is truncated or corrupt: "${name}" is not a number in ${formatValue({ ...record })}`,
  )
}

const TAGS = ['info', 'common', 'page', 'chars', 'char', 'kerning', 'distanceField'] as const

/** One line or element of a BMFont file, with the attribute names of the text format. */
type BmRecord = Readonly<Record<string, string | number | undefined>>
type BmRecords = Record<(typeof TAGS)[number], BmRecord[]>

/** Reads a BMFont file in its text, XML or binary format. Unknown blocks are added to `skippedData`. */
function parseBmFont(bytes: Uint8Array, skippedData: string[], loadCodec: CodecLoader): BmRecords {
  const records: BmRecords = { info: [], common: [], page: [], chars: [], char: [], kerning: [], distanceField: [] }
  if (startsWith(bytes, 'BMF')) {
    readBinaryRecords(new BinaryReader(bytes.subarray(3)), records, skippedData)
    return records
  }
  // Exporters write the face name and a `letter` in any encoding and without escapes, and neither is needed.
  const text = new TextDecoder()
    .decode(bytes)
    .replace(/\sletter="(?:"|[^"\r\n]*)"/g, '')
    .replace(/\sface="[^"\r\n]*"/, '')
  const root = /^\s*</.test(text) ? parseXmlRoot(text, loadCodec) : undefined
  for (const tag of TAGS) {
    records[tag] = root ? findElements(root, tag).map(({ attributes }) => attributes) : readTextRecords(text, tag)
  }
  if (records.common.length === 0) rejectUnsupportedVariant(bytes, text)
  return records
}

function rejectUnsupportedVariant(bytes: Uint8Array, text: string): void {
  rejectUnsupportedFont(bytes)
  if (startsWith(bytes, '\xff\xfe') || startsWith(bytes, '\xfe\xff')) {
    throw new NotSupportedException('the file is UTF-16 text, which is not supported. Save it as UTF-8')
  }
  if (/^\s*\{/.test(text)) {
    throw new NotSupportedException(
      'the file is a JSON font, which is not supported. Export it as text, XML or binary BMFont',
    )
  }
  if (text.includes('FontDescription')) {
    throw new NotSupportedException('the file is an XNA font description. Change its extension to .spritefont')
  }
}

function readTextRecords(text: string, tag: string): BmRecord[] {
  const attributePattern = /\b(\w+)=(?:"([^"]*)"|(\S*))/g
  return Array.from(text.match(new RegExp(`^[ \\t]*${tag}[ \\t].*`, 'gm')) ?? [], (line) => {
    const record: Record<string, string> = {}
    // Not matchAll, which clones the regular expression for each line.
    for (let match = attributePattern.exec(line); match; match = attributePattern.exec(line))
      record[match[1]] = match[2] ?? match[3]
    return record
  })
}

function readBinaryRecords(file: BinaryReader, records: BmRecords, skippedData: string[]): void {
  const version = file.readByte()
  if (version !== 3)
    throw new NotSupportedException(`the file is version ${version} of binary BMFont. Export it as version 3`)
  while (file.remaining > 0) {
    const type = file.readByte()
    const bytes = file.readBytes(file.readInt32())
    const block = new BinaryReader(bytes)
    if (type === 1) records.info.push({ charset: bytes[3] || '' })
    else if (type === 2) records.common.push(readCommonBlock(block))
    else if (type === 3) {
      const names = new TextDecoder().decode(bytes).split('\0').filter(Boolean)
      records.page = names.map((name, id) => ({ id, file: name }))
    } else if (type === 4) while (block.remaining > 0) records.char.push(readCharRecord(block))
    else if (type === 5) {
      while (block.remaining > 0) {
        records.kerning.push({ first: block.readInt32(), second: block.readInt32(), amount: block.readInt16() })
      }
    } else skippedData.push(`the block of unknown type ${type}`)
  }
}

function readCommonBlock(block: BinaryReader): BmRecord {
  const lineHeight = block.readUInt16()
  const [alphaChnl, redChnl, greenChnl, blueChnl] = block.readBytes(block.remaining).subarray(9)
  return { lineHeight, alphaChnl, redChnl, greenChnl, blueChnl }
}

function readCharRecord(block: BinaryReader): BmRecord {
  const id = block.readInt32()
  const [x, y, width, height] = block.readMany(4, () => block.readUInt16())
  const [xoffset, yoffset, xadvance] = block.readMany(3, () => block.readInt16())
  return { id, x, y, width, height, xoffset, yoffset, xadvance, page: block.readByte(), chnl: block.readByte() }
}
