import { checkInteger } from '../../core/checks.ts'
import { ArgumentOutOfRangeException, NotSupportedException, ObjectDisposedException } from '../../core/errors.ts'
import { FEATURE_LABELS, type GraphicsFeature } from '../../gpu/features.ts'
import type { IGraphicsRenderer } from '../../gpu/IGraphicsRenderer.ts'
import { GraphicsDeviceStatus } from '../enums.ts'
import { DeviceLostException, DeviceNotResetException } from '../errors.ts'
import { GraphicsMetrics } from './GraphicsMetrics.ts'
import { type IGpuStorage, ResourceRegistry } from './ResourceRegistry.ts'

/** The state shared by a device's components and its resources. */
export class DeviceCore {
  readonly renderer: IGraphicsRenderer
  readonly resources = new ResourceRegistry()
  metrics = new GraphicsMetrics()
  status = GraphicsDeviceStatus.Normal
  isDisposed = false
  /** The storage of the `OcclusionQuery` that is between `begin` and `end`. */
  activeQuery: IGpuStorage | null = null
  /** The maximum width and height of any back buffer, render target or viewport so far. */
  readonly maxSurfaceSize = { width: 0, height: 0 }

  constructor(renderer: IGraphicsRenderer) {
    this.renderer = renderer
  }

  checkNotDisposed(methodName: string): void {
    if (this.isDisposed) throw new ObjectDisposedException(`${methodName}: the GraphicsDevice has been disposed`)
  }

  /** Whether to forward a call to the renderer. While the device is lost, draws are validated and then discarded. */
  canDraw(methodName: string): boolean {
    this.checkNotDisposed(methodName)
    return this.status === GraphicsDeviceStatus.Normal
  }

  checkReadable(methodName: string): void {
    // `status` reflects a real context loss only from the next frame.
    if (this.canDraw(methodName) && !this.renderer.checkContextLost?.()) return
    const ErrorClass = this.status === GraphicsDeviceStatus.NotReset ? DeviceNotResetException : DeviceLostException
    throw new ErrorClass(
      `${methodName}: the device is lost, so rendered pixels are unavailable. Redraw after deviceReset.`,
    )
  }

  hasFeature(feature: GraphicsFeature): boolean {
    return this.renderer.capabilities.features.includes(feature)
  }

  requireFeature(methodName: string, feature: GraphicsFeature): void {
    if (!this.hasFeature(feature))
      throw new NotSupportedException(`${methodName}: ${this.describeMissingFeature(feature)}`)
  }

  /** Returns a message that names the renderer, which lacks `feature`, and the driver that supports it. */
  describeMissingFeature(feature: GraphicsFeature): string {
    const { name, capabilities } = this.renderer
    const rendererLabel = name === 'opengl' ? `this OpenGL driver, ${capabilities.description}` : `the ${name} renderer`
    return (
      `${FEATURE_LABELS[feature]} is not supported by ${rendererLabel}. It requires the system driver with desktop OpenGL ` +
      `3.3: set "glDriver": "system" in cna.json, or run with ${name === 'opengl' ? '' : '--renderer opengl '}--gl-driver system.`
    )
  }

  /** Checks the width or height of a texture or back buffer against `maxTextureSize`. */
  checkDimension(label: string, pixelCount: number): number {
    const maxTextureSize = this.renderer.capabilities.maxTextureSize
    if (checkInteger(label, pixelCount, 1) <= maxTextureSize) return pixelCount
    throw new ArgumentOutOfRangeException(
      `${label} is ${pixelCount}, above this device's limit of ${maxTextureSize} pixels`,
    )
  }

  updateMaxSurfaceSize(width: number, height: number): void {
    const maxSize = this.maxSurfaceSize
    maxSize.width = Math.max(maxSize.width, width)
    maxSize.height = Math.max(maxSize.height, height)
  }
}
