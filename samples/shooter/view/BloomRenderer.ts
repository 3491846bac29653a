import {
  BlendState,
  Color,
  type ContentManager,
  Effect,
  type GraphicsDevice,
  RenderTarget2D,
  SamplerState,
  type SpriteBatch,
  type Texture2D,
  Vector2,
} from 'cna-run'
import { SCREEN } from '../rules/field.ts'

/**
 * Bloom post-processing: renders the frame to a render target, blurs its bright pixels at three decreasing resolutions
 * and blends the results with the frame. All render targets are redrawn every frame, so device loss needs no handling.
 */
export class BloomRenderer {
  /** Set to true only if `graphicsDevice.supportsShaders` is true. */
  isEnabled = false
  readonly #sceneTarget: RenderTarget2D
  readonly #brightTarget: RenderTarget2D
  readonly #blurLevels: { horizontalTarget: RenderTarget2D; verticalTarget: RenderTarget2D }[]
  readonly #extractEffect: Effect
  readonly #blurEffect: Effect
  readonly #combineEffect: Effect

  constructor(
    readonly device: GraphicsDevice,
    content: ContentManager,
    readonly batch: SpriteBatch,
  ) {
    const createRenderTarget = (divisor: number) =>
      new RenderTarget2D(device, SCREEN.width / divisor, SCREEN.height / divisor)
    this.#sceneTarget = createRenderTarget(1)
    this.#brightTarget = createRenderTarget(2)
    this.#blurLevels = [4, 8, 16].map((divisor) => ({
      horizontalTarget: createRenderTarget(divisor),
      verticalTarget: createRenderTarget(divisor),
    }))
    this.#extractEffect = content.load(Effect, 'shaders/extract')
    this.#blurEffect = content.load(Effect, 'shaders/blur')
    this.#combineEffect = content.load(Effect, 'shaders/combine')
  }

  /** Redirects subsequent drawing to the scene render target. */
  begin(): void {
    if (this.isEnabled) this.device.setRenderTarget(this.#sceneTarget)
  }

  /** Draws the scene to the back buffer with bloom. `chromaticAberration` is in the range 0 to 1. */
  end(chromaticAberration: number): void {
    if (!this.isEnabled) return
    let source = this.#renderPass(this.#extractEffect, this.#sceneTarget, this.#brightTarget)
    const stepParameter = this.#blurEffect.parameters.get('TexelStep')
    for (const [level, { horizontalTarget, verticalTarget }] of this.#blurLevels.entries()) {
      stepParameter?.setValue(new Vector2(1 / horizontalTarget.width, 0))
      this.#renderPass(this.#blurEffect, source, horizontalTarget)
      stepParameter?.setValue(new Vector2(0, 1 / horizontalTarget.height))
      source = this.#renderPass(this.#blurEffect, horizontalTarget, verticalTarget)
      this.#combineEffect.parameters.get(`BloomTexture${level}`)?.setValue(verticalTarget)
      this.device.samplerStates[1 + level] = SamplerState.LinearClamp
    }
    this.#combineEffect.parameters.get('ChromaticAberration')?.setValue(chromaticAberration)
    this.#renderPass(this.#combineEffect, this.#sceneTarget, null)
  }

  /** Draws `source` over all of `target` (the back buffer if `null`) with `effect`, and returns `target`. */
  #renderPass<Target extends RenderTarget2D | null>(effect: Effect, source: Texture2D, target: Target): Target {
    this.device.setRenderTarget(target)
    this.batch.begin({ effect, blendState: BlendState.Opaque })
    this.batch.draw(source, this.device.viewport.bounds, Color.White)
    this.batch.end()
    return target
  }
}
