import { checkNumber } from '../../core/checks.ts'
import { CullMode, FillMode } from '../../gpu/enums.ts'
import { GraphicsState, type StateSettings } from './GraphicsState.ts'

/** Configures triangle rasterization. The default settings fill clockwise triangles and cull counter-clockwise ones. */
export class RasterizerState extends GraphicsState {
  /** Culls clockwise triangles. */
  static readonly CullClockwise = new RasterizerState({ cullMode: CullMode.CullClockwiseFace }).markAsPreset(
    'CullClockwise',
  )
  /** Culls counter-clockwise triangles. */
  static readonly CullCounterClockwise = new RasterizerState({
    cullMode: CullMode.CullCounterClockwiseFace,
  }).markAsPreset('CullCounterClockwise')
  /** Disables culling. */
  static readonly CullNone = new RasterizerState({ cullMode: CullMode.None }).markAsPreset('CullNone')

  /** The winding order to cull. */
  cullMode: CullMode = CullMode.CullCounterClockwiseFace
  /** Whether triangles are drawn solid or as wireframe. */
  fillMode: FillMode = FillMode.Solid
  /** Whether drawing is clipped to `GraphicsDevice.scissorRectangle`. */
  scissorTestEnable = false
  /** A constant added to each pixel's depth. Depth ranges from 0 to 1. */
  depthBias = 0
  /** A factor that is multiplied by the triangle's depth slope and added to each pixel's depth. */
  slopeScaleDepthBias = 0

  /** `settings` is the equivalent of a C# object initialiser. */
  constructor(settings?: StateSettings<RasterizerState>) {
    super()
    Object.assign(this, settings)
  }

  /** @internal */
  protected override validateSettings(): void {
    this.checkEnums(CullMode, 'CullMode', ['cullMode'])
    this.checkEnums(FillMode, 'FillMode', ['fillMode'])
    checkNumber('RasterizerState.depthBias', this.depthBias)
    checkNumber('RasterizerState.slopeScaleDepthBias', this.slopeScaleDepthBias)
  }
}
