import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  ButtonState,
  Buttons,
  GamePad,
  GamePadButtons,
  GamePadDeadZone,
  GamePadDPad,
  GamePadState,
  GamePadThumbSticks,
  GamePadTriggers,
  GamePadType,
  PlayerIndex,
  Vector2,
} from 'cna-run'
import { formatButtonState, startInputProbe } from './inputProbe.ts'

const { One, Two, Three, Four } = PlayerIndex
const getDisplayNames = () =>
  [One, Two, Three, Four].map((playerIndex) => GamePad.getCapabilities(playerIndex).displayName).join()
const createButtonReader = (button: Buttons) => () =>
  formatButtonState(
    GamePad.getState(One).isButtonDown(button),
    GamePad.wasPressed(One, button),
    GamePad.wasReleased(One, button),
  )

test('gamepads are opened by the first query, which reports those already connected', () => {
  using play = startInputProbe(() => {})
  play.connectGamePad().buttonDown(Buttons.Start)
  play.step(3)
  assert.equal(play.platform.areGamepadsOpen, false)
  assert.equal(GamePad.getState(One).buttons.start, ButtonState.Pressed)
  assert.ok(GamePad.getState(Two).equals(new GamePadState()))
})

test('a disconnect frees only its own slot, the next gamepad is assigned that slot, and rumble is routed by slot', () => {
  using play = startInputProbe(getDisplayNames)
  const [a, b, c] = ['a', 'b', 'c'].map((name) => play.connectGamePad(name))
  assert.deepEqual(play.stepAndRead(), ['a,b,c,'])
  b.disconnect()
  assert.deepEqual(play.stepAndRead(), ['a,,c,'])
  assert.equal(GamePad.setVibration(Two, 1, 1), false)
  const d = play.connectGamePad('d')
  assert.deepEqual(play.stepAndRead(), ['a,d,c,'])
  assert.equal(GamePad.setVibration(Two, 7, 0.25), true)
  assert.deepEqual([a.rumble.low, c.rumble.low, d.rumble], [0, 0, { low: 1, high: 0.25 }])
})

test('a fifth gamepad is queued for a slot, then reports its held buttons but not its earlier presses', () => {
  using play = startInputProbe(() => [
    getDisplayNames(),
    GamePad.getState(Three).buttons.a,
    GamePad.getState(Three).buttons.b,
  ])
  const pads = [...'abcde'].map((name) => play.connectGamePad(name))
  pads[4].press(Buttons.A)
  pads[4].buttonDown(Buttons.B)
  assert.deepEqual(play.stepAndRead(), [['a,b,c,d', 0, 0]])
  pads[2].disconnect()
  assert.deepEqual(play.stepAndRead(), [['a,b,e,d', 0, 1]])
})

test('every button that is pressed and released between two polls is down for exactly one update', () => {
  for (const button of Object.values(Buttons).filter(Number.isInteger)) {
    using play = startInputProbe(createButtonReader(button))
    play.connectGamePad().press(button)
    assert.deepEqual(play.stepAndRead(3), ['down pressed', 'up released', 'up'], Buttons[button])
  }
})

test('a button combination is pressed with its last button, and released on disconnect', () => {
  using play = startInputProbe(createButtonReader(Buttons.A | Buttons.B))
  const pad = play.connectGamePad()
  pad.buttonDown(Buttons.A)
  assert.deepEqual(play.stepAndRead(), ['up'])
  pad.buttonDown(Buttons.B)
  assert.deepEqual(play.stepAndRead(2), ['down pressed', 'down'])
  pad.disconnect()
  assert.deepEqual(play.stepAndRead(2), ['up released', 'up'])
})

test("the three dead-zone modes follow XInput's thresholds", () => {
  using play = startInputProbe(() => {})
  const pad = play.connectGamePad()
  pad.moveStick('left', 0.2, 0.6)
  pad.moveStick('right', -1, -1)
  pad.pullTrigger('left', 0.1)
  pad.pullTrigger('right', 0.5)
  const readAxes = (mode?: GamePadDeadZone) => {
    const { thumbSticks, triggers } = GamePad.getState(One, mode)
    const { left, right } = thumbSticks
    return [left.x, left.y, right.x, right.y, triggers.left, triggers.right].map((value) => Number(value.toFixed(3)))
  }
  assert.deepEqual(readAxes(GamePadDeadZone.None), [0.2, 0.6, -1, -1, 0.1, 0.5])
  assert.deepEqual(readAxes(), [0, 0.474, -1, -1, 0, 0.433])
  assert.deepEqual(readAxes(GamePadDeadZone.Circular), [
    0.163,
    0.49,
    -Number(Math.SQRT1_2.toFixed(3)),
    -Number(Math.SQRT1_2.toFixed(3)),
    0,
    0.433,
  ])
  const downButtons = Object.values(Buttons).filter(
    (button) => Number.isInteger(button) && GamePad.getState(One).isButtonDown(button),
  )
  assert.deepEqual(downButtons.map((button) => Buttons[button]).sort(), [
    'LeftThumbstickUp',
    'RightThumbstickDown',
    'RightThumbstickLeft',
    'RightTrigger',
  ])
})

test('the state and packetNumber change only on input, and stick vectors are returned as copies', () => {
  using play = startInputProbe(() => GamePad.getState(One))
  const pad = play.connectGamePad()
  const [firstState, secondState] = play.stepAndRead(2)
  assert.equal(firstState, secondState)
  firstState.thumbSticks.left.x = 1
  assert.equal(firstState.thumbSticks.left.x, 0)
  pad.buttonDown(Buttons.DPadLeft)
  const [thirdState] = play.stepAndRead()
  assert.deepEqual(
    [thirdState.packetNumber - firstState.packetNumber, thirdState.dPad.left, firstState.dPad.left],
    [1, 1, 0],
  )
})

test('capabilities match the description, and a gamepad with no motors does not rumble', () => {
  using play = startInputProbe(getDisplayNames)
  const controls = Buttons.A | Buttons.LeftTrigger
  play.post({
    type: 'gamepadAdded',
    id: 5,
    description: { name: 'w', hasRumble: false, type: GamePadType.Wheel, controls },
  })
  play.stepAndRead()
  const getEnabledCapabilities = (playerIndex) =>
    Object.entries(GamePad.getCapabilities(playerIndex)).flatMap(([name, value]) => (value === true ? name : []))
  assert.deepEqual(getEnabledCapabilities(One).sort(), ['hasAButton', 'hasLeftTrigger', 'isConnected'])
  assert.deepEqual(getEnabledCapabilities(Two), [])
  assert.equal(GamePad.getCapabilities(One).gamePadType, GamePadType.Wheel)
  assert.equal(GamePad.setVibration(One, 1, 1), false)
})

test("XNA's two constructors clamp their arguments and create equal states", () => {
  const [left, right] = [new Vector2(2, 0), Vector2.Zero]
  const dPad = new GamePadDPad(ButtonState.Pressed)
  const state = new GamePadState(
    new GamePadThumbSticks(left, right),
    new GamePadTriggers(3, 0),
    new GamePadButtons(Buttons.X),
    dPad,
  )
  assert.ok(state.equals(new GamePadState(left, right, 1, 0, Buttons.X, Buttons.DPadUp)))
  assert.ok(state.equals(new GamePadState(left, right, 1, 0, [Buttons.X | Buttons.DPadUp])))
  assert.ok(!state.equals(new GamePadState(new Vector2(0.9, 0), right, 1, 0, Buttons.X, Buttons.DPadUp)))
  assert.ok(
    state.isButtonDown(Buttons.LeftTrigger | Buttons.LeftThumbstickRight) && state.isButtonUp(Buttons.X | Buttons.Y),
  )
  assert.deepEqual(
    [state.thumbSticks.left.x, String(state), String(new GamePadState())],
    [1, '{IsConnected:True}', '{IsConnected:False}'],
  )
})

test('an invalid playerIndex, deadZone, buttons or motor speed throws an error that names the argument', () => {
  using _ = startInputProbe(getDisplayNames)
  for (const playerIndex of [4, -1, undefined])
    assert.throws(() => GamePad.getState(playerIndex), /getState: playerIndex must be a member of PlayerIndex/)
  assert.throws(() => GamePad.getState(One, 3), /deadZone/)
  assert.throws(() => GamePad.getState(One).isButtonDown(Buttons.a), /isButtonDown: buttons/)
  assert.throws(() => GamePad.setVibration(One, Number.NaN, 0), /leftMotor/)
})
