import { checkInstance } from '../../core/checks.ts'
import { Vector2 } from '../../math/Vector2.ts'
import type { Buttons } from '../../platform/Buttons.ts'
import { areFieldsEqual } from '../areFieldsEqual.ts'
import { AXIS_BUTTONS, type Axes, exceedsThreshold } from './deadZones.ts'
import { combineButtons, GamePadButtons, hasAllButtons } from './GamePadButtons.ts'
import { GamePadDPad } from './GamePadDPad.ts'
import { GamePadThumbSticks } from './GamePadThumbSticks.ts'
import { GamePadTriggers } from './GamePadTriggers.ts'

/** The normalized arguments of any `GamePadState` constructor overload. */
interface GamePadStateFields {
  readonly isConnected: boolean
  readonly packetNumber: number
  readonly flags: number
  readonly thumbSticks: GamePadThumbSticks
  readonly triggers: GamePadTriggers
}

/** A snapshot of a gamepad. Immutable, so it is safe to store for the next update. */
export class GamePadState {
  /** Whether a gamepad is connected. If false, all buttons are released and all axes are 0. */
  readonly isConnected: boolean
  /** Incremented in each update in which the gamepad state changed. */
  readonly packetNumber: number
  /** The buttons. */
  readonly buttons: GamePadButtons
  /** The directional pad. */
  readonly dPad: GamePadDPad
  /** The sticks, with the requested dead zone applied. */
  readonly thumbSticks: GamePadThumbSticks
  /** The triggers, with their dead zone applied unless `GamePadDeadZone.None` was requested. */
  readonly triggers: GamePadTriggers
  private readonly flags: number

  /** Creates the state of an empty slot. */
  constructor()
  /** Creates the state of a connected gamepad from its components. */
  constructor(thumbSticks: GamePadThumbSticks, triggers: GamePadTriggers, buttons: GamePadButtons, dPad: GamePadDPad)
  /** Creates the state of a connected gamepad from its axes and the buttons that are down. */
  constructor(
    leftThumbStick: Vector2,
    rightThumbStick: Vector2,
    leftTrigger: number,
    rightTrigger: number,
    ...buttons: (Buttons | readonly Buttons[])[]
  )
  /** @internal */
  constructor(fields: GamePadStateFields)
  constructor(...args: unknown[]) {
    const { isConnected, packetNumber, flags, thumbSticks, triggers } = parseArguments(args)
    this.isConnected = isConnected
    this.packetNumber = packetNumber
    this.buttons = new GamePadButtons(flags)
    this.dPad = GamePadDPad.fromFlags(flags)
    this.thumbSticks = thumbSticks
    this.triggers = triggers
    this.flags = flags
    Object.freeze(this)
  }

  /** @internal */
  static fromAxes(packetNumber: number, flags: number, axes: Axes): GamePadState {
    const thumbSticks = new GamePadThumbSticks(
      new Vector2(axes.leftX, axes.leftY),
      new Vector2(axes.rightX, axes.rightY),
    )
    const triggers = new GamePadTriggers(axes.leftTrigger, axes.rightTrigger)
    return new GamePadState({ isConnected: true, packetNumber, flags, thumbSticks, triggers })
  }

  /** Whether all of `buttons` are down. A trigger or a stick direction is down once it is past its dead zone. */
  isButtonDown(buttons: Buttons): boolean {
    return hasAllButtons('GamePadState.isButtonDown: buttons', this.flags, buttons)
  }

  /** The negation of `isButtonDown`. */
  isButtonUp(buttons: Buttons): boolean {
    return !hasAllButtons('GamePadState.isButtonUp: buttons', this.flags, buttons)
  }

  /** Whether `other` has equal fields, including `packetNumber`. */
  equals(other: unknown): boolean {
    return areFieldsEqual(this, other)
  }

  /** XNA's format: `{IsConnected:True}`. */
  toString(): string {
    return `{IsConnected:${this.isConnected ? 'True' : 'False'}}`
  }
}

function parseArguments(args: unknown[]): GamePadStateFields {
  const [firstArgument, secondArgument, thirdArgument, fourthArgument, ...rest] = args
  if (args.length === 0)
    return { ...createConnectedFields(new GamePadThumbSticks(), new GamePadTriggers(), 0), isConnected: false }
  if (
    args.length === 1 &&
    firstArgument instanceof Object &&
    'flags' in firstArgument &&
    'thumbSticks' in firstArgument
  )
    return firstArgument as GamePadStateFields
  if (firstArgument instanceof Vector2) {
    const thumbSticks = new GamePadThumbSticks(firstArgument, secondArgument as Vector2)
    return createConnectedFields(
      thumbSticks,
      new GamePadTriggers(thirdArgument as number, fourthArgument as number),
      combineButtons(rest.flat() as Buttons[]),
    )
  }
  return createConnectedFields(
    checkInstance('new GamePadState: thumbSticks', firstArgument, GamePadThumbSticks),
    checkInstance('new GamePadState: triggers', secondArgument, GamePadTriggers),
    checkInstance('new GamePadState: buttons', thirdArgument, GamePadButtons).flags |
      checkInstance('new GamePadState: dPad', fourthArgument, GamePadDPad).flags,
  )
}

function createConnectedFields(
  thumbSticks: GamePadThumbSticks,
  triggers: GamePadTriggers,
  buttons: number,
): GamePadStateFields {
  const { left, right } = thumbSticks
  const axes: Axes = {
    leftX: left.x,
    leftY: left.y,
    rightX: right.x,
    rightY: right.y,
    leftTrigger: triggers.left,
    rightTrigger: triggers.right,
  }
  const axisButtons = AXIS_BUTTONS.filter(([, axis, threshold]) => exceedsThreshold(axes[axis], threshold)).map(
    ([button]) => button,
  )
  return { isConnected: true, packetNumber: 0, flags: buttons | combineButtons(axisButtons), thumbSticks, triggers }
}
