import { Buttons, GamePad, Keyboard, Keys, PlayerIndex, Vector2 } from 'cna-run'

/** Binds an action to keys and gamepad buttons. `keys` are physical keys, so WASD works on any keyboard layout. */
export class InputBinding {
  constructor(
    readonly keys: readonly Keys[],
    readonly buttons: readonly Buttons[],
  ) {}

  get isDown(): boolean {
    const keyboard = Keyboard.getPhysicalState()
    const gamePad = GamePad.getState(PlayerIndex.One)
    return (
      this.keys.some((key) => keyboard.isKeyDown(key)) || this.buttons.some((button) => gamePad.isButtonDown(button))
    )
  }

  /** True only in the update in which one of `keys` or `buttons` was pressed. */
  get wasPressed(): boolean {
    return (
      this.keys.some((key) => Keyboard.wasPhysicalKeyPressed(key)) ||
      this.buttons.some((button) => GamePad.wasPressed(PlayerIndex.One, button))
    )
  }
}

/** The bindings common to all samples. */
export const controls = {
  up: new InputBinding([Keys.Up, Keys.W], [Buttons.DPadUp, Buttons.LeftThumbstickUp]),
  down: new InputBinding([Keys.Down, Keys.S], [Buttons.DPadDown, Buttons.LeftThumbstickDown]),
  left: new InputBinding([Keys.Left, Keys.A], [Buttons.DPadLeft, Buttons.LeftThumbstickLeft]),
  right: new InputBinding([Keys.Right, Keys.D], [Buttons.DPadRight, Buttons.LeftThumbstickRight]),
  confirm: new InputBinding([Keys.Enter, Keys.Space], [Buttons.A]),
  back: new InputBinding([Keys.Escape], [Buttons.B]),
  pause: new InputBinding([Keys.Escape, Keys.P], [Buttons.Start]),
}

/**
 * Returns the left stick position if nonzero, and otherwise the direction from the arrow keys, WASD and the d-pad. Each
 * axis is in the range -1 to 1; positive Y is down.
 */
export function readMovement(): Vector2 {
  const stick = GamePad.getState(PlayerIndex.One).thumbSticks.left
  if (stick.x !== 0 || stick.y !== 0) return new Vector2(stick.x, -stick.y)
  const { up, down, left, right } = controls
  return new Vector2(Number(right.isDown) - Number(left.isDown), Number(down.isDown) - Number(up.isDown))
}
