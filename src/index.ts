import { nodeHost } from '../native-platform/node/nodeHost.ts'
import { SdlPlatform } from '../native-platform/sdl/SdlPlatform.ts'
import { nullRenderer } from '../renderers/null/index.ts'
import { createOpenGlRendererFactory } from '../renderers/opengl/index.ts'
import { softwareRenderer } from '../renderers/software/index.ts'
import { GL_DRIVERS, getGlDriverOrder } from './glDrivers.ts'
import { setHost } from './platform/currentHost.ts'
import { HeadlessPlatform } from './platform/HeadlessPlatform.ts'
import { glDrivers, platforms, renderers } from './runtime/backends.ts'

export { SdlPlatform, type SdlPlatformOptions } from '../native-platform/sdl/SdlPlatform.ts'
export * from './audio/index.ts'
export * from './content/index.ts'
export * from './core/index.ts'
export * from './gpu/index.ts'
export * from './graphics/effects/index.ts'
export * from './graphics/index.ts'
export * from './input/index.ts'
export * from './math/index.ts'
export * from './media/index.ts'
export * from './platform/index.ts'
export * from './runtime/index.ts'
export * from './storage/index.ts'

// The composition root: registers the host and the backends. An addon loads only when a game selects its backend.
setHost(nodeHost)
platforms.set('sdl', ({ applicationId }) => new SdlPlatform({ applicationId }))
platforms.set('headless', () => new HeadlessPlatform())
for (const name of getGlDriverOrder()) glDrivers.set(name, createOpenGlRendererFactory(GL_DRIVERS[name]))
renderers.set('opengl', null)
renderers.set('software', softwareRenderer)
renderers.set('null', nullRenderer)
