import { checkEnum, checkInteger, checkNumber, checkOneOf, checkString } from '../core/checks.ts'
import { ArgumentException } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'
import {
  checkBoolean,
  createArrayValidator,
  createObjectValidator,
  createOptionalValidator,
  type Validator,
} from '../core/validators.ts'
import { Buttons } from './Buttons.ts'
import { GamePadType } from './GamePadType.ts'
import { Keys } from './Keys.ts'
import {
  GAMEPAD_AXES,
  HAT_POSITIONS,
  MAX_JOYSTICK_CONTROLS,
  MOUSE_BUTTONS,
  type PlatformEvent,
} from './PlatformEvent.ts'

const checkKey: Validator = (label, value) => checkEnum(label, value, Keys, 'Keys')
const checkUnsignedInteger: Validator = (label, value) => checkInteger(label, value, 0)
const checkStrings = createArrayValidator(checkString)

const checkNoFields = createObjectValidator({})
const checkPoint = createObjectValidator({ x: checkNumber, y: checkNumber })
const checkKeyFields = createObjectValidator({
  key: checkKey,
  physicalKey: createOptionalValidator(checkKey),
  repeat: createOptionalValidator(checkBoolean),
})
const checkMouseButton = createObjectValidator({ button: (label, value) => checkOneOf(label, value, MOUSE_BUTTONS) })
// The OS may use any 64-bit value as a finger id.
const checkTouch = createObjectValidator({
  id: (label, value) => checkInteger(label, value, -Infinity),
  x: checkNumber,
  y: checkNumber,
})
const checkGamepadButton = createObjectValidator({
  id: checkUnsignedInteger,
  button: (label, value) => checkEnum(label, value, Buttons, 'Buttons'),
})
const checkDescription = createObjectValidator({
  name: checkString,
  hasRumble: checkBoolean,
  type: createOptionalValidator((label, value) => checkEnum(label, value, GamePadType, 'GamePadType')),
  controls: createOptionalValidator(checkUnsignedInteger),
})

const checkControlCount: Validator = (label, value) => checkInteger(label, value, 0, MAX_JOYSTICK_CONTROLS)
const checkControlIndex: Validator = (label, value) => checkInteger(label, value, 0, MAX_JOYSTICK_CONTROLS - 1)
const checkJoystickButton = createObjectValidator({ id: checkUnsignedInteger, button: checkControlIndex })
const checkJoystickDescription = createObjectValidator({
  name: checkString,
  identifier: checkString,
  isGamepad: checkBoolean,
  axisCount: checkControlCount,
  buttonCount: checkControlCount,
  hatCount: checkControlCount,
})

const FIELD_VALIDATORS: Readonly<Record<PlatformEvent['type'], Validator>> = {
  quit: checkNoFields,
  closeRequested: checkNoFields,
  focusGained: checkNoFields,
  focusLost: checkNoFields,
  resized: checkNoFields,
  moved: checkNoFields,
  minimized: checkNoFields,
  restored: checkNoFields,
  displaysChanged: checkNoFields,
  keyDown: checkKeyFields,
  keyUp: checkKeyFields,
  textInput: createObjectValidator({ text: checkString }),
  textEditing: createObjectValidator({ text: checkString, start: checkUnsignedInteger, length: checkUnsignedInteger }),
  mouseMove: checkPoint,
  mouseDelta: checkPoint,
  mouseDown: checkMouseButton,
  mouseUp: checkMouseButton,
  mouseWheel: createObjectValidator({
    x: createOptionalValidator(checkNumber),
    y: createOptionalValidator(checkNumber),
  }),
  touchDown: checkTouch,
  touchMove: checkTouch,
  touchUp: checkTouch,
  gamepadAdded: createObjectValidator({
    id: checkUnsignedInteger,
    description: createOptionalValidator(checkDescription),
  }),
  gamepadRemoved: createObjectValidator({ id: checkUnsignedInteger }),
  gamepadButtonDown: checkGamepadButton,
  gamepadButtonUp: checkGamepadButton,
  gamepadAxis: createObjectValidator({
    id: checkUnsignedInteger,
    axis: (label, value) => checkOneOf(label, value, GAMEPAD_AXES),
    value: (label, value) => checkNumber(label, value, -1, 1),
  }),
  joystickAdded: createObjectValidator({ id: checkUnsignedInteger, description: checkJoystickDescription }),
  joystickRemoved: createObjectValidator({ id: checkUnsignedInteger }),
  joystickButtonDown: checkJoystickButton,
  joystickButtonUp: checkJoystickButton,
  joystickAxis: createObjectValidator({
    id: checkUnsignedInteger,
    axis: checkControlIndex,
    value: (label, value) => checkInteger(label, value, -32_768, 32_767),
  }),
  joystickHat: createObjectValidator({
    id: checkUnsignedInteger,
    hat: checkControlIndex,
    position: (label, value) => checkOneOf(label, value, HAT_POSITIONS),
  }),
  drop: createObjectValidator({
    files: createOptionalValidator(checkStrings),
    texts: createOptionalValidator(checkStrings),
  }),
  willEnterBackground: checkNoFields,
  didEnterForeground: checkNoFields,
  terminating: checkNoFields,
}

/** Validates an `event` from a test or a recording. Error messages start with `label`. */
export function checkEvent(label: string, event: PlatformEvent): void {
  if (typeof event !== 'object' || event === null) {
    throw new ArgumentException(`${label} takes an event such as { type: 'quit' }, not ${formatValue(event)}`)
  }
  const { type, ...fields } = event
  checkOneOf(`${label}: type`, type, Object.keys(FIELD_VALIDATORS))
  FIELD_VALIDATORS[type](`${label}: ${type}`, fields as never)
  if (event.type === 'textEditing') {
    checkInteger(`${label}: textEditing.start + length`, event.start + event.length, 0, event.text.length)
  }
  if (event.type === 'gamepadAxis' && event.axis.endsWith('Trigger')) {
    checkNumber(`${label}: the value of ${event.axis}`, event.value, 0, 1)
  }
}
