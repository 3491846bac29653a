import { InvalidDataException } from '../../../core/errors.ts'
import type { Mgfx, MgfxParameter, MgfxPass, MgfxRegisterArray, MgfxShader } from '../../../formats/mgfx/Mgfx.ts'
import { REGISTER_ARRAY_PATTERN } from '../../../formats/mgfx/parseMgfx.ts'
import type { SamplerBinding, UniformDescriptor, UniformType } from '../../../gpu/programs.ts'
import { FIRST_VERTEX_SLOT, SPRITE_TRANSFORM, VERTEX_SLOT_COUNT } from '../../device/ShaderProgram.ts'
import { BlendState } from '../../states/BlendState.ts'
import { DepthStencilState } from '../../states/DepthStencilState.ts'
import { RasterizerState } from '../../states/RasterizerState.ts'
import { SamplerState } from '../../states/SamplerState.ts'
import {
  type EffectDescription,
  getScalarCount,
  getScalarsPerElement,
  type ParameterDescription,
  type PassDescription,
  type TextureBinding,
} from '../EffectDescription.ts'
import { EffectParameterClass } from '../enums.ts'
import { createLinkableSources, SPRITE_PIXEL_SHADER, SPRITE_VERTEX_SHADER } from './mgfxShaders.ts'

/** Converts a MonoGame effect to an `EffectDescription`. `name` identifies the effect in error messages. */
export function describeMgfx(mgfx: Mgfx, name: string): EffectDescription {
  const parameters = new MgfxParameterLayout(mgfx.parameters)
  const techniques = mgfx.techniques.map((technique) => ({
    name: technique.name,
    passes: technique.passes.map((pass) => describePass(pass, parameters, `${name} (${technique.name}, ${pass.name})`)),
  }))
  return { parameters: parameters.descriptions, defaults: parameters.defaults, techniques }
}

function describePass(pass: MgfxPass, parameters: MgfxParameterLayout, label: string): PassDescription {
  // A pass that omits a shader inherits the shader that SpriteBatch has set.
  const vertexShader = pass.vertexShader ?? SPRITE_VERTEX_SHADER
  const pixelShader = pass.pixelShader ?? SPRITE_PIXEL_SHADER
  const uniforms: UniformDescriptor[] = []
  const uniformMap: number[] = []
  const samplers: SamplerBinding[] = []
  const textures: TextureBinding[] = []

  const addUniform = (name: string, type: UniformType, count: number, valueOffsets: Iterable<number>) => {
    uniforms.push({ name, type, count, offset: uniformMap.length })
    for (const valueOffset of valueOffsets) uniformMap.push(valueOffset)
  }
  const addShader = (shader: MgfxShader, firstSlot: number, slotCount: number) => {
    for (const [, type, name, length] of shader.source.matchAll(REGISTER_ARRAY_PATTERN)) {
      const array = shader.registerArrays.find((candidate) => candidate.name === name)
      if (!array) continue
      const valueOffsets = parameters.mapRegistersToOffsets(array, Number(length))
      addUniform(
        name,
        type as UniformType,
        Number(length),
        type === 'bool' ? valueOffsets.filter((_, i) => i % 4 === 0) : valueOffsets,
      )
    }
    for (const { name, shape, slot, state, parameter } of shader.samplers) {
      if (slot >= slotCount)
        throw new InvalidDataException(`${label} uses texture slot ${slot}, but only ${slotCount} slots exist`)
      samplers.push({ name, shape, slot: firstSlot + slot })
      const samplerState = state ? new SamplerState(state).markBorderAsOptional() : undefined
      textures.push({ slot: firstSlot + slot, valueOffset: parameters.getValueOffset(parameter), samplerState })
    }
  }
  if (!pass.vertexShader) addUniform(SPRITE_TRANSFORM, 'mat4', 1, new Int32Array(16).fill(-1))
  addShader(vertexShader, FIRST_VERTEX_SLOT, VERTEX_SLOT_COUNT)
  addShader(pixelShader, 0, FIRST_VERTEX_SLOT)

  const sources = createLinkableSources(vertexShader.source, pixelShader.source)
  return {
    name: pass.name,
    program: { name: label, ...sources, attributes: vertexShader.attributes, uniforms, samplers, unlit: null },
    uniformMap: Int32Array.from(uniformMap),
    textures,
    blendState: pass.blendState ? new BlendState(pass.blendState) : undefined,
    depthStencilState: pass.depthStencilState ? new DepthStencilState(pass.depthStencilState) : undefined,
    rasterizerState: pass.rasterizerState ? new RasterizerState(pass.rasterizerState) : undefined,
  }
}

/** Assigns value offsets to a MonoGame effect's parameters, and maps shader registers to those offsets. */
class MgfxParameterLayout {
  readonly descriptions: ParameterDescription[]
  /** The initial values, indexed by value offset. */
  readonly defaults: number[] = []
  readonly #valueOffsets: number[] = []
  /** For each parameter, the value offsets of each of its registers. */
  readonly #registers: number[][][]

  constructor(parameters: readonly MgfxParameter[]) {
    this.descriptions = parameters.map(describeParameter)
    this.#registers = parameters.map((parameter, index) => {
      this.#valueOffsets.push(this.defaults.length)
      const registers = this.#appendParameter(parameter)
      if (this.defaults.length - this.#valueOffsets[index] === getScalarCount([this.descriptions[index]]))
        return registers
      throw new InvalidDataException(`the effect is corrupt: the elements of "${parameter.name}" differ in size`)
    })
  }

  /** Returns -1 if no parameter has the index `parameterIndex`. */
  getValueOffset(parameterIndex: number): number {
    return this.#valueOffsets[parameterIndex] ?? -1
  }

  /** Returns the value offset, or -1, for each of the four components of `count` registers. */
  mapRegistersToOffsets({ parameters }: MgfxRegisterArray, count: number): Int32Array {
    const valueOffsets = new Int32Array(4 * count).fill(-1)
    // The compiler drops a parameter's unused trailing registers, so a later parameter may overlap them.
    for (const { parameter, register } of parameters.toSorted((a, b) => a.register - b.register)) {
      for (const [index, componentOffsets] of this.#registers[parameter].entries()) {
        if (register + index >= count) break
        valueOffsets.set(componentOffsets, 4 * (register + index))
      }
    }
    return valueOffsets
  }

  /**
   * Appends the values of `parameter` to `defaults`. Returns the offsets of each register: a vector or matrix column.
   */
  #appendParameter(parameter: MgfxParameter): number[][] {
    const { elements, members, rowCount, columnCount, values } = parameter
    const children = elements.length > 0 ? elements : members
    if (children.length > 0) return children.flatMap((child) => this.#appendParameter(child))
    const firstOffset = this.defaults.length
    const scalarCount = getScalarsPerElement(describeParameter(parameter))
    for (let i = 0; i < scalarCount; i++)
      this.defaults.push(values[(i % columnCount) * rowCount + Math.floor(i / columnCount)] ?? 0)
    if (parameter.parameterClass !== EffectParameterClass.Matrix)
      return [createSequence(Math.min(scalarCount, 4), firstOffset, 1)]
    return createSequence(columnCount, firstOffset, 1).map((columnOffset) =>
      createSequence(rowCount, columnOffset, columnCount),
    )
  }
}

function describeParameter(parameter: MgfxParameter): ParameterDescription {
  const { name, semantic, elements } = parameter
  const { parameterClass, parameterType, rowCount, columnCount, members } = elements[0] ?? parameter
  const shape = { parameterClass, parameterType, rowCount, columnCount, elementCount: elements.length }
  return { name, semantic, ...shape, members: members.map(describeParameter) }
}

function createSequence(length: number, firstValue: number, step: number): number[] {
  return Array.from({ length }, (_, index) => firstValue + index * step)
}
