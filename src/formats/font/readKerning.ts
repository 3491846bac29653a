import { InvalidDataException } from '../../core/errors.ts'
import { readFourCc } from '../binary.ts'
import { type FontTables, readInt16, readUint16, readUint32 } from './FontTables.ts'

// No library is used: FreeType reads only the legacy `kern` table, and HarfBuzz initializes asynchronously.

/** Returns the advance adjustment between the glyph indices `left` and `right`, in font units. */
export type KerningFunction = (left: number, right: number) => number

const PAIR_LOOKUP_TYPE = 2
const EXTENSION_LOOKUP_TYPE = 9
const X_ADVANCE_FLAG = 4
/** The limit on the total of scripts, features, lookups and subtables. The lists nest, so corrupt counts multiply. */
const MAX_RECORDS = 100_000

/** Reads pair kerning from the GPOS table, or else the `kern` table. Unsupported data is added to `skippedData`. */
export function readKerning(tables: FontTables, skippedData: string[] = []): KerningFunction {
  const gpos = tables.getTable('GPOS')
  const scripts = readKerningLookups(gpos)
  if (scripts.length === 0) {
    if (tables.hasTable('kerx') && !tables.hasTable('kern')) skippedData.push('the AAT kerning (kerx table)')
    return readKernTable(tables.getTable('kern'), skippedData)
  }
  return (left, right) => {
    // A pair belongs to one script, and a sum over all scripts would count shared lookups twice.
    for (const lookups of scripts) {
      const totalAdjustment = lookups.reduce(
        (sum, lookupOffset) => sum + getLookupValue(gpos, lookupOffset, left, right),
        0,
      )
      if (totalAdjustment !== 0) return totalAdjustment
    }
    return 0
  }
}

/** Returns the offsets of the `kern` feature's pair subtables, indexed by script (Latin first) and then by lookup. */
function readKerningLookups(gpos: Uint8Array): number[][][] {
  const [scriptList, featureList, lookupList] = [4, 6, 8].map((offset) => readUint16(gpos, offset))
  let remainingRecordCount = MAX_RECORDS
  /** Returns the offset of each record in the list whose count field is at `listOffset`. */
  const getRecordOffsets = (listOffset: number, recordSize: number) => {
    remainingRecordCount -= readUint16(gpos, listOffset)
    if (remainingRecordCount < 0)
      throw new InvalidDataException(`the font is corrupt: the GPOS table has more than ${MAX_RECORDS} kerning records`)
    return Array.from({ length: readUint16(gpos, listOffset) }, (_, index) => listOffset + 2 + index * recordSize)
  }
  const getPairSubtables = (lookupOffset: number) => {
    const subtables = getRecordOffsets(lookupOffset + 4, 2).map((offset) => lookupOffset + readUint16(gpos, offset))
    if (readUint16(gpos, lookupOffset) !== EXTENSION_LOOKUP_TYPE)
      return readUint16(gpos, lookupOffset) === PAIR_LOOKUP_TYPE ? subtables : []
    return subtables
      .filter((offset) => readUint16(gpos, offset + 2) === PAIR_LOOKUP_TYPE)
      .map((offset) => offset + readUint32(gpos, offset + 4))
  }

  const scripts = getRecordOffsets(scriptList, 6).sort(
    (a, b) => Number(readFourCc(gpos, b) === 'latn') - Number(readFourCc(gpos, a) === 'latn'),
  )
  const lookupsByKey = new Map<string, number[]>()
  for (const recordOffset of scripts) {
    const scriptOffset = scriptList + readUint16(gpos, recordOffset + 4)
    const languageOffset = scriptOffset + (readUint16(gpos, scriptOffset) || readUint16(gpos, scriptOffset + 8))
    const lookups = getRecordOffsets(languageOffset + 4, 2)
      .map((offset) => featureList + 2 + 6 * readUint16(gpos, offset))
      .filter((featureOffset) => readFourCc(gpos, featureOffset) === 'kern')
      .flatMap((featureOffset) => getRecordOffsets(featureList + readUint16(gpos, featureOffset + 4) + 2, 2))
      .map((offset) => lookupList + readUint16(gpos, lookupList + 2 + 2 * readUint16(gpos, offset)))
    if (lookups.length > 0) lookupsByKey.set(lookups.join(), [...new Set(lookups)])
  }
  return [...lookupsByKey.values()].map((lookups) => lookups.map(getPairSubtables))
}

/** Returns the X advance from the first of `subtables` that contains the pair, or 0. */
function getLookupValue(gpos: Uint8Array, subtables: readonly number[], left: number, right: number): number {
  for (const subtableOffset of subtables) {
    const valueOffset = findPair(gpos, subtableOffset, left, right)
    if (valueOffset < 0) continue
    const format = readUint16(gpos, subtableOffset + 4)
    return format & X_ADVANCE_FLAG
      ? readInt16(gpos, valueOffset + getValueRecordSize(format & (X_ADVANCE_FLAG - 1)))
      : 0
  }
  return 0
}

/** Returns the offset of the pair's value records, or -1. A subtable lists either glyph pairs or class pairs. */
function findPair(gpos: Uint8Array, subtableOffset: number, left: number, right: number): number {
  const readField = (offset: number) => readUint16(gpos, subtableOffset + offset)
  const coverageIndex = getCoverageIndex(gpos, subtableOffset + readField(2), left)
  if (coverageIndex < 0) return -1
  const recordSize = getValueRecordSize(readField(4)) + getValueRecordSize(readField(6))
  if (readField(0) === 1) {
    const pairOffset = findRecord(gpos, subtableOffset + readField(10 + 2 * coverageIndex), 2 + recordSize, right)
    return pairOffset < 0 ? -1 : pairOffset + 2
  }
  const [row, column] = [
    getGlyphClass(gpos, subtableOffset + readField(8), left),
    getGlyphClass(gpos, subtableOffset + readField(10), right),
  ]
  return row < readField(12) && column < readField(14)
    ? subtableOffset + 16 + (row * readField(14) + column) * recordSize
    : -1
}

function getCoverageIndex(gpos: Uint8Array, coverageOffset: number, glyph: number): number {
  const hasRanges = readUint16(gpos, coverageOffset) === 2
  const offset = hasRanges
    ? findRecord(gpos, coverageOffset + 2, 6, glyph, 2)
    : findRecord(gpos, coverageOffset + 2, 2, glyph)
  if (offset < 0) return -1
  return hasRanges ? readUint16(gpos, offset + 4) + glyph - readUint16(gpos, offset) : (offset - coverageOffset - 4) / 2
}

function getGlyphClass(gpos: Uint8Array, classDefOffset: number, glyph: number): number {
  if (readUint16(gpos, classDefOffset) === 2) {
    const rangeOffset = findRecord(gpos, classDefOffset + 2, 6, glyph, 2)
    return rangeOffset < 0 ? 0 : readUint16(gpos, rangeOffset + 4)
  }
  const index = glyph - readUint16(gpos, classDefOffset + 2)
  return index >= 0 && index < readUint16(gpos, classDefOffset + 4)
    ? readUint16(gpos, classDefOffset + 6 + 2 * index)
    : 0
}

/** Each set bit of `format` adds one 16-bit field. */
function getValueRecordSize(format: number): number {
  return format === 0 ? 0 : 2 * (format & 1) + getValueRecordSize(format >> 1)
}

/**
 * Binary search for the record of `glyph`. Returns its offset, or -1. Each record starts with a glyph index.
 * @param lastGlyphOffset In a range record, the offset of the last glyph index.
 */
function findRecord(
  table: Uint8Array,
  listOffset: number,
  recordSize: number,
  glyph: number,
  lastGlyphOffset = 0,
): number {
  for (let low = 0, high = readUint16(table, listOffset); low < high; ) {
    const middle = (low + high) >> 1
    const offset = listOffset + 2 + middle * recordSize
    if (glyph < readUint16(table, offset)) high = middle
    else if (glyph > readUint16(table, offset + lastGlyphOffset)) low = middle + 1
    else return offset
  }
  return -1
}

/** Reads the horizontal pair lists of a `kern` table, in Microsoft's layout or Apple's. */
function readKernTable(kern: Uint8Array, skippedData: string[]): KerningFunction {
  const adjustmentsByPair = new Map<number, number>()
  const isApple = readUint16(kern, 0) === 1
  let offset = isApple ? 8 : 4
  for (
    let remainingSubtableCount = readUint16(kern, offset - 2);
    remainingSubtableCount > 0 && offset < kern.length;
    remainingSubtableCount--
  ) {
    const listOffset = offset + (isApple ? 8 : 6)
    if (readUint16(kern, offset + 4) !== (isApple ? 0 : 1)) {
      skippedData.push('the kern subtables other than horizontal pair lists')
      offset += Math.max(isApple ? readUint32(kern, offset) : readUint16(kern, offset + 2), 1)
      continue
    }
    // The 16-bit length field overflows in large subtables, so `end` is computed from the pair count.
    const end = listOffset + 8 + 6 * readUint16(kern, listOffset)
    for (offset = listOffset + 8; offset < end; offset += 6) {
      const key = (readUint16(kern, offset) << 16) | readUint16(kern, offset + 2)
      adjustmentsByPair.set(key, (adjustmentsByPair.get(key) ?? 0) + readInt16(kern, offset + 4))
    }
  }
  return (left, right) => adjustmentsByPair.get((left << 16) | right) ?? 0
}
