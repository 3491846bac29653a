import { checkInstance } from '../../core/checks.ts'
import { ArgumentException, ArgumentOutOfRangeException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import type { Area, Size } from '../../core/imageTypes.ts'
import { Color } from '../../math/Color.ts'
import { Rectangle } from '../../math/Rectangle.ts'
import { Vector2 } from '../../math/Vector2.ts'
import { Vector4 } from '../../math/Vector4.ts'
import { checkSlice, getByteView, isTypedArray, type TypedArray } from '../arrays.ts'
import { SurfaceFormat } from '../enums.ts'
import { getPitchAndRows, getSurfaceLayout } from './surfaceFormats.ts'

/**
 * Texels in row-major order, top row first. A typed array contains the raw bytes of any format. A plain array contains
 * one `Color`, `Vector2` or `Vector4` per texel for the format of that name, or one number per texel for `Single`.
 */
export type TexelData = TypedArray | Color[] | Vector2[] | Vector4[] | number[]

/** Converts between one format's texels and the objects of a plain array. */
interface TexelCodec {
  readonly name: string
  readonly WordArray: Uint32ArrayConstructor | Float32ArrayConstructor
  /** Returns false if `texel` has the wrong type. */
  write(texel: unknown, words: Uint32Array | Float32Array, index: number): boolean
  read(words: Uint32Array | Float32Array, index: number): unknown
}

const CODECS: Partial<Record<SurfaceFormat, TexelCodec>> = {
  [SurfaceFormat.Color]: {
    name: 'Color',
    WordArray: Uint32Array,
    write(texel, words, i) {
      if (!(texel instanceof Color)) return false
      words[i] = texel.packedValue
      return true
    },
    read: (words, i) => Color.fromPackedValue(words[i]),
  },
  [SurfaceFormat.Single]: {
    name: 'number',
    WordArray: Float32Array,
    write(texel, words, i) {
      if (typeof texel !== 'number') return false
      words[i] = texel
      return true
    },
    read: (words, i) => words[i],
  },
  [SurfaceFormat.Vector2]: {
    name: 'Vector2',
    WordArray: Float32Array,
    write(texel, words, i) {
      if (!(texel instanceof Vector2)) return false
      words[2 * i] = texel.x
      words[2 * i + 1] = texel.y
      return true
    },
    read: (words, i) => new Vector2(words[2 * i], words[2 * i + 1]),
  },
  [SurfaceFormat.Vector4]: {
    name: 'Vector4',
    WordArray: Float32Array,
    write(texel, words, i) {
      if (!(texel instanceof Vector4)) return false
      words[4 * i] = texel.x
      words[4 * i + 1] = texel.y
      words[4 * i + 2] = texel.z
      words[4 * i + 3] = texel.w
      return true
    },
    read: (words, i) => new Vector4(words[4 * i], words[4 * i + 1], words[4 * i + 2], words[4 * i + 3]),
  },
}

/** The validated arguments of a call that copies texels between a game's array and a rectangle of an image. */
export class TexelTransfer {
  readonly area: Area
  readonly #call: string
  readonly #data: TypedArray | unknown[]
  readonly #startIndex: number = 0
  readonly #elementCount: number = 0
  readonly #byteLength: number = 0
  readonly #codec: TexelCodec | undefined

  /** `args` are `[rect,] data, startIndex, elementCount`. `data` contains `sliceCount` consecutive images. */
  constructor(
    methodName: string,
    format: SurfaceFormat,
    imageSize: Size,
    hasRect: boolean,
    args: readonly unknown[],
    sliceCount = 1,
  ) {
    const [rect, data, start = 0, count] = (hasRect ? args : [null, ...args]) as [unknown, TexelData, number?, number?]
    this.area = checkArea(methodName, format, imageSize, rect)
    this.#call = methodName
    this.#data = data
    this.#startIndex = start
    const providedCount = checkSlice(methodName, data, start, count)
    const { width, height } = this.area
    const { pitch, rowCount } = getPitchAndRows(format, width, height)
    this.#byteLength = pitch * rowCount * sliceCount
    if (!isTypedArray(data)) {
      this.#codec = CODECS[format]
      if (!this.#codec) throw new ArgumentException(`${methodName}: ${SurfaceFormat[format]} texels need a typed array`)
    }
    this.#elementCount = isTypedArray(data) ? this.#byteLength / data.BYTES_PER_ELEMENT : width * height * sliceCount
    const isFloat = CODECS[format]?.WordArray === Float32Array
    // Rejects an oversized Float32Array for a non-float format: its bytes would be misinterpreted as texels.
    const isMismatched =
      !Number.isInteger(this.#elementCount) ||
      (data instanceof Float32Array && providedCount > this.#elementCount && !isFloat)
    if (providedCount < this.#elementCount || isMismatched) {
      const sizeLabel = `${width}x${height}${sliceCount > 1 ? `x${sliceCount}` : ''}`
      throw new ArgumentException(
        `${methodName}: data is too ${providedCount < this.#elementCount ? 'short' : 'long'}: ${sizeLabel} ${SurfaceFormat[format]} ` +
          `texels are ${this.#elementCount} elements of this ${data.constructor.name}, not ${providedCount}`,
      )
    }
  }

  /** Returns the texels of `data` as bytes: a view of a typed array, or a temporary encoding of a plain array. */
  getBytes(): Uint8Array {
    const data = this.#data
    const codec = this.#codec
    const start = this.#startIndex
    if (!codec) return getByteView(data as TypedArray, start, this.#elementCount)
    const words = new codec.WordArray(getScratchBuffer(this.#byteLength), 0, this.#byteLength / 4)
    for (let i = 0, count = this.#elementCount; i < count; i++) {
      if (codec.write(data[start + i], words, i)) continue
      throw new ArgumentException(
        `${this.#call}: data[${start + i}] must be a ${codec.name}, not ${formatValue(data[start + i])}. ` +
          'Pass packed values in a typed array.',
      )
    }
    return getByteView(words)
  }

  /** Calls `readBytes` to fill a byte array, and stores the resulting texels in `data`. */
  readInto(readBytes: (bytes: Uint8Array) => void): void {
    const data = this.#data
    const codec = this.#codec
    if (!codec) {
      readBytes(this.getBytes())
      return
    }
    const words = new codec.WordArray(this.#byteLength / 4)
    readBytes(getByteView(words))
    for (let i = 0; i < this.#elementCount; i++) data[this.#startIndex + i] = codec.read(words, i)
  }
}

/** Reused across calls, because allocating a buffer for each frame's `setData` would trigger major GCs. */
let scratchBuffer: WeakRef<ArrayBuffer> | undefined

function getScratchBuffer(byteLength: number): ArrayBuffer {
  const cachedBuffer = scratchBuffer?.deref()
  if (cachedBuffer && cachedBuffer.byteLength >= byteLength) return cachedBuffer
  const buffer = new ArrayBuffer(byteLength)
  scratchBuffer = new WeakRef(buffer)
  return buffer
}

function checkArea(methodName: string, format: SurfaceFormat, imageSize: Size, rect: unknown): Area {
  if (rect === null || rect === undefined) return { x: 0, y: 0, width: imageSize.width, height: imageSize.height }
  const { x, y, width, height, right, bottom } = checkInstance(`${methodName}: rect`, rect, Rectangle)
  const isInside = x >= 0 && y >= 0 && width > 0 && height > 0 && right <= imageSize.width && bottom <= imageSize.height
  if (!isInside || ![x, y, width, height].every(Number.isInteger)) {
    throw new ArgumentOutOfRangeException(
      `${methodName}: rect must be a non-empty integer rectangle within ${imageSize.width}x${imageSize.height}, not ${rect}`,
    )
  }
  // As in XNA, a compressed format rounds the origin down and the size up to whole blocks, after the bounds check.
  const { blockDimension } = getSurfaceLayout(format)
  const left = x - (x % blockDimension)
  const top = y - (y % blockDimension)
  return {
    x: left,
    y: top,
    width: Math.min(Math.ceil(width / blockDimension) * blockDimension, imageSize.width - left),
    height: Math.min(Math.ceil(height / blockDimension) * blockDimension, imageSize.height - top),
  }
}
