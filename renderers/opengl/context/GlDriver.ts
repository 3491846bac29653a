import type { Size } from '../../../src/core/imageTypes.ts'
import type { GlContextOwner } from '../../../src/gpu/currentGlContext.ts'
import type { GraphicsFeature } from '../../../src/gpu/features.ts'
import type { RendererFactory } from '../../../src/gpu/IGraphicsRenderer.ts'
import type { IPlatformWindow } from '../../../src/platform/IPlatformWindow.ts'
import type { GlApi } from './GlApi.ts'

/** Adapts one OpenGL implementation to `GlApi`. */
export interface GlDriver extends Required<Pick<RendererFactory, 'surface' | 'checkAvailable'>> {
  /** Creates a context, offscreen if `window` is `null`. Throws `PlatformException` if that fails. */
  createContext(window: IPlatformWindow | null): IDriverContext
}

/** The properties of a context that differ between drivers and that `GlApi.getParameter` does not report. */
export interface DriverInfo {
  /** Names the GPU and the OpenGL version. */
  readonly description: string
  /** If false, the context's `GlApi` is a `Gl3Api`. */
  readonly isEs2: boolean
  readonly features: readonly GraphicsFeature[]
  readonly hasAnisotropy: boolean
  readonly hasMultipleTargets: boolean
  readonly hasMultisampling: boolean
  readonly hasDxt: boolean
  /** Whether a framebuffer can have a mip level other than 0 attached. */
  readonly canAttachMipLevels: boolean
}

/** A native context and its surface. `gl` and the methods other than `dispose` require the context to be current. */
export interface IDriverContext extends GlContextOwner {
  readonly gl: GlApi
  readonly info: DriverInfo
  /** Returns false if the context is lost. */
  makeCurrent(): boolean
  /** Presents the window's framebuffer. Returns false if the context is lost. */
  swap(): boolean
  /** Queries the driver for a reset. After a true result, only `dispose` and `releaseCurrent` may be called. */
  checkLost(): boolean
  setSwapInterval(interval: number): void
  /** Returns the size of the window's framebuffer in pixels, or `null` if it is unknown. */
  getSurfaceSize(): Size | null
  /** Loads the multisampling functions of `gl`, and returns whether they are available. */
  loadMultisampling(): boolean
  /** Sets the polygon mode to line or fill. Returns false if the driver has no polygon mode. */
  setWireframe(wireframe: boolean): boolean
  /** Destroys the context and its resources, and never throws. Must be called before the window is destroyed. */
  dispose(): void
}
