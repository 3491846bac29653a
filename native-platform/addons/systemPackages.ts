import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { AddonName } from './addons.ts'

const INSTALL_COMMANDS = {
  'apt-get': 'apt-get install',
  dnf: 'dnf install',
  pacman: 'pacman -S --needed',
  brew: 'brew install',
} as const

/** A system dependency, and the packages that provide it for each package manager. */
export interface Requirement {
  readonly label: string
  readonly packages: { readonly [manager in keyof typeof INSTALL_COMMANDS]?: string }
  isMet(): boolean
}

/** Returns the trimmed stdout of `command`, or undefined if the command fails or does not exist. */
export function getCommandOutput(command: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync(command, args, { encoding: 'utf8' })
  return status === 0 ? stdout.trim() : undefined
}

export function isOnPath(command: string): boolean {
  return (process.env.PATH ?? '').split(delimiter).some((directory) => existsSync(join(directory, command)))
}

/** Returns the path of the Python 3 executable, resolving any version manager's shim. */
export function findPython(): string | undefined {
  const script = 'import sys; assert sys.version_info[0] == 3; print(sys.executable)'
  return getCommandOutput('python3', '-c', script) ?? getCommandOutput('python', '-c', script)
}

const hasLibraries = (...names: string[]) => getCommandOutput('pkg-config', '--exists', ...names) !== undefined

const compiler: Requirement = {
  label: `a C++ compiler and make${process.platform === 'darwin' ? ' (from "xcode-select --install")' : ''}`,
  packages: { 'apt-get': 'build-essential', dnf: 'gcc-c++ make', pacman: 'base-devel' },
  isMet: () => isOnPath('make') && (Boolean(process.env.CXX) || isOnPath('g++')),
}
const python: Requirement = {
  label: 'Python 3',
  packages: { 'apt-get': 'python3', dnf: 'python3', pacman: 'python', brew: 'python' },
  isMet: () => findPython() !== undefined,
}
const pkgConfig: Requirement = {
  label: 'pkg-config',
  packages: { 'apt-get': 'pkg-config', dnf: 'pkgconf-pkg-config', pacman: 'pkgconf', brew: 'pkgconf' },
  isMet: () => isOnPath('pkg-config'),
}
const sdlHeaders: Requirement = {
  label: 'the SDL 2 headers',
  packages: { 'apt-get': 'libsdl2-dev', dnf: 'SDL2-devel', pacman: 'sdl2', brew: 'sdl2' },
  isMet: () => hasLibraries('sdl2'),
}
const x11Headers: Requirement = {
  label: 'the X11 and OpenGL headers',
  packages: {
    'apt-get': 'libx11-dev libxi-dev libxext-dev libgl-dev',
    dnf: 'libX11-devel libXi-devel libXext-devel libglvnd-devel',
    pacman: 'libx11 libxi libxext libglvnd',
  },
  isMet: () => hasLibraries('x11', 'xi', 'xext', 'gl'),
}

/** The driver that OpenGL needs at run time on Linux. */
export const mesaPackages: Requirement['packages'] = {
  'apt-get': 'libgl1 libglx-mesa0 libgl1-mesa-dri',
  dnf: 'mesa-libGL mesa-dri-drivers',
  pacman: 'mesa',
}

/** Returns the requirements for compiling the addons in `names`. On Windows, node-gyp checks for Visual Studio. */
export function getBuildRequirements(names: readonly AddonName[]): Requirement[] {
  if (process.platform === 'win32') return []
  const addonRequirements = {
    sdl: [pkgConfig, sdlHeaders],
    gl: process.platform === 'linux' ? [pkgConfig, x11Headers] : [],
  }
  return [...new Set(names.flatMap((name) => [compiler, python, ...addonRequirements[name]]))]
}

/** Returns one command that installs all `requiredPackages`, or undefined without a supported package manager. */
export function getInstallCommand(requiredPackages: readonly Requirement['packages'][]): string | undefined {
  const manager = (Object.keys(INSTALL_COMMANDS) as (keyof typeof INSTALL_COMMANDS)[]).find(isOnPath)
  const packages = manager && requiredPackages.flatMap((packages) => packages[manager] ?? []).join(' ')
  if (!manager || !packages) return undefined
  const sudo = manager === 'brew' || process.getuid?.() === 0 ? '' : 'sudo '
  return `${sudo}${INSTALL_COMMANDS[manager]} ${packages}`
}

/** Returns a message that lists the `missing` requirements and the command that installs them. */
export function describeMissingRequirements(missing: readonly Requirement[]): string {
  const command = getInstallCommand(missing.map(({ packages }) => packages))
  const summary = `This system is missing ${missing.map(({ label }) => label).join(', ')}.`
  return command ? `${summary} To install:\n\n  ${command}\n` : summary
}
