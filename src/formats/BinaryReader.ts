import { InvalidDataException } from '../core/errors.ts'
import { createView } from './binary.ts'

/** Reads little-endian values as .NET's `BinaryReader` does. Reading past the end throws `InvalidDataException`. */
export class BinaryReader {
  readonly #bytes: Uint8Array
  readonly #view: DataView
  #textDecoder: InstanceType<typeof TextDecoder> | undefined
  #position = 0

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes
    this.#view = createView(bytes)
  }

  /** The number of unread bytes. */
  get remaining(): number {
    return this.#bytes.length - this.#position
  }

  /** Reads one byte, and returns whether it is nonzero. */
  readBoolean(): boolean {
    return this.readByte() !== 0
  }

  /** Reads an unsigned 8-bit integer. */
  readByte(): number {
    return this.#bytes[this.#advancePosition(1)]
  }

  /** Reads a signed 8-bit integer. */
  readSByte(): number {
    return this.#view.getInt8(this.#advancePosition(1))
  }

  /** Reads a signed 16-bit integer. */
  readInt16(): number {
    return this.#view.getInt16(this.#advancePosition(2), true)
  }

  /** Reads an unsigned 16-bit integer. */
  readUInt16(): number {
    return this.#view.getUint16(this.#advancePosition(2), true)
  }

  /** Reads a signed 32-bit integer. */
  readInt32(): number {
    return this.#view.getInt32(this.#advancePosition(4), true)
  }

  /** Reads an unsigned 32-bit integer. */
  readUInt32(): number {
    return this.#view.getUint32(this.#advancePosition(4), true)
  }

  /** Reads a signed 64-bit integer. */
  readInt64(): bigint {
    return this.#view.getBigInt64(this.#advancePosition(8), true)
  }

  /** Reads an unsigned 64-bit integer. */
  readUInt64(): bigint {
    return this.#view.getBigUint64(this.#advancePosition(8), true)
  }

  /** Reads a 32-bit float. */
  readSingle(): number {
    return this.#view.getFloat32(this.#advancePosition(4), true)
  }

  /** Reads a 64-bit float. */
  readDouble(): number {
    return this.#view.getFloat64(this.#advancePosition(8), true)
  }

  /** Reads a 128-bit .NET decimal, rounded to the nearest `number`. */
  readDecimal(): number {
    const mantissa = this.readUInt64() | (BigInt(this.readUInt32()) << 64n)
    const flags = this.readInt32()
    return Number(`${flags < 0 ? '-' : ''}${mantissa}e-${(flags >> 16) & 0xff}`)
  }

  /** Reads a variable-length integer: 7 bits per byte, least significant first. */
  read7BitEncodedInt(): number {
    let value = 0
    for (let shift = 0; shift < 35; shift += 7) {
      const byte = this.readByte()
      value |= (byte & 0x7f) << shift
      if (byte < 0x80) return value
    }
    throw new InvalidDataException(
      `the data is corrupt: the 7-bit encoded integer that ends at offset ${this.#position} exceeds 5 bytes`,
    )
  }

  /** Reads one UTF-8 character. */
  readChar(): string {
    const leadingOnes = Math.clz32(~(this.#bytes[this.#position] << 24))
    return this.#readText(Math.max(leadingOnes, 1))
  }

  /** Reads a UTF-8 string that is prefixed with its 7-bit encoded length in bytes. */
  readString(): string {
    return this.#readText(this.read7BitEncodedInt())
  }

  /** Reads `count` bytes. The result is a view of the input, not a copy. */
  readBytes(count: number): Uint8Array {
    return new Uint8Array(this.#bytes.buffer, this.#bytes.byteOffset + this.#advancePosition(count), count)
  }

  /** Calls `readItem` `count` times. Throws first if `count` exceeds `remaining`, as a corrupt count may. */
  readMany<T>(count: number, readItem: (index: number) => T): T[] {
    this.#checkRemaining(count)
    const items: T[] = []
    for (let index = 0; index < count; index++) items.push(readItem(index))
    return items
  }

  #readText(byteCount: number): string {
    this.#textDecoder ??= new TextDecoder('utf-8', { ignoreBOM: true })
    return this.#textDecoder.decode(this.readBytes(byteCount))
  }

  /** Advances the position by `count` bytes, and returns the previous position. */
  #advancePosition(count: number): number {
    this.#checkRemaining(count)
    this.#position += count
    return this.#position - count
  }

  #checkRemaining(count: number): void {
    if (count >= 0 && count <= this.remaining) return
    throw new InvalidDataException(
      `the data is truncated or corrupt: cannot read ${count} bytes at offset ${this.#position} of ${this.#bytes.length}`,
    )
  }
}
