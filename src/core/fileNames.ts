/** The name prefix of the temporary file of an atomic write. */
export const TEMPORARY_PREFIX = '.saving-'

/** The device names that Windows reserves, with or without an extension. */
export const RESERVED_DEVICE_NAME = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)/i

/** Percent-encodes `text` injectively, as one file name that is valid on every OS and has no leading dot. */
export function escapeFileName(text: string): string {
  const encodeCharacter = (character: string) => `%${character.charCodeAt(0).toString(16).padStart(2, '0')}`
  const name = text.replace(/[\p{Cc}<>:"|?*/\\%]|^[. ]|[. ]$/gu, encodeCharacter)
  return RESERVED_DEVICE_NAME.test(name) ? name.replace(/^./, encodeCharacter) : name
}
