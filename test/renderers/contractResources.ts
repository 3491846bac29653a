// Contract cases for textures, render targets and buffers.

import { QUAD_VERTEX_LAYOUT } from '../../renderers/opengl/drawing/QuadDrawer.ts'
import {
  ClearOptions,
  CubeMapFace,
  DepthFormat,
  FillMode,
  PrimitiveType,
  TextureAddressMode,
  VertexElementFormat,
  VertexElementUsage,
} from '../../src/gpu/enums.ts'
import type { VertexLayout } from '../../src/gpu/resources.ts'
import {
  type ContractCases,
  createRectangleVertices,
  createRegion,
  createUnlitProgram,
  packQuads,
  packVertices,
  parsePixels,
  type QuadSpec,
  repeatRow,
} from './RendererFixture.ts'

const { TriangleList, TriangleStrip, LineList, LineStrip } = PrimitiveType
const QUAD_INDICES = [0, 1, 2, 3, 2, 1]

function createLayout(stride: number, format: VertexElementFormat, usage: VertexElementUsage): VertexLayout {
  return { stride, elements: [{ offset: 0, format, usage, usageIndex: 0 }] }
}

export const textureCases: ContractCases = {
  'a texture is zero-initialized, is stored top row first, and supports partial writes'(fixture) {
    const texture = fixture.createTexture(4, 2)
    fixture.setProgram(createUnlitProgram(true))
    fixture.setTexture(0, texture)
    fixture.renderer.writeTexture(texture, createRegion(2, 2, { x: 1 }), parsePixels('RG BW'))
    fixture.drawQuad(0, 0, 4, 2)
    fixture.renderer.writeTexture(texture, createRegion(1, 1, { x: 3, y: 1 }), parsePixels('Y'))
    fixture.drawQuad(4, 2, 4, 2)
    fixture.assertPixels('.RG..... .BW..... .....RG. .....BWY')
  },

  'each quad samples its own slot'(fixture) {
    fixture.setProgram(createUnlitProgram(true))
    for (const [slot, letter] of [...'RGBYCMWK'].entries())
      fixture.setTexture(slot, fixture.createTextureFromLetters(letter))
    const quads = [0, 1, 2, 3, 4, 5, 6, 7].map((x): QuadSpec => [x, 0, 1, 4, { slot: 7 - x }])
    fixture.renderer.drawQuads(packQuads(...quads), 0, 8)
    fixture.assertPixels(repeatRow('KWMCYBGR'))
  },

  'an empty slot is opaque black, and destroying a texture unbinds it from its slots'(fixture) {
    fixture.setProgram(createUnlitProgram(true))
    fixture.setTexture(0, null)
    fixture.drawColumns(0, 2)
    const texture = fixture.createTextureFromLetters('R')
    fixture.setTexture(0, texture)
    fixture.drawColumns(2, 2)
    fixture.renderer.destroyTexture(texture)
    const nextTexture = fixture.createTextureFromLetters('G')
    fixture.drawColumns(4, 2)
    fixture.setTexture(0, nextTexture)
    fixture.drawColumns(6, 2)
    fixture.assertPixels(repeatRow('KKRRKKGG'))
  },

  'texture coordinates wrap, clamp and mirror independently per axis, at non-power-of-two sizes'(fixture) {
    const { Wrap, Clamp, Mirror } = TextureAddressMode
    fixture.setProgram(createUnlitProgram(true))
    const texture = fixture.createTextureFromLetters('RGB')
    for (const [y, addressU] of [Wrap, Clamp, Mirror].entries()) {
      fixture.setTexture(0, texture, { addressU })
      fixture.drawQuad(0, y, 9, 1, { uv: [-1, 0, 2, 1] })
    }
    fixture.setTexture(0, fixture.createTextureFromLetters('Y C'), { addressV: Wrap })
    fixture.drawQuad(0, 3, 8, 1, { uv: [0, 1, 1, 1.5] })
    fixture.assertPixels('RGBRGBRG RRRRGBBB BGRRGBBG YYYYYYYY')
  },

  'one texture can be sampled with two sampler states in one draw'(fixture) {
    fixture.setProgram(createUnlitProgram(true))
    const texture = fixture.createTextureFromLetters('RG')
    fixture.setTexture(0, texture)
    fixture.setTexture(1, texture, { addressU: TextureAddressMode.Wrap })
    const uv = [0, 0, 2, 1] as const
    const quads = packQuads([0, 0, 4, 4, { uv }], [4, 0, 4, 4, { uv, slot: 1 }])
    fixture.renderer.drawQuads(quads, 0, 2)
    fixture.assertPixels(repeatRow('RGGGRGRG'))
    fixture.renderer.writeTexture(texture, createRegion(1, 1), parsePixels('B'))
    fixture.renderer.drawQuads(quads, 0, 2)
    fixture.assertPixels(repeatRow('BGGGBGBG'))
  },

  'every filter magnifies and minifies a texture that has no mip levels'(fixture) {
    fixture.setProgram(createUnlitProgram(true))
    const texture = fixture.createTextureFromLetters('KW')
    const isMagLinear = [true, false, true, true, false, false, false, true, true]
    const isMinLinear = [true, false, true, true, false, true, true, false, false]
    for (let filter = 0; filter < 9; filter++) {
      fixture.setTexture(0, texture, { filter, maxAnisotropy: 1 })
      // Both pixels sample at 25% of the distance from the black texel's centre to the white texel's centre.
      fixture.drawQuad(0, 0, 4, 4)
      const expectedMag = isMagLinear[filter] ? 64 : 0
      fixture.assertPixel(1, 1, [expectedMag, expectedMag, expectedMag, 255])
      fixture.drawQuad(4, 0, 2, 2, { uv: [-1.625, 0, 6.375, 8] })
      const expectedMin = isMinLinear[filter] ? 64 : 0
      fixture.assertPixel(4, 0, [expectedMin, expectedMin, expectedMin, 255])
    }
  },

  'minification selects the matching mip level'(fixture) {
    fixture.setProgram(createUnlitProgram(true))
    const texture = fixture.createTexture(4, 4, { levelCount: 3 })
    for (const [level, letter] of [...'RGB'].entries()) {
      fixture.renderer.writeTexture(
        texture,
        createRegion(4 >> level, 4 >> level, { level }),
        parsePixels(letter.repeat(16 >> (2 * level))),
      )
    }
    fixture.setTexture(0, texture)
    fixture.drawQuad(0, 0, 4, 4)
    fixture.drawQuad(4, 0, 2, 2)
    fixture.drawQuad(6, 0, 1, 1)
    fixture.assertPixels('RRRRGGB. RRRRGG.. RRRR.... RRRR....')
  },

  'float textures store values outside 0 to 1'(fixture) {
    fixture.setProgram(createUnlitProgram(true))
    for (const format of ['rgba16f', 'rgba32f'] as const) {
      const texture = fixture.createTexture(1, 1, { format })
      fixture.renderer.writeTexture(texture, createRegion(1, 1), Float32Array.of(4, 2, -1, 5))
      fixture.setTexture(0, texture)
      fixture.clear()
      fixture.drawColumns(0, 8, { color: [51, 51, 51, 51] })
      fixture.assertPixel(0, 0, [204, 102, 0, 255])
    }
  },
}

export const targetCases: ContractCases = {
  'a render target is zero-initialized, retains its pixels, and is sampled top row first'(fixture) {
    const target = fixture.createRenderTarget()
    fixture.assertPixels(repeatRow('........'), target)
    fixture.drawColumns(7, 1, { color: 'B' })
    for (const [i, color] of [...'RG'].entries()) {
      fixture.setRenderTargets(target)
      fixture.drawQuad(2 * i, i, 2, 1, { color })
      fixture.setRenderTargets()
    }
    fixture.assertPixels('R. .G', target, { x: 1 })
    fixture.setProgram(createUnlitProgram(true))
    fixture.setTexture(0, target)
    fixture.drawColumns(0, 4, { uv: [0, 0, 0.5, 1] })
    fixture.assertPixels('RR.....B ..GG...B .......B .......B')
  },

  'each target has its own depth buffer, or none'(fixture) {
    const depthTarget = fixture.createRenderTarget()
    const colorOnlyTarget = fixture.createRenderTarget({
      target: { depthFormat: DepthFormat.None, multiSampleCount: 0 },
    })
    fixture.setDepthStencil({ depthBufferEnable: true })
    fixture.drawColumns(0, 8, { color: 'B', z: 0.1 })
    for (const target of [depthTarget, colorOnlyTarget]) {
      fixture.setRenderTargets(target)
      fixture.clear()
      fixture.drawColumns(0, 4, { color: 'R', z: 0.3 })
      fixture.drawColumns(0, 8, { color: 'G', z: 0.6 })
    }
    fixture.setRenderTargets()
    fixture.drawColumns(0, 8, { z: 0.2 })
    fixture.assertPixels(repeatRow('BBBBBBBB'))
    fixture.assertPixels(repeatRow('RRRRGGGG'), depthTarget)
    fixture.assertPixels(repeatRow('GGGGGGGG'), colorOnlyTarget)
  },

  'a render target accepts writeTexture followed by draws'(fixture) {
    const multiSampleCount = fixture.renderer.capabilities.maxMultiSampleCount
    for (const sampleCount of [0, multiSampleCount]) {
      const target = fixture.createRenderTarget({
        target: { depthFormat: DepthFormat.None, multiSampleCount: sampleCount },
      })
      fixture.renderer.writeTexture(target, createRegion(2, 2, { x: 1 }), parsePixels('RG BY'))
      fixture.setRenderTargets(target)
      fixture.drawColumns(7, 1)
      fixture.setRenderTargets()
      fixture.assertPixels('.RG....W .BY....W .......W .......W', target)
    }
  },

  'mipmaps are generated when a render target is unbound'(fixture) {
    const target = fixture.createRenderTarget({ levelCount: 4 })
    fixture.setRenderTargets(target)
    fixture.drawColumns(0, 8, { color: 'B' })
    fixture.drawQuad(0, 0, 4, 2, { color: 'R' })
    fixture.setRenderTargets()
    fixture.assertPixels('RRBB BBBB', target, { level: 1 })
    fixture.assertPixel(0, 0, [64, 0, 191, 255], target, 3)
  },

  'each face of a cube target is rendered independently'(fixture) {
    for (const multiSampleCount of [0, fixture.renderer.capabilities.maxMultiSampleCount]) {
      const target = { depthFormat: DepthFormat.Depth16, multiSampleCount }
      const texture = fixture.createRenderTarget({ shape: 'cube', width: 2, height: 2, target })
      fixture.setViewport({ x: 0, y: 0, width: 2, height: 2 })
      for (const [face, color] of [...'RGBYCM'].entries()) {
        fixture.renderer.setRenderTargets([{ texture, face }])
        fixture.drawQuad(0, 0, 4, 2, { color })
      }
      fixture.setRenderTargets()
      fixture.assertPixels('R. ..', texture, { face: CubeMapFace.PositiveX })
      fixture.assertPixels('Y. ..', texture, { face: CubeMapFace.NegativeY })
      fixture.assertPixels('M. ..', texture, { face: CubeMapFace.NegativeZ })
    }
  },

  'float targets are not clamped'(fixture) {
    const hdrTexture = fixture.createTexture(1, 1, { format: 'rgba32f' })
    fixture.renderer.writeTexture(hdrTexture, createRegion(1, 1), Float32Array.of(100, -2.5, 0.125, 3))
    fixture.setTexture(0, hdrTexture)
    fixture.setProgram(createUnlitProgram(true))
    for (const format of ['rgba16f', 'rgba32f'] as const) {
      for (const multiSampleCount of [0, fixture.renderer.capabilities.maxMultiSampleCount]) {
        const target = fixture.createRenderTarget({
          format,
          target: { depthFormat: DepthFormat.None, multiSampleCount },
        })
        fixture.setRenderTargets(target)
        fixture.renderer.clear(ClearOptions.Target, 0.25, 0.5, 0, 1, 1, 0)
        fixture.drawQuad(0, 0, 1, 1)
        fixture.setRenderTargets()
        fixture.assertPixel(0, 0, Float32Array.of(100, -2.5, 0.125, 3), target)
        fixture.assertPixel(0, 3, Float32Array.of(0.25, 0.5, 0, 1), target)
      }
    }
  },

  'a half-float target stores the maximum and subnormal values, and rounds to half precision'(fixture) {
    const target = fixture.createRenderTarget({ format: 'rgba16f' })
    fixture.renderer.writeTexture(target, createRegion(1, 1), Float32Array.of(65504, -(2 ** -24), 1 + 2 ** -12, 2047))
    fixture.assertPixel(0, 0, Float32Array.of(65504, -(2 ** -24), 1, 2047), target)
  },

  'a clear fills every bound target'(fixture) {
    const targets = [fixture.createRenderTarget(), fixture.createRenderTarget()].slice(
      0,
      fixture.renderer.capabilities.maxRenderTargets,
    )
    fixture.setRenderTargets(...targets)
    fixture.renderer.clear(ClearOptions.Target, 0, 1, 0, 1, 1, 0)
    fixture.setRenderTargets()
    for (const target of targets) fixture.assertPixels(repeatRow('GGGGGGGG'), target)
    fixture.assertPixels(repeatRow('........'))
  },
}

export const geometryCases: ContractCases = {
  'triangle lists and strips are drawn from their first vertex'(fixture) {
    const listVertices = createRectangleVertices(4, 0, 2, 4, { color: 'G' })
    fixture.setVertices([
      ...createRectangleVertices(0, 0, 8, 4),
      ...createRectangleVertices(1, 0, 2, 4, { color: 'R' }),
      ...QUAD_INDICES.map((i) => listVertices[i]),
    ])
    fixture.renderer.draw(TriangleStrip, 4, 4)
    fixture.renderer.draw(TriangleList, 8, 6)
    fixture.assertPixels(repeatRow('.RR.GG..'))
  },

  'lines are one pixel wide'(fixture) {
    const points = [-1, 0.5, 9, 0.5, 9, 2.5, -1, 2.5, 6.5, -1, 6.5, 5]
    fixture.setVertices([0, 2, 4, 6, 8, 10].map((i) => ({ x: points[i], y: points[i + 1] })))
    fixture.renderer.draw(LineStrip, 0, 4)
    fixture.renderer.draw(LineList, 4, 2)
    fixture.assertPixels('WWWWWWWW ......W. WWWWWWWW ......W.')
  },

  'a wireframe outlines triangles'(fixture) {
    fixture.setVertices([
      { x: 1.5, y: 0.5 },
      { x: 101.5, y: 0.5 },
      { x: 1.5, y: 100.5 },
    ])
    fixture.setRasterizer({ fillMode: FillMode.WireFrame })
    fixture.renderer.draw(TriangleList, 0, 3)
    fixture.setRasterizer()
    fixture.drawQuad(6, 2, 2, 2, { color: 'R' })
    fixture.assertPixels('WWWWWW', undefined, { x: 2 })
    fixture.assertPixels('.W...... .W....RR .W....RR', undefined, { y: 1 })
  },

  'the base vertex is added to each index, and may be negative'(fixture) {
    fixture.setVertices([...'RGB'].flatMap((color, i) => createRectangleVertices(2 * i, 0, 1, 4, { color })))
    fixture.renderer.setIndexBuffer(
      fixture.createBuffer('indices16', Uint16Array.of(0, 0, 0, ...QUAD_INDICES.map((i) => i + 4))),
    )
    for (const baseVertex of [4, -4, 0]) fixture.renderer.drawIndexed(TriangleList, baseVertex, 3, 6, 1)
    fixture.assertPixels(repeatRow('R.G.B...'))
  },

  '32-bit indices address more than 65,535 vertices'(fixture) {
    fixture.setVertices([...Array(70_000).fill({ x: 0, y: 0 }), ...createRectangleVertices(0, 0, 3, 4)])
    fixture.renderer.setIndexBuffer(
      fixture.createBuffer(
        'indices32',
        Uint32Array.from(QUAD_INDICES, (i) => i + 70_000),
      ),
    )
    fixture.renderer.drawIndexed(TriangleList, 0, 0, 6, 1)
    fixture.assertPixels(repeatRow('WWW.....'))
  },

  "a stream's byte offset skips vertices, and drawQuads preserves the stream and index bindings"(fixture) {
    fixture.setVertices(
      [...createRectangleVertices(0, 0, 8, 4), ...createRectangleVertices(0, 0, 2, 4, { color: 'R' })],
      4 * QUAD_VERTEX_LAYOUT.stride,
    )
    fixture.renderer.setIndexBuffer(fixture.createBuffer('indices16', Uint16Array.of(0, 1, 2, 3)))
    fixture.renderer.drawIndexed(TriangleStrip, 0, 0, 4, 1)
    fixture.drawColumns(0, 4, { color: 'G' })
    fixture.renderer.drawIndexed(TriangleStrip, 0, 0, 4, 1)
    fixture.assertPixels(repeatRow('RRGG....'))
  },

  'a buffer rewritten between draws affects only subsequent draws'(fixture) {
    const buffer = fixture.setVertices([
      ...createRectangleVertices(0, 0, 1, 4, { color: 'R' }),
      ...createRectangleVertices(1, 0, 1, 4, { color: 'R' }),
    ])
    const createVertexBytes = (x: number, color: string) =>
      new Uint8Array(packVertices(createRectangleVertices(x, 0, 1, 4, { color })).buffer)
    fixture.renderer.draw(TriangleStrip, 4, 4)
    fixture.renderer.writeBuffer(buffer, 4 * QUAD_VERTEX_LAYOUT.stride, createVertexBytes(3, 'G'), false)
    fixture.renderer.draw(TriangleStrip, 0, 4)
    fixture.renderer.draw(TriangleStrip, 4, 4)
    fixture.renderer.writeBuffer(buffer, 0, createVertexBytes(5, 'B'), true)
    fixture.renderer.draw(TriangleStrip, 0, 4)
    fixture.renderer.destroyBuffer(buffer)
    fixture.setVertices(createRectangleVertices(7, 0, 1, 4))
    fixture.renderer.draw(TriangleStrip, 0, 4)
    fixture.assertPixels(repeatRow('RR.G.B.W'))
  },

  'integer elements are read unnormalized or normalized, and a missing element is (0, 0, 0, 1)'(fixture) {
    const positions = fixture.createBuffer('vertices', Int16Array.of(-5, 0, 3, 0, -5, 4, 3, 4))
    const colors = fixture.createBuffer(
      'vertices',
      Int16Array.from({ length: 16 }, (_, i) => (i % 4 === 0 ? 0 : 32767)),
    )
    const defaults = { byteOffset: 0, instanceFrequency: 0 }
    const { Short2, NormalizedShort4 } = VertexElementFormat
    const position = { ...defaults, buffer: positions, layout: createLayout(4, Short2, VertexElementUsage.Position) }
    const color = { ...defaults, buffer: colors, layout: createLayout(8, NormalizedShort4, VertexElementUsage.Color) }
    fixture.renderer.setVertexStreams([position, color])
    fixture.renderer.draw(TriangleStrip, 0, 4)
    fixture.assertPixels(repeatRow('CCC.....'))
    fixture.renderer.setVertexStreams([position])
    fixture.renderer.draw(TriangleStrip, 0, 4)
    fixture.assertPixels(repeatRow('KKK.....'))
  },

  'an instance stream advances at its frequency, independently of the base vertex'(fixture) {
    const positions = fixture.createBuffer('vertices', Float32Array.of(9, 9, 0, 0, 2, 0, 0, 4, 2, 4))
    const positionLayout = createLayout(8, VertexElementFormat.Vector2, VertexElementUsage.Position)
    const layout = createLayout(4, VertexElementFormat.Color, VertexElementUsage.Color)
    fixture.renderer.setIndexBuffer(fixture.createBuffer('indices16', Uint16Array.from(QUAD_INDICES)))
    // The instances overlap exactly, so only the last one is visible.
    for (const [instanceFrequency, instanceCount, expectedLetter] of [
      [1, 3, 'B'],
      [2, 4, 'G'],
      [1, 1, 'R'],
    ] as const) {
      fixture.renderer.setVertexStreams([
        { buffer: positions, layout: positionLayout, byteOffset: 0, instanceFrequency: 0 },
        { buffer: fixture.createBuffer('vertices', parsePixels('RGBY')), layout, byteOffset: 0, instanceFrequency },
      ])
      fixture.renderer.drawIndexed(TriangleList, 1, 0, 6, instanceCount)
      fixture.assertPixels(repeatRow(`${expectedLetter}${expectedLetter}......`))
    }
    fixture.renderer.drawQuads(packQuads([0, 0, 4, 4], [4, 0, 4, 4, { color: 'M' }]), 0, 2)
    fixture.assertPixels(repeatRow('WWWWMMMM'))
  },
}
