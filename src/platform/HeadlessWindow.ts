import { checkInteger, checkNumber } from '../core/checks.ts'
import type { Area, Bitmap, Size } from '../core/imageTypes.ts'
import { isSameSize } from '../core/imageTypes.ts'
import type { PlatformDisplay } from './IPlatform.ts'
import type { ImageCursor, IPlatformWindow, SystemCursor, WindowDescriptor } from './IPlatformWindow.ts'

/** The window of a {@link HeadlessPlatform}. Exposes the state that the game set, and simulates resizing. */
export class HeadlessWindow implements IPlatformWindow {
  /** Always `null`, since there is no native window. */
  readonly nativeHandle = null
  /** The text of the title bar. */
  title: string
  /** The icon, if the game has set one. */
  icon: Bitmap | null = null
  /** Whether the window is shown. */
  isVisible = false
  /** Whether the game allows the user to resize the window. */
  isResizable = false
  /** Whether the window has no border. */
  isBorderless = false
  /** Whether the window is in full-screen mode. */
  isFullScreen = false
  /** The display mode of exclusive full screen, or `null` if the game has not switched modes. */
  displayMode: Size | null = null
  /** Whether text input, and so the input method, is active. */
  isTextInputActive = false
  /** The area that the input method's candidate list avoids, in client coordinates, if the game has set one. */
  textInputArea: Area | null = null
  /** Whether the cursor is visible over the window. */
  isMouseVisible = true
  /** Whether the cursor is captured and only relative motion is reported. */
  isRelativeMouse = false
  /** The cursor shape. */
  cursor: SystemCursor | ImageCursor = 'arrow'
  /** The last cursor position that the game set, in client coordinates. */
  mousePosition: { readonly x: number; readonly y: number } | null = null
  /** The number of frames that the software renderer has presented. */
  presentedFrames = 0
  /** Whether `dispose()` has been called. */
  isDisposed = false

  readonly #display: PlatformDisplay
  readonly #onResized: () => void
  #windowedSize: Size
  #pixelScale = 1
  #clientSize: Size
  #pixelSize: Size

  /** @internal */
  constructor({ title, width, height }: WindowDescriptor, display: PlatformDisplay, onResized: () => void) {
    this.title = title
    this.#display = display
    this.#onResized = onResized
    this.#windowedSize = this.#clientSize = this.#pixelSize = { width, height }
  }

  /** The client area in the units of mouse and touch events. */
  get clientSize(): Size {
    return this.#clientSize
  }

  /** The client area times `pixelScale`. */
  get pixelSize(): Size {
    return this.#pixelSize
  }

  /** The name of the platform's only display. */
  get displayName(): string {
    return this.#display.name
  }

  /** Pixels per client unit, initially 1. A value of 2 simulates a high-DPI display. */
  get pixelScale(): number {
    return this.#pixelScale
  }

  set pixelScale(scale: number) {
    this.#pixelScale = checkNumber('HeadlessWindow.pixelScale', scale, 1, 8)
    this.#updateSizes()
  }

  /** Simulates a resize of the client area by the user or the window manager, regardless of `isResizable`. */
  resize(width: number, height: number): void {
    checkInteger('HeadlessWindow.resize: width', width, 0)
    checkInteger('HeadlessWindow.resize: height', height, 0)
    this.setClientSize(width, height)
  }

  /** Sets `isVisible`. */
  show(): void {
    this.isVisible = true
  }

  /** Sets `title`. */
  setTitle(title: string): void {
    this.title = title
  }

  /** Sets `icon`. */
  setIcon(icon: Bitmap): void {
    this.icon = icon
  }

  /** Sets the client size for windowed mode. */
  setClientSize(width: number, height: number): void {
    this.#windowedSize = { width, height }
    this.#updateSizes()
  }

  /** Sets `isResizable`. */
  setResizable(resizable: boolean): void {
    this.isResizable = resizable
  }

  /** Sets `isBorderless`. */
  setBorderless(borderless: boolean): void {
    this.isBorderless = borderless
  }

  /** Sets `isFullScreen` and `displayMode`, and resizes the window to the display's size or to the windowed size. */
  setFullScreen(fullScreen: boolean, displayMode?: Size): void {
    this.isFullScreen = fullScreen
    this.displayMode = (fullScreen && displayMode) || null
    this.#updateSizes()
  }

  /** Sets `isTextInputActive` and `textInputArea`. */
  setTextInput(isActive: boolean, area: Area | null): void {
    this.isTextInputActive = isActive
    this.textInputArea = area
  }

  /** Sets `isMouseVisible`. */
  setMouseVisible(visible: boolean): void {
    this.isMouseVisible = visible
  }

  /** Sets `cursor`. */
  setMouseCursor(cursor: SystemCursor | ImageCursor): void {
    this.cursor = cursor
  }

  /** Sets `mousePosition`. */
  setMousePosition(x: number, y: number): void {
    this.mousePosition = { x, y }
  }

  /** Sets `isRelativeMouse`, and always returns true. */
  setRelativeMouse(relative: boolean): boolean {
    this.isRelativeMouse = relative
    return true
  }

  /** Increments `presentedFrames`. */
  presentPixels(): void {
    this.presentedFrames++
  }

  /** Closes the window. Its properties remain readable. */
  dispose(): void {
    this.isVisible = false
    this.isDisposed = true
  }

  #updateSizes(): void {
    const { width, height } = this.isFullScreen ? (this.displayMode ?? this.#display) : this.#windowedSize
    const pixelSize = { width: Math.round(width * this.#pixelScale), height: Math.round(height * this.#pixelScale) }
    if (isSameSize(this.#clientSize, { width, height }) && isSameSize(this.#pixelSize, pixelSize)) return
    this.#clientSize = { width, height }
    this.#pixelSize = pixelSize
    this.#onResized()
  }
}
