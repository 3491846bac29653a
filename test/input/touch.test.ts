import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  DisplayOrientation,
  NotSupportedException,
  TouchCollection,
  TouchLocation,
  TouchLocationState,
  TouchPanel,
  Vector2,
} from 'cna-run'
import { startInputProbe } from './inputProbe.ts'

const formatTouches = () =>
  [...TouchPanel.getState()]
    .map(({ id, state, position }) => `${id} ${TouchLocationState[state]} ${position.x},${position.y}`)
    .join('; ')

test('a touch is Pressed once, Moved while it is active, and Released once', () => {
  using play = startInputProbe(formatTouches)
  play.touchDown(9, 10, 20)
  assert.deepEqual(play.stepAndRead(3), ['1 Pressed 10,20', '1 Moved 10,20', '1 Moved 10,20'])
  play.touchMove(9, 11, 22)
  play.touchDown(4, 1, 2)
  assert.deepEqual(play.stepAndRead(), ['1 Moved 11,22; 2 Pressed 1,2'])
  assert.deepEqual(TouchPanel.getState()[0].tryGetPreviousLocation().position, new Vector2(10, 20))
  assert.equal(TouchPanel.getState().findById(2).tryGetPreviousLocation(), null)
  play.touchUp(9, 12, 24)
  assert.deepEqual(play.stepAndRead(2), ['1 Released 12,24; 2 Moved 1,2', '2 Moved 1,2'])
})

test('two taps between polls are both reported, even with the same platform id', () => {
  using play = startInputProbe(formatTouches)
  for (const x of [5, 50]) {
    play.touchDown(0, x, 0)
    play.touchUp(0, x + 1, 0)
  }
  assert.deepEqual(play.stepAndRead(3), ['1 Pressed 5,0; 2 Pressed 50,0', '1 Released 6,0; 2 Released 51,0', ''])
})

test('losing focus releases every touch, and later events for those touches are ignored', () => {
  using play = startInputProbe(formatTouches)
  play.touchDown(1, 5, 5)
  play.stepAndRead()
  play.blur()
  play.touchMove(1, 6, 6)
  assert.deepEqual(play.stepAndRead(2), ['1 Released 5,5', ''])
})

test('positions are back-buffer pixels under letterboxing, or the display size that the game sets', () => {
  using play = startInputProbe(formatTouches)
  play.resize(2000, 960)
  play.post({ type: 'touchDown', id: 1, x: 1000, y: 481 })
  assert.deepEqual(play.stepAndRead(), ['1 Pressed 400,240.5'])
  assert.deepEqual([TouchPanel.displayWidth, TouchPanel.displayOrientation], [800, DisplayOrientation.LandscapeLeft])
  TouchPanel.displayWidth = 100
  play.post({ type: 'touchMove', id: 1, x: 1000, y: 0 })
  assert.deepEqual(play.stepAndRead(), ['1 Moved 50,0'])
})

test('the first touch sets isConnected, and a stationary touch allocates no new state', () => {
  using play = startInputProbe(TouchPanel.getState)
  assert.deepEqual({ ...TouchPanel.getCapabilities() }, { isConnected: false, maximumTouchCount: 0 })
  play.touchDown(1, 5, 5)
  const states = play.stepAndRead(5)
  assert.deepEqual({ ...TouchPanel.getCapabilities() }, { isConnected: true, maximumTouchCount: 4 })
  assert.equal(states[3], states[4])
})

test('a collection is searched by value and is read-only', () => {
  const createTouch = () =>
    new TouchLocation(3, TouchLocationState.Moved, new Vector2(1, 2), TouchLocationState.Pressed, Vector2.Zero)
  const collection = new TouchCollection([new TouchLocation(), createTouch()])
  assert.deepEqual([collection.count, collection.indexOf(createTouch()), collection.findById(8)], [2, 1, null])
  assert.ok(!collection.contains(new TouchLocation(3, TouchLocationState.Moved, new Vector2(1, 2))))
  const array = ['existing']
  collection.copyTo(array, 1)
  assert.deepEqual(array.map(String), ['existing', '{Position:{X:0 Y:0}}', '{Position:{X:1 Y:2}}'])
  for (const methodName of ['add', 'insert', 'remove', 'removeAt', 'clear'])
    assert.throws(() => collection[methodName](), NotSupportedException)
})
