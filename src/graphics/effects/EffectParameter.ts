import { checkInteger } from '../../core/checks.ts'
import { ArgumentException, InvalidOperationException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import { Color } from '../../math/Color.ts'
import { Matrix } from '../../math/Matrix.ts'
import { Quaternion } from '../../math/Quaternion.ts'
import { Vector2 } from '../../math/Vector2.ts'
import { Vector3 } from '../../math/Vector3.ts'
import { Vector4 } from '../../math/Vector4.ts'
import { checkResource } from '../GraphicsResource.ts'
import { Texture } from '../textures/Texture.ts'
import { Texture2D } from '../textures/Texture2D.ts'
import { Texture3D } from '../textures/Texture3D.ts'
import { TextureCube } from '../textures/TextureCube.ts'
import { EffectParameterCollection } from './collections.ts'
import type { EffectValues } from './EffectDescription.ts'
import { getScalarCount, getScalarsPerElement, type ParameterDescription } from './EffectDescription.ts'
import { EffectParameterClass, EffectParameterType } from './enums.ts'

type Numeric = number | boolean | Vector2 | Vector3 | Vector4 | Quaternion | Matrix | Color

/** The values that `EffectParameter.setValue` accepts. */
export type EffectValue = Numeric | Texture | string | null | ArrayLike<Numeric | Texture | null>

/** The location of a parameter's values, shared with its elements and members. Updated when the effect is reloaded. */
interface ParameterStorage {
  values: EffectValues
  valueOffset: number
}

/** A named input of an effect. A new value reaches the shaders at the next `EffectPass.apply`. */
export class EffectParameter {
  /** The parameter's name in the shader. */
  readonly name: string
  /** The semantic from a compiled effect, or `null`. */
  readonly semantic: string | null
  /** The shape of the parameter, or of its elements if it is an array. */
  readonly parameterClass: EffectParameterClass
  /** The data type. */
  readonly parameterType: EffectParameterType
  /** The rows of a matrix; 1 for a vector or a scalar. */
  readonly rowCount: number = 0
  /** The columns of a matrix, or the size of a vector. */
  readonly columnCount: number = 0
  /** @internal */
  readonly description: ParameterDescription
  readonly #storage: ParameterStorage
  readonly #relativeOffset: number = 0
  #elements: EffectParameterCollection | undefined
  #members: EffectParameterCollection | undefined

  /** @internal */
  constructor(description: ParameterDescription, storage: ParameterStorage, relativeOffset = 0) {
    this.name = description.name
    this.semantic = description.semantic || null
    this.parameterClass = description.parameterClass
    this.parameterType = description.parameterType
    this.rowCount = description.rowCount
    this.columnCount = description.columnCount
    this.description = description
    this.#storage = storage
    this.#relativeOffset = relativeOffset
  }

  /** The elements of an array parameter. Empty for other parameters. */
  get elements(): EffectParameterCollection {
    const { description } = this
    this.#elements ??= this.#createChildren(
      new Array(description.elementCount).fill({ ...description, elementCount: 0 }),
    )
    return this.#elements
  }

  /** The members of a struct parameter. Empty for other parameters. */
  get structureMembers(): EffectParameterCollection {
    const { elementCount, members = [] } = this.description
    this.#members ??= this.#createChildren(elementCount > 0 ? [] : members)
    return this.#members
  }

  /**
   * Copies `value` into the parameter. A number sets every component, a `Color` is normalized to the range 0 to 1, and
   * a `Matrix` is truncated to `rowCount` by `columnCount`. An array sets elements from index 0, or components if it
   * contains numbers. Throws if `value` has the wrong shape or too many elements.
   */
  setValue(value: EffectValue): void {
    const { elementCount } = this.description
    if (!Array.isArray(value) && !ArrayBuffer.isView(value)) {
      this.#writeValue(this.#valueOffset, value)
      return
    }
    const items = value as ArrayLike<EffectValue>
    const isComponentArray = this.#isNumeric && (typeof items[0] === 'number' || typeof items[0] === 'boolean')
    const componentCount = getScalarsPerElement(this.description)
    const capacity = (elementCount || 1) * (isComponentArray ? componentCount : 1)
    if (items.length > capacity) {
      throw new ArgumentException(
        `EffectParameter.setValue: ${this} accepts at most ${capacity} values of this type, not ${items.length}`,
      )
    }
    for (let i = 0; i < items.length; i++) {
      if (isComponentArray) this.#storage.values.numbers[this.#valueOffset + i] = this.#convertToNumber(items[i])
      else this.#writeValue(this.#valueOffset + i * componentCount, items[i])
    }
  }

  /** Like `setValue`, but transposes each matrix. */
  setValueTranspose(value: Matrix | readonly Matrix[]): void {
    this.setValue(value instanceof Matrix ? Matrix.transpose(value) : value.map((matrix) => Matrix.transpose(matrix)))
  }

  /** The value as a boolean. */
  getValueBoolean(): boolean {
    return this.#readValue('getValueBoolean', 1, ([x]) => x !== 0)
  }

  /** The first `count` components, by default all, each as a boolean. */
  getValueBooleanArray(count?: number): boolean[] {
    return this.#readComponents('getValueBooleanArray', count).map((x) => x !== 0)
  }

  /** The value as an integer. */
  getValueInt32(): number {
    return this.#readValue('getValueInt32', 1, ([x]) => x | 0)
  }

  /** The first `count` components, by default all, each as an integer. */
  getValueInt32Array(count?: number): number[] {
    return this.#readComponents('getValueInt32Array', count).map((x) => x | 0)
  }

  /** The value as a number. */
  getValueSingle(): number {
    return this.#readValue('getValueSingle', 1, ([x]) => x)
  }

  /** The first `count` components, by default all, each as a number. */
  getValueSingleArray(count?: number): number[] {
    return this.#readComponents('getValueSingleArray', count)
  }

  /** The value as a `Vector2`. */
  getValueVector2(): Vector2 {
    return this.#readValue('getValueVector2', 2, ([x, y]) => new Vector2(x, y))
  }

  /** The first `count` elements, by default all, each as a `Vector2`. */
  getValueVector2Array(count?: number): Vector2[] {
    return this.#getFirstElements(count).map((element) => element.getValueVector2())
  }

  /** The value as a `Vector3`. */
  getValueVector3(): Vector3 {
    return this.#readValue('getValueVector3', 3, ([x, y, z]) => new Vector3(x, y, z))
  }

  /** The first `count` elements, by default all, each as a `Vector3`. */
  getValueVector3Array(count?: number): Vector3[] {
    return this.#getFirstElements(count).map((element) => element.getValueVector3())
  }

  /** The value as a `Vector4`. */
  getValueVector4(): Vector4 {
    return this.#readValue('getValueVector4', 4, ([x, y, z, w]) => new Vector4(x, y, z, w))
  }

  /** The first `count` elements, by default all, each as a `Vector4`. */
  getValueVector4Array(count?: number): Vector4[] {
    return this.#getFirstElements(count).map((element) => element.getValueVector4())
  }

  /** The value as a `Quaternion`. */
  getValueQuaternion(): Quaternion {
    return this.#readValue('getValueQuaternion', 4, ([x, y, z, w]) => new Quaternion(x, y, z, w))
  }

  /** The first `count` elements, by default all, each as a `Quaternion`. */
  getValueQuaternionArray(count?: number): Quaternion[] {
    return this.#getFirstElements(count).map((element) => element.getValueQuaternion())
  }

  /** The value as a `Matrix`. Rows and columns that the parameter lacks are zero. */
  getValueMatrix(): Matrix {
    if (this.parameterClass !== EffectParameterClass.Matrix) throw this.#createTypeMismatchError('getValueMatrix')
    const matrix = new Matrix()
    for (const [i, value] of this.#readComponents('getValueMatrix', this.rowCount * this.columnCount).entries()) {
      matrix.elements[4 * Math.floor(i / this.columnCount) + (i % this.columnCount)] = value
    }
    return matrix
  }

  /** The first `count` elements, by default all, each as a `Matrix`. */
  getValueMatrixArray(count?: number): Matrix[] {
    return this.#getFirstElements(count).map((element) => element.getValueMatrix())
  }

  /** The transpose of `getValueMatrix()`. */
  getValueMatrixTranspose(): Matrix {
    return Matrix.transpose(this.getValueMatrix())
  }

  /** The transpose of each matrix of `getValueMatrixArray(count)`. */
  getValueMatrixTransposeArray(count?: number): Matrix[] {
    return this.#getFirstElements(count).map((element) => element.getValueMatrixTranspose())
  }

  /** The text of a string parameter. */
  getValueString(): string {
    if (this.parameterType !== EffectParameterType.String) throw this.#createTypeMismatchError('getValueString')
    return (this.#storage.values.objects[this.#valueOffset] ?? '') as string
  }

  /** The 2D texture, or `null` if none is set. */
  getValueTexture2D(): Texture2D | null {
    return this.#readTexture('getValueTexture2D', Texture2D)
  }

  /** The 3D texture, or `null` if none is set. */
  getValueTexture3D(): Texture3D | null {
    return this.#readTexture('getValueTexture3D', Texture3D)
  }

  /** The cube texture, or `null` if none is set. */
  getValueTextureCube(): TextureCube | null {
    return this.#readTexture('getValueTextureCube', TextureCube)
  }

  /** Returns the name and type, such as `'Lights' (Single 1x3[4])`. */
  toString(): string {
    const { elementCount } = this.description
    const typeName =
      this.parameterClass === EffectParameterClass.Struct ? 'struct' : EffectParameterType[this.parameterType]
    const shape = this.#isNumeric ? ` ${this.rowCount}x${this.columnCount}` : ''
    return `${formatValue(this.name)} (${typeName}${shape}${elementCount ? `[${elementCount}]` : ''})`
  }

  /** @internal An unchecked `setValue`, for the matrices that a stock effect sets at each draw. */
  writeMatrix({ elements }: Matrix, valueOffset = this.#valueOffset): void {
    const { numbers } = this.#storage.values
    const { rowCount, columnCount } = this
    if (rowCount === 4 && columnCount === 4) {
      numbers.set(elements, valueOffset)
      return
    }
    for (let row = 0; row < rowCount; row++) {
      for (let column = 0; column < columnCount; column++) numbers[valueOffset++] = elements[4 * row + column]
    }
  }

  /** @internal Moves the parameter's value to `valueOffset` in the `values` of a reloaded effect. */
  moveValueTo(values: EffectValues, valueOffset: number): this {
    values.copyFrom(this.#storage.values, this.#storage.valueOffset, valueOffset, getScalarCount([this.description]))
    Object.assign(this.#storage, { values, valueOffset })
    return this
  }

  get #valueOffset(): number {
    return this.#storage.valueOffset + this.#relativeOffset
  }

  get #isNumeric(): boolean {
    return this.parameterClass <= EffectParameterClass.Matrix
  }

  get #textureType(): { readonly prototype: Texture } | undefined {
    switch (this.parameterType) {
      case EffectParameterType.Texture:
        return Texture
      case EffectParameterType.Texture1D:
      case EffectParameterType.Texture2D:
        return Texture2D
      case EffectParameterType.Texture3D:
        return Texture3D
      case EffectParameterType.TextureCube:
        return TextureCube
      default:
        return undefined
    }
  }

  #createChildren(descriptions: readonly ParameterDescription[]): EffectParameterCollection {
    let relativeOffset = this.#relativeOffset
    return new EffectParameterCollection(
      descriptions.map((description) => {
        const child = new EffectParameter(description, this.#storage, relativeOffset)
        relativeOffset += getScalarCount([description])
        return child
      }),
    )
  }

  #writeValue(valueOffset: number, value: unknown): void {
    const { numbers, objects, device } = this.#storage.values
    const { rowCount, columnCount } = this
    if (!this.#isNumeric) {
      const type = this.#textureType
      if (type && value === null) objects[valueOffset] = null
      else if (type) objects[valueOffset] = checkResource(`EffectParameter.setValue: ${this.name}`, value, type, device)
      else if (this.parameterType === EffectParameterType.String && typeof value === 'string')
        objects[valueOffset] = value
      else throw this.#createInvalidValueError(value)
    } else if (value instanceof Matrix && this.parameterClass === EffectParameterClass.Matrix) {
      this.writeMatrix(value, valueOffset)
    } else if (typeof value !== 'object') {
      const number = this.#convertToNumber(value)
      for (let i = 0; i < rowCount * columnCount; i++) numbers[valueOffset + i] = number
    } else if (value instanceof Color && rowCount === 1 && columnCount >= 3) {
      for (let i = 0; i < columnCount; i++) numbers[valueOffset + i] = ((value.packedValue >>> (8 * i)) & 255) / 255
    } else if (rowCount === 1 && isCompatibleVectorSize(getVectorSize(value), columnCount)) {
      const vector = value as Vector4
      numbers[valueOffset] = vector.x
      numbers[valueOffset + 1] = vector.y
      if (columnCount > 2) numbers[valueOffset + 2] = vector.z
      if (columnCount > 3 && !(value instanceof Vector3)) numbers[valueOffset + 3] = vector.w
    } else {
      throw this.#createInvalidValueError(value)
    }
  }

  #convertToNumber(value: unknown): number {
    if (typeof value !== 'number' && typeof value !== 'boolean') throw this.#createInvalidValueError(value)
    if (this.parameterType === EffectParameterType.Bool) return value ? 1 : 0
    return this.parameterType === EffectParameterType.Int32 ? Math.trunc(+value) : +value
  }

  #readComponents(methodName: string, count?: number): number[] {
    if (!this.#isNumeric) throw this.#createTypeMismatchError(methodName)
    const componentCount = getScalarCount([this.description])
    const end =
      this.#valueOffset +
      checkInteger(`EffectParameter.${methodName}: count`, count ?? componentCount, 1, componentCount)
    return [...this.#storage.values.numbers.subarray(this.#valueOffset, end)]
  }

  #readValue<T>(methodName: string, componentCount: number, createValue: (components: number[]) => T): T {
    if (this.rowCount !== 1 || this.columnCount !== componentCount) throw this.#createTypeMismatchError(methodName)
    return createValue(this.#readComponents(methodName, componentCount))
  }

  #getFirstElements(count: number | undefined): EffectParameter[] {
    const elements = this.elements.length > 0 ? this.elements : [this]
    return elements.slice(
      0,
      checkInteger(`EffectParameter ${this}: count`, count ?? elements.length, 1, elements.length),
    )
  }

  #readTexture<T extends Texture>(methodName: string, type: abstract new (...args: never[]) => T): T | null {
    const texture = this.#storage.values.objects[this.#valueOffset] ?? null
    if (this.#textureType && (texture === null || texture instanceof type)) return texture
    throw this.#createTypeMismatchError(methodName)
  }

  #createInvalidValueError(value: unknown): Error {
    return new ArgumentException(`EffectParameter.setValue: ${this} cannot be set to ${formatValue(value)}`)
  }

  #createTypeMismatchError(methodName: string): Error {
    return new InvalidOperationException(`EffectParameter.${methodName} does not match the type of ${this}.`)
  }
}

/** FNA and MonoGame accept a 3-component vector for a 4-component parameter and vice versa, and games rely on that. */
function isCompatibleVectorSize(componentCount: number, columnCount: number): boolean {
  return componentCount === columnCount || (componentCount >= 3 && columnCount >= 3)
}

function getVectorSize(value: unknown): number {
  if (value instanceof Vector2) return 2
  if (value instanceof Vector3) return 3
  return value instanceof Vector4 || value instanceof Quaternion ? 4 : 0
}
