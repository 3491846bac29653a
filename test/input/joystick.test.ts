import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  ButtonState,
  Game,
  GamePad,
  HeadlessPlatform,
  Joystick,
  JoystickHat,
  JoystickState,
  PlayerIndex,
} from 'cna-run'
import { startInputProbe } from './inputProbe.ts'

const { Pressed, Released } = ButtonState

test('the joystick service opens on the first query, which reports the connected devices', () => {
  using play = startInputProbe(() => [Joystick.isSupported, GamePad.getState(PlayerIndex.One).isConnected])
  play.connectJoystick({ name: 'Wheel', identifier: 'w1', axisCount: 2, buttonCount: 1, hatCount: 0 }).moveAxis(1, -5)
  assert.deepEqual(play.stepAndRead(), [[true, false]])
  assert.equal(play.platform.areJoysticksOpen, false)
  assert.deepEqual({ ...Joystick.getState(0) }, { isConnected: true, axes: [0, -5], buttons: [Released], hats: [] })
  assert.equal(play.platform.areJoysticksOpen, true)
  const controlCounts = { axisCount: 2, buttonCount: 1, hatCount: 0 }
  assert.deepEqual(
    { ...Joystick.getCapabilities(0) },
    { isConnected: true, identifier: 'w1', displayName: 'Wheel', isGamepad: false, ...controlCounts },
  )
})

test('a state is immutable, and is the same object until the input changes', () => {
  using play = startInputProbe(() => Joystick.getState(0))
  const joystick = play.connectJoystick({ axisCount: 2, buttonCount: 2, hatCount: 2 })
  const [firstState, secondState] = play.stepAndRead(2)
  assert.equal(firstState, secondState)
  joystick.moveAxis(0, -32_768)
  joystick.moveAxis(1, 32_767)
  joystick.buttonDown(1)
  joystick.moveHat(1, 'downLeft')
  const hats = [new JoystickHat(), new JoystickHat(Released, Pressed, Pressed, Released)]
  const expected = new JoystickState([-32_768, 32_767], [Released, Pressed], hats)
  const [thirdState] = play.stepAndRead()
  assert.deepEqual(thirdState, expected)
  assert.deepEqual([thirdState.equals(expected), thirdState.equals(firstState), firstState.axes], [true, false, [0, 0]])
  assert.throws(() => (thirdState.axes as number[]).fill(0), TypeError)
})

test('a button or hat that is pressed and released between two polls is down for one update', () => {
  using play = startInputProbe(() => [Joystick.getState(0).buttons[11], Joystick.getState(0).hats[0]?.up])
  const joystick = play.connectJoystick()
  joystick.press(11)
  joystick.moveHat(0, 'up')
  joystick.moveHat(0, 'centered')
  assert.deepEqual(play.stepAndRead(2), [
    [Pressed, Pressed],
    [Released, Released],
  ])
})

test('a joystick takes the lowest free index and keeps it until it is disconnected', () => {
  using play = startInputProbe(() => {
    const names = [0, 1, 2].map((index) => Joystick.getCapabilities(index).displayName || '-')
    return `${names.join('')} ${Joystick.lastConnectedIndex} ${Joystick.getState(Joystick.lastConnectedIndex).isConnected}`
  })
  assert.deepEqual(play.stepAndRead(), ['--- -1 false'])
  const [a, b, c] = ['a', 'b', 'c'].map((name) => play.connectJoystick({ name }))
  assert.deepEqual(play.stepAndRead(), ['abc 2 true'])
  a.disconnect()
  c.disconnect()
  assert.deepEqual(play.stepAndRead(), ['-b- 1 true'])
  play.connectJoystick({ name: 'd' })
  b.disconnect()
  assert.deepEqual(play.stepAndRead(), ['d-- 0 true'])
})

test('invalid indices, values and counts are rejected with their names', () => {
  using play = startInputProbe(() => 0)
  const joystick = play.connectJoystick()
  assert.throws(() => Joystick.getState(0.5), /Joystick.getState: index/)
  assert.throws(() => Joystick.getCapabilities(-2), /Joystick.getCapabilities: index/)
  assert.throws(() => joystick.moveAxis(4, 0), /has no axis 4: its axisCount is 4/)
  assert.throws(() => joystick.moveAxis(0, 0.5), /joystickAxis.value/)
  assert.throws(() => joystick.press(12), /has no button 12/)
  assert.throws(() => joystick.moveHat(0, 'north' as never), /joystickHat.position/)
  assert.throws(() => play.connectJoystick({ buttonCount: 1e9 }), /buttonCount/)
  joystick.disconnect()
  assert.throws(() => joystick.press(0), /joystick 0 is not connected/)
})

test('a platform without a joystick service reports no joysticks', () => {
  using _game = new Game({ platform: Object.assign(new HeadlessPlatform(), { openJoysticks: undefined }) })
  assert.deepEqual([Joystick.isSupported, Joystick.lastConnectedIndex, Joystick.getState(0).axes], [false, -1, []])
})
