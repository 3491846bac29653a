// Generates minimal executables and libraries: valid headers and import tables, and no code.

export interface BinaryOptions {
  /** A value of `process.arch`: `x64` or `arm64`. */
  readonly arch: string
  readonly libraries?: readonly string[]
  /** Text that the file contains, such as a symbol's name. */
  readonly text?: string
}

/** Creates a binary in the format of `platform`, a value of `process.platform`. */
export function createBinary(platform: string, options: BinaryOptions): Buffer {
  if (platform === 'win32') return createPe(options)
  return platform === 'darwin' ? createMachO(options) : createElf(options)
}

/** Combines Mach-O files into a universal file. */
export function createUniversalBinary(slices: readonly Buffer[]): Buffer {
  const header = Buffer.alloc(8 + 20 * slices.length)
  header.writeUInt32BE(0xcafebabe, 0)
  header.writeUInt32BE(slices.length, 4)
  let offset = header.length
  for (const [index, slice] of slices.entries()) {
    header.writeUInt32BE(slice.readUInt32LE(4), 8 + 20 * index)
    header.writeUInt32BE(offset, 16 + 20 * index)
    header.writeUInt32BE(slice.length, 20 + 20 * index)
    offset += slice.length
  }
  return Buffer.concat([header, ...slices])
}

function writeUint32s(bytes: Buffer, valuesByOffset: Record<number, number>, baseOffset = 0): void {
  for (const [offset, value] of Object.entries(valuesByOffset)) bytes.writeUInt32LE(value, baseOffset + Number(offset))
}

function createElf({ arch, libraries = [], text = '' }: BinaryOptions): Buffer {
  const [loadAddress, dynamicOffset, stringsOffset] = [0x10000, 176, 512]
  const strings = `\0${[...libraries, '$ORIGIN', text].join('\0')}\0`
  const bytes = Buffer.alloc(stringsOffset + strings.length)
  bytes.write('\x7fELF\x02\x01\x01', 'latin1')
  writeUint32s(bytes, { 16: 3 | ((arch === 'x64' ? 62 : 183) << 16), 20: 1, 32: 64, 52: 64 | (56 << 16), 56: 2 })
  writeUint32s(bytes, { 0: 1, 16: loadAddress, 32: bytes.length, 40: bytes.length }, 64)
  writeUint32s(
    bytes,
    { 0: 2, 8: dynamicOffset, 16: loadAddress + dynamicOffset, 32: stringsOffset - dynamicOffset },
    120,
  )
  const entries = [
    ...libraries.map((library) => [1, strings.indexOf(`\0${library}\0`) + 1]),
    [29, strings.indexOf('$ORIGIN')],
    [5, loadAddress + stringsOffset],
    [10, strings.length],
  ]
  for (const [index, [tag, value]] of entries.entries())
    writeUint32s(bytes, { 0: tag, 8: value }, dynamicOffset + 16 * index)
  bytes.write(strings, stringsOffset)
  return bytes
}

function createPe({ arch, libraries = [], text = '' }: BinaryOptions): Buffer {
  const [headerSize, sectionAddress, sectionSize, stringsOffset] = [0x400, 0x1000, 0x400, 0x100]
  const bytes = Buffer.alloc(headerSize + sectionSize)
  bytes.write('MZ')
  bytes.write('PE', 0x80)
  writeUint32s(bytes, { 60: 0x80, 132: (arch === 'x64' ? 0x8664 : 0xaa64) | (1 << 16), 148: 240 | (0x22 << 16) })
  const optionalHeader = 0x98
  const consoleSubsystem = 3
  writeUint32s(
    bytes,
    { 0: 0x20b, 32: 0x1000, 36: 0x200, 56: 0x2000, 60: headerSize, 68: consoleSubsystem },
    optionalHeader,
  )
  writeUint32s(bytes, { 108: 16, 120: sectionAddress, 124: 20 * (libraries.length + 1) }, optionalHeader)
  bytes.write('.rdata', optionalHeader + 240)
  writeUint32s(bytes, { 8: sectionSize, 12: sectionAddress, 16: sectionSize, 20: headerSize }, optionalHeader + 240)
  const strings = `\0${[...libraries, text].join('\0')}\0`
  for (const [index, library] of libraries.entries()) {
    const nameAddress = sectionAddress + stringsOffset + strings.indexOf(`\0${library}\0`) + 1
    bytes.writeUInt32LE(nameAddress, headerSize + 20 * index + 12)
  }
  bytes.write(strings, headerSize + stringsOffset)
  return bytes
}

function createMachO({ arch, libraries = [], text = '' }: BinaryOptions): Buffer {
  const commands = libraries.map((library) => {
    const command = Buffer.alloc(24 + 8 * Math.ceil((library.length + 1) / 8))
    writeUint32s(command, { 0: 0xc, 4: command.length, 8: 24 })
    command.write(library, 24)
    return command
  })
  const header = Buffer.alloc(32)
  const cpuType = arch === 'x64' ? 0x1000007 : 0x100000c
  writeUint32s(header, { 0: 0xfeedfacf, 4: cpuType, 12: 2, 16: commands.length, 20: Buffer.concat(commands).length })
  return Buffer.concat([header, ...commands, Buffer.from(text)])
}
