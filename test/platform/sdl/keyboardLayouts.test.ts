import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { Keys } from 'cna-run'
import { runXdotool, waitUntil } from '../../support/display.ts'
import { type SdlPlatformFixture, testSdlPlatform } from '../platformFixtures.ts'

/** X11 key codes, by the key's name on a US keyboard. */
const KEY_CODES = {
  Q: 24,
  W: 25,
  Y: 29,
  A: 38,
  M: 58,
  D1: 10,
  OemSemicolon: 47,
  OemPeriod: 60,
  OemQuestion: 61,
  CapsLock: 66,
}
const createRange = (firstCode: number, lastCode: number) =>
  Array.from({ length: lastCode - firstCode + 1 }, (_, index) => firstCode + index)
const CHARACTER_CODES = [
  ...createRange(10, 21),
  ...createRange(24, 35),
  ...createRange(38, 49),
  ...createRange(51, 61),
  94,
]

async function setLayout(fixture: SdlPlatformFixture, layout: string, ...options: string[]): Promise<void> {
  // The X server switches to the layout of xdotool's virtual keyboard on that keyboard's first key press.
  await tapKeys(fixture, 67)
  execFileSync('setxkbmap', ['-layout', layout, '-option', '', ...options])
  await tapKeys(fixture, 67)
}

async function tapKeys(fixture: SdlPlatformFixture, ...keyCodes: number[]) {
  await runXdotool('key', '--delay', 0, ...keyCodes)
  const events = []
  for (const _ of keyCodes) events.push(...(await fixture.takeEventsThrough('keyUp')))
  return events
}

/** Taps each of `physicalKeys`, and returns the key name and text that each one produces. */
async function readKeys(fixture: SdlPlatformFixture, ...physicalKeys: (keyof typeof KEY_CODES)[]): Promise<string[]> {
  const results = []
  for (const keyName of physicalKeys) {
    const events = await tapKeys(fixture, KEY_CODES[keyName])
    const { key, physicalKey } = events.at(-1)
    assert.equal(Keys[physicalKey], keyName)
    results.push(`${Keys[key]} ${events.find(({ type }) => type === 'textInput')?.text}`)
  }
  return results
}

testSdlPlatform('on a French layout letters follow the layout, and the digit row is still digits', async (fixture) => {
  await setLayout(fixture, 'fr')
  const results = await readKeys(fixture, 'Q', 'W', 'A', 'OemSemicolon', 'M', 'D1')
  assert.deepEqual(results, ['A a', 'Z z', 'Q q', 'M m', 'OemComma ,', 'D1 &'])
})

testSdlPlatform('on a Russian layout keys map by scancode, and text is Cyrillic', async (fixture) => {
  await setLayout(fixture, 'ru')
  assert.deepEqual(await readKeys(fixture, 'Q', 'W', 'OemPeriod', 'OemQuestion'), [
    'Q й',
    'W ц',
    'OemPeriod ю',
    'OemQuestion .',
  ])
})

testSdlPlatform(
  'on every layout each character key has a unique Keys value, and all 26 letters are mapped',
  async (fixture) => {
    for (const layout of ['us', 'gb', 'de', 'fr', 'es', 'se', 'cz', 'tr', 'ru', 'gr']) {
      await setLayout(fixture, layout)
      const keys = (await tapKeys(fixture, ...CHARACTER_CODES))
        .filter(({ type }) => type === 'keyUp')
        .map(({ key }) => key)
      assert.equal(new Set(keys).size, CHARACTER_CODES.length, layout)
      assert.equal(keys.filter((key) => key >= Keys.A && key <= Keys.Z).length, 26, layout)
    }
  },
)

testSdlPlatform('keyUp reports the same key as keyDown after a layout change', async (fixture) => {
  await setLayout(fixture, 'de')
  await runXdotool('keydown', KEY_CODES.Y)
  assert.equal((await fixture.takeEventsThrough('keyDown')).at(-1).key, Keys.Z)
  execFileSync('setxkbmap', ['us'])
  await runXdotool('keyup', KEY_CODES.Y)
  assert.equal((await fixture.takeEventsThrough('keyUp')).at(-1).key, Keys.Z)
})

testSdlPlatform('Caps Lock remapped to Escape reports Escape', async (fixture) => {
  await setLayout(fixture, 'us', '-option', 'caps:escape')
  assert.equal((await tapKeys(fixture, KEY_CODES.CapsLock)).at(-1).key, Keys.Escape)
})

testSdlPlatform('the non-character keys have their XNA names', async (fixture) => {
  await setLayout(fixture, 'us')
  const keyCodes = {
    ...{ Escape: 9, Back: 22, Tab: 23, Enter: 36, Space: 65, F1: 67, F10: 76, F11: 95, F12: 96, Pause: 127, Apps: 135 },
    ...{ Home: 110, Up: 111, PageUp: 112, Left: 113, Right: 114, End: 115, Down: 116, PageDown: 117, Insert: 118 },
    ...{
      Delete: 119,
      NumPad0: 90,
      NumPad1: 87,
      NumPad9: 81,
      Decimal: 91,
      Add: 86,
      Subtract: 82,
      Multiply: 63,
      Divide: 106,
    },
    ...{
      LeftShift: 50,
      RightShift: 62,
      LeftControl: 37,
      RightControl: 105,
      LeftAlt: 64,
      RightAlt: 108,
      LeftWindows: 133,
    },
  }
  const events = await tapKeys(fixture, ...Object.values(keyCodes).map((code) => String(code).padStart(2, '0')))
  assert.deepEqual(
    events.filter(({ type }) => type === 'keyUp').map(({ key }) => Keys[key]),
    Object.keys(keyCodes),
  )
})

testSdlPlatform('Enter is down while either of its two keys is, and a held key repeats', async (fixture) => {
  await runXdotool('keydown', 36, 'keydown', 104, 'keyup', 36)
  await waitUntil('a repeat', () => fixture.peekEvents().some(({ repeat }) => repeat))
  assert.ok(!fixture.peekEvents().some(({ type }) => type === 'keyUp'))
  await runXdotool('keyup', 104)
  assert.equal((await fixture.takeEventsThrough('keyUp')).at(-1).key, Keys.Enter)
})
