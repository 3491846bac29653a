import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Color, DisplayOrientation, Keys, Mouse, PresentationMode, Rectangle, Texture2D } from 'cna-run'
import { createSpyGame } from '../support/games.ts'

function createStartedGame(mode = PresentationMode.Letterbox) {
  const game = createSpyGame()
  game.graphics.preferredPresentationMode = mode
  game.tick()
  return game
}

function resizeWindow(game, width, height) {
  game.platform.window.resize(width, height)
  game.tick()
}

function recordEvents(window, ...names) {
  const log = []
  for (const name of names) window[name].add((_, args) => log.push(Object.values(args)[0] ?? name))
  return log
}

const toSizePair = ({ width, height }) => [width, height]

test('clientBounds is client-local, read from the window, and raises its event on change only', () => {
  using game = createStartedGame()
  const log = recordEvents(game.window, 'clientSizeChanged', 'screenDeviceNameChanged', 'orientationChanged')
  game.platform.post({ type: 'moved' })
  game.platform.post({ type: 'resized' })
  game.platform.window.resize(500, 500)
  resizeWindow(game, 300, 900)
  assert.deepEqual(game.window.clientBounds, new Rectangle(0, 0, 300, 900))
  assert.deepEqual(log, ['clientSizeChanged'])

  Object.defineProperty(game.platform.window, 'displayName', { value: 'Second' })
  game.platform.post({ type: 'moved' })
  game.tick()
  assert.deepEqual([game.window.screenDeviceName, log.slice(1)], ['Second', ['screenDeviceNameChanged']])
})

test('a resize never resets the device, and a letterboxed viewport keeps the back buffer size', () => {
  using game = createStartedGame()
  game.graphics.deviceResetting.add(() => assert.fail('the device was reset'))
  resizeWindow(game, 1000, 1000)
  assert.deepEqual(toSizePair(game.graphicsDevice.viewport), [800, 480])
})

for (const [mode, topLeft, bottomRight] of [
  ['Letterbox', [0, 400], [2000, 1600]],
  ['IntegerScale', [200, 520], [1800, 1480]],
  ['Stretch', [0, 0], [2000, 2000]],
]) {
  test(`under ${mode} the mouse position is in back-buffer pixels, relative to the destination rectangle`, () => {
    using game = createStartedGame(PresentationMode[mode])
    resizeWindow(game, 2000, 2000)
    const readMousePosition = ([x, y]) => {
      game.platform.post({ type: 'mouseMove', x, y })
      game.tick()
      return [Mouse.getState().x, Mouse.getState().y]
    }
    assert.deepEqual(
      [readMousePosition(topLeft), readMousePosition(bottomRight)],
      [
        [0, 0],
        [800, 480],
      ],
    )
  })
}

test('FollowWindow resizes the back buffer before the next update, and applyChanges preserves that size', () => {
  using game = createStartedGame(PresentationMode.FollowWindow)
  const observedSizes = []
  game.window.clientSizeChanged.add(() => observedSizes.push(toSizePair(game.graphicsDevice.viewport)))
  resizeWindow(game, 640, 700)
  game.graphics.applyChanges()
  observedSizes.push(
    toSizePair(game.graphicsDevice.presentationParameters.bounds),
    toSizePair(game.window.clientBounds),
  )
  assert.deepEqual(observedSizes, Array(3).fill([640, 700]))
})

test('applyChanges preserves the window size that the user set, unless the game requests a size', () => {
  using game = createStartedGame()
  resizeWindow(game, 1000, 700)
  game.graphics.applyChanges()
  assert.deepEqual(toSizePair(game.window.clientBounds), [1000, 700])
  game.graphics.preferredBackBufferWidth = 800
  game.graphics.applyChanges()
  assert.deepEqual(toSizePair(game.window.clientBounds), [800, 480])
})

test('applyChanges inside clientSizeChanged or deviceReset does not recurse', () => {
  using game = createStartedGame()
  let callCount = 0
  game.graphics.deviceReset.add(() => game.graphics.applyChanges())
  game.window.clientSizeChanged.add(() => {
    callCount++
    game.graphics.preferredBackBufferWidth = game.window.clientBounds.width + 1
    game.graphics.applyChanges()
  })
  resizeWindow(game, 900, 480)
  game.tick()
  assert.deepEqual([callCount, game.graphicsDevice.viewport.width, game.window.clientBounds.width], [1, 901, 901])
})

test('currentOrientation follows the back buffer size, within supportedOrientations', () => {
  using game = createStartedGame()
  const log = recordEvents(game.window, 'orientationChanged')
  const applyAndGetOrientation = (changes) => {
    Object.assign(game.graphics, changes).applyChanges()
    return DisplayOrientation[game.window.currentOrientation]
  }
  assert.equal(applyAndGetOrientation({ preferredBackBufferHeight: 800 }), 'LandscapeLeft')
  assert.equal(applyAndGetOrientation({ preferredBackBufferHeight: 801 }), 'Portrait')
  assert.equal(applyAndGetOrientation({ supportedOrientations: DisplayOrientation.LandscapeRight }), 'LandscapeRight')
  assert.equal(log.length, 2)
})

test('endScreenDeviceChange resizes the window and sets full screen', () => {
  using game = createStartedGame()
  const { window, platform } = game
  window.beginScreenDeviceChange(false)
  window.endScreenDeviceChange(window.screenDeviceName, 320, 200)
  assert.deepEqual(toSizePair(window.clientBounds), [320, 200])
  window.beginScreenDeviceChange(true)
  window.endScreenDeviceChange(window.screenDeviceName)
  assert.deepEqual(toSizePair(window.clientBounds), toSizePair(platform.displays[0]))
})

test('a size requested in full-screen mode is applied when the window leaves that mode', () => {
  using game = createStartedGame()
  game.graphics.toggleFullScreen()
  game.graphics.preferredBackBufferWidth = 640
  game.graphics.applyChanges()
  assert.deepEqual(toSizePair(game.window.clientBounds), toSizePair(game.platform.displays[0]))
  game.graphics.toggleFullScreen()
  assert.deepEqual(toSizePair(game.window.clientBounds), [640, 480])
})

test('a drop raises fileDrop once with all its files, and textDrop for each text', () => {
  using game = createStartedGame()
  const log = recordEvents(game.window, 'fileDrop', 'textDrop')
  game.platform.post({ type: 'drop', files: ['a.png', 'b.png'], texts: ['one', 'two'] })
  game.platform.post({ type: 'drop', texts: ['three'] })
  game.tick()
  assert.deepEqual(log, [['a.png', 'b.png'], 'one', 'two', 'three'])
})

test('textInput is raised once per code point, in order with the editing keys', () => {
  using game = createStartedGame()
  const log = recordEvents(game.window, 'textInput')
  game.platform.post({ type: 'textInput', text: 'é😀' })
  for (const key of [Keys.Back, Keys.A, Keys.Enter]) game.platform.post({ type: 'keyDown', key })
  game.tick()
  assert.deepEqual(log, ['é', '😀', '\b', '\r'])
})

test("the window's settings are forwarded to the platform", () => {
  using game = createStartedGame()
  const { window } = game.platform
  assert.equal(window.isMouseVisible, false)
  Object.assign(game.window, { title: 'Žluť', allowUserResizing: true, isBorderless: true, clipboardText: 'copied' })
  game.isMouseVisible = true
  const icon = new Texture2D(game.graphicsDevice, 1, 1)
  icon.setData([Color.Red])
  game.window.setIcon(icon)
  assert.deepEqual(
    [window.title, window.isResizable, window.isBorderless, window.isMouseVisible, game.platform.clipboardText],
    ['Žluť', true, true, true, 'copied'],
  )
  assert.deepEqual([...window.icon.pixels], [255, 0, 0, 255])
  game.dispose()
  assert.throws(() => (game.window.title = 'after dispose'), /its game has been disposed/)
})
