import { Buttons } from '../../platform/Buttons.ts'
import type { GamepadAxis } from '../../platform/PlatformEvent.ts'
import { GamePadDeadZone } from '../enums.ts'

/** The stick and trigger values of a gamepad. */
export type Axes = Readonly<Record<GamepadAxis, number>>

export const NEUTRAL_AXES: Axes = { leftX: 0, leftY: 0, rightX: 0, rightY: 0, leftTrigger: 0, rightTrigger: 0 }

// XInput's recommended dead zones, which XNA uses.
const LEFT_STICK_DEAD_ZONE = 7849 / 32768
const RIGHT_STICK_DEAD_ZONE = 8689 / 32768
const TRIGGER_DEAD_ZONE = 30 / 255

/** Each virtual button, its axis, and the raw threshold beyond which the button is down. */
export const AXIS_BUTTONS: readonly (readonly [Buttons, GamepadAxis, number])[] = [
  [Buttons.LeftThumbstickLeft, 'leftX', -LEFT_STICK_DEAD_ZONE],
  [Buttons.LeftThumbstickRight, 'leftX', LEFT_STICK_DEAD_ZONE],
  [Buttons.LeftThumbstickDown, 'leftY', -LEFT_STICK_DEAD_ZONE],
  [Buttons.LeftThumbstickUp, 'leftY', LEFT_STICK_DEAD_ZONE],
  [Buttons.RightThumbstickLeft, 'rightX', -RIGHT_STICK_DEAD_ZONE],
  [Buttons.RightThumbstickRight, 'rightX', RIGHT_STICK_DEAD_ZONE],
  [Buttons.RightThumbstickDown, 'rightY', -RIGHT_STICK_DEAD_ZONE],
  [Buttons.RightThumbstickUp, 'rightY', RIGHT_STICK_DEAD_ZONE],
  [Buttons.LeftTrigger, 'leftTrigger', TRIGGER_DEAD_ZONE],
  [Buttons.RightTrigger, 'rightTrigger', TRIGGER_DEAD_ZONE],
]

export function exceedsThreshold(value: number, threshold: number): boolean {
  return value / threshold > 1
}

/** Zeroes the values inside the dead zones and rescales the remaining values to the full range. */
export function applyDeadZone(rawAxes: Axes, mode: GamePadDeadZone): Axes {
  if (mode === GamePadDeadZone.None) return rawAxes
  const [leftX, leftY] = applyStickDeadZone(rawAxes.leftX, rawAxes.leftY, LEFT_STICK_DEAD_ZONE, mode)
  const [rightX, rightY] = applyStickDeadZone(rawAxes.rightX, rawAxes.rightY, RIGHT_STICK_DEAD_ZONE, mode)
  const leftTrigger = applyAxisDeadZone(rawAxes.leftTrigger, TRIGGER_DEAD_ZONE)
  const rightTrigger = applyAxisDeadZone(rawAxes.rightTrigger, TRIGGER_DEAD_ZONE)
  return { leftX, leftY, rightX, rightY, leftTrigger, rightTrigger }
}

function applyStickDeadZone(x: number, y: number, deadZone: number, mode: GamePadDeadZone): [number, number] {
  if (mode === GamePadDeadZone.IndependentAxes) return [applyAxisDeadZone(x, deadZone), applyAxisDeadZone(y, deadZone)]
  const distance = Math.hypot(x, y)
  if (distance <= deadZone) return [0, 0]
  const scale = applyAxisDeadZone(distance, deadZone) / distance
  return [x * scale, y * scale]
}

function applyAxisDeadZone(value: number, deadZone: number): number {
  const magnitude = Math.abs(value)
  return magnitude <= deadZone ? 0 : Math.sign(value) * Math.min((magnitude - deadZone) / (1 - deadZone), 1)
}
