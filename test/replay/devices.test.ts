import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { Game, GraphicsAdapter, GraphicsDeviceManager, Joystick } from 'cna-run'
import { replayGame, startGame } from 'cna-run/testing'
import { createDirectoryWithFiles } from '../support/command.ts'

/** Logs a joystick, text events and the display mode. Button 0 stops text input, and button 1 toggles full screen. */
class DeviceLoggingGame extends Game {
  graphics = Object.assign(new GraphicsDeviceManager(this), { hardwareModeSwitch: true })
  log: string[] = []

  protected override initialize(): void {
    this.window.textInput.add((_, { character }) => this.log.push(character))
    this.window.textEditing.add((_, { text, start }) => this.log.push(`[${text} ${start}]`))
    super.initialize()
  }

  protected override update(): void {
    const { axes, buttons, hats } = Joystick.getState(0)
    if (buttons[0]) this.window.stopTextInput()
    if (buttons[1]) this.graphics.toggleFullScreen()
    const { width } = GraphicsAdapter.DefaultAdapter.currentDisplayMode
    this.log.push(`${Joystick.getCapabilities(0).displayName} ${axes[0]} ${hats[0]?.left} ${width}`)
  }
}

test('joysticks, compositions and mode switches are recorded and replayed', async (t) => {
  const file = join(createDirectoryWithFiles(t), 'run.replay')
  const play = startGame(DeviceLoggingGame, { record: file })
  const joystick = play.connectJoystick({ name: 'Wheel' })
  const actions = [
    () => joystick.moveAxis(0, -300),
    () => play.composeText('にほ'),
    () => play.typeText('日'),
    () => joystick.press(0),
    () => play.typeText('x'),
    () => joystick.moveHat(0, 'upLeft'),
    () => joystick.press(1),
    () => joystick.disconnect(),
  ]
  for (const action of actions) {
    action()
    play.step()
  }
  play.dispose()
  const idleLogLine = 'Wheel -300 0 1920'
  const expected = [
    idleLogLine,
    '[にほ 2]',
    idleLogLine,
    '[ 0]',
    '日',
    idleLogLine,
    idleLogLine,
    idleLogLine,
    'Wheel -300 1 1920',
    'Wheel -300 1 800',
  ]
  assert.deepEqual(play.game.log, [...expected, ' undefined undefined 800'])
  using replay = await replayGame(DeviceLoggingGame, file)
  assert.deepEqual(replay.game.log, play.game.log)
})
