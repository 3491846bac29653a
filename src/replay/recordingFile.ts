import { closeSync, ftruncateSync, mkdirSync, openSync, readFileSync, realpathSync, statSync, writeSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { crc32, deflateRawSync, inflateRawSync } from 'node:zlib'
import { writeAtomically } from '../../native-platform/node/writeAtomically.ts'
import { getErrorMessage, InvalidDataException } from '../core/errors.ts'
import { runAllSteps } from '../core/runAllSteps.ts'
import { checkEntry, checkStart } from './checkRecording.ts'
import type { RecordedFrame, RecordedInputs, Recording, RecordingEntry, RecordingStart } from './recording.ts'

// A binary header, then JSON lines: the `RecordingStart`, and one entry per line. The header's length and checksum are
// rewritten after each append, so a killed process leaves a valid recording, and later truncation is detected.

const MAGIC = Buffer.from('CNAREC\0\n', 'latin1')
export const FORMAT_VERSION = 2
const HEADER_BYTES = 20
const MAX_BODY_BYTES = 256 * 2 ** 20
const MAX_FRAME_BYTES = 16 * 2 ** 20
const MAX_SAVE_OBSERVATIONS = 2_000_000
/** A save's base64 parses into one string, so it does not count towards `MAX_FRAME_BYTES`. */
const SAVE_CONTENTS = /^(\["save(?:Entry|Outcome)",.{0,70000}?"(?:contents|value)":")[\w+/=]*/
const NEWLINE = 0x0a

function createHeader(isDeflated: boolean, length: number, checksum: number): Buffer {
  const bytes = Buffer.alloc(HEADER_BYTES)
  MAGIC.copy(bytes)
  bytes.writeUInt16LE(FORMAT_VERSION, 8)
  bytes.writeUInt16LE(Number(isDeflated), 10)
  bytes.writeUInt32LE(length, 12)
  bytes.writeUInt32LE(checksum, 16)
  return bytes
}

/** Bounds the objects that reading a recording allocates. The writer applies the same limits as the reader. */
class RecordingLimits {
  #frameBytes = 0
  #saveObservationCount = 0

  /** Must be called before `line` is parsed. */
  countLine(line: string): void {
    this.#frameBytes = /^\d+$/.test(line) ? 0 : this.#frameBytes + line.replace(SAVE_CONTENTS, '$1').length
    if (this.#frameBytes > MAX_FRAME_BYTES) throw new Error("a frame's input exceeds the limit of 16 MiB")
  }

  /** Each path segment and listed name counts, since all of them stay in memory for the whole replay. */
  countEntry(entry: RecordingEntry): void {
    if (typeof entry === 'number') return
    if (entry[0] === 'saveEntry') this.#saveObservationCount += entry[1].path.split('/').length
    if (entry[0] === 'saveOutcome') {
      const { call, value } = entry[1]
      this.#saveObservationCount += call.length + (Array.isArray(value) ? value.length : 0)
    }
    if (this.#saveObservationCount > MAX_SAVE_OBSERVATIONS) {
      throw new Error(`the recording exceeds the limit of ${MAX_SAVE_OBSERVATIONS} save observations`)
    }
  }
}

interface BodyState {
  readonly length: number
  readonly checksum: number
}

/** Appends a recording to a file during the run. */
export class RecordingWriter {
  readonly #path: string
  readonly #fileDescriptor: number
  readonly #limits = new RecordingLimits()
  #body: BodyState
  /** The body before the current frame's first entry. */
  #bodyBeforeFrame: BodyState | undefined

  /** On failure, an existing file at `path` is unchanged. */
  constructor(path: string, start: RecordingStart) {
    mkdirSync(dirname(path), { recursive: true })
    // Absolute, since the game may change the working directory, and with links resolved, since renaming replaces them.
    this.#path = statSync(path, { throwIfNoEntry: false }) ? realpathSync(path) : resolve(path)
    const body = Buffer.from(`${JSON.stringify(start)}\n`)
    this.#body = { length: body.length, checksum: crc32(body) }
    this.#replaceFile(false, body)
    this.#fileDescriptor = openSync(this.#path, 'r+')
  }

  /** After a failure, such as a full disk, the file is still a valid recording of the earlier entries. */
  writeEntry(entry: RecordingEntry): void {
    const line = serializeEntry(entry)
    const bytes = Buffer.from(`${line}\n`)
    this.#limits.countLine(line)
    this.#limits.countEntry(entry)
    const { length, checksum } = this.#body
    if (length + bytes.length > MAX_BODY_BYTES) throw new Error('the recording exceeds the limit of 256 MiB')
    const position = HEADER_BYTES + length
    for (let offset = 0; offset < bytes.length; ) {
      offset += writeSync(this.#fileDescriptor, bytes, offset, bytes.length - offset, position + offset)
    }
    if (typeof entry === 'number') this.#bodyBeforeFrame = this.#body
    this.#commitBody({ length: length + bytes.length, checksum: crc32(bytes, checksum) })
  }

  /**
   * Closes the file after a failed `writeEntry`, and frees the space of a partly written entry. Never throws.
   * @param dropsFrame Also removes the current frame, which could not be replayed without that entry.
   */
  abortRecording(dropsFrame: boolean): void {
    try {
      runAllSteps([
        () => dropsFrame && this.#bodyBeforeFrame && this.#commitBody(this.#bodyBeforeFrame),
        () => ftruncateSync(this.#fileDescriptor, HEADER_BYTES + this.#body.length),
        () => closeSync(this.#fileDescriptor),
      ])
    } catch {
      // The header still describes a valid recording, and the caller reports the first error.
    }
  }

  /** Replaces the file with its compressed form. On failure, the uncompressed file remains. */
  compressAndClose(): void {
    let bytes: Buffer
    try {
      // Positional writes do not move the file offset, so this reads from offset 0.
      bytes = readFileSync(this.#fileDescriptor)
    } finally {
      closeSync(this.#fileDescriptor)
    }
    this.#replaceFile(true, deflateRawSync(bytes.subarray(HEADER_BYTES, HEADER_BYTES + this.#body.length)))
  }

  #commitBody(body: BodyState): void {
    writeSync(this.#fileDescriptor, createHeader(false, body.length, body.checksum), 0, HEADER_BYTES, 0)
    this.#body = body
  }

  #replaceFile(isDeflated: boolean, body: Buffer): void {
    const bytes = Buffer.concat([createHeader(isDeflated, body.length, crc32(body)), body])
    writeAtomically(dirname(this.#path), this.#path, bytes)
  }
}

/** Whether writing a recording to `path` would overwrite other data. */
export function isNonRecordingFile(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats || (stats.isFile() && stats.size === 0)) return false
  if (!stats.isFile() || stats.size > 2 * MAX_BODY_BYTES) return true
  return !readFileSync(path).subarray(0, MAGIC.length).equals(MAGIC)
}

export function readRecording(path: string): Recording {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats?.isFile()) throw new Error(stats ? 'the path is not a file' : 'the file does not exist')
    if (stats.size > 2 * MAX_BODY_BYTES) throw new Error('the file exceeds the limit of 512 MiB')
    const { formatVersion, body } = readBody(readFileSync(path))
    return { ...checkBody(body, formatVersion), readFrames: () => readFrames(body) }
  } catch (cause) {
    throw new InvalidDataException(`Cannot replay ${path}: ${getErrorMessage(cause)}`, { cause })
  }
}

function readBody(bytes: Buffer): { formatVersion: number; body: Buffer } {
  const truncationError = new Error(`the file is truncated at ${bytes.length} bytes`)
  if (!bytes.subarray(0, MAGIC.length).equals(MAGIC.subarray(0, bytes.length))) {
    throw new Error('the file is not a cna-run recording')
  }
  if (bytes.length < HEADER_BYTES) throw truncationError
  const formatVersion = bytes.readUInt16LE(8)
  if (formatVersion === 0) throw new Error('the file is corrupt: the format version is 0')
  if (formatVersion > FORMAT_VERSION) {
    throw new Error(
      `the file has format version ${formatVersion}, from a newer cna-run; this release reads versions 1 to ${FORMAT_VERSION}`,
    )
  }
  const length = bytes.readUInt32LE(12)
  const body = bytes.subarray(HEADER_BYTES, HEADER_BYTES + length)
  if (body.length < length) throw truncationError
  if (crc32(body) !== bytes.readUInt32LE(16)) throw new Error('the file is corrupt: checksum mismatch')
  const isDeflated = bytes.readUInt16LE(10) !== 0
  return { formatVersion, body: isDeflated ? inflateRawSync(body, { maxOutputLength: MAX_BODY_BYTES }) : body }
}

/** Checks every line, so that an invalid one is rejected before the game starts. */
function checkBody(body: Buffer, formatVersion: number): Omit<Recording, 'readFrames'> {
  const saveEntries: RecordedInputs['saveEntry'][] = []
  const saveOutcomes: RecordedInputs['saveOutcome'][] = []
  let start: RecordingStart | undefined
  let lineNumber = 0
  let frameCount = 0
  const limits = new RecordingLimits()
  try {
    for (const line of splitLines(body)) {
      if (++lineNumber === 1) {
        start = checkStart(JSON.parse(line), formatVersion)
        continue
      }
      limits.countLine(line)
      const entry = checkEntry(JSON.parse(line))
      limits.countEntry(entry)
      if (typeof entry === 'number') frameCount++
      else if (entry[0] === 'saveEntry') saveEntries.push(entry[1])
      else if (entry[0] === 'saveOutcome') saveOutcomes.push(entry[1])
    }
  } catch (cause) {
    // The message of `JSON.parse` would print untrusted bytes to the terminal.
    const reason = cause instanceof SyntaxError ? 'invalid JSON' : getErrorMessage(cause)
    throw new Error(`the file is corrupt at line ${lineNumber}: ${reason}`)
  }
  if (!start) throw new Error('the recording is empty')
  return { formatVersion, start, frameCount, saveEntries, saveOutcomes }
}

function* readFrames(body: Buffer): Generator<RecordedFrame, undefined> {
  let frame: { elapsed: number; inputs: Record<string, unknown[]> } = { elapsed: 0, inputs: {} }
  const lines = splitLines(body)
  lines.next()
  for (const line of lines) {
    const entry: RecordingEntry = JSON.parse(line)
    if (typeof entry === 'number') {
      yield frame
      frame = { elapsed: entry, inputs: {} }
    } else {
      frame.inputs[entry[0]] ??= []
      frame.inputs[entry[0]].push(entry[1])
    }
  }
  yield frame
}

function* splitLines(body: Buffer): Generator<string> {
  for (let lineStart = 0; lineStart < body.length; ) {
    const newlineIndex = body.indexOf(NEWLINE, lineStart)
    const lineEnd = newlineIndex < 0 ? body.length : newlineIndex
    yield body.toString('utf8', lineStart, lineEnd)
    lineStart = lineEnd + 1
  }
}

/** `JSON.stringify` for plain data, except that -0 keeps its sign, which a game can observe. */
function serializeEntry(value: unknown): string {
  if (Object.is(value, -0)) return '-0'
  if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null)
  if (Array.isArray(value)) return `[${value.map(serializeEntry)}]`
  const members = Object.entries(value).filter(([, member]) => member !== undefined)
  return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${serializeEntry(member)}`)}}`
}
