import { DepthFormat } from '../../gpu/enums.ts'
import { Rectangle } from '../../math/Rectangle.ts'
import { DisplayOrientation } from '../../platform/DisplayOrientation.ts'
import { PresentInterval, RenderTargetUsage, SurfaceFormat } from '../enums.ts'

/** The settings of a back buffer. Changes take effect at `GraphicsDevice.reset`, except for `renderTargetUsage`. */
export class PresentationParameters {
  /** In pixels. */
  backBufferWidth = 800
  /** In pixels. */
  backBufferHeight = 480
  /** The device always selects `Color`. */
  backBufferFormat: SurfaceFormat = SurfaceFormat.Color
  /** The depth and stencil format. The default is `None`. */
  depthStencilFormat: DepthFormat = DepthFormat.None
  /** The number of samples per pixel, or 0. The device rounds the value down to a supported count. */
  multiSampleCount = 0
  /** Whether the window fills its monitor. */
  isFullScreen = false
  /** The number of vertical blanks that `present` waits for. */
  presentationInterval: PresentInterval = PresentInterval.Default
  /** The orientation of the display. */
  displayOrientation: DisplayOrientation = DisplayOrientation.Default
  /**
   * Whether the back buffer's contents are preserved across `present` and render target changes. Applies immediately.
   */
  renderTargetUsage: RenderTargetUsage = RenderTargetUsage.DiscardContents

  /** The back buffer's size, as a rectangle at (0, 0). */
  get bounds(): Rectangle {
    return new Rectangle(0, 0, this.backBufferWidth, this.backBufferHeight)
  }

  /** Returns a copy. */
  clone(): PresentationParameters {
    return Object.assign(new PresentationParameters(), this)
  }
}
