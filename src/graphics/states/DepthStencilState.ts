import { checkInteger } from '../../core/checks.ts'
import { CompareFunction, StencilOperation } from '../../gpu/enums.ts'
import { GraphicsState, type StateSettings } from './GraphicsState.ts'

/** Configures the depth and stencil tests. The default settings test and write depth, and disable the stencil test. */
export class DepthStencilState extends GraphicsState {
  /** Tests and writes depth. */
  static readonly Default = new DepthStencilState().markAsPreset('Default')
  /** Tests depth without writing it. */
  static readonly DepthRead = new DepthStencilState({ depthBufferWriteEnable: false }).markAsPreset('DepthRead')
  /** Disables the depth test and depth writes. */
  static readonly None = new DepthStencilState({
    depthBufferEnable: false,
    depthBufferWriteEnable: false,
  }).markAsPreset('None')

  /** Whether the depth test is enabled. If false, depth writes are also disabled. */
  depthBufferEnable = true
  /** Whether drawn pixels write their depth. */
  depthBufferWriteEnable = true
  /** The function that compares a pixel's depth with the stored depth. */
  depthBufferFunction: CompareFunction = CompareFunction.LessEqual
  /** Whether the stencil test and stencil writes are enabled. */
  stencilEnable = false
  /** The reference value for the stencil test and for `StencilOperation.Replace`. */
  referenceStencil = 0
  /** The bits that the stencil test compares. The default is all bits. */
  stencilMask = 0x7fffffff
  /** The stencil bits that can be written. The default is all bits. */
  stencilWriteMask = 0x7fffffff
  /** The function that compares `referenceStencil` with the stored stencil value. */
  stencilFunction: CompareFunction = CompareFunction.Always
  /** The stencil operation when the stencil and depth tests both pass. */
  stencilPass: StencilOperation = StencilOperation.Keep
  /** The stencil operation when the stencil test fails. */
  stencilFail: StencilOperation = StencilOperation.Keep
  /** The stencil operation when the stencil test passes and the depth test fails. */
  stencilDepthBufferFail: StencilOperation = StencilOperation.Keep
  /** Whether counter-clockwise triangles use the four `counterClockwiseStencil*` settings. */
  twoSidedStencilMode = false
  /** `stencilFunction` for counter-clockwise triangles. */
  counterClockwiseStencilFunction: CompareFunction = CompareFunction.Always
  /** `stencilPass` for counter-clockwise triangles. */
  counterClockwiseStencilPass: StencilOperation = StencilOperation.Keep
  /** `stencilFail` for counter-clockwise triangles. */
  counterClockwiseStencilFail: StencilOperation = StencilOperation.Keep
  /** `stencilDepthBufferFail` for counter-clockwise triangles. */
  counterClockwiseStencilDepthBufferFail: StencilOperation = StencilOperation.Keep

  /** `settings` is the equivalent of a C# object initialiser. */
  constructor(settings?: StateSettings<DepthStencilState>) {
    super()
    Object.assign(this, settings)
  }

  /** @internal */
  protected override validateSettings(): void {
    this.checkEnums(CompareFunction, 'CompareFunction', [
      'depthBufferFunction',
      'stencilFunction',
      'counterClockwiseStencilFunction',
    ])
    this.checkEnums(StencilOperation, 'StencilOperation', [
      'stencilPass',
      'stencilFail',
      'stencilDepthBufferFail',
      'counterClockwiseStencilPass',
      'counterClockwiseStencilFail',
      'counterClockwiseStencilDepthBufferFail',
    ])
    checkInteger('DepthStencilState.referenceStencil', this.referenceStencil, 0, 2 ** 31 - 1)
    for (const key of ['stencilMask', 'stencilWriteMask'] as const) {
      checkInteger(`DepthStencilState.${key}`, this[key], -(2 ** 31), 2 ** 32 - 1)
    }
  }
}
