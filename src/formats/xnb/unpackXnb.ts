import { InvalidDataException, NotSupportedException } from '../../core/errors.ts'
import type { CodecLoader } from '../../platform/Codecs.ts'
import { BinaryReader } from '../BinaryReader.ts'
import { startsWith } from '../binary.ts'
import { throwWrongFormat } from '../identifyFormat.ts'
import { decompressLzx } from './decompressLzx.ts'

/** An .xnb file without its header and compression. */
export interface XnbPayload {
  /** The target platform's letter, such as `w` for Windows. Only `x`, the Xbox 360, affects decoding. */
  readonly platform: string
  /** The table of readers, and then the objects. */
  readonly bytes: Uint8Array
}

const MAX_PAYLOAD_BYTES = 2 ** 30
/** Indexed by format version. */
const XNA_RELEASES = ['', '1.0', '2.0', '3.0', '3.1']
const Flags = { Lz4: 0x40, Lzx: 0x80 }

/** Checks the header of an .xnb file and decompresses the rest. */
export function unpackXnb(file: Uint8Array, loadCodec: CodecLoader): XnbPayload {
  if (!startsWith(file, 'XNB')) throwWrongFormat(file, 'an .xnb asset')
  const reader = new BinaryReader(file)
  const [, , , platformCode, version, flags] = reader.readBytes(6)
  if (version !== 5) {
    const releaseSuffix = XNA_RELEASES[version] ? ` (XNA ${XNA_RELEASES[version]})` : ''
    throw new NotSupportedException(
      `the file is .xnb version ${version}${releaseSuffix}, and only version 5 is supported. Rebuild it with XNA 4.0 or MonoGame`,
    )
  }
  if (flags & Flags.Lz4 && flags & Flags.Lzx) {
    throw new NotSupportedException(
      "the file has KNI's extended compression flag. Rebuild it with LZ4 compression, or with none",
    )
  }
  const fileSize = reader.readUInt32()
  if (fileSize > file.length) {
    throw new InvalidDataException(`the file is truncated: found ${file.length} of ${fileSize} bytes`)
  }
  const platform = String.fromCharCode(platformCode)
  if (!(flags & (Flags.Lz4 | Flags.Lzx))) return { platform, bytes: reader.readBytes(reader.remaining) }

  const decompressedLength = reader.readUInt32()
  if (decompressedLength > MAX_PAYLOAD_BYTES) {
    throw new InvalidDataException(
      `the header declares a decompressed size of ${decompressedLength} bytes, and the limit is ${MAX_PAYLOAD_BYTES}`,
    )
  }
  const compressedBytes = reader.readBytes(fileSize - (file.length - reader.remaining))
  const bytes =
    flags & Flags.Lzx
      ? decompressLzx(compressedBytes, decompressedLength)
      : decompressLz4(compressedBytes, decompressedLength, loadCodec)
  return { platform, bytes }
}

function decompressLz4(compressedBytes: Uint8Array, decompressedLength: number, loadCodec: CodecLoader): Uint8Array {
  const { decompressBlock } = loadCodec('lz4')
  // One byte of LZ4 data decompresses to at most 255 bytes.
  if (decompressedLength <= compressedBytes.length * 255) {
    const bytes = new Uint8Array(decompressedLength)
    if (decompressBlock(compressedBytes, bytes, 0, compressedBytes.length, 0) === decompressedLength) return bytes
  }
  throw new InvalidDataException(`the LZ4 data is corrupt: the decompressed size is not ${decompressedLength} bytes`)
}
