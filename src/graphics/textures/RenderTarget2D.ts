import { type EventArgs, GameEvent } from '../../core/GameEvent.ts'
import { DepthFormat } from '../../gpu/enums.ts'
import type { GraphicsDevice } from '../device/GraphicsDevice.ts'
import { RenderTargetUsage, SurfaceFormat } from '../enums.ts'
import { Texture2D } from './Texture2D.ts'

/** A 2D texture that can be drawn into. Its initial contents are transparent black. */
export class RenderTarget2D extends Texture2D {
  /** Raised when a lost device has been restored without this render target's contents. */
  readonly contentLost = new GameEvent<EventArgs>()
  /** The depth and stencil format. */
  readonly depthStencilFormat: DepthFormat = DepthFormat.None
  /** The actual number of samples per pixel, which may be lower than requested, or 0. */
  readonly multiSampleCount: number = 0
  /** Whether the contents are preserved when the render target is rebound. */
  readonly renderTargetUsage: RenderTargetUsage = RenderTargetUsage.DiscardContents

  /** If `mipMap` is true, the mip levels are regenerated each time the render target is unbound. */
  constructor(
    graphicsDevice: GraphicsDevice,
    width: number,
    height: number,
    mipMap = false,
    format = SurfaceFormat.Color,
    depthFormat = DepthFormat.None,
    multiSampleCount = 0,
    usage = RenderTargetUsage.DiscardContents,
  ) {
    super(graphicsDevice, width, height, mipMap, format, { depthFormat, multiSampleCount, usage })
    this.depthStencilFormat = depthFormat
    this.multiSampleCount = this.storage.descriptor.target?.multiSampleCount ?? 0
    this.renderTargetUsage = usage
    this.raiseResourceCreated()
  }

  /**
   * Whether the contents were lost with the device. Binding the render target or calling `setData` resets this flag.
   */
  get isContentLost(): boolean {
    return this.storage.isContentLost
  }
}
