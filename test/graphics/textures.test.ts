import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  BlendState,
  Color,
  CubeMapFace,
  DepthFormat,
  Rectangle,
  RenderTarget2D,
  RenderTargetCube,
  RenderTargetUsage,
  SurfaceFormat,
  Texture2D,
  TextureCube,
  Vector2,
  Vector4,
} from 'cna-run'
import { GraphicsFixture, testOnBothRenderers, testOnOpenGl } from './GraphicsFixture.ts'

const { Black, Blue, Lime, Red, Transparent, White } = Color

function readTexels(texture: Texture2D, level = 0): Color[] {
  const colors = new Array((texture.width >> level) * (texture.height >> level))
  texture.getData(level, null, colors, 0, colors.length)
  return colors
}

test('rectangles, mip levels and cube faces are written and read independently', () => {
  using fixture = new GraphicsFixture()
  const texture = new Texture2D(fixture.device, 4, 2, true, SurfaceFormat.Color)
  texture.setData(0, new Rectangle(2, 0, 1, 2), [White, Red, Blue], 1, 2)
  texture.setData(1, null, Uint32Array.of(Lime.packedValue, 0), 0, 2)
  assert.equal(texture.levelCount, 3)
  assert.deepEqual(readTexels(texture), [
    ...[Transparent, Transparent, Red, Transparent],
    ...[Transparent, Transparent, Blue, Transparent],
  ])
  assert.deepEqual(readTexels(texture, 1), [Lime, Transparent])
  const cube = new TextureCube(fixture.device, 1, false, SurfaceFormat.Vector2)
  const texels = new Array(2)
  cube.setData(CubeMapFace.NegativeY, [new Vector2(0.5, -3)])
  cube.getData(CubeMapFace.NegativeY, texels, 0, 1)
  cube.getData(CubeMapFace.PositiveY, texels, 1, 1)
  assert.deepEqual(texels, [new Vector2(0.5, -3), Vector2.Zero])
})

testOnBothRenderers('every surface format renders the expected colour and round-trips its bytes', (fixture) => {
  const { Yellow, Cyan, Magenta } = Color
  const cases = {
    Bgr565: [Uint16Array.of(0xffe0), Yellow],
    Bgra5551: [Uint16Array.of(0x83ff), Cyan],
    Bgra4444: [Uint16Array.of(0xf123), new Color(17, 34, 51)],
    Dxt1: [Uint16Array.of(0xf800, 0, 0, 0), Red],
    Dxt3: [Uint16Array.of(0xffff, 0, 0, 0, 0x07e0, 0, 0, 0), Lime],
    Dxt5: [Uint16Array.of(0x00ff, 0, 0, 0, 0x001f, 0, 0, 0), Blue],
    NormalizedByte2: [Int8Array.of(127, -127), Magenta],
    NormalizedByte4: [Int8Array.of(0, 127, 0, 127), Lime],
    Rgba1010102: [Uint32Array.of(0xc00ffc00), Lime],
    Rg32: [Uint16Array.of(0x3333, 0), new Color(51, 0, 255)],
    Rgba64: [Uint16Array.of(0, 0x6666, 0, 0xffff), new Color(0, 102, 0)],
    Alpha8: [Uint8Array.of(255), Black],
    Single: [Float32Array.of(0), Cyan],
    Vector2: [Float32Array.of(0.2, 0), new Color(51, 0, 255)],
    Vector4: [Float32Array.of(1, 0.4, 0, 1), new Color(255, 102, 0)],
    HalfSingle: [Uint16Array.of(0x3400), new Color(64, 255, 255)],
    HalfVector2: [Uint16Array.of(0x3c00, 0), Magenta],
    HalfVector4: [Uint16Array.of(0, 0, 0x3c00, 0x3c00), Blue],
    HdrBlendable: [Uint16Array.of(0x4400, 0, 0, 0x3c00), Red],
  }
  for (const [name, [data, color]] of Object.entries(cases)) {
    const texture = new Texture2D(fixture.device, 1, 1, false, SurfaceFormat[name])
    texture.setData(data)
    fixture.device.clear(Color.Gray)
    fixture.batch.begin({ blendState: BlendState.Opaque })
    fixture.batch.draw(texture, Vector2.Zero, White)
    fixture.batch.end()
    assert.deepEqual(fixture.readPixel(0, 0), color, name)
    const readBackData = data.map(() => 1)
    texture.getData(readBackData)
    assert.deepEqual(readBackData, data, name)
  }
})

testOnBothRenderers(
  'a render target preserves or discards its contents, and is read back in its own format',
  ({ device }) => {
    const createClearedTarget = (format: SurfaceFormat, usage = RenderTargetUsage.PreserveContents) => {
      const target = new RenderTarget2D(device, 1, 1, false, format, DepthFormat.None, 0, usage)
      device.setRenderTarget(target)
      device.clear(1, new Vector4(1, 0.25, 0, 1), 1, 0)
      device.setRenderTarget(null)
      device.setRenderTarget(target)
      device.setRenderTarget(null)
      return target
    }
    assert.deepEqual(readTexels(createClearedTarget(SurfaceFormat.Color)), [new Color(255, 64, 0)])
    assert.deepEqual(readTexels(createClearedTarget(SurfaceFormat.Dxt1, RenderTargetUsage.DiscardContents)), [Black])
    for (const [format, expected] of [
      [SurfaceFormat.Bgr565, Uint16Array.of(0xfa00)],
      [SurfaceFormat.Rgba1010102, Uint32Array.of(0xc00403ff)],
      [SurfaceFormat.HalfVector2, Uint16Array.of(0x3c00, 0x3400)],
      [SurfaceFormat.Vector4, Float32Array.of(1, 0.25, 0, 1)],
    ]) {
      const data = expected.map(() => 7)
      createClearedTarget(format).getData(data)
      assert.deepEqual(data, expected, SurfaceFormat[format])
    }
  },
)

testOnOpenGl('multiple render targets and cube faces can be bound and read back', ({ device }) => {
  const targets = [new RenderTarget2D(device, 1, 1), new RenderTarget2D(device, 1, 1)]
  const cube = new RenderTargetCube(device, 1, false, SurfaceFormat.Color, DepthFormat.None)
  device.setRenderTargets(...targets)
  const savedBindings = device.getRenderTargets()
  device.setRenderTarget(cube, CubeMapFace.NegativeZ)
  device.clear(Blue)
  device.setRenderTargets(savedBindings)
  device.clear(Red)
  device.setRenderTargets()
  const face = new Array(1)
  cube.getData(CubeMapFace.NegativeZ, face)
  assert.deepEqual([...targets.flatMap((target) => readTexels(target)), ...face], [Red, Red, Blue])
})

test('images round-trip through encoding and decoding with straight alpha and optional scaling', () => {
  using fixture = new GraphicsFixture()
  const translucentColor = new Color(200, 100, 50, 128)
  const texture = fixture.createTexture(Red, translucentColor, new Color(0, 255, 0, 0), Blue)
  const loadTexture = (bytes: Uint8Array, ...size) => Texture2D.fromStream(fixture.device, bytes, ...size)
  assert.deepEqual(readTexels(loadTexture(texture.saveAsPng())), [Red, translucentColor, Transparent, Blue])
  assert.deepEqual(readTexels(loadTexture(texture.saveAsPng(2, 1)))[1], new Color(0, 0, 255, 128))
  assert.deepEqual(readTexels(loadTexture(texture.saveAsPng(), 2, 1, true)), [translucentColor, Transparent])
  assert.deepEqual(loadTexture(texture.saveAsPng(), 8, 8, false).bounds, new Rectangle(0, 0, 8, 2))
  const [{ r, g }] = readTexels(loadTexture(fixture.createTexture(Red).saveAsJpeg(8, 8)))
  assert.ok(r > 250 && g < 5)
  assert.throws(() => loadTexture(Uint8Array.of(1, 2, 3)), { name: 'InvalidDataException' })
})

test('invalid sizes, rectangles and arrays are rejected', () => {
  using fixture = new GraphicsFixture()
  const { device } = fixture
  const texture = new Texture2D(device, 2, 2)
  const target = new RenderTarget2D(device, 1, 1)
  assert.throws(() => new Texture2D(device, 0, 1), /width must be a whole number of at least 1, not 0/)
  assert.throws(() => new Texture2D(device, 1, 1e6), /height is 1000000, above this device's limit/)
  assert.throws(() => new Texture2D(null, 1, 1), { name: 'ArgumentNullException' })
  assert.throws(() => texture.setData([Red]), /too short: 2x2 Color texels are 4 elements/)
  assert.throws(() => texture.setData(new Float32Array(16)), /too long/)
  assert.throws(() => texture.setData([Red, Red, 5, Red]), /data\[2\] must be a Color, not 5/)
  assert.throws(() => texture.getData(new Uint32Array(4), 1, 4), /too short/)
  assert.throws(() => texture.setData(1, null, [Red], 0, 1), /level must be/)
  assert.throws(() => texture.setData(0, new Rectangle(2, 0, 1, 1), [Red], 0, 1), /within 2x2/)
  assert.throws(() => device.setRenderTargets(target, new RenderTarget2D(device, 2, 1)), /must match/)
  target.setData([Red])
  assert.deepEqual(readTexels(target), [Red])
  device.setRenderTarget(target)
  assert.throws(() => device.textures.set(0, target), /is the bound render target/)
  assert.throws(() => device.present(), /Cannot present while render targets are bound/)
  device.setRenderTarget(null)
  assert.throws(() => readTexels(target), /null renderer draws nothing/)
  texture.dispose()
  assert.throws(() => readTexels(texture), { name: 'ObjectDisposedException' })
})

test('an array may be longer than the image, and its remaining elements are unchanged', () => {
  using fixture = new GraphicsFixture()
  const texture = new Texture2D(fixture.device, 2, 1)
  texture.setData([Red, Lime, Blue])
  texture.setData(0, new Rectangle(1, 0, 1, 1), new Uint32Array(9).fill(White.packedValue))
  const colors = [Black, Black, Black, Black]
  texture.getData(colors, 1)
  assert.deepEqual(colors, [Black, Red, White, Black])
  const bytes = new Uint8Array(10).fill(7)
  texture.getData(bytes)
  assert.deepEqual([...bytes], [255, 0, 0, 255, 255, 255, 255, 255, 7, 7])
})

for (const sampleCount of [0, 4]) {
  testOnBothRenderers(
    `a bound render target with ${sampleCount} samples can be read, written and drawn into`,
    (fixture) => {
      const { batch, device } = fixture
      const target = new RenderTarget2D(device, 3, 1, false, SurfaceFormat.Color, DepthFormat.None, sampleCount)
      device.setRenderTarget(target)
      device.clear(Red)
      assert.deepEqual(readTexels(target), [Red, Red, Red])
      target.setData(0, new Rectangle(1, 0, 1, 1), [Lime])
      batch.begin()
      batch.fillRectangle(new Rectangle(2, 0, 1, 1), Blue)
      batch.end()
      device.setRenderTarget(null)
      assert.deepEqual(readTexels(target), [Red, Lime, Blue])
    },
  )
}
