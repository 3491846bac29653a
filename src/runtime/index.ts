export type { GlDriverName } from '../platform/IHost.ts'
export type { PlatformName, RendererName } from './backends.ts'
export { DrawableGameComponent } from './components/DrawableGameComponent.ts'
export { GameComponent } from './components/GameComponent.ts'
export { GameComponentCollection, GameComponentCollectionEventArgs } from './components/GameComponentCollection.ts'
export type { IDrawable, IGameComponent, IUpdateable } from './components/interfaces.ts'
export { FrameworkDispatcher } from './FrameworkDispatcher.ts'
export { Game } from './Game.ts'
export type { GameOptions } from './GameContext.ts'
export { GameServiceContainer } from './GameServiceContainer.ts'
export { GameTime } from './GameTime.ts'
export { GraphicsDeviceInformation, PreparingDeviceSettingsEventArgs } from './GraphicsDeviceInformation.ts'
export { GraphicsDeviceManager } from './GraphicsDeviceManager.ts'
export { IGraphicsDeviceManager } from './IGraphicsDeviceManager.ts'
export { LaunchParameters } from './LaunchParameters.ts'
export type { RequestFrame } from './loop/GameRunner.ts'
export { UnhandledErrorEventArgs } from './UnhandledErrorEventArgs.ts'
export { GameWindow } from './window/GameWindow.ts'
export { PresentationMode } from './window/PresentationMode.ts'
export {
  FileDropEventArgs,
  TextDropEventArgs,
  TextEditingEventArgs,
  TextInputEventArgs,
} from './window/windowEventArgs.ts'
