import { getErrorMessage } from '../../core/errors.ts'
import type { Bitmap, Size } from '../../core/imageTypes.ts'
import type { CodecLoader } from '../../platform/Codecs.ts'
import { createCorruptImageError } from './ImageFile.ts'
import { WasmCodec } from './WasmCodec.ts'

interface TurboJpeg {
  tjInitDecompress(): number
  tjDecompress2(
    handle: number,
    inputAddress: number,
    inputLength: number,
    outputAddress: number,
    width: number,
    pitch: number,
    height: number,
    pixelFormat: number,
    flags: number,
  ): number
}

const PixelFormat = { Rgba: 7, Cmyk: 11 }
/** The initial content of the library's error message buffer, which the module does not export. */
const INITIAL_MESSAGE = 'No error\0'
const MAX_MESSAGE_LENGTH = 200

let messageAddress: number | undefined

/** Decodes a JPEG file whose frame header has been validated and declares `size`. */
export function decodeWithTurboJpeg(bytes: Uint8Array, size: Size, isCmyk: boolean, loadCodec: CodecLoader): Bitmap {
  const { width, height } = size
  const module = loadCodec('jpegDecoder')
  // The library reports a fatal error with `longjmp`, which throws here.
  const createCodec = () => new WasmCodec<TurboJpeg>(module, { setjmp: () => 0, environ_sizes_get: () => 0 })
  const codec = createCodec()
  const readMessage = () => {
    messageAddress ??= new TextDecoder('latin1').decode(createCodec().heap).lastIndexOf(INITIAL_MESSAGE)
    return String.fromCharCode(...codec.copyFromHeap(messageAddress, MAX_MESSAGE_LENGTH)).split('\0')[0]
  }
  const inputAddress = codec.copyToHeap(bytes)
  const outputAddress = codec.allocateBytes(4 * width * height)
  const format = isCmyk ? PixelFormat.Cmyk : PixelFormat.Rgba
  let status: number
  try {
    const handle = codec.exports.tjInitDecompress()
    status = codec.exports.tjDecompress2(
      handle,
      inputAddress,
      bytes.length,
      outputAddress,
      width,
      4 * width,
      height,
      format,
      0,
    )
  } catch (cause) {
    throw createCorruptImageError(
      'JPEG',
      /longjmp/.test(getErrorMessage(cause)) ? readMessage() : getErrorMessage(cause),
      cause,
    )
  }
  // Any other message is a warning, after which the library has decoded every row.
  if (status !== 0 && readMessage().startsWith('tjDecompress2')) throw createCorruptImageError('JPEG', readMessage())
  const pixels = codec.copyFromHeap(outputAddress, 4 * width * height)
  if (isCmyk) convertCmykToRgba(pixels)
  return { width, height, pixels }
}

/** JPEG files store CMYK inverted, as Adobe's programs do: 255 means no ink. */
function convertCmykToRgba(pixels: Uint8Array): void {
  for (let offset = 0; offset < pixels.length; offset += 4) {
    const scale = pixels[offset + 3] / 255
    for (let i = offset; i < offset + 3; i++) pixels[i] = pixels[i] * scale + 0.5
    pixels[offset + 3] = 255
  }
}
