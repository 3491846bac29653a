import { checkString } from '../core/checks.ts'
import { ArgumentException } from '../core/errors.ts'
import { RESERVED_DEVICE_NAME, TEMPORARY_PREFIX } from '../core/fileNames.ts'
import { formatValue } from '../core/formatValue.ts'

// Windows' rules apply on every OS, so that save file names are portable.
const FORBIDDEN_CHARACTERS = /[\p{Cc}<>:"|?*]|[. ]$/u
const MAX_SEGMENT_BYTES = 255

/** Splits `name` into path segments. Throws `ArgumentException` if `name` is not a valid save file name. */
export function splitSaveName(methodName: string, name: string): string[] {
  const createError = (reason: string) => new ArgumentException(`${methodName}: ${formatValue(name)} ${reason}`)
  if (/^([/\\]|[a-z]:)/i.test(checkWellFormed(`${methodName}: name`, name))) {
    throw createError('is an absolute path. Pass a path relative to the container.')
  }
  const segments = name.split(/[/\\]/).filter((segment) => segment !== '' && segment !== '.')
  if (segments.length === 0) throw createError('has no path segments')
  for (const segment of segments) {
    if (segment === '..') throw createError("contains '..', which could escape the container")
    if (FORBIDDEN_CHARACTERS.test(segment)) {
      throw createError('must not end in a dot or a space, or contain control characters or < > : " | ? *')
    }
    if (RESERVED_DEVICE_NAME.test(segment) || segment.startsWith(TEMPORARY_PREFIX)) {
      throw createError(`contains the reserved name ${formatValue(segment)}`)
    }
    if (new TextEncoder().encode(segment).length > MAX_SEGMENT_BYTES) {
      throw createError(`has a segment longer than ${MAX_SEGMENT_BYTES} bytes`)
    }
  }
  return segments
}

/** Checks that `text` is a string that UTF-8 can encode. An encoder would replace a lone surrogate with U+FFFD. */
export function checkWellFormed(label: string, text: string): string {
  const index = checkString(label, text).search(/\p{Surrogate}/u)
  if (index < 0) return text
  throw new ArgumentException(
    `${label} has a lone surrogate at index ${index}, which UTF-8 cannot encode. Use toWellFormed() to replace it.`,
  )
}
