import type { IGraphicsRenderer } from '../gpu/IGraphicsRenderer.ts'
import type { GlDriverName, TitleInfo } from '../platform/IHost.ts'
import type { IPlatform } from '../platform/IPlatform.ts'
import type { PlatformName, RendererName } from './backends.ts'
import type { Game } from './Game.ts'
import type { GameLoop } from './loop/GameLoop.ts'
import type { GameRunner } from './loop/GameRunner.ts'

/** A new game and the internals that the CLI and the test kit control. The subclass constructor has not run yet. */
export interface LaunchedGame {
  readonly game: Game
  readonly loop: GameLoop
  readonly runner: GameRunner
  /** Raises `Game.unhandledError`, at most once per run. Resolves when the handlers have settled, and never rejects. */
  readonly raiseUnhandledError: (error: unknown) => Promise<void>
}

/** Options from the CLI or the test kit. They are module state, because a subclass forwards no arguments to `Game`. */
export interface LaunchOptions {
  readonly platform?: PlatformName | IPlatform
  readonly renderer?: RendererName
  /** Overrides `CNA_GL_DRIVER` and `title.glDriver`, and makes `opengl` the default renderer. */
  readonly glDriver?: GlDriverName
  /** The back buffer will be read between frames, so the default renderer must produce pixels. */
  readonly needsReadback?: boolean
  /** The window is never shown. */
  readonly isWindowHidden?: boolean
  readonly title?: TitleInfo
  readonly parameters?: readonly string[]
  /** Enables the development keys: F9 simulates device loss and F10 restores the device. */
  readonly dev?: boolean
  /** `adaptPlatform` and `adaptRenderer` may return a wrapper around the backend. */
  adaptPlatform?(platform: IPlatform): IPlatform
  adaptRenderer?(renderer: IGraphicsRenderer): IGraphicsRenderer
  /** Replaces `console.error` for the error that ends a run. */
  logError?(error: unknown): void
  onGameCreated?(launched: LaunchedGame): void
  /** Called when the test kit temporarily replaces these options to create a game. */
  onTestStarted?(): void
}

let currentOptions: LaunchOptions = {}

export function getLaunchOptions(): LaunchOptions {
  return currentOptions
}

/** Sets the options for games constructed after this call. Returns the previous options. */
export function setLaunchOptions(options: LaunchOptions): LaunchOptions {
  const previous = currentOptions
  currentOptions = options
  return previous
}
