// Contract cases for clears, quads and render states.
import {
  Blend,
  BlendFunction,
  ClearOptions,
  ColorWriteChannels,
  CompareFunction,
  CullMode,
  DepthFormat,
  StencilOperation,
} from '../../src/gpu/enums.ts'
import type { BlendDescriptor } from '../../src/gpu/states.ts'
import { Color } from '../../src/math/Color.ts'
import {
  ALL_BUFFERS,
  type ContractCases,
  FULL_AREA,
  packQuads,
  type QuadSpec,
  type RendererFixture,
  type Rgba,
  repeatRow,
} from './RendererFixture.ts'

/** Runs `drawScene` on the back buffer and on a render target, which have opposite row orders in OpenGL. */
function createBackBufferAndTargetCase(
  expected: string,
  drawScene: (fixture: RendererFixture) => void,
): (fixture: RendererFixture) => void {
  return (fixture) => {
    drawScene(fixture)
    fixture.assertPixels(expected)
    const target = fixture.createRenderTarget()
    fixture.setRenderTargets(target)
    fixture.setViewport(FULL_AREA)
    fixture.clear()
    drawScene(fixture)
    fixture.setRenderTargets()
    fixture.assertPixels(expected, target)
  }
}

const SOURCE: Rgba = [51, 102, 204, 153]
const DESTINATION: Rgba = [102, 51, 153, 204]

function assertBlendResult(fixture: RendererFixture, blend: Partial<BlendDescriptor>, expected: Rgba): void {
  fixture.renderer.clear(ClearOptions.Target, 0.4, 0.2, 0.6, 0.8, 1, 0)
  fixture.setBlend(blend, new Color(255, 0, 51, 102))
  fixture.drawColumns(0, 8, { color: SOURCE })
  fixture.assertPixel(3, 1, expected)
}

export const stateCases: ContractCases = {
  'clear ignores the viewport, scissor and write mask, and preserves those states'(fixture) {
    fixture.setViewport({ x: 4, y: 0, width: 4, height: 4 })
    fixture.renderer.setScissor({ x: 0, y: 1, width: 8, height: 1 })
    fixture.setRasterizer({ scissorTestEnable: true })
    fixture.setBlend({ colorWriteChannels: ColorWriteChannels.Red })
    fixture.drawColumns(0, 8)
    fixture.renderer.clear(ALL_BUFFERS, 0, 0, 1, 1, 1, 0)
    fixture.drawColumns(0, 8)
    fixture.assertPixels('BBBBBBBB BBBBMMMM BBBBBBBB BBBBBBBB')
  },

  'clearing one buffer preserves the others, and ignores the depth and stencil write masks'(fixture) {
    fixture.drawColumns(0, 8, { color: 'R' })
    fixture.setDepthStencil({
      depthBufferEnable: true,
      depthBufferWriteEnable: false,
      stencilEnable: true,
      stencilWriteMask: 0,
    })
    fixture.drawColumns(0, 1, { color: 'R' })
    fixture.renderer.clear(ClearOptions.Stencil, 0, 0, 0, 0, 0, 7)
    fixture.renderer.clear(ClearOptions.DepthBuffer, 0, 0, 0, 0, 0.5, 0)
    fixture.setDepthStencil({ depthBufferEnable: true, stencilEnable: true, stencilFunction: CompareFunction.Equal }, 7)
    fixture.drawColumns(0, 4, { color: 'G', z: 0.4 })
    fixture.drawColumns(4, 4, { color: 'G', z: 0.6 })
    fixture.assertPixels(repeatRow('GGGGRRRR'))
  },

  'the origin is at the top left': createBackBufferAndTargetCase('RR...... ........ ........ .......G', (fixture) => {
    fixture.drawQuad(0, 0, 2, 1, { color: 'R' })
    fixture.drawQuad(7, 3, 1, 1, { color: 'G' })
  }),

  'the viewport transforms and clips geometry': createBackBufferAndTargetCase(
    '..RRGG.. ..RRGG.. ........ ........',
    (fixture) => {
      fixture.setViewport({ x: 2, y: 0, width: 4, height: 2 })
      fixture.drawQuad(-8, -8, 12, 20, { color: 'R' })
      fixture.drawQuad(4, -8, 20, 20, { color: 'G' })
    },
  ),

  'the scissor clips only if scissorTestEnable is set': createBackBufferAndTargetCase(
    '.RRR...G .......G .......G .......G',
    (fixture) => {
      fixture.renderer.setScissor({ x: 1, y: 0, width: 3, height: 1 })
      fixture.setRasterizer({ scissorTestEnable: true })
      fixture.drawColumns(0, 8, { color: 'R' })
      fixture.setRasterizer()
      fixture.drawColumns(7, 1, { color: 'G' })
    },
  ),

  'culling uses the screen-space winding order': createBackBufferAndTargetCase(repeatRow('RG.GR...'), (fixture) => {
    const modes = [CullMode.None, CullMode.CullClockwiseFace, CullMode.CullCounterClockwiseFace]
    for (const [i, cullMode] of modes.entries()) {
      fixture.setRasterizer({ cullMode })
      fixture.drawColumns(2 * i, 1, { color: 'R' })
      fixture.drawColumns(2 * i + 2, -1, { color: 'G' })
    }
  }),

  'a region of the back buffer reads back top row first, in the middle of a frame'(fixture) {
    fixture.renderer.beginFrame()
    fixture.drawQuad(2, 1, 1, 1, { color: 'R' })
    fixture.assertPixels('R. ..', undefined, { x: 2, y: 1 })
    fixture.drawQuad(3, 3, 1, 1, { color: 'G' })
    fixture.assertPixels('R. .. .G', undefined, { x: 2, y: 1 })
    fixture.renderer.present()
    fixture.renderer.endFrame()
  },

  'a back buffer with preserveContents retains its pixels across present'(fixture) {
    fixture.setBackBuffer({ preserveContents: true })
    fixture.clear()
    for (const x of [0, 2, 4]) {
      fixture.drawColumns(x, 1, { color: 'R' })
      fixture.renderer.present()
    }
    fixture.assertPixels(repeatRow('R.R.R...'))
  },

  'the back buffer can be recreated at another size'(fixture) {
    fixture.setBackBuffer({ width: 2, height: 2 })
    fixture.setViewport({ x: 0, y: 0, width: 2, height: 2 })
    fixture.clear()
    fixture.drawQuad(4, 0, 4, 2, { color: 'R' })
    fixture.assertPixels('.R ..')
  },

  'drawQuads draws 40,000 quads in order, starting at firstQuad'(fixture) {
    const quadCount = 40_000
    const quads = Array.from(
      { length: quadCount + 2 },
      (_, i): QuadSpec =>
        i === 0 || i > quadCount
          ? [0, 0, 8, 4, { color: 'R' }]
          : [Math.floor((i - 1) / 5000), 0, 1, 1, { color: i % 5000 === 0 ? 'G' : 'B' }],
    )
    fixture.renderer.drawQuads(packQuads(...quads), 1, quadCount)
    fixture.assertPixels('GGGGGGGG ........ ........ ........')
  },

  'uniform values are read at each draw'(fixture) {
    fixture.drawColumns(0, 2)
    fixture.uniformValues[17] = 0
    fixture.drawColumns(2, 2)
    fixture.uniformValues[12] += 1
    fixture.uniformValues[17] = 1
    fixture.drawColumns(2, 2)
    fixture.assertPixels(repeatRow('WWMM..WW'))
  },

  'every blend factor matches the XNA definition'(fixture) {
    const factors: [Blend, number[]][] = [
      [Blend.One, [1, 1, 1, 1]],
      [Blend.SourceColor, [0.2, 0.4, 0.8, 0.6]],
      [Blend.SourceAlpha, [0.6, 0.6, 0.6, 0.6]],
      [Blend.DestinationColor, [0.4, 0.2, 0.6, 0.8]],
      [Blend.DestinationAlpha, [0.8, 0.8, 0.8, 0.8]],
      [Blend.BlendFactor, [1, 0, 0.2, 0.4]],
    ]
    const applyWeights = (color: Rgba, weights: number[]) => color.map((c, i) => c * weights[i]) as unknown as Rgba
    // The enum value of each factor's inverse is the factor's value plus 1.
    for (const [blend, weights] of factors.flatMap(([b, w]) => [
      [b, w] as const,
      [b + 1, w.map((x) => 1 - x)] as const,
    ])) {
      assertBlendResult(fixture, { colorSourceBlend: blend }, applyWeights(SOURCE, weights))
      assertBlendResult(
        fixture,
        { colorSourceBlend: Blend.Zero, colorDestinationBlend: blend },
        applyWeights(DESTINATION, weights),
      )
    }
    assertBlendResult(
      fixture,
      { colorSourceBlend: Blend.SourceAlphaSaturation },
      applyWeights(SOURCE, [0.2, 0.2, 0.2, 1]),
    )
  },

  'every blend function matches the XNA definition, with a separate alpha function'(fixture) {
    const additiveBlend = { colorDestinationBlend: Blend.One }
    assertBlendResult(fixture, additiveBlend, [153, 153, 255, 255])
    assertBlendResult(fixture, { ...additiveBlend, colorBlendFunction: BlendFunction.Subtract }, [0, 51, 51, 0])
    assertBlendResult(fixture, { ...additiveBlend, colorBlendFunction: BlendFunction.ReverseSubtract }, [51, 0, 0, 51])
    assertBlendResult(fixture, { ...additiveBlend, colorBlendFunction: BlendFunction.Min }, [51, 51, 153, 153])
    assertBlendResult(fixture, { ...additiveBlend, colorBlendFunction: BlendFunction.Max }, [102, 102, 204, 204])
    assertBlendResult(
      fixture,
      { alphaDestinationBlend: Blend.One, alphaBlendFunction: BlendFunction.Max },
      [51, 102, 204, 204],
    )
    assertBlendResult(
      fixture,
      { colorWriteChannels: ColorWriteChannels.Green | ColorWriteChannels.Alpha },
      [102, 102, 153, 153],
    )
  },

  'every compare function tests the incoming depth against the stored depth': createBackBufferAndTargetCase(
    'W.WW...W W..WWW.. W....WWW ........',
    (fixture) => {
      fixture.setDepthStencil({ depthBufferEnable: true })
      fixture.drawColumns(0, 8, { color: '.', z: 0.5 })
      for (let depthBufferFunction = 0; depthBufferFunction < 8; depthBufferFunction++) {
        fixture.setDepthStencil({ depthBufferEnable: true, depthBufferFunction })
        for (const [y, z] of [0.25, 0.5, 0.75].entries()) fixture.drawQuad(depthBufferFunction, y, 1, 1, { z })
      }
    },
  ),

  'depth is clipped to 0 to 1'(fixture) {
    for (const [x, z] of [-0.5, -0.01, 0, 0.5, 0.99, 1.01].entries()) fixture.drawColumns(x, 1, { z })
    fixture.assertPixels(repeatRow('..WWW...'))
  },

  'depth is not written if depthBufferWriteEnable is false'(fixture) {
    fixture.setDepthStencil({ depthBufferEnable: true, depthBufferWriteEnable: false })
    fixture.drawColumns(0, 8, { color: 'R', z: 0.1 })
    fixture.drawColumns(0, 4, { color: 'G', z: 0.9 })
    fixture.assertPixels(repeatRow('GGGGRRRR'))
  },

  "depth is mapped to the viewport's depth range"(fixture) {
    fixture.renderer.clear(ClearOptions.DepthBuffer, 0, 0, 0, 0, 0.6, 0)
    fixture.setDepthStencil({ depthBufferEnable: true })
    fixture.setViewport(FULL_AREA, 0.5, 1)
    fixture.drawColumns(0, 4, { z: 0.15 })
    fixture.drawColumns(4, 4, { z: 0.25 })
    fixture.assertPixels(repeatRow('WWWW....'))
  },

  'depthBias is in normalized depth units in every depth format'(fixture) {
    for (const depthFormat of [DepthFormat.Depth16, DepthFormat.Depth24, DepthFormat.Depth24Stencil8]) {
      fixture.setBackBuffer({ depthFormat })
      fixture.renderer.clear(ALL_BUFFERS, 0, 0, 0, 0, 0.5, 0)
      fixture.setDepthStencil({ depthBufferEnable: true })
      fixture.setRasterizer({ depthBias: -0.01 })
      fixture.drawColumns(0, 4, { z: 0.508 })
      // The unit of depth bias is implementation-defined in OpenGL. Mesa uses twice the depth buffer's resolution.
      fixture.drawColumns(4, 4, { z: 0.522 })
      fixture.assertPixels(repeatRow('WWWW....'))
    }
  },

  'the depth and stencil tests pass if their buffers are absent'(fixture) {
    const neverFunction = CompareFunction.Never
    fixture.setBackBuffer({ depthFormat: DepthFormat.None })
    fixture.clear()
    fixture.setDepthStencil({
      depthBufferEnable: true,
      depthBufferFunction: neverFunction,
      stencilEnable: true,
      stencilFunction: neverFunction,
    })
    fixture.drawColumns(0, 2)
    fixture.assertPixels(repeatRow('WW......'))
    fixture.setBackBuffer({ depthFormat: DepthFormat.Depth24 })
    fixture.clear()
    fixture.drawColumns(0, 2)
    fixture.setDepthStencil({ depthBufferEnable: true, stencilEnable: true, stencilFunction: neverFunction })
    fixture.drawColumns(2, 2)
    fixture.assertPixels(repeatRow('..WW....'))
  },

  'every stencil operation writes the value that XNA defines'(fixture) {
    const expectedValues = { 0: [0, 0, 9, 1, 255, 1, 0, 255], 255: [255, 0, 9, 0, 254, 255, 254, 0] }
    for (const initialValue of [0, 255] as const) {
      fixture.renderer.clear(ALL_BUFFERS, 0, 0, 0, 0, 1, initialValue)
      for (const [stencilPass, expected] of expectedValues[initialValue].entries()) {
        fixture.setDepthStencil({ stencilEnable: true, stencilPass }, 9)
        fixture.drawColumns(stencilPass, 1, { color: 'R' })
        fixture.setDepthStencil({ stencilEnable: true, stencilFunction: CompareFunction.Equal }, expected)
        fixture.drawColumns(stencilPass, 1, { color: 'G' })
      }
      fixture.assertPixels(repeatRow('GGGGGGGG'))
    }
  },

  'a failed stencil or depth test has its own operation, and the masks apply'(fixture) {
    const { Replace } = StencilOperation
    const neverFunction = CompareFunction.Never
    fixture.setDepthStencil({ stencilEnable: true, stencilFunction: neverFunction, stencilFail: Replace }, 3)
    fixture.drawColumns(0, 1)
    const failingDepthTest = { depthBufferEnable: true, depthBufferFunction: neverFunction }
    fixture.setDepthStencil({ ...failingDepthTest, stencilEnable: true, stencilDepthBufferFail: Replace }, 3)
    fixture.drawColumns(2, 1)
    fixture.setDepthStencil({ stencilEnable: true, stencilPass: Replace, stencilWriteMask: 1 }, 3)
    fixture.drawColumns(4, 1, { color: 'R' })
    fixture.setDepthStencil({ stencilEnable: true, stencilFunction: CompareFunction.Equal, stencilMask: 2 }, 6)
    fixture.drawColumns(0, 8, { color: 'G' })
    fixture.assertPixels(repeatRow('G.G.R...'))
  },

  'two-sided stencil applies separate operations to counter-clockwise triangles': createBackBufferAndTargetCase(
    repeatRow('RRRRGGGG'),
    (fixture) => {
      const counterClockwiseStencilPass = StencilOperation.Replace
      fixture.setDepthStencil({ stencilEnable: true, twoSidedStencilMode: true, counterClockwiseStencilPass }, 1)
      fixture.drawColumns(0, 4, { color: 'R' })
      fixture.drawColumns(8, -4, { color: 'R' })
      fixture.setDepthStencil({ stencilEnable: true, stencilFunction: CompareFunction.Equal }, 1)
      fixture.drawColumns(0, 8, { color: 'G' })
    },
  ),
}
