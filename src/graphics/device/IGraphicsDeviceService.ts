import type { GameEvent } from '../../core/GameEvent.ts'
import { ServiceToken } from '../../core/ServiceToken.ts'
import type { GraphicsDevice } from './GraphicsDevice.ts'

/** Provides the graphics device and its lifecycle events to components and content loaders. */
export interface IGraphicsDeviceService {
  /** The device, or `null` before `deviceCreated`. */
  readonly graphicsDevice: GraphicsDevice | null
  /** Raised when the device is ready for use. */
  readonly deviceCreated: GameEvent
  /** Raised before the device is disposed. */
  readonly deviceDisposing: GameEvent
  /** Raised before the device is reset. */
  readonly deviceResetting: GameEvent
  /** Raised after the device is reset. */
  readonly deviceReset: GameEvent
}

/** The token that the service is registered under. */
export const IGraphicsDeviceService = new ServiceToken<IGraphicsDeviceService>('IGraphicsDeviceService')
