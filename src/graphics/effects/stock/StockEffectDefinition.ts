import type { ProgramDescriptor, UniformType } from '../../../gpu/programs.ts'
import { BoundPass } from '../BoundPass.ts'
import type { EffectValues } from '../EffectDescription.ts'
import { type EffectDescription, getScalarCount, type ParameterDescription } from '../EffectDescription.ts'
import { createParameterDescription } from '../glsl/ParameterTable.ts'
import { parseAttributeSemantic } from '../glsl/parseAttributeSemantic.ts'
import { FRAGMENT_SOURCE, SHARED_SOURCE, VERTEX_SOURCE } from './stockShaders.ts'

/** The optional features of the stock shaders. Each name is a preprocessor symbol in the GLSL. */
export enum Feature {
  Textured = 1 << 0,
  VertexColor = 1 << 1,
  Fog = 1 << 2,
  Lit = 1 << 3,
  ThreeLights = 1 << 4,
  Specular = 1 << 5,
  PerPixel = 1 << 6,
  AlphaTested = 1 << 7,
  DualTexture = 1 << 8,
  Reflective = 1 << 9,
  Skinned = 1 << 10,
  TwoBones = 1 << 11,
  FourBones = 1 << 12,
}

export const MAX_BONES = 72

/** The features that a renderer without GLSL support can draw. */
const UNLIT_FEATURES = Feature.Textured | Feature.VertexColor | Feature.Fog

/** A shader input and the feature that requires it, or 0 if the input is always required. */
type ShaderInput = readonly [name: string, type: string, feature: Feature | 0]

/** The names are XNA's. Uniforms common to all stock effects come first, so their offsets are the same in each. */
const UNIFORMS: readonly ShaderInput[] = [
  ['WorldViewProj', 'mat4', 0],
  ['DiffuseColor', 'vec4', 0],
  ['FogVector', 'vec4', Feature.Fog],
  ['FogColor', 'vec3', Feature.Fog],
  ['Texture', 'sampler2D', Feature.Textured],
  ['World', 'mat4', Feature.Lit],
  ['WorldInverseTranspose', 'mat3', Feature.Lit],
  ['EyePosition', 'vec3', Feature.Lit],
  ['EmissiveColor', 'vec3', Feature.Lit],
  ...[0, 1, 2].flatMap((index) =>
    ['Direction', 'DiffuseColor', 'SpecularColor'].map(
      (suffix): ShaderInput => [`DirLight${index}${suffix}`, 'vec3', index === 0 ? Feature.Lit : Feature.ThreeLights],
    ),
  ),
  ['SpecularColor', 'vec3', Feature.Specular],
  ['SpecularPower', 'float', Feature.Specular],
  ['AlphaTest', 'vec4', Feature.AlphaTested],
  ['Texture2', 'sampler2D', Feature.DualTexture],
  ['EnvironmentMap', 'samplerCube', Feature.Reflective],
  ['EnvironmentMapAmount', 'float', Feature.Reflective],
  ['EnvironmentMapSpecular', 'vec3', Feature.Reflective],
  ['FresnelFactor', 'float', Feature.Reflective],
  ['Bones', 'vec4', Feature.Skinned],
]

/** The uniforms derived from `world`, and the uniforms derived from `diffuseColor` and `alpha`, respectively. */
const TRANSFORM_UNIFORMS = ['WorldViewProj', 'World', 'WorldInverseTranspose', 'FogVector']
const MATERIAL_UNIFORMS = ['DiffuseColor', 'EmissiveColor']

const ATTRIBUTES: readonly ShaderInput[] = [
  ['aPosition', 'vec4', 0],
  ['aNormal', 'vec4', Feature.Lit],
  ['aColor', 'vec4', Feature.VertexColor],
  ['aTexCoord', 'vec4', Feature.Textured],
  ['aTexCoord1', 'vec4', Feature.DualTexture],
  ['aBlendIndices', 'vec4', Feature.Skinned],
  ['aBlendWeight', 'vec4', Feature.Skinned],
]

/** Defines one of the five stock effects: its parameters, and the program for each combination of its features. */
export class StockEffectDefinition {
  readonly #name: string
  readonly #features: number
  #description: EffectDescription | undefined

  /** `features` are the flags whose uniforms the effect needs. `Textured` and `Fog` are always included. */
  constructor(name: string, features: number) {
    this.#name = name
    this.#features = features | Feature.Textured | Feature.Fog
  }

  get description(): EffectDescription {
    this.#description ??= {
      parameters: filterByFeatures(UNIFORMS, this.#features).map(describeParameter),
      techniques: [{ name: this.#name, passes: [{ name: 'Pass0', uniformMap: new Int32Array(), textures: [] }] }],
    }
    return this.#description
  }

  /** Creates the pass for `features`. Its uniform offsets equal the parameters' value offsets. */
  createPass(values: EffectValues, features: number): BoundPass {
    const program = values.device.getSharedProgram(`${this.#name} ${features}`, () =>
      this.#createProgramDescriptor(features),
    )
    const textures = program.descriptor.samplers.map(({ name, slot }) => ({
      slot,
      valueOffset: this.#getValueOffset(name),
    }))
    const uniformMap = Int32Array.from(values.numbers, (_, offset) => offset)
    return new BoundPass(program, { name: 'Pass0', uniformMap, textures }, values)
  }

  #getValueOffset(name: string): number {
    const { parameters } = this.description
    return getScalarCount(
      parameters.slice(
        0,
        parameters.findIndex((parameter) => parameter.name === name),
      ),
    )
  }

  #createProgramDescriptor(features: number): ProgramDescriptor {
    const inputs = filterByFeatures(UNIFORMS, features)
    const samplers = inputs
      .filter(([, type]) => type.startsWith('sampler'))
      .map(([name, type], slot) => ({ name, shape: type === 'samplerCube' ? 'cube' : '2d', slot }) as const)
    const uniforms = inputs
      .filter(([, type]) => !type.startsWith('sampler'))
      .map(([name, type]) => ({
        name,
        type: type as UniformType,
        count: name === 'Bones' ? 3 * MAX_BONES : 1,
        offset: this.#getValueOffset(name),
      }))
    const attributes = filterByFeatures(ATTRIBUTES, features)
    const defines = Object.entries(Feature).filter(([, bit]) => typeof bit === 'number' && features & bit)
    const header = [
      ...defines.map(([name]) => `#define ${name}`),
      ...inputs.filter(([name]) => name !== 'Bones').map(([name, type]) => `uniform ${type} ${name};`),
      SHARED_SOURCE,
    ].join('\n')
    const fog =
      features & Feature.Fog
        ? { vector: this.#getValueOffset('FogVector'), color: this.#getValueOffset('FogColor') }
        : null
    const unlit = {
      transform: this.#getValueOffset('WorldViewProj'),
      diffuse: this.#getValueOffset('DiffuseColor'),
      vertexColor: (features & Feature.VertexColor) !== 0,
      textured: (features & Feature.Textured) !== 0,
      fog,
    }
    return {
      name: this.#name === 'BasicEffect' && features & Feature.Lit ? 'BasicEffect with lighting' : this.#name,
      vertexSource: [
        header,
        ...attributes.map(([name, type]) => `attribute ${type} ${name};`),
        features & Feature.Skinned ? `uniform vec4 Bones[${3 * MAX_BONES}];` : '',
        VERTEX_SOURCE,
      ].join('\n'),
      fragmentSource: header + FRAGMENT_SOURCE,
      attributes: attributes.map(([name]) => parseAttributeSemantic(name)),
      uniforms,
      samplers,
      perObject: features & Feature.PerPixel ? TRANSFORM_UNIFORMS : [...TRANSFORM_UNIFORMS, ...MATERIAL_UNIFORMS],
      unlit: features & ~UNLIT_FEATURES ? null : unlit,
    }
  }
}

function filterByFeatures(inputs: readonly ShaderInput[], features: number): ShaderInput[] {
  return inputs.filter(([, , feature]) => feature === 0 || features & feature)
}

function describeParameter([name, type]: ShaderInput): ParameterDescription {
  if (name === 'Bones')
    return { ...createParameterDescription({ name, type: 'mat4', length: MAX_BONES }), columnCount: 3 }
  return createParameterDescription({ name, type, length: 0 })
}
