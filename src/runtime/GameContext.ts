import { checkNotNull } from '../core/checks.ts'
import { getErrorMessage, InvalidDataException, PlatformException } from '../core/errors.ts'
import { EventArgs, GameEvent } from '../core/GameEvent.ts'
import { cleanUpAfterError, runAllSteps } from '../core/runAllSteps.ts'
import { warnOnce } from '../core/warnOnce.ts'
import type { IGraphicsRenderer, RendererFactory } from '../gpu/IGraphicsRenderer.ts'
import { GraphicsDevice, PresentationParameters } from '../graphics/index.ts'
import { InputState } from '../input/InputState.ts'
import { getHost } from '../platform/currentHost.ts'
import type { TitleInfo } from '../platform/IHost.ts'
import type { IPlatform, PlatformCapabilities } from '../platform/IPlatform.ts'
import type { IPlatformWindow } from '../platform/IPlatformWindow.ts'
import { PlatformScope } from '../platform/PlatformScope.ts'
import { findBackend, glDrivers, type PlatformName, platforms, type RendererName, renderers } from './backends.ts'
import type { LaunchOptions } from './launch.ts'
import { ShutdownHooks } from './ShutdownHooks.ts'
import { GameWindow } from './window/GameWindow.ts'
import { Presenter } from './window/Presenter.ts'

/** Selects a game's backends. Each option overrides the command line, which overrides the environment variable. */
export interface GameOptions {
  /** Defaults to `CNA_PLATFORM`, or else `sdl`. The game takes ownership of an `IPlatform` instance. */
  readonly platform?: PlatformName | IPlatform
  /** Defaults to `CNA_RENDERER`, or else `opengl` with a display and `null` without one. */
  readonly renderer?: RendererName | RendererFactory
}

/** Owns a game's platform, window, renderer and device. Opens them in that order and closes them in reverse. */
export class GameContext {
  readonly platform: IPlatform
  readonly scope: PlatformScope
  readonly capabilities: PlatformCapabilities
  readonly platformWindow: IPlatformWindow
  readonly device: GraphicsDevice
  readonly input: InputState
  readonly presenter: Presenter
  readonly window: GameWindow
  readonly isDev: boolean
  readonly shutdownHooks: ShutdownHooks
  /** Raised when the game's disposal starts, before any resource is released. */
  readonly disposing = new GameEvent()
  /** Raised when the game's disposal is complete and the platform is closed. */
  readonly closed = new GameEvent()
  #isDisposed = false
  /** The callbacks that release the open resources, in reverse order of creation. */
  readonly #cleanupCallbacks: (() => void)[] = []

  constructor(options: GameOptions, launchOptions: LaunchOptions) {
    this.isDev = launchOptions.dev ?? false
    const title = launchOptions.title ?? getHost().environment.createTitle()
    this.platform = applyPlatformAdapter(resolvePlatform(options, launchOptions, title), launchOptions)
    this.scope = new PlatformScope(this.platform, title)
    this.shutdownHooks = new ShutdownHooks(this.scope)
    this.#cleanupCallbacks.unshift(() => this.scope.dispose())
    try {
      this.capabilities = this.scope.capabilities
      const [platformWindow, renderer] = this.#openWindowAndRenderer(options, launchOptions)
      this.platformWindow = platformWindow
      this.#cleanupCallbacks.unshift(
        () => renderer.dispose(),
        () => platformWindow.dispose(),
      )
      this.device = new GraphicsDevice(launchOptions.adaptRenderer?.(renderer) ?? renderer, this.platform)
      this.#cleanupCallbacks.unshift(() => this.device.dispose())
      if (launchOptions.needsReadback) this.device.preserveBackBuffer()
      this.input = this.scope.get(InputState)
      this.input.attachWindow(platformWindow)
      this.presenter = new Presenter(this)
      this.window = new GameWindow(this.platform, platformWindow, this.presenter, this.input, this.scope.title.name)
      this.#cleanupCallbacks.splice(
        1,
        0,
        () => this.presenter.releaseFrame(),
        () => this.window.detachPlatformWindow(),
      )
      if (title.icon) loadIcon(this.window, title.icon)
    } catch (error) {
      throw cleanUpAfterError(error, this.#cleanupCallbacks)
    }
  }

  /** True once `beginDispose` has been called. */
  get isDisposed(): boolean {
    return this.#isDisposed
  }

  beginDispose(): void {
    this.#isDisposed = true
    this.disposing.raise(this, EventArgs.Empty)
  }

  close(): void {
    runAllSteps([...this.#cleanupCallbacks.splice(0), () => this.closed.raise(this, EventArgs.Empty)])
  }

  #openWindowAndRenderer(options: GameOptions, launchOptions: LaunchOptions): [IPlatformWindow, IGraphicsRenderer] {
    const requested = resolveRenderer(options, launchOptions)
    const glDriver = resolveGlDriver(launchOptions, this.scope.title)
    const openRenderer = (renderer: RendererName | RendererFactory) => {
      const factory = typeof renderer === 'object' ? renderer : findBackend(renderers, renderer, 'new Game: renderer')
      return factory ? this.#openWithFactory(factory) : this.#openWithOpenGl(glDriver)
    }
    if (requested) return openRenderer(requested)
    if (!this.capabilities.display) return openRenderer(launchOptions.needsReadback ? 'software' : 'null')
    try {
      return openRenderer('opengl')
    } catch (error) {
      if (glDriver || !(error instanceof PlatformException)) throw error
      warnOnce(`drawing with the software renderer, because ${error.message}`)
      return openRenderer('software')
    }
  }

  /** Uses `requested`, or else the first driver that starts. */
  #openWithOpenGl(requested: GlDriverChoice | undefined): [IPlatformWindow, IGraphicsRenderer] {
    const failures: string[] = []
    for (const [name, factory] of glDrivers) {
      if (requested && name !== requested.name) continue
      try {
        return this.#openWithFactory(factory)
      } catch (cause) {
        if (!(cause instanceof PlatformException)) throw cause
        if (requested) {
          const message = `The ${name} OpenGL driver, selected by ${requested.source}, did not start: ${cause.message}`
          throw new PlatformException(message, { cause })
        }
        failures.push(`\n  ${name}: ${cause.message}`)
      }
    }
    throw new PlatformException(`OpenGL did not start:${failures.join('')}`)
  }

  #openWithFactory(factory: RendererFactory): [IPlatformWindow, IGraphicsRenderer] {
    factory.checkAvailable?.()
    const { backBufferWidth: width, backBufferHeight: height } = new PresentationParameters()
    const window = this.platform.createWindow({ title: this.scope.title.name, width, height, surface: factory.surface })
    try {
      return [window, factory.create(window)]
    } catch (error) {
      window.dispose()
      throw error
    }
  }
}

function loadIcon(window: GameWindow, file: string): void {
  try {
    window.setIcon(getHost().files.readFile(file))
  } catch (cause) {
    throw new InvalidDataException(`Cannot load the game's icon ${file}: ${getErrorMessage(cause)}`, { cause })
  }
}

function applyPlatformAdapter(platform: IPlatform, launchOptions: LaunchOptions): IPlatform {
  try {
    return launchOptions.adaptPlatform?.(platform) ?? platform
  } catch (error) {
    throw cleanUpAfterError(error, [() => platform.dispose()])
  }
}

function resolvePlatform(options: GameOptions, launchOptions: LaunchOptions, title: TitleInfo): IPlatform {
  if (options.platform === null) checkNotNull('new Game: platform', options.platform)
  const requested = options.platform ?? launchOptions.platform
  if (typeof requested === 'object') return requested
  if (requested) return findBackend(platforms, requested, 'new Game: platform')(title)
  return findBackend(platforms, getHost().environment.getVariable('CNA_PLATFORM') || 'sdl', 'CNA_PLATFORM')(title)
}

function resolveRenderer(
  options: GameOptions,
  launchOptions: LaunchOptions,
): RendererName | RendererFactory | undefined {
  const requested = options.renderer ?? launchOptions.renderer ?? (launchOptions.glDriver && 'opengl')
  if (requested) return requested
  const name = getHost().environment.getVariable('CNA_RENDERER')
  if (name) findBackend(renderers, name, 'CNA_RENDERER')
  return (name as RendererName) || undefined
}

/** An explicitly selected OpenGL driver. `source` names the setting in error messages. */
interface GlDriverChoice {
  readonly name: string
  readonly source: string
}

function resolveGlDriver(launchOptions: LaunchOptions, title: TitleInfo): GlDriverChoice | undefined {
  const choices = [
    { name: launchOptions.glDriver, source: 'the glDriver option (--gl-driver)' },
    { name: getHost().environment.getVariable('CNA_GL_DRIVER') || undefined, source: 'CNA_GL_DRIVER' },
    { name: title.glDriver, source: 'glDriver in cna.json' },
  ]
  const choice = choices.find((candidate): candidate is GlDriverChoice => candidate.name !== undefined)
  if (choice) findBackend(glDrivers, choice.name, choice.source)
  return choice
}

/** Maps each `Game` to its context. A property of `Game` could collide with a member of a subclass. */
export const contextsByGame = new WeakMap<object, GameContext>()
