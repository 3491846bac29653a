import type { Area, Size } from '../../src/core/imageTypes.ts'
import { isSameSize, scaleArea } from '../../src/core/imageTypes.ts'
import { DepthFormat } from '../../src/gpu/enums.ts'
import type { BackBufferDescriptor, Presentation } from '../../src/gpu/resources.ts'
import type { IPlatformWindow } from '../../src/platform/IPlatformWindow.ts'
import { GL } from './context/GL.ts'
import type { GlContext } from './context/GlContext.ts'
import type { GlDrawExecutor } from './drawing/GlDrawExecutor.ts'
import type { TextureCopier } from './drawing/TextureCopier.ts'
import { GlRenderTarget, type Surface } from './resources/GlRenderTarget.ts'
import { requirePixels } from './resources/GlTexture.ts'

/**
 * The back buffer and its presentation. Uses the window's default framebuffer when possible, which saves one copy per
 * frame. Otherwise uses a render target with the same bottom-up row order.
 */
export class BackBuffer {
  readonly #context: GlContext
  readonly #executor: GlDrawExecutor
  readonly #copier: TextureCopier
  #descriptor: BackBufferDescriptor = {
    width: 1,
    height: 1,
    depthFormat: DepthFormat.None,
    multiSampleCount: 0,
    preserveContents: false,
    swapInterval: 0,
  }
  #presentation: Presentation
  readonly #window: IPlatformWindow
  /**
   * The size of the window's framebuffer at the last swap. ANGLE resizes the framebuffer only after a swap, and on macOS
   * sizes it in points instead of pixels.
   */
  #framebufferSize: Size
  #windowSizeAtLastSwap: Size
  #hasPresented = false
  /** `#surface` and `#target` are created lazily, after both `#descriptor` and `#presentation` are set. */
  #surface: Surface | null = null
  #target: GlRenderTarget | null = null

  constructor(context: GlContext, executor: GlDrawExecutor, copier: TextureCopier, window: IPlatformWindow) {
    const { width, height } = window.pixelSize
    this.#window = window
    this.#context = context
    this.#executor = executor
    this.#copier = copier
    this.#windowSizeAtLastSwap = { width, height }
    // The query loads koffi for ANGLE, so it is skipped unless the display is high-DPI.
    const isHighDpi = context.hasWindow && !isSameSize(window.pixelSize, window.clientSize)
    this.#framebufferSize = (isHighDpi && context.getSurfaceSize()) || { width, height }
    this.#presentation = { windowSize: { width, height }, destination: { x: 0, y: 0, width, height }, smooth: false }
  }

  get surface(): Surface {
    this.#surface ??= this.#createSurface()
    return this.#surface
  }

  /** Copies the descriptor and the presentation of `lostBackBuffer`, the back buffer of a lost context. */
  copySettings(lostBackBuffer: BackBuffer): void {
    this.#descriptor = lostBackBuffer.#descriptor
    this.#presentation = lostBackBuffer.#presentation
  }

  setDescriptor(descriptor: BackBufferDescriptor): void {
    this.#descriptor = { ...descriptor }
    if (!descriptor.keepsCurrentPixels) this.#releaseSurface()
    else if (this.#surface && !this.#target) this.#moveToRenderTarget()
  }

  setPresentation({ windowSize, destination, smooth }: Presentation): void {
    const { x, y, width, height } = destination
    this.#presentation = {
      windowSize: { width: windowSize.width, height: windowSize.height },
      destination: { x, y, width, height },
      smooth,
    }
    if (this.#surface && !this.#target && !this.#canUseWindowFramebuffer()) this.#releaseSurface()
  }

  present(): void {
    if (!this.#context.hasWindow) {
      this.#context.gl.flush()
      return
    }
    if (this.surface.framebuffer === null) {
      this.#context.swap(this.#descriptor.swapInterval)
    } else {
      this.#target?.resolveFace(0)
      this.#updateFramebufferSize()
      this.#copyAndSwap()
      if (this.#canUseWindowFramebuffer()) this.#releaseSurface()
    }
    this.#hasPresented = true
  }

  readPixels(area: Area, destination: Uint8Array): void {
    const { x, y, width, height } = area
    requirePixels(area, destination, false)
    const glRow = this.surface.height - y - height
    if (this.#target) {
      this.#target.resolveFace(0)
      this.#target.readPixels({ x, y: glRow, width, height, level: 0, face: 0 }, destination, this.#copier)
    } else {
      this.#context.bindFramebuffer(null)
      this.#context.gl.readPixels(x, glRow, width, height, GL.RGBA, GL.UNSIGNED_BYTE, destination)
    }
    reverseRows(destination, 4 * width, height)
  }

  /**
   * Copies the window's framebuffer, whose contents are undefined after a swap, to a render target and switches to it.
   */
  #moveToRenderTarget(): void {
    const { width, height } = this.#descriptor
    this.#context.bindFramebuffer(null)
    const pixels = new Uint8Array(4 * width * height)
    this.#context.gl.readPixels(0, 0, width, height, GL.RGBA, GL.UNSIGNED_BYTE, pixels)
    this.#surface = this.#createSurface()
    this.#target?.writePixels({ x: 0, y: 0, width, height, level: 0, face: 0 }, pixels)
  }

  #canUseWindowFramebuffer(): boolean {
    const descriptor = this.#descriptor
    const { windowSize, destination } = this.#presentation
    return (
      this.#context.hasWindow &&
      !descriptor.preserveContents &&
      descriptor.multiSampleCount <= 1 &&
      destination.x === 0 &&
      destination.y === 0 &&
      isSameSize(descriptor, destination) &&
      isSameSize(descriptor, windowSize) &&
      isSameSize(descriptor, this.#framebufferSize)
    )
  }

  #createSurface(): Surface {
    const { width, height, depthFormat } = this.#descriptor
    if (!this.#canUseWindowFramebuffer()) {
      const textureDescriptor = { width, height, shape: '2d', format: 'rgba8', levelCount: 1, target: null } as const
      this.#target = new GlRenderTarget(this.#context, textureDescriptor, this.#descriptor, false)
    }
    const surface = this.#target?.surfaces[0] ?? { framebuffer: null, width, height, depthFormat, topDown: false }
    this.#executor.clearToDefaults(surface)
    return surface
  }

  #updateFramebufferSize(): void {
    const { windowSize } = this.#presentation
    const wasResized = !isSameSize(windowSize, this.#windowSizeAtLastSwap)
    this.#windowSizeAtLastSwap = windowSize
    if (isSameSize(windowSize, this.#framebufferSize)) return
    // At start-up on an ordinary display both sizes are known, and a query would load koffi for ANGLE.
    const skipsQuery = !this.#hasPresented && isSameSize(windowSize, this.#window.clientSize)
    if (!skipsQuery) this.#framebufferSize = this.#context.getSurfaceSize() ?? this.#framebufferSize
    if (!wasResized || isSameSize(windowSize, this.#framebufferSize)) return
    // An extra swap at the old size triggers the resize.
    this.#copyAndSwap()
    this.#framebufferSize = (!skipsQuery && this.#context.getSurfaceSize()) || windowSize
  }

  #copyAndSwap(): void {
    const { width, height } = this.#framebufferSize
    const windowSurface = { framebuffer: null, width, height, depthFormat: DepthFormat.None, topDown: false }
    const { windowSize } = this.#presentation
    const destination = scaleArea(this.#presentation.destination, windowSize, windowSurface)
    const smooth = isSameSize(windowSize, windowSurface)
      ? this.#presentation.smooth
      : destination.width % this.#descriptor.width !== 0 || destination.height % this.#descriptor.height !== 0
    const coversWindow = destination.x === 0 && destination.y === 0 && isSameSize(destination, windowSurface)
    if (!coversWindow) this.#executor.clearToDefaults(windowSurface, 1)
    const isScaled = !isSameSize(destination, this.#descriptor)
    if (this.#target) this.#copier.copyTexture(this.#target, windowSurface, destination, smooth && isScaled)
    this.#context.swap(this.#descriptor.swapInterval)
  }

  #releaseSurface(): void {
    this.#target?.dispose()
    this.#target = null
    this.#surface = null
  }
}

function reverseRows(pixels: Uint8Array, rowByteLength: number, rowCount: number): void {
  const rowBuffer = new Uint8Array(rowByteLength)
  for (
    let topOffset = 0, bottomOffset = (rowCount - 1) * rowByteLength;
    topOffset < bottomOffset;
    topOffset += rowByteLength, bottomOffset -= rowByteLength
  ) {
    rowBuffer.set(pixels.subarray(topOffset, topOffset + rowByteLength))
    pixels.copyWithin(topOffset, bottomOffset, bottomOffset + rowByteLength)
    pixels.set(rowBuffer, bottomOffset)
  }
}
