import { loadAddon } from '../native-platform/addons/loadAddon.ts'
import { requireLazily } from '../native-platform/node/packageFiles.ts'
import { createOffscreenGlContext } from '../native-platform/sdl/SdlWindow.ts'
import { GlContext } from '../renderers/opengl/context/GlContext.ts'
import type { GlDriver } from '../renderers/opengl/context/GlDriver.ts'
import { createAngleDriver } from '../renderers/opengl/drivers/angle/angleDriver.ts'
import { createSystemDriver } from '../renderers/opengl/drivers/system/systemDriver.ts'
import type { GlDriverName } from './platform/IHost.ts'

const loadKoffi = () => requireLazily('koffi')

/** The OpenGL drivers. Neither loads a native package until it is used. */
export const GL_DRIVERS: Readonly<Record<GlDriverName, GlDriver>> = {
  angle: createAngleDriver(() => loadAddon('gl'), loadKoffi),
  system: createSystemDriver(createOffscreenGlContext, loadKoffi),
}

/**
 * Returns the drivers in the order that automatic selection tries them. On macOS, ANGLE's surface has neither a Retina
 * display's resolution nor a swap interval.
 */
export function getGlDriverOrder(platform = process.platform): readonly GlDriverName[] {
  return platform === 'darwin' ? ['system', 'angle'] : ['angle', 'system']
}

/** Creates an offscreen context with the driver `name`, and returns its description. Throws `PlatformException`. */
export function probeGlDriver(name: GlDriverName): string {
  GL_DRIVERS[name].checkAvailable()
  const context = new GlContext(GL_DRIVERS[name], null)
  context.dispose()
  return context.capabilities.description
}
