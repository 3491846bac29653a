import assert from 'node:assert/strict'
import { execFile, execFileSync, spawnSync } from 'node:child_process'
import { mock, test } from 'node:test'
import { Keys } from 'cna-run'
import { getUserLocales } from '../../../native-platform/sdl/SdlPlatform.ts'
import { captureScreenshot, findWindow, runXdotool, testWithDisplay, waitUntil } from '../../support/display.ts'
import { SdlPlatformFixture, testSdlPlatform } from '../platformFixtures.ts'
import { callSdl, pushDisplayEvent, SdlVirtualJoystick } from '../sdlDevices.ts'

/** Runs the module `source` in a subprocess, which must exit on its own, and returns the trimmed stdout. */
function runInSubprocess(source: string, env: NodeJS.ProcessEnv) {
  const options = { env: { ...process.env, ...env }, encoding: 'utf8', timeout: 60_000 } as const
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', source], options)
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' })
  return stdout.trim()
}

const CONSTRUCT_PLATFORM_SOURCE = `import { SdlPlatform } from 'cna-run'
  try { new SdlPlatform() } catch (error) { console.log(String(error)) }`

test('an offscreen video driver counts as no display', () => {
  for (const SDL_VIDEODRIVER of ['offscreen', 'dummy']) {
    assert.match(
      runInSubprocess(CONSTRUCT_PLATFORM_SOURCE, { SDL_VIDEODRIVER }),
      /^PlatformException: A window cannot be opened, because no display is available.*--headless/,
    )
  }
})

testWithDisplay(
  'with no display, or one that does not respond, the error states the cause and names --headless',
  () => {
    assert.match(
      runInSubprocess(CONSTRUCT_PLATFORM_SOURCE, { DISPLAY: '', WAYLAND_DISPLAY: '' }),
      /no display.*DISPLAY is not set.*--headless/,
    )
    // Screen 9 does not exist on the test's X server.
    assert.match(
      runInSubprocess(CONSTRUCT_PLATFORM_SOURCE, { DISPLAY: `${process.env.DISPLAY}.9` }),
      /no display.*does not respond.*--headless/,
    )
  },
)

testWithDisplay(
  'a window opens without the requested Wayland or audio driver, restores the environment, and lets the process exit',
  () => {
    const source = `import { SdlPlatform } from 'cna-run'
    const platform = new SdlPlatform()
    platform.createWindow({ title: 'x', width: 64, height: 64, surface: 'pixels' }).show()
    platform.openGamepads()
    platform.pollEvents([])
    console.log(platform.displays.length, process.env.SDL_VIDEODRIVER, process.env.SDL_NO_SIGNAL_HANDLERS)`
    assert.equal(
      runInSubprocess(source, { SDL_VIDEODRIVER: 'wayland', SDL_AUDIODRIVER: 'none-such' }),
      '1 wayland undefined',
    )
  },
)

testSdlPlatform('delay calls Atomics.wait instead of busy-waiting', ({ platform }) => {
  // The mock clock advances only during a sleep, and each sleep ends early, after at most 0.5 ms.
  let nowMilliseconds = 0
  const clockMock = mock.method(performance, 'now', () => {
    assert.ok(clockMock.mock.callCount() < 10, 'delay() polls the clock without sleeping')
    return nowMilliseconds
  })
  const waitMock = mock.method(Atomics, 'wait', (_array, _index, _value, timeout: number) => {
    nowMilliseconds += Math.min(timeout, 0.5)
  })
  try {
    platform.delay(0.75)
  } finally {
    clockMock.mock.restore()
    waitMock.mock.restore()
  }
  assert.deepEqual(
    waitMock.mock.calls.map((call) => call.arguments[3]),
    [0.75, 0.25],
  )
})

testSdlPlatform(
  'two platforms each receive only their own events, and the older one may be disposed first',
  async (olderFixture) => {
    using newerFixture = await SdlPlatformFixture.open()
    await olderFixture.takeEventsThrough('focusLost')
    await runXdotool('key', 'F1')
    // `olderFixture` drains SDL's queue first, and `newerFixture` must still receive its events.
    await waitUntil(
      'the key',
      () => olderFixture.peekEvents() && newerFixture.peekEvents().some(({ key }) => key === Keys.F1),
    )
    await olderFixture.close()
    const events = await olderFixture.takeEventsThrough('closeRequested')
    assert.ok(!events.some(({ type }) => type === 'keyDown'))
    olderFixture.platform.dispose()
    await newerFixture.scroll(1)
    assert.ok(
      !(await newerFixture.takeEventsThrough('mouseWheel')).some(
        ({ type }) => type === 'closeRequested' || type === 'quit',
      ),
    )
  },
)

testSdlPlatform(
  'a touch, or a display that is added or moved, neither throws nor stops later events',
  async (fixture) => {
    fixture.touch('Down', 1, 10, 10)
    pushDisplayEvent('added', 1)
    // Display 7 does not exist, so the addon throws on this event.
    pushDisplayEvent('moved', 7)
    pushDisplayEvent('removed', 1)
    await runXdotool('key', 'F2')
    const eventTypes = (await fixture.takeEventsThrough('keyUp'))
      .map(({ type }) => type)
      .filter((type) => type !== 'moved')
    assert.deepEqual([...new Set(eventTypes)], ['touchDown', 'displaysChanged', 'keyDown', 'keyUp'])
    assert.equal(fixture.platform.displays.length, 1)
  },
)

testSdlPlatform('a pending resize event of a destroyed window is ignored', async (fixture) => {
  const window = callSdl('void *SDL_GetWindowFromID(uint32_t)', fixture.window.id)
  callSdl('void SDL_SetWindowSize(void *, int, int)', window, 222, 111)
  fixture.platform.dispose()
  using nextFixture = await SdlPlatformFixture.open()
  nextFixture.window.setClientSize(300, 100)
  assert.deepEqual(nextFixture.window.clientSize, { width: 300, height: 100 })
})

testSdlPlatform('minimising and restoring are reported once each', async (fixture) => {
  await fixture.minimize()
  const events = await fixture.takeEventsThrough('minimized')
  await fixture.restore()
  events.push(...(await fixture.takeEventsThrough('restored')), ...fixture.peekEvents())
  assert.deepEqual(
    events.map(({ type }) => type).filter((type) => /minimized|restored/.test(type)),
    ['minimized', 'restored'],
  )
})

testSdlPlatform(
  'presentPixels ignores alpha and scales to the destination rectangle, with a black border',
  async (fixture) => {
    const frame = { width: 2, height: 1, pixels: Uint8Array.of(255, 128, 0, 0, 0, 64, 255, 255) }
    const screenshot = await waitUntil('the image', async () => {
      fixture.peekEvents()
      fixture.window.presentPixels(frame, { x: 60, y: 50, width: 200, height: 100 }, false)
      const screenshot = await captureScreenshot(fixture.handle)
      return screenshot.getPixel(60, 50)[0] > 0 && screenshot
    })
    const row = [59, 60, 159, 160, 259, 260].map((x) => screenshot.getPixel(x, 100).join())
    assert.deepEqual(row, ['0,0,0', '255,128,0', '255,128,0', '0,64,255', '0,64,255', '0,0,0'])
  },
)

testSdlPlatform('another process can read the text that the platform puts on the clipboard', async (fixture) => {
  fixture.platform.clipboardText = 'Привет 🎮'
  const source = `import { SdlPlatform } from 'cna-run'; console.log(new SdlPlatform().clipboardText)`
  let pastedText: string | undefined
  execFile(
    process.execPath,
    ['--input-type=module', '-e', source],
    (error, stdout) => (pastedText = String(error ?? stdout)),
  )
  assert.equal(await waitUntil('the paste', () => fixture.peekEvents() && pastedText), 'Привет 🎮\n')
})

testSdlPlatform('setTitle sets the window manager title', async ({ window, handle }) => {
  window.setTitle('Größe 🎮')
  await waitUntil(
    'the title',
    () => execFileSync('xdotool', ['getwindowname', handle], { encoding: 'utf8' }) === 'Größe 🎮\n',
  )
})

testWithDisplay('a window that is resized before it is shown appears centred', async () => {
  using fixture = await SdlPlatformFixture.open()
  const window = fixture.platform.createWindow({ title: 'resized early', width: 100, height: 100, surface: 'pixels' })
  window.setClientSize(1000, 400)
  window.show()
  const geometry = await runXdotool('getwindowgeometry', await findWindow('resized early'))
  const [, x, size] = /Position: (\d+),.*Geometry: (\S+)/s.exec(geometry)
  assert.equal(size, '1000x400')
  assert.ok(Math.abs(x - 140) < 10, geometry)
})

testSdlPlatform('a cursor is created once however often it is set, and can be hidden', ({ window }) => {
  const getCurrentCursor = () => callSdl('uintptr_t SDL_GetCursor()')
  const arrowCursor = getCurrentCursor()
  const image = { image: { width: 2, height: 2, pixels: new Uint8Array(16).fill(255) }, x: 1, y: 1 }
  for (const cursor of ['hand', image]) {
    window.setMouseCursor(cursor)
    const firstCursor = getCurrentCursor()
    window.setMouseCursor(cursor)
    assert.notEqual(firstCursor, arrowCursor)
    assert.equal(getCurrentCursor(), firstCursor)
  }
  window.setMouseCursor('arrow')
  assert.equal(getCurrentCursor(), arrowCursor)
  window.setMouseVisible(false)
  assert.equal(callSdl('int SDL_ShowCursor(int)', -1), 0)
})

testSdlPlatform('a stick that is deflected while its gamepad is opened still centres on 0', async (fixture) => {
  using gamepad = new SdlVirtualJoystick()
  gamepad.setAxis('leftX', 16384)
  gamepad.updateState()
  const [{ value: initialValue }] = (await fixture.takeGamepadEventsThrough('gamepadAxis')).slice(-1)
  assert.equal(initialValue.toFixed(3), '0.500')
  gamepad.setAxis('leftX', 0)
  assert.deepEqual(await fixture.takeGamepadEventsThrough('gamepadAxis'), [
    { type: 'gamepadAxis', id: gamepad.id, axis: 'leftX', value: 0 },
  ])
})

test('locales come from the POSIX variables, in order of preference', () => {
  assert.deepEqual(getUserLocales({ LANG: 'de_DE.UTF-8' }), ['de-DE'])
  assert.deepEqual(getUserLocales({ LANGUAGE: 'pt_BR:pt:', LC_ALL: 'pt_BR@euro', LANG: 'de_DE' }), ['pt-BR', 'pt'])
  if (process.platform === 'linux') assert.deepEqual(getUserLocales({ LANG: 'C.UTF-8' }), ['en-US'])
})
