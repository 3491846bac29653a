import assert from 'node:assert/strict'
import { test } from 'node:test'
import fc from 'fast-check'
import { Blend, CompareFunction, StencilOperation, TextureFilter } from '../../../src/gpu/enums.ts'
import type { DepthStencilDescriptor } from '../../../src/gpu/states.ts'
import { Canvas, createBlendState, type Parallelogram } from './Canvas.ts'
import {
  colorArbitrary,
  drawScene,
  generateConstants,
  generateIntegers,
  generateSubpixelValues,
  getMaxDifference,
  type Scene,
  sceneArbitrary,
} from './scenes.ts'

test('the fast and general paths match for any quad, within rounding error', () => {
  const property = fc.property(sceneArbitrary, (scene) => {
    const generalPathCanvas = new Canvas(64, 32)
    generalPathCanvas.forceGeneralPath()
    const difference = getMaxDifference(drawScene(new Canvas(64, 32), scene), drawScene(generalPathCanvas, scene))
    assert.ok(difference <= 3, `a channel differs by ${difference}`)
  })
  fc.assert(property, { seed: 1, numRuns: 1000 })
})

test('the fast and general paths match for a quad larger than one band', () => {
  for (const shear of [0, 30]) {
    const [fastPathBytes, generalPathBytes] = [false, true].map((usesGeneralPath) => {
      const canvas = new Canvas(256, 256)
      const samplerState = { filter: TextureFilter.Linear, addressU: 0, addressV: 2, maxAnisotropy: 1 }
      canvas.useTexture(32, 32, true, samplerState, (x, y, level) => x * 0x0307 + y * 0x07030000 + level * 0x10)
      if (usesGeneralPath) canvas.forceGeneralPath()
      canvas.drawQuads({ origin: [0.25, 0.75], topEdge: [250, shear], leftEdge: [0, 250], source: [0, 0, 11, 11] })
      return canvas.readBytes()
    })
    assert.ok(fastPathBytes.some(Boolean))
    assert.ok(getMaxDifference(fastPathBytes, generalPathBytes) <= 2)
  }
})

test('the fast and general paths write the same depth and stencil values, including for transparent texels', () => {
  const [compareFunction, operation] = [generateIntegers(0, 7), generateIntegers(0, 7)]
  const states = fc.record<DepthStencilDescriptor>({
    depthBufferEnable: fc.boolean(),
    depthBufferWriteEnable: fc.boolean(),
    depthBufferFunction: compareFunction,
    stencilEnable: fc.boolean(),
    stencilMask: generateConstants(-1, 3),
    stencilWriteMask: generateConstants(-1, 6),
    stencilFunction: fc.oneof(fc.constant(CompareFunction.Always), compareFunction),
    stencilPass: operation,
    stencilFail: operation,
    stencilDepthBufferFail: fc.constant(StencilOperation.Invert),
    twoSidedStencilMode: fc.boolean(),
    counterClockwiseStencilFunction: compareFunction,
    counterClockwiseStencilPass: operation,
    counterClockwiseStencilFail: operation,
    counterClockwiseStencilDepthBufferFail: operation,
  })
  const edge = fc.tuple(generateSubpixelValues(-16, 16), generateSubpixelValues(-16, 16))
  const quads = fc.record<Parallelogram>({
    origin: fc.tuple(generateSubpixelValues(0, 16), generateSubpixelValues(0, 16)),
    topEdge: edge,
    leftEdge: edge,
    depth: generateConstants(-0.5, 0, 0.3, 0.5, 1, 1.5),
    color: generateIntegers(0xff000000, 0xffffffff),
  })
  const draws = fc.array(fc.tuple(states, quads, fc.boolean()), { minLength: 4, maxLength: 8 })
  const property = fc.property(draws, (drawCalls) => {
    const [fastPathBytes, generalPathBytes] = [false, true].map((usesGeneralPath) => {
      const canvas = new Canvas(16, 16)
      canvas.setBlend(createBlendState(Blend.One, Blend.InverseSourceAlpha))
      if (usesGeneralPath) canvas.forceGeneralPath()
      for (const [state, quad, isTransparent] of drawCalls) {
        const samplerState = { filter: TextureFilter.Point, addressU: 1, addressV: 1, maxAnisotropy: 1 }
        canvas.useTexture(1, 1, false, samplerState, () => (isTransparent ? 0 : 0xffffffff))
        canvas.renderer.setDepthStencil(state, 1)
        canvas.drawQuads(quad)
      }
      return canvas.readBytes()
    })
    assert.deepEqual(fastPathBytes, generalPathBytes)
  })
  fc.assert(property, { seed: 2, numRuns: 200 })
})

function assertBatchedEqualsUnbatched(
  { size, texels, mipmapped, samplerState, blend }: Scene,
  quads: Parallelogram[],
): void {
  const [batchedBytes, unbatchedBytes] = [[quads], quads.map((quad) => [quad])].map((draws) => {
    const canvas = new Canvas(77, 40)
    canvas.useTexture(
      size[0],
      size[1],
      mipmapped,
      samplerState,
      (x, y) => texels[((x >> 2) + (y >> 2)) % texels.length],
    )
    canvas.clear(0.2, 0.4, 0.6, 0.8)
    canvas.setBlend(blend)
    for (const draw of draws) canvas.drawQuads(...draw)
    return canvas.readBytes()
  })
  assert.equal(getMaxDifference(batchedBytes, unbatchedBytes), 0)
}

test('overlapping quads produce identical bytes batched and unbatched', () => {
  const edge = fc.tuple(generateSubpixelValues(-70, 70), generateSubpixelValues(-70, 70))
  const origin = fc.tuple(generateSubpixelValues(-10, 80), generateSubpixelValues(-10, 40))
  const quad = fc.oneof(
    {
      weight: 30,
      arbitrary: fc.record<Parallelogram>({ origin, topEdge: edge, leftEdge: edge, color: colorArbitrary }),
    },
    {
      weight: 30,
      arbitrary: fc.record<Parallelogram>({
        origin,
        topEdge: generateConstants([40, 0], [-9, 0]),
        leftEdge: generateConstants([0, 40]),
        color: colorArbitrary,
      }),
    },
    // Exceeds the guard band, so front-to-back drawing must stop at this quad.
    {
      weight: 1,
      arbitrary: fc.record<Parallelogram>({
        origin,
        topEdge: generateConstants([1e6, 0]),
        leftEdge: generateConstants([0, 9]),
        color: colorArbitrary,
      }),
    },
  )
  const overlappingScenes = fc.tuple(sceneArbitrary, fc.array(quad, { minLength: 40, maxLength: 60 }))
  const property = fc.property(overlappingScenes, ([scene, quads]) => assertBatchedEqualsUnbatched(scene, quads))
  fc.assert(property, { seed: 3, numRuns: 150 })
})

test('overlapping quads are drawn in order when translucent fragments exceed the buffer capacity', () => {
  const createLayer = (n: number): Parallelogram => ({
    origin: [0.25, 0],
    topEdge: [256, 0],
    leftEdge: [0, 256],
    color: 0x08000000 + (n % 9),
  })
  const opaqueQuad: Parallelogram = { origin: [0, 0], topEdge: [256, 0], leftEdge: [0, 64], color: 0xff0000ff }
  const quads = [...Array.from({ length: 30 }, (_, n) => createLayer(n)), opaqueQuad]
  const [batchedBytes, unbatchedBytes] = [[quads], quads.map((quad) => [quad])].map((draws) => {
    const canvas = new Canvas(256, 256)
    canvas.setBlend(createBlendState(Blend.One, Blend.InverseSourceAlpha))
    for (const draw of draws) canvas.drawQuads(...draw)
    return canvas.readBytes()
  })
  assert.equal(getMaxDifference(batchedBytes, unbatchedBytes), 0)
})

test('repeated quads produce identical bytes batched and unbatched', () => {
  const quad = fc.record<Parallelogram>({
    origin: fc.tuple(generateIntegers(-2, 60), generateIntegers(-2, 30)),
    topEdge: generateConstants([6, 0], [6, 0], [7, 0], [-6, 0]),
    leftEdge: generateConstants([0, 5]),
    source: generateConstants([0, 0, 1, 1], [0, 0, 0.5, 1], [1, 0, 0, 1]),
    color: generateConstants(0xffffffff, 0x80406020),
  })
  const repeatingScenes = fc.tuple(sceneArbitrary, fc.array(quad, { minLength: 120, maxLength: 120 }))
  fc.assert(
    fc.property(repeatingScenes, ([scene, quads]) => assertBatchedEqualsUnbatched(scene, quads)),
    { seed: 7, numRuns: 60 },
  )
})
