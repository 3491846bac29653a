import { ServiceToken } from '../core/ServiceToken.ts'

/** The service that `Game` calls to configure the device and to begin and end each frame. */
export interface IGraphicsDeviceManager {
  /** Called once, before `initialize`. */
  createDevice(): void
  /** Returns false to skip this frame's draw. */
  beginDraw(): boolean
  /** Presents the frame. */
  endDraw(): void
}

/** The service token of `IGraphicsDeviceManager`. */
export const IGraphicsDeviceManager = new ServiceToken<IGraphicsDeviceManager>('IGraphicsDeviceManager')
