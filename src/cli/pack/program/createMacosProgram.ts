import { join } from 'node:path'
import { type PackFile, prefixPaths } from '../PackFile.ts'
import { BUNDLE_DATA_DIRECTORY, DATA_DIRECTORY } from '../PackManifest.ts'
import type { Icon } from './Icon.ts'
import { createShellLauncher, type Program, type ProgramOptions, parseVersionNumbers } from './Program.ts'

const LAUNCHER_NAME = 'game'
const ICON_NAME = 'game.icns'
/** The .icns element types that contain a PNG file, with their sizes in pixels. */
const ICNS_SIZES = { ic11: 32, ic12: 64, ic07: 128, ic08: 256, ic09: 512, ic10: 1024 }
const MIN_LARGEST_ICON_SIZE = 256

/**
 * An application bundle in which no Mach-O file is modified, so each keeps its signature. The bundle's executable is a
 * script, because the signature of a main executable must cover Info.plist. Node.js is beside the script, so that macOS
 * finds the bundle's name and icon from the running process.
 */
export function createMacosProgram(options: ProgramOptions): Program {
  const bundleName = `${options.fileName}.app`
  const contentsFiles = new Map<string, PackFile>([
    ['Info.plist', { data: formatInfoPlist(options) }],
    ['PkgInfo', { data: 'APPL????' }],
    [join('MacOS', LAUNCHER_NAME), createShellLauncher('node', `../Resources/${DATA_DIRECTORY}`)],
    [join('MacOS', 'node'), { source: options.nodeFile, isExecutable: true }],
    // Players move the bundle without the files beside it.
    [join('Resources', 'LICENSES.txt'), { data: options.licenses }],
  ])
  if (options.icon) contentsFiles.set(join('Resources', ICON_NAME), { data: encodeIcns(options.icon) })
  const dataDirectory = join(bundleName, BUNDLE_DATA_DIRECTORY)
  return {
    executable: bundleName,
    dataDirectory,
    files: new Map([
      ...prefixPaths(join(bundleName, 'Contents'), contentsFiles),
      ...prefixPaths(dataDirectory, options.dataFiles),
    ]),
    instructions:
      `To play, open "${bundleName}". It may be moved to Applications, and needs no Node.js or npm.\n` +
      `From a terminal, run "${bundleName}/Contents/MacOS/${LAUNCHER_NAME}".`,
  }
}

function formatInfoPlist({ title, applicationId, version, icon, target }: ProgramOptions): string {
  const formatString = (text: string) => {
    const escaped = text.replace(/\p{Cc}/gu, ' ').replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)
    return `<string>${escaped}</string>`
  }
  const numericVersion = parseVersionNumbers(version).join('.')
  const values = {
    CFBundleDisplayName: formatString(title),
    CFBundleExecutable: formatString(LAUNCHER_NAME),
    ...(icon && { CFBundleIconFile: formatString(ICON_NAME) }),
    CFBundleIdentifier: formatString(applicationId.replace(/[^A-Za-z0-9.-]/g, '-')),
    CFBundleInfoDictionaryVersion: formatString('6.0'),
    CFBundleName: formatString(title),
    CFBundlePackageType: formatString('APPL'),
    CFBundleShortVersionString: formatString(numericVersion),
    CFBundleVersion: formatString(numericVersion),
    LSApplicationCategoryType: formatString('public.app-category.games'),
    // A script has no architecture, so macOS would otherwise start it under Rosetta.
    LSArchitecturePriority: `<array>${formatString(target.arch === 'x64' ? 'x86_64' : target.arch)}</array>`,
    LSMinimumSystemVersion: formatString('11.0'),
    NSHighResolutionCapable: '<true/>',
  }
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
${Object.entries(values)
  .map(([key, value]) => `  <key>${key}</key>\n  ${value}`)
  .join('\n')}
</dict>
</plist>
`
}

function encodeIcns(icon: Icon): Buffer {
  const createElement = (type: string, data: Uint8Array) => {
    const header = Buffer.alloc(8, type, 'latin1')
    header.writeUInt32BE(header.length + data.length, 4)
    return Buffer.concat([header, data])
  }
  const elements = Object.entries(ICNS_SIZES)
    .filter(([, size]) => size <= Math.max(MIN_LARGEST_ICON_SIZE, icon.size))
    .map(([type, size]) => createElement(type, icon.encodePng(size)))
  return createElement('icns', Buffer.concat(elements))
}
