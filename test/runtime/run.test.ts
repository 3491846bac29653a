import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setImmediate as yieldToEventLoop } from 'node:timers/promises'
import { runInNewContext } from 'node:vm'
import {
  DrawableGameComponent,
  Game,
  GameEvent,
  HeadlessPlatform,
  IGraphicsDeviceService,
  NoAudioHardwareException,
  TimeSpan,
} from 'cna-run'
import { createRealClockPlatform, createSpyGame, HOOK_NAMES, runTicks, STEP_TICKS } from '../support/games.ts'

const createExitOverrides = (updateCount) => ({
  update: (game) => void (game.updates.length === updateCount && game.exit()),
})
const TICK_HOOKS = ['update', 'beginDraw', 'draw', 'endDraw']

function createDeferred() {
  let resolvePromise: () => void
  const promise = new Promise<void>((resolve) => {
    resolvePromise = resolve
  })
  return { promise, resolvePromise }
}

test('run calls the hooks in order', async () => {
  using game = createSpyGame(createExitOverrides(2))
  game.graphics.deviceCreated.add(() => game.log.push('deviceCreated'))
  game.components.add({ initialize: () => void game.log.push('component') })
  game.exiting.add(() => game.log.push('exiting'))
  await game.run()
  assert.deepEqual(game.log, [
    ...['deviceCreated', 'initialize', 'component', 'loadContent', 'beginRun', 'onActivated'],
    ...[...TICK_HOOKS, 'update', 'onExiting', 'exiting', 'endRun'],
  ])
})

test('loadContent waits for a device service that has no device yet', () => {
  using game = createSpyGame({}, { hasManager: false })
  const service = { graphicsDevice: null, deviceCreated: new GameEvent(), deviceDisposing: new GameEvent() }
  game.services.addService(IGraphicsDeviceService, service)
  const component = Object.assign(new DrawableGameComponent(game), {
    loadContent: () => void game.log.push('component.loadContent'),
  })
  game.components.add(component)
  game.tick()
  assert.equal(game.countCalls('loadContent') + game.countCalls('component.loadContent'), 0)
  service.graphicsDevice = game.graphicsDevice
  service.deviceCreated.raise(service, {})
  service.deviceCreated.raise(service, {})
  assert.deepEqual([game.countCalls('loadContent'), game.countCalls('component.loadContent')], [1, 1])
})

test('each failed run raises unhandledError and awaits its handlers, whose errors do not replace the first', async (t) => {
  const errorMock = t.mock.method(console, 'error', () => {})
  const [error, handlerError] = [new Error('update'), new Error('handler')]
  using game = createSpyGame({
    update() {
      throw error
    },
  })
  const received = []
  game.unhandledError.add((_sender, args) => {
    throw args.error
  })
  game.unhandledError.add(() => Promise.reject(handlerError))
  game.unhandledError.add(async (_sender, args) => {
    await new Promise(setImmediate)
    received.push(args.error)
  })
  await assert.rejects(game.run(), (thrown) => thrown === error)
  assert.deepEqual(received, [error])
  assert.deepEqual(
    errorMock.mock.calls.map(({ arguments: [logged] }) => logged.cause ?? logged),
    [error, handlerError],
  )
  await assert.rejects(game.run(), (thrown) => thrown === error)
  assert.deepEqual(received, [error, error])
})

for (const hook of HOOK_NAMES.filter((name) => name !== 'unloadContent')) {
  test(`an error in ${hook} is logged and rejects the run, and the game is still fully disposed`, async (t) => {
    const errorMock = t.mock.method(console, 'error', () => {})
    const error = new Error(hook)
    const game = createSpyGame({
      ...createExitOverrides(2),
      [hook]() {
        throw error
      },
    })
    const disposeMock = t.mock.method(game.platform, 'dispose')
    await assert.rejects(game.run(), error)
    assert.deepEqual(
      errorMock.mock.calls.map((call) => call.arguments),
      [[error]],
    )
    assert.equal(game.log.at(-1), hook)
    game.dispose()
    assert.equal(game.countCalls('unloadContent'), hook === 'initialize' ? 0 : 1)
    assert.ok(game.graphicsDevice.isDisposed)
    assert.equal(disposeMock.mock.callCount(), 1)
  })
}

test('a game whose loadContent failed never ticks', () => {
  using game = createSpyGame({ loadContent: () => assert.fail('load failed') })
  assert.throws(() => game.tick(), /load failed/)
  assert.throws(() => game.tick(), /load failed/)
  assert.deepEqual([game.countCalls('loadContent'), game.countCalls('update')], [1, 0])
})

test('showMissingRequirementMessage can suppress the error that ends a run', async () => {
  using game = createSpyGame({
    loadContent() {
      throw new NoAudioHardwareException('no audio device')
    },
  })
  game.showMissingRequirementMessage = (error) => game.log.push(error.message) > 0
  await game.run()
  assert.equal(game.log.at(-1), 'no audio device')
})

test('tick blocks until the next step', () => {
  using game = createSpyGame()
  runTicks(game, 3)
  assert.equal(game.platform.getPerformanceCounter(), 3 * STEP_TICKS)
})

test('the event loop runs between the ticks of a run', async () => {
  let iterationCount = 0
  const observedCounts = []
  using game = createSpyGame({
    update(game) {
      observedCounts.push(iterationCount)
      setImmediate(() => iterationCount++)
      if (observedCounts.length === 4) game.exit()
    },
  })
  await game.run()
  assert.deepEqual(observedCounts, [0, 1, 2, 3])
})

test('run uses a timer for all but the end of each wait, and sleeps longer while inactive', async (t) => {
  const platform = createRealClockPlatform()
  const timerDelays = []
  t.mock.method(globalThis, 'setTimeout', (callback, milliseconds) => {
    timerDelays.push(milliseconds)
    platform.advance(milliseconds)
    setImmediate(callback)
  })
  using game = createSpyGame(
    {
      draw: (game) =>
        void (game.draws.length === 3 ? platform.post({ type: 'focusLost' }) : timerDelays.length > 5 && game.exit()),
    },
    { platform },
  )
  await game.run()
  assert.deepEqual(timerDelays, [15, 15, 15, 15, 20, 20])
  assert.ok(platform.totalSleepTime < 4 * 2, `blocked for ${platform.totalSleepTime} ms in four frames`)
})

test('a virtual clock ignores inactiveSleepTime', async () => {
  using game = createSpyGame(createExitOverrides(5))
  game.inactiveSleepTime = TimeSpan.fromHours(1)
  game.platform.post({ type: 'focusLost' })
  await game.run()
  assert.equal(game.platform.getPerformanceCounter(), 5 * STEP_TICKS)
})

test('run awaits an async loadContent, and the synchronous entry points throw meanwhile', async () => {
  const { promise, resolvePromise } = createDeferred()
  using game = createSpyGame({ ...createExitOverrides(1), loadContent: () => promise })
  const runPromise = game.run()
  await yieldToEventLoop()
  assert.throws(() => game.tick(), /Game.tick: the async loadContent has not finished/)
  assert.throws(() => game.runOneFrame(), /Game.runOneFrame: the async loadContent/)
  assert.equal(game.log.at(-1), 'loadContent')
  resolvePromise()
  await runPromise
  assert.equal(game.countCalls('update'), 1)
})

test('an async loadContent that fails rejects the run', async (t) => {
  t.mock.method(console, 'error', () => {})
  using game = createSpyGame({ loadContent: () => Promise.reject(new Error('no level')) })
  await assert.rejects(game.run(), /no level/)
  assert.equal(game.countCalls('beginRun'), 0)
})

test('closing the window ends a run that is still loading, without calling hooks that depend on the content', async () => {
  using game = createSpyGame({ loadContent: () => createDeferred().promise }, { platform: createRealClockPlatform() })
  game.platform.post({ type: 'closeRequested' })
  await game.run()
  assert.deepEqual(game.log, ['initialize', 'loadContent', 'onExiting'])
})

test("a loadContent that returns another realm's promise, as under Jest, is awaited too", async () => {
  using game = createSpyGame({ loadContent: () => runInNewContext('Promise.resolve()'), update: (game) => game.exit() })
  assert.throws(() => game.tick(), /has not finished/)
  await game.run()
  assert.equal(game.countCalls('update'), 1)
})

for (const hook of ['initialize', 'update', 'draw']) {
  test(`an async ${hook} throws an error that names the hook`, () => {
    class AsyncHookGame extends Game {
      async [hook]() {}
    }
    using game = new AsyncHookGame({ platform: 'headless' })
    assert.throws(() => game.tick(), new RegExp(`AsyncHookGame.${hook} must not be async`))

    class AsyncHookComponent extends DrawableGameComponent {
      async [hook]() {}
    }
    using otherGame = createSpyGame()
    otherGame.components.add(new AsyncHookComponent(otherGame))
    assert.throws(() => otherGame.tick(), new RegExp(`AsyncHookComponent.${hook} must not be async`))
  })
}

test('runOneFrame initialises once and does not call beginRun, onActivated or endRun', () => {
  using game = createSpyGame()
  game.runOneFrame()
  game.runOneFrame()
  assert.deepEqual(game.log, ['initialize', 'loadContent', ...TICK_HOOKS, ...TICK_HOOKS])
  assert.equal(game.isActive, false)
})

test("exit skips the tick's draw but not its remaining updates", () => {
  using game = createSpyGame(createExitOverrides(2))
  game.tick()
  game.platform.advance(51)
  game.tick()
  assert.deepEqual([game.updates.length, game.draws.length, game.runApplication], [4, 1, false])
})

test('after an exit before run every hook runs with no tick, and run does not reset runApplication', async () => {
  using game = createSpyGame()
  game.exit()
  await game.run()
  assert.deepEqual(game.log, ['initialize', 'loadContent', 'beginRun', 'onActivated', 'onExiting', 'endRun'])
  await game.run()
  assert.deepEqual(game.log.slice(6), ['beginRun', 'onExiting', 'endRun'])
})

test('after an exit from draw, the first tick of a later run draws nothing', async () => {
  using game = createSpyGame({ draw: (game) => game.exit() })
  await game.run()
  game.runApplication = true
  await game.run()
  assert.deepEqual([game.updates.length, game.draws.length], [3, 2])
})

test('a game cannot be run twice concurrently', async (t) => {
  t.mock.method(console, 'error', () => {})
  using game = createSpyGame(createExitOverrides(2))
  const firstRun = game.run()
  await assert.rejects(game.run(), /already running/)
  await firstRun
  assert.equal(game.countCalls('endRun'), 1)
})

function createMobileGame(overrides = {}) {
  return createSpyGame(overrides, { platform: new HeadlessPlatform({ mobileLifecycle: true }) })
}

test('entering the background suspends a mobile game, and resuming runs no catch-up updates', () => {
  using game = createMobileGame()
  game.platform.post({ type: 'focusGained' })
  game.platform.post({ type: 'willEnterBackground' })
  game.tick()
  const initialCounter = game.platform.getPerformanceCounter()
  runTicks(game, 100)
  assert.equal(game.platform.getPerformanceCounter() - initialCounter, 100 * 160_000)
  assert.deepEqual([game.updates.length, game.isActive], [1, false])
  game.platform.post({ type: 'didEnterForeground' })
  runTicks(game, 2)
  assert.deepEqual([game.updates.length, game.isActive], [2, true])
})

test('terminating exits a suspended game through onExiting', async () => {
  using game = createMobileGame({ draw: (game) => game.platform.post({ type: 'terminating' }) })
  game.platform.post({ type: 'willEnterBackground' })
  await game.run()
  assert.deepEqual(game.log.slice(-2), ['onExiting', 'endRun'])
})

test('a desktop platform ignores the mobile lifecycle', () => {
  using game = createSpyGame()
  game.platform.post({ type: 'willEnterBackground' })
  runTicks(game, 3)
  assert.equal(game.updates.length, 3)
})

function runWithFrameCallback(game) {
  let callback: () => void
  const runPromise = game.run((frameCallback) => {
    callback = frameCallback
  })
  const runFrame = (milliseconds) => {
    game.platform.advance(milliseconds)
    callback()
  }
  return { runPromise, runFrame }
}

test('with requestFrame, run never sleeps, draws only after an update, and catches up at most 250 ms', async () => {
  using game = createSpyGame()
  game.platform.delay = () => assert.fail('platform.delay was called')
  const { runPromise, runFrame } = runWithFrameCallback(game)
  runFrame(0)
  runFrame(10)
  assert.deepEqual([game.updates.length, game.draws.length], [0, 0])
  runFrame(10)
  assert.deepEqual([game.updates[0].elapsedGameTime.ticks, game.draws.length], [0, 1])
  runFrame(5000)
  assert.deepEqual([game.updates.length, game.draws.length], [15, 2])
  game.platform.post({ type: 'quit' })
  runFrame(0)
  await runPromise
  assert.equal(game.log.at(-1), 'endRun')
})

test('with requestFrame, run supports a variable step and stops on an error', async (t) => {
  t.mock.method(console, 'error', () => {})
  using game = createSpyGame({ draw: (game) => assert.ok(game.draws.length < 3, 'third draw') })
  game.isFixedTimeStep = false
  const { runPromise, runFrame } = runWithFrameCallback(game)
  for (const milliseconds of [0, 3, 7]) runFrame(milliseconds)
  await assert.rejects(runPromise, /third draw/)
  assert.deepEqual(
    game.updates.map((time) => time.elapsedGameTime.totalMilliseconds),
    [0, 3, 7],
  )
})
