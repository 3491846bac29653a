import { mat4 } from 'gl-matrix'
import { NotSupportedException } from '../../core/errors.ts'
import type { CodecLoader } from '../../platform/Codecs.ts'
import { AccessorTable } from './AccessorTable.ts'
import { checkNumberArray, createCorruptModelError, GltfFile, OBJECT_BYTES } from './GltfFile.ts'
import type { GltfNode } from './GltfJson.ts'
import { MaterialTable } from './MaterialTable.ts'
import type { BoneData, MeshData, ModelData, SkinData } from './ModelData.ts'
import { ShapeTable } from './ShapeTable.ts'

const ROOT_BONE_INDEX = 0
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]

export interface GltfSettings {
  /** Returns the same array for every name of one file. */
  readonly readSibling: (name: string) => Uint8Array
  readonly generateMipmaps: boolean
  /** The maximum number of joints per part. */
  readonly maxBones: number
}

/**
 * Reads the default scene of a .gltf or .glb file. Bone 0 is a root above the scene, node N is bone N + 1, and the
 * bones of instances follow. The memory of all geometry is reserved from the file's budget before any is decoded.
 */
export function readGltf(
  bytes: Uint8Array,
  { readSibling, generateMipmaps, maxBones }: GltfSettings,
  loadCodec: CodecLoader,
): ModelData {
  const file = new GltfFile(bytes, readSibling, loadCodec)
  const bones = readBones(file)
  const accessors = new AccessorTable(file)
  const materialTable = new MaterialTable(file, generateMipmaps)
  const shapeTable = new ShapeTable(file, accessors, materialTable)
  const skins = new Map<number, SkinData>()
  const plannedMeshes: MeshData[] = []

  for (const [index, isMirrored] of getSceneNodes(file, bones)) {
    const node = file.getItem('nodes', index)
    if (node.mesh === undefined) continue
    const { mesh, extras } = node
    const name = node.name ?? file.getItem('meshes', mesh).name ?? ''
    const addMesh = (bone: number, isMirrored: boolean, skin?: SkinData) => {
      const shape = shapeTable.addShape(mesh, node.weights, {
        isMirrored,
        jointCount: skin?.bones.length ?? 0,
        maxBones,
      })
      plannedMeshes.push({ name, bone, shape, skin, extras })
    }
    const instanceAttributes = node.extensions?.EXT_mesh_gpu_instancing?.attributes
    if (node.skin !== undefined) {
      const skin = skins.get(node.skin) ?? readSkin(file, accessors, node.skin)
      skins.set(node.skin, skin)
      file.budget.reserveBytes(skin.bones.length * OBJECT_BYTES.joint, `the skin of nodes[${index}]`)
      if (instanceAttributes) file.skippedData.add('the instances of a skinned mesh')
      // Only the joints transform a skinned mesh: the transform of the mesh's node is ignored.
      addMesh(ROOT_BONE_INDEX, false, skin)
    } else if (instanceAttributes) {
      for (const transform of readInstances(file, accessors, instanceAttributes, index)) {
        const bone = bones.push({ name: '', parent: index + 1, transform }) - 1
        addMesh(bone, isMirrored !== mat4.determinant(transform) < 0)
      }
    } else addMesh(index + 1, isMirrored)
  }

  const shapes = shapeTable.buildShapes()
  const meshes = plannedMeshes.filter(({ shape }) => shapes[shape].length > 0)
  if (meshes.length === 0 && shapeTable.skippedModes.size > 0) {
    throw new NotSupportedException(
      `the meshes are drawn as ${[...shapeTable.skippedModes].join(' and ')}, and a Model supports only triangles`,
    )
  }
  for (const { shape, skin } of meshes) {
    const partBytes = OBJECT_BYTES.part + (skin ? OBJECT_BYTES.effect : 0)
    file.budget.reserveBytes(shapes[shape].length * partBytes, 'the mesh parts')
  }
  const { materials, textures } = materialTable
  return {
    bones,
    meshes,
    shapes,
    materials,
    textures,
    skippedData: [...describeSkippedLists(file), ...file.skippedData],
  }
}

function describeSkippedLists({ json: { animations = [], cameras = [], scenes = [] } }: GltfFile): string[] {
  return Object.entries({ animation: animations.length, camera: cameras.length, 'additional scene': scenes.length - 1 })
    .filter(([, count]) => count > 0)
    .map(([name, count]) => `${count} ${name}${count > 1 ? 's' : ''}`)
}

function readBones(file: GltfFile): BoneData[] {
  const nodes = file.json.nodes ?? []
  file.budget.reserveBytes(nodes.length * OBJECT_BYTES.node, 'the nodes')
  const bones = [
    { name: 'RootNode', parent: -1, transform: IDENTITY },
    ...nodes.map((node) => ({ name: node.name ?? '', parent: ROOT_BONE_INDEX, transform: getTransform(node) })),
  ]
  nodes.forEach(({ children = [] }, index) => {
    for (const child of children) {
      file.getItem('nodes', child)
      if (bones[child + 1].parent !== ROOT_BONE_INDEX) throw createCorruptModelError(`nodes[${child}] has two parents`)
      bones[child + 1].parent = index + 1
    }
  })
  if (collectDescendants(file, getRootNodes(bones)).size < nodes.length) {
    throw createCorruptModelError('the node hierarchy must be a tree, but has a cycle')
  }
  return bones
}

/** glTF's columns are XNA's rows, so the 16 numbers are in the same order. */
function getTransform({
  matrix,
  translation = [0, 0, 0],
  rotation = [0, 0, 0, 1],
  scale = [1, 1, 1],
}: GltfNode): number[] {
  if (matrix) return checkNumberArray("a node's matrix", matrix, 16)
  const result: number[] = []
  mat4.fromRotationTranslationScale(
    result,
    checkNumberArray("a node's rotation", rotation, 4),
    checkNumberArray("a node's translation", translation, 3),
    checkNumberArray("a node's scale", scale, 3),
  )
  return result
}

/** Returns the transform of each EXT_mesh_gpu_instancing instance, relative to its node. */
function readInstances(
  file: GltfFile,
  accessors: AccessorTable,
  attributes: Record<string, number | undefined>,
  nodeIndex: number,
): number[][] {
  const { TRANSLATION, ROTATION, SCALE, ...customAttributes } = attributes
  for (const name of Object.keys(customAttributes)) file.skippedData.add(`the instance attribute ${name}`)
  const sources = [TRANSLATION, ROTATION, SCALE].map((index, i) =>
    index === undefined ? undefined : accessors.getAccessor(index, i === 1 ? 'VEC4' : 'VEC3'),
  )
  const count = sources.find(Boolean)?.count ?? 1
  if (sources.some((source) => source && source.count !== count)) {
    throw createCorruptModelError(`the instance attributes of nodes[${nodeIndex}] must all have ${count} elements`)
  }
  file.budget.reserveBytes(count * OBJECT_BYTES.node, `the ${count} instances of nodes[${nodeIndex}]`)
  return Array.from({ length: count }, (_, instance) => {
    const [translation, rotation, scale] = sources.map(
      (source) =>
        source && [
          ...source.readElements().subarray(instance * source.componentCount, (instance + 1) * source.componentCount),
        ],
    )
    return getTransform({ translation, rotation, scale })
  })
}

/** Maps the index of each node in the default scene to whether the node is mirrored. Parents precede children. */
function getSceneNodes(file: GltfFile, bones: readonly BoneData[]): Map<number, boolean> {
  const { scenes, scene = 0 } = file.json
  const roots = scenes?.length ? (file.getItem('scenes', scene).nodes ?? []) : getRootNodes(bones)
  const isMirroredByNode = new Map<number, boolean>()
  for (const index of collectDescendants(file, roots)) {
    const { parent, transform } = bones[index + 1]
    isMirroredByNode.set(index, mat4.determinant([...transform]) < 0 !== (isMirroredByNode.get(parent - 1) ?? false))
  }
  if (file.json.nodes?.some(({ mesh }, index) => mesh !== undefined && !isMirroredByNode.has(index))) {
    file.skippedData.add('meshes outside the default scene')
  }
  return isMirroredByNode
}

function getRootNodes(bones: readonly BoneData[]): number[] {
  return bones.flatMap(({ parent }, index) => (parent === ROOT_BONE_INDEX ? [index - 1] : []))
}

/** Returns the indices of `roots` and of all their descendants. */
function collectDescendants(file: GltfFile, roots: Iterable<number>): Set<number> {
  // Iterating over a set also visits the elements that are added during the loop.
  const visitedNodes = new Set(roots)
  for (const index of visitedNodes)
    for (const child of file.getItem('nodes', index).children ?? []) visitedNodes.add(child)
  return visitedNodes
}

function readSkin(file: GltfFile, accessors: AccessorTable, index: number): SkinData {
  const { joints, inverseBindMatrices } = file.getItem('skins', index)
  if (!joints?.length) throw createCorruptModelError(`skins[${index}] has no joints`)
  for (const joint of joints) file.getItem('nodes', joint)
  const matrices = inverseBindMatrices === undefined ? undefined : accessors.getAccessor(inverseBindMatrices, 'MAT4')
  if (matrices && matrices.count < joints.length) {
    throw createCorruptModelError(
      `skins[${index}] has ${matrices.count} inverseBindMatrices for ${joints.length} joints`,
    )
  }
  return {
    bones: joints.map((joint) => joint + 1),
    inverseBindMatrices: joints.map((_, i) =>
      matrices ? [...matrices.readElements().subarray(16 * i, 16 * i + 16)] : IDENTITY,
    ),
  }
}
