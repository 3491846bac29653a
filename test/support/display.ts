// A private X display for the test file that imports this, and helpers that control real windows on it.
import { execFile, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import type { Socket } from 'node:net'
import { type TestContext, test } from 'node:test'
import { setTimeout as delay } from 'node:timers/promises'
import { promisify } from 'node:util'
import { addonNames } from '../../native-platform/addons/addons.ts'
import { canLoadAddon } from '../../native-platform/addons/loadAddon.ts'

export const screenSize = { width: 1280, height: 720 } as const

const isHeadlessOnly = process.platform !== 'linux' || Boolean(process.env.CNA_TEST_HEADLESS)

function findMissingDisplayTools(): string | undefined {
  if (isHeadlessOnly) return 'only the headless tests run here'
  const script =
    'for tool in Xvfb openbox xdotool wmctrl xwd xrandr weston; do command -v $tool >/dev/null || echo $tool; done'
  const missingTools = spawnSync('sh', ['-c', script], { encoding: 'utf8' }).stdout.trim().replaceAll('\n', ', ')
  if (missingTools) return `not installed: ${missingTools} ("npm test" prints the command that installs them)`
  const missingAddon = addonNames.find((name) => !canLoadAddon(name))
  return missingAddon && `the ${missingAddon} addon does not load (run "npx cna-run setup --gl-driver angle")`
}

const skipReason = findMissingDisplayTools()

/** The `skip` option for a test or suite that needs a display. False in CI on Linux, where the test must fail. */
export const skipWithoutDisplay: string | false = (isHeadlessOnly || !process.env.CI ? skipReason : undefined) ?? false

/** Defines a test that runs with `DISPLAY` set to this process's private X server. */
export function testWithDisplay(name: string, body: (t: TestContext) => void | Promise<void>): void {
  test(name, { skip: skipWithoutDisplay, timeout: 600_000 }, async (t) => {
    await startDisplay()
    await body(t)
  })
}

let displayReadyPromise: Promise<void> | undefined

/** Calls `startXServer`, or rejects if a tool or an addon that window tests need is missing. */
export async function startDisplay(): Promise<void> {
  if (skipReason) throw new Error(`This test needs a display: ${skipReason}.`)
  await startXServer()
}

/** Starts Xvfb and a window manager, once per process, and sets `DISPLAY`. Both exit after this process exits. */
export function startXServer(): Promise<void> {
  displayReadyPromise ??= (async () => {
    const screen = `${screenSize.width}x${screenSize.height}x24`
    const displayNumber = await startServer(
      'Xvfb',
      '-displayfd',
      '1',
      '-screen',
      '0',
      screen,
      '-nolisten',
      'tcp',
      '-noreset',
    )
    process.env.DISPLAY = `:${displayNumber}`
    delete process.env.WAYLAND_DISPLAY
    // `XDG_CONFIG_HOME` overrides the user's key bindings and focus rules.
    await startServer('env', 'XDG_CONFIG_HOME=/nonexistent', 'openbox', '--sm-disable', '--startup', 'echo ready')
  })()
  return displayReadyPromise
}

/**
 * Starts a server and returns its first output. A watchdog shell kills the server after this process exits for any
 * reason. An exit hook would be too early: Xlib terminates a process with status 1 if the X server exits first.
 */
export async function startServer(...command: string[]): Promise<string> {
  const watchdogScript = `"$@" & exec >/dev/null; while kill -0 ${process.pid} && kill -0 $!; do sleep 0.25; done; kill $!; wait`
  const shell = spawn('sh', ['-c', watchdogScript, 'sh', ...command], {
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  const [output] = await Promise.race([once(shell.stdout, 'data'), once(shell.stdout, 'end')])
  shell.unref()
  ;(shell.stdout as Socket).unref()
  if (!output) throw new Error(`"${command.join(' ')}" did not start.`)
  return String(output).trim()
}

/**
 * Polls until `condition` returns a truthy value, and returns that value. `label` appears in the timeout error.
 * The timeout only detects hangs, so it is far longer than any wait on a busy machine.
 */
export async function waitUntil<T>(
  label: string,
  condition: () => T | Promise<T>,
  timeoutMilliseconds = 120_000,
): Promise<Exclude<T, false | null | undefined>> {
  const deadline = performance.now() + timeoutMilliseconds
  for (;;) {
    const value = await condition()
    if (value) return value as Exclude<T, false | null | undefined>
    if (performance.now() > deadline) throw new Error(`Timed out waiting for ${label}.`)
    await delay(20)
  }
}

/** Runs an X client on the private display, never on the user's own. */
export async function runClient(command: string, args: (string | number)[]): Promise<Buffer> {
  await startDisplay()
  const options = { encoding: 'buffer', maxBuffer: 2 ** 26, timeout: 60_000 } as const
  return (await promisify(execFile)(command, args.map(String), options)).stdout
}

/** For example `runXdotool('keydown', 'Right')`. Returns the trimmed stdout. */
export async function runXdotool(...args: (string | number)[]): Promise<string> {
  return String(await runClient('xdotool', args)).trim()
}

/** For example `runWmctrl('-i', '-r', window, '-e', '0,-1,-1,640,480')`. Returns the trimmed stdout. */
export async function runWmctrl(...args: (string | number)[]): Promise<string> {
  return String(await runClient('wmctrl', args)).trim()
}

/** Returns the ids and titles of the windows that the window manager currently manages. */
export async function listWindows(): Promise<{ id: string; title: string }[]> {
  // wmctrl fails before the first window opens, and if a window closes while wmctrl reads the list.
  const list = await runWmctrl('-l').catch(() => '')
  return [...list.matchAll(/^(0x\S+) +\S+ +\S+ ?(.*)$/gm)].map(([, id, title]) => ({ id, title }))
}

/** Waits for a window whose title contains `title` (for any window by default), and returns its id. */
export function findWindow(title = ''): Promise<string> {
  return waitUntil(
    `a window titled "${title}"`,
    async () => (await listWindows()).findLast((window) => window.title.includes(title))?.id,
  )
}

/** Sets the keyboard focus to `window`. */
export async function focusWindow(window: string): Promise<void> {
  await runXdotool('windowactivate', '--sync', window)
}

/** Asks the window manager to close a window, as its close button does. */
export async function closeWindow(window: string): Promise<void> {
  await runWmctrl('-i', '-c', window)
}

export interface Screenshot {
  readonly width: number
  readonly height: number
  /** RGBA bytes, top row first. */
  readonly data: Uint8Array
  /** Returns the red, green and blue values at (`x`, `y`). */
  getPixel(x: number, y: number): [number, number, number]
}

/** Captures the client area of `window`, or the whole screen by default. */
export async function captureScreenshot(window?: string): Promise<Screenshot> {
  const xwdBytes = await runClient('xwd', ['-silent', '-nobdrs', ...(window ? ['-id', window] : ['-root'])])
  // An XWD file is big-endian header words, a colour table, then rows of blue, green, red and optional padding.
  const readHeaderWord = (index: number) => xwdBytes.readUInt32BE(index * 4)
  const [width, height, bitsPerPixel, rowBytes] = [4, 5, 11, 12].map(readHeaderWord)
  const pixelDataOffset = readHeaderWord(0) + readHeaderWord(19) * 12
  const data = new Uint8Array(width * height * 4).fill(255)
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const sourceOffset = pixelDataOffset + y * rowBytes + (x * bitsPerPixel) / 8
      const targetOffset = (y * width + x) * 4
      data[targetOffset] = xwdBytes[sourceOffset + 2]
      data[targetOffset + 1] = xwdBytes[sourceOffset + 1]
      data[targetOffset + 2] = xwdBytes[sourceOffset]
    }
  }
  return {
    width,
    height,
    data,
    getPixel(x, y) {
      const offset = (y * width + x) * 4
      return [data[offset], data[offset + 1], data[offset + 2]]
    },
  }
}
