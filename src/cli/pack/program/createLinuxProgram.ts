import { join } from 'node:path'
import { type PackFile, prefixPaths } from '../PackFile.ts'
import { DATA_DIRECTORY } from '../PackManifest.ts'
import { createShellLauncher, type Program, type ProgramOptions } from './Program.ts'

const ICON_SIZE = 256

/** A launcher that is named after the entry file, with a desktop entry and its icon. */
export function createLinuxProgram(options: ProgramOptions): Program {
  const { entryName, applicationId, icon } = options
  const [desktopFile, iconFile] = [`${applicationId}.desktop`, `${applicationId}.png`]
  const files = new Map<string, PackFile>([
    [entryName, createShellLauncher(`${DATA_DIRECTORY}/node`, DATA_DIRECTORY)],
    [desktopFile, { data: formatDesktopEntry(options), isExecutable: true }],
    [join(DATA_DIRECTORY, 'node'), { source: options.nodeFile, isExecutable: true }],
    ...prefixPaths(DATA_DIRECTORY, options.dataFiles),
  ])
  if (icon) files.set(iconFile, { data: icon.encodePng(ICON_SIZE) })
  const instructions = [
    `To play, run "${entryName}". It needs the ${DATA_DIRECTORY} directory beside it, and no Node.js or npm.`,
    'To add the game to the application menu, run these commands in this directory:',
    `  mkdir -p ~/.local/share/applications${icon ? ' ~/.local/share/icons' : ''}`,
    `  ln -sf "$PWD/${desktopFile}" ~/.local/share/applications/`,
    ...(icon ? [`  ln -sf "$PWD/${iconFile}" ~/.local/share/icons/`] : []),
  ].join('\n')
  return { executable: entryName, dataDirectory: DATA_DIRECTORY, files, instructions }
}

function formatDesktopEntry({ title, entryName, applicationId, version, icon }: ProgramOptions): string {
  const escapeValue = (text: string) => text.replaceAll('\\', '\\\\').replace(/\p{Cc}/gu, ' ')
  const quoteArgument = (text: string) => `"${text.replace(/["`$\\]/g, '\\$&').replaceAll('%', '%%')}"`
  // `Exec` cannot be relative. `%k` is the path of this file, or of a link to it, so the directory may be moved.
  const script = 'exec "$(dirname -- "$(readlink -f -- "$1")")/$0"'
  return [
    '[Desktop Entry]',
    'Type=Application',
    `Name=${escapeValue(title)}`,
    `Exec=${escapeValue(`sh -c ${quoteArgument(script)} ${quoteArgument(entryName)} %k`)}`,
    `Icon=${icon ? applicationId : 'applications-games'}`,
    'Terminal=false',
    'Categories=Game;',
    `StartupWMClass=${applicationId}`,
    ...(version ? [`X-Game-Version=${escapeValue(version)}`] : []),
    '',
  ].join('\n')
}
