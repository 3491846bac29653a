import assert from 'node:assert/strict'
import { readdirSync } from 'node:fs'
import { ButtonState, Buttons, GamePad, Keyboard, Keys, Mouse, PlayerIndex } from 'cna-run'
import {
  captureScreenshot,
  focusWindow,
  runXdotool,
  screenSize,
  testWithDisplay,
  waitUntil,
} from '../../support/display.ts'
import { SdlPlatformFixture } from '../platformFixtures.ts'
import { SdlVirtualJoystick } from '../sdlDevices.ts'
import { WindowedGame } from './WindowedGame.ts'

for (const renderer of ['software', 'opengl']) {
  testWithDisplay(
    `${renderer}: a resized window is letterboxed, and the mouse reads in back-buffer pixels`,
    async () => {
      using game = await WindowedGame.open(renderer)
      let resizeCount = 0
      game.window.clientSizeChanged.add(() => resizeCount++)
      await runXdotool('windowmove', game.handle, 20, 40, 'windowsize', game.handle, 840, 400)
      await game.tickUntilSize({ width: 840, height: 400 })
      await game.tickUntil('the letterbox bars', async () => {
        const screenshot = await captureScreenshot(game.handle)
        return [99, 100, 739, 740].map((x) => screenshot.getPixel(x, 399)[1]).join() === '0,255,255,0'
      })
      await game.expectMouse(739, 399, 319, 199)
      await game.expectMouse(100, 0, 0, 0)
      assert.deepEqual([resizeCount, game.graphicsDevice.viewport.width], [1, 320])
    },
  )

  testWithDisplay(`${renderer}: a game can start in full screen and return to its windowed size`, async () => {
    using game = await WindowedGame.open(renderer, ({ graphics }) => Object.assign(graphics, { isFullScreen: true }))
    await game.tickUntilSize(screenSize)
    await game.tickUntil('the image', async () => {
      const screenshot = await captureScreenshot()
      return [63, 64, 1215, 1216].map((x) => screenshot.getPixel(x, 0)[1]).join() === '0,255,255,0'
    })
    await game.expectMouse(640, 360, 160, 100)
    game.graphics.toggleFullScreen()
    await game.tickUntilSize({ width: 320, height: 200 })
    game.graphics.toggleFullScreen()
    await game.tickUntilSize(screenSize)
  })

  testWithDisplay(`${renderer}: twenty games in one process leak no handle, descriptor or thread`, async () => {
    const runGame = () => {
      using game = new WindowedGame(renderer)
      game.onUpdate = () => GamePad.getState(PlayerIndex.One)
      game.runOneFrame()
      game.runOneFrame()
    }
    const getOpenResources = () => ({
      handles: process.getActiveResourcesInfo(),
      descriptors: readdirSync('/proc/self/fd').length,
    })
    const countThreads = () => readdirSync('/proc/self/task').length
    runGame()
    const resourcesBefore = getOpenResources()
    const threadCountBefore = countThreads()
    for (let i = 0; i < 20; i++) runGame()
    assert.deepEqual(getOpenResources(), resourcesBefore)
    // A joined thread stays listed in /proc until the kernel has finished its exit.
    await waitUntil(`at most ${threadCountBefore} threads`, () => countThreads() <= threadCountBefore)
  })
}

testWithDisplay('a borderless window has the same mouse positions, and setPosition moves the real cursor', async () => {
  using game = await WindowedGame.open('software', ({ window }) => Object.assign(window, { isBorderless: true }))
  await game.expectMouse(31, 17, 31, 17)
  const getCursorPosition = async () =>
    /x:(\d+) y:(\d+)/
      .exec(await runXdotool('getmouselocation'))
      .slice(1)
      .map(Number)
  const [x, y] = await getCursorPosition()
  Mouse.setPosition(131, 67)
  assert.deepEqual(await getCursorPosition(), [x + 100, y + 50])
  await game.expectMouse(31, 17, 31, 17)
})

testWithDisplay('losing focus to another window releases keys and buttons that are still held', async () => {
  using otherFixture = await SdlPlatformFixture.open()
  using game = await WindowedGame.open()
  const countPressedInputs = () => Keyboard.getState().getPressedKeys().length + Mouse.getState().leftButton
  await game.expectMouse(5, 5, 5, 5)
  await runXdotool('keydown', 'Right', 'mousedown', 1)
  await game.tickUntil('the key and the button to be down', () => countPressedInputs() === 2)
  await focusWindow(otherFixture.handle)
  await game.tickUntil('the loss of focus', () => !game.isActive)
  assert.equal(countPressedInputs(), 0)
  await runXdotool('keyup', 'Right', 'mouseup', 1)
})

testWithDisplay('a real key tapped between two ticks is down for one update', async () => {
  using game = await WindowedGame.open()
  let keyDownUpdateCount = 0
  game.onUpdate = () => (keyDownUpdateCount += Keyboard.getState().get(Keys.Space))
  await runXdotool('key', '--delay', 0, 'space', 'keydown', 'Shift_L')
  await game.tickUntil(
    'the last key',
    () => Keyboard.getState().isKeyDown(Keys.LeftShift) && Keyboard.getState().isKeyUp(Keys.Space),
  )
  await runXdotool('keyup', 'Shift_L')
  assert.equal(keyDownUpdateCount, 1)
})

testWithDisplay('typing raises textInput with editing keys in order, and the clipboard stores text', async () => {
  using game = await WindowedGame.open()
  let typedText = ''
  game.window.textInput.add((_, { character }) => (typedText += character))
  await runXdotool('key', '--delay', 0, 'H', 'i', 'BackSpace', 'exclam', 'Return')
  await game.tickUntil('the text', () => typedText.endsWith('\r'))
  assert.equal(typedText, 'Hi\b!\r')
  game.window.clipboardText = 'Grüße'
  assert.equal(game.window.clipboardText, 'Grüße')
})

testWithDisplay('relative mode reports movement past the edge of the window', async () => {
  using game = await WindowedGame.open()
  await game.expectMouse(160, 100, 160, 100)
  Mouse.isRelativeMouseMode = true
  assert.equal(Mouse.isRelativeMouseMode, true)
  const totalDelta = { x: 0, y: 0 }
  game.onUpdate = () =>
    Object.assign(totalDelta, { x: totalDelta.x + Mouse.getState().x, y: totalDelta.y + Mouse.getState().y })
  for (let step = 1; step <= 5; step++) {
    await runXdotool('mousemove_relative', '--', 100, -10)
    await game.tickUntil(`step ${step}`, () => totalDelta.x >= 100 * step)
  }
  assert.deepEqual(totalDelta, { x: 500, y: -50 })
  Mouse.isRelativeMouseMode = false
  await game.expectMouse(10, 20, 10, 20)
})

testWithDisplay('relative mode may be set before the window is shown', async () => {
  using game = await WindowedGame.open('software', () => (Mouse.isRelativeMouseMode = true))
  let totalDelta = 0
  game.onUpdate = () => (totalDelta += Mouse.getState().x)
  await game.tickUntil(
    'movement',
    async () => (await runXdotool('mousemove_relative', 100, 0)) === '' && totalDelta > 2 * screenSize.width,
  )
})

testWithDisplay(
  'gamepads keep their slots, report neutral axes as 0, need no focus and report capabilities',
  async () => {
    using firstGamepad = new SdlVirtualJoystick()
    using secondGamepad = new SdlVirtualJoystick({ hasRumble: false, buttons: 4, axes: 2 })
    using game = await WindowedGame.open()
    const { One, Two } = PlayerIndex
    assert.deepEqual({ ...GamePad.getState(One, 0).triggers }, { left: 0, right: 0 })
    const { hasYButton, hasStartButton, hasLeftYThumbStick, hasLeftTrigger, hasLeftVibrationMotor } =
      GamePad.getCapabilities(Two)
    assert.deepEqual(
      [hasYButton, hasStartButton, hasLeftYThumbStick, hasLeftTrigger, hasLeftVibrationMotor],
      [true, false, true, false, false],
    )

    await runXdotool('windowminimize', game.handle)
    await game.tickUntil('the loss of focus', () => !game.isActive)
    firstGamepad.setAxis('leftTrigger', 0)
    secondGamepad.setAxis('leftY', -32768)
    secondGamepad.setButton('B', true)
    await game.tickUntil('the button', () => GamePad.getState(Two).buttons.b === ButtonState.Pressed)
    assert.equal(GamePad.getState(One, 0).triggers.left.toFixed(3), '0.500')

    firstGamepad.disconnect()
    await game.tickUntil('the gamepad to disconnect', () => !GamePad.getState(One).isConnected)
    assert.ok(GamePad.getState(Two).isButtonDown(Buttons.B | Buttons.LeftThumbstickUp))
    using thirdGamepad = new SdlVirtualJoystick()
    await game.tickUntil('the next gamepad', () => GamePad.getState(One).isConnected)
    assert.equal(GamePad.setVibration(One, 0.2, 1), true)
    assert.deepEqual(thirdGamepad.rumble, { low: 0.2, high: 1 })
  },
)
