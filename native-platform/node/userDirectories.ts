// Not env-paths: importing it adds 10 ms to every start, and its Windows data directory is where 0.1 stored the cache.
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** The per-user directories of cna-run. They may not exist yet. */
export interface UserDirectories {
  /** Contains reproducible files: native addons and compiled code. */
  readonly cache: string
  /** Contains the crash logs of packed games, in one subdirectory per game id. */
  readonly logs: string
  /** Contains one subdirectory per game id. */
  readonly saves: string
  /** The save root of release 0.1, with one subdirectory per game name. */
  readonly legacySaves: string
}

/** The directories that the system's conventions and the environment select. */
export function getUserDirectories(): UserDirectories {
  const { cache, logs, saves, legacySaves = saves } = getSystemDirectories()
  return {
    cache: resolve(process.env.CNA_CACHE_DIR || cache),
    logs: resolve(logs),
    saves: resolve(saves),
    legacySaves: resolve(legacySaves),
  }
}

function getSystemDirectories(): { cache: string; logs: string; saves: string; legacySaves?: string } {
  const resolveDirectory = (base: string | undefined, ...defaultInHome: string[]) =>
    join(base || join(homedir(), ...defaultInHome), 'cna-run')
  const { env, platform } = process
  if (platform === 'win32') {
    const localDirectory = resolveDirectory(env.LOCALAPPDATA, 'AppData', 'Local')
    const saves = resolveDirectory(env.APPDATA, 'AppData', 'Roaming')
    return {
      cache: join(localDirectory, 'Cache'),
      logs: join(localDirectory, 'Logs'),
      saves,
      legacySaves: join(localDirectory, 'Data'),
    }
  }
  if (platform === 'darwin') {
    return {
      cache: resolveDirectory(undefined, 'Library', 'Caches'),
      logs: resolveDirectory(undefined, 'Library', 'Logs'),
      saves: resolveDirectory(undefined, 'Library', 'Application Support'),
    }
  }
  return {
    cache: resolveDirectory(env.XDG_CACHE_HOME, '.cache'),
    logs: resolveDirectory(env.XDG_STATE_HOME, '.local', 'state'),
    saves: resolveDirectory(env.XDG_DATA_HOME, '.local', 'share'),
  }
}

/** The directories in which the system and the user install fonts. */
export function getFontDirectories(): string[] {
  const { WINDIR, LOCALAPPDATA, XDG_DATA_HOME, XDG_DATA_DIRS } = process.env
  const home = homedir()
  if (process.platform === 'win32') {
    const localDirectory = LOCALAPPDATA || join(home, 'AppData/Local')
    return [join(localDirectory, 'Microsoft/Windows/Fonts'), join(WINDIR || 'C:\\Windows', 'Fonts')]
  }
  if (process.platform === 'darwin') return [home, '/', '/System'].map((root) => join(root, 'Library/Fonts'))
  const dataDirectories = [
    XDG_DATA_HOME || join(home, '.local/share'),
    ...(XDG_DATA_DIRS || '/usr/local/share:/usr/share').split(':'),
  ]
  return [join(home, '.fonts'), ...dataDirectories.map((root) => join(root, 'fonts'))]
}
