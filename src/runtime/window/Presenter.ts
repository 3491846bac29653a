import type { Area, Bitmap, Size } from '../../core/imageTypes.ts'
import { TimeSpan } from '../../core/TimeSpan.ts'
import { type GraphicsDevice, GraphicsDeviceStatus, PresentInterval } from '../../graphics/index.ts'
import type { InputState } from '../../input/InputState.ts'
import type { IPlatform, PlatformCapabilities } from '../../platform/IPlatform.ts'
import type { IPlatformWindow } from '../../platform/IPlatformWindow.ts'
import { PresentationMode } from './PresentationMode.ts'

interface PresenterDependencies {
  readonly platform: IPlatform
  readonly capabilities: PlatformCapabilities
  readonly platformWindow: IPlatformWindow
  readonly device: GraphicsDevice
  readonly input: InputState
}

const DEFAULT_REFRESH_RATE = 60
/** Slightly below 1, so that pacing never causes a missed refresh where presenting blocks on vsync. */
const REFRESH_PERIOD_FRACTION = 0.98

/** Presents the back buffer, and passes its destination rectangle in the window to the renderer and to `InputState`. */
export class Presenter {
  mode = PresentationMode.Letterbox
  readonly #dependencies: PresenterDependencies
  #minFrameDuration = 0
  #isInFrame = false

  constructor(dependencies: PresenterDependencies) {
    this.#dependencies = dependencies
    dependencies.device.deviceReset.add(() => this.#updateLayout())
    this.#updateLayout()
  }

  /** The size of the back buffer. */
  get logicalSize(): Size {
    const { backBufferWidth, backBufferHeight } = this.#dependencies.device.renderTargetState.parameters
    return { width: backBufferWidth, height: backBufferHeight }
  }

  /** In TimeSpan ticks. Presenting may not block even with vsync on, so a variable-step game is paced to this value. */
  get minFrameDuration(): number {
    return this.#minFrameDuration
  }

  /** Must be called when the window's size, scale or display may have changed. */
  refreshLayout(): void {
    const { device, platformWindow } = this.#dependencies
    if (this.mode === PresentationMode.FollowWindow) {
      const { width, height } = clampToMinimumSize(platformWindow.pixelSize)
      const backBufferSize = this.logicalSize
      if (width !== backBufferSize.width || height !== backBufferSize.height) device.resizeBackBuffer(width, height)
    }
    this.#updateLayout()
  }

  /** Acquires the rendering context for a frame. Returns false while the device is lost. */
  beginFrame(): boolean {
    const { device, platformWindow } = this.#dependencies
    if (platformWindow.isDisplayLost) return false
    if (!this.#isInFrame) device.pollContext()
    // A `deviceLost` or `deviceReset` handler may dispose the game.
    if (device.isDisposed || device.graphicsDeviceStatus !== GraphicsDeviceStatus.Normal) return false
    if (!this.#isInFrame) device.renderer.beginFrame()
    this.#isInFrame = true
    return true
  }

  /** Presents the frame, and releases the rendering context even if presenting throws. */
  endFrame(): void {
    try {
      if (!this.#dependencies.platformWindow.isDisplayLost) this.#dependencies.device.present()
    } finally {
      this.releaseFrame()
    }
  }

  releaseFrame(): void {
    if (!this.#isInFrame) return
    this.#isInFrame = false
    this.#dependencies.device.renderer.endFrame()
  }

  /** Reads `area` of the back buffer with alpha set to 255, because a window ignores alpha. */
  captureBackBuffer(area: Area = { x: 0, y: 0, ...this.logicalSize }): Bitmap {
    const { width, height } = area
    const pixels = new Uint8Array(4 * width * height)
    this.#dependencies.device.renderer.readBackBuffer(area, pixels)
    makeOpaque(pixels)
    return { width, height, pixels }
  }

  #updateLayout(): void {
    const { device, input, platformWindow } = this.#dependencies
    const backBuffer = this.logicalSize
    const windowSize = clampToMinimumSize(platformWindow.pixelSize)
    const destination = computeDestinationRect(this.mode, backBuffer, windowSize)
    const smooth = destination.width % backBuffer.width !== 0 || destination.height % backBuffer.height !== 0
    device.renderer.setPresentation({ windowSize, destination, smooth })

    const clientSize = clampToMinimumSize(platformWindow.clientSize)
    const scaleX = clientSize.width / windowSize.width
    const scaleY = clientSize.height / windowSize.height
    const { x, y, width, height } = destination
    const clientArea = { x: x * scaleX, y: y * scaleY, width: width * scaleX, height: height * scaleY }
    input.setView({ backBuffer, destination: clientArea })
    this.#minFrameDuration = this.#computeMinFrameDuration()
  }

  #computeMinFrameDuration(): number {
    const { capabilities, device, platform, platformWindow } = this.#dependencies
    const display = platform.displays.find(({ name }) => name === platformWindow.displayName)
    const refreshPeriod = TimeSpan.TicksPerSecond / (display?.refreshRate || DEFAULT_REFRESH_RATE)
    const interval = device.renderTargetState.parameters.presentationInterval
    const refreshCount = interval === PresentInterval.Two ? 2 : 1
    // A virtual clock advances only during a wait, so a frame lasts a refresh period even with vsync off.
    if (capabilities.virtualClock) return Math.round(refreshPeriod * refreshCount)
    return interval === PresentInterval.Immediate
      ? 0
      : Math.round(refreshPeriod * refreshCount * REFRESH_PERIOD_FRACTION)
  }
}

/** Sets the alpha of every RGBA pixel to 255. */
export function makeOpaque(pixels: Uint8Array): void {
  for (let index = 3; index < pixels.length; index += 4) pixels[index] = 255
}

/** A minimised window may report a size of zero. */
function clampToMinimumSize({ width, height }: Size): Size {
  return { width: Math.max(1, width), height: Math.max(1, height) }
}

/** Returns the rectangle of the window that the back buffer is scaled to. */
function computeDestinationRect(mode: PresentationMode, backBufferSize: Size, windowSize: Size): Area {
  if (mode === PresentationMode.Stretch) return { x: 0, y: 0, width: windowSize.width, height: windowSize.height }
  let scale = Math.min(windowSize.width / backBufferSize.width, windowSize.height / backBufferSize.height)
  if (mode === PresentationMode.IntegerScale && scale > 1) scale = Math.floor(scale)
  const width = Math.max(1, Math.round(backBufferSize.width * scale))
  const height = Math.max(1, Math.round(backBufferSize.height * scale))
  return { x: (windowSize.width - width) >> 1, y: (windowSize.height - height) >> 1, width, height }
}
