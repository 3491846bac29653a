import assert from 'node:assert/strict'
import { ButtonState, GamePad, Joystick, JoystickHat, Keyboard, Keys, PlayerIndex, Rectangle } from 'cna-run'
import { runXdotool, testWithDisplay } from '../../support/display.ts'
import { testSdlPlatform } from '../platformFixtures.ts'
import { callSdl, pushComposition, pushText, SdlVirtualJoystick } from '../sdlDevices.ts'
import { WindowedGame } from './WindowedGame.ts'

const { Pressed, Released } = ButtonState
const isSdlTextInputActive = () => callSdl('int SDL_IsTextInputActive()') === 1

testWithDisplay("SDL's text input follows subscriptions, startTextInput and stopTextInput", async () => {
  using game = await WindowedGame.open()
  let typedText = ''
  const typeKey = async (name: 'A' | 'B' | 'C' | 'D') => {
    await runXdotool('key', name.toLowerCase())
    await game.tickUntil(name, () => Keyboard.wasPressed(Keys[name]))
    return isSdlTextInputActive()
  }
  game.isFixedTimeStep = false
  assert.equal(await typeKey('A'), false)
  game.window.textInput.add((_, { character }) => (typedText += character))
  assert.equal(await typeKey('B'), true)
  game.window.stopTextInput()
  assert.equal(await typeKey('C'), false)
  game.window.startTextInput(new Rectangle(1, 2, 3, 4))
  assert.equal(await typeKey('D'), true)
  assert.equal(typedText, 'bd')
  game.dispose()
  assert.equal(isSdlTextInputActive(), false)
})

testSdlPlatform(
  'textEditing events are untruncated, ordered with textInput, and use UTF-16 offsets',
  async (fixture) => {
    const { id } = fixture.window
    const longText = `😀${'にほんご'.repeat(100)}`
    fixture.window.setTextInput(true, null)
    pushComposition(id, '😀a😀', 1, 2)
    pushComposition(id, longText, 400, 9)
    pushText(id, '日本')
    pushComposition(id, 'ご', -1, -1)
    pushComposition(id + 1, 'another window', 0, 0)
    fixture.quit()
    assert.deepEqual(
      (await fixture.takeEventsThrough('quit')).filter(({ type }) => type.startsWith('text')),
      [
        { type: 'textEditing', text: '😀a😀', start: 2, length: 3 },
        { type: 'textEditing', text: longText, start: 401, length: 1 },
        { type: 'textInput', text: '日本' },
        { type: 'textEditing', text: 'ご', start: 1, length: 0 },
      ],
    )
  },
)

testWithDisplay('a wheel reports raw axes, buttons and hats, and can be hot-plugged', async () => {
  using game = await WindowedGame.open()
  game.isFixedTimeStep = false
  assert.equal(Joystick.lastConnectedIndex, -1)
  using wheel = new SdlVirtualJoystick({ isWheel: true, axes: 3, buttons: 40, hats: 2 })
  // A released pedal is at the end of its range from the first report.
  wheel.setAxis(2, 32_767)
  await game.tickUntil('the pedal', () => Joystick.getState(0).axes[2] === 32_767)
  const { axisCount, buttonCount, hatCount, isGamepad, identifier } = Joystick.getCapabilities(0)
  assert.deepEqual([axisCount, buttonCount, hatCount, isGamepad], [3, 40, 2, false])
  assert.match(identifier, /^[0-9a-f]{32}$/)
  assert.equal(GamePad.getState(PlayerIndex.One).isConnected, false)

  wheel.setAxis(0, -32_768)
  wheel.setAxis(2, 1234)
  wheel.setHat(1, 6)
  wheel.setButton(39, true)
  wheel.updateState()
  wheel.setButton(39, false)
  await game.tickUntil('the button', () => Joystick.getState(0).buttons[39] === Pressed)
  assert.deepEqual(Joystick.getState(0).axes, [-32_768, 0, 1234])
  assert.deepEqual(Joystick.getState(0).hats, [
    new JoystickHat(),
    new JoystickHat(Released, Pressed, Released, Pressed),
  ])
  await game.tickUntil('the release', () => Joystick.getState(0).buttons[39] === Released)
  wheel.disconnect()
  await game.tickUntil('the disconnection', () => Joystick.lastConnectedIndex === -1)
})

testWithDisplay('a gamepad that is already in use is also a joystick, with its current state', async () => {
  using game = await WindowedGame.open()
  using gamepad = new SdlVirtualJoystick({ hats: 1 })
  gamepad.setButton('B', true)
  gamepad.setHat(0, 8)
  await game.tickUntil('the button', () => GamePad.getState(PlayerIndex.One).buttons.b === Pressed)
  const { buttons, hats } = Joystick.getState(0)
  assert.deepEqual([Joystick.getCapabilities(0).isGamepad, buttons.indexOf(Pressed), hats[0].left], [true, 1, Pressed])
})
