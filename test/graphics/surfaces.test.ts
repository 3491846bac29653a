// The back buffer's presentation parameters, and render targets whose format lacks channels.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  Color,
  DepthFormat,
  Game,
  GraphicsDeviceManager,
  PresentInterval,
  Rectangle,
  RenderTarget2D,
  RenderTargetUsage,
  SurfaceFormat,
  Vector2,
} from 'cna-run'
import { startGame } from 'cna-run/testing'
import { GraphicsFixture, testOnBothRenderers } from './GraphicsFixture.ts'

const { DiscardContents, PreserveContents, PlatformContents } = RenderTargetUsage

class RedGame extends Game {
  readonly graphics = new GraphicsDeviceManager(this)

  protected override draw(): void {
    this.graphicsDevice.clear(Color.Red)
  }
}

testOnBothRenderers('renderTargetUsage applies to the back buffer without a reset', (fixture) => {
  const { device } = fixture
  const target = new RenderTarget2D(device, 4, 4)
  for (const usage of [PreserveContents, DiscardContents, PlatformContents, PreserveContents]) {
    device.clear(Color.Red)
    device.setRenderTarget(target)
    device.presentationParameters.renderTargetUsage = usage
    device.setRenderTarget(null)
    device.present()
    assert.deepEqual(fixture.readPixel(5, 5), usage === DiscardContents ? Color.Black : Color.Red)
  }
  device.presentationParameters.renderTargetUsage = 9 as RenderTargetUsage
  device.setRenderTarget(target)
  assert.throws(() => device.setRenderTarget(null), /presentationParameters.renderTargetUsage must be/)
  device.presentationParameters.renderTargetUsage = DiscardContents
})

test('renderTargetUsage persists across applyChanges and a back buffer resize', () => {
  using play = startGame(RedGame)
  const { graphics, graphicsDevice } = play.game
  const parameters = graphicsDevice.presentationParameters
  parameters.renderTargetUsage = PreserveContents
  graphicsDevice.resizeBackBuffer(300, 200)
  assert.deepEqual([parameters.backBufferWidth, parameters.renderTargetUsage], [300, PreserveContents])
  graphics.preferredBackBufferWidth = 400
  graphics.applyChanges()
  assert.deepEqual([parameters.backBufferWidth, parameters.renderTargetUsage], [400, PreserveContents])
})

test('every other presentation parameter applies only after a reset', () => {
  using play = startGame(RedGame, { renderer: 'software' })
  const device = play.game.graphicsDevice
  Object.assign(device.presentationParameters, {
    backBufferWidth: 100,
    backBufferHeight: 50,
    depthStencilFormat: DepthFormat.Depth16,
    multiSampleCount: 4,
    presentationInterval: PresentInterval.Two,
  })
  play.step()
  assert.deepEqual([device.viewport.bounds, play.pixelAt(799, 479)], [new Rectangle(0, 0, 800, 480), Color.Red])
  device.reset()
  assert.deepEqual(device.viewport.bounds, new Rectangle(0, 0, 100, 50))
})

testOnBothRenderers(
  'a channel missing from a render target samples as 1 when new, cleared or drawn into',
  (fixture) => {
    const { batch, device } = fixture
    for (const [format, expectedBlank, expectedDrawn] of [
      [SurfaceFormat.Bgr565, Color.Black, Color.Red],
      [SurfaceFormat.HalfVector2, Color.Blue, Color.Magenta],
      [SurfaceFormat.HalfSingle, Color.Cyan, Color.White],
    ] as const) {
      for (const usage of [DiscardContents, PreserveContents]) {
        const target = new RenderTarget2D(device, 2, 1, false, format, DepthFormat.None, 0, usage)
        device.setRenderTarget(target)
        if (usage === DiscardContents) device.clear(Color.Transparent)
        batch.begin()
        batch.fillRectangle(new Rectangle(1, 0, 1, 1), new Color(255, 0, 0, 200))
        batch.end()
        device.setRenderTarget(null)
        device.clear(Color.Gray)
        batch.begin()
        batch.draw(target, Vector2.Zero, Color.White)
        batch.end()
        assert.deepEqual(fixture.readPixels().slice(0, 2), [expectedBlank, expectedDrawn], SurfaceFormat[format])
      }
    }
  },
)

test('an Alpha8 render target falls back to Color', () => {
  using fixture = new GraphicsFixture()
  assert.equal(new RenderTarget2D(fixture.device, 1, 1, false, SurfaceFormat.Alpha8).format, SurfaceFormat.Color)
})

test("isDisposed is true in a disposing handler, while the device's resources are still usable", () => {
  using fixture = new GraphicsFixture()
  const texture = fixture.createTexture(Color.Red)
  const observedValues: unknown[] = [undefined]
  fixture.device.disposing.add(({ isDisposed }) => {
    texture.getData(observedValues as Color[])
    observedValues.push(isDisposed)
  })
  fixture.device.dispose()
  assert.deepEqual(observedValues, [Color.Red, true])
})
