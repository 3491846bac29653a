// The child process of openglWindow.test.ts. The first argument is the key in `scripts` to run.
import { readdirSync } from 'node:fs'
import Module from 'node:module'
import { SdlPlatform } from '../../native-platform/sdl/SdlPlatform.ts'
import { createOpenGlRendererFactory } from '../../renderers/opengl/index.ts'
import { GL_DRIVERS } from '../../src/glDrivers.ts'
import { FillMode } from '../../src/gpu/enums.ts'
import { HeadlessPlatform } from '../../src/platform/HeadlessPlatform.ts'
import type { GlDriverName } from '../../src/platform/IHost.ts'
import type { IPlatform } from '../../src/platform/IPlatform.ts'
import { HEIGHT, RendererFixture, repeatRow, WIDTH } from './RendererFixture.ts'

const selectedDriver = process.env.CNA_GL_DRIVER as GlDriverName

function openRenderer(platform: IPlatform = new SdlPlatform(), driverName = selectedDriver) {
  const factory = createOpenGlRendererFactory(GL_DRIVERS[driverName])
  const window = platform.createWindow({ title: 'OpenGL', width: 800, height: 480, surface: factory.surface })
  const fixture = new RendererFixture(factory, window)
  window.show()
  const drawFrame = () => {
    fixture.clear()
    fixture.drawQuad(0, 0, WIDTH / 2, HEIGHT)
    fixture.assertPixels(repeatRow('WWWW....'))
    fixture.renderer.present()
  }
  const dispose = () => {
    fixture.renderer.dispose()
    platform.dispose()
  }
  drawFrame()
  return { fixture, drawFrame, dispose }
}

function getResourceUsage() {
  return { fileDescriptorCount: readdirSync('/proc/self/fd').length, megabytes: process.memoryUsage.rss() / 2 ** 20 }
}

function closeInMixedOrder(): void {
  const [firstRenderer, offscreenRenderer, secondRenderer] = [
    openRenderer(),
    openRenderer(new HeadlessPlatform()),
    openRenderer(),
  ]
  firstRenderer.dispose()
  secondRenderer.drawFrame()
  secondRenderer.dispose()
  offscreenRenderer.drawFrame()
  openRenderer().dispose()
  offscreenRenderer.dispose()
  openRenderer().dispose()
}

const scripts: Record<string, () => void> = {
  closeInMixedOrder,
  mixDrivers() {
    const openPair = (driverName: GlDriverName) =>
      [new SdlPlatform(), new HeadlessPlatform()].map((platform) => openRenderer(platform, driverName))
    const renderers = (['system', 'angle', 'system', 'angle'] as const).flatMap(openPair)
    for (const index of [2, 0, 3, 3, 1, 1, 0, 0]) {
      for (const renderer of [...renderers, ...renderers.toReversed()]) renderer.drawFrame()
      renderers.splice(index, 1)[0].dispose()
    }
  },
  openTwentyWindows() {
    // Warm-up: the first iterations fill the driver's caches.
    for (let i = 0; i < 4; i++) openRenderer().dispose()
    const usageBefore = getResourceUsage()
    for (let i = 0; i < 20; i++) openRenderer().dispose()
    const usageAfter = getResourceUsage()
    console.log(
      JSON.stringify({
        fileDescriptorCount: usageAfter.fileDescriptorCount - usageBefore.fileDescriptorCount,
        megabytes: usageAfter.megabytes - usageBefore.megabytes,
      }),
    )
  },
  returnWithOpenContext() {
    openRenderer()
  },
  exitWithOpenContext() {
    openRenderer().dispose()
    openRenderer()
    process.exit(7)
  },
  throwWithOpenContext() {
    openRenderer()
    throw new Error('uncaught game error')
  },
  drawWithoutKoffi() {
    const { require } = Module.prototype
    Module.prototype.require = function (this: Module, id: string) {
      return require.call(this, id === 'koffi' ? 'a-package-that-is-not-installed' : id)
    }
    const { fixture, drawFrame, dispose } = openRenderer()
    fixture.setBackBuffer({ swapInterval: 1, multiSampleCount: 4 })
    drawFrame()
    fixture.clear()
    fixture.setRasterizer({ fillMode: FillMode.WireFrame })
    fixture.drawQuad(1.5, -9, 99, 99)
    fixture.assertPixels(repeatRow('.W......'))
    dispose()
    closeInMixedOrder()
  },
  reportStartupFailure() {
    GL_DRIVERS[selectedDriver].checkAvailable()
    const tryOpenRenderer = () => {
      const platform = process.env.DISPLAY?.startsWith(':') ? new SdlPlatform() : new HeadlessPlatform()
      try {
        openRenderer(platform)
      } catch (error) {
        return String(error)
      } finally {
        platform.dispose()
      }
      return 'started'
    }
    const error = tryOpenRenderer()
    const usageBefore = getResourceUsage()
    tryOpenRenderer()
    console.log(
      JSON.stringify({
        error,
        fileDescriptorCount: getResourceUsage().fileDescriptorCount - usageBefore.fileDescriptorCount,
      }),
    )
  },
}

scripts[process.argv[2]]()
