import type { Area } from '../../../src/core/imageTypes.ts'
import {
  Blend,
  BlendFunction,
  ColorWriteChannels,
  CompareFunction,
  CullMode,
  FillMode,
  StencilOperation,
} from '../../../src/gpu/enums.ts'
import type {
  BlendDescriptor,
  DepthStencilDescriptor,
  RasterizerDescriptor,
  SamplerStateDescriptor,
  ViewportDescriptor,
} from '../../../src/gpu/states.ts'
import type { GlProgram } from '../resources/GlProgram.ts'
import type { GlQuery } from '../resources/GlQuery.ts'
import type { GlTexture } from '../resources/GlTexture.ts'

const OPAQUE_BLEND: BlendDescriptor = {
  colorSourceBlend: Blend.One,
  colorDestinationBlend: Blend.Zero,
  colorBlendFunction: BlendFunction.Add,
  alphaSourceBlend: Blend.One,
  alphaDestinationBlend: Blend.Zero,
  alphaBlendFunction: BlendFunction.Add,
  colorWriteChannels: ColorWriteChannels.All,
}

const DISABLED_DEPTH_STENCIL: DepthStencilDescriptor = {
  depthBufferEnable: false,
  depthBufferWriteEnable: false,
  depthBufferFunction: CompareFunction.Always,
  stencilEnable: false,
  stencilMask: 0xff,
  stencilWriteMask: 0xff,
  stencilFunction: CompareFunction.Always,
  stencilPass: StencilOperation.Keep,
  stencilFail: StencilOperation.Keep,
  stencilDepthBufferFail: StencilOperation.Keep,
  twoSidedStencilMode: false,
  counterClockwiseStencilFunction: CompareFunction.Always,
  counterClockwiseStencilPass: StencilOperation.Keep,
  counterClockwiseStencilFail: StencilOperation.Keep,
  counterClockwiseStencilDepthBufferFail: StencilOperation.Keep,
}

const CULL_NONE_RASTERIZER: RasterizerDescriptor = {
  cullMode: CullMode.None,
  fillMode: FillMode.Solid,
  scissorTestEnable: false,
  depthBias: 0,
  slopeScaleDepthBias: 0,
}

/** The requested state, which is applied to the driver at draw time. The defaults copy source pixels unchanged. */
export class DrawState {
  readonly viewport = { x: 0, y: 0, width: 0, height: 0, minDepth: 0, maxDepth: 1 } satisfies ViewportDescriptor
  readonly scissor = { x: 0, y: 0, width: 0, height: 0 } satisfies Area
  blend = OPAQUE_BLEND
  /** `Color.packedValue` as a signed 32-bit integer. */
  blendFactor = -1
  depthStencil = DISABLED_DEPTH_STENCIL
  referenceStencil = 0
  rasterizer = CULL_NONE_RASTERIZER
  readonly textures: (GlTexture | null)[] = []
  readonly samplerStates: SamplerStateDescriptor[] = []
  /** The occlusion query that counts the pixels of each draw. */
  query: GlQuery | null = null
  program: GlProgram | null = null
  uniformValues: Float32Array = new Float32Array(0)
}
