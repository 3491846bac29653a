// A compiled MonoGame effect as plain data. Enum fields use XNA's numeric values.
import type { TextureShape } from '../../gpu/resources.ts'
import type { readBlendState, readDepthStencilState, readRasterizerState, readSamplerState } from './readStates.ts'

export interface Mgfx {
  readonly parameters: readonly MgfxParameter[]
  readonly techniques: readonly { readonly name: string; readonly passes: readonly MgfxPass[] }[]
}

export interface MgfxParameter {
  readonly parameterClass: number
  readonly parameterType: number
  readonly name: string
  readonly semantic: string
  readonly rowCount: number
  readonly columnCount: number
  readonly elements: readonly MgfxParameter[]
  readonly members: readonly MgfxParameter[]
  /** The initial values of a parameter that has no elements or members. Matrices are column-major. */
  readonly values: readonly number[]
}

export interface MgfxPass {
  readonly name: string
  /** `null` if the pass leaves the current shader unchanged. */
  readonly vertexShader: MgfxShader | null
  readonly pixelShader: MgfxShader | null
  readonly blendState: ReturnType<typeof readBlendState> | null
  readonly depthStencilState: ReturnType<typeof readDepthStencilState> | null
  readonly rasterizerState: ReturnType<typeof readRasterizerState> | null
}

export interface MgfxShader {
  /** GLSL source code. */
  readonly source: string
  readonly samplers: readonly MgfxSampler[]
  readonly registerArrays: readonly MgfxRegisterArray[]
  readonly attributes: readonly { readonly name: string; readonly usage: number; readonly usageIndex: number }[]
}

export interface MgfxSampler {
  readonly name: string
  readonly shape: TextureShape
  readonly slot: number
  readonly state: ReturnType<typeof readSamplerState> | null
  /** The index of the sampler's texture parameter. */
  readonly parameter: number
}

/** A uniform array, each element of which represents a four-component Direct3D register. */
export interface MgfxRegisterArray {
  readonly name: string
  /** The index and the first register of each parameter that is stored in the array. */
  readonly parameters: readonly { readonly parameter: number; readonly register: number }[]
}
