import assert from 'node:assert/strict'
import Module from 'node:module'
import { testWithDisplay } from '../../support/display.ts'
import { SdlPlatformFixture } from '../platformFixtures.ts'
import { callSdl } from '../sdlDevices.ts'

testWithDisplay('if koffi does not load, the platform warns once, and gamepads and displays still work', async (t) => {
  // The virtual joystick needs koffi, so the test's own SDL handle is opened first.
  callSdl('void SDL_ClearError()')
  const originalLoad = Module._load
  t.mock.method(Module, '_load', (name: string, ...rest: unknown[]) => {
    if (name === 'koffi') throw new Error('no binary')
    return originalLoad(name, ...rest)
  })
  const consoleError = t.mock.method(console, 'error', () => {})
  using fixture = await SdlPlatformFixture.open()
  using gamepad = fixture.connectGamepad(false)

  assert.equal(fixture.window.setRelativeMouse(true), false)
  fixture.window.setMousePosition(1, 1)
  assert.equal(fixture.platform.displays[0].modes.length, 1)
  assert.equal((await fixture.takeGamepadEventsThrough('gamepadAdded')).filter(({ value }) => value > 0.001).length, 0)
  for (const position of [1, 0]) {
    gamepad.moveAxis('leftTrigger', position)
    const { value } = (await fixture.takeGamepadEventsThrough('gamepadAxis')).at(-1)
    assert.ok(Math.abs(value - position) < 0.001, `${value} for ${position}`)
  }
  assert.equal(consoleError.mock.callCount(), 1)
  assert.match(consoleError.mock.calls[0].arguments[0], /koffi does not load.*no binary/)
})
