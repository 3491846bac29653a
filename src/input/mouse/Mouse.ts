import { checkNotNull, checkNumber, checkOneOf } from '../../core/checks.ts'
import { ArgumentException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import { MOUSE_BUTTONS, type MouseButton } from '../../platform/PlatformEvent.ts'
import { InputState } from '../InputState.ts'
import { MouseCursor } from './MouseCursor.ts'
import type { MouseState } from './MouseState.ts'

/** The mouse state for the current update. Positions are in back-buffer pixels at any window scale. */
export class Mouse {
  private constructor() {}

  /** The native handle, as bytes, of the window that positions are relative to, or `null` in a headless game. */
  static get windowHandle(): Uint8Array | null {
    return InputState.getCurrent('Mouse.windowHandle').windowHandle
  }

  /**
   * Whether the cursor is hidden and confined to the window, and `MouseState.x` and `y` are the movement since the
   * previous update. Defaults to false, and remains false if the platform rejects relative mode.
   */
  static get isRelativeMouseMode(): boolean {
    return InputState.getCurrent('Mouse.isRelativeMouseMode').mouse.isRelative
  }

  static set isRelativeMouseMode(value: boolean) {
    const { mouse, window } = InputState.getCurrent('Mouse.isRelativeMouseMode')
    const isRelative = Boolean(value)
    if (isRelative !== mouse.isRelative && window?.setRelativeMouse(isRelative)) mouse.setRelativeMode(isRelative)
  }

  /** The position, buttons and wheels. */
  static getState(): MouseState {
    return InputState.getCurrent('Mouse.getState').mouse.state
  }

  /** Whether `button` was pressed since the previous update. */
  static wasPressed(button: MouseButton = 'left'): boolean {
    const { buttons } = InputState.getCurrent('Mouse.wasPressed').mouse
    return buttons.pressed.includes(checkOneOf('Mouse.wasPressed: button', button, MOUSE_BUTTONS))
  }

  /** Whether `button` was down in the previous update and has since been released. */
  static wasReleased(button: MouseButton = 'left'): boolean {
    const { buttons } = InputState.getCurrent('Mouse.wasReleased').mouse
    return buttons.released.includes(checkOneOf('Mouse.wasReleased: button', button, MOUSE_BUTTONS))
  }

  /** Moves the cursor to pixel (`x`, `y`), which `getState` reports immediately. Does nothing in relative mode. */
  static setPosition(x: number, y: number): void {
    const { mouse, window } = InputState.getCurrent('Mouse.setPosition')
    const pixel = {
      x: Math.trunc(checkNumber('Mouse.setPosition: x', x)) + 0,
      y: Math.trunc(checkNumber('Mouse.setPosition: y', y)) + 0,
    }
    if (mouse.isRelative) return
    const clientPosition = mouse.warpCursor(pixel)
    window?.setMousePosition(clientPosition.x, clientPosition.y)
  }

  /** Sets the cursor shape. The cursor is visible while `game.isMouseVisible` is true. */
  static setCursor(cursor: MouseCursor): void {
    const { window } = InputState.getCurrent('Mouse.setCursor')
    if (!(checkNotNull('Mouse.setCursor: cursor', cursor) instanceof MouseCursor)) {
      throw new ArgumentException(
        `Mouse.setCursor: cursor must be a MouseCursor such as MouseCursor.Hand or MouseCursor.fromTexture2D(texture), not ${formatValue(cursor)}`,
      )
    }
    window?.setMouseCursor(cursor.shape)
  }
}
