import { InvalidDataException, NotSupportedException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import type { CodecLoader } from '../../platform/Codecs.ts'
import { AllocationBudget } from '../AllocationBudget.ts'
import { BinaryReader } from '../BinaryReader.ts'
import { startsWith } from '../binary.ts'
import { parseJsonFile } from '../json/parseJson.ts'
import type { GltfJson } from './GltfJson.ts'

const SUPPORTED_EXTENSIONS =
  /^(KHR_(mesh_quantization|texture_transform|materials_(unlit|pbrSpecularGlossiness))|EXT_(texture_webp|mesh_gpu_instancing))$/
/** Lights, and materials beyond their base colour, can be skipped even if the file requires them. */
const SKIPPABLE_EXTENSIONS = /^KHR_(lights_punctual|materials_\w+)$/
const METADATA_EXTENSIONS = /^KHR_xmp/
/** Extensions that store compressed data. Unless a file requires the extension, it also has a core-format fallback. */
const COMPRESSION_NAMES: Record<string, string | undefined> = {
  KHR_draco_mesh_compression: 'Draco compression',
  EXT_meshopt_compression: 'meshopt compression',
  KHR_meshopt_compression: 'meshopt compression',
  KHR_texture_basisu: 'KTX2 textures with Basis Universal compression',
  EXT_texture_avif: 'AVIF textures',
  MSFT_texture_dds: 'DDS textures',
}
const BINARY_CHUNK_TYPE = 0x004e4942

type ListName =
  | 'scenes'
  | 'nodes'
  | 'meshes'
  | 'skins'
  | 'materials'
  | 'textures'
  | 'samplers'
  | 'images'
  | 'accessors'
  | 'bufferViews'
  | 'buffers'

/** A .gltf or .glb file: its JSON, and the buffers and images that the JSON references. */
export class GltfFile {
  readonly json: GltfJson
  readonly budget = new AllocationBudget('the model')
  /** Descriptions of the data that is not loaded. */
  readonly skippedData = new Set<string>()
  readonly loadCodec: CodecLoader
  readonly #readSibling: (name: string) => Uint8Array
  readonly #buffers = new Map<number, Uint8Array>()
  readonly #bytesByUri = new Map<string, Uint8Array>()
  readonly #siblings = new Set<Uint8Array>()

  /** @param readSibling Returns the same array for every name of one file. */
  constructor(bytes: Uint8Array, readSibling: (name: string) => Uint8Array, loadCodec: CodecLoader) {
    this.loadCodec = loadCodec
    this.#readSibling = readSibling
    this.budget.addInputBytes(bytes.length)
    this.json = parseJsonFile(
      startsWith(bytes, 'glTF') ? this.#unpackGlb(bytes) : bytes,
      'a glTF model',
      loadCodec,
    ) as GltfJson
    checkVersion(this.json?.asset?.version)
    const { extensionsRequired = [], extensionsUsed = [] } = this.json
    const unsupportedExtensions = extensionsRequired.filter(
      (name) =>
        ![SUPPORTED_EXTENSIONS, SKIPPABLE_EXTENSIONS, METADATA_EXTENSIONS].some((pattern) => pattern.test(name)),
    )
    if (unsupportedExtensions.length > 0) throw createExtensionError(unsupportedExtensions)
    for (const name of [...extensionsUsed, ...extensionsRequired]) {
      const isLossless = SUPPORTED_EXTENSIONS.test(name) || METADATA_EXTENSIONS.test(name) || COMPRESSION_NAMES[name]
      if (!isLossless) this.skippedData.add(`the extension ${name}`)
    }
  }

  /** Returns `json[list][index]`, and throws if that entry does not exist. */
  getItem<Name extends ListName>(listName: Name, index: number | undefined): NonNullable<GltfJson[Name]>[number] {
    const item = typeof index === 'number' ? this.json[listName]?.[index] : undefined
    if (item) return item
    throw createCorruptModelError(`${listName}[${formatValue(index)}] is referenced but does not exist`)
  }

  getBufferView(index: number | undefined): Uint8Array {
    const { buffer, byteOffset = 0, byteLength, extensions } = this.getItem('bufferViews', index)
    const { uri } = this.getItem('buffers', buffer)
    if (uri === undefined && !this.#buffers.has(buffer)) throwIfCompressed(extensions)
    const bytes = this.#buffers.get(buffer) ?? this.readUri(uri)
    this.#buffers.set(buffer, bytes)
    const end = byteOffset + byteLength
    if (byteOffset >= 0 && end <= bytes.length) return bytes.subarray(byteOffset, end)
    throw createCorruptModelError(`bufferViews[${index}] ends at byte ${end} of a buffer with ${bytes.length}`)
  }

  /** Returns the bytes of a data URI, or of a path relative to the model's directory. */
  readUri(uri: string | undefined): Uint8Array {
    if (typeof uri !== 'string')
      throw createCorruptModelError(`the uri of a buffer must be a string, not ${formatValue(uri)}`)
    const bytes =
      this.#bytesByUri.get(uri) ?? (/^data:/i.test(uri) ? decodeDataUri(uri, this.loadCodec) : this.#readFile(uri))
    this.#bytesByUri.set(uri, bytes)
    return bytes
  }

  #readFile(uri: string): Uint8Array {
    const name = decodePercentEscapes(uri)
    // Two slashes start a network share on Windows.
    if (/^([a-z][a-z\d+.-]+:|[/\\]{2})/i.test(name)) {
      throw new NotSupportedException(
        `the model refers to ${formatValue(uri)}, and remote URIs are not fetched. Copy that file to the model's directory`,
      )
    }
    const bytes = this.#readSibling(name)
    if (!this.#siblings.has(bytes)) this.budget.addInputBytes(bytes.length)
    this.#siblings.add(bytes)
    return bytes
  }

  /** Returns a GLB's JSON, and stores its binary chunk as buffer 0. */
  #unpackGlb(bytes: Uint8Array): Uint8Array {
    const header = new BinaryReader(bytes.subarray(4))
    checkVersion(`${header.readUInt32()}.0`)
    const reader = new BinaryReader(header.readBytes(header.readUInt32() - 12))
    const readChunk = () => {
      const length = reader.readUInt32()
      return { type: reader.readUInt32(), data: reader.readBytes(length) }
    }
    const json = readChunk().data
    const secondChunk = reader.remaining >= 8 ? readChunk() : undefined
    if (secondChunk?.type === BINARY_CHUNK_TYPE) this.#buffers.set(0, secondChunk.data)
    return json
  }
}

export function createCorruptModelError(reason: string): Error {
  return new InvalidDataException(`the model is truncated or corrupt: ${reason}`)
}

/** For an object that lacks its core data: throws if one of its `extensions` stores that data in another encoding. */
export function throwIfCompressed(extensions: object = {}): void {
  const names = Object.keys(extensions).filter((name) => COMPRESSION_NAMES[name])
  if (names.length > 0) throw createExtensionError(names)
}

/** Checks that the property `name` is `count` finite numbers. */
export function checkNumberArray(name: string, value: number[], count: number): number[] {
  if (Array.isArray(value) && value.length === count && value.every(Number.isFinite)) return value
  throw createCorruptModelError(`${name} must be ${count} numbers, not ${formatValue(value)}`)
}

function createExtensionError(names: readonly string[]): Error {
  const descriptions = names.map((name) => (COMPRESSION_NAMES[name] ? `${name} (${COMPRESSION_NAMES[name]})` : name))
  return new NotSupportedException(
    `the model needs ${descriptions.join(' and ')}, which is not supported. Export it without that extension`,
  )
}

function checkVersion(version: string | undefined): void {
  if (version === undefined) throw new InvalidDataException('the file is JSON, but not glTF: asset.version is absent')
  if (!/^2\b/.test(String(version)))
    throw new NotSupportedException(`the file is glTF ${version}. Export it as glTF 2.0`)
}

function decodeDataUri(uri: string, loadCodec: CodecLoader): Uint8Array {
  if (!/^data:[^,]*;base64,/i.test(uri)) {
    throw new NotSupportedException('the model has a percent-encoded data URI, and only base64 is supported')
  }
  return loadCodec('base64').decode(uri.slice(uri.indexOf(',') + 1))
}

/** Some exporters write file names unescaped, so an invalid escape is left unchanged. */
function decodePercentEscapes(uri: string): string {
  return uri.replace(/(%[\da-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes)
    } catch {
      return escapes
    }
  })
}

/** The approximate size in memory of the objects that a `Model` creates per item, for the allocation budget. */
export const OBJECT_BYTES = { node: 1024, joint: 512, part: 128, geometry: 2048, effect: 16_384 }
