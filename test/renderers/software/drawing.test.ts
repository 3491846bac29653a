import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import fc from 'fast-check'
import { softwareRenderer } from '../../../renderers/software/index.ts'
import { NotSupportedException } from '../../../src/core/errors.ts'
import { Blend, FillMode, PrimitiveType, TextureAddressMode, TextureFilter } from '../../../src/gpu/enums.ts'
import { HeadlessPlatform } from '../../../src/platform/HeadlessPlatform.ts'
import { createRegion, createUnlitProgram, formatPixels, RendererFixture, repeatRow } from '../RendererFixture.ts'
import { Canvas, createBlendState, createSamplerState, type Parallelogram } from './Canvas.ts'
import { generateConstants, generateIntegers } from './scenes.ts'

const RED_INCREMENT = [1 / 255, 0, 0, 0]

/** Creates a canvas with additive blending, so that the red channel counts the writes to each pixel. */
function createOverdrawCanvas(width: number, height: number): Canvas {
  const canvas = new Canvas(width, height)
  canvas.setBlend(createBlendState(Blend.One, Blend.One))
  return canvas
}

test('a triangle fan of any radius draws each pixel once', () => {
  const coordinate = fc
    .oneof(
      generateIntegers(0, 32),
      generateIntegers(0, 32000).map((n) => n / 1000),
    )
    .map((n) => n / 2)
  const fans = fc.tuple(
    coordinate,
    coordinate,
    generateConstants(40, 1000, 1e6, 1e12),
    fc.array(generateIntegers(-9, 9), { minLength: 4 }),
  )
  const property = fc.property(fans, ([x, y, radius, edgeOffsets]) => {
    const [a, b, c, d] = edgeOffsets.map((edgeOffset) => edgeOffset / 10)
    // biome-ignore format: the corners of a square, and a point on each side
    const perimeter = [[-1, -1], [a, -1], [1, -1], [1, b], [1, 1], [c, 1], [-1, 1], [-1, d]]
    const getOuterVertex = (n: number) => [
      x + radius * perimeter[n % 8][0],
      y + radius * perimeter[n % 8][1],
      0,
      1,
      ...RED_INCREMENT,
    ]
    const canvas = createOverdrawCanvas(16, 16)
    canvas.drawVertices(
      PrimitiveType.TriangleList,
      perimeter.flatMap((_, n) => [[x, y, 0, 1, ...RED_INCREMENT], getOuterVertex(n), getOuterVertex(n + 1)]),
    )
    assert.deepEqual(new Set(canvas.readRedChannel()), new Set([1]))
  })
  fc.assert(property, { seed: 5, numRuns: 200 })
})

test('adjacent tiles draw each pixel once under any rotation and scale', () => {
  const tiles = Array.from({ length: 900 }, (_, n): Parallelogram => {
    return { origin: [3 * (n % 30) - 45, 3 * Math.floor(n / 30) - 45], topEdge: [3, 0], leftEdge: [0, 3], color: 1 }
  })
  const property = fc.property(generateIntegers(0, 628), generateIntegers(60, 300), (angle, zoom) => {
    const canvas = createOverdrawCanvas(32, 32)
    const [cos, sin] = [Math.cos(angle / 100), Math.sin(angle / 100)].map((n) => (n * zoom) / 1600)
    canvas.uniformValues.set([cos, sin, 0, 0, sin, -cos, 0, 0, 0, 0, 1, 0, 1 / 32, 1 / 32, 0, 1])
    canvas.drawQuads(...tiles)
    assert.deepEqual(new Set(canvas.readRedChannel()), new Set([1]))
  })
  fc.assert(property, { seed: 6, numRuns: 40, examples: [[0, 100]] })
})

test('shapes with very large coordinates are clipped to the screen', () => {
  for (const extent of [1e5, 1e9, 1e20, 1e38]) {
    const canvas = new Canvas(6, 4)
    canvas.drawQuads(
      { origin: [4, 2], topEdge: [extent, 0], leftEdge: [0, extent] },
      { origin: [extent, 0], topEdge: [extent, 0], leftEdge: [0, 4] },
    )
    // biome-ignore format: two points
    canvas.drawVertices(PrimitiveType.LineList, [[-extent, 0.5], [extent, 0.5]])
    assert.deepEqual(canvas.formatRedMask(), ['######', '......', '....##', '....##'], `at ${extent}`)
  }
})

test('a non-finite vertex discards only its own triangle', () => {
  for (const nonFinite of [Number.NaN, Number.POSITIVE_INFINITY]) {
    const canvas = new Canvas(4, 2)
    // biome-ignore format: two triangles
    canvas.drawVertices(PrimitiveType.TriangleList, [[nonFinite, 0], [4, 0], [0, 2], [0, 0], [2.2, 0], [0, 2.2]])
    assert.deepEqual(canvas.formatRedMask(), ['##..', '#...'])
  }
})

test('texture coordinates far outside the texture still wrap', () => {
  const canvas = new Canvas(4, 1)
  canvas.useTexture(2, 1, false, createSamplerState(TextureFilter.Point, TextureAddressMode.Wrap), (x) => 255 * x)
  canvas.drawQuads({ origin: [0, 0], topEdge: [4, 0], leftEdge: [0, 1], source: [-8e6, 0, -8e6 + 2, 1] })
  assert.deepEqual(canvas.formatRedMask(), ['.#.#'])
})

test('colour interpolation is perspective-correct', () => {
  const canvas = new Canvas(8, 1)
  // biome-ignore format: a black vertex at w = 1 and a red vertex at w = 3
  canvas.drawVertices(PrimitiveType.LineList, [[0, 0.5, 0, 1, 0], [24, 1.5, 0, 3, 1]])
  const expected = Array.from({ length: 8 }, (_, x) => (x + 0.5) / 8).map((t) => Math.round((255 * t) / (3 - 2 * t)))
  assert.deepEqual(canvas.readRedChannel(), expected)
})

test('diffuse times vertex colour is clamped to 1 before the texel is applied', () => {
  const canvas = new Canvas(1, 1)
  canvas.useTexture(1, 1, false, createSamplerState(TextureFilter.Point), () => 0xff646464)
  canvas.uniformValues.set([4, 4, 0.5, 1], 16)
  canvas.drawQuads({ origin: [0, 0], topEdge: [1, 0], leftEdge: [0, 1], color: 0xffff33ff })
  assert.deepEqual([...canvas.readBytes()], [100, 80, 50, 255])
})

test('fog interpolates towards the fog colour times alpha', () => {
  const canvas = new Canvas(1, 1)
  canvas.uniformValues.set([0, 0, 0.5, 0, 0, 1, 0], 20)
  canvas.drawQuads({ origin: [0, 0], topEdge: [1, 0], leftEdge: [0, 1], color: 0x800000c8, depth: 0.5 })
  assert.deepEqual([...canvas.readBytes()], [150, 32, 0, 128])
})

test('a wireframe draws the outline, and each corner once', () => {
  const canvas = createOverdrawCanvas(6, 6)
  canvas.fixture.setRasterizer({ fillMode: FillMode.WireFrame })
  // biome-ignore format: a triangle
  canvas.drawVertices(PrimitiveType.TriangleList, [[0.5, 0.5], [5.5, 0.5], [0.5, 5.5]].map((position) => [...position, 0, 1, ...RED_INCREMENT]))
  assert.deepEqual(canvas.formatRedMask(), ['######', '#...#.', '#..#..', '#.#...', '##....', '#.....'])
  assert.equal(Math.max(...canvas.readRedChannel()), 1)
})

test('minification interpolates the two nearest mip levels, and anisotropic filtering selects a finer level', () => {
  const getSampledLevel = (filter: TextureFilter, width: number, height: number) => {
    const canvas = new Canvas(1, 1)
    canvas.useTexture(64, 64, true, createSamplerState(filter), (_x, _y, level) => 40 * level)
    canvas.drawQuads({ origin: [0, 0], topEdge: [width, 0], leftEdge: [0, height] })
    return Math.round(canvas.readRedChannel()[0] / 4) / 10
  }
  assert.equal(getSampledLevel(TextureFilter.Linear, 16, 16), 2)
  assert.equal(getSampledLevel(TextureFilter.Linear, 64 / 3, 64), 1.6)
  assert.equal(getSampledLevel(TextureFilter.LinearMipPoint, 64 / 3, 64), 2)
  assert.equal(getSampledLevel(TextureFilter.Linear, 32, 8), 3)
  assert.equal(getSampledLevel(TextureFilter.Anisotropic, 32, 8), 1)
})

test('a half-float target rounds to an 11-bit significand', () => {
  const { fixture, renderer } = new Canvas(1, 1)
  const target = fixture.createRenderTarget({ width: 1, height: 1, format: 'rgba16f' })
  fixture.setRenderTargets(target)
  renderer.clear(1, 0.1, 2049.5, 1e-7, -70000, 1, 0)
  fixture.setRenderTargets()
  const pixel = new Float32Array(4)
  renderer.readTexture(target, createRegion(1, 1), pixel)
  assert.deepEqual([...pixel], [1638 / 16384, 2050, 2 / 16777216, Number.NEGATIVE_INFINITY])
})

test('drawing with a program that is not unlit throws an error that names the program', () => {
  const canvas = new Canvas(1, 1)
  canvas.fixture.setProgram({ ...createUnlitProgram(false), name: 'SkinnedEffect', unlit: null })
  const isExpectedError = (error: unknown) =>
    error instanceof NotSupportedException && /SkinnedEffect.*--renderer opengl/.test(error.message)
  assert.throws(() => canvas.drawQuads({ origin: [0, 0], topEdge: [1, 0], leftEdge: [0, 1] }), isExpectedError)
  assert.throws(() => canvas.drawVertices(PrimitiveType.LineList, [[0], [1]]), isExpectedError)
  assert.deepEqual(canvas.formatRedMask(), ['.'])
})

test('present passes the back buffer to the window', (t) => {
  const window = new HeadlessPlatform().createWindow({ title: '', width: 20, height: 8, surface: 'pixels' })
  const { mock } = t.mock.method(window, 'presentPixels')
  using fixture = new RendererFixture(softwareRenderer, window)
  const destination = { x: 2, y: 0, width: 16, height: 8 }
  fixture.renderer.setPresentation({ windowSize: window.pixelSize, destination, smooth: true })
  fixture.drawColumns(1, 2, { color: 'R' })
  fixture.renderer.present()
  const [frame, ...presentation] = mock.calls[0].arguments
  assert.equal(formatPixels(frame.pixels, frame.width), repeatRow('.RR.....'))
  assert.deepEqual(presentation, [destination, true])
})

test("a complex scene has the same bytes on every machine, which users' baselines rely on", () => {
  const canvas = new Canvas(96, 64)
  const samplerState = createSamplerState(TextureFilter.Linear, TextureAddressMode.Mirror)
  canvas.useTexture(13, 9, true, samplerState, (x, y, level) => Math.imul(x + 13 * y + level, 0x9e3779b9) >>> 0)
  canvas.setBlend(createBlendState(Blend.SourceAlpha, Blend.InverseSourceAlpha))
  for (let n = 0; n < 40; n++) {
    canvas.drawQuads({
      origin: [n * 2.3, (n * 17.7) % 60],
      topEdge: [n * 0.9, n % 3],
      leftEdge: [-(n % 3), 9],
      source: [0, 0, 2, 1],
    })
  }
  // biome-ignore format: a triangle in perspective
  canvas.drawVertices(PrimitiveType.TriangleList, [[5, 60], [200, 10, 1, 3, 1, 0, 1, 1, 9, 0], [90, 63, 0, 1, 0, 1, 1, 1, 0, 4]])
  assert.equal(createHash('sha1').update(canvas.readBytes()).digest('hex'), 'ed8e8f5aef7b399e8144366e3ffcd17860a49a02')
})

test('the renderer uses no Math function with implementation-defined precision', () => {
  const directory = fileURLToPath(new URL('../../../renderers/software', import.meta.url))
  const files = readdirSync(directory, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'))
  const source = files.map((file) => readFileSync(join(directory, file), 'utf8')).join('\n')
  const usedFunctions = new Set(Array.from(source.matchAll(/Math\.(\w+)\(| \*\* /g), (match) => match[1] ?? '**'))
  assert.deepEqual([...usedFunctions].sort(), ['abs', 'ceil', 'clz32', 'floor', 'imul', 'max', 'min', 'sqrt'])
})
