import type * as Koffi from 'koffi'
import { getErrorMessage, PlatformException } from '../../../../src/core/errors.ts'
import type { Size } from '../../../../src/core/imageTypes.ts'
import { ALL_FEATURES, type GraphicsFeature } from '../../../../src/gpu/features.ts'
import type { IPlatformGlContext } from '../../../../src/platform/IPlatformWindow.ts'
import { GL } from '../../context/GL.ts'
import type { Gl3Api } from '../../context/GlApi.ts'
import type { DriverInfo, GlDriver, IDriverContext } from '../../context/GlDriver.ts'
import { createSystemApi, type FunctionBinder } from './createSystemApi.ts'

/** Returns the driver for the system's OpenGL 3.3 core or OpenGL ES 3, whose functions are called through koffi. */
export function createSystemDriver(
  createOffscreenContext: () => IPlatformGlContext,
  loadKoffi: () => typeof Koffi,
): GlDriver {
  const requireKoffi = () => {
    try {
      return loadKoffi()
    } catch (cause) {
      throw new PlatformException(`the package koffi does not load (${getErrorMessage(cause).split('\n')[0]}).`, {
        cause,
      })
    }
  }
  return {
    surface: 'systemOpengl',
    checkAvailable: () => void requireKoffi(),
    createContext(window) {
      const koffi = requireKoffi()
      const context = window ? window.createGlContext?.() : createOffscreenContext()
      if (!context) throw new PlatformException("The platform's window does not implement createGlContext.")
      try {
        return new SystemContext(context, createFunctionBinder(koffi, context))
      } catch (error) {
        context.dispose()
        throw error
      }
    },
  }
}

/** For each extension that reports GPU resets, its function in desktop OpenGL and in OpenGL ES. */
const RESET_STATUS_FUNCTIONS = [
  ['GL_KHR_robustness', 'glGetGraphicsResetStatus', 'glGetGraphicsResetStatusKHR'],
  ['GL_ARB_robustness', 'glGetGraphicsResetStatusARB', 'glGetGraphicsResetStatusARB'],
  ['GL_EXT_robustness', 'glGetGraphicsResetStatusEXT', 'glGetGraphicsResetStatusEXT'],
]

class SystemContext implements IDriverContext {
  readonly gl: Gl3Api
  readonly info: DriverInfo
  readonly #context: IPlatformGlContext
  readonly #getResetStatus: (() => number) | undefined
  readonly #setPolygonMode: ((face: GL, mode: GL) => void) | undefined
  #swapInterval: number | undefined

  constructor(context: IPlatformGlContext, bindFunction: FunctionBinder) {
    const { isEmbedded } = context
    const gl = createSystemApi(bindFunction, isEmbedded)
    this.#context = context
    this.gl = gl
    const getString = bindFunction<string>('glGetString', 'int', 'str')
    const getIndexedString = bindFunction<string>('glGetStringi', 'int int', 'str')
    const extensions = new Set(
      Array.from({ length: gl.getParameter(GL.NUM_EXTENSIONS) }, (_, i) => getIndexedString(GL.EXTENSIONS, i)),
    )
    const hasExtension = (name: string) =>
      ['ARB', 'EXT', 'OES'].some((vendor) => extensions.has(`GL_${vendor}_${name}`))
    // OpenGL ES 3 has no LOD bias, and its occlusion queries report only whether any sample passed.
    const embeddedFeatures: GraphicsFeature[] = ['texture3D', 'mipLimit']
    if (hasExtension('texture_border_clamp')) embeddedFeatures.push('borderAddressing')
    this.info = {
      description: `${getString(GL.RENDERER)}, ${isEmbedded ? '' : 'OpenGL '}${getString(GL.VERSION)}`,
      isEs2: false,
      features: isEmbedded ? embeddedFeatures : ALL_FEATURES,
      hasAnisotropy: hasExtension('texture_filter_anisotropic'),
      hasMultipleTargets: true,
      hasMultisampling: true,
      hasDxt: hasExtension('texture_compression_s3tc'),
      canAttachMipLevels: true,
    }
    const resetStatusName = RESET_STATUS_FUNCTIONS.find(([name]) => extensions.has(name))?.[isEmbedded ? 2 : 1]
    if (resetStatusName) this.#getResetStatus = bindFunction<number>(resetStatusName, '', 'uint')
    if (isEmbedded) return
    this.#setPolygonMode = bindFunction('glPolygonMode', 'int int')
    gl.enable(GL.POLYGON_OFFSET_LINE)
  }

  makeCurrent(): boolean {
    return this.#context.makeCurrent()
  }

  releaseCurrent(): void {
    this.#context.releaseCurrent()
  }

  // Calls to a lost context are harmless, so a reset is detected by the next `checkLost`.
  swap(): boolean {
    this.#context.swap()
    return true
  }

  checkLost(): boolean {
    return Boolean(this.#getResetStatus?.())
  }

  setSwapInterval(interval: number): void {
    if (interval !== this.#swapInterval) this.#context.setSwapInterval(interval)
    this.#swapInterval = interval
  }

  getSurfaceSize(): Size {
    return this.#context.getSurfaceSize()
  }

  loadMultisampling(): boolean {
    return true
  }

  setWireframe(wireframe: boolean): boolean {
    this.#setPolygonMode?.(GL.FRONT_AND_BACK, wireframe ? GL.LINE : GL.FILL)
    return this.#setPolygonMode !== undefined
  }

  dispose(): void {
    this.#context.dispose()
  }
}

/** Keyed by signature. Cached because koffi never frees a type. */
const functionTypes = new Map<string, Koffi.TypeObject>()
/** Keyed by name and address, because an address may differ between contexts. */
const boundFunctions = new Map<string, (...values: unknown[]) => never>()

/** A function from `koffi.decode` takes about 100 ns per call, which is less than a third of `koffi.call`. */
function createFunctionBinder(koffi: typeof Koffi, context: IPlatformGlContext): FunctionBinder {
  return (name, parameterTypes, resultType = 'void') => {
    const address = context.getProcAddress(name)
    if (!address) throw new PlatformException(`OpenGL cannot start: the driver lacks the function ${name}.`)
    const key = `${name} ${address}`
    const cachedFunction = boundFunctions.get(key)
    if (cachedFunction) return cachedFunction
    const signature = `${resultType} ${parameterTypes}`
    const type = functionTypes.get(signature) ?? koffi.proto(resultType, parameterTypes.match(/\S+/g) ?? [])
    functionTypes.set(signature, type)
    const boundFunction = koffi.decode(address, type)
    boundFunctions.set(key, boundFunction)
    return boundFunction
  }
}
