import { type BinaryWriter, createWriter } from './BinaryWriter.ts'

const PRECISION = '#ifdef GL_ES\r\nprecision mediump float;\r\nprecision mediump int;\r\n#endif\r\n'

// Both are in the dialect that MonoGame's compiler writes.
const VERTEX_SHADER = `${PRECISION}
uniform vec4 vs_uniforms_vec4[6];
uniform vec4 posFixup;
attribute vec4 vs_v0;
#define vs_oPos gl_Position
attribute vec4 vs_v1;
varying vec4 vFrontColor;
void main()
{
	vs_oPos.x = dot(vs_v0, vs_uniforms_vec4[0]);
	vs_oPos.y = dot(vs_v0, vs_uniforms_vec4[1]);
	vs_oPos.z = dot(vs_v0, vs_uniforms_vec4[2]);
	vs_oPos.w = dot(vs_v0, vs_uniforms_vec4[3]);
	vFrontColor = vs_v1 * vec4(vs_uniforms_vec4[4].x, vs_uniforms_vec4[5].x, 1.0, 1.0);
	gl_Position.y = gl_Position.y * posFixup.y;
	gl_Position.xy += posFixup.zw * gl_Position.ww;
	gl_Position.z = gl_Position.z * 2.0 - gl_Position.w;
}
`

const PIXEL_SHADER = `${PRECISION}
#if GL_ARB_shader_texture_lod
#extension GL_ARB_shader_texture_lod : enable
#endif
varying vec4 vTexCoord3;
uniform vec4 ps_uniforms_vec4[1];
uniform bool ps_uniforms_bool[1];
uniform sampler2D ps_s1;
varying vec4 vFrontColor;
#define ps_oC0 gl_FragData[0]
void main()
{
	ps_oC0 = vFrontColor * vec4(ps_uniforms_vec4[0].xyz, 1.0);
	if (ps_uniforms_bool[0]) ps_oC0 = texture2DLod(ps_s1, vec2(1.25, 0.5), 0.0);
	gl_FragData[1] = dFdx(vTexCoord3);
	gl_FragDepth = gl_FragCoord.z;
}
`

/**
 * An effect with the parameters `Transform` (the identity), `Scales[2]` for red and green (1, 1), `Tint` (white),
 * `Textured` (false) and `Mask`. Its technique "Shapes" has both shaders and culls nothing; "Sprites" has only the
 * pixel shader and blends with Max. If `Textured` is true, the shader draws `Mask` at U = 1.25, point-sampled and wrapped.
 */
export function createMgfx(version: number): Buffer {
  const writer = createWriter().writeBytes('MGFX').writeU8(version, 0).writeI32(0)
  const writeIntegers = (...values: number[]): BinaryWriter =>
    version >= 10 ? writer.writeI32(...values) : writer.writeU8(...values)
  const writeParameterCount = (count: number) => (version === 9 ? writer.writeVarint(count) : writeIntegers(count))

  const writeConstantBuffer = (
    name: string,
    registerCount: number,
    ...bindings: [parameter: number, register: number][]
  ) => {
    writer.writeStrings(name).writeU16(16 * registerCount)
    writeIntegers(bindings.length)
    for (const [parameter, register] of bindings) writeIntegers(parameter).writeU16(16 * register)
  }
  writeIntegers(3)
  writeConstantBuffer('vs_uniforms_vec4', 6, [0, 0], [1, 4])
  writeConstantBuffer('ps_uniforms_vec4', 1, [2, 0])
  writeConstantBuffer('ps_uniforms_bool', 1, [3, 0])

  const writeShader = (isVertex: number, source: string) =>
    writer
      .writeU8(isVertex)
      .writeStrings(...(version >= 11 ? ['a.fx', 'main'] : []))
      .writeSizedBytes(Buffer.from(source))
  writeIntegers(2)
  writeShader(1, VERTEX_SHADER)
    .writeU8(0, 1, 0, 2)
    .writeStrings('vs_v0')
    .writeU8(0, 0)
    .writeU16(0)
    .writeStrings('vs_v1')
    .writeU8(1, 0)
    .writeU16(0)
  writeShader(0, PIXEL_SHADER)
    .writeU8(1, 0, 1, 1, 1, 0, 0, 0)
    .writeI32(0)
    .writeU8(1)
    .writeI32(4, 0, 0)
    .writeStrings('ps_s1')
    .writeU8(4, 2, 1, 2, 0)

  const writeParameter = (
    parameterClass: number,
    parameterType: number,
    name: string,
    dimensions: number[],
    values: number[],
    elementCount = 0,
  ) => {
    writer.writeU8(parameterClass, parameterType).writeStrings(name, '')
    writeIntegers(0).writeU8(...dimensions)
    writeParameterCount(elementCount)
    for (let i = 0; i < elementCount; i++) writeParameter(parameterClass, parameterType, '', dimensions, values)
    writeParameterCount(0).writeF32(...(elementCount ? [] : values))
  }
  writeParameterCount(5)
  writeParameter(2, 3, 'Transform', [4, 4], [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1])
  writeParameter(0, 3, 'Scales', [1, 1], [1], 2)
  writeParameter(1, 3, 'Tint', [1, 3], [1, 1, 1])
  writeParameter(0, 1, 'Textured', [1, 1], [0])
  writeParameter(3, 7, 'Mask', [0, 0], [])

  const writeTechnique = (name: string, vertexShader: number) => {
    writer.writeStrings(name)
    writeIntegers(0, 1).writeStrings('P0')
    return writeIntegers(0, vertexShader, 1)
  }
  writeIntegers(2)
  writeTechnique('Shapes', 0).writeU8(0, 0, 1, 0).writeF32(0).writeU8(0, 1, 0).writeF32(0)
  writeTechnique('Sprites', -1)
    .writeU8(1, 4, 0, 0)
    .writeI32(-1)
    .writeU8(4, 0, 0, 15, 15, 15, 15)
    .writeI32(-1)
    .writeU8(0, 0)
  return writer.writeBytes(version >= 10 ? 'MGFX' : '').toBuffer()
}
