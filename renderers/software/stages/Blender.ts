import { Blend, BlendFunction, ColorWriteChannels } from '../../../src/gpu/enums.ts'
import type { BlendDescriptor } from '../../../src/gpu/states.ts'
import { type Image, packColor, type Rgba, saturate, unpackColor } from '../Image.ts'
import { addColors, modulateColor, PACKED_WHITE } from './integerMath.ts'

// `Blend` values come in pairs: an even value selects an operand, and the next value is one minus that operand.
const getOperandIndex = (factor: Blend): number => factor >> 1
const isInverse = (factor: Blend): number => factor & 1

const SOURCE_OPERAND = getOperandIndex(Blend.SourceColor)
const SOURCE_ALPHA_OPERAND = getOperandIndex(Blend.SourceAlpha)
const DESTINATION_OPERAND = getOperandIndex(Blend.DestinationColor)
const DESTINATION_ALPHA_OPERAND = getOperandIndex(Blend.DestinationAlpha)
const CONSTANT_OPERAND = getOperandIndex(Blend.BlendFactor)
const SATURATION_OPERAND = getOperandIndex(Blend.SourceAlphaSaturation)

/**
 * Blends a colour into a target pixel with any blend state. Weighted sums on an `rgba8` target use packed arithmetic.
 */
export class Blender {
  state: BlendDescriptor = {
    colorSourceBlend: Blend.One,
    colorDestinationBlend: Blend.Zero,
    colorBlendFunction: BlendFunction.Add,
    alphaSourceBlend: Blend.One,
    alphaDestinationBlend: Blend.Zero,
    alphaBlendFunction: BlendFunction.Add,
    colorWriteChannels: ColorWriteChannels.All,
  }
  /** Whether `state` uses `BlendFunction.Add` and the same factors for colour and alpha, and writes all channels. */
  isWeightedSum = true
  #replacesDestination = true
  #sourceFactor = Blend.One
  #destinationFactor = Blend.Zero
  /** The blend operands as packed colours, and in `#operands` as four floats each. Operand 0 is the constant 1. */
  readonly #packedOperands = new Int32Array(SATURATION_OPERAND + 1).fill(PACKED_WHITE)
  readonly #operands = new Float64Array(4 * (SATURATION_OPERAND + 1)).fill(1)
  readonly #color: Rgba = new Float64Array(4)
  readonly #pixel: Rgba = new Float64Array(4)

  setState(state: BlendDescriptor, packedFactor: number): void {
    this.#packedOperands[CONSTANT_OPERAND] = packedFactor
    unpackColor(packedFactor, this.#pixel)
    this.#operands.set(this.#pixel, 4 * CONSTANT_OPERAND)
    this.state = state
    this.isWeightedSum =
      state.colorSourceBlend === state.alphaSourceBlend &&
      state.colorDestinationBlend === state.alphaDestinationBlend &&
      state.colorBlendFunction === BlendFunction.Add &&
      state.alphaBlendFunction === BlendFunction.Add &&
      state.colorWriteChannels === ColorWriteChannels.All
    this.#replacesDestination =
      this.isWeightedSum && state.colorSourceBlend === Blend.One && state.colorDestinationBlend === Blend.Zero
    this.#sourceFactor = state.colorSourceBlend
    this.#destinationFactor = state.colorDestinationBlend
  }

  blendColor(target: Image, pixelIndex: number, color: Rgba): void {
    if (this.#replacesDestination) target.setPixel(pixelIndex, color)
    else if (this.isWeightedSum && !target.isFloat) this.#addPacked(target.words, pixelIndex, packColor(color))
    else this.#blendFloat(target, pixelIndex, color)
  }

  /** Like `blendColor`, for a packed `color` and an `rgba8` target. */
  blendPacked(target: Image, pixelIndex: number, color: number): void {
    if (this.isWeightedSum) {
      this.#addPacked(target.words, pixelIndex, color)
    } else {
      unpackColor(color, this.#color)
      this.#blendFloat(target, pixelIndex, this.#color)
    }
  }

  #addPacked(pixels: Int32Array, pixelIndex: number, source: number): void {
    const operands = this.#packedOperands
    const destination = pixels[pixelIndex]
    operands[SOURCE_OPERAND] = source
    operands[SOURCE_ALPHA_OPERAND] = Math.imul(source >>> 24, 0x01010101)
    operands[DESTINATION_OPERAND] = destination
    operands[DESTINATION_ALPHA_OPERAND] = Math.imul(destination >>> 24, 0x01010101)
    operands[SATURATION_OPERAND] = Math.imul(Math.min(source >>> 24, ~destination >>> 24), 0x010101) | 0xff000000
    pixels[pixelIndex] = addColors(
      applyPackedFactor(source, operands, this.#sourceFactor),
      applyPackedFactor(destination, operands, this.#destinationFactor),
    )
  }

  #blendFloat(target: Image, pixelIndex: number, color: Rgba): void {
    const { state } = this
    const operands = this.#operands
    const pixel = this.#pixel
    target.getPixel(pixelIndex, pixel)
    const alpha = target.isFloat ? color[3] : saturate(color[3])
    for (let i = 0; i < 4; i++) {
      operands[4 * SOURCE_OPERAND + i] = target.isFloat ? color[i] : saturate(color[i])
      operands[4 * SOURCE_ALPHA_OPERAND + i] = alpha
      operands[4 * DESTINATION_OPERAND + i] = pixel[i]
      operands[4 * DESTINATION_ALPHA_OPERAND + i] = pixel[3]
      if (i < 3) operands[4 * SATURATION_OPERAND + i] = Math.min(alpha, 1 - pixel[3])
      if ((state.colorWriteChannels & (1 << i)) === 0) continue

      const source = operands[4 * SOURCE_OPERAND + i]
      const weightedSource =
        source * getChannelFactor(operands, i < 3 ? state.colorSourceBlend : state.alphaSourceBlend, i)
      const weightedDestination =
        pixel[i] * getChannelFactor(operands, i < 3 ? state.colorDestinationBlend : state.alphaDestinationBlend, i)
      const operation = i < 3 ? state.colorBlendFunction : state.alphaBlendFunction
      if (operation === BlendFunction.Add) pixel[i] = weightedSource + weightedDestination
      else if (operation === BlendFunction.Subtract) pixel[i] = weightedSource - weightedDestination
      else if (operation === BlendFunction.ReverseSubtract) pixel[i] = weightedDestination - weightedSource
      else if (operation === BlendFunction.Max) pixel[i] = Math.max(source, pixel[i])
      else pixel[i] = Math.min(source, pixel[i])
    }
    target.setPixel(pixelIndex, pixel)
  }
}

const applyPackedFactor = (color: number, operands: Int32Array, factor: Blend): number => {
  const weight = operands[getOperandIndex(factor)] ^ (0 - isInverse(factor))
  if (weight === 0) return 0
  return weight === PACKED_WHITE ? color : modulateColor(color, weight)
}

const getChannelFactor = (operands: Float64Array, factor: Blend, channel: number): number => {
  const operand = operands[4 * getOperandIndex(factor) + channel]
  return isInverse(factor) ? 1 - operand : operand
}
