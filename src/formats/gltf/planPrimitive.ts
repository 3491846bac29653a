import { InvalidDataException } from '../../core/errors.ts'
import type { Accessor, AccessorData, AccessorTable } from './AccessorTable.ts'
import {
  addBackFaces,
  type Geometry,
  generateFlatNormals,
  NORMAL_OFFSET,
  OPTIONAL_ATTRIBUTES_OFFSET,
  reverseWinding,
  SKIN_FLOAT_COUNT,
  splitByJoints,
  TEXTURE_COORDINATE_OFFSET,
} from './Geometry.ts'
import {
  checkNumberArray,
  createCorruptModelError,
  type GltfFile,
  OBJECT_BYTES,
  throwIfCompressed,
} from './GltfFile.ts'
import type { GltfPrimitive, GltfTextureTransform } from './GltfJson.ts'
import { convertLinearToSrgb, type MaterialBinding } from './MaterialTable.ts'
import type { GeometryData } from './ModelData.ts'

const [TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN] = [4, 5, 6]
/** An accessor without a buffer view is all zeros, which produces degenerate triangles, except where it is sparse. */
const MAX_UNSTORED_ELEMENTS = 65_536
export const TRIANGLE_MODES = [TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN]

/** The properties of a mesh's node that affect the mesh's geometry. */
export interface MeshUsage {
  /** Whether the world transform has a negative determinant, which reverses the winding. */
  readonly isMirrored: boolean
  /** 0 without a skin. */
  readonly jointCount: number
  readonly maxBones: number
}

/** A primitive, and everything else that its geometry depends on. */
export interface PrimitiveRequest extends Omit<GltfPrimitive, 'material'> {
  /** The weight of each morph target. */
  readonly weights: readonly number[]
  readonly material: Omit<MaterialBinding, 'index'>
  readonly usage: MeshUsage
}

/** An accessor whose elements are multiplied by `weight` and added to each vertex at `offset`, in floats. */
interface VertexSource {
  readonly accessor: Accessor
  readonly offset: number
  readonly weight: number
}

interface VertexLayout {
  /** The number of vertices, which is the element count of each accessor. */
  readonly vertexCount: number
  /** The number of floats per vertex. */
  readonly stride: number
  readonly sources: readonly VertexSource[]
  readonly colors: Accessor | undefined
}

/**
 * Validates a primitive and reserves its memory. The returned function decodes it to one geometry, or to several if
 * its skin has more joints than an effect has bones.
 */
export function planPrimitive(
  file: GltfFile,
  accessors: AccessorTable,
  request: PrimitiveRequest,
  meshName: string,
): () => GeometryData[] {
  const { attributes, material, mode = TRIANGLES } = request
  const { isMirrored, jointCount, maxBones } = request.usage
  if (file.getItem('accessors', attributes.POSITION).bufferView === undefined) throwIfCompressed(request.extensions)
  const layout = planVertices(file, accessors, request)
  const indexAccessor = request.indices === undefined ? undefined : accessors.getAccessor(request.indices, 'SCALAR')

  const unstoredCount =
    accessors.getAccessor(attributes.POSITION, 'VEC3').unstoredCount + (indexAccessor?.unstoredCount ?? 0)
  if (unstoredCount > MAX_UNSTORED_ELEMENTS) {
    throw new InvalidDataException(
      `${meshName} has ${unstoredCount} positions or indices with no data in the file, and the limit is ${MAX_UNSTORED_ELEMENTS}`,
    )
  }

  const storedIndexCount = indexAccessor?.count ?? layout.vertexCount
  const indexCount = mode === TRIANGLES ? storedIndexCount : 3 * storedIndexCount
  const usedVertexCount = Math.min(layout.vertexCount, storedIndexCount)
  const isUnwelded = attributes.NORMAL === undefined || jointCount > maxBones
  const outputFloatCount = (isUnwelded ? indexCount : usedVertexCount) * layout.stride + indexCount
  const inputFloatCount =
    usedVertexCount * layout.sources.reduce((sum, { accessor }) => sum + accessor.componentCount, 0)
  file.budget.reserveBytes(
    OBJECT_BYTES.geometry + 4 * (inputFloatCount + outputFloatCount * (material.isDoubleSided ? 2 : 1)),
    meshName,
  )

  return () => {
    const { vertexOrder, selectedVertices } = selectVertices(indexAccessor?.readElements(), layout.vertexCount)
    const triangles = createTriangleList(vertexOrder, mode)
    if (triangles.length === 0) return []
    let geometry = readVertices(layout, selectedVertices, triangles, request)
    if (attributes.NORMAL === undefined) geometry = generateFlatNormals(geometry)
    if (material.isDoubleSided) geometry = addBackFaces(geometry)
    if (!isMirrored) reverseWinding(geometry.indices)
    const partitions =
      jointCount > 0 ? splitByJoints(geometry, jointCount, maxBones) : [{ geometry, palette: undefined }]
    return partitions.map(({ geometry: { vertices, stride, indices }, palette }) => ({
      vertices,
      vertexCount: vertices.length / stride,
      indices: vertices.length / stride <= 0xffff ? new Uint16Array(indices) : indices,
      hasColors: layout.colors !== undefined,
      palette,
    }))
  }
}

function planVertices(file: GltfFile, accessors: AccessorTable, request: PrimitiveRequest): VertexLayout {
  const { attributes, targets = [], weights, material } = request
  const isSkinned = request.usage.jointCount > 0
  const { count } = accessors.getAccessor(attributes.POSITION, 'VEC3')
  const unusedNames = new Set(Object.keys(attributes))
  const getAccessor = (name: string, types: string[], attributeMap = attributes): Accessor | undefined => {
    unusedNames.delete(name)
    const accessor = attributeMap[name] === undefined ? undefined : accessors.getAccessor(attributeMap[name], ...types)
    if (!accessor || accessor.count === count) return accessor
    throw createCorruptModelError(`${name} has ${accessor.count} elements for ${count} vertices`)
  }
  const sources: VertexSource[] = []
  const addSource = (offset: number, accessor: Accessor | undefined, weight = 1) => {
    if (accessor) sources.push({ accessor, offset, weight })
  }
  const colors = getAccessor('COLOR_0', ['VEC3', 'VEC4'])
  const stride = OPTIONAL_ATTRIBUTES_OFFSET + (colors ? 1 : 0) + (isSkinned ? SKIN_FLOAT_COUNT : 0)
  for (const [index, attributeMap] of [attributes, ...targets].entries()) {
    const weight = index === 0 ? 1 : weights[index - 1]
    if (!weight) continue
    addSource(0, getAccessor('POSITION', ['VEC3'], attributeMap), weight)
    addSource(NORMAL_OFFSET, getAccessor('NORMAL', ['VEC3'], attributeMap), weight)
  }
  addSource(TEXTURE_COORDINATE_OFFSET, getAccessor(`TEXCOORD_${material.textureCoordinateSet}`, ['VEC2']))
  if (isSkinned) {
    addSource(stride - SKIN_FLOAT_COUNT, getAccessor('JOINTS_0', ['VEC4']))
    addSource(stride - SKIN_FLOAT_COUNT + 4, getAccessor('WEIGHTS_0', ['VEC4']))
    if (colors) file.skippedData.add('the vertex colours of a skinned mesh')
  }
  for (const name of unusedNames) file.skippedData.add(`the vertex attribute ${name}`)
  if (targets.length > 0) file.skippedData.add('morph targets (their default weights are applied)')
  return { vertexCount: count, stride, sources, colors }
}

/**
 * Validates `indices`. Many primitives may index parts of one large accessor, so a primitive with fewer indices than
 * `vertexCount` uses only `selectedVertices`, and `vertexOrder` is remapped to match.
 */
function selectVertices(
  indices: AccessorData | undefined,
  vertexCount: number,
): { vertexOrder: Uint32Array; selectedVertices?: Uint32Array } {
  if (!indices) return { vertexOrder: new Uint32Array(vertexCount).map((_, index) => index) }
  const vertexOrder = indices as Uint32Array
  const invalidIndex = vertexOrder.find((index) => index >= vertexCount)
  if (invalidIndex !== undefined)
    throw createCorruptModelError(`a triangle uses vertex ${invalidIndex} of ${vertexCount}`)
  if (vertexOrder.length >= vertexCount) return { vertexOrder }
  const selectedVertices = vertexOrder
    .toSorted()
    .filter((vertex, i, sortedVertices) => i === 0 || vertex !== sortedVertices[i - 1])
  const newIndices = new Map(Array.from(selectedVertices, (vertex, index) => [vertex, index]))
  return { vertexOrder: vertexOrder.map((vertex) => newIndices.get(vertex) as number), selectedVertices }
}

/** Always returns a new array, which the caller may modify. */
function createTriangleList(vertexOrder: Uint32Array, mode: number): Uint32Array {
  if (mode === TRIANGLES) return vertexOrder.slice(0, vertexOrder.length - (vertexOrder.length % 3))
  const triangleList = new Uint32Array(3 * Math.max(vertexOrder.length - 2, 0))
  for (let i = 0; 3 * i < triangleList.length; i++) {
    const windingOffset = mode === TRIANGLE_STRIP ? i & 1 : 0
    triangleList.set(
      [
        vertexOrder[mode === TRIANGLE_FAN ? 0 : i],
        vertexOrder[i + 1 + windingOffset],
        vertexOrder[i + 2 - windingOffset],
      ],
      3 * i,
    )
  }
  return triangleList
}

function readVertices(
  layout: VertexLayout,
  selectedVertices: Uint32Array | undefined,
  indices: Uint32Array,
  { material, usage }: PrimitiveRequest,
): Geometry {
  const { stride, colors } = layout
  const count = selectedVertices?.length ?? layout.vertexCount
  const vertices = new Float32Array(count * stride)
  for (const { accessor, offset, weight } of layout.sources) {
    const [data, componentCount] = [accessor.readElements(), accessor.componentCount]
    for (let i = 0; i < count; i++) {
      const sourceOffset = (selectedVertices ? selectedVertices[i] : i) * componentCount
      for (let component = 0; component < componentCount; component++)
        vertices[i * stride + offset + component] += data[sourceOffset + component] * weight
    }
  }
  const geometry = { vertices, stride, indices }
  if (material.textureTransform) applyTextureTransform(geometry, material.textureTransform)
  if (usage.jointCount > 0) normalizeWeights(geometry, usage.jointCount)
  if (!vertices.every(Number.isFinite)) throw createCorruptModelError('a vertex attribute is infinite or not a number')
  if (colors) packColors(geometry, colors, selectedVertices, material.isOpaque)
  return geometry
}

function applyTextureTransform(
  { vertices, stride }: Geometry,
  { offset = [0, 0], rotation = 0, scale = [1, 1] }: GltfTextureTransform,
): void {
  const [x, y] = checkNumberArray("a texture's offset", offset, 2)
  const [scaleX, scaleY] = checkNumberArray("a texture's scale", scale, 2)
  const [sin, cos] = [Math.sin(rotation), Math.cos(rotation)]
  for (
    let coordinateOffset = TEXTURE_COORDINATE_OFFSET;
    coordinateOffset < vertices.length;
    coordinateOffset += stride
  ) {
    const u = vertices[coordinateOffset] * scaleX
    const v = vertices[coordinateOffset + 1] * scaleY
    vertices[coordinateOffset] = x + cos * u + sin * v
    vertices[coordinateOffset + 1] = y - sin * u + cos * v
  }
}

/** Scales each vertex's weights to a sum of 1. Quantised weights, and the first four of eight, have other sums. */
function normalizeWeights({ vertices, stride }: Geometry, jointCount: number): void {
  for (let weightsOffset = stride - 4; weightsOffset < vertices.length; weightsOffset += stride) {
    const totalWeight =
      vertices[weightsOffset] + vertices[weightsOffset + 1] + vertices[weightsOffset + 2] + vertices[weightsOffset + 3]
    for (let i = weightsOffset; i < weightsOffset + 4; i++) {
      if (vertices[i] === 0) vertices[i - 4] = 0
      else if (vertices[i - 4] >= jointCount)
        throw createCorruptModelError(`a vertex uses joint ${vertices[i - 4]} of ${jointCount}`)
      vertices[i] = totalWeight > 0 ? vertices[i] / totalWeight : Number(i === weightsOffset)
    }
  }
}

function packColors(
  { vertices, stride }: Geometry,
  colors: Accessor,
  selectedVertices: Uint32Array | undefined,
  isOpaque: boolean,
): void {
  const [data, componentCount] = [colors.readElements(), colors.componentCount]
  const bytes = new Uint8ClampedArray(vertices.buffer)
  for (let i = 0; i < vertices.length / stride; i++) {
    const sourceOffset = (selectedVertices ? selectedVertices[i] : i) * componentCount
    const targetOffset = 4 * (i * stride + OPTIONAL_ATTRIBUTES_OFFSET)
    const alpha = isOpaque || componentCount === 3 ? 255 : 255 * data[sourceOffset + 3]
    for (let component = 0; component < 3; component++)
      bytes[targetOffset + component] = convertLinearToSrgb(data[sourceOffset + component]) * alpha
    bytes[targetOffset + 3] = alpha
  }
}
