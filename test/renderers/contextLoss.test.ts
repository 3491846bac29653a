// ANGLE's context is really lost here: its EGL surface is destroyed, so the next swap fails and the addon then throws
// from every call. Mesa cannot reset a GPU, so for the system driver only the reset status is mocked.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import {
  Color,
  DeviceLostException,
  Effect,
  Game,
  type GlDriverName,
  GraphicsDeviceStatus,
  Rectangle,
  RenderTarget2D,
  SpriteBatch,
  Texture2D,
} from 'cna-run'
import { replayGame, startGame } from 'cna-run/testing'
import koffi from 'koffi'
import { loadAddon } from '../../native-platform/addons/loadAddon.ts'
import { GL } from '../../renderers/opengl/context/GL.ts'
import type { IDriverContext } from '../../renderers/opengl/context/GlDriver.ts'
import { loadEglBindings } from '../../renderers/opengl/drivers/angle/EglBindings.ts'
import { PlatformException } from '../../src/core/errors.ts'
import { createDirectoryWithFiles } from '../support/command.ts'
import { captureScreenshot, findWindow } from '../support/display.ts'
import { createDriverFactory, testOnEachDriver } from '../support/glDrivers.ts'

class SceneGame extends Game {
  readonly events: string[] = []
  readonly batch = new SpriteBatch(this.graphicsDevice)
  readonly texture = new Texture2D(this.graphicsDevice, 1, 1)
  readonly target = new RenderTarget2D(this.graphicsDevice, 8, 8)
  readonly effect = new Effect(this.graphicsDevice, 'void main() { gl_FragColor = vec4(0, 0, 1, 1); }')

  protected override initialize(): void {
    const device = this.graphicsDevice
    this.texture.setData([Color.Lime])
    for (const name of ['deviceLost', 'deviceResetting', 'deviceReset'] as const) {
      device[name].add(() => this.events.push(name))
    }
    this.target.contentLost.add(() => this.events.push('contentLost'))
    super.initialize()
  }

  protected override draw(): void {
    const { batch, graphicsDevice: device } = this
    device.setRenderTarget(this.target)
    device.clear(Color.Red)
    device.setRenderTarget(null)
    for (const [index, texture] of [this.target, this.texture, this.texture].entries()) {
      batch.begin({ effect: index === 2 ? this.effect : null })
      batch.draw(texture, new Rectangle(10 * index, 0, 10, 10), Color.White)
      batch.end()
    }
  }
}

const RESET_EVENTS = ['deviceLost', 'deviceResetting', 'contentLost', 'deviceReset']

/** Records the contexts of a renderer, and loses the newest on request. */
class ContextMonitor {
  readonly contexts: IDriverContext[] = []
  readonly renderer
  readonly #driverName: GlDriverName
  /** The number of upcoming context creations that fail. */
  failureCount = 0

  constructor(driverName: GlDriverName) {
    this.#driverName = driverName
    this.renderer = createDriverFactory(driverName, (context) => {
      if (this.failureCount-- <= 0) return void this.contexts.push(context)
      context.dispose()
      throw new PlatformException('The driver is still resetting.')
    })
  }

  /** On ANGLE, the loss takes effect at the next swap. */
  loseContext(): void {
    if (this.#driverName === 'system') {
      this.contexts.at(-1).checkLost = () => true
      return
    }
    const egl = loadEglBindings(loadAddon('gl').path, () => koffi)
    egl.eglDestroySurface(egl.eglGetCurrentDisplay(), egl.eglGetCurrentSurface(GL.EGL_DRAW))
  }
}

async function assertSceneIsShown(game: SceneGame): Promise<void> {
  game.runOneFrame()
  const screen = await captureScreenshot(await findWindow())
  assert.deepEqual(
    [5, 15, 25].map((x) => screen.getPixel(x, 5)),
    [
      [255, 0, 0],
      [0, 255, 0],
      [0, 0, 255],
    ],
  )
}

testOnEachDriver('a lost context is replaced, with the events of a simulated loss', async (driverName) => {
  const monitor = new ContextMonitor(driverName)
  using game = new SceneGame({ renderer: monitor.renderer })
  game.runOneFrame()
  game.graphicsDevice.simulateDeviceLoss()
  game.graphicsDevice.restoreDevice()
  assert.deepEqual(game.events.splice(0), RESET_EVENTS)
  game.graphicsDevice.deviceLost.add(() => {
    // A handler may still use the resources of the previous context.
    game.graphicsDevice.setRenderTargets(game.target, new RenderTarget2D(game.graphicsDevice, 8, 8))
    game.graphicsDevice.setRenderTarget(null)
    game.texture.setData([Color.Lime])
  })
  for (const contextCount of [2, 3]) {
    monitor.loseContext()
    game.runOneFrame()
    await assertSceneIsShown(game)
    assert.deepEqual(game.events.splice(0), RESET_EVENTS)
    assert.equal(monitor.contexts.length, contextCount)
  }
})

testOnEachDriver('the device stays lost until a context can be created', async (driverName, t) => {
  t.mock.method(console, 'error', () => {})
  const monitor = new ContextMonitor(driverName)
  using game = new SceneGame({ renderer: monitor.renderer })
  const device = game.graphicsDevice
  game.isFixedTimeStep = false
  game.runOneFrame()
  monitor.failureCount = 1
  monitor.loseContext()
  device.present()
  assert.throws(() => device.getBackBufferData(new Uint32Array(800 * 480)), DeviceLostException)
  for (let frame = 0; frame < 5; frame++) game.runOneFrame()
  assert.deepEqual([device.graphicsDeviceStatus, game.events], [GraphicsDeviceStatus.Lost, ['deviceLost']])

  // Resources that are created without a context are restored too.
  const texture = new Texture2D(device, 1, 1)
  texture.setData([Color.Lime])
  Object.assign(game, { texture, effect: new Effect(device, 'void main() { gl_FragColor = vec4(0, 0, 1, 1); }') })
  for (let frame = 0; frame < 30; frame++) game.runOneFrame()
  assert.deepEqual(game.events, RESET_EVENTS)
  await assertSceneIsShown(game)
})

testOnEachDriver('a game is disposed after a loss without an error, and the next game draws', async (driverName) => {
  const monitor = new ContextMonitor(driverName)
  const lostGame = new SceneGame({ renderer: monitor.renderer })
  lostGame.runOneFrame()
  monitor.loseContext()
  lostGame.graphicsDevice.present()
  lostGame.dispose()
  assert.ok(lostGame.texture.isDisposed && lostGame.effect.isDisposed)
  using game = new SceneGame({ renderer: monitor.renderer })
  await assertSceneIsShown(game)
})

testOnEachDriver('a recorded context loss is replayed in the same frame', async (driverName, t) => {
  const record = join(createDirectoryWithFiles(t), 'loss.rec')
  const monitor = new ContextMonitor(driverName)
  {
    using play = startGame(() => new SceneGame({ renderer: monitor.renderer }), { record })
    play.step(2)
    // An offscreen context never swaps.
    monitor.contexts[0].checkLost = () => true
    play.step(2)
    assert.deepEqual(play.game.events, RESET_EVENTS)
  }
  using replay = await replayGame(SceneGame, record)
  assert.deepEqual(replay.game.events, RESET_EVENTS)
})
