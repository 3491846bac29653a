import type { Bitmap } from '../../core/imageTypes.ts'
import { decodeNamedImage } from '../image/decodeImage.ts'
import { generateMipChain, premultiply } from '../image/pixels.ts'
import { checkNumberArray, type GltfFile, OBJECT_BYTES, throwIfCompressed } from './GltfFile.ts'
import type { GltfMaterial, GltfTextureTransform } from './GltfJson.ts'
import type { MaterialData } from './ModelData.ts'

const [GL_NEAREST, GL_REPEAT] = [9728, 10_497]
/** One image may be used opaque, blended and with two alpha cutoffs before its copies count against the budget. */
const MAX_UNBUDGETED_IMAGE_COPIES = 4

/** The properties of a material that affect the geometry of its primitives. */
export interface MaterialBinding {
  /** The material's index in `MaterialTable.materials`. */
  readonly index: number
  readonly textureCoordinateSet: number
  readonly textureTransform: GltfTextureTransform | undefined
  readonly isOpaque: boolean
  readonly isDoubleSided: boolean
}

/** The materials and textures that a model uses, each read once. */
export class MaterialTable {
  readonly materials: MaterialData[] = []
  readonly textures: Bitmap[][] = []
  readonly #file: GltfFile
  readonly #generateMipmaps: boolean
  readonly #bindings = new Map<number | undefined, MaterialBinding>()
  /** Keyed by the buffer and offset of an image's bytes, and then by alpha threshold. */
  readonly #textureIndices = new Map<ArrayBufferLike, Map<number, Map<number | undefined, number>>>()

  constructor(file: GltfFile, generateMipmaps: boolean) {
    this.#file = file
    this.#generateMipmaps = generateMipmaps
  }

  /** Reads the material on first use. An undefined `index` selects glTF's default material, which is white. */
  getBinding(index: number | undefined): MaterialBinding {
    const binding =
      this.#bindings.get(index) ?? this.#addMaterial(index === undefined ? {} : this.#file.getItem('materials', index))
    this.#bindings.set(index, binding)
    return binding
  }

  #addMaterial(material: GltfMaterial): MaterialBinding {
    const { alphaMode = 'OPAQUE', alphaCutoff = 0.5, pbrMetallicRoughness: metallicRoughness } = material
    const specularGlossiness = material.extensions?.KHR_materials_pbrSpecularGlossiness
    const colorFactor = checkNumberArray(
      'baseColorFactor',
      specularGlossiness?.diffuseFactor ?? metallicRoughness?.baseColorFactor ?? [1, 1, 1, 1],
      4,
    )
    const texture = specularGlossiness?.diffuseTexture ?? metallicRoughness?.baseColorTexture
    this.#file.budget.reserveBytes(OBJECT_BYTES.effect, 'the materials')
    const skippedMaps = {
      normal: material.normalTexture,
      occlusion: material.occlusionTexture,
      emissive: material.emissiveTexture,
      'metallic-roughness': metallicRoughness?.metallicRoughnessTexture,
      'specular-glossiness': specularGlossiness?.specularGlossinessTexture,
    }
    for (const [name, map] of Object.entries(skippedMaps)) if (map) this.#file.skippedData.add(`${name} maps`)
    // `emissiveTexture` is skipped, and `emissiveFactor` without it would apply to the entire surface.
    const emissive = (material.emissiveTexture ? undefined : material.emissiveFactor) ?? [0, 0, 0]
    const cutoff = alphaMode === 'BLEND' ? undefined : alphaMode === 'MASK' ? alphaCutoff / colorFactor[3] : 0
    this.materials.push({
      name: material.name ?? '',
      color: colorFactor.slice(0, 3).map(convertLinearToSrgb),
      emissive: checkNumberArray('emissiveFactor', emissive, 3).map(convertLinearToSrgb),
      alpha: cutoff === undefined ? colorFactor[3] : Number(cutoff <= 1),
      isAlphaTested: alphaMode === 'MASK',
      texture: texture && this.#addTexture(texture.index, cutoff),
    })
    const textureTransform = texture?.extensions?.KHR_texture_transform
    return {
      index: this.materials.length - 1,
      textureCoordinateSet: textureTransform?.texCoord ?? texture?.texCoord ?? 0,
      textureTransform,
      isOpaque: alphaMode === 'OPAQUE',
      isDoubleSided: material.doubleSided === true,
    }
  }

  /** With a `cutoff`, each texel becomes opaque or transparent. */
  #addTexture(index: number, cutoff: number | undefined): number {
    const file = this.#file
    const texture = file.getItem('textures', index)
    const source = texture.source ?? texture.extensions?.EXT_texture_webp?.source
    if (source === undefined) throwIfCompressed(texture.extensions)
    const { magFilter, wrapS = GL_REPEAT, wrapT = GL_REPEAT } = file.json.samplers?.[texture.sampler ?? -1] ?? {}
    if (magFilter === GL_NEAREST || wrapS !== GL_REPEAT || wrapT !== GL_REPEAT) {
      file.skippedData.add("the samplers' filter and wrap modes (set graphicsDevice.samplerStates)")
    }
    const { uri, bufferView, name = `images[${source}]` } = file.getItem('images', source)
    const bytes = uri === undefined ? file.getBufferView(bufferView) : file.readUri(uri)
    const indicesByThreshold = this.#getTextureIndices(bytes)
    const threshold = cutoff === undefined ? undefined : Math.ceil(cutoff * 255)
    const cachedIndex = indicesByThreshold.get(threshold)
    if (cachedIndex !== undefined) return cachedIndex
    if (indicesByThreshold.size >= MAX_UNBUDGETED_IMAGE_COPIES) {
      const [firstTextureIndex] = indicesByThreshold.values()
      file.budget.reserveBytes(this.textures[firstTextureIndex][0].pixels.length, `the copies of images[${source}]`)
    }

    const { skippedData, ...image } = decodeNamedImage(
      !uri || uri.startsWith('data:') ? name : uri,
      bytes,
      this.#file.loadCodec,
    )
    for (const description of skippedData) file.skippedData.add(description)
    const { pixels } = image
    if (threshold !== undefined) {
      for (let offset = 3; offset < pixels.length; offset += 4) pixels[offset] = pixels[offset] >= threshold ? 255 : 0
    }
    premultiply(pixels)
    indicesByThreshold.set(threshold, this.textures.length)
    return this.textures.push(this.#generateMipmaps ? generateMipChain([image]) : [image]) - 1
  }

  /** Returns an image's texture indices by alpha threshold. Entries of `images` with the same bytes share the map. */
  #getTextureIndices({ buffer, byteOffset }: Uint8Array): Map<number | undefined, number> {
    const mapsByOffset = this.#textureIndices.get(buffer) ?? new Map<number, Map<number | undefined, number>>()
    const indicesByThreshold = mapsByOffset.get(byteOffset) ?? new Map<number | undefined, number>()
    this.#textureIndices.set(buffer, mapsByOffset.set(byteOffset, indicesByThreshold))
    return indicesByThreshold
  }
}

/** glTF's colours are linear, while XNA's effects use sRGB values. */
export function convertLinearToSrgb(linearValue: number): number {
  if (linearValue >= 1) return 1
  return linearValue <= 0.0031308 ? Math.max(12.92 * linearValue, 0) : 1.055 * linearValue ** (1 / 2.4) - 0.055
}
