import { existsSync, readFileSync } from 'node:fs'
import { dirname, join, parse, resolve, sep } from 'node:path'
import { getErrorMessage, InvalidDataException } from '../../src/core/errors.ts'
import { type CnaJson, type GameSettings, parseCnaJson } from '../../src/formats/json/parseCnaJson.ts'
import { parseJson } from '../../src/formats/json/parseJson.ts'
import { decodeText } from '../../src/formats/text.ts'
import type { CodecLoader } from '../../src/platform/Codecs.ts'
import { loadNodeCodec } from './nodeCodecs.ts'

export const CONFIG_FILE_NAME = 'cna.json'

/** A game file with its settings from cna.json and package.json. */
export interface GameProject {
  /** The absolute path of the game file. */
  readonly file: string
  /** The path of the cna.json that applies to the game, if any. */
  readonly configFile: string | undefined
  /** The directory of `configFile`, or else of the game file. The globs in `assets` are relative to it. */
  readonly configDirectory: string
  readonly config: CnaJson
  readonly name: string
  readonly version: string | undefined
  /** An absolute path. */
  readonly icon: string | undefined
  readonly assets: readonly string[]
  readonly glDriver: GameSettings['glDriver']
}

const GENERIC_NAMES = new Set(['game', 'main', 'index', 'src', 'dist'])

/** Reads the settings of the game in `gameFile`. Throws `InvalidDataException` for an invalid cna.json. */
export function loadProject(gameFile: string): GameProject {
  const file = resolve(gameFile)
  const { configFile, packageFile } = findProjectFiles(dirname(file))
  const configDirectory = dirname(configFile ?? file)
  const config = configFile ? readJsonFile(configFile, parseCnaJson) : {}
  const defaults = packageFile ? readPackageDefaults(packageFile) : {}
  const overrides = Object.entries(config.games ?? {}).find(([path]) => resolve(configDirectory, path) === file)?.[1]
  const {
    name = deriveNameFromPath(file),
    version,
    icon,
    assets = [],
    glDriver,
  } = { ...defaults, ...config, ...overrides }
  return {
    file,
    configFile,
    configDirectory,
    config,
    name,
    version,
    icon: icon && resolve(configDirectory, icon),
    assets,
    glDriver,
  }
}

/** Returns the first name not in `GENERIC_NAMES` among the base name of `file` and its ancestor directories. */
export function deriveNameFromPath(file: string): string {
  const names = [parse(file).name, ...dirname(file).split(sep).reverse()]
  return names.find((name) => name && !GENERIC_NAMES.has(name.toLowerCase())) ?? 'game'
}

/** Searches upwards from `startDirectory` for cna.json and package.json, and stops at the first package.json. */
function findProjectFiles(startDirectory: string): { configFile?: string; packageFile?: string } {
  let configFile: string | undefined
  for (let directory = startDirectory; ; directory = dirname(directory)) {
    const findFile = (name: string) => [join(directory, name)].find((path) => existsSync(path))
    configFile ??= findFile(CONFIG_FILE_NAME)
    const packageFile = findFile('package.json')
    if (packageFile || dirname(directory) === directory) return { configFile, packageFile }
  }
}

function readPackageDefaults(packageFile: string): GameSettings {
  const manifest = readJsonFile(packageFile, parseJson) as Record<string, unknown> | null
  const readString = (key: string) => (typeof manifest?.[key] === 'string' && manifest[key]) || undefined
  const icon = readString('icon')
  return {
    name: readString('name')?.replace(/^@[^/]*\//, ''),
    version: readString('version'),
    icon: icon && resolve(dirname(packageFile), icon),
  }
}

function readJsonFile<T>(file: string, parseText: (text: string, loadCodec: CodecLoader) => T): T {
  try {
    return parseText(decodeText(readFileSync(file)), loadNodeCodec)
  } catch (cause) {
    throw new InvalidDataException(`${file}: ${getErrorMessage(cause)}`, { cause })
  }
}
