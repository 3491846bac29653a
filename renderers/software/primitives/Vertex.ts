import { saturate } from '../Image.ts'
import type { UnlitUniforms } from '../SoftwarePipelineState.ts'

/**
 * The index of each component in a `Vertex`. The position, colour and texture coordinate each reserve four elements.
 */
export enum VertexComponent {
  X,
  Y,
  Z,
  W,
  Red,
  Green,
  Blue,
  Alpha,
  U,
  V,
  Fog,
  Count = 12,
}

/** A vertex of the general path, transformed in place from object space to clip space to screen space. */
export type Vertex = Float64Array

export const createVertices = (count: number): Vertex[] =>
  Array.from({ length: count }, () => new Float64Array(VertexComponent.Count))

/** The unlit vertex shader: transforms `vertex` to clip space and computes its colour and fog factor, in place. */
export function shadeVertex(vertex: Vertex, { transform, diffuse, vertexColor, fogVector }: UnlitUniforms): void {
  const x = vertex[VertexComponent.X]
  const y = vertex[VertexComponent.Y]
  const z = vertex[VertexComponent.Z]
  const w = vertex[VertexComponent.W]
  for (let i = 0; i < 4; i++) {
    vertex[VertexComponent.X + i] =
      x * transform[i] + y * transform[4 + i] + z * transform[8 + i] + w * transform[12 + i]
    vertex[VertexComponent.Red + i] = saturate(vertexColor ? vertex[VertexComponent.Red + i] * diffuse[i] : diffuse[i])
  }
  vertex[VertexComponent.Fog] = saturate(x * fogVector[0] + y * fogVector[1] + z * fogVector[2] + fogVector[3])
}
