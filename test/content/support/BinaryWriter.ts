/** Builds little-endian binary fixtures, as .NET's BinaryWriter would write them. */
export class BinaryWriter {
  readonly #chunks: Uint8Array[] = []

  writeBytes(...parts: (Uint8Array | readonly number[] | string | BinaryWriter)[]): this {
    for (const part of parts) {
      if (part instanceof BinaryWriter) this.#chunks.push(part.toBuffer())
      else this.#chunks.push(typeof part === 'string' ? Buffer.from(part, 'latin1') : Buffer.from(part))
    }
    return this
  }

  writeU8(...values: number[]): this {
    return this.writeBytes(values)
  }

  writeU16(...values: number[]): this {
    return this.writeBytes(new Uint8Array(Uint16Array.from(values).buffer))
  }

  writeI32(...values: number[]): this {
    return this.writeBytes(new Uint8Array(Int32Array.from(values).buffer))
  }

  writeI64(...values: bigint[]): this {
    return this.writeBytes(new Uint8Array(BigInt64Array.from(values).buffer))
  }

  writeF32(...values: number[]): this {
    return this.writeBytes(new Uint8Array(Float32Array.from(values).buffer))
  }

  writeVarint(value: number): this {
    return value < 128 ? this.writeU8(value) : this.writeU8((value & 127) | 128).writeVarint(value >>> 7)
  }

  writeStrings(...texts: string[]): this {
    for (const text of texts) this.writeVarint(Buffer.byteLength(text)).writeBytes(Buffer.from(text))
    return this
  }

  /** Writes the 32-bit length of `bytes`, and then `bytes`. */
  writeSizedBytes(bytes: Uint8Array | readonly number[]): this {
    return this.writeI32(bytes.length).writeBytes(bytes)
  }

  toBuffer(): Buffer {
    return Buffer.concat(this.#chunks)
  }
}

export function createWriter(): BinaryWriter {
  return new BinaryWriter()
}
