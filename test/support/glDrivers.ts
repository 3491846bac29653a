import type { TestContext } from 'node:test'
import type { GlApi } from '../../renderers/opengl/context/GlApi.ts'
import type { GlDriver, IDriverContext } from '../../renderers/opengl/context/GlDriver.ts'
import { createOpenGlRendererFactory } from '../../renderers/opengl/index.ts'
import { GL_DRIVERS } from '../../src/glDrivers.ts'
import type { RendererFactory } from '../../src/gpu/IGraphicsRenderer.ts'
import { GL_DRIVER_NAMES, type GlDriverName } from '../../src/platform/IHost.ts'
import { testWithDisplay } from './display.ts'

/** The drivers that tests are registered for. A test file that reruns other files may narrow the list first. */
export const testedDrivers: GlDriverName[] = [...GL_DRIVER_NAMES]

/** The reason for skipping a test, by its title. For a test file that reruns other files on a limited driver. */
export const skipReasons = new Map<string, string>()

/** Registers the test once per OpenGL driver. `CNA_GL_DRIVER` selects the driver for games and child processes. */
export function testOnEachDriver(
  title: string,
  body: (driverName: GlDriverName, t: TestContext) => void | Promise<void>,
): void {
  for (const driverName of testedDrivers) testOnDriver(driverName, title, (t) => body(driverName, t))
}

/** Registers a test that runs with `CNA_GL_DRIVER` set to `driverName`. */
export function testOnDriver(driverName: GlDriverName, title: string, body: (t: TestContext) => void | Promise<void>) {
  testWithDisplay(`${title} (${driverName} driver)`, async (t) => {
    if (skipReasons.has(title)) return t.skip(skipReasons.get(title))
    process.env.CNA_GL_DRIVER = driverName
    try {
      await body(t)
    } finally {
      delete process.env.CNA_GL_DRIVER
    }
  })
}

/** Returns the OpenGL renderer's factory for `driverName`. `onContextCreated` may modify or mock each new context. */
export function createDriverFactory(
  driverName = process.env.CNA_GL_DRIVER as GlDriverName,
  onContextCreated?: (context: IDriverContext) => void,
): RendererFactory {
  const driver: GlDriver = GL_DRIVERS[driverName]
  return createOpenGlRendererFactory({
    ...driver,
    createContext(window) {
      const context = driver.createContext(window)
      onContextCreated?.(context)
      return context
    },
  })
}

export interface GlCall {
  readonly name: string
  readonly values: readonly unknown[]
}

/** Returns a factory whose renderers append each `GlApi` call to `calls`. */
export function createRecordingFactory(driverName: GlDriverName, calls: GlCall[]): RendererFactory {
  return createDriverFactory(driverName, (context) => {
    const gl = new Proxy(context.gl, {
      get:
        (target, name: keyof GlApi) =>
        (...values: unknown[]) => {
          calls.push({ name, values })
          return Reflect.apply(target[name], target, values)
        },
    })
    Object.assign(context, { gl })
  })
}
