import type * as Koffi from 'koffi'
import { PlatformException } from '../../../../src/core/errors.ts'
import type { Size } from '../../../../src/core/imageTypes.ts'
import type { NativeAddon } from '../../../../src/core/NativeAddon.ts'
import { currentGlContext, releaseCurrentGlContext } from '../../../../src/gpu/currentGlContext.ts'
import { GL } from '../../context/GL.ts'
import type { GlApi } from '../../context/GlApi.ts'
import type { DriverInfo, GlDriver, IDriverContext } from '../../context/GlDriver.ts'
import { type AddonContext, type AngleAddon, adaptAddonContext } from './AngleAddon.ts'
import { type EglBindings, loadEglBindings, type Pointer } from './EglBindings.ts'

/** Returns the driver for ANGLE's OpenGL ES 2. `loadAddon` returns the `@kmamal/gl` addon. Both loaders are lazy. */
export function createAngleDriver(loadAddon: () => NativeAddon, loadKoffi: () => typeof Koffi): GlDriver {
  return {
    surface: 'opengl',
    checkAvailable: () => void loadAddon(),
    createContext: (window) => new AngleContext(loadAddon(), loadKoffi, window?.nativeHandle ?? null),
  }
}

// Process-wide state, because the addon has one driver connection per process.
const processState: {
  /** Strong references, so that the garbage collector never destroys a context whose window no longer exists. */
  readonly liveContexts: Set<AddonContext>
  /** An offscreen context that is current while a surface is destroyed. Without it, Xlib exits with BadDrawable. */
  dummyContext: AddonContext | null
  hasCreatedContext: boolean
  eglBindings?: EglBindings | null
  /** Cached after context creation fails for a native window, because each retry would leak a display connection. */
  noDriverError?: PlatformException
} = { liveContexts: new Set(), dummyContext: null, hasCreatedContext: false }

type EglHandles = Record<'display' | 'surface' | 'context', Pointer>

class AngleContext implements IDriverContext {
  readonly gl: GlApi
  readonly info: DriverInfo
  readonly #addon: NativeAddon
  readonly #loadKoffi: () => typeof Koffi
  readonly #context: AddonContext
  readonly #hasResetStatus: boolean
  /** Read when first needed, because reading them loads koffi. */
  #eglHandles: EglHandles | undefined
  #swapInterval = process.platform === 'win32' ? 1 : 0

  constructor(addon: NativeAddon, loadKoffi: () => typeof Koffi, windowHandle: Uint8Array | null) {
    this.#addon = addon
    this.#loadKoffi = loadKoffi
    this.#reclaimNativeContext()
    const context = createAddonContext(addon, windowHandle)
    processState.liveContexts.add(context)
    this.#context = context
    this.gl = adaptAddonContext(context, () => this.#getEgl())
    const extensions = context.getSupportedExtensions().split(' ')
    this.#hasResetStatus = extensions.includes('GL_EXT_robustness')
    this.info = {
      description: String(context.getParameter(GL.RENDERER)),
      isEs2: true,
      features: [],
      hasAnisotropy: extensions.includes('GL_EXT_texture_filter_anisotropic'),
      hasMultipleTargets: extensions.includes('GL_EXT_draw_buffers'),
      hasMultisampling: extensions.includes('GL_ANGLE_framebuffer_multisample'),
      hasDxt: false,
      canAttachMipLevels: extensions.includes('GL_OES_fbo_render_mipmap'),
    }
  }

  makeCurrent(): boolean {
    this.#reclaimNativeContext()
    return tryActivate(this.#context)
  }

  // The addon switches between its own contexts in every call, and has no function that releases one.
  releaseCurrent(): void {}

  swap(): boolean {
    this.#context.swap()
    // The addon reports a failed swap only by throwing from the next call.
    if (tryActivate(this.#context)) return true
    this.#readEglHandles()
    return false
  }

  checkLost(): boolean {
    // Not worth loading koffi for: the next swap also detects the reset.
    const egl = this.#hasResetStatus ? processState.eglBindings : null
    return !tryActivate(this.#context) || Boolean(egl?.getGraphicsResetStatus())
  }

  setSwapInterval(interval: number): void {
    if (interval === this.#swapInterval) return
    this.#swapInterval = interval
    this.#getEgl()?.eglSwapInterval(this.#readEglHandles().display, interval)
  }

  getSurfaceSize(): Size | null {
    const egl = this.#getEgl()
    if (!egl) return null
    const { display, surface } = this.#readEglHandles()
    const result = new Int32Array(1)
    const queryAttribute = (name: GL) => {
      egl.eglQuerySurface(display, surface, name, result)
      return result[0]
    }
    return { width: queryAttribute(GL.EGL_WIDTH), height: queryAttribute(GL.EGL_HEIGHT) }
  }

  loadMultisampling(): boolean {
    return this.#getEgl() !== null
  }

  setWireframe(wireframe: boolean): boolean {
    const setWireframe = this.#getEgl()?.setWireframe
    setWireframe?.(wireframe)
    return Boolean(setWireframe)
  }

  dispose(): void {
    if (!processState.liveContexts.delete(this.#context)) return
    const isValid = this.makeCurrent()
    const handles = isValid ? this.#readEglHandles() : this.#eglHandles
    if (isValid) this.#context.destroy()
    this.#activateDummyContext()
    // Without koffi the surface leaks until the process exits. The addon's `cleanup` is not used, because creating a
    // context after it crashes the process.
    const egl = this.#getEgl()
    if (!egl || !handles) return
    if (!isValid) egl.eglDestroyContext(handles.display, handles.context)
    egl.eglDestroySurface(handles.display, handles.surface)
  }

  #getEgl(): EglBindings | null {
    if (processState.eglBindings === undefined) {
      processState.eglBindings = loadEglBindings(this.#addon.path, this.#loadKoffi)
    }
    return processState.eglBindings
  }

  /** This context must be the one that ANGLE last made current. */
  #readEglHandles(): EglHandles {
    this.#eglHandles ??= getCurrentEglHandles(this.#getEgl())
    return this.#eglHandles
  }

  /** If SDL has replaced the thread's native context, restores the context that the addon assumes to be current. */
  #reclaimNativeContext(): void {
    releaseCurrentGlContext()
    if (!currentGlContext.wasSetBySdl) return
    currentGlContext.wasSetBySdl = false
    const egl = this.#getEgl()
    const { display, surface, context } = getCurrentEglHandles(egl)
    if (context) egl?.eglMakeCurrent(display, surface, surface, context)
  }

  #activateDummyContext(): void {
    if (processState.dummyContext && tryActivate(processState.dummyContext)) return
    try {
      processState.dummyContext = createAddonContext(this.#addon, null)
    } catch {
      // Context creation fails while the driver is resetting, and disposal must not throw.
      processState.dummyContext = null
    }
  }
}

function getCurrentEglHandles(egl: EglBindings | null): EglHandles {
  return {
    display: egl?.eglGetCurrentDisplay() ?? null,
    surface: egl?.eglGetCurrentSurface(GL.EGL_DRAW) ?? null,
    context: egl?.eglGetCurrentContext() ?? null,
  }
}

/** Makes `context` the addon's active context. Returns false if the addon has marked `context` as invalid. */
function tryActivate(context: AddonContext): boolean {
  try {
    // Sets the default value. Unlike `getError`, this call does not wait for a multithreaded driver.
    context.clearStencil(0)
    return true
  } catch {
    return false
  }
}

function createAddonContext(addon: NativeAddon, windowHandle: Uint8Array | null): AddonContext {
  if (processState.noDriverError) throw processState.noDriverError
  const { WebGLRenderingContext } = addon.exports as AngleAddon
  try {
    const context = new WebGLRenderingContext(1, 1, ...Array<boolean>(8).fill(false), windowHandle ?? undefined)
    processState.hasCreatedContext = true
    return context
  } catch (cause) {
    const error = new PlatformException(`OpenGL cannot start: ${describeContextFailure(windowHandle !== null)}`, {
      cause,
    })
    if (windowHandle && !processState.hasCreatedContext) processState.noDriverError = error
    throw error
  }
}

/** The addon reports no cause, so the cause is inferred from the platform, `DISPLAY` and `hasWindow`. */
function describeContextFailure(hasWindow: boolean): string {
  if (process.platform !== 'linux') return 'no OpenGL driver is available. Install or update the graphics driver.'
  const display = process.env.DISPLAY
  if (!display) return 'DISPLAY is not set, and offscreen rendering also requires a display. Run under xvfb-run.'
  const noDriverMessage = 'has no OpenGL driver (on Debian or Ubuntu: apt-get install libgl1 libgl1-mesa-dri).'
  return hasWindow
    ? `the display ${display} ${noDriverMessage}`
    : `no display at ${display} responds, or that display ${noDriverMessage}`
}
