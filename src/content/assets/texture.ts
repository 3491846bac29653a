import { reportSkippedData } from '../../core/reportSkippedData.ts'
import type { VolumeImage } from '../../formats/image/decodeDds.ts'
import { getFullLevelCount } from '../../formats/image/pixels.ts'
import { SurfaceFormat } from '../../graphics/enums.ts'
import type { Texture } from '../../graphics/textures/Texture.ts'
import { Texture2D } from '../../graphics/textures/Texture2D.ts'
import { Texture3D } from '../../graphics/textures/Texture3D.ts'
import { TextureCube } from '../../graphics/textures/TextureCube.ts'
import type { AssetContext, AssetLoader, TypedLoader } from '../AssetContext.ts'
import { createDecodeSteps, type DecodedTexture } from '../decoders.ts'
import { readSurfaceFormat, readTextureData, readVolumeData, type TextureData } from '../decodeXnb.ts'
import type { IXnbReader, ReaderTable } from './IXnbReader.ts'

const imageLoader: AssetLoader<Texture, DecodedTexture> = {
  extensions: ['.png', '.jpg', '.jpeg', '.bmp', '.tga', '.gif', '.webp', '.dds'],
  ...createDecodeSteps('texture'),
  create({ faces: bitmaps, skippedData }, context) {
    reportSkippedData(context.file.path, skippedData)
    const [[{ width, height }]] = bitmaps
    const faces = bitmaps.map((levels) => levels.map(({ pixels }) => pixels))
    return createTexture({ width, height, format: SurfaceFormat.Color, faces, isTransferable: true }, context)
  },
}

const cubeLoader: AssetLoader<Texture, DecodedTexture> = { ...imageLoader, extensions: ['.dds'] }

const volumeLoader: AssetLoader<Texture3D, VolumeImage> = {
  extensions: ['.dds'],
  ...createDecodeSteps('volume'),
  create: (volume, context) => createVolume(volume, SurfaceFormat.Color, context),
}

export const textureLoaders: readonly TypedLoader[] = [
  [Texture2D, imageLoader],
  [Texture3D, volumeLoader],
  [TextureCube, cubeLoader],
]

export const textureReaders: ReaderTable = {
  Texture2D: [Texture2D, (input) => readTexture(input, 1)],
  Texture3D: [Texture3D, readVolume],
  TextureCube: [TextureCube, (input) => readTexture(input, 6)],
}

function readTexture(input: IXnbReader, faceCount: 1 | 6): Texture2D | TextureCube {
  const data = readTextureData(input, readSurfaceFormat(input), faceCount, input.isXbox)
  const { decodedPixels } = input
  input.decodedPixels = undefined
  return createTexture({ ...data, decodedPixels }, input.context)
}

function readVolume(input: IXnbReader): Texture3D {
  const storedFormat = readSurfaceFormat(input)
  return createVolume(readVolumeData(input, storedFormat, input.isXbox), storedFormat.format, input.context)
}

/** A texture has one mip level or a full chain, because missing levels would sample as black. */
function hasFullMipChain(levelCount: number, maxDimension: number, context: AssetContext): boolean {
  const isFullChain = levelCount > 1 && levelCount === getFullLevelCount(maxDimension, 1)
  if (!isFullChain && levelCount > 1) reportSkippedData(context.file.path, ['an incomplete chain of mip levels'])
  return isFullChain
}

function createVolume({ width, height, depth, levels }: VolumeImage, format: SurfaceFormat, context: AssetContext) {
  const mipMap = hasFullMipChain(levels.length, Math.max(width, height, depth), context)
  const texture = context.own(new Texture3D(context.graphicsDevice, width, height, depth, mipMap, format))
  texture.name = context.assetName
  for (const [level, slices] of levels.slice(0, texture.levelCount).entries()) {
    const area = { x: 0, y: 0, ...texture.storage.getLevelSize(level) }
    for (const [face, bytes] of slices.entries()) texture.storage.writeRegion({ ...area, level, face }, bytes)
  }
  return texture
}

/** Creates a texture that the asset owns. */
export function createTexture(
  { width, height, format, faces, decodedPixels, isTransferable }: TextureData,
  context: AssetContext,
): Texture2D | TextureCube {
  const mipMap = hasFullMipChain(faces[0].length, Math.max(width, height), context)
  const device = context.graphicsDevice
  const texture = context.own(
    faces.length === 1
      ? new Texture2D(device, width, height, mipMap, format)
      : new TextureCube(device, width, mipMap, format),
  )
  texture.name = context.assetName
  faces.forEach((levels, face) => {
    levels.slice(0, texture.levelCount).forEach((bytes, level) => {
      const region = { x: 0, y: 0, ...texture.storage.getLevelSize(level), level, face }
      if (isTransferable) texture.storage.transferLevel(face, level, bytes)
      else texture.storage.writeRegion(region, bytes, decodedPixels?.[face][level])
    })
  })
  return texture
}
