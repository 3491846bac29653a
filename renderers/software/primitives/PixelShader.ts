import type { SoftwarePipelineState } from '../SoftwarePipelineState.ts'
import { getVisibleBits } from '../stages/Coverage.ts'
import { type Sampler, TextureFootprint } from '../stages/Sampler.ts'
import { type Vertex, VertexComponent } from './Vertex.ts'

/** Returns twice the signed screen-space area of a triangle, positive for clockwise winding. */
export const getDoubledArea = (a: Vertex, b: Vertex, c: Vertex): number =>
  (b[VertexComponent.X] - a[VertexComponent.X]) * (c[VertexComponent.Y] - a[VertexComponent.Y]) -
  (c[VertexComponent.X] - a[VertexComponent.X]) * (b[VertexComponent.Y] - a[VertexComponent.Y])

/**
 * The plane equation of each `VertexComponent`, which is linear in screen space after projection: its value at one
 * corner (`origin`), its gradients per pixel, and its value in the current row at that corner's x (`row`). Module
 * constants for the same reason as `scratch`.
 */
const interpolants = {
  origin: new Float64Array(VertexComponent.Count),
  gradientX: new Float64Array(VertexComponent.Count),
  gradientY: new Float64Array(VertexComponent.Count),
  row: new Float64Array(VertexComponent.Count),
  /** The colour of the current pixel, in the first four elements. */
  color: new Float64Array(VertexComponent.Count),
}

/**
 * The last stage of the general path: interpolates the vertices at each pixel, then tests, shades and blends the pixel.
 */
export class PixelShader {
  sampler: Sampler
  readonly #pipeline: SoftwarePipelineState
  readonly #footprint = new TextureFootprint()

  constructor(pipeline: SoftwarePipelineState) {
    this.#pipeline = pipeline
    this.sampler = pipeline.getSampler(0)
  }

  setTriangle(a: Vertex, b: Vertex, c: Vertex): void {
    const scale = 1 / getDoubledArea(a, b, c)
    for (let component = VertexComponent.Z; component <= VertexComponent.Fog; component++) {
      const deltaB = (b[component] - a[component]) * scale
      const deltaC = (c[component] - a[component]) * scale
      interpolants.gradientX[component] =
        deltaB * (c[VertexComponent.Y] - a[VertexComponent.Y]) - deltaC * (b[VertexComponent.Y] - a[VertexComponent.Y])
      interpolants.gradientY[component] =
        deltaC * (b[VertexComponent.X] - a[VertexComponent.X]) - deltaB * (c[VertexComponent.X] - a[VertexComponent.X])
    }
    this.#setOrigin(a, true)
  }

  /** Interpolates only along `majorAxis`. `hasDepthBias` is true for the edges of a wireframe triangle. */
  setLine(a: Vertex, b: Vertex, majorAxis: VertexComponent, hasDepthBias: boolean): void {
    for (let component = VertexComponent.Z; component <= VertexComponent.Fog; component++) {
      const gradient = (b[component] - a[component]) / (b[majorAxis] - a[majorAxis])
      interpolants.gradientX[component] = majorAxis === VertexComponent.X ? gradient : 0
      interpolants.gradientY[component] = majorAxis === VertexComponent.Y ? gradient : 0
    }
    this.#setOrigin(a, hasDepthBias)
  }

  /** Shades row `y` from column `left` to column `right`, exclusive. */
  shadeSpan(y: number, left: number, right: number): void {
    const { target, depthBuffer, depthStencil, blender, uniforms, isOcclusionEnabled } = this.#pipeline
    const { sampler } = this
    const { origin, gradientX, gradientY, row, color } = interpolants
    const footprint = this.#footprint
    const dy = y + 0.5 - origin[VertexComponent.Y]
    for (let component = VertexComponent.Z; component <= VertexComponent.Fog; component++)
      row[component] = origin[component] + dy * gradientY[component]

    for (let x = left, pixelIndex = y * target.width + left; x < right; x++, pixelIndex++) {
      if (isOcclusionEnabled && (getVisibleBits(pixelIndex) & 1) === 0) continue
      const dx = x + 0.5 - origin[VertexComponent.X]
      if (
        depthStencil.isActive &&
        !depthStencil.testPixel(
          pixelIndex,
          depthBuffer.quantizeDepth(row[VertexComponent.Z] + dx * gradientX[VertexComponent.Z]),
        )
      ) {
        continue
      }
      const w = 1 / (row[VertexComponent.W] + dx * gradientX[VertexComponent.W])
      if (uniforms.textured) {
        footprint.u = (row[VertexComponent.U] + dx * gradientX[VertexComponent.U]) * w
        footprint.v = (row[VertexComponent.V] + dx * gradientX[VertexComponent.V]) * w
        if (sampler.dependsOnScale) {
          footprint.dudx = (gradientX[VertexComponent.U] - footprint.u * gradientX[VertexComponent.W]) * w
          footprint.dvdx = (gradientX[VertexComponent.V] - footprint.v * gradientX[VertexComponent.W]) * w
          footprint.dudy = (gradientY[VertexComponent.U] - footprint.u * gradientY[VertexComponent.W]) * w
          footprint.dvdy = (gradientY[VertexComponent.V] - footprint.v * gradientY[VertexComponent.W]) * w
          sampler.selectFilter(footprint)
        }
        sampler.sampleColor(footprint, color)
      } else {
        color[0] = color[1] = color[2] = color[3] = 1
      }
      for (let i = 0; i < 4; i++)
        color[i] *= (row[VertexComponent.Red + i] + dx * gradientX[VertexComponent.Red + i]) * w
      if (uniforms.hasFog) {
        const fogFactor = (row[VertexComponent.Fog] + dx * gradientX[VertexComponent.Fog]) * w
        for (let i = 0; i < 3; i++) color[i] += fogFactor * (uniforms.fogColor[i] * color[3] - color[i])
      }
      blender.blendColor(target, pixelIndex, color)
    }
  }

  #setOrigin(corner: Vertex, hasDepthBias: boolean): void {
    interpolants.origin.set(corner)
    if (!hasDepthBias) return
    const { depthBias, slopeScaleDepthBias } = this.#pipeline.rasterizer
    const slope = Math.max(
      Math.abs(interpolants.gradientX[VertexComponent.Z]),
      Math.abs(interpolants.gradientY[VertexComponent.Z]),
    )
    interpolants.origin[VertexComponent.Z] += depthBias + slopeScaleDepthBias * slope
  }
}
