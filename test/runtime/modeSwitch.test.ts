import assert from 'node:assert/strict'
import { test } from 'node:test'
import { GraphicsAdapter } from 'cna-run'
import { startInputProbe } from '../input/inputProbe.ts'

test('hardwareModeSwitch selects the smallest mode that contains the back buffer', (t) => {
  const consoleError = t.mock.method(console, 'error', () => {})
  using play = startInputProbe(() => 0)
  const { graphics, window } = play.game
  const applySettings = (settings: object) => {
    Object.assign(graphics, settings).applyChanges()
    const { width, height } = GraphicsAdapter.DefaultAdapter.currentDisplayMode
    return `display ${width}x${height}, window ${window.clientBounds.width}x${window.clientBounds.height}`
  }
  assert.equal(applySettings({ isFullScreen: true }), 'display 1920x1080, window 1920x1080')
  assert.equal(applySettings({ hardwareModeSwitch: true }), 'display 800x600, window 800x600')
  assert.equal(applySettings({ preferredBackBufferWidth: 801 }), 'display 1280x720, window 1280x720')
  assert.equal(applySettings({ hardwareModeSwitch: false }), 'display 1920x1080, window 1920x1080')
  assert.equal(applySettings({ hardwareModeSwitch: true, isFullScreen: false }), 'display 1920x1080, window 801x480')
  assert.equal(consoleError.mock.callCount(), 0)
  const oversized = { isFullScreen: true, preferredBackBufferWidth: 2000 }
  assert.equal(applySettings(oversized), 'display 1920x1080, window 1920x1080')
  assert.match(consoleError.mock.calls[0].arguments[0], /Headless display has no mode of at least 2000x480/)
})
