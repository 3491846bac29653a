import type { MgfxShader } from '../../../formats/mgfx/Mgfx.ts'
import { SPRITE_TRANSFORM } from '../../device/ShaderProgram.ts'
import { SPRITE_ATTRIBUTES } from '../../sprites/spriteShaders.ts'

const [POSITION, COLOR, TEXTURE_COORDINATE] = SPRITE_ATTRIBUTES.map(({ name }) => name)
const VARYINGS = 'varying vec4 vFrontColor;\nvarying vec4 vTexCoord0;'

/**
 * Features that are built into desktop GLSL but require an extension in GLSL ES, each with a pattern that detects it.
 */
const FRAGMENT_EXTENSIONS = {
  GL_OES_standard_derivatives: /\b(?:dFd[xy]|fwidth)\b/,
  GL_EXT_shader_texture_lod: /(?:Lod|Grad)EXT\b/,
  GL_EXT_frag_depth: /\bgl_FragDepthEXT\b/,
  GL_EXT_draw_buffers: /\bgl_FragData\[[1-9]/,
}

/** SpriteBatch's vertex shader, with the varying names that MonoGame's compiler uses. */
export const SPRITE_VERTEX_SHADER: MgfxShader = {
  source: `uniform mat4 ${SPRITE_TRANSFORM};
attribute vec4 ${POSITION};
attribute vec4 ${COLOR};
attribute vec4 ${TEXTURE_COORDINATE};
${VARYINGS}
void main() {
  gl_Position = ${SPRITE_TRANSFORM} * ${POSITION};
  vFrontColor = ${COLOR};
  vTexCoord0 = ${TEXTURE_COORDINATE};
}`,
  attributes: SPRITE_ATTRIBUTES,
  registerArrays: [],
  samplers: [],
}

/** SpriteBatch's pixel shader, with the varying names that MonoGame's compiler uses. */
export const SPRITE_PIXEL_SHADER: MgfxShader = {
  source: `precision highp float;
uniform sampler2D ps_s0;
${VARYINGS}
void main() {
  gl_FragColor = texture2D(ps_s0, vTexCoord0.xy) * vFrontColor;
}`,
  attributes: [],
  registerArrays: [],
  samplers: [{ name: 'ps_s0', shape: '2d', slot: 0, state: null, parameter: -1 }],
}

/** Rewrites MonoGame's GLSL so that it links as GLSL ES and behaves as on desktop OpenGL. */
export function createLinkableSources(
  vertexGlsl: string,
  pixelGlsl: string,
): { vertexSource: string; fragmentSource: string } {
  // Direct3D lets a pixel shader declare inputs that the vertex shader does not write.
  const missingVaryings = [...pixelGlsl.matchAll(/\bvarying\s+\w+\s+(\w+)\s*;/g)]
    .filter(([, name]) => !new RegExp(`\\b${name}\\b`).test(vertexGlsl))
    .map(([declaration]) => declaration)
  // MonoGame's vertex shaders end with a conversion to OpenGL clip space, which the renderer already performs.
  const sourceWithoutFixup = vertexGlsl
    .replace(/\buniform\s+vec4\s+posFixup\s*;/, 'const vec4 posFixup = vec4(1.0, 1.0, 0.0, 0.0);')
    .replaceAll('gl_Position.z = gl_Position.z * 2.0 - gl_Position.w;', '')
  return {
    vertexSource: convertToGlslEs([sourceWithoutFixup, ...missingVaryings].join('\n')),
    fragmentSource: addExtensionDirectives(convertToGlslEs(pixelGlsl)),
  }
}

/** Promotes `mediump`, which desktop OpenGL ignores, and removes a desktop extension test that OpenGL ES rejects. */
function convertToGlslEs(source: string): string {
  return source
    .replaceAll('precision mediump', 'precision highp')
    .replace(/#if GL_ARB_shader_texture_lod[^#]*(?:#(?!endif)[^#]*)*#endif/, '')
}

function addExtensionDirectives(fragment: string): string {
  const source = fragment.replace(/\b(?:texture(?:2D|2DProj|3D|Cube)(?:Lod|Grad)|gl_FragDepth)\b/g, '$&EXT')
  const requiredExtensions = Object.entries(FRAGMENT_EXTENSIONS).filter(([, pattern]) => pattern.test(source))
  return requiredExtensions.map(([name]) => `#extension ${name} : enable\n`).join('') + source
}
