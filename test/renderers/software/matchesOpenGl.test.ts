import assert from 'node:assert/strict'
import { after, before, describe, test } from 'node:test'
import fc from 'fast-check'
import { PrimitiveType, TextureAddressMode, TextureFilter } from '../../../src/gpu/enums.ts'
import { skipWithoutDisplay, startDisplay } from '../../support/display.ts'
import { createDriverFactory } from '../../support/glDrivers.ts'
import { createRegion } from '../RendererFixture.ts'
import { Canvas, createSamplerState } from './Canvas.ts'
import { drawScene, generateIntegers, generateSubpixelValues, sceneArbitrary } from './scenes.ts'

const [WIDTH, HEIGHT] = [64, 32]

describe('the software renderer compared with OpenGL', { skip: skipWithoutDisplay }, () => {
  let canvases: Canvas[]
  before(async () => {
    await startDisplay()
    const openGlFactory = createDriverFactory('angle')
    canvases = [new Canvas(WIDTH, HEIGHT), new Canvas(WIDTH, HEIGHT, openGlFactory)]
  })
  after(() => canvases[1].renderer.dispose())

  /**
   * Draws a seeded sample of `inputs` with both renderers. Returns the ratio of pixels that differ by more than 8 in
   * any channel to pixels drawn.
   */
  function getMismatchRatio<T>(inputs: fc.Arbitrary<T>, drawInput: (canvas: Canvas, input: T) => Uint8Array): number {
    let [drawnCount, mismatchCount] = [0, 0]
    for (const input of fc.sample(inputs, { seed: 4, numRuns: 80 })) {
      const [softwareBytes, openGlBytes] = canvases.map((canvas) => {
        canvas.fixture.setBlend()
        canvas.fixture.setRasterizer()
        canvas.useProgram(false)
        canvas.clear()
        return drawInput(canvas, input)
      })
      for (let byteOffset = 0; byteOffset < softwareBytes.length; byteOffset += 4) {
        if ([0, 1, 2, 3].some((i) => openGlBytes[byteOffset + i] !== openGlBytes[openGlBytes.length - 4 + i]))
          drawnCount++
        if ([0, 1, 2, 3].some((i) => Math.abs(softwareBytes[byteOffset + i] - openGlBytes[byteOffset + i]) > 8))
          mismatchCount++
      }
    }
    assert.ok(drawnCount > 500, `only ${drawnCount} pixels were drawn`)
    return mismatchCount / drawnCount
  }

  const createDrawCallback = (type: PrimitiveType) => (canvas: Canvas, vertices: number[][]) => {
    canvas.drawVertices(type, vertices)
    return canvas.readBytes()
  }
  const generateHalfIntegers = (max: number) => generateIntegers(2, 2 * max - 2).map((n) => n / 2)
  const halfPixelPoints = fc.tuple(generateHalfIntegers(WIDTH), generateHalfIntegers(HEIGHT))

  test('sprites match', () => {
    // Anisotropic filtering is driver-specific, and at scale 1 the driver's rounding selects between the min and mag
    // filters.
    const wellDefinedScenes = sceneArbitrary.filter(({ samplerState: { filter }, scale }) => {
      const hasMixedFilters = filter >= TextureFilter.MinLinearMagPointMipLinear
      return filter !== TextureFilter.Anisotropic && !(hasMixedFilters && Math.abs(scale[0]) === 1)
    })
    const mismatchRatio = getMismatchRatio(wellDefinedScenes, drawScene)
    assert.ok(mismatchRatio < 0.01, `${mismatchRatio} of the pixels differ`)
  })

  test('triangles whose edges pass through pixel centres cover the same pixels', () => {
    assert.equal(
      getMismatchRatio(
        fc.tuple(halfPixelPoints, halfPixelPoints, halfPixelPoints),
        createDrawCallback(PrimitiveType.TriangleList),
      ),
      0,
    )
  })

  for (const surfaceLabel of ['the back buffer', 'a render target']) {
    test(`sprites at half pixels cover the same rows of ${surfaceLabel}`, () => {
      const mismatchRatio = getMismatchRatio(halfPixelPoints, (canvas, origin) => {
        const target =
          surfaceLabel === 'a render target'
            ? canvas.fixture.createRenderTarget({ width: WIDTH, height: HEIGHT })
            : null
        if (target) canvas.fixture.setRenderTargets(target)
        canvas.drawQuads({ origin, topEdge: [5, 0], leftEdge: [0, 4] })
        canvas.fixture.setRenderTargets()
        const bytes = canvas.readBytes()
        if (target) canvas.renderer.readTexture(target, createRegion(WIDTH, HEIGHT), bytes)
        return bytes
      })
      assert.equal(mismatchRatio, 0)
    })
  }

  test('lines match', () => {
    const point = fc.oneof(
      fc.tuple(generateIntegers(1, 62), generateIntegers(1, 30)),
      fc.tuple(generateSubpixelValues(1, 62), generateSubpixelValues(1, 30)),
    )
    assert.ok(getMismatchRatio(fc.tuple(point, point), createDrawCallback(PrimitiveType.LineList)) < 0.01)
  })

  test('textured triangles in perspective match, including those that extend behind the camera', () => {
    const vertex = fc
      .tuple(
        generateSubpixelValues(-18, 82),
        generateSubpixelValues(-14, 46),
        generateSubpixelValues(-1, 3),
        generateSubpixelValues(0, 1),
        generateSubpixelValues(0, 1),
        generateSubpixelValues(0, 1),
      )
      .map(([x, y, w, red, u, v]) => [x * Math.abs(w), y * Math.abs(w), 1.2 * w - 0.3, w, red, 1, 1, 1, u, v])
    const mismatchRatio = getMismatchRatio(fc.tuple(vertex, vertex, vertex), (canvas, vertices) => {
      const samplerState = createSamplerState(TextureFilter.Linear, TextureAddressMode.Wrap)
      canvas.useTexture(16, 16, false, samplerState, (x, y) => 0xff000000 + 16 * x + 4096 * y)
      return createDrawCallback(PrimitiveType.TriangleList)(canvas, vertices)
    })
    assert.ok(mismatchRatio < 0.002)
  })
})
