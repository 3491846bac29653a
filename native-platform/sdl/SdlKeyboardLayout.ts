import { Keys } from '../../src/platform/Keys.ts'
import { PHYSICAL_KEYS } from './scancodes.ts'

const PUNCTUATION_KEYS: Readonly<Record<string, Keys | undefined>> = {
  ';': Keys.OemSemicolon,
  '=': Keys.OemPlus,
  '+': Keys.OemPlus,
  ',': Keys.OemComma,
  '-': Keys.OemMinus,
  '.': Keys.OemPeriod,
  '/': Keys.OemQuestion,
  '`': Keys.OemTilde,
  '[': Keys.OemOpenBrackets,
  '\\': Keys.OemPipe,
  ']': Keys.OemCloseBrackets,
  "'": Keys.OemQuotes,
}
const OEM_KEYS = [...new Set(Object.values(PUNCTUATION_KEYS)), Keys.OemBackslash, Keys.Oem8]

/** Keys that users commonly remap, mostly onto Caps Lock, by SDL key name. */
const REMAPPABLE_KEYS: Readonly<Record<string, Keys | undefined>> = {
  Escape: Keys.Escape,
  Backspace: Keys.Back,
  CapsLock: Keys.CapsLock,
  'Left Ctrl': Keys.LeftControl,
  'Right Ctrl': Keys.RightControl,
}

/** The second scancode for the key beside Enter. No keyboard has both. */
const SCANCODE_NON_US_HASH = 50
const SCANCODE_BACKSLASH = 49

/**
 * Maps scancodes to `Keys` by the user's layout, as Windows does for XNA. Latin letters and US punctuation map by
 * character. The digit row, other characters and all keys of a non-Latin layout map by scancode.
 */
export class SdlKeyboardLayout {
  readonly #getKeyName: (scancode: number) => string
  #characterKeys: Map<number, Keys> | undefined

  constructor(getKeyName: (scancode: number) => string) {
    this.#getKeyName = getKeyName
  }

  getKey(scancode: number): Keys {
    this.#characterKeys ??= this.#readCharacterKeys()
    return (
      this.#characterKeys.get(scancode === SCANCODE_NON_US_HASH ? SCANCODE_BACKSLASH : scancode) ??
      REMAPPABLE_KEYS[this.#getKeyName(scancode)] ??
      PHYSICAL_KEYS.get(scancode) ??
      Keys.None
    )
  }

  /** Clears the cached mapping after a layout change. */
  invalidateCache(): void {
    this.#characterKeys = undefined
  }

  /** Assigns a unique `Keys` value to the scancode of every letter and punctuation key. */
  #readCharacterKeys(): Map<number, Keys> {
    const candidates = [...PHYSICAL_KEYS]
      .filter(([scancode, key]) => scancode !== SCANCODE_NON_US_HASH && (isLetter(key) || OEM_KEYS.includes(key)))
      .map(([scancode, physicalKey]) => ({
        scancode,
        physicalKey,
        layoutKey: findKeyForCharacter(this.#getKeyName(scancode)),
      }))
    const isLatin = candidates.some(({ layoutKey }) => layoutKey !== undefined && isLetter(layoutKey))
    const keys = new Map<number, Keys>()
    const assignedKeys = new Set<Keys>()
    const tryAssignKey = (scancode: number, key: Keys | undefined) => {
      if (key === undefined || keys.has(scancode) || assignedKeys.has(key)) return
      keys.set(scancode, key)
      assignedKeys.add(key)
    }
    if (isLatin) for (const { scancode, layoutKey } of candidates) tryAssignKey(scancode, layoutKey)
    for (const { scancode, physicalKey } of candidates) tryAssignKey(scancode, physicalKey)
    for (const { scancode } of candidates) for (const fallbackKey of OEM_KEYS) tryAssignKey(scancode, fallbackKey)
    return keys
  }
}

function isLetter(key: Keys): boolean {
  return key >= Keys.A && key <= Keys.Z
}

function findKeyForCharacter(character: string): Keys | undefined {
  return /^[A-Z]$/.test(character) ? character.charCodeAt(0) : PUNCTUATION_KEYS[character]
}
