import type { Effect } from '../effects/Effect.ts'
import type { IndexBuffer } from '../vertices/IndexBuffer.ts'
import type { VertexBuffer } from '../vertices/VertexBuffer.ts'

/** The triangles of a mesh that share one material. */
export class ModelMeshPart {
  /** The part's material. Assign another effect to change how the part is drawn. */
  effect: Effect | null = null
  /** The vertices, which other parts may share. */
  vertexBuffer!: VertexBuffer
  /** The indices of a triangle list, which other parts may share. */
  indexBuffer!: IndexBuffer
  /** The base vertex, which is added to each index. */
  readonly vertexOffset: number = 0
  /** The number of vertices that the part uses. */
  readonly numVertices: number = 0
  /** The offset of the part's first index in `indexBuffer`. */
  readonly startIndex: number = 0
  /** The number of triangles. */
  readonly primitiveCount: number = 0
  /** Arbitrary data from the model file or the game. */
  tag: unknown = null

  /** @internal A loader may assign the buffers and the effect later. */
  constructor(fields: Partial<ModelMeshPart>) {
    Object.assign(this, fields)
  }
}
