// Whole processes on their own display servers: the window class, hints, dialogs, Wayland and a server that exits.
import assert from 'node:assert/strict'
import { type ChildProcess, execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { TestContext } from 'node:test'
import { promisify } from 'node:util'
import { createDirectoryWithFiles, runCommand, startCommand } from '../../support/command.ts'
import {
  captureScreenshot,
  closeWindow,
  findWindow,
  focusWindow,
  listWindows,
  runWmctrl,
  runXdotool,
  testWithDisplay,
  waitUntil,
} from '../../support/display.ts'
import { callSdl } from '../sdlDevices.ts'

const RENDERER_OPTIONS = [
  ['--renderer', 'software'],
  ['--renderer', 'opengl', '--gl-driver', 'angle'],
  ['--renderer', 'opengl', '--gl-driver', 'system'],
]
/** The OpenGL renderer must select the system driver by itself. */
const WAYLAND_OPTIONS = [
  ['--renderer', 'software'],
  ['--renderer', 'opengl'],
]

/** Logs its exit hooks, which use the window and outlast a tick of the event loop. */
const SAVING_GAME = `
  import { existsSync, writeSync } from 'node:fs'
  import { Color, Game, GraphicsDeviceManager, MouseCursor, Mouse, StorageDevice } from 'cna-run'
  export default class extends Game {
    graphics = new GraphicsDeviceManager(this)
    frameCount = 0
    initialize() {
      this.graphics.isFullScreen = this.graphics.hardwareModeSwitch = Boolean(process.env.WAYLAND_DISPLAY)
      this.graphics.applyChanges()
      this.window.textInput.add((_, { character }) => console.error('typed', character))
      super.initialize()
    }
    reportRunning(hook) {
      if (this.frameCount !== 3 || this.hasReported || hook !== (process.env.BLOCKING_HOOK ?? 'draw')) return
      this.hasReported = true
      writeSync(1, 'running\\n')
      while (process.env.BLOCKING_HOOK && !existsSync('server-exited'))
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)
    }
    update() {
      this.reportRunning('update')
      if (Mouse.wasPressed()) console.error('click', Mouse.getState().x + ',' + Mouse.getState().y)
    }
    draw() {
      this.graphicsDevice.clear(Color.Lime)
      this.reportRunning('draw')
      this.frameCount++
    }
    async onExiting() {
      this.window.title = this.window.clipboardText = 'saving'
      Mouse.setCursor(MouseCursor.Wait)
      this.graphics.toggleFullScreen()
      await new Promise((resolve) => setTimeout(resolve, 20))
      using saves = StorageDevice.openContainer('saves')
      saves.createFile('slot', Uint8Array.of(42))
      console.log('saved', saves.openFile('slot')[0])
    }
  }`

function startServerProcess(t: TestContext, command: string, args: string[], env = {}): ChildProcess {
  const server = spawn(command, args, { env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'ignore'] })
  t.after(() => void server.kill())
  return server
}

async function expectSaveAfterServerExit(
  t: TestContext,
  server: ChildProcess,
  options: string[],
  env: object,
  whileRunning?: (game: { stderr: string }) => Promise<void>,
) {
  const directory = createDirectoryWithFiles(t, { 'game.ts': SAVING_GAME })
  const game = startCommand(directory, ['game.ts', ...options], { XDG_DATA_HOME: directory, ...env })
  await waitUntil(
    'the first frames',
    () => game.stdout.includes('running') || game.child.exitCode !== null || game.child.signalCode,
  )
  if (game.stdout) await whileRunning?.(game)
  server.kill()
  await once(server, 'exit')
  writeFileSync(join(directory, 'server-exited'), '')
  const { status, stdout, stderr } = await game.ended
  assert.deepEqual([status, stdout], [0, 'running\nsaved 42\n'], stderr)
  return stderr
}

/** Runs `script` as an ES module in a new process, and returns its stdout. */
async function runScript(script: string, env: object = {}): Promise<string> {
  const options = { env: { ...process.env, NODE_TEST_CONTEXT: undefined, ...env }, timeout: 120_000 }
  const args = ['--import', 'tsx', '--input-type=module', '--eval', script]
  return (await promisify(execFile)(process.execPath, args, options)).stdout.trim()
}

const resolveModule = (path: string) => JSON.stringify(new URL(path, import.meta.url))

for (const options of RENDERER_OPTIONS) {
  // The game blocks in `BLOCKING_HOOK` until the server has exited.
  for (const BLOCKING_HOOK of ['update', 'draw']) {
    testWithDisplay(`${options.join(' ')}: a game saves when the X server exits during ${BLOCKING_HOOK}`, async (t) => {
      const server = startServerProcess(t, 'Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-noreset'])
      const DISPLAY = `:${String((await once(server.stdout as NodeJS.ReadableStream, 'data'))[0]).trim()}`
      const stderr = await expectSaveAfterServerExit(t, server, options, { DISPLAY, BLOCKING_HOOK })
      assert.match(stderr, /the connection to the display server was lost/)
    })
  }
}

/** Starts a compositor, and returns the environment of a client that has no X server. */
async function startWeston(t: TestContext, backend: 'x11' | 'headless') {
  const XDG_RUNTIME_DIR = createDirectoryWithFiles(t)
  const args = [`--backend=${backend}-backend.so`, '--shell=kiosk-shell.so', '--socket=wayland-test', '--no-config']
  const screenArgs = ['--use-pixman', '--idle-time=0', '--width=800', '--height=600']
  const server = startServerProcess(t, 'weston', [...args, ...screenArgs], { XDG_RUNTIME_DIR })
  await waitUntil('weston', () => existsSync(join(XDG_RUNTIME_DIR, 'wayland-test')))
  return { server, env: { XDG_RUNTIME_DIR, WAYLAND_DISPLAY: 'wayland-test', DISPLAY: undefined } }
}

// Weston runs in a window on the X server, through which the test sends input and captures the output.
for (const options of WAYLAND_OPTIONS) {
  testWithDisplay(`${options.join(' ')}: a game runs on Wayland, and saves when the compositor exits`, async (t) => {
    const { server, env } = await startWeston(t, 'x11')
    const compositorWindow = await findWindow('Weston')
    const stderr = await expectSaveAfterServerExit(t, server, options, env, async (game) => {
      await waitUntil('the letterboxed image', async () => {
        const screenshot = await captureScreenshot(compositorWindow)
        return [59, 60, 539, 540].map((y) => screenshot.getPixel(400, y)[1]).join() === '0,255,255,0'
      })
      // Repeated, because the compositor discards input until it has given the game's surface the focus.
      await waitUntil('the input', async () => {
        await focusWindow(compositorWindow)
        // Weston tracks relative motion, and reads the absolute position only when the cursor enters its window.
        await runXdotool('mousemove', '--window', compositorWindow, 900, 160)
        await runXdotool('mousemove', '--window', compositorWindow, 90, 150)
        await runXdotool('mousemove', '--window', compositorWindow, 100, 160, 'click', 1, 'key', 'w')
        return game.stderr.includes('click 100,100') && game.stderr.includes('typed w')
      }).catch((cause) => assert.fail(`${cause} The game printed: ${game.stderr}`))
    })
    assert.match(stderr, /wayland video driver cannot switch modes. The x11 driver can/)
    await waitUntil('the compositor to exit', async () => (await listWindows()).length === 0)
  })
}

testWithDisplay('on Wayland, requesting the angle driver is an error that names the system driver', async (t) => {
  const { env } = await startWeston(t, 'x11')
  const directory = createDirectoryWithFiles(t, { 'game.ts': SAVING_GAME })
  const { status, stderr } = await runCommand(directory, ['game.ts', ...RENDERER_OPTIONS[1]], env)
  assert.equal(status, 1)
  assert.match(stderr, /angle driver cannot draw on Wayland. Use --gl-driver system/)
})

testWithDisplay('SDL_VIDEODRIVER selects Wayland, and X11 is the default and the fallback', async (t) => {
  const { env } = await startWeston(t, 'x11')
  const script = `
    import { SdlSession } from ${resolveModule('../../../native-platform/sdl/SdlSession.ts')}
    console.log(SdlSession.shared.videoDriver)`
  const bothServers = { ...env, DISPLAY: process.env.DISPLAY }
  assert.equal(await runScript(script, bothServers), 'x11')
  assert.equal(await runScript(script, { ...bothServers, SDL_VIDEODRIVER: 'wayland' }), 'wayland')
  assert.equal(await runScript(script, { ...bothServers, SDL_VIDEODRIVER: 'wayland', WAYLAND_DISPLAY: 'none' }), 'x11')
})

testWithDisplay(
  'a compositor without input devices causes an error on old SDL versions, and never a crash',
  async (t) => {
    const { env } = await startWeston(t, 'headless')
    const directory = createDirectoryWithFiles(t, { 'game.ts': SAVING_GAME })
    const args = ['game.ts', '--renderer', 'software', '--frames', '1']
    const { status, stderr } = await runCommand(directory, args, { ...env, XDG_DATA_HOME: directory })
    const version = Buffer.alloc(3)
    callSdl('void SDL_GetVersion(_Out_ void *)', version)
    assert.deepEqual([status, /compositor has no seat/.test(stderr)], version[1] < 32 ? [1, true] : [0, false], stderr)
  },
)

testWithDisplay('the application id is the window class, and the environment overrides the default hints', async () => {
  const output = runScript(
    `import { Game, SdlPlatform } from 'cna-run'
    import { callSdl } from ${resolveModule('../sdlDevices.ts')}
    const game = new Game({ platform: new SdlPlatform({ applicationId: 'org.example.Game' }), renderer: 'software' })
    game.window.title = 'window class'
    const names = ['GAMECONTROLLER_USE_BUTTON_LABELS', 'JOYSTICK_HIDAPI_PS4_RUMBLE', 'JOYSTICK_HIDAPI_PS5_RUMBLE', 'IME_SHOW_UI']
    console.log(names.map((name) => callSdl('const char *SDL_GetHint(const char *)', 'SDL_' + name)).join())
    console.log(Object.keys(process.env).filter((name) => /^SDL_(JOY|GAME|IME|VIDEO_)/.test(name)).join())
    await game.run()
    game.dispose()`,
    { SDL_JOYSTICK_HIDAPI_PS5_RUMBLE: '0' },
  )
  const window = await findWindow('window class')
  assert.match(await runWmctrl('-lx'), / org\.example\.Game\.org\.example\.Game +\S+ window class/)
  await closeWindow(window)
  assert.equal(await output, '0,1,0,1\nSDL_JOYSTICK_HIDAPI_PS5_RUMBLE')
})

const SHOW_MESSAGE_BOX = `
  import { showErrorMessageBox } from ${resolveModule('../../../native-platform/sdl/messageBox.ts')}
  console.log(showErrorMessageBox('crash report', 'See the log: 100%s\\0'))`

for (const hasWindow of [false, true]) {
  testWithDisplay(`a message box blocks until it is closed, ${hasWindow ? 'with' : 'without'} a window`, async () => {
    const openWindow = `import { Game } from 'cna-run'; new Game({ renderer: 'software' }).runOneFrame();`
    const output = runScript(`${hasWindow ? openWindow : ''}${SHOW_MESSAGE_BOX}`)
    await closeWindow(await findWindow('crash report'))
    assert.equal(await output, 'true')
  })
}

testWithDisplay('without a display, showErrorMessageBox returns false', async () => {
  assert.equal(await runScript(SHOW_MESSAGE_BOX, { DISPLAY: undefined, XDG_RUNTIME_DIR: '/nonexistent' }), 'false')
})
