import { readDownloadFailure } from '../../native-platform/addons/downloadUrls.ts'
import { ensureAddons } from '../../native-platform/addons/ensureAddons.ts'
import { canLoadAddon } from '../../native-platform/addons/loadAddon.ts'
import { loadProject } from '../../native-platform/node/GameProject.ts'
import { getErrorMessage } from '../core/errors.ts'
import { warnOnce } from '../core/warnOnce.ts'
import { getGlDriverOrder } from '../glDrivers.ts'
import type { RunOptions } from './runOptions.ts'

/** Whether the system is Linux and no environment variable selects an X11 or Wayland display. */
export function isDisplayUnset(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY, SDL_VIDEODRIVER } = process.env
  // With `SDL_VIDEODRIVER=wayland`, SDL tries the default Wayland socket.
  return process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY && !/^wayland/i.test(SDL_VIDEODRIVER ?? '')
}

/** Installs the native addons that the run needs. ANGLE is compiled only if it is selected explicitly. */
export async function prepareAddons(gameFile: string, { platform, renderer, glDriver }: RunOptions): Promise<void> {
  // Without a display, the `Game` constructor throws immediately, so an installation would be wasted.
  if (isDisplayUnset()) return
  if (platform === 'sdl') await ensureAddons(['sdl'])
  if (renderer ? renderer !== 'opengl' : platform !== 'sdl') return

  const selectedDriver = glDriver ?? (process.env.CNA_GL_DRIVER || readConfiguredGlDriver(gameFile))
  if (selectedDriver === 'angle') return ensureAddons(['gl'], { compileAngle: true })
  // On Linux, ANGLE requires X11.
  const isAnglePreferred = getGlDriverOrder()[0] === 'angle' && (process.platform !== 'linux' || process.env.DISPLAY)
  if (!selectedDriver && isAnglePreferred) {
    if (!canLoadAddon('gl') && !readDownloadFailure('gl'))
      await ensureAddons(['gl']).catch((error) => warnOnce(getErrorMessage(error)))
    if (canLoadAddon('gl')) return
  }
  // The system driver needs SDL even without a window.
  await ensureAddons(['sdl'])
}

function readConfiguredGlDriver(gameFile: string): string | undefined {
  try {
    return loadProject(gameFile).glDriver
  } catch {
    // The run reports an invalid cna.json, and under `--watch` waits for it to be fixed.
    return undefined
  }
}
