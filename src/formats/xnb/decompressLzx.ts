// LZX as Microsoft's cabinet and [MS-PATCH] specifications describe it, with the 64 KiB window and framing of .xnb.
import { InvalidDataException, NotSupportedException } from '../../core/errors.ts'
import { BinaryReader } from '../BinaryReader.ts'

const FRAME_SIZE = 0x8000
const LITERAL_COUNT = 256
const POSITION_SLOT_COUNT = 32
const MIN_MATCH_LENGTH = 2
/** A match of 257 bytes takes at least one bit. */
const MAX_EXPANSION = 257 * 8
const BlockType = { Verbatim: 1, Aligned: 2, Stored: 3 }

/** Decompresses the frames of an LZX-compressed .xnb file. The output must be exactly `outputLength` bytes. */
export function decompressLzx(compressedBytes: Uint8Array, outputLength: number): Uint8Array {
  const frames = splitFrames(new BinaryReader(compressedBytes), outputLength)
  const decoder = new LzxDecoder(new Uint8Array(outputLength))
  for (const { bytes, end } of frames) decoder.decodeFrame(bytes, end)
  return decoder.output
}

/** Each frame starts with its big-endian size, preceded by 0xFF and the decompressed size if that is not 32 KiB. */
function splitFrames(reader: BinaryReader, outputLength: number): { bytes: Uint8Array; end: number }[] {
  const readSize = (highByte = reader.readByte()) => (highByte << 8) | reader.readByte()
  const frames = []
  for (let end = 0; end < outputLength; ) {
    const firstByte = reader.readByte()
    const decompressedSize = firstByte === 0xff ? readSize() : FRAME_SIZE
    const bytes = reader.readBytes(firstByte === 0xff ? readSize() : readSize(firstByte))
    end += decompressedSize
    if (decompressedSize === 0 || bytes.length === 0 || end > outputLength)
      throw createCorruptLzxError(`the frame sizes do not sum to ${outputLength} bytes`)
    if (decompressedSize > bytes.length * MAX_EXPANSION)
      throw createCorruptLzxError(`a frame of ${bytes.length} bytes cannot expand to ${decompressedSize}`)
    frames.push({ bytes, end })
  }
  return frames
}

class LzxDecoder {
  /** Also serves as the sliding window that matches copy from. */
  readonly output: Uint8Array
  #outputOffset = 0
  readonly #bitReader = new LzxBitReader()
  readonly #pretree = new HuffmanTable(20, 6)
  readonly #mainTree = new HuffmanTable(LITERAL_COUNT + 8 * POSITION_SLOT_COUNT, 11)
  readonly #lengthTree = new HuffmanTable(249, 9)
  readonly #alignedOffsetTree = new HuffmanTable(8, 7)
  /** The three most recent match offsets (R0 to R2). */
  readonly #recentOffsets = Int32Array.of(1, 1, 1)
  #blockType = 0
  #blockEnd = 0
  #hasPendingPadding = false

  constructor(output: Uint8Array) {
    this.output = output
  }

  decodeFrame(frame: Uint8Array, end: number): void {
    const bitReader = this.#bitReader
    bitReader.startFrame(frame)
    if (this.#outputOffset === 0 && bitReader.readBits(1))
      throw new NotSupportedException('the LZX data uses x86 call translation (E8), which is not supported')
    while (this.#outputOffset < end) {
      if (this.#outputOffset === this.#blockEnd) this.#startBlock()
      const endOffset = Math.min(end, this.#blockEnd)
      if (this.#blockType === BlockType.Stored)
        this.output.set(bitReader.readBytes(endOffset - this.#outputOffset), this.#outputOffset)
      else this.#decodeTokens(endOffset)
      this.#outputOffset = endOffset
      bitReader.checkNotOverrun()
    }
    if (this.#outputOffset === this.#blockEnd && bitReader.hasBytes) this.#skipPadding()
  }

  /** A stored block of odd size is followed by one padding byte, in the same frame or the next. */
  #skipPadding(): void {
    if (this.#hasPendingPadding) this.#bitReader.readBytes(1)
    this.#hasPendingPadding = false
  }

  #startBlock(): void {
    const bitReader = this.#bitReader
    this.#skipPadding()
    this.#blockType = bitReader.readBits(3)
    const blockSize = (bitReader.readBits(16) << 8) | bitReader.readBits(8)
    if (blockSize === 0 || this.#blockType < BlockType.Verbatim || this.#blockType > BlockType.Stored) {
      throw createCorruptLzxError(`a block has type ${this.#blockType} and size ${blockSize}`)
    }
    this.#blockEnd += blockSize
    if (this.#blockType === BlockType.Stored) {
      bitReader.alignToBytes()
      const offsets = new BinaryReader(bitReader.readBytes(12))
      this.#recentOffsets.set(offsets.readMany(3, () => offsets.readInt32()))
      this.#hasPendingPadding = blockSize % 2 === 1
      return
    }
    if (this.#blockType === BlockType.Aligned) this.#readFixedWidthLengths(this.#alignedOffsetTree, 3)
    this.#updateLengths(this.#mainTree.lengths.subarray(0, LITERAL_COUNT))
    this.#updateLengths(this.#mainTree.lengths.subarray(LITERAL_COUNT))
    this.#mainTree.buildTable()
    this.#updateLengths(this.#lengthTree.lengths)
    this.#lengthTree.buildTable()
  }

  #readFixedWidthLengths(table: HuffmanTable, bitsPerLength: number): void {
    for (let i = 0; i < table.lengths.length; i++) table.lengths[i] = this.#bitReader.readBits(bitsPerLength)
    table.buildTable()
  }

  /** Code lengths are stored as deltas, modulo 17, from those of the previous block. */
  #updateLengths(lengths: Uint8Array): void {
    const bitReader = this.#bitReader
    this.#readFixedWidthLengths(this.#pretree, 4)
    for (let position = 0; position < lengths.length; ) {
      const code = bitReader.readSymbol(this.#pretree)
      let runLength = 1
      let length = 0
      if (code === 17) runLength = 4 + bitReader.readBits(4)
      else if (code === 18) runLength = 20 + bitReader.readBits(5)
      else {
        if (code === 19) runLength = 4 + bitReader.readBits(1)
        length = (lengths[position] + 34 - (code === 19 ? bitReader.readSymbol(this.#pretree) : code)) % 17
      }
      lengths.fill(length, position, position + runLength)
      position += runLength
    }
  }

  #decodeTokens(endOffset: number): void {
    const { output } = this
    const bitReader = this.#bitReader
    const mainTree = this.#mainTree
    for (let position = this.#outputOffset; position < endOffset; ) {
      const symbol = bitReader.readSymbol(mainTree)
      if (symbol < LITERAL_COUNT) {
        output[position++] = symbol
        continue
      }
      const lengthHeader = symbol & 7
      const length = MIN_MATCH_LENGTH + lengthHeader + (lengthHeader === 7 ? bitReader.readSymbol(this.#lengthTree) : 0)
      const offset = this.#readOffset((symbol - LITERAL_COUNT) >> 3)
      if (offset < 1 || offset > position || position + length > endOffset)
        throw createCorruptLzxError(
          `the match at position ${position}, with offset ${offset} and length ${length}, is out of range`,
        )
      for (const end = position + length; position < end; position++) output[position] = output[position - offset]
    }
  }

  #readOffset(slot: number): number {
    const recentOffsets = this.#recentOffsets
    let offset: number
    if (slot < 3) {
      offset = recentOffsets[slot]
      recentOffsets[slot] = recentOffsets[0]
    } else {
      const bitReader = this.#bitReader
      const footerBits = (slot >> 1) - 1
      const footer =
        this.#blockType === BlockType.Aligned && footerBits >= 3
          ? (bitReader.readBits(footerBits - 3) << 3) | bitReader.readSymbol(this.#alignedOffsetTree)
          : bitReader.readBits(footerBits)
      offset = ((2 + (slot & 1)) << footerBits) + footer - 2
      recentOffsets[2] = recentOffsets[1]
      recentOffsets[1] = recentOffsets[0]
    }
    recentOffsets[0] = offset
    return offset
  }
}

/** Reads one LZX frame: 16-bit little-endian words, most significant bit first. */
class LzxBitReader {
  #bytes: Uint8Array = new Uint8Array(0)
  #position = 0
  /** The `#bitCount` unconsumed bits, left-aligned in a 32-bit integer. */
  #bitBuffer = 0
  #bitCount = 0

  startFrame(frame: Uint8Array): void {
    this.#bytes = frame
    this.#position = this.#bitBuffer = this.#bitCount = 0
  }

  /** Reads `count` bits, 0 to 16. */
  readBits(count: number): number {
    const bits = this.#peekBits() >> (16 - count)
    this.#consumeBits(count)
    return bits
  }

  readSymbol(table: HuffmanTable): number {
    const entry = table.findEntry(this.#peekBits())
    this.#consumeBits(entry & 31)
    return entry >> 5
  }

  /** Skips the 1 to 16 bits of padding before an uncompressed block. */
  alignToBytes(): void {
    this.readBits(this.#bitCount % 16 || 16)
    this.#position -= this.#bitCount >> 3
    this.#bitBuffer = this.#bitCount = 0
  }

  /** Whether the frame has unread bytes. Like `readBytes`, valid only after `alignToBytes`. */
  get hasBytes(): boolean {
    return this.#position < this.#bytes.length
  }

  readBytes(count: number): Uint8Array {
    this.#position += count
    this.checkNotOverrun()
    return this.#bytes.subarray(this.#position - count, this.#position)
  }

  /** `#peekBits` reads zeros past the end of the frame. Throws if any of those bits were consumed. */
  checkNotOverrun(): void {
    if (this.#position * 8 - this.#bitCount > this.#bytes.length * 8)
      throw createCorruptLzxError(`a frame is truncated after ${this.#bytes.length} bytes`)
  }

  #peekBits(): number {
    if (this.#bitCount < 16) {
      const position = this.#position
      const word = position + 1 < this.#bytes.length ? this.#bytes[position] | (this.#bytes[position + 1] << 8) : 0
      this.#bitBuffer |= word << (16 - this.#bitCount)
      this.#bitCount += 16
      this.#position = position + 2
    }
    return this.#bitBuffer >>> 16
  }

  #consumeBits(count: number): void {
    this.#bitBuffer <<= count
    this.#bitCount -= count
  }
}

const MAX_CODE_LENGTH = 16

/** A decoding table for the canonical Huffman code that `lengths` defines. */
class HuffmanTable {
  /** Each symbol's code length in bits, or 0 for an unused symbol. Call `buildTable` after a change. */
  readonly lengths: Uint8Array
  readonly #fastBits: number
  /** Indexed by the first `#fastBits` bits: the entry of a code of at most that length, or 0. */
  readonly #fastEntries: Uint16Array
  /** Indexed by code length: the exclusive upper bound of the codes of that length, left-aligned in 16 bits. */
  readonly #codeLimits = new Int32Array(MAX_CODE_LENGTH + 1)
  /** Indexed by code length: the index of the first symbol of that length in `#sortedSymbols`. */
  readonly #startIndices = new Int32Array(MAX_CODE_LENGTH + 2)
  readonly #sortedSymbols: Uint16Array

  constructor(symbolCount: number, fastBits: number) {
    this.lengths = new Uint8Array(symbolCount)
    this.#sortedSymbols = new Uint16Array(symbolCount)
    this.#fastBits = fastBits
    this.#fastEntries = new Uint16Array(1 << fastBits)
  }

  buildTable(): void {
    const { lengths } = this
    const startIndices = this.#startIndices.fill(0)
    for (const length of lengths) if (length > 0) startIndices[length + 1]++
    for (let length = 1; length <= MAX_CODE_LENGTH; length++) {
      this.#codeLimits[length] = this.#codeLimits[length - 1] + (startIndices[length + 1] << (MAX_CODE_LENGTH - length))
      startIndices[length + 1] += startIndices[length]
    }
    if (this.#codeLimits[MAX_CODE_LENGTH] > 1 << MAX_CODE_LENGTH)
      throw createCorruptLzxError('a Huffman table is oversubscribed')

    this.#fastEntries.fill(0)
    const nextIndices = startIndices.slice()
    lengths.forEach((length, symbol) => {
      if (length === 0) return
      const index = nextIndices[length]++
      this.#sortedSymbols[index] = symbol
      if (length > this.#fastBits) return
      const entryCount = 1 << (this.#fastBits - length)
      const firstIndex =
        (this.#codeLimits[length - 1] >> (MAX_CODE_LENGTH - this.#fastBits)) +
        (index - startIndices[length]) * entryCount
      this.#fastEntries.fill((symbol << 5) | length, firstIndex, firstIndex + entryCount)
    })
  }

  /** Returns `(symbol << 5) | length` for the code in the high bits of the 16-bit `peekedBits`. */
  findEntry(peekedBits: number): number {
    return this.#fastEntries[peekedBits >> (MAX_CODE_LENGTH - this.#fastBits)] || this.#findLongEntry(peekedBits)
  }

  #findLongEntry(peekedBits: number): number {
    for (let length = this.#fastBits + 1; length <= MAX_CODE_LENGTH; length++) {
      if (peekedBits >= this.#codeLimits[length]) continue
      const rank = (peekedBits - this.#codeLimits[length - 1]) >> (MAX_CODE_LENGTH - length)
      return (this.#sortedSymbols[this.#startIndices[length] + rank] << 5) | length
    }
    throw createCorruptLzxError(`no Huffman code matches the bits 0x${peekedBits.toString(16)}`)
  }
}

function createCorruptLzxError(reason: string): Error {
  return new InvalidDataException(`the LZX data is corrupt: ${reason}`)
}
