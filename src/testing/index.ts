import '../index.ts'

export type { PlayedSound } from '../audio/SoundLog.ts'
export type { ScreenshotTolerance } from './matchScreenshot.ts'
export type { Play } from './Play.ts'
export type { HookName } from './recordHooks.ts'
export { type StartOptions, startGame } from './startGame.ts'
export type { VirtualGamePad } from './VirtualGamePad.ts'
