import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  DepthFormat,
  Game,
  GamePad,
  GraphicsDeviceManager,
  GraphicsProfile,
  HeadlessPlatform,
  IGraphicsDeviceManager,
  IGraphicsDeviceService,
  Keyboard,
  Keys,
  LaunchParameters,
  PlayerIndex,
  PresentationMode,
  PresentInterval,
  SurfaceFormat,
} from 'cna-run'
import { nullRenderer } from '../../renderers/null/index.ts'
import { createSpyGame, HOOK_NAMES, runTicks, spyOn } from '../support/games.ts'

test('games coexist, each reads its own input, and they may be disposed out of order', () => {
  const observedValues = []
  const overrides = { update: () => void observedValues.push(Keyboard.getState().isKeyDown(Keys.A)) }
  const olderGame = createSpyGame(overrides)
  using newerGame = createSpyGame(overrides)
  olderGame.platform.post({ type: 'keyDown', key: Keys.A })
  olderGame.tick()
  newerGame.tick()
  assert.deepEqual(observedValues, [true, false])

  olderGame.dispose()
  newerGame.platform.post({ type: 'keyDown', key: Keys.B })
  newerGame.tick()
  assert.ok(Keyboard.getState().isKeyDown(Keys.B))
})

test('a platform belongs to one game', () => {
  using game = createSpyGame()
  assert.throws(() => new Game({ platform: game.platform }), /already belongs to a game/)
  game.tick()
  assert.equal(game.countCalls('draw'), 1)
})

const throwStepError = () => {
  throw new Error('injected failure')
}
const FAILURE_INJECTORS = {
  capabilities: ({ platform }) => Object.defineProperty(platform, 'capabilities', { get: throwStepError }),
  window: ({ platform }) => Object.assign(platform, { createWindow: throwStepError }),
  renderer: ({ factory }) => Object.assign(factory, { create: throwStepError }),
  device: ({ rendererOverrides }) => Object.assign(rendererOverrides, { setBackBuffer: throwStepError }),
  presentation: ({ rendererOverrides }) => Object.assign(rendererOverrides, { setPresentation: throwStepError }),
  locales: ({ platform }) => Object.defineProperty(platform, 'locales', { get: throwStepError }),
  clock: ({ platform }) => Object.assign(platform, { getPerformanceFrequency: throwStepError }),
}
for (const [step, injectFailure] of Object.entries(FAILURE_INJECTORS)) {
  test(`a constructor failure at the ${step} closes resources in reverse order and restores the current game`, () => {
    const openedResources = ['platform']
    const closedResources = []
    const trackResource = (name, resource) => {
      openedResources.push(name)
      spyOn(resource, 'dispose', closedResources, name)
      return resource
    }
    const platform = new HeadlessPlatform()
    spyOn(platform, 'dispose', closedResources, 'platform')
    const createWindow = platform.createWindow.bind(platform)
    platform.createWindow = (descriptor) => trackResource('window', createWindow(descriptor))
    const rendererOverrides = {}
    const factory = {
      surface: 'pixels',
      create: (window) => trackResource('renderer', Object.assign(nullRenderer.create(window), rendererOverrides)),
    }
    using earlierGame = createSpyGame()
    earlierGame.platform.post({ type: 'keyDown', key: Keys.Z })
    earlierGame.tick()

    injectFailure({ platform, factory, rendererOverrides })
    assert.throws(() => new Game({ platform, renderer: factory }), /injected failure/)
    assert.deepEqual([...new Set(closedResources)], openedResources.reverse())
    assert.ok(Keyboard.getState().isKeyDown(Keys.Z), 'the earlier game is current again')
  })
}

test('an unknown or null backend is rejected with an error that lists the valid names', () => {
  assert.throws(() => new Game({ platform: 'x11' }), /must be one of sdl, headless, not 'x11'/)
  assert.throws(() => new Game({ platform: 'headless', renderer: 'gl' }), /one of opengl, software, null, not 'gl'/)
  assert.throws(() => new Game({ platform: null }), /platform must not be null/)
})

test('capabilities are read once', () => {
  const platform = new HeadlessPlatform()
  const { capabilities } = platform
  let readCount = 0
  Object.defineProperty(platform, 'capabilities', { get: () => ++readCount && capabilities })
  using game = createSpyGame({}, { platform })
  runTicks(game, 3)
  assert.deepEqual(game.platformCapabilities, capabilities)
  assert.equal(readCount, 1)
})

test("the device, window and content exist in a subclass's constructor, and the base constructor calls no hook", () => {
  const platform = new HeadlessPlatform({ locales: ['cs-CZ', 'en'] })
  const calls = []
  class FieldInitializerGame extends Game {
    observedValues = [this.graphicsDevice.viewport.width, this.window.clientBounds.height, this.content.rootDirectory]
    // These subclass fields must not collide with the internals of `Game`.
    clock = 1
    time = 2
    context = 3
    loop = 4
  }
  for (const name of HOOK_NAMES) FieldInitializerGame.prototype[name] = () => calls.push(name)
  const game = new FieldInitializerGame({ platform })
  assert.deepEqual(
    [game.observedValues, game.components.count, game.culture, calls],
    [[800, 480, 'Content'], 0, 'cs-CZ', []],
  )
  game.tick()
  assert.ok(calls.includes('update'))
  game.dispose()
})

test('launch parameters accept the XNA and the Unix forms', () => {
  const parameters = new LaunchParameters(['/level:3', '--map=C:\\a=b', '-fast', 'name=two words', '/level:4', '--'])
  assert.deepEqual(Object.fromEntries(parameters), { level: '3', map: 'C:\\a=b', fast: '', name: 'two words' })
})

test("launch parameters accept Steam's form and absolute paths, and keep the unparsed arguments", () => {
  const paths = ['C:\\My Saves\\a.sav', '/home/me/a=b.sav', '\\\\server\\a.sav']
  const args = [
    '+connect',
    '10.0.0.1:27015',
    '+fast',
    '+gravity',
    '-9.8',
    '+vr',
    '-windowed',
    '+map=a/b',
    ...paths,
    '+end',
  ]
  const parameters = new LaunchParameters(args)
  assert.deepEqual(Object.fromEntries(parameters), {
    connect: '10.0.0.1:27015',
    fast: '',
    gravity: '-9.8',
    vr: '',
    windowed: '',
    map: 'a/b',
    ...Object.fromEntries(paths.map((path) => [path, ''])),
    end: '',
  })
  assert.deepEqual(parameters.arguments, args)
})

test('no gamepad is opened before the first GamePad.getState call', () => {
  const platform = new HeadlessPlatform()
  const log = []
  spyOn(platform, 'openGamepads', log)
  using game = createSpyGame({}, { platform })
  runTicks(game, 3)
  assert.equal(log.length, 0)
  GamePad.getState(PlayerIndex.One)
  assert.ok(log.length > 0)
})

test('GraphicsDeviceManager registers both services, and a second manager or a null game throws', () => {
  using game = createSpyGame()
  assert.equal(game.services.getService(IGraphicsDeviceManager), game.graphics)
  assert.equal(game.services.getService(IGraphicsDeviceService), game.graphics)
  assert.throws(() => new GraphicsDeviceManager(game), /already has a graphics device manager/)
  assert.throws(() => new GraphicsDeviceManager(null), /game must not be null/)
})

test("the manager's defaults are XNA's, and a game with no manager has no depth buffer", () => {
  using game = createSpyGame()
  game.tick()
  const parameters = game.graphicsDevice.presentationParameters
  assert.deepEqual([parameters.backBufferWidth, parameters.backBufferHeight], [800, 480])
  assert.equal(parameters.backBufferFormat, SurfaceFormat.Color)
  assert.equal(parameters.depthStencilFormat, DepthFormat.Depth24)
  assert.equal(parameters.presentationInterval, PresentInterval.One)
  assert.equal(parameters.isFullScreen, false)
  assert.equal(game.graphicsDevice.graphicsProfile, GraphicsProfile.Reach)
  assert.equal(game.graphics.preferredPresentationMode, PresentationMode.Letterbox)

  using gameWithoutManager = createSpyGame({}, { hasManager: false })
  gameWithoutManager.tick()
  assert.equal(gameWithoutManager.graphicsDevice.presentationParameters.depthStencilFormat, DepthFormat.None)
})

test('createDevice and applyChanges reset the same device, raising each event once', () => {
  using game = createSpyGame()
  const device = game.graphicsDevice
  const log = []
  for (const name of ['preparingDeviceSettings', 'deviceResetting', 'deviceReset', 'deviceCreated']) {
    game.graphics[name].add(() => log.push(name))
  }
  game.tick()
  assert.deepEqual(log.splice(0), ['preparingDeviceSettings', 'deviceResetting', 'deviceReset', 'deviceCreated'])
  game.graphics.preferredBackBufferWidth = 320
  game.graphics.graphicsProfile = GraphicsProfile.HiDef
  game.graphics.applyChanges()
  assert.deepEqual(log, ['preparingDeviceSettings', 'deviceResetting', 'deviceReset'])
  assert.equal(game.graphicsDevice, device)
  assert.deepEqual([device.viewport.width, device.graphicsProfile], [320, GraphicsProfile.HiDef])
})

test('vsync is independent of the fixed step, and PresentInterval.Two is set through preparingDeviceSettings', () => {
  using game = createSpyGame()
  game.graphics.synchronizeWithVerticalRetrace = false
  game.tick()
  assert.equal(game.graphicsDevice.presentationParameters.presentationInterval, PresentInterval.Immediate)
  assert.equal(game.isFixedTimeStep, true)
  game.graphics.preparingDeviceSettings.add((_, { graphicsDeviceInformation }) => {
    graphicsDeviceInformation.presentationParameters.presentationInterval = PresentInterval.Two
  })
  game.graphics.applyChanges()
  assert.equal(game.graphicsDevice.presentationParameters.presentationInterval, PresentInterval.Two)
})

test('if the platform ignores toggleFullScreen, nothing throws and isFullScreen is true', () => {
  using game = createSpyGame()
  game.platform.window.setFullScreen = () => {}
  game.graphics.toggleFullScreen()
  game.tick()
  assert.ok(game.graphics.isFullScreen && game.graphicsDevice.presentationParameters.isFullScreen)
  assert.equal(game.window.clientBounds.width, 800)
})

test('invalid settings throw a descriptive error and leave the device unchanged', () => {
  using game = createSpyGame()
  game.tick()
  assert.throws(() => (game.graphics.preferredBackBufferWidth = 0), /preferredBackBufferWidth must be a whole number/)
  game.graphics.preferredBackBufferWidth = 1_000_000
  assert.throws(() => game.graphics.applyChanges(), /1000000/)
  game.tick()
  assert.deepEqual([game.graphicsDevice.viewport.width, game.window.clientBounds.width], [800, 800])
})
