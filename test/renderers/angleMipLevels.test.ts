// ANGLE on Direct3D lacks GL_OES_fbo_render_mipmap. These tests mask the extension, and reject attachments as it does.
import assert from 'node:assert/strict'
import type { TestContext } from 'node:test'
import {
  Color,
  Effect,
  Rectangle,
  RenderTarget2D,
  RenderTargetCube,
  SamplerState,
  SurfaceFormat,
  Texture2D,
  Vector4,
} from 'cna-run'
import { loadAddon } from '../../native-platform/addons/loadAddon.ts'
import { GraphicsFixture } from '../graphics/GraphicsFixture.ts'
import { testOnDriver } from '../support/glDrivers.ts'

function createMaskedFixture(t: TestContext): GraphicsFixture {
  const { prototype } = loadAddon('gl').exports.WebGLRenderingContext
  const { getSupportedExtensions, framebufferTexture2D } = prototype
  t.mock.method(prototype, 'getSupportedExtensions', function () {
    return getSupportedExtensions.call(this).replace('GL_OES_fbo_render_mipmap', '')
  })
  t.mock.method(prototype, 'framebufferTexture2D', function (...values: number[]) {
    if (values[4] === 0) framebufferTexture2D.apply(this, values)
  })
  return new GraphicsFixture('opengl')
}

const createDistinctColors = (count: number, blue: number) =>
  Array.from({ length: count }, (_, i) => new Color(i, 255 - i, blue, 255))

testOnDriver('angle', 'getData returns every mip level of a render target', (t) => {
  using fixture = createMaskedFixture(t)
  const { device } = fixture
  const target = new RenderTarget2D(device, 23, 7, true)
  const floatTarget = new RenderTarget2D(device, 4, 4, true, SurfaceFormat.HalfVector4)
  for (const renderTarget of [target, floatTarget]) {
    device.setRenderTarget(renderTarget)
    device.clear(1, new Vector4(1, 0, 2, 1), 1, 0)
  }
  device.setRenderTarget(null)
  const halfFloats = new Uint16Array(4)
  floatTarget.getData(2, null, halfFloats)
  assert.deepEqual([...halfFloats], [0x3c00, 0, 0x4000, 0x3c00])

  for (let level = 1; level < target.levelCount; level++) {
    const texels = new Array((23 >> level) * Math.max(7 >> level, 1))
    target.getData(level, null, texels)
    assert.deepEqual(
      texels,
      texels.map(() => Color.Magenta),
    )
    const expected = createDistinctColors(texels.length, level)
    target.setData(level, null, expected)
    target.getData(level, null, texels)
    assert.deepEqual(texels, expected)
  }
})

testOnDriver('angle', 'getData returns a mip level of each cube face in its own orientation', (t) => {
  using fixture = createMaskedFixture(t)
  const cube = new RenderTargetCube(fixture.device, 6, true, SurfaceFormat.Color, 0)
  fixture.device.setRenderTarget(cube, 0)
  fixture.device.setRenderTarget(null)
  for (let face = 0; face < 6; face++) cube.setData(face, 1, null, createDistinctColors(9, face))
  for (let face = 0; face < 6; face++) {
    const texels = new Array(9)
    cube.getData(face, 1, null, texels)
    assert.deepEqual(texels, createDistinctColors(9, face))
  }
})

testOnDriver('angle', 'a mipmapped texture is sampled with two sampler states in one draw', (t) => {
  using fixture = createMaskedFixture(t)
  const { device, batch } = fixture
  const texture = new Texture2D(device, 4, 4, true)
  const effect = new Effect(
    device,
    `uniform sampler2D First, Second;
    varying vec2 vTexCoord;
    void main() {
      vec2 uv = vTexCoord + 1.0;
      gl_FragColor = vec4(texture2D(First, uv).r, texture2D(Second, uv).g, texture2D(Second, uv).b, 1.0);
    }`,
  )
  effect.parameters.get('Second').setValue(texture)
  device.samplerStates[1] = SamplerState.PointWrap
  for (const blue of [10, 20]) {
    texture.setData(1, null, createDistinctColors(4, blue))
    batch.begin({ effect, samplerState: SamplerState.PointClamp })
    batch.draw(texture, new Rectangle(4, 4, 2, 2), Color.White)
    batch.end()
    // Clamping selects the last texel of level 1, and wrapping selects each texel in turn.
    assert.deepEqual(
      [fixture.readPixel(4, 4), fixture.readPixel(5, 4)],
      [new Color(3, 255, blue), new Color(3, 254, blue)],
    )
  }
})
