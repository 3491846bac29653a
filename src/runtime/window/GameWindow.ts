import { checkInstance, checkInteger, checkString } from '../../core/checks.ts'
import { ObjectDisposedException } from '../../core/errors.ts'
import { EventArgs, GameEvent } from '../../core/GameEvent.ts'
import { isSameSize, type Size } from '../../core/imageTypes.ts'
import { warnOnce } from '../../core/warnOnce.ts'
import { decodeImage } from '../../formats/image/decodeImage.ts'
import { Texture2D } from '../../graphics/index.ts'
import type { InputState } from '../../input/InputState.ts'
import { Rectangle } from '../../math/Rectangle.ts'
import { loadCodec } from '../../platform/currentHost.ts'
import { DisplayOrientation } from '../../platform/DisplayOrientation.ts'
import type { IPlatform } from '../../platform/IPlatform.ts'
import type { IPlatformWindow } from '../../platform/IPlatformWindow.ts'
import type { PlatformEvent } from '../../platform/PlatformEvent.ts'
import type { Presenter } from './Presenter.ts'
import { TextInputController } from './TextInputController.ts'
import {
  FileDropEventArgs,
  TextDropEventArgs,
  type TextEditingEventArgs,
  type TextInputEventArgs,
} from './windowEventArgs.ts'

const MAX_CLIENT_DIMENSION = 16_384

/** The game's window. */
export class GameWindow {
  /** Raised when `clientBounds` has changed. */
  readonly clientSizeChanged = new GameEvent()
  /** Raised when `currentOrientation` has changed. */
  readonly orientationChanged = new GameEvent()
  /** Raised when the window has moved to another display. */
  readonly screenDeviceNameChanged = new GameEvent()
  /** Raised for each character typed, in the user's keyboard layout. A held key repeats. */
  readonly textInput = new GameEvent<TextInputEventArgs>()
  /** Raised when the text that an input method (IME) is composing changes, and with empty text when it ends. */
  readonly textEditing = new GameEvent<TextEditingEventArgs>()
  /** Raised once per drag-and-drop operation, with all of its files. */
  readonly fileDrop = new GameEvent<FileDropEventArgs>()
  /** Raised for each string dropped on the window. */
  readonly textDrop = new GameEvent<TextDropEventArgs>()
  readonly #platform: IPlatform
  readonly #presenter: Presenter
  readonly #textInputController: TextInputController
  #platformWindow: IPlatformWindow | undefined
  #title: string
  #allowUserResizing = false
  #isBorderless = false
  #isMouseVisible = false
  #clientSize: Size
  #screenDeviceName: string
  #orientation = DisplayOrientation.Default
  #supportedOrientations = DisplayOrientation.Default
  #isFullScreen = false
  #willBeFullScreen = false
  /** The mode of exclusive full screen. Undefined in a window and in borderless full screen. */
  #displayMode: Size | undefined
  #requestedModeSize: Size | undefined
  readonly #eventsInProgress = new Set<GameEvent>()

  /** @internal */
  constructor(platform: IPlatform, window: IPlatformWindow, presenter: Presenter, input: InputState, title: string) {
    this.#platform = platform
    this.#platformWindow = window
    this.#presenter = presenter
    this.#textInputController = new TextInputController(this, input)
    this.#title = title
    this.#clientSize = { ...window.clientSize }
    this.#screenDeviceName = window.displayName
    this.#orientation = this.#computeOrientation()
    window.setMouseVisible(false)
  }

  /** The text in the title bar. Defaults to the game's name. */
  get title(): string {
    return this.#title
  }

  set title(value: string) {
    if (checkString('window.title', value) !== this.#title) this.#window.setTitle(value)
    this.#title = value
  }

  /** Whether the user can resize the window. Defaults to false. */
  get allowUserResizing(): boolean {
    return this.#allowUserResizing
  }

  set allowUserResizing(value: boolean) {
    this.#allowUserResizing = Boolean(value)
    this.#window.setResizable(this.#allowUserResizing)
  }

  /** Whether the window has no frame or title bar. Defaults to false. */
  get isBorderless(): boolean {
    return this.#isBorderless
  }

  set isBorderless(value: boolean) {
    this.#isBorderless = Boolean(value)
    this.#window.setBorderless(this.#isBorderless)
  }

  /** The bounds of the window's client area. `x` and `y` are always 0. */
  get clientBounds(): Rectangle {
    return new Rectangle(0, 0, this.#clientSize.width, this.#clientSize.height)
  }

  /** Physical pixels per unit of `clientBounds`: greater than 1 on a high-DPI display. */
  get displayScale(): number {
    const { clientSize, pixelSize } = this.#window
    return clientSize.width > 0 ? pixelSize.width / clientSize.width : 1
  }

  /** Portrait if the back buffer is taller than wide, and otherwise landscape, within the supported orientations. */
  get currentOrientation(): DisplayOrientation {
    return this.#orientation
  }

  /** The name of the display that the window is on. */
  get screenDeviceName(): string {
    return this.#screenDeviceName
  }

  /** The bytes of the native window handle, or `null` in a headless game. */
  get handle(): Uint8Array | null {
    const handle = this.#window.nativeHandle
    return handle && new Uint8Array(handle)
  }

  /** The system clipboard's text, or `''`. A headless game has a private in-memory clipboard. */
  get clipboardText(): string {
    this.#checkOpen()
    return this.#platform.clipboardText
  }

  set clipboardText(value: string) {
    this.#checkOpen()
    this.#platform.clipboardText = checkString('window.clipboardText', value)
  }

  /**
   * Whether `textInput` and `textEditing` are raised and the input method receives the keys. Until the first call to
   * `startTextInput` or `stopTextInput`, this is true while either event has a subscriber.
   */
  get isTextInputActive(): boolean {
    return this.#textInputController.isActive
  }

  /**
   * Activates text input. The input method shows its candidate list next to `area`, the edited text's bounds in
   * back-buffer pixels. Call it again to move the list.
   */
  startTextInput(area?: Rectangle | null): void {
    this.#checkOpen()
    const areaCopy = area == null ? null : checkInstance('window.startTextInput: area', area, Rectangle).clone()
    this.#textInputController.setActive(true, areaCopy)
  }

  /** Deactivates text input, even if `textInput` has subscribers, and ends any composition. */
  stopTextInput(): void {
    this.#textInputController.setActive(false, null)
  }

  /** Sets the window's icon from a texture, or from the bytes of an image file. */
  setIcon(icon: Texture2D | Uint8Array): void {
    const imageBytes =
      icon instanceof Uint8Array ? icon : checkInstance('window.setIcon: icon', icon, Texture2D).saveAsPng()
    this.#window.setIcon(decodeImage(imageBytes, loadCodec))
  }

  /** Begins a change of size or full-screen mode. Called by `GraphicsDeviceManager.applyChanges`. */
  beginScreenDeviceChange(willBeFullScreen: boolean): void {
    this.#willBeFullScreen = Boolean(willBeFullScreen)
  }

  /** Applies the change on the current display. Without `clientWidth` and `clientHeight`, the size is unchanged. */
  endScreenDeviceChange(_screenDeviceName: string, clientWidth?: number, clientHeight?: number): void {
    const window = this.#window
    const needsResize = clientWidth !== undefined && clientHeight !== undefined
    if (needsResize) {
      checkInteger('window.endScreenDeviceChange: clientWidth', clientWidth, 1, MAX_CLIENT_DIMENSION)
      checkInteger('window.endScreenDeviceChange: clientHeight', clientHeight, 1, MAX_CLIENT_DIMENSION)
    }
    // A full-screen window cannot be resized, so the size is set after leaving full screen and before entering it.
    if (this.#isFullScreen && !this.#willBeFullScreen) window.setFullScreen(false)
    if (needsResize && !(this.#isFullScreen && this.#willBeFullScreen)) window.setClientSize(clientWidth, clientHeight)
    const displayMode = this.#selectDisplayMode()
    const isSameMode =
      displayMode?.width === this.#displayMode?.width && displayMode?.height === this.#displayMode?.height
    if (this.#willBeFullScreen && !(this.#isFullScreen && isSameMode)) window.setFullScreen(true, displayMode)
    this.#displayMode = displayMode
    this.#isFullScreen = this.#willBeFullScreen
    this.#refreshState()
  }

  /** @internal */
  get isMouseVisible(): boolean {
    return this.#isMouseVisible
  }

  /** @internal */
  set isMouseVisible(value: boolean) {
    if (Boolean(value) === this.#isMouseVisible) return
    this.#isMouseVisible = Boolean(value)
    this.#window.setMouseVisible(this.#isMouseVisible)
  }

  /** @internal */
  setSupportedOrientations(orientations: DisplayOrientation): void {
    this.#supportedOrientations = orientations
  }

  /** @internal Sets the minimum display mode for the next `endScreenDeviceChange`. Undefined keeps the desktop's mode. */
  requestDisplayMode(size: Size | undefined): void {
    this.#requestedModeSize = size
  }

  /** @internal Called before each poll, because subscriptions and the presentation may have changed. */
  syncTextInput(): void {
    this.#textInputController.syncPlatformWindow()
  }

  /** @internal */
  handleEvent(event: PlatformEvent): void {
    this.#textInputController.handleEvent(event)
    if (!this.#platformWindow) return
    switch (event.type) {
      case 'resized':
      case 'moved':
      case 'restored':
      case 'displaysChanged':
        this.#refreshState()
        break
      case 'drop':
        if (event.files?.length) this.#raiseIfOpen(this.fileDrop, new FileDropEventArgs(event.files))
        for (const text of event.texts ?? []) this.#raiseIfOpen(this.textDrop, new TextDropEventArgs(text))
        break
    }
  }

  /** @internal Drops the reference to the platform window, which is about to be disposed. */
  detachPlatformWindow(): void {
    this.#platformWindow = undefined
    this.#textInputController.detachPlatformWindow()
  }

  get #window(): IPlatformWindow {
    return this.#checkOpen()
  }

  #checkOpen(): IPlatformWindow {
    if (this.#platformWindow) return this.#platformWindow
    throw new ObjectDisposedException('The window is closed: its game has been disposed')
  }

  /** The handler of an earlier event may have disposed the game. */
  #raiseIfOpen<Args>(event: GameEvent<Args>, args: Args): void {
    if (this.#platformWindow) event.raise(this, args)
  }

  /** Returns the smallest display mode that contains `#requestedModeSize`, or undefined to use the desktop's mode. */
  #selectDisplayMode(): Size | undefined {
    if (!this.#willBeFullScreen || !this.#requestedModeSize) return undefined
    const { width, height } = this.#requestedModeSize
    const { displays } = this.#platform
    const display = displays.find(({ name }) => name === this.#window.displayName) ?? displays[0]
    const [mode] = display.modes
      .filter((candidate) => candidate.width >= width && candidate.height >= height)
      .sort((a, b) => a.width * a.height - b.width * b.height)
    if (!mode)
      warnOnce(
        `full screen uses the desktop's mode, because ${display.name} has no mode of at least ${width}x${height}`,
      )
    return mode && { width: mode.width, height: mode.height }
  }

  #computeOrientation(): DisplayOrientation {
    return selectOrientation(this.#presenter.logicalSize, this.#supportedOrientations, this.#orientation)
  }

  /** Updates all cached window properties, then raises the events of those that changed. */
  #refreshState(): void {
    this.#presenter.refreshLayout()
    const { clientSize, displayName } = this.#window
    const orientation = this.#computeOrientation()
    const changeEvents = [
      !isSameSize(clientSize, this.#clientSize) && this.clientSizeChanged,
      displayName !== this.#screenDeviceName && this.screenDeviceNameChanged,
      orientation !== this.#orientation && this.orientationChanged,
    ]
    this.#clientSize = { ...clientSize }
    this.#screenDeviceName = displayName
    this.#orientation = orientation
    for (const changeEvent of changeEvents) if (changeEvent) this.#raiseChangeEvent(changeEvent)
  }

  /** A handler that calls `applyChanges` re-enters this method, so `changeEvent` is not raised recursively. */
  #raiseChangeEvent(changeEvent: GameEvent): void {
    if (this.#eventsInProgress.has(changeEvent)) return
    this.#eventsInProgress.add(changeEvent)
    try {
      this.#raiseIfOpen(changeEvent, EventArgs.Empty)
    } finally {
      this.#eventsInProgress.delete(changeEvent)
    }
  }
}

/** Returns the orientation of `size` if it is in `supportedFlags`, or else a supported fallback. `Default` supports all. */
function selectOrientation(size: Size, supportedFlags: DisplayOrientation, currentOrientation: DisplayOrientation) {
  const { Default, LandscapeLeft, LandscapeRight, Portrait } = DisplayOrientation
  if (size.width <= 0 || size.height <= 0) return Default
  const preferredOrientation = size.height > size.width ? Portrait : LandscapeLeft
  if (supportedFlags === Default) return preferredOrientation
  return (
    [preferredOrientation, currentOrientation, Portrait, LandscapeLeft, LandscapeRight].find(
      (candidate) => candidate & supportedFlags,
    ) ?? Default
  )
}
