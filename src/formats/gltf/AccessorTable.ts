import { InvalidDataException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import { createView } from '../binary.ts'
import { createCorruptModelError, type GltfFile } from './GltfFile.ts'
import type { GltfStorage } from './GltfJson.ts'

const MAX_ELEMENT_COUNT = 2 ** 25
const COMPONENT_COUNTS: Record<string, number> = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 }
/** Keyed by `componentType`: the size in bytes, the read function, and the divisor for normalised values. */
const COMPONENT_TYPES: Record<number, [number, (view: DataView, offset: number) => number, number]> = {
  5120: [1, (view, offset) => view.getInt8(offset), 127],
  5121: [1, (view, offset) => view.getUint8(offset), 255],
  5122: [2, (view, offset) => view.getInt16(offset, true), 32_767],
  5123: [2, (view, offset) => view.getUint16(offset, true), 65_535],
  5125: [4, (view, offset) => view.getUint32(offset, true), 1],
  5126: [4, (view, offset) => view.getFloat32(offset, true), 1],
}

export type AccessorData = Float32Array | Uint32Array

/** `count` elements of `componentCount` numbers each. */
export interface Accessor {
  readonly count: number
  readonly componentCount: number
  /** The number of elements that are zero because the file has no data for them. */
  readonly unstoredCount: number
  /** Decodes on the first call. The result is cached and shared, so callers must not modify it. */
  readElements(): AccessorData
}

/** A model's accessors, each validated and decoded once, whether it is interleaved, quantised or sparse. */
export class AccessorTable {
  readonly #file: GltfFile
  readonly #accessors = new Map<number | undefined, Accessor>()

  constructor(file: GltfFile) {
    this.#file = file
  }

  /** Checks that the accessor has one of `types` and fits its buffer, and reserves its memory without allocating it. */
  getAccessor(index: number | undefined, ...types: string[]): Accessor {
    const { type } = this.#file.getItem('accessors', index)
    if (!types.includes(type)) {
      throw createCorruptModelError(`accessors[${index}] is ${formatValue(type)}, and must be ${types.join(' or ')}`)
    }
    const accessor = this.#accessors.get(index) ?? this.#createAccessor(index)
    this.#accessors.set(index, accessor)
    return accessor
  }

  #createAccessor(index: number | undefined): Accessor {
    const name = `accessors[${index}]`
    const json = this.#file.getItem('accessors', index)
    const { count, sparse } = json
    const componentCount = COMPONENT_COUNTS[json.type]
    const readBase = this.#createReader(name, json, count, componentCount)
    const readIndices = sparse && this.#createReader(name, sparse.indices, sparse.count, 1)
    const readValues =
      sparse && this.#createReader(name, { ...json, byteOffset: 0, ...sparse.values }, sparse.count, componentCount)
    let cachedData: AccessorData | undefined
    const readElements = () => {
      if (cachedData) return cachedData
      const data = readBase()
      const values = readValues?.() ?? data
      readIndices?.().forEach((elementIndex, i) => {
        if (elementIndex >= count) throw createCorruptModelError(`${name} replaces element ${elementIndex} of ${count}`)
        data.set(values.subarray(i * componentCount, (i + 1) * componentCount), elementIndex * componentCount)
      })
      cachedData = data
      return data
    }
    const unstoredCount = json.bufferView === undefined ? Math.max(count - (sparse?.count ?? 0), 0) : 0
    return { count, componentCount, unstoredCount, readElements }
  }

  #createReader(name: string, storage: GltfStorage, count: number, componentCount: number): () => AccessorData {
    const file = this.#file
    const { bufferView, byteOffset = 0, componentType, normalized } = storage
    if (!Number.isInteger(count) || count < 0)
      throw createCorruptModelError(`${name} has ${formatValue(count)} elements`)
    if (count > MAX_ELEMENT_COUNT) {
      throw new InvalidDataException(`${name} has ${count} elements, and the limit is ${MAX_ELEMENT_COUNT}`)
    }
    if (!Object.hasOwn(COMPONENT_TYPES, componentType)) {
      throw createCorruptModelError(`${name} has the unknown componentType ${formatValue(componentType)}`)
    }
    const [componentSize, readComponent, normalizationDivisor] = COMPONENT_TYPES[componentType]
    const bytes = bufferView === undefined ? undefined : file.getBufferView(bufferView)
    const stride = (bytes && file.getItem('bufferViews', bufferView).byteStride) || componentSize * componentCount
    const end = byteOffset + stride * (count - 1) + componentSize * componentCount
    if (bytes && !(byteOffset >= 0 && stride >= componentSize * componentCount && end <= bytes.length)) {
      throw createCorruptModelError(`the ${count} elements of ${name} do not fit in bufferViews[${bufferView}]`)
    }
    file.budget.reserveBytes(4 * count * componentCount, name)

    return () => {
      // Scalars are indices, which a 32-bit float cannot always represent exactly.
      const data = componentCount === 1 ? new Uint32Array(count) : new Float32Array(count * componentCount)
      if (!bytes) return data
      const view = createView(bytes)
      for (let i = 0, targetIndex = 0; i < count; i++) {
        for (let component = 0; component < componentCount; component++) {
          const value = readComponent(view, byteOffset + i * stride + component * componentSize)
          data[targetIndex++] = normalized ? Math.max(value / normalizationDivisor, -1) : value
        }
      }
      return data
    }
  }
}
