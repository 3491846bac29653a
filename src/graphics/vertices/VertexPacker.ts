import { ArgumentException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import { createView } from '../../formats/binary.ts'
import { VertexElementFormat, VertexElementUsage } from '../../gpu/enums.ts'
import { Color } from '../../math/Color.ts'
import { Matrix } from '../../math/Matrix.ts'
import { Quaternion } from '../../math/Quaternion.ts'
import { Vector2 } from '../../math/Vector2.ts'
import { Vector3 } from '../../math/Vector3.ts'
import { Vector4 } from '../../math/Vector4.ts'
import { ELEMENT_FORMATS, FLOAT_CODEC, type ScalarCodec } from './elementFormats.ts'
import type { VertexDeclaration } from './VertexDeclaration.ts'

type PropertyMap = Record<string, unknown>

/** One field of a vertex object, and its byte range in the packed vertex. */
interface PackedField {
  /** `null` where the vertex is itself a single value, as in an array of `Vector3` or `Matrix`. */
  readonly key: string | null
  readonly type: new () => object
  /** The property names of the value's components. Empty for a number or a `Color`. */
  readonly componentNames: readonly string[]
  readonly codec: ScalarCodec
  readonly offset: number
  readonly size: number
}

const COMPONENT_NAMES = new Map<unknown, readonly string[]>([
  [Number, []],
  [Color, []],
  [Vector2, ['x', 'y']],
  [Vector3, ['x', 'y', 'z']],
  [Vector4, ['x', 'y', 'z', 'w']],
  [Quaternion, ['x', 'y', 'z', 'w']],
  [Matrix, Array.from({ length: 16 }, (_, i) => `m${(i >> 2) + 1}${(i & 3) + 1}`)],
])

/** The most recently used packer of each declaration. The next call almost always needs the same packer. */
const cachedPackers = new WeakMap<VertexDeclaration, VertexPacker>()

/** Packs vertex objects like sequential C# structs: the Nth field is written to the Nth element. */
export class VertexPacker {
  /** The bytes from the start of the first field to the end of the last. */
  readonly size: number = 0
  readonly #fields: PackedField[] = []
  readonly #prototype: object
  readonly #firstOffset: number = 0

  /** Returns a packer for objects shaped like `sampleVertex`, whose first field maps to the element at `firstOffset`. */
  static getOrCreate(
    methodName: string,
    declaration: VertexDeclaration,
    sampleVertex: unknown,
    firstOffset: number,
  ): VertexPacker {
    if (sampleVertex === null || sampleVertex === undefined)
      throw new ArgumentException(`${methodName}: a vertex must not be ${sampleVertex}`)
    const prototype = Object.getPrototypeOf(sampleVertex)
    const cachedPacker = cachedPackers.get(declaration)
    if (cachedPacker && cachedPacker.#prototype === prototype && cachedPacker.#firstOffset === firstOffset)
      return cachedPacker
    const packer = new VertexPacker(methodName, declaration, sampleVertex, firstOffset)
    // Object literals share one prototype regardless of their fields, so their packers cannot be cached.
    if (prototype !== Object.prototype) cachedPackers.set(declaration, packer)
    return packer
  }

  private constructor(methodName: string, declaration: VertexDeclaration, sampleVertex: object, firstOffset: number) {
    this.#prototype = Object.getPrototypeOf(sampleVertex)
    this.#firstOffset = firstOffset
    const elements = declaration.elements.filter(({ offset }) => offset >= firstOffset)
    const values: [string | null, unknown][] = COMPONENT_NAMES.has(sampleVertex.constructor)
      ? [[null, sampleVertex]]
      : Object.entries(sampleVertex).filter(([key]) => key !== 'vertexDeclaration')
    for (const [key, value] of values) {
      const type = value?.constructor as PackedField['type']
      const componentNames = COMPONENT_NAMES.get(type)
      const [element, ...extraRows] = elements.splice(0, value instanceof Matrix ? 4 : 1)
      const createMismatchError = (reason: string) =>
        new ArgumentException(
          `${methodName}: ${key ? `the vertex field ${key}` : 'the vertex'}, ${formatValue(value)}, ${reason}. A vertex has one ` +
            'number, vector, Color or Matrix for each element of its declaration, in order of offset.',
        )
      if (!element || (this.#fields.length === 0 && firstOffset > 0 && element.offset !== firstOffset)) {
        throw createMismatchError('has no corresponding element')
      }
      const { codec, componentCount: componentsPerRow } = ELEMENT_FORMATS[element.format]
      const rows = [element, ...extraRows].filter((row, i) => row.offset === element.offset + 16 * i)
      const componentCount = rows.filter(({ format }) => format === element.format).length * componentsPerRow
      const isCompatible =
        value instanceof Color
          ? codec.size === 1
          : componentNames && componentCount === Math.max(componentNames.length, 1)
      if (!componentNames || !isCompatible) {
        throw createMismatchError(
          `does not match the element ${VertexElementFormat[element.format]} ${VertexElementUsage[element.usage]}`,
        )
      }
      const field = {
        key,
        type,
        componentNames,
        codec,
        offset: element.offset - firstOffset,
        size: componentCount * codec.size,
      }
      this.#fields.push(field)
      this.size = field.offset + field.size
    }
    if (this.#fields.length === 0)
      throw new ArgumentException(`${methodName}: the vertex ${formatValue(sampleVertex)} has no fields`)
  }

  /** Whether the objects are single values rather than whole vertices. */
  get isSingleValue(): boolean {
    return this.#fields[0].key === null
  }

  pack(
    methodName: string,
    vertices: readonly unknown[],
    startIndex: number,
    vertexCount: number,
    bytes: Uint8Array,
    stride: number,
  ) {
    const view = createView(bytes)
    for (const field of this.#fields) {
      const { key, type, codec } = field
      for (let i = startIndex, byteOffset = field.offset; i < startIndex + vertexCount; i++, byteOffset += stride) {
        const value = getFieldValue(vertices[i] as PropertyMap | undefined, key)
        if (value instanceof Vector3 && type === Vector3) {
          view.setFloat32(byteOffset, value.x, true)
          view.setFloat32(byteOffset + 4, value.y, true)
          view.setFloat32(byteOffset + 8, value.z, true)
        } else if (value instanceof Vector2 && type === Vector2 && codec === FLOAT_CODEC) {
          view.setFloat32(byteOffset, value.x, true)
          view.setFloat32(byteOffset + 4, value.y, true)
        } else if (value instanceof Color && type === Color) {
          view.setUint32(byteOffset, value.packedValue, true)
        } else if (value instanceof Matrix && type === Matrix && codec === FLOAT_CODEC) {
          for (let component = 0; component < 16; component++)
            view.setFloat32(byteOffset + 4 * component, value.elements[component], true)
        } else if (value?.constructor === type) {
          writeField(view, byteOffset, field, value)
        } else {
          const name = `data[${i}]${key ? `.${key}` : ''}`
          throw new ArgumentException(`${methodName}: ${name} must be a ${type.name}, not ${formatValue(value)}`)
        }
      }
    }
  }

  /** Decodes `count` new objects from `bytes` into `vertices`, from index `start`. */
  unpack(bytes: Uint8Array, stride: number, vertices: unknown[], startIndex: number, vertexCount: number): void {
    const view = createView(bytes)
    for (let i = 0; i < vertexCount; i++) {
      const vertex: PropertyMap = Object.create(this.#prototype)
      vertices[startIndex + i] = vertex
      for (const field of this.#fields) {
        const value = readField(view, i * stride + field.offset, field)
        if (field.key === null) vertices[startIndex + i] = value
        else vertex[field.key] = value
      }
    }
  }
}

/** Property access by a literal name is several times faster than by a computed key, so common names are inlined. */
function getFieldValue(vertex: PropertyMap | undefined, key: string | null): unknown {
  if (key === null) return vertex
  if (key === 'position') return vertex?.position
  if (key === 'color') return vertex?.color
  if (key === 'normal') return vertex?.normal
  return key === 'textureCoordinate' ? vertex?.textureCoordinate : vertex?.[key]
}

function writeField(view: DataView, byteOffset: number, { componentNames, codec }: PackedField, value: unknown): void {
  if (typeof value === 'number') codec.set(view, byteOffset, value)
  for (let i = 0; i < componentNames.length; i++)
    codec.set(view, byteOffset + i * codec.size, (value as PropertyMap)[componentNames[i]] as number)
}

function readField(view: DataView, byteOffset: number, { type, componentNames, codec }: PackedField): unknown {
  if (type === Color) return Color.fromPackedValue(view.getUint32(byteOffset, true))
  if (componentNames.length === 0) return codec.get(view, byteOffset)
  const value = new type() as PropertyMap
  for (let i = 0; i < componentNames.length; i++)
    value[componentNames[i]] = codec.get(view, byteOffset + i * codec.size)
  return value
}
