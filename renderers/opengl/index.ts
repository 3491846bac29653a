import type { RendererFactory } from '../../src/gpu/IGraphicsRenderer.ts'
import type { GlDriver } from './context/GlDriver.ts'
import { OpenGlRenderer } from './OpenGlRenderer.ts'

/**
 * Returns the factory of the OpenGL renderer on `driver`, which draws in a window or offscreen. `create` throws
 * `PlatformException` if there is no display or the driver does not start.
 */
export function createOpenGlRendererFactory(driver: GlDriver): RendererFactory {
  return {
    surface: driver.surface,
    checkAvailable: () => driver.checkAvailable(),
    create: (window) => new OpenGlRenderer(driver, window),
  }
}
