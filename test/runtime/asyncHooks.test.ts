import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setImmediate as yieldToEventLoop } from 'node:timers/promises'
import { DrawableGameComponent, Game, GameComponent, GraphicsDeviceManager, StorageDevice } from 'cna-run'
import { startGame } from 'cna-run/testing'
import { createSpyGame } from '../support/games.ts'

const EXPECTED_ORDER = [
  ...['onExiting', 'exiting', 'endRun', 'onDispose', 'component.unloadContent', 'component.onDispose'],
  ...['component.dispose', 'unloadContent', 'disposed'],
]

/** Every hook is `async`, and accesses the game after its `await`. */
class AsyncGame extends Game {
  graphics = new GraphicsDeviceManager(this)
  log = []

  constructor(options) {
    super(options)
    this.exiting.add(() => this.runAsyncHook('exiting'))
    this.disposed.add(() => this.runAsyncHook('disposed'))
    const unloadContent = () => this.runAsyncHook('component.unloadContent')
    const onDispose = () => this.runAsyncHook('component.onDispose')
    this.components.add(Object.assign(new DrawableGameComponent(this), { unloadContent }))
    this.components.add(Object.assign(new GameComponent(this), { onDispose }))
    this.components.add({ initialize() {}, dispose: () => this.runAsyncHook('component.dispose') })
  }

  async runAsyncHook(name) {
    await yieldToEventLoop()
    assert.equal(this.graphicsDevice.isDisposed, false)
    this.log.push(name)
  }

  async onExiting(sender, args) {
    await this.runAsyncHook('onExiting')
    super.onExiting(sender, args)
  }

  async onDispose() {
    await this.runAsyncHook('onDispose')
    super.onDispose()
  }

  endRun = () => this.runAsyncHook('endRun')
  unloadContent = () => this.runAsyncHook('unloadContent')
}

test('run and disposeAsync await each async hook before the next step', async () => {
  const game = new AsyncGame({ platform: 'headless' })
  {
    await using scopedGame = game
    scopedGame.exit()
    await scopedGame.run()
    assert.deepEqual(game.log, EXPECTED_ORDER.slice(0, 3))
  }
  assert.deepEqual([game.log, game.platform.isDisposed], [EXPECTED_ORDER, true])
})

test('a synchronous dispose finishes after the async hooks, and no tick runs meanwhile', async () => {
  const game = new AsyncGame({ platform: 'headless' })
  game.tick()
  game.dispose()
  assert.throws(() => game.tick(), /has been disposed/)
  await game.disposeAsync()
  assert.deepEqual([game.log, game.platform.isDisposed], [EXPECTED_ORDER.slice(3), true])
})

test('disposeAsync awaits an async override of dispose', async () => {
  class AsyncDisposeGame extends AsyncGame {
    async dispose() {
      await this.runAsyncHook('dispose')
      super.dispose()
    }
  }
  const game = new AsyncDisposeGame({ platform: 'headless' })
  game.tick()
  await game.disposeAsync()
  assert.deepEqual(game.log, ['dispose', ...EXPECTED_ORDER.slice(3)])
})

for (const shutdownMethod of ['disposeAsync', 'dispose', 'exit']) {
  test(`the test kit awaits async hooks after ${shutdownMethod}, and static APIs in a hook resolve to the hook's game`, async () => {
    class SavingGame extends AsyncGame {
      container = StorageDevice.openContainer('Saves')
      async runAsyncHook(name) {
        await super.runAsyncHook(name)
        assert.equal(StorageDevice.openContainer('Saves').path, this.container.path)
      }
    }
    const play = startGame(SavingGame)
    using _newerGame = startGame(Game)
    if (shutdownMethod === 'dispose') play.dispose()
    if (shutdownMethod === 'exit') {
      play.close()
      await play.stepAsync()
      assert.deepEqual(play.game.log, EXPECTED_ORDER.slice(0, 3))
    }
    await play[Symbol.asyncDispose]()
    assert.deepEqual([play.game.log, play.platform.isDisposed], [EXPECTED_ORDER, true])
  })
}

test('a hook that rejects fails the run or the disposal, and the later disposal steps still run', async (t) => {
  t.mock.method(console, 'error', () => {})
  const game = createSpyGame({
    onExiting: () => Promise.reject(new Error('first')),
    unloadContent: () => Promise.reject(new Error('second')),
  })
  game.exit()
  await assert.rejects(game.run(), /first/)
  await assert.rejects(game.disposeAsync(), /second/)
  assert.equal(game.platform.isDisposed, true)
})

test('a hook that never settles is abandoned after 10 s, with an error that names the hook', async (t) => {
  t.mock.timers.enable({ apis: ['setTimeout'] })
  const game = createSpyGame({ unloadContent: () => new Promise(() => {}) })
  game.tick()
  const disposalPromise = game.disposeAsync()
  t.mock.timers.tick(9999)
  assert.equal(game.platform.isDisposed, false)
  t.mock.timers.tick(1)
  await assert.rejects(disposalPromise, /SpyGame.unloadContent did not settle within the timeout of 10 s/)
  assert.equal(game.platform.isDisposed, true)
})

test('after a failed start, disposal throws no second error', async (t) => {
  t.mock.method(console, 'error', () => {})
  using game = createSpyGame({
    loadContent: () => assert.fail('cause'),
    unloadContent: (game) => game.target.dispose(),
  })
  await assert.rejects(game.run(), /cause/)
})

test('disposal during loadContent ignores a TypeError from an unassigned field, but no other error', () => {
  const startLoading = (unloadContent) => {
    const game = createSpyGame({ loadContent: () => new Promise(() => {}), unloadContent })
    assert.throws(() => game.tick(), /has not finished/)
    return game
  }
  startLoading((game) => game.target.dispose()).dispose()
  assert.throws(() => startLoading(() => assert.fail('disk full')).dispose(), /disk full/)
})
