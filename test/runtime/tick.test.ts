import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  FrameworkDispatcher,
  Game,
  GameComponent,
  GraphicsDeviceStatus,
  Keyboard,
  Keys,
  Mouse,
  Random,
  RenderTarget2D,
  TimeSpan,
} from 'cna-run'
import { startGame } from 'cna-run/testing'
import fc from 'fast-check'
import { createRealClockPlatform, createSpyGame, runTicks, STEP_TICKS, spyOn } from '../support/games.ts'

const getTimePairs = (gameTimes) => gameTimes.map((time) => [time.elapsedGameTime.ticks, time.totalGameTime.ticks])

function runSlowTick(game, stepCount) {
  game.platform.advance((stepCount * STEP_TICKS) / 10_000)
  game.tick()
}

test('a tick reads the counter, waits, polls one reused batch, updates and draws', () => {
  using game = createSpyGame()
  game.tick()
  const batches = new Set()
  const pollEvents = game.platform.pollEvents.bind(game.platform)
  game.platform.pollEvents = (batch) => batches.add(batch) && pollEvents(batch)
  for (const method of ['getPerformanceCounter', 'delay', 'pollEvents']) spyOn(game.platform, method, game.log)
  game.log.length = 0
  runTicks(game, 3)
  const expectedOrder = ['getPerformanceCounter', 'delay', 'pollEvents', 'update', 'beginDraw', 'draw', 'endDraw']
  assert.deepEqual([...new Set(game.log)], expectedOrder)
  assert.equal(batches.size, 1)
})

test('after a 5 s stall the catch-up updates total at most 500 ms', () => {
  using game = createSpyGame()
  game.tick()
  game.platform.advance(5000)
  game.tick()
  assert.equal(game.updates.length - 1, Math.floor(5_000_000 / STEP_TICKS))
})

test('a step longer than the 500 ms limit still runs', () => {
  using game = createSpyGame()
  game.targetElapsedTime = TimeSpan.fromSeconds(2)
  runTicks(game, 3)
  assert.equal(game.updates.length, 3)
})

test('the duration of loadContent causes no catch-up updates', () => {
  using game = createSpyGame({ loadContent: (game) => game.platform.advance(3000) })
  game.tick()
  assert.equal(game.updates.length, 1)
})

test('with sleeps that overshoot by up to 1 ms, 60 s produces 3600 updates, each with one draw', () => {
  const random = new Random(1)
  const platform = createRealClockPlatform({ getSleepOvershoot: () => random.nextDouble() })
  using game = createSpyGame({}, { platform })
  while (platform.getMilliseconds() < 60_000) game.tick()
  assert.ok(Math.abs(game.updates.length - 3600) <= 1, `${game.updates.length} updates`)
  assert.equal(game.draws.length, game.updates.length)
  assert.ok(platform.totalSleepTime > 0.93 * 60_000, 'the loop must sleep instead of spinning')
})

test('the wait spins for the maximum recent sleep overshoot, at most 4 ms, and discards that sample after 128 sleeps', () => {
  let overshootMilliseconds = 10
  const platform = createRealClockPlatform({ getSleepOvershoot: () => overshootMilliseconds })
  using game = createSpyGame({}, { platform })
  const measureSpinTime = () => {
    const previousSpinTime = platform.getMilliseconds() - platform.totalSleepTime
    game.tick()
    return platform.getMilliseconds() - platform.totalSleepTime - previousSpinTime
  }
  game.tick()
  overshootMilliseconds = 0
  game.tick()
  assert.equal(Math.round(measureSpinTime()), 4)
  runTicks(game, 5)
  assert.equal(Math.round(measureSpinTime()), 0)
})

/** Creates a game whose `endDraw` blocks until the display's next refresh. */
function createVsyncGame(refreshRate) {
  const platform = createRealClockPlatform({ refreshRate: Math.floor(refreshRate) })
  const periodMilliseconds = 1000 / refreshRate
  return createSpyGame(
    { endDraw: () => platform.advance(periodMilliseconds - (platform.getMilliseconds() % periodMilliseconds)) },
    { platform },
  )
}

test('a variable step under a 240 Hz vsync reports a steady 4.17 ms', () => {
  using game = createVsyncGame(240)
  game.isFixedTimeStep = false
  runTicks(game, 500)
  const durations = game.updates.slice(3).map((time) => time.elapsedGameTime.totalMilliseconds.toFixed(2))
  assert.deepEqual([...new Set(durations)], ['4.17'])
})

for (const refreshRate of [59.94, 60]) {
  test(`a fixed 60 Hz step on a ${refreshRate} Hz vsync does not alternate between no update and two`, () => {
    using game = createVsyncGame(refreshRate)
    runTicks(game, 3000)
    const stepCounts = game.draws.map((time) => time.elapsedGameTime.ticks / STEP_TICKS)
    assert.equal(stepCounts.length, 3000)
    assert.ok(stepCounts.filter((count) => count !== 1).length <= 4)
  })
}

test('an idle variable-step game sleeps even if presenting does not block', () => {
  const platform = createRealClockPlatform()
  using game = createSpyGame({}, { platform })
  game.isFixedTimeStep = false
  runTicks(game, 5)
  platform.totalSleepTime = 0
  runTicks(game, 60)
  assert.ok(platform.totalSleepTime > 950, `slept ${platform.totalSleepTime} ms`)

  game.graphics.synchronizeWithVerticalRetrace = false
  game.graphics.applyChanges()
  platform.totalSleepTime = 0
  runTicks(game, 60)
  assert.equal(platform.totalSleepTime, 0)
})

for (const isFixedTimeStep of [true, false]) {
  test(`the first ${isFixedTimeStep ? 'fixed' : 'variable'} update has zero elapsedGameTime, and totalGameTime excludes the current step`, () => {
    using game = createSpyGame()
    game.isFixedTimeStep = isFixedTimeStep
    runTicks(game, 4)
    assert.deepEqual(getTimePairs(game.updates), [
      [0, 0],
      [STEP_TICKS, 0],
      [STEP_TICKS, STEP_TICKS],
      [STEP_TICKS, 2 * STEP_TICKS],
    ])
  })
}

test("elapsedGameTime in draw is the sum of the tick's update steps", () => {
  using game = createSpyGame()
  game.tick()
  runSlowTick(game, 3)
  assert.deepEqual(getTimePairs(game.draws).at(-1), [3 * STEP_TICKS, 3 * STEP_TICKS])
})

test('isRunningSlowly becomes true at a lag of five steps and false at a lag of zero', () => {
  using game = createSpyGame()
  for (const stepCount of [1, 3, 1, 3, 3, 1, 1, 1, 1, 1, 1]) runSlowTick(game, stepCount)
  const slowFlags = game.draws.map((time) => Number(time.isRunningSlowly))
  assert.deepEqual(slowFlags, [0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 0])
})

test('resetElapsedTime zeroes one variable step, and does nothing to a fixed one', () => {
  using game = createSpyGame()
  game.tick()
  game.resetElapsedTime()
  runSlowTick(game, 2)
  game.isFixedTimeStep = false
  game.tick()
  game.resetElapsedTime()
  runSlowTick(game, 9)
  game.tick()
  assert.deepEqual(
    getTimePairs(game.updates).map(([elapsedTicks]) => elapsedTicks),
    [0, STEP_TICKS, STEP_TICKS, STEP_TICKS, 0, STEP_TICKS],
  )
})

test('targetElapsedTime and inactiveSleepTime are validated, and targetFPS and targetMsFrameTime are consistent', () => {
  using game = createSpyGame()
  assert.throws(() => (game.targetElapsedTime = TimeSpan.Zero), /targetElapsedTime.*at least 1/)
  assert.throws(() => (game.targetElapsedTime = 16), /must be a TimeSpan, not 16/)
  assert.throws(() => (game.inactiveSleepTime = new TimeSpan(-1)), /inactiveSleepTime/)
  game.targetElapsedTime = TimeSpan.fromMilliseconds(Game.fpsToMillisecondsPerFrame(50))
  assert.deepEqual([game.targetFPS, game.targetMsFrameTime], [50, 20])
})

test('with random stalls, totalGameTime equals the elapsed time minus the clamped time', () => {
  const stallsArbitrary = fc.array(fc.integer({ min: 0, max: 8_000_000 }), { minLength: 1, maxLength: 40 })
  const checkProperty = (stallDurations, stepTicks, isFixedTimeStep) => {
    using game = createSpyGame()
    Object.assign(game, { isFixedTimeStep, targetElapsedTime: new TimeSpan(stepTicks) })
    game.tick()
    const initialCounter = game.platform.getPerformanceCounter()
    let clampedTicks = 0
    const getUnconsumedTicks = () =>
      game.platform.getPerformanceCounter() - initialCounter - clampedTicks - game.draws.at(-1).totalGameTime.ticks
    for (const stallTicks of stallDurations) {
      game.platform.advance(stallTicks / 10_000)
      clampedTicks += Math.max(0, getUnconsumedTicks() - 5_000_000)
      game.tick()
      assert.ok(
        getUnconsumedTicks() >= 0 && getUnconsumedTicks() < (isFixedTimeStep ? stepTicks : 1),
        `${getUnconsumedTicks()} TimeSpan ticks unaccounted for`,
      )
    }
    const totalElapsedTicks = game.updates.reduce((total, time) => total + time.elapsedGameTime.ticks, 0)
    assert.equal(totalElapsedTicks, game.draws.at(-1).totalGameTime.ticks)
  }
  fc.assert(fc.property(stallsArbitrary, fc.integer({ min: 20_000, max: 1_000_000 }), fc.boolean(), checkProperty), {
    seed: 11,
  })
})

for (const type of ['quit', 'closeRequested']) {
  test(`${type} exits, and the rest of its batch is still handled`, () => {
    using game = createSpyGame()
    for (const event of [{ type }, { type: 'keyDown', key: Keys.A }, { type: 'mouseWheel', y: 2 }]) {
      game.platform.post(event)
    }
    game.tick()
    assert.deepEqual([game.runApplication, game.draws.length], [false, 0])
    assert.ok(Keyboard.getState().isKeyDown(Keys.A))
    assert.equal(Mouse.getState().scrollWheelValue, 240)
  })
}

test('activated and deactivated are raised only when isActive changes', () => {
  using game = createSpyGame()
  const log = []
  game.activated.add(() => log.push(game.isActive))
  game.deactivated.add(() => log.push(game.isActive))
  for (const type of ['focusLost', 'focusGained', 'focusGained', 'focusLost', 'focusLost']) game.platform.post({ type })
  game.tick()
  assert.deepEqual(log, [true, false])
})

test('Game.update updates the components and then calls FrameworkDispatcher.update', (t) => {
  using game = createSpyGame()
  const log = []
  t.mock.method(FrameworkDispatcher, 'update', () => log.push('dispatcher'))
  game.components.add(Object.assign(new GameComponent(game), { update: () => void log.push('component') }))
  game.tick()
  assert.deepEqual(log, ['component', 'dispatcher'])
})

test('suppressDraw skips one draw, and a false beginDraw skips draw and endDraw', () => {
  using game = createSpyGame({ beginDraw: (game) => (game.updates.length === 3 ? false : undefined) })
  game.suppressDraw()
  runTicks(game, 4)
  assert.deepEqual(['update', 'beginDraw', 'draw', 'endDraw'].map(game.countCalls, game), [4, 3, 2, 2])
})

for (const hasManager of [true, false]) {
  const titleSuffix = hasManager ? 'with a manager' : 'with no manager'

  test(`while the device is lost updates continue and draws are skipped, ${titleSuffix}`, () => {
    using game = createSpyGame({}, { hasManager })
    game.tick()
    game.graphicsDevice.simulateDeviceLoss()
    runTicks(game, 2)
    game.graphicsDevice.restoreDevice()
    game.tick()
    assert.deepEqual([game.updates.length, game.draws.length], [4, 2])
  })

  test(`endDraw presents, and releases the context even if presenting throws, ${titleSuffix}`, () => {
    const bindTarget = ({ graphicsDevice: device, draws }) => {
      if (draws.length === 2) device.setRenderTarget(new RenderTarget2D(device, 4, 4))
    }
    using game = createSpyGame({ draw: bindTarget }, { hasManager })
    const log = []
    for (const method of ['beginFrame', 'present', 'endFrame']) spyOn(game.graphicsDevice.renderer, method, log)
    game.tick()
    assert.throws(() => game.tick(), /Cannot present while render targets are bound/)
    assert.deepEqual(log, ['beginFrame', 'present', 'endFrame', 'beginFrame', 'endFrame'])
  })
}

test('in dev mode F9 simulates device loss and F10 restores the device, and the game receives both keys', () => {
  using play = startGame(Game, { dev: true })
  const { graphicsDevice } = play.game
  play.post({ type: 'keyDown', key: Keys.F9, repeat: true })
  play.step()
  assert.equal(graphicsDevice.graphicsDeviceStatus, GraphicsDeviceStatus.Normal)
  play.keyDown(Keys.F9)
  play.step()
  assert.equal(graphicsDevice.graphicsDeviceStatus, GraphicsDeviceStatus.Lost)
  play.keyDown(Keys.F10)
  play.step()
  assert.equal(graphicsDevice.graphicsDeviceStatus, GraphicsDeviceStatus.Normal)
  assert.deepEqual(Keyboard.getState().getPressedKeys(), [Keys.F9, Keys.F10])
})

test('outside dev mode F9 does not simulate device loss', () => {
  using play = startGame(Game)
  play.keyDown(Keys.F9)
  play.step()
  assert.equal(play.game.graphicsDevice.graphicsDeviceStatus, GraphicsDeviceStatus.Normal)
})
