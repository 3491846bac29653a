import { readFourCc } from '../binary.ts'
import { type FontTables, readUint16, readUint32 } from './FontTables.ts'

export const REGULAR_WEIGHT = 400
export const BOLD_WEIGHT = 700

export interface FaceStyle {
  /** The OpenType weight class, 1 to 1000. */
  readonly weight: number
  /** The OpenType width class: 5 is normal, and less is condensed. */
  readonly width: number
  readonly italic: boolean
}

/** Reads the style that a face's `OS/2` and `head` tables declare. */
export function readFaceStyle(tables: FontTables): FaceStyle {
  const os2 = tables.getTable('OS/2')
  const macStyle = readUint16(tables.getTable('head'), 44)
  return {
    weight: Math.max(readUint16(os2, 4) || REGULAR_WEIGHT, macStyle & 1 ? BOLD_WEIGHT : 0),
    width: readUint16(os2, 6) || 5,
    italic: (macStyle & 2) !== 0 || (readUint16(os2, 62) & 1) !== 0,
  }
}

/** Returns a sort key for the faces of a family: by distance from the normal width, then by slant, then by weight. */
export function getStyleDistance(style: FaceStyle, weight: number, italic: boolean): number {
  return Math.abs(style.weight - weight) + (style.italic === italic ? 0 : 1000) + Math.abs(style.width - 5) * 2000
}

/** The name IDs of the family, the full name and the typographic family. */
export const DISPLAY_NAME_IDS = [1, 4, 16]
export const POSTSCRIPT_NAME_ID = 6
const MACINTOSH_PLATFORM_ID = 1
/** Records can overlap, so without a limit a small table decodes to hundreds of megabytes. */
const MAX_NAME_BYTE_LENGTH = 512

/** Returns the strings of the `name` table whose ID is in `nameIds`, in every language. */
export function readFaceNames(tables: FontTables, nameIds: readonly number[]): string[] {
  const table = tables.getTable('name')
  const names = new Set<string>()
  const end = Math.min(6 + 12 * readUint16(table, 2), table.length)
  for (let recordOffset = 6; recordOffset < end; recordOffset += 12) {
    const byteLength = readUint16(table, recordOffset + 8)
    if (!nameIds.includes(readUint16(table, recordOffset + 6)) || byteLength > MAX_NAME_BYTE_LENGTH) continue
    const start = readUint16(table, 4) + readUint16(table, recordOffset + 10)
    const encoding = readUint16(table, recordOffset) === MACINTOSH_PLATFORM_ID ? 'macintosh' : 'utf-16be'
    names.add(new TextDecoder(encoding).decode(table.subarray(start, start + byteLength)))
  }
  return [...names]
}

const AXIS_RECORD_SIZE = 20
/** FreeType stores the instance index in 15 bits. */
const MAX_INSTANCE_INDEX = 0x7fff

interface NamedInstance {
  /** The 1-based index in the `fvar` table, or 0 for the default instance. */
  readonly index: number
  readonly style: FaceStyle
}

/**
 * Selects the instance of a variable font that is nearest to `weight` and `italic` and has the default value on every
 * other axis. An undefined argument means the default instance's value. A static font has only the default instance.
 */
export function selectNamedInstance(tables: FontTables, weight?: number, italic?: boolean): NamedInstance {
  let bestInstance: NamedInstance = { index: 0, style: readFaceStyle(tables) }
  if (weight === undefined && !italic) return bestInstance
  const defaultStyle = bestInstance.style
  const getDistance = (style: FaceStyle) =>
    getStyleDistance(style, weight ?? defaultStyle.weight, italic || defaultStyle.italic)

  const fvar = tables.getTable('fvar')
  const readFixed = (offset: number) => (readUint32(fvar, offset) | 0) / 0x10000
  const [axesOffset, axisCount, instanceCount, instanceSize] = [4, 8, 12, 14].map((fieldOffset) =>
    readUint16(fvar, fieldOffset),
  )
  const instancesOffset = axesOffset + axisCount * AXIS_RECORD_SIZE
  if (instanceSize < 4 + 4 * axisCount || instancesOffset + instanceCount * instanceSize > fvar.length)
    return bestInstance

  for (let index = 1; index <= Math.min(instanceCount, MAX_INSTANCE_INDEX); index++) {
    const style = { ...defaultStyle }
    let changesOtherAxis = false
    for (let axisIndex = 0; axisIndex < axisCount; axisIndex++) {
      const axisOffset = axesOffset + axisIndex * AXIS_RECORD_SIZE
      const tag = readFourCc(fvar, axisOffset)
      const value = readFixed(instancesOffset + (index - 1) * instanceSize + 4 + 4 * axisIndex)
      if (tag === 'wght') style.weight = value
      // Not `slnt`: its values are negative, and the FreeType version in use ignores an axis with a negative range.
      else if (tag === 'ital') style.italic ||= value !== 0
      else changesOtherAxis ||= value !== readFixed(axisOffset + 8)
    }
    if (!changesOtherAxis && getDistance(style) < getDistance(bestInstance.style)) bestInstance = { index, style }
  }
  return bestInstance
}
