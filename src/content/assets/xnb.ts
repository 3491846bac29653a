import { InvalidDataException, NotSupportedException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import { BinaryReader } from '../../formats/BinaryReader.ts'
import {
  formatTypeName,
  getReaderKind,
  parseTypeName,
  readReaderTable,
  type TypeName,
} from '../../formats/xnb/typeNames.ts'
import { Color } from '../../math/Color.ts'
import { Matrix } from '../../math/Matrix.ts'
import { Quaternion } from '../../math/Quaternion.ts'
import { Vector2 } from '../../math/Vector2.ts'
import { Vector3 } from '../../math/Vector3.ts'
import { Vector4 } from '../../math/Vector4.ts'
import { type AssetOf, type AssetType, checkAssetInstance } from '../AssetType.ts'
import type { ContentLoader, ContentManager, LoadContext } from '../ContentManager.ts'
import { createDecodeSteps } from '../decoders.ts'
import type { DecodedXnb } from '../decodeXnb.ts'
import { objectReaders, valueReaders } from './data.ts'
import { effectReaders } from './effect.ts'
import { fontReaders } from './font.ts'
import { modelReaders } from './model.ts'
import { songReaders } from './song.ts'
import { soundReaders } from './sound.ts'
import { textureReaders } from './texture.ts'

const MAX_NESTING_DEPTH = 512
const MAX_ARRAY_RANK = 32
/** Each item becomes a JavaScript value, which occupies many times its size in the file. */
const MAX_ITEM_COUNT = 2 ** 24
const BUILT_IN_TYPE = /^(?:System\.|Microsoft\.Xna\.Framework\.(?:\w+\.)?)?(\w+)$/

/** @internal Loads a compiled asset of any type. */
export const xnbLoader: ContentLoader<unknown, DecodedXnb> = {
  extensions: ['.xnb'],
  ...createDecodeSteps('xnb'),
  create: (payload, context) => new ContentReader(payload, context).readAsset(),
}

/** Reads the data of one .xnb file. It is the argument of `ContentTypeReader.read`. */
export class ContentReader extends BinaryReader {
  /** Provides the graphics device and the asset's dependencies, and owns the parts that `unload` disposes. */
  readonly context: LoadContext
  /** @internal Whether the file was built for the Xbox 360, whose texels and samples are big-endian. */
  readonly isXbox: boolean
  /** @internal */
  readonly readers: ContentTypeReaderManager
  /** @internal The decoded pixels of the file's first texture. Cleared when that texture is read. */
  decodedPixels: DecodedXnb['decodedPixels']
  readonly #sharedResourceCount: number
  readonly #fixups: ((sharedResources: unknown[]) => void)[] = []
  #depth = 0

  /** @internal */
  constructor({ bytes, platform, decodedPixels }: DecodedXnb, context: LoadContext) {
    super(bytes)
    this.context = context
    this.isXbox = platform === 'x'
    this.decodedPixels = decodedPixels
    this.readers = new ContentTypeReaderManager(this, context.contentManager.contentRegistry.readers)
    this.#sharedResourceCount = this.read7BitEncodedInt()
  }

  /** The manager that is loading this file. */
  get contentManager(): ContentManager {
    return this.context.contentManager
  }

  /** The name passed to `load`. */
  get assetName(): string {
    return this.context.assetName
  }

  /** @internal Reads the file's main object, and then its shared resources. */
  readAsset(): unknown {
    const asset = this.readObject()
    const sharedResources = this.readMany(this.#sharedResourceCount, () => this.readObject())
    for (const fixup of this.#fixups) fixup(sharedResources)
    return asset
  }

  /** Reads a type header and the value that follows it. The value may be `null`. */
  readObject<T = unknown>(): T
  /** Reads a struct with `reader` and no type header, or any other value as `readObject()` does. */
  readObject<T>(reader: ContentTypeReader<T>, existingInstance?: T): T
  /** C#'s `ReadObject<Type>()`, for which even a struct has a type header. Throws for `null` or another type. */
  readObject<Type extends AssetType>(type: Type): AssetOf<Type>
  readObject(readerOrType?: ContentTypeReader | AssetType, existingInstance?: unknown): unknown {
    if (readerOrType instanceof ContentTypeReader && this.readers.isStructReader(readerOrType))
      return this.#invokeReader(readerOrType, existingInstance)
    const { tableReaders } = this.readers
    const id = this.#readId('reader', tableReaders.length)
    const value = id === 0 ? null : this.#invokeReader(tableReaders[id - 1], existingInstance)
    if (readerOrType && !(readerOrType instanceof ContentTypeReader)) checkAssetInstance(readerOrType, value)
    return value
  }

  /** Reads a value that has no type header, with `reader`. */
  readRawObject<T>(reader: ContentTypeReader<T>, existingInstance?: T): T
  /** Reads a value of the class `type` that has no type header. */
  readRawObject<Type extends AssetType>(type: Type, existingInstance?: AssetOf<Type>): AssetOf<Type>
  readRawObject(readerOrType: ContentTypeReader | AssetType, existingInstance?: unknown): unknown {
    return this.#invokeReader(
      readerOrType instanceof ContentTypeReader ? readerOrType : this.readers.getTypeReader(readerOrType),
      existingInstance,
    )
  }

  /** Reads a shared resource reference. Unless it is null, `fixup` receives the resource at the end of the file. */
  readSharedResource<T = unknown>(fixup: (resource: T) => void): void {
    const id = this.#readId('shared resource', this.#sharedResourceCount)
    if (id > 0) this.#fixups.push((sharedResources) => fixup(sharedResources[id - 1] as T))
  }

  /** Reads the name of another asset and loads it, or returns `null` for an empty name. */
  readExternalReference<Type extends AssetType>(type: Type): AssetOf<Type> | null {
    const name = this.readString()
    return name === '' ? null : this.context.load(type, name)
  }

  /** Reads two floats. */
  readVector2(): Vector2 {
    return new Vector2(this.readSingle(), this.readSingle())
  }

  /** Reads three floats. */
  readVector3(): Vector3 {
    return new Vector3(this.readSingle(), this.readSingle(), this.readSingle())
  }

  /** Reads four floats. */
  readVector4(): Vector4 {
    return new Vector4(this.readVector3(), this.readSingle())
  }

  /** Reads four floats, W last. */
  readQuaternion(): Quaternion {
    return new Quaternion(this.readVector3(), this.readSingle())
  }

  /** Reads 16 floats in row-major order. */
  readMatrix(): Matrix {
    return new Matrix(...(this.readMany(16, () => this.readSingle()) as ConstructorParameters<typeof Matrix>))
  }

  /** Reads four bytes in RGBA order. */
  readColor(): Color {
    return Color.fromPackedValue(this.readUInt32())
  }

  /** Reads an ID from 1 to `count`, or 0 for null. */
  #readId(label: string, count: number): number {
    const id = this.read7BitEncodedInt()
    if (id >= 0 && id <= count) return id
    throw new InvalidDataException(`the data is corrupt: the ${label} ID is ${id}, and the maximum is ${count}`)
  }

  #invokeReader(reader: ContentTypeReader, existingInstance: unknown): unknown {
    if (++this.#depth > MAX_NESTING_DEPTH)
      throw new InvalidDataException(`the objects nest deeper than the limit of ${MAX_NESTING_DEPTH}`)
    const value = this.context.own(reader.read(this, existingInstance))
    this.#depth--
    return value
  }
}

/** Reads one type from .xnb files. Extend it, and pass an instance to `content.registerReader`. */
export abstract class ContentTypeReader<T = unknown> {
  /** The class of the values that `read` returns. `readRawObject` and `getTypeReader` look up a reader by it. */
  readonly targetType: AssetType
  /** The version that the file must specify for this reader. */
  readonly typeVersion: number = 0
  /** Whether `read` populates `existingInstance` instead of creating an instance. */
  readonly canDeserializeIntoExistingObject: boolean = false
  /** The .NET name of the type, if it is a struct: collections store structs without type headers. */
  readonly structName: string | null = null

  constructor(targetType: AssetType = Object) {
    this.targetType = targetType
  }

  /** Called before each file that uses this reader, so that the reader can look up other readers. */
  initialize(_manager: ContentTypeReaderManager): void {}

  /** Reads one value. */
  abstract read(input: ContentReader, existingInstance?: T): T
}

/** @internal Wraps a function as a reader. All built-in readers use it. */
export class FunctionReader extends ContentTypeReader {
  readonly read: (input: ContentReader) => unknown

  constructor(targetType: AssetType, read: (input: ContentReader) => unknown) {
    super(targetType)
    this.read = read
  }
}

const builtInReaders = new Map(
  Object.entries({
    ...valueReaders,
    ...objectReaders,
    ...textureReaders,
    ...fontReaders,
    ...effectReaders,
    ...modelReaders,
    ...soundReaders,
    ...songReaders,
  }).map(([name, [type, read]]) => [name, new FunctionReader(type, read)]),
)
const structReaders = new Set<ContentTypeReader | undefined>(
  Object.keys(valueReaders).map((name) => builtInReaders.get(name)),
)
const polymorphicReader = new FunctionReader(Object, (input) => input.readObject())

/** The readers that one .xnb file can use. */
export class ContentTypeReaderManager {
  /** @internal The readers in the file's table. A type header is a 1-based index into this array. */
  readonly tableReaders: readonly ContentTypeReader[]
  readonly #registeredReaders: ReadonlyMap<string, ContentTypeReader>
  readonly #enumNames: ReadonlySet<string>
  readonly #readerCache = new Map<AssetType | string, ContentTypeReader>()

  /** @internal Reads the reader table at the start of a file. */
  constructor(input: BinaryReader, registeredReaders: ReadonlyMap<string, ContentTypeReader>) {
    const readerTable = readReaderTable(input)
    const names = readerTable.map(({ name }) => name)
    this.#registeredReaders = registeredReaders
    this.#enumNames = new Set(
      names.filter((name) => getReaderKind(name) === 'Enum').flatMap(({ args }) => args.map(formatTypeName)),
    )

    this.tableReaders = names.flatMap((name) => this.#resolveReader(name) ?? [])
    if (this.tableReaders.length < readerTable.length)
      throw createUnregisteredReaderError(names.filter((name) => !this.#resolveReader(name)))
    this.tableReaders.forEach((reader, index) => {
      const { name, version } = readerTable[index]
      if (!(reader instanceof FunctionReader) && version !== reader.typeVersion) {
        throw new InvalidDataException(
          `the file was written for version ${version} of ${formatTypeName(name)}, whose typeVersion is ${reader.typeVersion}`,
        )
      }
      reader.initialize(this)
    })
  }

  /** Returns the reader for a class, or for a .NET type's name such as `'Int32'`. Throws if there is none. */
  getTypeReader(type: AssetType | string): ContentTypeReader {
    const reader = this.#readerCache.get(type) ?? this.#findReader(type)
    this.#readerCache.set(type, reader)
    return reader
  }

  #findReader(type: AssetType | string): ContentTypeReader {
    if (typeof type === 'string') {
      const name = parseTypeName(type)
      const reader =
        this.#findValueReader(name) ?? this.#registeredReaders.get(type) ?? builtInReaders.get(getShortName(name))
      if (reader) return reader
      throw new NotSupportedException(`no reader is registered for the type ${type}`)
    }
    const [customMatches, builtInMatches] = [this.#registeredReaders, builtInReaders].map((readers) =>
      [...readers.values()].filter((reader) => reader.targetType === type),
    )
    if (customMatches.length > 0 || builtInMatches.length === 1) return customMatches[0] ?? builtInMatches[0]
    const advice =
      builtInMatches.length > 1 ? `. Several readers return a ${type.name}: pass the .NET name, such as 'Int32'` : ''
    throw new NotSupportedException(`no unique reader is registered for the type ${type.name}${advice}`)
  }

  /** @internal */
  isStructReader(reader: ContentTypeReader): boolean {
    return reader.structName !== null || structReaders.has(reader)
  }

  /** @internal The reader for a field or element that is declared as `type`. */
  getMemberReader(type: TypeName): ContentTypeReader {
    return this.#findValueReader(type) ?? polymorphicReader
  }

  #findValueReader(type: TypeName): ContentTypeReader | undefined {
    const [fullName, shortName] = [formatTypeName(type), getShortName(type)]
    const customReader = [...this.#registeredReaders.values()].find(({ structName }) => structName === fullName)
    if (customReader) return customReader
    if (this.#enumNames.has(fullName)) return this.#registeredReaders.get(fullName) ?? builtInReaders.get('Int32')
    if (shortName === 'Nullable') return this.#createCollectionReader(shortName, type.args)
    return Object.hasOwn(valueReaders, shortName) ? builtInReaders.get(shortName) : undefined
  }

  #resolveReader(name: TypeName): ContentTypeReader | undefined {
    const kind = getReaderKind(name)
    const customReader = this.#registeredReaders.get(getRegistrationName(name))
    if (customReader) return customReader
    if (kind === 'Enum') return builtInReaders.get('Int32')
    // The base class of every reflected type, which adds no data.
    if (kind === 'Reflective' && name.args[0]?.name === 'System.Object') return builtInReaders.get('Object')
    return builtInReaders.get(kind) ?? this.#createCollectionReader(kind, name.args)
  }

  #createCollectionReader(kind: string, args: readonly TypeName[]): ContentTypeReader | undefined {
    if (!Object.hasOwn(collectionReaders, kind) || args.length !== (kind === 'Dictionary' ? 2 : 1)) return undefined
    const memberReaders = args.map((type) => this.getMemberReader(type))
    return new FunctionReader(Object, (input) => collectionReaders[kind](input, ...memberReaders))
  }
}

function getShortName({ name }: TypeName): string {
  return BUILT_IN_TYPE.exec(name)?.[1] ?? ''
}

function getRegistrationName(reader: TypeName): string {
  const isGenericReader = ['Reflective', 'Enum'].includes(getReaderKind(reader)) && reader.args.length === 1
  return formatTypeName(isGenericReader ? reader.args[0] : reader)
}

function createUnregisteredReaderError(readers: TypeName[]): Error {
  return new NotSupportedException(
    `the file needs readers that are not registered: ${readers.map(formatTypeName).join(', ')}. ` +
      `Call content.registerReader('${getRegistrationName(readers[0])}', reader) first, and likewise for any others`,
  )
}

/** XNA's generic readers, which receive the readers of their type arguments. */
const collectionReaders: Record<string, (input: ContentReader, ...memberReaders: ContentTypeReader[]) => unknown> = {
  Nullable: (input, value) => (input.readBoolean() ? input.readRawObject(value) : null),
  Array: readArray,
  List: readList,
  Dictionary: (input, key, value) =>
    new Map(readItems(input, input.readInt32(), () => [input.readRawObject(key), input.readRawObject(value)] as const)),
  MultiArray: readMultiArray,
}

function readArray(input: ContentReader, itemReader: ContentTypeReader): unknown[] | Uint8Array {
  return itemReader === input.readers.getTypeReader('Byte')
    ? input.readBytes(input.readInt32()).slice()
    : readList(input, itemReader)
}

function readList(input: ContentReader, itemReader: ContentTypeReader): unknown[] {
  return readItems(input, input.readInt32(), () => input.readRawObject(itemReader))
}

/** MonoGame's `T[,]`, as nested arrays. In the file, the first index varies fastest. */
function readMultiArray(input: ContentReader, itemReader: ContentTypeReader): unknown {
  const rank = input.readInt32()
  const dimensionSizes = input.readMany(rank, () => input.readInt32())
  if (rank < 1 || rank > MAX_ARRAY_RANK || dimensionSizes.some((size) => size < 0)) {
    throw new InvalidDataException(
      `the data is corrupt: an array must have 1 to ${MAX_ARRAY_RANK} non-negative dimension sizes, not ${formatValue(dimensionSizes)}`,
    )
  }
  const count = dimensionSizes.reduce((product, size) => product * size)
  const items = readItems(input, count, () => input.readRawObject(itemReader))
  const buildDimension = (depth: number, offset: number, stride: number): unknown =>
    depth === rank
      ? items[offset]
      : Array.from({ length: dimensionSizes[depth] }, (_, index) =>
          buildDimension(depth + 1, offset + index * stride, stride * dimensionSizes[depth]),
        )
  return count === 0 ? [] : buildDimension(0, 0, 1)
}

function readItems<T>(input: ContentReader, count: number, readItem: () => T): T[] {
  if (count > MAX_ITEM_COUNT)
    throw new InvalidDataException(`a collection has ${count} items, and the limit is ${MAX_ITEM_COUNT}`)
  return input.readMany(count, readItem)
}
