import type { ByteSource } from '../../core/bytes.ts'
import { getErrorMessage, InvalidDataException, NotSupportedException } from '../../core/errors.ts'
import type { CodecLoader } from '../../platform/Codecs.ts'
import { readFourCc } from '../binary.ts'
import { rejectUnsupportedFont, SIGNATURE_LENGTH } from '../identifyFormat.ts'

const SIGNATURES = ['\0\x01\0\0', 'OTTO', 'true', 'wOFF']
const MAX_FACE_COUNT = 1024
/** The limit on the total size of a WOFF file's tables after decompression. */
const MAX_WOFF_SIZE = 2 ** 28
/** The maximum compression ratio of the DEFLATE format. */
const MAX_DEFLATE_RATIO = 1032

interface TableRecord {
  readonly offset: number
  readonly storedSize: number
  readonly size: number
}

/** The tables of one face in a TrueType, OpenType, collection or WOFF file. */
export class FontTables {
  /** The number of faces in the file. */
  readonly faceCount: number = 1
  readonly #source: ByteSource
  readonly #loadCodec: CodecLoader
  readonly #records = new Map<string, TableRecord>()

  constructor(source: ByteSource, faceIndex: number, loadCodec: CodecLoader) {
    this.#loadCodec = loadCodec
    this.#source = source
    const isCollection = readFourCc(source.read(0, 4), 0) === 'ttcf'
    if (isCollection) this.faceCount = readUint32(readExactly(source, 8, 4), 0)
    if (isCollection) checkRange(source, 12, 4 * this.faceCount)
    if (this.faceCount > MAX_FACE_COUNT) {
      throw new NotSupportedException(`the collection has ${this.faceCount} faces, and the limit is ${MAX_FACE_COUNT}`)
    }
    if (faceIndex >= this.faceCount) {
      throw new InvalidDataException(`faceIndex is ${faceIndex}, but the last face index is ${this.faceCount - 1}`)
    }
    const start = isCollection ? readUint32(readExactly(source, 12 + 4 * faceIndex, 4), 0) : 0
    const signature = readFourCc(readExactly(source, start, 4), 0)
    if (!SIGNATURES.includes(signature)) {
      rejectUnsupportedFont(source.read(0, SIGNATURE_LENGTH))
      throw new InvalidDataException('the file is not a TTF, OTF, TTC or WOFF font')
    }
    this.#readDirectory(start, signature === 'wOFF')
  }

  hasTable(tag: string): boolean {
    return this.#records.has(tag)
  }

  /** Returns the bytes of the table `tag`, or an empty array if the face has no such table. */
  getTable(tag: string): Uint8Array {
    const record = this.#records.get(tag)
    if (!record) return new Uint8Array(0)
    const storedBytes = this.#source.read(record.offset, record.storedSize)
    if (record.storedSize >= record.size) return storedBytes
    try {
      return this.#loadCodec('zlib').inflate(storedBytes, record.size)
    } catch (cause) {
      throw new InvalidDataException(`the font is corrupt: table "${tag}": ${getErrorMessage(cause)}`, { cause })
    }
  }

  /** Validates every declared table size before FreeType or `getTable` allocates that much memory. */
  #readDirectory(start: number, isWoff: boolean): void {
    const source = this.#source
    const [countOffset, entriesOffset, entrySize] = isWoff ? [12, 44, 20] : [4, 12, 16]
    const tableCount = readUint16(readExactly(source, start + countOffset, 2), 0)
    const entries = readExactly(source, start + entriesOffset, entrySize * tableCount)
    let totalSize = 0
    for (let entryOffset = 0; entryOffset < entries.length; entryOffset += entrySize) {
      const offset = readUint32(entries, entryOffset + (isWoff ? 4 : 8))
      const size = readUint32(entries, entryOffset + 12)
      const storedSize = isWoff ? readUint32(entries, entryOffset + 8) : size
      const tag = readFourCc(entries, entryOffset)
      checkRange(source, offset, storedSize)
      totalSize += size
      if (isWoff && (size > storedSize * MAX_DEFLATE_RATIO || totalSize > source.length * MAX_DEFLATE_RATIO)) {
        throw new InvalidDataException(
          `the font is corrupt: table "${tag}" declares ${size} bytes, more than the file can decompress to`,
        )
      }
      this.#records.set(tag, { offset, storedSize, size })
    }
    if (isWoff && totalSize > MAX_WOFF_SIZE) {
      throw new NotSupportedException(
        `the WOFF font decompresses to ${totalSize} bytes, and the limit is ${MAX_WOFF_SIZE}`,
      )
    }
  }
}

/** Reads a big-endian value. Returns 0, which the tables use as a null offset or count, if `offset` is out of range. */
export function readUint16(table: Uint8Array, offset: number): number {
  return (table[offset] << 8) | table[offset + 1]
}

export function readInt16(table: Uint8Array, offset: number): number {
  return (readUint16(table, offset) << 16) >> 16
}

export function readUint32(table: Uint8Array, offset: number): number {
  return readUint16(table, offset) * 0x10000 + readUint16(table, offset + 2)
}

function checkRange(source: ByteSource, offset: number, length: number): void {
  if (offset + length <= source.length) return
  throw new InvalidDataException(`the font is truncated or corrupt: the file ends before byte ${offset + length}`)
}

function readExactly(source: ByteSource, offset: number, length: number): Uint8Array {
  checkRange(source, offset, length)
  return source.read(offset, length)
}
