import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { Buttons, Keys, type PlatformEvent } from 'cna-run'
import { testEveryPlatform } from './platformFixtures.ts'

/** The window manager sends these events in no defined order. */
const UNORDERED_EVENT_TYPES = ['moved', 'minimized', 'restored']

function formatEvent({ type, description: _, ...fields }: PlatformEvent): string {
  const isGamepadEvent = type.startsWith('gamepad')
  const enumsByField = { key: Keys, physicalKey: Keys, button: isGamepadEvent ? Buttons : undefined }
  const printedFields = Object.entries(fields).filter(([name]) => !(isGamepadEvent && name === 'id'))
  return [type, ...printedFields.map(([name, value]) => `${name}=${enumsByField[name]?.[value] ?? value}`)].join(' ')
}

testEveryPlatform('user input produces the events of the golden transcript', async (fixture) => {
  const lines: string[] = []
  async function recordAction(label: string, lastEventType: PlatformEvent['type'], ...steps: (() => unknown)[]) {
    for (const step of steps) await step()
    const events = await (lastEventType.startsWith('gamepad')
      ? fixture.takeGamepadEventsThrough(lastEventType)
      : fixture.takeEventsThrough(lastEventType))
    // On a busy machine a key may stay down long enough to repeat, and moving the window causes a `mouseMove`.
    const isKeyRepeat = (index: number) =>
      events[index]?.repeat || (events[index]?.type === 'textInput' && events[index - 1].repeat)
    const isIgnored = ({ type }, index: number) =>
      UNORDERED_EVENT_TYPES.includes(type) || (type === 'mouseMove' && lastEventType !== type) || isKeyRepeat(index)
    lines.push(`> ${label}`, ...events.filter((event, index) => !isIgnored(event, index)).map(formatEvent))
  }

  for (const key of ['Left', 'A'])
    await recordAction(
      `tap ${key}`,
      'keyUp',
      () => fixture.pressKey(key),
      () => fixture.releaseKey(key),
    )
  await recordAction('move the mouse to 40,30', 'mouseMove', () => fixture.moveMouse(40, 30))
  for (const button of ['left', 'middle', 'right', 'x1', 'x2'])
    await recordAction(`click ${button}`, 'mouseUp', () => fixture.click(button))
  await recordAction('scroll up', 'mouseWheel', () => fixture.scroll(1))
  await recordAction('scroll down', 'mouseWheel', () => fixture.scroll(-1))
  await recordAction('scroll right', 'mouseWheel', () => fixture.scrollHorizontally(1))
  await recordAction('swipe', 'touchUp', () => {
    fixture.touch('Down', 7, 80, 50)
    fixture.touch('Move', 7, 160, 100)
    fixture.touch('Up', 7, 160, 150)
  })
  await recordAction('drop two files and a text', 'drop', () => fixture.drop(['/a/é.png', '/b c.wav'], ['hello']))

  fixture.platform.openGamepads()
  using gamepad = fixture.connectGamepad(false)
  await recordAction('connect a gamepad', 'gamepadAdded')
  await recordAction('press DPadLeft', 'gamepadButtonDown', () => gamepad.setButton('DPadLeft', true))
  await recordAction('release DPadLeft', 'gamepadButtonUp', () => gamepad.setButton('DPadLeft', false))
  await recordAction('push the left stick up', 'gamepadAxis', () => gamepad.moveAxis('leftY', 1))
  await recordAction('push the right stick left', 'gamepadAxis', () => gamepad.moveAxis('rightX', -1))
  await recordAction('pull the right trigger', 'gamepadAxis', () => gamepad.moveAxis('rightTrigger', 1))
  await recordAction('release the right trigger', 'gamepadAxis', () => gamepad.moveAxis('rightTrigger', 0))
  await recordAction('centre the sticks', 'gamepadAxis', () =>
    ['leftY', 'rightX'].map((axis) => gamepad.moveAxis(axis, 0)),
  )
  await recordAction('disconnect the gamepad', 'gamepadRemoved', () => gamepad.disconnect())

  await recordAction('resize to 400x240', 'resized', () => fixture.resize(400, 240))
  lines.push(`(the window is ${fixture.window.clientSize.width}x${fixture.window.clientSize.height})`)
  await recordAction('minimize the window', 'focusLost', () => fixture.minimize())
  await recordAction('restore the window', 'focusGained', () => fixture.restore())
  await recordAction('click the close button', 'closeRequested', () => fixture.close())
  assert.ok(!fixture.peekEvents().some(({ type }) => type === 'quit'))
  await recordAction('quit', 'quit', () => fixture.quit())

  const goldenText = readFileSync(new URL('transcript.golden.txt', import.meta.url), 'utf8')
  assert.deepEqual(lines, goldenText.trim().split(/\r?\n/))
})
