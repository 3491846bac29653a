export { Buttons } from './Buttons.ts'
export { DisplayOrientation } from './DisplayOrientation.ts'
export { GamePadType } from './GamePadType.ts'
export { HeadlessPlatform, type HeadlessPlatformOptions, type Rumble } from './HeadlessPlatform.ts'
export type { HeadlessWindow } from './HeadlessWindow.ts'
export type * from './IPlatform.ts'
export type * from './IPlatformAudio.ts'
export type * from './IPlatformWindow.ts'
export { Keys } from './Keys.ts'
export type {
  GamepadAxis,
  GamepadDescription,
  HatPosition,
  JoystickDescription,
  MouseButton,
  PlatformEvent,
} from './PlatformEvent.ts'
