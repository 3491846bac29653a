import { createVertices, type Vertex, VertexComponent } from './Vertex.ts'

/**
 * The view volume, as half-spaces `sign * vertex[component] <= extent * w`. The side planes are far outside the
 * viewport, so that few triangles need clipping, but inside the guard band for any viewport size.
 */
const CLIP_PLANES = [
  { component: VertexComponent.Z, sign: -1, extent: 0 },
  { component: VertexComponent.Z, sign: 1, extent: 1 },
  { component: VertexComponent.X, sign: -1, extent: 4 },
  { component: VertexComponent.X, sign: 1, extent: 4 },
  { component: VertexComponent.Y, sign: -1, extent: 4 },
  { component: VertexComponent.Y, sign: 1, extent: 4 },
]

/**
 * Each plane adds at most one corner to a convex polygon. Rounding can make a sliver triangle concave, and a plane can
 * then increase its corner count by 50%.
 */
export const MAX_CORNERS = 32

type ClipPlane = (typeof CLIP_PLANES)[number]

const getSignedDistance = (vertex: Vertex, { component, sign, extent }: ClipPlane): number =>
  extent * vertex[VertexComponent.W] - sign * vertex[component]

/** Clips lines and triangles to the view volume. */
export class Clipper {
  /** The input and output vertices of `clipPrimitive`. The caller may modify them. */
  corners = createVertices(MAX_CORNERS)
  #outputCorners = createVertices(MAX_CORNERS)

  /** Clips the line (`cornerCount` 2) or triangle (3) in `corners`, and returns the number of remaining corners. */
  clipPrimitive(cornerCount: 2 | 3): number {
    let remainingCount: number = cornerCount
    for (const plane of CLIP_PLANES) {
      let insideCount = 0
      for (let i = 0; i < remainingCount; i++) {
        const distance = getSignedDistance(this.corners[i], plane)
        if (!Number.isFinite(distance)) return 0
        if (distance >= 0) insideCount++
      }
      if (insideCount === 0) return 0
      if (insideCount < remainingCount)
        remainingCount = this.#clipAgainstPlane(remainingCount, plane, cornerCount === 3)
    }
    return remainingCount
  }

  #clipAgainstPlane(cornerCount: number, plane: ClipPlane, isClosed: boolean): number {
    const input = this.corners
    const output = this.#outputCorners
    let outputCount = 0
    for (let i = 0; i < cornerCount; i++) {
      const corner = input[i]
      const nextCorner = input[(i + 1) % cornerCount]
      const isInside = getSignedDistance(corner, plane) >= 0
      if (isInside) output[outputCount++].set(corner)
      if ((isClosed || i + 1 < cornerCount) && isInside !== getSignedDistance(nextCorner, plane) >= 0) {
        intersectEdge(isInside ? corner : nextCorner, isInside ? nextCorner : corner, plane, output[outputCount++])
      }
    }
    this.corners = output
    this.#outputCorners = input
    return outputCount
  }
}

/** `result` is independent of the edge's direction, so triangles that share the edge get the same intersection. */
function intersectEdge(innerVertex: Vertex, outerVertex: Vertex, plane: ClipPlane, result: Vertex): void {
  const innerDistance = getSignedDistance(innerVertex, plane)
  const outerDistance = -getSignedDistance(outerVertex, plane)
  // Interpolating from the nearer endpoint minimizes the rounding error when the other endpoint is distant.
  const start = innerDistance <= outerDistance ? innerVertex : outerVertex
  const end = innerDistance <= outerDistance ? outerVertex : innerVertex
  const amount = Math.min(innerDistance, outerDistance) / (innerDistance + outerDistance)
  for (let i = 0; i < VertexComponent.Count; i++) result[i] = start[i] + amount * (end[i] - start[i])
  result[plane.component] = plane.sign * plane.extent * result[VertexComponent.W]
}
