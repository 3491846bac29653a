import { readFileSync } from 'node:fs'
import { encodePng, loadNodeCodec } from '../../../../native-platform/node/nodeCodecs.ts'
import { getErrorMessage, InvalidDataException } from '../../../core/errors.ts'
import type { Bitmap } from '../../../core/imageTypes.ts'
import { decodeImage } from '../../../formats/image/decodeImage.ts'

/** A game's icon, at any size. */
export class Icon {
  readonly #bitmap: Bitmap

  /** Throws `InvalidDataException` unless `file` is an image that the running game can also load. */
  constructor(file: string) {
    try {
      this.#bitmap = decodeImage(readFileSync(file), loadNodeCodec)
    } catch (cause) {
      const reason =
        (cause as NodeJS.ErrnoException).code === 'ENOENT' ? 'the file does not exist' : getErrorMessage(cause)
      throw new InvalidDataException(`Cannot load the game's icon ${file}: ${reason}`, { cause })
    }
  }

  /** The longer side of the image, in pixels. */
  get size(): number {
    return Math.max(this.#bitmap.width, this.#bitmap.height)
  }

  /**
   * Returns the image centred in a transparent square of `size` pixels. Each pixel is the average of the area that it
   * covers, weighted by alpha, so enlarged pixel art stays sharp and a transparent pixel's colour has no effect.
   */
  encodePng(size: number): Uint8Array {
    const { width, height, pixels: source } = this.#bitmap
    const scale = this.size / size
    const pixels = new Uint8Array(size * size * 4)
    for (let y = 0; y < size; y++) {
      const top = y * scale - (this.size - height) / 2
      for (let x = 0; x < size; x++) {
        const left = x * scale - (this.size - width) / 2
        const sums = [0, 0, 0]
        let alphaSum = 0
        for (let row = Math.max(0, Math.floor(top)); row < Math.min(height, top + scale); row++) {
          const rowWeight = Math.min(row + 1, top + scale) - Math.max(row, top)
          for (let column = Math.max(0, Math.floor(left)); column < Math.min(width, left + scale); column++) {
            const offset = (row * width + column) * 4
            const weight =
              rowWeight * (Math.min(column + 1, left + scale) - Math.max(column, left)) * source[offset + 3]
            for (let channel = 0; channel < 3; channel++) sums[channel] += weight * source[offset + channel]
            alphaSum += weight
          }
        }
        if (alphaSum === 0) continue
        const offset = (y * size + x) * 4
        for (let channel = 0; channel < 3; channel++) pixels[offset + channel] = Math.round(sums[channel] / alphaSum)
        pixels[offset + 3] = Math.round(alphaSum / scale ** 2)
      }
    }
    return encodePng({ width: size, height: size, pixels })
  }
}
