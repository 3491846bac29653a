import type * as Koffi from 'koffi'
import { getErrorMessage, PlatformException } from '../../src/core/errors.ts'
import type { Size } from '../../src/core/imageTypes.ts'
import { currentGlContext, releaseCurrentGlContext } from '../../src/gpu/currentGlContext.ts'
import type { IPlatformGlContext } from '../../src/platform/IPlatformWindow.ts'
import { requireLazily } from '../node/packageFiles.ts'
import { openSdlHandle } from './SdlLibrary.ts'
import { SdlSession } from './SdlSession.ts'

type Pointer = bigint | null

/** `SDL_GLattr` values. */
enum Attribute {
  RedSize = 0,
  GreenSize = 1,
  BlueSize = 2,
  AlphaSize = 3,
  DepthSize = 6,
  StencilSize = 7,
  MajorVersion = 17,
  MinorVersion = 18,
  ContextFlags = 20,
  ProfileMask = 21,
  ResetNotification = 25,
}

/** In order of preference. `contextFlags` 2 is forward-compatible, without which macOS provides no core profile. */
const PROFILES = [
  { name: 'OpenGL 3.3 core', isEmbedded: false, profileMask: 1, minorVersion: 3, contextFlags: 2 },
  { name: 'OpenGL ES 3.0', isEmbedded: true, profileMask: 4, minorVersion: 0, contextFlags: 0 },
] as const

type Profile = (typeof PROFILES)[number]

function bindGlLibrary(addonPath: string) {
  const sdl = openSdlHandle(addonPath)
  return {
    getError: sdl.func('const char *SDL_GetError()'),
    clearError: sdl.func('void SDL_ClearError()'),
    getWindowFromId: sdl.func('void *SDL_GetWindowFromID(uint32_t)'),
    setAttribute: sdl.func('int SDL_GL_SetAttribute(int, int)'),
    resetAttributes: sdl.func('void SDL_GL_ResetAttributes()'),
    createContext: sdl.func('void *SDL_GL_CreateContext(void *)'),
    deleteContext: sdl.func('void SDL_GL_DeleteContext(void *)'),
    makeCurrent: sdl.func('int SDL_GL_MakeCurrent(void *, void *)'),
    getProcAddress: sdl.func('void *SDL_GL_GetProcAddress(const char *)'),
    getDrawableSize: sdl.func('void SDL_GL_GetDrawableSize(void *, _Out_ int *, _Out_ int *)'),
    setSwapInterval: sdl.func('int SDL_GL_SetSwapInterval(int)'),
    swapWindow: sdl.func('void SDL_GL_SwapWindow(void *)'),
  }
}

type GlLibrary = ReturnType<typeof bindGlLibrary>

let glLibrary: GlLibrary | undefined

/** An SDL window that the system's OpenGL can draw into. `nativeWindow` is the result of the addon's `window_create`. */
export class SdlGlSurface<NativeWindow extends { readonly id: number }> {
  readonly nativeWindow: NativeWindow
  readonly #library: GlLibrary
  readonly #profile: Profile
  readonly #window: Pointer
  /** The context that proved the profile to work. The first `createContext` returns it. */
  #initialContext: Pointer

  /**
   * Calls `createWindow`, which must set the `opengl` flag, for each profile until a context can be created. SDL selects
   * the pixel format and the OpenGL library when it creates a window, so each profile needs a new one.
   */
  constructor(session: SdlSession, createWindow: () => NativeWindow) {
    glLibrary ??= bindGlLibrary(session.addon.path)
    const library = glLibrary
    this.#library = library
    const failures: string[] = []
    for (const profile of PROFILES) {
      let nativeWindow: NativeWindow | undefined
      try {
        nativeWindow = runWithProfile(library, profile, () => runIgnoringXErrors(session, createWindow))
        this.nativeWindow = nativeWindow
        this.#profile = profile
        this.#window = library.getWindowFromId(nativeWindow.id)
        this.#initialContext = this.#createNativeContext()
        return
      } catch (error) {
        if (nativeWindow) session.sdl.window_destroy(nativeWindow.id)
        failures.push(`${profile.name}: ${getErrorMessage(error)}`)
      }
    }
    const installHint =
      process.platform === 'linux'
        ? 'On Debian or Ubuntu: apt-get install libgl1 libgl1-mesa-dri.'
        : 'Install or update the graphics driver.'
    throw new PlatformException(
      `OpenGL cannot start: no OpenGL driver is available (${failures.join('; ')}). ${installHint}`,
    )
  }

  /** Creates a context and makes it current. `onDisposed` runs after the context has been deleted. */
  createContext(onDisposed?: () => void): IPlatformGlContext {
    const handle = this.#initialContext ?? this.#createNativeContext()
    this.#initialContext = null
    const context = new SdlGlContext(this.#library, this.#window, handle, this.#profile.isEmbedded, onDisposed)
    context.makeCurrent()
    return context
  }

  /** Must be called before the window is destroyed, and after every context has been disposed. */
  dispose(): void {
    if (this.#initialContext) this.createContext().dispose()
  }

  #createNativeContext(): Pointer {
    const library = this.#library
    return runWithProfile(library, this.#profile, () => {
      // Some drivers provide reset notifications only for some profiles.
      for (const notifiesOfResets of [1, 0]) {
        library.setAttribute(Attribute.ResetNotification, notifiesOfResets)
        const context = library.createContext(this.#window)
        if (context) return context
      }
      throw new PlatformException(library.getError())
    })
  }
}

class SdlGlContext implements IPlatformGlContext {
  readonly isEmbedded: boolean
  readonly #library: GlLibrary
  readonly #window: Pointer
  readonly #onDisposed: (() => void) | undefined
  #handle: Pointer

  constructor(library: GlLibrary, window: Pointer, handle: Pointer, isEmbedded: boolean, onDisposed?: () => void) {
    this.#library = library
    this.#window = window
    this.#handle = handle
    this.isEmbedded = isEmbedded
    this.#onDisposed = onDisposed
  }

  getProcAddress(name: string): Pointer {
    return this.#library.getProcAddress(name)
  }

  makeCurrent(): boolean {
    prepareContextSwitch(this.#library)
    return this.#library.makeCurrent(this.#window, this.#handle) === 0
  }

  releaseCurrent(): void {
    if (!SdlSession.current?.isDisplayLost) this.#library.makeCurrent(null, null)
  }

  getSurfaceSize(): Size {
    const [width, height] = [new Int32Array(1), new Int32Array(1)]
    this.#library.getDrawableSize(this.#window, width, height)
    return { width: width[0], height: height[0] }
  }

  setSwapInterval(interval: number): void {
    // A driver without swap control presents at its own rate.
    if (this.#library.setSwapInterval(interval) !== 0) this.#library.clearError()
  }

  swap(): void {
    this.#library.swapWindow(this.#window)
  }

  dispose(): void {
    if (!this.#handle) return
    // After the display is lost, flushing the last frame can crash Mesa's software driver, so the context leaks.
    if (!SdlSession.current?.isDisplayLost) {
      prepareContextSwitch(this.#library)
      this.#library.deleteContext(this.#handle)
    }
    this.#handle = null
    this.#onDisposed?.()
  }
}

/** Leaves no SDL context current. SDL skips a `makeCurrent` that it believes redundant, which ANGLE may have undone. */
function prepareContextSwitch(library: GlLibrary): void {
  releaseCurrentGlContext()
  currentGlContext.wasSetBySdl = true
  library.makeCurrent(null, null)
}

/** Runs `action` with SDL's process-wide OpenGL attributes set for `profile`. */
function runWithProfile<T>(library: GlLibrary, profile: Profile, action: () => T): T {
  prepareContextSwitch(library)
  for (const channel of [Attribute.RedSize, Attribute.GreenSize, Attribute.BlueSize, Attribute.AlphaSize]) {
    library.setAttribute(channel, 8)
  }
  library.setAttribute(Attribute.DepthSize, 24)
  library.setAttribute(Attribute.StencilSize, 8)
  library.setAttribute(Attribute.MajorVersion, 3)
  library.setAttribute(Attribute.MinorVersion, profile.minorVersion)
  library.setAttribute(Attribute.ProfileMask, profile.profileMask)
  library.setAttribute(Attribute.ContextFlags, profile.contextFlags)
  try {
    return action()
  } finally {
    library.resetAttributes()
    library.clearError()
  }
}

let xlib: { setErrorHandler(handler: unknown): Pointer; ignoreError: unknown } | undefined

/** On X11, SDL probes GLX with a test context. If no driver loads, Xlib's default error handler exits the process. */
function runIgnoringXErrors<T>({ videoDriver }: SdlSession, action: () => T): T {
  if (videoDriver !== 'x11') return action()
  const koffi: typeof Koffi = requireLazily('koffi')
  xlib ??= {
    setErrorHandler: koffi.load('libX11.so.6').func('void *XSetErrorHandler(void *)'),
    ignoreError: koffi.register(() => 0, koffi.pointer(koffi.proto('int', ['void *', 'void *']))),
  }
  const previousHandler = xlib.setErrorHandler(xlib.ignoreError)
  try {
    return action()
  } finally {
    xlib.setErrorHandler(previousHandler)
  }
}
