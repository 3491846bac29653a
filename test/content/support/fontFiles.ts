import { readFileSync } from 'node:fs'
import { deflateSync } from 'node:zlib'
import { encodePng } from '../../support/codecs.ts'

export const DEFAULT_TTF = readFileSync(
  new URL('../../../src/formats/font/default/LiberationSans-Regular.ttf', import.meta.url),
)

type Tables = Record<string, Buffer | undefined>

export function encodeUint16s(...values: number[]): Buffer {
  return Buffer.from(Uint16Array.from(values).buffer).swap16()
}

function encodeUint32s(...values: number[]): Buffer {
  return Buffer.from(Uint32Array.from(values).buffer).swap32()
}

function padToFourBytes(bytes: Buffer): Buffer {
  return Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3)])
}

/** Returns the default face's tables with `changes` applied. An `undefined` entry removes that table. */
export function getTables(changes: Tables = {}): [string, Buffer][] {
  const tables: Tables = {}
  for (let offset = 12; offset < 12 + 16 * DEFAULT_TTF.readUInt16BE(4); offset += 16) {
    tables[DEFAULT_TTF.toString('latin1', offset, offset + 4)] = DEFAULT_TTF.subarray(
      DEFAULT_TTF.readUInt32BE(offset + 8),
    ).subarray(0, DEFAULT_TTF.readUInt32BE(offset + 12))
  }
  return Object.entries({ ...tables, ...changes }).filter((entry): entry is [string, Buffer] => entry[1] !== undefined)
}

/** Creates a TrueType file. `start` is its byte offset in a collection. */
export function createSfnt(changes: Tables, start = 0): Buffer {
  const tables = getTables(changes)
  let end = start + 12 + 16 * tables.length
  const entries = tables.flatMap(([tag, bytes]) => {
    const offset = end
    end += padToFourBytes(bytes).length
    return [Buffer.from(tag), encodeUint32s(0, offset, bytes.length)]
  })
  return Buffer.concat([
    encodeUint16s(1, 0, tables.length, 0, 0, 0),
    ...entries,
    ...tables.map(([, bytes]) => padToFourBytes(bytes)),
  ])
}

export function createCollection(firstFaceTables: Tables, secondFaceTables: Tables): Buffer {
  const face = createSfnt(firstFaceTables, 20)
  return Buffer.concat([
    Buffer.from('ttcf'),
    encodeUint32s(0x10000, 2, 20, 20 + face.length),
    face,
    createSfnt(secondFaceTables, 20 + face.length),
  ])
}

export function createWoff(): Buffer {
  const tables = getTables().map(([tag, bytes]) => ({
    tag,
    bytes,
    storedBytes: bytes.length > 999 ? deflateSync(bytes) : bytes,
  }))
  let end = 44 + 20 * tables.length
  const entries = tables.flatMap(({ tag, bytes, storedBytes }) => {
    const offset = end
    end += padToFourBytes(storedBytes).length
    return [Buffer.from(tag), encodeUint32s(offset, storedBytes.length, bytes.length, 0)]
  })
  const header = [
    Buffer.from('wOFF'),
    encodeUint32s(0x10000, end),
    encodeUint16s(tables.length, 0),
    encodeUint32s(createSfnt({}).length),
    Buffer.alloc(24),
  ]
  return Buffer.concat([...header, ...entries, ...tables.map(({ storedBytes }) => padToFourBytes(storedBytes))])
}

/** Creates tables that set `family`, `weight` and `lineSpacingEms`, by which a test identifies the face. */
export function createIdentityTables(family: string, weight: number, lineSpacingEms: number): Tables {
  const originalTables = Object.fromEntries(getTables())
  const [os2, hhea] = [Buffer.from(originalTables['OS/2']), Buffer.from(originalTables.hhea)]
  os2.writeUInt16BE(weight, 4)
  hhea.set(encodeUint16s(2048 * lineSpacingEms, 0, 0), 4)
  const name = Buffer.concat([
    encodeUint16s(0, 1, 18, 3, 1, 0x409, 1, 2 * family.length, 0),
    Buffer.from(family, 'utf16le').swap16(),
  ])
  return { 'OS/2': os2, hhea, name }
}

export function createSpriteFontXml(name: string, extraElements = ''): string {
  return `<?xml version="1.0" encoding="utf-8"?>
<XnaContent xmlns:Graphics="Microsoft.Xna.Framework.Content.Pipeline.Graphics">
  <Asset Type="Graphics:FontDescription">
    <FontName>${name}</FontName>
    ${extraElements}
    <Size>12</Size>
    <!-- <DefaultCharacter>#</DefaultCharacter> -->
    <CharacterRegions>
      <CharacterRegion>
        <Start>&#32;</Start>
        <End>&#126;</End>
      </CharacterRegion>
    </CharacterRegions>
  </Asset>
</XnaContent>
`
}

const PALETTE: Record<string, number[]> = {
  m: [255, 0, 255, 255],
  w: [255, 255, 255, 255],
  k: [0, 0, 0, 255],
  r: [255, 0, 0, 255],
  h: [255, 255, 255, 128],
  '.': [0, 0, 0, 0],
}

/** Creates a PNG from `rows`, which have one key of `PALETTE` per pixel. */
export function createPng(...rows: string[]): Uint8Array {
  const pixels = Uint8Array.from([...rows.join('')].flatMap((letter) => PALETTE[letter]))
  return encodePng({ width: rows[0].length, height: rows.length, pixels })
}
