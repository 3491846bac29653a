import type * as ParseXml from '@rgrove/parse-xml'
import { getErrorMessage, InvalidDataException, NotSupportedException } from '../core/errors.ts'
import type { CodecLoader } from '../platform/Codecs.ts'
import { startsWith } from './binary.ts'
import { throwIfOtherFormat } from './identifyFormat.ts'

const ADVICE = 'Save the file as UTF-8'

/** Decodes UTF-8, or UTF-16 with a byte-order mark. The byte-order mark is removed. */
export function decodeText(bytes: Uint8Array): string {
  if (startsWith(bytes, '\xff\xfe\0\0') || startsWith(bytes, '\0\0\xfe\xff')) {
    throw new NotSupportedException(`the text is UTF-32. ${ADVICE}`)
  }
  // ASCII characters in UTF-16 are valid UTF-8, so the decoder would accept them with a NUL after each.
  if (/^(?:[\t-~]\0){4}|^(?:\0[\t-~]){4}/.test(String.fromCharCode(...bytes.subarray(0, 8)))) {
    throw new NotSupportedException(`the text is UTF-16 without a byte-order mark. ${ADVICE}`)
  }
  const encoding = startsWith(bytes, '\xff\xfe') ? 'utf-16le' : startsWith(bytes, '\xfe\xff') ? 'utf-16be' : 'utf-8'
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes)
  } catch (cause) {
    if (!(cause instanceof TypeError)) throw cause
    if (encoding !== 'utf-8') throw new InvalidDataException(`the text is not valid ${encoding.toUpperCase()}`)
    if (bytes.includes(0)) throwIfOtherFormat(bytes, 'text')
    const lineNumber = new TextDecoder().decode(bytes).split('\ufffd', 1)[0].split('\n').length
    throw new NotSupportedException(
      `the file is not UTF-8 at line ${lineNumber}: the encoding is a code page such as Windows-1252, or binary. ${ADVICE}`,
    )
  }
}

export type XmlElement = ParseXml.XmlElement

export function getChildElements(parent: XmlElement): XmlElement[] {
  return parent.children.filter((node): node is XmlElement => node.type === 'element')
}

/** Returns the descendants of `parent` whose tag is `name`, in document order. */
export function findElements(parent: XmlElement, name: string): XmlElement[] {
  return getChildElements(parent).flatMap((element) =>
    element.name === name ? [element] : findElements(element, name),
  )
}

/** Parses an XML document and returns its root element. */
export function parseXmlRoot(text: string, loadCodec: CodecLoader): XmlElement {
  const { parseXml } = loadCodec('xml')
  try {
    return parseXml(text.trimStart()).root as XmlElement
  } catch (cause) {
    throw new InvalidDataException(`the file is not valid XML: ${getErrorMessage(cause).split('\n')[0]}`, { cause })
  }
}
