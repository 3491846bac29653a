/** XNA's guaranteed touch count, used because platforms report no limit. Additional touches are still reported. */
const MAX_TOUCH_COUNT = 4

/** The capabilities of the touch screen. Immutable. */
export class TouchPanelCapabilities {
  /** Whether the system reports a touch screen, or a touch event has been received. */
  readonly isConnected: boolean
  /** The guaranteed number of simultaneous touches: 4, or 0 with no touch screen. */
  readonly maximumTouchCount: number

  /** Creates the capabilities of a touch screen, or of no touch screen if `isConnected` is false. */
  constructor(isConnected = false) {
    this.isConnected = isConnected
    this.maximumTouchCount = isConnected ? MAX_TOUCH_COUNT : 0
    Object.freeze(this)
  }
}
