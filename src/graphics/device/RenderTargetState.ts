import { checkEnum, checkInstance, checkInteger, checkNumber } from '../../core/checks.ts'
import { ArgumentException } from '../../core/errors.ts'
import type { Area, Size } from '../../core/imageTypes.ts'
import { ClearOptions, ColorWriteChannels, DepthFormat } from '../../gpu/enums.ts'
import type { BackBufferDescriptor, SurfaceDescriptor } from '../../gpu/resources.ts'
import { Rectangle } from '../../math/Rectangle.ts'
import { PresentInterval, RenderTargetUsage, SurfaceFormat } from '../enums.ts'
import type { RenderTargetBinding } from '../textures/RenderTargetBinding.ts'
import { getChannelMask, selectSurfaceDescriptor } from '../textures/surfaceFormats.ts'
import type { DeviceCore } from './DeviceCore.ts'
import { PresentationParameters } from './PresentationParameters.ts'
import { Viewport } from './Viewport.ts'

const SWAP_INTERVALS: Record<PresentInterval, number> = {
  [PresentInterval.Default]: 1,
  [PresentInterval.One]: 1,
  [PresentInterval.Two]: 2,
  [PresentInterval.Immediate]: 0,
}

export const CLEAR_ALL: ClearOptions = ClearOptions.Target | ClearOptions.DepthBuffer | ClearOptions.Stencil

/**
 * Tracks the draw destination (the back buffer or the bound render targets), the viewport and the scissor rectangle.
 */
export class RenderTargetState {
  /** The back buffer's actual parameters, unaffected by changes to `publicParameters`. */
  parameters = new PresentationParameters()
  /** The game's mutable copy. As in XNA, only its `renderTargetUsage` applies without a reset. */
  readonly publicParameters = new PresentationParameters()
  bindings: readonly RenderTargetBinding[] = []
  viewport = new Viewport()
  scissor = new Rectangle()
  /** The intersection of `scissor` and the surface. */
  clippedScissor = new Rectangle()
  /** The channels of the bound surfaces' formats. Renderers store four channels, so the missing ones are fixed at 1. */
  channelMask = ColorWriteChannels.All
  alwaysPreserveContents = false
  readonly #core: DeviceCore

  constructor(core: DeviceCore) {
    this.#core = core
  }

  /** Validates `requestedParameters`, and returns the closest parameters that the device supports. */
  selectParameters(methodName: string, requestedParameters: PresentationParameters): PresentationParameters {
    const parameters = checkInstance(
      `${methodName}: presentationParameters`,
      requestedParameters,
      PresentationParameters,
    ).clone()
    const { depthStencilFormat, multiSampleCount, presentationInterval, renderTargetUsage } = parameters
    const { maxMultiSampleCount } = this.#core.renderer.capabilities
    this.#core.checkDimension(`${methodName}: backBufferWidth`, parameters.backBufferWidth)
    this.#core.checkDimension(`${methodName}: backBufferHeight`, parameters.backBufferHeight)
    checkEnum(`${methodName}: presentationInterval`, presentationInterval, PresentInterval, 'PresentInterval')
    checkEnum(`${methodName}: renderTargetUsage`, renderTargetUsage, RenderTargetUsage, 'RenderTargetUsage')
    const surface = selectSurfaceDescriptor(methodName, depthStencilFormat, multiSampleCount, maxMultiSampleCount)
    parameters.multiSampleCount = surface.multiSampleCount
    parameters.backBufferFormat = SurfaceFormat.Color
    return parameters
  }

  /** Recreates the back buffer from `parameters`. Does not change the viewport. */
  createBackBuffer(): void {
    const backBuffer = this.#backBuffer
    this.#core.updateMaxSurfaceSize(backBuffer.width, backBuffer.height)
    this.#core.renderer.setBackBuffer(backBuffer)
  }

  /**
   * Called before a present. Switches the back buffer to `PreserveContents` if `publicParameters` now requests that.
   */
  applyBackBufferUsage(): void {
    const { PreserveContents } = RenderTargetUsage
    if (this.parameters.renderTargetUsage === PreserveContents) return
    if (this.#getBackBufferUsage() !== PreserveContents) return
    this.parameters.renderTargetUsage = PreserveContents
    this.#core.renderer.setBackBuffer({ ...this.#backBuffer, keepsCurrentPixels: true })
  }

  /** Binds targets that the caller has checked belong to the device. Rebinding the current targets does nothing. */
  bindTargets(methodName: string, bindings: readonly RenderTargetBinding[]): void {
    const { renderer, metrics } = this.#core
    const currentBindings = this.bindings
    if (
      bindings.length === currentBindings.length &&
      bindings.every((binding, i) => binding.equals(currentBindings[i]))
    )
      return
    checkTargetsCompatible(methodName, bindings, renderer.capabilities.maxRenderTargets)
    const usage = bindings[0]?.renderTarget.renderTargetUsage ?? this.#getBackBufferUsage()
    const isUninitialized = bindings.every(({ renderTarget }) => renderTarget.storage.isUninitialized)
    this.attachTargets(bindings)
    this.resetViewportAndScissor()
    metrics.targetSwitches++
    for (const { renderTarget } of bindings) renderTarget.storage.isContentLost = false
    if (usage === RenderTargetUsage.DiscardContents) this.clear(methodName, CLEAR_ALL, 0, 0, 0, 1, 1, 0)
    else if (isUninitialized && this.channelMask !== ColorWriteChannels.All) {
      this.clear(methodName, ClearOptions.Target, 0, 0, 0, 0, 1, 0)
    }
  }

  /** Sets the renderer's targets, without validating, clearing or resetting the viewport. */
  attachTargets(bindings: readonly RenderTargetBinding[]): void {
    this.#core.renderer.setRenderTargets(
      bindings.map(({ renderTarget, cubeMapFace }) => ({ texture: renderTarget.storage.handle, face: cubeMapFace })),
    )
    for (const { renderTarget } of this.bindings) renderTarget.storage.isBoundTarget = false
    for (const { renderTarget } of bindings) renderTarget.storage.bindAsTarget()
    this.bindings = bindings
    this.channelMask = bindings.length === 0 ? ColorWriteChannels.All : 0
    for (const { renderTarget } of bindings) this.channelMask |= getChannelMask(renderTarget.format)
  }

  /**
   * Runs `action` with the back buffer bound, because a render target's texels are resolved only when it is unbound.
   */
  runWithTargetsDetached(action: () => void): void {
    const { bindings } = this
    this.attachTargets([])
    try {
      action()
    } finally {
      this.attachTargets(bindings)
    }
  }

  /** Sets the viewport and the scissor rectangle to the whole surface. */
  resetViewportAndScissor(): void {
    const { width, height } = this.#currentSurface
    this.viewport = new Viewport(0, 0, width, height)
    this.scissor = this.clippedScissor = this.viewport.bounds
  }

  setViewport(value: Viewport): void {
    const label = 'GraphicsDevice.viewport'
    const viewport = checkInstance(label, value, Viewport).clone()
    const limit = this.#core.renderer.capabilities.maxTextureSize
    viewport.bounds = truncateRectangle(label, viewport, limit)
    checkNumber(`${label}: width`, viewport.width, 0)
    checkNumber(`${label}: height`, viewport.height, 0)
    checkNumber(`${label}: minDepth`, viewport.minDepth, 0, 1)
    checkNumber(`${label}: maxDepth`, viewport.maxDepth, viewport.minDepth, 1)
    this.#core.updateMaxSurfaceSize(viewport.width, viewport.height)
    this.viewport = viewport
  }

  setScissor(value: Rectangle): void {
    const label = 'GraphicsDevice.scissorRectangle'
    const { width, height } = this.#currentSurface
    this.scissor = truncateRectangle(label, checkInstance(label, value, Rectangle))
    const intersection = Rectangle.intersect(this.scissor, new Rectangle(0, 0, width, height))
    this.clippedScissor = intersection.width > 0 && intersection.height > 0 ? intersection : Rectangle.Empty
  }

  /** Clears the buffers in `options`, ignoring any that the surface lacks. */
  clear(
    methodName: string,
    options: number,
    r: number,
    g: number,
    b: number,
    a: number,
    depth: number,
    stencil: number,
  ): void {
    const { depthFormat } = this.#currentSurface
    let availableBuffers = ClearOptions.Target
    if (depthFormat !== DepthFormat.None) availableBuffers |= ClearOptions.DepthBuffer
    if (depthFormat === DepthFormat.Depth24Stencil8) availableBuffers |= ClearOptions.Stencil
    if (this.#core.canDraw(methodName) && options & availableBuffers) {
      const green = this.channelMask & ColorWriteChannels.Green ? g : 1
      const blue = this.channelMask & ColorWriteChannels.Blue ? b : 1
      const alpha = this.channelMask & ColorWriteChannels.Alpha ? a : 1
      this.#core.renderer.clear(options & availableBuffers, r, green, blue, alpha, depth, stencil)
    }
  }

  #getBackBufferUsage(): RenderTargetUsage {
    const label = 'GraphicsDevice.presentationParameters.renderTargetUsage'
    return checkEnum(label, this.publicParameters.renderTargetUsage, RenderTargetUsage, 'RenderTargetUsage')
  }

  get #currentSurface(): Size & SurfaceDescriptor {
    return this.bindings.length > 0 ? getSurfaceDescriptor(this.bindings[0]) : this.#backBuffer
  }

  get #backBuffer(): BackBufferDescriptor {
    const { parameters } = this
    return {
      width: parameters.backBufferWidth,
      height: parameters.backBufferHeight,
      depthFormat: parameters.depthStencilFormat,
      multiSampleCount: parameters.multiSampleCount,
      preserveContents:
        this.alwaysPreserveContents || parameters.renderTargetUsage === RenderTargetUsage.PreserveContents,
      swapInterval: SWAP_INTERVALS[parameters.presentationInterval],
    }
  }
}

function getSurfaceDescriptor({ renderTarget }: RenderTargetBinding): Size & SurfaceDescriptor {
  const { width, height } = renderTarget.storage.descriptor
  return {
    width,
    height,
    depthFormat: renderTarget.depthStencilFormat,
    multiSampleCount: renderTarget.multiSampleCount,
  }
}

function checkTargetsCompatible(
  methodName: string,
  bindings: readonly RenderTargetBinding[],
  maxTargetCount: number,
): void {
  if (bindings.length < 2) return
  checkInteger(`${methodName}: the number of targets`, bindings.length, 0, maxTargetCount)
  if (new Set(bindings.map(({ renderTarget }) => renderTarget)).size < bindings.length) {
    throw new ArgumentException(`${methodName}: a render target can be bound only once at a time`)
  }
  const descriptions = new Set(
    bindings
      .map(getSurfaceDescriptor)
      .map(({ width, height, multiSampleCount }) => `${width}x${height} with ${multiSampleCount} samples`),
  )
  if (descriptions.size > 1) {
    throw new ArgumentException(
      `${methodName}: the render targets must match in size and sample count, but are ${[...descriptions].join(' and ')}`,
    )
  }
}

/** Validates a rectangle and truncates its fields, as the integer division in a C# game would. */
function truncateRectangle(label: string, { x, y, width, height }: Area, limit = Number.POSITIVE_INFINITY): Rectangle {
  return new Rectangle(
    checkNumber(`${label}: x`, x, -limit, limit),
    checkNumber(`${label}: y`, y, -limit, limit),
    checkNumber(`${label}: width`, width, -limit, limit),
    checkNumber(`${label}: height`, height, -limit, limit),
  )
}
