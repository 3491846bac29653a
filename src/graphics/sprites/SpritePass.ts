import { checkEnum, checkInstance } from '../../core/checks.ts'
import { ArgumentException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import type { Size } from '../../core/imageTypes.ts'
import { Matrix } from '../../math/Matrix.ts'
import type { GraphicsDevice } from '../device/GraphicsDevice.ts'
import { SpriteSortMode } from '../enums.ts'
import { checkResource, GraphicsResource } from '../GraphicsResource.ts'
import { BlendState } from '../states/BlendState.ts'
import { DepthStencilState } from '../states/DepthStencilState.ts'
import { RasterizerState } from '../states/RasterizerState.ts'
import { SamplerState } from '../states/SamplerState.ts'
import type { Texture2D } from '../textures/Texture2D.ts'
import { SpriteDrawSubmitter } from './SpriteDrawSubmitter.ts'
import type { SpriteQueue } from './SpriteQueue.ts'
import { SpriteSorter } from './SpriteSorter.ts'

/** The part of `Effect` that `SpriteBatch` requires. The sprites are drawn once per pass. */
export interface ISpriteEffect extends GraphicsResource {
  /** The technique whose passes draw the sprites. */
  readonly currentTechnique: { readonly passes: Iterable<{ apply(): void }> }
}

/** The arguments of `SpriteBatch.begin` as named options. An option that is omitted or `null` has its default value. */
export interface SpriteBatchOptions {
  /** `Deferred` by default. */
  readonly sortMode?: SpriteSortMode
  /** `AlphaBlend` by default, which expects premultiplied alpha. */
  readonly blendState?: BlendState | null
  /** `LinearClamp` by default. */
  readonly samplerState?: SamplerState | null
  /** `None` by default. */
  readonly depthStencilState?: DepthStencilState | null
  /** `CullCounterClockwise` by default, which culls sprites that a negative scale mirrors. */
  readonly rasterizerState?: RasterizerState | null
  /** Replaces the built-in shaders. An effect with its own vertex shader ignores `transformMatrix`. */
  readonly effect?: ISpriteEffect | null
  /** The camera matrix, from sprite coordinates to viewport pixels. */
  readonly transformMatrix?: Matrix | null
}

const IDENTITY = Matrix.Identity

/** Stores the settings of a batch between `begin` and `end`, and flushes the batch's queue with them. */
export class SpritePass {
  isImmediate = false
  effect: ISpriteEffect | null = null
  #sortMode = SpriteSortMode.Deferred
  #blendState = BlendState.AlphaBlend
  #samplerState = SamplerState.LinearClamp
  #depthStencilState = DepthStencilState.None
  #rasterizerState = RasterizerState.CullCounterClockwise
  /** The viewport size for which sprites are queued rather than culled. */
  readonly #assumedViewport = { width: 0, height: 0 }
  readonly #maximumViewport: Size
  readonly #device: GraphicsDevice
  readonly #queue: SpriteQueue
  readonly #sorter = new SpriteSorter()
  readonly #drawSubmitter: SpriteDrawSubmitter

  constructor(device: GraphicsDevice, queue: SpriteQueue) {
    this.#device = device
    this.#queue = queue
    this.#drawSubmitter = new SpriteDrawSubmitter(device)
    const { maxTextureSize } = device.renderer.capabilities
    this.#maximumViewport = { width: maxTextureSize, height: maxTextureSize }
  }

  begin(options: SpriteBatchOptions): void {
    const { view } = this.#queue
    const { sortMode = SpriteSortMode.Deferred, blendState, samplerState, depthStencilState, rasterizerState } = options
    this.#sortMode = checkEnum('SpriteBatch.begin: sortMode', sortMode, SpriteSortMode, 'SpriteSortMode')
    this.#blendState = checkInstance('SpriteBatch.begin: blendState', blendState ?? BlendState.AlphaBlend, BlendState)
    this.#samplerState = checkInstance(
      'SpriteBatch.begin: samplerState',
      samplerState ?? SamplerState.LinearClamp,
      SamplerState,
    )
    this.#depthStencilState = checkInstance(
      'SpriteBatch.begin: depthStencilState',
      depthStencilState ?? DepthStencilState.None,
      DepthStencilState,
    )
    this.#rasterizerState = checkInstance(
      'SpriteBatch.begin: rasterizerState',
      rasterizerState ?? RasterizerState.CullCounterClockwise,
      RasterizerState,
    )
    this.effect = options.effect ? this.#checkEffect(options.effect) : null
    view.matrix.set(
      checkInstance('SpriteBatch.begin: transformMatrix', options.transformMatrix ?? IDENTITY, Matrix).elements,
    )
    this.isImmediate = sortMode === SpriteSortMode.Immediate

    // A vertex shader may move sprites into view, and an immediate batch may have one applied at any time.
    const canCull = !this.isImmediate && !this.effect
    // Assuming the largest surface so far avoids a replay when an existing render target is bound before `end`.
    const { maxSurfaceSize } = this.#device.core
    this.#assumedViewport.width = maxSurfaceSize.width
    this.#assumedViewport.height = maxSurfaceSize.height
    view.computeBounds(canCull ? this.#assumedViewport : null, view.visibleBounds)
    view.computeBounds(canCull ? this.#maximumViewport : null, view.maximumBounds)
    if (this.isImmediate) this.#applyStates()
  }

  /** Draws the queued sprites, and clears the queue even if drawing throws. */
  flush(methodName: string): void {
    const queue = this.#queue
    try {
      if (!this.isImmediate) this.#applyStates()
      this.effect?.checkNotDisposed(methodName)
      for (const texture of queue.textures) this.#device.stateTracker.checkTexture(methodName, texture)
      const shading = this.effect ?? (this.isImmediate ? 'current' : 'built-in')
      const lastTexture = queue.textures.length > 0 ? queue.textures[queue.textureIndex] : undefined
      this.#sorter.sortQueue(queue, this.#sortMode, shading === 'built-in' && this.#updateCulling())
      this.#drawSubmitter.submitDraws(methodName, queue, shading)
      if (shading === 'built-in' && lastTexture) this.#applyFinalBindings(lastTexture)
    } finally {
      queue.clear()
    }
  }

  #applyStates(): void {
    const device = this.#device
    device.blendState = this.#blendState
    device.samplerStates.set(0, this.#samplerState)
    device.depthStencilState = this.#depthStencilState
    device.rasterizerState = this.#rasterizerState
    this.#queue.view.writeProjection(device.renderTargetState.viewport, device.stateTracker.spriteTransform)
    if (this.isImmediate) this.#drawSubmitter.useProgram(1)
  }

  /**
   * Replays culled sprites if the viewport is larger than assumed. Returns true if it is smaller, so more can be
   * culled.
   */
  #updateCulling(): boolean {
    const { viewport } = this.#device.renderTargetState
    const { width, height } = this.#assumedViewport
    const queue = this.#queue
    queue.view.computeBounds(viewport, queue.view.visibleBounds)
    if (viewport.width > width || viewport.height > height) queue.culledSprites.replaySprites(queue)
    return viewport.width < width || viewport.height < height
  }

  /** The program and texture that the batch leaves on the device must not depend on which sprites were culled. */
  #applyFinalBindings(lastTexture: Texture2D): void {
    this.#drawSubmitter.useProgram(1)
    this.#device.stateTracker.textures.values[0] = lastTexture
  }

  #checkEffect(effect: ISpriteEffect): ISpriteEffect {
    const label = 'SpriteBatch.begin: effect'
    if (!effect.currentTechnique) throw new ArgumentException(`${label} must be an Effect, not ${formatValue(effect)}`)
    checkResource(label, effect, GraphicsResource, this.#device)
    return effect
  }
}
