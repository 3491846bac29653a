import assert from 'node:assert/strict'
import { test } from 'node:test'
import { ArgumentException, Game, HeadlessPlatform, Keys } from 'cna-run'

function pollEvents(platform: HeadlessPlatform) {
  const batch = []
  platform.pollEvents(batch)
  return batch
}

test('only delay and advance increase the performance counter, rounded to the nearest TimeSpan tick', () => {
  const platform = new HeadlessPlatform()
  assert.equal(platform.getPerformanceFrequency(), 10_000_000)
  assert.equal(platform.getPerformanceCounter(), 0)
  platform.delay(16.6667)
  platform.advance(0.00016)
  platform.delay(-5)
  assert.equal(platform.getPerformanceCounter(), 166_669)
  for (const invalidValue of [-1, Number.NaN, '5'])
    assert.throws(() => platform.advance(invalidValue), /advance: milliseconds/)
})

test('an invalid event is rejected with the name of the invalid field, and is not queued', () => {
  const platform = new HeadlessPlatform()
  const cases = [
    ['quit', /takes an event such as/],
    [{ type: 'keydown', key: Keys.A }, /type must be one of .*'keyDown'.*not 'keydown'/],
    [{ type: 'toString' }, /type must be one of/],
    [{ type: 'keyDown', key: 'A' }, /keyDown\.key must be a member of Keys, not 'A'/],
    [{ type: 'mouseMove', x: 1 }, /mouseMove\.y must be a finite number/],
    [{ type: 'mouseDown', button: 1 }, /'left', 'middle'/],
    [{ type: 'resized', width: 10 }, /resized has no field 'width'/],
    [{ type: 'drop', files: 'a.png' }, /drop\.files/],
    [{ type: 'gamepadAdded', id: 0, description: null }, /description must be an object/],
    [{ type: 'gamepadAxis', id: 0, axis: 'leftTrigger', value: -1 }, /from 0 to 1/],
    [{ type: 'gamepadRemoved', id: 3 }, /gamepad 3 is not connected/],
  ]
  for (const [event, message] of cases) {
    assert.throws(() => platform.post(event), ArgumentException)
    assert.throws(() => platform.post(event), message)
  }
  assert.deepEqual(pollEvents(platform), [])
})

test('post queues a deep copy of the event', () => {
  const platform = new HeadlessPlatform()
  const event = { type: 'drop', files: ['a'] }
  platform.post(event)
  event.files.push('b')
  assert.deepEqual(pollEvents(platform), [{ type: 'drop', files: ['a'] }])
})

test('HeadlessWindow exposes the properties that the game set, also after disposal', () => {
  const platform = new HeadlessPlatform()
  assert.throws(() => platform.window, /no window exists until a game/)
  const game = new Game({ platform, renderer: 'null' })
  game.window.title = 'Mine'
  game.window.isBorderless = true
  game.runOneFrame()
  assert.equal(platform.window.isVisible, true)
  game.dispose()
  const { title, isBorderless, isMouseVisible, isDisposed } = platform.window
  assert.deepEqual([title, isBorderless, isMouseVisible, isDisposed], ['Mine', true, false, true])
  assert.throws(() => platform.post({ type: 'quit' }), /has been disposed/)
})

test('pixelScale changes pixelSize but not clientSize, and resized is queued only if a size changes', () => {
  const platform = new HeadlessPlatform()
  const window = platform.createWindow({ title: '', width: 100, height: 50, surface: 'pixels' })
  window.resize(100, 50)
  window.pixelScale = 1.5
  assert.deepEqual(window.clientSize, { width: 100, height: 50 })
  assert.deepEqual(window.pixelSize, { width: 150, height: 75 })
  assert.deepEqual(pollEvents(platform), [{ type: 'resized' }])
})
