import lz4 from 'lz4js'
import { type BinaryWriter, createWriter } from './BinaryWriter.ts'
import { compressLzx } from './compressLzx.ts'

export interface XnbOptions {
  readonly compression?: 'lzx' | 'lz4'
  readonly platform?: string
  readonly sharedResourceCount?: number
}

export const COMPRESSIONS = [undefined, 'lzx', 'lz4'] as const
const HEADER_BYTES = 10

/** Returns the full name of an XNA reader, as in `getReaderName('List', 'System.Int32')`. */
export function getReaderName(readerKind: string, ...typeArguments: string[]): string {
  const typeArgumentSuffix = `\`${typeArguments.length}[${typeArguments.map((type) => `[${type}, Some.Assembly, Version=4.0.0.0]`).join(',')}]`
  return `Microsoft.Xna.Framework.Content.${readerKind}Reader${typeArguments.length > 0 ? typeArgumentSuffix : ''}`
}

/** Creates an .xnb file whose main object is `body`, to be read by `readerNames[0]`. */
export function createXnb(readerNames: readonly string[], body: BinaryWriter, options: XnbOptions = {}): Buffer {
  const { compression, platform = 'w', sharedResourceCount = 0 } = options
  const readerTable = createWriter().writeVarint(readerNames.length)
  for (const name of readerNames) readerTable.writeStrings(name).writeI32(0)
  const payload = readerTable.writeVarint(sharedResourceCount).writeU8(1).writeBytes(body).toBuffer()
  return createContainer(payload, platform, compression)
}

/** Returns `file` with its payload compressed, or `file` itself if the payload is already compressed. */
export function compressXnb(file: Uint8Array, compression: XnbOptions['compression']): Uint8Array {
  return file[5] === 0 ? createContainer(file.subarray(HEADER_BYTES), String.fromCharCode(file[3]), compression) : file
}

function createContainer(payload: Uint8Array, platform: string, compression: XnbOptions['compression']): Buffer {
  const compressPayload = compression === 'lzx' ? compressLzx : compressLz4
  const storedBytes = compression
    ? createWriter().writeI32(payload.length).writeBytes(compressPayload(payload)).toBuffer()
    : payload
  const flags = compression ? { lzx: 0x80, lz4: 0x40 }[compression] : 0
  return createWriter()
    .writeBytes('XNB', platform)
    .writeU8(5, flags)
    .writeI32(HEADER_BYTES + storedBytes.length)
    .writeBytes(storedBytes)
    .toBuffer()
}

function compressLz4(payload: Uint8Array): Uint8Array {
  const block = new Uint8Array(lz4.compressBound(payload.length))
  const compressedLength = lz4.compressBlock(payload, block, 0, payload.length, new Uint32Array(1 << 16))
  if (compressedLength > 0) return block.subarray(0, compressedLength)
  // lz4js writes nothing if it finds no match. The block is then one run of literals; every payload has 15 or more.
  const extraLength = payload.length - 15
  return Uint8Array.of(0xf0, ...Array(Math.floor(extraLength / 255)).fill(255), extraLength % 255, ...payload)
}

export function createTextureBody(
  format: number,
  width: number,
  height: number,
  ...levels: (number[] | Uint8Array)[]
): BinaryWriter {
  return levels.reduce(
    (body, level) => body.writeSizedBytes(level),
    createWriter().writeI32(format, width, height, levels.length),
  )
}

/** Creates a font with the glyphs "A" and "é" (the default character), each `glyphWidth` pixels wide. */
export function createFontXnb(glyphWidth = 2): Buffer {
  const xnaNamespace = 'Microsoft.Xna.Framework'
  const listReaderNames = [`${xnaNamespace}.Rectangle`, 'System.Char', `${xnaNamespace}.Vector3`].map((type) =>
    getReaderName('List', type),
  )
  const body = createWriter()
    .writeU8(2)
    .writeBytes(createTextureBody(0, 4, 2, Array(32).fill(255)))
  body.writeU8(3).writeI32(2, 0, 0, 2, 2, 2, 0, 2, 2).writeU8(3).writeI32(2, 0, 0, 2, 2, 0, 0, 2, 2)
  body
    .writeU8(4)
    .writeI32(2)
    .writeBytes(Buffer.from('Aé'))
    .writeI32(5)
    .writeF32(1)
    .writeU8(5)
    .writeI32(2)
    .writeF32(0, glyphWidth, 0, 0, glyphWidth, 0)
  return createXnb(
    [getReaderName('SpriteFont'), getReaderName('Texture2D'), ...listReaderNames],
    body.writeU8(1).writeBytes(Buffer.from('é')),
  )
}

/** A WAVEFORMATEX for 16-bit mono at 8000 Hz. */
export const PCM_FORMAT = createWriter().writeU16(1, 1).writeI32(8000, 16_000).writeU16(2, 16, 0).toBuffer()

export function createSilentWav(frameCount: number): Buffer {
  const body = createWriter()
    .writeBytes('WAVEfmt ')
    .writeSizedBytes(PCM_FORMAT)
    .writeBytes('data')
    .writeSizedBytes(new Uint8Array(2 * frameCount))
  return createWriter().writeBytes('RIFF').writeSizedBytes(body.toBuffer()).toBuffer()
}
