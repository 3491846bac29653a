// Reads the render states of a pass as properties of XNA's state classes. The property order is the order in the file.
import { BlendFunction } from '../../gpu/enums.ts'
import { Color } from '../../math/Color.ts'
import type { BinaryReader } from '../BinaryReader.ts'

export function readSamplerState(reader: BinaryReader) {
  return {
    addressU: reader.readByte(),
    addressV: reader.readByte(),
    addressW: reader.readByte(),
    borderColor: Color.fromPackedValue(reader.readUInt32()),
    filter: reader.readByte(),
    maxAnisotropy: reader.readInt32(),
    maxMipLevel: reader.readInt32(),
    mipMapLevelOfDetailBias: reader.readSingle(),
  }
}

export function readBlendState(reader: BinaryReader) {
  const state = {
    alphaBlendFunction: readBlendFunction(reader),
    alphaDestinationBlend: reader.readByte(),
    alphaSourceBlend: reader.readByte(),
    blendFactor: Color.fromPackedValue(reader.readUInt32()),
    colorBlendFunction: readBlendFunction(reader),
    colorDestinationBlend: reader.readByte(),
    colorSourceBlend: reader.readByte(),
    colorWriteChannels: reader.readByte(),
    colorWriteChannels1: reader.readByte(),
    colorWriteChannels2: reader.readByte(),
    colorWriteChannels3: reader.readByte(),
  }
  reader.readBytes(4) // Multisample mask
  return state
}

/** MonoGame's enum has Min before Max, and XNA's has Max before Min. */
function readBlendFunction(reader: BinaryReader): BlendFunction {
  const value = reader.readByte()
  return value < 3 ? value : [BlendFunction.Min, BlendFunction.Max][value - 3]
}

export function readDepthStencilState(reader: BinaryReader) {
  return {
    counterClockwiseStencilDepthBufferFail: reader.readByte(),
    counterClockwiseStencilFail: reader.readByte(),
    counterClockwiseStencilFunction: reader.readByte(),
    counterClockwiseStencilPass: reader.readByte(),
    depthBufferEnable: reader.readBoolean(),
    depthBufferFunction: reader.readByte(),
    depthBufferWriteEnable: reader.readBoolean(),
    referenceStencil: reader.readInt32(),
    stencilDepthBufferFail: reader.readByte(),
    stencilEnable: reader.readBoolean(),
    stencilFail: reader.readByte(),
    stencilFunction: reader.readByte(),
    stencilMask: reader.readInt32(),
    stencilPass: reader.readByte(),
    stencilWriteMask: reader.readInt32(),
    twoSidedStencilMode: reader.readBoolean(),
  }
}

export function readRasterizerState(reader: BinaryReader) {
  const [cullMode, depthBias, fillMode] = [reader.readByte(), reader.readSingle(), reader.readByte()]
  reader.readBytes(1) // Multisample antialiasing
  return {
    cullMode,
    depthBias,
    fillMode,
    scissorTestEnable: reader.readBoolean(),
    slopeScaleDepthBias: reader.readSingle(),
  }
}
