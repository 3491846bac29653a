import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { test } from 'node:test'
import {
  DrawableGameComponent,
  Game,
  GameComponent,
  GameEvent,
  IGraphicsDeviceManager,
  IGraphicsDeviceService,
  Texture2D,
  TimeSpan,
} from 'cna-run'
import { createRealClockPlatform, createSpyGame, HOOK_NAMES, spyOn } from '../support/games.ts'

test('Game.run resolves without calling unloadContent or disposing the device', async () => {
  using game = createSpyGame({ update: (game) => game.exit() })
  await game.run()
  assert.deepEqual([game.countCalls('unloadContent'), game.graphicsDevice.isDisposed], [0, false])
})

test('dispose releases the game first, then the device, the renderer, the window and the platform', () => {
  const game = createSpyGame()
  const { log, graphicsDevice: device } = game
  game.components.add(Object.assign(new DrawableGameComponent(game), { unloadContent: () => log.push('component') }))
  game.tick()
  spyOn(game.content, 'dispose', log, 'content')
  game.graphics.disposed.add(() => log.push('manager'))
  game.disposed.add(() => log.push('disposed'))
  device.disposing.add(() => log.push('device'))
  new Texture2D(device, 1, 1).disposing.add(() => log.push('texture'))
  spyOn(device.renderer, 'dispose', log, 'renderer')
  spyOn(game.platform.window, 'dispose', log, 'window')
  spyOn(game.platform, 'dispose', log, 'platform')
  log.length = 0
  game.dispose()
  assert.deepEqual(
    [...new Set(log)].join(' '),
    'component content unloadContent manager disposed device texture renderer window platform',
  )
})

test('during unloadContent the device services are unregistered, load throws and unload does not throw', () => {
  const game = createSpyGame({
    unloadContent({ services, content }) {
      assert.equal(services.getService(IGraphicsDeviceManager) ?? services.getService(IGraphicsDeviceService), null)
      assert.throws(() => content.load(Texture2D, 'hero'), /disposed/)
      content.unload()
    },
  })
  game.tick()
  game.dispose()
  assert.equal(game.countCalls('unloadContent'), 1)
})

test('onDispose runs once, and the base release steps run even if it does not call super.onDispose', () => {
  const log = []
  class OnDisposeGame extends Game {
    unloadContent = () => log.push('unloadContent')
    onDispose() {
      log.push('before')
      if (log.length === 1) super.onDispose()
      log.push('after')
    }
  }
  for (const _ of [1, 2]) {
    using game = new OnDisposeGame({ platform: 'headless' })
    game.tick()
    game.dispose()
  }
  assert.deepEqual(log, ['before', 'unloadContent', 'after', 'before', 'after', 'unloadContent'])
})

test('a second dispose raises disposed again and repeats nothing else', () => {
  const game = createSpyGame()
  game.tick()
  game.disposed.add(() => game.log.push('disposed'))
  game.graphics.deviceDisposing.add(() => game.log.push('deviceDisposing'))
  game.dispose()
  game.dispose()
  game.graphics.dispose()
  assert.deepEqual(['disposed', 'deviceDisposing', 'unloadContent'].map(game.countCalls, game), [2, 1, 1])
})

test('running or ticking a disposed game throws', async (t) => {
  t.mock.method(console, 'error', () => {})
  const game = createSpyGame()
  game.dispose()
  assert.throws(() => game.tick(), /has been disposed/)
  assert.throws(() => game.runOneFrame(), /has been disposed/)
  await assert.rejects(game.run(), /has been disposed/)
  assert.deepEqual(game.log, [], 'a game that never started has nothing to unload')
})

for (const hook of HOOK_NAMES.filter((name) => name !== 'unloadContent')) {
  test(`after a dispose from ${hook} nothing more runs or is presented, and the run resolves`, async () => {
    const exitOnSecondUpdate = (game) => void (game.updates.length > 1 && game.exit())
    const game = createSpyGame({ update: exitOnSecondUpdate, [hook]: (game) => game.dispose() })
    game.disposed.add(() => {
      game.log.length = 0
      spyOn(game.graphicsDevice.renderer, 'present', game.log)
    })
    game.components.add(Object.assign(new GameComponent(game), { update: () => void game.log.push('component') }))
    await game.run()
    assert.deepEqual(game.log, [])
  })
}

for (const [owner, name] of [
  ['graphics', 'preparingDeviceSettings'],
  ['graphics', 'deviceReset'],
  ['graphics', 'deviceCreated'],
  ['window', 'clientSizeChanged'],
  ['window', 'textInput'],
  ['window', 'fileDrop'],
]) {
  test(`after a dispose from a handler of ${name} no other event is raised, and the run resolves`, async () => {
    const game = createSpyGame()
    const { graphics, window, platform } = game
    graphics.preferredBackBufferWidth = 300
    platform.post({ type: 'textInput', text: 'ab' })
    platform.post({ type: 'drop', files: ['a'], texts: ['b'] })
    const eventsAfterDispose = []
    const events = [
      graphics.deviceReset,
      graphics.deviceCreated,
      window.orientationChanged,
      window.textInput,
      window.textDrop,
    ]
    for (const [index, event] of events.entries())
      event.add(() => platform.isDisposed && eventsAfterDispose.push(index))
    game[owner][name].add(() => game.dispose())
    await game.run()
    assert.deepEqual([eventsAfterDispose, game.countCalls('update'), platform.isDisposed], [[], 0, true])
  })
}

test('a dispose between ticks resolves run without waiting for targetElapsedTime', async () => {
  const game = createSpyGame({}, { platform: createRealClockPlatform() })
  game.targetElapsedTime = TimeSpan.fromHours(1)
  const runPromise = game.run()
  game.dispose()
  await runPromise
  assert.equal(game.countCalls('update'), 0)
})

test('an event calls a snapshot of its handlers', () => {
  const event = new GameEvent()
  const log = []
  event.add(() => {
    unsubscribe()
    event.add(() => log.push('added'))
  })
  const unsubscribe = event.add(() => log.push('removed'))
  event.raise(null, {})
  assert.deepEqual(log, ['removed'])
  event.raise(null, {})
  assert.deepEqual(log, ['removed', 'added'])
})

test('disposal skips no component when they remove each other, and a handler that disposes does not recurse', () => {
  const game = createSpyGame({ unloadContent: (game) => game.dispose() })
  let disposedCount = 0
  for (const _ of [1, 2, 3]) {
    const component = new GameComponent(game)
    component.disposed.add(() => ++disposedCount && game.components.clear())
    game.components.add(component)
  }
  game.disposed.add(() => game.log.push('disposed') && game.dispose())
  game.tick()
  game.dispose()
  assert.deepEqual([disposedCount, game.countCalls('disposed')], [3, 1])
})

test('a disposal step that throws does not skip later steps, and the errors are aggregated', (t) => {
  const game = createSpyGame({ unloadContent: () => assert.fail('second') })
  game.components.add({ initialize() {}, dispose: () => assert.fail('first') })
  game.disposed.add(() => assert.fail('third'))
  const disposeMock = t.mock.method(game.platform, 'dispose')
  game.tick()
  assert.throws(
    () => game.dispose(),
    (error) =>
      error instanceof AggregateError && error.errors.map(({ message }) => message).join() === 'first,second,third',
  )
  assert.deepEqual([disposeMock.mock.callCount(), game.countCalls('unloadContent')], [1, 1])
})

test('unloadContent runs once with no manager, and once if the manager is disposed first', () => {
  for (const hasManager of [false, true]) {
    const game = createSpyGame({}, { hasManager })
    game.tick()
    game.graphics?.dispose()
    game.dispose()
    assert.equal(game.countCalls('unloadContent'), 1)
  }
})

test('a component that outlives its game retains no event handler of the game', () => {
  const game = createSpyGame()
  const component = { initialize() {}, update() {}, updateOrderChanged: new GameEvent() }
  game.components.add(component)
  game.tick()
  assert.equal(component.updateOrderChanged.count, 1)
  game.dispose()
  assert.equal(component.updateOrderChanged.count, 0)
})

test('1000 games leak no handles and no heap memory', () => {
  const script = `
    import { Color, Game, GraphicsDeviceManager, Keyboard, SpriteBatch, Texture2D, Vector2 } from 'cna-run'
    class MinimalGame extends Game {
      graphics = new GraphicsDeviceManager(this)
      draw() {
        Keyboard.getState()
        const batch = new SpriteBatch(this.graphicsDevice)
        batch.begin()
        batch.draw(new Texture2D(this.graphicsDevice, 8, 8), Vector2.Zero, Color.White)
        batch.end()
        this.exit()
      }
    }
    async function measureHeapAfterGames(gameCount) {
      for (let i = 0; i < gameCount; i++) {
        const game = new MinimalGame({ platform: 'headless' })
        await game.run()
        game.dispose()
      }
      // Weak references and array buffers are released over several event loop iterations and garbage collections.
      let minBytes = Infinity
      for (let i = 0; i < 8; i++) {
        await new Promise(setImmediate)
        gc()
        minBytes = Math.min(minBytes, process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers)
      }
      return minBytes
    }
    const initialHandles = process.getActiveResourcesInfo()
    const baselineBytes = await measureHeapAfterGames(1000)
    const growthBytes = (await measureHeapAfterGames(1000)) - baselineBytes
    const handles = process.getActiveResourcesInfo().filter((name) => name !== 'Immediate' && !initialHandles.includes(name))
    console.log(JSON.stringify({ growthBytes, handles }))`
  // `--jitless` prevents JIT-compiled code from counting as heap growth.
  const output = execFileSync(process.execPath, ['--expose-gc', '--jitless', '--input-type=module', '--eval', script], {
    cwd: new URL('../..', import.meta.url),
  })
  const { growthBytes, handles } = JSON.parse(output)
  assert.deepEqual(handles, [])
  assert.ok(growthBytes < 300_000, `the heap grew by ${growthBytes} bytes`)
})
