// For the checkout's scripts only: the published package never installs system packages.
import { spawnSync } from 'node:child_process'
import type { AddonName } from '../../native-platform/addons/addons.ts'
import { ensureAddons } from '../../native-platform/addons/ensureAddons.ts'
import {
  describeMissingRequirements,
  getCommandOutput,
  isOnPath,
  mesaPackages,
  type Requirement,
} from '../../native-platform/addons/systemPackages.ts'
import { getErrorMessage } from '../../src/core/errors.ts'

const mesa: Requirement = {
  label: 'Mesa',
  packages: mesaPackages,
  isMet() {
    // Some systems have no ldconfig cache. There, a missing driver is reported when a window opens.
    const libraries = getCommandOutput('/sbin/ldconfig', '-p')
    return !libraries || (libraries.includes('libGL.so.1') && libraries.includes('libGLX_mesa'))
  },
}

/** Returns the requirement that `command` is on the `PATH`, with the packages that provide it. */
export function createToolRequirement(
  command: string,
  aptPackage: string,
  dnfPackage: string,
  pacmanPackage: string,
): Requirement {
  const packages = { 'apt-get': aptPackage, dnf: dnfPackage, pacman: pacmanPackage }
  return { label: command, packages, isMet: () => isOnPath(command) }
}

/**
 * Installs the packages of the unmet `requirements`, but only as root on Debian or Ubuntu; elsewhere the install
 * command is printed. Returns whether all are met.
 */
export function installSystemPackages(requirements: readonly Requirement[]): boolean {
  const findMissingRequirements = () =>
    process.platform === 'linux' ? requirements.filter((requirement) => !requirement.isMet()) : []
  let missing = findMissingRequirements()
  if (missing.length > 0 && process.getuid?.() === 0 && isOnPath('apt-get')) {
    const packages = missing.flatMap(({ packages }) => packages['apt-get']?.split(' ') ?? [])
    console.error(`Installing system packages with apt-get: ${packages.join(' ')}`)
    runAptGet('update')
    runAptGet('install', '--yes', '--no-install-recommends', ...packages)
    missing = findMissingRequirements()
  }
  if (missing.length > 0) console.error(describeMissingRequirements(missing))
  return missing.length === 0
}

/** Installs `requirements`, an OpenGL driver and the addons in `names`. On failure, prints why and returns false. */
export async function installWindowDependencies(
  requirements: readonly Requirement[],
  names: readonly AddonName[],
): Promise<boolean> {
  if (!installSystemPackages([...requirements, mesa])) return false
  try {
    await ensureAddons(names, { compileAngle: true, retryDownloads: true })
    return true
  } catch (error) {
    console.error(getErrorMessage(error))
    return false
  }
}

function runAptGet(...args: string[]): void {
  spawnSync('apt-get', ['-qq', '-o', 'DPkg::Lock::Timeout=300', ...args], {
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    stdio: ['ignore', 'ignore', 'inherit'],
  })
}
