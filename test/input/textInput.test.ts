import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Keys, Rectangle } from 'cna-run'
import { startInputProbe } from './inputProbe.ts'

/** Starts a game that logs characters as they are, and compositions as `[text start length]`. */
function startTextProbe() {
  const play = startInputProbe(() => 0)
  const { window } = play.game
  const log: string[] = []
  window.textInput.add((_, { character }) => log.push(character))
  window.textEditing.add((_, { text, start, length }) => log.push(`[${text} ${start} ${length}]`))
  return Object.assign(play, {
    stepAndTakeLog(): string {
      play.step()
      return log.splice(0).join('')
    },
  })
}

for (const eventName of ['textInput', 'textEditing'] as const) {
  test(`text input is active only while ${eventName} has a subscriber`, () => {
    using play = startInputProbe(() => 0)
    const readState = () => {
      play.step()
      return [play.game.window.isTextInputActive, play.platform.window.isTextInputActive]
    }
    assert.deepEqual(readState(), [false, false])
    const unsubscribe = play.game.window[eventName].add(() => {})
    assert.deepEqual(readState(), [true, true])
    unsubscribe()
    assert.deepEqual(readState(), [false, false])
  })
}

test('stopTextInput suppresses text events and ends the composition, until startTextInput', () => {
  using play = startTextProbe()
  play.composeText('に')
  assert.equal(play.stepAndTakeLog(), '[に 1 0]')
  play.game.window.stopTextInput()
  assert.equal(play.platform.window.isTextInputActive, false)
  play.typeText('w')
  play.pressKey(Keys.Enter)
  play.composeText('あ')
  assert.equal(play.stepAndTakeLog(), '[ 0 0]')
  play.game.window.startTextInput()
  play.typeText('a')
  assert.equal(play.stepAndTakeLog(), 'a')
})

test('a composition ends exactly once, before its committed text, and consumes the editing keys', () => {
  using play = startTextProbe()
  play.composeText('')
  play.composeText('にほん', 1, 2)
  play.pressKey(Keys.Back)
  play.pressKey(Keys.Enter)
  play.typeText('日本')
  play.composeText('')
  play.pressKey(Keys.Back)
  assert.equal(play.stepAndTakeLog(), '[にほん 1 2][ 0 0]日本\b')
  play.composeText('ご')
  play.blur()
  assert.equal(play.stepAndTakeLog(), '[ご 1 0][ 0 0]')
})

test('a handler that stops text input receives no further characters', () => {
  using play = startTextProbe()
  play.game.window.textInput.add((_, { character }) => character === 'b' && play.game.window.stopTextInput())
  play.typeText('abc')
  assert.equal(play.stepAndTakeLog(), 'ab')
})

test('the candidate list area is converted to client coordinates, and follows a resize', () => {
  using play = startTextProbe()
  const area = new Rectangle(10, 20, 100, 30)
  play.game.window.startTextInput(area)
  area.x = 0
  assert.deepEqual(play.platform.window.textInputArea, { x: 10, y: 20, width: 100, height: 30 })
  play.resize(1800, 960)
  play.step(2)
  assert.deepEqual(play.platform.window.textInputArea, { x: 120, y: 40, width: 200, height: 60 })
})

test('an invalid area or selection is rejected', () => {
  using play = startTextProbe()
  assert.throws(() => play.game.window.startTextInput({} as never), /window.startTextInput: area/)
  assert.throws(() => play.composeText('ab', 1, 2), /textEditing.start \+ length/)
})
