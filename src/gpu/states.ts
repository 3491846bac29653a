import type { Area } from '../core/imageTypes.ts'
import { Color } from '../math/Color.ts'
import {
  type Blend,
  type BlendFunction,
  type ColorWriteChannels,
  type CompareFunction,
  type CullMode,
  type FillMode,
  type StencilOperation,
  TextureAddressMode,
  type TextureFilter,
} from './enums.ts'

// These mirror XNA's state objects. Each is immutable once passed to a renderer, so identity implies equality.

/** The blend state: how source pixels are combined with destination pixels. */
export interface BlendDescriptor {
  readonly colorSourceBlend: Blend
  readonly colorDestinationBlend: Blend
  readonly colorBlendFunction: BlendFunction
  readonly alphaSourceBlend: Blend
  readonly alphaDestinationBlend: Blend
  readonly alphaBlendFunction: BlendFunction
  readonly colorWriteChannels: ColorWriteChannels
}

/** The depth and stencil tests. */
export interface DepthStencilDescriptor {
  readonly depthBufferEnable: boolean
  readonly depthBufferWriteEnable: boolean
  readonly depthBufferFunction: CompareFunction
  readonly stencilEnable: boolean
  readonly stencilMask: number
  readonly stencilWriteMask: number
  readonly stencilFunction: CompareFunction
  readonly stencilPass: StencilOperation
  readonly stencilFail: StencilOperation
  readonly stencilDepthBufferFail: StencilOperation
  readonly twoSidedStencilMode: boolean
  readonly counterClockwiseStencilFunction: CompareFunction
  readonly counterClockwiseStencilPass: StencilOperation
  readonly counterClockwiseStencilFail: StencilOperation
  readonly counterClockwiseStencilDepthBufferFail: StencilOperation
}

/** The rasterizer state. */
export interface RasterizerDescriptor {
  readonly cullMode: CullMode
  readonly fillMode: FillMode
  readonly scissorTestEnable: boolean
  readonly depthBias: number
  readonly slopeScaleDepthBias: number
}

/**
 * The sampler state: texture filtering and addressing. A renderer that lacks the corresponding `GraphicsFeature` treats
 * `Border` as `Clamp`, and ignores `mipMapLevelOfDetailBias` and `maxMipLevel`.
 */
export interface SamplerStateDescriptor {
  readonly filter: TextureFilter
  readonly addressU: TextureAddressMode
  readonly addressV: TextureAddressMode
  readonly addressW: TextureAddressMode
  readonly borderColor: Color
  readonly maxAnisotropy: number
  readonly mipMapLevelOfDetailBias: number
  /** The index of the largest mip level that is sampled. */
  readonly maxMipLevel: number
}

/** Returns a sampler state with `filter` that clamps every coordinate. */
export function createClampSamplerState(filter: TextureFilter): SamplerStateDescriptor {
  const { Clamp } = TextureAddressMode
  const addressSettings = { addressU: Clamp, addressV: Clamp, addressW: Clamp, borderColor: Color.White }
  return { filter, ...addressSettings, maxAnisotropy: 1, mipMapLevelOfDetailBias: 0, maxMipLevel: 0 }
}

/** Returns the address mode that a renderer without border addressing uses for `mode`. */
export function replaceBorderMode(mode: TextureAddressMode): TextureAddressMode {
  return mode === TextureAddressMode.Border ? TextureAddressMode.Clamp : mode
}

/** The target rectangle and depth range that clip space maps to. The caller may mutate it, so a renderer copies it. */
export interface ViewportDescriptor extends Area {
  readonly minDepth: number
  readonly maxDepth: number
}

/** Copies the viewport or scissor rectangle `source`, which a renderer must not retain, to `destination`. */
export function copyArea(source: Area, destination: Record<keyof Area, number>): void {
  destination.x = source.x
  destination.y = source.y
  destination.width = source.width
  destination.height = source.height
}
