import { checkNotNull, checkString } from '../../../core/checks.ts'
import { ArgumentException } from '../../../core/errors.ts'
import type { AttributeDescriptor, SamplerBinding, UniformDescriptor, UniformType } from '../../../gpu/programs.ts'
import { FIRST_VERTEX_SLOT, SPRITE_TRANSFORM, VERTEX_SLOT_COUNT } from '../../device/ShaderProgram.ts'
import { SPRITE_ATTRIBUTES, SPRITE_VERTEX_SOURCE } from '../../sprites/spriteShaders.ts'
import type { EffectDescription, PassDescription, TextureBinding } from '../EffectDescription.ts'
import { type FlattenedUniform, getSamplerShape, ParameterTable } from './ParameterTable.ts'
import { parseAttributeSemantic } from './parseAttributeSemantic.ts'
import { type Declaration, parseDeclarations } from './parseDeclarations.ts'

/** The GLSL ES 1.00 source of one pass. */
export interface PassSource {
  /** The name of the pass, also used for its shaders in error messages. */
  readonly name?: string
  /** The vertex shader. If omitted, `SpriteBatch` supplies `varying vec4 vColor` and `varying vec2 vTexCoord`. */
  readonly vertex?: string
  /** The fragment shader. Without `vertex`, may contain both stages under `#ifdef VERTEX` and `#ifdef FRAGMENT`. */
  readonly fragment: string
  /** The semantics of attributes whose names do not imply one, such as `{ offset: 'TexCoord1' }`. */
  readonly attributes?: Readonly<Record<string, string>>
}

/** One pass, or several techniques. Uniforms with the same name in any of the shaders share one parameter. */
export type EffectSource =
  | PassSource
  | {
      /** The name used for the shaders in error messages. */
      readonly name?: string
      /** The pass or passes of each technique, keyed by technique name. */
      readonly techniques: Readonly<Record<string, PassSource | readonly PassSource[]>>
    }

const VERTEX_STAGE_PATTERN = /^[ \t]*#[ \t]*(?:el)?if.*\bVERTEX\b/m

/** Derives an effect's parameters, samplers and attributes from its GLSL source. */
export function describeGlsl(input: string | Uint8Array | EffectSource | undefined): EffectDescription {
  const text = input instanceof Uint8Array ? new TextDecoder().decode(input) : checkNotNull('new Effect: source', input)
  const source = typeof text === 'object' ? text : { fragment: text }
  const techniqueEntries = Object.entries('techniques' in source ? source.techniques : { Default: source })
  const parameterTable = new ParameterTable()
  const techniques = techniqueEntries.map(([name, passes]) => ({
    name,
    passes: [passes].flat().map((pass, index) => {
      const passName = pass.name ?? `Pass${index}`
      const effectName = source.name ?? 'the effect'
      return describePass(
        parameterTable,
        pass,
        passName,
        pass === source ? effectName : `${effectName} (${name}, ${passName})`,
      )
    }),
  }))
  if (techniques.length === 0 || techniques.some(({ passes }) => passes.length === 0)) {
    throw new ArgumentException('new Effect: source must have at least one technique, each with at least one pass')
  }
  return { parameters: parameterTable.parameters, techniques }
}

function describePass(parameterTable: ParameterTable, pass: PassSource, name: string, label: string): PassDescription {
  const { vertex, fragment } = getStageSources(pass)
  const fragmentInputs = parseDeclarations(`fragment shader of ${label}`, fragment)
  const vertexInputs = vertex === undefined ? undefined : parseDeclarations(`vertex shader of ${label}`, vertex)
  const uniforms: UniformDescriptor[] = []
  const uniformMap: number[] = []
  const samplers: SamplerBinding[] = []
  const textures: TextureBinding[] = []
  const declaredNames = new Set<string>()

  const stages = [
    { inputs: fragmentInputs.uniform, slot: 0, end: FIRST_VERTEX_SLOT },
    {
      inputs: vertexInputs?.uniform ?? [{ name: SPRITE_TRANSFORM, type: 'mat4', length: 0 }],
      slot: FIRST_VERTEX_SLOT,
      end: FIRST_VERTEX_SLOT + VERTEX_SLOT_COUNT,
    },
  ]
  for (let { inputs, slot, end } of stages) {
    // The device sets the sprite transform, so that uniform is not exposed as a parameter.
    const flattenedUniforms = inputs.flatMap((input): FlattenedUniform[] =>
      input.name === SPRITE_TRANSFORM && input.type === 'mat4'
        ? [{ ...input, count: 1, valueOffset: -1, scalarCount: 16 }]
        : parameterTable.addDeclaration(input),
    )
    for (const { name, type, count, valueOffset, scalarCount } of flattenedUniforms) {
      if (declaredNames.has(name)) continue
      declaredNames.add(name)
      if (type.startsWith('sampler')) {
        if (slot === end)
          throw new ArgumentException(`new Effect: ${label} has no free texture slot for the sampler ${name}`)
        const [variable] = name.split(/\W/)
        const isRead = fragmentInputs.isReferenced(variable) || vertexInputs?.isReferenced(variable)
        if (isRead) samplers.push({ name, shape: getSamplerShape(type), slot })
        textures.push({ slot: slot++, valueOffset })
      } else {
        uniforms.push({ name, type: type as UniformType, count, offset: uniformMap.length })
        for (let i = 0; i < scalarCount; i++) uniformMap.push(valueOffset < 0 ? -1 : valueOffset + i)
      }
    }
  }

  const attributes = vertexInputs?.attribute.flatMap((input) => getAttributeColumns(input, pass)) ?? SPRITE_ATTRIBUTES
  const vertexSource = vertex ?? SPRITE_VERTEX_SOURCE
  const shaders = { vertexSource, fragmentSource: fragment, forQuads: vertex === undefined }
  const program = { name: label, ...shaders, attributes, uniforms, samplers, unlit: null }
  return { name, program, uniformMap: Int32Array.from(uniformMap), textures }
}

/** As in HLSL, the columns of a matrix attribute use consecutive usage indices. */
function getAttributeColumns({ name, type }: Declaration, pass: PassSource): AttributeDescriptor[] {
  const { usage, usageIndex } = parseAttributeSemantic(name, pass.attributes?.[name])
  const length = type.startsWith('mat') ? Number(type.at(-1)) : 1
  return Array.from({ length }, (_, column) => ({ name, usage, usageIndex: usageIndex + column, column }))
}

function getStageSources(pass: PassSource): { vertex?: string; fragment: string } {
  const fragment = normalizeSource('fragment', pass.fragment)
  if (pass.vertex !== undefined) return { vertex: normalizeSource('vertex', pass.vertex), fragment }
  const defineStage = (name: string) => `#define ${name} 1\n#line 1\n${fragment}`
  if (VERTEX_STAGE_PATTERN.test(fragment)) return { vertex: defineStage('VERTEX'), fragment: defineStage('FRAGMENT') }
  return { fragment: /\bFRAGMENT\b/.test(fragment) ? defineStage('FRAGMENT') : fragment }
}

/** Strips a leading byte order mark, which some editors write and `readFileSync(file, 'utf8')` preserves. */
function normalizeSource(stage: string, source: string): string {
  return checkString(`new Effect: the ${stage} shader`, source).replace(/^\uFEFF/, '')
}
