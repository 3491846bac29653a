// Fixtures with a platform, a visible window and simulated input, so that one test can run against every platform.
import { test } from 'node:test'
import { Buttons, HeadlessPlatform, type IPlatform, Keys, type PlatformEvent, SdlPlatform } from 'cna-run'
import { closeWindow, findWindow, focusWindow, runXdotool, testWithDisplay, waitUntil } from '../support/display.ts'
import { pushDrop, pushFinger, pushQuit, SdlVirtualJoystick } from './sdlDevices.ts'

export const WINDOW_SIZE = { width: 320, height: 200 }

let windowCount = 0

abstract class PlatformFixture<P extends IPlatform> {
  readonly platform: P
  readonly window: ReturnType<P['createWindow']>
  readonly title = `fixture ${++windowCount}.`
  /** The events that were polled but not yet consumed. */
  #events: PlatformEvent[] = []

  constructor(platform: P) {
    this.platform = platform
    this.window = platform.createWindow({ title: this.title, ...WINDOW_SIZE, surface: 'pixels' }) as never
    this.window.setResizable(true)
    this.window.setTextInput?.(true, null)
    this.window.show()
  }

  /** Polls, and returns all unconsumed events without consuming them. */
  peekEvents(): PlatformEvent[] {
    const batch: PlatformEvent[] = []
    this.platform.pollEvents(batch)
    this.#events.push(...batch)
    return this.#events
  }

  /** Polls until an event of `type` arrives, then consumes and returns the events up to and including it. */
  async takeEventsThrough(type: PlatformEvent['type']): Promise<PlatformEvent[]> {
    const count = await waitUntil(type, () => this.peekEvents().findIndex((event) => event.type === type) + 1)
    return this.#events.splice(0, count)
  }

  /** Polls until a gamepad event of `type` arrives, and returns all gamepad events so far. */
  async takeGamepadEventsThrough(type: PlatformEvent['type']): Promise<PlatformEvent[]> {
    const events: PlatformEvent[] = []
    const hasArrived = () => {
      this.peekEvents()
      this.platform.openGamepads().pollEvents(events)
      return events.some((event) => event.type === type)
    }
    await waitUntil(type, hasArrived)
    return events
  }

  [Symbol.dispose](): void {
    this.platform.dispose()
  }
}

export class SdlPlatformFixture extends PlatformFixture<SdlPlatform> {
  /** The X server's id of the window. */
  handle = ''

  /** Resolves once the window has the keyboard focus and contains the cursor, with no pending events. */
  static async open(): Promise<SdlPlatformFixture> {
    const fixture = new SdlPlatformFixture(new SdlPlatform())
    fixture.handle = await findWindow(fixture.title)
    await focusWindow(fixture.handle)
    await fixture.takeEventsThrough('focusGained')
    await fixture.moveMouse(1, 1)
    await fixture.scroll(1)
    await fixture.takeEventsThrough('mouseWheel')
    return fixture
  }

  pressKey = (key: string) => runXdotool('keydown', key.length === 1 ? key.toLowerCase() : key)
  releaseKey = (key: string) => runXdotool('keyup', key.length === 1 ? key.toLowerCase() : key)
  moveMouse = (x: number, y: number) => runXdotool('mousemove', '--window', this.handle, x, y)
  click = (button: string) => runXdotool('click', { left: 1, middle: 2, right: 3, x1: 8, x2: 9 }[button] ?? 0)
  scroll = (notch: 1 | -1) => runXdotool('click', notch > 0 ? 4 : 5)
  scrollHorizontally = (notch: 1 | -1) => runXdotool('click', notch > 0 ? 7 : 6)
  resize = (width: number, height: number) => runXdotool('windowsize', this.handle, width, height)
  minimize = () => runXdotool('windowminimize', this.handle)
  restore = () => focusWindow(this.handle)
  close = () => closeWindow(this.handle)
  quit = pushQuit
  drop = (files: string[], texts: string[]) => pushDrop(this.window.id, files, texts)
  touch = (phase: 'Down' | 'Move' | 'Up', id: number, x: number, y: number) =>
    pushFinger(this.window.id, phase, id, x / this.window.clientSize.width, y / this.window.clientSize.height)

  connectGamepad(hasRumble: boolean) {
    const gamepad = new SdlVirtualJoystick({ hasRumble })
    const toRawValue = (axis: string, value: number) => {
      if (axis.endsWith('Trigger')) return value * 65535 - 32768
      return (axis.endsWith('Y') ? -value : value) * 32767
    }
    return Object.assign(gamepad, {
      moveAxis: (axis: string, value: number) => gamepad.setAxis(axis, toRawValue(axis, value)),
    })
  }
}

/** Posts the events that the documentation specifies for each input action. */
class HeadlessPlatformFixture extends PlatformFixture<HeadlessPlatform> {
  #gamepadCount = 0
  #postEvent = (event: PlatformEvent) => this.platform.post(event)

  pressKey(name: string): void {
    this.#postEvent({ type: 'keyDown', key: Keys[name], physicalKey: Keys[name], repeat: false })
    if (name.length === 1) this.#postEvent({ type: 'textInput', text: name.toLowerCase() })
  }

  releaseKey = (name: string) => this.#postEvent({ type: 'keyUp', key: Keys[name], physicalKey: Keys[name] })
  moveMouse = (x: number, y: number) => this.#postEvent({ type: 'mouseMove', x, y })
  click = (button: string) => ['mouseDown', 'mouseUp'].map((type) => this.#postEvent({ type, button }))
  scroll = (notch: 1 | -1) => this.#postEvent({ type: 'mouseWheel', x: 0, y: notch })
  scrollHorizontally = (notch: 1 | -1) => this.#postEvent({ type: 'mouseWheel', x: notch, y: 0 })
  resize = (width: number, height: number) => this.window.resize(width, height)
  minimize = () => this.#postEvent({ type: 'focusLost' })
  restore = () => this.#postEvent({ type: 'focusGained' })
  close = () => this.#postEvent({ type: 'closeRequested' })
  quit = () => this.#postEvent({ type: 'quit' })
  drop = (files: string[], texts: string[]) => this.#postEvent({ type: 'drop', files, texts })
  touch = (phase: 'Down' | 'Move' | 'Up', id: number, x: number, y: number) =>
    this.#postEvent({ type: `touch${phase}`, id, x, y })

  connectGamepad(hasRumble: boolean) {
    const { platform } = this
    const id = this.#gamepadCount++
    platform.post({ type: 'gamepadAdded', id, description: { name: 'Pad', hasRumble } })
    return {
      id,
      get rumble() {
        return platform.getRumble(id)
      },
      setButton: (name: string, isDown: boolean) =>
        platform.post({ type: isDown ? 'gamepadButtonDown' : 'gamepadButtonUp', id, button: Buttons[name] }),
      moveAxis: (axis: string, value: number) => platform.post({ type: 'gamepadAxis', id, axis, value }),
      disconnect: () => platform.post({ type: 'gamepadRemoved', id }),
      [Symbol.dispose]() {},
    }
  }
}

export function testSdlPlatform(name: string, body: (fixture: SdlPlatformFixture) => unknown): void {
  testWithDisplay(name, async () => {
    using fixture = await SdlPlatformFixture.open()
    await body(fixture)
  })
}

export function testEveryPlatform(
  name: string,
  body: (fixture: SdlPlatformFixture | HeadlessPlatformFixture) => unknown,
): void {
  test(`headless: ${name}`, async () => {
    using fixture = new HeadlessPlatformFixture(new HeadlessPlatform())
    await body(fixture)
  })
  testSdlPlatform(`sdl: ${name}`, body)
}
