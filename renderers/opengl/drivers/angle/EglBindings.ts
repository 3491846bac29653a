import { dirname, join } from 'node:path'
import type * as Koffi from 'koffi'
import { GL } from '../../context/GL.ts'
import type { GlApi } from '../../context/GlApi.ts'

export type Pointer = bigint | null

/** EGL and OpenGL functions that the addon does not expose. Each OpenGL call applies to the current context. */
export interface EglBindings extends Pick<GlApi, 'renderbufferStorageMultisample' | 'blitFramebuffer'> {
  eglGetCurrentDisplay(): Pointer
  eglGetCurrentContext(): Pointer
  eglGetCurrentSurface(readOrDraw: number): Pointer
  eglMakeCurrent(display: Pointer, drawSurface: Pointer, readSurface: Pointer, context: Pointer): void
  eglDestroyContext(display: Pointer, context: Pointer): void
  eglDestroySurface(display: Pointer, surface: Pointer): void
  eglQuerySurface(display: Pointer, surface: Pointer, name: number, result: Int32Array): void
  eglSwapInterval(display: Pointer, interval: number): void
  /** Returns 0 unless the GPU has been reset. Requires `GL_EXT_robustness`. */
  getGraphicsResetStatus(): number
  /** Sets the polygon mode to line or fill. `null` on platforms where the addon is not backed by desktop OpenGL. */
  readonly setWireframe: ((wireframe: boolean) => void) | null
}

const DESKTOP_GL_PATHS: Partial<Record<NodeJS.Platform, string>> = {
  linux: 'libGL.so.1',
  darwin: '/System/Library/Frameworks/OpenGL.framework/OpenGL',
}

/** Binds the functions through koffi, which takes about 10 ms to load. Returns `null` if loading fails. */
export function loadEglBindings(addonPath: string, loadKoffi: () => typeof Koffi): EglBindings | null {
  try {
    const koffi = loadKoffi()
    const egl = koffi.load(process.platform === 'win32' ? join(dirname(addonPath), 'libEGL.dll') : addonPath)
    const getProcAddress = egl.func('void *eglGetProcAddress(const char *)')
    const loadExtensionFunction = (name: string, parameterCount: number, resultType = 'void') => {
      const type = koffi.proto(resultType, Array(parameterCount).fill('int'))
      const address = getProcAddress(name)
      return (...values: number[]) => koffi.call(address, type, ...values)
    }
    const desktopGlPath = DESKTOP_GL_PATHS[process.platform]
    return {
      eglGetCurrentDisplay: egl.func('void *eglGetCurrentDisplay()'),
      eglGetCurrentContext: egl.func('void *eglGetCurrentContext()'),
      eglGetCurrentSurface: egl.func('void *eglGetCurrentSurface(int)'),
      eglMakeCurrent: egl.func('int eglMakeCurrent(void *, void *, void *, void *)'),
      eglDestroyContext: egl.func('int eglDestroyContext(void *, void *)'),
      eglDestroySurface: egl.func('int eglDestroySurface(void *, void *)'),
      eglQuerySurface: egl.func('int eglQuerySurface(void *, void *, int, int *)'),
      eglSwapInterval: egl.func('int eglSwapInterval(void *, int)'),
      getGraphicsResetStatus: loadExtensionFunction('glGetGraphicsResetStatusEXT', 0, 'int'),
      renderbufferStorageMultisample: loadExtensionFunction('glRenderbufferStorageMultisampleANGLE', 5),
      blitFramebuffer: loadExtensionFunction('glBlitFramebufferANGLE', 10),
      setWireframe: desktopGlPath ? createWireframeSetter(koffi.load(desktopGlPath)) : null,
    }
  } catch {
    return null
  }
}

function createWireframeSetter(desktopGl: Koffi.LibraryHandle): (wireframe: boolean) => void {
  const glPolygonMode = desktopGl.func('void glPolygonMode(int, int)')
  const glEnable = desktopGl.func('void glEnable(int)')
  return (wireframe) => {
    glPolygonMode(GL.FRONT_AND_BACK, wireframe ? GL.LINE : GL.FILL)
    if (wireframe) glEnable(GL.POLYGON_OFFSET_LINE)
  }
}
