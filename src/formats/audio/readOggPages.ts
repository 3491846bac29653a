import type { ByteSource } from '../../core/bytes.ts'
import { createView, startsWith } from '../binary.ts'
import { createCorruptSoundError } from './SoundInfo.ts'

const CAPTURE_PATTERN = 'OggS\0'
const HEADER_BYTES = 27
const MAX_SEGMENT_BYTES = 255
const MAX_SEGMENT_COUNT = 255
const FIRST_PAGE_FLAG = 2

export interface OggPage {
  readonly start: number
  readonly dataStart: number
  readonly end: number
  /** Identifies the logical stream. */
  readonly serialNumber: number
  readonly isFirst: boolean
  /** For audio, the number of frames up to the last packet that ends on this page. */
  readonly granulePosition: number
  /** The number of packets that end on this page. */
  readonly packetCount: number
}

/** Yields the headers of the pages from offset `start` to `end`. Bytes between pages, such as tags, are skipped. */
export function* readOggPages(source: ByteSource, start: number, end: number): Generator<OggPage> {
  for (let offset = start; offset < end; ) {
    const header = source.read(offset, HEADER_BYTES + MAX_SEGMENT_COUNT)
    if (!startsWith(header, CAPTURE_PATTERN)) {
      const candidateOffset = header.indexOf(CAPTURE_PATTERN.charCodeAt(0), 1)
      offset += candidateOffset > 0 ? candidateOffset : Math.max(header.length, 1)
      continue
    }
    const segmentCount = header[HEADER_BYTES - 1] ?? 0
    const segments = header.subarray(HEADER_BYTES, HEADER_BYTES + segmentCount)
    const dataStart = offset + HEADER_BYTES + segmentCount
    const pageEnd = segments.reduce((sum, size) => sum + size, dataStart)
    if (pageEnd > source.length) throw createCorruptSoundError('Ogg', `the page at byte ${offset} is incomplete`)
    const view = createView(header)
    yield {
      start: offset,
      dataStart,
      end: pageEnd,
      serialNumber: view.getUint32(14, true),
      isFirst: (header[5] & FIRST_PAGE_FLAG) !== 0,
      granulePosition: Number(view.getBigInt64(6, true)),
      packetCount: segments.reduce((count, size) => count + Number(size < MAX_SEGMENT_BYTES), 0),
    }
    offset = pageEnd
  }
}
