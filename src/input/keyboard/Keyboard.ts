import type { Keys } from '../../platform/Keys.ts'
import { InputState } from '../InputState.ts'
import { checkKey, type KeyboardState } from './KeyboardState.ts'

/** The keyboard state for the current update. Keys follow the user's layout, except in the physical-key methods. */
export class Keyboard {
  private constructor() {}

  /** The keys that are down. XNA's player index is accepted and ignored: all players share the keyboard. */
  static getState(_playerIndex?: number): KeyboardState {
    return InputState.getCurrent('Keyboard.getState').keyboard.state
  }

  /** Whether `key` was pressed since the previous update. Auto-repeat does not count. */
  static wasPressed(key: Keys): boolean {
    const { keys } = InputState.getCurrent('Keyboard.wasPressed').keyboard
    return keys.pressed.includes(checkKey('Keyboard.wasPressed: key', key))
  }

  /** Whether `key` was down in the previous update and has since been released. */
  static wasReleased(key: Keys): boolean {
    const { keys } = InputState.getCurrent('Keyboard.wasReleased').keyboard
    return keys.released.includes(checkKey('Keyboard.wasReleased: key', key))
  }

  /** The keys that are down, by scancode (US layout names), so WASD is the same four keys on any layout. */
  static getPhysicalState(): KeyboardState {
    return InputState.getCurrent('Keyboard.getPhysicalState').physicalKeyboard.state
  }

  /** Like `wasPressed`, for the physical key at the position of `key` on a US keyboard. */
  static wasPhysicalKeyPressed(key: Keys): boolean {
    const { keys } = InputState.getCurrent('Keyboard.wasPhysicalKeyPressed').physicalKeyboard
    return keys.pressed.includes(checkKey('Keyboard.wasPhysicalKeyPressed: key', key))
  }

  /** Like `wasReleased`, for the physical key at the position of `key` on a US keyboard. */
  static wasPhysicalKeyReleased(key: Keys): boolean {
    const { keys } = InputState.getCurrent('Keyboard.wasPhysicalKeyReleased').physicalKeyboard
    return keys.released.includes(checkKey('Keyboard.wasPhysicalKeyReleased: key', key))
  }
}
