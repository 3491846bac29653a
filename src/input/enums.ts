/** Whether a mouse or gamepad button is down. */
export enum ButtonState {
  Released = 0,
  Pressed = 1,
}

/** Whether a key is down. */
export enum KeyState {
  Up = 0,
  Down = 1,
}

/** One of the four gamepad slots. */
export enum PlayerIndex {
  One = 0,
  Two = 1,
  Three = 2,
  Four = 3,
}

/** The dead zone that is applied around the center of a stick. */
export enum GamePadDeadZone {
  /** The raw values. */
  None = 0,
  /** A dead zone per axis, which favors movement along one axis. */
  IndependentAxes = 1,
  /** A radial dead zone, which preserves the direction. */
  Circular = 2,
}

/** The phase of a touch. */
export enum TouchLocationState {
  /** The touch does not exist. */
  Invalid = 0,
  /** The touch has ended. This is the last update that reports the touch. */
  Released = 1,
  /** The first update that reports the touch. */
  Pressed = 2,
  /** The touch is still active, whether or not its position changed. */
  Moved = 3,
}
