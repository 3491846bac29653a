// Exclusive full screen, with display modes that RandR adds to this file's X server.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { GraphicsAdapter } from 'cna-run'
import { SdlDisplays } from '../../../native-platform/sdl/SdlDisplays.ts'
import { createDirectoryWithFiles, runCommand } from '../../support/command.ts'
import { captureScreenshot, focusWindow, runClient, screenSize, testWithDisplay } from '../../support/display.ts'
import { SdlPlatformFixture } from '../platformFixtures.ts'
import { WindowedGame } from './WindowedGame.ts'

const DESKTOP_MODE = `${screenSize.width}x${screenSize.height}`
let addModesPromise: Promise<void> | undefined

async function addModes(): Promise<void> {
  for (const [width, height] of [
    [640, 480],
    [800, 600],
  ]) {
    const name = `${width}x${height}`
    const clockMegahertz = (width * height * 60) / 1e6
    const timings = [width, width, width, width, height, height, height, height]
    await runClient('xrandr', ['--newmode', name, clockMegahertz, ...timings])
    await runClient('xrandr', ['--addmode', 'screen', name])
  }
}

async function readServerMode(): Promise<string | undefined> {
  return /^screen connected.* (\d+x\d+)\+/m.exec(String(await runClient('xrandr', [])))?.[1]
}

async function openExclusiveGame(renderer: string): Promise<WindowedGame> {
  addModesPromise ??= addModes()
  await addModesPromise
  return WindowedGame.open(renderer, ({ graphics }) =>
    Object.assign(graphics, { isFullScreen: true, hardwareModeSwitch: true }),
  )
}

function waitForMode(game: WindowedGame, mode: string): Promise<boolean> {
  return game.tickUntil(`the mode ${mode}`, async () => {
    const { width, height } = GraphicsAdapter.DefaultAdapter.currentDisplayMode
    return `${width}x${height}` === mode && (await readServerMode()) === mode
  })
}

for (const backend of ['software', 'angle', 'system']) {
  testWithDisplay(
    `${backend}: hardwareModeSwitch sets the display mode, and the desktop mode is restored`,
    async () => {
      if (backend !== 'software') process.env.CNA_GL_DRIVER = backend
      using game = await openExclusiveGame(backend === 'software' ? backend : 'opengl')
      await waitForMode(game, '640x480')
      await game.tickUntilSize({ width: 640, height: 480 })
      await game.tickUntil('the image', async () => {
        const screenshot = await captureScreenshot()
        return [39, 40, 439, 440].map((y) => screenshot.getPixel(639, y)[1]).join() === '0,255,255,0'
      })
      await game.expectMouse(320, 240, 160, 100)

      Object.assign(game.graphics, { preferredBackBufferWidth: 700 }).applyChanges()
      await waitForMode(game, '800x600')
      await game.tickUntilSize({ width: 800, height: 600 })
      Object.assign(game.graphics, { hardwareModeSwitch: false }).applyChanges()
      await waitForMode(game, DESKTOP_MODE)
      await game.tickUntilSize(screenSize)
      Object.assign(game.graphics, { hardwareModeSwitch: true }).applyChanges()
      await waitForMode(game, '800x600')
      game.graphics.toggleFullScreen()
      await waitForMode(game, DESKTOP_MODE)
      await game.tickUntilSize({ width: 700, height: 200 })
      game.graphics.toggleFullScreen()
      await waitForMode(game, '800x600')
      game.dispose()
      assert.equal(await readServerMode(), DESKTOP_MODE)
    },
  )
}

testWithDisplay("losing the focus restores the desktop's mode, and regaining it switches back", async () => {
  using game = await openExclusiveGame('software')
  await waitForMode(game, '640x480')
  using _otherWindow = await SdlPlatformFixture.open()
  await waitForMode(game, DESKTOP_MODE)
  await focusWindow(game.handle)
  await waitForMode(game, '640x480')
})

testWithDisplay("process.exit restores the desktop's mode", async (t) => {
  addModesPromise ??= addModes()
  await addModesPromise
  const source = `
    import { Game, GraphicsAdapter, GraphicsDeviceManager } from 'cna-run'
    export default class extends Game {
      graphics = Object.assign(new GraphicsDeviceManager(this), { isFullScreen: true, hardwareModeSwitch: true })
      update() {
        if (GraphicsAdapter.DefaultAdapter.currentDisplayMode.width === 800) process.exit(7)
      }
    }`
  const { status } = await runCommand(createDirectoryWithFiles(t, { 'game.js': source }), [
    'game.js',
    '--renderer',
    'software',
  ])
  assert.deepEqual([status, await readServerMode()], [7, DESKTOP_MODE])
})

test('at 150% scaling, display modes are in pixels, and a window is limited to the display', () => {
  // SDL's values on Windows: the bounds are in scaled units, and the modes in pixels.
  const addon = { video_getDisplays: () => [{ name: 'A', frequency: 60, geometry: { width: 853, height: 683 } }] }
  const fillMode = (mode: Int32Array, width: number, height: number) => Number(mode.set([0, width, height]) ?? 0)
  const library = {
    getNumDisplayModes: () => 1,
    getDisplayMode: (_display: number, _index: number, mode: Int32Array) => fillMode(mode, 800, 600),
    getCurrentDisplayMode: (_display: number, mode: Int32Array) => fillMode(mode, 1280, 1024),
  }
  const displays = new SdlDisplays(addon as never, library as never)
  const formatSize = ({ width, height }) => `${width}x${height}`
  assert.deepEqual([displays.all[0], ...displays.all[0].modes].map(formatSize), ['1280x1024', '800x600', '1280x1024'])
  const windowSizes = [displays.all[0], { width: 1280, height: 720 }, { width: 800, height: 480 }]
  assert.deepEqual(
    windowSizes.map((size) => formatSize(displays.fitWindowSize(0, size))),
    ['853x683', '853x480', '800x480'],
  )
})
