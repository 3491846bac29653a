import { NotSupportedException } from '../../../src/core/errors.ts'
import type { Size } from '../../../src/core/imageTypes.ts'
import { currentGlContext, releaseCurrentGlContext } from '../../../src/gpu/currentGlContext.ts'
import type { RendererCapabilities } from '../../../src/gpu/IGraphicsRenderer.ts'
import type { IPlatformWindow } from '../../../src/platform/IPlatformWindow.ts'
import { GL } from './GL.ts'
import type { BufferHandle, FramebufferHandle, Gl3Api, GlApi, ProgramHandle, TextureHandle } from './GlApi.ts'
import type { DriverInfo, GlDriver, IDriverContext } from './GlDriver.ts'

/** A lost context may report an error from every `getError` call. */
const MAX_PENDING_ERRORS = 16

const LOST_CONTEXT_RESULTS: Partial<Record<keyof GlApi, unknown>> = {
  getError: 0,
  checkFramebufferStatus: GL.FRAMEBUFFER_COMPLETE,
  getAttribLocation: -1,
  getUniformLocation: null,
}

/** Replaces the API of a lost or disposed context. Every call succeeds and has no effect. */
const LOST_CONTEXT_API = new Proxy({} as GlApi, {
  get: (_, name: keyof GlApi) => () => (name in LOST_CONTEXT_RESULTS ? LOST_CONTEXT_RESULTS[name] : 1),
})

/** Owns a driver's context, reports its limits, and caches the bindings that several classes change. */
export class GlContext {
  readonly hasWindow: boolean
  readonly info: DriverInfo
  readonly capabilities: RendererCapabilities
  readonly maxAnisotropy: number
  /** Whether the driver rasterizes on the CPU (llvmpipe). */
  readonly isSoftware: boolean
  readonly maxAttributes: number
  readonly #driverContext: IDriverContext
  readonly #boundTextures: (TextureHandle | null)[] = []
  #gl: GlApi
  #deferredDraw: (() => void) | null = null
  #activeUnit = 0
  #framebuffer: FramebufferHandle | null = null
  #vertexBuffer: BufferHandle | null = null
  #indexBuffer: BufferHandle | null = null
  #program: ProgramHandle | null = null

  /** Creates an offscreen context if `window` is `null`. */
  constructor(driver: GlDriver, window: IPlatformWindow | null) {
    this.hasWindow = window !== null
    this.#driverContext = driver.createContext(window)
    const { gl, info } = this.#driverContext
    currentGlContext.owner = this.#driverContext
    this.#gl = gl
    this.info = info

    const getLimit = (name: GL, isSupported = true) => (isSupported ? gl.getParameter(name) : 0)
    this.maxAnisotropy = getLimit(GL.MAX_TEXTURE_MAX_ANISOTROPY, info.hasAnisotropy)
    // `VertexAttributes` tracks the enabled locations in a 32-bit mask.
    this.maxAttributes = Math.min(32, getLimit(GL.MAX_VERTEX_ATTRIBS))
    this.capabilities = {
      description: info.description,
      maxTextureSize: Math.min(
        getLimit(GL.MAX_TEXTURE_SIZE),
        getLimit(GL.MAX_CUBE_MAP_TEXTURE_SIZE),
        getLimit(GL.MAX_RENDERBUFFER_SIZE),
      ),
      maxTexture3DSize: getLimit(GL.MAX_3D_TEXTURE_SIZE, !info.isEs2),
      maxRenderTargets: getLimit(GL.MAX_DRAW_BUFFERS, info.hasMultipleTargets) || 1,
      maxMultiSampleCount: getLimit(GL.MAX_SAMPLES, info.hasMultisampling),
      // The texture unit after the last slot is reserved for `bindTextureForUpdate`.
      textureSlots: Math.min(16, getLimit(GL.MAX_COMBINED_TEXTURE_IMAGE_UNITS) - 1),
      supportsShaders: true,
      features: info.features,
    }
    this.isSoftware = info.description.includes('llvmpipe')
    gl.disable(GL.DITHER)
  }

  /**
   * The only accessor of the driver's API. Makes the context current and flushes the deferred draw, so read it only to
   * make a call and never store the result.
   */
  get gl(): GlApi {
    if (currentGlContext.owner !== this.#driverContext) this.#makeCurrent()
    this.flushDeferredDraw()
    return this.#gl
  }

  /** Equivalent to `gl`. Valid only if `info.isEs2` is false. */
  get gl3(): Gl3Api {
    return this.gl as Gl3Api
  }

  /** Whether the context is disposed or known to be lost. `gl` then discards every call. */
  get isLost(): boolean {
    return this.#gl === LOST_CONTEXT_API
  }

  /** Queries the driver for a reset, and returns the updated `isLost`. */
  checkLost(): boolean {
    if (this.#getDriverContext()?.checkLost()) this.#gl = LOST_CONTEXT_API
    return this.isLost
  }

  /**
   * Defers `draw` until just before the next GL call, so it runs with the current GL state. `draw` must not change that
   * state.
   */
  deferDraw(draw: () => void): void {
    this.#deferredDraw = draw
  }

  /** Whether a deferred draw is pending, which implies that no GL call was made since `deferDraw`. */
  get hasDeferredDraw(): boolean {
    return this.#deferredDraw !== null
  }

  /** Runs the deferred draw, if any. */
  flushDeferredDraw(): void {
    const draw = this.#deferredDraw
    this.#deferredDraw = null
    draw?.()
  }

  /** Presents the window's framebuffer, after waiting for `interval` display refreshes. */
  swap(interval: number): void {
    const driverContext = this.#getDriverContext()
    driverContext?.setSwapInterval(interval)
    if (!driverContext?.swap()) this.#gl = LOST_CONTEXT_API
  }

  /** Returns the size of the window's framebuffer, or `null` if it is unknown. */
  getSurfaceSize(): Size | null {
    return this.#getDriverContext()?.getSurfaceSize() ?? null
  }

  /** Returns whether the multisampling functions of `gl` may be called. */
  loadMultisampling(): boolean {
    return this.#getDriverContext()?.loadMultisampling() ?? true
  }

  /** Sets the polygon mode to line or fill. Returns false if the driver has no polygon mode. */
  setWireframe(wireframe: boolean): boolean {
    return this.#getDriverContext()?.setWireframe(wireframe) ?? false
  }

  /**
   * Runs `callback`, which allocates driver memory. On a GL error, throws a `NotSupportedException` that names `label`.
   */
  runAllocation(label: string, callback: () => void): void {
    for (let i = 0; i < MAX_PENDING_ERRORS && this.gl.getError() !== 0; i++);
    callback()
    const error = this.gl.getError()
    if (error === 0 || this.checkLost()) return
    const reason = error === GL.OUT_OF_MEMORY ? 'out of memory' : `error 0x${error.toString(16)}`
    throw new NotSupportedException(
      `The OpenGL driver cannot allocate ${label} (${reason}). Try a smaller size or format.`,
    )
  }

  bindFramebuffer(framebuffer: FramebufferHandle | null): void {
    if (framebuffer === this.#framebuffer) return
    this.#framebuffer = framebuffer
    this.gl.bindFramebuffer(GL.FRAMEBUFFER, framebuffer)
  }

  deleteFramebuffer(framebuffer: FramebufferHandle | null): void {
    if (framebuffer === null) return
    if (framebuffer === this.#framebuffer) this.bindFramebuffer(null)
    this.gl.deleteFramebuffer(framebuffer)
  }

  bindBuffer(target: GL, buffer: BufferHandle | null): void {
    if (buffer === (target === GL.ARRAY_BUFFER ? this.#vertexBuffer : this.#indexBuffer)) return
    if (target === GL.ARRAY_BUFFER) this.#vertexBuffer = buffer
    else this.#indexBuffer = buffer
    this.gl.bindBuffer(target, buffer)
  }

  deleteBuffer(buffer: BufferHandle | null): void {
    if (buffer === null) return
    if (buffer === this.#vertexBuffer) this.#vertexBuffer = null
    if (buffer === this.#indexBuffer) this.#indexBuffer = null
    this.gl.deleteBuffer(buffer)
  }

  useProgram(program: ProgramHandle | null): void {
    if (program === this.#program) return
    this.#program = program
    this.gl.useProgram(program)
  }

  deleteProgram(program: ProgramHandle): void {
    if (program === this.#program) this.useProgram(null)
    this.gl.deleteProgram(program)
  }

  bindTexture(unit: number, target: GL, texture: TextureHandle | null): void {
    const bindingIndex = 3 * unit + (target === GL.TEXTURE_2D ? 0 : target === GL.TEXTURE_CUBE_MAP ? 1 : 2)
    if (this.#boundTextures[bindingIndex] === texture) return
    this.#boundTextures[bindingIndex] = texture
    this.#selectUnit(unit)
    this.gl.bindTexture(target, texture)
  }

  /** Binds `texture` to the reserved unit and activates that unit, so that texture updates change no slot's binding. */
  bindTextureForUpdate(target: GL, texture: TextureHandle): void {
    this.bindTexture(this.capabilities.textureSlots, target, texture)
    this.#selectUnit(this.capabilities.textureSlots)
  }

  deleteTexture(texture: TextureHandle): void {
    // The driver unbinds a deleted texture from every unit and reuses its name for the next texture.
    for (let i = 0; i < this.#boundTextures.length; i++)
      if (this.#boundTextures[i] === texture) this.#boundTextures[i] = null
    this.gl.deleteTexture(texture)
  }

  /** Destroys the context, its resources and its surface. Must be called before the window is destroyed. */
  dispose(): void {
    this.#gl = LOST_CONTEXT_API
    this.#driverContext.dispose()
    if (currentGlContext.owner === this.#driverContext) currentGlContext.owner = null
  }

  /** Returns the driver's context, current and with no deferred draw, or `null` if it is lost. */
  #getDriverContext(): IDriverContext | null {
    return this.gl === LOST_CONTEXT_API ? null : this.#driverContext
  }

  #makeCurrent(): void {
    if (this.isLost) return
    releaseCurrentGlContext()
    if (this.#driverContext.makeCurrent()) currentGlContext.owner = this.#driverContext
    else this.#gl = LOST_CONTEXT_API
  }

  #selectUnit(unit: number): void {
    if (unit === this.#activeUnit) return
    this.#activeUnit = unit
    this.gl.activeTexture(GL.TEXTURE0 + unit)
  }
}
