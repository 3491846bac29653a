import { checkInteger } from '../../core/checks.ts'
import { ArgumentException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import type { Bitmap } from '../../core/imageTypes.ts'
import { decodeImage } from '../../formats/image/decodeImage.ts'
import { unpremultiply } from '../../formats/image/pixels.ts'
import { loadCodec } from '../../platform/currentHost.ts'
import type { ImageCursor, SystemCursor } from '../../platform/IPlatformWindow.ts'

/** The source of a cursor image. `Texture2D` implements this interface. */
export interface CursorTexture {
  /** Encodes the image as a PNG file. */
  saveAsPng(): Uint8Array
}

/** A cursor shape for `Mouse.setCursor`. */
export class MouseCursor {
  /** The default arrow. */
  static readonly Arrow = new MouseCursor('arrow')
  /** The I-beam for text selection. */
  static readonly IBeam = new MouseCursor('iBeam')
  /** The busy indicator. */
  static readonly Wait = new MouseCursor('wait')
  /** A crosshair. */
  static readonly Crosshair = new MouseCursor('crosshair')
  /** An arrow with a busy indicator. */
  static readonly WaitArrow = new MouseCursor('waitArrow')
  /** Arrows to the upper left and the lower right. */
  static readonly SizeNWSE = new MouseCursor('sizeNWSE')
  /** Arrows to the upper right and the lower left. */
  static readonly SizeNESW = new MouseCursor('sizeNESW')
  /** Arrows to the left and right. */
  static readonly SizeWE = new MouseCursor('sizeWE')
  /** Arrows up and down. */
  static readonly SizeNS = new MouseCursor('sizeNS')
  /** Arrows in all four directions. */
  static readonly SizeAll = new MouseCursor('sizeAll')
  /** Not allowed. */
  static readonly No = new MouseCursor('no')
  /** A pointing hand. */
  static readonly Hand = new MouseCursor('hand')

  /** @internal */
  readonly shape: SystemCursor | ImageCursor

  private constructor(shape: SystemCursor | ImageCursor) {
    this.shape = shape
  }

  /** Creates a cursor from a copy of `texture`, with the hotspot at (`originX`, `originY`). Cache the result. */
  static fromTexture2D(texture: CursorTexture, originX = 0, originY = 0): MouseCursor {
    if (typeof texture?.saveAsPng !== 'function') {
      throw new ArgumentException(`MouseCursor.fromTexture2D: texture must be a Texture2D, not ${formatValue(texture)}`)
    }
    const image = decodeImage(texture.saveAsPng(), loadCodec)
    const x = checkInteger('MouseCursor.fromTexture2D: originX', originX, 0, image.width - 1)
    const y = checkInteger('MouseCursor.fromTexture2D: originY', originY, 0, image.height - 1)
    if (canBePremultiplied(image)) unpremultiply(image.pixels)
    return new MouseCursor({ image, x, y })
  }
}

/** `content.load` premultiplies and `fromStream` does not. A channel above its alpha implies straight alpha. */
function canBePremultiplied({ pixels }: Bitmap): boolean {
  return pixels.every((channel, offset) => channel <= pixels[offset | 3])
}
