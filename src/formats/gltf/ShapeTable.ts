import { formatValue } from '../../core/formatValue.ts'
import type { AccessorTable } from './AccessorTable.ts'
import { createCorruptModelError, type GltfFile, OBJECT_BYTES } from './GltfFile.ts'
import type { GltfPrimitive } from './GltfJson.ts'
import type { MaterialTable } from './MaterialTable.ts'
import type { GeometryData, PartData } from './ModelData.ts'
import { type MeshUsage, type PrimitiveRequest, planPrimitive, TRIANGLE_MODES } from './planPrimitive.ts'

const NON_TRIANGLE_MODE_NAMES = ['points', 'lines', 'line loops', 'line strips']

type GeometryBuilder = () => GeometryData[]

/** The lists of parts that a model's meshes use. Equal primitives share their geometry. */
export class ShapeTable {
  /** The names of the primitive modes that were skipped. */
  readonly skippedModes = new Set<string>()
  readonly #file: GltfFile
  readonly #accessors: AccessorTable
  readonly #materials: MaterialTable
  readonly #shapes: { buildGeometry: GeometryBuilder; material: number }[][] = []
  readonly #shapeIndices = new Map<string, number>()
  readonly #builders = new Map<string, GeometryBuilder>()

  constructor(file: GltfFile, accessors: AccessorTable, materials: MaterialTable) {
    this.#file = file
    this.#accessors = accessors
    this.#materials = materials
  }

  /**
   * Reserves the memory of a mesh's geometry, and returns the index of its shape.
   * @param nodeWeights The node's morph target weights, which override the mesh's.
   */
  addShape(meshIndex: number, nodeWeights: readonly number[] | undefined, usage: MeshUsage): number {
    const key = `${meshIndex} ${usage.isMirrored} ${usage.jointCount} ${nodeWeights}`
    const name = `meshes[${meshIndex}]`
    this.#file.budget.reserveBytes(key.length, name)
    const cachedIndex = this.#shapeIndices.get(key)
    if (cachedIndex !== undefined) return cachedIndex

    const { primitives, weights = [] } = this.#file.getItem('meshes', meshIndex)
    if (!Array.isArray(primitives)) throw createCorruptModelError(`${name} has no primitives`)
    this.#file.budget.reserveBytes(primitives.length * OBJECT_BYTES.part, name)
    const shape = primitives
      .filter((primitive) => this.#hasTriangles(primitive))
      .map((primitive) => {
        const { index, ...material } = this.#materials.getBinding(primitive.material)
        const request = { ...primitive, weights: nodeWeights ?? weights, material, usage }
        return { buildGeometry: this.#getBuilder(request, name), material: index }
      })
    this.#shapeIndices.set(key, this.#shapes.length)
    return this.#shapes.push(shape) - 1
  }

  /** Decodes the geometry of every shape. */
  buildShapes(): PartData[][] {
    const geometries = new Map([...this.#builders.values()].map((builder) => [builder, builder()]))
    return this.#shapes.map((shape) =>
      shape.flatMap(({ buildGeometry, material }) => {
        const partitions = geometries.get(buildGeometry) ?? []
        this.#file.budget.reserveBytes(partitions.length * OBJECT_BYTES.part, 'the mesh parts')
        return partitions.map((geometry) => ({ geometry, material }))
      }),
    )
  }

  #hasTriangles({ attributes, mode }: GltfPrimitive): boolean {
    if (attributes?.POSITION === undefined) this.#file.skippedData.add('primitives without positions')
    else if (mode === undefined || TRIANGLE_MODES.includes(mode)) return true
    else if (!NON_TRIANGLE_MODE_NAMES[mode])
      throw createCorruptModelError(`a primitive has the unknown mode ${formatValue(mode)}`)
    else {
      this.skippedModes.add(NON_TRIANGLE_MODE_NAMES[mode])
      this.#file.skippedData.add(`primitives drawn as ${NON_TRIANGLE_MODE_NAMES[mode]}`)
    }
    return false
  }

  #getBuilder(request: PrimitiveRequest, meshName: string): GeometryBuilder {
    const { attributes, indices, mode, targets, weights, material, usage } = request
    const key = JSON.stringify([attributes, indices, mode, targets, targets && weights, material, usage])
    this.#file.budget.reserveBytes(key.length, meshName)
    const builder = this.#builders.get(key) ?? planPrimitive(this.#file, this.#accessors, request, meshName)
    this.#builders.set(key, builder)
    return builder
  }
}
