// Tests of the OpenGL renderer in native windows: screen output and process exit.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { SdlPlatform } from '../../native-platform/sdl/SdlPlatform.ts'
import type { Area } from '../../src/core/imageTypes.ts'
import { captureScreenshot, findWindow, runXdotool, waitUntil } from '../support/display.ts'
import { createDriverFactory, testOnDriver, testOnEachDriver } from '../support/glDrivers.ts'
import { RendererFixture } from './RendererFixture.ts'

const [BLACK, RED, GREEN, BLUE, WHITE] = [
  [0, 0, 0],
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 255, 255],
]

async function openWindow(title: string) {
  const platform = new SdlPlatform()
  const factory = createDriverFactory()
  const window = platform.createWindow({ title, width: 200, height: 100, surface: factory.surface })
  const fixture = new RendererFixture(factory, window)
  window.show()
  const windowId = await findWindow(title)
  return {
    fixture,
    async resizeWindow(width: number, height: number) {
      window.setClientSize(width, height)
      await waitUntil('the new size', async () => {
        platform.pollEvents([])
        return (
          window.pixelSize.width === width &&
          (await runXdotool('getwindowgeometry', windowId)).includes(`${width}x${height}`)
        )
      })
    },
    setBackBuffer(width: number, height: number) {
      fixture.setBackBuffer({ width, height, swapInterval: 1 })
      fixture.setViewport({ x: 0, y: 0, width, height })
    },
    setPresentation(destination: Area, smooth = false) {
      fixture.renderer.setPresentation({ windowSize: window.pixelSize, destination, smooth })
    },
    /** Presents a frame with four coloured quadrants, and returns a screen capture. */
    presentAndCapture() {
      for (const [i, color] of [...'RGBW'].entries()) fixture.drawQuad(4 * (i & 1), i & 2, 4, 2, { color })
      fixture.renderer.present()
      return captureScreenshot(windowId)
    },
    /** Presents a frame and asserts the colour at two opposite corners of each quadrant of the area. */
    async assertFrame({ x, y, width, height }: Area) {
      const screen = await this.presentAndCapture()
      for (const [i, color] of [RED, GREEN, BLUE, WHITE].entries()) {
        const [left, top] = [x + ((i & 1) * width) / 2, y + ((i >> 1) * height) / 2]
        assert.deepEqual(
          [screen.getPixel(left, top), screen.getPixel(left + width / 2 - 1, top + height / 2 - 1)],
          [color, color],
        )
      }
      return screen
    },
    [Symbol.dispose]() {
      fixture.renderer.dispose()
      platform.dispose()
    },
  }
}

testOnEachDriver('the back buffer is scaled to the destination rectangle, with black borders', async () => {
  using window = await openWindow('scaled')
  const fullArea = { x: 0, y: 0, width: 200, height: 100 }
  window.setPresentation(fullArea)
  await window.assertFrame(fullArea)
  const destination = { x: 20, y: 10, width: 120, height: 60 }
  window.setPresentation(destination)
  const screen = await window.assertFrame(destination)
  for (const [x, y] of [
    [19, 10],
    [20, 9],
    [140, 69],
    [139, 70],
  ])
    assert.deepEqual(screen.getPixel(x, y), BLACK)

  // The centres of the red and green texels are 15 pixels apart, and this pixel's centre is 7 pixels from the red one.
  window.setPresentation(destination, true)
  const [red, green] = (await window.presentAndCapture()).getPixel(79, 10)
  assert.ok(Math.abs(red - 136) <= 2 && Math.abs(green - 119) <= 2, `${red}, ${green}`)
})

testOnEachDriver('enabling preserveContents in the middle of a frame retains the pixels already drawn', async () => {
  using window = await openWindow('preserved')
  const { fixture } = window
  window.setBackBuffer(200, 100)
  window.setPresentation({ x: 0, y: 0, width: 200, height: 100 })
  fixture.drawQuad(0, 0, 4, 2, { color: 'R' })
  fixture.setBackBuffer({ width: 200, height: 100, preserveContents: true, keepsCurrentPixels: true })
  fixture.renderer.present()
  fixture.drawQuad(4, 2, 4, 2, { color: 'G' })
  fixture.renderer.present()
  const readPixel = (x: number, y: number) => {
    const pixel = new Uint8Array(4)
    fixture.renderer.readBackBuffer({ x, y, width: 1, height: 1 }, pixel)
    return [...pixel.subarray(0, 3)]
  }
  assert.deepEqual([readPixel(0, 0), readPixel(0, 99), readPixel(199, 99)], [RED, BLACK, GREEN])
})

testOnEachDriver('the first three frames after a resize are correct', async () => {
  using window = await openWindow('resized')
  for (const [width, height] of [
    [260, 120],
    [400, 300],
    [160, 80],
    [300, 200],
  ]) {
    const fullArea = { x: 0, y: 0, width, height }
    await window.resizeWindow(width, height)
    window.setBackBuffer(width, height)
    window.setPresentation(fullArea)
    for (let frame = 0; frame < 3; frame++) await window.assertFrame(fullArea)
  }
  await window.resizeWindow(500, 200)
  const destination = { x: 100, y: 0, width: 300, height: 200 }
  window.setPresentation(destination)
  assert.deepEqual((await window.assertFrame(destination)).getPixel(499, 0), BLACK)
})

testOnEachDriver('a frame is correct when setPresentation is called one frame after the resize', async () => {
  using window = await openWindow('late')
  window.setBackBuffer(200, 100)
  window.setPresentation({ x: 0, y: 0, width: 200, height: 100 })
  await window.resizeWindow(400, 200)
  await window.presentAndCapture()
  const fullArea = { x: 0, y: 0, width: 400, height: 200 }
  window.setPresentation(fullArea)
  await window.assertFrame(fullArea)
})

function runScript(script: string, env: NodeJS.ProcessEnv = {}) {
  const file = fileURLToPath(new URL('openglProcess.ts', import.meta.url))
  const options = { env: { ...process.env, ...env }, encoding: 'utf8', timeout: 150_000 } as const
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--import', 'tsx', file, script], options)
  assert.doesNotMatch(stderr, /X Error/)
  return { status, stdout, stderr }
}

testOnEachDriver('opening and closing twenty windows leaks no file descriptors or memory', () => {
  // With a fixed mmap threshold, glibc returns freed image buffers to the OS immediately.
  const { status, stdout, stderr } = runScript('openTwentyWindows', { MALLOC_MMAP_THRESHOLD_: '65536' })
  assert.equal(status, 0, stderr)
  const { fileDescriptorCount, megabytes } = JSON.parse(stdout)
  assert.equal(fileDescriptorCount, 0)
  // Each leaked surface would add 3 MB.
  assert.ok(megabytes < 20, `grew by ${megabytes} MB`)
})

testOnEachDriver('windows and offscreen renderers close in any order', () => {
  assert.deepEqual(runScript('closeInMixedOrder'), { status: 0, stdout: '', stderr: '' })
})

testOnDriver('angle', 'renderers of both drivers interleave draws and close in any order', () => {
  assert.deepEqual(runScript('mixDrivers'), { status: 0, stdout: '', stderr: '' })
})

testOnEachDriver('a process that exits with an open context preserves its exit status', () => {
  assert.deepEqual(runScript('returnWithOpenContext'), { status: 0, stdout: '', stderr: '' })
  assert.deepEqual(runScript('exitWithOpenContext'), { status: 7, stdout: '', stderr: '' })
  const { status, stderr } = runScript('throwWithOpenContext')
  assert.equal(status, 1)
  assert.match(stderr, /uncaught game error/)
})

testOnDriver('angle', 'without koffi, rendering works and a notice reports that multisampling is disabled', () => {
  const { status, stderr } = runScript('drawWithoutKoffi')
  assert.equal(status, 0, stderr)
  assert.match(stderr, /^cna-run: the package koffi does not load.*\ncna-run: multisampling is disabled.*\n$/)
})

testOnEachDriver('with no display or no driver, the error names the cause and the process continues', () => {
  const failures: [NodeJS.ProcessEnv, RegExp][] = [
    [{ DISPLAY: undefined }, /^PlatformException: .*DISPLAY is not set/],
    [{ DISPLAY: 'no display' }, /^PlatformException: .*(no display at|X display no display does not respond)/],
    [{ LIBGL_DRIVERS_PATH: '/nonexistent', GALLIUM_DRIVER: 'none' }, /^PlatformException: .*no OpenGL driver/],
  ]
  for (const [env, message] of failures) {
    const { status, stdout, stderr } = runScript('reportStartupFailure', env)
    assert.equal(status, 0, stderr)
    const { error, fileDescriptorCount } = JSON.parse(stdout)
    assert.match(error, message)
    assert.equal(fileDescriptorCount, 0)
  }
})
