// Tests of GLSL features, and of the OpenGL renderer's handling of invalid input.
import assert from 'node:assert/strict'
import { ArgumentException, Exception } from '../../src/core/errors.ts'
import { Blend, CullMode, DepthFormat, FillMode, PrimitiveType, VertexElementUsage } from '../../src/gpu/enums.ts'
import type { ProgramDescriptor, UniformDescriptor } from '../../src/gpu/programs.ts'
import { HeadlessPlatform } from '../../src/platform/HeadlessPlatform.ts'
import { createDriverFactory, createRecordingFactory, type GlCall, testOnEachDriver } from '../support/glDrivers.ts'
import {
  createRectangleVertices,
  createRegion,
  createUnlitProgram,
  HEIGHT,
  parsePixels,
  RendererFixture,
  repeatRow,
  WIDTH,
} from './RendererFixture.ts'

function createFixture(factory = createDriverFactory()): RendererFixture {
  const window = new HeadlessPlatform().createWindow({ title: '', width: WIDTH, height: HEIGHT, surface: 'opengl' })
  return new RendererFixture(factory, window)
}

function defineRendererTest(name: string, body: (fixture: RendererFixture) => void): void {
  testOnEachDriver(name, () => {
    using fixture = createFixture()
    body(fixture)
  })
}

function createProgramDescriptor(
  fragmentSource: string,
  overrides: Partial<ProgramDescriptor> = {},
): ProgramDescriptor {
  return {
    name: 'glow.fx',
    vertexSource: 'attribute vec2 xy; void main() { gl_Position = vec4(xy / vec2(4.0, -2.0) + vec2(-1, 1), 0, 1); }',
    fragmentSource,
    attributes: [{ name: 'xy', usage: VertexElementUsage.Position, usageIndex: 0 }],
    uniforms: [],
    samplers: [],
    unlit: null,
    ...overrides,
  }
}

const WHITE_FRAGMENT_SOURCE = 'void main() { gl_FragColor = vec4(1); }'

defineRendererTest('a compile error names the program, the stage and the source line', (fixture) => {
  const assertCompileError = (descriptor: ProgramDescriptor, message: RegExp) =>
    assert.throws(() => fixture.setProgram(descriptor), { name: ArgumentException.name, message })
  assertCompileError(
    createProgramDescriptor('#version 100\nvoid main() {\n  gl_FragColor = glow;\n}'),
    /fragment shader of glow.fx.*\n +line 3: 'glow'/,
  )
  assertCompileError(
    createProgramDescriptor(WHITE_FRAGMENT_SOURCE, { vertexSource: '\r\nvoid main() { undeclared; }' }),
    /vertex shader of glow.fx.*\n +line 2: 'undeclared'/,
  )
  assertCompileError(
    createProgramDescriptor(WHITE_FRAGMENT_SOURCE, { vertexSource: 'void main() {\n  gl_Position = vec4(0);\n' }),
    /line 2: /,
  )
  assertCompileError(createProgramDescriptor('#line 40\nvoid main() { undeclared; }'), /line 40: 'undeclared'/)
  assertCompileError(createProgramDescriptor(WHITE_FRAGMENT_SOURCE, { vertexSource: 'float x;' }), /'main'/)
  assertCompileError(createProgramDescriptor(''), /main/)
  assertCompileError(
    createProgramDescriptor(`#version 300 es\n${WHITE_FRAGMENT_SOURCE}`),
    /line 1: shaders are GLSL ES 1.00/,
  )
  assertCompileError(createProgramDescriptor(`${WHITE_FRAGMENT_SOURCE}\0`), /line 1/)
  assertCompileError(
    createProgramDescriptor('varying float unmatched; void main() { gl_FragColor = vec4(unmatched); }'),
    /glow.fx failed to link.*unmatched/s,
  )
  fixture.drawColumns(0, 1)
  fixture.assertPixels(repeatRow('W.......'))
})

defineRendererTest('identifiers that later GLSL versions reserve are valid in every role', (fixture) => {
  const names = `texture sample smooth flat round trunc inverse transpose layout centroid patch uint buffer shared
    precise filter active common case textureSize uvec2 mat2x3 sampler2DArray lowp2 _u _usample e5 cna`.split(/\s+/)
  const createVertexSource = (attribute: string) =>
    `attribute vec2 ${attribute}; void main() { gl_Position = vec4(${attribute} / vec2(4.0, -2.0) + vec2(-1, 1), 0, 1); }`
  for (const [index, name] of names.entries()) {
    const [attribute, member, helper, local] = [1, 2, 3, 4].map((step) => names[(index + step) % names.length])
    const source = `struct Light { float ${member}; };
      uniform Light ${name}[2];
      float ${helper}(float x) { return x * 1.e5 / 100000.0; }
      void main() { float ${local} = ${helper}(${name}[1].${member}); gl_FragColor = vec4(0, ${local}, 0, 1); }`
    const descriptor = createProgramDescriptor(source, {
      vertexSource: createVertexSource(attribute),
      attributes: [{ name: attribute, usage: VertexElementUsage.Position, usageIndex: 0 }],
      uniforms: [{ name: `${name}[1].${member}`, type: 'float', count: 1, offset: 0 }],
    })
    fixture.clear()
    fixture.setProgram(descriptor, Float32Array.of(1))
    fixture.drawColumns(0, 1)
    fixture.assertPixels(repeatRow('G.......'))
  }
})

defineRendererTest('a sampler named texture, the predefined macros and every extension work together', (fixture) => {
  const source = `// A comment may contain anything: naïve, "quoted", #extension GL_unknown : require
    #extension GL_OES_standard_derivatives : require
    #extension GL_EXT_shader_texture_lod : enable
    #extension GL_EXT_frag_depth : enable
    #extension GL_EXT_not_an_extension : enable
    #pragma optimize(on)
    #if defined(GL_ES) && __VERSION__ == 100 && defined GL_FRAGMENT_PRECISION_HIGH && GL_OES_standard_derivatives
    #define PRECISION highp
    #endif
    precision PRECISION
      float;
    precision mediump int;
    uniform lowp sampler2D texture;
    void main() {
      PRECISION vec4 texel = texture2D(texture, vec2(0.5)) * texture2DProj(texture, vec3(1.0, 1.0, 2.0), 0.0);
      gl_FragDepthEXT = 0.0;
      gl_FragData[0] = texel * texture2DLodEXT(texture, vec2(0.5), 0.0) * fwidth(gl_FragCoord.x);
      if (gl_MaxVertexUniformVectors < 128 || gl_MaxVaryingVectors < 8) discard;
    }`
  const samplers = [{ name: 'texture', shape: '2d', slot: 0 }] as const
  fixture.setProgram(createProgramDescriptor(source.replaceAll('\n', '\r\n'), { samplers }))
  fixture.setTexture(0, fixture.createTextureFromLetters('C'))
  fixture.drawColumns(0, 1)
  fixture.assertPixels(repeatRow('C.......'))
})

defineRendererTest('an error keeps its line number after comments, directives and precision statements', (fixture) => {
  const prefix = '#extension GL_EXT_draw_buffers : enable\n/* one\ntwo */\nprecision\nhighp float;\n'
  const failures: [string, RegExp][] = [
    [`${prefix}void main() { gl_FragColor = vec4(smooth); }`, /line 6: 'smooth'/],
    [`${prefix}void main() {\n gl_FragColor = vec4(round(0.5)); }`, /line 7: .*'round'/],
    [`\n#extension GL_EXT_missing : require\n${WHITE_FRAGMENT_SOURCE}`, /line 2: .*GL_EXT_missing/],
  ]
  for (const [source, message] of failures) {
    assert.throws(() => fixture.setProgram(createProgramDescriptor(source)), { name: 'ArgumentException', message })
  }
})

defineRendererTest('every uniform type is uploaded, including arrays, and uploaded again after a change', (fixture) => {
  const floatCounts = { float: 1, vec2: 2, vec3: 3, vec4: 4, int: 1, ivec2: 2, ivec3: 3, ivec4: 4, mat2: 4, mat3: 9 }
  for (const [type, componentCount] of Object.entries({
    ...floatCounts,
    mat4: 16,
    bool: 1,
    bvec2: 2,
    bvec3: 3,
    bvec4: 4,
  })) {
    const lastComponent = type.replace(/^mat(\d)|^\w?vec(\d)|.*/, (_, m, v) =>
      m ? `[${m - 1}][${m - 1}]` : v ? `[${v - 1}]` : '',
    )
    const uniforms = [
      { name: 'single', type, count: 1, offset: 0 },
      { name: 'unused', type, count: 1, offset: componentCount },
      { name: 'array', type, count: 3, offset: 2 * componentCount },
    ] as UniformDescriptor[]
    const values = new Float32Array(5 * componentCount)
    const source = `uniform ${type} single, unused, array[3];
      void main() { gl_FragColor = vec4(float(single${lastComponent}), float(array[0]${lastComponent}), float(array[2]${lastComponent}), 1); }`
    fixture.setProgram(createProgramDescriptor(source, { uniforms }), values)
    for (const [x, element] of [0, 2, 4].entries()) {
      values.fill(0)[element * componentCount + componentCount - 1] = 1
      fixture.drawColumns(x, 1)
    }
    fixture.assertPixels(repeatRow('RGB.....'))
    fixture.clear()
  }
})

defineRendererTest('gl_FragCoord and dFdy use a top-down Y axis, in the back buffer and in a target', (fixture) => {
  const source = `#extension GL_OES_standard_derivatives : enable
    void main() { gl_FragColor = vec4(gl_FragCoord.y < 1.0, dFdy(gl_FragCoord.y) > 0.0, gl_FragCoord.x < 1.0, 1); }`
  fixture.setProgram(createProgramDescriptor(source))
  const target = fixture.createRenderTarget()
  fixture.drawColumns(0, 2)
  fixture.setRenderTargets(target)
  fixture.drawColumns(0, 2)
  fixture.setRenderTargets()
  for (const readTarget of [undefined, target]) fixture.assertPixels('WY CG CG CG', readTarget)
})

defineRendererTest(
  'a shader writes to several targets of different formats at once, multisampled or not',
  (fixture) => {
    const source = `#extension GL_EXT_draw_buffers : require
    void main() { gl_FragData[0] = vec4(1, 0, 0, 1); gl_FragData[1] = vec4(7, 8, 9, 10); }`
    fixture.setProgram(createProgramDescriptor(source))
    for (const multiSampleCount of [0, fixture.renderer.capabilities.maxMultiSampleCount]) {
      const target = { depthFormat: DepthFormat.Depth24, multiSampleCount }
      const [color, depth] = [
        fixture.createRenderTarget({ target }),
        fixture.createRenderTarget({ target, format: 'rgba32f' }),
      ]
      fixture.renderer.writeTexture(color, createRegion(1, 1, { y: 1 }), parsePixels('G'))
      fixture.setRenderTargets(color, depth)
      fixture.drawQuad(0, 0, 2, 1)
      fixture.setRenderTargets()
      fixture.assertPixels('RR. G..', color)
      fixture.assertPixel(1, 0, Float32Array.of(7, 8, 9, 10), depth)
    }
    const cube = fixture.createRenderTarget({ shape: 'cube', width: 4, height: 4 })
    fixture.renderer.writeTexture(cube, createRegion(1, 1, { y: 1, face: 3 }), parsePixels('G'))
    const halfFloatTarget = fixture.createRenderTarget({ width: 4, height: 4, format: 'rgba16f' })
    fixture.renderer.setRenderTargets([
      { texture: cube, face: 3 },
      { texture: halfFloatTarget, face: 0 },
    ])
    fixture.drawQuad(0, 0, 2, 1)
    fixture.setRenderTargets()
    fixture.assertPixels('RR. G..', cube, { face: 3 })
    fixture.assertPixel(1, 0, Float32Array.of(7, 8, 9, 10), halfFloatTarget)
  },
)

defineRendererTest(
  'a cube is sampled by direction, and a slot with the wrong texture shape samples as black',
  (fixture) => {
    const cube = fixture.createTexture(2, 2, { shape: 'cube' })
    for (const [face, letter] of [...'RGBYCM'].entries()) {
      fixture.renderer.writeTexture(cube, createRegion(2, 2, { face }), parsePixels(letter.repeat(4)))
    }
    const source =
      'uniform samplerCube sky; uniform vec3 direction; void main() { gl_FragColor = textureCube(sky, direction); }'
    const uniforms = [{ name: 'direction', type: 'vec3', count: 1, offset: 0 }] as const
    const direction = new Float32Array(3)
    fixture.setProgram(
      createProgramDescriptor(source, { uniforms, samplers: [{ name: 'sky', shape: 'cube', slot: 1 }] }),
      direction,
    )
    fixture.setTexture(1, cube)
    for (let face = 0; face < 6; face++) {
      direction.fill(0)[face >> 1] = face & 1 ? -1 : 1
      fixture.drawColumns(face, 1)
    }
    fixture.setTexture(1, fixture.createTextureFromLetters('W'))
    fixture.drawColumns(6, 1)
    fixture.assertPixels(repeatRow('RGBYCMK.'))
  },
)

defineRendererTest('multisampling smooths an edge, in the back buffer and in a target', (fixture) => {
  const multiSampleCount = 4
  assert.ok(fixture.renderer.capabilities.maxMultiSampleCount >= multiSampleCount)
  fixture.setBackBuffer({ multiSampleCount })
  const target = fixture.createRenderTarget({ target: { depthFormat: DepthFormat.None, multiSampleCount } })
  fixture.drawQuad(0, 0, 2.5, 1)
  fixture.setRenderTargets(target)
  fixture.drawQuad(0, 0, 2.5, 1)
  fixture.setRenderTargets()
  for (const readTarget of [undefined, target]) {
    fixture.assertPixels('WW?. ....', readTarget)
    fixture.assertPixel(2, 0, [128, 128, 128, 128], readTarget)
  }
})

defineRendererTest('a wireframe is culled', (fixture) => {
  fixture.setRasterizer({ fillMode: FillMode.WireFrame, cullMode: CullMode.CullCounterClockwiseFace })
  fixture.drawQuad(1.5, -9, 99, 99, { color: 'R' })
  fixture.drawQuad(4.5, 90, 99, -99, { color: 'G' })
  fixture.assertPixels(repeatRow('.R......'))
})

testOnEachDriver('a draw issues GL calls only for changed state', (driverName) => {
  const calls: GlCall[] = []
  using fixture = createFixture(createRecordingFactory(driverName, calls))
  const recordCalls = (callback: () => void) => {
    calls.length = 0
    callback()
    return calls.map(({ name }) => name)
  }
  fixture.setProgram(createUnlitProgram(true))
  fixture.setTexture(0, fixture.createTextureFromLetters('R'))
  fixture.setBlend({ colorDestinationBlend: Blend.One })
  fixture.setVertices(createRectangleVertices(0, 0, 1, 1))
  fixture.renderer.setIndexBuffer(fixture.createBuffer('indices16', Uint16Array.of(0, 1, 2)))
  const drawTriangle = () => fixture.renderer.drawIndexed(PrimitiveType.TriangleList, 0, 0, 3, 1)
  drawTriangle()
  assert.deepEqual(recordCalls(drawTriangle), ['drawElements'])
  fixture.uniformValues[12] = 0
  assert.deepEqual(recordCalls(drawTriangle), ['uniformMatrix4fv', 'drawElements'])
  fixture.drawColumns(0, 1)
  assert.deepEqual(
    recordCalls(() => fixture.drawColumns(1, 1)),
    ['bufferData', 'drawElements'],
  )
})

defineRendererTest('invalid calls that bypass device validation cause no out-of-bounds memory access', (fixture) => {
  const { renderer } = fixture
  const { TriangleList } = PrimitiveType
  const largeRegion = createRegion(2048, 2048)
  const target = fixture.createRenderTarget({ width: 2048, height: 2048, format: 'rgba32f' })
  assert.throws(() => renderer.writeTexture(target, largeRegion, new Float32Array(16)), ArgumentException)
  assert.throws(() => renderer.readTexture(target, largeRegion, new Uint8Array(4 * 2048 * 2048)), ArgumentException)
  assert.throws(() => renderer.readBackBuffer(largeRegion, new Uint8Array(4)), ArgumentException)
  assert.throws(() => fixture.createTexture(renderer.capabilities.maxTextureSize + 1, 1), Exception)
  assert.throws(() => renderer.drawIndexed(TriangleList, 0, 64, 3, 1), Exception)

  const vertices = fixture.setVertices(createRectangleVertices(0, 0, 0, 0))
  const indices = fixture.createBuffer('indices32', Uint32Array.of(0, 1, 2, 2 ** 30, 2 ** 30 + 1, 2 ** 30 + 2))
  renderer.setIndexBuffer(indices)
  renderer.drawIndexed(TriangleList, 0, 3, 3, 1)
  renderer.drawIndexed(TriangleList, 2 ** 24, 0, 3, 1)
  renderer.drawIndexed(TriangleList, -9, 0, 3, 1)
  renderer.drawIndexed(TriangleList, 0, 0, 3000, 1)
  renderer.draw(TriangleList, 0, 3000)
  renderer.drawQuads(new Float32Array(5), 0, 3000)
  renderer.draw(TriangleList, 0, 3)
  renderer.destroyBuffer(vertices)
  renderer.draw(TriangleList, 0, 3)
  renderer.destroyBuffer(indices)
  assert.throws(() => renderer.drawIndexed(TriangleList, 0, 3, 3, 1), Exception)
  fixture.setRenderTargets(target)
  renderer.destroyTexture(target)

  fixture.clear()
  fixture.drawColumns(0, 1)
  fixture.assertPixels(repeatRow('W.......'))
})

defineRendererTest('creating and destroying 10,000 textures, targets and buffers leaks no memory', (fixture) => {
  const bytes = new Uint8Array(64 * 64 * 4).fill(1)
  const createAndDestroyResources = (count: number) => {
    for (let i = 0; i < count; i++) {
      const texture = fixture.createTexture(64, 64)
      fixture.renderer.writeTexture(texture, createRegion(64, 64), bytes)
      fixture.renderer.destroyTexture(texture)
      fixture.renderer.destroyTexture(fixture.createRenderTarget({ width: 64, height: 64 }))
      fixture.renderer.destroyBuffer(fixture.createBuffer('vertices', bytes))
    }
    return process.memoryUsage.rss() / 2 ** 20
  }
  const initialMegabytes = createAndDestroyResources(2000)
  const growthMegabytes = createAndDestroyResources(10_000) - initialMegabytes
  // A leak of any one of the three resource types would add 156 MB.
  assert.ok(growthMegabytes < 60, `grew by ${growthMegabytes} MB`)
})

testOnEachDriver('several renderers interleave draws and are disposed in any order', () => {
  const fixtures = [createFixture(), createFixture(), createFixture()]
  for (const [i, fixture] of fixtures.entries()) fixture.setBlend({ colorWriteChannels: 8 | (1 << i) })
  for (const fixture of fixtures) fixture.drawColumns(0, 1)
  for (const i of [1, 0, 2]) {
    fixtures[i].drawColumns(1, 1)
    fixtures[i].assertPixels(repeatRow(`${'RGB'[i].repeat(2)}......`))
    fixtures[i].renderer.dispose()
    fixtures[i].renderer.dispose()
  }
})
