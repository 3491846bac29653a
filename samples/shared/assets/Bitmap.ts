import { losslessCompressPngSync, Transformer } from '@napi-rs/image'
import { Color, MathHelper } from 'cna-run'

/** A solid colour, or a per-pixel callback that returns `null` to skip a pixel. Alpha is not premultiplied. */
export type Paint = Color | ((x: number, y: number) => Color | null)

/** Creates a colour from `hex` (`0xrrggbb`) and `alpha` (0 to 1). */
export function createColor(hex: number, alpha = 1): Color {
  return new Color(hex >> 16, (hex >> 8) & 255, hex & 255, Math.round(MathHelper.clamp(alpha, 0, 1) * 255))
}

/** An RGBA image with drawing methods. For anti-aliasing, draw at a larger size and call `downsample()`. */
export class Bitmap {
  readonly pixels: Uint8Array

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.pixels = new Uint8Array(width * height * 4)
  }

  /** Creates an image with one pixel per character of `rows`. Characters missing from `palette` are transparent. */
  static fromRows(rows: readonly string[], palette: Record<string, Color>): Bitmap {
    return new Bitmap(rows[0].length, rows.length).fill((x, y) => palette[rows[y][x]] ?? null)
  }

  /** Returns the pixel at (`x`, `y`), or transparent black if the position is out of bounds. */
  getPixel(x: number, y: number): Color {
    if (x < 0 || y < 0 || x >= this.width || y >= this.height) return new Color()
    const [r, g, b, a] = this.pixels.subarray((y * this.width + x) * 4)
    return new Color(r, g, b, a)
  }

  fill(paint: Paint): this {
    return this.fillRectangle(0, 0, this.width, this.height, paint)
  }

  fillRectangle(left: number, top: number, width: number, height: number, paint: Paint): this {
    for (let y = Math.max(0, Math.round(top)); y < Math.min(this.height, Math.round(top + height)); y++) {
      for (let x = Math.max(0, Math.round(left)); x < Math.min(this.width, Math.round(left + width)); x++) {
        const color = paint instanceof Color ? paint : paint(x, y)
        if (color?.a) this.#blendPixel(x, y, color)
      }
    }
    return this
  }

  /** Fills the pixels whose centres satisfy `isInside`. */
  fillShape(isInside: (x: number, y: number) => boolean, paint: Paint): this {
    return this.fill((x, y) => (!isInside(x + 0.5, y + 0.5) ? null : paint instanceof Color ? paint : paint(x, y)))
  }

  fillEllipse(centerX: number, centerY: number, radiusX: number, radiusY: number, paint: Paint): this {
    return this.fillShape((x, y) => ((x - centerX) / radiusX) ** 2 + ((y - centerY) / radiusY) ** 2 <= 1, paint)
  }

  /** Draws a line with round caps. */
  drawLine(x1: number, y1: number, x2: number, y2: number, thickness: number, paint: Paint): this {
    const [dx, dy] = [x2 - x1, y2 - y1]
    return this.fillShape((x, y) => {
      const t = MathHelper.clamp(((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy || 1), 0, 1)
      return Math.hypot(x - x1 - t * dx, y - y1 - t * dy) <= thickness / 2
    }, paint)
  }

  fillPolygon(vertices: readonly (readonly [number, number])[], paint: Paint): this {
    return this.fillShape((x, y) => {
      const crossings = vertices.filter(([x1, y1], index) => {
        const [x2, y2] = vertices[(index + 1) % vertices.length]
        return y1 > y !== y2 > y && x < x1 + ((y - y1) * (x2 - x1)) / (y2 - y1)
      })
      return crossings.length % 2 === 1
    }, paint)
  }

  /** Alpha-blends `image` onto this image with its top-left corner at (`left`, `top`). */
  drawImage(image: Bitmap, left: number, top: number): this {
    return this.fillRectangle(left, top, image.width, image.height, (x, y) => image.getPixel(x - left, y - top))
  }

  /** Draws a one-pixel outline around the non-transparent pixels. */
  drawOutline(color: Color): this {
    const source = new Bitmap(this.width, this.height).drawImage(this, 0, 0)
    const hasPixel = (x: number, y: number) => source.getPixel(x, y).a > 0
    return this.fill((x, y) =>
      !hasPixel(x, y) && (hasPixel(x - 1, y) || hasPixel(x + 1, y) || hasPixel(x, y - 1) || hasPixel(x, y + 1))
        ? color
        : null,
    )
  }

  /** Returns a copy scaled down by the integer `factor`, using a box filter. */
  downsample(factor: number): Bitmap {
    return new Bitmap(this.width / factor, this.height / factor).fill((x, y) => {
      let [r, g, b, a] = [0, 0, 0, 0]
      for (let index = 0; index < factor * factor; index++) {
        const color = this.getPixel(x * factor + (index % factor), y * factor + Math.floor(index / factor))
        ;[r, g, b, a] = [r + color.r * color.a, g + color.g * color.a, b + color.b * color.a, a + color.a]
      }
      if (a === 0) return null
      return new Color(Math.round(r / a), Math.round(g / a), Math.round(b / a), Math.round(a / factor ** 2))
    })
  }

  toPng(): Uint8Array {
    return losslessCompressPngSync(Transformer.fromRgbaPixels(this.pixels, this.width, this.height).pngSync())
  }

  #blendPixel(x: number, y: number, { r, g, b, a }: Color): void {
    const offset = (y * this.width + x) * 4
    const destinationAlpha = this.pixels[offset + 3] * (1 - a / 255)
    for (const [channel, value] of [r, g, b].entries()) {
      this.pixels[offset + channel] = Math.round(
        (value * a + this.pixels[offset + channel] * destinationAlpha) / (a + destinationAlpha),
      )
    }
    this.pixels[offset + 3] = Math.round(a + destinationAlpha)
  }
}
