import assert from 'node:assert/strict'
import { test } from 'node:test'
import { ButtonState, Mouse, MouseCursor, MouseState, Point, Texture2D } from 'cna-run'
import { formatButtonState, startInputProbe } from './inputProbe.ts'

const readPosition = () => [Mouse.getState().x, Mouse.getState().y]

function moveAndRead(play: ReturnType<typeof startInputProbe>, x: number, y: number) {
  play.post({ type: 'mouseMove', x, y })
  return play.stepAndRead()[0]
}

test('the position is in back-buffer pixels under letterboxing, with 0,0 at the corner of the image', () => {
  using play = startInputProbe(readPosition)
  play.resize(2000, 960)
  assert.deepEqual(play.stepAndRead(), [[0, 0]])
  assert.deepEqual(moveAndRead(play, 200, 0), [0, 0])
  assert.deepEqual(moveAndRead(play, 1799, 959), [799, 479])
  assert.deepEqual(moveAndRead(play, 199, 0), [-1, 0])
})

test('the position is in back-buffer pixels in full screen and on a high-DPI display', () => {
  using play = startInputProbe(readPosition)
  play.platform.window.pixelScale = 2
  assert.deepEqual(moveAndRead(play, 400, 240), [400, 240])
  play.game.graphics.toggleFullScreen()
  assert.deepEqual(moveAndRead(play, 60, 0), [0, 0])
  assert.deepEqual(moveAndRead(play, 960, 540), [400, 240])
})

test('the position of a stationary cursor is recomputed when the window is resized', () => {
  using play = startInputProbe(readPosition)
  moveAndRead(play, 400, 240)
  play.resize(1600, 960)
  assert.deepEqual(play.stepAndRead(), [[200, 120]])
})

test('setPosition round-trips exactly at any scale, both immediately and after the resulting mouseMove event', () => {
  using play = startInputProbe(readPosition)
  for (const [width, height] of [
    [800, 480],
    [333, 777],
    [1931, 1013],
  ]) {
    play.resize(width, height)
    play.stepAndRead()
    for (const pixel of [
      [0, 0],
      [401, 239],
      [799, 479],
    ]) {
      Mouse.setPosition(...pixel)
      assert.deepEqual(readPosition(), pixel)
      const { x, y } = play.platform.window.mousePosition
      assert.ok(x >= 0 && x < width && y >= 0 && y < height, `${x},${y} is outside ${width}x${height}`)
      assert.deepEqual(moveAndRead(play, x, y), pixel)
    }
  }
})

test('each of the five buttons has its own field, and a click is reported for one update', () => {
  const fields = { left: 'leftButton', middle: 'middleButton', right: 'rightButton', x1: 'xButton1', x2: 'xButton2' }
  for (const [button, field] of Object.entries(fields)) {
    using play = startInputProbe(() => [
      Object.values(fields).filter((candidate) => Mouse.getState()[candidate] === ButtonState.Pressed),
      formatButtonState(Mouse.getState()[field], Mouse.wasPressed(button), Mouse.wasReleased(button)),
    ])
    play.click(1, 1, button)
    assert.deepEqual(play.stepAndRead(2), [
      [[field], 'down pressed'],
      [[], 'up released'],
    ])
  }
})

test('losing focus releases every mouse button', () => {
  using play = startInputProbe(() => Mouse.getState().rightButton)
  play.mouseDown('right')
  assert.deepEqual(play.stepAndRead(), [ButtonState.Pressed])
  play.blur()
  assert.deepEqual(play.stepAndRead(), [ButtonState.Released])
})

test('scrollWheelValue accumulates 120 per notch', () => {
  using play = startInputProbe(() => [Mouse.getState().scrollWheelValue, Mouse.getState().horizontalScrollWheelValue])
  play.scroll(2)
  play.scroll(-0.5, -1)
  assert.deepEqual(play.stepAndRead(2), [
    [180, -120],
    [180, -120],
  ])
})

test('relative mode reports the movement of one update, accumulates fractions, and restores the position on exit', () => {
  using play = startInputProbe(readPosition)
  moveAndRead(play, 30, 40)
  Mouse.isRelativeMouseMode = true
  assert.deepEqual([Mouse.isRelativeMouseMode, play.platform.window.isRelativeMouse], [true, true])
  play.mouseMoveBy(5, -2)
  play.mouseMoveBy(1.5, 0)
  Mouse.setPosition(100, 100)
  assert.deepEqual(play.stepAndRead(2), [
    [6, -2],
    [0, 0],
  ])
  play.mouseMoveBy(0.5, 0)
  assert.deepEqual(play.stepAndRead(), [[1, 0]])
  Mouse.isRelativeMouseMode = false
  assert.deepEqual(play.stepAndRead(), [[30, 40]])
})

test('relative mode remains disabled if the platform rejects it', () => {
  using play = startInputProbe(readPosition)
  play.platform.window.setRelativeMouse = () => false
  Mouse.isRelativeMouseMode = true
  assert.equal(Mouse.isRelativeMouseMode, false)
})

test('getState returns the same immutable object until the mouse state changes', () => {
  using play = startInputProbe(Mouse.getState)
  play.mouseMove(3, 4)
  const [firstState, secondState] = play.stepAndRead(2)
  assert.equal(firstState, secondState)
  assert.throws(() => Object.assign(firstState, { x: 9 }), TypeError)
  assert.deepEqual(firstState.position, new Point(3, 4))
})

test('a cursor is a system shape, or a texture that is converted to straight alpha', () => {
  using play = startInputProbe(readPosition)
  const { window } = play.platform
  Mouse.setCursor(MouseCursor.Hand)
  assert.equal(window.cursor, 'hand')
  const texture = new Texture2D(play.game.graphicsDevice, 2, 1)
  // Premultiplied alpha, as from content.load, and straight alpha, as from fromStream.
  for (const red of [51, 255]) {
    texture.setData(Uint8Array.of(red, 0, 0, 51, 1, 2, 3, 255))
    Mouse.setCursor(MouseCursor.fromTexture2D(texture, 1, 0))
    assert.deepEqual(
      [window.cursor.x, window.cursor.y, ...window.cursor.image.pixels],
      [1, 0, 255, 0, 0, 51, 1, 2, 3, 255],
    )
  }
  assert.throws(() => MouseCursor.fromTexture2D(texture, 2, 0), /originX must be a whole number from 0 to 1/)
  assert.throws(() => Mouse.setCursor(texture), /MouseCursor.fromTexture2D\(texture\)/)
})

test("a state takes XNA's arguments, uses XNA's string format and compares by value", () => {
  const { Pressed, Released } = ButtonState
  const state = new MouseState(1, 2, 120, Pressed, Released, Pressed, Released, Released)
  assert.equal(String(state), '{X:1 Y:2 Buttons:Left Right Wheel:120}')
  assert.ok(state.equals(new MouseState(1, 2, 120, Pressed, Released, Pressed)))
  assert.ok(!state.equals(new MouseState(1, 2, 120, Pressed)) && !state.equals(undefined))
})
