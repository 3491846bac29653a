export {
  ArgumentException,
  ArgumentNullException,
  ArgumentOutOfRangeException,
  Exception,
  InvalidDataException,
  InvalidOperationException,
  NotSupportedException,
  ObjectDisposedException,
  PlatformException,
} from './errors.ts'
export { EventArgs, type EventHandler, GameEvent } from './GameEvent.ts'
export type { IDisposable } from './IDisposable.ts'
export type { Area, Bitmap, Size } from './imageTypes.ts'
export { type IServiceProvider, ServiceToken, type ServiceType } from './ServiceToken.ts'
export { TimeSpan } from './TimeSpan.ts'
