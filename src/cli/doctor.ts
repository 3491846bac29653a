import { spawnSync } from 'node:child_process'
import { type AddonName, addons } from '../../native-platform/addons/addons.ts'
import { readDownloadFailure } from '../../native-platform/addons/downloadUrls.ts'
import {
  describeMissingRequirements,
  getBuildRequirements,
  getInstallCommand,
  mesaPackages,
} from '../../native-platform/addons/systemPackages.ts'
import { getPackageFilePath, requireLazily } from '../../native-platform/node/packageFiles.ts'
import type { ProbeName } from './doctorProbe.ts'
import { isDisplayUnset } from './prepareAddons.ts'
import { UsageError } from './UsageError.ts'

/** `absent` is not an error: a server, for example, has no display. */
type CheckStatus = 'ok' | 'absent' | 'FAILED'
type CheckResult = [status: CheckStatus, detail: string]

const PROBE_TIMEOUT_SECONDS = 30

/** `cna-run doctor`: checks the addons, the display, both OpenGL drivers and audio. Returns 1 if a check failed, otherwise 0. */
export async function runDoctor(args: string[]): Promise<number> {
  if (args.length > 0) throw new UsageError(`doctor takes no arguments, but was given ${args.join(' ')}`)
  const { version } = requireLazily('cna-run/package.json')
  console.log(`cna-run ${version}, Node.js ${process.versions.node}, ${process.platform} ${process.arch}\n`)

  const hasSdl = printCheck(addons.sdl.packageName, ...runProbe('sdl')) === 'ok'
  const [glStatus, glDetail] = runProbe('gl')
  const hasGl = glStatus === 'ok'
  // The system driver replaces a missing addon.
  printCheck(addons.gl.packageName, hasGl ? 'ok' : 'absent', (!hasGl && readDownloadFailure('gl')) || glDetail)
  const runProbeWithAddon = (addon: AddonName, name: ProbeName): CheckResult =>
    (addon === 'sdl' ? hasSdl : hasGl) ? runProbe(name) : ['absent', `needs ${addons[addon].packageName}`]

  const displayStatus = isDisplayUnset()
    ? printCheck('Display', 'absent', 'DISPLAY is not set, and neither is WAYLAND_DISPLAY.')
    : printCheck('Display', ...runProbeWithAddon('sdl', 'display'))
  const runDisplayProbe = (addon: AddonName, name: ProbeName): CheckResult =>
    isDisplayUnset() || displayStatus === 'FAILED' ? ['absent', 'needs a display'] : runProbeWithAddon(addon, name)

  const drivers = Object.entries({ angle: runDisplayProbe('gl', 'angle'), system: runDisplayProbe('sdl', 'system') })
  const workingDrivers = drivers.filter(([, [status]]) => status === 'ok')
  for (const [name, [status, detail]] of drivers)
    printCheck(`GL ${name}`, status === 'FAILED' && workingDrivers.length > 0 ? 'absent' : status, detail)
  const isOpenGlFailed = workingDrivers.length === 0 && drivers.some(([, [status]]) => status === 'FAILED')

  const [rendererStatus, rendererDetail] = runDisplayProbe('sdl', 'renderer')
  const [driverName] = workingDrivers.find(([, [, description]]) => description === rendererDetail) ?? []
  printCheck('Renderer', rendererStatus, driverName ? `opengl, with the ${driverName} driver` : rendererDetail)

  const [audioStatus, audioDetail] = runProbeWithAddon('sdl', 'audio')
  if (audioStatus === 'FAILED') printCheck('Audio', 'absent', `${audioDetail}. Games run silently.`)
  else printCheck('Audio', audioStatus, audioDetail)

  console.log()
  const missingRequirements = getBuildRequirements(hasSdl ? [] : ['sdl']).filter((requirement) => !requirement.isMet())
  if (missingRequirements.length > 0)
    console.log(`Setup may have to compile. ${describeMissingRequirements(missingRequirements)}`)
  const driverInstallCommand = isOpenGlFailed && getInstallCommand([mesaPackages])
  if (driverInstallCommand) console.log(`To install an OpenGL driver:\n\n  ${driverInstallCommand}\n`)

  if (displayStatus !== 'ok') console.log('Games run only with --headless.')
  else if (rendererStatus === 'ok' && !isOpenGlFailed) console.log('Games run in a window and with --headless.')
  else {
    const flags = [...workingDrivers.map(([name]) => `--gl-driver ${name}`), '--renderer software']
    console.log(`Games run with --headless, and in a window with ${flags.join(' or ')}.`)
  }
  return !hasSdl || displayStatus === 'FAILED' || isOpenGlFailed || rendererStatus === 'FAILED' ? 1 : 0
}

function printCheck(label: string, status: CheckStatus, detail: string): CheckStatus {
  console.log(`${label.padEnd(13)}${status.padEnd(8)}${detail}`)
  return status
}

function runProbe(name: ProbeName): CheckResult {
  const { status, signal, error, stdout, stderr } = spawnSync(
    process.execPath,
    [getPackageFilePath('dist/doctorProbe.js'), name],
    {
      encoding: 'utf8',
      timeout: PROBE_TIMEOUT_SECONDS * 1000,
      killSignal: 'SIGKILL',
    },
  )
  if (error) return ['FAILED', signal ? `timed out after ${PROBE_TIMEOUT_SECONDS} s` : error.message]
  if (signal) return ['FAILED', `crashed with ${signal}`]
  // Drivers print their own warnings, so only the last line is the probe's result.
  const getLastLine = (text: string) => text.trim().split('\n').at(-1)
  return status === 0
    ? ['ok', getLastLine(stdout) ?? '']
    : ['FAILED', getLastLine(stderr) || `exited with status ${status}`]
}
