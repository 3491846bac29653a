import { ArgumentException } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'
import type { RendererFactory } from '../gpu/IGraphicsRenderer.ts'
import type { GlDriverName, TitleInfo } from '../platform/IHost.ts'
import type { IPlatform } from '../platform/IPlatform.ts'

/** The built-in platforms. */
export type PlatformName = 'sdl' | 'headless'

/** The built-in renderers. */
export type RendererName = 'opengl' | 'software' | 'null'

/** The backends by name. The package's entry point registers them, because `src/runtime` must not import a backend. */
export const platforms = new Map<PlatformName, (title: TitleInfo) => IPlatform>()
/** The entry for `opengl` is `null`, because its factory is one of `glDrivers`. */
export const renderers = new Map<RendererName, RendererFactory | null>()
/** The OpenGL renderer's factory for each driver, in order of preference. */
export const glDrivers = new Map<GlDriverName, RendererFactory>()

/** Returns the backend called `name`, or throws. `source` labels the option or environment variable in the error. */
export function findBackend<T>(backends: ReadonlyMap<string, T>, name: string, source: string): T {
  const backend = backends.get(name)
  if (backend !== undefined) return backend
  throw new ArgumentException(`${source} must be one of ${[...backends.keys()].join(', ')}, not ${formatValue(name)}`)
}
