import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Keyboard, KeyboardState, KeyState, Keys } from 'cna-run'
import fc from 'fast-check'
import { formatButtonState, startInputProbe } from './inputProbe.ts'

const readKeyA = () =>
  formatButtonState(Keyboard.getState().isKeyDown(Keys.A), Keyboard.wasPressed(Keys.A), Keyboard.wasReleased(Keys.A))

test('a held key is pressed once and released once, regardless of auto-repeat', () => {
  using play = startInputProbe(readKeyA)
  play.keyDown(Keys.A)
  assert.deepEqual(play.stepAndRead(2), ['down pressed', 'down'])
  play.post({ type: 'keyDown', key: Keys.A, repeat: true })
  assert.deepEqual(play.stepAndRead(), ['down'])
  play.keyUp(Keys.A)
  assert.deepEqual(play.stepAndRead(2), ['up released', 'up'])
})

test('a press and release between two polls reads as down for exactly one update', () => {
  using play = startInputProbe(readKeyA)
  play.pressKey(Keys.A)
  assert.deepEqual(play.stepAndRead(3), ['down pressed', 'up released', 'up'])
})

test('a catch-up tick reports a key press only in its first update', () => {
  using play = startInputProbe(readKeyA)
  play.pressKey(Keys.A)
  play.platform.advance(51)
  assert.deepEqual(play.stepAndRead(), ['down pressed', 'up released', 'up'])
})

test('a release and press between two polls reports both edges, and the key remains down', () => {
  using play = startInputProbe(readKeyA)
  play.keyDown(Keys.A)
  play.stepAndRead()
  play.keyUp(Keys.A)
  play.keyDown(Keys.A)
  assert.deepEqual(play.stepAndRead(2), ['down pressed released', 'down'])
})

test('for any sequence of presses and releases, the edges alternate and the state never lags by more than one update', () => {
  const eventBatches = fc.array(fc.array(fc.boolean(), { maxLength: 4 }), { maxLength: 12 })
  const checkEdges = (batches: boolean[][]) => {
    using play = startInputProbe(readKeyA)
    let isHeld = false
    let netPressCount = 0
    for (const batch of [...batches, []]) {
      let hasNewPress = false
      for (const isDown of batch) {
        play.post({ type: isDown ? 'keyDown' : 'keyUp', key: Keys.A })
        hasNewPress ||= isDown && !isHeld
        isHeld = isDown
      }
      const [reading] = play.stepAndRead()
      netPressCount += Number(reading.includes('pressed')) - Number(reading.includes('released'))
      assert.equal(reading.includes('pressed'), hasNewPress)
      assert.equal(reading.startsWith('down'), isHeld || hasNewPress)
      assert.equal(netPressCount, Number(isHeld || hasNewPress))
    }
  }
  fc.assert(fc.property(eventBatches, checkEdges), { seed: 1 })
})

test('losing focus releases every key, including an unpublished press', () => {
  using play = startInputProbe(() => [
    readKeyA(),
    ...Keyboard.getState().getPressedKeys(),
    ...Keyboard.getPhysicalState().getPressedKeys(),
  ])
  play.keyDown(Keys.A)
  play.stepAndRead()
  play.keyDown(Keys.Tab)
  play.blur()
  assert.deepEqual(play.stepAndRead(2), [['up released'], ['up']])
})

test('physical keys are identified by scancode', () => {
  using play = startInputProbe(() => [
    readKeyA(),
    formatButtonState(
      Keyboard.getPhysicalState().isKeyDown(Keys.Q),
      Keyboard.wasPhysicalKeyPressed(Keys.Q),
      Keyboard.wasPhysicalKeyReleased(Keys.Q),
    ),
    Keyboard.getState().isKeyDown(Keys.Q),
  ])
  for (const type of ['keyDown', 'keyUp']) play.post({ type, key: Keys.A, physicalKey: Keys.Q })
  assert.deepEqual(play.stepAndRead(2), [
    ['down pressed', 'down pressed', false],
    ['up released', 'up released', false],
  ])
})

test('getState returns the same immutable object until a key changes', () => {
  using play = startInputProbe(Keyboard.getState)
  play.keyDown(Keys.B)
  const [firstState, secondState] = play.stepAndRead(2)
  assert.equal(firstState, secondState)
  play.keyUp(Keys.B)
  assert.deepEqual(play.stepAndRead()[0].getPressedKeys(), [])
  firstState.getPressedKeys().pop()
  assert.deepEqual(firstState.getPressedKeys(), [Keys.B])
})

test('two games do not share a keyboard', () => {
  using firstPlay = startInputProbe(readKeyA)
  using secondPlay = startInputProbe(readKeyA)
  firstPlay.keyDown(Keys.A)
  assert.deepEqual([firstPlay.stepAndRead(), secondPlay.stepAndRead()], [['down pressed'], ['up']])
})

test('a state can be constructed from keys, and compares by value', () => {
  const state = new KeyboardState(Keys.Z, Keys.Space, Keys.Z)
  assert.deepEqual(state.getPressedKeys(), [Keys.Space, Keys.Z])
  assert.deepEqual([state.get(Keys.Z), state.get(Keys.A), state.isKeyUp(255)], [KeyState.Down, KeyState.Up, true])
  assert.ok(state.equals(new KeyboardState([Keys.Space, Keys.Z])))
  assert.ok(!state.equals(new KeyboardState(Keys.Space)) && !state.equals(null))
})

test('a misspelled key, or a query with no game, throws a descriptive error', () => {
  assert.throws(() => new KeyboardState().isKeyDown(Keys.left), /isKeyDown: key \(a member of Keys\).*not undefined/)
  assert.throws(() => Keyboard.getState(), /Keyboard.getState needs a game/)
})
