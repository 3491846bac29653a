import type { Area, Bitmap, Size } from '../core/imageTypes.ts'

/** A window's initial settings. The window is hidden until `show()`, so it first appears at the requested size. */
export interface WindowDescriptor extends Size {
  readonly title: string
  /** What presents frames: ANGLE through `nativeHandle`, a context from `createGlContext`, or `presentPixels`. */
  readonly surface: 'opengl' | 'systemOpengl' | 'pixels'
}

/** A context of the system's OpenGL 3.3 core or OpenGL ES 3, with a 24-bit depth and an 8-bit stencil buffer. */
export interface IPlatformGlContext {
  /** True for OpenGL ES. */
  readonly isEmbedded: boolean
  /** Returns the address of the OpenGL function `name`. A non-null result does not imply that it is supported. */
  getProcAddress(name: string): bigint | null
  /** Returns false on failure. */
  makeCurrent(): boolean
  releaseCurrent(): void
  /** Returns the size of the default framebuffer, in pixels. */
  getSurfaceSize(): Size
  /** Requires the context to be current, as `swap` does. */
  setSwapInterval(interval: number): void
  swap(): void
  dispose(): void
}

/** A cursor shape that the system provides. */
export type SystemCursor =
  | 'arrow'
  | 'iBeam'
  | 'wait'
  | 'crosshair'
  | 'waitArrow'
  | 'sizeNWSE'
  | 'sizeNESW'
  | 'sizeWE'
  | 'sizeNS'
  | 'sizeAll'
  | 'no'
  | 'hand'

/** A custom cursor. `image` has straight alpha, and (`x`, `y`) is the hotspot in pixels. */
export interface ImageCursor {
  readonly image: Bitmap
  readonly x: number
  readonly y: number
}

/** A platform's window. */
export interface IPlatformWindow {
  /** The OS window handle, for creating an OpenGL context. `null` if there is no native window. */
  readonly nativeHandle: Uint8Array | null
  /** The client area in the units of mouse and touch events. */
  readonly clientSize: Size
  /** The client area in pixels, which is larger on a high-DPI display. */
  readonly pixelSize: Size
  /** The name of the monitor that contains the window. */
  readonly displayName: string
  /** True once the display server has exited. Drawing may then crash the graphics driver. A `quit` event follows. */
  readonly isDisplayLost?: boolean

  show(): void
  setTitle(title: string): void
  /** `icon` has straight alpha. */
  setIcon(icon: Bitmap): void
  setClientSize(width: number, height: number): void
  setResizable(resizable: boolean): void
  setBorderless(borderless: boolean): void
  /**
   * Full screen uses the desktop's display mode, or switches the monitor to `displayMode`, which is one of its `modes`.
   * Does not throw if the system rejects the request.
   */
  setFullScreen(fullScreen: boolean, displayMode?: Size): void
  /**
   * Starts or stops text events and the input method, which are initially stopped. `area` is the text being edited, in
   * client coordinates. Absent if the platform has no input method, and always sends text events.
   */
  setTextInput?(isActive: boolean, area: Area | null): void

  setMouseVisible(visible: boolean): void
  setMouseCursor(cursor: SystemCursor | ImageCursor): void
  setMousePosition(x: number, y: number): void
  /** Relative mode hides and captures the cursor, and reports `mouseDelta` events. Returns false if unsupported. */
  setRelativeMouse(relative: boolean): boolean

  /** Presents `frame`, ignoring its alpha, scaled to `destination` (in pixels). The rest of the window is black. */
  presentPixels(frame: Bitmap, destination: Area, smooth: boolean): void
  /** Creates a context for a `systemOpengl` surface and makes it current. Throws `PlatformException` on failure. */
  createGlContext?(): IPlatformGlContext

  dispose(): void
}
