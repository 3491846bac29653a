import { getErrorMessage, PlatformException } from '../../src/core/errors.ts'
import type { Area, Bitmap, Size } from '../../src/core/imageTypes.ts'
import { isSameSize } from '../../src/core/imageTypes.ts'
import { warnOnce } from '../../src/core/warnOnce.ts'
import { releaseCurrentGlContext } from '../../src/gpu/currentGlContext.ts'
import type {
  ImageCursor,
  IPlatformGlContext,
  IPlatformWindow,
  SystemCursor,
  WindowDescriptor,
} from '../../src/platform/IPlatformWindow.ts'
import type { PlatformEvent } from '../../src/platform/PlatformEvent.ts'
import {
  PIXEL_FORMAT_RGBA,
  PIXEL_FORMAT_RGBX,
  type SdlBindings,
  type SdlEvent,
  type SdlWindowEvent,
  type SdlWindowSize,
  tryCall,
  WINDOW_POSITION_CENTERED,
} from './SdlBindings.ts'
import { SdlGlSurface } from './SdlGlSurface.ts'
import { SdlInputTranslator } from './SdlInputTranslator.ts'
import type { SdlLibrary } from './SdlLibrary.ts'
import { SdlSession } from './SdlSession.ts'

/** `SDL_WINDOW_FULLSCREEN`. */
const EXCLUSIVE_FULL_SCREEN = 1

/** An SDL window. Appends only its own events to the platform's event queue. */
export class SdlWindow implements IPlatformWindow {
  readonly nativeHandle: Uint8Array | null
  /** SDL's window id: the `windowId` of this window's events. */
  readonly id: number

  readonly #session: SdlSession
  readonly #eventQueue: PlatformEvent[]
  readonly #inputTranslator: SdlInputTranslator
  readonly #unsubscribe: () => void
  readonly #glSurface: SdlGlSurface<NativeWindow> | undefined
  readonly #deltaX = new Int32Array(1)
  readonly #deltaY = new Int32Array(1)
  #clientSize: Size
  #pixelSize: Size
  #displayIndex: number
  /** The size to restore when leaving full screen. */
  #windowedSize: Size
  #cursor: SystemCursor | ImageCursor = 'arrow'
  #isMouseVisible = true
  #isResizable = false
  #isBorderless = false
  #isFullScreen = false
  /** Whether the full-screen window has its own display mode. */
  #isExclusive = false
  /** The mode that `show()` switches to. */
  #deferredDisplayMode: Size | undefined
  /** X11 does not restore the desktop's mode when a process exits without disposing the window. */
  readonly #restoreModeOnExit = () => this.#setDesktopFullScreen(false)
  #isConnectionGuarded = false
  #isMinimized = false
  #isShown = false
  #isDisposed = false

  constructor(session: SdlSession, descriptor: WindowDescriptor, eventQueue: PlatformEvent[]) {
    if (descriptor.surface === 'opengl' && session.videoDriver === 'wayland') {
      throw new PlatformException('The angle driver cannot draw on Wayland. Use --gl-driver system, or X11.')
    }
    if (descriptor.surface === 'systemOpengl') this.#glSurface = createGlSurface(session, descriptor)
    const { id, native, displayIndex, width, height, pixelWidth, pixelHeight } =
      this.#glSurface?.nativeWindow ?? createAddonWindow(session, descriptor)
    this.id = id
    this.nativeHandle = native.gl ?? native.handle
    this.#session = session
    this.#eventQueue = eventQueue
    this.#inputTranslator = new SdlInputTranslator(session.keyboardLayout, eventQueue)
    this.#clientSize = this.#windowedSize = { width, height }
    this.#pixelSize = { width: pixelWidth, height: pixelHeight }
    this.#displayIndex = displayIndex
    this.#unsubscribe = session.subscribe((event) => this.#handleEvent(event))
    session.guardDisplayConnection(id)
  }

  get clientSize(): Size {
    return this.#clientSize
  }

  get pixelSize(): Size {
    return this.#pixelSize
  }

  get displayName(): string {
    const displays = this.#session.displays.all
    return (displays[this.#displayIndex] ?? displays[0]).name
  }

  get isDisplayLost(): boolean {
    return this.#session.isDisplayLost
  }

  show(): void {
    this.#isShown = true
    this.guardConnectionOnce()
    this.#applyCursor()
    this.#sdl?.window_show(this.id)
    this.#session.pump()
    if (this.#deferredDisplayMode) this.setFullScreen(true, this.#deferredDisplayMode)
  }

  setTitle(title: string): void {
    this.#sdl?.window_setTitle(this.id, title)
  }

  setIcon({ width, height, pixels }: Bitmap): void {
    this.#sdl?.window_setIcon(this.id, width, height, width * 4, PIXEL_FORMAT_RGBA, pixels)
  }

  setClientSize(requestedWidth: number, requestedHeight: number): void {
    if (this.#session.isDisplayLost) return
    const requestedSize = { width: requestedWidth, height: requestedHeight }
    const { width, height } = this.#session.displays.fitWindowSize(this.#displayIndex, requestedSize)
    if (this.#isFullScreen) {
      this.#windowedSize = { width, height }
    } else if (width !== this.#clientSize.width || height !== this.#clientSize.height) {
      this.#sdl?.window_setSize(this.id, width, height)
      const centeredPosition = WINDOW_POSITION_CENTERED | this.#displayIndex
      if (!this.#isShown) this.#sdl?.window_setPosition(this.id, centeredPosition, centeredPosition)
      // `#clientSize` is updated only from events, because the actual size may differ from the requested size.
      this.#session.pump()
    }
  }

  setResizable(resizable: boolean): void {
    this.#isResizable = resizable
    this.#sdl?.window_setResizable(this.id, resizable)
  }

  setBorderless(borderless: boolean): void {
    this.#isBorderless = borderless
    this.#sdl?.window_setBorderless(this.id, borderless)
  }

  setFullScreen(fullScreen: boolean, displayMode?: Size): void {
    if (this.#session.isDisplayLost) return
    this.#deferredDisplayMode = undefined
    // SDL does not resize a window that changes from one kind of full screen to another.
    if (this.#isFullScreen && (!fullScreen || displayMode || this.#isExclusive)) this.#leaveFullScreen()
    if (!fullScreen || this.#isFullScreen) return
    // SDL would switch modes when the window is shown, and report no failure.
    if (displayMode && !this.#isShown) {
      this.#deferredDisplayMode = displayMode
      return
    }
    this.#windowedSize = this.#clientSize
    if (displayMode && this.#switchDisplayMode(displayMode)) this.#isFullScreen = true
    else this.#setDesktopFullScreen(true)
    this.#session.pump()
  }

  setTextInput(isActive: boolean, area: Area | null): void {
    if (this.#session.isDisplayLost) return
    // On Windows, SDL passes the area to the input method without converting it to pixels.
    const scale = process.platform === 'win32' ? this.#pixelSize.width / this.#clientSize.width : 1
    const scaledArea = area && {
      x: area.x * scale,
      y: area.y * scale,
      width: area.width * scale,
      height: area.height * scale,
    }
    this.#session.textInput?.setActive(this.id, isActive, scaledArea)
  }

  /** Called before the window's first `pump()` after the renderer has opened its own X connection. */
  guardConnectionOnce(): void {
    if (!this.#isConnectionGuarded) this.#session.guardDisplayConnection(this.id)
    this.#isConnectionGuarded = true
  }

  setMouseVisible(visible: boolean): void {
    this.#isMouseVisible = visible
    this.#applyCursor()
  }

  setMouseCursor(cursor: SystemCursor | ImageCursor): void {
    this.#cursor = cursor
    this.#applyCursor()
  }

  setMousePosition(x: number, y: number): void {
    const library = this.#library
    library?.warpMouseInWindow(library.getWindowFromId(this.id), x, y)
    this.#inputTranslator.invalidateCursorPosition()
  }

  setRelativeMouse(isRelative: boolean): boolean {
    if (isRelative === this.#inputTranslator.isRelativeMouse) return true
    const library = this.#library
    if (library?.setRelativeMouseMode(Number(isRelative)) !== 0) return false
    // Reading resets SDL's accumulated deltas, which include all earlier movement.
    library.getRelativeMouseState(this.#deltaX, this.#deltaY)
    this.#inputTranslator.isRelativeMouse = isRelative
    return true
  }

  /** Queues the movement since the last call, in relative mode. The addon's motion events have no deltas. */
  pollRelativeMouse(): void {
    if (!this.#inputTranslator.isRelativeMouse) return
    this.#session.library?.getRelativeMouseState(this.#deltaX, this.#deltaY)
    const x = this.#deltaX[0]
    const y = this.#deltaY[0]
    if (x !== 0 || y !== 0) this.#eventQueue.push({ type: 'mouseDelta', x, y })
  }

  presentPixels({ width, height, pixels }: Bitmap, destination: Area, smooth: boolean): void {
    // On Wayland, SDL presents the pixels with an OpenGL context of its own.
    releaseCurrentGlContext()
    this.#sdl?.window_render(this.id, width, height, width * 4, PIXEL_FORMAT_RGBX, pixels, smooth ? 1 : 0, destination)
  }

  createGlContext(): IPlatformGlContext {
    if (this.#glSurface) return this.#glSurface.createContext()
    throw new PlatformException("createGlContext requires a window whose surface is 'systemOpengl'.")
  }

  dispose(): void {
    if (this.#isDisposed) return
    this.#isDisposed = true
    this.setRelativeMouse(false)
    this.setTextInput(false, null)
    // Destroying the window restores the desktop's mode.
    this.#setExclusive(false)
    this.#unsubscribe()
    this.#glSurface?.dispose()
    releaseCurrentGlContext()
    this.#sdl?.window_destroy(this.id)
  }

  /** Undefined after the display is lost, so that a game's shutdown code can still use the window. */
  get #sdl(): SdlBindings | undefined {
    return this.#session.isDisplayLost ? undefined : this.#session.sdl
  }

  /** Null without koffi, and after the display is lost. */
  get #library(): SdlLibrary | null {
    return this.#session.isDisplayLost ? null : this.#session.library
  }

  #setDesktopFullScreen(fullScreen: boolean): void {
    tryCall(() => {
      this.#sdl?.window_setFullscreen(this.id, fullScreen)
      this.#isFullScreen = fullScreen
    })
  }

  /** Enters exclusive full screen. Prints a warning and returns false if the system rejects the mode. */
  #switchDisplayMode({ width, height }: Size): boolean {
    const library = this.#library
    if (!library) return false
    // SDL would only report a smaller window, which some compositors do not scale.
    if (this.#session.videoDriver === 'wayland') {
      const reason = 'the wayland video driver cannot switch modes. The x11 driver can (SDL_VIDEODRIVER=x11)'
      warnOnce(`full screen uses the desktop's mode, because ${reason}`)
      return false
    }
    const window = library.getWindowFromId(this.id)
    // An `SDL_DisplayMode` whose format and refresh rate are 0, which selects those closest to the desktop's.
    library.setWindowDisplayMode(window, Int32Array.of(0, width, height, 0, 0, 0))
    if (library.setWindowFullscreen(window, EXCLUSIVE_FULL_SCREEN) === 0) this.#setExclusive(true)
    else {
      const reason = `the ${this.#session.videoDriver} video driver cannot switch to ${width}x${height}`
      warnOnce(`full screen uses the desktop's mode, because ${reason} (${library.getError()})`)
    }
    library.clearError()
    return this.#isExclusive
  }

  #leaveFullScreen(): void {
    const { width, height } = this.#windowedSize
    this.#setDesktopFullScreen(false)
    if (!this.#isFullScreen) this.#setExclusive(false)
    this.#session.pump()
    if (this.#isFullScreen) return
    // SDL ignores these settings in full screen, and without a window manager the size is not restored automatically.
    this.setResizable(this.#isResizable)
    this.setBorderless(this.#isBorderless)
    this.setClientSize(width, height)
  }

  #setExclusive(isExclusive: boolean): void {
    if (isExclusive === this.#isExclusive) return
    this.#isExclusive = isExclusive
    if (isExclusive) process.on('exit', this.#restoreModeOnExit)
    else process.off('exit', this.#restoreModeOnExit)
    this.#reportModeChange()
  }

  /** SDL sends no display event for its own mode switches. */
  #reportModeChange(): void {
    this.#session.displays.invalidateCache()
    if (!this.#isDisposed) this.#eventQueue.push({ type: 'displaysChanged' })
  }

  #applyCursor(): void {
    if (!this.#session.isDisplayLost) this.#session.cursor.setCursor(this.#cursor, this.#isMouseVisible)
  }

  #handleEvent(event: SdlEvent): void {
    if (!('windowId' in event)) return
    // A drop on the application's icon has `windowId` 0.
    if (event.windowId !== this.id && !(event.family === 'drop' && event.windowId === 0)) return
    if (event.family === 'window') this.#handleWindowEvent(event)
    else this.#inputTranslator.translateEvent(event, this.#clientSize)
  }

  #handleWindowEvent(event: Extract<SdlWindowEvent, { family: 'window' }>): void {
    switch (event.type) {
      case 'resize':
        this.#handleResize(event)
        break
      case 'displayChange':
        this.#displayIndex = event.displayIndex
        this.#eventQueue.push({ type: 'moved' })
        break
      case 'move':
        if (this.#eventQueue.at(-1)?.type !== 'moved') this.#eventQueue.push({ type: 'moved' })
        break
      case 'minimize':
      case 'maximize':
      case 'restore':
        this.#setMinimized(event.type === 'minimize')
        break
      case 'focus':
        this.#eventQueue.push({ type: 'focusGained' })
        break
      case 'blur':
        this.#eventQueue.push({ type: 'focusLost' })
        break
      case 'close':
        this.#eventQueue.push({ type: 'closeRequested' })
        break
      case 'hover':
        this.#applyCursor()
        break
    }
  }

  /** The addon reports each resize twice. */
  #handleResize({ width, height, pixelWidth, pixelHeight }: SdlWindowSize): void {
    const clientSize = { width, height }
    const pixelSize = { width: pixelWidth, height: pixelHeight }
    if (isSameSize(clientSize, this.#clientSize) && isSameSize(pixelSize, this.#pixelSize)) return
    this.#clientSize = clientSize
    this.#pixelSize = pixelSize
    this.#eventQueue.push({ type: 'resized' })
  }

  #setMinimized(isMinimized: boolean): void {
    if (isMinimized !== this.#isMinimized) this.#eventQueue.push({ type: isMinimized ? 'minimized' : 'restored' })
    // When an exclusive window loses the focus, SDL minimises it and restores the desktop's mode.
    if (isMinimized !== this.#isMinimized && this.#isExclusive) this.#reportModeChange()
    this.#isMinimized = isMinimized
  }
}

/** Creates a context of the system's OpenGL in a hidden window, which is destroyed with the context. */
export function createOffscreenGlContext(): IPlatformGlContext {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new PlatformException(
      'OpenGL cannot start: DISPLAY is not set, and offscreen rendering also requires a display. Run under xvfb-run.',
    )
  }
  const session = SdlSession.shared
  const surface = createGlSurface(session, { title: '', width: 1, height: 1, surface: 'systemOpengl' })
  return surface.createContext(() => session.sdl.window_destroy(surface.nativeWindow.id))
}

type NativeWindow = ReturnType<SdlBindings['window_create']>

function createGlSurface(session: SdlSession, descriptor: WindowDescriptor): SdlGlSurface<NativeWindow> {
  return new SdlGlSurface(session, () => createNativeWindow(session.sdl, descriptor, true))
}

/** Creates a window for ANGLE or for `presentPixels`. */
function createAddonWindow({ sdl }: SdlSession, descriptor: WindowDescriptor): NativeWindow {
  const isForAngle = descriptor.surface === 'opengl'
  releaseCurrentGlContext()
  try {
    // On X11 ANGLE creates its own child window and needs no `opengl` flag. With the flag, SDL would create a test
    // context, which terminates the process if no driver loads.
    return createNativeWindow(sdl, descriptor, isForAngle && process.platform !== 'linux')
  } catch (cause) {
    const fallbackOptions = isForAngle ? '--renderer software or --headless' : '--headless'
    throw new PlatformException(`A window could not be opened: ${getErrorMessage(cause)}. Try ${fallbackOptions}.`, {
      cause,
    })
  }
}

function createNativeWindow(
  sdl: SdlBindings,
  { title, width, height }: WindowDescriptor,
  usesOpenGl: boolean,
): NativeWindow {
  // Every other flag is false. `presentPixels` is unaccelerated, which is several times faster without a GPU.
  const flagsBeforeOpenGl = [false, false, false, false, false, false, false] as const
  const flagsAfterOpenGl = [false, false, false, false, false] as const
  return sdl.window_create(title, 0, null, null, width, height, ...flagsBeforeOpenGl, usesOpenGl, ...flagsAfterOpenGl)
}
