// `cna-run doctor` runs each probe in a subprocess, because a native library can crash or hang.
// A probe prints its result on standard output, or its error on standard error and exits with status 1.
import { loadAddon } from '../../native-platform/addons/loadAddon.ts'
import { createTitle } from '../../native-platform/node/GameIdentity.ts'
import type { SdlAudioBindings } from '../../native-platform/sdl/SdlBindings.ts'
import { SdlPlatform } from '../../native-platform/sdl/SdlPlatform.ts'
import { getErrorMessage } from '../core/errors.ts'
import { probeGlDriver } from '../glDrivers.ts'
import { Game } from '../index.ts'
import { setLaunchOptions } from '../runtime/launch.ts'

interface SdlInfo {
  version: { runtime: { major: number; minor: number; patch: number } }
  drivers: { audio: { current: string | null } }
}

function startSdlWithoutDisplay() {
  process.env.SDL_VIDEODRIVER = 'dummy'
  const sdl = loadAddon('sdl').exports as SdlAudioBindings & { global_initialize(): SdlInfo }
  return { sdl, ...sdl.global_initialize() }
}

const probes = {
  sdl() {
    const { major, minor, patch } = startSdlWithoutDisplay().version.runtime
    return `SDL ${major}.${minor}.${patch}, ${loadAddon('sdl').path}`
  },
  gl: () => loadAddon('gl').path,
  display() {
    const platform = new SdlPlatform()
    const sizes = platform.displays.map(({ width, height }) => `${width}x${height}`)
    platform.dispose()
    return sizes.join(' and ')
  },
  angle: () => probeGlDriver('angle'),
  system: () => probeGlDriver('system'),
  /** Opens a hidden window as a game in the working directory would, and returns the renderer's description. */
  renderer() {
    setLaunchOptions({ platform: 'sdl', isWindowHidden: true, title: createTitle('game.ts') })
    const game = new Game()
    const { description } = game.graphicsDevice.adapter
    game.dispose()
    return description
  },
  audio() {
    const { sdl, drivers } = startSdlWithoutDisplay()
    const devices = drivers.audio.current ? sdl.audio_getDevices(false).map(({ name }) => name) : []
    if (devices.length === 0) throw new Error('no output device')
    return `${drivers.audio.current}, ${devices.join('; ')}`
  },
}

export type ProbeName = keyof typeof probes

const name = process.argv[2] as ProbeName
// An audio driver error must not fail the other probes.
if (name !== 'audio') process.env.SDL_AUDIODRIVER = 'dummy'
try {
  console.log(probes[name]())
} catch (error) {
  console.error(getErrorMessage(error).replace(/\s+/g, ' '))
  process.exitCode = 1
}
