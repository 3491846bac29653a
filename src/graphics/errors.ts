import { Exception, PlatformException } from '../core/errors.ts'

/** Thrown when rendered pixels are read while the device is lost. */
export class DeviceLostException extends Exception {}

/** Thrown when rendered pixels are read while a lost device is being restored, before `deviceReset`. */
export class DeviceNotResetException extends Exception {}

/** Thrown when no graphics device can be created with the requested settings. */
export class NoSuitableGraphicsDeviceException extends PlatformException {}
