import type * as Koffi from 'koffi'
import { requireLazily } from '../node/packageFiles.ts'
import { tryCall } from './SdlBindings.ts'
import type { SdlLibrary } from './SdlLibrary.ts'

/** `RTLD_LAZY | RTLD_NOLOAD`: `dlopen` finds a library only if it is already loaded. */
const FIND_LOADED_LIBRARY = 0x5
/** The `poll` event for a socket whose peer has closed. */
const POLLRDHUP = 0x2000

/** Detects the exit of the X server or the Wayland compositor, so that the game can shut down normally. */
export class DisplayConnectionGuard {
  readonly #koffi: typeof Koffi = requireLazily('koffi')
  readonly #isX11: boolean
  /** libX11 or libwayland-client. Symbol lookup also finds the C library's functions in it. */
  readonly #clientLibrary: Koffi.LibraryHandle
  readonly #pollSockets: (sockets: Int32Array, count: number, timeout: number) => number
  /** A `pollfd` (socket, events) for SDL's connection, and one for the GLX connection. `poll` ignores socket -1. */
  readonly #sockets = Int32Array.of(-1, POLLRDHUP, -1, POLLRDHUP)
  #isConnectionLost = false

  private constructor(library: SdlLibrary, windowId: number, isX11: boolean) {
    this.#isX11 = isX11
    this.#clientLibrary = this.#koffi.load(isX11 ? 'libX11.so.6' : 'libwayland-client.so.0')
    this.#pollSockets = this.#clientLibrary.func('int poll(_Inout_ void *, unsigned long, int)')
    // An `SDL_SysWMinfo` that requests version 2.0.22, with the `Display` or `wl_display` pointer at offset 8.
    const windowInfo = Buffer.alloc(72)
    windowInfo.set([2, 0, 22])
    if (!library.getWindowWmInfo(library.getWindowFromId(windowId), windowInfo))
      throw new Error('SDL_GetWindowWMInfo failed')
    const display = windowInfo.readBigUInt64LE(8)
    this.#sockets[0] = isX11
      ? this.#guardXlibDisplay(display)
      : this.#clientLibrary.func('int wl_display_get_fd(uintptr_t)')(display)
  }

  /** Guards the connection of SDL's window `windowId`. Returns null if `videoDriver` has no display server. */
  static tryCreate(library: SdlLibrary, windowId: number, videoDriver: string): DisplayConnectionGuard | null {
    if (videoDriver !== 'x11' && videoDriver !== 'wayland') return null
    return tryCall(() => new DisplayConnectionGuard(library, windowId, videoDriver === 'x11')) ?? null
  }

  /** Whether the server has closed a connection. True before any call to the client library has failed. */
  get isConnectionLost(): boolean {
    this.#isConnectionLost ||= this.#pollSockets(this.#sockets, 2, 0) > 0
    return this.#isConnectionLost
  }

  /** Guards the connection of the current GLX context, if any. ANGLE opens a connection of its own. */
  guardGlxConnection(): void {
    if (!this.#isX11) return
    if (!this.#clientLibrary.func('void *dlopen(const char *, int)')('libGL.so.1', FIND_LOADED_LIBRARY)) return
    const display = this.#koffi.load('libGL.so.1').func('uintptr_t glXGetCurrentDisplay()')()
    if (display) this.#sockets[2] = this.#guardXlibDisplay(display)
  }

  /**
   * Returns the socket of `display`. On an I/O error, Xlib calls the process's error handler and then the display's
   * exit handler. Both terminate the process by default, and libX11 before 1.7 cannot replace the exit handler.
   */
  #guardXlibDisplay(display: bigint | number): number {
    const xlib = this.#clientLibrary
    tryCall(() => {
      const noOpHandler = getNoOpHandler(xlib)
      xlib.func('void XSetIOErrorExitHandler(uintptr_t, void *, void *)')(display, noOpHandler, null)
      xlib.func('void *XSetIOErrorHandler(void *)')(noOpHandler)
    })
    return xlib.func('int XConnectionNumber(uintptr_t)')(display)
  }
}

/**
 * Returns a pointer to a C function that ignores its arguments, from the C library that `library` links to. A handler
 * that any thread may call, even while the process exits, cannot be JavaScript.
 */
export function getNoOpHandler(library: Koffi.LibraryHandle): unknown {
  return library.func('void *dlsym(void *, const char *)')(null, 'getpid')
}
