// decode-dxt is not used: it drops partial blocks, such as the smallest mip levels, and allocates per block.
import { InvalidDataException } from '../../core/errors.ts'
import type { DxtFormat } from '../../gpu/resources.ts'

/** Returns the compressed size of a `width` x `height` image. */
export function getDxtByteLength(width: number, height: number, format: DxtFormat): number {
  return Math.ceil(width / 4) * Math.ceil(height / 4) * (format === 'dxt1' ? 8 : 16)
}

/** Expands 4x4 blocks to RGBA8 rows. The size need not be a multiple of four. */
export function decodeDxt(blocks: Uint8Array, width: number, height: number, format: DxtFormat): Uint8Array {
  const requiredBytes = getDxtByteLength(width, height, format)
  if (blocks.length < requiredBytes) {
    throw new InvalidDataException(
      `a ${width}x${height} ${format} image needs ${requiredBytes} bytes, not ${blocks.length}`,
    )
  }
  const texels = new Int32Array(width * height)
  const colors = new Int32Array(4)
  // DXT1 stores alpha in `colors`, so `alphas` remains zero for that format.
  const alphas = new Uint8Array(16)
  const alphaPalette = new Uint8Array(8)
  let offset = 0
  for (let top = 0; top < height; top += 4) {
    const rowCount = Math.min(4, height - top)
    for (let left = 0; left < width; left += 4, offset += 8) {
      if (format !== 'dxt1') {
        if (format === 'dxt3') readExplicitAlphas(blocks, offset, alphas)
        else readInterpolatedAlphas(blocks, offset, alphaPalette, alphas)
        offset += 8
      }
      readColors(blocks, offset, format === 'dxt1', colors)
      const columnCount = Math.min(4, width - left)
      for (let y = 0; y < rowCount; y++) {
        const indices = blocks[offset + 4 + y]
        const rowOffset = (top + y) * width + left
        for (let x = 0; x < columnCount; x++)
          texels[rowOffset + x] = colors[(indices >> (2 * x)) & 3] | (alphas[4 * y + x] << 24)
      }
    }
  }
  return new Uint8Array(texels.buffer)
}

/** Expands BC4 (one channel, as grey) or BC5 (red and green) blocks to opaque RGBA8 rows. */
export function decodeRgtc(blocks: Uint8Array, width: number, height: number, channelCount: 1 | 2): Uint8Array {
  const texels = new Int32Array(width * height).fill(0xff000000)
  // Each channel of a block is encoded as DXT5 encodes alpha.
  const values = new Uint8Array(16)
  const alphaPalette = new Uint8Array(8)
  for (let top = 0, offset = 0; top < height; top += 4) {
    for (let left = 0; left < width; left += 4) {
      for (let channel = 0; channel < channelCount; channel++, offset += 8) {
        readInterpolatedAlphas(blocks, offset, alphaPalette, values)
        const multiplier = channelCount === 1 ? 0x010101 : 1 << (8 * channel)
        for (let i = 0; i < 16; i++) {
          const x = left + (i & 3)
          const y = top + (i >> 2)
          if (x < width && y < height) texels[y * width + x] |= values[i] * multiplier
        }
      }
    }
  }
  return new Uint8Array(texels.buffer)
}

function readColors(blocks: Uint8Array, offset: number, isDxt1: boolean, colors: Int32Array): void {
  const endpoint0 = blocks[offset] | (blocks[offset + 1] << 8)
  const endpoint1 = blocks[offset + 2] | (blocks[offset + 3] << 8)
  const a = expandRgb565(endpoint0)
  const b = expandRgb565(endpoint1)
  const alpha = isDxt1 ? 0xff000000 : 0
  const hasTransparent = isDxt1 && endpoint0 <= endpoint1
  colors[0] = a | alpha
  colors[1] = b | alpha
  colors[2] = interpolateColors(a, b, hasTransparent ? 1 : 2) | alpha
  colors[3] = hasTransparent ? 0 : interpolateColors(b, a, 2) | alpha
}

function expandRgb565(color: number): number {
  const r = color >> 11
  const g = (color >> 5) & 63
  const b = color & 31
  return (r << 3) | (r >> 2) | (((g << 2) | (g >> 4)) << 8) | (((b << 3) | (b >> 2)) << 16)
}

/** Returns `(a * weight + b) / (weight + 1)` for each RGB channel. */
function interpolateColors(a: number, b: number, weight: number): number {
  let result = 0
  for (let shift = 0; shift < 24; shift += 8) {
    result |= ((((a >> shift) & 255) * weight + ((b >> shift) & 255)) / (weight + 1)) << shift
  }
  return result
}

function readExplicitAlphas(blocks: Uint8Array, offset: number, alphas: Uint8Array): void {
  for (let i = 0; i < 16; i++) alphas[i] = ((blocks[offset + (i >> 1)] >> ((i & 1) * 4)) & 15) * 17
}

function readInterpolatedAlphas(
  blocks: Uint8Array,
  offset: number,
  alphaPalette: Uint8Array,
  alphas: Uint8Array,
): void {
  alphaPalette[0] = blocks[offset]
  alphaPalette[1] = blocks[offset + 1]
  alphaPalette[6] = 0
  alphaPalette[7] = 255
  const stepCount = alphaPalette[0] > alphaPalette[1] ? 7 : 5
  for (let step = 1; step < stepCount; step++)
    alphaPalette[step + 1] = (alphaPalette[0] * (stepCount - step) + alphaPalette[1] * step) / stepCount
  for (let firstTexel = 0, indexOffset = offset + 2; firstTexel < 16; firstTexel += 8, indexOffset += 3) {
    const indices = blocks[indexOffset] | (blocks[indexOffset + 1] << 8) | (blocks[indexOffset + 2] << 16)
    for (let i = 0; i < 8; i++) alphas[firstTexel + i] = alphaPalette[(indices >> (3 * i)) & 7]
  }
}
