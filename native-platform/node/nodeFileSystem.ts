import { closeSync, fstatSync, openSync, readdirSync, readFileSync, readSync, realpathSync, statSync } from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import type { IFileSystem } from '../../src/platform/IHost.ts'
import { getPackHint } from './packHint.ts'

/** The granularity of file timestamps: one period of the kernel's timer, or two seconds on FAT. */
const FINE_RESOLUTION_MILLISECONDS = 20
const COARSE_RESOLUTION_MILLISECONDS = 2000

export const nodeFileSystem: IFileSystem = {
  path,

  stat(file) {
    const stats = ignoreErrors(() => statSync(file, { bigint: true, throwIfNoEntry: false }))
    if (!stats) return undefined
    return {
      type: stats.isFile() ? 'file' : stats.isDirectory() ? 'directory' : 'other',
      size: Number(stats.size),
      // Programs can set mtime to any value, including the previous one, but doing so updates ctime.
      version: `${stats.ino} ${stats.ctimeNs} ${stats.mtimeNs} ${stats.size}`,
      changeTime: Number(stats.ctimeMs),
      resolution: stats.ctimeNs % 1_000_000_000n === 0n ? COARSE_RESOLUTION_MILLISECONDS : FINE_RESOLUTION_MILLISECONDS,
    }
  },

  readFile(file) {
    const buffer = readFileSync(file)
    // Not a Buffer, whose `slice` does not copy, and which shares a memory pool with other small Buffers.
    return new Uint8Array(buffer.length === buffer.buffer.byteLength ? buffer.buffer : buffer)
  },

  openFile(file) {
    const descriptor = openSync(file, 'r')
    return {
      length: fstatSync(descriptor).size,
      read: (position, count, scratchBuffer = Buffer.allocUnsafeSlow(count)) =>
        scratchBuffer.subarray(0, readSync(descriptor, scratchBuffer, 0, count, position)),
      [Symbol.dispose]: () => closeSync(descriptor),
    }
  },

  readDirectory: (directory) =>
    ignoreErrors(() => readdirSync(directory, { withFileTypes: true }))?.map((entry) => ({
      name: entry.name,
      type: entry.isFile() ? 'file' : entry.isDirectory() ? 'directory' : 'link',
    })),

  getCanonicalPath: (file) => realpathSync.native(file),
  convertFileUrl: fileURLToPath,
  getMissingFileHint: getPackHint,
}

function ignoreErrors<T>(action: () => T): T | undefined {
  try {
    return action()
  } catch {
    return undefined
  }
}
