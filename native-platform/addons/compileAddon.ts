import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { PlatformException } from '../../src/core/errors.ts'
import { type AddonName, addons } from './addons.ts'
import { findPython, getCommandOutput } from './systemPackages.ts'
import type { TemporaryBuildDirectory } from './TemporaryBuildDirectory.ts'

/**
 * The npm packages needed to compile an addon. The SDL package lists both only as development dependencies.
 * Both node-gyp versions know Visual Studio 2026, and npm selects the latest that supports the running Node.js.
 */
export const BUILD_TOOLS = { 'node-addon-api': '8.5.0', 'node-gyp': '^12.4.0 || ^13.2.0' }

/** Compiles the package in `sourceDirectory` into its `dist` directory, and returns whether the build succeeded. */
export async function compileAddon(
  name: AddonName,
  sourceDirectory: string,
  buildDirectory: TemporaryBuildDirectory,
): Promise<boolean> {
  const env = {
    ...(name === 'sdl' && getSystemSdlVariables()),
    ...(process.platform !== 'win32' && prepareToolchain(buildDirectory)),
  }
  const nodeGyp = join(buildDirectory.path, 'node_modules/node-gyp/bin/node-gyp.js')
  // The default is the running Node.js's Node-API version, and Node.js 20 crashes when it loads an addon for version 10.
  const args = [nodeGyp, 'rebuild', '--jobs=max', '--napi_build_version=8']
  if (!(await buildDirectory.runCommand(process.execPath, args, { cwd: sourceDirectory, env }))) return false

  const { file } = addons[name]
  cpSync(join(sourceDirectory, 'build/Release', file), join(sourceDirectory, 'dist', file))
  if (process.platform === 'win32')
    cpSync(join(sourceDirectory, 'deps/windows/dll/x64'), join(sourceDirectory, 'dist'), { recursive: true })
  return true
}

function prepareToolchain(buildDirectory: TemporaryBuildDirectory): NodeJS.ProcessEnv {
  // ANGLE's build calls plain `python`, which many systems do not provide.
  const python = findPython()
  if (python) symlinkSync(python, join(buildDirectory.binDirectory, 'python'))

  // The running Node.js's headers need no download and match its ABI. The symlink avoids spaces in their path.
  const nodeDirectory = dirname(dirname(process.execPath))
  const versionHeaderPath = join(nodeDirectory, 'include/node/node_version.h')
  const abiDefinition = `#define NODE_MODULE_VERSION ${process.versions.modules}`
  if (!existsSync(versionHeaderPath) || !readFileSync(versionHeaderPath, 'utf8').includes(abiDefinition)) return {}
  const nodedir = join(buildDirectory.path, 'node')
  symlinkSync(nodeDirectory, nodedir)
  // A Node.js build that links a shared libuv, such as conda's, has uv.h in the parent directory of its headers.
  return { npm_config_nodedir: nodedir, CPPFLAGS: `${process.env.CPPFLAGS ?? ''} -idirafter ${nodedir}/include` }
}

/** Returns the variables that build the SDL package against the system's SDL, which may be older than it expects. */
function getSystemSdlVariables(): NodeJS.ProcessEnv {
  const queryPkgConfig = (option: string) => getCommandOutput('pkg-config', option, 'sdl2')
  const isOlderThan = (version: string) => queryPkgConfig(`--atleast-version=${version}`) === undefined
  if (isOlderThan('2.26')) {
    throw new PlatformException(
      `Compiling @kmamal/sdl needs SDL 2.26 or later, and this system has ${queryPkgConfig('--modversion')}. ` +
        'Install a later SDL version, or run "npx cna-run setup" when github.com is reachable.',
    )
  }
  const flags = [process.env.CXXFLAGS ?? '', '-Wno-error']
  if (isOlderThan('2.28')) flags.push('-DSDL_DISPLAYEVENT_MOVED=4')
  if (isOlderThan('2.30'))
    flags.push('-DSDL_CONTROLLERSTEAMHANDLEUPDATED=0x65B', "'-DSDL_GameControllerGetSteamHandle(pad)=0'")
  return {
    SDL_INC: `${queryPkgConfig('--variable=includedir')}/SDL2`,
    SDL_LIB: queryPkgConfig('--variable=libdir'),
    CXXFLAGS: flags.join(' '),
  }
}
