import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { requireLazily } from '../../../../native-platform/node/packageFiles.ts'
import { getErrorMessage, PlatformException } from '../../../core/errors.ts'
import { parseBinary, renamePeImport } from '../native/Binary.ts'
import { type PackFile, prefixPaths, readPackFile } from '../PackFile.ts'
import { DATA_DIRECTORY } from '../PackManifest.ts'
import { CLI_FILE, type Program, type ProgramOptions, parseVersionNumbers } from './Program.ts'

interface ResourceEntry {
  readonly type: string | number
  readonly id: string | number
  readonly bin: ArrayBuffer
}

interface PeFile {
  readonly newHeader: { readonly optionalHeader: { subsystem: number } }
  generate(): ArrayBuffer
}

interface VersionResource {
  setFileVersion(major: number, minor: number, patch: number, revision: number, lang: number): void
  setProductVersion(major: number, minor: number, patch: number, revision: number, lang: number): void
  setStringValues(language: typeof LANGUAGE, values: Record<string, string>): void
  outputToResourceEntries(entries: ResourceEntry[]): void
}

/** The used part of resedit. Its own declarations would add the DOM's globals to the whole project. */
interface Resedit {
  NtExecutable: { from(bytes: Uint8Array, options: { ignoreCert: boolean }): PeFile }
  NtExecutableResource: { from(file: PeFile): { entries: ResourceEntry[]; outputResource(file: PeFile): void } }
  Data: { RawIconItem: { from(png: Uint8Array, width: number, height: number, bitCount: number): object } }
  Resource: {
    IconGroupEntry: {
      replaceIconsForResource(entries: ResourceEntry[], id: number, lang: number, icons: object[]): void
    }
    VersionInfo: { create(lang: number, fixedInfo: Record<string, number>, strings: []): VersionResource }
  }
}

const START_FILE = 'start.cjs'
/** The script inside the executable. It can only load a file with `require`. */
const SEA_SCRIPT = `const executable = require('node:fs').realpathSync(process.execPath)
require('node:module').createRequire(executable)('./${DATA_DIRECTORY}/${START_FILE}')
`
/** `child_process.fork` starts the game's executable again, with an IPC channel and the module's path. */
const START_SCRIPT = `delete process.env.NODE_OPTIONS
if (process.send) {
  process.argv.splice(1, 1)
  process.argv[1] = require('node:path').resolve(process.argv[1])
  require('node:module').runMain()
} else {
  process.argv.splice(2, 0, '--packed')
  import('./${CLI_FILE}')
}
`

/** Node.js runs its NODE_SEA_BLOB resource if the character after this text in the executable is 1. */
const SEA_FUSE = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2:'
const SEA_MAGIC = 0x143da20
const SEA_FLAG_DISABLE_WARNING = 1
const SEA_SCRIPT_NAME = 'main.js'

const IMAGE_SUBSYSTEM_WINDOWS_GUI = 2
const RT_ICON = 3
const RT_RCDATA = 10
const RT_GROUP_ICON = 14
const RT_VERSION = 16
const VOS_NT_WINDOWS32 = 0x40004
const VFT_APP = 1
/** US English in UTF-16. */
const LANGUAGE = { lang: 1033, codepage: 1200 }
const ICON_SIZES = [16, 24, 32, 48, 64, 256]

/** node.exe as a single executable application with the game's resources, which opens no console window. */
export function createWindowsProgram(options: ProgramOptions): Program {
  const executable = `${options.fileName}.exe`
  const dataFiles = new Map<string, PackFile>([[START_FILE, { data: START_SCRIPT }]])
  for (const [path, file] of options.dataFiles) {
    dataFiles.set(path, path.endsWith('.node') ? linkAddon(path, file, executable) : file)
  }
  return {
    executable,
    dataDirectory: DATA_DIRECTORY,
    files: new Map([
      [executable, { data: createExecutable(executable, options), isExecutable: true }],
      ...prefixPaths(DATA_DIRECTORY, dataFiles),
    ]),
    instructions:
      `To play, run "${executable}". It needs the ${DATA_DIRECTORY} directory beside it, and no Node.js or npm.\n` +
      'The game opens no console. To read its output, redirect it to a file.',
  }
}

function createExecutable(executableName: string, options: ProgramOptions): Uint8Array {
  const { nodeFile, icon, target } = options
  const { Data, NtExecutable, NtExecutableResource, Resource }: Resedit = requireLazily('resedit')
  try {
    const bytes = readFileSync(nodeFile)
    const fuseOffset = bytes.indexOf(`${SEA_FUSE}0`)
    if (fuseOffset < 0) throw new Error('the file does not support single executable applications')
    bytes.write('1', fuseOffset + SEA_FUSE.length)
    // Any change invalidates the signature of Node.js, so the library removes it.
    const executable = NtExecutable.from(bytes, { ignoreCert: true })
    executable.newHeader.optionalHeader.subsystem = IMAGE_SUBSYSTEM_WINDOWS_GUI
    const resources = NtExecutableResource.from(executable)
    const replacedTypes: unknown[] = [RT_ICON, RT_GROUP_ICON, RT_VERSION]
    const entries = resources.entries.filter(({ type }) => !replacedTypes.includes(type))
    const blob = target.usesHostNode ? generateSeaBlob() : createSeaBlob()
    entries.push({ type: RT_RCDATA, id: 'NODE_SEA_BLOB', ...LANGUAGE, bin: new Uint8Array(blob).buffer })
    createVersionInfo(executableName, options).outputToResourceEntries(entries)
    if (icon) {
      const items = ICON_SIZES.map((size) => Data.RawIconItem.from(icon.encodePng(size), size, size, 32))
      Resource.IconGroupEntry.replaceIconsForResource(entries, 1, LANGUAGE.lang, items)
    }
    resources.entries = entries
    resources.outputResource(executable)
    return new Uint8Array(executable.generate())
  } catch (cause) {
    throw new PlatformException(`Cannot create ${executableName} from ${nodeFile}: ${getErrorMessage(cause)}.`, {
      cause,
    })
  }
}

function createVersionInfo(executableName: string, { title, version }: ProgramOptions): VersionResource {
  const { Resource }: Resedit = requireLazily('resedit')
  const [major, minor, patch] = parseVersionNumbers(version).map((value) => Math.min(value, 0xffff))
  const info = Resource.VersionInfo.create(LANGUAGE.lang, { fileOS: VOS_NT_WINDOWS32, fileType: VFT_APP }, [])
  info.setFileVersion(major, minor, patch, 0, LANGUAGE.lang)
  info.setProductVersion(major, minor, patch, 0, LANGUAGE.lang)
  info.setStringValues(LANGUAGE, {
    FileDescription: title,
    ProductName: title,
    OriginalFilename: executableName,
    ...(version && { FileVersion: version, ProductVersion: version }),
  })
  return info
}

/** The output of `generateSeaBlob` in `OFFICIAL_NODE`, which may not run on this host. The format varies by version. */
function createSeaBlob(): Buffer {
  // The last byte is 0 for `execArgvExtension: 'none'`, with which Node.js ignores NODE_OPTIONS.
  const header = Buffer.alloc(9)
  header.writeUInt32LE(SEA_MAGIC, 0)
  header.writeUInt32LE(SEA_FLAG_DISABLE_WARNING, 4)
  const strings = [SEA_SCRIPT_NAME, SEA_SCRIPT].flatMap((text) => {
    const length = Buffer.alloc(8)
    length.writeUInt32LE(Buffer.byteLength(text))
    return [length, Buffer.from(text)]
  })
  return Buffer.concat([header, ...strings])
}

/** Returns the resource in the format of the running Node.js. */
function generateSeaBlob(): Buffer {
  const cwd = mkdtempSync(join(tmpdir(), 'cna-run-sea-'))
  try {
    const config = { main: SEA_SCRIPT_NAME, output: 'blob', disableExperimentalSEAWarning: true }
    writeFileSync(join(cwd, SEA_SCRIPT_NAME), SEA_SCRIPT)
    writeFileSync(join(cwd, 'config.json'), JSON.stringify({ ...config, execArgvExtension: 'none' }))
    execFileSync(process.execPath, ['--experimental-sea-config', 'config.json'], { cwd, stdio: 'pipe' })
    return readFileSync(join(cwd, config.output))
  } finally {
    rmSync(cwd, { recursive: true, force: true })
  }
}

/** An addon from node-gyp finds the executable under any name. One from another toolchain may import node.exe. */
function linkAddon(path: string, file: PackFile, executableName: string): PackFile {
  const bytes = readPackFile(file)
  if (!parseBinary(bytes)?.libraries.some((library) => library.toLowerCase() === 'node.exe')) return file
  const data = /^[ -~]+$/.test(executableName) ? renamePeImport(bytes, 'node.exe', executableName) : undefined
  if (data) return { data }
  throw new PlatformException(
    `${basename(path)} imports node.exe by name, and cannot be linked to "${executableName}". ` +
      'Give the game a shorter ASCII name, or build the addon with node-gyp.',
  )
}
