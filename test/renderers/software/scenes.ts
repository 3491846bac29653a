// fast-check generators of test scenes, and helpers that draw and compare them.
import fc from 'fast-check'
import { Blend, TextureFilter } from '../../../src/gpu/enums.ts'
import { type Canvas, createBlendState } from './Canvas.ts'

export const generateIntegers = (min: number, max: number) => fc.noBias(fc.integer({ min, max }))
/** Generates multiples of 1/64, which subpixel snapping preserves, so both paths rasterize the same parallelogram. */
export const generateSubpixelValues = (min: number, max: number) =>
  generateIntegers(64 * min, 64 * max).map((n) => n / 64)
export const colorArbitrary = fc.oneof(fc.constant(0xffffffff), generateIntegers(0, 0xffffffff))
export const generateConstants = <T>(...values: T[]) => fc.noBias(fc.constantFrom(...values))

const blendArbitrary = fc.oneof(
  generateConstants(
    createBlendState(Blend.One, Blend.InverseSourceAlpha),
    createBlendState(Blend.One, Blend.Zero),
    createBlendState(Blend.SourceAlpha, Blend.One),
    createBlendState(Blend.SourceAlpha, Blend.InverseSourceAlpha),
  ),
  fc
    .tuple(generateIntegers(0, 5), generateIntegers(0, 5))
    .map(([source, destination]) => createBlendState(source, destination)),
)

export const sceneArbitrary = fc.record({
  size: fc.tuple(generateIntegers(1, 20), generateIntegers(1, 20)),
  texels: fc.array(fc.oneof(fc.constant(0), colorArbitrary, generateIntegers(0xff000000, 0xffffffff)), {
    minLength: 7,
    maxLength: 37,
  }),
  mipmapped: fc.boolean(),
  samplerState: fc.record({
    filter: fc.oneof(fc.constant(TextureFilter.Linear), generateIntegers(0, 8)),
    addressU: generateIntegers(0, 2),
    addressV: generateIntegers(0, 2),
    maxAnisotropy: fc.constant(4),
  }),
  blend: blendArbitrary,
  cullMode: generateConstants(0, 0, 1, 2),
  scissorTestEnable: fc.boolean(),
  origin: fc.oneof(
    fc.tuple(generateIntegers(-8, 30), generateIntegers(-8, 24)),
    fc.tuple(generateSubpixelValues(-8, 30), generateSubpixelValues(-8, 24)),
  ),
  source: fc.tuple(
    generateIntegers(-20, 20),
    generateIntegers(-20, 20),
    generateIntegers(1, 30),
    generateIntegers(1, 30),
  ),
  scale: fc.oneof(
    fc.tuple(generateConstants(1, -1), generateConstants(1, -1, 2)),
    fc.tuple(generateSubpixelValues(-3, 3), generateSubpixelValues(-3, 3)),
  ),
  shear: fc.oneof(fc.constant([0, 0]), fc.tuple(generateSubpixelValues(-20, 20), generateSubpixelValues(-20, 20))),
  color: colorArbitrary,
})

export type Scene = typeof sceneArbitrary extends fc.Arbitrary<infer T> ? T : never

/** Draws `scene` as one textured quad, and returns the back buffer's bytes. */
export function drawScene(canvas: Canvas, scene: Scene): Uint8Array {
  const { size, texels, source, scale, shear, cullMode, scissorTestEnable } = scene
  const getTexel = (x: number, y: number, level: number) => texels[(x + 5 * y + level) % texels.length]
  canvas.useTexture(size[0], size[1], scene.mipmapped, scene.samplerState, getTexel)
  canvas.clear(0.2, 0.4, 0.6, 0.8)
  canvas.setBlend(scene.blend)
  canvas.fixture.setRasterizer({ cullMode, scissorTestEnable })
  canvas.renderer.setScissor({ x: 5, y: 3, width: 20, height: 17 })
  const [left, top, width, height] = source
  canvas.drawQuads({
    origin: scene.origin,
    topEdge: [width * scale[0], shear[0]],
    leftEdge: [shear[1], height * scale[1]],
    source: [left / size[0], top / size[1], (left + width) / size[0], (top + height) / size[1]],
    color: scene.color,
  })
  return canvas.readBytes()
}

export function getMaxDifference(a: Uint8Array, b: Uint8Array): number {
  return a.reduce((max, value, i) => Math.max(max, Math.abs(value - b[i])), 0)
}
