import { checkEnum, checkInteger, checkNotNull } from '../core/checks.ts'
import { ArgumentException, ObjectDisposedException } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'
import { EventArgs, GameEvent } from '../core/GameEvent.ts'
import type { IDisposable } from '../core/IDisposable.ts'
import { runAllSteps } from '../core/runAllSteps.ts'
import { DepthFormat } from '../gpu/enums.ts'
import {
  type GraphicsDevice,
  GraphicsProfile,
  IGraphicsDeviceService,
  NoSuitableGraphicsDeviceException,
  PresentInterval,
  SurfaceFormat,
} from '../graphics/index.ts'
import { DisplayOrientation } from '../platform/DisplayOrientation.ts'
import type { Game } from './Game.ts'
import { contextsByGame, type GameContext } from './GameContext.ts'
import { GraphicsDeviceInformation, PreparingDeviceSettingsEventArgs } from './GraphicsDeviceInformation.ts'
import { IGraphicsDeviceManager } from './IGraphicsDeviceManager.ts'
import { PresentationMode } from './window/PresentationMode.ts'

const PREFERRED_SAMPLE_COUNT = 4

/** Applies a game's preferences to its device and window: once before `initialize`, and at each `applyChanges`. */
export class GraphicsDeviceManager implements IGraphicsDeviceManager, IGraphicsDeviceService, IDisposable {
  /** The default `preferredBackBufferWidth`: 800 pixels. */
  static readonly defaultBackBufferWidth = 800
  /** The default `preferredBackBufferHeight`: 480 pixels. */
  static readonly defaultBackBufferHeight = 480

  /** Raised once, when the game's first settings have been applied. */
  readonly deviceCreated = new GameEvent()
  /** Raised before new settings are applied. */
  readonly deviceResetting = new GameEvent()
  /** Raised after new settings are applied. */
  readonly deviceReset = new GameEvent()
  /** Raised once, by `dispose`, while the device is still usable. */
  readonly deviceDisposing = new GameEvent()
  /** Raised with the settings about to be applied, which a handler may change. */
  readonly preparingDeviceSettings = new GameEvent<PreparingDeviceSettingsEventArgs>()
  /** Raised at the end of `dispose`. */
  readonly disposed = new GameEvent()

  /** Reported by the device. The profile's limits are not enforced. */
  graphicsProfile = GraphicsProfile.Reach
  /** Whether to use full-screen mode. This is the requested value, which the operating system may reject. */
  isFullScreen = false
  /**
   * Whether full screen switches the monitor to the smallest display mode that contains the back buffer. Defaults to
   * false (a borderless window in the desktop's mode), unlike in MonoGame.
   */
  hardwareModeSwitch = false
  /** Whether to use 4x multisample antialiasing, if the renderer supports it. */
  preferMultiSampling = false
  /** The back buffer's format. */
  preferredBackBufferFormat = SurfaceFormat.Color
  /** The back buffer's depth and stencil bits. */
  preferredDepthStencilFormat = DepthFormat.Depth24
  /** How the back buffer is scaled to a window of a different size. */
  preferredPresentationMode = PresentationMode.Letterbox
  /** Whether to synchronise presentation with the display's refresh (vsync). Independent of `isFixedTimeStep`. */
  synchronizeWithVerticalRetrace = true
  /** The orientations that `window.currentOrientation` may report. `Default` allows all. */
  supportedOrientations = DisplayOrientation.Default

  readonly #game: Game
  readonly #context: GameContext
  readonly #unsubscribeCallbacks: (() => void)[]
  #width: number = GraphicsDeviceManager.defaultBackBufferWidth
  #height: number = GraphicsDeviceManager.defaultBackBufferHeight
  /** While false, `applyChanges` preserves the window size that the user set. */
  #isSizeRequested = true
  #appliedWidth = 0
  #appliedHeight = 0
  #isApplying = false
  #isDisposed = false

  /** Registers as the game's `IGraphicsDeviceManager` and `IGraphicsDeviceService`. A game can have only one. */
  constructor(game: Game) {
    const context = contextsByGame.get(checkNotNull('new GraphicsDeviceManager: game', game))
    if (!context)
      throw new ArgumentException(`new GraphicsDeviceManager: game must be a Game, not ${formatValue(game)}`)
    const { services } = game
    if (services.getService(IGraphicsDeviceManager) || services.getService(IGraphicsDeviceService)) {
      throw new ArgumentException('new GraphicsDeviceManager: this game already has a graphics device manager')
    }
    this.#game = game
    this.#context = context
    context.shutdownHooks.trackHandlers(this.deviceDisposing, 'GraphicsDeviceManager.deviceDisposing')
    context.shutdownHooks.trackHandlers(this.disposed, 'GraphicsDeviceManager.disposed')
    services.addService(IGraphicsDeviceManager, this)
    services.addService(IGraphicsDeviceService, this)
    this.#unsubscribeCallbacks = [
      context.device.deviceResetting.add(() => this.onDeviceResetting(this, EventArgs.Empty)),
      context.device.deviceReset.add(() => this.onDeviceReset(this, EventArgs.Empty)),
    ]
  }

  /** The graphics device, which the game creates in its constructor and owns. */
  get graphicsDevice(): GraphicsDevice {
    return this.#context.device
  }

  /** The width of the back buffer, and of the window when not in full screen. */
  get preferredBackBufferWidth(): number {
    return this.#width
  }

  set preferredBackBufferWidth(value: number) {
    this.#width = checkInteger('GraphicsDeviceManager.preferredBackBufferWidth', value, 1)
    this.#isSizeRequested = true
  }

  /** The height of the back buffer, and of the window when not in full screen. */
  get preferredBackBufferHeight(): number {
    return this.#height
  }

  set preferredBackBufferHeight(value: number) {
    this.#height = checkInteger('GraphicsDeviceManager.preferredBackBufferHeight', value, 1)
    this.#isSizeRequested = true
  }

  /** Applies the preferences and raises `deviceCreated`. Called by `Game`. */
  createDevice(): void {
    this.applyChanges()
    if (!this.#isDisposed) this.onDeviceCreated(this, EventArgs.Empty)
  }

  /** Resets the existing device with the current preferences, and updates the window to match. */
  applyChanges(): void {
    if (this.#isDisposed) throw new ObjectDisposedException('applyChanges: the GraphicsDeviceManager is disposed')
    // Prevents infinite recursion when a handler of a reset event calls `applyChanges`.
    if (this.#isApplying) return
    this.#isApplying = true
    let updateWindow: () => void
    try {
      updateWindow = this.#context.scope.enter(() => this.#resetDevice())
    } finally {
      this.#isApplying = false
    }
    if (!this.#isDisposed) updateWindow()
  }

  /** Toggles `isFullScreen` and calls `applyChanges`. */
  toggleFullScreen(): void {
    this.isFullScreen = !this.isFullScreen
    this.applyChanges()
  }

  /** Acquires the rendering context for a frame. Returns false while the device is lost. Called by `Game`. */
  beginDraw(): boolean {
    return this.#context.presenter.beginFrame()
  }

  /** Presents the frame, and releases the rendering context even if presenting throws. Called by `Game`. */
  endDraw(): void {
    this.#context.presenter.endFrame()
  }

  /** Unregisters both services and raises `deviceDisposing`, then `disposed`. Later calls do nothing. */
  dispose(): void {
    if (this.#isDisposed) return
    this.#isDisposed = true
    runAllSteps([
      () => this.#game.services.removeService(IGraphicsDeviceManager),
      () => this.#game.services.removeService(IGraphicsDeviceService),
      () => this.#context.presenter.releaseFrame(),
      ...this.#unsubscribeCallbacks,
      () => this.onDeviceDisposing(this, EventArgs.Empty),
      () => this.disposed.raise(this, EventArgs.Empty),
    ])
  }

  /** The same as `dispose`, for `using`. */
  [Symbol.dispose](): void {
    this.dispose()
  }

  /** Creates one candidate from the preferences, passes it to `rankDevices`, and returns the first that remains. */
  protected findBestDevice(_anySuitableDevice: boolean): GraphicsDeviceInformation {
    const settings = new GraphicsDeviceInformation()
    settings.graphicsProfile = this.graphicsProfile
    const parameters = settings.presentationParameters
    parameters.backBufferWidth = this.#width
    parameters.backBufferHeight = this.#height
    parameters.backBufferFormat = this.preferredBackBufferFormat
    parameters.depthStencilFormat = this.preferredDepthStencilFormat
    parameters.isFullScreen = this.isFullScreen
    parameters.multiSampleCount = this.preferMultiSampling ? PREFERRED_SAMPLE_COUNT : 0
    parameters.presentationInterval = this.synchronizeWithVerticalRetrace
      ? PresentInterval.One
      : PresentInterval.Immediate
    parameters.renderTargetUsage = this.#context.device.presentationParameters.renderTargetUsage
    parameters.displayOrientation = this.#context.window.currentOrientation
    const candidates = [settings]
    this.rankDevices(candidates)
    if (candidates.length === 0)
      throw new NoSuitableGraphicsDeviceException('rankDevices removed every candidate device')
    return candidates[0]
  }

  /** Override to modify, add or remove candidates in the array. The first element is selected. */
  protected rankDevices(_foundDevices: GraphicsDeviceInformation[]): void {}

  /** Whether the settings can be applied. The device is never replaced, so `applyChanges` throws on false. */
  protected canResetDevice(_newDeviceInfo: GraphicsDeviceInformation): boolean {
    return true
  }

  /** Raises `deviceCreated`. */
  protected onDeviceCreated(sender: unknown, args: EventArgs): void {
    this.deviceCreated.raise(sender, args)
  }

  /** Raises `deviceDisposing`. */
  protected onDeviceDisposing(sender: unknown, args: EventArgs): void {
    this.deviceDisposing.raise(sender, args)
  }

  /** Raises `deviceResetting`. */
  protected onDeviceResetting(sender: unknown, args: EventArgs): void {
    this.deviceResetting.raise(sender, args)
  }

  /** Raises `deviceReset`. */
  protected onDeviceReset(sender: unknown, args: EventArgs): void {
    this.deviceReset.raise(sender, args)
  }

  /** Raises `preparingDeviceSettings`. */
  protected onPreparingDeviceSettings(sender: unknown, args: PreparingDeviceSettingsEventArgs): void {
    this.preparingDeviceSettings.raise(sender, args)
  }

  /** Returns a callback that updates the window. The window's event handlers may call `applyChanges` again. */
  #resetDevice(): () => void {
    const { device, presenter, window, platformWindow } = this.#context
    const settings = this.findBestDevice(true)
    this.onPreparingDeviceSettings(this, new PreparingDeviceSettingsEventArgs(settings))
    if (this.#isDisposed) return () => {}
    if (!this.canResetDevice(settings))
      throw new NoSuitableGraphicsDeviceException('canResetDevice rejected the settings')

    const parameters = settings.presentationParameters.clone()
    const { backBufferWidth: width, backBufferHeight: height, isFullScreen } = parameters
    const needsResize = this.#isSizeRequested || width !== this.#appliedWidth || height !== this.#appliedHeight
    const mode = checkEnum(
      'preferredPresentationMode',
      this.preferredPresentationMode,
      PresentationMode,
      'PresentationMode',
    )
    if (mode === PresentationMode.FollowWindow && !needsResize) {
      parameters.backBufferWidth = platformWindow.pixelSize.width
      parameters.backBufferHeight = platformWindow.pixelSize.height
    }
    presenter.mode = mode
    window.setSupportedOrientations(this.supportedOrientations)
    window.requestDisplayMode(this.hardwareModeSwitch ? { width, height } : undefined)
    window.beginScreenDeviceChange(isFullScreen)
    device.setProfile(settings.graphicsProfile)
    device.reset(parameters, settings.adapter)
    this.#appliedWidth = width
    this.#appliedHeight = height
    // A size requested in full-screen mode stays pending until the window leaves that mode.
    this.#isSizeRequested = needsResize && isFullScreen
    const { deviceName } = settings.adapter
    return () =>
      needsResize ? window.endScreenDeviceChange(deviceName, width, height) : window.endScreenDeviceChange(deviceName)
  }
}
