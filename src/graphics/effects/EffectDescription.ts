import type { ProgramDescriptor } from '../../gpu/programs.ts'
import type { GraphicsDevice } from '../device/GraphicsDevice.ts'
import type { BlendState } from '../states/BlendState.ts'
import type { DepthStencilState } from '../states/DepthStencilState.ts'
import type { RasterizerState } from '../states/RasterizerState.ts'
import type { SamplerState } from '../states/SamplerState.ts'
import type { Texture } from '../textures/Texture.ts'
import type { EffectParameterClass, EffectParameterType } from './enums.ts'

/**
 * An effect as plain data, produced by GLSL reflection or by a loader.
 *
 * Parameter values are packed into a flat array of scalars with no padding: matrices in row-major order, arrays by
 * element and structs by member. A number, a texture and a string each count as one scalar. A value offset is an index
 * into that array.
 */
export interface EffectDescription {
  readonly parameters: readonly ParameterDescription[]
  /** The initial numeric values, indexed by value offset. The default is all zeros. */
  readonly defaults?: ArrayLike<number>
  readonly techniques: readonly { readonly name: string; readonly passes: readonly PassDescription[] }[]
}

export interface ParameterDescription {
  readonly name: string
  readonly semantic?: string
  readonly parameterClass: EffectParameterClass
  readonly parameterType: EffectParameterType
  readonly rowCount: number
  readonly columnCount: number
  /** The array length, or 0 if the parameter is not an array. */
  readonly elementCount: number
  /** A struct's members. */
  readonly members?: readonly ParameterDescription[]
}

export interface PassDescription {
  readonly name: string
  /** Undefined for a stock effect, which selects a program each time it is applied. */
  readonly program?: ProgramDescriptor
  /** For each float of the program's uniform values, the value offset to copy from, or -1 for zero. */
  readonly uniformMap: Int32Array
  readonly textures: readonly TextureBinding[]
  readonly blendState?: BlendState
  readonly depthStencilState?: DepthStencilState
  readonly rasterizerState?: RasterizerState
}

/** The texture and sampler state that a pass binds to a slot. An unset texture parameter leaves the slot unchanged. */
export interface TextureBinding {
  /** As in `SamplerBinding`. */
  readonly slot: number
  /** The value offset of the texture parameter, or -1 for none. */
  readonly valueOffset: number
  readonly samplerState?: SamplerState
}

/** Returns the total number of scalars in `parameters`. */
export function getScalarCount(parameters: readonly ParameterDescription[]): number {
  return parameters.reduce((sum, parameter) => sum + getScalarsPerElement(parameter) * (parameter.elementCount || 1), 0)
}

export function getScalarsPerElement({ members, rowCount, columnCount }: ParameterDescription): number {
  return members?.length ? getScalarCount(members) : rowCount * columnCount || 1
}

/** The parameter values of one effect instance, in the layout that `EffectDescription` specifies. */
export class EffectValues {
  readonly device: GraphicsDevice
  readonly numbers: Float32Array
  /** Textures and strings, indexed by value offset. An entry that has never been set is `undefined`. */
  readonly objects: (Texture | string | null | undefined)[]

  constructor(device: GraphicsDevice, { parameters, defaults = [] }: EffectDescription) {
    this.device = device
    this.numbers = new Float32Array(getScalarCount(parameters))
    this.numbers.set(defaults)
    this.objects = new Array(this.numbers.length).fill(undefined)
  }

  copyFrom(source: EffectValues, sourceOffset = 0, destinationOffset = 0, count = this.numbers.length): void {
    for (let i = 0; i < count; i++) {
      this.numbers[destinationOffset + i] = source.numbers[sourceOffset + i]
      this.objects[destinationOffset + i] = source.objects[sourceOffset + i]
    }
  }
}

/** Compares two descriptions from the same front end, which writes their fields in one order. */
export function isSameParameter(a: ParameterDescription, b: ParameterDescription): boolean {
  return JSON.stringify(a) === JSON.stringify(b)
}
