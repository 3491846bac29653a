import { readFileSync, writeFileSync } from 'node:fs'
import { crc32, inflateRawSync } from 'node:zlib'

const HEADER_BYTES = 20

/** Returns the JSON lines of `recording`, which is a path or a Buffer. */
export function readLines(recording) {
  const bytes = typeof recording === 'string' ? readFileSync(recording) : recording
  const body = bytes.subarray(HEADER_BYTES, HEADER_BYTES + bytes.readUInt32LE(12))
  return (bytes.readUInt16LE(10) ? inflateRawSync(body) : body).toString().trim().split('\n')
}

/** Writes the recording `originalBytes` to `file` with edited lines, and with a valid length and checksum. */
export function rewriteRecording(file, originalBytes, editLines) {
  const body = Buffer.from(editLines(readLines(originalBytes)).join('\n'))
  const header = Buffer.from(originalBytes.subarray(0, HEADER_BYTES))
  header.writeUInt16LE(0, 10)
  header.writeUInt32LE(body.length, 12)
  header.writeUInt32LE(crc32(body), 16)
  writeFileSync(file, Buffer.concat([header, body]))
}
