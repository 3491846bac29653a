import { checkInteger } from '../../core/checks.ts'
import type { Keys } from '../../platform/Keys.ts'
import { KeyState } from '../enums.ts'

/** A snapshot of the keyboard. Immutable, so it is safe to store for the next update. */
export class KeyboardState {
  private readonly keys: readonly Keys[]

  /** Creates a state in which only `keys` are down. */
  constructor(...keys: Keys[])
  /** Creates a state in which only `keys` are down. */
  constructor(keys: readonly Keys[])
  constructor(...keys: (Keys | readonly Keys[])[]) {
    this.keys = [...new Set(keys.flat())].map((key) => checkKey('new KeyboardState: key', key)).sort((a, b) => a - b)
    Object.freeze(this)
  }

  /** Whether `key` is down. */
  isKeyDown(key: Keys): boolean {
    return this.keys.includes(checkKey('KeyboardState.isKeyDown: key', key))
  }

  /** Whether `key` is up. */
  isKeyUp(key: Keys): boolean {
    return !this.keys.includes(checkKey('KeyboardState.isKeyUp: key', key))
  }

  /** The state of `key`: XNA's indexer. */
  get(key: Keys): KeyState {
    return this.keys.includes(checkKey('KeyboardState.get: key', key)) ? KeyState.Down : KeyState.Up
  }

  /** A new array of the keys that are down, in ascending numeric order. */
  getPressedKeys(): Keys[] {
    return [...this.keys]
  }

  /** Whether `other` has the same keys down. */
  equals(other: unknown): boolean {
    return (
      other instanceof KeyboardState &&
      other.keys.length === this.keys.length &&
      other.keys.every((key, index) => key === this.keys[index])
    )
  }
}

/** Accepts 0 to 255, because XNA games iterate over all 256 values. Rejects a misspelled member such as `Keys.left`. */
export function checkKey(label: string, key: Keys): Keys {
  return (key & 255) === key ? key : checkInteger(`${label} (a member of Keys)`, key, 0, 255)
}
