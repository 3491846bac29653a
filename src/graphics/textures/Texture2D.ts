import { checkInstance } from '../../core/checks.ts'
import { getErrorMessage, InvalidDataException } from '../../core/errors.ts'
import type { Area, Bitmap } from '../../core/imageTypes.ts'
import { reportSkippedData } from '../../core/reportSkippedData.ts'
import { decodeImageFile, getFirstBitmap } from '../../formats/image/decodeImage.ts'
import { encodePng } from '../../formats/image/encodePng.ts'
import { Rectangle } from '../../math/Rectangle.ts'
import { loadCodec } from '../../platform/currentHost.ts'
import { getByteView } from '../arrays.ts'
import type { GraphicsDevice } from '../device/GraphicsDevice.ts'
import { SurfaceFormat } from '../enums.ts'
import { getDeviceCore } from '../GraphicsResource.ts'
import { decodeTexels, getPitchAndRows } from './surfaceFormats.ts'
import type { TexelData } from './TexelTransfer.ts'
import { type RenderTargetOptions, Texture } from './Texture.ts'

const JPEG_QUALITY = 90

/** A 2D image that sprites and effects sample. */
export class Texture2D extends Texture {
  /** @internal The texture's index in the texture list of the sprite batch that last drew it. */
  batchIndex = 0

  /** Creates a transparent black texture. `mipMap` adds every mip level down to 1x1; fill each with `setData`. */
  constructor(graphicsDevice: GraphicsDevice, width: number, height: number, mipMap?: boolean, format?: SurfaceFormat)
  /** @internal */
  constructor(
    graphicsDevice: GraphicsDevice,
    width: number,
    height: number,
    mipMap: boolean,
    format: SurfaceFormat,
    target: RenderTargetOptions,
  )
  constructor(
    graphicsDevice: GraphicsDevice,
    width: number,
    height: number,
    mipMap = false,
    format = SurfaceFormat.Color,
    target?: RenderTargetOptions,
  ) {
    super(graphicsDevice, { shape: '2d', width, height, mipMap, format, target })
    if (!target) this.raiseResourceCreated()
  }

  /**
   * Decodes a PNG, JPEG, BMP, TGA, GIF, WebP or DDS file with straight alpha. Fully transparent pixels become black.
   */
  static fromStream(graphicsDevice: GraphicsDevice, bytes: Uint8Array): Texture2D
  /**
   * Decodes an image and scales it, preserving its aspect ratio, to fit within `width` and `height`. If `zoom` is true,
   * the image is scaled to cover that size and cropped.
   */
  static fromStream(device: GraphicsDevice, bytes: Uint8Array, width: number, height: number, zoom: boolean): Texture2D
  static fromStream(device: GraphicsDevice, bytes: Uint8Array, width?: number, height = 0, zoom = false): Texture2D {
    const methodName = 'Texture2D.fromStream'
    const core = getDeviceCore('Texture2D', device)
    let image = decodeBitmap(methodName, checkInstance(`${methodName}: bytes`, bytes, Uint8Array))
    if (width !== undefined) {
      image = scaleToFit(
        image,
        core.checkDimension(`${methodName}: width`, width),
        core.checkDimension(`${methodName}: height`, height),
        zoom,
      )
    }
    const { pixels } = image
    for (let i = 0; i < pixels.length; i += 4) if (pixels[i + 3] === 0) pixels[i] = pixels[i + 1] = pixels[i + 2] = 0
    const texture = new Texture2D(device, image.width, image.height)
    texture.storage.transferLevel(0, 0, pixels)
    return texture
  }

  /** In texels. */
  get width(): number {
    return this.storage.descriptor.width
  }

  /** In texels. */
  get height(): number {
    return this.storage.descriptor.height
  }

  /** The texture's size, as a rectangle at (0, 0). */
  get bounds(): Rectangle {
    return new Rectangle(0, 0, this.width, this.height)
  }

  /** Replaces mip level 0. `data`, or the selected range of `data`, must contain at least `width * height` texels. */
  setData(data: Readonly<TexelData>, startIndex?: number, elementCount?: number): void
  /** Replaces the texels in `rect` of mip level `level`. A `null` rectangle selects the whole level. */
  setData(
    level: number,
    rect: Rectangle | null,
    data: Readonly<TexelData>,
    startIndex?: number,
    elementCount?: number,
  ): void
  setData(...args: unknown[]): void {
    this.writeTexels('Texture2D.setData', 0, args)
  }

  /** Copies mip level 0 into `data`, which must fit `width * height` texels. `new Array(width * height)` is valid. */
  getData(data: TexelData, startIndex?: number, elementCount?: number): void
  /** Copies the texels in `rect` of mip level `level` into `data`. A `null` rectangle selects the whole level. */
  getData(level: number, rect: Rectangle | null, data: TexelData, startIndex?: number, elementCount?: number): void
  getData(...args: unknown[]): void {
    this.readTexels('Texture2D.getData', 0, args)
  }

  /** Encodes the texels as a PNG file without alpha conversion, scaled to `width` and `height`. */
  saveAsPng(width = this.width, height = this.height): Uint8Array {
    return encodePng(this.#readBitmap('Texture2D.saveAsPng', width, height), loadCodec)
  }

  /** Encodes the texels as a JPEG file, discarding alpha, scaled to `width` and `height`. */
  saveAsJpeg(width = this.width, height = this.height): Uint8Array {
    return loadCodec('jpegEncoder').encode(this.#readBitmap('Texture2D.saveAsJpeg', width, height), JPEG_QUALITY)
  }

  #readBitmap(methodName: string, width: number, height: number): Bitmap {
    const { core } = this.graphicsDevice
    const { format, bounds } = this
    const { pitch, rowCount } = getPitchAndRows(format, bounds.width, bounds.height)
    const bytes = new Uint8Array(pitch * rowCount)
    this.readTexels(methodName, 0, [bytes])
    const texels = decodeTexels(format, bytes, bounds.width, bounds.height)
    const pixels =
      texels instanceof Uint8Array ? texels : getByteView(new Uint8ClampedArray(texels.map((channel) => channel * 255)))
    const image = { width: bounds.width, height: bounds.height, pixels }
    return resizeBitmap(
      image,
      bounds,
      core.checkDimension(`${methodName}: width`, width),
      core.checkDimension(`${methodName}: height`, height),
    )
  }
}

function decodeBitmap(methodName: string, bytes: Uint8Array): Bitmap {
  try {
    const { bitmap, skippedData } = getFirstBitmap(decodeImageFile(bytes, loadCodec))
    reportSkippedData(methodName, skippedData)
    return bitmap
  } catch (cause) {
    throw cause instanceof InvalidDataException
      ? new InvalidDataException(`${methodName}: ${getErrorMessage(cause)}`)
      : cause
  }
}

function scaleToFit(image: Bitmap, width: number, height: number, zoom: boolean): Bitmap {
  const scale = (zoom ? Math.max : Math.min)(width / image.width, height / image.height)
  if (!zoom) {
    const scaleDimension = (dimension: number) => Math.max(Math.round(dimension * scale), 1)
    return resizeBitmap(
      image,
      new Rectangle(0, 0, image.width, image.height),
      scaleDimension(image.width),
      scaleDimension(image.height),
    )
  }
  const cropSize = { width: Math.min(width / scale, image.width), height: Math.min(height / scale, image.height) }
  const area = { x: (image.width - cropSize.width) / 2, y: (image.height - cropSize.height) / 2, ...cropSize }
  return resizeBitmap(image, area, width, height)
}

/** Resamples `area` of a straight-alpha image to `width` by `height` pixels with a box filter. */
function resizeBitmap(source: Bitmap, area: Area, width: number, height: number): Bitmap {
  if (area.width === source.width && area.height === source.height && width === area.width && height === area.height) {
    return source
  }
  const pixels = new Uint8ClampedArray(4 * width * height)
  const stepX = area.width / width
  const stepY = area.height / height
  for (let destinationOffset = 0; destinationOffset < pixels.length; destinationOffset += 4) {
    const left = area.x + ((destinationOffset >> 2) % width) * stepX
    const top = area.y + Math.floor((destinationOffset >> 2) / width) * stepY
    const right = Math.min(left + stepX, source.width)
    const bottom = Math.min(top + stepY, source.height)
    let [r, g, b, a] = [0, 0, 0, 0]
    for (let y = Math.floor(top); y < bottom; y++) {
      const rowCoverage = Math.min(y + 1, bottom) - Math.max(y, top)
      for (let x = Math.floor(left); x < right; x++) {
        const sourceOffset = 4 * (y * source.width + x)
        // Weighting by alpha excludes the colour of transparent pixels from the result.
        const weight = rowCoverage * (Math.min(x + 1, right) - Math.max(x, left)) * source.pixels[sourceOffset + 3]
        r += weight * source.pixels[sourceOffset]
        g += weight * source.pixels[sourceOffset + 1]
        b += weight * source.pixels[sourceOffset + 2]
        a += weight
      }
    }
    pixels[destinationOffset] = r / a
    pixels[destinationOffset + 1] = g / a
    pixels[destinationOffset + 2] = b / a
    pixels[destinationOffset + 3] = a / (stepX * stepY)
  }
  return { width, height, pixels: new Uint8Array(pixels.buffer) }
}
