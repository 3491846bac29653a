import { InvalidDataException } from '../../core/errors.ts'
import type { BinaryReader } from '../BinaryReader.ts'

/** A .NET type name without its assemblies. */
export interface TypeName {
  /** With its namespace and without its arity: `System.Collections.Generic.List`. An array is `[]`, `[,]` and so on. */
  readonly name: string
  /** The generic arguments, or an array's element type. */
  readonly args: readonly TypeName[]
}

const MAX_TYPE_NAME_LENGTH = 4096

/** Parses a name such as ``Outer`1[[Inner[], Assembly]], Assembly, Version=1.0``, with optional assembly qualifiers. */
export function parseTypeName(text: string): TypeName {
  if (text.length > MAX_TYPE_NAME_LENGTH) {
    throw new InvalidDataException(
      `a type name has ${text.length} characters, and the limit is ${MAX_TYPE_NAME_LENGTH}`,
    )
  }
  let remainingText = text
  const consumeToken = (pattern: RegExp): string => {
    const token = pattern.exec(remainingText)?.[0] ?? ''
    remainingText = remainingText.slice(token.length).trimStart()
    return token
  }
  const consumeClosingBracket = (): void => {
    if (!consumeToken(/^\]/)) throw new InvalidDataException(`the brackets of the type name "${text}" do not match`)
  }
  const parseArgument = (): TypeName => {
    if (!consumeToken(/^\[/)) return parseType()
    const type = parseType()
    consumeToken(/^[^\]]*/)
    consumeClosingBracket()
    return type
  }
  const parseType = (): TypeName => {
    const name = consumeToken(/^[^[\],]*/).replace(/`\d+/g, '')
    const args: TypeName[] = []
    if (consumeToken(/^\[(?![,\]])/)) {
      do args.push(parseArgument())
      while (consumeToken(/^,/))
      consumeClosingBracket()
    }
    let type: TypeName = { name: name.trim(), args }
    for (let rank = consumeToken(/^\[,*\]/); rank; rank = consumeToken(/^\[,*\]/)) type = { name: rank, args: [type] }
    return type
  }
  return parseType()
}

/** Formats a type name in C# syntax: `System.Collections.Generic.List<System.Int32[]>`. */
export function formatTypeName({ name, args }: TypeName): string {
  if (name.startsWith('[')) return formatTypeName(args[0]) + name
  return args.length > 0 ? `${name}<${args.map(formatTypeName).join(', ')}>` : name
}

const MAX_READERS = 4096
const BUILT_IN_READER = /^Microsoft\.Xna\.Framework\.Content\.(\w+)Reader$/

/** Reads the list of readers that an .xnb file's payload starts with. */
export function readReaderTable(input: BinaryReader): { name: TypeName; version: number }[] {
  const count = input.read7BitEncodedInt()
  if (count > MAX_READERS)
    throw new InvalidDataException(`the file lists ${count} readers, and the limit is ${MAX_READERS}`)
  return input.readMany(count, () => ({ name: parseTypeName(input.readString()), version: input.readInt32() }))
}

/** Returns the prefix of a built-in reader's name, such as `List` for ListReader, or `''` for a custom reader. */
export function getReaderKind({ name }: TypeName): string {
  return BUILT_IN_READER.exec(name)?.[1] ?? ''
}
