// Gives the window twice as many pixels as points by wrapping the SDL addon. An X11 surface always has the size of its
// window, so the two kinds of surface are modelled by which unit the X11 window has.
import assert from 'node:assert/strict'
import type { TestContext } from 'node:test'
import { Color, Game, GraphicsDeviceManager, Mouse, PresentationMode, Rectangle, SpriteBatch } from 'cna-run'
import { loadAddon } from '../../native-platform/addons/loadAddon.ts'
import { captureScreenshot, findWindow, runXdotool, waitUntil } from '../support/display.ts'
import { testOnEachDriver } from '../support/glDrivers.ts'

/** The X11 pixels per point. ANGLE's surface on macOS is sized in points; every other surface is sized in pixels. */
const SURFACE_SCALES = { points: 1, pixels: 2 }

function mockHighDpiDisplay(t: TestContext, surfaceScale: number): void {
  const sdl = loadAddon('sdl').exports
  const { window_create, window_setSize, events_poll } = sdl
  const convertSize = (nativeSize) => {
    const [width, height] = [nativeSize.width / surfaceScale, nativeSize.height / surfaceScale]
    return { ...nativeSize, width, height, pixelWidth: 2 * width, pixelHeight: 2 * height }
  }
  const convertEvent = (event) => {
    if (event.type === 'resize') return convertSize(event)
    return event.family === 'mouse' ? { ...event, x: event.x / surfaceScale, y: event.y / surfaceScale } : event
  }
  t.mock.method(sdl, 'window_create', (title, display, x, y, width, height, ...flags) =>
    convertSize(window_create(title, display, x, y, width * surfaceScale, height * surfaceScale, ...flags)),
  )
  t.mock.method(sdl, 'window_setSize', (id, width, height) =>
    window_setSize(id, width * surfaceScale, height * surfaceScale),
  )
  t.mock.method(sdl, 'events_poll', (callback) => events_poll((event) => callback(convertEvent(event))))
}

const QUADRANT_COLORS = [Color.Red, Color.Lime, Color.Blue, Color.White]

class QuadrantGame extends Game {
  readonly graphics = Object.assign(new GraphicsDeviceManager(this), {
    preferredBackBufferWidth: 200,
    preferredBackBufferHeight: 100,
  })
  readonly batch = new SpriteBatch(this.graphicsDevice)

  protected override draw(): void {
    const { width, height } = this.graphicsDevice.viewport
    this.batch.begin()
    for (const [i, color] of QUADRANT_COLORS.entries()) {
      this.batch.fillRectangle(
        new Rectangle(((i & 1) * width) / 2, ((i >> 1) * height) / 2, width / 2, height / 2),
        color,
      )
    }
    this.batch.end()
  }
}

for (const [unit, scale] of Object.entries(SURFACE_SCALES)) {
  testOnEachDriver(`the image and the mouse are correct at 2x on a surface sized in ${unit}`, async (_, t) => {
    mockHighDpiDisplay(t, scale)
    using game = new QuadrantGame()
    game.window.allowUserResizing = true
    game.runOneFrame()
    const windowId = await findWindow()

    /** Asserts that the back buffer fills the area, given in points, and that the mouse is mapped to it. */
    async function assertLayout(left: number, width: number, height: number): Promise<void> {
      for (let frame = 0; frame < 3; frame++) {
        game.runOneFrame()
        const screen = await captureScreenshot(windowId)
        for (const [i, { r, g, b }] of QUADRANT_COLORS.entries()) {
          const [x, y] = [left + ((i & 1) * width) / 2, ((i >> 1) * height) / 2]
          assert.deepEqual(screen.getPixel(x * scale, y * scale), [r, g, b])
          assert.deepEqual(screen.getPixel((x + width / 2) * scale - 1, (y + height / 2) * scale - 1), [r, g, b])
        }
        if (left > 0) assert.deepEqual(screen.getPixel(left * scale - 1, 0), [0, 0, 0])
      }
      const { viewport } = game.graphicsDevice
      for (const fraction of [0.2, 0.8]) {
        await runXdotool(
          'mousemove',
          '--window',
          windowId,
          (left + fraction * width) * scale,
          fraction * height * scale,
        )
        await waitUntil(`the mouse at ${fraction} of the back buffer`, () => {
          game.runOneFrame()
          const { x, y } = Mouse.getState()
          return x === fraction * viewport.width && y === fraction * viewport.height
        })
      }
    }
    async function resizeWindow(width: number, height: number): Promise<void> {
      let hasResized = false
      game.window.clientSizeChanged.add(() => {
        hasResized = true
      })
      await runXdotool('windowsize', '--sync', windowId, width * scale, height * scale)
      await waitUntil('the resize', () => {
        game.runOneFrame()
        return hasResized
      })
    }

    await assertLayout(0, 200, 100)
    await resizeWindow(500, 200)
    await assertLayout(50, 400, 200)
    game.graphics.preferredPresentationMode = PresentationMode.FollowWindow
    game.graphics.applyChanges()
    await resizeWindow(300, 150)
    await assertLayout(0, 300, 150)
    assert.deepEqual([game.graphicsDevice.viewport.width, game.graphicsDevice.viewport.height], [600, 300])
  })
}
