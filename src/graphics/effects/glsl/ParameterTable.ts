import { ArgumentException } from '../../../core/errors.ts'
import type { TextureShape } from '../../../gpu/resources.ts'
import { getScalarCount, isSameParameter, type ParameterDescription } from '../EffectDescription.ts'
import { EffectParameterClass, EffectParameterType } from '../enums.ts'
import type { Declaration } from './parseDeclarations.ts'

/** A uniform as OpenGL exposes it, with structs and sampler arrays flattened. */
export interface FlattenedUniform {
  /** The full name, such as `lights[1].color`. */
  readonly name: string
  readonly type: string
  readonly count: number
  readonly valueOffset: number
  readonly scalarCount: number
}

/** Collects the uniforms of an effect's shaders into a deduplicated parameter list. */
export class ParameterTable {
  readonly parameters: ParameterDescription[] = []

  /** Adds a parameter for `declaration` unless one exists, and returns its flattened uniforms with their offsets. */
  addDeclaration(declaration: Declaration): FlattenedUniform[] {
    const parameter = createParameterDescription(declaration)
    let index = this.parameters.findIndex(({ name }) => name === parameter.name)
    if (index < 0) index = this.parameters.push(parameter) - 1
    if (!isSameParameter(this.parameters[index], parameter)) {
      throw new ArgumentException(
        `new Effect: the shaders declare the uniform ${parameter.name} with two different types`,
      )
    }
    let valueOffset = getScalarCount(this.parameters.slice(0, index))
    return flattenDeclaration(declaration).map((uniform) => {
      const scalarCount = getScalarCount([createParameterDescription(uniform)])
      valueOffset += scalarCount
      return {
        name: uniform.name,
        type: uniform.type,
        count: uniform.length || 1,
        valueOffset: valueOffset - scalarCount,
        scalarCount,
      }
    })
  }
}

function flattenDeclaration(declaration: Declaration): Declaration[] {
  const { name, type, length, members } = declaration
  if (length > 0 && (members || type.startsWith('sampler'))) {
    return Array.from({ length }, (_, i) =>
      flattenDeclaration({ ...declaration, name: `${name}[${i}]`, length: 0 }),
    ).flat()
  }
  return (
    members?.flatMap((member) => flattenDeclaration({ ...member, name: `${name}.${member.name}` })) ?? [declaration]
  )
}

export function getSamplerShape(type: string): TextureShape {
  return type === 'samplerCube' ? 'cube' : type === 'sampler3D' ? '3d' : '2d'
}

export function createParameterDescription({ name, type, length, members }: Declaration): ParameterDescription {
  const { Scalar, Vector, Matrix, Object: ObjectClass, Struct } = EffectParameterClass
  const { Void, Bool, Int32, Single, Texture2D, Texture3D, TextureCube } = EffectParameterType
  const commonFields = { name, elementCount: length, rowCount: 0, columnCount: 0 }
  if (members)
    return {
      ...commonFields,
      parameterClass: Struct,
      parameterType: Void,
      members: members.map(createParameterDescription),
    }
  if (type.startsWith('sampler')) {
    const parameterType = { '2d': Texture2D, '3d': Texture3D, cube: TextureCube }[getSamplerShape(type)]
    return { ...commonFields, parameterClass: ObjectClass, parameterType }
  }
  const columnCount = Number(/\d$/.exec(type)?.[0] ?? 1)
  if (type.startsWith('mat'))
    return { ...commonFields, parameterClass: Matrix, parameterType: Single, rowCount: columnCount, columnCount }
  const parameterType = { b: Bool, i: Int32 }[type[0]] ?? Single
  return { ...commonFields, parameterClass: columnCount > 1 ? Vector : Scalar, parameterType, rowCount: 1, columnCount }
}
