import { ArgumentException } from '../../../core/errors.ts'
import { VertexElementUsage } from '../../../gpu/enums.ts'
import type { AttributeDescriptor } from '../../../gpu/programs.ts'

/** Common aliases of the `VertexElementUsage` names. */
const USAGE_ALIASES: Record<string, string> = {
  pos: 'position',
  colour: 'color',
  texcoord: 'texturecoordinate',
  texturecoord: 'texturecoordinate',
  uv: 'texturecoordinate',
  bitangent: 'binormal',
  joints: 'blendindices',
  boneindices: 'blendindices',
  blendweights: 'blendweight',
  boneweights: 'blendweight',
  weights: 'blendweight',
}

/** Parses a `semantic` such as `aPosition`, `a_texcoord1` or `Normal` into a vertex element usage and usage index. */
export function parseAttributeSemantic(name: string, semantic = name): AttributeDescriptor {
  const [, word = '', index] = /^(?:a|in|vertex)?([a-z]+)(\d*)$/.exec(semantic.toLowerCase().replaceAll('_', '')) ?? []
  const usageName = USAGE_ALIASES[word] ?? word
  const usageEntry = Object.entries(VertexElementUsage).find(([key]) => key.toLowerCase() === usageName)
  if (usageEntry) return { name, usage: usageEntry[1] as VertexElementUsage, usageIndex: Number(index) }
  throw new ArgumentException(
    `new Effect: '${semantic}' does not name a vertex element usage. Use an attribute name such as aPosition, ` +
      `aColor or aTexCoord1, or add attributes: { ${name}: 'TexCoord1' } to the source.`,
  )
}
