import { checkInteger, checkNumber, checkOneOf, checkString } from '../core/checks.ts'
import { ArgumentException } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'
import {
  checkBoolean,
  createArrayValidator,
  createObjectValidator,
  createOptionalValidator,
  type Validator,
} from '../core/validators.ts'
import { ALL_FEATURES } from '../gpu/features.ts'
import { checkEvent } from '../platform/checkEvent.ts'
import { type InputChannel, MAX_ELAPSED_TICKS, type RecordingEntry, type RecordingStart } from './recording.ts'
import type { RecordedSaveOutcome } from './saves/saveCalls.ts'
import { checkVersion1Saves } from './saves/version1Saves.ts'

// A recording is untrusted input: a valid checksum does not make its contents valid.

const createIntegerValidator =
  (min: number, max?: number): Validator =>
  (label, value) =>
    checkInteger(label, value, min, max)
const checkDimension = createIntegerValidator(0, 32_767)
const checkSize = createObjectValidator({ width: checkDimension, height: checkDimension })
const checkStrings = createArrayValidator(checkString)
const checkEvents = createArrayValidator(checkEvent)

const checkDisplay = createObjectValidator({
  name: checkString,
  width: checkDimension,
  height: checkDimension,
  refreshRate: (label, value) => value === 0 || checkNumber(label, value, 1, 10_000),
  modes: createArrayValidator(checkSize),
})

const checkDisplays: Validator = (label, value: never[]) => {
  createArrayValidator(checkDisplay)(label, value as never)
  checkInteger(`${label}.length`, value.length, 1)
}

const START_VALIDATORS: Readonly<Record<string, Validator>> = {
  runtime: checkString,
  seed: createIntegerValidator(-(2 ** 31), 2 ** 31 - 1),
  parameters: checkStrings,
  dev: checkBoolean,
  locales: checkStrings,
  displays: checkDisplays,
  touchScreen: checkBoolean,
}

const checkUndefined: Validator = (label, value) => checkOneOf(label, value, [undefined])

/** The validator of a `saveOutcome`'s `value`, by `ISaveStore` method. */
const SAVE_VALUE_VALIDATORS: Readonly<Record<string, Validator>> = {
  getSpace: (label, value) => checkNumber(label, value, 0),
  hasEntry: checkBoolean,
  listEntries: checkStrings,
  readFile: checkString,
  openContainer: checkUndefined,
  deleteContainer: checkUndefined,
  writeFile: checkUndefined,
  createDirectory: checkUndefined,
  deleteEntry: checkUndefined,
}
const checkSaveOutcomeFields = createObjectValidator({
  call: checkStrings,
  index: createIntegerValidator(0),
  value: () => {},
  error: createOptionalValidator(
    createObjectValidator({ code: createOptionalValidator(checkString), message: checkString }),
  ),
})

function checkSaveOutcome(label: string, outcome: RecordedSaveOutcome): void {
  checkSaveOutcomeFields(label, outcome as never)
  const method = checkOneOf(`${label}.call[0]`, outcome.call[0], Object.keys(SAVE_VALUE_VALIDATORS))
  const checkValue = outcome.error ? checkUndefined : SAVE_VALUE_VALIDATORS[method]
  checkValue(`${label}.value`, outcome.value as never)
}

const CHANNEL_VALIDATORS: Readonly<Record<InputChannel, Validator>> = {
  events: checkEvents,
  gamepads: checkEvents,
  joysticks: checkEvents,
  displays: checkDisplays,
  window: createObjectValidator({ clientSize: checkSize, pixelSize: checkSize, displayName: checkString }),
  clipboard: checkString,
  relativeMouse: checkBoolean,
  rumble: checkBoolean,
  shaders: checkBoolean,
  missingFeatures: createArrayValidator((label, value) => checkOneOf(label, value, ALL_FEATURES)),
  context: createArrayValidator((label, value) => checkOneOf(label, value, ['lost', 'recreated'])),
  pixelCount: createIntegerValidator(0),
  loaded: createIntegerValidator(1),
  saveEntry: createObjectValidator({
    path: checkString,
    type: (label, value) => checkOneOf(label, value, ['file', 'directory']),
    contents: createOptionalValidator(checkString),
  }),
  saveOutcome: checkSaveOutcome,
  check: (label, value: never[]) => {
    createArrayValidator(createIntegerValidator(0))(label, value as never)
    checkInteger(`${label}.length`, value.length, 2, 2)
  },
}
const CHANNEL_NAMES = Object.keys(CHANNEL_VALIDATORS)

export function checkStart(value: unknown, formatVersion: number): RecordingStart {
  const fields = formatVersion === 1 ? { ...START_VALIDATORS, saves: checkVersion1Saves } : START_VALIDATORS
  createObjectValidator(fields)('start', value as never)
  return value as RecordingStart
}

export function checkEntry(value: unknown): RecordingEntry {
  if (typeof value === 'number') return checkInteger("a frame's elapsed time", value, 0, MAX_ELAPSED_TICKS)
  if (!Array.isArray(value) || value.length !== 2) {
    throw new ArgumentException(`an entry must be a number or [channel, value], not ${formatValue(value)}`)
  }
  const channel = checkOneOf('the channel', value[0], CHANNEL_NAMES) as InputChannel
  CHANNEL_VALIDATORS[channel](channel, value[1] as never)
  return value as unknown as RecordingEntry
}
