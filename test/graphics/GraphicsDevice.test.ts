import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setImmediate } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import {
  BasicEffect,
  Blend,
  BlendState,
  Color,
  ColorWriteChannels,
  GraphicsAdapter,
  GraphicsDeviceStatus,
  IndexBuffer,
  Matrix,
  PrimitiveType,
  RasterizerState,
  Rectangle,
  RenderTarget2D,
  SamplerState,
  SurfaceFormat,
  Texture2D,
  TextureAddressMode,
  TextureFilter,
  Vector2,
  Vector3,
  VertexBuffer,
  VertexPositionColor,
  Viewport,
} from 'cna-run'
import { assertClose } from '../support/referenceSteps.ts'
import { createMask, GraphicsFixture, SIZE, testOnBothRenderers } from './GraphicsFixture.ts'

setFlagsFromString('--expose-gc')
const collectGarbage: () => void = runInNewContext('gc')

testOnBothRenderers('a scene is identical after a device loss, and render targets report lost contents', (fixture) => {
  const { batch, device } = fixture
  const texture = fixture.createTexture(Color.Red, Color.Blue)
  const target = new RenderTarget2D(device, 8, 8)
  const effect = Object.assign(new BasicEffect(device), { vertexColorEnabled: true })
  const corners = [new Vector3(0, 0, 0), new Vector3(1, 0, 0), new Vector3(0, -1, 0)]
  const vertices = new VertexBuffer(device, VertexPositionColor, 3)
  vertices.setData(corners.map((corner) => new VertexPositionColor(corner, Color.Lime)))
  device.setVertexBuffer(vertices)
  device.indices = new IndexBuffer(device, Uint16Array, 3)
  device.indices.setData([0, 1, 2])
  const renderScene = () => {
    for (const [destination, source] of [
      [target, texture],
      [null, target],
    ]) {
      device.setRenderTarget(destination)
      batch.begin()
      batch.draw(source, new Rectangle(0, 0, 8, 8), Color.White)
      batch.end()
    }
    effect.currentTechnique.passes[0].apply()
    device.drawIndexedPrimitives(PrimitiveType.TriangleList, 0, 0, 3, 0, 1)
  }
  const events: string[] = []
  for (const name of ['deviceLost', 'deviceResetting', 'deviceReset']) device[name].add(() => events.push(name))
  target.contentLost.add(() => events.push('contentLost'))
  renderScene()
  const expectedPixels = fixture.readPixels()
  assert.deepEqual(
    [fixture.readPixel(0, 0), fixture.readPixel(7, 7), fixture.readPixel(17, 17)],
    [Color.Red, Color.Blue, Color.Lime],
  )

  device.simulateDeviceLoss()
  renderScene()
  assert.equal(device.graphicsDeviceStatus, GraphicsDeviceStatus.Lost)
  assert.throws(() => fixture.readPixels(), { name: 'DeviceLostException' })
  device.restoreDevice()
  assert.deepEqual(events, ['deviceLost', 'deviceResetting', 'contentLost', 'deviceReset'])
  assert.equal(target.isContentLost, true)
  const texels = new Uint32Array(64).fill(1)
  target.getData(texels)
  assert.deepEqual(texels, new Uint32Array(64))
  renderScene()
  assert.equal(target.isContentLost, false)
  assert.deepEqual(fixture.readPixels(), expectedPixels)
})

testOnBothRenderers(
  'creating and disposing 10,000 textures, render targets and buffers does not leak memory',
  ({ device }) => {
    const createAndDispose = (count: number) => {
      for (let i = 0; i < count; i++) {
        using texture = new Texture2D(device, 64, 64)
        using target = new RenderTarget2D(device, 64, 64)
        using buffer = new VertexBuffer(device, VertexPositionColor, 1024)
        texture.setData(new Uint32Array(64 * 64).fill(i))
        buffer.setData(new Float32Array(4 * 1024).fill(i))
        device.setRenderTarget(target)
        device.setRenderTarget(null)
        if (i % 500 === 0) collectGarbage()
      }
      collectGarbage()
      return process.memoryUsage()
    }
    const [initialUsage, finalUsage] = [createAndDispose(1000), createAndDispose(10_000)]
    // Leaking the textures, the render targets or the buffers would use 160 MB.
    assert.ok(
      finalUsage.rss - initialUsage.rss < 50e6,
      `the process grew by ${finalUsage.rss - initialUsage.rss} bytes`,
    )
    assert.ok(
      finalUsage.heapUsed - initialUsage.heapUsed < 2e6,
      `the heap grew by ${finalUsage.heapUsed - initialUsage.heapUsed} bytes`,
    )
  },
)

test('an unreachable texture is freed by the garbage collector', async (t) => {
  using fixture = new GraphicsFixture()
  const destroyMock = t.mock.method(fixture.device.renderer, 'destroyTexture')
  const retainedTexture = fixture.createTexture(Color.Red)
  fixture.createTexture(Color.Blue)
  fixture.device.present()
  for (let i = 0; i < 100 && destroyMock.mock.callCount() === 0; i++) {
    await setImmediate()
    collectGarbage()
  }
  assert.equal(destroyMock.mock.callCount(), 1)
  fixture.device.dispose()
  assert.equal(retainedTexture.isDisposed, true)
})

test('resources raise creation and destruction events, and are disposed with the device', () => {
  using fixture = new GraphicsFixture()
  const { device } = fixture
  const events: unknown[] = []
  device.resourceCreated.add((_, { resource }) => events.push(resource.width))
  device.resourceDestroyed.add((_, { name }) => name && events.push(name))
  device.disposing.add(() => events.push('disposing'))
  device.setRenderTarget(Object.assign(new RenderTarget2D(device, 3, 1), { name: 'map' }))
  device.dispose()
  device.dispose()
  assert.deepEqual(events, [3, 'disposing', 'map'])
  assert.throws(() => device.clear(Color.Red), { name: 'ObjectDisposedException' })
  assert.throws(() => new Texture2D(device, 1, 1), { name: 'ObjectDisposedException' })
})

test('a built-in state is immutable, and a bound state validates each change', () => {
  using fixture = new GraphicsFixture()
  const { device } = fixture
  const state = new BlendState({ colorSourceBlend: Blend.BlendFactor, blendFactor: Color.Red })
  device.blendState = state
  assert.equal(device.blendFactor, Color.Red)
  assert.throws(() => Object.assign(BlendState.Opaque, { colorSourceBlend: Blend.Zero }), /Opaque.* is built in/)
  assert.throws(() => Object.assign(state, { colorSourceBlend: 99 }), /colorSourceBlend must be a member of Blend/)
  assert.throws(() => Object.assign(state, { colorDestinationBlend: Blend.SourceAlphaSaturation }), /a source blend/)
  const clone = Object.assign(state.clone(), { alphaSourceBlend: 99 })
  assert.equal(clone.colorSourceBlend, Blend.BlendFactor)
  assert.throws(() => Object.assign(device, { blendState: clone }), /alphaSourceBlend must be a member of Blend/)
  SamplerState.PointWrap.dispose()
  device.samplerStates[1] = SamplerState.PointWrap
  assert.equal(device.samplerStates[1], SamplerState.PointWrap)
  assert.throws(() => Object.assign(device.samplerStates, { 16: SamplerState.PointWrap }))
})

test('the viewport is copied and validated, and setRenderTarget and reset restore it and the scissor', () => {
  using fixture = new GraphicsFixture()
  const { device } = fixture
  device.viewport.width = 3
  assert.deepEqual(device.viewport, new Viewport(0, 0, SIZE, SIZE))
  assert.throws(() => Object.assign(device, { viewport: new Viewport(1, 0, 1e6, 1) }), /viewport: width must be/)
  device.setRenderTarget(new RenderTarget2D(device, 5, 6))
  assert.deepEqual([device.viewport.bounds, device.scissorRectangle], new Array(2).fill(new Rectangle(0, 0, 5, 6)))
  device.presentationParameters.backBufferWidth = 50
  device.reset()
  assert.deepEqual([device.viewport.bounds, device.getRenderTargets()], [new Rectangle(0, 0, 50, SIZE), []])
})

testOnBothRenderers('a change to a bound state applies to the next draw', (fixture) => {
  const blendState = new BlendState()
  const samplerState = new SamplerState({ filter: TextureFilter.Point })
  const texture = fixture.createTexture(Color.Red, Color.Yellow)
  const drawSprite = (y: number) => {
    fixture.batch.begin({ blendState, samplerState })
    fixture.batch.draw(texture, new Vector2(0, y), new Rectangle(2, 0, 1, 1), Color.White)
    fixture.batch.end()
  }
  drawSprite(0)
  samplerState.addressU = TextureAddressMode.Clamp
  blendState.colorWriteChannels = ColorWriteChannels.Green
  drawSprite(1)
  assert.deepEqual([fixture.readPixel(0, 0), fixture.readPixel(0, 1)], [Color.Red, Color.Lime])
})

testOnBothRenderers(
  'a viewport may exceed the surface, and an empty viewport or inverted scissor draws nothing',
  (fixture) => {
    const { batch, device } = fixture
    const fillInViewport = (viewport: Viewport, area: Rectangle, rasterizerState?: RasterizerState) => {
      device.viewport = viewport
      batch.begin({ rasterizerState })
      batch.fillRectangle(area, Color.White)
      batch.end()
    }
    const fullArea = new Rectangle(0, 0, SIZE, SIZE)
    fillInViewport(new Viewport(-1000, -500, 1004, 2000), new Rectangle(998, 502, 50, 3))
    fillInViewport(new Viewport(30, 29, 100, 100), fullArea)
    fillInViewport(new Viewport(40, 0, 9, 9), fullArea)
    fillInViewport(new Viewport(5, 5, 0, 9), fullArea)
    device.scissorRectangle = new Rectangle(20, 10, -5, 5)
    fillInViewport(new Viewport(fullArea), fullArea, new RasterizerState({ scissorTestEnable: true }))
    assert.equal(
      fixture.readMask(),
      createMask((x, y) => (x < 4 && y >= 2 && y < 5) || (x >= 30 && y >= 29)),
    )
  },
)

test('the back buffer may be enlarged between begin and end', () => {
  using fixture = new GraphicsFixture()
  fixture.batch.begin()
  for (const x of [0, 1000, 2000]) fixture.batch.fillRectangle(new Rectangle(x, 0, 1, 1), Color.White)
  fixture.device.presentationParameters.backBufferWidth = 1280
  fixture.device.reset()
  fixture.batch.end()
  assert.equal(fixture.device.metrics.sprites, 2)
})

test('project and unproject convert between world space and screen space', () => {
  const viewport = new Viewport(10, 20, 200, 100)
  const matrices = [Matrix.createPerspective(2, 2, 1, 3), Matrix.Identity, Matrix.createTranslation(0, 0, -2)]
  assertClose(viewport.project(new Vector3(1, 1, 0), ...matrices), { x: 160, y: 45, z: 0.75 })
  assertClose(viewport.unproject(new Vector3(160, 45, 0.75), ...matrices), { x: 1, y: 1, z: 0 })
})

test('the adapter reports the display mode and the selected render target format', () => {
  using fixture = new GraphicsFixture()
  const { adapter } = fixture.device
  assert.equal(GraphicsAdapter.adapters[0], adapter)
  assert.equal(GraphicsAdapter.defaultAdapter, adapter)
  assert.equal(adapter.currentDisplayMode.width, fixture.play.game.platform.displays[0].width)
  const selectedFormat = adapter.queryRenderTargetFormat(0, SurfaceFormat.Dxt5, 0, 4)
  assert.deepEqual(selectedFormat, { isExact: false, format: SurfaceFormat.Color, depthFormat: 0, multiSampleCount: 0 })
})
