/** The offsets of the normal, the texture coordinate and the optional attributes in a vertex, in floats. */
export const NORMAL_OFFSET = 3
export const TEXTURE_COORDINATE_OFFSET = 6
export const OPTIONAL_ATTRIBUTES_OFFSET = 8

/** A triangle list with glTF's counterclockwise winding. */
export interface Geometry {
  readonly vertices: Float32Array
  /** The number of floats per vertex. */
  readonly stride: number
  readonly indices: Uint32Array
}

/** Copies the vertices at `vertexIndices`, in that order. */
function gatherVertices({ vertices, stride }: Geometry, vertexIndices: ArrayLike<number>): Float32Array {
  // Copied as integers, because a packed colour may have the bits of a NaN, which a float copy does not preserve.
  const source = new Uint32Array(vertices.buffer)
  const target = new Uint32Array(vertexIndices.length * stride)
  for (let i = 0; i < vertexIndices.length; i++) {
    for (let component = 0; component < stride; component++)
      target[i * stride + component] = source[vertexIndices[i] * stride + component]
  }
  return new Float32Array(target.buffer)
}

/** Returns an unwelded copy of `geometry` in which each vertex has the face normal of its triangle. */
export function generateFlatNormals(geometry: Geometry): Geometry {
  const { stride, indices } = geometry
  const vertices = gatherVertices(geometry, indices)
  const getEdgeComponent = (offset: number, corner: number, axis: number) =>
    vertices[offset + corner * stride + (axis % 3)] - vertices[offset + (axis % 3)]
  const normal = [0, 0, 0]
  for (let offset = 0; offset < vertices.length; offset += 3 * stride) {
    for (let axis = 0; axis < 3; axis++) {
      normal[axis] =
        getEdgeComponent(offset, 1, axis + 1) * getEdgeComponent(offset, 2, axis + 2) -
        getEdgeComponent(offset, 1, axis + 2) * getEdgeComponent(offset, 2, axis + 1)
    }
    const length = Math.hypot(normal[0], normal[1], normal[2]) || 1
    for (let axis = 0; axis < 3; axis++) normal[axis] /= length
    for (let corner = 0; corner < 3; corner++) vertices.set(normal, offset + corner * stride + NORMAL_OFFSET)
  }
  return { vertices, stride, indices: indices.map((_, index) => index) }
}

/** Returns `geometry` plus a reversed copy of each triangle, because a mesh cannot change the device's cull mode. */
export function addBackFaces(geometry: Geometry): Geometry {
  const { stride } = geometry
  const frontFloatCount = geometry.vertices.length
  const vertices = new Float32Array(2 * frontFloatCount)
  vertices.set(geometry.vertices)
  vertices.set(geometry.vertices, frontFloatCount)
  for (let offset = frontFloatCount + NORMAL_OFFSET; offset < vertices.length; offset += stride)
    for (let i = offset; i < offset + 3; i++) vertices[i] *= -1
  const indices = new Uint32Array(2 * geometry.indices.length)
  indices.set(geometry.indices)
  indices.set(
    reverseWinding(geometry.indices.map((index) => index + frontFloatCount / stride)),
    geometry.indices.length,
  )
  return { vertices, stride, indices }
}

/** Reverses each triangle's winding in place. */
export function reverseWinding(indices: Uint32Array): Uint32Array {
  for (let offset = 1; offset < indices.length; offset += 3) {
    const secondIndex = indices[offset]
    indices[offset] = indices[offset + 1]
    indices[offset + 1] = secondIndex
  }
  return indices
}

/** The number of floats at the end of a skinned vertex: four joint indices, and then their weights. */
export const SKIN_FLOAT_COUNT = 8

/**
 * Splits skinned geometry into partitions that each use at most `maxBones` joints, and remaps each vertex's joint
 * indices to its partition's `palette`. If `jointCount` is at most `maxBones`, `geometry` is returned unchanged.
 */
export function splitByJoints(
  geometry: Geometry,
  jointCount: number,
  maxBones: number,
): { geometry: Geometry; palette: number[] }[] {
  if (jointCount <= maxBones) return [{ geometry, palette: [...Array(jointCount).keys()] }]
  const { stride, indices } = geometry
  const getJointOffset = (vertex: number) => (vertex + 1) * stride - SKIN_FLOAT_COUNT
  const partitions: { palette: Set<number>; start: number }[] = []
  for (let start = 0; start < indices.length; start += 3) {
    const triangleJoints = Array.from(
      { length: 12 },
      (_, i) => geometry.vertices[getJointOffset(indices[start + (i >> 2)]) + (i & 3)],
    )
    const palette = partitions.at(-1)?.palette
    if (!palette || palette.size + triangleJoints.filter((joint) => !palette.has(joint)).length > maxBones) {
      partitions.push({ palette: new Set(triangleJoints), start })
    } else for (const joint of triangleJoints) palette.add(joint)
  }
  return partitions.map((partition, partitionIndex) => {
    const palette = [...partition.palette]
    const partitionIndices = indices.subarray(partition.start, partitions[partitionIndex + 1]?.start)
    const usedVertices = [...new Set(partitionIndices)]
    const newIndices = new Map(usedVertices.map((vertex, index) => [vertex, index]))
    const vertices = gatherVertices(geometry, usedVertices)
    for (const index of usedVertices.keys()) {
      for (let offset = getJointOffset(index), end = offset + 4; offset < end; offset++)
        vertices[offset] = palette.indexOf(vertices[offset])
    }
    return {
      geometry: { vertices, stride, indices: partitionIndices.map((vertex) => newIndices.get(vertex) as number) },
      palette,
    }
  })
}
