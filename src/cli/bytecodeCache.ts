// Loads `dist/runtime.cjs` from cached V8 bytecode, on a Node.js that lacks `module.enableCompileCache`. The command
// imports this module before the runtime. An I/O error, such as a read-only home directory, counts as a cache miss.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire, Module } from 'node:module'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Script } from 'node:vm'
import { crc32 } from 'node:zlib'
import { getUserDirectories } from '../../native-platform/node/userDirectories.ts'

const MAX_CACHE_ENTRIES = 16
const CHECKSUM_BYTES = 4

const runtimeFile = fileURLToPath(new URL('runtime.cjs', import.meta.url))
const source = readFileSync(runtimeFile)
/** V8 verifies only the source's length, and crashes on corrupt bytecode. So an entry's checksum covers both. */
const sourceChecksum = crc32(source)
const entryName = `${crc32(`${runtimeFile} ${process.version} ${process.arch}`)}.bin`
const entryPath = join(getUserDirectories().cache, 'bytecode', entryName)

function readBytecode(): Buffer | undefined {
  try {
    const entry = readFileSync(entryPath)
    const bytecode = entry.subarray(CHECKSUM_BYTES)
    return entry.readUInt32LE() === crc32(bytecode, sourceChecksum) ? bytecode : undefined
  } catch {
    return undefined
  }
}

function writeBytecode(script: Script): void {
  try {
    const directory = dirname(entryPath)
    mkdirSync(directory, { recursive: true })
    const names = readdirSync(directory)
    if (names.length >= MAX_CACHE_ENTRIES) for (const name of names) rmSync(join(directory, name), { force: true })
    const entry = Buffer.concat([Buffer.alloc(CHECKSUM_BYTES), script.createCachedData()])
    entry.writeUInt32LE(crc32(entry.subarray(CHECKSUM_BYTES), sourceChecksum))
    writeFileSync(`${entryPath}.${process.pid}`, entry)
    renameSync(`${entryPath}.${process.pid}`, entryPath)
  } catch {}
}

const cachedData = readBytecode()
const script = new Script(Module.wrap(source.toString()), { filename: runtimeFile, cachedData })
// At the end of a game, the bytecode also includes the functions that were compiled on their first call.
if (!cachedData || script.cachedDataRejected) {
  process.once('cna-run:gameStarting', () => process.on('exit', () => writeBytecode(script)))
}

const requireFromRuntime = createRequire(runtimeFile)
const runtimeModule = Object.assign(new Module(runtimeFile), { filename: runtimeFile, loaded: true })
script.runInThisContext()(runtimeModule.exports, requireFromRuntime, runtimeModule, runtimeFile, dirname(runtimeFile))
requireFromRuntime.cache[runtimeFile] = runtimeModule
