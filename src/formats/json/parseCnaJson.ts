import { checkOneOf, checkString } from '../../core/checks.ts'
import { ArgumentException } from '../../core/errors.ts'
import { findClosestName } from '../../core/findClosestName.ts'
import { formatValue } from '../../core/formatValue.ts'
import { checkObject, createArrayValidator, type Validator } from '../../core/validators.ts'
import type { CodecLoader } from '../../platform/Codecs.ts'
import { GL_DRIVER_NAMES, type GlDriverName } from '../../platform/IHost.ts'
import { parseJson } from './parseJson.ts'

/** The per-game settings. Paths are relative to cna.json. */
export interface GameSettings {
  id?: string
  name?: string
  version?: string
  icon?: string
  assets?: string[]
  glDriver?: GlDriverName
}

/** The contents of a cna.json file. */
export interface CnaJson extends GameSettings {
  $schema?: string
  /** The game file that the top-level `id` belongs to. */
  entry?: string
  /** The settings of additional games, keyed by the path of the game file. */
  games?: Record<string, GameSettings>
}

/** Even if every character is percent-encoded or takes 3 bytes, the save directory's name fits in 255 bytes. */
export const MAX_ID_LENGTH = 80

const GAME_KEY_CHECKS: Record<keyof GameSettings, Validator> = {
  id: checkId,
  name: checkNonEmptyString,
  version: checkNonEmptyString,
  icon: checkNonEmptyString,
  assets: createArrayValidator(checkNonEmptyString),
  glDriver: (label, value) => checkOneOf(label, value, GL_DRIVER_NAMES),
}

const TOP_LEVEL_KEY_CHECKS: Record<keyof CnaJson, Validator> = {
  $schema: checkNonEmptyString,
  ...GAME_KEY_CHECKS,
  entry: checkNonEmptyString,
  games(label, games) {
    for (const [path, settings] of Object.entries(checkObject(label, games))) {
      checkKeys(settings, GAME_KEY_CHECKS, `${label}[${formatValue(path)}]`)
    }
  },
}

/** Parses and validates the text of a cna.json file. */
export function parseCnaJson(text: string, loadCodec: CodecLoader): CnaJson {
  const config = parseJson(text, loadCodec)
  checkKeys(config, TOP_LEVEL_KEY_CHECKS)
  return config as CnaJson
}

function checkKeys(object: unknown, checks: Record<string, Validator>, parentLabel?: string): void {
  const validKeys = Object.keys(checks)
  for (const [key, value] of Object.entries(checkObject(parentLabel ?? 'the top-level value', object))) {
    const label = parentLabel ? `${parentLabel}.${key}` : key
    if (!validKeys.includes(key)) {
      const suggestion = findClosestName(key.toLowerCase(), validKeys)
      const hint = suggestion ? `Did you mean "${suggestion}"?` : `The keys are ${validKeys.join(', ')}.`
      throw new ArgumentException(`unknown key "${label}". ${hint}`)
    }
    checks[key](label, value as never)
  }
}

function checkNonEmptyString(label: string, value: unknown): string {
  const text = checkString(label, value)
  if (text.trim() === '') throw new ArgumentException(`${label} must not be empty`)
  return text
}

function checkId(label: string, value: unknown): void {
  const { length } = checkNonEmptyString(label, value)
  if (length > MAX_ID_LENGTH) {
    throw new ArgumentException(`${label} must have at most ${MAX_ID_LENGTH} characters, not ${length}`)
  }
}
