import type { Size } from '../../core/imageTypes.ts'

/** An axis-aligned box in sprite coordinates. */
export class ViewBounds {
  left = Number.NEGATIVE_INFINITY
  top = Number.NEGATIVE_INFINITY
  right = Number.POSITIVE_INFINITY
  bottom = Number.POSITIVE_INFINITY
}

/** A batch's camera matrix, and the bounds of the sprite coordinates that are visible through it. */
export class SpriteView {
  /** The elements of the camera matrix in row-major order. */
  readonly matrix = new Float32Array(16)
  /** The bounds visible in the assumed viewport until `end`, and in the actual viewport during `end`. */
  readonly visibleBounds = new ViewBounds()
  /** The bounds visible in the largest viewport that the device supports. */
  readonly maximumBounds = new ViewBounds()

  /** Whether `matrix` is an invertible 2D affine transform: no perspective, and Z affects neither X nor Y. */
  get isAffine2D(): boolean {
    const m = this.matrix
    const determinant = m[0] * m[5] - m[1] * m[4]
    const isAffine = m[3] === 0 && m[7] === 0 && m[11] === 0 && m[15] === 1
    return isAffine && m[8] === 0 && m[9] === 0 && determinant !== 0 && Number.isFinite(determinant)
  }

  /** The height of a pixel row in sprite coordinates, halved if `matrix` rotates or shears. */
  get rowHeight(): number {
    const m = this.matrix
    if (!this.isAffine2D) return 1
    return m[1] === 0 && m[4] === 0 ? 1 / Math.abs(m[5]) : 0.5 / Math.hypot(m[4], m[5])
  }

  /** A Y coordinate, in sprite coordinates, of a boundary between pixel rows. */
  get rowOrigin(): number {
    const m = this.matrix
    return this.isAffine2D && m[1] === 0 ? -m[13] / m[5] : 0
  }

  /** Sets `bounds` to enclose the area visible in a viewport of `size`, or to infinity if `size` is `null`. */
  computeBounds(size: Size | null, bounds: ViewBounds): void {
    if (!size || !this.isAffine2D) {
      bounds.left = bounds.top = Number.NEGATIVE_INFINITY
      bounds.right = bounds.bottom = Number.POSITIVE_INFINITY
      return
    }
    const m = this.matrix
    const inverseDeterminant = 1 / (m[0] * m[5] - m[1] * m[4])
    // The margin allows for wireframe lines, multisampling and the rounding of a renderer's 32-bit arithmetic.
    const margin = 1 + 1e-6 * (Math.abs(m[12]) + Math.abs(m[13]))
    const extentX = size.width / 2 + margin
    const extentY = size.height / 2 + margin
    const x = size.width / 2 - m[12]
    const y = size.height / 2 - m[13]
    const centerX = (x * m[5] - y * m[4]) * inverseDeterminant
    const centerY = (y * m[0] - x * m[1]) * inverseDeterminant
    const halfWidth = (extentX * Math.abs(m[5]) + extentY * Math.abs(m[4])) * Math.abs(inverseDeterminant)
    const halfHeight = (extentY * Math.abs(m[0]) + extentX * Math.abs(m[1])) * Math.abs(inverseDeterminant)
    bounds.left = centerX - halfWidth
    bounds.right = centerX + halfWidth
    bounds.top = centerY - halfHeight
    bounds.bottom = centerY + halfHeight
  }

  /** Writes `matrix`, multiplied by the projection from viewport pixels to clip space, into `result`. */
  writeProjection({ width, height }: Size, result: Float32Array): void {
    const m = this.matrix
    for (let row = 0; row < 16; row += 4) {
      result[row] = (m[row] * 2) / width - m[row + 3]
      result[row + 1] = m[row + 3] - (m[row + 1] * 2) / height
      result[row + 2] = m[row + 2]
      result[row + 3] = m[row + 3]
    }
  }
}
