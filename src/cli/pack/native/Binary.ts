import { readFileSync } from 'node:fs'

/** The header of an ELF, PE or Mach-O executable or shared library. */
export interface Binary {
  /** A value of `process.platform`. Every ELF file is reported as `linux`. */
  readonly platform: 'linux' | 'win32' | 'darwin'
  /** Values of `process.arch`, or `other`. A universal Mach-O file has several. */
  readonly architectures: readonly string[]
  /** The libraries that the loader needs, as the file names them. Weak and delay-loaded imports are omitted. */
  readonly libraries: readonly string[]
  /** The minor number of the latest glibc 2 symbol version that an ELF file refers to, or 0. */
  readonly glibcMinorVersion?: number
}

const ELF_MACHINES: Record<number, string> = { 3: 'ia32', 40: 'arm', 62: 'x64', 183: 'arm64' }
const PT_LOAD = 1
const PT_DYNAMIC = 2
const DT_NEEDED = 1
const DT_STRTAB = 5
const DT_STRSZ = 10
const DT_RPATH = 15
const DT_RUNPATH = 29

const PE_MACHINES: Record<number, string> = { 332: 'ia32', 34404: 'x64', 43620: 'arm64' }
const PE32_PLUS_MAGIC = 0x20b
const PE_SECTION_HEADER_SIZE = 40
const PE_IMPORT_DESCRIPTOR_SIZE = 20

const MACH_O_CPUS: Record<number, string> = { 16777223: 'x64', 16777228: 'arm64' }
const MACH_O_MAGIC = 0xfeedfacf
const UNIVERSAL_MAGIC = 0xcafebabe
const LC_LOAD_DYLIB = 0xc

/** Bounds the work that a corrupt file causes. */
const MAX_NAME_LENGTH = 1024
const MAX_SLICE_COUNT = 16

/** See `parseBinary`. */
export function readBinary(file: string): Binary | undefined {
  return parseBinary(readFileSync(file))
}

/** Returns undefined if `bytes` has another format, or is truncated or corrupt. */
export function parseBinary(bytes: Buffer): Binary | undefined {
  try {
    if (bytes.toString('latin1', 0, 4) === '\x7fELF') return parseElf(bytes)
    if (bytes.toString('latin1', 0, 2) === 'MZ') {
      const { machine, imports } = parsePe(bytes)
      const libraries = imports.map(({ name }) => name)
      return { platform: 'win32', architectures: [PE_MACHINES[machine] ?? 'other'], libraries }
    }
    return parseMachO(bytes)
  } catch (error) {
    // `Buffer` throws this for a read outside the file.
    if (error instanceof RangeError) return undefined
    throw error
  }
}

/**
 * Returns a copy of a 64-bit ELF file whose DT_RUNPATH is a DT_RPATH. The loader then also searches that path for the
 * indirect dependencies of the file.
 */
export function convertRunpathToRpath(bytes: Buffer): Buffer {
  const copy = Buffer.from(bytes)
  for (const { tag, offset } of parseDynamicSection(bytes).entries) {
    if (tag === DT_RUNPATH) copy.writeUInt32LE(DT_RPATH, offset)
  }
  return copy
}

/** Returns a copy of a PE file that imports from `newName` and not `oldName`, or undefined if `newName` does not fit. */
export function renamePeImport(bytes: Buffer, oldName: string, newName: string): Buffer | undefined {
  const { imports, paddingOffset, headerSize } = parsePe(bytes)
  // The headers are mapped at address 0, so an offset in their padding is also a relative virtual address.
  const padding = bytes.subarray(paddingOffset, Math.min(headerSize, paddingOffset + newName.length + 1))
  if (padding.length <= newName.length || padding.some((byte) => byte !== 0)) return undefined
  const copy = Buffer.from(bytes)
  copy.write(newName, paddingOffset, 'latin1')
  for (const { name, nameFieldOffset } of imports) {
    if (name.toLowerCase() === oldName) copy.writeUInt32LE(paddingOffset, nameFieldOffset)
  }
  return copy
}

function parseElf(bytes: Buffer): Binary {
  const architectures = [ELF_MACHINES[bytes.readUInt16LE(18)] ?? 'other']
  const is64BitLittleEndian = bytes[4] === 2 && bytes[5] === 1
  if (!is64BitLittleEndian) return { platform: 'linux', architectures, libraries: [] }
  const { entries, strings } = parseDynamicSection(bytes)
  const libraries = entries.filter(({ tag }) => tag === DT_NEEDED).map(({ value }) => readName(strings, value))
  const versions = [...strings.toString('latin1').matchAll(/\0GLIBC_2\.(\d+)/g)]
  const glibcMinorVersion = versions.reduce((maximum, match) => Math.max(maximum, Number(match[1])), 0)
  return { platform: 'linux', architectures, libraries, glibcMinorVersion }
}

function parseDynamicSection(bytes: Buffer) {
  const readUint64 = (offset: number) => Number(bytes.readBigUInt64LE(offset))
  const segments = Array.from({ length: bytes.readUInt16LE(56) }, (_, index) => {
    const header = readUint64(32) + index * bytes.readUInt16LE(54)
    const [offset, address, size] = [8, 16, 32].map((field) => readUint64(header + field))
    return { type: bytes.readUInt32LE(header), offset, address, size }
  })
  const dynamic = segments.find(({ type }) => type === PT_DYNAMIC)
  const entries: { tag: number; value: number; offset: number }[] = []
  if (!dynamic) return { entries, strings: Buffer.alloc(0) }
  for (let offset = dynamic.offset; readUint64(offset) !== 0; offset += 16) {
    entries.push({ tag: readUint64(offset), value: readUint64(offset + 8), offset })
  }
  const getValue = (tag: number) => entries.find((entry) => entry.tag === tag)?.value ?? 0
  const loadSegments = segments.filter(({ type }) => type === PT_LOAD)
  const stringsOffset = toFileOffset(loadSegments, getValue(DT_STRTAB))
  return { entries, strings: bytes.subarray(stringsOffset, stringsOffset + getValue(DT_STRSZ)) }
}

function parsePe(bytes: Buffer) {
  const signatureOffset = bytes.readUInt32LE(0x3c)
  if (bytes.toString('latin1', signatureOffset, signatureOffset + 4) !== 'PE\0\0') throw new RangeError('no PE header')
  const optionalHeader = signatureOffset + 24
  const sectionTable = optionalHeader + bytes.readUInt16LE(signatureOffset + 20)
  const sections = Array.from({ length: bytes.readUInt16LE(signatureOffset + 6) }, (_, index) => {
    const header = sectionTable + index * PE_SECTION_HEADER_SIZE
    const [address, size, offset] = [12, 16, 20].map((field) => bytes.readUInt32LE(header + field))
    return { address, size, offset }
  })
  const headerSize = bytes.readUInt32LE(optionalHeader + 60)
  const regions = [...sections, { address: 0, offset: 0, size: headerSize }]
  const dataDirectories = optionalHeader + (bytes.readUInt16LE(optionalHeader) === PE32_PLUS_MAGIC ? 112 : 96)
  const importTableAddress = bytes.readUInt32LE(dataDirectories + 8)
  const imports: { name: string; nameFieldOffset: number }[] = []
  if (importTableAddress !== 0) {
    const firstOffset = toFileOffset(regions, importTableAddress) + 12
    for (let offset = firstOffset; bytes.readUInt32LE(offset) !== 0; offset += PE_IMPORT_DESCRIPTOR_SIZE) {
      const name = readName(bytes, toFileOffset(regions, bytes.readUInt32LE(offset)))
      imports.push({ name, nameFieldOffset: offset })
    }
  }
  const paddingOffset = sectionTable + sections.length * PE_SECTION_HEADER_SIZE
  return { machine: bytes.readUInt16LE(signatureOffset + 4), imports, paddingOffset, headerSize }
}

function parseMachO(bytes: Buffer): Binary | undefined {
  const isUniversal = bytes.readUInt32BE(0) === UNIVERSAL_MAGIC
  const sliceCount = isUniversal ? bytes.readUInt32BE(4) : 1
  if (sliceCount === 0 || sliceCount > MAX_SLICE_COUNT) return undefined
  const architectures: string[] = []
  const libraries = new Set<string>()
  for (let sliceIndex = 0; sliceIndex < sliceCount; sliceIndex++) {
    const header = isUniversal ? bytes.readUInt32BE(16 + 20 * sliceIndex) : 0
    if (bytes.readUInt32LE(header) !== MACH_O_MAGIC) continue
    architectures.push(MACH_O_CPUS[bytes.readUInt32LE(header + 4)] ?? 'other')
    for (let offset = header + 32, count = bytes.readUInt32LE(header + 16); count > 0; count--) {
      if (bytes.readUInt32LE(offset) === LC_LOAD_DYLIB) {
        libraries.add(readName(bytes, offset + bytes.readUInt32LE(offset + 8)))
      }
      const commandSize = bytes.readUInt32LE(offset + 4)
      if (commandSize < 8) return undefined
      offset += commandSize
    }
  }
  return architectures.length > 0 ? { platform: 'darwin', architectures, libraries: [...libraries] } : undefined
}

function toFileOffset(regions: readonly { address: number; offset: number; size: number }[], address: number): number {
  const region = regions.find((region) => address >= region.address && address < region.address + region.size)
  if (!region) throw new RangeError(`address ${address} is not mapped`)
  return address - region.address + region.offset
}

function readName(bytes: Buffer, offset: number): string {
  const length = bytes.subarray(offset, offset + MAX_NAME_LENGTH).indexOf(0)
  if (length < 0) throw new RangeError(`the name at offset ${offset} is not terminated`)
  return bytes.toString('utf8', offset, offset + length)
}
