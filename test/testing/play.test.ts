import assert from 'node:assert/strict'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import {
  AudioChannels,
  ButtonState,
  Buttons,
  Color,
  Game,
  GamePad,
  Keyboard,
  Keys,
  Mouse,
  PlayerIndex,
  Random,
  Rectangle,
  SoundEffect,
  SpriteBatch,
  StorageDevice,
  Texture2D,
  TimeSpan,
  TouchPanel,
} from 'cna-run'
import { startGame } from 'cna-run/testing'
import { decodeImage } from '../support/codecs.ts'
import { createDirectoryWithFiles } from '../support/command.ts'

class CounterGame extends Game {
  updateCount = 0
  randomValues = [Math.random(), new Random().next()]
  boxWidth = 10

  loadContent() {
    this.batch = new SpriteBatch(this.graphicsDevice)
    this.whiteTexture = new Texture2D(this.graphicsDevice, 1, 1)
    this.whiteTexture.setData([Color.White])
  }

  update(time) {
    this.updateCount++
    this.randomValues.push(Math.random())
    super.update(time)
  }

  draw() {
    this.graphicsDevice.clear(Color.Black)
    this.batch.begin()
    this.batch.draw(this.whiteTexture, new Rectangle(0, 0, this.boxWidth, 10), Color.Lime)
    this.batch.end()
  }
}

test('slowFrame, step, stepFor and stepUntil run the expected number of updates', () => {
  using play = startGame(CounterGame)
  play.slowFrame(101)
  assert.equal(play.game.updateCount, 6)
  play.step(4)
  play.stepFor(1000)
  play.stepFor(TimeSpan.fromSeconds(0.5))
  assert.deepEqual([play.frame, play.game.updateCount], [95, 100])
  assert.equal(
    play.stepUntil((game) => game.updateCount === 107),
    7,
  )
  assert.throws(() => play.stepUntil(() => false, 5), /still false after 5 frames/)
})

test('the transcript records every hook of a run, and steps after the exit do nothing', () => {
  const play = startGame(CounterGame)
  play.step()
  play.close()
  play.step(5)
  assert.throws(() => play.stepUntil(() => false), /when the game exited/)
  play.dispose()
  assert.equal(
    play.transcript.join(' '),
    'initialize loadContent beginRun onActivated update beginDraw draw endDraw update onExiting endRun unloadContent',
  )
})

test('an async loadContent is awaited through play.loaded, which rejects if loadContent throws', async () => {
  class AsyncLoadGame extends Game {
    async loadContent() {
      if (this.launchParameters.has('fail')) throw new Error('no level')
    }
  }
  using play = startGame(AsyncLoadGame)
  assert.throws(() => play.step(), /await play.loaded/)
  await play.loaded
  play.step()
  assert.ok(play.game.isActive)

  using failingPlay = startGame(AsyncLoadGame, { launchParameters: ['--fail'] })
  await assert.rejects(failingPlay.loaded, /no level/)
  assert.throws(() => failingPlay.step(), /no level/)
})

test('no frame runs after an exit between frames, as in Game.run', () => {
  using play = startGame(CounterGame)
  play.step()
  play.game.exit()
  play.step()
  assert.deepEqual([play.game.updateCount, play.frame, play.hasExited], [1, 1, true])
})

test('stepUntilAsync completes a loading screen, and stepUntil rejects an async condition', async () => {
  class LoadingScreenGame extends Game {
    update() {
      this.loadingPromise ??= this.content.loadAsync(Texture2D, 'hero').then((hero) => (this.hero = hero))
    }
  }
  using play = startGame(LoadingScreenGame, { directory: new URL('../../samples/minimal', import.meta.url).href })
  assert.equal(await play.stepUntilAsync((game) => game.hero), 2)
  await assert.rejects(
    play.stepUntilAsync(async () => false, 3),
    /still false after 3 frames/,
  )
  assert.throws(() => play.stepUntil(async () => false), /stepUntilAsync/)
})

test("an async continuation stays in its game's scope while a newer game exists", async () => {
  class AwaitingGame extends Game {
    async loadContent() {
      await null
      this.randomValue = Math.random()
      using container = StorageDevice.openContainer('saves')
      this.foundSave = container.fileExists('a')
      container.createFile('a', new Uint8Array(1))
    }
  }
  using firstPlay = startGame(AwaitingGame)
  using secondPlay = startGame(AwaitingGame)
  await Promise.all([firstPlay.loaded, secondPlay.loaded])
  assert.equal(firstPlay.game.randomValue, secondPlay.game.randomValue)
  assert.deepEqual([firstPlay.game.foundSave, secondPlay.game.foundSave], [false, false])
})

test("a game created inside another game's hook has separate static state", () => {
  class InnerGame extends Game {
    isDown = Keyboard.getState().isKeyDown(Keys.A)
  }
  class OuterGame extends Game {
    update() {
      using innerGame = new InnerGame({ platform: 'headless' })
      this.keyStates = [innerGame.isDown]
      innerGame.dispose()
      this.keyStates.push(Keyboard.getState().isKeyDown(Keys.A))
    }
  }
  using play = startGame(OuterGame)
  play.keyDown(Keys.A)
  play.step()
  assert.deepEqual(play.game.keyStates, [false, true])
})

test('keyboard, mouse, gamepad and touch input is delivered, in back-buffer coordinates for any window size', () => {
  using play = startGame(Game)
  play.resize(1600, 1600)
  play.step()
  const gamePad = play.connectGamePad()
  gamePad.buttonDown(Buttons.A)
  gamePad.moveStick('left', 0, 1)
  gamePad.pullTrigger('right', 1)
  play.keyDown(Keys.W)
  play.click(30, 40, 'right')
  play.scroll(-1)
  play.touchDown(1, 5, 6)
  GamePad.getState(PlayerIndex.One)
  play.step()
  const mouse = Mouse.getState()
  const { thumbSticks, triggers, buttons } = GamePad.getState(PlayerIndex.One)
  const { position } = TouchPanel.getState()[0]
  assert.deepEqual([mouse.x, mouse.y, mouse.rightButton, mouse.scrollWheelValue], [30, 40, ButtonState.Pressed, -120])
  assert.deepEqual([thumbSticks.left.y, triggers.right, buttons.a], [1, 1, ButtonState.Pressed])
  assert.deepEqual([position.x, position.y, Keyboard.getState().isKeyDown(Keys.W)], [5, 6, true])
  GamePad.setVibration(PlayerIndex.One, 1, 0.5)
  assert.deepEqual(gamePad.rumble, { low: 1, high: 0.5 })
  play.blur()
  play.step()
  assert.deepEqual([play.game.isActive, Keyboard.getState().isKeyDown(Keys.W)], [false, false])
})

test('drawCounts, sounds and readSamples report the draw calls and audio output', () => {
  using play = startGame(CounterGame)
  const beep = new SoundEffect(new Uint8Array(new Int16Array(4800).fill(16_384).buffer), 48_000, AudioChannels.Mono)
  beep.name = 'beep'
  beep.play(0.5, 0, 0)
  play.step(3)
  assert.deepEqual([play.drawCounts.drawCalls, play.drawCounts.sprites], [1, 1])
  assert.deepEqual(
    play.sounds.map(({ name, volume }) => [name, volume]),
    [['beep', 0.5]],
  )
  assert.ok(play.readSamples().at(-1) > 0.1)
})

test('a seeded run is deterministic, even interleaved with another, and Math.random is restored', () => {
  const { random } = Math
  const collectRandomValues = (seed, interleave = () => {}) => {
    using play = startGame(CounterGame, { seed })
    using otherPlay = startGame(CounterGame)
    for (const _ of [1, 2, 3]) interleave(otherPlay, play.step())
    return play.game.randomValues
  }
  assert.deepEqual(
    collectRandomValues(1),
    collectRandomValues(1, (otherPlay) => otherPlay.step()),
  )
  assert.notDeepEqual(collectRandomValues(1), collectRandomValues(2))
  assert.equal(Math.random, random)
})

test('input and saves do not leak from one test to the next, unless they share a save directory', (t) => {
  const runAndCheckState = (options) => {
    using play = startGame(Game, options)
    using container = StorageDevice.openContainer('saves')
    const observedValues = [container.fileExists('a'), Keyboard.getState().isKeyDown(Keys.A)]
    container.createFile('a', new Uint8Array(1))
    play.keyDown(Keys.A)
    play.step()
    return observedValues.join()
  }
  const saveDirectory = createDirectoryWithFiles(t)
  assert.deepEqual([{}, {}, { saveDirectory }, { saveDirectory }].map(runAndCheckState), [
    'false,false',
    'false,false',
    'false,false',
    'true,false',
  ])
})

test('a game that fails to start leaks no global state', () => {
  const { random } = Math
  class FailingGame extends Game {
    level = assert.fail('bad constructor')
  }
  assert.throws(() => startGame(FailingGame), /bad constructor/)
  assert.throws(() => startGame(class {}), /did not create a new Game/)
  assert.throws(() => Keyboard.getState(), /needs a game/)
  assert.equal(Math.random, random)
})

function setEnvironment(t, variables) {
  const { env } = process
  process.env = { ...env, CI: '', CNA_UPDATE_SCREENSHOTS: '', ...variables }
  t.after(() => Object.assign(process, { env }))
}

test('matchScreenshot writes a missing baseline, and a mismatch writes the actual image and a diff', (t) => {
  setEnvironment(t, {})
  const directory = createDirectoryWithFiles(t)
  const screenshotDirectory = join(directory, 'screenshots')
  using play = startGame(CounterGame, { renderer: 'software', directory })
  play.step()
  play.matchScreenshot('box')
  play.game.boxWidth = 12
  play.step()
  assert.throws(() => play.matchScreenshot('box'), /20 of 384000 pixels differ/)
  assert.deepEqual(readdirSync(screenshotDirectory).sort(), ['box.actual.png', 'box.diff.png', 'box.png'])
  assert.deepEqual(
    [...decodeImage(readFileSync(join(screenshotDirectory, 'box.diff.png'))).pixels.subarray(40, 43)],
    [255, 0, 0],
  )
  play.matchScreenshot('box', { pixels: 0.001 })
  assert.deepEqual(readdirSync(screenshotDirectory), ['box.png'])
  assert.throws(() => play.matchScreenshot('../box'), /inside the screenshots directory/)

  process.env.CNA_UPDATE_SCREENSHOTS = '1'
  play.matchScreenshot('box')
  process.env.CNA_UPDATE_SCREENSHOTS = ''
  play.matchScreenshot('box')
})

test('in CI a missing baseline fails', (t) => {
  setEnvironment(t, { CI: 'true' })
  const directory = createDirectoryWithFiles(t)
  using play = startGame(CounterGame, { renderer: 'software', directory })
  play.step()
  assert.throws(() => play.matchScreenshot('box'), /the baseline .* does not exist/)
  assert.ok(!existsSync(join(directory, 'screenshots/box.png')))
})

test('reading pixels from the null renderer throws an error that suggests the software renderer', () => {
  using play = startGame(CounterGame)
  play.step()
  assert.throws(() => play.screenshot(), /software/)
})
