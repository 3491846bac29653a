// Contract tests for `IGraphicsRenderer`. The null renderer receives the same calls, and must throw on pixel reads.
import assert from 'node:assert/strict'
import { after, before, describe, test } from 'node:test'
import { SdlPlatform } from '../../native-platform/sdl/SdlPlatform.ts'
import { nullRenderer } from '../../renderers/null/index.ts'
import { softwareRenderer } from '../../renderers/software/index.ts'
import type { RendererFactory } from '../../src/gpu/IGraphicsRenderer.ts'
import { HeadlessPlatform } from '../../src/platform/HeadlessPlatform.ts'
import type { IPlatform } from '../../src/platform/IPlatform.ts'
import type { IPlatformWindow } from '../../src/platform/IPlatformWindow.ts'
import { skipWithoutDisplay, startDisplay } from '../support/display.ts'
import { createDriverFactory, testedDrivers } from '../support/glDrivers.ts'
import { geometryCases, targetCases, textureCases } from './contractResources.ts'
import { stateCases } from './contractStates.ts'
import { HEIGHT, RendererFixture, WIDTH } from './RendererFixture.ts'

const cases = { ...stateCases, ...textureCases, ...targetCases, ...geometryCases }

function defineContractTests(
  name: string,
  surfaceLabel: string,
  factory: RendererFactory,
  createPlatform: () => IPlatform,
): void {
  const needsDisplay = name === 'opengl'
  describe(`the ${name} renderer ${surfaceLabel}`, { skip: needsDisplay && skipWithoutDisplay }, () => {
    let platform: IPlatform
    let window: IPlatformWindow
    before(async () => {
      if (needsDisplay) await startDisplay()
      platform = createPlatform()
      window = platform.createWindow({ title: name, width: WIDTH, height: HEIGHT, surface: factory.surface })
    })
    after(() => platform.dispose())

    test('reports its name and meets the minimum capabilities', () => {
      using fixture = new RendererFixture(factory, window)
      const { description, maxTextureSize, maxRenderTargets, textureSlots } = fixture.renderer.capabilities
      assert.equal(fixture.renderer.name, name)
      assert.ok(description.length > 0 && maxTextureSize >= 2048 && maxRenderTargets >= 1 && textureSlots >= 8)
    })

    for (const [title, runCase] of Object.entries(cases)) {
      test(title, () => {
        using fixture = new RendererFixture(factory, window)
        runCase(fixture)
      })
    }
  })
}

const createHeadlessPlatform = () => new HeadlessPlatform()

defineContractTests('null', 'headless', nullRenderer, createHeadlessPlatform)
defineContractTests('software', 'headless', softwareRenderer, createHeadlessPlatform)
for (const driverName of testedDrivers) {
  const factory = createDriverFactory(driverName)
  defineContractTests('opengl', `on the ${driverName} driver, offscreen`, factory, createHeadlessPlatform)
  // The window size equals the back buffer size, so the renderer draws directly into the window's framebuffer.
  defineContractTests('opengl', `on the ${driverName} driver, in a window`, factory, () => new SdlPlatform())
}
