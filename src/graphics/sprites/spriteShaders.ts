import { VertexElementUsage } from '../../gpu/enums.ts'
import type { AttributeDescriptor, ProgramDescriptor } from '../../gpu/programs.ts'
import { SPRITE_TRANSFORM } from '../device/ShaderProgram.ts'

export const SPRITE_ATTRIBUTES: readonly AttributeDescriptor[] = [
  { name: 'aPosition', usage: VertexElementUsage.Position, usageIndex: 0 },
  { name: 'aColor', usage: VertexElementUsage.Color, usageIndex: 0 },
  { name: 'aTexCoord', usage: VertexElementUsage.TextureCoordinate, usageIndex: 0 },
]

const VARYINGS = 'varying vec4 vColor;\nvarying vec2 vTexCoord;'

/** The vertex shader of an effect that has only a fragment shader. */
export const SPRITE_VERTEX_SOURCE = createVertexSource(false)

/** Creates the built-in sprite program for `slotCount` textures. Fewer slots are faster on a software driver. */
export function createSpriteProgram(slotCount: number): ProgramDescriptor {
  const isMultiTexture = slotCount > 1
  const samplers = Array.from({ length: slotCount }, (_, slot) => ({
    name: `Texture${slot}`,
    shape: '2d' as const,
    slot,
  }))
  const slotAttribute = { name: 'aSlot', usage: VertexElementUsage.Sample, usageIndex: 0 }
  return {
    name: 'SpriteBatch',
    vertexSource: createVertexSource(isMultiTexture),
    fragmentSource: `precision highp float;
${samplers.map(({ name }) => `uniform sampler2D ${name};`).join('\n')}
${VARYINGS}
${isMultiTexture ? 'varying float vSlot;' : ''}
void main() {
  vec4 texel;
  ${createSamplingSource(0, slotCount)}
  gl_FragColor = texel * vColor;
}`,
    attributes: isMultiTexture ? [...SPRITE_ATTRIBUTES, slotAttribute] : SPRITE_ATTRIBUTES,
    uniforms: [{ name: SPRITE_TRANSFORM, type: 'mat4', count: 1, offset: 0 }],
    samplers,
    forQuads: true,
    unlit: { transform: 0, diffuse: null, vertexColor: true, textured: true, fog: null },
  }
}

function createVertexSource(hasSlot: boolean): string {
  return `uniform mat4 ${SPRITE_TRANSFORM};
attribute vec4 aPosition;
attribute vec4 aColor;
attribute vec2 aTexCoord;
${VARYINGS}
${hasSlot ? 'attribute float aSlot;\nvarying float vSlot;' : ''}
void main() {
  gl_Position = ${SPRITE_TRANSFORM} * aPosition;
  vColor = aColor;
  vTexCoord = aTexCoord;
  ${hasSlot ? 'vSlot = aSlot;' : ''}
}`
}

/** GLSL ES 1.00 cannot index samplers by a varying, so the generated code finds the slot by binary search. */
function createSamplingSource(firstSlot: number, endSlot: number): string {
  if (endSlot - firstSlot === 1) return `texel = texture2D(Texture${firstSlot}, vTexCoord);`
  const middleSlot = (firstSlot + endSlot) >> 1
  return `if (vSlot < ${middleSlot - 0.5}) { ${createSamplingSource(firstSlot, middleSlot)} } else { ${createSamplingSource(middleSlot, endSlot)} }`
}
