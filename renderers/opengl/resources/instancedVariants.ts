import { VertexElementFormat, VertexElementUsage } from '../../../src/gpu/enums.ts'
import type { AttributeDescriptor, ProgramDescriptor, UniformDescriptor } from '../../../src/gpu/programs.ts'
import { Quad } from '../../../src/gpu/quads.ts'
import type { VertexLayout, VertexLayoutElement } from '../../../src/gpu/resources.ts'

/** A program descriptor with some uniforms converted to attributes, and the layout of their instance stream. */
export interface InstancedVariant {
  readonly descriptor: ProgramDescriptor
  readonly layout: VertexLayout
  /** For each float of an instance, its offset in the uniform values. */
  readonly uniformOffsets: Int32Array
}

const VECTOR_FORMATS = [VertexElementFormat.Vector2, VertexElementFormat.Vector3, VertexElementFormat.Vector4]

/** Returns the `perObject` uniforms, in order, that fit within `maxAttributes` attribute locations. */
export function selectPerInstanceUniforms(descriptor: ProgramDescriptor, maxAttributes: number): UniformDescriptor[] {
  const { perObject = [], uniforms, attributes } = descriptor
  let attributeCount = attributes.length
  return perObject
    .flatMap((name) => uniforms.filter((uniform) => uniform.name === name))
    .filter((uniform) => {
      attributeCount += getDimensions(uniform).columnCount
      return attributeCount <= maxAttributes
    })
}

/** Rewrites `baseProgram` to read `perInstanceUniforms` from instance attributes. */
export function createInstancedVariant(
  baseProgram: ProgramDescriptor,
  perInstanceUniforms: readonly UniformDescriptor[],
): InstancedVariant {
  let { vertexSource } = baseProgram
  const attributes: AttributeDescriptor[] = [...baseProgram.attributes]
  const elements: VertexLayoutElement[] = []
  const uniformOffsets: number[] = []
  for (const uniform of perInstanceUniforms) {
    const { type, name, offset } = uniform
    const { columnCount, rowCount } = getDimensions(uniform)
    // Renamed, since the fragment shader may still declare the uniform.
    const alias = `cna_${name}`
    vertexSource = vertexSource.replace(
      `uniform ${type} ${name};`,
      `attribute ${type} ${alias};\n#define ${name} ${alias}\n`,
    )
    for (let column = 0; column < columnCount; column++) {
      // A negative `usageIndex` cannot collide with an element of the game's vertices.
      const semantic = { usage: VertexElementUsage.TextureCoordinate, usageIndex: -1 - elements.length }
      attributes.push({ ...semantic, name: alias, column })
      elements.push({ ...semantic, offset: 4 * uniformOffsets.length, format: VECTOR_FORMATS[rowCount - 2] })
      for (let row = 0; row < rowCount; row++) uniformOffsets.push(offset + column * rowCount + row)
    }
  }
  const uniforms = baseProgram.uniforms.filter((uniform) => !perInstanceUniforms.includes(uniform))
  return {
    descriptor: { ...baseProgram, vertexSource, attributes, uniforms, perObject: [] },
    layout: { stride: 4 * uniformOffsets.length, elements },
    uniformOffsets: Int32Array.from(uniformOffsets),
  }
}

function getDimensions({ type }: UniformDescriptor): { columnCount: number; rowCount: number } {
  const rowCount = Number(type.at(-1))
  return { columnCount: type.startsWith('mat') ? rowCount : 1, rowCount }
}

/** The four vertices shared by all quad instances: x is 1 for a right corner, and y is 1 for a bottom corner. */
export const QUAD_CORNERS = Float32Array.of(0, 0, 1, 0, 0, 1, 1, 1)

const QUAD_ATTRIBUTES = [
  createQuadAttribute('cna_corner', 0, VertexElementFormat.Vector2),
  createQuadAttribute('cna_box', Quad.Left, VertexElementFormat.Vector4),
  createQuadAttribute('cna_shearDepthSlot', Quad.ShearX, VertexElementFormat.Vector4),
  createQuadAttribute('cna_source', Quad.U0, VertexElementFormat.Vector4),
  createQuadAttribute('cna_color', Quad.Color, VertexElementFormat.Color),
].map((attribute, usageIndex) => ({ ...attribute, usageIndex }))

/** The layout of `QUAD_CORNERS`. */
export const CORNER_LAYOUT: VertexLayout = { stride: 8, elements: QUAD_ATTRIBUTES.slice(0, 1) }
/** The layout of the instance stream, with one quad per instance. */
export const QUAD_INSTANCE_LAYOUT: VertexLayout = { stride: 4 * Quad.WordCount, elements: QUAD_ATTRIBUTES.slice(1) }

// `cna_selectCorner` uses conditionals because `mix` may round, which would leave gaps between adjacent quads.
const QUAD_SHADER_PRELUDE = `${QUAD_ATTRIBUTES.map(({ name }) => `attribute vec4 ${name};`).join('\n')}
vec2 cna_selectCorner(vec4 edges) { return vec2(cna_corner.x > 0.5 ? edges.z : edges.x, cna_corner.y > 0.5 ? edges.w : edges.y); }
`

/** The GLSL expression that computes each element of a quad's vertex. */
const QUAD_VERTEX_EXPRESSIONS: Partial<Record<VertexElementUsage, string>> = {
  [VertexElementUsage.Position]:
    'vec4(cna_selectCorner(cna_box) + cna_corner.yx * cna_shearDepthSlot.xy, cna_shearDepthSlot.z, 1.0)',
  [VertexElementUsage.Color]: 'cna_color',
  [VertexElementUsage.TextureCoordinate]: 'vec4(cna_selectCorner(cna_source), 0.0, 1.0)',
  [VertexElementUsage.Sample]: 'vec4(cna_shearDepthSlot.w, 0.0, 0.0, 1.0)',
}

/** Rewrites `baseProgram`, which must have `forQuads` set, to compute its attributes from a corner and a quad instance. */
export function createQuadInstancedVariant(baseProgram: ProgramDescriptor): ProgramDescriptor {
  let { vertexSource } = baseProgram
  for (const { name, usage } of baseProgram.attributes) {
    const declaration = new RegExp(`attribute (\\w+) ${name};`)
    vertexSource = vertexSource.replace(declaration, `\n#define ${name} $1(${QUAD_VERTEX_EXPRESSIONS[usage]})\n`)
  }
  return {
    ...baseProgram,
    vertexSource: QUAD_SHADER_PRELUDE + vertexSource,
    attributes: QUAD_ATTRIBUTES,
    forQuads: false,
  }
}

function createQuadAttribute(name: string, wordOffset: number, format: VertexElementFormat) {
  return { name, offset: 4 * wordOffset, format, usage: VertexElementUsage.TextureCoordinate }
}
