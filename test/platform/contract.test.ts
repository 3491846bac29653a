import assert from 'node:assert/strict'
import { Buttons, ObjectDisposedException } from 'cna-run'
import { waitUntil } from '../support/display.ts'
import { testEveryPlatform, WINDOW_SIZE } from './platformFixtures.ts'

testEveryPlatform('the platform reports its locales, displays and capabilities', ({ platform, window }) => {
  assert.deepEqual(Intl.getCanonicalLocales(platform.locales), platform.locales)
  assert.ok(platform.locales.length > 0)
  const [display] = platform.displays
  assert.ok(display.width > 0 && display.height > 0 && display.refreshRate >= 0)
  assert.ok(display.modes.some(({ width, height }) => width === display.width && height === display.height))
  assert.equal(window.displayName, display.name)
  assert.equal(window.nativeHandle !== null, platform.capabilities.display)
})

testEveryPlatform('getPerformanceCounter is an integer, and delay blocks for at least its argument', ({ platform }) => {
  for (const milliseconds of [0, 0.05, 0.3, 2.5]) {
    const startCounter = platform.getPerformanceCounter()
    platform.delay(milliseconds)
    const elapsedCounts = platform.getPerformanceCounter() - startCounter
    assert.ok(Number.isSafeInteger(startCounter))
    assert.ok(
      elapsedCounts >= Math.floor((milliseconds / 1000) * platform.getPerformanceFrequency()),
      `${milliseconds} ms`,
    )
  }
})

testEveryPlatform('pollEvents clears the batch, and returns each event once', (fixture) => {
  const batch = [{ type: 'terminating' }]
  const getEventTypes = () => batch.map(({ type }) => type).filter((type) => type !== 'moved')
  fixture.quit()
  fixture.platform.pollEvents(batch)
  assert.deepEqual(getEventTypes(), ['quit'])
  fixture.platform.pollEvents(batch)
  assert.deepEqual(getEventTypes(), [])
})

testEveryPlatform('setClientSize updates clientSize immediately, and queues a resized event', async (fixture) => {
  assert.deepEqual(fixture.window.clientSize, WINDOW_SIZE)
  fixture.window.setClientSize(400, 300)
  assert.deepEqual(fixture.window.clientSize, { width: 400, height: 300 })
  assert.deepEqual(fixture.window.pixelSize, { width: 400, height: 300 })
  await fixture.takeEventsThrough('resized')
})

testEveryPlatform(
  'full screen uses the display size, and leaving it applies the last requested size',
  async (fixture) => {
    const { window, platform } = fixture
    const waitForSize = ({ width, height }) =>
      waitUntil(
        `${width}x${height}`,
        () => fixture.peekEvents() && window.clientSize.width === width && window.clientSize.height === height,
      )
    window.setFullScreen(true)
    await waitForSize(platform.displays[0])
    window.setFullScreen(false)
    await waitForSize(WINDOW_SIZE)
    window.setFullScreen(true)
    window.setClientSize(500, 250)
    await waitForSize(platform.displays[0])
    window.setFullScreen(false)
    await waitForSize({ width: 500, height: 250 })
  },
)

testEveryPlatform('the clipboard round-trips any text', ({ platform }) => {
  for (const text of ['naïve Привет 🎮\nsecond line', '']) {
    platform.clipboardText = text
    assert.equal(platform.clipboardText, text)
  }
})

testEveryPlatform('already connected gamepads are reported first, and only by the gamepad service', async (fixture) => {
  using gamepad = fixture.connectGamepad(true)
  gamepad.setButton('A', true)
  assert.deepEqual(
    fixture.peekEvents().filter(({ type }) => type.startsWith('gamepad')),
    [],
  )
  const events = []
  assert.equal(fixture.platform.openGamepads(), fixture.platform.openGamepads())
  fixture.platform.openGamepads().pollEvents(events)
  assert.deepEqual([events[0].type, events[0].id, events[0].description.hasRumble], ['gamepadAdded', gamepad.id, true])
  assert.deepEqual(events.slice(1), [{ type: 'gamepadButtonDown', id: gamepad.id, button: Buttons.A }])
})

testEveryPlatform(
  'rumble sets the motor speeds of a gamepad with motors, until the platform is disposed',
  async (fixture) => {
    using rumbleGamepad = fixture.connectGamepad(true)
    using plainGamepad = fixture.connectGamepad(false)
    const gamepads = fixture.platform.openGamepads()
    assert.equal(gamepads.rumble(rumbleGamepad.id, 1, 0.2), true)
    assert.equal(gamepads.rumble(plainGamepad.id, 1, 1), false)
    assert.equal(gamepads.rumble(9999, 1, 1), false)
    assert.deepEqual(rumbleGamepad.rumble, { low: 1, high: 0.2 })
    fixture.platform.dispose()
    assert.deepEqual(rumbleGamepad.rumble, { low: 0, high: 0 })
  },
)

testEveryPlatform('dispose is idempotent, and createWindow throws afterwards', ({ platform, window }) => {
  window.dispose()
  platform.dispose()
  platform.dispose()
  assert.throws(() => platform.createWindow({ title: '', ...WINDOW_SIZE, surface: 'pixels' }), ObjectDisposedException)
})
