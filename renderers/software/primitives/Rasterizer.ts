import { FillMode } from '../../../src/gpu/enums.ts'
import type { SoftwarePipelineState } from '../SoftwarePipelineState.ts'
import { scratch } from '../scratch.ts'
import { GUARD_BAND, snapToSubpixel } from '../stages/Coverage.ts'
import type { Sampler } from '../stages/Sampler.ts'
import { Clipper } from './Clipper.ts'
import { getDoubledArea, PixelShader } from './PixelShader.ts'
import { type Vertex, VertexComponent } from './Vertex.ts'

/** Clips, projects and rasterizes clip-space triangles and lines. */
export class Rasterizer {
  readonly #pipeline: SoftwarePipelineState
  readonly #shader: PixelShader
  readonly #clipper = new Clipper()

  constructor(pipeline: SoftwarePipelineState) {
    this.#pipeline = pipeline
    this.#shader = new PixelShader(pipeline)
  }

  drawLine(a: Vertex, b: Vertex, sampler: Sampler): void {
    const clipper = this.#clipper
    clipper.corners[0].set(a)
    clipper.corners[1].set(b)
    if (!this.#projectCorners(clipper.clipPrimitive(2))) return
    this.#shader.sampler = sampler
    this.#pipeline.depthStencil.clockwise = true
    this.#rasterizeLine(clipper.corners[0], clipper.corners[1], false)
  }

  drawTriangle(a: Vertex, b: Vertex, c: Vertex, sampler: Sampler): void {
    const pipeline = this.#pipeline
    const clipper = this.#clipper
    clipper.corners[0].set(a)
    clipper.corners[1].set(b)
    clipper.corners[2].set(c)
    const cornerCount = clipper.clipPrimitive(3)
    if (!this.#projectCorners(cornerCount)) return

    const { corners } = clipper
    let doubledArea = 0
    for (let i = 2; i < cornerCount; i++) doubledArea += getDoubledArea(corners[0], corners[i - 1], corners[i])
    const clockwise = doubledArea > 0
    if (pipeline.isFaceCulled(clockwise)) return
    this.#shader.sampler = sampler
    pipeline.depthStencil.clockwise = clockwise
    if (pipeline.rasterizer.fillMode === FillMode.WireFrame) {
      for (let i = 0; i < cornerCount; i++) this.#rasterizeLine(corners[i], corners[(i + 1) % cornerCount], true)
    } else {
      for (let i = 2; i < cornerCount; i++) this.#fillTriangle(corners[0], corners[i - 1], corners[i], clockwise)
    }
  }

  /**
   * Projects the clipped corners to screen space. W becomes 1/w, and the colour, texture coordinate and fog are divided
   * by w. Returns false if there is nothing to draw.
   */
  #projectCorners(cornerCount: number): boolean {
    const { x, y, width, height, minDepth, maxDepth } = this.#pipeline.viewport
    for (let i = 0; i < cornerCount; i++) {
      const corner = this.#clipper.corners[i]
      const scale = 1 / corner[VertexComponent.W]
      for (let component = 0; component < VertexComponent.Count; component++) corner[component] *= scale
      corner[VertexComponent.X] = snapToSubpixel(x + ((1 + corner[VertexComponent.X]) * width) / 2)
      corner[VertexComponent.Y] = snapToSubpixel(y + ((1 - corner[VertexComponent.Y]) * height) / 2)
      corner[VertexComponent.Z] = minDepth + corner[VertexComponent.Z] * (maxDepth - minDepth)
      corner[VertexComponent.W] = scale
      // After clipping, only a corner at the eye position (w = 0) fails this test.
      if (!(Math.abs(corner[VertexComponent.X]) <= GUARD_BAND && Math.abs(corner[VertexComponent.Y]) <= GUARD_BAND))
        return false
    }
    return cornerCount > 0
  }

  #fillTriangle(a: Vertex, b: Vertex, c: Vertex, clockwise: boolean): void {
    const { coverage } = this.#pipeline
    const { corners, spans } = scratch
    for (let axis = 0; axis < 2; axis++) {
      corners[axis] = a[axis]
      corners[2 + axis] = b[axis]
      corners[4 + axis] = c[axis]
    }
    if (getDoubledArea(a, b, c) * (clockwise ? 1 : -1) <= 0 || !coverage.computeBoundingBox(3)) return
    coverage.scanPolygon(3, clockwise)
    this.#shader.setTriangle(a, b, c)
    for (let y = coverage.top; y < coverage.bottom; y++) this.#shader.shadeSpan(y, spans[2 * y], spans[2 * y + 1])
  }

  /** Draws one pixel per step along the line's major axis, excluding the last pixel. */
  #rasterizeLine(a: Vertex, b: Vertex, hasDepthBias: boolean): void {
    const { clipBounds, tieBreakY } = this.#pipeline.coverage
    const { left, top, right, bottom } = clipBounds
    const isXMajor =
      Math.abs(b[VertexComponent.X] - a[VertexComponent.X]) >= Math.abs(b[VertexComponent.Y] - a[VertexComponent.Y])
    const majorAxis = isXMajor ? VertexComponent.X : VertexComponent.Y
    const minorAxis = isXMajor ? VertexComponent.Y : VertexComponent.X
    const majorDelta = b[majorAxis] - a[majorAxis]
    if (majorDelta === 0) return
    const startStep = getFirstStep(a, majorAxis, majorDelta > 0)
    const endStep = getFirstStep(b, majorAxis, majorDelta > 0)
    const end = Math.min(majorDelta > 0 ? endStep : startStep + 1, isXMajor ? right : bottom)
    // A line exactly between two pixels selects the pixel on its left edge. A horizontal line uses the polygon fill
    // rule.
    const minorDelta = b[minorAxis] - a[minorAxis]
    const roundsTiesUp = isXMajor && (minorDelta === 0 ? tieBreakY > 0 : minorDelta * majorDelta > 0)
    this.#shader.setLine(a, b, majorAxis, hasDepthBias)
    for (let step = Math.max(majorDelta > 0 ? startStep : endStep + 1, isXMajor ? left : top); step < end; step++) {
      const position = a[minorAxis] + ((step + 0.5 - a[majorAxis]) * minorDelta) / majorDelta
      const minorPixel = (roundsTiesUp ? Math.floor(position) : Math.ceil(position) - 1) | 0
      const x = isXMajor ? step : minorPixel
      const y = isXMajor ? minorPixel : step
      if (x >= left && x < right && y >= top && y < bottom) this.#shader.shadeSpan(y, x, x + 1)
    }
  }
}

/**
 * OpenGL's diamond-exit rule: returns the first pixel along `axis` whose inscribed diamond a line from `point` has not
 * yet exited.
 */
function getFirstStep(point: Vertex, axis: VertexComponent, isIncreasing: boolean): number {
  const pixel = Math.floor(point[axis]) | 0
  const majorOffset = point[axis] - pixel - 0.5
  const minorOffset = point[1 - axis] - Math.floor(point[1 - axis]) - 0.5
  if (Math.abs(majorOffset) + Math.abs(minorOffset) < 0.5) return pixel
  if (isIncreasing) return majorOffset > 0 ? pixel + 1 : pixel
  return majorOffset < 0 ? pixel - 1 : pixel
}
