import { basename, posix } from 'node:path'
import { type PackFile, readPackFile } from '../PackFile.ts'
import type { PackTarget } from '../PackTarget.ts'
import { type Binary, parseBinary } from './Binary.ts'

/**
 * The libraries of a base Linux desktop, which a pack never bundles: the C and C++ runtimes and the display and sound
 * clients. The player's GL driver loads most of them too, and may need later versions than the packing machine has.
 */
const BASE_DESKTOP_LIBRARY = new RegExp(
  `^(ld-.*|lib(${[
    'c|c\\.musl.*|m|dl|rt|pthread|util|resolv|atomic|gcc_s|stdc\\+\\+|z|udev|dbus-1',
    'X11|X11-xcb|Xext|Xcursor|Xi|Xfixes|Xrandr|Xrender|xcb|xkbcommon|wayland-(client|cursor|egl)',
    'GL|EGL|GLX|OpenGL|GLESv2|drm|gbm|asound|pulse|pulse-simple',
  ].join('|')}))\\.so`,
)
/** The compilers' runtime libraries, which Windows does not include. */
const WINDOWS_REDISTRIBUTABLE = /^(vcruntime|msvcp\d|msvcr\d|concrt|vcomp|libgcc|libstdc\+\+|libwinpthread)/i

export const BINARY_FILE = /\.(node|dll|dylib|so(\.\d+)*)$/i

/** Whether a clean installation of `platform` has `library`. */
export function isSystemLibrary(library: string, platform: string): boolean {
  if (platform === 'win32') return !WINDOWS_REDISTRIBUTABLE.test(library)
  if (platform === 'darwin') return /^\/(usr\/lib|System)\//.test(library)
  return platform !== 'linux' || BASE_DESKTOP_LIBRARY.test(library)
}

/** Whether `target` can load `binary`. */
export function isBinaryForTarget(binary: Binary | undefined, { platform, arch, libc }: PackTarget): binary is Binary {
  if (binary?.platform !== platform || !binary.architectures.includes(arch)) return false
  return !binary.libraries.some((name) => (libc === 'musl' ? /^libc\.so\.6$/ : /^libc(\.musl|\.so$)/).test(name))
}

/** What the player's system must provide. */
export interface SystemRequirements {
  /** The paragraph for README.txt. */
  readonly text: string
  /** One message for each library that is neither in the pack nor on a clean system. */
  readonly warnings: readonly string[]
}

/** Reads the requirements of Node.js, in `nodeFile`, and of the addons and libraries in `files`. */
export function getSystemRequirements(
  nodeFile: string,
  files: ReadonlyMap<string, PackFile>,
  target: PackTarget,
): SystemRequirements {
  const { platform } = target
  const binaryFiles = [...files].filter(([path]) => BINARY_FILE.test(path))
  const binaries = [['node', { source: nodeFile }] as const, ...binaryFiles].flatMap(([path, file]) => {
    const binary = parseBinary(readPackFile(file))
    return isBinaryForTarget(binary, target) ? { ...binary, name: basename(path) } : []
  })
  const packedNames = new Set(binaries.map(({ name }) => name.toLowerCase()))
  const isPacked = (library: string) =>
    !posix.isAbsolute(library) && packedNames.has(posix.basename(library).toLowerCase())
  const importers = new Map(binaries.flatMap(({ name, libraries }) => libraries.map((library) => [library, name])))
  const externalLibraries = [...importers.keys()].filter((library) => !isPacked(library)).sort()
  const missingLibraries = externalLibraries.filter((library) => !isSystemLibrary(library, platform))
  const formatList = (heading: string, libraries: readonly string[]) =>
    libraries.length > 0 ? [heading, ...libraries.map((library) => `  ${library}`)] : []

  const lines: string[] = []
  if (platform === 'win32') lines.push('The game needs Windows 10 or later, and a graphics driver with OpenGL 3.3.')
  else if (platform === 'darwin') lines.push(`The game needs macOS${target.usesHostNode ? '' : ' 11 or later'}.`)
  else {
    const glibcMinorVersion = Math.max(0, ...binaries.map((binary) => binary.glibcMinorVersion ?? 0))
    lines.push(
      `The game needs ${glibcMinorVersion ? `glibc 2.${glibcMinorVersion} or later, ` : ''}X11 or Wayland, ` +
        'and a graphics driver with OpenGL 3.3. Sound needs ALSA, PulseAudio or PipeWire.',
      ...formatList(
        'It links to these libraries of a desktop system:',
        externalLibraries.filter((library) => !missingLibraries.includes(library)),
      ),
    )
  }
  lines.push(...formatList('It also needs these libraries, which you may have to install:', missingLibraries))
  const warnings = missingLibraries.map(
    (library) =>
      `${importers.get(library)} needs ${library}, which is neither in the pack for ${target.name} nor on a clean system.`,
  )
  return { text: lines.join('\n'), warnings }
}
