import type { BitmapFont } from '../formats/font/BitmapFont.ts'
import { readBmFont } from '../formats/font/readBmFont.ts'
import { readFontStrip } from '../formats/font/readFontStrip.ts'
import type { ModelData } from '../formats/gltf/ModelData.ts'
import { readGltf } from '../formats/gltf/readGltf.ts'
import { decodeVolumeDds } from '../formats/image/decodeDds.ts'
import { decodeImageFile, decodeNamedImage, getFirstBitmap } from '../formats/image/decodeImage.ts'
import type { ImageFile } from '../formats/image/ImageFile.ts'
import {
  applyColorKey,
  applyOrientation,
  generateMipChain,
  premultiply,
  unpremultiply,
} from '../formats/image/pixels.ts'
import { MAX_BONES } from '../graphics/effects/stock/StockEffectDefinition.ts'
import { getHost, loadCodec } from '../platform/currentHost.ts'
import { PlatformScope } from '../platform/PlatformScope.ts'
import type { AssetLoader } from './AssetContext.ts'
import { AssetDependencyResolver, type ContentFile } from './ContentFile.ts'
import { decodeXnb } from './decodeXnb.ts'

const MAGENTA = 0xffff00ff

/** The decode steps that the content worker can run. Each returns plain data, whose typed arrays are transferred. */
export const decoders = {
  texture: decodeTexture,
  volume: (file: ContentFile) => decodeVolumeDds(file.bytes),
  bmFont: decodeBmFont,
  fontStrip: decodeFontStrip,
  gltf: decodeGltf,
  xnb: decodeXnb,
}

export type Decoders = typeof decoders

/** One game's decoding thread, which starts with its first `loadAsync` and ends with the game. */
class ScopedContentWorker {
  readonly worker = getHost().workers.createContentWorker()

  dispose(): void {
    this.worker?.dispose()
  }
}

/** Creates a loader's `decode` and `decodeAsync` from the entry `name` of `decoders`. */
export function createDecodeSteps<Name extends keyof Decoders, Data = ReturnType<Decoders[Name]>>(
  name: Name,
): Required<Pick<AssetLoader<unknown, NoInfer<Data>>, 'decode' | 'decodeAsync'>> {
  return {
    decode: (file) => decoders[name](file) as Data,
    async decodeAsync(file) {
      const worker = PlatformScope.current?.get(ScopedContentWorker).worker
      if (!worker) return decoders[name](file) as Data
      return (await worker.decode([name, file.path, file.options, file.cachedBytes])) as Data
    },
  }
}

export type DecodedTexture = Pick<ImageFile, 'faces' | 'skippedData'>

/** Processes an image as XNA's texture processor does. */
function decodeTexture({ bytes, options }: ContentFile): DecodedTexture {
  const { colorKey = { packedValue: MAGENTA }, premultiplyAlpha = true, generateMipmaps = false } = options
  const { faces: storedFaces, premultiplied, orientation, skippedData } = decodeImageFile(bytes, loadCodec)
  const faces = storedFaces.map((levels) => levels.map((level) => applyOrientation(level, orientation)))
  for (const { pixels } of faces.flat()) {
    if (colorKey) applyColorKey(pixels, colorKey.packedValue)
    if (premultiplyAlpha && !premultiplied) premultiply(pixels)
    if (!premultiplyAlpha && premultiplied) unpremultiply(pixels)
  }
  return {
    faces: faces.map((levels) => (generateMipmaps || levels.length > 1 ? generateMipChain(levels) : levels)),
    skippedData,
  }
}

export interface DecodedFont extends BitmapFont {
  /** The paths of the font's files, including its pages. */
  readonly paths: readonly string[]
}

function decodeBmFont(file: ContentFile): DecodedFont {
  const dependencies = new AssetDependencyResolver(file)
  // Keyed by path, because any number of names can resolve to one file.
  const images = new Map<string, ReturnType<typeof decodeNamedImage>>()
  const font = readBmFont(
    file.bytes,
    (name) => {
      const page = dependencies.open(name)
      const image = images.get(page.path) ?? decodeNamedImage(name, page.bytes, loadCodec)
      images.set(page.path, image)
      return image
    },
    loadCodec,
  )
  return createDecodedFont(
    font,
    file,
    [...dependencies.paths],
    [...images.values()].flatMap(({ skippedData }) => skippedData),
  )
}

function decodeFontStrip(file: ContentFile): DecodedFont {
  const { bitmap, skippedData } = getFirstBitmap(decodeImageFile(file.bytes, loadCodec))
  return createDecodedFont(
    readFontStrip(bitmap, file.options.firstCharacter?.codePointAt(0) ?? 0x20),
    file,
    [],
    skippedData,
  )
}

function createDecodedFont(
  font: BitmapFont,
  { options }: ContentFile,
  paths: string[],
  skippedImageData: string[],
): DecodedFont {
  if (options.premultiplyAlpha !== false) for (const page of new Set(font.pages)) premultiply(page.pixels)
  return { ...font, paths, skippedData: [...font.skippedData, ...skippedImageData] }
}

export interface DecodedModel extends ModelData {
  /** The paths of the model's files, including its buffers and images. */
  readonly paths: readonly string[]
}

function decodeGltf(file: ContentFile): DecodedModel {
  const dependencies = new AssetDependencyResolver(file)
  const { generateMipmaps = true } = file.options
  // Several URIs may name one file, also through links.
  const files = new Map<string, Uint8Array>()
  const readSibling = (name: string) => {
    const dependency = dependencies.open(name)
    const path = getHost().files.getCanonicalPath(dependency.path)
    const bytes = files.get(path) ?? dependency.bytes
    files.set(path, bytes)
    return bytes
  }
  const model = readGltf(file.bytes, { readSibling, generateMipmaps, maxBones: MAX_BONES }, loadCodec)
  return { ...model, paths: [...dependencies.paths] }
}
