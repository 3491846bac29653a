// The memory layout of each SurfaceFormat, and conversion to and from the renderer's three pixel formats.
import { checkEnum, checkInteger } from '../../core/checks.ts'
import { createView } from '../../formats/binary.ts'
import { decodeDxt } from '../../formats/image/decodeDxt.ts'
import { DepthFormat } from '../../gpu/enums.ts'
import { decodeHalfFloat, encodeHalfFloat } from '../../gpu/halfFloat.ts'
import type { DxtFormat, PixelFormat, Pixels, SurfaceDescriptor } from '../../gpu/resources.ts'
import { getByteView } from '../arrays.ts'
import { SurfaceFormat } from '../enums.ts'

/** The numeric encoding of a channel. */
type ChannelEncoding = 'unsigned' | 'signed' | 'half' | 'float'

export interface SurfaceLayout {
  readonly pixelFormat: PixelFormat
  /** The width and height of a block in texels: 4 for compressed formats, otherwise 1. */
  readonly blockDimension: number
  readonly blockBytes: number
  readonly encoding: ChannelEncoding | DxtFormat
  /** Ordered from the least significant bit. `index` is 0 for red to 3 for alpha. */
  readonly channels: readonly { readonly index: number; readonly shift: number; readonly bitCount: number }[]
}

const LAYOUTS: Record<SurfaceFormat, SurfaceLayout> = {
  [SurfaceFormat.Color]: createTexelLayout('rgba8', 'unsigned', 'rgba', 8),
  [SurfaceFormat.Bgr565]: createTexelLayout('rgba8', 'unsigned', 'bgr', 5, 6, 5),
  [SurfaceFormat.Bgra5551]: createTexelLayout('rgba8', 'unsigned', 'bgra', 5, 5, 5, 1),
  [SurfaceFormat.Bgra4444]: createTexelLayout('rgba8', 'unsigned', 'bgra', 4),
  [SurfaceFormat.Dxt1]: createBlockLayout('dxt1', 8),
  [SurfaceFormat.Dxt3]: createBlockLayout('dxt3', 16),
  [SurfaceFormat.Dxt5]: createBlockLayout('dxt5', 16),
  [SurfaceFormat.NormalizedByte2]: createTexelLayout('rgba16f', 'signed', 'rg', 8),
  [SurfaceFormat.NormalizedByte4]: createTexelLayout('rgba16f', 'signed', 'rgba', 8),
  [SurfaceFormat.Rgba1010102]: createTexelLayout('rgba16f', 'unsigned', 'rgba', 10, 10, 10, 2),
  [SurfaceFormat.Rg32]: createTexelLayout('rgba32f', 'unsigned', 'rg', 16),
  [SurfaceFormat.Rgba64]: createTexelLayout('rgba32f', 'unsigned', 'rgba', 16),
  [SurfaceFormat.Alpha8]: createTexelLayout('rgba8', 'unsigned', 'a', 8),
  [SurfaceFormat.Single]: createTexelLayout('rgba32f', 'float', 'r', 32),
  [SurfaceFormat.Vector2]: createTexelLayout('rgba32f', 'float', 'rg', 32),
  [SurfaceFormat.Vector4]: createTexelLayout('rgba32f', 'float', 'rgba', 32),
  [SurfaceFormat.HalfSingle]: createTexelLayout('rgba16f', 'half', 'r', 16),
  [SurfaceFormat.HalfVector2]: createTexelLayout('rgba16f', 'half', 'rg', 16),
  [SurfaceFormat.HalfVector4]: createTexelLayout('rgba16f', 'half', 'rgba', 16),
  [SurfaceFormat.HdrBlendable]: createTexelLayout('rgba16f', 'half', 'rgba', 16),
}

function createTexelLayout(
  pixelFormat: PixelFormat,
  encoding: ChannelEncoding,
  channelOrder: string,
  ...bitCounts: number[]
): SurfaceLayout {
  let shift = 0
  const channels = [...channelOrder].map((letter, i) => {
    const bitCount = bitCounts[i] ?? bitCounts[0]
    shift += bitCount
    return { index: 'rgba'.indexOf(letter), shift: shift - bitCount, bitCount }
  })
  return { pixelFormat, blockDimension: 1, blockBytes: shift / 8, encoding, channels }
}

function createBlockLayout(encoding: DxtFormat, blockBytes: number): SurfaceLayout {
  return { pixelFormat: 'rgba8', blockDimension: 4, blockBytes, encoding, channels: [] }
}

export function getSurfaceLayout(format: SurfaceFormat): SurfaceLayout {
  return LAYOUTS[format]
}

/** Returns the block compression of `format`, or undefined if `format` is uncompressed. */
export function getCompression(format: SurfaceFormat): DxtFormat | undefined {
  const { blockDimension, encoding } = LAYOUTS[format]
  return blockDimension > 1 ? (encoding as DxtFormat) : undefined
}

/** Returns the bytes per row of blocks, and the number of block rows, in an image of `width` by `height` texels. */
export function getPitchAndRows(
  format: SurfaceFormat,
  width: number,
  height: number,
): { pitch: number; rowCount: number } {
  const { blockDimension, blockBytes } = LAYOUTS[format]
  return { pitch: Math.ceil(width / blockDimension) * blockBytes, rowCount: Math.ceil(height / blockDimension) }
}

/** Selects a render target's format. As in XNA, compressed, signed and alpha-only formats fall back to `Color`. */
export function selectTargetFormat(methodName: string, preferredFormat: SurfaceFormat): SurfaceFormat {
  const { blockDimension, encoding } =
    LAYOUTS[checkEnum(`${methodName}: format`, preferredFormat, SurfaceFormat, 'SurfaceFormat')]
  return blockDimension > 1 || encoding === 'signed' || preferredFormat === SurfaceFormat.Alpha8
    ? SurfaceFormat.Color
    : preferredFormat
}

/** Returns the channels of an uncompressed format, as `ColorWriteChannels` flags. */
export function getChannelMask(format: SurfaceFormat): number {
  return LAYOUTS[format].channels.reduce((mask, { index }) => mask | (1 << index), 0)
}

/** Allocates a zeroed array of `count` pixels in the renderer's pixel format for `format`. */
export function allocatePixels(format: SurfaceFormat, count: number): Pixels {
  return LAYOUTS[format].pixelFormat === 'rgba8' ? new Uint8Array(4 * count) : new Float32Array(4 * count)
}

/** Converts texels of `format` to the renderer's pixel format. For `Color`, returns `bytes` itself. */
export function decodeTexels(format: SurfaceFormat, bytes: Uint8Array, width: number, height: number): Pixels {
  const { blockDimension, blockBytes, encoding, channels } = LAYOUTS[format]
  if (format === SurfaceFormat.Color) return bytes
  if (blockDimension > 1) return decodeDxt(bytes, width, height, encoding as DxtFormat)
  const pixels = allocatePixels(format, width * height)
  if (format === SurfaceFormat.Vector4) {
    getByteView(pixels).set(bytes)
    return pixels
  }
  // Storing to a Uint8Array truncates, so adding 0.5 rounds to the nearest integer.
  const [maxValue, roundingBias] = pixels instanceof Uint8Array ? [255, 0.5] : [1, 0]
  // As in Direct3D 9, a missing channel samples as 1, except for the RGB channels of `Alpha8`.
  if (format !== SurfaceFormat.Alpha8) pixels.fill(maxValue)
  const view = createView(bytes)
  for (const { index, shift, bitCount } of channels) {
    for (
      let destinationOffset = index, sourceOffset = shift >> 3;
      destinationOffset < pixels.length;
      destinationOffset += 4, sourceOffset += blockBytes
    ) {
      pixels[destinationOffset] =
        readChannel(view, sourceOffset, shift & 7, bitCount, encoding) * maxValue + roundingBias
    }
  }
  return pixels
}

/** Encodes `pixels`, read back from a render target, into `bytes` as texels of `format`. */
export function encodeTexels(format: SurfaceFormat, pixels: Pixels, bytes: Uint8Array): void {
  const { blockBytes, encoding, channels } = LAYOUTS[format]
  const maxValue = pixels instanceof Uint8Array ? 255 : 1
  const view = createView(bytes.fill(0))
  for (const { index, shift, bitCount } of channels) {
    for (
      let sourceOffset = index, destinationOffset = shift >> 3;
      sourceOffset < pixels.length;
      sourceOffset += 4, destinationOffset += blockBytes
    ) {
      const value = pixels[sourceOffset] / maxValue
      if (encoding === 'float') view.setFloat32(destinationOffset, value, true)
      else if (encoding === 'half') view.setUint16(destinationOffset, encodeHalfFloat(value), true)
      else {
        const channelBits = Math.round(Math.min(Math.max(value, 0), 1) * ((1 << bitCount) - 1)) << (shift & 7)
        bytes[destinationOffset] |= channelBits
        if (channelBits > 255) bytes[destinationOffset + 1] |= channelBits >> 8
      }
    }
  }
}

function readChannel(
  view: DataView,
  offset: number,
  shift: number,
  bitCount: number,
  encoding: ChannelEncoding | DxtFormat,
): number {
  if (encoding === 'float') return view.getFloat32(offset, true)
  if (encoding === 'half') return decodeHalfFloat(view.getUint16(offset, true))
  if (encoding === 'signed') return Math.max(view.getInt8(offset) / 127, -1)
  const mask = (1 << bitCount) - 1
  return (((shift + bitCount > 8 ? view.getUint16(offset, true) : view.getUint8(offset)) >> shift) & mask) / mask
}

/**
 * Validates the settings of a back buffer or render target, and rounds `multiSampleCount` down to a supported count.
 */
export function selectSurfaceDescriptor(
  methodName: string,
  depthFormat: DepthFormat,
  multiSampleCount: number,
  maxMultiSampleCount: number,
): SurfaceDescriptor {
  const sampleCount = Math.min(
    checkInteger(`${methodName}: multiSampleCount`, multiSampleCount, 0),
    maxMultiSampleCount,
  )
  return {
    depthFormat: checkEnum(`${methodName}: depthFormat`, depthFormat, DepthFormat, 'DepthFormat'),
    multiSampleCount: sampleCount < 2 ? 0 : 1 << (31 - Math.clz32(sampleCount)),
  }
}
