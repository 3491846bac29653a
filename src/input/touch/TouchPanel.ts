import { checkEnum, checkInteger } from '../../core/checks.ts'
import { DisplayOrientation } from '../../platform/DisplayOrientation.ts'
import { InputState } from '../InputState.ts'
import type { TouchCollection } from './TouchCollection.ts'
import { TouchPanelCapabilities } from './TouchPanelCapabilities.ts'

/** The touch screen state for the current update. */
export class TouchPanel {
  private constructor() {}

  /** The width of the touch coordinate space. Defaults to the back-buffer width. */
  static get displayWidth(): number {
    const { touch, view } = InputState.getCurrent('TouchPanel.displayWidth')
    return touch.displayWidth ?? view.backBuffer.width
  }

  static set displayWidth(value: number) {
    InputState.getCurrent('TouchPanel.displayWidth').touch.displayWidth = checkInteger(
      'TouchPanel.displayWidth',
      value,
      1,
    )
  }

  /** The height of the touch coordinate space. Defaults to the back-buffer height. */
  static get displayHeight(): number {
    const { touch, view } = InputState.getCurrent('TouchPanel.displayHeight')
    return touch.displayHeight ?? view.backBuffer.height
  }

  static set displayHeight(value: number) {
    InputState.getCurrent('TouchPanel.displayHeight').touch.displayHeight = checkInteger(
      'TouchPanel.displayHeight',
      value,
      1,
    )
  }

  /** Defaults to `Portrait` if `displayHeight > displayWidth`, else `LandscapeLeft`. Does not rotate positions. */
  static get displayOrientation(): DisplayOrientation {
    const { displayOrientation } = InputState.getCurrent('TouchPanel.displayOrientation').touch
    const isPortrait = TouchPanel.displayHeight > TouchPanel.displayWidth
    return displayOrientation ?? (isPortrait ? DisplayOrientation.Portrait : DisplayOrientation.LandscapeLeft)
  }

  static set displayOrientation(value: DisplayOrientation) {
    const { touch } = InputState.getCurrent('TouchPanel.displayOrientation')
    touch.displayOrientation = checkEnum(
      'TouchPanel.displayOrientation',
      value,
      DisplayOrientation,
      'DisplayOrientation',
    )
  }

  /** The native handle, as bytes, of the window that positions are relative to, or `null` in a headless game. */
  static get windowHandle(): Uint8Array | null {
    return InputState.getCurrent('TouchPanel.windowHandle').windowHandle
  }

  /** The active touches, and the touches that ended since the previous update. */
  static getState(): TouchCollection {
    return InputState.getCurrent('TouchPanel.getState').touch.state
  }

  /** Whether there is a touch screen. */
  static getCapabilities(): TouchPanelCapabilities {
    return new TouchPanelCapabilities(InputState.getCurrent('TouchPanel.getCapabilities').touch.state.isConnected)
  }
}
