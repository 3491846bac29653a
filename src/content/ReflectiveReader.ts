import { ArgumentException } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'
import { type ContentReader, ContentTypeReader } from './assets/xnb.ts'

/** C#'s keywords for the .NET types. */
const TYPE_NAMES_BY_KEYWORD = new Map(
  Object.entries({
    bool: 'Boolean',
    byte: 'Byte',
    sbyte: 'SByte',
    char: 'Char',
    short: 'Int16',
    ushort: 'UInt16',
    int: 'Int32',
    uint: 'UInt32',
    long: 'Int64',
    ulong: 'UInt64',
    float: 'Single',
    double: 'Double',
    decimal: 'Decimal',
    string: 'String',
    object: 'Object',
  }),
)

/** Reads a type that the content pipeline serialized by reflection, from a list of its members. */
export class ReflectiveReader<T extends object> extends ContentTypeReader<T> {
  override readonly canDeserializeIntoExistingObject = true
  override readonly structName: string | null
  readonly #type: new () => T
  readonly #members: [name: keyof T, type: string][]

  /**
   * `members` maps each member to its C# type, in serialization order: base class members, then public properties, then
   * public fields. A struct is specified by name (`'int'`, `'Vector2?'`, `'MyGame.Tile'`), an enum as `'int'`, a shared
   * resource as `'shared'`, and any class, array or collection as `'object'`. If `type` is itself a struct, pass its
   * .NET name as `structName`.
   */
  constructor(type: new () => T, members: { readonly [Name in keyof T]?: string }, structName: string | null = null) {
    super(type)
    this.#type = type
    this.#members = Object.entries(members) as [keyof T, string][]
    this.structName = structName
    const invalidMember = this.#members.find(([, typeName]) => typeof typeName !== 'string')
    if (invalidMember)
      throw new ArgumentException(
        `new ReflectiveReader: members.${String(invalidMember[0])} must be a C# type name such as 'int', not ${formatValue(invalidMember[1])}`,
      )
  }

  /** Reads the members into `target`, or into a new instance. */
  read(input: ContentReader, target: T = new this.#type()): T {
    for (const [name, type] of this.#members) {
      const assignMember = (value: unknown) => {
        target[name] = value as T[keyof T]
      }
      if (type === 'shared') input.readSharedResource(assignMember)
      else assignMember(readMember(input, type))
    }
    return target
  }
}

function readMember(input: ContentReader, type: string): unknown {
  if (type.endsWith('?')) return input.readBoolean() ? readMember(input, type.slice(0, -1)) : null
  return input.readObject(input.readers.getTypeReader(TYPE_NAMES_BY_KEYWORD.get(type) ?? type))
}
