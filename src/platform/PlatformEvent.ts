import type { Buttons } from './Buttons.ts'
import type { GamePadType } from './GamePadType.ts'
import type { Keys } from './Keys.ts'

export const MOUSE_BUTTONS: readonly MouseButton[] = ['left', 'middle', 'right', 'x1', 'x2']
export const GAMEPAD_AXES: readonly GamepadAxis[] = [
  'leftX',
  'leftY',
  'rightX',
  'rightY',
  'leftTrigger',
  'rightTrigger',
]

export const HAT_POSITIONS: readonly HatPosition[] = [
  'centered',
  'up',
  'upRight',
  'right',
  'downRight',
  'down',
  'downLeft',
  'left',
  'upLeft',
]
/** The maximum number of axes, of buttons and of hats on one joystick. */
export const MAX_JOYSTICK_CONTROLS = 256

/** A mouse button. `x1` and `x2` are the side buttons. */
export type MouseButton = 'left' | 'middle' | 'right' | 'x1' | 'x2'

/** Sticks range from -1 to 1 with Y up; triggers from 0 (released) to 1. No dead zone is applied. */
export type GamepadAxis = 'leftX' | 'leftY' | 'rightX' | 'rightY' | 'leftTrigger' | 'rightTrigger'

/** The properties of a gamepad, reported when it connects. */
export interface GamepadDescription {
  readonly name: string
  readonly hasRumble: boolean
  /** Defaults to `GamePadType.GamePad`. */
  readonly type?: GamePadType
  /** The supported `Buttons`, as flags. An axis is represented by its direction flags. Defaults to all. */
  readonly controls?: number
}

/** The position of a joystick's hat switch. */
export type HatPosition =
  'centered' | 'up' | 'upRight' | 'right' | 'downRight' | 'down' | 'downLeft' | 'left' | 'upLeft'

/** The properties of a joystick, reported when it connects. Each count is at most 256. */
export interface JoystickDescription {
  readonly name: string
  /** Identifies the joystick's model across runs. */
  readonly identifier: string
  /** Whether the device also sends gamepad events. */
  readonly isGamepad: boolean
  readonly axisCount: number
  readonly buttonCount: number
  readonly hatCount: number
}

/**
 * An input, window or lifecycle event. All input state is derived from events, which are plain JSON data so that a
 * test can post them and a recording can store them. Positions are in client coordinates.
 */
export type PlatformEvent =
  | { readonly type: 'quit' | 'closeRequested' }
  | { readonly type: 'focusGained' | 'focusLost' }
  /** These events have no size or position: read those from the window. */
  | { readonly type: 'resized' | 'moved' | 'minimized' | 'restored' | 'displaysChanged' }
  /** `key` depends on the layout. `physicalKey` is the scancode's key in the US layout, and defaults to `key`. */
  | { readonly type: 'keyDown' | 'keyUp'; readonly key: Keys; readonly physicalKey?: Keys; readonly repeat?: boolean }
  | { readonly type: 'textInput'; readonly text: string }
  /** An input method's uncommitted text. `start` and `length` are its selection, in UTF-16 code units. */
  | { readonly type: 'textEditing'; readonly text: string; readonly start: number; readonly length: number }
  | { readonly type: 'mouseMove'; readonly x: number; readonly y: number }
  /** Motion in relative mode, where the cursor has no position. */
  | { readonly type: 'mouseDelta'; readonly x: number; readonly y: number }
  | { readonly type: 'mouseDown' | 'mouseUp'; readonly button: MouseButton }
  /** In notches; up and right are positive. */
  | { readonly type: 'mouseWheel'; readonly x?: number; readonly y?: number }
  | {
      readonly type: 'touchDown' | 'touchMove' | 'touchUp'
      readonly id: number
      readonly x: number
      readonly y: number
    }
  | { readonly type: 'gamepadAdded'; readonly id: number; readonly description?: GamepadDescription }
  | { readonly type: 'gamepadRemoved'; readonly id: number }
  | { readonly type: 'gamepadButtonDown' | 'gamepadButtonUp'; readonly id: number; readonly button: Buttons }
  | { readonly type: 'gamepadAxis'; readonly id: number; readonly axis: GamepadAxis; readonly value: number }
  | { readonly type: 'joystickAdded'; readonly id: number; readonly description: JoystickDescription }
  | { readonly type: 'joystickRemoved'; readonly id: number }
  | { readonly type: 'joystickButtonDown' | 'joystickButtonUp'; readonly id: number; readonly button: number }
  /** `value` is an integer from -32768 to 32767. */
  | { readonly type: 'joystickAxis'; readonly id: number; readonly axis: number; readonly value: number }
  | { readonly type: 'joystickHat'; readonly id: number; readonly hat: number; readonly position: HatPosition }
  /** All the items of one drag-and-drop operation. */
  | { readonly type: 'drop'; readonly files?: readonly string[]; readonly texts?: readonly string[] }
  /** The mobile lifecycle events, handled only if `capabilities.mobileLifecycle` is set. */
  | { readonly type: 'willEnterBackground' | 'didEnterForeground' | 'terminating' }

/** Appends the events in `queue` to `batch`, and clears `queue`. */
export function moveEvents(queue: PlatformEvent[], batch: PlatformEvent[]): void {
  if (queue.length === 0) return
  for (const event of queue) batch.push(event)
  queue.length = 0
}
