import type { Area, Size } from '../../../src/core/imageTypes.ts'
import type { Image } from '../Image.ts'
import { scratch } from '../scratch.ts'
import { maxInt, minInt } from './integerMath.ts'

/** The maximum distance of a corner from the origin, in pixels, at which arithmetic on snapped corners is exact. */
export const GUARD_BAND = 65536

/** Rounds `coordinate` to 1/256 pixel, the subpixel precision of GPUs. */
export const snapToSubpixel = (coordinate: number): number => Math.floor(coordinate * 256 + 0.5) * (1 / 256)

/** Returns the first pixel whose centre is at or after `edge`. */
const getFirstPixel = (edge: number): number => Math.ceil(edge - 0.5) | 0

/**
 * Finds the pixels whose centres are inside the convex polygon in `scratch.corners`. Uses the top-left fill rule, so
 * adjacent polygons have no overlap or gap. The end of every range is exclusive.
 */
export class Coverage {
  /** The intersection of the target, the viewport and the scissor rectangle. */
  readonly clipBounds = { left: 0, top: 0, right: 0, bottom: 0 }
  /**
   * A bias below one subpixel that is added to y to break ties. OpenGL's back buffer is bottom-up, as in FNA, so in the
   * back buffer the fill rule includes the bottom edge instead of the top edge.
   */
  tieBreakY = 0
  // The polygon's bounding box, clipped to `clipBounds`. Set by `computeBoundingBox`.
  left = 0
  top = 0
  right = 0
  bottom = 0

  /** Sets `clipBounds` to the entire target. */
  resetClipBounds({ width, height }: Size, isBackBuffer: boolean): void {
    const { clipBounds } = this
    this.tieBreakY = isBackBuffer ? 1 / 512 : 0
    clipBounds.left = clipBounds.top = 0
    clipBounds.right = width
    clipBounds.bottom = height
  }

  intersectClipBounds({ x, y, width, height }: Area): void {
    const { clipBounds } = this
    clipBounds.left = Math.max(clipBounds.left, x) | 0
    clipBounds.top = Math.max(clipBounds.top, y) | 0
    clipBounds.right = Math.max(Math.min(clipBounds.right, x + width), 0) | 0
    clipBounds.bottom = Math.max(Math.min(clipBounds.bottom, y + height), 0) | 0
  }

  /** Computes the bounding box of the first `cornerCount` corners. Returns false if the box contains no pixel. */
  computeBoundingBox(cornerCount: number): boolean {
    const { corners, cornerRows } = scratch
    const { clipBounds } = this
    let left = GUARD_BAND
    let top = GUARD_BAND
    let right = 0
    let bottom = 0
    for (let i = 0; i < cornerCount; i++) {
      const x = getFirstPixel(corners[2 * i])
      const y = getFirstPixel(corners[2 * i + 1] + this.tieBreakY)
      cornerRows[i] = y
      left = minInt(left, x)
      right = maxInt(right, x)
      top = minInt(top, y)
      bottom = maxInt(bottom, y)
    }
    this.left = Math.max(left, clipBounds.left)
    this.top = Math.max(top, clipBounds.top)
    this.right = Math.min(right, clipBounds.right)
    this.bottom = Math.min(bottom, clipBounds.bottom)
    return this.left < this.right && this.top < this.bottom
  }

  /** Fills `scratch.spans` for each row of the bounding box. Call after `computeBoundingBox`. */
  scanPolygon(cornerCount: number, clockwise: boolean): void {
    const { corners, cornerRows, spans } = scratch
    const left = this.left | 0
    const right = this.right | 0
    const ascendingSide = clockwise ? 0 : 1
    for (let endCorner = 0, startCorner = cornerCount - 1; endCorner < cornerCount; startCorner = endCorner++) {
      const side = ((cornerRows[startCorner] - cornerRows[endCorner]) >>> 31) ^ ascendingSide
      const x0 = corners[2 * startCorner]
      const y0 = corners[2 * startCorner + 1]
      const dx = corners[2 * endCorner] - x0
      const dy = corners[2 * endCorner + 1] - y0
      const endRow = Math.min(maxInt(cornerRows[startCorner], cornerRows[endCorner]), this.bottom)
      let y = Math.max(minInt(cornerRows[startCorner], cornerRows[endCorner]), this.top)
      // `scaledX` (x * dy) is exact, so one division breaks a tie identically for both polygons that share the edge.
      for (let scaledX = x0 * dy + (y + 0.5 - y0) * dx; y < endRow; y++, scaledX += dx) {
        spans[(y << 1) | side] = Math.min(Math.max(getFirstPixel(scaledX / dy), left), right)
      }
    }
  }

  /** Like `scanPolygon`, for a polygon that equals its bounding box. */
  scanBoundingBox(): void {
    const { spans } = scratch
    const { left, right, bottom } = this
    for (let y = this.top; y < bottom; y++) {
      spans[y << 1] = left
      spans[(y << 1) | 1] = right
    }
  }
}

/** Marks every pixel of the target visible. Returns false if the target is too large for `scratch.occlusionMask`. */
export function clearOcclusionMask({ width, height }: Image): boolean {
  const wordCount = Math.ceil((width * height) / 32)
  if (wordCount >= scratch.occlusionMask.length) return false
  scratch.occlusionMask.fill(0, 0, wordCount)
  return true
}

/** Marks the pixel at `pixelIndex` as covered by an opaque texel. */
export const markOccluded = (pixelIndex: number): void => {
  scratch.occlusionMask[pixelIndex >> 5] |= 1 << pixelIndex
}

/** Returns a mask of the 32 pixels from `pixelIndex`, lowest bit first. A set bit is an unoccluded pixel. */
export const getVisibleBits = (pixelIndex: number): number => {
  const { occlusionMask } = scratch
  return ~(
    (occlusionMask[pixelIndex >> 5] >>> pixelIndex) |
    ((occlusionMask[(pixelIndex >> 5) + 1] << 1) << ~pixelIndex)
  )
}
