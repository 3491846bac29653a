import type { Bitmap } from '../../core/imageTypes.ts'

/** Replaces every pixel that equals `key` (packed RGBA, red in the low byte) with transparent black. */
export function applyColorKey(pixels: Uint8Array, key: number): void {
  const texels = new Int32Array(pixels.buffer, pixels.byteOffset, pixels.length / 4)
  const signedKey = key | 0
  for (let i = 0; i < texels.length; i++) if (texels[i] === signedKey) texels[i] = 0
}

/** Multiplies each colour by its alpha, rounding down as `Color.fromNonPremultiplied` does. */
export function premultiply(pixels: Uint8Array): void {
  for (let offset = 0; offset < pixels.length; offset += 4) {
    const alpha = pixels[offset + 3]
    if (alpha === 255) continue
    for (let i = offset; i < offset + 3; i++) pixels[i] = (pixels[i] * alpha) / 255
  }
}

/** The inverse of `premultiply`, within 8-bit precision. */
export function unpremultiply(pixels: Uint8Array): void {
  for (let offset = 0; offset < pixels.length; offset += 4) {
    const scale = 255 / (pixels[offset + 3] || 255)
    for (let i = offset; i < offset + 3; i++) pixels[i] = Math.min(Math.round(pixels[i] * scale), 255)
  }
}

/** Mirrors and rotates `bitmap` as the EXIF `orientation` specifies. */
export function applyOrientation(bitmap: Bitmap, orientation = 1): Bitmap {
  if (orientation === 1) return bitmap
  const source = new Uint32Array(bitmap.pixels.buffer, bitmap.pixels.byteOffset, bitmap.width * bitmap.height)
  const columnStep = [2, 3, 7, 8].includes(orientation) ? -1 : 1
  const rowStep = [3, 4, 6, 7].includes(orientation) ? -bitmap.width : bitmap.width
  const origin = (columnStep < 0 ? bitmap.width - 1 : 0) + (rowStep < 0 ? source.length - bitmap.width : 0)
  const [width, height, xStep, yStep] =
    orientation > 4
      ? [bitmap.height, bitmap.width, rowStep, columnStep]
      : [bitmap.width, bitmap.height, columnStep, rowStep]
  const texels = new Uint32Array(source.length)
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) texels[y * width + x] = source[origin + x * xStep + y * yStep]
  }
  return { width, height, pixels: new Uint8Array(texels.buffer) }
}

/** Returns the number of mip levels from `width` x `height` down to 1x1. */
export function getFullLevelCount(width: number, height: number): number {
  return 32 - Math.clz32(Math.max(width, height))
}

/** Returns `levels`, followed by box-filtered mip levels down to 1x1. */
export function generateMipChain(levels: readonly Bitmap[]): Bitmap[] {
  const chain = [...levels]
  while (chain.length < getFullLevelCount(chain[0].width, chain[0].height))
    chain.push(downsampleLevel(chain[chain.length - 1]))
  return chain
}

function downsampleLevel(source: Bitmap): Bitmap {
  const width = Math.max(source.width >> 1, 1)
  const height = Math.max(source.height >> 1, 1)
  const columnStride = source.width > 1 ? 4 : 0
  const rowStride = source.height > 1 ? source.width * 4 : 0
  const sourcePixels = source.pixels
  const pixels = new Uint8Array(width * height * 4)
  for (let y = 0, targetOffset = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      for (let offset = 2 * (y * rowStride + x * columnStride), end = offset + 4; offset < end; offset++) {
        pixels[targetOffset++] =
          (sourcePixels[offset] +
            sourcePixels[offset + columnStride] +
            sourcePixels[offset + rowStride] +
            sourcePixels[offset + rowStride + columnStride] +
            2) >>
          2
      }
    }
  }
  return { width, height, pixels }
}

/** The bit masks of red, green, blue and alpha in a packed pixel. A mask of 0 decodes to 0, or to 255 for alpha. */
export type ChannelMasks = readonly [number, number, number, number]

/** Expands little-endian pixels to RGBA8, in `texels`. */
export function unpackPixels(
  packedPixels: Uint8Array,
  bytesPerPixel: number,
  masks: ChannelMasks,
  texels: Int32Array = new Int32Array(packedPixels.length / bytesPerPixel),
): Uint8Array {
  const [r, g, b, a] = masks.map(getChannelLayout)
  const opaqueAlpha = masks[3] ? 0 : 255 << 24
  for (let i = 0, offset = 0; i < texels.length; i++) {
    let value = packedPixels[offset++]
    for (let byteIndex = 1; byteIndex < bytesPerPixel; byteIndex++) value |= packedPixels[offset++] << (8 * byteIndex)
    texels[i] =
      expandChannel(value, r) |
      (expandChannel(value, g) << 8) |
      (expandChannel(value, b) << 16) |
      (expandChannel(value, a) << 24) |
      opaqueAlpha
  }
  return new Uint8Array(texels.buffer, texels.byteOffset, texels.byteLength)
}

function getChannelLayout(mask: number) {
  const shift = 31 - Math.clz32(mask & -mask)
  const maxValue = mask >>> shift
  return { shift, maxValue, scale: mask ? 255 / maxValue : 0 }
}

function expandChannel(value: number, { shift, maxValue, scale }: ReturnType<typeof getChannelLayout>): number {
  const bits = ((value >>> shift) & maxValue) >>> 0
  return maxValue === 255 ? bits : bits * scale + 0.5
}

/** Returns RGBA8 as one little-endian word. */
export function packTexel(red: number, green: number, blue: number, alpha: number): number {
  return red | (green << 8) | (blue << 16) | (alpha << 24)
}

/** Creates a palette of 256 texels. Those from `colorCount` on are opaque black. */
export function createPalette(colorCount: number, getTexel: (index: number) => number): Int32Array {
  const palette = new Int32Array(256).fill(packTexel(0, 0, 0, 255))
  for (let i = 0; i + 1 <= colorCount && i < palette.length; i++) palette[i] = getTexel(i)
  return palette
}

/** Fills `row` from palette indices of `bitDepth` bits, the first of which is in a byte's most significant bits. */
export function expandIndices(indices: Uint8Array, bitDepth: number, palette: Int32Array, row: Int32Array): void {
  const mask = (1 << bitDepth) - 1
  for (let x = 0, bitOffset = 0; x < row.length; x++, bitOffset += bitDepth) {
    row[x] = palette[(indices[bitOffset >> 3] >> (8 - bitDepth - (bitOffset & 7))) & mask]
  }
}
