import { InvalidDataException } from '../../core/errors.ts'
import type { CodecLoader } from '../../platform/Codecs.ts'
import { throwIfOtherFormat } from '../identifyFormat.ts'
import { decodeText } from '../text.ts'

const MAX_EXCERPT_LENGTH = 24

/** Keyed by the name of jsonc-parser's error code. */
const ERROR_DESCRIPTIONS: Record<string, string | undefined> = {
  PropertyNameExpected: 'expected a property name in double quotes',
  ValueExpected: 'expected a value',
  ColonExpected: 'expected a colon',
  CommaExpected: 'expected a comma',
  CloseBraceExpected: 'expected a closing brace',
  CloseBracketExpected: 'expected a closing bracket',
  EndOfFileExpected: 'expected the end of the text',
  InvalidCommentToken: 'comments are not allowed',
  UnexpectedEndOfComment: 'comments are not allowed',
  UnexpectedEndOfString: 'unterminated string',
  UnexpectedEndOfNumber: 'incomplete number',
  InvalidNumberFormat: 'invalid number',
  InvalidUnicode: 'invalid \\u escape in a string',
  InvalidEscapeCharacter: 'invalid backslash escape in a string',
  InvalidCharacter: 'unescaped control character in a string',
}

/**
 * Parses strict JSON, after an optional byte-order mark.
 * @throws InvalidDataException with the 1-based line and column of the token that contains the first syntax error.
 */
export function parseJson(text: string, loadCodec: CodecLoader): unknown {
  const json = text.replace(/^\ufeff/, '')
  try {
    return JSON.parse(json)
  } catch (cause) {
    const { offset, length, description } = findSyntaxError(json, loadCodec)
    const lines = json.slice(0, offset).split(/\r\n?|\n/)
    const position = `line ${lines.length}, column ${lines[lines.length - 1].length + 1}`
    const token = JSON.stringify(json.slice(offset, offset + Math.min(length, MAX_EXCERPT_LENGTH)))
    const foundText = offset < json.length ? token : 'the end of the text'
    throw new InvalidDataException(`the text is not valid JSON at ${position}: ${description} (found ${foundText})`, {
      cause,
    })
  }
}

/** The messages of `JSON.parse` differ between engines, and many have no position. */
function findSyntaxError(
  json: string,
  loadCodec: CodecLoader,
): { offset: number; length: number; description: string } {
  const { visit, printParseErrorCode } = loadCodec('json')
  // The parser is recursive. The initial `result` is returned if the stack overflows before the error is found.
  let result = { offset: 0, length: 1, description: 'syntax error in or after this deeply nested value' }
  const trackNesting = (offset: number) => {
    result.offset = offset
  }
  try {
    visit(
      json,
      {
        onArrayBegin: trackNesting,
        onObjectBegin: trackNesting,
        onError(code, offset, length) {
          result = { offset, length, description: ERROR_DESCRIPTIONS[printParseErrorCode(code)] ?? 'unexpected token' }
          throw new SyntaxError(result.description)
        },
      },
      { disallowComments: true },
    )
  } catch {
    // Throwing is the only way to stop the parser at the first error.
  }
  return result
}

/**
 * Parses the bytes of a JSON file. If `bytes` has another known format, the error names that format instead.
 * @param expectedFormat The format that the caller expects, such as `'a glTF model'`.
 */
export function parseJsonFile(bytes: Uint8Array, expectedFormat: string, loadCodec: CodecLoader): unknown {
  try {
    return parseJson(decodeText(bytes), loadCodec)
  } catch (error) {
    throwIfOtherFormat(bytes, expectedFormat)
    throw error
  }
}
